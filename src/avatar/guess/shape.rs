//! How much the bones that are picked for one limb, or for the trunk, look like one.

use super::super::{Side, Slot};
use super::evidence::Evidence;
use super::scores::shape as score;
use crate::scene::NodeId;
use glam::DVec3;

/// The share of a limb's last bone that is the forearm or the shin, where it has the hand or the foot in it too.
const SHARE_BEFORE_THE_END: f64 = 0.75;
/// As shares of the two long bones together: a large hand or foot, and how far from the middle a stout body's limb starts.
const LARGE_END: f64 = 0.55;
const STOUT: f64 = 0.6;
/// The hips may be this share of the back's length from the thighs.
const HIPS_RANGE: f64 = 0.35;
/// The vertices of a neck's upper bone spread less than this share of the head's.
const HEAD_SHARE: f64 = 0.75;

pub(super) type Picks = [Option<NodeId>];

/// Where the limbs start, as far as that is known.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub thighs: DVec3,
    pub shoulders: DVec3,
}

/// `slots` and `picks` are the upper bone, the lower one and the hand or foot.
fn limb(evidence: &Evidence, slots: &[Slot], picks: &Picks) -> f64 {
    let (bones, line) = (evidence.bones, evidence.line(slots[0]));
    let (Some(upper), Some(lower)) = (picks[0], picks[1]) else { return 0.0 };
    let at = |bone: NodeId| bones.at[bone.0];
    let pair = evidence.pair(slots[0]).zip(slots[0].side());
    let tip =
        pair.map(|(pair, side)| pair.ends[side as usize]).filter(|_| line.contains(&upper) || line.contains(&lower));
    let end = picks[2];
    let after = line.iter().skip_while(|&&bone| bone != lower).nth(1).map(|&next| at(next));
    let unmapped_end = || after.or(Some(at(lower).lerp(tip.or(bones.tip(lower))?, SHARE_BEFORE_THE_END)));
    let Some(joint) = end.map(at).or_else(unmapped_end) else { return 0.0 };
    let (first, second) = (bones.distance(upper, lower), at(lower).distance(joint));
    let (length, least) = (first + second + 1e-9 * bones.size, 1e-3 * bones.size);
    let uneven = ((first + least) / (second + least)).ln().abs();
    let beyond = tip.or(end.and_then(|end| bones.tip(end))).map_or(0.0, |tip| tip.distance(joint));
    let out = pair.map_or(0.0, |(pair, _)| (at(upper) - pair.middle(bones)).dot(pair.across).abs());
    let before = pair.map_or(0.0, |(pair, _)| at(upper).distance(pair.middle(bones)));
    let all_named =
        slots.iter().zip(picks).all(|(&slot, pick)| pick.is_some_and(|bone| evidence.naming.says(slot, bone)));
    let proportions = || {
        score::LONG_END * (beyond / length - LARGE_END).clamp(0.0, 0.6)
            + score::FAR_OUT * (out / length - STOUT).clamp(0.0, 1.0)
            + skipped(evidence, line, picks)
    };
    let is_a_namesake = |end: NodeId, before: NodeId| {
        before != lower && evidence.naming.says(slots[2], before) && evidence.naming.rank(slots[2], end).is_none()
    };
    let skips_a_namesake = line.windows(2).any(|pair| Some(pair[1]) == end && is_a_namesake(pair[1], pair[0]));
    score::SKIPPED_NAMESAKE * f64::from(skips_a_namesake)
        + score::LONG_BONES * length / (before + length + beyond)
        + (score::UNEVEN * uneven + score::VERY_UNEVEN * (uneven - 0.3).max(0.0)).max(if all_named {
            score::MOST_UNEVEN_IF_NAMED
        } else {
            score::MOST_UNEVEN
        })
        + if all_named { 0.0 } else { proportions() }
}

