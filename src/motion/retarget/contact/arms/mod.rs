//! Keeping the arms out of the body and the floor, and the hands on what they touch.
//!
//! Each arm gets a swing at the shoulder and a bend at the elbow. They are the smallest and smoothest that do it, over
//! many frames at once, so an arm makes way before it would collide.

mod frame;
mod gestures;
mod solver;

pub(crate) use gestures::Meeting;

use super::floor::Floor;
use crate::avatar::{Side, Slot};
use crate::body::{Capsules, Collider, SampledClip};
use crate::motion::curve::Frames;
use crate::motion::retarget::limb::Limb;
use crate::{Warning, WarningKind};
use frame::{Correction, Frame};
use gestures::{Gesture, Reader};
use rayon::prelude::*;

/// Corrections are found about this often, and are linear in between.
const SOLVED_A_SECOND: f64 = 30.0;
/// A long clip is solved so many frames at a time, with a margin on each side for what comes before and after.
const STRETCH: usize = 240;
const MARGIN: usize = 24;
/// An arm that never needs more than this is left as it is.
const UNSEEN_DEGREES: f64 = 0.3;

/// What the pass needs to know of the two bodies.
#[derive(Clone, Copy)]
pub(crate) struct Arms<'a> {
    /// The source's and the target's.
    pub capsules: [&'a Capsules; 2],
    /// The target's, unless it has no mesh or only its hands are to be joined.
    pub collider: Option<&'a Collider>,
    pub meeting: Meeting,
}

impl Arms<'_> {
    /// Poses the arms. Says whether the source's hands ever meet.
    pub fn pose(
        self,
        source: &SampledClip,
        floor: Option<&Floor>,
        poses: &mut SampledClip,
        warnings: &mut Vec<Warning>,
    ) -> bool {
        let limbs = Side::BOTH.map(|side| Limb::arm(poses, side));
        let (solved, frames) = solved_frames(poses, &limbs);
        let reader = Reader::new(source, poses.body(), self.capsules, self.meeting, self.collider.is_some());
        let mut gestures = reader.read(&solved, frames);
        if let Some(floor) = floor {
            gestures.iter_mut().zip(&solved).for_each(|(gesture, &frame)| gesture.on_floor = Some(floor.hands(frame)));
        }
        let frame = |index: usize| {
            let (frame, gesture) = (solved[index], &gestures[index]);
            Frame::new(poses, frame, &limbs, reader.palm(), gesture, self.collider.map(|it| (it, self.capsules[1])))
        };
        let corrections = solve(frames, frame);
        let meeting = (0..solved.len()).filter(|&index| gestures[index].is_meeting);
        let widest_miss = meeting.map(|index| frame(index).hands_miss(&corrections[index])).reduce(f64::max);
        if self.meeting == Meeting::Holding {
            warnings.extend(widest_miss.and_then(|miss| apart(poses, &limbs, miss)));
        }
        for side in Side::BOTH {
            key(side, &limbs[side as usize], &solved, &corrections, &gestures, poses);
        }
        gestures.iter().any(|gesture| gesture.joined > 0.0)
    }
}

/// The frames on which corrections are found, from the first to the last.
fn solved_frames(poses: &SampledClip, limbs: &[Limb; 2]) -> (Vec<usize>, Frames) {
    let (last, seconds) = (poses.times.len() - 1, poses.times[poses.times.len() - 1] - poses.times[0]);
    let steps = last.div_ceil(((last as f64 / seconds.max(1e-9) / SOLVED_A_SECOND).round() as usize).max(1));
    let solved: Vec<usize> = (0..=steps).map(|step| (step * last + steps / 2) / steps.max(1)).collect();
    let times: Vec<f64> = (0..=steps).map(|step| seconds * step as f64 / steps.max(1) as f64).collect();
    (solved, Frames::of(&times, limbs.iter().all(|limb| limb.closes(poses))))
}

