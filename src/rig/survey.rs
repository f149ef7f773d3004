//! Measuring a body: its axes, its T-pose, its soles and its size.

use super::extent::extents;
use super::poses::{MappedScene, Shape, SlotPose, SourcePoses};
use super::tpose::{bone_from_slot, t_pose_direction};
use super::{axes, fillers, held, size};
use crate::Warning;
use crate::avatar::{Bones, Found, PerSlot, Side, Size, Slot};
use crate::scene::{Axis, NodeId, mean_scale};
use glam::{DAffine3, DQuat, DVec3};

/// With no mesh and no toes, the floor is this share of the body's length below the ankles.
const ANKLE_SHARE: f64 = 0.05;

/// How the file's world becomes metres, with +Y up and +Z forward.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub found: Found,
    pub world_from_file: DAffine3,
    /// Of kinds `Size` and `Axes`: what was wrong, in plain words.
    pub warnings: Vec<Warning>,
}

impl Placement {
    pub(super) fn new(found: Found, warnings: Vec<Warning>) -> Self {
        let rotation = axes::upright_rotation(found.up.vector(), found.forward.vector());
        let scale = DVec3::splat(found.metres_per_unit);
        Self {
            found,
            world_from_file: DAffine3::from_scale_rotation_translation(scale, rotation, DVec3::ZERO),
            warnings,
        }
    }
}

/// One slot's joint, in metres.
#[derive(Clone, Copy, Debug)]
pub(super) struct Joint {
    /// The bone that moves it: its own, or for a filler its nearest ancestor's.
    pub driver: NodeId,
    /// A rotation and a translation.
    pub stored_from_joint: DAffine3,
    /// Its place in the T-pose.
    pub rest: DVec3,
}

/// All that is found out about a model before anything in it changes.
#[derive(Clone, Debug)]
pub(crate) struct Survey {
    pub placement: Placement,
    pub(super) stored_from_bind: DAffine3,
    /// Empty for what is no humanoid.
    pub(super) joints: PerSlot<Option<Joint>>,
    /// The slot that each of the source's nodes follows.
    pub followed: Vec<Option<Slot>>,
    pub height: f64,
    /// The T-pose is an estimate, for want of a bind pose.
    pub is_estimate: bool,
    /// The T-pose is an estimate, since the mesh was bound in a frame of a clip.
    pub is_posed: bool,
    /// The joints that were plainly misplaced, each with its fault. Their slots turn about other points.
    pub(super) moved_pivots: Vec<(Slot, String)>,
    /// The bones that are bound far from where the clips hold them, each with that place in bind space.
    pub(super) held: Vec<(NodeId, DAffine3)>,
    /// See [`Bones::original`].
    pub(super) originals: Vec<Option<NodeId>>,
}

impl Survey {
    pub fn of(source: MappedScene, bones: &Bones) -> Self {
        let Some(body) = SourcePoses::new(source, bones) else { return Self::as_declared(source) };
        let (header, avatar) = (&source.scene.header, source.avatar);
        let (up, forward) = told_axes(source, || axes::find_up(&body), |up| axes::find_forward(&body, up));
        let world_turn = axes::upright_rotation(up.vector(), forward.vector());
        let standing = Standing::new(&body, bones, world_turn);
        let file_from_bind = body.file_from_bind_scale();
        let (unit, resized) = size::find_unit(avatar.size, header.metres_per_unit, standing.height * file_from_bind);
        let turned = match (avatar.up, avatar.forward) {
            (None, None) => axes::explain(header, up, forward),
            _ => axes::object(&body, up, forward),
        };
        let scale = unit * file_from_bind;
        let shift = -standing.bound_origin * scale;
        Self {
            placement: Placement::new(
                Found { metres_per_unit: unit, up, forward },
                resized.into_iter().chain(turned).collect(),
            ),
            stored_from_bind: DAffine3::from_scale_rotation_translation(
                DVec3::splat(scale),
                standing.upright_from_bind,
                shift,
            ),
            joints: standing.joints(&body, scale),
            height: standing.height * scale,
            is_estimate: body.shape == Shape::Estimated,
            is_posed: body.shape == Shape::Posed,
            moved_pivots: body.pivots.faults,
            held: held::bones(bones, &body.drivers, &body.followed),
            originals: bones.original.clone(),
            followed: body.followed,
        }
    }

    /// Up and forward in bind space, and its unit in metres.
    pub fn bind_space(&self) -> ([DVec3; 2], f64) {
        let bind_from_stored = self.stored_from_bind.inverse();
        (
            [DVec3::Y, DVec3::Z].map(|axis| bind_from_stored.transform_vector3(axis).normalize()),
            mean_scale(&self.stored_from_bind),
        )
    }

    /// To metres, with the body upright and its soles on the floor; `None` for what is no humanoid.
    #[cfg(feature = "pictures")]
    pub fn upright_from_bind(&self) -> Option<DAffine3> {
        self.joints.set().next().map(|_| self.stored_from_bind)
    }

