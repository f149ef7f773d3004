//! What is unlike a person in a mapped body's build.

use super::super::words::Appendage;
use super::super::{BoneMap, Bones, Side, Slot};
use super::evidence::Evidence;
use super::pairs::Pair;
use super::posture::{ON_THE_FLOOR, Posture};
use super::scores::likeness as score;
use crate::scene::NodeId;
use glam::DVec3;

/// A skirt hangs within this share of the legs' length of the feet, and a centaur's hind legs stand beyond it.
const APART: f64 = 0.6;
/// Another chain is a limb from this share of a mapped one's length and mesh, and a leg from less, since it stands.
const LIKE_A_LIMB: f64 = 0.8;
const LIKE_A_LEG: f64 = 0.6;
/// The sine of the angle, about 40°, from which a leg sticks out sideways.
const SPRAWL: f64 = 0.65;
/// A back is longer than the first share of a limb, and an arm is between the other two shares of a leg and the back.
const SHORTEST_BACK: f64 = 0.2;
const SHORTEST_ARM: f64 = 0.25;
const LONGEST_ARM: f64 = 1.2;

pub(super) struct Proportions<'a> {
    evidence: &'a Evidence<'a>,
    bones: &'a Bones<'a>,
    map: &'a BoneMap,
    bound: &'a Posture,
    /// From the feet to the shoulders, of unit length.
    up: DVec3,
    /// The lengths of the left limbs, to their ends.
    leg: f64,
    arm: f64,
}

impl<'a> Proportions<'a> {
    pub fn new(evidence: &'a Evidence, map: &'a BoneMap, bound: &'a Posture) -> Self {
        let bones = evidence.bones;
        let length = |limb: &[Slot]| {
            let tip = map.first(limb.iter().rev().copied()).and_then(|last| bones.tip(last));
            let joints: Vec<_> = limb.iter().filter_map(|&slot| Some(bones.at[map[slot]?.0])).chain(tip).collect();
            joints.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f64>()
        };
        let up = (bound.shoulders - bound.feet).normalize_or_zero();
        Self { evidence, bones, map, bound, up, leg: length(&Side::Left.leg()), arm: length(&Side::Left.arm()[1..]) }
    }

    /// Each oddity that the body has, with its score.
    pub fn oddities(&self, pairs: &[Pair]) -> Vec<(f64, &'static str)> {
        let Self { bones, map, bound, leg, arm, .. } = *self;
        let declared = bones.scene.header.up().vector();
        let rest = Posture::of(bones, map, bones.rest());
        let rests = |test: &dyn Fn(&Posture) -> bool| rest.as_ref().is_some_and(test);
        let back = bound.shoulders.distance(bound.thighs);
        let has_stumps = map[Slot::LeftLowerLeg].is_none() && map[Slot::LeftLowerArm].is_some();
        let cues = [
            (score::MORE_LEGS, pairs.iter().any(|pair| self.is_more_legs(pair)), "it stands on more than two legs"),
            (score::LEGS_OFF_THE_FLOOR, self.hangs_lower_than_its_feet(), "its body hangs lower than its feet"),
            (score::ON_ALL_FOURS, rests(&|rest| rest.is_on_all_fours(declared)), "it stands on all fours"),
            (score::HANDS_ON_THE_FLOOR, bound.has_hands_down(self.up), "its hands are on the floor"),
            (score::SPRAWLED_LEGS, self.sprawls(), "its legs stick out sideways"),
            (score::NO_BACK, back < SHORTEST_BACK * leg.min(arm), "its arms start where its legs do"),
            (score::LOW_HEAD, self.has_a_low_head(), "its head is below its shoulders"),
            (score::WINGSPAN, arm > LONGEST_ARM * (leg + back), "its arms are as long as wings"),
            (score::SPARE_LIMB, self.has_a_spare_limb(), "it has limbs to spare"),
            (score::STUB_ARMS, arm < SHORTEST_ARM * (leg + back), "its arms are only stubs"),
            (score::STUMPS, has_stumps, "it has elbows and no knees"),
            (score::NOT_UPRIGHT, rests(&|rest| rest.up(declared) != declared), "it does not stand on its legs"),
            (score::OFF_SQUARE, self.is_off_square(), "its arms are not over its legs"),
        ];
        cues.into_iter().filter(|cue| cue.1).map(|(score, _, why)| (score, why)).collect()
    }

    /// Whether more legs stand well apart from the mapped ones.
    pub fn has_hind_legs(&self, pairs: &[Pair]) -> bool {
        pairs.iter().any(|pair| self.is_more_legs(pair) && pair.end().distance(self.bound.feet) > APART * self.leg)
    }

    fn height(&self, point: DVec3) -> f64 {
        (point - self.bound.feet).dot(self.up)
    }

