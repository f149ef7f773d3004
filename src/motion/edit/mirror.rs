//! Swapping a clip's left and right.

use crate::body::Body;
use crate::motion::tracks::mapped;
use crate::scene::{Clip, NodeId, NodeTracks, polar};
use crate::text::count;
use crate::{Warning, WarningKind};
use glam::{DAffine3, DQuat, DVec3};

const ACROSS: DVec3 = DVec3::new(-1.0, 1.0, 1.0);

fn reflected(rotation: DQuat) -> DQuat {
    DQuat::from_xyzw(rotation.x, -rotation.y, -rotation.z, rotation.w)
}

/// Each node moves from its rest as its twin on the other side did, reflected. One with no twin is stilled.
pub(super) fn mirror(body: &Body, clip: &mut Clip) -> Option<Warning> {
    let mirror = Mirror { body, rest: body.scene.rest_pose().world_from_node };
    let mut lone = Vec::new();
    for tracks in std::mem::take(&mut clip.nodes) {
        match mirror.twin(tracks.node) {
            Some(twin) => clip.nodes.push(mirror.tracks(&tracks, twin)),
            None if tracks.rotation.as_ref().is_some_and(|rotations| !rotations.is_constant(1e-3)) => {
                lone.push(tracks.node)
            }
            None => {}
        }
    }
    clip.nodes.sort_by_key(|tracks| tracks.node);
    clip.nodes.dedup_by_key(|tracks| tracks.node);
    let first = &body.scene.node(*lone.first()?).name;
    let nodes = count(lone.len(), "node");
    let message =
        format!("mirroring clip {:?} stills {nodes} with no twin on the other side, such as {first:?}", clip.name);
    Some(Warning::new(WarningKind::Dropped, &clip.name, message))
}

struct Mirror<'a> {
    body: &'a Body<'a>,
    rest: Vec<DAffine3>,
}

impl Mirror<'_> {
    /// A side bone's twin rests at its reflection, as deep under the other side's slot. In the middle that is itself.
    fn twin(&self, node: NodeId) -> Option<NodeId> {
        /// In hips heights. Few bodies are rigged quite evenly.
        const UNEVEN: f64 = 0.03;
        let body = self.body;
        if body.is_shared(node) {
            return body.slot_over(node).map_or(Some(node), |slot| body.joints[slot.mirrored()]);
        }
        let offset = |node: NodeId| {
            self.rest[node.0].translation - body.slot_over(node).map_or(DVec3::ZERO, |slot| body.rest(slot))
        };
        let parent = self.twin(body.scene.node(node).parent?)?;
        let name = &body.scene.node(node).name;
        let siblings = body.scene.ids().filter(|&other| body.scene.node(other).parent == Some(parent));
        let near = siblings.filter(|&other| {
            !body.is_shared(other) && offset(other).distance(offset(node) * ACROSS) < UNEVEN * body.hips_height()
        });
        let gap = |other: &NodeId| (offset(*other).distance(offset(node) * ACROSS) * 200.0).round() as usize;
        near.min_by_key(|other| (gap(other), strsim::levenshtein(name, &body.scene.node(*other).name)))
    }

    fn tracks(&self, tracks: &NodeTracks, twin: NodeId) -> NodeTracks {
        let [own, other] = [tracks.node, twin].map(|node| self.body.scene.node(node));
        let [own_frame, other_frame] =
            [own, other].map(|node| node.parent.map_or(DQuat::IDENTITY, |parent| polar(self.rest[parent.0].matrix3)));
        let mirrored = |rotation: &DQuat| {
            let in_world = own_frame * *rotation * own.rest.rotation.inverse() * own_frame.inverse();
            other_frame.inverse() * reflected(in_world) * other_frame * other.rest.rotation
        };
        let place = |at: &DVec3| {
            let in_world = own_frame * (*at - own.rest.translation);
            other.rest.translation + other_frame.inverse() * (in_world * ACROSS)
        };
        NodeTracks {
            node: twin,
            translation: tracks.translation.as_ref().map(|track| mapped(track, place)),
            rotation: tracks.rotation.as_ref().map(|track| mapped(track, mirrored)),
            scale: tracks.scale.clone(),
        }
    }
}
