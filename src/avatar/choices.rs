//! Helping a person to choose a slot's bone: the likely ones, what speaks against any other, and its twin.

use super::check::{faults, wrong_side, wrong_sides};
use super::{BoneMap, Bones, Slot};
use crate::scene::NodeId;

/// What is known while one slot is being chosen.
pub(crate) struct Choosing<'a> {
    pub bones: &'a Bones<'a>,
    /// The slots that are not red.
    pub sound: BoneMap,
    pub guessed: &'a BoneMap,
}

impl Choosing<'_> {
    /// Why a slot would be red if this one had that bone, and any other slot that has it were unset.
    pub fn objection(&self, slot: Slot, bone: NodeId) -> Option<String> {
        let with = |map: &BoneMap, own: Option<NodeId>| {
            BoneMap::from_fn(|other| if other == slot { own } else { map[other].filter(|&it| it != bone) })
        };
        // Where few slots are filled, the guess still shows which side is left.
        let filled = BoneMap::from_fn(|other| self.sound[other].or(self.guessed[other]));
        let own = |(other, ..): &(Slot, String, &str)| *other == slot;
        if let Some((_, cause, _)) = wrong_sides(self.bones, &with(&filled, Some(bone))).into_iter().find(own) {
            return Some(cause);
        }
        // A posed hand or foot may cross the middle, and is in the other side's limb all the same.
        let is_across = |&(other, above): &(Slot, NodeId)| {
            let holds = above == bone || other.on_left() != Slot::LeftShoulder && self.bones.is_ancestor(above, bone);
            holds && slot.side().is_some_and(|side| other.side() == Some(side.other()))
        };
        if let Some(side) = self.sound.set().find(is_across).and_then(|(other, _)| other.side()) {
            return Some(wrong_side(self.bones, bone, side));
        }
        let found = faults(self.bones, &with(&self.sound, Some(bone)));
        found.iter().find(|fault| own(fault)).or(found.first()).map(|fault| fault.1.clone())
    }
}

#[cfg(feature = "editor")]
impl Choosing<'_> {
    /// The best first: the guess's, those that are `hinted` at, the guess's runners-up, and those after the slot above.
    pub fn likely(&self, slot: Slot, hinted: Vec<NodeId>, profiles: &[super::Profile]) -> Vec<NodeId> {
        const MOST: usize = 5;
        let bones = self.bones;
        let above = self.sound.first(slot.ancestors());
        let onward = bones.ids().filter(|&bone| above.is_some() && bones.parent(bone) == above && bones.is_live(bone));
        let is_free = |bone: &NodeId| self.sound.set().all(|other| other.0 == slot || other.1 != *bone);
        let others = super::guess::candidates(bones, profiles, slot).into_iter().chain(onward).filter(is_free);
        let mut likely = Vec::new();
        for bone in self.guessed[slot].into_iter().chain(hinted).chain(others) {
            if likely.len() < MOST && !likely.contains(&bone) && self.objection(slot, bone).is_none() {
                likely.push(bone);
            }
        }
        likely
    }

    /// The same bone on the other side: by its name, or else by its place. `reflect` gives a point's mirror image.
    pub fn twin(&self, bone: NodeId, reflect: impl Fn(glam::DVec3) -> glam::DVec3) -> Option<NodeId> {
        /// As a share of the skeleton's size. Auto-riggers make limbs this uneven.
        const FURTHEST: f64 = 0.08;
        let (bones, names) = (self.bones, super::names::read(self.bones));
        let (own, place) = (&names[bone.0], reflect(bones.at[bone.0]));
        let swaps =
            [("left", "right"), ("right", "left"), ("l", "r"), ("r", "l")].into_iter().flat_map(|(from, to)| {
                own.plain
                    .match_indices(from)
                    .map(move |(at, _)| [&own.plain[..at], to, &own.plain[at + from.len()..]].concat())
            });
        let swaps: Vec<_> = swaps.filter(|_| own.meaning.side.is_some()).collect();
        let depth = |bone: NodeId| bones.scene.ancestors(bone).count();
        let gap = |other: NodeId| bones.at[other.0].distance(place) / bones.size;
        let is_across = |other: NodeId| gap(other) < FURTHEST && gap(other) < bones.distance(bone, other) / bones.size;
        let unlikeness = |other: NodeId| {
            let is_named = swaps.contains(&names[other.0].plain) && names[other.0].meaning.side != own.meaning.side;
            let has_other_weight = (bones.mass[other.0] > 0.0) != (bones.mass[bone.0] > 0.0);
            (is_named || is_across(other))
                .then(|| (!is_named, depth(other) != depth(bone), has_other_weight, gap(other)))
        };
        let twins = bones.ids().filter(|&other| other != bone).filter_map(|other| Some((unlikeness(other)?, other)));
        twins.reduce(|best, next| if next.0 < best.0 { next } else { best }).map(|best| best.1)
    }
}
