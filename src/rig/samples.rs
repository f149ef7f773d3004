//! When to sample a clip that is keyed again, and for which joints.
//!
//! Joints that are no longer parent and child drift apart between keys, so the gaps between keys get samples too.

use super::shear;
use crate::Result;
use crate::limits::KEYS;
use crate::scene::{Interpolate, Trs};
use glam::{DAffine3, DQuat};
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

impl Tolerance {
    /// Half of it is left for what lies between the probes.
    fn misses(self, wanted: &DAffine3, keyed: &Trs) -> bool {
        keyed.translation.distance(wanted.translation).max(shear::loss(wanted, keyed) * self.reach) > self.metres / 2.0
    }
}

/// Whether its long gaps are probed, and not sampled in full.
pub(super) fn is_long(keys: &[f64]) -> bool {
    keys.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > LONG_GAP_SECONDS).sum::<f64>()
        > SHORT_CLIP_SECONDS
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
    let is_short = !is_long(keys);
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

/// Whether keys at the ends miss any of five evenly spaced transforms, shear aside.
fn strays(probes: [DAffine3; 5], tolerance: Tolerance) -> bool {
    let nearest = probes.each_ref().map(Trs::from_affine);
    (1..4).any(|at| tolerance.misses(&nearest[at].affine(), &nearest[0].mix(&nearest[4], at as f64 / 4.0)))
}

/// A key of a joint that has shear: its time, the outer node's transform and the inner node's rotation.
pub(super) type SplitKey = (f64, Trs, DQuat);

/// Adds the key at `time` to a long clip's `keys`, after as many more as the gap needs. The two nodes can stray between
/// keys where one node would not, so [`samples`] cannot know those.
pub(super) fn push_split(
    keys: &mut Vec<SplitKey>,
    time: f64,
    local: &mut impl FnMut(f64) -> DAffine3,
    tolerance: Tolerance,
) -> Result<()> {
    let (start, first, first_inner) = keys.last().copied().unwrap_or((time, Trs::IDENTITY, DQuat::IDENTITY));
    let (whole, under) = (local(time), |whole: DAffine3, inner: DQuat| whole * DAffine3::from_quat(inner.inverse()));
    // Where there is little shear, the inner rotation that a split gives is noise.
    let unturned = Trs::from_affine(&under(whole, first_inner));
    let needs_split = tolerance.misses(&under(whole, first_inner), &unturned);
    let (last, last_inner) = if needs_split { shear::split(&whole, first_inner) } else { (unturned, first_inner) };
    let wider = Tolerance { metres: 2.0 * tolerance.metres, ..tolerance };
    let mut misses = |share: f64| {
        let outer = under(local(start + (time - start) * share), first_inner.mix(&last_inner, share));
        wider.misses(&outer, &first.mix(&last, share))
    };
    if time - start > 1.0 / FINE_RATE && [0.5, 0.25, 0.75].into_iter().any(&mut misses) {
        push_split(keys, start.midpoint(time), local, tolerance)?;
        return push_split(keys, time, local, tolerance);
    }
    keys.push((time, last, last_inner));
    KEYS.check(keys.len())
}
