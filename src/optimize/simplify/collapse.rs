//! Welding the soup and collapsing its edges.

use super::attributes::{self, COLOUR, MORPHS, Row, SKIN, UV, WIDTH};
use super::islands::Islands;
use super::soup::Soup;
use crate::optimize::classes::Classes;
use optimesh::simplifier::{
    AttributesMut, SIMPLIFY_ERROR_ABSOLUTE, SIMPLIFY_PERMISSIVE, SIMPLIFY_PRUNE, SIMPLIFY_SPARSE,
    SIMPLIFY_VERTEX_PRIORITY, SIMPLIFY_VERTEX_PROTECT, SimplifyTarget, VertexDataMut, simplify_with_update,
};

/// No budget is met by moving the surface further than this share of the scene's size.
const WIDEST_ERROR: f32 = 0.04;

/// The shares of the surface whose seams may be given up, in the order in which they are tried.
const CROSSED_SHARES: [f32; 4] = [0.05, 0.1, 0.2, 0.4];
/// Seams are followed while the error is at most this many times what it is with none.
const SEAM_PRICE: f32 = 1.6;
/// An error below this share of the scene's size is no reason to give up a seam.
const UNSEEN_ERROR: f32 = 0.002;
/// How much more it costs for the texture to slide on the face.
const UV_EMPHASIS: f32 = 3.0;

pub(super) struct Collapser<'a> {
    soup: &'a Soup<'a>,
    budget: usize,
    rows: Vec<Row>,
    weights: Row,
    at_points: Classes,
    /// The vertices of a piece that are at one point, and move alike.
    across_seams: Classes,
    /// Those that differ in nothing but their normals and tangents. Flat shading must not stop a collapse.
    within_seams: Classes,
    pub islands: Islands<'a>,
}

pub(super) struct Collapsed {
    /// The islands up to this rank were collapsed as if no seam parted them.
    pub crossed: f32,
    pub classes: Classes,
    /// Each corner is the first vertex of its class.
    pub triangles: Vec<[u32; 3]>,
    /// The soup's points and UVs, moved to where they best fit the full surface.
    pub points: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    error: f32,
}

impl<'a> Collapser<'a> {
    pub fn new(soup: &'a Soup, budget: usize) -> Self {
        let mut at_points = Classes::new(soup.points.len());
        at_points.split_by(|vertex| soup.points[vertex].map(f32::to_bits));
        let rows = attributes::rows(soup, &at_points.first);
        let levels = |vertex: usize, range: std::ops::Range<usize>, step: f32| {
            let mut levels = [0; 6];
            levels
                .iter_mut()
                .zip(&rows[vertex][range])
                .for_each(|(level, number)| *level = (number / step).round() as i32);
            levels
        };
        let mut across_seams = at_points.clone();
        across_seams.split_by(|vertex| soup.locate(vertex as u32).0);
        across_seams.split_by(|vertex| (levels(vertex, SKIN, 0.01), levels(vertex, MORPHS, 1e-4 * soup.size)));
        let mut within_seams = across_seams.clone();
        within_seams.split_by(|vertex| (levels(vertex, UV, 1e-5), levels(vertex, COLOUR, 0.004)));
        let more_sets = soup.pieces.iter().map(|piece| piece.primitive.uv_sets.len()).max().unwrap_or(0);
        for set in 1..more_sets {
            within_seams.split_by(|vertex| {
                let (piece, vertex) = soup.locate(vertex as u32);
                Some(soup.pieces[piece].primitive.uv_sets.get(set)?.get(vertex)?.map(|it| (it / 1e-5).round() as i32))
            });
        }
        let (weights, islands) = (attributes::weights(soup, &rows, budget), Islands::new(soup, &within_seams));
        Self { soup, budget, rows, weights, at_points, across_seams, within_seams, islands }
    }

    pub fn is_crossed(&self, vertex: usize, crossed: f32) -> bool {
        crossed > 0.0 && self.islands.ranks[vertex] <= crossed
    }

    /// Every seam is followed if that costs little. An atlas of very many islands leaves no edge to collapse, and the
    /// least of them are then given up.
    pub fn best(&self) -> Collapsed {
        let (followed, free) = rayon::join(|| self.collapse(0.0), || self.collapse(1.0));
        let excess = |it: &Collapsed| it.triangles.len().saturating_sub(self.budget);
        let allowed = SEAM_PRICE * free.error.max(UNSEEN_ERROR * self.soup.size);
        let between = CROSSED_SHARES.iter().map(|&share| self.collapse(share));
        let found = [followed].into_iter().chain(between).find(|it| excess(it) <= excess(&free) && it.error <= allowed);
        found.unwrap_or(free)
    }

    fn collapse(&self, crossed: f32) -> Collapsed {
        let mut classes = self.across_seams.clone();
        classes.split_by(|vertex| (!self.is_crossed(vertex, crossed)).then(|| self.within_seams.first[vertex]));
        let (first, mut points, mut rows) = (&classes.first, self.soup.points.clone(), self.rows.clone());
        // A texture that slides shows most on the face. One factor for a whole island keeps its UVs linear.
        let zoom = |vertex: usize| {
            if self.is_crossed(vertex, crossed) { 0.0 } else { 1.0 + UV_EMPHASIS * self.islands.emphasis[vertex] }
        };
        (0..).zip(&mut rows).for_each(|(vertex, row)| row[UV].iter_mut().for_each(|uv| *uv *= zoom(vertex)));
        let mut indices: Vec<u32> = self.soup.triangles.as_flattened().iter().map(|&it| first[it as usize]).collect();
        let options = SIMPLIFY_SPARSE | SIMPLIFY_ERROR_ABSOLUTE | SIMPLIFY_PRUNE | SIMPLIFY_PERMISSIVE;
        let target = SimplifyTarget {
            target_index_count: 3 * self.budget,
            target_error: WIDEST_ERROR * self.soup.size,
            options,
        };
        let count = points.len();
        let (length, error) = simplify_with_update(
            &mut indices,
            &mut VertexDataMut { positions: points.as_flattened_mut(), count, stride: size_of::<[f32; 3]>() },
            &mut AttributesMut {
                data: rows.as_flattened_mut(),
                stride: size_of::<Row>(),
                weights: &self.weights,
                count: WIDTH,
            },
            Some(&self.borders(first)),
            &target,
        );
        let uvs = (0..)
            .zip(rows)
            .map(|(vertex, row)| [row[UV.start], row[UV.start + 1]].map(|uv| uv / zoom(vertex)))
            .collect();
        Collapsed { crossed, classes, triangles: indices[..length].as_chunks().0.to_vec(), points, uvs, error }
    }

    /// For each vertex, a flag that keeps the classes at one point from taking each other's place.
    fn borders(&self, first: &[u32]) -> Vec<u8> {
        let mut flags = vec![0; first.len()];
        for (&class, &at_point) in first.iter().zip(&self.at_points.first).filter(|(class, at_point)| class != at_point)
        {
            // A seam that is straightened shows what lies beside its island, which a face cannot bear.
            let priority = if self.soup.emphasis[class as usize] > 0.5 { SIMPLIFY_VERTEX_PRIORITY } else { 0 };
            [class, at_point]
                .into_iter()
                .for_each(|vertex| flags[vertex as usize] = SIMPLIFY_VERTEX_PROTECT | priority);
        }
        flags
    }
}
