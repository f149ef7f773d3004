//! Which way a mapped body faces. Each cue is from -1 to 1, and is positive if it bears out the map's left and right.

use super::{BoneMap, Bones, Side, Slot, Stance};
use crate::scene::{Axis, NodeId};
use glam::{DAffine3, DVec3};

/// A joint this far off its limb's line, as a share of the limb, is bent beyond doubt.
const CLEAR_BEND: f64 = 0.05;
/// The part of a leg's height that is its foot, and the part above that which shows where the shin is.
const FOOT_SHARE: f64 = 0.15;
const SHIN_SHARE: f64 = 0.55;
/// A foot that sticks out further in front than behind by this share of its length points forwards beyond doubt.
const CLEAR_LEAD: f64 = 0.2;

/// How surely the foot and toe joints point along `forward`.
pub(super) fn toes(bones: &Bones, map: &BoneMap, forward: DVec3) -> f64 {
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

/// How much further the mesh of the feet sticks out in front of the legs than behind them.
pub(super) fn soles(bones: &Bones, map: &BoneMap, stance: &Stance) -> f64 {
    let foot = |side: Side| {
        let leg: Vec<_> = side.leg().into_iter().filter_map(|slot| map[slot]).collect();
        let is_in_leg = |bone: NodeId| leg.iter().any(|&own| own == bone || bones.is_ancestor(own, bone));
        let hip = bones.at[leg.first()?.0];
        let up = map[side.leg()[2]].and_then(|ankle| (hip - bones.at[ankle.0]).try_normalize());
        let up = up.unwrap_or(Axis::nearest(stance.up).vector());
        let forward = stance.left.cross(up).try_normalize()?;
        let offsets = bones.sample.iter().filter(|vertex| is_in_leg(vertex.1)).map(|vertex| vertex.0 - hip);
        let points: Vec<_> = offsets.map(|offset| (-offset.dot(up), offset.dot(forward))).collect();
        let length = points.iter().map(|point| point.0).reduce(f64::max)?;
        let span = |from: f64, to: f64| {
            let along = || points.iter().filter(|it| (from..=to).contains(&(1.0 - it.0 / length))).map(|it| it.1);
            along().reduce(f64::min).zip(along().reduce(f64::max))
        };
        let (heel, toe) = span(0.0, FOOT_SHARE)?;
        // The foot must be ahead of both the joints and the shin's own mesh.
        let of_joints = toe + heel;
        let of_shin = span(2.0 * FOOT_SHARE, SHIN_SHARE).map_or(of_joints, |(back, front)| of_joints - back - front);
        let lead = if of_joints * of_shin > 0.0 { of_joints.abs().min(of_shin.abs()).copysign(of_joints) } else { 0.0 };
        Some(lead / (CLEAR_LEAD * (toe - heel))).filter(|lead| lead.is_finite())
    };
    Side::BOTH.into_iter().filter_map(foot).map(|lead| lead.clamp(-1.0, 1.0)).sum::<f64>() / 2.0
}

/// Whether the toes plainly point away from the front that the map's left and right imply, and no knee says otherwise.
pub(super) fn faces_backwards(bones: &Bones, map: &BoneMap) -> bool {
    let forward = Stance::bound(bones, map).map_or(DVec3::ZERO, |stance| stance.forward());
    bones.is_bind_pose
        && map[Slot::LeftToes].is_some()
        && toes(bones, map, forward) < -0.5
        && hinges(bones, map, None) < 0.1
}

/// How surely knees stick out forwards and elbows backwards in a moment of a clip, or else in the bind pose.
pub(super) fn hinges(bones: &Bones, map: &BoneMap, moment: Option<&[DAffine3]>) -> f64 {
    let pose = moment.unwrap_or(&bones.bind_from_node);
    let at = |bone: NodeId| pose[bone.0].translation;
    let forward = Stance::of(map, at).map_or(DVec3::ZERO, |stance| stance.forward());
    let bend = |limb: &[Slot]| {
        let lower = map[limb[1]]?;
        // The end of a last bone is only the middle of its block, so its bend counts where a clip changes it.
        let tip = || moment.and_then(|pose| Some(bones.posed(pose, lower, bones.tip(lower)?)));
        let [a, b, c] = [at(map[limb[0]]?), at(lower), map[limb[2]].map(at).or_else(tip)?];
        let off_line = (b - a).reject_from_normalized((c - a).try_normalize()?);
        Some((off_line.dot(forward) / (CLEAR_BEND * a.distance(c))).clamp(-1.0, 1.0))
    };
    let both = |side: Side| 0.7 * bend(&side.leg()).unwrap_or(0.0) - 0.3 * bend(&side.arm()[1..]).unwrap_or(0.0);
    Side::BOTH.into_iter().map(both).sum::<f64>() / 2.0
}
