//! Clips: keyed tracks with one kind of interpolation.

use super::{ClipMetadata, Json, Keys, NodeId, Trs};
use glam::{DQuat, DVec3};

/// A step in a track is a ramp this long, ending at the key: far less than any frame, and more than `f32` blurs.
pub(crate) const STEP_SECONDS: f64 = 2e-4;

/// A time this near to a key is that key's, rounded another way.
const ON_A_KEY_SECONDS: f64 = 1e-9;

#[derive(Clone, Debug, Default)]
pub(crate) struct Clip {
    pub name: String,
    /// Every clip starts at 0, and no key is later than this.
    pub duration: f64,
    /// Sorted by node, with no node twice.
    pub nodes: Vec<NodeTracks>,
    pub morphs: Vec<MorphTrack>,
    pub metadata: ClipMetadata,
    /// All that is not `metadata`.
    pub extras: Json,
}

/// A channel with no track keeps the node's rest value.
#[derive(Clone, Debug)]
pub(crate) struct NodeTracks {
    pub node: NodeId,
    pub translation: Option<Track<DVec3>>,
    pub rotation: Option<Track<DQuat>>,
    pub scale: Option<Track<DVec3>>,
}

/// The weights of all the morph targets of the part at `node`.
#[derive(Clone, Debug)]
pub(crate) struct MorphTrack {
    pub node: NodeId,
    pub weights: Track<Vec<f64>>,
}

/// At least one key, at rising times. It is linear between keys and holds its ends.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Track<T> {
    pub times: Keys<f64>,
    pub values: Keys<T>,
}

/// A value that a track can hold.
pub(crate) trait Interpolate: Clone {
    fn mix(&self, other: &Self, share: f64) -> Self;
    /// In the value's own unit; radians for a rotation.
    fn gap(&self, other: &Self) -> f64;
}

impl Interpolate for DVec3 {
    fn mix(&self, other: &Self, share: f64) -> Self {
        self.lerp(*other, share)
    }

    fn gap(&self, other: &Self) -> f64 {
        self.distance(*other)
    }
}

impl Interpolate for DQuat {
    fn mix(&self, other: &Self, share: f64) -> Self {
        self.slerp(*other, share)
    }

    /// Twice the chord, which is the angle to within 1% below 55° and keeps its precision near zero.
    fn gap(&self, other: &Self) -> f64 {
        2.0 * (*self - *other).length_squared().min((*self + *other).length_squared()).sqrt()
    }
}

impl Interpolate for Vec<f64> {
    fn mix(&self, other: &Self, share: f64) -> Self {
        self.iter().zip(other).map(|(a, b)| a + (b - a) * share).collect()
    }

    fn gap(&self, other: &Self) -> f64 {
        self.iter().zip(other).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
    }
}

impl<T> Default for Track<T> {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new())
    }
}

impl<T> FromIterator<(f64, T)> for Track<T> {
    fn from_iter<I: IntoIterator<Item = (f64, T)>>(keys: I) -> Self {
        let (times, values) = keys.into_iter().unzip();
        Self::new(times, values)
    }
}

impl<T> Track<T> {
    pub fn new(times: Vec<f64>, values: Vec<T>) -> Self {
        Self { times: times.into(), values: values.into() }
    }

    /// The index of the last key up to this time, or of the first.
    pub fn key_before(&self, time: f64) -> usize {
        // Keys are nearly always evenly spaced, and a search through a long capture misses the cache at every step.
        let (times, time) = (&self.times[..], time + ON_A_KEY_SECONDS);
        let guess = ((time - times[0]) / (times[times.len() - 1] - times[0]) * (times.len() - 1) as f64) as usize;
        match times.get(guess..guess.saturating_add(2)) {
            Some(&[before, after]) if before <= time && time < after => guess,
            _ => times.partition_point(|&key| key <= time).saturating_sub(1),
        }
    }

