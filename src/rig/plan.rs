//! What becomes of each of the source's nodes.

use super::survey::Survey;
use crate::avatar::{BoneMap, Slot};
use crate::scene::{Bind, Node, NodeId, Scene, Trs, polar};
use glam::{DAffine3, DVec3};

/// What a node of the output hangs from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Anchor {
    Root,
    Slot(Slot),
    /// An index into the list of branches, which is parent first.
    Branch(usize),
}

/// A source node, as a side branch of the shared skeleton. It keeps its own axes, and loses its scale.
#[derive(Clone, Debug)]
pub(super) struct Branch {
    pub source: NodeId,
    pub anchor: Anchor,
    /// The slot whose bone it is. Such a branch is written only where the slot, being rigid, cannot stand in for it.
    pub slot: Option<Slot>,
    pub stored_from_joint: DAffine3,
    pub bone_from_joint: DAffine3,
    pub rest: Trs,
    /// How far from it the things that it moves are, in metres.
    pub reach: f64,
}

/// The branches, and the number of control bones that have none.
pub(super) fn branches(
    scene: &Scene,
    bind: &Bind,
    survey: &Survey,
    map: &BoneMap,
    controls: &[bool],
) -> (Vec<Branch>, usize) {
    let mut slots = vec![None; scene.nodes.len()];
    map.set().for_each(|(slot, bone)| slots[bone.0] = Some(slot));
    let kept = kept(scene, bind, survey, controls);
    let mut branches: Vec<Branch> = Vec::new();
    // The nearest kept ancestor of each node, or the node itself.
    let mut holders: Vec<Option<usize>> = Vec::with_capacity(slots.len());
    for id in scene.ids() {
        let (node, followed) = (scene.node(id), survey.followed[id.0]);
        let holder = node.parent.and_then(|parent| holders[parent.0]);
        if (!kept[id.0] || survey.originals[id.0].is_some()) && slots[id.0].is_none() {
            holders.push(holder);
            continue;
        }
        let is_kin =
            |&index: &usize| branches[index].slot.is_none() && survey.followed[branches[index].source.0] == followed;
        let anchor = match holder.filter(is_kin).filter(|_| slots[id.0].is_none()) {
            Some(index) => Anchor::Branch(index),
            None => followed.map_or(Anchor::Root, Anchor::Slot),
        };
        let stored_from_bone = survey.stored_from_bind * bind.bind_from_node[id.0];
        let stored_from_joint = rigid(stored_from_bone);
        let stored_from_anchor = match anchor {
            Anchor::Root => DAffine3::IDENTITY,
            Anchor::Slot(slot) => survey.joints[slot].map(|joint| joint.stored_from_joint).unwrap_or_default(),
            Anchor::Branch(index) => branches[index].stored_from_joint,
        };
        let scale = node.rest.scale.map(|factor| f64::from(factor.abs() >= 1e-9));
        let anchor_moved = matches!(anchor, Anchor::Branch(index) if survey.held_at(branches[index].source).is_some());
        let held = survey.held_at(id).filter(|_| !anchor_moved).map(|at| rigid(survey.stored_from_bind * at));
        let rest =
            Trs { scale, ..Trs::from_affine(&(stored_from_anchor.inverse() * held.unwrap_or(stored_from_joint))) };
        let bone_from_joint = stored_from_bone.inverse() * stored_from_joint;
        holders.push(Some(branches.len()));
        branches.push(Branch {
            source: id,
            anchor,
            slot: slots[id.0],
            stored_from_joint,
            bone_from_joint,
            rest,
            reach: 0.0,
        });
    }
    measure_reach(&mut branches, bind, survey);
    let dropped =
        scene.ids().filter(|id| controls[id.0] && !kept[id.0] && slots[id.0].is_none() && scene.node(*id).is_bone);
    (branches, dropped.count())
}

fn rigid(frame: DAffine3) -> DAffine3 {
    DAffine3::from_rotation_translation(polar(frame.matrix3), frame.translation)
}

/// All but the controls that move and carry nothing, and the wrappers around the skeleton and the meshes.
fn kept(scene: &Scene, bind: &Bind, survey: &Survey, controls: &[bool]) -> Vec<bool> {
    let children = scene.children();
    let mut is_skinned = vec![false; scene.nodes.len()];
    scene.parts.iter().for_each(|part| is_skinned[part.node.0] = part.skin.is_some());
    let keeps = |id: NodeId| {
        let carries = || {
            children[id.0].iter().any(|child| {
                !scene.node(*child).is_bone && !is_skinned[child.0] && !controls[child.0] && bind.mass[child.0] > 0.0
            })
        };
        match scene.node(id).is_bone {
            _ if bind.mass[id.0] > 0.0 => true,
            true if is_scaffold(scene.node(id)) => false,
            true => !controls[id.0] || carries(),
            false => {
                !is_skinned[id.0] && !controls[id.0] && (children[id.0].is_empty() || survey.followed[id.0].is_some())
            }
        }
    };
    let mut kept: Vec<_> = scene.ids().map(keeps).collect();
    // A bone takes the weights of its copies.
    survey.originals.iter().flatten().for_each(|original| kept[original.0] = true);
    kept
}

/// The `Root` or a filler of a file that was converted before, which the new skeleton has again.
fn is_scaffold(node: &Node) -> bool {
    super::is_filler(node) || node.is_shared_root()
}

fn measure_reach(branches: &mut [Branch], bind: &Bind, survey: &Survey) {
    let mut farthest = vec![0f32; bind.mass.len()];
    for &(point, node) in &bind.cloud {
        let joint = bind.bind_from_node[node as usize].translation.as_vec3();
        farthest[node as usize] = farthest[node as usize].max(point.distance_squared(joint));
    }
    let metres = survey.stored_from_bind.transform_vector3(DVec3::X).length();
    for index in (0..branches.len()).rev() {
        let Branch { source, anchor, rest, reach, .. } = branches[index];
        // A bone also moves vertices that follow another bone more.
        let least = if bind.mass[source.0] > 0.0 { 0.15 } else { 0.03 } * survey.height;
        let reach = reach.max(least).max(f64::from(farthest[source.0]).sqrt() * metres);
        branches[index].reach = reach;
        if let Anchor::Branch(above) = anchor {
            branches[above].reach = branches[above].reach.max(reach + rest.translation.length());
        }
    }
}
