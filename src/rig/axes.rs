//! Which way is up and which is forward, from the body, because headers lie.

use super::poses::{MappedScene, Shape, SlotPose, SourcePoses};
use crate::avatar::{Side, Slot};
use crate::scene::{Axis, Header};
use crate::{Warning, WarningKind};
use glam::{DMat3, DQuat, DVec3};

/// A body within this angle of an axis stands along it.
const STANDING_DEGREES: f64 = 40.0;
/// A fighter's stance turns this far from where the character faces.
const STANCE_DEGREES: f64 = 62.0;
/// An auto-rigged skeleton may be this far off square in a body that is square.
const SQUARE_DEGREES: f64 = 7.0;

/// Turns `up` to +Y and `forward` to +Z.
pub(super) fn upright_rotation(up: DVec3, forward: DVec3) -> DQuat {
    DQuat::from_mat3(&DMat3::from_cols(up.cross(forward), up, forward)).inverse().normalize()
}

fn is_within(a: DVec3, b: DVec3, degrees: f64) -> bool {
    a.dot(b) > degrees.to_radians().cos()
}

impl SlotPose {
    fn stands_along(&self, up: Axis) -> bool {
        self.stance.is_some_and(|stance| is_within(stance.up, up.vector(), STANDING_DEGREES))
    }

    /// The height of the lowest of these joints, in lengths of the body.
    fn lowest(&self, slots: impl Iterator<Item = Slot>, up: Axis) -> f64 {
        let length = self.stance.map_or(f64::NAN, |stance| stance.length);
        slots
            .filter_map(|slot| self.grounded[slot])
            .map(|at| at.dot(up.vector()) / length)
            .fold(f64::INFINITY, f64::min)
    }

    fn stands_on_floor(&self, up: Axis) -> bool {
        self.stands_along(up) && self.lowest(Side::BOTH.into_iter().flat_map(Side::leg), up).abs() < 0.15
    }

    fn lies_on_floor(&self, up: Axis) -> bool {
        let lowest = self.lowest(Slot::core().iter().copied(), up);
        (-0.04..0.15).contains(&lowest) && self.lowest([Slot::Hips].into_iter(), up) > 0.03
    }
}

/// Up in file space. A clip may swim, crawl or lie dead, so standing on a floor counts for more than standing.
pub(super) fn find_up(body: &SourcePoses) -> Axis {
    let declared = body.source.scene.header.up();
    let Some(at_rest) = body.rest.stance.filter(|_| body.source.stands).map(|stance| Axis::nearest(stance.up)) else {
        return declared;
    };
    let moments = &body.moments;
    let made = body.rests_as_bound().then_some(at_rest);
    let any = |test: fn(&SlotPose, Axis) -> bool, up: Axis| moments.iter().any(|moment| test(moment, up));
    let standing = |up: Axis| moments.iter().filter(|moment| moment.stands_along(up)).count();
    if moments.is_empty() {
        return at_rest;
    }
    (made.into_iter().chain([declared]).find(|&up| any(SlotPose::stands_on_floor, up)))
        .or(made.filter(|&up| any(SlotPose::stands_along, up)))
        .or(Some(declared).filter(|&up| moments.iter().all(|moment| moment.lies_on_floor(up))))
        .or_else(|| {
            Axis::ALL.into_iter().filter(|&up| any(SlotPose::stands_on_floor, up)).max_by_key(|&up| standing(up))
        })
        .or(made.filter(|&up| up == declared))
        .or_else(|| Axis::ALL.into_iter().filter(|&up| standing(up) > 0).max_by_key(|&up| standing(up)))
        .unwrap_or(at_rest)
}

/// Forward in file space, at a right angle to `up`.
pub(super) fn find_forward(body: &SourcePoses, up: Axis) -> Axis {
    let facing = |pose: &SlotPose| pose.stance.map_or(DVec3::ZERO, |stance| stance.left.cross(up.vector()));
    if body.rests_as_bound() && body.rest.stands_along(up) {
        return up.nearest_across(facing(&body.rest));
    }
    let starts: DVec3 = body.moments.iter().filter(|moment| moment.starts_clip).map(facing).sum();
    let declared = body.source.scene.header.forward();
    match starts.try_normalize().or(facing(&body.rest).try_normalize()) {
        Some(facing) if !is_within(facing, declared.vector(), STANCE_DEGREES) => up.nearest_across(facing),
        _ => up.nearest_across(declared.vector()),
    }
}

/// Turns bind space upright. Up snaps to an axis that the body was modelled along, since real bodies lean.
pub(super) fn upright_from_bind(body: &SourcePoses, world_from_file: DQuat) -> DQuat {
    let MappedScene { avatar, stands, bind, .. } = body.source;
    let is_told = avatar.up.is_some() || !stands;
    let Some(stance) = body.bound.stance.filter(|_| body.shape == Shape::Bound && !(is_told && bind.is_rest)) else {
        return world_from_file;
    };
    let off_axis = |direction: DVec3| direction.angle_between(Axis::nearest(direction).vector()).to_degrees();
    let misfit = |rotation: &DQuat| {
        (off_axis(*rotation * stance.left) - SQUARE_DEGREES).max(0.0)
            + (off_axis(*rotation * stance.up) - 30.0).max(0.0)
    };
    let modelled = bind.modelled_from_bind.iter().copied().min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
    let modelled = modelled.unwrap_or(DQuat::IDENTITY);
    let (left, up) = (modelled * stance.left, Axis::nearest(modelled * stance.up).vector());
    let is_level = left.dot(up).abs() < SQUARE_DEGREES.to_radians().sin();
    let up = if is_level { up } else { up.reject_from(left).normalize_or(up) };
    let forward = left.cross(up).normalize_or(up.any_orthonormal_vector());
    let is_square = is_level && off_axis(forward) < SQUARE_DEGREES;
    upright_rotation(up, if is_square { Axis::nearest(forward).vector() } else { forward }) * modelled
}

/// What was wrong with the declared axes, in plain words.
pub(super) fn explain(header: &Header, up: Axis, forward: Axis) -> Option<Warning> {
    let seen = |axis: Axis| Axis::nearest(header.upright_from_file * axis.vector());
    let fault = match (seen(up), seen(forward)) {
        (Axis::PosY, Axis::PosZ) => return None,
        (Axis::PosY, Axis::NegZ) => "faced backwards, and is turned round",
        (Axis::PosY, _) => "faced sideways, and is turned to the front",
        (Axis::NegY, _) => "was upside down, and is stood on its feet",
        (_, Axis::PosY) => "lay on its back, and is stood up",
        (_, Axis::NegY) => "lay on its face, and is stood up",
        _ => "lay on its side, and is stood up",
    };
    let message = format!("the body {fault} (in the file, its up is {up} and its front {forward})");
    Some(Warning::new(WarningKind::Axes, "axes", message))
}

/// The avatar's axes are obeyed, but a standing body that shows others is worth a word.
pub(super) fn object(body: &SourcePoses, up: Axis, forward: Axis) -> Option<Warning> {
    let own_up = find_up(body);
    let own_forward = find_forward(body, own_up);
    let hint = if own_up == up {
        "to turn it round, swap left and right in the slots too"
    } else {
        "set them to auto unless that is wrong"
    };
    let message = format!(
        "the avatar's axes are used (up {up}, forward {forward}), but the body's own up is {own_up} and its front {own_forward}; {hint}"
    );
    (body.source.stands && (own_up, own_forward) != (up, forward))
        .then(|| Warning::new(WarningKind::Axes, "axes", message))
}
