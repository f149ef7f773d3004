//! Writing the node tree, with the meshes and skins that hang on it.

use super::buffer::{Buffer, Piece, Usage, accessor};
use super::mesh;
use crate::formats::gltf::materials::uv_sets_needed;
use crate::formats::gltf::schema::{self, Component, Document, Index, Number, Shape};
use crate::scene::{Node, NodeId, Scene, Skin};
use glam::DMat4;
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub(super) fn write<'a>(scene: &'a Scene, document: &mut Document, buffer: &mut Buffer<'a>) {
    document.nodes = scene.nodes.iter().zip(scene.children()).map(|(node, below)| write_node(node, &below)).collect();
    document.skins = scene.skins.iter().map(|skin| write_skin(skin, buffer)).collect();
    write_parts(scene, document, buffer);
    let nodes = write_tops(scene, &mut document.nodes);
    document.scenes = vec![schema::Scene { nodes, extras: scene.scene_extras.clone(), ..schema::Scene::default() }];
    document.scene = 0.into();
}

fn write_node(node: &Node, children: &[NodeId]) -> schema::Node {
    fn unless<const N: usize>(default: [f32; N], numbers: [f64; N]) -> Option<[Number; N]> {
        (numbers.map(|number| number as f32) != default).then(|| numbers.map(Number))
    }
    schema::Node {
        name: node.name.clone(),
        children: children.iter().map(|child| child.0).collect(),
        translation: unless([0.0; 3], node.rest.translation.to_array()),
        rotation: unless([0.0, 0.0, 0.0, 1.0], node.rest.rotation.to_array()),
        scale: unless([1.0; 3], node.rest.scale.to_array()),
        extras: node.extras.clone(),
        ..schema::Node::default()
    }
}

fn write_skin<'a>(skin: &'a Skin, buffer: &mut Buffer<'a>) -> schema::Skin {
    let count = skin.joints.len();
    let matrix = |joint: usize| DMat4::from(skin.joint_from_mesh[joint]).to_cols_array().map(|number| number as f32);
    let binds = buffer.add(Usage::Binds, accessor(Component::F32, Shape::Mat4, count), Piece::made(count, matrix));
    let joints = skin.joints.iter().map(|joint| joint.0).collect();
    schema::Skin { joints, inverse_bind_matrices: binds.into(), ..schema::Skin::default() }
}

/// A mesh takes the morph weights of its first part, and another part's node has its own where they differ.
fn write_parts<'a>(scene: &'a Scene, document: &mut Document, buffer: &mut Buffer<'a>) {
    let uv_sets: Vec<_> = scene.materials.list.iter().map(uv_sets_needed).collect();
    let mut written = FxHashMap::default();
    for part in &scene.parts {
        let weight = |target| Number(part.morph_weights.get(target).copied().unwrap_or(0.0));
        let weights: Vec<_> = (0..part.mesh.morph_names.len()).map(weight).collect();
        let index = *written.entry(Arc::as_ptr(&part.mesh)).or_insert_with(|| {
            document
                .meshes
                .push(schema::Mesh { weights: weights.clone(), ..mesh::write(&part.mesh, &uv_sets, buffer) });
            document.meshes.len() - 1
        });
        let node = &mut document.nodes[part.node.0];
        (node.mesh, node.skin) = (index.into(), Index(part.skin));
        if weights != document.meshes[index].weights {
            node.weights = weights;
        }
    }
}

/// The top nodes. glTF wants one root above all of a skin's joints, so trees that share a skin get a new last node.
fn write_tops(scene: &Scene, nodes: &mut Vec<schema::Node>) -> Vec<usize> {
    let mut top_of: Vec<usize> = Vec::with_capacity(nodes.len());
    for id in scene.ids() {
        top_of.push(scene.node(id).parent.map_or(id.0, |parent| top_of[parent.0]));
    }
    let mut shares_a_skin = vec![false; nodes.len()];
    for Skin { joints, .. } in &scene.skins {
        if joints.iter().any(|joint| top_of[joint.0] != top_of[joints[0].0]) {
            joints.iter().for_each(|joint| shares_a_skin[top_of[joint.0]] = true);
        }
    }
    let tops = (0..nodes.len()).filter(|&node| top_of[node] == node);
    let (children, mut tops): (Vec<_>, Vec<_>) = tops.partition(|&top| shares_a_skin[top]);
    if !children.is_empty() {
        tops.push(nodes.len());
        nodes.push(schema::Node { name: scene.taken_names().claim("Armature"), children, ..schema::Node::default() });
    }
    tops
}
