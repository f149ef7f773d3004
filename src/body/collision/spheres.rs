//! Filling the trunk, the head and the thighs with spheres that follow the skin.
//!
//! Each outer point of the surface gets the largest sphere that touches it from inside (a medial ball), and the fewest
//! of those that reach every point are kept. So clothes count, and what they hide does not.

use super::capsules::Obstacle;
use super::scatter::Spot;
use super::skinning::SkinPoint;
use crate::avatar::{PerSlot, Slot};
use crate::body::roles::Body;
use crate::body::surface::Surface;
use crate::scene::NodeId;
use glam::Vec3A;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// Inside and outside are told apart this far from the surface. What is thinner is a sheet.
const SKIN_DEPTH: f64 = 0.005;
/// A sphere may stick out by this much, so that a wrinkle does not stop it.
const WRINKLE: f32 = 0.002;
/// A sphere stands for the surface that is this near to it.
const TOLERANCE: f32 = 0.005;

/// A point that stands for the patch of surface around it.
pub(super) struct Sample {
    pub point: SkinPoint,
    pub position: Vec3A,
    /// The slot that moves it most.
    pub slot: Slot,
    pub is_on_side_bone: bool,
    /// How many spots it stands for.
    pub area: f32,
    pub normal: Vec3A,
    pub layer: Layer,
    /// Whether it bounds the body although there is air behind it.
    pub is_coat: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    /// It bounds the body, and this is its outward normal.
    Outer(Vec3A),
    /// Skin under clothes, or one mesh inside another.
    Hidden,
    /// It has air on both sides.
    Sheet,
}

#[derive(Debug)]
pub(super) struct Sphere {
    pub centre: SkinPoint,
    /// The centre in the T-pose.
    pub rest: Vec3A,
    pub radius: f32,
    pub obstacle: Obstacle,
}

/// One sample for each cell of a grid, slot and way of facing.
pub(super) fn samples(body: &Body, spots: &[Spot], spacing: f64, height: f64) -> Vec<Sample> {
    let (mut cells, mut chosen) = (FxHashMap::default(), Vec::<(&Spot, f32)>::new());
    for spot in spots {
        let facing = spot.normal[spot.normal.abs().max_position()] > 0.0;
        let cell = (spot.position / spacing).floor().to_array().map(|index| index as i32);
        let index = *cells.entry((cell, spot.slot, facing)).or_insert(chosen.len());
        chosen.extend((index == chosen.len()).then_some((spot, 0.0)));
        chosen[index].1 += 1.0;
    }
    let surface = body.surface();
    let sample = |(spot, area): (&Spot, f32)| {
        let (point, mut weights) = (SkinPoint::at(spot), PerSlot::<f32>::default());
        for influence in &point.influences {
            weights[body.core_slot_over(NodeId(influence.node as usize)).unwrap_or(spot.slot)] += influence.weight;
        }
        let slot = weights.iter().max_by(|a, b| a.1.total_cmp(b.1)).map_or(spot.slot, |heaviest| heaviest.0);
        // The ends of the limbs get no spheres, and only have to stop those of the body.
        let is_by_trunk = Obstacle::of(slot).or(slot.parent().and_then(Obstacle::of)).is_some();
        let layer = if is_by_trunk { layer(surface, spot, SKIN_DEPTH * height) } else { Layer::Outer(Vec3A::ZERO) };
        let position = spot.position.as_vec3a();
        let (normal, is_on_side_bone) = (spot.normal.as_vec3a(), spot.side_bone.is_some());
        Sample { point, position, slot, is_on_side_bone, area, normal, layer, is_coat: false }
    };

    chosen.into_par_iter().map(sample).collect()
}

fn layer(surface: &Surface, spot: &Spot, depth: f64) -> Layer {
    match [depth, -depth].map(|out| surface.contains((spot.position + spot.normal * out).to_array())) {
        [false, true] => Layer::Outer(spot.normal.as_vec3a()),
        [true, false] => Layer::Outer(-spot.normal.as_vec3a()),
        [true, true] => Layer::Hidden,
        [false, false] => Layer::Sheet,
    }
}

/// An outer sample whose sphere is in the open air, as that of a cape with one side is, becomes a sheet.
pub(super) fn fill(surface: &Surface, samples: &mut [Sample], height: f32) -> Vec<Sphere> {
    let outer: Vec<Vec3A> = samples.iter().filter(|it| it.layer != Layer::Hidden).map(|it| it.position).collect();
    let ball = |(index, sample): (usize, &Sample)| {
        let (obstacle, normal) = (Obstacle::of(sample.slot)?, sample.outwards()?);
        Some((index, obstacle, normal, largest_radius(sample.position, normal, &outer, height)))
    };
    let mut balls: Vec<_> = samples.par_iter().enumerate().filter_map(ball).collect();
    balls.sort_by(|a, b| b.3.total_cmp(&a.3));
    let (mut is_reached, mut spheres) = (vec![false; samples.len()], Vec::new());
    for (seed, obstacle, normal, radius) in balls {
        let (rest, slot) = (samples[seed].position - normal * radius, samples[seed].slot);
        if is_reached[seed] {
            continue;
        } else if radius == height || !samples[seed].is_coat && !surface.contains(rest.as_dvec3().to_array()) {
            samples[seed].layer = Layer::Sheet;
            continue;
        }
        let reach = (radius + TOLERANCE * height).powi(2);
        let is_near = |it: &Sample| it.slot == slot && it.position.distance_squared(rest) < reach;
        let near: Vec<usize> = (0..samples.len()).filter(|&index| is_near(&samples[index])).collect();
        near.iter().for_each(|&index| is_reached[index] = true);
        let influences = near.iter().map(|&index| &samples[index]).flat_map(|sample| {
            sample.point.influences.iter().map(|it| {
                (NodeId(it.node as usize), (it.place - sample.position + rest).as_dvec3(), f64::from(it.weight))
            })
        });
        spheres.push(Sphere { centre: SkinPoint::new(influences), rest, radius, obstacle });
    }

    spheres
}

/// Of a sphere that touches `point` from inside, and that holds none of `others` by more than a wrinkle.
fn largest_radius(point: Vec3A, normal: Vec3A, others: &[Vec3A], height: f32) -> f32 {
    let wrinkle = WRINKLE * height;
    others.iter().fold(height, |radius, &other| {
        let (squared, depth) = (point.distance_squared(other), normal.dot(point - other) - wrinkle);
        if depth > 0.0 && squared < 2.0 * radius * depth { squared / (2.0 * depth) } else { radius }
    })
}

impl Sample {
    fn outwards(&self) -> Option<Vec3A> {
        if let Layer::Outer(normal) = self.layer { Some(normal) } else { None }
    }
}