    /// Where the clips hold a bone that is bound far from there, in bind space.
    pub(super) fn held_at(&self, bone: NodeId) -> Option<DAffine3> {
        self.held.binary_search_by_key(&bone, |held| held.0).ok().map(|at| self.held[at].1)
    }

    /// What is no humanoid gets its declared unit and axes, and no guess.
    fn as_declared(source: MappedScene) -> Self {
        let MappedScene { scene, bind, avatar, .. } = source;
        let header = &scene.header;
        let (up, forward) = told_axes(source, || header.up(), |up| up.nearest_across(header.forward().vector()));
        let joints = scene.ids().filter(|_| bind.cloud.is_empty()).map(|id| bind.at(id));
        let heights = bind.points().map(|point| point.0).chain(joints).map(|at| at.dot(up.vector()));
        let (low, high) = heights.fold((f64::INFINITY, f64::NEG_INFINITY), |span, at| (span.0.min(at), span.1.max(at)));
        let metres_per_unit = match (avatar.size, header.metres_per_unit) {
            (Size::Auto, declared) => declared.unwrap_or(0.01),
            (size, declared) => size::find_unit(size, declared, high - low).0,
        };
        let placement = Placement::new(Found { metres_per_unit, up, forward }, Vec::new());
        Self {
            stored_from_bind: placement.world_from_file * DAffine3::from_quat(bind.modelled_from_bind[0]),
            placement,
            joints: PerSlot::default(),
            followed: Vec::new(),
            height: (high - low) * metres_per_unit,
            is_estimate: false,
            is_posed: false,
            moved_pivots: Vec::new(),
            held: Vec::new(),
            originals: Vec::new(),
        }
    }
}

/// The avatar's axes, and found ones where it has none.
fn told_axes(source: MappedScene, find_up: impl Fn() -> Axis, find_forward: impl Fn(Axis) -> Axis) -> (Axis, Axis) {
    match (source.avatar.up, source.avatar.forward) {
        (Some(up), Some(forward)) => (up, forward),
        (None, Some(forward)) => (forward.nearest_across(find_up().vector()), forward),
        (up, None) => {
            let up = up.unwrap_or_else(find_up);
            (up, find_forward(up))
        }
    }
}

/// The mapped slots in the T-pose, in bind space's units.
struct Standing {
    upright_from_bind: DQuat,
    upright_from_slot: PerSlot<Option<DAffine3>>,
    /// With the hips above the origin and the soles on y = 0. Fillers have a place too.
    rest: PerSlot<Option<DVec3>>,
    /// The point of upright space that is under the hips, at the height of the soles.
    bound_origin: DVec3,
    height: f64,
}

