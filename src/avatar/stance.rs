//! Which way a mapped body is turned, from its joints' places alone.

use super::{BoneMap, Bones, PerSlot, Side, Slot};
use crate::scene::NodeId;
use glam::DVec3;

/// A body in one pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stance {
    /// From between the feet to the head, of unit length.
    pub up: DVec3,
    /// Across the hips and shoulders, of unit length.
    pub left: DVec3,
    /// From between the feet to the head.
    pub length: f64,
}

impl Stance {
    /// `None` if too few slots are mapped to tell.
    pub fn of(map: &BoneMap, at: impl Fn(NodeId) -> DVec3) -> Option<Self> {
        Self::from_places(&PerSlot::from_fn(|slot| map[slot].map(&at)))
    }

    pub fn from_places(at: &PerSlot<Option<DVec3>>) -> Option<Self> {
        let top = at.first(Slot::TRUNK.into_iter().rev())?;
        let bottom = Self::feet(at).or(at.first(Slot::TRUNK))?;
        let across = |slots: &[Slot]| slots.iter().find_map(|&slot| Some(at[slot]? - at[slot.mirrored()]?));
        let left: DVec3 = [across(&Side::Left.leg()), across(&Side::Left.arm()[1..])].into_iter().flatten().sum();
        Some(Self { up: (top - bottom).try_normalize()?, left: left.try_normalize()?, length: top.distance(bottom) })
    }

    /// Between the ankles, or the lowest joints that the legs have.
    fn feet(at: &PerSlot<Option<DVec3>>) -> Option<DVec3> {
        let [left, right] = Side::BOTH.map(|side| at.first(side.leg()[..3].iter().rev().copied()));
        Some((left.or(right)? + right.or(left)?) / 2.0)
    }

    pub fn forward(&self) -> DVec3 {
        self.left.cross(self.up).normalize_or_zero()
    }
}

/// How surely the feet point along `forward`, from -1 to 1.
pub(super) fn feet_agreement(bones: &Bones, map: &BoneMap, forward: DVec3) -> f64 {
    let foot = |side: Side| {
        let [hip, knee, foot, toes] = side.leg().map(|slot| map[slot].map(|bone| bones.at[bone.0]));
        let tip = toes.or_else(|| bones.tip(map[side.leg()[2]]?))?;
        // An auto-rigger may put the knee at the heel and the ankle at the toes.
        let is_heel = |knee: &DVec3| {
            Some(
                bones.is_bind_pose && (*knee - hip?).normalize_or_zero().dot((foot? - *knee).normalize_or_zero()) < 0.3,
            )
        };
        let heel = knee.filter(|knee| is_heel(knee) == Some(true)).or(foot)?;
        let lead = hip.map_or(0.0, |hip| (tip - hip).normalize_or_zero().dot(forward));
        Some(((tip - heel).normalize_or_zero().dot(forward) + 2.0 * lead).clamp(-1.0, 1.0))
    };
    Side::BOTH.into_iter().filter_map(foot).sum::<f64>() / 2.0
}

/// Whether the toes plainly point away from the front that the map's left and right imply, and no knee says otherwise.
pub(super) fn faces_backwards(bones: &Bones, map: &BoneMap) -> bool {
    let forward = Stance::of(map, |bone| bones.at[bone.0]).map_or(DVec3::ZERO, |stance| stance.forward());
    bones.is_bind_pose
        && map[Slot::LeftToes].is_some()
        && feet_agreement(bones, map, forward) < -0.5
        && hinge_agreement(map, &bones.at) < 0.1
}

/// How surely knees stick out forwards and elbows backwards in this pose, from -1 to 1.
pub(super) fn hinge_agreement(map: &BoneMap, at: &[DVec3]) -> f64 {
    /// A joint this far off its limb's line, as a share of the limb, is bent beyond doubt.
    const CLEAR_BEND: f64 = 0.05;
    let forward = Stance::of(map, |bone| at[bone.0]).map_or(DVec3::ZERO, |stance| stance.forward());
    let bend = |limb: &[Slot]| {
        let [a, b, c] = [map[limb[0]]?, map[limb[1]]?, map[limb[2]]?].map(|bone| at[bone.0]);
        let off_line = (b - a).reject_from_normalized((c - a).try_normalize()?);
        Some((off_line.dot(forward) / (CLEAR_BEND * a.distance(c))).clamp(-1.0, 1.0))
    };
    let both = |side: Side| 0.7 * bend(&side.leg()).unwrap_or(0.0) - 0.3 * bend(&side.arm()[1..]).unwrap_or(0.0);
    Side::BOTH.into_iter().map(both).sum::<f64>() / 2.0
}

/// Why the mapped body is no humanoid, if it is none.
pub(super) fn not_humanoid(bones: &Bones, map: &BoneMap) -> Option<String> {
    let limbs = Side::BOTH.map(|side| (map.first(side.arm().into_iter().skip(1)), map.first(side.leg())));
    let lacks = [
        (limbs.iter().any(|limb| limb.1.is_none()), "two legs"),
        (limbs.iter().any(|limb| limb.0.is_none()), "two arms"),
        (map[Slot::Head].is_none(), "a head"),
        (map[Slot::Hips].is_none(), "hips"),
    ];
    if !bones.scene.nodes.iter().any(|node| node.is_bone) && map.set().next().is_none() {
        return Some("it has no skeleton".into());
    } else if let Some((_, part)) = lacks.iter().find(|lack| lack.0) {
        return Some(format!("its skeleton does not have {part}"));
    }
    let mut leans = vec![lean(map, |bone| bones.at[bone.0], |bone| bones.tip(bone))?];
    if !bones.is_bind_pose {
        // The only pose may be a frame of sitting or crawling.
        leans.extend(bones.moments().iter().filter_map(|at| lean(map, |bone| at[bone.0], |_| None)));
    }
    let least = leans.into_iter().fold(f64::INFINITY, f64::min);
    (least > MOST_LEAN_DEGREES)
        .then(|| format!("its back is at {least:.0}° to its legs, so it does not stand upright on them"))
}

/// A hunched frog leans by 45°, a bird or a fox by more than this.
const MOST_LEAN_DEGREES: f64 = 55.0;

/// The angle between the legs and the back, in degrees.
fn lean(map: &BoneMap, at: impl Fn(NodeId) -> DVec3, tip: impl Fn(NodeId) -> Option<DVec3>) -> Option<f64> {
    let (mut legs, mut back) = (DVec3::ZERO, DVec3::ZERO);
    for side in Side::BOTH {
        let (top, end) = (map.first(side.leg())?, map.first(side.leg()[..3].iter().rev().copied())?);
        legs += at(top) - if end == top { tip(end)? } else { at(end) };
        back += at(map.first(side.arm().into_iter().skip(1))?) - at(top);
    }
    Some(legs.try_normalize()?.angle_between(back.try_normalize()?).to_degrees())
}