    /// Where its keys are at just these times, the index of the first of them.
    pub fn keys_at(&self, times: &[f64]) -> Option<usize> {
        let first = self.key_before(*times.first()?);
        let own = self.times.get(first..first + times.len())?;
        own.iter().zip(times).all(|(own, time)| (own - time).abs() <= ON_A_KEY_SECONDS).then_some(first)
    }
}

impl<T: Clone> Track<T> {
    pub fn push(&mut self, time: f64, value: T) {
        self.times.push(time);
        self.values.push(value);
    }
}

impl<T: Interpolate> Track<T> {
    pub fn constant(value: T) -> Self {
        Self::new(vec![0.0], vec![value])
    }

    pub fn sample(&self, time: f64) -> T {
        if let [only] = &self.values[..] {
            return only.clone();
        }
        let last = self.key_before(time);
        let next = last + 1;
        if next == self.times.len() || time <= self.times[last] + ON_A_KEY_SECONDS {
            return self.values[last].clone();
        }
        self.values[last].mix(&self.values[next], (time - self.times[last]) / (self.times[next] - self.times[last]))
    }

    /// Whether every key is within `tolerance` of `value`.
    pub fn stays_at(&self, value: &T, tolerance: f64) -> bool {
        self.values.iter().all(|key| key.gap(value) <= tolerance)
    }

    pub fn is_constant(&self, tolerance: f64) -> bool {
        self.stays_at(&self.values[0], tolerance)
    }

    /// Drops the keys that their neighbours give back within `tolerance`, but for the ends and those at a `pinned`
    /// time (Douglas and Peucker).
    pub fn reduced(&self, tolerance: f64, pinned: impl Fn(f64) -> bool) -> Self {
        /// Dropping keys is quadratic at worst, so a long track keeps every key whose index is a multiple of this.
        const LONGEST_STRETCH: usize = 512;
        let last = self.times.len() - 1;
        let mut keep: Vec<_> =
            (0..=last).map(|i| i == last || i % LONGEST_STRETCH == 0 || pinned(self.times[i])).collect();
        let kept: Vec<_> = (0..=last).filter(|&i| keep[i]).collect();
        let mut stretches: Vec<_> = kept.windows(2).map(|pair| (pair[0], pair[1])).filter(|s| s.1 - s.0 > 1).collect();
        while let Some((a, b)) = stretches.pop() {
            let share = |i: usize| (self.times[i] - self.times[a]) / (self.times[b] - self.times[a]);
            let error = |i: usize| self.values[a].mix(&self.values[b], share(i)).gap(&self.values[i]);
            let worst = (a + 1..b).map(|i| (error(i), i)).max_by(|x, y| x.0.total_cmp(&y.0));
            if let Some((_, split)) = worst.filter(|worst| worst.0 > tolerance) {
                keep[split] = true;
                stretches.extend([(a, split), (split, b)]);
            }
        }
        (0..=last).filter(|&i| keep[i]).map(|i| (self.times[i], self.values[i].clone())).collect()
    }
}

impl NodeTracks {
    pub fn new(node: NodeId) -> Self {
        Self { node, translation: None, rotation: None, scale: None }
    }

    pub fn sample(&self, time: f64, rest: &Trs) -> Trs {
        Trs {
            translation: self.translation.as_ref().map_or(rest.translation, |track| track.sample(time)),
            rotation: self.rotation.as_ref().map_or(rest.rotation, |track| track.sample(time)),
            scale: self.scale.as_ref().map_or(rest.scale, |track| track.sample(time)),
        }
    }

    /// The key times of each channel that has a track.
    pub fn key_times(&self) -> impl Iterator<Item = &[f64]> {
        let (t, r, s) = (&self.translation, &self.rotation, &self.scale);
        let times = [t.as_ref().map(|k| &k.times), r.as_ref().map(|k| &k.times), s.as_ref().map(|k| &k.times)];
        times.into_iter().flatten().map(|times| &times[..])
    }
}

impl Clip {
    pub fn tracks_of(&self, node: NodeId) -> Option<&NodeTracks> {
        self.nodes.binary_search_by_key(&node, |tracks| tracks.node).ok().map(|i| &self.nodes[i])
    }

