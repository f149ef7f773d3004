//! A body as it collides: spheres for what an arm may not enter, and points of its skin for the arms and the floor.

use super::obstacles::{Group, Obstacles, PROBES_A_GROUP};
use super::scatter::scatter;
use super::skinning::{Influence, Palette, Skeleton, SkinPoint};
use super::spheres::{Sample, Sphere};
use super::{loose, spheres};
use crate::avatar::{Side, Slot};
use crate::body::roles::Body;
use crate::body::sampled::SampledClip;
use crate::scene::NodeId;
use glam::{Affine3A, Vec3A};

/// The surface is cut into about this many squares. On an adult they are 3 cm wide.
const PATCHES: f64 = 2000.0;
const SPOTS: usize = 12_000;
const MOST_TRIANGLES: usize = 60_000;

#[derive(Debug)]
pub(crate) struct Collider {
    /// The body's, in metres.
    pub height: f64,
    skeleton: Skeleton,
    spheres: Vec<Sphere>,
    /// For each arm, from the elbow to the fingers.
    probes: [Vec<Probe>; 2],
    /// What may rest on the floor.
    supports: Parts<Vec<SkinPoint>>,
}

/// A point of a forearm or a hand.
#[derive(Debug)]
struct Probe {
    point: SkinPoint,
    slot: Slot,
    /// Of its arm's area.
    share: f32,
}

/// How high the lowest point of each part of a posed body is. It is infinite for a part that has no mesh.
pub(crate) type Lowest = Parts<f64>;

/// The parts of a body that meet the floor in different ways.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Parts<T> {
    /// With the thighs, the knees, the shoulders and any limb that cannot bend.
    pub trunk: T,
    pub head: T,
    /// Each from the middle of the shin down.
    pub feet: [T; 2],
    /// Each from the middle of the upper arm down.
    pub arms: [T; 2],
}

/// A probe on one frame, and the nearest surface of one obstacle or of the floor.
#[derive(Clone, Copy)]
pub(crate) struct Overlap {
    pub probe: Vec3A,
    /// What the probe follows.
    pub slot: Slot,
    /// The probe's share of its arm's area.
    pub share: f32,
    /// The way out.
    pub normal: Vec3A,
    /// Negative where there is a gap.
    pub depth: f32,
}

impl Lowest {
    pub fn of_all(&self) -> f64 {
        [self.feet, self.arms].as_flattened().iter().fold(self.trunk.min(self.head), |low, &other| low.min(other))
    }
}

impl Collider {
    /// `None` for a body with no mesh.
    pub fn of(body: &Body) -> Option<Self> {
        let (spots, area) = scatter(body, SPOTS, MOST_TRIANGLES);
        let (height, spacing) = (Some(body.height()).filter(|_| !spots.is_empty())?, (area / PATCHES).sqrt());
        let mut samples = spheres::samples(body, &spots, spacing, height);
        loose::find_coat(body, &mut samples);
        let spheres = spheres::fill(body.surface(), &mut samples, height as f32);
        let is_loose = loose::find(body, &samples, &spheres, spacing as f32, height as f32);
        let mut supports = Parts::<Vec<SkinPoint>>::default();
        for (sample, _) in samples.iter().zip(is_loose).filter(|(_, is_loose)| !is_loose) {
            part_of(&mut supports, body, sample).push(sample.point.clone());
        }
        let probes = Side::BOTH.map(|side| probes(body, side, &samples, &spheres));
        let skeleton = Skeleton::moving(body, samples.iter().map(|sample| &sample.point));
        Some(Self { height, skeleton, spheres, probes, supports })
    }

    pub fn palette(&self, poses: &SampledClip, frame: usize) -> Palette {
        self.skeleton.palette(poses, frame)
    }

    /// The palette after all that follows a slot has made a further move in the world.
    pub fn moved(&self, palette: &Palette, further: impl Fn(Slot) -> Option<Affine3A>) -> Palette {
        self.skeleton.moved(palette, further)
    }

    /// Tails, capes and props are no part of it.
    pub fn lowest(&self, palette: &Palette) -> Lowest {
        let low = |points: &Vec<SkinPoint>| {
            f64::from(points.iter().map(|it| it.posed(palette).y).fold(f32::INFINITY, f32::min))
        };
        let Parts { trunk, head, feet, arms } = &self.supports;
        Lowest { trunk: low(trunk), head: low(head), feet: feet.each_ref().map(low), arms: arms.each_ref().map(low) }
    }

