//! How well a clip's end meets its start.

use crate::Slot;
use crate::body::Playback;
use crate::scene::rounded;
use glam::DQuat;
use serde::Serialize;

/// A joint that jumps by less than this is not seen to.
const UNSEEN_DEGREES: f64 = 4.0;
/// The same for the hips' height, in hips heights.
const UNSEEN_RISE: f64 = 0.02;
/// The longest frame that most people export.
const LONGEST_FRAME_SECONDS: f64 = 1.0 / 24.0;

/// How well a clip's last pose meets its first. Travel along the ground is left out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Seam {
    /// The verdict.
    pub kind: SeamKind,
    /// The widest turn of a joint from the last pose to the first.
    pub degrees: f64,
    /// That joint.
    pub slot: Slot,
    /// How much higher the hips end than they start, in metres.
    pub rise: f64,
}

/// The verdict on a [`Seam`]. In JSON it is the name in kebab case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SeamKind {
    /// It ends in the pose that it starts in.
    Seamless,
    /// A cycle that was exported without its closing frame, so it skips that frame each time round.
    FrameShort,
    /// It ends in another pose.
    Open,
}

impl Seam {
    /// Between the clip's end and the pose at `start`. `unit` is the length that one hips height is given as.
    pub(super) fn of(playback: Playback, start: f64, unit: f64) -> Self {
        let (first, last) = (LoopPose::at(playback, start), LoopPose::at(playback, playback.clip.duration));
        let (degrees, slot) = first.angles(&last).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, Slot::Hips));
        let rise = last.hips_height - first.hips_height;
        let kind = if degrees < UNSEEN_DEGREES && rise.abs() < UNSEEN_RISE {
            SeamKind::Seamless
        } else if rise.abs() < 3.0 * UNSEEN_RISE
            && Steps::around_seam(playback, start, LONGEST_FRAME_SECONDS).are_alike()
        {
            SeamKind::FrameShort
        } else {
            SeamKind::Open
        };
        Self { kind, degrees: rounded(degrees, 1), slot, rise: rounded(rise * unit, 4) }
    }
}

/// The seconds by which the first pose is on from the last, if that is about one frame. `key_gap` is the time between two
/// keys, of which a frame may have several. Unlike [`SeamKind::FrameShort`], it finds the skip of a slow cycle, which is
/// not seen, and of one that climbs.
pub(in crate::motion) fn missing_frame(playback: Playback, key_gap: f64) -> Option<f64> {
    /// A gap below this share of a frame's step is a flaw in a closed cycle, which one more frame would make halt.
    /// A cycle that starts at the end of a swing has 0.5.
    const LEAST_SHARE: f64 = 0.4;
    /// A clip whose step on one side is this many times shorter than the gap starts or ends at rest.
    const MOST_SPEED_RATIO: f64 = 5.0;
    /// What rounded keys add up to over all joints.
    const ROUNDING_DEGREES: f64 = 0.1;
    let Steps { before, gap, after, .. } = Steps::around_seam(playback, 0.0, key_gap);
    let (step, frame) = (before.midpoint(after), Steps::around_seam(playback, 0.0, key_gap.max(LONGEST_FRAME_SECONDS)));
    let is_short = gap > ROUNDING_DEGREES.max(LEAST_SHARE * step)
        && gap < MOST_SPEED_RATIO * frame.before.min(frame.after)
        && frame.are_alike()
        && playback.motion_start() == 0.0;
    let most_keys = (LONGEST_FRAME_SECONDS / key_gap).round().max(1.0);
    is_short.then(|| key_gap * (gap / step).round().clamp(1.0, most_keys))
}

/// The degrees that all joints turn in the last frame, from the last pose to the first, and in the first frame.
struct Steps {
    before: f64,
    gap: f64,
    after: f64,
    /// The gap leads on from the last frame, and not back.
    is_onwards: bool,
}

impl Steps {
    fn around_seam(playback: Playback, start: f64, frame: f64) -> Self {
        let end = playback.clip.duration;
        let [before, last, first, after] =
            [end - frame, end, start, start + frame].map(|time| LoopPose::at(playback, time));
        let gap = last.distance(&first);
        Self {
            before: before.distance(&last),
            gap,
            after: first.distance(&after),
            is_onwards: before.distance(&first) > gap,
        }
    }

    /// Whether the gap is like the frames on either side of it: not much longer, and onwards.
    fn are_alike(&self) -> bool {
        self.gap < 1.6 * self.before.max(self.after) && self.is_onwards
    }
}

struct LoopPose {
    /// Of the 21 slots: the hips' in the world, and the others' in their parents.
    rotations: Vec<DQuat>,
    hips_height: f64,
}

impl LoopPose {
    fn at(playback: Playback, time: f64) -> Self {
        let (body, hips) = (playback.body, playback.slot(Slot::Hips, time));
        let mut rotations: Vec<_> =
            Slot::core().iter().map(|&slot| playback.local(body.joint(slot), time).rotation).collect();
        rotations[Slot::Hips as usize] = hips.rotation;
        Self { rotations, hips_height: hips.translation.y / body.hips_height() }
    }

    /// The degrees between the two postures at each slot.
    fn angles<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (f64, Slot)> + 'a {
        let degrees = self.rotations.iter().zip(&other.rotations).map(|(a, b)| a.angle_between(*b).to_degrees());
        degrees.zip(Slot::core().iter().copied())
    }

    fn distance(&self, other: &Self) -> f64 {
        self.angles(other).map(|angle| angle.0).sum()
    }
}
