//! Checking skins: every joint once, with a bind matrix that has an inverse.

use super::{Report, is_sound};
use crate::limits::NODES;
use crate::scene::{Node, NodeId, Scene, Skin};
use crate::{Error, Result, Warning, WarningKind};
use glam::DAffine3;
use rustc_hash::FxHashMap;

/// Gives, for each skin that is left, the new index of each of its old joints.
pub(super) fn repair(scene: &mut Scene, warnings: &mut Vec<Warning>) -> Result<Vec<Vec<u16>>> {
    let world_from_node = scene.worlds(scene.nodes.iter().map(|node| node.rest));
    let (mut joint_maps, mut new_skins) = (Vec::new(), Vec::new());
    for mut skin in std::mem::take(&mut scene.skins) {
        new_skins.push((!skin.joints.is_empty()).then_some(scene.skins.len()));
        if skin.joints.is_empty() {
            continue;
        }
        if let Some(joint) = skin.joints.iter().find(|joint| joint.0 >= world_from_node.len()) {
            return Err(Error::damaged(format!("a skin has node {} as a joint, which does not exist", joint.0)));
        }
        if skin.joint_from_mesh.len() < skin.joints.len() {
            return Err(Error::damaged("a skin has fewer bind matrices than joints"));
        }
        skin.joint_from_mesh.truncate(skin.joints.len());
        repair_binds(&mut skin, scene, &world_from_node, warnings);
        joint_maps.push(separate_joints(&mut skin, scene, warnings)?);
        skin.joints.iter().for_each(|joint| scene.nodes[joint.0].is_bone = true);
        scene.skins.push(skin);
    }
    scene.parts.iter_mut().for_each(|part| part.skin = part.skin.and_then(|skin| new_skins[skin]));
    Ok(joint_maps)
}

fn is_invertible(matrix: &DAffine3) -> bool {
    /// The least volume of the three axes, each taken at length 1. `f32` cannot tell a flatter matrix from a flat one.
    const FLATTEST: f64 = 1e-7;
    let axes = matrix.matrix3;
    let lengths = axes.x_axis.length() * axes.y_axis.length() * axes.z_axis.length();
    let sound = |matrix: &DAffine3| matrix.to_cols_array().into_iter().all(is_sound);
    sound(matrix) && axes.determinant().abs() > FLATTEST * lengths && sound(&matrix.inverse())
}

/// A joint with a broken matrix is bound where it rests, so that its vertices stay with those of a joint above it.
fn repair_binds(skin: &mut Skin, scene: &Scene, world_from_node: &[DAffine3], warnings: &mut Vec<Warning>) {
    let (sound, broken): (Vec<_>, Vec<_>) =
        (0..skin.joints.len()).partition(|&i| is_invertible(&skin.joint_from_mesh[i]));
    let Some(&first_broken) = broken.first() else { return };
    let placed = |&i: &usize| (skin.joints[i], world_from_node[skin.joints[i].0] * skin.joint_from_mesh[i]);
    let world_from_mesh: FxHashMap<_, _> = sound.iter().map(placed).collect();
    let elsewhere = sound.first().map_or(DAffine3::IDENTITY, |first| placed(first).1);
    for &index in &broken {
        let joint = skin.joints[index];
        let above = scene.ancestors(joint).find_map(|node| world_from_mesh.get(&node));
        let bind = world_from_node[joint.0].inverse() * *above.unwrap_or(&elsewhere);
        skin.joint_from_mesh[index] = if is_invertible(&bind) { bind } else { DAffine3::IDENTITY };
    }
    let others = match broken.len() - 1 {
        0 => String::new(),
        more => format!(", like {}", crate::text::count(more, "other joint")),
    };
    let mut report = Report { kind: "joint", name: &scene.node(skin.joints[first_broken]).name, warnings };
    report.warn(
        WarningKind::Repaired,
        &format!("has a flat or unusable bind matrix{others}; it is bound where it rests"),
    );
}

/// A node that is listed again with the same matrix is merged. With another matrix it gets a child to hold that one.
fn separate_joints(skin: &mut Skin, scene: &mut Scene, warnings: &mut Vec<Warning>) -> Result<Vec<u16>> {
    const SAME_BIND: f64 = 1e-6;
    let Skin { joints, joint_from_mesh } = std::mem::take(skin);
    let mut firsts: FxHashMap<NodeId, usize> = FxHashMap::default();
    let mut new_from_old = Vec::with_capacity(joints.len());
    for (mut joint, bind) in joints.into_iter().zip(joint_from_mesh) {
        let first = *firsts.entry(joint).or_insert(skin.joints.len());
        match skin.joint_from_mesh.get(first) {
            Some(known) if known.abs_diff_eq(bind, SAME_BIND) => {
                new_from_old.push(first as u16);
                continue;
            }
            Some(_) => {
                let name = format!("{}_bind_{}", scene.node(joint).name, skin.joints.len());
                let outcome = format!("is in one skin twice, with two bind matrices; its new child {name:?} takes one");
                Report { kind: "joint", name: &scene.node(joint).name, warnings }.warn(WarningKind::Repaired, &outcome);
                joint = scene.push(Node { name, parent: Some(joint), ..Node::default() });
                NODES.check(scene.nodes.len())?;
            }
            None => {}
        }
        new_from_old.push(skin.joints.len() as u16);
        skin.joints.push(joint);
        skin.joint_from_mesh.push(bind);
    }
    Ok(new_from_old)
}
