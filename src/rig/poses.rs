//! A mapped body in its three kinds of pose: bound, at rest, and in its clips.

use crate::avatar::{Avatar, BoneMap, PerSlot, Side, Slot, Stance};
use crate::scene::{Bind, Scene, polar, visible};
use glam::{DAffine3, DQuat, DVec3};

/// More clips than this say nothing new about size and axes.
const MOST_CLIPS: usize = 12;
/// Mirror joints this far apart, as a share of the body's length, are posed.
const MOST_ASYMMETRY: f64 = 0.02;
/// The pivots of a body of rigid blocks are placed by eye.
const MOST_PIVOT_ASYMMETRY: f64 = 0.12;
/// A pose made for rigging may have its knees bent a little, for IK.
const MOST_KNEE_DEGREES: f64 = 25.0;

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

/// The slots' bones at one moment.
#[derive(Clone)]
pub(super) struct SlotPose {
    pub at: PerSlot<Option<DVec3>>,
    pub world_from_bone: PerSlot<Option<DAffine3>>,
    pub stance: Option<Stance>,
    pub starts_clip: bool,
}

impl SlotPose {
    pub fn new(drivers: &BoneMap, world_from_node: &[DAffine3]) -> Self {
        Self::from_bones(PerSlot::from_fn(|slot| drivers[slot].map(|bone| world_from_node[bone.0])))
    }

    fn from_bones(world_from_bone: PerSlot<Option<DAffine3>>) -> Self {
        let at = PerSlot::from_fn(|slot| world_from_bone[slot].map(|bone| bone.translation));
        Self { stance: Stance::from_places(&at), at, world_from_bone, starts_clip: false }
    }

    pub fn turned(&self, rotation: DQuat) -> Self {
        let rotation = DAffine3::from_quat(rotation);
        Self::from_bones(PerSlot::from_fn(|slot| self.world_from_bone[slot].map(|bone| rotation * bone)))
    }

    pub fn rotation(&self, slot: Slot) -> DQuat {
        self.world_from_bone[slot].map_or(DQuat::IDENTITY, |bone| polar(bone.matrix3))
    }

    /// The summed length of the limbs, which no pose changes.
    pub fn span(&self) -> f64 {
        let length = |slot: Slot| Some(self.at[slot]?.distance(self.at.first(slot.ancestors())?));
        Slot::core().iter().filter_map(|&slot| length(slot)).sum()
    }

    /// Whether it looks like a pose made for rigging: the same on both sides, and upright on straight legs.
    fn is_neutral(&self, most_asymmetry: f64) -> bool {
        let (Some(stance), Some(hips)) = (self.stance, self.at[Slot::Hips]) else { return false };
        let mirror = |at: DVec3| at - 2.0 * (at - hips).dot(stance.left) * stance.left;
        let lopsided = |slot: Slot| Some(mirror(self.at[slot]?).distance(self.at[slot.mirrored()]?));
        let [thigh, knee, ankle, _] = Side::Left.leg().map(|slot| self.at[slot]);
        let bend = || Some((knee? - thigh?).try_normalize()?.angle_between((ankle? - knee?).try_normalize()?));
        let lean = || Some((thigh? - knee?).try_normalize()?.angle_between(stance.up));
        Slot::core().iter().filter_map(|&slot| lopsided(slot)).all(|gap| gap < most_asymmetry * stance.length)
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
    /// Whether `bound` shows the body's own shape, as a bind pose does and a frame of a clip does not.
    pub has_shape: bool,
}

impl<'a> SourcePoses<'a> {
    /// `None` if no slot has a bone.
    pub fn new(source: MappedScene<'a>) -> Option<Self> {
        let MappedScene { scene, bind, map, .. } = source;
        let mut drivers = map.clone();
        drivers[Slot::Hips] = Some(map.first(Slot::all())?);
        let bound = SlotPose::new(&drivers, &bind.bind_from_node);
        // With no mesh, a skin that only repeats the default pose says nothing more than that pose.
        let is_bound = bind.has_skin() && (!bind.is_rest || scene.parts.iter().any(|part| part.skin.is_some()));
        let has_shape =
            is_bound || bound.is_neutral(if scene.parts.is_empty() { MOST_ASYMMETRY } else { MOST_PIVOT_ASYMMETRY });
        // A still clip is often an exporter's leftover, in other units and axes than the rest.
        let clips: Vec<_> = scene.clips.iter().filter(|clip| clip.moves()).take(MOST_CLIPS).collect();
        // With no bind pose, the clips are all that shows how the joints bend.
        let count = if has_shape { 9 } else { (120 / clips.len().max(1)).max(9) };
        let mut moments = Vec::new();
        for clip in clips {
            for (index, time) in clip.moments(count).enumerate() {
                let worlds = scene.worlds(scene.locals(clip, time).into_iter().map(visible));
                moments.push(SlotPose { starts_clip: index == 0, ..SlotPose::new(&drivers, &worlds) });
            }
        }
        let rest = match bind.has_skin() {
            true => SlotPose::new(&drivers, &scene.worlds(scene.nodes.iter().map(|node| visible(node.rest)))),
            false => bound.clone(),
        };
        Some(Self { source, drivers, bound, rest, moments, has_shape })
    }

    /// Whether the nodes' default pose is the one that the body was made in.
    pub fn rests_as_bound(&self) -> bool {
        self.has_shape && self.source.bind.is_rest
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
