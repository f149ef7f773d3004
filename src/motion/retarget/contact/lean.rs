//! Raising a large head out of the floor while the feet stay planted, by leaning the trunk back.

use super::legs;
use crate::avatar::Slot;
use crate::body::SampledClip;
use crate::motion::curve::Frames;
use crate::motion::retarget::bisection::least_angle;
use glam::{DQuat, DVec3};

/// A lean has three stages. First the whole trunk turns, but so little that it still faces as the source's does.
const TURN_DEGREES: f64 = 14.5;
/// Then the waist and the neck alone straighten. Only then does the rest turn further.
const ARCH_DEGREES: f64 = 90.0;
const FURTHER_DEGREES: f64 = 30.0;
const EASE_SECONDS: f64 = 0.3;

/// Leans the trunk so that `crown`, a point in the head's frame, rises by about `wanted` on each frame.
pub(super) fn raise_head(wanted: &[f64], crown: DVec3, frames: Frames, poses: &mut SampledClip) {
    let needed = |frame: usize| {
        let trunk = Trunk::on(poses, frame, crown);
        let widest = if wanted[frame] > 0.0 { TURN_DEGREES + ARCH_DEGREES + FURTHER_DEGREES } else { 0.0 };
        least_angle(widest.to_radians(), 1e-3, |radians| trunk.rise(radians) >= wanted[frame])
    };
    let leans = frames.envelope(&poses.frames().map(needed).collect::<Vec<_>>(), EASE_SECONDS);
    let ankles = legs::ankles(poses);
    let turns: Vec<_> = poses.frames().map(|frame| Trunk::on(poses, frame, crown).turns(leans[frame])).collect();
    let turned = |slot: Slot, frame: usize| {
        let turn = Slot::TRUNK.iter().position(|&it| it == slot).map_or(DQuat::IDENTITY, |index| turns[frame][index]);
        turn * poses.world(slot, frame).rotation
    };
    let local = |slot: Slot, frame: usize| {
        let parent = slot.parent().map_or_else(|| poses.root(frame).rotation, |parent| turned(parent, frame));
        (parent.inverse() * turned(slot, frame)).normalize()
    };
    let slots = Slot::TRUNK.into_iter().chain([Slot::LeftUpperLeg, Slot::RightUpperLeg]);
    let locals: Vec<_> = slots.map(|slot| (slot, poses.frames().map(|frame| local(slot, frame)).collect())).collect();
    locals.into_iter().for_each(|(slot, rotations)| poses.set_rotations(slot, rotations));
    legs::reach(&ankles, frames, poses);
}

/// The trunk on one frame.
struct Trunk {
    /// From each of [`Slot::TRUNK`] to the next, and from the head to its crown.
    bones: [DVec3; 5],
    /// What it turns about. It is short for a trunk that is nearly upright, which has no way to lean back.
    axis: DVec3,
}

impl Trunk {
    fn on(poses: &SampledClip, frame: usize, crown: DVec3) -> Self {
        let joints = Slot::TRUNK.map(|slot| poses.world(slot, frame));
        let end = |index: usize| joints.get(index + 1).map_or(joints[4].transform_point(crown), |it| it.translation);
        let bones: [DVec3; 5] = std::array::from_fn(|index| end(index) - joints[index].translation);
        let axis = (bones.iter().sum::<DVec3>().normalize_or_zero().cross(DVec3::Y) * 2.0).clamp_length_max(1.0);
        Self { bones, axis }
    }

    /// What a lean does to each bone, in the world.
    fn turns(&self, radians: f64) -> [DQuat; 5] {
        let arch = (radians - TURN_DEGREES.to_radians()).clamp(0.0, ARCH_DEGREES.to_radians());
        let turn = radians - arch;
        std::array::from_fn(|index| {
            let arches = matches!(Slot::TRUNK[index], Slot::Spine | Slot::Neck);
            let to_upright = (self.bones[index].normalize_or(DVec3::Y).y.clamp(-1.0, 1.0).acos() - turn).max(0.0);
            DQuat::from_scaled_axis(self.axis * (turn + if arches { arch.min(to_upright) } else { 0.0 }))
        })
    }

    fn rise(&self, radians: f64) -> f64 {
        self.bones.iter().zip(self.turns(radians)).map(|(&bone, turn)| (turn * bone - bone).y).sum()
    }
}
