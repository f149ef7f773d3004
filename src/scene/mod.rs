//! The one in-memory model of a file, and playing it.
//!
//! Every reader ends with [`Scene::validated`], so the rest of the crate may rely on this: a parent comes before its
//! children, every index is in range, every number is finite, and key times rise.

mod bind;
mod box_tree;
mod clip;
mod encoding;
mod frame_rate;
mod json;
mod keys;
mod materials;
mod mesh;
mod metadata;
#[cfg(any(feature = "fbx", feature = "textures"))]
mod pixels;
mod play;
mod probe;
mod prune;
mod smooth;
mod srgb;
mod transform;
mod validate;
mod vrm;
mod weld;

pub(crate) use bind::{Bind, joint_weights, mean_scale, visible};
pub(crate) use box_tree::{BoxTree, Subtree};
pub(crate) use clip::{Clip, Interpolate, MorphTrack, NodeTracks, STEP_SECONDS, Track};
pub(crate) use encoding::{Encoding, Grid};
pub(crate) use json::{Json, as_index, visit_objects};
pub(crate) use keys::Keys;
#[cfg(feature = "fbx")]
pub(crate) use materials::Lighting;
pub(crate) use materials::{Image, Materials};
pub(crate) use mesh::{Attribute, Influences, Mesh, MorphTarget, Primitive, Topology};
pub(crate) use metadata::{ClipEvent, ClipMetadata, MotionSummary, Push, SetWindows};
pub use metadata::{Footsteps, Mask};
pub(crate) use play::Pose;
pub(crate) use probe::Probe;
pub(crate) use smooth::{fade, quantile};
pub(crate) use srgb::*;
pub(crate) use transform::{Axis, Isometry, Trs, arc, bounds, from_degrees, polar, rounded};
pub(crate) use vrm::Vrm;
pub(crate) use weld::Welder;

use crate::text::UniqueNames;
use glam::{DAffine3, DQuat, DVec3};
use std::sync::Arc;

/// An index into [`Scene::nodes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(pub usize);

/// Nodes, meshes, materials and clips, ready to be written.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub(crate) nodes: Vec<Node>,
    pub(crate) parts: Vec<Part>,
    /// A skin may be used by no part: a glTF with no mesh still has its bind pose.
    pub(crate) skins: Vec<Skin>,
    pub(crate) clips: Vec<Clip>,
    pub(crate) materials: Materials,
    /// The document's own `extras`.
    pub(crate) extras: Option<serde_json::Value>,
    /// The `extras` of glTF's default scene.
    pub(crate) scene_extras: Option<serde_json::Value>,
    /// glTF's `asset`, less `version` and `generator`: the copyright and the author's extras.
    pub(crate) asset: Json,
    /// Top-level glTF extensions to write as they are. Whoever renumbers nodes must see to any indices in them.
    pub(crate) extensions: Json,
    /// What a VRM source has for a VRM output.
    pub(crate) vrm: Option<Vrm>,
    pub(crate) header: Header,
    pub(crate) encoding: Encoding,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    /// Never empty: a node with no name is `node_<its index in the file>`.
    pub name: String,
    pub parent: Option<NodeId>,
    /// The default pose, which is often frame one of a clip and not the bind pose.
    pub rest: Trs,
    /// The file calls it a bone, or a skin has it as a joint.
    pub is_bone: bool,
    pub extras: Option<serde_json::Value>,
}

impl Node {
    /// Sets or removes one key of its extras, if it has an object of them.
    pub fn set_extra(&mut self, key: &str, value: Option<serde_json::Value>) {
        if let Some(serde_json::Value::Object(extras)) = &mut self.extras {
            match value {
                Some(value) => extras.insert(key.into(), value),
                None => extras.shift_remove(key),
            };
        }
    }

    /// Whether it is the `Root` of a converted file, under any name.
    pub fn is_shared_root(&self) -> bool {
        self.parent.is_none() && self.extras.as_ref().is_some_and(|extras| extras["hips_height"].is_number())
    }
}

/// One mesh, drawn at one node. A node has at most one part.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub node: NodeId,
    pub mesh: Arc<Mesh>,
    /// An index into [`Scene::skins`]. With a skin every primitive has influences, and the node's transform is unused.
    pub skin: Option<usize>,
    /// The default weight of each morph target.
    pub morph_weights: Vec<f64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Skin {
    /// No node twice.
    pub joints: Vec<NodeId>,
    /// The inverse bind matrices: a vertex is at `world_from_joint * joint_from_mesh * position`.
    pub joint_from_mesh: Vec<DAffine3>,
}

