//! The two changes to skinning that do move vertices, and what each costs.

use crate::scene::{Influences, Primitive, Probe, Scene};
use crate::text::count;
use crate::{Warning, WarningKind};
use std::sync::Arc;

/// The cost is measured in this many poses.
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
    let probe = Probe::new(scene, lost, true, MOST_POSES);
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
    let probe = Probe::new(scene, blended, false, MOST_POSES);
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
