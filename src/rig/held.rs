//! Props whose bones are bound in one place and held in another, as a sword that was modelled beside its knight.

use crate::avatar::{BoneMap, Bones, Slot};
use crate::scene::NodeId;
use glam::DAffine3;

/// As shares of the body's size: a prop is bound at least this far from where it is held, and held this steadily.
const FAR: f64 = 0.1;
const STEADY: f64 = 0.03;

/// Where in bind space `holder` has the bone in most moments of the clips, and in how many; `None` if they do not agree.
pub(super) fn usual_grip(bones: &Bones, holder: NodeId, bone: NodeId) -> Option<(DAffine3, usize)> {
    let in_bind = |pose: &Vec<DAffine3>| bones.bind_from_node[holder.0] * pose[holder.0].inverse() * pose[bone.0];
    let places: Vec<_> = bones.moments().iter().map(in_bind).filter(DAffine3::is_finite).collect();
    let agreeing = |place: &&DAffine3| {
        places.iter().filter(|other| other.translation.distance(place.translation) < STEADY * bones.size).count()
    };
    let usual = places.iter().rev().max_by_key(agreeing)?;
    Some((*usual, agreeing(&usual))).filter(|usual| 2 * usual.1 > places.len())
}

/// Each such bone, and where in bind space its slot holds it.
pub(super) fn bones(bones: &Bones, map: &BoneMap, followed: &[Option<Slot>]) -> Vec<(NodeId, DAffine3)> {
    let held = |bone: NodeId| {
        let holder = map[followed[bone.0]?].filter(|_| bones.carried[bone.0] > 0.0)?;
        let is_side_bone = map.set().all(|(_, own)| own != bone && !bones.is_ancestor(bone, own));
        // The rest of a chain comes along with its first bone.
        let parent = bones.scene.node(bone).parent;
        let is_first = parent.is_none_or(|parent| {
            parent == holder || followed[parent.0] != followed[bone.0] || bones.mass[parent.0] == 0.0
        });
        let (usual, _) = usual_grip(bones, holder, Some(bone).filter(|_| is_side_bone && is_first)?)?;
        let joint = bones.at[holder.0];
        (bones.at[bone.0].distance(joint) > usual.translation.distance(joint) + FAR * bones.size)
            .then_some((bone, usual))
    };
    bones.scene.ids().filter_map(held).collect()
}
