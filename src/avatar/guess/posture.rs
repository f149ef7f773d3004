//! How a mapped body stands.

use super::super::{BoneMap, Bones, Side, Slot};
use glam::{DAffine3, DVec3};

/// A hunched frog leans by the first, and a bird or a fox by more than the second.
pub(super) const STOOPED_DEGREES: f64 = 40.0;
pub(super) const MOST_LEAN_DEGREES: f64 = 55.0;
/// A back this near to the line of the legs is upright, however the file lies.
const UPRIGHT_DEGREES: f64 = 30.0;
/// Legs this near to the file's down are stood on.
const STANDING_DEGREES: f64 = 60.0;
/// Two poses whose backs lean this much alike are one.
const SAME_POSE_DEGREES: f64 = 5.0;
/// A person's legs are longer than this many backs, and a dog's or a horse's are shorter.
const LONG_LEGS: f64 = 1.3;
/// What is within this share of the legs' length of the floor is on it.
pub(super) const ON_THE_FLOOR: f64 = 0.25;
/// A back this share of the legs' length above the hands and the feet is carried by them, and does not lie on the floor.
const CLEARANCE: f64 = 0.15;

/// The middle of each pair of joints, in one pose.
pub(super) struct Posture {
    pub thighs: DVec3,
    pub feet: DVec3,
    pub shoulders: DVec3,
    pub hands: DVec3,
}

impl Posture {
    pub fn of(bones: &Bones, map: &BoneMap, pose: &[DAffine3]) -> Option<Self> {
        let start = |limb: &[Slot]| Some(pose[map.first(limb.iter().copied())?.0].translation);
        let end = |limb: &[Slot]| {
            let last = map.first(limb.iter().rev().copied())?;
            let tip = bones.tip(last).filter(|_| map[limb[2]].is_none()).unwrap_or(bones.at[last.0]);
            Some(bones.posed(pose, last, tip))
        };
        let middle = |at: &dyn Fn(Side) -> Option<DVec3>| Some(at(Side::Left)?.midpoint(at(Side::Right)?));
        Some(Self {
            thighs: middle(&|side| start(&side.leg()))?,
            feet: middle(&|side| end(&side.leg()))?,
            shoulders: middle(&|side| start(&side.arm()[1..]))?,
            hands: middle(&|side| end(&side.arm()[1..]))?,
        })
    }

    pub fn legs(&self) -> DVec3 {
        self.thighs - self.feet
    }

    /// The file's up if it stands that way, or else along its legs.
    pub fn up(&self, declared: DVec3) -> DVec3 {
        let legs = self.legs().normalize_or(declared);
        if legs.angle_between(declared).to_degrees() < STANDING_DEGREES { declared } else { legs }
    }

    pub fn lean(&self, up: DVec3) -> f64 {
        (self.shoulders - self.thighs).normalize_or(up).angle_between(up).to_degrees()
    }

    /// Whether its hands and its feet are both well below its back, which is level.
    pub fn is_on_all_fours(&self, up: DVec3) -> bool {
        let clearance = self.thighs.dot(up).min(self.shoulders.dot(up)) - self.feet.dot(up).max(self.hands.dot(up));
        clearance > CLEARANCE * self.legs().length() && self.lean(up) > MOST_LEAN_DEGREES
    }

    pub fn has_hands_down(&self, up: DVec3) -> bool {
        (self.hands - self.feet).dot(up) < ON_THE_FLOOR * self.legs().dot(up)
    }
}

/// How far its back leans when it stands, in degrees. A crouch bends the legs, so the floor is what counts.
pub(super) fn lean(bones: &Bones, map: &BoneMap, bound: &Posture, has_human_names: bool) -> f64 {
    let own = bound.lean(bound.legs().normalize_or(DVec3::Y));
    if own < UPRIGHT_DEGREES {
        return own;
    }
    let declared = bones.scene.header.up().vector();
    let played = bones.moments().iter().filter_map(|pose| Posture::of(bones, map, pose));
    let mut played: Vec<_> = played.map(|posture| (posture.lean(posture.up(declared)), posture)).collect();
    played.sort_by(|a, b| a.0.total_cmp(&b.0));
    if !bones.is_bind_pose {
        // The only pose may be a frame of sitting, and the only clip one of crawling.
        let [thigh, shin, foot, _] = Side::Left.leg().map(|slot| map[slot]);
        let leg = || Some(bones.distance(thigh?, shin?) + bones.distance(shin?, foot?));
        let has_long_legs = leg().is_some_and(|leg| leg > LONG_LEGS * bound.thighs.distance(bound.shoulders));
        let least = played.first().map_or(own, |least| least.0).min(bound.lean(bound.up(declared)));
        return if has_human_names && has_long_legs { least.min(UPRIGHT_DEGREES) } else { least };
    }
    let Some(rest) = Posture::of(bones, map, bones.rest()) else { return own };
    let usual = played.get(played.len() / 2).map(|median| &median.1);
    let lean = |posture: &Posture| posture.lean(posture.up(declared));
    let standing = usual.filter(|usual| lean(usual) < lean(&rest)).unwrap_or(&rest);

    // The nodes may rest on a frame of crawling, which says nothing of how the body was made.
    let is_a_frame = (rest.lean(rest.legs().normalize_or(declared)) - own).abs() > SAME_POSE_DEGREES;
    if has_human_names && is_a_frame { own.min(lean(standing)) } else { lean(standing) }
}
