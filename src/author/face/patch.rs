//! One square of the atlas, laid on the surface and skinned as the surface under it is.

use super::atlas::CELLS;
use super::front::{Front, Hit};
use crate::avatar::Slot;
use crate::body::{Body, Vertex};
use crate::scene::{NodeId, Primitive, quantile};
use glam::{DAffine3, DVec2, DVec3};

/// A patch has this many squares each way.
const SQUARES: usize = 6;
/// The surface is looked at this many times across each, so that no ridge comes through between two vertices.
const PROBES: usize = 4;
/// In widths of the patch: it clears the surface by this much, which is more than `--meshopt` moves either.
const GAP: f64 = 0.012;
/// In widths of the patch: what stands further than this above the skin is a nose, a brim or hair, and covers the patch.
const HIGHEST_BUMP: f64 = 0.14;
/// The same in the middle of the patch, where the feature is drawn: a pointed face has a ridge there.
const HIGHEST_RIDGE: f64 = 0.4;
/// The same for what lies below: a gap in the mesh, or the body beyond the head's edge.
const DEEPEST_HOLLOW: f64 = 0.3;
const WEIGHTS: usize = 4;

/// Where a patch goes, in the T-pose.
pub(super) struct Patch {
    pub centre: DVec2,
    pub size: f64,
    /// The top left corner of its cell.
    pub uv: DVec2,
    pub is_mirrored: bool,
}

impl Patch {
    /// Adds it to `primitive`, for the character's one skin. It fails if most of it is beside the surface.
    pub fn lay(&self, body: &Body, triangles: &[[Vertex; 3]], primitive: &mut Primitive) -> Option<()> {
        let view = Front::new(triangles, self.centre, self.size, SQUARES * PROBES + 1);
        let depths = self.depths(&view)?;
        let point = |x: usize, y: usize| self.place(x * PROBES, y * PROBES).extend(depths[y][x] + GAP * self.size);
        let palette = body.scene.skins[0].palette(&body.scene.rest_pose().world_from_node);
        let mut own = Primitive { uv_sets: vec![Vec::new()], ..Primitive::default() };
        own.influences.width = WEIGHTS;
        for (x, y) in grid(SQUARES + 1) {
            let (before, after) = (|at: usize| at.saturating_sub(1), |at: usize| SQUARES.min(at + 1));
            let normal = (point(after(x), y) - point(before(x), y)).cross(point(x, after(y)) - point(x, before(y)));
            own.positions.push(point(x, y).as_vec3().into());
            own.normals.push(normal.normalize_or(DVec3::Z).as_vec3().into());
            let in_cell = DVec2::new(if self.is_mirrored { SQUARES - x } else { x } as f64, (SQUARES - y) as f64);
            own.uv_sets[0].push((self.uv + in_cell / (SQUARES * CELLS) as f64).as_vec2().into());
            // Past the chin there is the neck, which is not what the patch lies on.
            let is_under = |hit: &&Hit| (hit.z - depths[y][x]).abs() < HIGHEST_BUMP / 2.0 * self.size;
            let under = view.at(self.place(x * PROBES, y * PROBES)).filter(is_under).or(view.at(self.centre));
            for (joint, weight) in weights(body, under) {
                own.influences.joints.push(joint);
                own.influences.weights.push(weight);
            }
        }
        let influences = own.influences.clone();
        own.transform(|vertex| {
            Some(influences.blend(vertex, &palette).inverse()).filter(DAffine3::is_finite).unwrap_or_default()
        });
        append(primitive, own);
        Some(())
    }

    /// Of a probe.
    fn place(&self, x: usize, y: usize) -> DVec2 {
        self.centre + (DVec2::new(x as f64, y as f64) / (SQUARES * PROBES) as f64 - 0.5) * self.size
    }

    /// Of each vertex, row by row: as low as leaves every probe under the patch.
    fn depths(&self, view: &Front) -> Option<[[f64; SQUARES + 1]; SQUARES + 1]> {
        let probe = self.skin(view)?;
        let mut depths = std::array::from_fn(|y| std::array::from_fn(|x| probe(x * PROBES, y * PROBES)));
        let on_vertices: [[f64; SQUARES + 1]; SQUARES + 1] = depths;
        for (x, y) in grid(SQUARES) {
            let corner = |right: usize, up: usize| on_vertices[y + up][x + right];
            let above = |(u, v): (usize, usize)| {
                let (far, near) = (u.max(v) as f64 / PROBES as f64, u.min(v) as f64 / PROBES as f64);
                let side = if u > v { corner(1, 0) } else { corner(0, 1) };
                probe(x * PROBES + u, y * PROBES + v)
                    - (corner(0, 0) * (1.0 - far) + side * (far - near) + corner(1, 1) * near)
            };
            let lift = grid(PROBES + 1).map(above).fold(0.0, f64::max);
            grid(2).for_each(|(right, up)| {
                depths[y + up][x + right] = depths[y + up][x + right].max(corner(right, up) + lift)
            });
        }
        Some(depths)
    }

