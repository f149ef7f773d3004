//! The decision: for each chain of slots, the bones whose evidence and shape together score best.

use super::super::{BoneMap, Bones, Side, Slot};
use super::evidence::Evidence;
use crate::scene::NodeId;
use glam::DVec3;

/// A runner-up this close makes a choice with no name behind it a weak one.
const CLOSE_SCORE: f64 = 0.15;

pub(super) struct Choice {
    pub slot: Slot,
    pub bone: NodeId,
    pub weakness: Option<String>,
}

type Picks = [Option<NodeId>];

pub(super) fn decide(bones: &Bones, evidence: &Evidence) -> Vec<Choice> {
    let likeliest = |slots: [Slot; 2]| {
        let at = slots.map(|slot| evidence.candidates[slot].first().map(|entry| bones.at[entry.0.0]));
        Some((at[0]? + at[1]?) / 2.0)
    };
    let (Some(thighs), Some(arms)) =
        (likeliest([Slot::LeftUpperLeg, Slot::RightUpperLeg]), likeliest([Slot::LeftUpperArm, Slot::RightUpperArm]))
    else {
        return Vec::new();
    };
    let mut search = Search { bones, evidence, map: BoneMap::default(), choices: Vec::new() };
    let down = (thighs - arms).normalize_or_zero();
    for side in Side::BOTH {
        search.chain(&side.leg(), arms, |picks| {
            leg_shape(bones, picks, down) - skipped_joints(bones, evidence, &side.leg()[..3], &picks[..3])
        });
        search.chain(&side.arm(), arms, |picks| {
            arm_shape(bones, picks) - skipped_joints(bones, evidence, &side.arm()[1..], &picks[1..])
        });
    }
    let middle = |slot: Slot| Some((bones.at[search.map[slot]?.0] + bones.at[search.map[slot.mirrored()]?.0]) / 2.0);
    let (thighs, arms) = (middle(Slot::LeftUpperLeg).unwrap_or(thighs), middle(Slot::LeftUpperArm).unwrap_or(arms));
    search.chain(&Slot::TRUNK, 2.0 * thighs - arms, |picks| trunk_shape(bones, evidence, picks, thighs, arms));
    search.choices
}

struct Search<'a> {
    bones: &'a Bones<'a>,
    evidence: &'a Evidence<'a>,
    map: BoneMap,
    choices: Vec<Choice>,
}

impl Search<'_> {
    fn chain(&mut self, slots: &[Slot], origin: DVec3, shape: impl Fn(&Picks) -> f64) {
        let mut all = Vec::new();
        self.extend(slots, origin, &mut Vec::new(), 0.0, &mut |picks, score| {
            all.push((score + shape(picks), picks.to_vec()))
        });
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (best_score, best) = &all[0];
        for (i, (&slot, bone)) in slots.iter().zip(best).enumerate() {
            let Some(bone) = *bone else { continue };
            let close = all.iter().take_while(|other| best_score - other.0 < CLOSE_SCORE);
            let rival = close
                .filter_map(|other| other.1[i])
                .find(|&other| self.bones.distance(other, bone) > 0.02 * self.bones.size);
            // A spine and a neck start at their lowest bones by definition.
            let is_higher =
                |rival: NodeId| matches!(slot, Slot::Spine | Slot::Neck) && self.bones.is_ancestor(bone, rival);
            let weakness = rival
                .filter(|&rival| !self.evidence.is_named(slot, bone) && !is_higher(rival))
                .map(|rival| format!("{:?} fits almost as well", self.bones.name(rival)));
            self.map[slot] = Some(bone);
            self.choices.push(Choice { slot, bone, weakness });
        }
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
        let candidates = self.evidence.candidates[slot].iter().map(|&(bone, worth)| (Some(bone), worth));
        // No shape makes up for this much less evidence.
        let floor = self.evidence.candidates[slot].first().map_or(0.0, |best| best.1 - 3.0);
        for (pick, worth) in candidates.filter(|candidate| candidate.1 > floor).chain([(None, 0.0)]) {
            let mut before = slots.iter().zip(picks.iter()).filter_map(|(&slot, &pick)| Some((slot, pick?)));
            let fits = |bone| {
                before.all(|inner| self.bones.in_order(origin, inner, bone))
                    && self.choices.iter().all(|choice| choice.bone != bone)
            };
            if pick.is_none_or(fits) {
                picks.push(pick);
                self.extend(slots, origin, picks, score + worth, visit);
                picks.pop();
            }
        }
    }
}

