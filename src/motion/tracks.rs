//! Making tracks from other tracks, and the times at which to do so.

use crate::scene::{Clip, Interpolate, NodeId, NodeTracks, Track};
use glam::DQuat;

/// Closer than this, two times are one time rounded two ways.
pub(super) const SAME_SECONDS: f64 = 1e-5;
/// A product of tracks is not linear between their keys, so it gets keys at least this often. 24 a second will do.
const LONGEST_GAP_SECONDS: f64 = 1.0 / 23.0;

pub(super) fn rotation_of(clip: &Clip, node: NodeId) -> Option<&Track<DQuat>> {
    clip.tracks_of(node)?.rotation.as_ref()
}

pub(super) fn mapped<T, U>(track: &Track<T>, change: impl FnMut(&T) -> U) -> Track<U> {
    Track { times: track.times.clone(), values: track.values.iter().map(change).collect() }
}

pub(super) fn sampled<T>(times: &[f64], mut value: impl FnMut(f64) -> T) -> Track<T> {
    Track::new(times.to_vec(), times.iter().map(|&time| value(time)).collect())
}

/// The keys of `early` and then those of `late`.
pub(super) fn joined<T: Clone>(mut early: Track<T>, late: Track<T>) -> Track<T> {
    if early.times.is_empty() {
        return late;
    }
    early.times.extend(&late.times);
    early.values.extend_from_slice(&late.values);
    early
}

/// Every time of every list, in order, with more where they are far apart.
pub(super) fn dense_times<'a>(lists: impl IntoIterator<Item = &'a [f64]>) -> Vec<f64> {
    let mut keys: Vec<f64> = lists.into_iter().flatten().copied().collect();
    keys.sort_by(f64::total_cmp);
    keys.dedup_by(|later, earlier| *later - *earlier < SAME_SECONDS);
    let mut times = vec![keys.first().copied().unwrap_or(0.0)];
    for pair in keys.windows(2) {
        let parts = ((pair[1] - pair[0]) / LONGEST_GAP_SECONDS).ceil();
        times.extend((1..parts as usize).map(|part| pair[0] + (pair[1] - pair[0]) * part as f64 / parts));
        times.push(pair[1]);
    }
    times
}

/// `outer * inner` at every moment.
pub(super) fn product(outer: &Track<DQuat>, inner: &Track<DQuat>) -> Track<DQuat> {
    match (&outer.values[..], &inner.values[..]) {
        ([still], _) => mapped(inner, |rotation| *still * *rotation),
        (_, [still]) => mapped(outer, |rotation| *rotation * *still),
        _ => sampled(&dense_times([&outer.times[..], &inner.times]), |time| outer.sample(time) * inner.sample(time)),
    }
}

/// Evenly spaced times from the clip's start to its end: its own frames, if it has such, and 30 a second at least.
pub(super) fn frame_times(clip: &Clip) -> Vec<f64> {
    const FEWEST_A_SECOND: f64 = 29.9;
    const OTHERWISE_A_SECOND: f64 = 60.0;
    if clip.duration < SAME_SECONDS {
        return vec![0.0];
    }
    let keys = clip.key_times();
    let own_steps = (keys.len() - 1) as f64;
    let is_on_its_frame = |(frame, time): (usize, &f64)| (time / clip.duration * own_steps - frame as f64).abs() < 0.02;
    let steps = if keys.iter().enumerate().all(is_on_its_frame) {
        own_steps * (FEWEST_A_SECOND * clip.duration / own_steps).ceil()
    } else {
        (OTHERWISE_A_SECOND * clip.duration - 0.01).ceil().max(1.0)
    };
    clip.moments(steps as usize + 1).collect()
}

/// What to do to a track of any kind.
pub(super) trait Rekey {
    fn rekey<T: Interpolate>(&self, track: &Track<T>) -> Track<T>;

    fn apply(&self, clip: &mut Clip) {
        for NodeTracks { translation, rotation, scale, .. } in &mut clip.nodes {
            [translation, scale].into_iter().flatten().for_each(|track| *track = self.rekey(track));
            rotation.iter_mut().for_each(|track| *track = self.rekey(track));
        }
        clip.morphs.iter_mut().for_each(|morph| morph.weights = self.rekey(&morph.weights));
    }
}

/// Keys every track that changes at these times, and no others.
struct AtTimes(Vec<f64>);

impl Rekey for AtTimes {
    fn rekey<T: Interpolate>(&self, track: &Track<T>) -> Track<T> {
        if track.values.len() == 1 { track.clone() } else { sampled(&self.0, |time| track.sample(time)) }
    }
}

/// Gives the clip `fps` keys a second, and one at its end.
pub(super) fn resample(clip: &mut Clip, fps: f64) {
    let before_the_end = (clip.duration * fps - 0.01).ceil() as usize;
    let times = (0..before_the_end).map(|frame| frame as f64 / fps).chain([clip.duration]);
    AtTimes(times.collect()).apply(clip);
}

/// Leaves one key in each track that never changes.
pub(super) struct CollapseConstants;

impl Rekey for CollapseConstants {
    fn rekey<T: Interpolate>(&self, track: &Track<T>) -> Track<T> {
        /// About what an `f32` keeps.
        const UNCHANGED: f64 = 1e-6;
        if track.is_constant(UNCHANGED) { Track::constant(track.values[0].clone()) } else { track.clone() }
    }
}

/// The times at which to key a clip again: its own if a rate was asked for, and else [`dense_times`].
pub(super) fn rekey_times(clip: &Clip) -> Vec<f64> {
    let keys = clip.key_times();
    if clip.metadata.fps.is_some() { keys } else { dense_times([&keys[..]]) }
}
