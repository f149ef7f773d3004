//! The bind pose: where every node was when the meshes were bound, in one space for all skins.

use super::{NodeId, Scene, Skin, Trs, polar};
use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

/// A joint this far from its bound place, as a share of the skeleton's size, is posed.
const POSED_SHARE: f64 = 0.02;

/// Bind space has the world's size and handedness, and lies as the rest pose holds the skeleton's base. With no skin
/// it is the rest pose.
#[derive(Clone, Debug)]
pub(crate) struct Bind {
    /// Always invertible.
    pub bind_from_node: Vec<DAffine3>,
    /// One a skin.
    pub bind_from_mesh: Vec<DAffine3>,
    /// Whether a skin says where the node was bound. The others are placed from their relatives.
    pub is_bound: Vec<bool>,
    /// The nodes' default pose is the bind pose.
    pub is_rest: bool,
    /// Turns bind space into others whose axes the body may have been modelled along, the likeliest first.
    pub modelled_from_bind: Vec<DQuat>,
    /// Each node's share of all skin weight, a rigid part counting for its own node.
    pub mass: Vec<f64>,
    /// The summed weight of each joint of each skin.
    pub joint_weights: Vec<Vec<f64>>,
    /// Every vertex, with the node that moves it most.
    pub cloud: Vec<(Vec3, u32)>,
}

impl Bind {
    pub fn of(scene: &Scene) -> Self {
        let first_frame = scene.clips.first().filter(|_| has_zero_pose(scene)).map(|clip| scene.locals(clip, 0.0));
        let is_moved = first_frame.is_some();
        let locals: Vec<_> = first_frame
            .unwrap_or_else(|| scene.nodes.iter().map(|node| node.rest).collect())
            .into_iter()
            .map(visible)
            .collect();
        let rest = scene.worlds(locals.iter().copied());
        let weights = joint_weights(scene);
        let (mut known, mesh_spaces, first) = merge_skins(scene, &weights, &rest);
        if is_moved {
            known.fill(None);
        }
        let is_bound: Vec<_> = known.iter().map(Option::is_some).collect();
        let mass = masses(scene, &weights);
        let (bind_from_first, is_rest) = place(&known, &rest, &mass);
        known.iter_mut().flatten().for_each(|matrix| *matrix = bind_from_first * *matrix);
        let mut modelled_from_bind = if is_rest { vec![DQuat::IDENTITY] } else { Vec::new() };
        let first_from_bind = bind_from_first.matrix3.inverse();
        let drawn_at = scene.parts.iter().find(|part| part.skin.is_some() && part.skin == first).map(|part| part.node);
        modelled_from_bind.extend(drawn_at.map(|node| polar(rest[node.0].matrix3 * first_from_bind)));
        modelled_from_bind.extend([polar(first_from_bind), DQuat::IDENTITY]);
        let mut bind = Self {
            bind_from_node: fill(scene, known, &locals, &rest),
            bind_from_mesh: mesh_spaces.into_iter().map(|space| bind_from_first * space).collect(),
            is_bound,
            is_rest: is_rest && !is_moved,
            modelled_from_bind,
            mass,
            joint_weights: weights,
            cloud: Vec::new(),
        };
        bind.cloud = cloud(scene, &bind.bind_from_node);
        bind
    }

    pub fn at(&self, node: NodeId) -> DVec3 {
        self.bind_from_node[node.0].translation
    }

    pub fn has_skin(&self) -> bool {
        self.is_bound.contains(&true)
    }

    pub fn points(&self) -> impl Iterator<Item = (DVec3, NodeId)> + '_ {
        self.cloud.iter().map(|&(point, node)| (point.as_dvec3(), NodeId(node as usize)))
    }
}

/// Motion capture may have every bone along one axis in its zero pose, which is no body. Its first frame is one.
fn has_zero_pose(scene: &Scene) -> bool {
    if !scene.parts.is_empty() {
        return false;
    }
    let worlds = scene.rest_pose().world_from_node;
    let parent_bone = |id: NodeId| scene.node(id).parent.filter(|&parent| scene.node(parent).is_bone);
    let step = |id: NodeId| {
        let parent = parent_bone(id).filter(|&parent| parent_bone(parent).is_some())?;
        Some(worlds[id.0].translation - worlds[parent.0].translation)
    };
    let steps = || scene.ids().filter_map(step);
    // The right side's bones may point the other way, and a body that stands with its arms down is along Y.
    let along_x = steps().map(|step| step.x.abs()).sum::<f64>();
    steps().sum::<DVec3>().length().max(along_x) > 0.85 * steps().map(DVec3::length).sum::<f64>()
}

