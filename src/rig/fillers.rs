//! Where the joint of an unset slot goes.

use super::tpose::t_pose_direction;
use crate::avatar::{PerSlot, Side, Slot};
use glam::DVec3;

/// From a slot's parent to the slot, on the left of an adult 1 m tall.
fn typical_step(slot: Slot) -> DVec3 {
    let [x, y, z] = match slot.on_left() {
        Slot::Spine => [0.0, 0.06, 0.0],
        Slot::Chest => [0.0, 0.14, 0.0],
        Slot::Neck => [0.0, 0.1, 0.0],
        Slot::Head => [0.0, 0.05, 0.0],
        Slot::LeftShoulder => [0.03, 0.07, 0.0],
        Slot::LeftUpperArm => [0.07, 0.0, 0.0],
        Slot::LeftLowerArm => [0.16, 0.0, 0.0],
        Slot::LeftHand => [0.15, 0.0, 0.0],
        Slot::LeftUpperLeg => [0.05, -0.03, 0.0],
        Slot::LeftLowerLeg => [0.0, -0.24, 0.0],
        Slot::LeftFoot => [0.0, -0.23, 0.0],
        _ => [0.0, -0.03, 0.08],
    };
    DVec3::new(x * slot.side().map_or(1.0, Side::sign), y, z)
}

/// From the last long bone's end to the limb's: a hand's length, or an ankle's height.
fn typical_end(slot: Slot) -> f64 {
    if slot.is_in_arm() { 0.1 } else { 0.05 }
}

/// Places each of the 21 that has no place at rest. `reach` is how far the mesh goes from a limb slot along its limb.
pub(super) fn place(rest: &mut PerSlot<Option<DVec3>>, height: f64, reach: impl Fn(Slot) -> Option<f64>) {
    let mapped = rest.clone();
    for &slot in Slot::core().iter().filter(|&&slot| mapped[slot].is_none()) {
        let from = rest.first(slot.ancestors()).unwrap_or_default();
        let between = slot.onward().find(|&next| mapped[next].is_some()).map(|next| {
            let steps = slot.onward().take_while(|&step| step <= next).chain([slot]);
            let share = typical_step(slot).length() / steps.map(|step| typical_step(step).length()).sum::<f64>();
            let to = mapped[next].unwrap_or(from);
            // A collar bone starts at the arm's height, so that shrugging it lifts the arm.
            if slot.on_left() == Slot::LeftShoulder {
                to.with_x(from.x + 0.3 * (to.x - from.x))
            } else {
                from.lerp(to, share)
            }
        });
        let limb_scale = || {
            let last = slot.ancestors().find(|&above| mapped[above].is_some())?;
            let direction = t_pose_direction(last)?;
            let long_bones = last.onward().filter(|next| next.on_left() != Slot::LeftToes);
            Some(
                reach(last)?
                    / (long_bones.map(|next| typical_step(next).dot(direction)).sum::<f64>() + typical_end(last)),
            )
        };
        let mut at = between.unwrap_or_else(|| from + typical_step(slot) * limb_scale().unwrap_or(height));
        if let Some(side) = slot.side().filter(|_| slot.on_left() == Slot::LeftHand) {
            // Fingers that hang from the forearm start at the wrist or beyond it.
            let roots = side.fingers().into_iter().filter_map(|finger| mapped[finger[0]]);
            let nearest = roots.map(|root| (root.x - from.x) * side.sign()).reduce(f64::min).filter(|&out| out > 0.0);
            at.x = nearest.map_or(at.x, |out| from.x + out * side.sign());
        } else if slot.on_left() == Slot::LeftToes {
            at.y = at.y.max(from.y.min(0.0));
        }
        rest[slot] = Some(at);
    }
}
