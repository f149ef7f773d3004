//! Moving the meshes into stored space, and binding them all to one skin.

use super::Helper;
use super::survey::Survey;
use crate::Result;
use crate::limits::{DECODED_BYTES, NODES};
use crate::scene::{Bind, Mesh, Node, NodeId, Part, Scene, Skin};
use crate::text::UniqueNames;
use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Two bindings of one bone that differ by less, as a share of the body's height, are the same.
const SAME_BINDING: f64 = 1e-4;

/// The scene that the parts move into.
pub(super) struct SkinMerger<'a> {
    pub scene: &'a mut Scene,
    pub helpers: &'a mut Vec<(NodeId, Helper)>,
    pub names: &'a mut UniqueNames,
    /// The node that stands for each of the source's.
    pub node_of: &'a [Option<NodeId>],
    /// Where each node is bound.
    pub stored_from_node: Vec<DAffine3>,
}

/// Moves the parts out of `source`, and returns the new node of the part at each of its nodes.
pub(super) fn move_parts(
    source: &mut Scene,
    bind: &Bind,
    survey: &Survey,
    mut merger: SkinMerger,
) -> Result<Vec<Option<NodeId>>> {
    let mut bindings = Vec::new();
    for (index, skin) in source.skins.iter().enumerate() {
        bindings.push(merger.bind_skin(skin, &bind.joint_weights[index], bind, &bind.bind_from_mesh[index], survey));
        NODES.check(merger.scene.nodes.len() / 3)?;
    }
    let joint_of = merger.make_skin(bindings.iter().flatten().flatten().copied());
    let mut part_nodes = vec![None; source.nodes.len()];
    let mut meshes = MovedMeshes::default();
    for part in std::mem::take(&mut source.parts) {
        let (node, bind_from_mesh, joints) = match (part.skin, merger.node_of[part.node.0]) {
            (Some(skin), _) => {
                let Node { name, extras, .. } = source.node(part.node);
                let node = Node { name: merger.names.claim(name), extras: extras.clone(), ..Node::default() };
                let joints: Vec<_> =
                    bindings[skin].iter().map(|node| node.map_or(0, |node| joint_of[node.0])).collect();
                (merger.push(node, DAffine3::IDENTITY), bind.bind_from_mesh[skin], joints)
            }
            (None, Some(node)) => (node, bind.bind_from_node[part.node.0], Vec::new()),
            (None, None) => continue,
        };
        let new_from_old = merger.stored_from_node[node.0].inverse() * survey.stored_from_bind * bind_from_mesh;
        let mesh = meshes.moved(part.mesh, part.skin, &new_from_old, |mesh| renumber(mesh, &joints))?;
        part_nodes[part.node.0] = Some(node);
        merger.scene.parts.push(Part { node, mesh, skin: part.skin.map(|_| 0), morph_weights: part.morph_weights });
    }
    if merger.scene.parts.iter().all(|part| part.skin.is_none()) {
        super::weights::bind_skin_at_rest(merger.scene);
    }
    Ok(part_nodes)
}

impl SkinMerger<'_> {
    fn push(&mut self, node: Node, stored_from_node: DAffine3) -> NodeId {
        self.stored_from_node.push(stored_from_node);
        self.scene.push(node)
    }

    /// The node that takes the weights of each of the skin's joints. A skin cannot list a node twice, so a bone that this
    /// skin binds in another pose than the first skin does gets a child that holds this binding.
    fn bind_skin(
        &mut self,
        skin: &Skin,
        weights: &[f64],
        bind: &Bind,
        bind_from_mesh: &DAffine3,
        survey: &Survey,
    ) -> Vec<Option<NodeId>> {
        let mesh_from_stored = (survey.stored_from_bind * *bind_from_mesh).inverse();
        let bind_joint = |joint: usize| {
            let bone = skin.joints[joint];
            let node = self.node_of[bone.0].filter(|_| weights[joint] > 0.0)?;
            let shift =
                survey.stored_from_bind * bind.bind_from_node[bone.0] * skin.joint_from_mesh[joint] * mesh_from_stored;
            let frame = self.stored_from_node[node.0];
            let probes = DVec3::AXES.map(|axis| frame.translation + axis * 0.2 * survey.height);
            if probes.iter().all(|&probe| shift.transform_point3(probe).distance(probe) < SAME_BINDING * survey.height)
            {
                return Some(node);
            }
            let name = self.names.claim(&format!("{}{}", self.scene.node(node).name, Helper::Bind.suffix()));
            self.helpers.push((NodeId(self.scene.nodes.len()), Helper::Bind));
            Some(
                self.push(Node { name, parent: Some(node), is_bone: true, ..Node::default() }, shift.inverse() * frame),
            )
        };
        (0..skin.joints.len()).map(bind_joint).collect()
    }

    /// Makes a joint of every bone, every `weighted` node and all above them. Returns each node's place in the skin.
    fn make_skin(&mut self, weighted: impl Iterator<Item = NodeId>) -> Vec<u16> {
        weighted.for_each(|node| self.scene.nodes[node.0].is_bone = true);
        for id in self.scene.ids().rev() {
            if let Node { is_bone: true, parent: Some(parent), .. } = *self.scene.node(id) {
                self.scene.nodes[parent.0].is_bone = true;
            }
        }
        let joints: Vec<_> = self.scene.ids().filter(|&id| self.scene.node(id).is_bone).collect();
        let mut joint_of = vec![0; self.scene.nodes.len()];
        joints.iter().zip(0..=u16::MAX).for_each(|(node, joint)| joint_of[node.0] = joint);
        let joint_from_mesh = joints.iter().map(|node| self.stored_from_node[node.0].inverse()).collect();
        self.scene.skins = vec![Skin { joints, joint_from_mesh }];
        joint_of
    }
}

fn renumber(mesh: &mut Mesh, joints: &[u16]) {
    for influences in mesh.primitives.iter_mut().map(|primitive| &mut primitive.influences) {
        for (joint, &weight) in influences.joints.iter_mut().zip(&influences.weights) {
            *joint = if weight > 0.0 { joints[usize::from(*joint)] } else { 0 };
        }
    }
}

/// A mesh, its skin, and its matrix in whole steps.
type Move = (*const Mesh, Option<usize>, [i64; 12]);

/// Meshes in a new space. Instances of one mesh that move alike stay one mesh.
#[derive(Default)]
pub(super) struct MovedMeshes {
    done: FxHashMap<Move, Arc<Mesh>>,
    bytes: usize,
}

impl MovedMeshes {
    pub fn moved(
        &mut self,
        mut mesh: Arc<Mesh>,
        skin: Option<usize>,
        new_from_old: &DAffine3,
        also: impl FnOnce(&mut Mesh),
    ) -> Result<Arc<Mesh>> {
        let step = 1e-7 * crate::scene::mean_scale(new_from_old);
        let key = (Arc::as_ptr(&mesh), skin, new_from_old.to_cols_array().map(|number| (number / step).round() as i64));
        if let Some(done) = self.done.get(&key) {
            return Ok(done.clone());
        }
        self.bytes += mesh.bytes();
        DECODED_BYTES.check(self.bytes)?;
        let own = Arc::make_mut(&mut mesh);
        own.transform(new_from_old);
        also(own);
        self.done.insert(key, mesh.clone());
        Ok(mesh)
    }
}
