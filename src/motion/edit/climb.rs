//! How high a body has climbed, as distinct from how high it jumps or how low it crouches.

use crate::avatar::Slot;
use crate::body::Playback;
use crate::motion::curve::Frames;

/// A body that comes down again within this time was in the air.
const LONGEST_FLIGHT_SECONDS: f64 = 1.2;

/// The height of what carries the body at each of the evenly spaced `times`, in metres.
pub(super) fn support_heights(playback: Playback, times: &[f64]) -> Vec<f64> {
    let soles = [Slot::LeftFoot, Slot::LeftToes, Slot::RightFoot, Slot::RightToes];
    let others = [Slot::Hips, Slot::Head, Slot::LeftHand, Slot::RightHand];
    let lowest = |&time: &f64| {
        let height = |slot| playback.slot(slot, time).translation.y;
        let lifts = soles.map(|slot| height(slot) - playback.body.rest(slot).y);
        lifts.into_iter().chain(others.map(height)).fold(f64::MAX, f64::min)
    };
    Frames::of(times, false).without_peaks(&times.iter().map(lowest).collect::<Vec<_>>(), LONGEST_FLIGHT_SECONDS)
}
