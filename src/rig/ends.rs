//! Palms down and soles flat: how a hand or a foot is turned, by its knuckles or else by its mesh.

use super::axes::upright_rotation;
use super::extent::Extent;
use super::poses::SlotPose;
use crate::avatar::{PerSlot, Side, Slot};
use crate::scene::Axis;
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

const FEWEST_VERTICES: usize = 24;
/// The step of the searches, which is finer than a hand or a sole is flat.
const STEP_DEGREES: usize = 2;
/// A fist or a ball is less than this many times as wide as it is thick, and shows no palm.
const FLAT_HAND: f64 = 1.5;
/// A hand that is rolled less than this is as its modeller meant it.
const LEAST_ROLL_DEGREES: f64 = 35.0;
/// Palms up would need more than this, and a thumb is too faint a sign for that.
const MOST_ROLL_DEGREES: f64 = 125.0;
/// Two hands whose shapes are rolled further apart than this do not both show a palm.
const MOST_PALM_GAP_DEGREES: f64 = 40.0;
/// Shares of a hand's length from the wrist: where the thumb is, and where the fingers alone are.
const THUMB: (f64, f64) = (0.2, 0.65);
const FINGERS: (f64, f64) = (0.7, 1.0);
/// A vertex within this share of a foot's length of its lowest one touches the floor.
const SOLE_SHARE: f64 = 0.04;
/// The line from the ankle to the toes dips by no more than this.
const STEEPEST_FOOT_DEGREES: usize = 70;

fn span(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
}

/// The turn about X that puts a hand's palm down and its thumb forward. The points are from the wrist, in a frame in
/// which the arm lies along X.
fn palm_roll(points: &[DVec3], outward: f64) -> Option<f64> {
    let length = span(points.iter().map(|point| point.x * outward)).1;
    (points.len() >= FEWEST_VERTICES && length > 0.0).then_some(())?;
    let band = |(from, to): (f64, f64), across: DVec2| {
        let inside = points.iter().filter(|point| (from..=to).contains(&(point.x * outward / length)));
        span(inside.map(|point| point.zy().dot(across)))
    };
    let width = |across: DVec2| {
        let (low, high) = band((THUMB.0, 1.0), across);
        high - low
    };
    let directions = (0..180).step_by(STEP_DEGREES).map(|degrees| DVec2::from_angle(f64::from(degrees).to_radians()));
    // The thinnest way through a hand is sharper than the widest, which a spread thumb pulls aside.
    let (thickness, across) =
        directions.map(|across| (width(across.perp()), across)).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let width = Some(width(across)).filter(|&width| width > FLAT_HAND * thickness)?;
    let ((thumb_low, thumb_high), (low, high)) = (band(THUMB, across), band(FINGERS, across));
    let lead = (thumb_high - high) - (low - thumb_low);
    let by_thumb = (across * lead).to_angle();
    let is_shown = lead.abs() > 0.1 * width && lead.is_finite() && by_thumb.abs().to_degrees() < MOST_ROLL_DEGREES;
    // With no thumb in sight, the hand is taken to be nearer to palm forward than to palm back.
    let angle = if is_shown { by_thumb } else { (across * across.dot(DVec2::new(1.0, 0.4))).to_angle() };
    (angle.abs().to_degrees() > LEAST_ROLL_DEGREES).then_some(-angle)
}

/// The turn about X that lays a foot's longest flat side on the floor. The points are from the ankle, in a frame in which
/// the toes lie along +Z.
fn sole_pitch(points: &[DVec3]) -> Option<f64> {
    let (back, front) = span(points.iter().map(|point| point.z));
    let contact = |pitch: f64| {
        let level = || points.iter().map(|&point| DQuat::from_rotation_x(-pitch) * point);
        let floor = span(level().map(|point| point.y)).0 + SOLE_SHARE * (front - back);
        let (heel, toe) = span(level().filter(|point| point.y <= floor).map(|point| point.z));
        toe - heel
    };
    let pitches = (0..=STEEPEST_FOOT_DEGREES).step_by(STEP_DEGREES).map(|degrees| -(degrees as f64).to_radians());
    let contacts = pitches.filter(|_| points.len() >= FEWEST_VERTICES).map(|pitch| (contact(pitch), pitch));
    contacts.max_by(|a, b| a.0.total_cmp(&b.0)).map(|longest| longest.1)
}

