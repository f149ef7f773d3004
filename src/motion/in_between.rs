//! The bones between the slots: the middle of a long spine or neck, and twist bones.
//!
//! They are told by where they and their vertices lie, so that no rig's names matter.

use super::tracks::{dense_times, rotation_of, sampled};
use super::transfer::long_bones;
use crate::avatar::Slot;
use crate::body::{Body, Playback};
use crate::scene::{Clip, NodeId, Track, Trs, polar};
use glam::{DAffine3, DQuat, DVec3};
use std::f64::consts::{PI, TAU};

/// How far a twist bone may lie from its limb's axis, as a share of the limb's length.
const TWIST_OFF_AXIS: f64 = 0.15;
/// The same for a bone of a curved spine, and for the middle of any bone's vertices.
const LOOSELY_OFF_AXIS: f64 = 0.35;

/// A side bone on the way from one slot to the next.
struct Bone {
    node: NodeId,
    slot_from_rest: DAffine3,
    /// How far along the way it acts, from 0 to 1.
    share: f64,
}

/// The way from a slot to its child, and the bones on it, parents first.
struct Span {
    start: Slot,
    end: Slot,
    /// From the start's joint to the end's, at rest.
    reach: DVec3,
    bones: Vec<Bone>,
}

/// A character's bones between slots.
#[derive(Default)]
pub(super) struct InBetweens {
    bending: Vec<Span>,
    twisting: Vec<Span>,
}

impl InBetweens {
    pub fn of(body: &Body) -> Self {
        let trunk = [(Slot::Spine, Slot::Chest), (Slot::Neck, Slot::Head)];
        let has_bones = |span: &Span| !span.bones.is_empty();
        Self {
            bending: trunk.into_iter().map(|ends| Span::bending(body, ends)).filter(has_bones).collect(),
            twisting: long_bones().map(|ends| Span::twisting(body, ends)).filter(has_bones).collect(),
        }
    }

    pub fn contains(&self, node: NodeId) -> bool {
        self.bending.iter().chain(&self.twisting).flat_map(|span| &span.bones).any(|bone| bone.node == node)
    }

    /// Shares the bend of the chest and of the head among the bones that lead to them.
    pub fn share_bends(&self, body: &Body, clip: &mut Clip) {
        self.bending.iter().for_each(|span| span.bend(body, clip));
    }

    /// Turns each twist bone by its share of its limb's twist, unless the clip turns it already.
    pub fn spread_twists(&self, body: &Body, clip: &mut Clip) {
        self.twisting.iter().for_each(|span| span.twist(body, clip));
    }
}

impl Span {
    /// With every side bone that follows `start`, its share being where its joint is.
    fn new(body: &Body, (start, end): (Slot, Slot)) -> Self {
        let mut span = Self { start, end, reach: body.rest(end) - body.rest(start), bones: Vec::new() };
        if !body.is_mapped(start) || !body.is_mapped(end) || span.reach.length() < 1e-6 {
            return span;
        }
        let is_side_bone = |node: &NodeId| body.scene.node(*node).is_bone && !body.is_shared(*node);
        for node in body.scene.ids().filter(is_side_bone).filter(|&node| body.slot_over(node) == Some(start)) {
            let slot_from_rest = Playback::new(body, &Clip::default()).under(body.joint(start), node, 0.0);
            // A bone that scale 0 hides has no frame to turn.
            if slot_from_rest.inverse().is_finite() {
                span.bones.push(Bone { node, slot_from_rest, share: along(span.reach, slot_from_rest.translation) });
            }
        }
        span
    }

    fn bending(body: &Body, ends: (Slot, Slot)) -> Self {
        let mut span = Self::new(body, ends);
        let reach = span.reach;
        span.bones.retain(|bone| {
            let at = bone.slot_from_rest.translation;
            let is_central = at.reject_from(reach).x.abs() < 0.1 * reach.length();
            is_central && (0.05..0.95).contains(&bone.share) && off_axis(reach, at) < LOOSELY_OFF_AXIS
        });
        span
    }

    /// Rigs put a twist bone's joint anywhere on the limb, so its share is where its vertices are.
    fn twisting(body: &Body, ends: (Slot, Slot)) -> Self {
        let mut span = Self::new(body, ends);
        let (reach, is_upper) = (span.reach, span.is_upper());
        let centre = |node: NodeId| body.surface().centre([node]).map(|centre| centre - body.rest(ends.0));
        let has_no_skin = !body.surface().is_skinned();
        let slots_own = centre(body.joint(ends.0)).map(|centre| along(reach, centre));
        span.bones.retain_mut(|bone| {
            let at = bone.slot_from_rest.translation;
            let Some(centre) = centre(bone.node).or(has_no_skin.then_some(at)) else { return false };
            bone.share = along(reach, centre).clamp(0.0, 1.0);
            // The slot's own vertices cannot give way, so only bones between them and the twisting joint help.
            let helps = slots_own.is_none_or(|own| (bone.share < own) == is_upper);
            is_on_limb(reach, at) && helps && off_axis(reach, centre) < LOOSELY_OFF_AXIS
        });
        span
    }

    /// An upper arm or a thigh, which twists at its start. A forearm or a shin twists at its end.
    fn is_upper(&self) -> bool {
        long_bones().any(|bone| bone.0 == self.end)
    }

