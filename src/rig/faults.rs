//! Faults in the rig itself, which auto-riggers often leave in children and cartoons.

use super::Character;
use super::poses::SlotPose;
use super::survey::Survey;
use crate::avatar::{BoneMap, PerSlot, Side, Slot};
use crate::scene::{Bind, Clip};
use crate::{Warning, WarningKind};
use glam::{DAffine3, DVec3};

/// A knee or an elbow is misplaced if one of its two bones is less than this share of the limb.
const LEAST_BONE_SHARE: f64 = 0.22;
/// Left and right limbs differ plainly beyond this share of the longer one.
const MOST_LOPSIDED: f64 = 0.12;
/// A joint this far outside its vertices' box, as a share of the height, is outside the mesh.
const OUTSIDE_SHARE: f64 = 0.02;

const CURE: &str = "it is converted as it is; move the joint in the rigging tool and export again";

pub(super) fn find(bind: &Bind, survey: &Survey, map: &BoneMap) -> Vec<Warning> {
    let rest = PerSlot::from_fn(|slot| map[slot].and(survey.joints[slot]).map(|joint| joint.rest));
    let mut faults = Vec::new();
    let limbs = [("leg", ["knee", "hip", "ankle"], 0), ("arm", ["elbow", "shoulder", "wrist"], 1)];
    for (limb, [middle, start, end], first) in limbs {
        let slots = Side::BOTH.map(|side| if limb == "leg" { side.leg() } else { side.arm() });
        let lengths = slots.map(|slots| {
            let [a, b, c] = [rest[slots[first]]?, rest[slots[first + 1]]?, rest[slots[first + 2]]?];
            Some((a.distance(b), b.distance(c)))
        });
        for ((slots, lengths), side) in slots.iter().zip(lengths).zip(["left", "right"]) {
            let Some((upper, lower)) = lengths.filter(|(a, b)| a.min(*b) < LEAST_BONE_SHARE * (a + b)) else {
                continue;
            };
            let (near, share) = (if lower < upper { end } else { start }, 100.0 * upper / (upper + lower));
            faults.push((
                slots[first + 1],
                format!("the {side} {middle} is almost at the {near}, {share:.0}% of the way along the {limb}"),
            ));
        }
        if let [Some(left), Some(right)] = lengths.map(|lengths| lengths.map(|(upper, lower)| upper + lower))
            && (left - right).abs() > MOST_LOPSIDED * left.max(right)
        {
            faults.push((
                slots[0][first],
                format!("the {limb}s are lopsided: the left is {left:.2} m long and the right {right:.2} m"),
            ));
        }
    }
    faults.extend(Side::BOTH.into_iter().filter_map(|side| low_knee(survey, map, side)));
    faults.extend(outside_mesh(bind, survey, map));
    faults
        .into_iter()
        .map(|(slot, fault)| Warning::new(WarningKind::FaultyRig, slot.name(), format!("{fault}; {CURE}")))
        .collect()
}

/// A clip that was exported in another unit than the body plays at another size.
pub(super) fn resizing_clips(character: &Character) -> Vec<Warning> {
    let scene = &character.scene;
    let span = |worlds: &[DAffine3]| SlotPose::new(&character.joints, worlds).span();
    let at_rest = span(&scene.rest_pose().world_from_node);
    let warn = |clip: &Clip| {
        let ratios = clip.moments(3).map(|time| span(&scene.pose(clip, time).world_from_node) / at_rest);
        let ratio =
            ratios.min_by(|a, b| a.ln().abs().total_cmp(&b.ln().abs())).filter(|ratio| !(0.5..2.0).contains(ratio))?;
        let message = format!(
            "the clip {:?} plays at {ratio:.2} times the body's size, as it does in the source; export it again with the others",
            clip.name
        );
        Some(Warning::new(WarningKind::FaultyRig, &clip.name, message))
    };
    scene.clips.iter().filter_map(warn).collect()
}

/// A knee as low as its ankle leaves the shin lying along the foot, and the T-pose then stands the foot on its toes.
fn low_knee(survey: &Survey, map: &BoneMap, side: Side) -> Option<(Slot, String)> {
    let [hip, knee, ankle, _] =
        side.leg().map(|slot| map[slot].and(survey.joints[slot]).map(|joint| joint.stored_from_joint.translation));
    let (thigh, shin) = (hip? - knee?, knee? - ankle?);
    let is_shin_short = shin.length() < LEAST_BONE_SHARE * (thigh.length() + shin.length());
    let is_low = shin.y < 0.15 * (thigh.y + shin.y) && thigh.y > 0.0 && !is_shin_short && !survey.is_estimate;
    let word = if side == Side::Left { "left" } else { "right" };
    let [_, lower_leg, foot, _] = side.leg();
    let remedy =
        format!("to keep the foot flat, give {foot} the bone of {lower_leg} in the avatar, and unset {lower_leg}");
    is_low.then(|| {
        (lower_leg, format!("the {word} knee is at ankle height, so the T-pose stands on its toes ({remedy})"))
    })
}

/// A limb's joint lies among the vertices of the two bones that it joins.
fn outside_mesh(bind: &Bind, survey: &Survey, map: &BoneMap) -> Vec<(Slot, String)> {
    let mut boxes = PerSlot::<Option<(DVec3, DVec3)>>::default();
    for (point, node) in bind.points() {
        if let Some(slot) = survey.followed[node.0] {
            let (low, high) = boxes[slot].get_or_insert((point, point));
            (*low, *high) = (low.min(point), high.max(point));
        }
    }
    let metres = survey.stored_from_bind.transform_vector3(DVec3::X).length();
    let outside = |slot: Slot| {
        let (at, own, above) = (bind.at(map[slot]?), boxes[slot]?, boxes[slot.parent()?]?);
        let gap = metres * at.distance(at.clamp(own.0.min(above.0), own.1.max(above.1)));
        (gap > OUTSIDE_SHARE * survey.height)
            .then(|| (slot, format!("the joint of {slot} is {:.0} cm outside the mesh", 100.0 * gap)))
    };
    let limbs =
        Side::BOTH.into_iter().flat_map(|side| side.arm().into_iter().skip(1).chain(side.leg().into_iter().take(3)));
    limbs.chain([Slot::Head]).filter_map(outside).collect()
}
