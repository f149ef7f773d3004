//! A mapped body in its three kinds of pose: bound, at rest, and in its clips.

use super::follow::followed_slots;
use super::pivots::Pivots;
use crate::avatar::{Avatar, BoneMap, Bones, PerSlot, Rest, Side, Slot, Stance};
use crate::scene::{Bind, Clip, NodeId, Scene, polar, visible};
use glam::{DAffine3, DQuat, DVec3};

/// More clips than this say nothing new about size and axes.
const MOST_CLIPS: usize = 12;
/// Mirror joints this far apart, as a share of the body's length, are posed.
const MOST_ASYMMETRY: f64 = 0.02;
/// A bind pose that is this uneven, and that a clip comes near to, is a frame of that clip.
const POSED_ASYMMETRY: f64 = 0.06;
/// A pose made for rigging may have its knees bent a little, for IK.
const MOST_KNEE_DEGREES: f64 = 25.0;
/// Ankles this share of a leg's length out of line were bound in a frame of a clip. Auto-riggers err by less.
const STRIDE_SHARE: f64 = 0.35;
/// So were shoulders that are turned this far on the hips.
const TWIST_DEGREES: f64 = 25.0;

/// What a conversion starts from.
#[derive(Clone, Copy)]
pub(crate) struct MappedScene<'a> {
    pub scene: &'a Scene,
    pub bind: &'a Bind,
    /// Empty for what is no humanoid.
    pub map: &'a BoneMap,
    /// Its size and axes.
    pub avatar: &'a Avatar,
    /// Whether its shape shows which way is up. A four-legged animal's does not.
    pub stands: bool,
}

/// Where each leg that has no foot ends, in its last bone's frame.
type LegEnds = [Option<DVec3>; 2];

/// The slots' bones at one moment.
#[derive(Clone)]
pub(super) struct SlotPose {
    pub at: PerSlot<Option<DVec3>>,
    /// The same, with the end of a leg that has no foot as its foot.
    pub grounded: PerSlot<Option<DVec3>>,
    pub world_from_bone: PerSlot<Option<DAffine3>>,
    leg_ends: LegEnds,
    pub stance: Option<Stance>,
    pub starts_clip: bool,
}

impl SlotPose {
    pub fn new(drivers: &BoneMap, world_from_node: &[DAffine3]) -> Self {
        Self::from_bones(PerSlot::from_fn(|slot| drivers[slot].map(|bone| world_from_node[bone.0])), [None; 2])
    }

    fn from_bones(world_from_bone: PerSlot<Option<DAffine3>>, leg_ends: LegEnds) -> Self {
        let at = PerSlot::from_fn(|slot| world_from_bone[slot].map(|bone| bone.translation));
        let mut grounded = at.clone();
        for (side, end) in Side::BOTH.into_iter().zip(leg_ends) {
            let [thigh, shin, foot, _] = side.leg();
            grounded[foot] = at[foot].or_else(|| Some(world_from_bone.first([shin, thigh])?.transform_point3(end?)));
        }
        Self { stance: Stance::from_places(&grounded), at, grounded, world_from_bone, leg_ends, starts_clip: false }
    }

    pub fn turned(&self, rotation: DQuat) -> Self {
        let rotation = DAffine3::from_quat(rotation);
        Self::from_bones(PerSlot::from_fn(|slot| self.world_from_bone[slot].map(|bone| rotation * bone)), self.leg_ends)
    }

    pub fn rotation(&self, slot: Slot) -> DQuat {
        self.world_from_bone[slot].map_or(DQuat::IDENTITY, |bone| polar(bone.matrix3))
    }

    /// The summed length of the limbs, which no pose changes.
    pub fn span(&self) -> f64 {
        let length = |slot: Slot| Some(self.at[slot]?.distance(self.at.first(slot.ancestors())?));
        Slot::core().iter().filter_map(|&slot| length(slot)).sum()
    }

