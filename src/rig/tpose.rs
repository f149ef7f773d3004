//! How each slot is turned away from the T-pose when its bone is as it was bound.
//!
//! With a bind pose, that one pose decides. With none, every moment of the clips gives an estimate in the bone's own
//! frame, and the estimates are averaged, the telling ones counting most: a bent knee, a foot on the floor.

use super::axes::upright_rotation;
use super::ends::{knuckle_line, on_its_sole, share_wrist_roll, turn_palms_down};
use super::extent::Extent;
use super::poses::{Shape, SlotPose, SourcePoses};
use crate::avatar::{PerSlot, Side, Slot};
use crate::scene::{Axis, arc};
use glam::{DQuat, DVec3};

/// Below the first bend a limb's plane is noise. From the second it decides the limb's roll alone.
const BEND_DEGREES: (f64, f64) = (15.0, 35.0);
/// A bound limb that seems rolled further than this is bent sideways, as a bow leg is.
const MOST_LEG_ROLL_DEGREES: f64 = 60.0;
const MOST_ARM_ROLL_DEGREES: f64 = 100.0;
/// Knuckles that turn a hand further than this from its forearm are in the wrong order.
const MOST_WRIST_DEGREES: f64 = 125.0;

/// An estimate this near to a bone's own axes is taken to be them.
const SNAP_DEGREES: f64 = 25.0;
/// With its legs straight, a body whose head is further than this in front of its ankles would topple.
const MOST_LEAN_DEGREES: f64 = 18.0;
/// The weight of an estimate that is only better than none.
const FAINT: f64 = 1e-6;

/// Where a slot points in the T-pose, if it is aimed.
pub(super) fn t_pose_direction(slot: Slot) -> Option<DVec3> {
    let out = slot.side()?.sign();
    match slot.on_left() {
        Slot::LeftUpperLeg | Slot::LeftLowerLeg => Some(DVec3::NEG_Y),
        Slot::LeftThumbMetacarpal | Slot::LeftThumbProximal | Slot::LeftThumbDistal => {
            Some(DVec3::new(out, 0.0, 1.0).normalize())
        }
        Slot::LeftShoulder => None,
        _ => slot.is_in_arm().then_some(DVec3::X * out),
    }
}

/// Each mapped slot's rotation in its bone's frame. `poses` are upright.
pub(super) fn bone_from_slot(
    body: &SourcePoses,
    poses: &[SlotPose],
    extents: &PerSlot<Extent>,
) -> PerSlot<Option<DQuat>> {
    let mut found = PerSlot::<Option<DQuat>>::default();
    let floor = poses.iter().flat_map(|pose| Side::BOTH.map(|side| pose.at[side.leg()[2]])).flatten();
    let floor = floor.map(|ankle| ankle.y).fold(f64::INFINITY, f64::min);
    for (slot, _) in body.drivers.set() {
        let estimate = |pose: &SlotPose| {
            let moment = Moment { pose, found: &found, extents, shape: body.shape, floor };
            let (rotation, weight) = moment.estimate(slot);
            (pose.rotation(slot).inverse() * rotation, weight)
        };
        let mean = mean(poses.iter().map(estimate).collect());
        let has_no_landmarks = body.shape == Shape::Estimated && matches!(slot, Slot::Neck | Slot::Head);
        found[slot] = Some(if has_no_landmarks { snapped(mean) } else { mean });
        if body.shape == Shape::Posed && slot.on_left() == Slot::LeftFoot {
            found[slot] = on_its_sole(&body.bound, slot, &extents[slot]).or(found[slot]);
        }
    }
    turn_palms_down(&poses[0], extents, &mut found);
    if body.shape.is_shown() {
        Side::BOTH.into_iter().for_each(|side| _ = share_wrist_roll(&poses[0], side, &mut found));
    }
    found
}

fn mean(estimates: Vec<(DQuat, f64)>) -> DQuat {
    let best = estimates.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(DQuat::IDENTITY, |best| best.0);
    let aligned = estimates.iter().map(|&(rotation, weight)| rotation * weight.copysign(rotation.dot(best)));
    Some(aligned.fold(best * FAINT, |sum, rotation| sum + rotation).normalize())
        .filter(|mean| mean.is_finite())
        .unwrap_or(best)
}

