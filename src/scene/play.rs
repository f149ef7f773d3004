//! Playing a scene: poses, world transforms and skinning.

use super::{Clip, Influences, Part, Primitive, Scene, Skin, Trs, visible};
use glam::{DAffine3, DMat3, DVec3, Vec3};

/// Where every node is at one moment.
#[derive(Clone, Debug)]
pub(crate) struct Pose {
    pub world_from_node: Vec<DAffine3>,
    /// For each part, the weight of each morph target.
    pub morph_weights: Vec<Vec<f64>>,
}

impl Scene {
    /// Each node's local transform at a time of a clip.
    pub(crate) fn locals(&self, clip: &Clip, time: f64) -> Vec<Trs> {
        let mut locals: Vec<_> = self.nodes.iter().map(|node| node.rest).collect();
        for tracks in &clip.nodes {
            locals[tracks.node.0] = tracks.sample(time, &locals[tracks.node.0]);
        }
        locals
    }

    /// Each node's world transform, from each node's local one.
    pub(crate) fn worlds(&self, locals: impl IntoIterator<Item = Trs>) -> Vec<DAffine3> {
        let mut worlds: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for (node, local) in self.nodes.iter().zip(locals) {
            worlds.push(node.parent.map_or_else(|| local.affine(), |parent| worlds[parent.0] * local.affine()));
        }
        worlds
    }

    /// Each node's world transform at a time of a clip, with hidden nodes made [`visible`].
    pub(crate) fn visible_worlds(&self, clip: &Clip, time: f64) -> Vec<DAffine3> {
        self.worlds(self.locals(clip, time).into_iter().map(visible))
    }

    pub(crate) fn rest_pose(&self) -> Pose {
        self.pose(&Clip::default(), 0.0)
    }

    pub(crate) fn pose(&self, clip: &Clip, time: f64) -> Pose {
        let weights = |part: &Part| match clip.morphs.iter().find(|morph| morph.node == part.node) {
            Some(morph) => morph.weights.sample(time),
            None => part.morph_weights.clone(),
        };
        Pose {
            world_from_node: self.worlds(self.locals(clip, time)),
            morph_weights: self.parts.iter().map(weights).collect(),
        }
    }

    /// Each joint's `world_from_mesh` for a skinned part; the node's alone for a rigid one.
    pub(crate) fn palette(&self, part: &Part, world_from_node: &[DAffine3]) -> Vec<DAffine3> {
        let Some(skin) = part.skin.map(|skin| &self.skins[skin]) else { return vec![world_from_node[part.node.0]] };
        skin.palette(world_from_node)
    }

    /// The world position of every vertex: part by part, primitive by primitive.
    pub(crate) fn vertices(&self, pose: &Pose) -> Vec<DVec3> {
        let mut all = Vec::new();
        for (part, weights) in self.parts.iter().zip(&pose.morph_weights) {
            let palette = self.palette(part, &pose.world_from_node);
            for primitive in &part.mesh.primitives {
                all.extend((0..primitive.positions.len()).map(|vertex| primitive.position(vertex, &palette, weights)));
            }
        }
        all
    }

    /// The corners of every triangle, among the points that [`Self::vertices`] gave.
    pub(crate) fn triangles_of<'a>(&'a self, vertices: &'a [DVec3]) -> impl Iterator<Item = [DVec3; 3]> + 'a {
        let mut next = 0;
        self.parts.iter().flat_map(|part| &part.mesh.primitives).flat_map(move |primitive| {
            let own = &vertices[next..];
            next += primitive.positions.len();
            primitive.triangles().iter().map(|corners| corners.map(|corner| own[corner as usize]))
        })
    }
}

impl Skin {
    /// Each joint's `world_from_mesh`.
    pub fn palette(&self, world_from_node: &[DAffine3]) -> Vec<DAffine3> {
        self.joints.iter().zip(&self.joint_from_mesh).map(|(joint, bind)| world_from_node[joint.0] * *bind).collect()
    }
}

impl Influences {
    /// The blend of the palette that moves a vertex.
    pub fn blend(&self, vertex: usize, palette: &[DAffine3]) -> DAffine3 {
        if self.width == 0 {
            return palette[0];
        }
        let (mut matrix3, mut translation) = (DMat3::ZERO, DVec3::ZERO);
        for (joint, weight) in self.of(vertex) {
            matrix3 += palette[joint].matrix3 * weight;
            translation += palette[joint].translation * weight;
        }
        DAffine3 { matrix3, translation }
    }
}

impl Primitive {
    /// A vertex after morphing and skinning.
    pub fn position(&self, vertex: usize, palette: &[DAffine3], morph_weights: &[f64]) -> DVec3 {
        let offsets = self.targets.iter().map(|target| &target.positions);
        self.influences.blend(vertex, palette).transform_point3(morphed(
            &self.positions,
            offsets,
            vertex,
            morph_weights,
        ))
    }

    /// A vertex's normal after morphing and skinning, if the primitive has normals.
    #[cfg(feature = "pictures")]
    pub fn normal(&self, vertex: usize, palette: &[DAffine3], morph_weights: &[f64]) -> Option<DVec3> {
        self.normals.get(vertex)?;
        let normal = morphed(&self.normals, self.targets.iter().map(|target| &target.normals), vertex, morph_weights);
        (super::mesh::normal_matrix(&self.influences.blend(vertex, palette).matrix3) * normal).try_normalize()
    }
}

fn morphed<'a>(
    base: &[[f32; 3]],
    targets: impl Iterator<Item = &'a Vec<[f32; 3]>>,
    vertex: usize,
    weights: &[f64],
) -> DVec3 {
    let offset =
        |(offsets, &weight): (&Vec<[f32; 3]>, &f64)| Some(Vec3::from(*offsets.get(vertex)?).as_dvec3() * weight);
    Vec3::from(base[vertex]).as_dvec3() + targets.zip(weights).filter(|t| *t.1 != 0.0).filter_map(offset).sum::<DVec3>()
}
