//! Where each slot's bone ends, and the vertices of the hands and the feet.

use super::poses::SourcePoses;
use crate::avatar::{Bones, PerSlot, Slot};
use crate::scene::{Axis, NodeId};
use glam::DVec3;

/// Enough vertices to show a hand's shape.
const MOST_POINTS: usize = 1000;
/// The vertices of an arm that holds a weapon spread this many times as far as those of its twin.
const ARMED: f64 = 1.25;
/// Two places this near each other's mirror image, as a share of the body's size, were modelled so.
const MIRRORED: f64 = 0.02;

/// What the mesh shows of a slot, in its bone's frame.
#[derive(Default)]
pub(super) struct Extent {
    pub tip: Option<DVec3>,
    /// Whether `tip` is a child's joint, and not a guess from the vertices.
    pub ends_at_a_joint: bool,
    /// The vertices of a hand or a foot.
    pub points: Vec<DVec3>,
}

pub(super) fn extents(body: &SourcePoses, bones: &Bones) -> PerSlot<Extent> {
    let mut points = PerSlot::<Vec<DVec3>>::default();
    let holder = PerSlot::from_fn(|slot| {
        let mut line = std::iter::once(slot).chain(slot.ancestors());
        line.find(|above| matches!(above.on_left(), Slot::LeftHand | Slot::LeftFoot))
    });
    for (point, node) in body.source.bind.points() {
        body.followed[node.0].and_then(|slot| holder[slot]).into_iter().for_each(|slot| points[slot].push(point));
    }
    PerSlot::from_fn(|slot| {
        let Some(bone) = body.drivers[slot] else { return Extent::default() };
        let (bone_from_bind, points) = (bones.bind_from_node[bone.0].inverse(), &points[slot]);
        let points = points.iter().step_by(points.len().div_ceil(MOST_POINTS).max(1));
        Extent {
            tip: wrist(body, bones, slot)
                .or_else(|| tip_by_twin(body, bones, slot))
                .or(bones.tip(bone))
                .map(|tip| bone_from_bind.transform_point3(tip)),
            ends_at_a_joint: !bones.is_leaf(bone),
            points: points.map(|&point| bone_from_bind.transform_point3(point)).collect(),
        }
    })
}

/// A forearm with no hand ends where the fingers leave it, the thumb aside.
fn wrist(body: &SourcePoses, bones: &Bones, slot: Slot) -> Option<DVec3> {
    let side = slot.side().filter(|side| slot == side.arm()[2] && body.drivers[side.arm()[3]].is_none())?;
    let fingers: Vec<_> = side.fingers()[1..].iter().filter_map(|finger| body.drivers[finger[0]]).collect();
    let leads_to_one =
        |&&child: &&NodeId| fingers.iter().any(|&finger| finger == child || bones.is_ancestor(child, finger));
    let starts: Vec<_> =
        bones.children[body.drivers[slot]?.0].iter().filter(leads_to_one).map(|child| bones.at[child.0]).collect();
    (!starts.is_empty()).then(|| starts.iter().sum::<DVec3>() / starts.len() as f64)
}

/// An arm's last bone ends where its vertices show, which a weapon or a pivot that was placed by eye leads astray. Then
/// the other arm shows it better.
fn tip_by_twin(body: &SourcePoses, bones: &Bones, slot: Slot) -> Option<DVec3> {
    let own = body.drivers[slot].filter(|&own| slot.is_in_arm() && !slot.is_extra() && bones.is_leaf(own))?;
    let (twin, hips) = (body.drivers[slot.mirrored()]?, body.bound.at[Slot::Hips]?);
    let left = body.bound.stance?.left;
    let left = Some(Axis::nearest(left).vector()).filter(|axis| axis.dot(left) > 0.99).unwrap_or(left);
    let mirror = |at: DVec3| at - 2.0 * (at - hips).dot(left) * left;
    let mirrors = |own: DVec3, twin: DVec3| mirror(twin).distance(own) < MIRRORED * bones.size;
    let (along, twins) = (bones.tip(own)? - bones.at[own.0], mirror(bones.tip(twin)?) - mirror(bones.at[twin.0]));
    let off_axis = |along: DVec3| along.angle_between(Axis::nearest(along).vector());
    let is_astray = match mirrors(bones.at[own.0], bones.at[twin.0]) {
        true => bones.radius[own.0] > ARMED * bones.radius[twin.0],
        false => mirrors(bones.centre[own.0]?, bones.centre[twin.0]?) && off_axis(twins) < off_axis(along),
    };
    is_astray.then(|| bones.at[own.0] + twins)
}