fn snapped(bone_from_slot: DQuat) -> DQuat {
    let up = Axis::nearest(bone_from_slot * DVec3::Y);
    let square = upright_rotation(up.vector(), up.nearest_across(bone_from_slot * DVec3::Z).vector()).inverse();
    if square.angle_between(bone_from_slot).to_degrees() < SNAP_DEGREES { square } else { bone_from_slot }
}

struct Moment<'a> {
    pose: &'a SlotPose,
    found: &'a PerSlot<Option<DQuat>>,
    extents: &'a PerSlot<Extent>,
    shape: Shape,
    /// The height of the lowest ankle in any moment.
    floor: f64,
}

impl Moment<'_> {
    /// The slot's rotation at this moment, and how telling the moment is.
    fn estimate(&self, slot: Slot) -> (DQuat, f64) {
        let inherited = slot.ancestors().find_map(|above| Some(self.pose.rotation(above) * self.found[above]?));
        let inherited = inherited.unwrap_or(DQuat::IDENTITY);
        match slot.on_left() {
            Slot::LeftUpperArm | Slot::LeftUpperLeg => self.upper_limb(slot, inherited),
            Slot::LeftHand => (self.hand(slot, inherited).unwrap_or(inherited), 1.0),
            Slot::LeftLowerArm if self.pose.at.first(slot.onward()).is_none() => {
                let aimed = self.aimed(slot, inherited);
                (self.rolled_to_knuckles(slot, aimed).unwrap_or(aimed), 1.0)
            }
            _ if t_pose_direction(slot).is_some() => (self.aimed(slot, inherited), 1.0),
            Slot::LeftFoot | Slot::LeftToes if self.shape.is_shown() => (DQuat::IDENTITY, 1.0),
            Slot::Hips if self.shape.is_shown() => (DQuat::from_rotation_x(self.overbalance().unwrap_or(0.0)), 1.0),
            _ if self.shape.is_shown() => (inherited, 1.0),
            _ if self.shape == Shape::Posed && Slot::TRUNK.contains(&slot) => {
                self.as_it_stands(slot).unwrap_or((inherited, FAINT))
            }
            Slot::LeftShoulder | Slot::LeftToes if self.shape == Shape::Posed => (inherited, 1.0),
            Slot::Hips | Slot::Spine | Slot::Chest => (self.trunk(slot, inherited).unwrap_or(inherited), 1.0),
            Slot::LeftShoulder => (self.collar(slot, inherited).unwrap_or(inherited), 1.0),
            Slot::LeftFoot => self.foot(slot, inherited).unwrap_or((inherited, FAINT)),
            Slot::LeftToes => (inherited, slot.parent().and_then(|foot| self.flatness(foot)).unwrap_or(FAINT)),
            _ => (inherited, 1.0),
        }
    }

    /// How far the trunk tips back at the hips, as one piece, once the crouch that balanced it is gone.
    fn overbalance(&self) -> Option<f64> {
        let [thigh, knee, ankle, _] = Side::Left.leg().map(|slot| self.pose.at[slot]);
        let leg = thigh?.distance(knee?) + knee?.distance(ankle?);
        let (hips, most) = (self.pose.at[Slot::Hips]?, MOST_LEAN_DEGREES.to_radians());
        let (head, foot) = (self.pose.at[Slot::Head]? - hips, thigh? - hips);
        let lean = |tip: f64| {
            let line = DQuat::from_rotation_x(-tip) * (head - foot) + DVec3::Y * leg;
            line.z.atan2(line.y)
        };
        // Further than this, the body is on all fours and stays so.
        (0..=160).map(|quarter| (f64::from(quarter) / 4.0).to_radians()).find(|&tip| lean(tip) <= most)
    }

    /// From the slot's joint to the next joint of its chain, or else to the bone's end.
    fn along(&self, slot: Slot) -> Option<DVec3> {
        let end = self.pose.at.first(slot.onward().filter(|next| next.on_left() != Slot::LeftToes));
        let along = end.map(|end| Some(end - self.pose.at[slot]?)).unwrap_or_else(|| self.along_last_bone(slot));
        along.filter(|along| along.try_normalize().is_some())
    }

    /// The last bone's end may be no more than the middle of a block, so a bound limb that is nearly square is square.
    fn along_last_bone(&self, slot: Slot) -> Option<DVec3> {
        let along = self.pose.world_from_bone[slot]?.transform_vector3(self.extents[slot].tip?);
        let square = if slot.is_in_arm() { Axis::nearest(along).vector() } else { DVec3::NEG_Y };
        let is_near = square.angle_between(along).to_degrees() < SNAP_DEGREES && !self.extents[slot].ends_at_a_joint;
        let is_square = !slot.is_in_arm() || is_near;
        Some(if self.shape.is_shown() && !slot.is_extra() && is_square { square * along.length() } else { along })
    }

    fn aimed(&self, slot: Slot, inherited: DQuat) -> DQuat {
        let (Some(direction), Some(along)) = (t_pose_direction(slot), self.along(slot)) else { return inherited };
        let is_last_phalanx = slot.is_extra() && self.pose.at.first(slot.onward()).is_none();
        // A fingertip with no marker is no more than a guess from a few vertices.
        if is_last_phalanx
            && !self.extents[slot].ends_at_a_joint
            && along.angle_between(inherited * direction).to_degrees() > 60.0
        {
            return inherited;
        }
        arc(inherited * direction, along, inherited * DVec3::Z) * inherited
    }

    /// Aimed, and rolled so that the knee bends backwards or the elbow forwards.
    fn upper_limb(&self, slot: Slot, inherited: DQuat) -> (DQuat, f64) {
        let aimed = self.aimed(slot, inherited);
        let lower = slot.onward().next().filter(|&lower| self.pose.at.first(lower.onward()).is_some());
        let (Some(upper), Some(lower)) = (self.along(slot), lower.and_then(|lower| self.along(lower))) else {
            return (aimed, FAINT);
        };
        let (axis, bend) = (upper.normalize(), upper.angle_between(lower).to_degrees());
        let (sign, most) = if slot.is_in_arm() { (1.0, MOST_ARM_ROLL_DEGREES) } else { (-1.0, MOST_LEG_ROLL_DEGREES) };
        let (wanted, bent) = (aimed * DVec3::Z * sign, lower.reject_from_normalized(axis));
        let roll = wanted.cross(bent).dot(axis).atan2(wanted.dot(bent));
        let ramp = ((bend - BEND_DEGREES.0) / (BEND_DEGREES.1 - BEND_DEGREES.0)).clamp(0.0, 1.0);
        let is_sound = roll.abs().to_degrees() < most && lower.length() > 0.3 * upper.length();
        let share = if is_sound || !self.shape.is_shown() { ramp * ramp * (3.0 - 2.0 * ramp) } else { 0.0 };
        (DQuat::from_axis_angle(axis, roll * share) * aimed, FAINT + (share * bend.min(90.0) / 90.0).powi(4))
    }

    /// Along the middle of the knuckles, with the index finger's in front.
    fn hand(&self, slot: Slot, inherited: DQuat) -> Option<DQuat> {
        let side = slot.side()?;
        let knuckles: Vec<_> = side.fingers()[1..].iter().filter_map(|finger| self.pose.at[finger[0]]).collect();
        let middle =
            self.pose.at[side.fingers()[2][0]].unwrap_or(knuckles.iter().sum::<DVec3>() / knuckles.len() as f64);
        let along = Some(middle - self.pose.at[slot]?).filter(|along| along.length() > 1e-3 * self.pose.span());
        let x = along.map_or(inherited * DVec3::X, |along| along.normalize() * side.sign());
        let forward = knuckle_line(self.pose, side)?.reject_from_normalized(x).try_normalize()?;
        let hand = upright_rotation(forward.cross(x), forward).inverse();
        (hand.angle_between(inherited).to_degrees() < MOST_WRIST_DEGREES).then_some(hand)
    }

    /// A forearm that carries the fingers itself.
    fn rolled_to_knuckles(&self, slot: Slot, aimed: DQuat) -> Option<DQuat> {
        let line = aimed.inverse() * knuckle_line(self.pose, slot.side()?)?;
        let roll = -line.y.atan2(line.z);
        (roll.abs().to_degrees() < MOST_WRIST_DEGREES).then(|| aimed * DQuat::from_rotation_x(roll))
    }

    /// As far bowed as it is now, and neither turned nor tilted. An upright moment counts most.
    fn as_it_stands(&self, slot: Slot) -> Option<(DQuat, f64)> {
        let (stance, bone) = (self.pose.stance?, self.pose.rotation(slot));
        let pair = if slot == Slot::Hips { Slot::LeftUpperLeg } else { Slot::LeftUpperArm };
        let across =
            self.pose.at[pair].zip(self.pose.at[pair.mirrored()]).map_or(stance.left, |(left, right)| left - right);
        let axis = bone * Axis::nearest(bone.inverse() * across).vector();
        let left =
            if axis.angle_between(across).to_degrees() < 1.5 * SNAP_DEGREES { axis } else { across.try_normalize()? };
        let forward = left.cross(DVec3::Y).try_normalize()?;
        Some((upright_rotation(forward.cross(left), forward).inverse(), FAINT + stance.up.y.max(0.0).powi(16)))
    }

    /// Upright along the spine, and square to the thighs or the shoulders.
    fn trunk(&self, slot: Slot, inherited: DQuat) -> Option<DQuat> {
        let at = &self.pose.at;
        let pair = |limb: &[Slot]| limb.iter().find_map(|&left| Some((at[left]?, at[left.mirrored()]?)));
        let pair = match slot {
            Slot::Hips => pair(&Side::Left.leg()),
            Slot::Chest => pair(&Side::Left.arm()[1..]),
            _ => None,
        };
        let base = pair.filter(|_| slot == Slot::Hips).map_or(at[slot]?, |(left, right)| left.midpoint(right));
        let least = 0.05 * self.pose.stance?.length;
        let up = slot.onward().filter_map(|next| Some(at[next]? - base)).find(|up| up.length() > least)?.normalize();
        let left = pair.map_or(inherited * DVec3::X, |(left, right)| left - right);
        // Arms swing and shrug, so the bone's own axis is steadier than the line between them.
        let bone = self.pose.rotation(slot);
        let axis = bone * Axis::nearest(bone.inverse() * left).vector();
        let left = if slot != Slot::Hips && axis.angle_between(left).to_degrees() < SNAP_DEGREES { axis } else { left };
        let left = left.try_normalize()?;
        let forward = left.cross(up).try_normalize()?;
        Some(upright_rotation(forward.cross(left), forward).inverse())
    }

    /// Collar bones slope a little, down and back.
    fn collar(&self, slot: Slot, inherited: DQuat) -> Option<DQuat> {
        let relaxed = DVec3::new(slot.side()?.sign(), -0.15, -0.1);
        Some(arc(inherited * relaxed, self.along(slot)?, inherited * DVec3::Z) * inherited)
    }

    /// Level, and pointing where the toes do.
    fn foot(&self, slot: Slot, inherited: DQuat) -> Option<(DQuat, f64)> {
        let toes = || Some(self.pose.at.first(slot.onward())? - self.pose.at[slot]?);
        let level = |direction: DVec3| direction.with_y(0.0).try_normalize();
        let forward = toes().and_then(level).or(level(inherited * DVec3::Z))?;
        Some((upright_rotation(DVec3::Y, forward).inverse(), self.flatness(slot)?))
    }

    /// How surely the foot is flat: it is near the floor, under an upright shin.
    fn flatness(&self, foot: Slot) -> Option<f64> {
        let ankle = self.pose.at[foot]?;
        let shin = (self.pose.at.first(foot.ancestors())? - ankle).try_normalize()?;
        let lift = (ankle.y - self.floor) / (0.02 * self.pose.stance?.length);
        Some(FAINT * FAINT + shin.y.max(0.0).powi(16) / (1.0 + lift.powi(4)))
    }
}
