//! When to sample a clip that is keyed again, and for which joints.
//!
//! Joints that are no longer parent and child drift apart between keys, so the gaps between keys get samples too.

use super::shear;
use crate::Result;
use crate::limits::KEYS;
use crate::scene::{Interpolate, Trs};
use glam::DAffine3;
use std::borrow::Cow;

/// Closer than this, a time on the grid is a key's time.
const SAME_SECONDS: f64 = 5e-4;
/// A gap longer than this is a long one.
const LONG_GAP_SECONDS: f64 = 1.0 / 20.0;
/// The rate in a long gap. It has the frames of 24, 30 and 60 a second.
const FINE_RATE: f64 = 120.0;
/// While its long gaps last no more than this in all, a clip costs less to sample in full than to probe.
const SHORT_CLIP_SECONDS: f64 = 60.0;

/// What a joint's track may be off by.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    pub metres: f64,
    /// How far from the joint the things that it moves are.
    pub reach: f64,
}

/// A time, and the joints to sample at it.
pub(super) type Sample<'a, J> = (f64, Cow<'a, [J]>);

/// In order: every key's time, every frame at 30 a second in a short gap, and up to 120 a second in a long one.
/// `locals` gives the local transforms of some joints at a time.
pub(super) fn samples<'a, J: Copy>(
    keys: &[f64],
    joints: &'a [J],
    locals: impl FnMut(f64, &[J]) -> Vec<DAffine3>,
    tolerance: impl Fn(J) -> Tolerance,
) -> Result<Vec<Sample<'a, J>>> {
    let gaps = || keys.windows(2).map(|pair| (pair[0], pair[1], pair[1] - pair[0] > LONG_GAP_SECONDS));
    let is_short = gaps().filter(|gap| gap.2).map(|gap| gap.1 - gap.0).sum::<f64>() <= SHORT_CLIP_SECONDS;
    let mut sampler = Sampler { locals, tolerance, samples: Vec::new(), keys: 0 };
    sampler.push(keys[0], joints.into())?;
    for (start, end, is_long) in gaps() {
        if is_long && !is_short {
            let [first, middle, last] = [start, start.midpoint(end), end].map(|time| (sampler.locals)(time, joints));
            let probes = (0..joints.len()).map(|at| [first[at], middle[at], last[at]]).collect();
            sampler.bisect([start, end], joints, probes)?;
        } else {
            let rate = if is_long { FINE_RATE } else { 30.0 };
            let frames = (((start + SAME_SECONDS) * rate).ceil() as usize..).map(|frame| frame as f64 / rate);
            frames
                .take_while(|&time| time < end - SAME_SECONDS)
                .try_for_each(|time| sampler.push(time, joints.into()))?;
        }
        sampler.push(end, joints.into())?;
    }
    Ok(sampler.samples)
}

struct Sampler<'a, J: Copy, L, T> {
    locals: L,
    tolerance: T,
    samples: Vec<Sample<'a, J>>,
    keys: usize,
}

impl<'a, J: Copy, L: FnMut(f64, &[J]) -> Vec<DAffine3>, T: Fn(J) -> Tolerance> Sampler<'a, J, L, T> {
    fn push(&mut self, time: f64, joints: Cow<'a, [J]>) -> Result<()> {
        self.keys += joints.len();
        self.samples.push((time, joints));
        KEYS.check(self.keys)
    }

    /// Samples the middle of the gap for the joints that stray in it, and goes on in each half. `known` has each joint's
    /// transform at the start, the middle and the end.
    fn bisect(&mut self, [start, end]: [f64; 2], joints: &[J], known: Vec<[DAffine3; 3]>) -> Result<()> {
        if joints.is_empty() || end - start <= 1.0 / FINE_RATE {
            return Ok(());
        }
        let middle = start.midpoint(end);
        let [early, late] = [start, end].map(|time| (self.locals)(middle.midpoint(time), joints));
        let (mut straying, mut first_half, mut second_half) = (Vec::new(), Vec::new(), Vec::new());
        for (at, (&joint, [first, centre, last])) in joints.iter().zip(known).enumerate() {
            if strays([first, early[at], centre, late[at], last], (self.tolerance)(joint)) {
                straying.push(joint);
                first_half.push([first, early[at], centre]);
                second_half.push([centre, late[at], last]);
            }
        }
        self.bisect([start, middle], &straying, first_half)?;
        if !straying.is_empty() {
            self.push(middle, straying.clone().into())?;
        }
        self.bisect([middle, end], &straying, second_half)
    }
}

/// Whether keys at the ends miss any of five evenly spaced transforms. Half the tolerance is left for what lies between.
fn strays(probes: [DAffine3; 5], Tolerance { metres, reach }: Tolerance) -> bool {
    let (metres, share_of_reach) = (metres / 2.0, metres / 2.0 / reach);
    let [first, last] = [&probes[0], &probes[4]].map(Trs::from_affine);
    let keeps_its_axes = probes.iter().all(|it| it.matrix3.abs_diff_eq(probes[0].matrix3, share_of_reach / 3.0));
    (1..4).any(|at| {
        let share = at as f64 / 4.0;
        let keyed = Trs {
            translation: first.translation.mix(&last.translation, share),
            rotation: first.rotation.mix(&last.rotation, share),
            scale: first.scale.mix(&last.scale, share),
        };
        keyed.translation.distance(probes[at].translation) > metres
            || !keeps_its_axes && shear::loss(&probes[at], &keyed) > share_of_reach
    })
}
