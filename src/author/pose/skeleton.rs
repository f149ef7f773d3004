//! The skeleton that poses are baked on: an adult whose hips are 1 m high.

use super::file::Script;
use crate::Character;
use crate::avatar::{PerSlot, Side, Slot};
use glam::DVec3;

/// The trunk and the left side.
const PLACES: [(Slot, [f64; 3]); 15] = [
    (Slot::Hips, [0.0, 1.0, 0.0]),
    (Slot::Spine, [0.0, 1.1, 0.0]),
    (Slot::Chest, [0.0, 1.3, 0.0]),
    (Slot::Neck, [0.0, 1.54, 0.0]),
    (Slot::Head, [0.0, 1.63, 0.0]),
    (Slot::LeftShoulder, [0.05, 1.48, 0.0]),
    (Slot::LeftUpperArm, [0.19, 1.48, 0.0]),
    (Slot::LeftLowerArm, [0.48, 1.48, 0.0]),
    (Slot::LeftHand, [0.75, 1.48, 0.0]),
    (Slot::LeftUpperLeg, [0.095, 0.95, 0.0]),
    (Slot::LeftLowerLeg, [0.095, 0.52, 0.0]),
    (Slot::LeftFoot, [0.095, 0.09, 0.0]),
    (Slot::LeftToes, [0.095, 0.025, 0.14]),
    (Slot::LeftEye, [0.033, 1.72, 0.08]),
    (Slot::Jaw, [0.0, 1.66, 0.02]),
];

/// Each finger's first joint from the left wrist, and the step to its next; the thumb first.
const FINGERS: [([f64; 3], [f64; 3]); 5] = [
    ([0.03, -0.01, 0.025], [0.027, 0.0, 0.027]),
    ([0.095, 0.0, 0.03], [0.033, 0.0, 0.0]),
    ([0.098, 0.0, 0.008], [0.036, 0.0, 0.0]),
    ([0.093, 0.0, -0.013], [0.033, 0.0, 0.0]),
    ([0.085, 0.0, -0.032], [0.026, 0.0, 0.0]),
];

/// Where a sole meets the floor, from its joint: the heel and the ball from the foot, the tip from the toes.
pub(super) const HEEL: DVec3 = DVec3::new(0.0, -0.09, -0.05);
pub(super) const BALL: DVec3 = DVec3::new(0.0, -0.09, 0.14);
pub(super) const TIP: DVec3 = DVec3::new(0.0, -0.025, 0.06);

/// The 21 slots, with the extras that some key turns and the joints that carry those.
pub(super) fn build(name: &str, scripts: &[Script]) -> Character {
    let mut left = PerSlot::<DVec3>::default();
    PLACES.into_iter().for_each(|(slot, place)| left[slot] = place.into());
    for (finger, (first, step)) in Side::Left.fingers().into_iter().zip(FINGERS) {
        for (steps, slot) in finger.into_iter().enumerate() {
            left[slot] = left[Slot::LeftHand] + DVec3::from(first) + DVec3::from(step) * steps as f64;
        }
    }
    let mut wanted = PerSlot::from_fn(|slot| !slot.is_extra());
    for &slot in scripts.iter().flat_map(|script| &script.keys).flat_map(|key| key.posture.angles.keys()) {
        slot.ancestors().chain([slot]).for_each(|slot| wanted[slot] = true);
    }
    let place = |slot: Slot| match slot.side() {
        Some(Side::Right) => left[slot.mirrored()] * DVec3::new(-1.0, 1.0, 1.0),
        _ => left[slot],
    };
    Character::skeleton(name, &PerSlot::from_fn(|slot| wanted[slot].then(|| place(slot))))
}