    /// The depth at each probe, kept near the plane that most of them lie in.
    fn skin(&self, view: &Front) -> Option<impl Fn(usize, usize) -> f64> {
        const SIDE: usize = SQUARES * PROBES + 1;
        let z = move |x: usize, y: usize| view.at(self.place(x, y)).map(|hit| hit.z);
        if 2 * grid(SIDE).filter_map(|(x, y)| z(x, y)).count() < SIDE * SIDE {
            return None;
        }
        let slope = |right: usize, up: usize| {
            quantile(grid(SIDE - 1).filter_map(|(x, y)| Some(z(x + right, y + up)? - z(x, y)?)), 0.5).unwrap_or(0.0)
        };
        let (across, upwards) = (slope(1, 0), slope(0, 1));
        let tilt = move |x: usize, y: usize| across * x as f64 + upwards * y as f64;
        let level = quantile(grid(SIDE).filter_map(|(x, y)| Some(z(x, y)? - tilt(x, y))), 0.5)?;
        let middle = grid(SIDE / 2 + 1).map(|(x, y)| (x + SIDE / 4, y + SIDE / 4));
        let ridge = middle.filter_map(|(x, y)| Some(z(x, y)? - tilt(x, y) - level)).fold(0.0, f64::max);
        let highest = ridge.clamp(HIGHEST_BUMP * self.size, HIGHEST_RIDGE * self.size);
        Some(move |x, y| {
            let plane = level + tilt(x, y);
            z(x, y).unwrap_or(f64::MIN).clamp(plane - DEEPEST_HOLLOW * self.size, plane + highest)
        })
    }
}

/// The columns and rows of a square, row by row.
fn grid(side: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..side).flat_map(move |y| (0..side).map(move |x| (x, y)))
}

/// The skin's joints that move a place, the heaviest first. An eyeball or a lock of hair would carry a patch off, so
/// each counts as its slot.
fn weights(body: &Body, under: Option<&Hit>) -> [(u16, f32); WEIGHTS] {
    let carrier = |node: NodeId| match body.slot_over(node) {
        Some(Slot::LeftEye | Slot::RightEye) | None => body.joint(Slot::Head),
        Some(slot) if body.slot_for(node).is_none() => body.joint(slot),
        Some(_) => node,
    };
    let weights = under.into_iter().flat_map(Hit::weights).map(|(node, weight)| (carrier(node), weight));
    let mut sums: Vec<(u16, f64)> = Vec::new();
    for (node, weight) in weights.chain(under.is_none().then(|| (body.joint(Slot::Head), 1.0))) {
        let joint = body.scene.skins[0].joints.iter().position(|&joint| joint == node).unwrap_or(0) as u16;
        match sums.iter_mut().find(|sum| sum.0 == joint) {
            Some(sum) => sum.1 += weight,
            None => sums.push((joint, weight)),
        }
    }
    sums.sort_by(|a, b| b.1.total_cmp(&a.1));
    sums.retain(|sum| sum.1 > 1e-3);
    let total: f64 = sums.iter().take(WEIGHTS).map(|sum| sum.1).sum();
    std::array::from_fn(|place| sums.get(place).map_or((0, 0.0), |&(joint, weight)| (joint, (weight / total) as f32)))
}

/// Adds a patch's vertices, and the triangles between them.
fn append(primitive: &mut Primitive, own: Primitive) {
    let first = primitive.positions.len();
    for (x, y) in grid(SQUARES) {
        let corner = |(right, up): (usize, usize)| (first + (y + up) * (SQUARES + 1) + x + right) as u32;
        primitive.indices.extend([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)].map(corner));
    }
    primitive.positions.extend(own.positions);
    primitive.normals.extend(own.normals);
    primitive.uv_sets.resize(1, Vec::new());
    primitive.uv_sets[0].extend(&own.uv_sets[0]);
    primitive.influences.width = WEIGHTS;
    primitive.influences.joints.extend(own.influences.joints);
    primitive.influences.weights.extend(own.influences.weights);
}
