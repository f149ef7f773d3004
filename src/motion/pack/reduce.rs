//! Dropping keys within a tolerance that holds in the world, however long the chain of joints.

use crate::avatar::{PerSlot, Slot};
use crate::body::{Body, Playback};
use crate::motion::tracks::{rekey_times, rotation_of, sampled};
use crate::scene::{Clip, Interpolate, Mask, Track};
use glam::DQuat;

/// How far the hips may be out of place for each radian of tolerance, in metres: 2 mm a degree.
const METRES_PER_RADIAN: f64 = 0.002 * 180.0 / std::f64::consts::PI;
/// The most that rounding to 16 bits turns a chain of seven joints, in radians.
const ROUNDING: f64 = 7.0 * 2.0 / 32767.0;

/// Returns the widest angle by which one of the 21 joints is now turned in the world. Angles are in radians.
///
/// Joints are reduced parents first, and each is keyed to make up for its parent's error, so errors do not add up.
pub(super) fn reduce(skeleton: &Body, clip: &mut Clip, tolerance: f64) -> f64 {
    let times = rekey_times(clip);
    let exact = clip.clone();
    let exact = Playback::new(skeleton, &exact);
    // For each slot and time: its exact rotation in the world, seen from its reduced one.
    let mut errors = PerSlot::<Vec<DQuat>>::default();
    for (slot, joint) in skeleton.joints.set() {
        let Some(track) = rotation_of(exact.clip, joint) else { continue };
        let mut wanted = sampled(&times, |time| track.sample(time));
        // Fingers are seen against their hand.
        if let Some(parent) = slot.parent().filter(|_| !slot.is_extra()) {
            wanted.values.iter_mut().zip(&errors[parent]).for_each(|(rotation, error)| *rotation = *error * *rotation);
        }
        let kept = smallest(&wanted, (share(slot) * tolerance - ROUNDING).max(1e-6), ROTATION_BYTES);
        errors[slot] =
            times.iter().zip(&wanted.values).map(|(&time, rotation)| kept.sample(time).inverse() * *rotation).collect();
        clip.tracks_mut(joint).rotation = Some(kept);
    }
    for tracks in &mut clip.nodes {
        if let Some(track) = &mut tracks.translation {
            let wanted = sampled(&times, |time| track.sample(time));
            *track = smallest(&wanted, (tolerance * METRES_PER_RADIAN).max(1e-6), TRANSLATION_BYTES);
        }
    }
    let all = Slot::core().iter().flat_map(|&slot| &errors[slot]);
    all.map(|error| error.gap(&DQuat::IDENTITY)).fold(0.0, f64::max)
}

/// An error in the hips or a leg makes a planted foot wander, which shows far sooner than one in an arm.
fn share(slot: Slot) -> f64 {
    match Mask::around(Some(slot)) {
        Mask::Lower => 0.4,
        Mask::Upper if matches!(slot, Slot::Spine | Slot::Chest) => 0.7,
        Mask::Upper => 1.0,
    }
}

const ROTATION_BYTES: usize = 8;
const TRANSLATION_BYTES: usize = 12;

/// The cheapest of one key, some keys and all keys. Tracks with all keys share one list of times.
fn smallest<T: Interpolate>(track: &Track<T>, tolerance: f64, value_bytes: usize) -> Track<T> {
    const TIME_BYTES: usize = 4;
    /// The JSON that describes a list of times.
    const ACCESSOR_BYTES: usize = 110;
    if track.is_constant(tolerance) {
        return Track::constant(track.values[0].clone());
    }
    let reduced = track.reduced(tolerance, |_| false);
    let reduced_bytes = reduced.times.len() * (value_bytes + TIME_BYTES) + ACCESSOR_BYTES;
    if reduced_bytes < track.times.len() * value_bytes { reduced } else { track.clone() }
}
