//! Legs under a trunk that is being moved.

use crate::avatar::Side;
use crate::body::{SampledClip, TwoBones};
use crate::motion::curve::Frames;
use crate::motion::retarget::limb::Limb;
use glam::DVec3;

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
