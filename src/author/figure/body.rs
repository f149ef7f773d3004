//! A figure below the neck. The trunk and the shoes are soft; the limbs are rigid capsules that meet in balls.

use super::colour::Paint;
use super::measures::Measures;
use super::shape::{Blend, MeshBuilder, Shape, eased, ramp, steps};
use crate::avatar::{Side, Slot};
use glam::{DMat3, DVec3, FloatExt};
use std::f64::consts::FRAC_PI_2;

const AROUND_TRUNK: usize = 28;
const AROUND_LIMB: usize = 16;
/// Where the shirt ends, from 0 at the crotch to 1 at the collar.
const HEM: f64 = 0.24;

pub(super) fn add(measures: &Measures, builder: &mut MeshBuilder) {
    trunk(measures, builder);
    arms(measures, builder);
    hands(measures, builder);
    legs(measures, builder);
    shoes(measures, builder);
}

/// A point of the trunk's outline at a level, `size` being 1 on the shirt.
fn on_trunk(m: &Measures, &(level, size): &(f64, f64), angle: f64) -> DVec3 {
    let waist = m.hips_width.min(m.chest_width).lerp(m.hips_width * 1.1, 0.3 + 0.7 * m.tummy) * 0.96;
    let width = eased(&[(0.2, m.hips_width * 1.04), (0.46, waist), (0.82, m.chest_width)], level);
    let depth = m.hips_width.midpoint(width) * 0.66.lerp(0.82, m.childness);
    // Below the hem it narrows to the thighs, and hides between them.
    let depth = (m.thigh_radius * 1.05).min(depth).lerp(depth, ramp(-0.05, HEM, level));
    let belly = m.tummy * m.hips_width * 0.17 * eased(&[(0.1, 0.0), (0.4, 1.0), (0.9, 0.0)], level);
    DVec3::new(width * size * angle.sin(), m.level(level), belly + (depth + belly) * size * angle.cos())
}

fn trunk(m: &Measures, builder: &mut MeshBuilder) {
    /// Where the trunk starts to round off towards the collar, and towards the crotch.
    const ROUND_ABOVE: f64 = 0.76;
    const ROUND_BELOW: f64 = 0.17;
    let quarter = || steps(7).map(|share| (share * FRAC_PI_2).sin_cos());
    let mut shirt = vec![(HEM + 0.02, 0.0), (HEM, 0.9), (HEM, 0.975), (HEM + 0.012, 1.0)];
    shirt.extend(steps(10).skip(1).take(9).map(|share| (HEM.lerp(ROUND_ABOVE, share), 1.0)));
    shirt.extend(quarter().map(|(sin, cos)| (ROUND_ABOVE.lerp(1.0, sin), cos)));
    let mut seat: Vec<_> = quarter().rev().map(|(sin, cos)| (ROUND_BELOW * (1.0 - sin), 0.94 * cos)).collect();
    seat.extend([(HEM, 0.94), (HEM + 0.04, 0.9), (HEM + 0.05, 0.0)]);
    let blend = |point: DVec3| -> Blend {
        let between = |low: f64, high: f64| ramp(m.level(low), m.level(high), point.y);
        match between(0.48, 0.76) {
            0.0 => (Slot::Hips, Slot::Spine, between(0.24, 0.5)),
            share => (Slot::Spine, Slot::Chest, share),
        }
    };
    for (paint, rows) in [(Paint::Shirt, shirt), (Paint::Trousers, seat)] {
        builder.add_soft(paint, &Shape::rings(&rows, AROUND_TRUNK, |row, angle| on_trunk(m, row, angle)), blend);
    }
    let [neck, head] = [Slot::Neck, Slot::Head].map(|slot| (m.joint(slot), m.neck_radius));
    builder.add(Paint::Skin, Slot::Neck, &Shape::capsule(neck, head, AROUND_LIMB));
    let collar = DVec3::new(1.3, 0.42, 1.3) * m.neck_radius;
    let upright = DMat3::from_cols(DVec3::X * collar.x, DVec3::Z * collar.z, DVec3::Y * collar.y);
    builder.add(Paint::White, Slot::Chest, &Shape::ball(DVec3::Y * (m.collar - collar.y * 0.3), upright, AROUND_LIMB));
}

