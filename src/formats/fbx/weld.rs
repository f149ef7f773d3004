//! Joining the corners of a control point that agree in everything into one vertex.

use super::layers::{color, uv_sets};
use super::space::vector;
use glam::Vec3;

const NONE: u32 = u32::MAX;
/// A corner is compared with this many vertices of its point, so the tip of a huge fan takes no quadratic time.
const MOST_COMPARED: usize = 32;
/// Exporters work a smooth normal out anew at each corner, and the last digits differ.
const SAME_DIRECTION: f32 = 1e-4;

/// What most often tells corners apart is kept beside the list, since looking it up in the mesh misses the cache.
#[derive(Clone, Copy)]
struct Vertex {
    normal: Vec3,
    uv: [f32; 2],
    corner: u32,
    /// The vertex before it on the same point.
    older: u32,
}

/// Keeps a linked list of vertices for each control point.
pub(super) struct Welder<'a> {
    mesh: &'a ufbx::Mesh,
    points: &'a [u32],
    normals: (&'a [u32], &'a [ufbx::Vec3]),
    uvs: (&'a [u32], &'a [ufbx::Vec2]),
    /// Whether corners have more than a normal and one UV.
    has_more: bool,
    /// For each point, its newest vertex.
    newest: Vec<u32>,
    vertices: Vec<Vertex>,
}

impl<'a> Welder<'a> {
    pub fn new(mesh: &'a ufbx::Mesh) -> Self {
        Self {
            mesh,
            points: &mesh.vertex_indices,
            normals: (&mesh.vertex_normal.indices, &mesh.vertex_normal.values),
            uvs: uv_sets(mesh).next().map_or((&[], &[]), |set| (&set.vertex_uv.indices, &set.vertex_uv.values)),
            has_more: mesh.uv_sets.count > 1 || mesh.vertex_tangent.exists || mesh.color_sets.count > 0,
            newest: vec![NONE; mesh.num_vertices],
            vertices: Vec::with_capacity(mesh.num_vertices),
        }
    }

    pub fn vertex_of(&mut self, corner: u32) -> u32 {
        let point = self.points[corner as usize] as usize;
        let normal = at(self.normals, corner).map_or(Vec3::ZERO, |normal| vector(normal).as_vec3());
        let uv = at(self.uvs, corner).map_or([0.0; 2], |uv| [uv.x as f32, uv.y as f32]);
        let mut index = self.newest[point];
        for _ in 0..MOST_COMPARED {
            let Some(other) = self.vertices.get(index as usize) else { break };
            let is_alike = other.uv == uv && other.normal.abs_diff_eq(normal, SAME_DIRECTION);
            if is_alike && (!self.has_more || agree_in_the_rest(self.mesh, corner as usize, other.corner as usize)) {
                return index;
            }
            index = other.older;
        }
        let older = std::mem::replace(&mut self.newest[point], self.vertices.len() as u32);
        self.vertices.push(Vertex { normal, uv, corner, older });
        self.newest[point]
    }

    /// One corner for each vertex so far. The next corner starts a new list of vertices.
    pub fn finish(&mut self) -> Vec<u32> {
        self.vertices.iter().for_each(|vertex| self.newest[self.points[vertex.corner as usize] as usize] = NONE);
        self.vertices.drain(..).map(|vertex| vertex.corner).collect()
    }
}

fn at<T: Copy>((indices, values): (&[u32], &[T]), corner: u32) -> Option<T> {
    values.get(*indices.get(corner as usize)? as usize).copied()
}

fn agree_in_the_rest(mesh: &ufbx::Mesh, a: usize, b: usize) -> bool {
    let tangents = &mesh.vertex_tangent;
    let same_uv = |it: &ufbx::VertexVec2| (it[a].x, it[a].y) == (it[b].x, it[b].y);
    let same_color = |it: &ufbx::VertexVec4| !it.exists || color(it[a]) == color(it[b]);
    uv_sets(mesh).skip(1).all(|set| same_uv(&set.vertex_uv))
        && (!tangents.exists || vector(tangents[a]).abs_diff_eq(vector(tangents[b]), SAME_DIRECTION.into()))
        && mesh.color_sets.iter().all(|set| same_color(&set.vertex_color))
}
