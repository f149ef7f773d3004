//! Listing a file's nodes, parts and clips.

use crate::scene::{self, NodeId, Scene, mean_scale};
use crate::{Model, Slot};
use glam::DVec3;
use serde::Serialize;
use std::fmt;

/// A channel that changes by less than this holds only rounding: in radians, or as a share of the rig's size.
const STILL: f64 = 1e-4;

/// A bone, a mesh's node, or any other node.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Node {
    /// As the file has it; `node_<index>` if it has none.
    pub name: String,
    /// An index into [`super::Inspection::nodes`], which is lower than this node's.
    pub parent: Option<usize>,
    /// The file calls it a bone, or a skin has it as a joint.
    pub is_bone: bool,
    /// It draws a mesh.
    pub is_part: bool,
    /// The rig's profile calls it a control, and it has no slot and no weight.
    pub is_control: bool,
    /// The slots that name it. More than one is a fault of the avatar.
    pub slots: Vec<Slot>,
    /// Its share of all vertices, from 0 to 1: by skin weight, or as the node of a rigid part.
    pub weight: f64,
}

/// One mesh at one node.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Part {
    /// Its node's name.
    pub name: String,
    /// Polygons count as the triangles that they are cut into.
    pub triangles: usize,
    /// As an engine counts them: a point on a seam is two.
    pub vertices: usize,
    /// The names of its materials.
    pub materials: Vec<String>,
    /// The most skin weights on one vertex; 0 for a rigid part.
    pub influences: usize,
    /// The bone that carries a rigid part.
    pub attached_to: Option<String>,
    /// The names of its morph targets.
    pub morphs: Vec<String>,
}

/// One take.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Clip {
    /// As the file has it, which may be empty. A conversion tidies it.
    pub name: String,
    /// Its length.
    pub seconds: f64,
    /// Whether any channel moves.
    pub moves: bool,
    /// The keys of all its channels.
    pub keys: usize,
    /// Node channels, then morph channels.
    pub channels: Vec<Channel>,
}

/// One keyed property of one node.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Channel {
    /// The node's name.
    pub node: String,
    /// What is keyed.
    pub property: Property,
    /// Counted once curves and steps are straight lines, as they are written.
    pub keys: usize,
    /// Whether its value changes.
    pub moves: bool,
}

/// What a channel keys, by glTF's name for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    /// Of morph targets.
    Weights,
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["translation", "rotation", "scale", "weights"][*self as usize])
    }
}

pub(super) fn nodes(model: &Model) -> Vec<Node> {
    let (scene, children) = (&model.scene, model.scene.children());
    let is_part = scene.part_nodes();
    let tops = scene.ids().rev().filter(|&id| scene.node(id).parent.is_none());
    let (mut nodes, mut waiting) = (Vec::new(), tops.map(|top| (top, None)).collect::<Vec<_>>());
    while let Some((id, parent)) = waiting.pop() {
        waiting.extend(children[id.0].iter().rev().map(|&child| (child, Some(nodes.len()))));
        let slots: Vec<_> = model.map.set().filter(|entry| entry.1 == id).map(|entry| entry.0).collect();
        let (scene::Node { name, is_bone, .. }, weight) = (scene.node(id), model.bind.mass[id.0]);
        let is_control = model.controls[id.0] && slots.is_empty() && weight == 0.0;
        nodes.push(Node {
            name: name.clone(),
            parent,
            is_bone: *is_bone,
            is_part: is_part[id.0],
            is_control,
            slots,
            weight,
        });
    }
    nodes
}

pub(super) fn parts(scene: &Scene) -> Vec<Part> {
    let material_name = |index: usize| match scene.materials.list[index]["name"].as_str() {
        Some(name) if !name.is_empty() => name.to_owned(),
        _ => format!("material_{index}"),
    };
    let describe = |part: &scene::Part| {
        let primitives = &part.mesh.primitives;
        let mut materials: Vec<_> = primitives.iter().filter_map(|primitive| primitive.material).collect();
        materials.sort_unstable();
        materials.dedup();
        let bone = [part.node]
            .into_iter()
            .chain(scene.ancestors(part.node))
            .map(|id| scene.node(id))
            .find(|node| node.is_bone);
        Part {
            name: scene.node(part.node).name.clone(),
            triangles: part.mesh.triangles(),
            vertices: part.mesh.vertices(),
            materials: materials.into_iter().map(material_name).collect(),
            influences: primitives.iter().map(|primitive| primitive.influences.width).max().unwrap_or(0),
            attached_to: bone.filter(|_| part.skin.is_none()).map(|bone| bone.name.clone()),
            morphs: part.mesh.morph_names.clone(),
        }
    };
    scene.parts.iter().map(describe).collect()
}

pub(super) fn clips(model: &Model) -> Vec<Clip> {
    let (scene, reach) = (&model.scene, reach(model));
    let describe = |clip: &scene::Clip| {
        let mut channels = Vec::new();
        let mut add = |node: NodeId, property, track: Option<(usize, bool)>| {
            let channel = |(keys, moves)| Channel { node: scene.node(node).name.clone(), property, keys, moves };
            channels.extend(track.map(channel));
        };
        for scene::NodeTracks { node, translation, rotation, scale } in &clip.nodes {
            let size = scale.as_ref().map_or(1.0, |track| track.values[0].length());
            add(*node, Property::Translation, translation.as_ref().map(|track| survey(track, reach[node.0])));
            add(*node, Property::Rotation, rotation.as_ref().map(|track| survey(track, 1.0)));
            add(*node, Property::Scale, scale.as_ref().map(|track| survey(track, size)));
        }
        clip.morphs.iter().for_each(|morph| add(morph.node, Property::Weights, Some(survey(&morph.weights, 1.0))));
        Clip {
            name: clip.name.clone(),
            seconds: (clip.duration * 1e6).round() / 1e6,
            moves: channels.iter().any(|channel| channel.moves),
            keys: channels.iter().map(|channel| channel.keys).sum(),
            channels,
        }
    };
    scene.clips.iter().map(describe).collect()
}

/// A track's keys, and whether it moves by more than rounding does in a value of this size.
fn survey<T: scene::Interpolate>(track: &scene::Track<T>, size: f64) -> (usize, bool) {
    (track.times.len(), !track.is_constant(STILL * size))
}

/// For each node, the size of the rig in the units of the node's translation.
fn reach(model: &Model) -> Vec<f64> {
    let (scene, bind) = (&model.scene, &model.bind);
    let places = || scene.ids().map(|id| bind.at(id));
    let size = places().fold(DVec3::MIN, DVec3::max).distance(places().fold(DVec3::MAX, DVec3::min));
    let scale = |node: &scene::Node| node.parent.map_or(1.0, |parent| mean_scale(&bind.bind_from_node[parent.0]));
    scene.nodes.iter().map(|node| size / scale(node)).collect()
}