    /// From the right slot to the left one, of unit length.
    fn across(&self, left: Slot) -> Option<DVec3> {
        Some((self.bones.at[self.map[left]?.0] - self.bones.at[self.map[left.mirrored()]?.0]).normalize_or_zero())
    }

    fn mass(&self, line: &[NodeId]) -> f64 {
        line.iter().map(|bone| self.bones.mass[bone.0]).sum()
    }

    /// Whether the bone is neither in a mapped limb nor above a slot.
    fn is_spare(&self, bone: NodeId) -> bool {
        let is_kin = |(slot, own): (Slot, NodeId)| {
            own == bone
                || self.bones.is_ancestor(bone, own)
                || slot.side().is_some() && self.bones.is_ancestor(own, bone)
        };
        !self.map.set().any(is_kin)
    }

    /// Whether it is named as clothes, a tail or the like.
    fn is_explained(&self, bone: NodeId) -> bool {
        self.evidence.naming.meaning(bone).appendage.is_some_and(|kind| kind != Appendage::AnimalLimb)
    }

    fn is_more_legs(&self, pair: &Pair) -> bool {
        let floor = ON_THE_FLOOR * self.leg;
        self.bones.is_weighted
            && pair.lines[0].len() >= 2
            && self.height(pair.end()) < floor
            && self.height(pair.middle(self.bones)) > floor
            && self.mass(&pair.lines[0]) >= LIKE_A_LEG * self.mass(self.evidence.line(Slot::LeftUpperLeg))
            && pair.starts().into_iter().all(|start| self.is_spare(start))
            && !pair.bones().any(|bone| self.is_explained(bone))
            && !pair.bones().all(|bone| self.bones.turns(bone) == Some(false))
    }

    /// A chain off the middle line that is as long and as heavy as a limb, and that the clips turn at two joints or more.
    fn has_a_spare_limb(&self) -> bool {
        let Self { evidence, bones, bound, .. } = *self;
        let [leg, arm] = [Slot::LeftUpperLeg, Slot::LeftUpperArm].map(|slot| self.mass(evidence.line(slot)));
        let left = self.across(Slot::LeftUpperLeg).unwrap_or_default();
        let is_limb = |start: NodeId| {
            let onward = |bone: &NodeId| evidence.tree.children[bone.0].first().copied();
            let line: Vec<_> = std::iter::successors(Some(start), onward).take(8).collect();
            self.mass(&line) >= LIKE_A_LIMB * leg.min(arm)
                && line.iter().any(|bone| (bones.at[bone.0] - bound.thighs).dot(left).abs() > 0.05 * bones.size)
                && !line.iter().any(|&bone| self.is_explained(bone))
                && line.iter().filter(|&&bone| bones.turns(bone) == Some(true)).count() >= 2
        };
        let is_long = |start: &NodeId| evidence.tree.reach[start.0] > LIKE_A_LIMB * self.leg.min(self.arm);
        bones.is_weighted && bones.ids().filter(is_long).filter(|&start| self.is_spare(start)).take(32).any(is_limb)
    }

    /// Whether a tenth of the trunk is.
    fn hangs_lower_than_its_feet(&self) -> bool {
        let is_trunk = |vertex: &&(DVec3, NodeId)| Slot::TRUNK.iter().any(|&slot| self.map[slot] == Some(vertex.1));
        let trunk = || self.bones.sample.iter().filter(is_trunk);
        10 * trunk().filter(|vertex| self.height(vertex.0) < -ON_THE_FLOOR * self.leg).count() > trunk().count()
    }

    fn sprawls(&self) -> bool {
        let Self { bones, map, .. } = *self;
        let outwards = |side: Side| {
            let (top, last) = (map[side.leg()[0]]?, map.first(side.leg()[..3].iter().rev().copied())?);
            let end = bones.leg_end(map, side).map_or(bones.at[last.0], |end| end.1);
            Some((end - bones.at[top.0]).normalize_or_zero().dot(self.across(side.leg()[0])?))
        };
        Side::BOTH.into_iter().all(|side| outwards(side) > Some(SPRAWL))
    }

    /// A hunchback's head hangs forward, but its joint is above the shoulders.
    fn has_a_low_head(&self) -> bool {
        let is_low = |at: DVec3| self.height(at) < self.height(self.bound.shoulders);
        self.map[Slot::Head]
            .is_some_and(|head| is_low(self.bones.at[head.0]) && self.bones.centre[head.0].is_none_or(is_low))
    }

    fn is_off_square(&self) -> bool {
        let back = (self.bound.shoulders - self.bound.thighs).normalize_or_zero();
        let both = self.across(Slot::LeftUpperLeg).zip(self.across(Slot::LeftUpperArm));
        both.is_some_and(|(legs, arms)| legs.dot(arms) < 0.5 || back.dot(legs).abs() > 0.5)
    }
}
