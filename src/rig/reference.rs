//! Taking the bind pose of a file that has none from a skinned model with the same bones.

use super::poses::SlotPose;
use crate::avatar::BoneMap;
use crate::scene::{Bind, NodeId, Scene, mean_scale, polar, visible};
use crate::{Error, Result};
use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

/// Two exports of one rig agree on a bone's axes far more closely than this.
const MOST_AXES_DEGREES: f64 = 15.0;

/// `own` with the reference's pose and vertices, at the size that `scene` has.
pub(crate) fn borrow_bind(scene: &Scene, own: &Bind, map: &BoneMap, reference: &Scene) -> Result<Bind> {
    let theirs = Bind::of(reference);
    if !theirs.has_skin() {
        return Err(
            Error::file("it has no skin, so it has no bind pose").next("set `reference` to a model with a mesh")
        );
    }
    let twins = twins(scene, reference);
    let mut their_map = BoneMap::default();
    for (slot, bone) in map.set().filter(|entry| !entry.0.is_extra() || twins[entry.1.0].is_some()) {
        let missing = || Error::file(format!("it has no bone {:?}", scene.node(bone).name));
        their_map[slot] =
            Some(twins[bone.0].ok_or_else(|| missing().next("set `reference` to a model with the same bones"))?);
    }
    let (our_pose, their_pose) =
        (SlotPose::new(map, &own.bind_from_node), SlotPose::new(&their_map, &theirs.bind_from_node));
    check_axes(&our_pose, &their_pose)?;
    let scale = Some(our_pose.span() / their_pose.span()).filter(|scale| scale.is_normal()).unwrap_or(1.0);
    let mut bind_from_node: Vec<DAffine3> = Vec::with_capacity(twins.len());
    for (id, twin) in scene.ids().zip(&twins) {
        let (node, ours) = (scene.node(id), own.bind_from_node[id.0]);
        let borrowed = twin.map(|twin| theirs.bind_from_node[twin.0]).map(|bone| {
            DAffine3::from_scale_rotation_translation(
                DVec3::splat(mean_scale(&ours)),
                polar(bone.matrix3),
                bone.translation * scale,
            )
        });
        let hanging = node.parent.map(|parent| bind_from_node[parent.0] * visible(node.rest).affine());
        bind_from_node.push(borrowed.or(hanging).unwrap_or(ours));
    }
    let ours: FxHashMap<_, _> = scene.ids().filter_map(|id| Some((twins[id.0]?.0 as u32, id.0 as u32))).collect();
    let cloud =
        theirs.cloud.iter().filter_map(|(point, node)| Some((*point * scale as f32, *ours.get(node)?))).collect();
    let is_bound = twins.iter().map(Option::is_some).collect();
    Ok(Bind {
        bind_from_node,
        is_bound,
        is_rest: false,
        modelled_from_bind: theirs.modelled_from_bind,
        cloud,
        ..own.clone()
    })
}

/// Each node's namesake among the reference's bones, whatever their namespaces.
fn twins(scene: &Scene, reference: &Scene) -> Vec<Option<NodeId>> {
    let plain = |name: &str| name.rsplit(':').next().unwrap_or(name).to_owned();
    let bones = reference.ids().rev().filter(|&id| reference.node(id).is_bone);
    let by_name: FxHashMap<_, _> = bones.map(|id| (plain(&reference.node(id).name), id)).collect();
    scene.nodes.iter().map(|node| by_name.get(&plain(&node.name)).copied()).collect()
}

/// Each long bone must lead to its child along the same one of its own axes in both files.
fn check_axes(ours: &SlotPose, theirs: &SlotPose) -> Result<()> {
    for (slot, _) in ours.at.set().filter(|entry| entry.0.side().is_some() && !entry.0.is_extra()) {
        let along = |pose: &SlotPose| {
            (pose.rotation(slot).inverse() * (pose.at[slot.onward().next()?]? - pose.at[slot]?)).try_normalize()
        };
        if along(ours).zip(along(theirs)).is_some_and(|(a, b)| a.angle_between(b).to_degrees() > MOST_AXES_DEGREES) {
            let next = "set `reference` to a model exported with the same bone axes";
            return Err(
                Error::file(format!("the bone of {slot} has other axes here than in the clip's file")).next(next)
            );
        }
    }
    Ok(())
}
