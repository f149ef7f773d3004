//! A rig as a list of bones in world space, where adding, removing and posing one is simple.

use crate::Model;
use crate::avatar::Slot;
use crate::scene::{
    Clip, Header, Influences, Mesh, Node, NodeId, NodeTracks, Part, Primitive, Scene, Skin, Topology, Trs,
};
use glam::{DAffine3, DVec3, Vec3};
use std::sync::Arc;

/// Enough to give every finger joint some.
const MOST_VERTICES: usize = 6000;
const MOST_CLIPS: usize = 4;
const FRAMES_A_CLIP: usize = 8;

#[derive(Clone)]
pub(super) struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub is_bone: bool,
    pub is_removed: bool,
    /// The slot that it should get.
    pub slot: Option<Slot>,
    /// The slot that it moves with.
    pub follows: Option<Slot>,
    pub bound: DAffine3,
    /// The default pose, and then the frames of each clip.
    pub frames: Vec<DAffine3>,
}

#[derive(Clone)]
pub(super) struct Vertex {
    /// In the bind pose.
    pub at: DVec3,
    /// The heaviest first.
    pub weights: Vec<(usize, f64)>,
}

#[derive(Clone)]
pub(super) struct Draft {
    /// In any order.
    pub bones: Vec<Bone>,
    pub vertices: Vec<Vertex>,
    has_skin: bool,
    header: Header,
}

impl Draft {
    pub fn of(model: &Model) -> Self {
        let Model { scene, bind, map, .. } = model;
        let still = Clip::default();
        let clips = scene.clips.iter().filter(|clip| clip.moves()).take(MOST_CLIPS);
        let times = clips.flat_map(|clip| clip.moments(FRAMES_A_CLIP).map(move |time| (clip, time)));
        let frames: Vec<_> =
            std::iter::once((&still, 0.0)).chain(times).map(|(clip, time)| scene.visible_worlds(clip, time)).collect();
        let bone = |id: NodeId| Bone {
            name: scene.node(id).name.clone(),
            parent: scene.node(id).parent.map(|parent| parent.0),
            is_bone: scene.node(id).is_bone,
            is_removed: false,
            slot: map.set().find(|entry| entry.1 == id).map(|entry| entry.0),
            follows: model.followed_slot(id),
            bound: bind.bind_from_node[id.0],
            frames: frames.iter().map(|frame| frame[id.0]).collect(),
        };
        let (step, mut vertices) = (bind.cloud.len().div_ceil(MOST_VERTICES).max(1), Vec::new());
        for part in &scene.parts {
            let palette = scene.palette(part, &bind.bind_from_node);
            for primitive in &part.mesh.primitives {
                vertices.extend((0..primitive.positions.len()).step_by(step).map(|vertex| {
                    let weights = part.skin.map_or(vec![(part.node.0, 1.0)], |skin| {
                        let joints = &scene.skins[skin].joints;
                        primitive.influences.of(vertex).map(|(joint, weight)| (joints[joint].0, weight)).collect()
                    });
                    Vertex { at: primitive.position(vertex, &palette, &[]), weights }
                }));
            }
        }
        let header = Header { humanoid: Vec::new(), ..scene.header.clone() };
        Self { bones: scene.ids().map(bone).collect(), vertices, has_skin: bind.has_skin(), header }
    }

    pub fn find(&self, slot: Slot) -> Option<usize> {
        self.bones.iter().position(|bone| bone.slot == Some(slot))
    }

    pub fn at(&self, slot: Slot) -> Option<DVec3> {
        Some(self.bones[self.find(slot)?].bound.translation)
    }

    /// Adds a child that is bound at `at` and moves with its parent.
    pub fn add(&mut self, name: String, parent: usize, at: DVec3) -> usize {
        let above = &self.bones[parent];
        let bound = DAffine3 { translation: at, ..above.bound };
        let frames = above.frames.iter().map(|frame| *frame * above.bound.inverse() * bound).collect();
        self.bones.push(Bone { name, parent: Some(parent), slot: None, bound, frames, ..*above });
        self.bones.len() - 1
    }

    /// Its parent takes its children and its weights.
    pub fn remove(&mut self, gone: usize) {
        let Some(parent) = self.bones[gone].parent else { return };
        self.bones.iter_mut().filter(|bone| bone.parent == Some(gone)).for_each(|bone| bone.parent = Some(parent));
        self.move_weights(gone, parent, |_| true);
        (self.bones[gone].is_removed, self.bones[gone].slot) = (true, None);
    }

    pub fn move_weights(&mut self, from: usize, to: usize, is_meant: impl Fn(DVec3) -> bool) {
        for vertex in self.vertices.iter_mut().filter(|vertex| is_meant(vertex.at)) {
            vertex.weights.iter_mut().filter(|weight| weight.0 == from).for_each(|weight| weight.0 = to);
        }
    }

