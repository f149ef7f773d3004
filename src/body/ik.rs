//! Two-bone inverse kinematics. It takes positions, and knows no skeleton or clip.

use crate::scene::arc;
use glam::{DQuat, DVec3};

/// An arm or a leg, in any one space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TwoBones {
    /// The hip or the shoulder.
    pub start: DVec3,
    pub middle: DVec3,
    /// The ankle or the wrist.
    pub end: DVec3,
}

impl TwoBones {
    pub fn bones(&self) -> [DVec3; 2] {
        [self.middle - self.start, self.end - self.middle]
    }

    pub fn span(&self) -> f64 {
        self.start.distance(self.end)
    }

    /// The angle between the bones at which they span this distance.
    pub fn bend_at(&self, span: f64) -> f64 {
        let [upper, lower] = self.bones().map(DVec3::length);
        let cosine = (span * span - upper * upper - lower * lower) / (2.0 * upper * lower).max(1e-12);
        cosine.clamp(-1.0, 1.0).acos()
    }

    pub fn span_at(&self, bend: f64) -> f64 {
        let [upper, lower] = self.bones().map(DVec3::length);
        (upper + lower * bend.cos()).hypot(lower * bend.sin())
    }

    /// The rotations, in the same space, to apply to the upper and to the lower bone so that the end is at `target` from
    /// the start, or as near as it gets. The middle joint bends about `hinge`, which has unit length.
    pub fn solve(&self, target: DVec3, hinge: DVec3) -> [DQuat; 2] {
        let [upper, lower] = self.bones();
        let bend = DQuat::from_axis_angle(hinge, extra_bend(upper, lower, hinge, target.length()));
        let swing = arc(upper + bend * lower, target, hinge);
        [swing, swing * bend]
    }
}

/// How far to turn `lower` about the hinge so that the two bones span `distance`: the law of cosines, in its plane.
fn extra_bend(upper: DVec3, lower: DVec3, hinge: DVec3, distance: f64) -> f64 {
    /// A knee or an elbow folds no further than this, unless the clip does so itself.
    const MOST_BEND_DEGREES: f64 = 160.0;
    let [flat_upper, flat_lower] = [upper, lower].map(|bone| bone.reject_from_normalized(hinge));
    let flat_lengths = flat_upper.length() * flat_lower.length();
    if flat_lengths < 1e-12 {
        return 0.0;
    }
    let bend = flat_upper.cross(flat_lower).dot(hinge).atan2(flat_upper.dot(flat_lower));
    let wanted_dot = (distance * distance - upper.length_squared() - lower.length_squared()) / 2.0;
    let cosine = (wanted_dot - upper.dot(hinge) * lower.dot(hinge)) / flat_lengths;
    cosine.clamp(-1.0, 1.0).acos().min(MOST_BEND_DEGREES.to_radians().max(bend.abs())) - bend
}

#[cfg(test)]
mod tests {
    use super::*;

    fn straight_leg(shin: f64) -> TwoBones {
        TwoBones { start: DVec3::ZERO, middle: DVec3::NEG_Y * 0.5, end: DVec3::NEG_Y * (0.5 + shin) }
    }

    #[test]
    fn a_straight_knee_bends_forwards_to_reach_its_target() {
        let target = DVec3::new(0.1, -0.7, 0.0);
        let [thigh, shin] = straight_leg(0.5).solve(target, DVec3::X);
        let knee = thigh * DVec3::NEG_Y * 0.5;
        assert!((knee + shin * DVec3::NEG_Y * 0.5).abs_diff_eq(target, 1e-9));
        assert!(knee.z > 0.3);
    }

    #[test]
    fn a_target_out_of_reach_or_a_bone_of_no_length_gives_a_straight_limb_that_points_at_it() {
        for shin_length in [0.5, 0.0] {
            let [thigh, shin] = straight_leg(shin_length).solve(DVec3::Z * 3.0, DVec3::X);
            assert!((thigh * DVec3::NEG_Y).abs_diff_eq(DVec3::Z, 1e-6) && shin.abs_diff_eq(thigh, 1e-6));
        }
    }
}
