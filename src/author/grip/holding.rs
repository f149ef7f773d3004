//! How one character holds one prop: at rest and in each clip that the grip names. The mount's `extras.grip` keeps it,
//! so that a player can do for a pack's clips what [`super::tracks`] bakes into the character's own.

use super::file::{Grip, Hold, Mount};
use super::frame::Frame;
use crate::Character;
use crate::scene::{NodeId, Trs, from_degrees, rounded};
use glam::{DMat3, DQuat, DVec3};
use serde_json::{Map, Value, json};

/// How far each joint of a finger bends round a handle.
const FINGER_DEGREES: [f64; 3] = [60.0, 80.0, 50.0];
const THUMB_DEGREES: [f64; 3] = [20.0, 30.0, 45.0];

pub(super) struct Holding<'a> {
    pub grip: &'a Grip,
    pub frame: Frame,
    /// The character's.
    pub height: f64,
    /// The rotation of each joint of the closed hand; none if the grip leaves the hand alone.
    pub fist: Vec<(NodeId, DQuat)>,
}

impl Holding<'_> {
    /// The mount's transform, before it is levelled.
    pub fn place(&self, hold: &Hold) -> Trs {
        // In the mount's own terms, so that one grip means the same on the left and on the right.
        let directions = DMat3::from_cols(self.frame.edge, self.frame.axis, self.frame.face);
        let extra = directions * DMat3::from_quat(from_degrees(hold.turn_degrees)) * directions.transpose();
        let translation = self.frame.origin + directions * hold.shift * self.height;
        Trs { rotation: DQuat::from_mat3(&extra) * self.frame.rotation(), ..Trs::at(translation) }
    }

    /// `None` for a prop that only rides along.
    pub fn stored(&self, character: &Character) -> Option<Value> {
        let (grip, short) = (self.grip, |number: f64| rounded(number, 6) + 0.0);
        let describe = |hold: &Hold, is_shown: bool| {
            let (place, usual) = (self.place(hold), self.place(&grip.hold));
            json!({
                "rotation": place.rotation.to_array().map(short),
                "shift": ((place.translation - usual.translation) / character.hips_height()).to_array().map(short),
                "shown": is_shown,
                "upright": hold.upright,
                "closed": hold.closes_hand && is_shown,
            })
        };
        let clips: Map<_, _> =
            grip.named_clips().map(|clip| (clip.into(), describe(grip.hold_in(clip), grip.shows_in(clip)))).collect();
        let bend = |&(joint, bend): &(NodeId, DQuat)| {
            (character.scene.node(joint).name.clone(), json!(bend.to_array().map(short)))
        };
        let fist: Map<_, _> = self.fist.iter().map(bend).collect();
        let is_plain = !grip.is_ever_hidden() && clips.is_empty() && fist.is_empty() && !grip.hold.upright;
        (!is_plain).then(|| json!({ "usual": describe(&grip.hold, !grip.only_in_clips), "clips": clips, "fist": fist }))
    }
}

/// The hand's joints and their rotations round a handle. A hand with no finger bones gets some.
pub(super) fn fist(character: &mut Character, grip: &Grip, frame: &Frame) -> Vec<(NodeId, DQuat)> {
    let (side, axis, edge, face) = match grip.mount {
        Mount::Hand(side) if grip.ever_closes_hand() => (side, frame.axis, frame.edge, frame.face),
        Mount::Forearm(side) if grip.ever_closes_hand() => (side, frame.edge, frame.axis, frame.face),
        _ => return Vec::new(),
    };
    let bend = |from: DVec3, towards: DVec3, degrees: f64| {
        DQuat::from_axis_angle(from.cross(towards).normalize(), degrees.to_radians())
    };
    if let Some(curl) = &frame.curl {
        let bends = curl.degrees.map(|degrees| bend(curl.along, -curl.back, degrees));
        return super::curl::bones(character, side.arm()[3], curl).into_iter().zip(bends).collect();
    }
    let [thumb, fingers @ ..] = side.fingers();
    let finger_bends = FINGER_DEGREES.map(|degrees| bend(edge, -face, degrees));
    // The thumb drops below the palm, and then closes over the fingers.
    let over_fingers = |degrees| bend(edge + axis, edge - axis - face * 0.3, degrees);
    let thumb_bends =
        [bend(edge + axis, -face, THUMB_DEGREES[0]), over_fingers(THUMB_DEGREES[1]), over_fingers(THUMB_DEGREES[2])];
    let digits = fingers.map(|finger| (finger, finger_bends)).into_iter().chain([(thumb, thumb_bends)]);
    let bends = digits.flat_map(|(slots, bends)| slots.into_iter().zip(bends));
    bends.filter_map(|(slot, bend)| Some((character.joints[slot]?, bend))).collect()
}
