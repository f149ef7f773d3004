//! Curves into linear tracks: the file's own keys, and more on its frames wherever a straight line would stray.

use crate::Result;
use crate::limits::KEYS;
use crate::scene::{Interpolate, STEP_SECONDS, Track};
use ufbx::{AnimCurve, ExtrapolationMode, Interpolation, Keyframe};

/// Closer than this, two times are one time rounded two ways.
const SAME_SECONDS: f64 = STEP_SECONDS / 4.0;
/// Keys this many frames apart or fewer are a recording: the curve between them shows on no frame, and where Euler
/// angles wrap round it is plain wrong.
const RECORDED_FRAMES: f64 = 1.01;
/// A rotation takes the short way between keys, so none may be near half a turn from the last.
const WIDEST_TURN_DEGREES: f64 = 60.0;
/// Enough for five turns a frame.
const MOST_SAMPLES_A_FRAME: f64 = 30.0;
/// A channel that stays within this share of its tolerance holds only the exporter's rounding.
const NOISE_SHARE: f64 = 0.02;

#[derive(Clone, Copy)]
pub(super) struct Precision {
    /// In the unit of [`Interpolate::gap`].
    pub tolerance: f64,
    pub is_rotation: bool,
    /// What one value counts for against the limit on keys.
    pub keys_each: usize,
}

impl Precision {
    pub const fn within(tolerance: f64) -> Self {
        Self { tolerance, is_rotation: false, keys_each: 1 }
    }
}

/// Bakes the channels of one take after another. Times are the file's until a track is finished.
pub(super) struct CurveBaker {
    frames_a_second: f64,
    start: f64,
    end: f64,
    spent: usize,
}

/// Whether the curve ever changes.
pub(super) fn moves(curve: &AnimCurve) -> bool {
    curve.keyframes.windows(2).any(|pair| !is_flat(&pair[0], &pair[1]))
}

fn is_flat(from: &Keyframe, to: &Keyframe) -> bool {
    from.value == to.value
        && (from.interpolation != Interpolation::Cubic || (from.right.dy == 0.0 && to.left.dy == 0.0))
}

impl CurveBaker {
    pub fn new(frames_a_second: f64) -> Self {
        Self { frames_a_second, start: 0.0, end: 0.0, spent: 0 }
    }

    pub fn cover(&mut self, start: f64, end: f64) {
        (self.start, self.end) = (start, end);
    }

    /// Counts work against the limit on keys before it is done.
    pub fn spend(&mut self, keys: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(keys);
        KEYS.check(self.spent)
    }