    /// Makes another pose both the bind pose and the default one.
    pub fn bind_in(&mut self, pose: &[DAffine3]) {
        let moves: Vec<_> = self.bones.iter().zip(pose).map(|(bone, world)| *world * bone.bound.inverse()).collect();
        for Vertex { at, weights } in &mut self.vertices {
            *at = weights.iter().map(|&(bone, weight)| moves[bone].transform_point3(*at) * weight).sum();
        }
        self.bones.iter_mut().zip(pose).for_each(|(bone, &world)| (bone.bound, bone.frames[0]) = (world, world));
    }

    /// The scene, and the bone of each of its first nodes.
    pub fn scene(&self) -> (Scene, Vec<usize>) {
        let children = |parent: Option<usize>| {
            (0..self.bones.len()).filter(move |&bone| self.bones[bone].parent == parent && !self.bones[bone].is_removed)
        };
        let (mut order, mut stack) = (Vec::new(), children(None).rev().collect::<Vec<_>>());
        let mut node_of = vec![0; self.bones.len()];
        while let Some(bone) = stack.pop() {
            node_of[bone] = order.len();
            order.push(bone);
            stack.extend(children(Some(bone)).rev());
        }
        let local = |bone: &Bone, frame: usize| {
            let above = bone.parent.map_or(DAffine3::IDENTITY, |parent| self.bones[parent].frames[frame]);
            Trs::from_affine(&(above.inverse() * bone.frames[frame]))
        };
        let bones = || order.iter().map(|&bone| &self.bones[bone]);
        let mut scene = Scene { header: self.header.clone(), ..Scene::default() };
        for bone in bones() {
            let parent = bone.parent.map(|parent| NodeId(node_of[parent]));
            scene.push(Node {
                name: bone.name.clone(),
                parent,
                rest: local(bone, 0),
                is_bone: bone.is_bone,
                extras: None,
            });
        }
        for first in (1..self.bones.first().map_or(0, |bone| bone.frames.len())).step_by(FRAMES_A_CLIP) {
            let tracks = |(node, bone): (NodeId, &Bone)| {
                let keys = || (0..FRAMES_A_CLIP).map(|key| (key as f64, local(bone, first + key)));
                NodeTracks {
                    node,
                    translation: Some(keys().map(|(time, key)| (time, key.translation)).collect()),
                    rotation: Some(keys().map(|(time, key)| (time, key.rotation)).collect()),
                    scale: Some(keys().map(|(time, key)| (time, key.scale)).collect()),
                }
            };
            let nodes = scene.ids().zip(bones()).map(tracks).collect();
            let (name, duration) = (format!("Clip{first}"), (FRAMES_A_CLIP - 1) as f64);
            scene.clips.push(Clip { name, duration, nodes, ..Clip::default() });
        }
        self.add_mesh(&mut scene, &node_of);
        (scene, order)
    }

    /// One part of points, in which each bone that moves a vertex is a joint.
    fn add_mesh(&self, scene: &mut Scene, node_of: &[usize]) {
        let holder = |bone: usize| {
            let mut line = std::iter::successors(Some(bone), |&bone| self.bones[bone].parent);
            line.find(|&bone| self.bones[bone].is_bone).unwrap_or(bone)
        };
        let mut is_joint: Vec<_> = self.bones.iter().map(|bone| bone.is_bone && !bone.is_removed).collect();
        self.vertices.iter().flat_map(|vertex| &vertex.weights).for_each(|weight| is_joint[holder(weight.0)] = true);
        let joints: Vec<_> = (0..self.bones.len()).filter(|&bone| is_joint[bone]).collect();
        if self.has_skin || !self.vertices.is_empty() {
            scene.skins.push(Skin {
                joints: joints.iter().map(|&bone| NodeId(node_of[bone])).collect(),
                joint_from_mesh: joints.iter().map(|&bone| self.bones[bone].bound.inverse()).collect(),
            });
        }
        let Some(width) = self.vertices.iter().map(|vertex| vertex.weights.len()).max() else { return };
        let mut primitive = Primitive {
            positions: self.vertices.iter().map(|vertex| Vec3::to_array(&vertex.at.as_vec3())).collect(),
            indices: (0..self.vertices.len() as u32).collect(),
            topology: Topology::Points,
            influences: Influences { width, ..Influences::default() },
            ..Primitive::default()
        };
        for (vertex, place) in self.vertices.iter().flat_map(|vertex| (0..width).map(move |place| (vertex, place))) {
            let (bone, weight) = vertex.weights.get(place).copied().unwrap_or_default();
            primitive.influences.joints.push(joints.binary_search(&holder(bone)).unwrap_or(0) as u16);
            primitive.influences.weights.push(weight as f32);
        }
        let node = scene.push(Node { name: "Mesh".into(), ..Node::default() });
        let mesh = Arc::new(Mesh { primitives: vec![primitive], ..Mesh::default() });
        scene.parts.push(Part { node, mesh, skin: Some(0), morph_weights: Vec::new() });
    }
}