    fn bend(&self, body: &Body, clip: &mut Clip) {
        let (start, end) = (body.joint(self.start), body.joint(self.end));
        let Some(bend) = rotation_of(clip, end) else { return };
        let times = dense_times([&bend.times[..]]);
        let rotation_at = |bone: &Bone, time| match rotation_of(clip, bone.node) {
            Some(_) => {
                polar((Playback::new(body, clip).under(start, bone.node, time) * bone.slot_from_rest.inverse()).matrix3)
            }
            None => DQuat::IDENTITY.slerp(bend.sample(time), bone.share),
        };
        let mut in_line: Vec<&Bone> = self.bones.iter().collect();
        in_line.sort_by(|a, b| a.share.total_cmp(&b.share));
        // Each bone is carried by the one before it, and the last one carries the end.
        let mut carrier = sampled(&times, |_| DAffine3::IDENTITY);
        let mut moves = Vec::new();
        for bone in in_line {
            let pivot = bone.slot_from_rest.translation;
            for (&time, moved) in times.iter().zip(&mut carrier.values) {
                let turned =
                    DAffine3::from_rotation_translation(rotation_at(bone, time), moved.transform_point3(pivot));
                *moved = turned * DAffine3::from_translation(-pivot);
            }
            moves.push((bone, carrier.clone()));
        }
        moves.sort_by_key(|(bone, _)| bone.node);
        moves.iter().for_each(|(bone, moved)| self.key(body, clip, bone, moved));
        let ends = carrier.values.iter().map(|moved| moved.transform_point3(self.reach));
        clip.tracks_mut(end).translation = Some(times.iter().copied().zip(ends).collect());
    }

    fn twist(&self, body: &Body, clip: &mut Clip) {
        let axis = self.reach.normalize();
        let twisting = if self.is_upper() { self.start } else { self.end };
        let Some(rotation) = rotation_of(clip, body.joint(twisting)) else { return };
        let times = dense_times([&rotation.times[..]]);
        let angles = twist_angles(times.iter().map(|&time| rotation.sample(time)), axis);
        for bone in &self.bones {
            if rotation_of(clip, bone.node).is_none() {
                let share = if self.is_upper() { bone.share - 1.0 } else { bone.share };
                let moves = angles.iter().map(|angle| DAffine3::from_axis_angle(axis, angle * share));
                self.key(body, clip, bone, &times.iter().copied().zip(moves).collect());
            }
        }
    }

    /// Keys a bone so that it has `moved` from its rest, in the frame of the span's start.
    fn key(&self, body: &Body, clip: &mut Clip, bone: &Bone, moved: &Track<DAffine3>) {
        let (start, node) = (body.joint(self.start), body.scene.node(bone.node));
        let (mut translation, mut rotation) = (Track::default(), Track::default());
        for (&time, moved) in moved.times.iter().zip(&moved.values) {
            let slot_from_parent = Playback::new(body, clip).under(start, node.parent.unwrap_or(start), time);
            let parent_from_bone = slot_from_parent.inverse() * *moved * bone.slot_from_rest;
            // The rest scale may be a mirror, which must stay out of the rotation.
            let local = Trs::from_affine(&(parent_from_bone * DAffine3::from_scale(node.rest.scale.recip())));
            translation.push(time, local.translation);
            rotation.push(time, local.rotation);
        }
        let tracks = clip.tracks_mut(bone.node);
        tracks.translation = Some(translation).filter(|track| !track.stays_at(&node.rest.translation, 1e-6));
        tracks.rotation = Some(rotation);
    }
}

/// The side bones whose joints lie on a long bone, whether or not they would be given a share of its twist.
pub(super) fn on_limbs(body: &Body) -> Vec<NodeId> {
    let on_limb = |Span { reach, bones, .. }| {
        bones.into_iter().filter(move |bone| is_on_limb(reach, bone.slot_from_rest.translation)).map(|bone| bone.node)
    };
    long_bones().map(|ends| Span::new(body, ends)).flat_map(on_limb).collect()
}

fn is_on_limb(reach: DVec3, point: DVec3) -> bool {
    (-0.1..1.05).contains(&along(reach, point)) && off_axis(reach, point) < TWIST_OFF_AXIS
}

fn along(reach: DVec3, point: DVec3) -> f64 {
    point.dot(reach) / reach.length_squared()
}

fn off_axis(reach: DVec3, point: DVec3) -> f64 {
    point.reject_from(reach).length() / reach.length()
}

/// The twist of each rotation about `axis`, in radians, with no jump where it passes a half turn.
fn twist_angles(rotations: impl Iterator<Item = DQuat>, axis: DVec3) -> Vec<f64> {
    let mut last = 0.0;
    let unwrap = |rotation: DQuat| {
        last += shortest_turn(2.0 * rotation.xyz().dot(axis).atan2(rotation.w) - last);
        last
    };
    let angles: Vec<f64> = rotations.map(unwrap).collect();
    let whole_turns = (angles.iter().sum::<f64>() / angles.len() as f64 / TAU).round();
    angles.into_iter().map(|angle| angle - whole_turns * TAU).collect()
}

/// The same angle, from -π to π.
pub(super) fn shortest_turn(radians: f64) -> f64 {
    (radians + PI).rem_euclid(TAU) - PI
}
