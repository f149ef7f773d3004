//! Rotations as Euler angles, which are all that FBX keys.

use crate::scene::{Interpolate, STEP_SECONDS, Track};
use glam::{DQuat, DVec3, EulerRot};

/// FBX's orders, by their numbers in a file. The first axis is turned about first.
const ORDERS: [(EulerRot, [usize; 3]); 6] = [
    (EulerRot::XYZEx, [0, 1, 2]),
    (EulerRot::XZYEx, [0, 2, 1]),
    (EulerRot::YZXEx, [1, 2, 0]),
    (EulerRot::YXZEx, [1, 0, 2]),
    (EulerRot::ZXYEx, [2, 0, 1]),
    (EulerRot::ZYXEx, [2, 1, 0]),
];
/// Up to this middle angle, the other two change at most three times as fast as the joint turns.
const SAFE_MIDDLE_DEGREES: f64 = 70.0;
/// How far a straight line in angles may stray from the arc between two keys: 0.2 mm at an arm's length of 1 m.
const MOST_STRAY_RADIANS: f64 = 2e-4;
/// Blender makes quaternions of the keys and blends those in a straight line, which is 0.005° off over this angle.
const WIDEST_STEP_DEGREES: f64 = 15.0;
/// Beside the gimbal lock no line is near enough, so the halving must end.
const MOST_HALVINGS: u32 = 10;

#[derive(Clone, Copy, Default)]
pub(super) struct RotationOrder(pub usize);

impl RotationOrder {
    /// XYZ, unless that comes near to its gimbal lock, as a bending elbow does. Then it is the one that stays furthest.
    pub fn for_rotations(rotations: impl Iterator<Item = DQuat> + Clone) -> Self {
        let middle = |order: usize| {
            rotations.clone().map(|rotation| rotation.to_euler(ORDERS[order].0).1.abs()).fold(0.0, f64::max)
        };
        if middle(0).to_degrees() < SAFE_MIDDLE_DEGREES {
            return Self(0);
        }
        let by_order = (0..ORDERS.len()).map(|order| (middle(order), order));
        Self(by_order.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1))
    }

    /// The degrees about X, Y and Z. Of the many that give the rotation, they are the nearest to `last`.
    pub fn angles(self, rotation: DQuat, last: DVec3) -> DVec3 {
        let (order, axes) = ORDERS[self.0];
        let [first, middle, third] = <[f64; 3]>::from(rotation.normalize().to_euler(order)).map(f64::to_degrees);
        let unwound = |in_order: [f64; 3]| {
            let mut angles = DVec3::ZERO;
            axes.into_iter().zip(in_order).for_each(|(axis, angle)| angles[axis] = angle);
            angles + ((last - angles) / 360.0).round() * 360.0
        };
        let [one, other] = [[first, middle, third], [first + 180.0, 180.0 - middle, third + 180.0]].map(unwound);
        if one.distance_squared(last) <= other.distance_squared(last) { one } else { other }
    }

    fn rotation(self, angles: DVec3) -> DQuat {
        let (order, axes) = ORDERS[self.0];
        let [first, middle, third] = axes.map(|axis| angles[axis].to_radians());
        DQuat::from_euler(order, first, middle, third)
    }

    /// The angles at the track's keys, and if `adds_keys` at as many more as a straight line between them needs.
    pub fn curve(self, track: &Track<DQuat>, adds_keys: bool) -> Track<DVec3> {
        let mut last = (track.times[0], self.angles(track.values[0], DVec3::ZERO));
        let mut keys = vec![last];
        for (times, ends) in track.times.windows(2).zip(track.values.windows(2)) {
            let is_step = times[1] - times[0] < 2.0 * STEP_SECONDS;
            let at = |time: f64| ends[0].mix(&ends[1], (time - times[0]) / (times[1] - times[0]));
            let mut ahead = vec![(times[1], if adds_keys && !is_step { MOST_HALVINGS } else { 0 })];
            while let Some((time, halvings)) = ahead.pop() {
                let next = (time, self.angles(at(time), last.1));
                let strays = |share: f64| {
                    let on_the_arc = at(last.0 + (time - last.0) * share);
                    self.rotation(last.1.lerp(next.1, share)).gap(&on_the_arc) > MOST_STRAY_RADIANS
                };
                let is_wide = || at(last.0).gap(&at(time)).to_degrees() > WIDEST_STEP_DEGREES;
                if halvings > 0 && ([0.5, 0.25].into_iter().any(strays) || is_wide()) {
                    ahead.extend([(time, halvings - 1), (last.0.midpoint(time), halvings - 1)]);
                } else {
                    keys.push(next);
                    last = next;
                }
            }
        }
        keys.into_iter().collect()
    }
}
