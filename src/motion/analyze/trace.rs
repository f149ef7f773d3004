//! Where the hips and feet are in the world, at even times through a clip.

use crate::Character;
use crate::avatar::{Side, Slot};
use crate::motion::played::Played;
use crate::scene::{Clip, NodeId};
use glam::{DAffine3, DVec3};

/// Twice the usual frame rate, so that a sprinter's three frames of stance are several samples.
const SAMPLES_A_SECOND: f64 = 60.0;
/// Hips that are tipped by more than 75° lie.
const LYING_COSINE: f64 = 0.26;

/// The heel and the ball of a foot. Y is how far each is above its height at rest, so 0 on a floor at 0.
pub(super) type Sole = [DVec3; 2];

/// At least two samples, of which the first is at the clip's start and the last at its end.
pub(super) struct Trace {
    /// Seconds between samples; never zero.
    pub step: f64,
    pub hips: Vec<DVec3>,
    /// The left and the right.
    pub soles: Vec<[Sole; 2]>,
    /// Whether the hips lie flat at the start or at the end.
    pub lies_at_an_end: bool,
}

impl Trace {
    pub fn of(character: &Character, clip: &Clip) -> Self {
        let spans = ((clip.duration * SAMPLES_A_SECOND).round() as usize).max(1);
        let (hips, soles) = clip.moments(spans + 1).map(|time| sample(character, clip, time)).unzip();
        let lies = |time| (Played::new(character, clip).slot(Slot::Hips, time).turn * DVec3::Y).y < LYING_COSINE;
        let lies_at_an_end = lies(0.0) || lies(clip.duration);
        Self { step: (clip.duration / spans as f64).max(1e-6), hips, soles, lies_at_an_end }
    }

    /// The number of spans between samples.
    pub fn spans(&self) -> usize {
        self.hips.len() - 1
    }

    pub fn duration(&self) -> f64 {
        self.spans() as f64 * self.step
    }

    /// The height of the lowest point of either foot.
    pub fn lowest(&self, sample: usize) -> f64 {
        self.soles[sample].as_flattened().iter().map(|point| point.y).fold(f64::INFINITY, f64::min)
    }
}

fn sample(character: &Character, clip: &Clip, time: f64) -> (DVec3, [Sole; 2]) {
    let local = |joint: NodeId| -> DAffine3 {
        let rest = &character.scene.node(joint).rest;
        clip.tracks_of(joint).map_or(*rest, |tracks| tracks.sample(time, rest)).affine()
    };
    let of_slot = |slot| local(character.joint(slot));
    let per_metre = 1.0 / character.hips_height();
    let world_from_hips = local(Character::ROOT) * of_slot(Slot::Hips);
    let sole = |side: Side| {
        let [thigh, shin, foot, toes] = side.leg();
        let world_from_foot = world_from_hips * of_slot(thigh) * of_slot(shin) * of_slot(foot);
        let heel = world_from_foot.transform_point3(DVec3::NEG_Y * character.rest(foot).y);
        let ball = (world_from_foot * of_slot(toes)).translation - DVec3::Y * character.rest(toes).y;
        [heel * per_metre, ball * per_metre]
    };
    (world_from_hips.translation * per_metre, Side::BOTH.map(sole))
}