    pub fn without_tracks(&self) -> Self {
        let Self { name, duration, metadata, extras, .. } = self;
        Self {
            name: name.clone(),
            duration: *duration,
            metadata: metadata.clone(),
            extras: extras.clone(),
            ..Self::default()
        }
    }

    /// The node's tracks, added if it has none.
    pub fn tracks_mut(&mut self, node: NodeId) -> &mut NodeTracks {
        let index = self.nodes.binary_search_by_key(&node, |tracks| tracks.node).unwrap_or_else(|index| {
            self.nodes.insert(index, NodeTracks::new(node));
            index
        });
        &mut self.nodes[index]
    }

    /// Whether no channel of the node ever changes.
    pub fn holds_still(&self, node: NodeId) -> bool {
        self.tracks_of(node).is_none_or(|NodeTracks { translation, rotation, scale, .. }| {
            translation.iter().chain(scale).all(|it| it.is_constant(0.0))
                && rotation.iter().all(|it| it.is_constant(0.0))
        })
    }

    /// Whether the keys between its ends are whole frames of this rate apart. A trim may start between two frames.
    pub fn is_keyed_at(&self, fps: f64) -> bool {
        let inner = self.channels().flatten().filter(|&&time| time > 0.0 && time < self.duration);
        let mut frames = inner.map(|time| time * fps);
        let first = frames.next().unwrap_or(0.0);
        frames.all(|frame| (frame - first - (frame - first).round()).abs() < 0.05)
    }

    /// Whether any node moves in the course of it.
    pub fn moves(&self) -> bool {
        let moves = |track: &Track<DVec3>| !track.is_constant(1e-4 * track.values[0].length());
        let rotates = |track: &Track<DQuat>| !track.is_constant(1e-4);
        self.nodes.iter().any(|tracks| {
            tracks.translation.iter().chain(&tracks.scale).any(moves) || tracks.rotation.iter().any(rotates)
        })
    }

    /// The key times of every channel, morph channels too.
    pub fn channels(&self) -> impl Iterator<Item = &[f64]> {
        let morphs = self.morphs.iter().map(|morph| morph.weights.times.as_slice());
        self.nodes.iter().flat_map(NodeTracks::key_times).chain(morphs)
    }

    /// Both ends and every time at which some node has a key, in order.
    pub fn key_times(&self) -> Vec<f64> {
        /// Closer than this, two times are one time rounded two ways.
        const SAME_SECONDS: f64 = 1e-6;
        let mut all = vec![0.0, self.duration];
        let mut longest: &[f64] = &[];
        for times in self.nodes.iter().flat_map(NodeTracks::key_times) {
            if times != longest {
                all.extend(times);
                longest = if times.len() > longest.len() { times } else { longest };
            }
        }
        all.sort_by(f64::total_cmp);
        all.dedup_by(|later, earlier| *later - *earlier < SAME_SECONDS);
        all
    }

    /// `count` evenly spaced times, from the start to the end.
    pub fn moments(&self, count: usize) -> impl Iterator<Item = f64> + use<> {
        let step = self.duration / count.saturating_sub(1).max(1) as f64;
        (0..count).map(move |i| i as f64 * step)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_track_holds_its_ends_and_a_single_key() {
        let track: Track<_> = (0..4).map(|i| (f64::from(i), DVec3::X * f64::from(i * i))).collect();
        assert_eq!([-1.0, 1.5, 3.0, 9.0].map(|time| track.sample(time).x), [0.0, 2.5, 9.0, 9.0]);
        assert_eq!(Track::constant(DVec3::Y).sample(5.0), DVec3::Y);
    }

    #[test]
    fn reduction_keeps_corners_and_pinned_keys() {
        let track: Track<_> = (0..=10).map(|i| (f64::from(i), DVec3::X * f64::from(i.min(6)))).collect();
        assert_eq!(track.reduced(1e-9, |time| time == 2.0).times, [0.0, 2.0, 6.0, 10.0]);
    }
}