    /// Whether the legs are in a stride, or the shoulders are twisted on the hips.
    fn is_mid_motion(&self) -> bool {
        let apart = |slot: Slot| Some(self.at[slot]? - self.at[slot.mirrored()]?);
        let [thigh, knee, ankle, _] = Side::Left.leg();
        let leg = || Some(self.at[thigh]?.distance(self.at[knee]?) + self.at[knee]?.distance(self.at[ankle]?));
        let ahead = |slot| Some(apart(slot)?.reject_from_normalized(self.stance?.left).length() / leg()?);
        let level = |slot| Some(apart(slot)?.reject_from_normalized(self.stance?.up));
        let twist = || Some(level(thigh)?.angle_between(level(Slot::LeftUpperArm)?).to_degrees());
        ahead(ankle) > Some(STRIDE_SHARE) && ahead(knee) > Some(STRIDE_SHARE / 2.0)
            || twist() > Some(TWIST_DEGREES) && self.at[ankle].is_some()
    }

    /// Whether its hands, feet and head are about as far from each other as they are in `other`.
    fn is_posed_as(&self, other: &Self) -> bool {
        let ends = [Slot::Head, Slot::LeftHand, Slot::RightHand, Slot::LeftFoot, Slot::RightFoot];
        let gap = |pose: &Self, a: Slot, b: Slot| Some(pose.at[a]?.distance(pose.at[b]?) / pose.stance?.length);
        ends.iter().all(|&a| {
            ends.iter().all(|&b| gap(self, a, b).zip(gap(other, a, b)).is_some_and(|(x, y)| (x - y).abs() < 0.03))
        })
    }

    /// Whether each joint is within this share of the body's length of its twin's mirror image.
    fn is_even(&self, most_asymmetry: f64) -> bool {
        let (Some(stance), Some(hips)) = (self.stance, self.at[Slot::Hips]) else { return false };
        let mirror = |at: DVec3| at - 2.0 * (at - hips).dot(stance.left) * stance.left;
        let lopsided = |slot: Slot| Some(mirror(self.at[slot]?).distance(self.at[slot.mirrored()]?));
        Slot::core().iter().filter_map(|&slot| lopsided(slot)).all(|gap| gap < most_asymmetry * stance.length)
    }

    /// Whether it looks like a pose made for rigging: the same on both sides, and upright on straight legs.
    fn is_neutral(&self) -> bool {
        let (Some(stance), Some(hips)) = (self.stance, self.at[Slot::Hips]) else { return false };
        let [thigh, knee, ankle, _] = Side::Left.leg().map(|slot| self.at[slot]);
        let bend = || Some((knee? - thigh?).try_normalize()?.angle_between((ankle? - knee?).try_normalize()?));
        let lean = || Some((thigh? - knee?).try_normalize()?.angle_between(stance.up));
        self.is_even(MOST_ASYMMETRY)
            && self.at.first(Slot::TRUNK.into_iter().rev()).is_some_and(|top| (top - hips).dot(stance.up) >= 0.0)
            && [bend(), lean()].into_iter().flatten().all(|angle| angle.to_degrees() < MOST_KNEE_DEGREES)
    }
}

pub(super) struct SourcePoses<'a> {
    pub source: MappedScene<'a>,
    /// The map, with a bone for the hips whatever it says.
    pub drivers: BoneMap,
    /// In bind space.
    pub bound: SlotPose,
    /// In file space.
    pub rest: SlotPose,
    /// Moments of the clips, in file space.
    pub moments: Vec<SlotPose>,
    pub shape: Shape,
    /// The slot that each of the source's nodes follows.
    pub followed: Vec<Option<Slot>>,
    pub pivots: Pivots,
}

/// The pose that shows the body's own shape, as one made for rigging does and a frame of a clip does not.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Bound,
    Nodes,
    /// The mesh was bound in a frame of a clip, so the trunk gets its usual posture in the clips, made even.
    Posed,
    /// There is no mesh, and each joint's rest is estimated from how it bends in the clips.
    Estimated,
}

impl Shape {
    /// Whether one pose of the file shows it, so that nothing is estimated.
    pub fn is_shown(self) -> bool {
        matches!(self, Self::Bound | Self::Nodes)
    }
}

