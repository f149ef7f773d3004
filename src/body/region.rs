//! The triangles of some slots, and where lines and planes cut them.

use super::surface::{Surface, Vertex};
use crate::avatar::Slot;
use glam::DVec3;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) struct Region(Vec<[DVec3; 3]>);

impl Surface {
    /// The triangles with a corner that follows one of `slots`: the body with all that it wears.
    pub(crate) fn dressed(&self, slots: &[Slot]) -> Region {
        self.region(slots, |_| true)
    }

    /// As [`Self::dressed`], less the parts that follow one slot alone, which may be things that the character holds or
    /// wears. If that would leave nothing, they stay.
    pub(crate) fn bare(&self, slots: &[Slot]) -> Region {
        let parts = self.bare_parts(slots);
        self.region(slots, |part| parts.contains(&part))
    }

    /// The indices of the parts that [`Self::bare`] is made of.
    pub(crate) fn bare_parts(&self, slots: &[Slot]) -> BTreeSet<usize> {
        let (mut first_slots, mut bending, mut own) = (BTreeMap::new(), BTreeSet::new(), BTreeSet::new());
        for corner in self.triangles().flatten() {
            if *first_slots.entry(corner.part()).or_insert(corner.slot()) != corner.slot() {
                bending.insert(corner.part());
            }
            own.extend(corner.slot().filter(|slot| slots.contains(slot)).map(|_| corner.part()));
        }
        if own.is_disjoint(&bending) { own } else { &own & &bending }
    }

    fn region(&self, slots: &[Slot], takes_part: impl Fn(usize) -> bool) -> Region {
        let follows = |corner: &Vertex| corner.slot().is_some_and(|slot| slots.contains(&slot));
        let triangles = self.triangles().filter(|corners| takes_part(corners[0].part()) && corners.iter().any(follows));
        Region(triangles.map(|corners| corners.map(|corner| corner.position())).collect())
    }
}

impl FromIterator<[DVec3; 3]> for Region {
    fn from_iter<T: IntoIterator<Item = [DVec3; 3]>>(triangles: T) -> Self {
        Self(Vec::from_iter(triangles))
    }
}

impl Region {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec3> + '_ {
        self.0.iter().flatten().copied()
    }

    /// How far from `origin` a line meets the surface, in no order.
    pub fn hits(&self, origin: DVec3, direction: DVec3) -> impl Iterator<Item = f64> {
        self.0.iter().filter_map(move |triangle| hit(*triangle, origin, direction))
    }

    /// How far from `origin` a line first and last meets the surface, backwards being negative.
    pub fn crossing(&self, origin: DVec3, direction: DVec3) -> Option<(f64, f64)> {
        self.hits(origin, direction).map(|hit| (hit, hit)).reduce(|span, hit| (span.0.min(hit.0), span.1.max(hit.1)))
    }

    /// The lines in which a plane cuts the surface.
    pub fn section(&self, origin: DVec3, normal: DVec3) -> Vec<[DVec3; 2]> {
        let cut = |&[a, b, c]: &[DVec3; 3]| {
            let mut ends = [(a, b), (b, c), (c, a)].into_iter().filter_map(|(from, to)| {
                let (start, end) = ((from - origin).dot(normal), (to - origin).dot(normal));
                ((start < 0.0) != (end < 0.0)).then(|| from.lerp(to, start / (start - end)))
            });
            Some([ends.next()?, ends.next()?])
        };
        self.0.iter().filter_map(cut).collect()
    }
}

/// Möller and Trumbore's test, a little wide so that a line along a seam meets both sides of it.
fn hit([a, b, c]: [DVec3; 3], origin: DVec3, direction: DVec3) -> Option<f64> {
    const SEAM: f64 = 1e-4;
    let (first, second, from_corner) = (b - a, c - a, origin - a);
    let (across_second, across_first) = (direction.cross(second), from_corner.cross(first));
    let volume = first.dot(across_second);
    let (u, v) = (from_corner.dot(across_second) / volume, direction.dot(across_first) / volume);
    (u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM).then(|| second.dot(across_first) / volume)
}
