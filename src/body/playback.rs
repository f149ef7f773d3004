//! A clip on its body: where the joints are at any one time.

use super::roles::Body;
use crate::avatar::Slot;
use crate::scene::{Clip, Isometry, Mask, NodeId, Trs};
use glam::DAffine3;

/// A clip, and the body whose nodes it keys.
#[derive(Clone, Copy)]
pub(crate) struct Playback<'a> {
    pub body: &'a Body<'a>,
    pub clip: &'a Clip,
}

impl<'a> Playback<'a> {
    pub fn new(body: &'a Body, clip: &'a Clip) -> Self {
        Self { body, clip }
    }

    pub fn local(&self, node: NodeId, time: f64) -> Trs {
        let rest = self.body.scene.node(node).rest;
        self.clip.tracks_of(node).map_or(rest, |tracks| tracks.sample(time, &rest))
    }

    /// The world transform of `Root` or of a slot's joint, which nothing scales.
    pub fn joint(&self, joint: NodeId, time: f64) -> Isometry {
        let local = |node| Isometry::from(self.local(node, time));
        self.body.scene.ancestors(joint).fold(local(joint), |below, node| local(node).compose(below))
    }

    pub fn slot(&self, slot: Slot, time: f64) -> Isometry {
        self.joint(self.body.joint(slot), time)
    }

    /// `ancestor_from_node`. The node may be the ancestor itself.
    pub fn under(&self, ancestor: NodeId, node: NodeId, time: f64) -> DAffine3 {
        let chain = std::iter::once(node).chain(self.body.scene.ancestors(node)).take_while(|&id| id != ancestor);
        chain.fold(DAffine3::IDENTITY, |below, id| self.local(id, time).affine() * below)
    }

    /// Whether the clip has a channel on `Root` or on a slot.
    pub fn keys_the_body(&self) -> bool {
        self.clip.nodes.iter().any(|tracks| self.body.is_shared(tracks.node))
    }
}

impl Mask {
    /// The half that a slot is in. `None` stands for `Root`.
    pub(crate) fn around(slot: Option<Slot>) -> Self {
        let is_upper = slot.is_some_and(|slot| slot == Slot::Spine || slot.ancestors().any(|up| up == Slot::Spine));
        if is_upper { Self::Upper } else { Self::Lower }
    }
}

impl Clip {
    /// Whether it is for the whole body, or for the half that the slot is in. `None` stands for `Root`.
    pub fn covers(&self, slot: Option<Slot>) -> bool {
        self.metadata.mask.is_none_or(|mask| mask == Mask::around(slot))
    }
}