/// What a file says about itself, which may be wrong. Nodes and meshes stay in the file's own units and axes.
#[derive(Clone, Debug)]
pub(crate) struct Header {
    /// For people: `FBX 7.4, binary`, `glTF`, `VRM 1`, `BVH`.
    pub format: String,
    /// The program that wrote the file; empty if unknown.
    pub generator: String,
    /// `None` where the format has no unit (BVH).
    pub metres_per_unit: Option<f64>,
    /// Turns the file's declared axes into +Y up and +Z forward.
    pub upright_from_file: DQuat,
    /// The author's own bone map (VRM, VRMA), by VRM 1's bone names, such as `leftUpperArm`. In a scene that has kept
    /// its skeleton it is the avatar's map, by the slots' names.
    pub humanoid: Vec<(String, NodeId)>,
    /// The format says that the nodes' default pose is the T-pose, whatever it looks like (VRMA).
    pub rests_in_t_pose: bool,
    /// The nodes that are hidden, themselves or by a node above them, and that no clip shows.
    pub hidden: Vec<NodeId>,
    /// For each thing that has levels of detail, the top node of each level, the finest first.
    pub lod_groups: Vec<Vec<NodeId>>,
}

impl Default for Header {
    fn default() -> Self {
        Self {
            format: "glTF".into(),
            generator: String::new(),
            metres_per_unit: Some(1.0),
            upright_from_file: DQuat::IDENTITY,
            humanoid: Vec::new(),
            rests_in_t_pose: false,
            hidden: Vec::new(),
            lod_groups: Vec::new(),
        }
    }
}

impl Header {
    pub fn up(&self) -> Axis {
        Axis::nearest(self.upright_from_file.inverse() * DVec3::Y)
    }

    pub fn forward(&self) -> Axis {
        Axis::nearest(self.upright_from_file.inverse() * DVec3::Z)
    }
}

impl Scene {
    pub(crate) fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }

    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    /// Adds a node, whose parent must be there already.
    pub(crate) fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() - 1)
    }

    pub(crate) fn find(&self, name: &str) -> Option<NodeId> {
        self.nodes.iter().position(|node| node.name == name).map(NodeId)
    }

    /// Whether the file marks any node as a bone.
    pub(crate) fn has_bones(&self) -> bool {
        self.nodes.iter().any(|node| node.is_bone)
    }

    /// For naming new nodes.
    pub(crate) fn taken_names(&self) -> UniqueNames {
        let mut names = UniqueNames::for_nodes();
        self.nodes.iter().for_each(|node| drop(names.claim(&node.name)));
        names
    }

    /// The node's parent, its parent's parent and so on.
    pub(crate) fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(self.node(id).parent, |&id| self.node(id).parent)
    }

    /// For each node, whether it holds a part.
    pub(crate) fn part_nodes(&self) -> Vec<bool> {
        let mut is_part = vec![false; self.nodes.len()];
        self.parts.iter().for_each(|part| is_part[part.node.0] = true);
        is_part
    }

    /// The `Root` of a converted file; `None` for any other file.
    pub(crate) fn shared_root(&self) -> Option<&Node> {
        self.nodes.first().filter(|root| root.is_shared_root())
    }

    /// These nodes and all above them, parents first.
    pub(crate) fn with_ancestors(&self, nodes: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
        let mut is_taken = vec![false; self.nodes.len()];
        nodes.into_iter().for_each(|node| is_taken[node.0] = true);
        for id in self.ids().rev() {
            self.node(id).parent.into_iter().for_each(|parent| is_taken[parent.0] |= is_taken[id.0]);
        }
        self.ids().filter(|id| is_taken[id.0]).collect()
    }

    /// Each node's children, in order.
    pub(crate) fn children(&self) -> Vec<Vec<NodeId>> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for id in self.ids() {
            if let Some(parent) = self.node(id).parent {
                children[parent.0].push(id);
            }
        }
        children
    }

    /// Changes each mesh once, and parts that share a mesh go on sharing it. `change` is told the mesh's old address.
    pub(crate) fn change_meshes(&mut self, mut change: impl FnMut(*const Mesh, &mut Mesh)) {
        let addresses: Vec<_> = self.parts.iter().map(|part| Arc::as_ptr(&part.mesh)).collect();
        let mut done = rustc_hash::FxHashMap::default();
        for (part, address) in self.parts.iter_mut().zip(addresses) {
            let changed = done.entry(address).or_insert_with(|| {
                change(address, Arc::make_mut(&mut part.mesh));
                part.mesh.clone()
            });
            part.mesh = changed.clone();
        }
    }

    /// Whether a primitive has no material, and so has glTF's default.
    pub(crate) fn has_default_material(&self) -> bool {
        self.parts.iter().flat_map(|part| &part.mesh.primitives).any(|primitive| primitive.material.is_none())
    }

    /// The number of triangles drawn.
    pub fn triangles(&self) -> usize {
        self.parts.iter().map(|part| part.mesh.triangles()).sum()
    }

    /// Each clip's name and length in seconds.
    pub fn clips(&self) -> impl Iterator<Item = (&str, f64)> {
        self.clips.iter().map(|clip| (clip.name.as_str(), clip.duration))
    }
}
