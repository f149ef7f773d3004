//! Keeping hands together where the source's meet: a clap, or a grip with both.

use super::limb::Limb;
use crate::avatar::Side;
use crate::body::{Body, SampledClip, fade};
use crate::motion::curve::Frames;
use crate::scene::Clip;
use crate::{Warning, WarningKind};
use glam::DVec3;

/// Palms nearer than this, in arm lengths, meet: the hands on a two-handed hilt are about 0.2 apart.
const MEETING: f64 = 0.3;
const APART: f64 = 0.6;
/// How long before they meet the hands start towards each other.
const LEAD_SECONDS: f64 = 0.15;
/// The share of its length that an arm is stretched to at most, which keeps the elbow from snapping straight.
const LONGEST_REACH: f64 = 0.985;

/// From the wrist to the middle of the palm, in the source and in the target.
#[derive(Clone, Copy)]
pub(super) struct Palms {
    from: f64,
    to: f64,
}

impl Palms {
    pub fn of(from: &Body, to: &Body) -> Self {
        Self { from: palm_length(from), to: palm_length(to) }
    }

    /// Poses the arms so that palms that meet are as far apart as the source's, for the size of the hands. Says whether
    /// the source's ever meet.
    pub fn join(self, from: &SampledClip, poses: &mut SampledClip, warnings: &mut Vec<Warning>) -> bool {
        let (body, clip) = (poses.body(), poses.playback.clip);
        let source_gaps: Vec<DVec3> = from.frames().map(|frame| palm_gap(from, self.from, frame)).collect();
        let meeting = |gap: &DVec3| fade(gap.length() / arm_length(from.body()), MEETING, APART);
        let meeting: Vec<f64> = source_gaps.iter().map(meeting).collect();
        if meeting.iter().all(|&weight| weight == 0.0) {
            return false;
        }
        let arms = Side::BOTH.map(|side| Limb::arm(poses, side));
        if !arms.iter().all(|arm| arm.can_bend(body)) {
            warnings.push(apart(clip, &format!("{} has no elbows to bring its hands together with", body.name)));
            return true;
        }

        let weights = Frames::of(poses.times, false).envelope(&meeting, LEAD_SECONDS);
        let (mut offsets, mut widest_miss) = ([Vec::new(), Vec::new()], 0f64);
        for frame in poses.frames() {
            let closing = source_gaps[frame] * self.to / self.from - palm_gap(poses, self.to, frame);
            let ([left, right], miss) = close(&arms, frame, closing * weights[frame]);
            offsets[0].push(left);
            offsets[1].push(right);
            widest_miss = widest_miss.max(miss * meeting[frame]);
        }
        arms.iter().zip(&offsets).for_each(|(arm, offsets)| arm.reach(offsets, poses));
        let why = format!("the arms of {} are too short to meet, by {:.0} cm", body.name, widest_miss * 100.0);
        warnings.extend((widest_miss > 0.02 * arm_length(body)).then(|| apart(clip, &why)));
        true
    }
}

fn apart(clip: &Clip, why: &str) -> Warning {
    Warning::new(WarningKind::Approximated, &clip.name, format!("clip {:?}: {why}", clip.name))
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
fn palm_gap(poses: &SampledClip, length: f64, frame: usize) -> DVec3 {
    let [left, right] =
        Side::BOTH.map(|side| poses.world(side.arm()[3], frame).transform_point(DVec3::X * side.sign() * length));
    left - right
}

/// By the knuckles, or else by the hand's vertices, or else by the arm.
fn palm_length(body: &Body) -> f64 {
    let (hand, knuckle) = (Side::Left.arm()[3], Side::Left.fingers()[2][0]);
    let in_hand = body.scene.ids().filter(|&node| body.slot_over(node) == Some(hand));
    let out_to = |point: DVec3| point.x - body.rest(hand).x;
    let measures = [Some(0.7 * out_to(body.rest(knuckle))), body.surface().centre(in_hand).map(out_to)];
    let is_a_hand = |length: &f64| *length > 0.04 * arm_length(body);
    measures.into_iter().flatten().find(is_a_hand).unwrap_or(0.13 * arm_length(body))
}

fn arm_length(body: &Body) -> f64 {
    let [_, upper, lower, hand] = Side::Left.arm();
    body.limb_length([upper, lower, hand]).max(0.01 * body.hips_height())
}
