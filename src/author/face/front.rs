//! A body's surface as it is seen from the front, on a grid.

use crate::avatar::Slot;
use crate::body::{Body, Role, Vertex};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// The foremost surface at one place.
#[derive(Clone, Copy)]
pub(super) struct Hit<'a> {
    pub z: f64,
    corners: [Vertex<'a>; 3],
    shares: [f64; 3],
}

impl<'a> Hit<'a> {
    /// The nodes that move it, with their weights. A node may come more than once.
    pub fn weights(&self) -> impl Iterator<Item = (crate::scene::NodeId, f64)> + use<'a> {
        let corners = self.corners.into_iter().zip(self.shares);
        corners.flat_map(|(corner, share)| corner.weights().map(move |(node, weight)| (node, weight * share)))
    }
}

/// The triangles with a corner that follows one of `slots`, less any props.
pub(super) fn triangles<'a>(body: &'a Body, slots: &[Slot]) -> Vec<[Vertex<'a>; 3]> {
    let follows = |corner: &Vertex| corner.slot().is_some_and(|slot| slots.contains(&slot));
    let is_own = |corners: &[Vertex; 3]| corners.iter().any(follows) && body.role(corners[0].node()) != Role::Mount;
    body.surface().triangles().filter(is_own).collect()
}

/// A square of `side` by `side` places, row by row from the lowest.
pub(super) struct Front<'a> {
    low: DVec2,
    pub step: f64,
    side: usize,
    hits: Vec<Option<Hit<'a>>>,
}

impl<'a> Front<'a> {
    pub fn new(triangles: &[[Vertex<'a>; 3]], centre: DVec2, width: f64, side: usize) -> Self {
        /// A place on a seam meets both sides of it.
        const SEAM: f64 = 1e-6;
        let (low, step) = (centre - width / 2.0, width / (side - 1) as f64);
        let mut hits: Vec<Option<Hit>> = vec![None; side * side];
        for &corners in triangles {
            let points = corners.map(|corner| corner.position());
            let [a, b, c] = points.map(|point| (point.xy() - low) / step);
            let (from, to) = (a.min(b).min(c) - SEAM, a.max(b).max(c) + SEAM);
            let places = |from: f64, to: f64| from.ceil() as usize..((to + 1.0) as usize).min(side);
            for (x, y) in places(from.y, to.y).flat_map(|y| places(from.x, to.x).map(move |x| (x, y))) {
                let at = DVec2::new(x as f64, y as f64);
                let shares = [(b, c), (c, a), (a, b)].map(|(p, q)| (p - at).perp_dot(q - at) / (b - a).perp_dot(c - a));
                let (z, hit) = (DVec3::from(shares).dot(points.map(|point| point.z).into()), &mut hits[y * side + x]);
                if shares.iter().all(|&share| share >= -SEAM) && z.is_finite() && hit.is_none_or(|old| z > old.z) {
                    *hit = Some(Hit { z, corners, shares });
                }
            }
        }
        Self { low, step, side, hits }
    }

    /// At the nearest place of the grid.
    pub fn at(&self, place: DVec2) -> Option<&Hit<'a>> {
        let [x, y] = ((place - self.low) / self.step).round().to_array();
        let is_inside = [x, y].iter().all(|index| (0.0..self.side as f64).contains(index));
        self.hits[is_inside.then_some(y as usize * self.side + x as usize)?].as_ref()
    }

    pub fn z(&self, x: f64, y: f64) -> Option<f64> {
        self.at(DVec2::new(x, y)).map(|hit| hit.z)
    }

    /// Evenly from `from` to `to`, a step apart.
    pub fn steps(&self, from: f64, to: f64) -> impl DoubleEndedIterator<Item = f64> + Clone + use<> {
        let step = self.step;
        (0..=((to - from) / step).min(self.side as f64) as usize).map(move |index| from + index as f64 * step)
    }
}
