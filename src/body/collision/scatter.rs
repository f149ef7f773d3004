//! Points that are spread over a body by area, so that a finely modelled face counts no more than a plain back.

use crate::avatar::Slot;
use crate::body::roles::{Body, Role};
use crate::body::surface::Vertex;
use crate::scene::NodeId;
use glam::DVec3;
use std::collections::{BTreeMap, BTreeSet};

/// A point of a triangle, in the T-pose.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub corners: [Vertex<'a>; 3],
    /// Where they are.
    pub places: [DVec3; 3],
    /// Its barycentric coordinates.
    pub shares: [f64; 3],
    pub position: DVec3,
    /// Of unit length. In a mesh that is inside out, it points inwards.
    pub normal: DVec3,
    /// That of its nearest corner.
    pub slot: Slot,
    /// The side bone that the same corner follows, if it follows one.
    pub side_bone: Option<NodeId>,
}

/// About `count` spots, and the area that they cover. Props are left out. It reads at most `most_triangles`.
pub(super) fn scatter<'a>(body: &'a Body, count: usize, most_triangles: usize) -> (Vec<Spot<'a>>, f64) {
    let stride = body.scene.triangles().div_ceil(most_triangles).max(1);
    let mut faces: Vec<Face> = body.surface().triangles().step_by(stride).filter_map(Face::new).collect();
    let held = held_parts(&faces);
    faces.retain(|face| !held.contains(&face.part()) && body.role(face.corners[0].node()) != Role::Mount);
    let area: f64 = faces.iter().map(|face| face.area).sum();
    let spot = |(face, [u, v]): (usize, [f64; 2])| {
        let shares = if u + v > 1.0 { [u + v - 1.0, 1.0 - u, 1.0 - v] } else { [1.0 - u - v, u, v] };
        let Face { corners, places, slots, normal, .. } = faces[face];
        let nearest = (0..3).fold(0, |best, corner| if shares[corner] > shares[best] { corner } else { best });
        let position = (0..3).map(|corner| places[corner] * shares[corner]).sum();
        let side_bone = Some(corners[nearest].node())
            .filter(|&node| body.scene.node(node).is_bone && body.role(node) == Role::Side);
        Spot { corners, places, shares, position, normal, slot: slots[nearest], side_bone }
    };
    let spots = spread(faces.iter().map(|face| face.area), count, 0.5).into_iter().map(spot).collect();
    (spots, area * stride as f64)
}

/// About `count` points over triangles of these areas: each one's triangle, and a place in the unit square. The
/// first place is at `start` on both axes.
pub(crate) fn spread(areas: impl Iterator<Item = f64> + Clone, count: usize, start: f64) -> Vec<(usize, [f64; 2])> {
    /// Steps that fill a square evenly (Roberts's R2 sequence).
    const STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];
    let (whole, mut covered, mut points) = (areas.clone().sum::<f64>(), 0.0, Vec::with_capacity(count));
    for (triangle, area) in areas.enumerate() {
        covered += area;
        while (points.len() as f64 + 0.5) * whole < covered * count as f64 {
            points.push((triangle, STEPS.map(|step| (start + step * points.len() as f64).fract())));
        }
    }
    points
}

struct Face<'a> {
    corners: [Vertex<'a>; 3],
    places: [DVec3; 3],
    slots: [Slot; 3],
    normal: DVec3,
    area: f64,
}

impl<'a> Face<'a> {
    /// `None` for one that has no area, or that follows no slot.
    fn new(corners: [Vertex<'a>; 3]) -> Option<Self> {
        let slots = [corners[0].slot()?, corners[1].slot()?, corners[2].slot()?];
        let places = corners.map(|corner| corner.position_alone());
        let normal = (places[1] - places[0]).cross(places[2] - places[0]);
        Some(Self { corners, places, slots, normal: normal.try_normalize()?, area: normal.length() / 2.0 })
    }

    fn part(&self) -> usize {
        self.corners[0].part()
    }
}

/// The parts that follow one slot of an arm and no other, where the body has skin of its own on that slot.
fn held_parts(faces: &[Face]) -> BTreeSet<usize> {
    let mut followed: BTreeMap<usize, u32> = BTreeMap::new();
    for face in faces {
        *followed.entry(face.part()).or_default() |= face.slots.iter().fold(0, |all, &slot| all | 1 << slot as u32);
    }
    let covered = followed.values().filter(|slots| slots.count_ones() > 1).fold(0, |all, slots| all | slots);
    let holding = [Slot::LeftLowerArm, Slot::LeftHand, Slot::RightLowerArm, Slot::RightHand];
    let is_held = |slots: u32| holding.iter().any(|&slot| slots == 1 << slot as u32) && slots & covered != 0;
    followed.into_iter().filter(|&(_, slots)| is_held(slots)).map(|(part, _)| part).collect()
}