/// A node hidden by scale 0 has a size all the same.
pub(crate) fn visible(local: Trs) -> Trs {
    Trs { scale: local.scale.map(|factor| if factor.abs() < 1e-9 { 1.0 } else { factor }), ..local }
}

/// The factor by which a matrix changes lengths, on average.
pub(crate) fn mean_scale(matrix: &DAffine3) -> f64 {
    matrix.matrix3.determinant().abs().cbrt()
}

/// The summed weight of each joint of each skin.
pub(crate) fn joint_weights(scene: &Scene) -> Vec<Vec<f64>> {
    let mut sums: Vec<_> = scene.skins.iter().map(|skin| vec![0.0; skin.joints.len()]).collect();
    for (part, skin) in scene.parts.iter().filter_map(|part| Some((part, part.skin?))) {
        for influences in part.mesh.primitives.iter().map(|primitive| &primitive.influences) {
            let sums = &mut sums[skin];
            for (&joint, &weight) in influences.joints.iter().zip(&influences.weights).filter(|pair| *pair.1 > 0.0) {
                sums[usize::from(joint)] += f64::from(weight);
            }
        }
    }
    sums
}

fn masses(scene: &Scene, weights: &[Vec<f64>]) -> Vec<f64> {
    let mut mass = vec![0.0; scene.nodes.len()];
    for (skin, weights) in scene.skins.iter().zip(weights) {
        skin.joints.iter().zip(weights).for_each(|(joint, weight)| mass[joint.0] += weight);
    }
    for part in scene.parts.iter().filter(|part| part.skin.is_none()) {
        mass[part.node.0] += part.mesh.vertices() as f64;
    }
    let total = mass.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    mass.into_iter().map(|mass| mass / total).collect()
}

/// Each joint and each skin's mesh in the mesh space of the skin with most weighted joints, and that skin.
fn merge_skins(
    scene: &Scene,
    weights: &[Vec<f64>],
    rest: &[DAffine3],
) -> (Vec<Option<DAffine3>>, Vec<DAffine3>, Option<usize>) {
    let mut known: Vec<Option<DAffine3>> = vec![None; scene.nodes.len()];
    let mut spaces = vec![DAffine3::IDENTITY; scene.skins.len()];
    let mut order: Vec<_> = (0..scene.skins.len()).collect();
    order.sort_by_key(|&skin| std::cmp::Reverse(weights[skin].iter().filter(|&&weight| weight > 0.0).count()));
    let mut last: Option<NodeId> = None;
    for &index in &order {
        let (skin, weights) = (&scene.skins[index], &weights[index]);
        let plausible = plausible_joints(scene, skin, weights, rest);
        let mut trusted: Vec<_> = (0..skin.joints.len()).filter(|&j| plausible[j]).collect();
        trusted.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
        let shared = trusted.iter().find_map(|&j| Some(known[skin.joints[j].0]? * skin.joint_from_mesh[j]));
        let through_rest = || {
            let &j = trusted.first()?;
            let relative = scene.ancestors(skin.joints[j]).find(|node| known[node.0].is_some()).or(last)?;
            Some(known[relative.0]? * rest[relative.0].inverse() * rest[skin.joints[j].0] * skin.joint_from_mesh[j])
        };
        spaces[index] = shared.or_else(through_rest).unwrap_or(DAffine3::IDENTITY);
        for &j in &trusted {
            known[skin.joints[j].0].get_or_insert(spaces[index] * skin.joint_from_mesh[j].inverse());
        }
        last = last.or(trusted.first().map(|&j| skin.joints[j]));
    }
    (known, spaces, order.first().copied())
}

