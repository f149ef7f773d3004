//! What a collapse must keep beside the shape, as a few numbers for each vertex.
//!
//! Any number of joints or morph targets fit in a few, since each adds a pattern of signs of its own.

use super::soup::{Piece, Soup};
use glam::{Vec2, Vec3};
use std::hash::BuildHasher;
use std::ops::Range;

const NORMAL: Range<usize> = 0..3;
pub(super) const UV: Range<usize> = 3..5;
pub(super) const COLOUR: Range<usize> = 5..8;
/// The joints' patterns, and then how mixed the weights are, which keeps a ring of vertices in the middle of a joint.
pub(super) const SKIN: Range<usize> = 8..13;
pub(super) const MORPHS: Range<usize> = 13..19;
pub(super) const WIDTH: usize = MORPHS.end;

/// How much longer a normal is on the face.
const NORMAL_EMPHASIS: f32 = 8.0;

pub(super) type Row = [f32; WIDTH];

/// `at_points` has for each vertex the first at its point.
pub(super) fn rows(soup: &Soup, at_points: &[u32]) -> Vec<Row> {
    let mut rows = vec![[0.0; WIDTH]; soup.points.len()];
    for piece in &soup.pieces {
        let (primitive, rows) = (piece.primitive, &mut rows[piece.first..]);
        for (vertex, row) in piece.vertices().zip(&mut *rows) {
            row[UV].copy_from_slice(primitive.uv_sets.first().and_then(|uvs| uvs.get(vertex)).unwrap_or(&[0.0; 2]));
            row[COLOUR]
                .copy_from_slice(&primitive.color_sets.first().and_then(|it| it.get(vertex)).unwrap_or(&[0.0; 4])[..3]);
            for (node, weight) in piece.weights(vertex) {
                // Fifteen patterns: no two joints that are near in the list have the same.
                let (weight, pattern) = (weight as f32, node.0 % 15 + 1);
                (0..4).for_each(|bit| row[SKIN.start + bit] += weight * (pattern >> bit & 1) as f32);
                row[SKIN.end - 1] += 2.0 * weight * (1.0 - weight);
            }
        }
        add_morphs(piece, rows);
    }
    add_normals(soup, at_points, &mut rows);
    rows
}

/// The shape's own, and not the file's. A longer normal costs more to change, so the face and the hands get those.
fn add_normals(soup: &Soup, at_points: &[u32], rows: &mut [Row]) {
    let mut sums = vec![Vec3::ZERO; rows.len()];
    for corners in &soup.triangles {
        let [a, b, c] = corners.map(|corner| soup.point(corner));
        corners.iter().for_each(|&corner| sums[at_points[corner as usize] as usize] += (b - a).cross(c - a));
    }
    for ((row, &first), emphasis) in rows.iter_mut().zip(at_points).zip(&soup.emphasis) {
        (sums[first as usize].normalize_or_zero() * (1.0 + NORMAL_EMPHASIS * emphasis))
            .write_to_slice(&mut row[NORMAL]);
    }
}

/// Two sums of all offsets, in metres.
fn add_morphs(piece: &Piece, rows: &mut [Row]) {
    for (target, name) in piece.primitive.targets.iter().zip(piece.morph_names) {
        let pattern = rustc_hash::FxBuildHasher.hash_one(name) >> 8;
        let signs = [1, 2].map(|bit| if pattern & bit == 0 { 1.0 } else { -1.0 });
        for (vertex, &offset) in target.positions.iter().enumerate().filter(|entry| *entry.1 != [0.0; 3]) {
            let offset = (piece.world_from_mesh(vertex).matrix3 * Vec3::from(offset).as_dvec3()).as_vec3();
            let numbers = signs.into_iter().flat_map(|sign| (offset * sign).to_array());
            rows[vertex][MORPHS].iter_mut().zip(numbers).for_each(|(sum, number)| *sum += number);
        }
    }
}

/// What a unit of each number costs. The simplifier sums these errors over an area, and averages those of the shape.
pub(super) fn weights(soup: &Soup, rows: &[Row], budget: usize) -> Row {
    let (mut area, mut mapped_area, mut uv_area) = (0.0, 0.0, 0.0);
    for corners in &soup.triangles {
        let [u, v, w] = corners.map(|corner| Vec2::from_slice(&rows[corner as usize][UV]));
        let (own, in_uv) = (f64::from(soup.area(*corners)), f64::from((v - u).perp_dot(w - u).abs()) / 2.0);
        area += own;
        mapped_area += if in_uv > 0.0 { own } else { 0.0 };
        uv_area += in_uv;
    }
    // A vertex of the result stands for about six of its triangles.
    let per_metre = (budget as f64 / (6.0 * area)).sqrt();
    let metres_per_uv = (mapped_area / uv_area).sqrt();
    let mut weights = [0.0; WIDTH];
    for (range, weight) in [
        (NORMAL, 0.05),
        // A texture that slides shows half as much as a surface that moves.
        (UV, 0.5 * metres_per_uv * per_metre),
        (COLOUR, 0.5),
        // A vertex that follows the wrong joint is out of place by about a limb's thickness, in a bend.
        (SKIN, 0.01 * f64::from(soup.size) * per_metre),
        (MORPHS, 0.7 * per_metre),
    ] {
        // One that is left out costs no time.
        let varies = rows.iter().any(|row| row[range.clone()] != rows[0][range.clone()]);
        weights[range].fill(if varies && weight.is_finite() { weight as f32 } else { 0.0 });
    }
    weights
}
