//! Skins and bind poses.

use super::budget::Budget;
use super::nodes::{self, NodeIds};
use super::space::affine;
use crate::scene::{Influences, Node, NodeId, Scene, Skin};
use crate::text::count;
use crate::{Error, Result, Warning, WarningKind};
use glam::DAffine3;
use rustc_hash::FxHashMap;

/// Two bind matrices this close are one, rounded two ways.
const SAME_BIND: f64 = 1e-6;

/// A mesh's skin, with the weights of its control points.
pub(super) struct Binding {
    pub skin: Skin,
    /// Raw: neither sorted nor normalised. Of width 0 if no point has a weight.
    pub influences: Influences,
}

/// Collects joints, so that none comes twice.
struct Joints<'a> {
    scene: &'a mut Scene,
    skin: Skin,
    places: FxHashMap<NodeId, u16>,
}

impl Joints<'_> {
    /// A node that is bound a second time in another pose gets a child to stand in for it.
    fn add(&mut self, mut node: NodeId, joint_from_mesh: DAffine3) -> Result<u16> {
        if let Some(&place) = self.places.get(&node) {
            if self.skin.joint_from_mesh[usize::from(place)].abs_diff_eq(joint_from_mesh, SAME_BIND) {
                return Ok(place);
            }
            let name = format!("{}_bind", self.scene.node(node).name);
            node = self.scene.push(Node { name, parent: Some(node), ..Node::default() });
        }
        let place = u16::try_from(self.skin.joints.len()).map_err(|_| Error::damaged("a skin has too many joints"))?;
        self.places.insert(node, place);
        self.skin.joints.push(node);
        self.skin.joint_from_mesh.push(joint_from_mesh);
        Ok(place)
    }
}

/// Binds the mesh at `node`, if it has a skin. Points with no weight follow the node, as they do in FBX.
pub(super) fn bind(
    (id, node): (NodeId, &ufbx::Node),
    mesh: &ufbx::Mesh,
    ids: &NodeIds,
    scene: &mut Scene,
    budget: &mut Budget,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Binding>> {
    let name = nodes::name(node);
    let Some(deformer) = choose_deformer(mesh, &name, warnings) else { return Ok(None) };
    let mut joints = Joints { scene, skin: Skin::default(), places: FxHashMap::default() };
    let mut clusters = Vec::new();
    for cluster in &deformer.clusters {
        if let Some(bone) = cluster.bone_node.as_ref().and_then(|bone| ids.of(bone)) {
            clusters.push((joints.add(bone, affine(&cluster.geometry_to_bone))?, cluster));
        }
    }
    let mut influences = gather_weights(&clusters, mesh.num_vertices, budget)?;
    let width = influences.width;
    let is_loose = |point: &usize| {
        mesh.vertex_first_index[*point] != u32::MAX && influences.weights.get(point * width).is_none_or(|w| *w == 0.0)
    };
    let loose: Vec<_> = (0..mesh.num_vertices).filter(is_loose).collect();
    if !loose.is_empty() {
        let message = format!(
            "{name:?} has no skin weight on {} of its {}; those follow the mesh's own node and no bone",
            loose.len(),
            count(mesh.num_vertices, "vertex"),
        );
        warnings.push(Warning::new(WarningKind::Unweighted, &name, message));
    }
    if !loose.is_empty() && width > 0 {
        let joint = joints.add(id, affine(&node.geometry_to_node))?;
        for point in loose {
            (influences.joints[point * width], influences.weights[point * width]) = (joint, 1.0);
        }
    }
    Ok((!clusters.is_empty()).then_some(Binding { skin: joints.skin, influences }))
}

/// The first skin that has weights, else the first.
fn choose_deformer<'a>(
    mesh: &'a ufbx::Mesh,
    name: &str,
    warnings: &mut Vec<Warning>,
) -> Option<&'a ufbx::SkinDeformer> {
    let mut weighted = mesh.skin_deformers.iter().filter(|skin| skin.clusters.iter().any(|it| it.num_weights > 0));
    let deformer = weighted.next().or(mesh.skin_deformers.first())?;
    if weighted.next().is_some() {
        let message = format!("{name:?} has more than one skin, and only the first is used");
        warnings.push(Warning::new(WarningKind::Dropped, name, message));
    }
    if deformer.skinning_method == ufbx::SkinningMethod::DualQuaternion || deformer.dq_weights.iter().any(|w| *w > 0.0)
    {
        let message = format!("{name:?} is skinned with dual quaternions, which glTF lacks: bent joints look thinner");
        warnings.push(Warning::new(WarningKind::Approximated, name, message));
    }
    Some(deformer)
}

/// Turns each cluster's list of points into each point's list of joints.
fn gather_weights(clusters: &[(u16, &ufbx::SkinCluster)], points: usize, budget: &mut Budget) -> Result<Influences> {
    let weights = || {
        let all = clusters.iter().flat_map(|&(joint, cluster)| {
            let pairs = cluster.vertices.iter().zip(cluster.weights.iter());
            pairs.map(move |(&point, &weight)| (point as usize, joint, weight as f32))
        });
        all.filter(|&(point, _, weight)| point < points && weight > 0.0)
    };
    let mut counts = vec![0u32; points];
    weights().for_each(|(point, ..)| counts[point] += 1);
    let width = counts.iter().max().map_or(0, |&most| most as usize);
    budget.spend(points, width * size_of::<(u16, f32)>())?;
    let mut influences = Influences { width, joints: vec![0; points * width], weights: vec![0.0; points * width] };
    counts.fill(0);
    weights().for_each(|(point, joint, weight)| {
        let place = point * width + counts[point] as usize;
        (influences.joints[place], influences.weights[place]) = (joint, weight);
        counts[point] += 1;
    });
    Ok(influences)
}

/// The file's bind pose element as a skin, if it places most of the bones, and not all in one spot.
pub(super) fn bind_pose(source: &ufbx::Scene, ids: &NodeIds) -> Option<Skin> {
    let pose = source.poses.iter().filter(|pose| pose.is_bind_pose).max_by_key(|pose| pose.bone_poses.count)?;
    let placed = pose.bone_poses.iter().filter(|bone| bone.bone_node.mesh.is_none());
    let placed =
        placed.filter_map(|bone| Some((ids.of(nodes::original(&bone.bone_node))?, affine(&bone.bone_to_world))));
    let mut placed: Vec<_> =
        placed.filter(|(_, world_from_bone)| world_from_bone.matrix3.determinant().is_normal()).collect();
    placed.sort_by_key(|bone| bone.0);
    placed.dedup_by_key(|bone| bone.0);
    let is_spread = placed.windows(2).any(|pair| pair[0].1.translation != pair[1].1.translation);
    (is_spread && 2 * placed.len() > source.bones.count).then(|| {
        let (joints, joint_from_mesh) =
            placed.iter().map(|(id, world_from_bone)| (*id, world_from_bone.inverse())).unzip();
        Skin { joints, joint_from_mesh }
    })
}