impl Standing {
    fn new(body: &SourcePoses, bones: &Bones, world_turn: DQuat) -> Self {
        let (bind, followed) = (body.source.bind, &body.followed);
        let upright_from_bind = axes::upright_from_bind(body, world_turn);
        let bound = body.bound.turned(upright_from_bind);
        let rotations = slot_rotations(body, bones, &bound, world_turn);
        let frames = |pose: &SlotPose| {
            PerSlot::from_fn(|slot| {
                Some(DAffine3::from_rotation_translation(pose.rotation(slot) * rotations[slot]?, pose.at[slot]?))
            })
        };
        let upright_from_slot = frames(&bound);
        // The parts of a posed mesh may each be bound in another frame, so the nodes give the bones' lengths.
        let by_nodes = matches!(body.shape, Shape::Nodes | Shape::Posed).then(|| frames(&body.rest));
        let measured = by_nodes.as_ref().unwrap_or(&upright_from_slot);
        let mut rest = PerSlot::<Option<DVec3>>::default();
        let mut rest_from_bind = PerSlot::<DAffine3>::default();
        for (slot, frame) in upright_from_slot.set() {
            let step = |above: Slot| {
                Some(rest[above]? + measured[above]?.inverse().transform_point3(measured[slot]?.translation))
            };
            let at = slot.ancestors().find_map(step).unwrap_or_default();
            rest[slot] = Some(at);
            rest_from_bind[slot] =
                DAffine3::from_translation(at) * frame.inverse() * DAffine3::from_quat(upright_from_bind);
        }
        let is_prop = size::props(bones.scene);
        let with_slot = |(point, node): (DVec3, NodeId)| Some((point, followed[node.0].filter(|_| !is_prop[node.0])?));
        let vertices = || bind.points().filter_map(with_slot);
        let is_slot = |id: NodeId| followed[id.0].is_some_and(|slot| body.drivers[slot] == Some(id));
        let joints = || {
            bones
                .ids()
                .filter(|&id| bones.is_live(id) || is_end(bones, id) || is_slot(id))
                .map(|id| (bind.at(id), id))
                .filter_map(with_slot)
        };
        let at_rest = |(point, slot): (DVec3, Slot)| (rest_from_bind[slot].transform_point3(point), slot);

        let sole_slots =
            Side::BOTH.map(|side| side.leg()[..3].iter().rev().copied().find(|&slot| rest[slot].is_some()));
        let is_sole =
            |entry: &(DVec3, Slot)| entry.1.on_left() == Slot::LeftToes || sole_slots.contains(&Some(entry.1));
        let sole_vertices: Vec<_> = vertices().filter(is_sole).collect();
        let has_soles = !sole_vertices.is_empty();
        let soles = if has_soles { sole_vertices } else { joints().filter(is_sole).collect() };
        let lowest = |height: &dyn Fn((DVec3, Slot)) -> f64| soles.iter().copied().map(height).reduce(f64::min);
        let length = body.bound.stance.map_or(bones.size, |stance| stance.length).max(0.3 * body.bound.span() / 2.0);
        let ankles = sole_slots.into_iter().flatten().filter_map(|slot| rest[slot]).map(|at| at.y).reduce(f64::min);
        let legless = || vertices().map(|vertex| at_rest(vertex).0.y).reduce(f64::min);
        let floor = lowest(&|sole| at_rest(sole).0.y).or_else(legless).unwrap_or(-length / 2.0);
        let is_ankle = !has_soles && ankles.is_some_and(|ankle| ankle - floor < 0.01 * length);
        let clearance = if is_ankle { ANKLE_SHARE * length } else { 0.0 };
        let hips_level = body.rest.at[Slot::Hips].map(|hips| (world_turn * hips).y);
        let declared = hips_level.filter(|&level| body.rests_in_t_pose() && level > 0.1 * length);
        // Hips at or under the soles would leave nothing to scale a hips track by.
        let floor = declared.map_or(floor - clearance, |level| -level).min(-0.02 * length);

        let above_floor = |entry| Some(at_rest(entry)).map(|(at, slot)| (at.y - floor, slot));
        let head = rest.first(Slot::TRUNK.into_iter().rev()).unwrap_or_default().y - floor;
        let height = size::crown(vertices().filter_map(above_floor), joints().filter_map(above_floor), head);
        let hips = upright_from_slot[Slot::Hips].unwrap_or_default().translation;
        let bound_floor =
            lowest(&|sole| (upright_from_bind * sole.0).y - clearance).filter(|_| body.shape == Shape::Bound);
        let reach = |slot: Slot| {
            let (start, direction) = (rest[slot]?, t_pose_direction(slot)?);
            let own = vertices().chain(joints()).filter(|entry| entry.1 == slot);
            own.map(|entry| (at_rest(entry).0 - start).dot(direction))
                .reduce(f64::max)
                .filter(|&reach| reach > 0.02 * height)
        };
        let mut standing = PerSlot::from_fn(|slot| rest[slot].map(|at| at - DVec3::Y * floor));
        fillers::place(&mut standing, height, reach);
        let bound_origin = hips.with_y(bound_floor.unwrap_or(hips.y + floor));
        Self { upright_from_bind, upright_from_slot, rest: standing, bound_origin, height }
    }

    fn joints(&self, body: &SourcePoses, scale: f64) -> PerSlot<Option<Joint>> {
        PerSlot::from_fn(|slot| {
            let rest = self.rest[slot]?;
            let driving = std::iter::once(slot).chain(slot.ancestors()).find(|&slot| body.drivers[slot].is_some())?;
            let mut frame = self.upright_from_slot[driving]? * DAffine3::from_translation(rest - self.rest[driving]?);
            frame.translation = (frame.translation - self.bound_origin) * scale;
            Some(Joint { driver: body.drivers[driving]?, stored_from_joint: frame, rest: rest * scale })
        })
    }
}

/// Whether it is the weightless marker at the end of a live bone.
fn is_end(bones: &Bones, id: NodeId) -> bool {
    bones.is_leaf(id)
        && bones.parent(id).is_some_and(|parent| bones.mass[parent.0] > 0.0 && bones.children[parent.0].len() == 1)
}

/// Each mapped slot's rotation in its bone's frame. `bound` is upright.
fn slot_rotations(body: &SourcePoses, bones: &Bones, bound: &SlotPose, world_turn: DQuat) -> PerSlot<Option<DQuat>> {
    let poses: Vec<SlotPose> = match body.shape {
        Shape::Nodes => vec![body.rest.turned(world_turn)],
        Shape::Posed | Shape::Estimated if !body.moments.is_empty() => {
            body.moments.iter().map(|moment| moment.turned(world_turn)).collect()
        }
        _ => vec![bound.clone()],
    };
    if body.rests_in_t_pose() {
        return PerSlot::from_fn(|slot| body.drivers[slot].map(|_| poses[0].rotation(slot).inverse()));
    }
    bone_from_slot(body, &poses, &extents(body, bones))
}
