//! Joining equal vertices, and putting triangles and vertices in the order that compresses best.

use super::classes::Classes;
use crate::scene::{Primitive, Scene, Topology};
use optimesh::vcacheoptimizer::optimize_vertex_cache_strip;
use rustc_hash::FxHashMap;

pub(super) fn apply(scene: &mut Scene) {
    let is_blended: Vec<_> = scene.materials.list.iter().map(|material| material["alphaMode"] == "BLEND").collect();
    scene.change_meshes(|_, mesh| {
        for primitive in &mut mesh.primitives {
            join_equal_vertices(primitive);
            // The artist has put see-through layers in the order in which they must be drawn.
            let keeps_order = primitive.material.is_some_and(|material| is_blended[material]);
            if primitive.topology == Topology::Triangles && !keeps_order {
                order_triangles(primitive);
            }
            order_by_first_use(primitive);
        }
    });
}

/// The optimiser goes from one triangle to the next that shares a vertex, and from a dead end to the next in the list.
/// An atlas or flat shading makes many dead ends, so the list is first put in order as if the mesh had no seams.
fn order_triangles(primitive: &mut Primitive) {
    let Primitive { positions, indices, .. } = primitive;
    let mut at_points = Classes::new(positions.len());
    at_points.split_by(|vertex| positions[vertex].map(f32::to_bits));
    let weld = |vertex: &u32| at_points.first[*vertex as usize];
    let (mut seamless, mut sorted) = (indices.clone(), indices.clone());
    optimize_vertex_cache_strip(&mut seamless, &indices.iter().map(weld).collect::<Vec<_>>(), positions.len());
    let places: FxHashMap<&[u32; 3], usize> = seamless.as_chunks().0.iter().zip(0..).collect();
    sorted.as_chunks_mut().0.sort_by_cached_key(|corners| places.get(&corners.each_ref().map(weld)));
    optimize_vertex_cache_strip(indices, &sorted, positions.len());
}

/// Normals that will be stored alike count as equal.
pub(super) fn join_equal_vertices(primitive: &mut Primitive) {
    let Primitive { positions, normals, tangents, uv_sets, color_sets, influences, custom, targets, .. } = &*primitive;
    let mut classes = Classes::new(positions.len());
    let level = |number: f32| (number * 127.0).round() as i8;
    classes.split_by(|vertex| positions[vertex].map(f32::to_bits));
    classes
        .split_by(|vertex| (normals.get(vertex).map(|it| it.map(level)), tangents.get(vertex).map(|it| it.map(level))));
    let offsets = targets.iter().flat_map(|target| [&target.positions, &target.normals, &target.tangents]);
    let lists = (uv_sets.iter().map(|list| list.as_flattened()))
        .chain(color_sets.iter().map(|list| list.as_flattened()))
        .chain(offsets.map(|list| list.as_flattened()))
        .chain(custom.iter().map(|attribute| &attribute.values[..]))
        .chain([&influences.weights[..]]);
    lists.for_each(|list| classes.split_by_rows(bytemuck::cast_slice::<_, u32>(list)));
    classes.split_by_rows(&influences.joints);
    primitive.indices.iter_mut().for_each(|index| *index = classes.first[*index as usize]);
}

pub(super) fn order_by_first_use(primitive: &mut Primitive) {
    let (mut new_from_old, mut old_from_new) = (vec![None; primitive.positions.len()], Vec::new());
    for index in &mut primitive.indices {
        *index = *new_from_old[*index as usize].get_or_insert_with(|| {
            old_from_new.push(*index);
            old_from_new.len() as u32 - 1
        });
    }
    *primitive = primitive.with_vertices(&old_from_new);
}
