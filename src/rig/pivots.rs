//! Slots that turn about another point than their bone's joint, because the joint is plainly not where the body bends.
//!
//! The bone's own clips play as before: its slot is keyed to carry the vertices where the bone would.

use crate::avatar::{BoneMap, Bones, PerSlot, Side, Slot, Stance};
use crate::scene::NodeId;
use glam::DVec3;

/// Hips this share of the way down the legs are a root bone, and hips this share of the way up the back are a chest.
const LOW_HIPS_SHARE: f64 = 0.6;
const HIGH_HIPS_SHARE: f64 = 0.85;
/// A knee this share of the leg's span beyond the hip, seen from the ankle, is in the wrong place.
const HIGH_KNEE_SHARE: f64 = 0.05;
/// An upper arm this far from the line of a straight arm's mesh starts outside the arm.
const ASTRAY_DEGREES: f64 = 28.0;
/// A thigh is thicker than its knee, so a sound hip joint is more than half a knee's thickness inside the body. One that
/// is less deep than this share matters if the thigh also slants by as much.
const AT_THE_SURFACE: f64 = 0.45;
const SLANT_DEGREES: f64 = 12.0;
/// The share of an upper arm, from its elbow, whose vertices are the arm's and not the trunk's.
const LIMB_SHARE: f64 = 0.7;
const FEWEST_VERTICES: usize = 12;

#[derive(Clone, Debug, Default)]
pub(super) struct Pivots {
    /// In bind space, for each slot that has moved.
    pub at: PerSlot<Option<DVec3>>,
    /// What was wrong with the rig.
    pub faults: Vec<(Slot, String)>,
}

impl Pivots {
    pub fn of(bones: &Bones, map: &BoneMap, followed: &[Option<Slot>]) -> Self {
        let mut pivots = Self::default();
        if bones.is_bind_pose && bones.is_weighted {
            Side::BOTH.into_iter().for_each(|side| _ = pivots.lower_knee(bones, map, side));
            pivots.centre_hips(bones, map, followed);
            pivots.centre_shoulders(bones, map, followed);
        }
        pivots.seat_hips(bones, map);
        pivots
    }

    fn place(&self, bones: &Bones, map: &BoneMap, slot: Slot) -> Option<DVec3> {
        self.at[slot].or(map[slot].map(|bone| bones.at[bone.0]))
    }

    /// The only bone that carries the legs may be a root on the floor, or a trunk that starts at the shoulders.
    fn seat_hips(&mut self, bones: &Bones, map: &BoneMap) -> Option<()> {
        let thighs =
            self.place(bones, map, Slot::LeftUpperLeg)?.midpoint(self.place(bones, map, Slot::RightUpperLeg)?);
        let foot = |side: Side| self.place(bones, map, side.leg()[2]).or_else(|| Some(bones.leg_end(map, side)?.1));
        let legs = foot(Side::Left)?.midpoint(foot(Side::Right)?) - thighs;
        let hips = self.place(bones, map, Slot::Hips)? - thighs;
        let is_along = |line: DVec3, share: f64| hips.dot(line) > share * line.length_squared();
        let shoulders = || {
            Some(self.place(bones, map, Slot::LeftUpperArm)?.midpoint(self.place(bones, map, Slot::RightUpperArm)?))
        };
        (is_along(legs, LOW_HIPS_SHARE)
            || shoulders().is_some_and(|shoulders| is_along(shoulders - thighs, HIGH_HIPS_SHARE)))
        .then(|| self.at[Slot::Hips] = Some(thighs))
    }

    fn lower_knee(&mut self, bones: &Bones, map: &BoneMap, side: Side) -> Option<()> {
        let [hip, knee, ankle, _] = side.leg().map(|slot| self.place(bones, map, slot));
        let (hip, knee, ankle) = (hip?, knee?, ankle?);
        let is_above = (hip - knee).dot(ankle - hip) > HIGH_KNEE_SHARE * hip.distance_squared(ankle);
        // In the deepest squat the ankle is nearer to the hip than the knee is.
        (is_above && hip.distance(ankle) > hip.distance(knee)).then_some(())?;
        self.at[side.leg()[1]] = Some(hip.midpoint(ankle));
        self.faults.push((side.leg()[1], format!("the {} knee is above the hip", side.word())));
        Some(())
    }

