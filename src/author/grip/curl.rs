//! Closing a hand that has no finger bones: three new bones bend all its fingers as one.

use super::frame::Curl;
use crate::Character;
use crate::avatar::Slot;
use crate::body::Body;
use crate::rig::mark_curl;
use crate::scene::{Influences, Node, NodeId, Trs, fade};
use glam::DAffine3;
use std::sync::Arc;

/// Two bones share the skin this far to each side of their joint, in lengths of a bone.
const BLEND: f64 = 0.5;

/// The hand's three bones, which are added and given the fingers' weights unless an earlier grip has done that. While
/// they rest, no vertex moves.
pub(super) fn bones(character: &mut Character, hand: Slot, curl: &Curl) -> [NodeId; 3] {
    let names = [1, 2, 3].map(|number| format!("{hand}_curl{number}"));
    if let [Some(first), Some(second), Some(third)] = names.each_ref().map(|name| character.scene.find(name)) {
        return [first, second, third];
    }
    let (body, wrist) = (Body::of(character), character.rest(hand));
    let (skin, worlds) = (&character.scene.skins[0], character.scene.rest_pose().world_from_node);
    // A bone that is scaled has its weights on a helper.
    let carriers = (0..skin.joints.len()).filter(|&joint| body.slot_for(skin.joints[joint]) == Some(hand));
    let carrier = carriers.max_by_key(|&joint| skin.joints[joint] != body.joint(hand)).unwrap_or(0);
    let world_from_mesh = worlds[skin.joints[carrier].0] * skin.joint_from_mesh[carrier];
    let (parts, first) = (body.surface().bare_parts(&[hand]), skin.joints.len());
    let (mut parent, mut taken) = ((character.joint(hand), glam::DVec3::ZERO), character.scene.taken_names());
    let scene = &mut character.scene;
    let bones = [0, 1, 2].map(|index| {
        let (name, at) = (taken.claim(&names[index]), curl.joints[index]);
        let bone = scene.push(Node {
            name,
            parent: Some(parent.0),
            rest: Trs::at(at - parent.1),
            is_bone: true,
            extras: None,
        });
        mark_curl(&mut scene.nodes[bone.0]);
        scene.skins[0].joints.push(bone);
        scene.skins[0].joint_from_mesh.push(DAffine3::from_translation(-wrist - at) * world_from_mesh);
        parent = (bone, at);
        bone
    });
    let length = (curl.joints[1] - curl.joints[0]).dot(curl.along);
    for part in scene.parts.iter_mut().enumerate().filter(|it| it.1.skin.is_some() && parts.contains(&it.0)) {
        for primitive in &mut Arc::make_mut(&mut part.1.mesh).primitives {
            let positions = &primitive.positions;
            let bones_out = |vertex: usize| {
                let at = world_from_mesh.transform_point3(positions[vertex].map(f64::from).into()) - wrist;
                (at - curl.joints[0]).dot(curl.along) / length
            };
            primitive.influences = shared_out(&primitive.influences, [carrier, first, first + 1, first + 2], bones_out);
        }
    }
    bones
}

/// Shares the weight of the first joint of `chain` among all four, by how many bones past the knuckles a vertex is.
fn shared_out(old: &Influences, chain: [usize; 4], bones_out: impl Fn(usize) -> f64) -> Influences {
    let mut new = Influences { width: old.width.max(2), ..Influences::default() };
    for vertex in 0..old.weights.len() / old.width {
        let mut row: Vec<_> = old.of(vertex).collect();
        if let Some(place) = row.iter().position(|influence| influence.0 == chain[0]) {
            let (weight, out) = (row.remove(place).1, bones_out(vertex));
            let joint = out.round().clamp(0.0, 2.0);
            let share = fade(out - joint, BLEND, -BLEND);
            // With no room for two, it goes to the nearer.
            let share = if row.len() + 2 > new.width { share.round() } else { (share * 64.0).round() / 64.0 };
            row.extend([(chain[joint as usize], weight * (1.0 - share)), (chain[joint as usize + 1], weight * share)]);
            row.retain(|influence| influence.1 > 0.0);
            row.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        row.resize(new.width, (0, 0.0));
        new.joints.extend(row.iter().map(|influence| influence.0 as u16));
        new.weights.extend(row.iter().map(|influence| influence.1 as f32));
    }
    new
}