/// The slot's vertices in the frame that it has in the T-pose.
fn points_in_slot(pose: &SlotPose, slot: Slot, bone_from_slot: DQuat, extent: &Extent) -> Vec<DVec3> {
    let (bone, back) =
        (pose.world_from_bone[slot].unwrap_or_default(), (pose.rotation(slot) * bone_from_slot).inverse());
    extent.points.iter().map(|&point| back * bone.transform_vector3(point)).collect()
}

/// A hand whose knuckles do not show its roll gets it from its shape. Hands that disagree may hold something.
pub(super) fn turn_palms_down(
    pose: &SlotPose,
    extents: &PerSlot<Extent>,
    found: &mut PerSlot<Option<DQuat>>,
) -> Option<()> {
    let roll = |side: Side| {
        let hand = Some(side.arm()[3]).filter(|_| knuckle_line(pose, side).is_none())?;
        palm_roll(&points_in_slot(pose, hand, found[hand]?, &extents[hand]), side.sign())
    };
    let rolls = [roll(Side::Left)?, roll(Side::Right)?];
    ((rolls[0] - rolls[1]).abs().to_degrees() < MOST_PALM_GAP_DEGREES).then_some(())?;
    for (side, roll) in Side::BOTH.into_iter().zip(rolls) {
        // A finger is aimed along X, so the roll leaves its aim alone.
        for slot in side.fingers()[1..].iter().flatten().copied().chain([side.arm()[3]]) {
            found[slot] = found[slot].map(|own| own * DQuat::from_rotation_x(roll));
        }
    }
    Some(())
}

/// From the last finger to the index. Bones in the palm may all start at the wrist, and then their next joints serve.
pub(super) fn knuckle_line(pose: &SlotPose, side: Side) -> Option<DVec3> {
    let line = |joint: usize| {
        let mut knuckles = side.fingers().into_iter().skip(1).filter_map(|finger| pose.at[finger[joint]]);
        Some(knuckles.next()? - knuckles.next_back()?).filter(|line| line.length() > 1e-3 * pose.span())
    };
    line(0).or_else(|| line(1))
}

/// A foot that was bound in mid-step is level when its sole is.
pub(super) fn on_its_sole(pose: &SlotPose, foot: Slot, extent: &Extent) -> Option<DQuat> {
    let middle = pose.world_from_bone[foot]?.transform_vector3(extent.points.iter().sum());
    let toes =
        pose.at.first(foot.onward()).zip(pose.at[foot]).map_or(middle, |(toes, ankle)| toes - ankle).try_normalize()?;
    // An ankle bends about one of its bone's own axes.
    let (bone, left) = (pose.rotation(foot), pose.stance?.left.reject_from_normalized(toes));
    let left = (bone * Axis::nearest(bone.inverse() * left).vector()).reject_from_normalized(toes).try_normalize()?;
    let aimed = bone.inverse() * upright_rotation(toes.cross(left), toes).inverse();
    Some(aimed * DQuat::from_rotation_x(sole_pitch(&points_in_slot(pose, foot, aimed, extent))?))
}

/// Turning a palm down twists the wrist; the forearm takes half, so that neither joint pinches.
pub(super) fn share_wrist_roll(pose: &SlotPose, side: Side, found: &mut PerSlot<Option<DQuat>>) -> Option<()> {
    let [_, _, forearm, hand] = side.arm();
    let wrist = (pose.rotation(forearm) * found[forearm]?).inverse() * pose.rotation(hand) * found[hand]?;
    let roll = 2.0 * (wrist.x * wrist.w.signum()).atan2(wrist.w.abs());
    found[forearm] = Some(found[forearm]? * DQuat::from_rotation_x(roll / 2.0));
    Some(())
}