/// A long bone is rigid: what lies between its ends may twist, as it does in both bones or neither, but does not bend.
fn skipped(evidence: &Evidence, line: &[NodeId], picks: &Picks) -> f64 {
    let places: Vec<_> =
        picks.iter().flatten().filter_map(|bone| line.iter().position(|other| other == bone)).collect();
    let runs: Vec<_> = places.windows(2).filter_map(|pair| line.get(pair[0] + 1..pair[1])).collect();
    let uneven = if let [upper, lower] = runs[..] { upper.len().abs_diff(lower.len()).min(3) } else { 0 };
    let cost = |run: &&[NodeId]| {
        let bend = run.iter().filter_map(|&bone| evidence.bend(bone)).fold(0.0, f64::max);
        score::SKIPPED_JOINT * f64::from(!run.is_empty()) + score::SKIPPED_BEND * bend
    };
    score::UNEVEN_SKIPS * uneven as f64 + runs.iter().map(cost).sum::<f64>()
}

/// `slots` and `picks` start at the upper bone.
fn gaps(evidence: &Evidence, slots: &[Slot], picks: &Picks) -> f64 {
    let gap = |index: usize| {
        let bone = picks[index].filter(|_| picks[index - 1].is_none())?;
        let is_named = evidence.naming.worth(slots[index], bone) > evidence.naming.worth(slots[index - 1], bone);
        Some(if is_named { score::GAP } else { score::UNNAMED_GAP })
    };
    (1..picks.len()).filter_map(gap).sum()
}

fn has_no_length(evidence: &Evidence, inner: Option<NodeId>, outer: Option<NodeId>) -> bool {
    inner.zip(outer).is_some_and(|(inner, outer)| evidence.bones.distance(inner, outer) < 5e-3 * evidence.bones.size)
}

pub(super) fn arm(evidence: &Evidence, side: Side, picks: &Picks) -> f64 {
    let (bones, slots) = (evidence.bones, side.arm());
    let width = |slot: Slot, bone: NodeId| {
        let pair = evidence.pair(slot)?;
        Some((bones.at[bone.0] - pair.middle(bones)).dot(pair.across).abs())
    };
    let thigh = evidence.candidates[side.leg()[0]].first().and_then(|best| width(side.leg()[0], best.0));
    let shoulder = picks[1].and_then(|bone| width(slots[1], bone));
    let narrowness = shoulder
        .zip(thigh)
        .map_or(0.0, |(shoulder, thigh)| (2.0 - 2.0 * shoulder / thigh.max(1e-9 * bones.size)).clamp(0.0, 1.0));
    limb(evidence, &slots[1..], &picks[1..])
        + gaps(evidence, &slots[1..], &picks[1..])
        + score::NARROW_SHOULDERS * narrowness
        + 0.5 * score::NO_LENGTH * f64::from(has_no_length(evidence, picks[0], picks[1]))
}

pub(super) fn leg(evidence: &Evidence, side: Side, picks: &Picks, frame: Frame) -> f64 {
    let (bones, down) = (evidence.bones, (frame.thighs - frame.shoulders).normalize_or_zero());
    let across = evidence.pair(side.leg()[0]).map_or(DVec3::ZERO, |pair| pair.across);
    let sideways = |pair: &Picks| {
        let along = (bones.at[pair[1]?.0] - bones.at[pair[0]?.0]).try_normalize()?;
        let outwards = 1.0 - along.reject_from_normalized(across).length();
        Some(outwards + score::CROUCH_SHARE * (1.0 - along.dot(down).max(0.0) - outwards))
    };
    let slant: f64 = picks[..3].windows(2).filter_map(sideways).sum();
    let place = |index: usize| evidence.place_on_line(side.leg()[index], picks[index]?);
    let has_late_toes = place(2).zip(place(3)).is_some_and(|(foot, toes)| toes > foot + 1);
    limb(evidence, &side.leg()[..3], &picks[..3])
        + gaps(evidence, &side.leg(), picks)
        + score::LATE_TOES * f64::from(has_late_toes)
        + slant * if bones.is_bind_pose { score::SLANT_WHEN_BOUND } else { score::SLANT_WHEN_POSED }
        + score::NO_LENGTH * f64::from(has_no_length(evidence, picks[2], picks[3]))
}

/// How unlike each other the picks for a left and a right limb are.
pub(super) fn lopsidedness(evidence: &Evidence, slots: [Slot; 4], [left, right]: [&Picks; 2]) -> f64 {
    let differs = |&(slot, (left, right)): &(Slot, (&Option<NodeId>, &Option<NodeId>))| match (left, right) {
        (Some(left), Some(right)) => {
            let places = evidence.place_on_line(slot, *left).zip(evidence.place_on_line(slot.mirrored(), *right));
            places.is_some_and(|(left, right)| left != right)
        }
        _ => left.is_some() != right.is_some(),
    };
    score::LOPSIDED * slots.into_iter().zip(left.iter().zip(right)).filter(differs).count() as f64
}