/// Whether each joint's matrix can be believed. Some exporters give all joints that have no weight one matrix, or put them
/// at the mesh's origin.
fn plausible_joints(scene: &Scene, skin: &Skin, weights: &[f64], rest: &[DAffine3]) -> Vec<bool> {
    let key = |joint: usize| skin.joint_from_mesh[joint].to_cols_array().map(|number| (number as f32).to_bits());
    let (mut first_with, mut stand_ins) = (FxHashMap::default(), FxHashSet::default());
    let size = skin
        .joints
        .iter()
        .map(|joint| rest[joint.0].translation.distance(rest[skin.joints[0].0].translation))
        .fold(0.0, f64::max);
    for joint in (0..skin.joints.len()).filter(|&joint| weights[joint] == 0.0) {
        let at = rest[skin.joints[joint].0].translation;
        let (first_at, apart) = first_with.entry(key(joint)).or_insert((at, 0));
        *apart += usize::from(at.distance(*first_at) > POSED_SHARE * size);
        // An IK control may share its bind pose with a bone or two, and rest elsewhere.
        stand_ins.extend((*apart > 4).then(|| key(joint)));
    }
    let is_plausible = |joint: usize| {
        let (node, matrix) = (scene.node(skin.joints[joint]), &skin.joint_from_mesh[joint]);
        let hangs_from_a_bone = node.parent.is_some_and(|parent| scene.node(parent).is_bone);
        let misplaced = matrix.translation == DVec3::ZERO && hangs_from_a_bone && node.rest.translation != DVec3::ZERO;
        weights[joint] > 0.0 || !misplaced && *matrix != DAffine3::IDENTITY && !stand_ins.contains(&key(joint))
    };
    (0..skin.joints.len()).map(is_plausible).collect()
}

/// Where the rest pose puts the first skin's mesh space, and whether all joints agree on that.
fn place(known: &[Option<DAffine3>], rest: &[DAffine3], mass: &[f64]) -> (DAffine3, bool) {
    let bound = || known.iter().enumerate().filter_map(|(node, matrix)| Some((node, (*matrix)?)));
    let any_weighted = bound().any(|(node, _)| mass[node] > 0.0);
    let joints: Vec<_> = bound().filter(|&(node, _)| mass[node] > 0.0 || !any_weighted).collect();
    let Some(&(base, first_from_base)) = joints.first() else { return (DAffine3::IDENTITY, true) };
    let world_from_first = rest[base] * first_from_base.inverse();
    let size =
        joints.iter().map(|&(node, _)| rest[node].translation.distance(rest[base].translation)).fold(0.0, f64::max);
    let moved = |&(node, matrix): &(usize, DAffine3)| {
        world_from_first.transform_point3(matrix.translation).distance(rest[node].translation)
    };
    if joints.iter().all(|joint| moved(joint) <= POSED_SHARE * size) {
        return (world_from_first, true);
    }
    let mut scales: Vec<_> =
        joints.iter().map(|(node, matrix)| mean_scale(&rest[*node]) / mean_scale(matrix)).collect();
    scales.sort_by(f64::total_cmp);
    let scale = scales[scales.len() / 2].copysign(world_from_first.matrix3.determinant());
    let matrix3 = DMat3::from_quat(polar(world_from_first.matrix3)) * scale;
    (DAffine3 { matrix3, translation: rest[base].translation - matrix3 * first_from_base.translation }, false)
}

/// Places each unbound node by a bound child at the same spot (a twist bone), else by its parent, else as it rests.
fn fill(scene: &Scene, mut known: Vec<Option<DAffine3>>, locals: &[Trs], rest: &[DAffine3]) -> Vec<DAffine3> {
    for id in scene.ids().rev() {
        if let (Some(parent), Some(matrix)) = (scene.node(id).parent, known[id.0])
            && scene.node(parent).is_bone
            && locals[id.0].translation.length() <= 1e-3 * locals[parent.0].translation.length()
        {
            known[parent.0].get_or_insert(matrix * locals[id.0].affine().inverse());
        }
    }
    let mut filled: Vec<DAffine3> = Vec::with_capacity(known.len());
    for (id, known) in scene.ids().zip(known) {
        let placed = || scene.node(id).parent.map_or(rest[id.0], |parent| filled[parent.0] * locals[id.0].affine());
        let matrix = known.unwrap_or_else(placed);
        let sound = matrix.is_finite() && matrix.inverse().is_finite();
        filled.push(if sound { matrix } else { DAffine3::IDENTITY });
    }
    filled
}

fn cloud(scene: &Scene, bind_from_node: &[DAffine3]) -> Vec<(Vec3, u32)> {
    let mut cloud = Vec::with_capacity(scene.parts.iter().map(|part| part.mesh.vertices()).sum());
    for part in &scene.parts {
        let palette = scene.palette(part, bind_from_node);
        for primitive in &part.mesh.primitives {
            cloud.extend(primitive.positions.iter().enumerate().map(|(vertex, &position)| {
                let joint = primitive.influences.heaviest(vertex);
                let node = part.skin.map_or(part.node, |skin| scene.skins[skin].joints[joint]);
                (palette[joint].transform_point3(Vec3::from(position).as_dvec3()).as_vec3(), node.0 as u32)
            }));
        }
    }
    cloud
}
