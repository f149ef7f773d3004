//! Measuring how far a change to a scene moves its vertices and joints.

use super::{Pose, Primitive, Scene};
use glam::DVec3;

/// The cost is measured on this many vertices.
const MOST_VERTICES: usize = 1500;

/// Where some vertices and all joints were in some poses, before a change.
pub(crate) struct Probe {
    /// Part, primitive and vertex, in order.
    vertices: Vec<[usize; 3]>,
    /// How many vertices have any risk.
    pub affected: usize,
    poses: usize,
    before: Vec<DVec3>,
}

impl Probe {
    /// For a change to keys, whose cost differs from frame to frame.
    pub const MANY_POSES: usize = 96;

    /// Takes the vertices with a `risk`: the riskiest, or else an even spread of them.
    pub fn new(scene: &Scene, risk: impl Fn(&Primitive, usize) -> f64, riskiest: bool, poses: usize) -> Self {
        let mut risks = Vec::new();
        for (p, part) in scene.parts.iter().enumerate() {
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
        let mut probe = Self { vertices, affected, poses, before: Vec::new() };
        probe.before = probe.play(scene);
        probe
    }

    fn play(&self, scene: &Scene) -> Vec<DVec3> {
        let mut places = Vec::new();
        for pose in scene.some_poses(self.poses) {
            for vertices in self.vertices.chunk_by(|a, b| a[0] == b[0]) {
                let (part, morph_weights) = (&scene.parts[vertices[0][0]], &pose.morph_weights[vertices[0][0]]);
                let palette = scene.palette(part, &pose.world_from_node);
                let primitives = &part.mesh.primitives;
                places.extend(vertices.iter().map(|&[_, q, at]| primitives[q].position(at, &palette, morph_weights)));
            }
            let bones = scene.nodes.iter().zip(&pose.world_from_node).filter(|(node, _)| node.is_bone);
            places.extend(bones.map(|(_, world)| world.translation));
        }
        places
    }

    /// The furthest that any of them is now from where it was.
    pub fn cost_mm(&self, scene: &Scene) -> f64 {
        1000.0
            * self.play(scene).iter().zip(&self.before).map(|(now, before)| now.distance(*before)).fold(0.0, f64::max)
    }
}

impl Scene {
    /// Up to `most` poses, spread over its first clips, and then the rest pose.
    pub(crate) fn some_poses(&self, most: usize) -> impl Iterator<Item = Pose> {
        let clips = self.clips.iter().take(most / 2);
        let each = most / clips.len().max(1);
        let times = move |seconds: f64| (0..each).map(move |i| seconds * (i as f64 + 0.5) / each as f64);
        clips.flat_map(move |clip| times(clip.duration).map(|time| self.pose(clip, time))).chain([self.rest_pose()])
    }
}
