//! The nearest point of a set of triangles, and whether a point is inside them.
//!
//! Characters are open at the neck and the cuffs, and wear one mesh over another, so a ray or a normal cannot tell inside
//! from outside. The generalised winding number can (Jacobson and others, 2013), and far triangles are summed by the
//! subtree (Barill and others, 2018).

use crate::scene::{BoxTree, Subtree};
use glam::{DVec3, Vec3};
use std::f64::consts::PI;

/// From this many of its own radii away, a subtree counts as one small patch.
const FAR_RADII: f64 = 2.0;

/// Its corners, and the caller's label.
type Triangle<L> = ([Vec3; 3], L);

#[derive(Debug)]
pub(crate) struct Proximity<L> {
    tree: BoxTree<Triangle<L>>,
    /// One for each subtree.
    patches: Vec<Dipole>,
}

/// Some triangles, as they look from afar.
#[derive(Clone, Copy, Debug, Default)]
struct Patch {
    area: f64,
    /// The sum of their centres, each times its area.
    moment: DVec3,
    /// The sum of their normals, each times its area.
    normal: DVec3,
}

/// A patch as the winding number reads it.
#[derive(Clone, Copy, Debug, Default)]
struct Dipole {
    centre: DVec3,
    normal: DVec3,
    /// The square of the distance from which it stands for its triangles.
    far_squared: f64,
}

impl Patch {
    fn of([a, b, c]: [DVec3; 3]) -> Self {
        let normal = (b - a).cross(c - a) / 2.0;
        Self { area: normal.length(), moment: (a + b + c) / 3.0 * normal.length(), normal }
    }

    fn with(self, other: Self) -> Self {
        Self { area: self.area + other.area, moment: self.moment + other.moment, normal: self.normal + other.normal }
    }
}

fn corners<L>(triangle: &Triangle<L>) -> [DVec3; 3] {
    let [a, b, c] = triangle.0;
    [a.as_dvec3(), b.as_dvec3(), c.as_dvec3()]
}

impl<L: Copy> Proximity<L> {
    pub fn new(triangles: Vec<Triangle<L>>) -> Self {
        fn sum<L>(tree: &BoxTree<Triangle<L>>, subtree: Subtree<Triangle<L>>, patches: &mut [Dipole]) -> Patch {
            let patch = match subtree.children() {
                Some([low, high]) => sum(tree, low, patches).with(sum(tree, high, patches)),
                None => subtree.items.iter().map(corners).map(Patch::of).fold(Patch::default(), Patch::with),
            };
            if patch.area > 0.0 {
                let (centre, [low, high]) = (patch.moment / patch.area, tree.bounds(&subtree));
                let radius = (centre - low.as_dvec3()).max(high.as_dvec3() - centre).length();
                patches[subtree.index] =
                    Dipole { centre, normal: patch.normal, far_squared: (FAR_RADII * radius).powi(2) };
            }
            patch
        }
        let tree = BoxTree::new(triangles, |&([a, b, c], _)| [a.min(b).min(c), a.max(b).max(c)]);
        let mut patches = vec![Dipole::default(); tree.subtrees()];
        sum(&tree, tree.root(), &mut patches);
        Self { tree, patches }
    }

    /// The nearest triangle's label, and the barycentric coordinates of its nearest point.
    pub fn nearest(&self, from: DVec3) -> Option<(L, [f64; 3])> {
        self.nearest_triangle(from).map(|triangle| (triangle.1, nearest_on(corners(triangle), from).1))
    }

    pub fn distance(&self, from: DVec3) -> Option<f64> {
        self.nearest_triangle(from).map(|triangle| nearest_on(corners(triangle), from).0.sqrt())
    }

    fn nearest_triangle(&self, from: DVec3) -> Option<&Triangle<L>> {
        self.tree.nearest(from.as_vec3(), usize::MAX, |triangle| nearest_on(corners(triangle), from).0 as f32)
    }

    /// How many times the triangles wrap the point: 1 inside a closed mesh, and 0 outside.
    pub fn winding_number(&self, point: DVec3) -> f64 {
        self.solid_angle(self.tree.root(), point) / (4.0 * PI)
    }

    fn solid_angle(&self, subtree: Subtree<Triangle<L>>, point: DVec3) -> f64 {
        let Dipole { centre, normal, far_squared } = self.patches[subtree.index];
        let (offset, squared) = (centre - point, centre.distance_squared(point));
        if squared > far_squared {
            return offset.dot(normal) / (squared * squared.sqrt());
        }
        match subtree.children() {
            Some([low, high]) => self.solid_angle(low, point) + self.solid_angle(high, point),
            None => subtree.items.iter().map(|triangle| solid_angle(corners(triangle), point)).sum(),
        }
    }
}

/// Of a triangle as it is seen from a point (Van Oosterom and Strackee).
fn solid_angle([a, b, c]: [DVec3; 3], from: DVec3) -> f64 {
    let (a, b, c) = (a - from, b - from, c - from);
    let (la, lb, lc) = (a.length(), b.length(), c.length());
    2.0 * a.dot(b.cross(c)).atan2(la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb)
}

/// The squared distance to the triangle, and the barycentric coordinates of its nearest point.
fn nearest_on(corners: [DVec3; 3], from: DVec3) -> (f64, [f64; 3]) {
    let [a, b, c] = corners.map(|corner| corner - from);
    let normal = (b - a).cross(c - a);
    let shares = [b.cross(c), c.cross(a), a.cross(b)].map(|part| part.dot(normal) / normal.length_squared());
    if shares.iter().all(|share| (0.0..=1.0).contains(share)) {
        return ((a * shares[0] + b * shares[1] + c * shares[2]).length_squared(), shares);
    }
    let on_edge = |first: usize| {
        let (start, line) = (corners[first] - from, corners[(first + 1) % 3] - corners[first]);
        let share = (-start.dot(line) / line.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        let mut shares = [0.0; 3];
        (shares[first], shares[(first + 1) % 3]) = (1.0 - share, share);
        ((start + line * share).length_squared(), shares)
    };
    [1, 2].map(on_edge).into_iter().fold(on_edge(0), |best, other| if other.0 < best.0 { other } else { best })
}
