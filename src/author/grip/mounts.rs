//! Where each mount is on one character, and which way it points.

use super::file::Mount;
use super::frame::Frame;
use crate::avatar::{Side, Slot};
use crate::body::{Body, Region};
use glam::DVec3;

/// Where there is no mesh to measure, in hips heights from the bone.
const FOREARM_RADIUS: f64 = 0.045;
const CHEST_RADIUS: f64 = 0.12;
const HEAD_HEIGHT: f64 = 0.2;

pub(super) fn frame(mount: Mount, closes_hand: bool, body: &Body) -> Frame {
    match mount {
        Mount::Hand(side) => super::hand::frame(side, closes_hand, body),
        Mount::Forearm(side) if closes_hand => {
            let Frame { curl, stays_open, .. } = super::hand::frame(side, true, body);
            Frame { curl, stays_open, ..forearm(side, body) }
        }
        Mount::Forearm(side) => forearm(side, body),
        Mount::Chest => trunk(DVec3::Z, body),
        Mount::Back => trunk(DVec3::NEG_Z, body),
        Mount::Head => head(body),
    }
}

/// A frame on the trunk or the head, from a place in the world.
fn upright(slot: Slot, place: DVec3, face: DVec3, body: &Body) -> Frame {
    let (joint, origin) = (body.character.joint(slot), place - body.character.rest(slot));
    Frame {
        joint,
        origin,
        axis: DVec3::Y,
        face,
        edge: DVec3::Y.cross(face),
        grasp: None,
        curl: None,
        stays_open: false,
    }
}

/// The outermost surface on the way out from a point inside the body.
fn surface(region: &Region, inside: DVec3, outwards: DVec3) -> Option<DVec3> {
    let (_, last) = region.crossing(inside, outwards).filter(|span| span.1 > 0.0)?;
    Some(inside + outwards * last)
}

/// On the outside of the forearm, clear of its thickest place between the middle and the wrist.
fn forearm(side: Side, body: &Body) -> Frame {
    let character = body.character;
    let [_, upper, lower, hand] = side.arm();
    let (elbow, wrist) = (character.rest(lower), character.rest(hand));
    let region = body.surface().bare(&[upper, lower, hand]);
    let rise = |share: f64| {
        let inside = elbow.lerp(wrist, share);
        surface(&region, inside, DVec3::Y).map(|skin| skin.y - inside.y)
    };
    let radius = [0.4, 0.6, 0.8, 1.0].into_iter().filter_map(rise).reduce(f64::max);
    let origin = (wrist - elbow) * 0.6 + DVec3::Y * radius.unwrap_or(FOREARM_RADIUS * character.hips_height());
    Frame {
        joint: character.joint(lower),
        origin,
        axis: DVec3::X * side.sign(),
        face: DVec3::Y,
        edge: DVec3::Z,
        grasp: None,
        curl: None,
        stays_open: false,
    }
}

/// On the breastbone, or between the shoulder blades.
fn trunk(outwards: DVec3, body: &Body) -> Frame {
    let character = body.character;
    let shoulders = character.rest(Slot::LeftUpperArm).midpoint(character.rest(Slot::RightUpperArm));
    let inside = character.rest(Slot::Hips).lerp(shoulders, 0.75);
    let region =
        body.surface().dressed(&[Slot::Hips, Slot::Spine, Slot::Chest, Slot::LeftShoulder, Slot::RightShoulder]);
    let guess = inside + outwards * CHEST_RADIUS * character.hips_height();
    upright(Slot::Chest, surface(&region, inside, outwards).unwrap_or(guess), outwards, body)
}

/// On the crown, above the middle of the skull: the joint is often at its back.
fn head(body: &Body) -> Frame {
    let joint = body.character.rest(Slot::Head);
    let region = body.surface().dressed(&[Slot::Head]);
    let top = region.corners().map(|corner| corner.y).fold(joint.y, f64::max);
    let level = joint.with_y(joint.y.midpoint(top));
    let middle =
        region.crossing(level, DVec3::Z).map_or(level, |(back, front)| level + DVec3::Z * back.midpoint(front));
    let guess = joint + DVec3::Y * HEAD_HEIGHT * body.character.hips_height();
    upright(Slot::Head, surface(&region, middle, DVec3::Y).unwrap_or(guess), DVec3::Z, body)
}
