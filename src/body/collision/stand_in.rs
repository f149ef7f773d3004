//! The body that a clip with no mesh is taken to have been made on: a slender adult. Lengths are hips heights.

use super::capsules::{Capsule, Capsules, Point};
use crate::avatar::{Side, Slot};
use crate::body::roles::Body;
use glam::DVec3;

impl Capsules {
    /// Those of its mesh, or else a slender adult's on its skeleton.
    pub fn of(body: &Body) -> Self {
        Self::stored(&body.scene).or_else(|| Self::fitted(body)).unwrap_or_else(|| Self::stand_in(body))
    }

    fn stand_in(body: &Body) -> Self {
        let (unit, mut made) = (body.stature(), Self::default());
        let mut add = |slot: Slot, from: DVec3, to: DVec3, radius: f64| {
            let [from, to] = [from, to].map(|end| (end - body.rest(slot)).to_array());
            made.capsules.push(Capsule { slot, from, to, radius: radius * unit });
        };
        let between = |left: Slot| body.rest(left).midpoint(body.rest(left.mirrored()));
        let (seat, collar) = (between(Slot::LeftUpperLeg), between(Slot::LeftUpperArm));
        let trunk =
            [(Slot::Hips, 0.04, 0.06), (Slot::Spine, 0.3, 0.04), (Slot::Spine, 0.55, 0.04), (Slot::Chest, 0.82, 0.06)];
        for (slot, share, half_width) in trunk {
            let (middle, half) = (seat.lerp(collar, share), DVec3::X * half_width * unit);
            add(slot, middle - half, middle + half, 0.11);
        }
        let head = |up: f64| body.rest(Slot::Head) + DVec3::new(0.0, up, 0.02) * unit;
        add(Slot::Head, head(0.05), head(0.1), 0.095);
        for side in Side::BOTH {
            let ([_, _, forearm, hand], [thigh, shin, foot, toes]) = (side.arm(), side.leg());
            let beyond_wrist = |length: f64| body.rest(hand) + DVec3::X * side.sign() * length * unit;
            add(forearm, body.rest(forearm), body.rest(hand), 0.035);
            add(hand, beyond_wrist(0.03), beyond_wrist(0.15), 0.03);
            add(thigh, body.rest(thigh), body.rest(shin), 0.065);
            add(shin, body.rest(shin), body.rest(foot), 0.045);
            for (slot, forwards) in [(foot, -0.05), (toes, 0.0), (toes, 0.06)] {
                made.points.push(Point { slot, at: [0.0, -body.rest(slot).y, forwards * unit] });
            }
        }
        made
    }
}
