//! Making primitives of the collapsed triangles. Each corner takes its weights and morphs from a vertex of the source.

use super::collapse::{Collapsed, Collapser};
use super::soup::{Piece, Soup};
use crate::optimize::reorder::{join_equal_vertices, order_by_first_use};
use crate::scene::Primitive;
use glam::Vec3;

/// No more vertices at one point are tried for a corner, so the tip of a huge fan takes no quadratic time.
const MOST_TRIED: usize = 32;

/// One for each piece; `None` for one that has no triangle left.
pub(super) fn primitives(soup: &Soup, collapser: &Collapser, collapsed: &Collapsed) -> Vec<Option<Primitive>> {
    let mut triangles = vec![Vec::new(); soup.pieces.len()];
    collapsed.triangles.iter().for_each(|corners| triangles[soup.locate(corners[0]).0].push(*corners));
    let builder = Builder { soup, collapser, collapsed, links: collapsed.classes.links() };
    let pieces = soup.pieces.iter().zip(triangles);
    pieces.map(|(piece, triangles)| (!triangles.is_empty()).then(|| builder.primitive(piece, &triangles))).collect()
}

struct Builder<'a> {
    soup: &'a Soup<'a>,
    collapsed: &'a Collapsed,
    links: Vec<Option<u32>>,
    collapser: &'a Collapser<'a>,
}

impl Builder<'_> {
    fn primitive(&self, piece: &Piece, triangles: &[[u32; 3]]) -> Primitive {
        let (source, own) = (piece.primitive, |vertex: u32| vertex - piece.first as u32);
        let places: Vec<_> =
            triangles.iter().map(|corners| corners.map(|corner| self.position(piece, corner))).collect();
        let faces: Vec<_> = places.iter().map(|&[a, b, c]| (b - a).cross(c - a).try_normalize()).collect();
        // At a hard edge, a corner takes the normal of the side that its triangle is on.
        let facing = |corner: u32, face: Option<Vec3>| {
            let agreement = |&vertex: &u32| {
                source
                    .normals
                    .get(own(vertex) as usize)
                    .zip(face)
                    .map_or(0.0, |(&normal, face)| face.dot(normal.into()))
            };
            own(self.alike(corner).max_by(|a, b| agreement(a).total_cmp(&agreement(b))).unwrap_or(corner))
        };
        let sources =
            triangles.iter().zip(&faces).flat_map(|(corners, &face)| corners.map(|corner| facing(corner, face)));
        let mut primitive = source.with_vertices(&sources.collect::<Vec<_>>());
        primitive.indices = (0..3 * triangles.len() as u32).collect();
        primitive.positions = places.as_flattened().iter().map(Vec3::to_array).collect();
        if is_flat_shaded(source) {
            for (normals, face) in primitive.normals.chunks_mut(3).zip(faces) {
                face.into_iter().for_each(|face| normals.fill(face.into()));
            }
        }
        self.paint(&mut primitive, piece, triangles);
        join_equal_vertices(&mut primitive);
        order_by_first_use(&mut primitive);
        primitive
    }

    /// Gives each corner its UVs and colours. Those of a triangle that spans islands are all taken from one island,
    /// since its corners' own may lie at opposite ends of the image.
    fn paint(&self, primitive: &mut Primitive, piece: &Piece, triangles: &[[u32; 3]]) {
        let is_crossed = |corner: u32| self.collapser.is_crossed(corner as usize, self.collapsed.crossed);
        let cover = |&corners: &[u32; 3]| match is_crossed(corners[0]) {
            true => self.collapser.islands.cover(corners, corners.into_iter().flat_map(|corner| self.alike(corner))),
            false => corners,
        };
        let sources: Vec<_> = triangles.iter().flat_map(cover).collect();
        let own = |vertex: &u32| *vertex as usize - piece.first;
        for (new, old) in primitive.uv_sets.iter_mut().zip(&piece.primitive.uv_sets) {
            new.iter_mut().zip(&sources).for_each(|(uv, source)| *uv = old[own(source)]);
        }
        for (new, old) in primitive.color_sets.iter_mut().zip(&piece.primitive.color_sets) {
            new.iter_mut().zip(&sources).for_each(|(colour, source)| *colour = old[own(source)]);
        }
        let first_set = primitive.uv_sets.iter_mut().take(1).flatten().zip(&sources);
        first_set
            .filter(|entry| !is_crossed(*entry.1))
            .for_each(|(uv, &source)| *uv = self.collapsed.uvs[source as usize]);
    }

    /// The vertices that were welded into this one.
    fn alike(&self, first: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(first), |&vertex| self.links[vertex as usize]).take(MOST_TRIED)
    }

    /// In the mesh's own space.
    fn position(&self, piece: &Piece, vertex: u32) -> Vec3 {
        let own = vertex as usize - piece.first;
        let in_world = Vec3::from(self.collapsed.points[vertex as usize]) - self.soup.point(vertex);
        let in_mesh = (piece.world_from_mesh(own).matrix3.inverse() * in_world.as_dvec3()).as_vec3();
        Vec3::from(piece.primitive.positions[own]) + if in_mesh.is_finite() { in_mesh } else { Vec3::ZERO }
    }
}

/// Whether nearly every triangle has one normal at all its corners.
fn is_flat_shaded(primitive: &Primitive) -> bool {
    let is_flat = |corners: &&[u32; 3]| {
        let [a, b, c] = corners.map(|corner| Vec3::from(primitive.normals[corner as usize]));
        a.dot(b).min(a.dot(c)) > 0.9999
    };
    let triangles = primitive.triangles();
    !primitive.normals.is_empty() && 20 * triangles.iter().filter(is_flat).count() > 19 * triangles.len()
}
