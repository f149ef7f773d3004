//! What a picture is framed on: the body without its scenery, or one slot of it.

use super::Subject;
use super::skeleton::Skeleton;
use crate::Slot;
use crate::scene::{NodeId, Part, Pose, bounds};
use glam::DVec3;

/// A part that follows no bone is framed at rest if it is within this share of the body's height of the body.
const NEARBY: f64 = 0.5;
/// A close-up shows this much more than its slot.
const SURROUNDINGS: f64 = 1.25;
/// Its least radius, as a share of the body: for a slot that moves vertices, and for one that is only a joint.
const CLOSEST: (f64, f64) = (0.03, 0.12);

/// A hand at rest lies flat, so a level view would show only its edge.
const HAND_PITCH: f64 = 65.0;

pub(super) struct Framing<'a> {
    subject: &'a Subject,
    /// One for each of the scene's vertices.
    counts: Vec<bool>,
    /// The slot of a close-up, its least radius and its pitch.
    zoom: Option<(Slot, f64, f64)>,
}

/// A sphere to show.
#[derive(Clone, Copy)]
pub(super) struct CloseUp {
    pub centre: DVec3,
    pub radius: f64,
    /// How many degrees the view looks down on it.
    pub pitch: f64,
}

fn chosen<'a>(points: &'a [DVec3], counts: &'a [bool]) -> impl Iterator<Item = DVec3> + 'a {
    points.iter().zip(counts).filter(|pair| *pair.1).map(|pair| *pair.0)
}

/// The node that moves each of a part's vertices most.
fn owners<'a>(subject: &'a Subject, part: &'a Part) -> impl Iterator<Item = NodeId> + 'a {
    part.mesh.primitives.iter().flat_map(move |primitive| {
        let joint = move |skin: usize, vertex| subject.scene.skins[skin].joints[primitive.influences.heaviest(vertex)];
        (0..primitive.positions.len()).map(move |vertex| part.skin.map_or(part.node, |skin| joint(skin, vertex)))
    })
}

impl<'a> Framing<'a> {
    /// A subject that lacks the slot is framed whole.
    pub fn new(subject: &'a Subject, zoom: Option<Slot>, is_at_rest: bool) -> Self {
        let scene = &subject.scene;
        let mut slots: Vec<Option<Slot>> = Vec::with_capacity(scene.nodes.len());
        for id in scene.ids() {
            slots.push(subject.slot_at(id).or(scene.node(id).parent.and_then(|parent| slots[parent.0])));
        }
        let each = |test: &dyn Fn(&Part, NodeId) -> bool| -> Vec<_> {
            scene.parts.iter().flat_map(|part| owners(subject, part).map(move |node| test(part, node))).collect()
        };
        // On its own skeleton, a body's bones need not hang from its slots.
        let is_bone = |node: NodeId| {
            !subject.is_on_shared_skeleton && scene.ancestors(node).chain([node]).any(|it| scene.node(it).is_bone)
        };
        let is_body: Vec<_> = scene.ids().map(|node| slots[node.0].is_some() || is_bone(node)).collect();
        let (mut counts, zoom) =
            (each(&|_, node| is_body[node.0]), zoom.filter(|&slot| subject.joints[slot].is_some()));
        // Most models have no scenery, and need not be posed to tell.
        if zoom.is_none() && !counts.contains(&false) {
            return Self { subject, counts, zoom: None };
        }
        let rest = scene.vertices(&scene.rest_pose());
        let body = bounds(chosen(&rest, &counts)).filter(|_| subject.joints[Slot::Hips].is_some());
        if let Some(slot) = zoom {
            let size = body.or_else(|| bounds(Skeleton::of(subject).outline(&scene.rest_pose())));
            let is_in = |node: NodeId| slots[node.0].is_some_and(|own| is_part_of(own, slot));
            // What a hand holds is no part of it, but some bodies are all rigid parts.
            let skinned = each(&|part, node| part.skin.is_some() && is_in(node));
            let counts = if skinned.contains(&true) { skinned } else { each(&|_, node| is_in(node)) };
            let least = if counts.contains(&true) { CLOSEST.0 } else { CLOSEST.1 }
                * size.map_or(1.0, |(low, high)| (high - low).max_element());
            let is_in_a_hand = [Slot::LeftHand, Slot::RightHand].into_iter().any(|hand| is_part_of(slot, hand));
            let pitch = if is_at_rest && is_in_a_hand { HAND_PITCH } else { 0.0 };
            return Self { subject, counts, zoom: Some((slot, least, pitch)) };
        }
        let mut start = 0;
        for part in &scene.parts {
            let own = start..start + part.mesh.vertices();
            let is_near = |(low, high): (DVec3, DVec3)| {
                let reach = NEARBY * (high.y - low.y);
                is_at_rest && rest[own.clone()].iter().all(|point| point.clamp(low - reach, high + reach) == *point)
            };
            if body.is_none_or(is_near) {
                counts[own.clone()].fill(true);
            }
            start = own.end;
        }
        Self { subject, counts, zoom: None }
    }

    pub fn points(&self, pose: &Pose) -> Vec<DVec3> {
        chosen(&self.subject.scene.vertices(pose), &self.counts).collect()
    }

    pub fn close_up(&self, pose: &Pose) -> Option<CloseUp> {
        let ((slot, least, pitch), mut points) = (self.zoom?, self.points(pose));
        let joints = self.subject.joints.set().filter(|&(own, _)| is_part_of(own, slot) || own.parent() == Some(slot));
        points.extend(joints.map(|(_, node)| pose.world_from_node[node.0].translation));
        let centre = bounds(points.iter().copied()).map(|(low, high)| low.midpoint(high))?;
        Some(CloseUp {
            centre,
            pitch,
            radius: SURROUNDINGS * points.iter().map(|it| it.distance(centre)).fold(least, f64::max),
        })
    }
}

/// A hand has its fingers, a head its eyes and jaw, and a foot its toes.
fn is_part_of(own: Slot, whole: Slot) -> bool {
    let is_detail = |slot: &Slot| slot.is_extra() || slot.on_left() == Slot::LeftToes;
    std::iter::successors(Some(own), |slot| slot.parent().filter(|_| is_detail(slot))).any(|slot| slot == whole)
}
