//! Keying a long capture a piece at a time, on all cores, so that it is never held as whole transforms.

use super::bake::Rekeyed;
use crate::Result;
use crate::avatar::PerSlot;
use crate::scene::{Clip, Interpolate, Keys, NodeTracks, Track, Trs};
use rayon::prelude::*;

/// A shorter clip takes little room as it is.
const FEWEST_KEYS: usize = 8192;
const PIECE_KEYS: usize = 256;
/// So many pieces are in memory at once.
const PIECES_AT_ONCE: usize = 8;
/// Keys this close together need no samples between them.
const LONGEST_GAP_SECONDS: f64 = 1.0 / 50.0;

/// Whether the clip is long, and each channel that moves has all of its `keys`.
pub(super) fn is_capture(clip: &Clip, keys: &[f64]) -> bool {
    keys.len() > FEWEST_KEYS
        && keys.windows(2).all(|pair| pair[1] - pair[0] < LONGEST_GAP_SECONDS)
        && clip.nodes.iter().flat_map(NodeTracks::key_times).all(|times| times.len() <= 2 || times.len() == keys.len())
}

/// `bake` keys the joints at some of the times. `None` if a joint has shear, whose split must run through the whole clip.
/// The rest transforms are those of the slots and of the branches.
pub(super) fn in_pieces(
    keys: &Keys<f64>,
    (slots, branches): (PerSlot<Option<Trs>>, &[Trs]),
    bake: impl Fn(&[f64]) -> Result<Rekeyed> + Sync,
) -> Result<Option<Rekeyed>> {
    let mut joined: Option<Rekeyed> = None;
    for (group, times) in keys.chunks(PIECES_AT_ONCE * PIECE_KEYS).enumerate() {
        let pieces = times.par_chunks(PIECE_KEYS).map(&bake).collect::<Result<Vec<_>>>()?;
        for (index, piece) in pieces.into_iter().enumerate() {
            if piece.inner.iter().any(Option::is_some) {
                return Ok(None);
            }
            let start = (group * PIECES_AT_ONCE + index) * PIECE_KEYS;
            let appender = Appender { keys, start, end: keys.len().min(start + PIECE_KEYS) };
            let joined = joined.get_or_insert_with(|| piece.clone());
            for (slot, rest) in slots.set() {
                joined.slots[slot]
                    .iter_mut()
                    .zip(&piece.slots[slot])
                    .for_each(|(all, own)| appender.joint(all, own, &rest));
            }
            let branches = joined.branches.iter_mut().zip(&piece.branches).zip(branches);
            branches.for_each(|((all, own), rest)| appender.joint(all, own, rest));
        }
    }
    Ok(joined)
}

/// Adds the piece from one key up to another.
struct Appender<'a> {
    keys: &'a Keys<f64>,
    start: usize,
    end: usize,
}

impl Appender<'_> {
    fn joint(&self, all: &mut NodeTracks, piece: &NodeTracks, rest: &Trs) {
        self.channel(&mut all.translation, &piece.translation, rest.translation);
        self.channel(&mut all.rotation, &piece.rotation, rest.rotation);
        self.channel(&mut all.scale, &piece.scale, rest.scale);
    }

    /// A channel has no track or one key for as long as it is still, and from then on a value for every key.
    fn channel<T: Interpolate + Copy>(&self, all: &mut Option<Track<T>>, piece: &Option<Track<T>>, rest: T) {
        /// Less than an `f32` keeps.
        const UNCHANGED: f64 = 1e-8;
        let still = |track: &Option<Track<T>>| match track.as_ref().map(|track| &track.values[..]) {
            None => Some(rest),
            Some(values) => (values.len() == 1).then_some(values[0]),
        };
        let before = still(all);
        if before.zip(still(piece)).is_some_and(|(before, now)| before.gap(&now) < UNCHANGED) {
            return;
        }
        if before.is_some() || self.start == 0 {
            let mut values = Vec::with_capacity(self.keys.len());
            values.resize(self.start, before.unwrap_or(rest));
            *all = Some(Track { times: self.keys.clone(), values: values.into() });
        }
        let values =
            self.keys[self.start..self.end].iter().map(|&time| piece.as_ref().map_or(rest, |it| it.sample(time)));
        all.iter_mut().for_each(|all| all.values.extend(values.clone()));
    }
}

#[cfg(test)]
mod tests {
    use crate::Slot;
    use crate::body::Playback;
    use crate::testing::{Rig, body_of, convert};
    use glam::{DQuat, DVec3};

    #[test]
    fn a_joint_that_starts_to_move_late_in_a_long_capture_has_every_key() {
        let mut scene = Rig::human().scene();
        let turn = |time: f64| DQuat::from_rotation_y(-((time - 50.0).max(0.0) / 20.0).sin().powi(2));
        let times = (0..9000).map(|frame| f64::from(frame) / 120.0);
        scene.key("LeftForeArm", |tracks| {
            tracks.rotation = Some(times.clone().map(|time| (time, turn(time))).collect())
        });
        scene.clips[0].duration = 8999.0 / 120.0;
        let made = convert(&scene);
        let (clip, elbow) = (&made.scene.clips[0], made.joint(Slot::LeftLowerArm));
        assert_eq!(clip.channels().map(<[f64]>::len).filter(|&keys| keys > 1).collect::<Vec<_>>(), [9000]);
        for time in times.step_by(37) {
            let got = Playback::new(body_of(&made), clip).local(elbow, time).rotation;
            assert!((got * DVec3::X).abs_diff_eq(turn(time) * DVec3::X, 1e-4), "at {time}");
        }
    }

    #[test]
    fn a_long_clip_of_sparse_channels_stays_sparse() {
        let mut scene = Rig::human().scene();
        for (first, bone) in (0..).zip(["LeftArm", "LeftForeArm", "RightArm", "RightForeArm"]) {
            let times = (first..9000).step_by(4).map(|frame| f64::from(frame) / 120.0);
            scene.key(bone, |tracks| {
                tracks.rotation = Some(times.map(|time| (time, DQuat::from_rotation_y(time.sin()))).collect())
            });
        }
        scene.clips[0].duration = 8999.0 / 120.0;
        assert!(convert(&scene).scene.clips[0].channels().all(|times| times.len() < 2400));
    }
}