    /// Where the hip joints are in the belly's skin, standing the thigh bones upright would slant the legs.
    fn centre_hips(&mut self, bones: &Bones, map: &BoneMap, followed: &[Option<Slot>]) -> Option<()> {
        let stance = Stance::bound(bones, map)?;
        let shift = |side: Side| {
            let [thigh, shin, ..] = side.leg();
            let (hip, knee) = (self.place(bones, map, thigh)?, self.place(bones, map, shin)?);
            // How far the mesh goes behind a joint and in front of it, at its height.
            let depths = |joint: DVec3, slots: [Slot; 2]| {
                let own =
                    bones.sample.iter().filter(|vertex| followed[vertex.1.0].is_some_and(|slot| slots.contains(&slot)));
                let level = own
                    .map(|vertex| vertex.0 - joint)
                    .filter(|offset| offset.dot(stance.up).abs() < 0.25 * hip.distance(knee));
                let leads: Vec<_> = level.map(|offset| offset.dot(stance.forward())).collect();
                let ends = leads.iter().fold([f64::MIN; 2], |[back, front], &lead| [back.max(-lead), front.max(lead)]);
                (leads.len() >= FEWEST_VERTICES).then_some(ends)
            };
            let (at_hip, at_knee) = (depths(hip, [Slot::Hips, thigh])?, depths(knee, [thigh, shin])?);
            let lead = (hip - knee).dot(stance.forward());
            let is_at_the_surface = at_hip[1] < AT_THE_SURFACE * 2.0 * at_knee[0].min(at_knee[1]);
            let slants = lead > SLANT_DEGREES.to_radians().sin() * hip.distance(knee);
            (is_at_the_surface && slants).then(|| -lead * stance.forward())
        };
        let shift = shift(Side::Left)?.midpoint(shift(Side::Right)?);
        for slot in [Slot::Hips, Slot::LeftUpperLeg, Slot::RightUpperLeg] {
            self.at[slot] = self.place(bones, map, slot).map(|at| at + shift);
        }
        self.faults.push((Slot::Hips, "the hip joints are at the front of the belly".into()));
        Some(())
    }

    /// Where a straight arm's skeleton is bent, straightening the skeleton would bend the arm. Both sides must show it,
    /// since a sleeve or a shield may sway one.
    fn centre_shoulders(&mut self, bones: &Bones, map: &BoneMap, followed: &[Option<Slot>]) -> Option<()> {
        let start = |side: Side| {
            let [_, shoulder, elbow, wrist] = side.arm().map(|slot| self.place(bones, map, slot));
            let (bone, elbow, straight) = (shoulder? - elbow?, elbow?, (elbow? - wrist?).try_normalize()?);
            let is_arm = |vertex: &&(DVec3, NodeId)| {
                followed[vertex.1.0] == Some(side.arm()[1]) && vertex.0.distance(elbow) < LIMB_SHARE * bone.length()
            };
            let offsets: Vec<_> = bones.sample.iter().filter(is_arm).map(|vertex| vertex.0 - elbow).collect();
            let mesh = offsets.iter().sum::<DVec3>().try_normalize().filter(|_| offsets.len() >= FEWEST_VERTICES)?;
            let astray = bone.angle_between(mesh).min(bone.angle_between(straight));
            let is_astray = astray.to_degrees() > ASTRAY_DEGREES && mesh.angle_between(straight) < 0.6 * astray;
            is_astray.then_some(elbow + bone.project_onto(mesh + straight).clamp_length_max(elbow.distance(wrist?)))
        };
        (self.at[Slot::LeftUpperArm], self.at[Slot::RightUpperArm]) =
            (Some(start(Side::Left)?), Some(start(Side::Right)?));
        self.faults.push((Slot::LeftUpperArm, "the shoulder joints are not in line with the arms".into()));
        Some(())
    }
}