/// Both arms' corrections on every frame. A loop's margins wrap round.
fn solve<'a>(frames: Frames, frame: impl Fn(usize) -> Frame<'a> + Sync) -> Vec<[Correction; 2]> {
    let (count, period) = (frames.count, frames.count - 1);
    let stretch = |start: usize| {
        let end = (start + STRETCH).min(count);
        let (before, after) =
            if frames.looped { (MARGIN, MARGIN) } else { (start.min(MARGIN), (count - end).min(MARGIN)) };
        let wrapped = |at: isize| if (0..count as isize).contains(&at) { at } else { at.rem_euclid(period as isize) };
        let indices = (start as isize - before as isize..(end + after) as isize).map(|at| wrapped(at) as usize);
        let stretch: Vec<Frame> = indices.collect::<Vec<_>>().into_par_iter().map(&frame).collect();
        (solver::solve(&stretch, frames.step_seconds), before, end - start)
    };
    let stretches: Vec<_> = (0..count).into_par_iter().step_by(STRETCH).map(stretch).collect();
    let mut all: Vec<[Correction; 2]> = Vec::with_capacity(count);
    let mut overrun: &[[Correction; 2]] = &[];
    for (solved, before, own) in &stretches {
        let start = all.len();
        all.extend(&solved[*before..before + own]);
        fade_in(&mut all[start..], overrun);
        overrun = &solved[before + own..];
    }
    if frames.looped {
        let (first, last) = (all[0], all[period]);
        for (index, both) in all.iter_mut().enumerate().rev().take(MARGIN.min(period)) {
            let share = 1.0 - (period - index) as f64 / MARGIN.min(period) as f64;
            (0..2).for_each(|side| both[side] += (first[side] - last[side]) * share);
        }
    }
    all
}

/// Two stretches agree where they meet unless they have found two ways round, and then one fades into the other.
fn fade_in(own: &mut [[Correction; 2]], earlier: &[[Correction; 2]]) {
    for (index, (own, earlier)) in own.iter_mut().zip(earlier).take(MARGIN / 2).enumerate() {
        (0..2).for_each(|side| own[side] = earlier[side].lerp(own[side], index as f64 / (MARGIN / 2) as f64));
    }
}

fn key(
    side: Side,
    limb: &Limb,
    solved: &[usize],
    corrections: &[[Correction; 2]],
    gestures: &[Gesture],
    poses: &mut SampledClip,
) {
    if corrections.iter().all(|both| both[side as usize].length() < UNSEEN_DEGREES.to_radians()) {
        return;
    }
    let chests: Vec<_> = poses.frames().map(|frame| poses.world(Slot::Chest, frame).rotation).collect();
    let turns = |frame: usize| {
        let after = solved.partition_point(|&it| it < frame);
        let before = after.saturating_sub(1);
        let share = (frame - solved[before]) as f64 / (solved[after] - solved[before]).max(1) as f64;
        let correction = corrections[before][side as usize].lerp(corrections[after][side as usize], share);
        let [from, to] = [before, after].map(|index| gestures[index].hold(side));
        frame::turns(correction, chests[frame], limb.hinges[frame], from + (to - from) * share)
    };
    limb.turn(turns, poses);
}

fn apart(poses: &SampledClip, limbs: &[Limb; 2], miss: f64) -> Option<Warning> {
    /// In arm lengths.
    const UNSEEN: f64 = 0.04;
    let (body, clip) = (poses.body(), &poses.playback.clip.name);
    let why = match limbs.iter().all(|limb| limb.can_bend(body)) {
        true => format!("the hands of {} cannot quite meet, by {:.0} cm", body.name, miss * 100.0),
        false => format!("{} has no elbows to bring its hands together with", body.name),
    };
    (miss > UNSEEN * limbs[0].length)
        .then(|| Warning::new(WarningKind::Approximated, clip, format!("clip {clip:?}: {why}")))
}
