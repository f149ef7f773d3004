//! Polygons into indexed triangles.
//!
//! FBX holds positions and weights by control point, and all else by corner: one polygon's use of one point. A vertex
//! is the corners of a point that agree in everything.

use super::budget::Budget;
use super::layers::{color, uv_sets};
use super::morphs;
use super::space::vector;
use super::weld::Welder;
use crate::Result;
use crate::scene::{Influences, MorphTarget, Primitive};
use glam::{DVec3, Vec3};

/// The triangles of one material slot.
struct Patch {
    slot: usize,
    indices: Vec<u32>,
    /// One corner for each vertex.
    corners: Vec<u32>,
}

/// One primitive for each material slot in use, with that slot as its `material`. Colours are as the file has them.
pub(super) fn primitives(mesh: &ufbx::Mesh, influences: &Influences, budget: &mut Budget) -> Result<Vec<Primitive>> {
    let patches = split(mesh);
    let floats = 10 + 2 * mesh.uv_sets.count + 4 * mesh.color_sets.count + 2 * influences.width;
    let vertices = patches.iter().map(|patch| patch.corners.len()).sum();
    budget.spend(vertices, floats * size_of::<f32>())?;
    budget.spend(mesh.num_triangles, size_of::<[u32; 3]>())?;
    let (mut primitives, points): (Vec<_>, Vec<_>) =
        patches.into_iter().map(|patch| fill(mesh, patch, influences)).unzip();
    for shape in morphs::shapes(mesh) {
        let by_point = morphs::offsets(shape, mesh.num_vertices);
        budget.spend(vertices, size_of::<[f32; 3]>() * if by_point.normals.is_empty() { 1 } else { 2 })?;
        for (primitive, points) in primitives.iter_mut().zip(&points) {
            let pick = |offsets: &[[f32; 3]]| {
                let moves = !offsets.is_empty() && points.iter().any(|&point| offsets[point as usize] != [0.0; 3]);
                if moves { points.iter().map(|&point| offsets[point as usize]).collect() } else { Vec::new() }
            };
            let (positions, normals) = (pick(&by_point.positions), pick(&by_point.normals));
            primitive.targets.push(MorphTarget { positions, normals, tangents: Vec::new() });
        }
    }
    Ok(primitives)
}

fn split(mesh: &ufbx::Mesh) -> Vec<Patch> {
    let slot = |face: u32| mesh.face_material.get(face as usize).map_or(0, |&slot| slot as usize);
    let mut faces: Vec<_> =
        (0..mesh.faces.count as u32).filter(|&face| mesh.faces[face as usize].num_indices >= 3).collect();
    faces.sort_by_key(|&face| slot(face));
    let mut welder = Welder::new(mesh);
    let mut triangles = vec![0; 3 * mesh.max_face_triangles.max(1)];
    let patch = |faces: &[u32]| {
        let mut indices = Vec::with_capacity(3 * faces.len());

        let mut vertices = Vec::new();
        for face in faces.iter().map(|&face| mesh.faces[face as usize]) {
            vertices.clear();
            vertices.extend((0..face.num_indices).map(|step| welder.vertex_of(face.index_begin + step)));
            if face.num_indices == 3 {
                indices.extend_from_slice(&vertices);
            } else {
                let made = ufbx::triangulate_face(&mut triangles, mesh, face) as usize;
                indices
                    .extend(triangles[..3 * made].iter().map(|corner| vertices[(corner - face.index_begin) as usize]));
            }
        }
        Patch { slot: slot(faces[0]), indices, corners: welder.finish() }
    };
    faces.chunk_by(|&a, &b| slot(a) == slot(b)).map(patch).filter(|patch| !patch.indices.is_empty()).collect()
}

/// The primitive, and the control point of each of its vertices.
fn fill(mesh: &ufbx::Mesh, patch: Patch, by_point: &Influences) -> (Primitive, Vec<u32>) {
    let corners = || patch.corners.iter().map(|&corner| corner as usize);
    let points: Vec<_> = corners().map(|corner| mesh.vertex_indices[corner]).collect();
    let flip = |uv: ufbx::Vec2| [uv.x as f32, (1.0 - uv.y) as f32];
    let colors = mesh.color_sets.iter().map(|set| &set.vertex_color).filter(|colors| colors.exists);
    let mut primitive = Primitive {
        positions: points.iter().map(|&point| vector(mesh.vertices[point as usize]).as_vec3().into()).collect(),
        normals: corners().map(|corner| direction(&mesh.vertex_normal, corner).as_vec3().into()).collect(),
        uv_sets: uv_sets(mesh).map(|set| corners().map(|corner| flip(set.vertex_uv[corner])).collect()).collect(),
        color_sets: colors.map(|colors| corners().map(|corner| color(colors[corner])).collect()).collect(),
        influences: Influences {
            width: by_point.width,
            joints: pick_rows(&by_point.joints, by_point.width, &points),
            weights: pick_rows(&by_point.weights, by_point.width, &points),
        },
        indices: patch.indices,
        material: Some(patch.slot),
        ..Primitive::default()
    };
    mend_normals(&mut primitive);
    // Tangents that are mostly zeros are worse than those that a viewer works out.
    if 2 * corners().filter(|&corner| direction(&mesh.vertex_tangent, corner) != DVec3::ZERO).count() > points.len() {
        primitive.tangents =
            corners().zip(&primitive.normals).map(|(corner, &normal)| tangent(mesh, corner, normal)).collect();
    }
    (primitive, points)
}

fn pick_rows<T: Copy>(table: &[T], width: usize, rows: &[u32]) -> Vec<T> {
    let mut picked = Vec::with_capacity(width * rows.len());
    rows.iter().for_each(|&row| picked.extend_from_slice(&table[row as usize * width..][..width]));
    picked
}

/// Of unit length, or zero if the file has none that is sound.
fn direction(attribute: &ufbx::VertexVec3, corner: usize) -> DVec3 {
    if attribute.exists { vector(attribute[corner]).normalize_or_zero() } else { DVec3::ZERO }
}

fn tangent(mesh: &ufbx::Mesh, corner: usize, normal: [f32; 3]) -> [f32; 4] {
    let normal = Vec3::from(normal).as_dvec3();
    let tangent =
        direction(&mesh.vertex_tangent, corner).try_normalize().unwrap_or_else(|| normal.any_orthonormal_vector());
    let is_mirrored = normal.cross(tangent).dot(direction(&mesh.vertex_bitangent, corner)) < 0.0;
    tangent.as_vec3().extend(if is_mirrored { -1.0 } else { 1.0 }).into()
}

/// Gives each vertex whose normal is zero the mean of its triangles'.
fn mend_normals(primitive: &mut Primitive) {
    if !primitive.normals.contains(&[0.0; 3]) {
        return;
    }
    let mut sums = vec![DVec3::ZERO; primitive.positions.len()];
    for triangle in primitive.triangles() {
        let [a, b, c] = triangle.map(|vertex| Vec3::from(primitive.positions[vertex as usize]).as_dvec3());
        triangle.iter().for_each(|&vertex| sums[vertex as usize] += (b - a).cross(c - a));
    }
    for (normal, sum) in primitive.normals.iter_mut().zip(sums).filter(|(normal, _)| **normal == [0.0; 3]) {
        *normal = sum.normalize_or(DVec3::Y).as_vec3().into();
    }
}
