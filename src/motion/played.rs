//! A clip on its character: where the joints are at a time.

use crate::Character;
use crate::avatar::Slot;
use crate::scene::{Clip, NodeId, Trs};
use glam::{DAffine3, DQuat, DVec3};

/// Where a joint is, and how it is turned from the T-pose.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub at: DVec3,
    pub turn: DQuat,
}

impl Place {
    pub fn world_point(&self, local: DVec3) -> DVec3 {
        self.at + self.turn * local
    }

    pub fn local_point(&self, world: DVec3) -> DVec3 {
        self.turn.inverse() * (world - self.at)
    }
}

/// A clip, and the character whose nodes it keys.
#[derive(Clone, Copy)]
pub(super) struct Played<'a> {
    pub body: &'a Character,
    pub clip: &'a Clip,
}

impl<'a> Played<'a> {
    pub fn new(body: &'a Character, clip: &'a Clip) -> Self {
        Self { body, clip }
    }

    pub fn local(&self, node: NodeId, time: f64) -> Trs {
        let rest = self.body.scene.node(node).rest;
        self.clip.tracks_of(node).map_or(rest, |tracks| tracks.sample(time, &rest))
    }

    /// The place of `Root` or of a slot's joint, which nothing scales.
    pub fn joint(&self, joint: NodeId, time: f64) -> Place {
        let local = self.local(joint, time);
        let own = Place { at: local.translation, turn: local.rotation };
        self.body.scene.ancestors(joint).fold(own, |below, node| {
            let Trs { translation, rotation, .. } = self.local(node, time);
            Place { at: translation + rotation * below.at, turn: rotation * below.turn }
        })
    }

    pub fn slot(&self, slot: Slot, time: f64) -> Place {
        self.joint(self.body.joint(slot), time)
    }

    /// `ancestor_from_node`. The node may be the ancestor itself.
    pub fn under(&self, ancestor: NodeId, node: NodeId, time: f64) -> DAffine3 {
        let way_up = std::iter::once(node).chain(self.body.scene.ancestors(node)).take_while(|&id| id != ancestor);
        way_up.fold(DAffine3::IDENTITY, |below, id| self.local(id, time).affine() * below)
    }

    /// Whether the clip has a channel on `Root` or on a slot.
    pub fn keys_the_body(&self) -> bool {
        self.clip.nodes.iter().any(|tracks| is_shared(self.body, tracks.node))
    }
}

/// The slot whose joint the node is.
pub(super) fn slot_at(body: &Character, node: NodeId) -> Option<Slot> {
    body.joints.set().find(|&(_, joint)| joint == node).map(|(slot, _)| slot)
}

/// The slot that the node is, or hangs under.
pub(super) fn slot_over(body: &Character, node: NodeId) -> Option<Slot> {
    std::iter::once(node).chain(body.scene.ancestors(node)).find_map(|id| slot_at(body, id))
}

/// Whether the node is `Root` or a slot, and so no side bone.
pub(super) fn is_shared(body: &Character, node: NodeId) -> bool {
    node == Character::ROOT || slot_at(body, node).is_some()
}

/// The slot whose source bone the node stands for: the slot's joint, or its child that takes the bone's stretch.
pub(super) fn slot_for(body: &Character, node: NodeId) -> Option<Slot> {
    let name = &body.scene.node(node).name;
    slot_over(body, node).filter(|&slot| body.joint(slot) == node || name.starts_with(&format!("{slot}_stretch")))
}

/// The node that places a side bone: itself, or the outer of two nested nodes if some clip shears it.
pub(super) fn outer_node(body: &Character, node: NodeId) -> NodeId {
    let own = body.scene.node(node);
    own.parent.filter(|&parent| body.scene.node(parent).name == format!("{}_shear", own.name)).unwrap_or(node)
}

/// The length that motion is scaled by: the hips' height, unless their joint is far below the tops of the legs.
pub(super) fn stature(body: &Character) -> f64 {
    body.hips_height().max(0.7 * body.rest(Slot::LeftUpperLeg).y)
}

/// The length of the two long bones of a limb, from the slots at its three joints.
pub(super) fn limb_length(body: &Character, [upper, lower, end]: [Slot; 3]) -> f64 {
    body.rest(upper).distance(body.rest(lower)) + body.rest(lower).distance(body.rest(end))
}