    pub fn obstacles(&self, palette: &Palette) -> Obstacles {
        let mut all = Obstacles(std::array::from_fn(|_| Vec::with_capacity(self.spheres.len())));
        self.spheres.iter().for_each(|it| all.0[it.obstacle as usize].push((it.centre.posed(palette), it.radius)));
        all
    }

    /// Each probe of an arm against the floor.
    pub fn over_floor(&self, side: Side, palette: &Palette) -> impl Iterator<Item = Overlap> {
        self.probes[side as usize].iter().map(|Probe { point, slot, share }| {
            let probe = point.posed(palette);
            Overlap { probe, slot: *slot, share: *share, normal: Vec3A::Y, depth: -probe.y }
        })
    }

    /// Visits each probe of an arm with the obstacles that are within `margin` of it, if there are any.
    pub fn overlaps(
        &self,
        side: Side,
        (palette, obstacles): (&Palette, &Obstacles),
        margin: f32,
        mut visit: impl FnMut(&[Overlap]),
    ) {
        let mut found = Vec::new();
        for probes in self.probes[side as usize].chunks(PROBES_A_GROUP) {
            let group = Group::new(probes.iter().map(|probe| probe.point.posed(palette)));
            let nearest = obstacles.0.each_ref().map(|spheres| group.nearest(spheres, margin));
            for (lane, &Probe { slot, share, .. }) in probes.iter().enumerate() {
                let probe = group.place(lane);
                for (spheres, (depths, indices)) in obstacles.0.iter().zip(&nearest).filter(|it| it.1.0[lane] > -margin)
                {
                    let normal = (probe - spheres[indices[lane] as usize].0).normalize_or(Vec3A::Z);
                    found.push(Overlap { probe, slot, share, normal, depth: depths[lane] });
                }
                if !found.is_empty() {
                    visit(&found);
                    found.clear();
                }
            }
        }
    }
}

/// Whether the sample is past the middle of the bone from one slot to the next.
fn is_past_middle(body: &Body, sample: &Sample, start: Slot, end: Slot) -> bool {
    (sample.position.as_dvec3() - body.rest(start).midpoint(body.rest(end))).dot(body.rest(end) - body.rest(start))
        > 0.0
}

fn part_of<'a, T>(parts: &'a mut Parts<T>, body: &Body, sample: &Sample) -> &'a mut T {
    let Some(side) = sample.slot.side() else {
        return if sample.slot == Slot::Head { &mut parts.head } else { &mut parts.trunk };
    };
    let ([thigh, shin, foot, toes], [_, upper, lower, hand]) = (side.leg(), side.arm());
    let follows = |ends: [Slot; 2], bone: Slot, next: Slot| {
        ends.contains(&sample.slot) || sample.slot == bone && is_past_middle(body, sample, bone, next)
    };
    if body.is_mapped(thigh) && body.is_mapped(shin) && follows([foot, toes], shin, foot) {
        &mut parts.feet[side as usize]
    } else if body.is_mapped(upper) && follows([lower, hand], upper, lower) {
        &mut parts.arms[side as usize]
    } else {
        &mut parts.trunk
    }
}

/// The forearm and the hand, or the outer half of an arm that is one bone. What is inside the body even in the T-pose
/// cannot be got out of it, and is left out.
fn probes(body: &Body, side: Side, samples: &[Sample], spheres: &[Sphere]) -> Vec<Probe> {
    /// Skin with less is a web between the arm and the body, where an auto-rigger has fused them.
    const LEAST_ARM_WEIGHT: f32 = 0.6;
    let [_, upper, lower, hand] = side.arm();
    let is_on_arm =
        |it: &&Influence| body.core_slot_over(NodeId(it.node as usize)).is_some_and(|it| side.arm()[1..].contains(&it));
    let is_probe = |sample: &&Sample| {
        let is_outer_half = !body.is_mapped(lower) && sample.slot == upper && is_past_middle(body, sample, upper, hand);
        ([lower, hand].contains(&sample.slot) || is_outer_half)
            && sample.point.influences.iter().filter(is_on_arm).map(|it| it.weight).sum::<f32>() > LEAST_ARM_WEIGHT
            && spheres.iter().all(|sphere| sphere.rest.distance(sample.position) > sphere.radius)
    };
    let mut own: Vec<&Sample> = samples.iter().filter(is_probe).collect();
    own.sort_by(|a, b| a.position.x.abs().total_cmp(&b.position.x.abs()));
    let area: f32 = own.iter().map(|sample| sample.area).sum();
    own.iter().map(|it| Probe { point: it.point.clone(), slot: it.slot, share: it.area / area }).collect()
}
