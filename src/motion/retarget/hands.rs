//! Keeping hands together where the source's meet: a clap, or a grip with both.

use super::limb::Limb;
use crate::avatar::Side;
use crate::motion::curve::{Frames, fade};
use crate::motion::played::{Played, limb_length};
use crate::scene::Clip;
use crate::{Character, Warning, WarningKind};
use glam::DVec3;

/// Palms nearer than this, in arm lengths, meet: the hands on a two-handed hilt are about 0.2 apart.
const MEETING: f64 = 0.3;
const APART: f64 = 0.6;
/// How long before they meet the hands start towards each other.
const LEAD_SECONDS: f64 = 0.15;
/// The share of its length that an arm is stretched to at most, which keeps the elbow from snapping straight.
const LONGEST_REACH: f64 = 0.985;

/// Rekeys the arms so that palms that meet are as far apart as the source's, for the size of the hands.
pub(super) fn join(from: Played, body: &Character, times: &[f64], clip: &mut Clip) -> Option<Warning> {
    let played = Played::new(body, clip);
    let source_gaps: Vec<DVec3> = times.iter().map(|&time| palm_gap(from, time)).collect();
    let meeting = |gap: &DVec3| fade(gap.length() / arm_length(from.body), MEETING, APART);
    let meeting: Vec<f64> = source_gaps.iter().map(meeting).collect();
    if meeting.iter().all(|&weight| weight == 0.0) {
        return None;
    }
    let name = clip.name.clone();
    let warning = |why: String| Some(Warning::new(WarningKind::Approximated, &name, format!("clip {name:?}: {why}")));
    let arms = Side::BOTH.map(|side| Limb::arm(played, side, times));
    if !arms.iter().all(|arm| arm.can_bend(body)) {
        return warning(format!("{} has no elbows to bring its hands together with", body.name));
    }

    let size = palm_length(body) / palm_length(from.body);
    let weights = Frames::of(times, false).envelope(&meeting, LEAD_SECONDS);
    let (mut offsets, mut widest_miss) = ([Vec::new(), Vec::new()], 0f64);
    for (frame, &time) in times.iter().enumerate() {
        let closing = (source_gaps[frame] * size - palm_gap(played, time)) * weights[frame];
        let ([left, right], miss) = close(&arms, frame, closing);
        offsets[0].push(left);
        offsets[1].push(right);
        widest_miss = widest_miss.max(miss * meeting[frame]);
    }
    arms.iter().zip(&offsets).for_each(|(arm, offsets)| arm.reach(body, times, offsets, clip));
    (widest_miss > 0.02 * arm_length(body)).then_some(())?;
    warning(format!("the arms of {} are too short to meet, by {:.0} cm", body.name, widest_miss * 100.0))
}

/// Each wrist's offset from its shoulder once the gap from right to left has changed by `closing`, and how much of that
/// is out of reach. Wrists that cannot meet where they are meet nearer to the shoulders.
fn close(arms: &[Limb; 2], frame: usize, closing: DVec3) -> ([DVec3; 2], f64) {
    const ROUNDS: usize = 32;
    let joints = [arms[0].frames[frame], arms[1].frames[frame]];
    let posed = joints.map(|joints| joints.end - joints.start);
    let longest = [0, 1].map(|side| (LONGEST_REACH * arms[side].length).max(joints[side].span()));
    let missing = |[left, right]: [DVec3; 2]| closing - (left - posed[0]) + (right - posed[1]);
    let mut offsets = posed;
    for _ in 0..ROUNDS {
        let half = missing(offsets) / 2.0;
        offsets = [(offsets[0] + half).clamp_length_max(longest[0]), (offsets[1] - half).clamp_length_max(longest[1])];
    }
    (offsets, missing(offsets).length())
}

/// From the middle of the right palm to the middle of the left.
fn palm_gap(played: Played, time: f64) -> DVec3 {
    let length = palm_length(played.body);
    let [left, right] =
        Side::BOTH.map(|side| played.slot(side.arm()[3], time).world_point(DVec3::X * side.sign() * length));
    left - right
}

/// From the wrist to the middle of the palm.
fn palm_length(body: &Character) -> f64 {
    let (hand, knuckle) = (Side::Left.arm()[3], Side::Left.fingers()[2][0]);
    let to_knuckle = body.rest(knuckle).distance(body.rest(hand));
    if to_knuckle > 0.05 * arm_length(body) { 0.7 * to_knuckle } else { 0.13 * arm_length(body) }
}

fn arm_length(body: &Character) -> f64 {
    let [_, upper, lower, hand] = Side::Left.arm();
    limb_length(body, [upper, lower, hand]).max(0.01 * body.hips_height())
}
