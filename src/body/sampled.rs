//! A clip's poses on evenly spaced frames, which passes read and change before they are keyed.

use super::playback::Playback;
use super::roles::Body;
use crate::Character;
use crate::avatar::{PerSlot, Slot};
use crate::scene::{Interpolate, Isometry, Keys, NodeId, NodeTracks, Track};
use glam::{DQuat, DVec3};
use std::sync::OnceLock;

/// The local transforms of `Root` and the 21 slots on every frame. A joint is sampled once, when it is first asked for.
pub(crate) struct SampledClip<'a> {
    pub playback: Playback<'a>,
    pub times: &'a [f64],
    root: OnceLock<Samples>,
    slots: PerSlot<OnceLock<Samples>>,
    /// What the passes have put in place of the samples.
    new_translations: PerSlot<Option<Vec<DVec3>>>,
    new_rotations: PerSlot<Option<Vec<DQuat>>>,
}

struct Samples {
    translations: Channel<DVec3>,
    rotations: Channel<DQuat>,
}

/// A value for every frame from `first` on, or one for all. They are a track's own if its keys are on the frames.
struct Channel<T> {
    values: Keys<T>,
    first: usize,
}

impl<T: Interpolate + Copy> Channel<T> {
    fn new(track: Option<&Track<T>>, rest: T, times: &[f64]) -> Self {
        let Some(track) = track else { return Self { values: vec![rest].into(), first: 0 } };
        match if track.values.len() == 1 { Some(0) } else { track.keys_at(times) } {
            Some(first) => Self { values: track.values.clone(), first },
            None => Self { values: times.iter().map(|&time| track.sample(time)).collect(), first: 0 },
        }
    }

    fn on(&self, frame: usize) -> T {
        self.values[(self.first + frame).min(self.values.len() - 1)]
    }
}

impl<'a> SampledClip<'a> {
    /// `times` are evenly spaced up to the clip's end, and there is at least one.
    pub fn new(playback: Playback<'a>, times: &'a [f64]) -> Self {
        let (root, slots, new_translations, new_rotations) = Default::default();
        Self { playback, times, root, slots, new_translations, new_rotations }
    }

    /// The clip a stretch at a time, for a measure that need not hold a long one whole.
    pub fn blocks(playback: Playback<'a>, times: &'a [f64]) -> impl Iterator<Item = Self> {
        const FRAMES: usize = 1024;
        times.chunks(FRAMES).map(move |times| Self::new(playback, times))
    }

    pub fn body(&self) -> &'a Body<'a> {
        self.playback.body
    }

    pub fn frames(&self) -> std::ops::Range<usize> {
        0..self.times.len()
    }

    fn sample(&self, joint: NodeId) -> Samples {
        let (tracks, rest) = (self.playback.clip.tracks_of(joint), self.body().scene.node(joint).rest);
        Samples {
            translations: Channel::new(tracks.and_then(|it| it.translation.as_ref()), rest.translation, self.times),
            rotations: Channel::new(tracks.and_then(|it| it.rotation.as_ref()), rest.rotation, self.times),
        }
    }

    pub fn root(&self, frame: usize) -> Isometry {
        let Samples { translations, rotations } = self.root.get_or_init(|| self.sample(Character::ROOT));
        Isometry { translation: translations.on(frame), rotation: rotations.on(frame) }
    }

    /// One of the 21 slots, in its parent's frame.
    pub fn local(&self, slot: Slot, frame: usize) -> Isometry {
        let sampled = self.slots[slot].get_or_init(|| self.sample(self.body().joint(slot)));
        Isometry {
            translation: self.new_translations[slot]
                .as_ref()
                .map_or_else(|| sampled.translations.on(frame), |new| new[frame]),
            rotation: self.new_rotations[slot].as_ref().map_or_else(|| sampled.rotations.on(frame), |new| new[frame]),
        }
    }

    /// One of the 21 slots, in the world.
    pub fn world(&self, slot: Slot, frame: usize) -> Isometry {
        let in_root = slot.ancestors().fold(self.local(slot, frame), |below, up| self.local(up, frame).compose(below));
        self.root(frame).compose(in_root)
    }

    /// All of the 21 slots, in the world.
    pub fn worlds(&self, frame: usize) -> PerSlot<Isometry> {
        let (root, mut worlds) = (self.root(frame), PerSlot::<Isometry>::default());
        for &slot in Slot::core() {
            worlds[slot] = slot.parent().map_or(root, |parent| worlds[parent]).compose(self.local(slot, frame));
        }
        worlds
    }

    /// Gives a slot a local translation for each frame.
    pub fn set_translations(&mut self, slot: Slot, translations: Vec<DVec3>) {
        self.new_translations[slot] = Some(translations);
    }

    /// Gives a slot a local rotation for each frame.
    pub fn set_rotations(&mut self, slot: Slot, rotations: Vec<DQuat>) {
        self.new_rotations[slot] = Some(rotations);
    }

    /// The channels that were changed, with a key on every frame.
    pub fn into_tracks(mut self) -> Vec<NodeTracks> {
        let (body, times) = (self.body(), Keys::from(self.times.to_vec()));
        let tracks = |&slot: &Slot| NodeTracks {
            translation: self.new_translations[slot]
                .take()
                .map(|values| Track { times: times.clone(), values: values.into() }),
            rotation: self.new_rotations[slot]
                .take()
                .map(|values| Track { times: times.clone(), values: values.into() }),
            ..NodeTracks::new(body.joint(slot))
        };
        Slot::core().iter().map(tracks).filter(|tracks| tracks.key_times().next().is_some()).collect()
    }
}
