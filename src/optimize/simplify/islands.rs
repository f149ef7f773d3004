//! The islands that seams cut a mesh into: which to give up first, and how to paint a triangle that spans several.

use super::soup::Soup;
use crate::optimize::classes::Classes;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A walk gives up after this many vertices that bring it no nearer.
const PATIENCE: usize = 16;
/// How much more an area counts on the face.
const EMPHASIS: f32 = 30.0;

/// The edges of the full mesh, of which none crosses a seam.
pub(super) struct Islands<'a> {
    soup: &'a Soup<'a>,
    first: Vec<u32>,
    /// Both ways, in order.
    edges: Vec<[u32; 2]>,
    /// For each vertex, the share of the surface that is in islands which matter no more than its own.
    pub ranks: Vec<f32>,
    /// For each vertex, the mean emphasis of its island.
    pub emphasis: Vec<f32>,
}

impl<'a> Islands<'a> {
    pub fn new(soup: &'a Soup, within_seams: &Classes) -> Self {
        let welded = soup.triangles.iter().map(|corners| corners.map(|corner| within_seams.first[corner as usize]));
        let mut edges: Vec<_> = welded.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a], [b, a], [c, b], [a, c]]).collect();
        edges.sort_unstable();
        edges.dedup();
        let mut islands =
            Self { soup, first: within_seams.first.clone(), edges, ranks: Vec::new(), emphasis: Vec::new() };
        islands.rank();
        islands
    }

    fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let edges = self.edges[self.edges.partition_point(|edge| edge[0] < vertex)..].iter();
        edges.take_while(move |edge| edge[0] == vertex).map(|edge| edge[1])
    }

    /// For each vertex, the number of its island; and how many there are.
    fn label(&self) -> (Vec<usize>, usize) {
        let (mut labels, mut count) = (vec![None; self.first.len()], 0);
        for &start in &self.first {
            let mut waiting = Vec::from_iter(labels[start as usize].is_none().then_some(start));
            count += waiting.len();
            while let Some(vertex) = waiting.pop() {
                if labels[vertex as usize].replace(count - 1).is_none() {
                    waiting.extend(self.neighbours(vertex).filter(|&next| labels[next as usize].is_none()));
                }
            }
        }
        (self.first.iter().map(|&first| labels[first as usize].unwrap_or(0)).collect(), count)
    }

    /// An island matters by its area, and far more on the face or a hand.
    fn rank(&mut self) {
        let (labels, count) = self.label();
        let (mut areas, mut emphasised) = (vec![0.0; count], vec![0.0; count]);
        for &corners in &self.soup.triangles {
            let (first, area) = (corners[0] as usize, self.soup.area(corners));
            areas[labels[first]] += area;
            emphasised[labels[first]] += area * self.soup.emphasis[first].powi(4);
        }
        let importance = |island: usize| areas[island] + EMPHASIS * emphasised[island];
        let mut order: Vec<_> = (0..count).collect();
        order.sort_by(|&a, &b| importance(a).total_cmp(&importance(b)));
        let (total, mut sum, mut ranks) = (areas.iter().sum::<f32>().max(f32::MIN_POSITIVE), 0.0, vec![0.0; count]);
        for island in order {
            sum += areas[island];
            ranks[island] = (sum / total).min(1.0);
        }
        self.ranks = labels.iter().map(|&island| ranks[island]).collect();
        self.emphasis =
            labels.iter().map(|&island| emphasised[island] / areas[island].max(f32::MIN_POSITIVE)).collect();
    }

    /// For each corner, the nearest vertex of the island that covers the triangle best, among those of `starts`.
    pub fn cover(&self, corners: [u32; 3], starts: impl Iterator<Item = u32>) -> [u32; 3] {
        let mut best = (f32::INFINITY, corners);
        for start in starts.filter(|&start| self.first[start as usize] == start) {
            let found = corners.map(|corner| self.walk(start, corner));
            let miss = found.iter().map(|found| found.0).sum();
            if miss < best.0 {
                best = (miss, found.map(|found| found.1));
            }
            if miss == 0.0 {
                break;
            }
        }
        best.1
    }

    /// The vertex nearest to `goal` that edges lead to, with its squared distance.
    fn walk(&self, start: u32, goal: u32) -> (f32, u32) {
        // The bits of positive floats are in the floats' own order.
        let step = |vertex: u32| (self.soup.point(vertex).distance_squared(self.soup.point(goal)).to_bits(), vertex);
        let (mut open, mut seen) = (BinaryHeap::from([Reverse(step(start))]), FxHashSet::from_iter([start]));
        let (mut best, mut idle) = (step(start), 0);
        while let Some(Reverse(next)) = open.pop().filter(|_| best.0 > 0 && idle < PATIENCE) {
            (best, idle) = if next < best { (next, 0) } else { (best, idle + 1) };
            open.extend(
                self.neighbours(next.1).filter(|&vertex| seen.insert(vertex)).map(|vertex| Reverse(step(vertex))),
            );
        }
        (f32::from_bits(best.0), best.1)
    }
}