/// The hips are between the thighs, the spine and the neck start low, the chest is high, and the head holds the face.
pub(super) fn trunk(evidence: &Evidence, picks: &Picks, Frame { thighs, shoulders }: Frame) -> f64 {
    let (bones, layout) = (evidence.bones, evidence.layout.as_ref());
    let back = thighs.distance(shoulders).max(1e-9 * bones.size);
    let height = |bone: NodeId| ((bones.at[bone.0] - thighs).dot(shoulders - thighs) / back / back).clamp(-1.0, 2.0);
    let hips = |bone: NodeId| {
        let carries =
            layout.is_some_and(|layout| bone == layout.legs.junction || bones.is_ancestor(bone, layout.legs.junction));
        let from_thighs = bones.at[bone.0].distance(thighs);
        let is_at_the_feet =
            layout.is_some_and(|layout| bones.at[bone.0].distance(layout.legs.end()) < 0.5 * from_thighs);
        score::HIPS_CARRY_THE_LEGS * f64::from(carries)
            + match is_at_the_feet || height(bone) < -0.9 {
                true => score::HIPS_ON_THE_FLOOR,
                false => score::HIPS_AWAY * (from_thighs / back - HIPS_RANGE).clamp(0.0, 1.25),
            }
    };
    let head = |bone: NodeId| {
        let face = bones.children[bone.0].iter().filter(|child| bones.usable[child.0]).take(3).count();
        let own = if bones.is_weighted { bones.mass[bone.0].sqrt() } else { 0.1 * height(bone) };
        score::HEAD_MESH * own + score::FACE_BONE * face.saturating_sub(1) as f64
    };
    let terms: [&dyn Fn(NodeId) -> f64; 5] = [
        &hips,
        &|bone| score::SPINE_HEIGHT * height(bone),
        &|bone| score::CHEST_HEIGHT * height(bone).min(1.0),
        &|bone| score::NECK_HEIGHT * (height(bone).max(0.9) - 1.0),
        &head,
    ];
    let says_chest = |bone| {
        let [spine, chest] = [Slot::Spine, Slot::Chest].map(|slot| evidence.naming.meaning(bone).fit(slot));
        chest > 0.0 && chest >= spine
    };
    let neck_share = || {
        let (neck, head) = (picks[3]?, picks[4].filter(|&head| !evidence.naming.says(Slot::Head, head))?);
        Some(bones.distance(neck, head) / bones.at[neck.0].distance(evidence.crown?)).filter(|share| share.is_finite())
    };
    let skips_a_head = picks[3].zip(picks[4]).is_some_and(|(neck, head)| {
        let between = |&&bone: &&NodeId| bones.is_ancestor(neck, bone) && bones.is_ancestor(bone, head);
        let is_as_wide = |bone: &NodeId| bones.radius[bone.0] > HEAD_SHARE * bones.radius[head.0];
        !evidence.naming.says(Slot::Head, head) && evidence.line(Slot::Head).iter().filter(between).any(is_as_wide)
    });
    let is_chest_alone = picks[1].is_none() && picks[2].is_some_and(|bone| !says_chest(bone));
    let is_neck_larger = picks[3].zip(picks[4]).is_some_and(|(neck, head)| {
        bones.radius[neck.0] > bones.radius[head.0]
            && bones.mass[neck.0] > bones.carried[head.0]
            && !evidence.naming.says(Slot::Neck, neck)
    });
    picks.iter().zip(terms).filter_map(|(pick, term)| pick.map(term)).sum::<f64>()
        + score::LONG_NECK * neck_share().map_or(0.0, |share| (share - 0.5).clamp(0.0, 0.3))
        + score::HEAD_SKIPPED * f64::from(skips_a_head)
        + score::NO_HIPS * f64::from(picks[0].is_none())
        + score::NECK_WITH_NO_HEAD * f64::from(picks[3].is_some() && picks[4].is_none())
        + score::CHEST_ALONE * f64::from(is_chest_alone)
        + score::NECK_LARGER_THAN_HEAD * f64::from(is_neck_larger)
}
