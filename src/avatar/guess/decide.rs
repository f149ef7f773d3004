//! The decision: for the legs, the arms and the trunk in turn, the bones whose evidence and shape together score best.

use super::super::{BoneMap, PerSlot, Side, Slot};
use super::evidence::Evidence;
use super::scores::shape as score;
use super::shape::{self, Frame, Picks};
use crate::scene::NodeId;
use glam::DVec3;

/// Of the ways to fill one limb, this many are matched with the other side's.
const MOST_MATCHED: usize = 16;
/// A rival this close to the chosen bone, as a share of the body's size, would bend the body alike.
const SAME_JOINT: f64 = 0.02;

/// One way to fill some slots, and its score.
type Filling = (f64, Vec<Option<NodeId>>);

/// The map, and for each close choice the runner-up.
pub(super) fn decide(evidence: &Evidence) -> (BoneMap, PerSlot<Option<String>>) {
    let mut search = Search { evidence, map: BoneMap::default(), weaknesses: PerSlot::default() };
    let at = |bone: NodeId| evidence.bones.at[bone.0];
    let middle = |map: &BoneMap, slot: Slot| Some(at(map[slot]?).midpoint(at(map[slot.mirrored()]?)));
    let frame = |map: &BoneMap| {
        Some(Frame { thighs: middle(map, Slot::LeftUpperLeg)?, shoulders: middle(map, Slot::LeftUpperArm)? })
    };
    if let Some(likeliest) = frame(&PerSlot::from_fn(|slot| evidence.candidates[slot].first().map(|best| best.0))) {
        search.limbs(Side::leg, likeliest.shoulders, |side, picks| shape::leg(evidence, side, picks, likeliest));
        search.limbs(Side::arm, likeliest.shoulders, |side, picks| shape::arm(evidence, side, picks));
        let frame = frame(&search.map).unwrap_or(likeliest);
        let trunks = search
            .fillings(&Slot::TRUNK, 2.0 * frame.thighs - frame.shoulders, |picks| shape::trunk(evidence, picks, frame));
        search.take(&Slot::TRUNK, &trunks);
    }
    (search.map, search.weaknesses)
}

struct Search<'a> {
    evidence: &'a Evidence<'a>,
    map: BoneMap,
    weaknesses: PerSlot<Option<String>>,
}

impl Search<'_> {
    /// Both sides at once, so that each is evidence for the other.
    fn limbs(&mut self, limb: fn(Side) -> [Slot; 4], origin: DVec3, shape: impl Fn(Side, &Picks) -> f64) {
        let [lefts, rights] = Side::BOTH.map(|side| self.fillings(&limb(side), origin, |picks| shape(side, picks)));
        let mut both = Vec::new();
        for (left_score, left) in lefts.iter().take(MOST_MATCHED) {
            for (right_score, right) in rights.iter().take(MOST_MATCHED) {
                let lopsided = shape::lopsidedness(self.evidence, limb(Side::Left), [left, right]);
                let is_apart = left.iter().all(|bone| bone.is_none() || !right.contains(bone));
                both.extend(
                    is_apart.then(|| ((left_score + right_score + lopsided) / 2.0, [&left[..], right].concat())),
                );
            }
        }
        both.sort_by(|a: &Filling, b| b.0.total_cmp(&a.0));
        self.take(&Side::BOTH.map(limb).concat(), &both);
    }

    /// Every way to fill a chain, the best first.
    fn fillings(&self, slots: &[Slot], origin: DVec3, shape: impl Fn(&Picks) -> f64) -> Vec<Filling> {
        let mut all = Vec::new();
        self.extend(slots, origin, &mut Vec::new(), 0.0, &mut |picks, score| {
            all.push((score + shape(picks), picks.to_vec()))
        });
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        all
    }

    fn take(&mut self, slots: &[Slot], fillings: &[Filling]) {
        let Some((best_score, best)) = fillings.first() else { return };
        for (i, (&slot, &bone)) in slots.iter().zip(best).enumerate() {
            let margin = if slot.is_main() && slot != Slot::Hips { score::CLOSE } else { score::CLOSE_ELSEWHERE };
            let mut close = fillings.iter().take_while(|other| best_score - other.0 < margin);
            self.map[slot] = bone;
            self.weaknesses[slot] = close.find_map(|other| {
                // A bone that has another slot is doubted there, if at all.
                let is_shifted = bone.is_none() && best.contains(&other.1[i]);
                self.objection(slot, bone, other.1[i]).filter(|_| !is_shifted)
            });
        }
    }

    /// What to say of a runner-up, if it would bend the body otherwise and no name settles the matter.
    fn objection(&self, slot: Slot, chosen: Option<NodeId>, rival: Option<NodeId>) -> Option<String> {
        let (bones, naming) = (self.evidence.bones, self.evidence.naming);
        let is_open = match (chosen, rival) {
            (Some(bone), Some(rival)) => {
                // A spine, a neck and the toes start at their first bones by definition.
                let is_later = !slot.is_main() && slot != Slot::Chest && bones.is_ancestor(bone, rival);
                let is_named_alike = slot.is_main()
                    && naming.rank(slot, bone).is_none()
                    && naming.worth(slot, rival) >= naming.worth(slot, bone);
                bones.distance(rival, bone) > SAME_JOINT * bones.size
                    && !is_later
                    && (!naming.says(slot, bone) || is_named_alike)
            }
            (Some(bone), None) => slot.is_main() && !naming.says(slot, bone),
            (None, rival) => slot.is_main() && rival.is_some(),
        };
        is_open.then(|| match rival {
            Some(rival) => format!("{:?} fits almost as well", bones.name(rival)),
            None => "the rig may have no bone for it".into(),
        })
    }

    /// Visits every way to fill the rest of the chain in order, with bones that no other chain has.
    fn extend(
        &self,
        slots: &[Slot],
        origin: DVec3,
        picks: &mut Vec<Option<NodeId>>,
        score: f64,
        visit: &mut impl FnMut(&Picks, f64),
    ) {
        let Some(&slot) = slots.get(picks.len()) else { return visit(picks, score) };
        let (bones, candidates) = (self.evidence.bones, &self.evidence.candidates[slot]);
        let floor = candidates.first().map_or(0.0, |best| best.1 - score::MOST);
        let candidates = candidates.iter().filter(|candidate| candidate.1 > floor);
        for (pick, worth) in candidates.map(|&(bone, worth)| (Some(bone), worth)).chain([(None, 0.0)]) {
            let mut before = slots.iter().zip(picks.iter()).filter_map(|(&slot, &pick)| Some((slot, pick?)));
            let is_free = |bone| self.map.set().all(|(_, taken)| taken != bone);
            if pick.is_none_or(|bone| before.all(|inner| bones.in_order(origin, inner, bone)) && is_free(bone)) {
                picks.push(pick);
                self.extend(slots, origin, picks, score + worth, visit);
                picks.pop();
            }
        }
    }
}
