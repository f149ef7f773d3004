//! A mesh's control points. glTF splits a vertex at every seam and hard edge, and a modeller needs it whole again.

use crate::scene::{Mesh, Primitive};
use glam::Vec3;
use rustc_hash::FxHashMap;

/// A vertex is compared with this many points at its place, so that a pile of them takes no quadratic time.
const MOST_COMPARED: usize = 8;
/// Normals whose dot product is below this are the two sides of one sheet, whose faces would coincide if it were joined.
const BACK_TO_BACK: f32 = -0.9;

pub(super) struct Points<'a> {
    pub name: &'a str,
    /// Those that have triangles.
    pub primitives: Vec<&'a Primitive>,
    /// For each point, one of its vertices.
    pub vertices: Vec<(&'a Primitive, usize)>,
    /// For each of `primitives`, the point of each vertex.
    pub of_vertices: Vec<Vec<i32>>,
    /// The materials in use, each once.
    pub materials: Vec<Option<usize>>,
    /// For each of `primitives`, its place in `materials`.
    pub material_places: Vec<i32>,
}

impl<'a> Points<'a> {
    pub fn of(mesh: &'a Mesh) -> Self {
        let primitives: Vec<_> = mesh.primitives.iter().filter(|it| !it.triangles().is_empty()).collect();
        let (mut vertices, mut materials, mut place_of) = (Vec::new(), Vec::new(), FxHashMap::default());
        let of_vertices = primitives.iter().map(|primitive| weld(primitive, &mut vertices)).collect();
        let material_place = |primitive: &&Primitive| {
            *place_of.entry(primitive.material).or_insert_with(|| {
                materials.push(primitive.material);
                materials.len() as i32 - 1
            })
        };
        let material_places = primitives.iter().map(material_place).collect();
        Self { name: &mesh.name, primitives, vertices, of_vertices, materials, material_places }
    }
}

/// Joins the vertices that stay together in every pose.
fn weld<'a>(primitive: &'a Primitive, points: &mut Vec<(&'a Primitive, usize)>) -> Vec<i32> {
    let Primitive { positions, normals, influences, targets, .. } = primitive;
    let is_same = |a: usize, b: usize| {
        influences.of(a).eq(influences.of(b))
            && targets.iter().all(|target| target.positions.get(a) == target.positions.get(b))
            && (normals.is_empty() || Vec3::from(normals[a]).dot(normals[b].into()) > BACK_TO_BACK)
    };
    let mut at_place = FxHashMap::<_, Vec<usize>>::default();
    let point_of = |(vertex, position): (usize, &[f32; 3])| {
        let here = at_place.entry(position.map(f32::to_bits)).or_default();
        let same = here.iter().take(MOST_COMPARED).copied().find(|&point| is_same(points[point].1, vertex));
        same.unwrap_or_else(|| {
            here.push(points.len());
            points.push((primitive, vertex));
            points.len() - 1
        }) as i32
    };
    positions.iter().enumerate().map(point_of).collect()
}
