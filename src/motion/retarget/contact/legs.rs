//! Legs under a trunk that is being moved.

use crate::avatar::{Side, Slot};
use crate::body::{Capsules, Obstacle, SampledClip, TwoBones};
use crate::motion::curve::Frames;
use crate::motion::retarget::bisection::least_angle;
use crate::motion::retarget::limb::Limb;
use crate::scene::Isometry;
use glam::{DQuat, DVec3};
use rayon::prelude::*;

/// As a share of the way from the hip to the ankle. A foot that moved further would swing its whole leg round.
const LONGEST_SHIFT: f64 = 0.5;

/// Where both ankles are on each frame.
pub(super) fn ankles(poses: &SampledClip) -> [Vec<DVec3>; 2] {
    Side::BOTH.map(|side| poses.frames().map(|frame| poses.world(side.leg()[2], frame).translation).collect())
}

/// How far the hips can rise on one frame before this leg has to leave the floor.
pub(super) fn room(poses: &SampledClip, side: Side, frame: usize) -> f64 {
    let [thigh, shin, foot, _] = side.leg();
    let [hip, ankle] = [thigh, foot].map(|slot| poses.world(slot, frame).translation);
    let can_bend = poses.body().is_mapped(thigh) && poses.body().is_mapped(shin);
    let longest = Limb::stretched(hip.distance(ankle), poses.body().limb_length([thigh, shin, foot]));
    let highest = (longest.powi(2) - (hip - ankle).with_y(0.0).length_squared()).max(0.0).sqrt();
    if can_bend { (highest - (hip.y - ankle.y)).max(0.0) } else { 0.0 }
}

/// Swings each leg up at the hip until it is at most `slack` below the trunk, as far as each frame `reclines`. A round
/// body that lies lets its legs slope down to the floor, and the same legs would prop a slender one up in the air.
///
/// Returns each leg's swing on each frame, in radians.
pub(super) fn lay_down(
    reclines: &[f64],
    slack: f64,
    capsules: &Capsules,
    frames: Frames,
    poses: &mut SampledClip,
) -> [Vec<f64>; 2] {
    const EASE_SECONDS: f64 = 0.25;
    Side::BOTH.map(|side| {
        let [thigh, shin, foot, _] = side.leg();
        // What the leg turns about, and by how many radians.
        let swing = |frame: usize| {
            let worlds = poses.worlds(frame);
            let hip = worlds[thigh].translation;
            let leg = (worlds[shin].translation.midpoint(worlds[foot].translation) - hip).normalize_or_zero();
            // One that points straight down goes away from the chest.
            let axis = (leg - 0.3 * (worlds[Slot::Hips].rotation * DVec3::Y)).cross(DVec3::Y).normalize_or_zero();
            if reclines[frame] == 0.0 || axis == DVec3::ZERO {
                return (axis, 0.0);
            }
            let is_torso = |slot| matches!(Obstacle::of(slot), Some(Obstacle::Trunk | Obstacle::Head));
            let level = capsules.lowest(&worlds, is_torso).min(hip.y) - slack;
            let is_clear = |radians: f64| {
                let (rotation, mut swung) = (DQuat::from_axis_angle(axis, radians), worlds.clone());
                let about_hip = Isometry { translation: hip - rotation * hip, rotation };
                side.leg().into_iter().for_each(|slot| swung[slot] = about_hip.compose(worlds[slot]));
                capsules.lowest(&swung, |slot| side.leg()[1..].contains(&slot)) >= level
            };
            let to_level = (-leg.y).max(0.0).asin();
            (axis, if is_clear(0.0) { 0.0 } else { reclines[frame] * least_angle(to_level, 1e-3, is_clear) })
        };
        let (axes, angles): (Vec<DVec3>, Vec<f64>) = poses.frames().into_par_iter().map(swing).unzip();
        let angles = frames.envelope(&angles, EASE_SECONDS);
        if angles.iter().any(|&radians| radians > 0.0) {
            Limb::leg(poses, side).turn(|frame| [DQuat::from_scaled_axis(axes[frame] * angles[frame]); 3], poses);
        }
        angles
    })
}

/// Bends each leg so that its ankle is at these places, or as near as it gets without a knee that pops.
pub(super) fn reach(places: &[Vec<DVec3>; 2], frames: Frames, poses: &mut SampledClip) {
    for (side, places) in Side::BOTH.into_iter().zip(places) {
        let leg = Limb::leg(poses, side);
        let offset = |(joints, place): (&TwoBones, &DVec3)| {
            let shift = (*place - joints.end).clamp_length_max(LONGEST_SHIFT * joints.span());
            let offset = joints.end - joints.start + shift * leg.unfolded(joints);
            offset.clamp_length_max(Limb::stretched(joints.span(), leg.length))
        };
        let offsets: Vec<DVec3> = leg.frames.iter().zip(places).map(offset).collect();
        let moves = leg.frames.iter().zip(&offsets).any(|(it, offset)| !offset.abs_diff_eq(it.end - it.start, 1e-6));
        if moves && leg.can_bend(poses.body()) {
            let spans = leg.without_pops(frames, &offsets.iter().map(|offset| offset.length()).collect::<Vec<_>>());
            leg.reach(
                &offsets.iter().zip(spans).map(|(it, span)| it.clamp_length_max(span)).collect::<Vec<_>>(),
                poses,
            );
        }
    }
}
