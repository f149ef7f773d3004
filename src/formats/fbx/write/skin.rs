//! Skins, and the bind pose.

use super::models::Models;
use super::points::Points;
use super::record::{ObjectId, Objects, matrix, record};
use super::space::Conventions;
use crate::scene::{Part, Scene, visible};
use glam::DAffine3;
use std::collections::BTreeMap;

/// A skinned mesh's model is at the origin, so each joint is bound at the inverse of its inverse bind matrix.
pub(super) struct BindPose<'a> {
    scene: &'a Scene,
    models: &'a Models,
    conventions: Conventions,
    /// For each skin, whether a part has listed all its joints. An importer may take only those for bones.
    is_listed: Vec<bool>,
    meshes: Vec<ObjectId>,
}

impl<'a> BindPose<'a> {
    pub fn new(scene: &'a Scene, models: &'a Models, conventions: Conventions) -> Self {
        Self { scene, models, conventions, is_listed: vec![false; scene.skins.len()], meshes: Vec::new() }
    }

    pub fn add_skin(
        &mut self,
        part: &Part,
        points: &Points,
        geometry: ObjectId,
        model: ObjectId,
        objects: &mut Objects,
    ) {
        let Some(index) = part.skin.filter(|_| !points.vertices.is_empty()) else { return };
        let skin = &self.scene.skins[index];
        let mut clusters = BTreeMap::<usize, (Vec<i32>, Vec<f64>)>::new();
        if !std::mem::replace(&mut self.is_listed[index], true) {
            clusters.extend((0..skin.joints.len()).map(|joint| (joint, Default::default())));
        }
        for (point, &(primitive, vertex)) in points.vertices.iter().enumerate() {
            for (joint, weight) in primitive.influences.of(vertex) {
                let cluster = clusters.entry(joint).or_default();
                cluster.0.push(point as i32);
                cluster.1.push(weight);
            }
        }
        // The misspelling is the format's.
        let content = [record!("Version", 101), record!("Link_DeformAcuracy", 50.0)];
        let deformer = objects.add("Deformer", "Skin", points.name, content);
        objects.connect(deformer, geometry);
        for (joint, (weighted, weights)) in clusters {
            let (node, joint_from_mesh) = (skin.joints[joint], self.conventions.matrix(skin.joint_from_mesh[joint]));
            let lists = (!weighted.is_empty()).then(|| [record!("Indexes", weighted), record!("Weights", weights)]);
            let head = [record!("Version", 100), record!("UserData", "", "")];
            let matrices = [matrix("Transform", joint_from_mesh), matrix("TransformLink", joint_from_mesh.inverse())];
            let content = head.into_iter().chain(lists.into_iter().flatten()).chain(matrices);
            let cluster = objects.add("Deformer", "Cluster", &self.scene.node(node).name, content);
            objects.connect(cluster, deformer);
            objects.connect(self.models.of_nodes[node.0], cluster);
        }
        self.meshes.push(model);
    }

    /// The SDK takes a pose for the bind pose only if it has the meshes, the joints and all above them.
    pub fn finish(self, objects: &mut Objects) {
        let Self { scene, models, conventions, meshes, .. } = self;
        let mut world_from_node = scene.worlds(scene.nodes.iter().map(|node| visible(node.rest)));
        for skin in scene.skins.iter().rev() {
            let binds = skin.joints.iter().zip(&skin.joint_from_mesh);
            binds.for_each(|(joint, joint_from_mesh)| world_from_node[joint.0] = joint_from_mesh.inverse());
        }
        let joints = scene.with_ancestors(scene.skins.iter().flat_map(|skin| skin.joints.iter().copied()));
        let joints = joints.iter().map(|id| (models.of_nodes[id.0], conventions.matrix(world_from_node[id.0])));
        let entries: Vec<_> = (meshes.into_iter().map(|mesh| (mesh, DAffine3::IDENTITY)).chain(joints))
            .map(|(model, world)| record!("PoseNode").with([record!("Node", model.0), matrix("Matrix", world)]))
            .collect();
        if !entries.is_empty() {
            let head =
                [record!("Type", "BindPose"), record!("Version", 100), record!("NbPoseNodes", entries.len() as i32)];
            objects.add("Pose", "BindPose", "BindPose", head.into_iter().chain(entries));
        }
    }
}