/// A limb's two long bones are about as long as each other, and together most of the limb.
fn limb_shape(bones: &Bones, picks: &Picks) -> f64 {
    let [Some(upper), Some(lower), Some(end)] = *picks else { return 0.0 };
    let (first, second) = (bones.distance(upper, lower) / bones.size, bones.distance(lower, end) / bones.size);
    let uneven = ((first + 1e-6) / (second + 1e-6)).ln().abs();
    2.0 * (first + second).min(0.6) - 0.3 - (0.2 * uneven + 1.5 * (uneven - 0.3).max(0.0)).min(2.0)
}

/// A long bone is rigid: what lies between its ends may twist, as it does in both bones or neither, but does not bend.
fn skipped_joints(bones: &Bones, evidence: &Evidence, slots: &[Slot], picks: &Picks) -> f64 {
    if slots.iter().all(|&slot| evidence.candidates[slot].first().is_some_and(|best| evidence.is_named(slot, best.0))) {
        return 0.0;
    }
    let line = evidence.line(slots[0]);
    let places: Vec<_> =
        picks.iter().flatten().filter_map(|bone| line.iter().position(|other| other == bone)).collect();
    let runs: Vec<_> = places.windows(2).filter_map(|pair| line.get(pair[0]..=pair[1])).collect();
    let uneven = if let [upper, lower] = runs[..] { upper.len().abs_diff(lower.len()).min(3) } else { 0 };
    let cost = |run: &&[NodeId]| if run.len() > 2 { 0.05 + (20.0 * bones.bend(run)).min(1.0) } else { 0.0 };
    0.2 * uneven as f64 + runs.iter().map(cost).sum::<f64>()
}

fn arm_shape(bones: &Bones, picks: &Picks) -> f64 {
    let collar = match *picks {
        [Some(shoulder), Some(upper), Some(lower), _] => {
            let share = bones.distance(shoulder, upper) / bones.distance(upper, lower).max(1e-9 * bones.size);
            0.1 * share.min(1.0) - 0.5 * (share - 1.5).clamp(0.0, 2.0) - 0.7 * f64::from(share < 0.05)
        }
        _ => 0.0,
    };
    limb_shape(bones, &picks[1..]) + collar
}

fn leg_shape(bones: &Bones, picks: &Picks, down: DVec3) -> f64 {
    let sideways =
        |pair: &Picks| Some(1.0 - (bones.at[pair[1]?.0] - bones.at[pair[0]?.0]).try_normalize()?.dot(down).max(0.0));
    let slant: f64 = picks[..3].windows(2).filter_map(sideways).sum();
    limb_shape(bones, &picks[..3]) - slant * if bones.is_bind_pose { 1.0 } else { 0.3 }
}

/// The hips are between the thighs, the spine and the neck start low, the chest is high, and the head holds the face.
fn trunk_shape(bones: &Bones, evidence: &Evidence, picks: &Picks, thighs: DVec3, arms: DVec3) -> f64 {
    let back = thighs.distance(arms).max(1e-9 * bones.size);
    let height = |bone: NodeId| ((bones.at[bone.0] - thighs).dot(arms - thighs) / back / back).clamp(-1.0, 2.0);
    let carries = |bone: NodeId| {
        Side::BOTH
            .iter()
            .filter_map(|side| evidence.line(side.leg()[0]).first())
            .any(|&leg| evidence.tree.line(leg).contains(&bone))
    };
    // A root bone on the floor would make hips with no height.
    let is_below = |bone: NodeId| height(bone) < -0.9;
    let hips = |bone: NodeId| {
        0.2 * f64::from(carries(bone))
            - (2.0 * (bones.at[bone.0].distance(thighs) / back - 0.35).max(0.0)).min(if is_below(bone) {
                4.5
            } else {
                2.5
            })
    };
    let head = |bone: NodeId| {
        let face = bones.children[bone.0].iter().filter(|child| bones.usable[child.0]).count().min(3);
        let own = if bones.is_weighted { bones.mass[bone.0].sqrt() } else { 0.1 * height(bone) };
        2.0 * own + 0.2 * face.saturating_sub(1) as f64
    };
    let terms: [&dyn Fn(NodeId) -> f64; 5] = [
        &hips,
        &|bone| -0.6 * height(bone),
        &|bone| 0.4 * height(bone).min(1.0),
        &|bone| 1.0 - height(bone).max(0.9),
        &head,
    ];
    let is_chest_alone = picks[1].is_none() && picks[2].is_some_and(|bone| !evidence.says_chest(bone));
    picks.iter().zip(terms).filter_map(|(pick, term)| pick.map(term)).sum::<f64>() - 0.6 * f64::from(is_chest_alone)
}