fn arms(m: &Measures, builder: &mut MeshBuilder) {
    let [shoulder, upper, lower, hand] = Side::Left.arm();
    let [top, elbow, wrist] = [upper, lower, hand].map(|slot| m.joint(slot));
    let radius = m.arm_radius;
    let sleeve = radius * 1.17;
    let nape = DVec3::new(m.neck_radius * 0.5, m.collar - sleeve * 1.05, 0.0);
    let yoke = Shape::capsule((nape, sleeve), (top, sleeve * 0.96), AROUND_LIMB);
    builder.add_soft_pair(Paint::Shirt, &yoke, |point| (Slot::Chest, shoulder, ramp(nape.x, top.x - sleeve, point.x)));
    let cuff = top.distance(elbow) * 0.56;
    let ball = steps(4).map(|share| (share * FRAC_PI_2).sin_cos()).map(|(sin, cos)| (-sleeve * cos, sleeve * sin));
    let edge = [(cuff - radius * 0.12, sleeve), (cuff, sleeve * 0.93), (cuff, radius * 0.7), (cuff, 0.0)];
    let profile: Vec<_> = ball.chain(edge).collect();
    builder.add_pair(Paint::Shirt, upper, &Shape::turned(top, elbow, &profile, AROUND_LIMB));
    let [top, elbow, wrist] = [(top, radius), (elbow, radius * 0.88), (wrist, radius * 0.7)];
    builder.add_pair(Paint::Skin, upper, &Shape::capsule(top, elbow, AROUND_LIMB));
    builder.add_pair(Paint::Skin, lower, &Shape::capsule(elbow, wrist, AROUND_LIMB));
}

/// Mittens, a little cupped.
fn hands(m: &Measures, builder: &mut MeshBuilder) {
    let (wrist, length) = (m.joint(Slot::LeftHand), m.hand);
    let width = (length * 0.35).max(m.arm_radius * 0.95);
    let thickness = (width * 0.62).max(m.arm_radius * 0.68);
    let half_axes = DMat3::from_cols(DVec3::Y * thickness, DVec3::Z * width, DVec3::X * length * 0.55);
    let cupped = |point: DVec3| wrist + point - DVec3::Y * 0.2 * (point.x - length * 0.3).max(0.0).powi(2) / length;
    let palm = Shape::ball(DVec3::X * length * 0.45, half_axes, AROUND_LIMB).bent(cupped);
    let root = wrist + DVec3::new(length * 0.25, -thickness * 0.1, width * 0.5);
    let tip = wrist + DVec3::new(length * 0.46, -thickness * 0.6, width * 1.2);
    builder.add_pair(Paint::Skin, Slot::LeftHand, &palm);
    builder.add_pair(Paint::Skin, Slot::LeftHand, &Shape::capsule((root, width * 0.42), (tip, width * 0.33), 12));
}

fn legs(m: &Measures, builder: &mut MeshBuilder) {
    let [upper, lower, foot, _] = Side::Left.leg();
    let [hip, knee, ankle] = [upper, lower, foot].map(|slot| m.joint(slot));
    let knee = (knee, (m.thigh_radius * 0.84.lerp(0.9, m.childness)).min(knee.y * 0.8));
    builder.add_pair(Paint::Trousers, upper, &Shape::capsule((hip, m.thigh_radius), knee, AROUND_LIMB));
    builder.add_pair(Paint::Trousers, lower, &Shape::capsule(knee, (ankle, ankle_radius(m)), AROUND_LIMB));
}

fn ankle_radius(m: &Measures) -> f64 {
    (m.thigh_radius * 0.66.lerp(0.74, m.childness)).min(m.ankle * 0.85)
}

/// Level rings, which draw back from the whole sole to the ankle as they rise.
fn shoes(m: &Measures, builder: &mut MeshBuilder) {
    const AROUND: usize = 24;
    let [ankle, toes] = [Slot::LeftFoot, Slot::LeftToes].map(|slot| m.joint(slot));
    let heel = -(m.foot * 0.26).max(ankle_radius(m) * 1.25);
    let (tip, sole) = (m.foot * 0.74, m.ankle * 0.24);
    let width = (m.foot * 0.24).max(ankle_radius(m) * 1.25).min(ankle.x * 0.95);
    let point = |&(y, size, drawn_back): &(f64, f64, f64), angle: f64| {
        let squarish = |t: f64| t.abs().powf(0.85).copysign(t);
        let middle = heel.midpoint(tip) * (1.0 - drawn_back);
        let x = width * squarish(angle.sin()) * (0.96 + 0.06 * angle.cos());
        DVec3::new(ankle.x + x * size, y, middle + (tip - heel) / 2.0 * squarish(angle.cos()) * size)
    };
    let underside = [0.0, 0.3, 0.6, 0.96].map(|size| (0.0, size, 0.0));
    let rim = [(sole * 0.25, 1.0, 0.0), (sole * 0.85, 1.0, 0.0), (sole, 0.95, 0.0), (sole * 1.5, 0.0, 0.0)];
    let dome = steps(7).map(|share| (share * FRAC_PI_2).sin_cos());
    let dome = dome.map(|(sin, cos)| (sole.lerp(m.ankle * 1.4, sin), 0.96 * cos, 0.45 * sin * sin));
    let upper: Vec<_> = [(sole * 1.5, 0.0, 0.0), (sole * 0.8, 0.9, 0.0)].into_iter().chain(dome).collect();
    let give = m.foot * 0.12;
    let blend = |point: DVec3| (Slot::LeftFoot, Slot::LeftToes, ramp(toes.z - give, toes.z + give, point.z));
    builder.add_soft_pair(Paint::White, &Shape::rings(&[underside, rim].concat(), AROUND, point), blend);
    builder.add_soft_pair(Paint::Shoes, &Shape::rings(&upper, AROUND, point), blend);
}
