//! The spheres of a posed body, and the nearest of them to some points.

use super::capsules::Obstacle;
use glam::Vec3A;

/// So many neighbouring probes look for near spheres together.
pub(super) const PROBES_A_GROUP: usize = 16;

/// Each obstacle's spheres on one frame: their centres and radii.
pub(crate) struct Obstacles(pub(super) [Vec<(Vec3A, f32)>; Obstacle::ALL.len()]);

/// Neighbouring probes on one frame, laid out so that the compiler tests several at once.
#[derive(Default)]
pub(super) struct Group {
    x: [f32; PROBES_A_GROUP],
    y: [f32; PROBES_A_GROUP],
    z: [f32; PROBES_A_GROUP],
    middle: Vec3A,
    radius: f32,
}

impl Group {
    /// There are at most [`PROBES_A_GROUP`].
    pub fn new(places: impl Iterator<Item = Vec3A>) -> Self {
        let (mut group, mut low, mut high) = (Self::default(), Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        for (lane, place) in places.enumerate() {
            (group.x[lane], group.y[lane], group.z[lane]) = place.into();
            (low, high) = (low.min(place), high.max(place));
        }
        Self { middle: low.midpoint(high), radius: low.distance(high) / 2.0, ..group }
    }

    pub fn place(&self, lane: usize) -> Vec3A {
        Vec3A::new(self.x[lane], self.y[lane], self.z[lane])
    }

    /// For each probe, its depth in the sphere that it is deepest in or nearest to, and that sphere's index. Spheres that
    /// are further than `margin` from all of them are passed over.
    pub fn nearest(&self, spheres: &[(Vec3A, f32)], margin: f32) -> ([f32; PROBES_A_GROUP], [u32; PROBES_A_GROUP]) {
        let (mut depths, mut indices) = ([f32::NEG_INFINITY; PROBES_A_GROUP], [0; PROBES_A_GROUP]);
        for (index, &(centre, radius)) in (0..).zip(spheres) {
            if centre.distance_squared(self.middle) < (radius + self.radius + margin).powi(2) {
                let (cx, cy, cz) = centre.into();
                for lane in 0..PROBES_A_GROUP {
                    let (x, y, z) = (self.x[lane] - cx, self.y[lane] - cy, self.z[lane] - cz);
                    let depth = radius - (x * x + y * y + z * z).sqrt();
                    indices[lane] = if depth > depths[lane] { index } else { indices[lane] };
                    depths[lane] = if depth > depths[lane] { depth } else { depths[lane] };
                }
            }
        }
        (depths, indices)
    }
}

impl Obstacles {
    /// The spheres of one obstacle: their centres and radii.
    pub fn spheres(&self, obstacle: Obstacle) -> impl Iterator<Item = (Vec3A, f32)> {
        self.0[obstacle as usize].iter().copied()
    }

    /// The way out of one obstacle from a point, and how deep in it the point is.
    pub fn way_out(&self, obstacle: Obstacle, point: Vec3A) -> Option<(Vec3A, f32)> {
        let depths = self.spheres(obstacle).map(|(centre, radius)| (centre, radius - centre.distance(point)));
        let (centre, depth) = depths.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(((point - centre).normalize_or(Vec3A::Z), depth))
    }
}