impl<'a> SourcePoses<'a> {
    /// `None` if no slot has a bone.
    pub fn new(source: MappedScene<'a>, bones: &Bones) -> Option<Self> {
        let MappedScene { scene, bind, map, .. } = source;
        let mut drivers = map.clone();
        drivers[Slot::Hips] = Some(map.first(Slot::all())?);
        let followed = followed_slots(bones, &drivers);
        let pivots = Pivots::of(bones, map, &followed);
        let bone_from_pivot = PerSlot::from_fn(|slot| {
            let offset = |(bone, at): (NodeId, DVec3)| bind.bind_from_node[bone.0].inverse().transform_point3(at);
            DAffine3::from_translation(map[slot].zip(pivots.at[slot]).map_or(DVec3::ZERO, offset))
        });
        let leg_end = |(bone, end): (NodeId, DVec3)| bind.bind_from_node[bone.0].inverse().transform_point3(end);
        let leg_ends = Side::BOTH.map(|side| bones.leg_end(map, side).map(leg_end));
        let pose = |worlds: &[DAffine3]| {
            SlotPose::from_bones(
                PerSlot::from_fn(|slot| Some(worlds[drivers[slot]?.0] * bone_from_pivot[slot])),
                leg_ends,
            )
        };
        let bound = pose(&bind.bind_from_node);
        let rest = match bind.has_skin() {
            true => pose(&scene.worlds(scene.nodes.iter().map(|node| visible(node.rest)))),
            false => bound.clone(),
        };
        // With no mesh, a skin that only repeats the default pose says nothing more than that pose.
        let is_bound = bind.has_skin() && (!bind.is_rest || scene.parts.iter().any(|part| part.skin.is_some()));
        // A body of rigid parts was made as its nodes stand.
        let is_bound = is_bound || bones.is_weighted;

        // A still clip is often an exporter's leftover, in other units and axes than the rest.
        let clips: Vec<_> = scene.clips.iter().filter(|clip| clip.moves()).take(MOST_CLIPS).collect();
        let play = |clip: &Clip, time: f64| pose(&scene.visible_worlds(clip, time));
        let is_a_frame = || {
            bound.is_mid_motion()
                || !bound.is_even(POSED_ASYMMETRY)
                    && clips.iter().any(|clip| clip.moments(5).any(|time| play(clip, time).is_posed_as(&bound)))
        };
        let shape = match source.avatar.rest {
            Rest::Bind => Shape::Bound,
            Rest::Nodes => Shape::Nodes,
            Rest::Auto if scene.header.rests_in_t_pose => Shape::Nodes,
            Rest::Auto if bound.is_neutral() || is_bound && !is_a_frame() => Shape::Bound,
            Rest::Auto if is_bound && rest.is_neutral() => Shape::Nodes,
            Rest::Auto if is_bound => Shape::Posed,
            Rest::Auto => Shape::Estimated,
        };
        // With no bind pose, the clips are all that shows how the joints bend.
        let count = if shape.is_shown() { 9 } else { (120 / clips.len().max(1)).max(9) };
        let mut moments = Vec::new();
        for clip in clips {
            for (index, time) in clip.moments(count).enumerate() {
                moments.push(SlotPose { starts_clip: index == 0, ..play(clip, time) });
            }
        }

        Some(Self { source, drivers, bound, rest, moments, shape, followed, pivots })
    }

    /// Whether the file says that its default pose is the T-pose, on y = 0, and the avatar does not say otherwise.
    pub fn rests_in_t_pose(&self) -> bool {
        self.source.scene.header.rests_in_t_pose && self.source.avatar.rest == Rest::Auto
    }

    /// Whether the nodes' default pose is the one that the body was made in.
    pub fn rests_as_bound(&self) -> bool {
        self.shape == Shape::Nodes || self.shape == Shape::Bound && self.source.bind.is_rest
    }

    /// How much larger the body is in its clips than it is bound. Some exporters key the unit's 100x on the armature.
    /// Most of the clips must agree on it: with as many on each side, the bind pose's size stands.
    pub fn file_from_bind_scale(&self) -> f64 {
        let mut ratios: Vec<_> = self.moments.iter().map(|moment| moment.span() / self.bound.span()).collect();
        ratios.sort_by(|a, b| a.ln().abs().total_cmp(&b.ln().abs()));
        let is_another_unit = |ratio: &f64| ratio.is_normal() && !(1.0 / 1.5..1.5).contains(ratio);
        ratios.get(ratios.len().saturating_sub(1) / 2).copied().filter(is_another_unit).unwrap_or(1.0)
    }
}
