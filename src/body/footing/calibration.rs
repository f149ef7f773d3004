//! The frame of T-pose that many captures open on. Lengths are hips heights.

use crate::avatar::{Side, Slot};
use crate::body::playback::Playback;
use glam::DVec3;

/// A little over the frame of a capture at 15 a second.
const LONGEST_FRAME_SECONDS: f64 = 0.07;
/// A joint that moves less than this in a frame has not been cut to another pose.
const SHORTEST_CUT: f64 = 0.2;
/// A cut is at least this many times as fast as the motion after it.
const CUT_SPEED_RATIO: f64 = 4.0;
/// No body gets this far in one frame and then stops.
const TELEPORT: f64 = 0.5;
/// The two sides of a T-pose mirror each other to within this, which allows for a pelvis that is turned by 5°.
const MOST_ASYMMETRY: f64 = 0.15;
/// The share of its length that a straight leg spans: a knee at 25°.
const STRAIGHT_SHARE: f64 = 0.976;
/// Evenly spaced frames miss a clip's rounded key times by up to this share of a frame.
const FRAME_SLACK: f64 = 0.002;

const LEFT_PROBES: [Slot; 3] = [Slot::LeftLowerArm, Slot::LeftHand, Slot::LeftFoot];

impl Playback<'_> {
    /// The time at which the motion starts: 0, or that of the second frame if the first is a calibration frame.
    pub fn motion_start(&self) -> f64 {
        let latest = LONGEST_FRAME_SECONDS.min(self.clip.duration / 3.0);
        let early = self.clip.channels().flat_map(|times| times.iter().copied().take_while(|&time| time <= latest));
        let mut keys: Vec<f64> = early.filter(|&time| time > 0.0).collect();
        keys.sort_by(f64::total_cmp);
        keys.dedup_by(|later, earlier| *later - *earlier < 1e-5);
        let is_reference = stands_straight_and_even(*self);
        // A clip that was resampled has keys within the cut too.
        keys.into_iter().find(|&time| is_cut(*self, time, is_reference)).unwrap_or(0.0)
    }

    /// The clip's frames before [`Self::motion_start`], and the others, of which there is at least one.
    pub fn split_calibration<'t>(&self, times: &'t [f64]) -> (&'t [f64], &'t [f64]) {
        let start = (1.0 - FRAME_SLACK) * self.motion_start();
        times.split_at(times.partition_point(|&time| time < start).min(times.len() - 1))
    }
}

/// Whether the body jumps from its first pose to the one at `end`, and moves on far more slowly.
fn is_cut(playback: Playback, end: f64, is_reference: bool) -> bool {
    // The step just after `end` is fast if the cut is not over yet.
    let frames = [0.0, 1.0, 1.1, 2.0, 3.0];
    let jump = |place: &dyn Fn(f64) -> DVec3| {
        let places = frames.map(|frame| place(frame * end) / playback.body.stature());
        let speed = |step: usize| places[step].distance(places[step + 1]) / (frames[step + 1] - frames[step]);
        if (1..4).all(|step| speed(0) > CUT_SPEED_RATIO * speed(step)) { speed(0) } else { 0.0 }
    };
    let hips = |time| playback.slot(Slot::Hips, time).translation;
    let limb_jumps = |slot: Slot| jump(&|time| playback.slot(slot, time).translation - hips(time)) > SHORTEST_CUT;
    match is_reference {
        true => jump(&hips) > SHORTEST_CUT || LEFT_PROBES.iter().any(|&it| limb_jumps(it) || limb_jumps(it.mirrored())),
        false => jump(&hips) > TELEPORT,
    }
}

/// Whether the first pose is a T-pose, an A-pose or a rig's zero pose, and not the start of a snappy move.
fn stands_straight_and_even(playback: Playback) -> bool {
    let (body, hips) = (playback.body, playback.slot(Slot::Hips, 0.0));
    let at = |slot: Slot| hips.inverse_transform_point(playback.slot(slot, 0.0).translation);
    let is_even = |&left: &Slot| {
        (at(left) * DVec3::new(-1.0, 1.0, 1.0)).distance(at(left.mirrored())) < MOST_ASYMMETRY * body.stature()
    };
    let is_straight = |side: &Side| {
        let [thigh, _, foot, _] = side.leg();
        at(thigh).distance(at(foot)) > STRAIGHT_SHARE * body.rest(thigh).distance(body.rest(foot))
    };
    LEFT_PROBES.iter().all(is_even) && Side::BOTH.iter().all(is_straight)
}
