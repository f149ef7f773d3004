//! The two changes to skinning that do move vertices, and what each costs.

use crate::scene::{Influences, Primitive, Scene};
use crate::text::count;
use crate::{Warning, WarningKind};
use glam::DVec3;
use std::sync::Arc;

/// The cost is measured on this many vertices, those most at risk, in this many poses.
const MOST_VERTICES: usize = 1500;
const MOST_POSES: usize = 24;
/// A cost below this is rounding.
const LEAST_MM: f64 = 0.05;

/// Keeps each vertex's heaviest `most` weights.
pub(crate) fn cap_influences(scene: &mut Scene, most: usize) -> Option<Warning> {
    let most = most.max(1);
    let lost = |primitive: &Primitive, vertex| primitive.influences.of(vertex).skip(most).map(|weight| weight.1).sum();
    let is_wide = |primitive: &Primitive| primitive.influences.width > most;
    if !scene.parts.iter().flat_map(|part| &part.mesh.primitives).any(is_wide) {
        return None;
    }
    let probe = Probe::new(scene, lost, true);
    for part in scene.parts.iter_mut().filter(|part| part.mesh.primitives.iter().any(is_wide)) {
        let primitives = Arc::make_mut(&mut part.mesh).primitives.iter_mut().filter(|primitive| is_wide(primitive));
        primitives.for_each(|primitive| narrow(&mut primitive.influences, most));
    }
    let cost = probe.cost_mm(scene);
    let when = if scene.clips.is_empty() { "at rest" } else { "in its clips" };
    let vertices = count(probe.affected, "vertex");
    let message = format!(
        "{vertices} had more than {most} weights; dropping the lightest costs up to {cost:.1} mm {when} (--influences all keeps them)"
    );
    (probe.affected > 0).then(|| Warning::new(WarningKind::Weights, "influences", message))
}

fn narrow(influences: &mut Influences, width: usize) {
    let wide = influences.width;
    let joints = influences.joints.chunks(wide).flat_map(|joints| &joints[..width]).copied().collect();
    let mut weights: Vec<f32> =
        influences.weights.chunks(wide).flat_map(|weights| &weights[..width]).copied().collect();
    for weights in weights.chunks_mut(width) {
        let sum: f32 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= sum);
    }
    *influences = Influences { width, joints, weights };
}

/// Stores the meshes in the rest pose.
pub(crate) fn bind_at_rest(scene: &mut Scene) -> Option<Warning> {
    let worlds = rest_worlds(scene);
    let palettes: Vec<_> = scene.parts.iter().map(|part| scene.palette(part, &worlds)).collect();
    let blended = |primitive: &Primitive, vertex| primitive.influences.of(vertex).nth(1).map_or(0.0, |second| second.1);
    let probe = Probe::new(scene, blended, false);
    for (part, palette) in scene.parts.iter_mut().zip(&palettes).filter(|entry| entry.0.skin.is_some()) {
        for primitive in &mut Arc::make_mut(&mut part.mesh).primitives {
            let influences = std::mem::take(&mut primitive.influences);
            primitive.transform(|vertex| influences.blend(vertex, palette));
            primitive.influences = influences;
        }
    }
    bind_skin_at_rest(scene);
    let cost = probe.cost_mm(scene);
    let message = format!("storing the mesh in the T-pose moves vertices by up to {cost:.1} mm in its clips");
    (cost > LEAST_MM).then(|| Warning::new(WarningKind::Approximated, "bind", message))
}

fn rest_worlds(scene: &Scene) -> Vec<glam::DAffine3> {
    scene.worlds(scene.nodes.iter().map(|node| crate::scene::visible(node.rest)))
}

pub(super) fn bind_skin_at_rest(scene: &mut Scene) {
    let worlds = rest_worlds(scene);
    for skin in &mut scene.skins {
        skin.joint_from_mesh = skin.joints.iter().map(|joint| worlds[joint.0].inverse()).collect();
    }
}

/// Where some vertices were in some poses, before a change.
struct Probe {
    /// Part, primitive and vertex, in order.
    vertices: Vec<[usize; 3]>,
    affected: usize,
    before: Vec<DVec3>,
}

impl Probe {
    /// Takes the vertices with a `risk`: the riskiest, or else an even spread of them.
    fn new(scene: &Scene, risk: impl Fn(&Primitive, usize) -> f64, riskiest: bool) -> Self {
        let mut risks = Vec::new();
        for (p, part) in scene.parts.iter().enumerate().filter(|entry| entry.1.skin.is_some()) {
            for (q, primitive) in part.mesh.primitives.iter().enumerate() {
                let all = (0..primitive.positions.len()).map(|vertex| (risk(primitive, vertex), [p, q, vertex]));
                risks.extend(all.filter(|entry| entry.0 > 0.0));
            }
        }
        let affected = risks.len();
        if riskiest && affected > MOST_VERTICES {
            risks.select_nth_unstable_by(MOST_VERTICES, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            risks.truncate(MOST_VERTICES);
        }
        let mut vertices: Vec<_> =
            risks.iter().step_by(risks.len().div_ceil(MOST_VERTICES).max(1)).map(|entry| entry.1).collect();
        vertices.sort_unstable();
        let mut probe = Self { vertices, affected, before: Vec::new() };
        probe.before = probe.play(scene);
        probe
    }

    fn play(&self, scene: &Scene) -> Vec<DVec3> {
        let clips = scene.clips.iter().take(MOST_POSES / 2);
        let each = MOST_POSES / clips.len().max(1);
        let moments = clips
            .flat_map(|clip| (0..each).map(move |i| scene.pose(clip, clip.duration * (i as f64 + 0.5) / each as f64)));
        let mut places = Vec::new();
        for pose in moments.chain([scene.rest_pose()]) {
            for vertices in self.vertices.chunk_by(|a, b| a[0] == b[0]) {
                let part = &scene.parts[vertices[0][0]];
                let palette = scene.palette(part, &pose.world_from_node);
                places.extend(
                    vertices
                        .iter()
                        .map(|&[_, primitive, vertex]| part.mesh.primitives[primitive].position(vertex, &palette, &[])),
                );
            }
        }
        places
    }

    fn cost_mm(&self, scene: &Scene) -> f64 {
        1000.0
            * self.play(scene).iter().zip(&self.before).map(|(now, before)| now.distance(*before)).fold(0.0, f64::max)
    }
}