    /// The track of a channel that `curves` drive and `at` evaluates; `None` if it stays at `rest`.
    pub fn bake<T: Interpolate>(
        &mut self,
        curves: &[&AnimCurve],
        rest: &T,
        precision: Precision,
        at: impl Fn(f64) -> T,
    ) -> Result<Option<Track<T>>> {
        let curves: Vec<_> = curves.iter().copied().filter(|curve| moves(curve)).collect();
        let times = self.key_times(&curves);
        self.spend(times.len().saturating_mul(precision.keys_each))?;
        let mut keys = (Vec::with_capacity(times.len()), Vec::with_capacity(times.len()));
        keys.extend([(self.start, at(self.start))]);
        for pair in times.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            let is_sparse = (to - from) * self.frames_a_second > RECORDED_FRAMES;
            if is_sparse && curves.iter().any(|curve| changes(curve, from, to)) {
                let between = self.frames_between(from, to, &curves, precision)?;
                let samples = [from].into_iter().chain(between).chain([to]).map(|time| (time, at(time))).collect();
                let needed = reduce(&samples, precision);
                keys.extend(needed.times.iter().copied().zip(needed.values.iter().cloned()).skip(1));
            } else {
                keys.extend([(to, at(to))]);
            }
        }
        let (mut track, noise) = (Track::new(keys.0, keys.1), precision.tolerance * NOISE_SHARE);
        if track.is_constant(noise) {
            let value = track.values.swap_remove(0);
            return Ok(Some(Track::constant(value)).filter(|track| !track.stays_at(rest, noise)));
        }
        track.times.iter_mut().for_each(|time| *time -= self.start);
        Ok(Some(track))
    }

    /// The take's ends, and between them every key and the other end of every step's ramp.
    fn key_times(&self, curves: &[&AnimCurve]) -> Vec<f64> {
        let mut times = vec![self.start];
        if curves.is_empty() || self.end - self.start < SAME_SECONDS {
            return times;
        }
        let mut last: &[Keyframe] = &[];
        for keys in curves.iter().map(|curve| &*curve.keyframes) {
            if keys.len() != last.len() || keys.iter().zip(last).any(|(a, b)| a.time != b.time) {
                times.extend(keys.iter().map(|key| key.time));
            }
            times.extend(keys.windows(2).filter_map(|pair| ramp_time(&pair[0], &pair[1])));
            last = keys;
        }
        times.retain(|time| (self.start + SAME_SECONDS..self.end - SAME_SECONDS).contains(time));
        times.extend([self.start, self.end]);
        times.sort_by(f64::total_cmp);
        times.dedup_by(|later, earlier| {
            let is_same = *later - *earlier < SAME_SECONDS / 2.0;
            // At the later time, a step on either has been taken.
            *earlier = if is_same { *later } else { *earlier };
            is_same
        });
        times
    }

    /// The frames strictly between two keys, cut finer if a rotation is fast there.
    fn frames_between(
        &mut self,
        from: f64,
        to: f64,
        curves: &[&AnimCurve],
        precision: Precision,
    ) -> Result<impl Iterator<Item = f64> + use<>> {
        let change =
            |curve: &&AnimCurve| (ufbx::evaluate_curve(curve, to, 0.0) - ufbx::evaluate_curve(curve, from, 0.0)).abs();
        let degrees: f64 = if precision.is_rotation { curves.iter().map(change).sum() } else { 0.0 };
        let degrees_a_frame = degrees / ((to - from) * self.frames_a_second);
        let rate =
            self.frames_a_second * (degrees_a_frame / WIDEST_TURN_DEGREES).ceil().clamp(1.0, MOST_SAMPLES_A_FRAME);
        let start = self.start;
        let first = ((from + SAME_SECONDS - start) * rate).ceil() as usize;
        let frames = first..((to - SAME_SECONDS - start) * rate).ceil() as usize;
        self.spend(frames.len().saturating_mul(precision.keys_each))?;
        Ok(frames.map(move |frame| start + frame as f64 / rate))
    }
}

/// Where a step between two keys needs one more.
fn ramp_time(from: &Keyframe, to: &Keyframe) -> Option<f64> {
    let time = match from.interpolation {
        Interpolation::ConstantPrev => to.time - STEP_SECONDS,
        Interpolation::ConstantNext => from.time + STEP_SECONDS,
        Interpolation::Linear | Interpolation::Cubic => return None,
    };
    (from.value != to.value && to.time - from.time > 2.0 * STEP_SECONDS).then_some(time)
}

/// Whether the curve may change between two times that have none of its keys between them.
fn changes(curve: &AnimCurve, from: f64, to: f64) -> bool {
    let keys = &*curve.keyframes;
    match keys.partition_point(|key| key.time <= from.midpoint(to)) {
        0 => curve.pre_extrapolation.mode != ExtrapolationMode::Constant,
        next if next == keys.len() => curve.post_extrapolation.mode != ExtrapolationMode::Constant,
        next => !is_flat(&keys[next - 1], &keys[next]),
    }
}

/// Keeps the samples that the tolerance needs, and enough of a rotation's that it turns the right way.
fn reduce<T: Interpolate>(samples: &Track<T>, precision: Precision) -> Track<T> {
    let (mut pinned, mut turned) = (Vec::new(), 0.0);
    if precision.is_rotation {
        for (pair, &time) in samples.values.windows(2).zip(&samples.times) {
            let step = pair[0].gap(&pair[1]);
            turned += step;
            if turned > 2.0 * WIDEST_TURN_DEGREES.to_radians() {
                pinned.push(time);
                turned = step;
            }
        }
    }
    samples.reduced(precision.tolerance, |time| pinned.binary_search_by(|it| it.total_cmp(&time)).is_ok())
}
