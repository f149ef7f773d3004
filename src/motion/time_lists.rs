//! Choosing the times at which a track is keyed. glTF spends more on describing a list of times than on a short list
//! itself, so the tracks of a clip share their lists where they can.

use crate::scene::{Encoding, Interpolate, Track};
use glam::{DQuat, DVec3};

/// The lists that take every so many frames, which many tracks can share.
const STRIDES: [usize; 8] = [1, 2, 3, 4, 6, 8, 12, 24];
/// The JSON that describes a list of times. It counts twice, since an engine parses it and makes an object of it.
const ACCESSOR_BYTES: f64 = 2.0 * 115.0;
const TIME_BYTES: f64 = 4.0;
/// About how many tracks come to share a list of [`STRIDES`].
const SHARERS: f64 = 4.0;
/// A rig of many bones makes many lists. Only so many are tried for a track, so that time grows with the tracks.
const MOST_LISTS: usize = 32;

/// A value with the room that it takes in a file.
pub(super) trait Stored: Interpolate {
    fn bytes(&self, encoding: Encoding) -> f64;

    fn usual() -> Option<Self> {
        None
    }
}

impl Stored for DQuat {
    fn bytes(&self, encoding: Encoding) -> f64 {
        match encoding {
            Encoding::Plain => 16.0,
            Encoding::ShortRotations => 8.0,
            Encoding::Meshopt { .. } => 4.0,
        }
    }

    fn usual() -> Option<Self> {
        Some(Self::IDENTITY)
    }
}

impl Stored for DVec3 {
    fn bytes(&self, encoding: Encoding) -> f64 {
        3.0 * float_bytes(encoding)
    }
}

impl Stored for Vec<f64> {
    fn bytes(&self, encoding: Encoding) -> f64 {
        self.len() as f64 * float_bytes(encoding)
    }
}

fn float_bytes(encoding: Encoding) -> f64 {
    if encoding.is_compressed() { 1.5 } else { 4.0 }
}

/// The lists of one clip. Each is a choice among its frames.
pub(super) struct TimeLists {
    pub frames: Vec<f64>,
    encoding: Encoding,
    lists: Vec<List>,
}

struct List {
    frames: Vec<usize>,
    /// What the next track to use it must pay for it.
    bytes: f64,
}

impl TimeLists {
    pub fn new(frames: Vec<f64>, encoding: Encoding) -> Self {
        let last = frames.len() - 1;
        let every = |stride| List::new((0..last).step_by(stride).chain([last]).collect(), SHARERS);
        Self { frames, encoding, lists: STRIDES.map(every).into() }
    }

    pub fn frame_at(&self, time: f64) -> Option<usize> {
        const SAME_SECONDS: f64 = 2e-6;
        let frame = self.frames.partition_point(|&frame| frame < time - SAME_SECONDS);
        (*self.frames.get(frame)? < time + SAME_SECONDS).then_some(frame)
    }

    /// The cheapest track of rounded keys that is within `tolerance` of `wanted`, which has a key for each frame.
    /// `own_times` are those that the track had, which may be few and well chosen already.
    pub fn smallest<T: Stored>(
        &mut self,
        wanted: &Track<T>,
        own_times: &[f64],
        tolerance: f64,
        round: impl Fn(&T) -> T,
    ) -> Track<T> {
        let still = round(&wanted.values[0]);
        // All the tracks that stay at the usual value share one list of values too.
        if let Some(value) =
            [T::usual(), Some(still.clone())].into_iter().flatten().find(|it| wanted.stays_at(it, tolerance))
        {
            return Track::constant(value);
        }
        let rounded: Vec<T> = wanted.values.iter().map(round).collect();
        let (times, last) = (&self.frames, self.frames.len() - 1);
        let spans = |a: usize, b: usize| {
            let line = |key: usize| rounded[a].mix(&rounded[b], (times[key] - times[a]) / (times[b] - times[a]));
            (a + 1..b).all(|key| line(key).gap(&wanted.values[key]) <= tolerance)
        };
        let own = (own_times.len() < last).then(|| {
            let inner =
                own_times.iter().filter_map(|&time| self.frame_at(time)).filter(|frame| (1..last).contains(frame));
            [0].into_iter().chain(inner).chain([last]).collect()
        });
        let new = own.into_iter().chain([fewest_keys(last, spans)]);
        let known = self.lists.len();
        self.lists.extend(new.map(|frames| List::new(frames, 1.0)));

        let key_bytes = still.bytes(self.encoding);
        let bytes = |list: &List| list.bytes + list.frames.len() as f64 * key_bytes;
        let mut order: Vec<_> = (0..self.lists.len()).collect();
        order.sort_by(|&a, &b| bytes(&self.lists[a]).total_cmp(&bytes(&self.lists[b])));
        let fits = |&list: &usize| self.lists[list].frames.windows(2).all(|ends| spans(ends[0], ends[1]));
        // The first list has every frame, and always fits.
        let best = order.into_iter().find(fits).unwrap_or(0);
        let kept = self.lists[best].frames.iter().map(|&key| (self.frames[key], rounded[key].clone())).collect();
        self.lists[best].bytes = 0.0;
        self.lists.swap(best, best.min(known));
        self.lists.truncate((known + usize::from(best >= known)).min(MOST_LISTS));
        kept
    }
}

/// Goes from each key as far as a line `spans`, which is found by doubling and halving the step.
fn fewest_keys(last: usize, spans: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let next = |&from: &usize| {
        let (mut reach, mut step, mut is_growing) = (from + 1, 1, true);
        while step > 0 {
            let fits = reach + step <= last && spans(from, reach + step);
            reach += if fits { step } else { 0 };
            is_growing &= fits;
            step = if is_growing { 2 * step } else { step / 2 };
        }
        (from < last).then_some(reach)
    };
    std::iter::successors(Some(0), next).collect()
}

impl List {
    fn new(frames: Vec<usize>, sharers: f64) -> Self {
        Self { bytes: (ACCESSOR_BYTES + TIME_BYTES * frames.len() as f64) / sharers, frames }
    }
}
