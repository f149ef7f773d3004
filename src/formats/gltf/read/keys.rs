//! Turning glTF's three kinds of interpolation into linear tracks.

use crate::Result;
use crate::scene::{Interpolate, STEP_SECONDS, Track};
use glam::{DQuat, DVec3, Quat, Vec3};

/// A value that can be read from an accessor's numbers.
pub(super) trait Key: Interpolate {
    fn from_numbers(numbers: &[f32]) -> Self;
}

impl Key for DVec3 {
    fn from_numbers(numbers: &[f32]) -> Self {
        Vec3::from_slice(numbers).as_dvec3()
    }
}

impl Key for DQuat {
    /// A zero quaternion becomes NaN, which validation reports.
    fn from_numbers(numbers: &[f32]) -> Self {
        let rotation = Quat::from_slice(numbers).as_dquat();
        rotation / rotation.length()
    }
}

impl Key for Vec<f64> {
    fn from_numbers(numbers: &[f32]) -> Self {
        numbers.iter().copied().map(f64::from).collect()
    }
}

/// Is told of each key that the file does not have, and may refuse it.
type CountKey<'a> = &'a mut dyn FnMut() -> Result<()>;

/// A sampler's keys, which may be out of order or NaN.
pub(super) struct RawKeys<'a> {
    pub times: &'a [f64],
    /// The numbers in one value.
    pub width: usize,
    /// A value a key; for a spline, a tangent before and after it too.
    pub numbers: &'a [f32],
}

impl RawKeys<'_> {
    pub fn linear<T: Key>(&self) -> Track<T> {
        Track::new(self.times.to_vec(), self.numbers.chunks(self.width).map(T::from_numbers).collect())
    }

    pub fn stepped<T: Key>(&self, count_key: CountKey) -> Result<Track<T>> {
        let mut track = Track::<T>::default();
        for (&time, value) in self.times.iter().zip(self.numbers.chunks(self.width).map(T::from_numbers)) {
            if let Some((&before, held)) = track.times.last().zip(track.values.last())
                && time - before > STEP_SECONDS * 1.005
                && held.gap(&value) > 0.0
            {
                count_key()?;
                track.push(time - STEP_SECONDS, held.clone());
            }
            track.push(time, value);
        }
        Ok(track)
    }

    /// Keeps every key, and adds keys between them until straight lines are within `tolerance` of the spline.
    pub fn resampled<T: Key>(&self, tolerance: f64, count_key: CountKey) -> Result<Track<T>> {
        let (mut track, mut scratch) = (Track::default(), Vec::new());
        for (key, &time) in self.times.iter().enumerate() {
            track.push(time, T::from_numbers(&self.numbers[(3 * key + 1) * self.width..][..self.width]));
            if let Some(&next) = self.times.get(key + 1) {
                let mut spline = |time| self.spline(key, time, &mut scratch);
                subdivide(&mut spline, [time, next], tolerance, &mut track, count_key)?;
            }
        }
        Ok(track)
    }

    /// The Hermite spline from `key` to the next.
    fn spline<T: Key>(&self, key: usize, time: f64, scratch: &mut Vec<f32>) -> T {
        let span = self.times[key + 1] - self.times[key];
        let t = (time - self.times[key]) / span;
        let (ease, rest) = (t * t * (3.0 - 2.0 * t), 1.0 - t);
        // The value, its outgoing tangent, the next incoming tangent and the next value lie in a row.
        let shares = [1.0 - ease, span * t * rest * rest, -span * t * t * rest, ease];
        let term = |slot: usize, part| shares[slot] * f64::from(self.numbers[(3 * key + 1 + slot) * self.width + part]);
        scratch.clear();
        scratch.extend((0..self.width).map(|part| (0..4).map(|slot| term(slot, part)).sum::<f64>() as f32));
        T::from_numbers(scratch)
    }
}

/// Adds the keys that the spline needs between two times.
fn subdivide<T: Key>(
    spline: &mut impl FnMut(f64) -> T,
    [start, end]: [f64; 2],
    tolerance: f64,
    track: &mut Track<T>,
    count_key: CountKey,
) -> Result<()> {
    /// Closer keys than this would be taken for a step.
    const SHORTEST_SECONDS: f64 = 2.0 * STEP_SECONDS;
    /// Pieces are cut a few at a time, so that only the curved stretches get many keys.
    const MOST_PIECES: f64 = 8.0;
    let (span, from, to) = (end - start, spline(start), spline(end));
    // The middle alone would miss an S-shaped curve, which strays most near these other two.
    let errors = [0.21, 0.5, 0.79].map(|share| spline(start + share * span).gap(&from.mix(&to, share)));
    let error = errors.into_iter().fold(0.0, f64::max);
    // The error falls with the square of the span.
    let pieces = (error / tolerance).sqrt().ceil().min(MOST_PIECES).min(span / SHORTEST_SECONDS) as u32;
    if error <= tolerance || pieces < 2 {
        return Ok(());
    }
    let at = |piece: u32| start + span * f64::from(piece) / f64::from(pieces);
    for piece in 0..pieces {
        if piece > 0 {
            count_key()?;
            track.push(at(piece), spline(at(piece)));
        }
        subdivide(spline, [at(piece), at(piece + 1)], tolerance, track, count_key)?;
    }
    Ok(())
}
