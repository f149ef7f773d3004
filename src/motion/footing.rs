//! How a clip's feet meet the ground. Speeds and heights in constants are in hips heights.

use super::curve::{fade, quantile};
use super::played::{Played, stature};
use crate::avatar::{Side, Slot};
use crate::{Warning, WarningKind};
use glam::DVec3;

/// Slower than this a foot stands. A swinging foot is ten times as fast.
const STANDING_SPEED: f64 = 0.25;
const SWINGING_SPEED: f64 = 0.8;
/// Within this of the floor a foot is on it.
const ON_THE_FLOOR: f64 = 0.05;
/// A floor this near to y = 0 was meant to be there.
const NEAR_ZERO: f64 = 0.15;

/// One foot at one frame.
#[derive(Clone, Copy)]
pub(super) struct Foot {
    /// What it may pivot on: the heel (the sole below the ankle), the ankle and the toes' joint.
    pub points: [DVec3; 3],
    /// How far the lower of the ankle and the toes is above where it rests, in metres.
    pub lift: f64,
    /// How much higher the other one is lifted.
    tilt: f64,
    /// 1 where the leg is upright enough to carry the body, down to 0 where it lies.
    pub upright: f64,
}

impl Foot {
    fn at(played: Played, side: Side, time: f64) -> Self {
        let [thigh, _, foot, toes] = side.leg();
        let (ankle, toes_at) = (played.slot(foot, time), played.slot(toes, time).at);
        let [ankle_height, toes_height] = [foot, toes].map(|slot| played.body.rest(slot).y);
        let steepness = (played.slot(thigh, time).at - ankle.at).normalize_or_zero().y;
        let (ankle_lift, toes_lift) = (ankle.at.y - ankle_height, toes_at.y - toes_height);
        Self {
            points: [ankle.world_point(DVec3::NEG_Y * ankle_height), ankle.at, toes_at],
            lift: ankle_lift.min(toes_lift),
            tilt: (ankle_lift - toes_lift).abs(),
            upright: 1.0 - fade(steepness, 0.35, 0.7),
        }
    }
}

/// Both feet over evenly spaced frames. A step is the time from a frame to the next.
pub(super) struct Footing {
    pub feet: [Vec<Foot>; 2],
    /// The level at which the feet stand, in metres; 0 if they stand on no one floor.
    pub floor: f64,
    pub hips_height: f64,
    /// The velocity of the ground under a clip that is in place.
    pub ground: DVec3,
    step_seconds: f64,
}

impl Footing {
    pub fn of(played: Played, times: &[f64]) -> Self {
        let feet = Side::BOTH.map(|side| times.iter().map(|&time| Foot::at(played, side, time)).collect());
        let step_seconds = times.get(1).copied().unwrap_or(1.0);
        let hips_height = stature(played.body);
        let mut footing = Self { feet, floor: 0.0, hips_height, ground: DVec3::ZERO, step_seconds };
        let travel = played.slot(Slot::Hips, played.clip.duration).at - played.slot(Slot::Hips, 0.0).at;
        let belt = footing.velocity_of_lowest_foot();
        // Feet that move with travelling hips are sliding, on ground that is still.
        if travel.with_y(0.0).length() < 0.5 * belt.length() * played.clip.duration {
            footing.ground = belt;
        }
        footing.floor = footing.find_floor().unwrap_or(0.0);
        footing
    }

    pub fn steps(&self) -> std::ops::Range<usize> {
        0..self.feet[0].len() - 1
    }

    /// How far each point of a foot moves in a step.
    pub fn moves(&self, side: usize, step: usize) -> [DVec3; 3] {
        let (before, after) = (&self.feet[side][step], &self.feet[side][step + 1]);
        std::array::from_fn(|point| after.points[point] - before.points[point])
    }

    /// As [`Self::moves`], with less of a standing foot's wobble over the ground, which a larger foot would magnify.
    pub fn steadied_moves(&self, side: usize, step: usize) -> [DVec3; 3] {
        const REMOVED: f64 = 0.3;
        let share = REMOVED * fade(self.speed(side, step), 0.5 * STANDING_SPEED, STANDING_SPEED);
        self.moves(side, step).map(|moved| moved - (moved - self.ground * self.step_seconds).with_y(0.0) * share)
    }

    /// The velocity of each point of a foot over the ground, in hips heights a second.
    pub fn velocities(&self, side: usize, step: usize) -> [DVec3; 3] {
        self.moves(side, step).map(|moved| (moved / self.step_seconds - self.ground) / self.hips_height)
    }

    /// The speed of the foot's stillest point.
    fn speed(&self, side: usize, step: usize) -> f64 {
        self.velocities(side, step).map(DVec3::length).into_iter().fold(f64::MAX, f64::min)
    }

    /// How fast the foot's stillest point slides along the ground, in hips heights a second.
    pub fn slide(&self, side: usize, step: usize) -> f64 {
        self.velocities(side, step).map(|velocity| velocity.with_y(0.0).length()).into_iter().fold(f64::MAX, f64::min)
    }

    /// How high a foot is above the floor, in hips heights.
    pub fn height(&self, side: usize, frame: usize) -> f64 {
        (self.feet[side][frame].lift - self.floor) / self.hips_height
    }

    pub fn is_planted(&self, side: usize, step: usize) -> bool {
        self.speed(side, step) < STANDING_SPEED && self.height(side, step) < ON_THE_FLOOR
    }

    /// From 1 where the foot stands, at any height, or drags on the floor, down to 0 where it swings.
    pub fn hold(&self, side: usize, step: usize) -> f64 {
        let height = self.height(side, step).max(self.height(side, step + 1));
        fade(self.speed(side, step), STANDING_SPEED, SWINGING_SPEED).max(0.5 * fade(height, 0.01, 0.03))
    }

    /// The level that is to become y = 0 where feet are not planted. A clip keeps its own floor, unless that is too far
    /// off to have been meant, or its rig has no mesh: the soles of such a rig are only guessed, from its toes' joints.
    pub fn level(&self, played: Played, warnings: &mut Vec<Warning>) -> f64 {
        const THICKEST_SOLE: f64 = 0.04;
        let (clip, metres) = (&played.clip.name, self.floor.abs());
        if metres > NEAR_ZERO * self.hips_height {
            let place = if self.floor < 0.0 { "below" } else { "above" };
            let message = format!("clip {clip:?} stands {metres:.2} m {place} the floor, and is moved onto it");
            warnings.push(Warning::new(WarningKind::Repaired, clip, message));
            return self.floor;
        }
        let is_a_sole = played.body.scene.parts.is_empty() && metres < THICKEST_SOLE * self.hips_height;
        if is_a_sole { self.floor } else { 0.0 }
    }

    fn lower_side(&self, frame: usize) -> usize {
        usize::from(self.feet[1][frame].lift < self.feet[0][frame].lift)
    }

    /// The median velocity of the feet while they are at their lowest.
    fn velocity_of_lowest_foot(&self) -> DVec3 {
        let lift = |step: usize| {
            let foot = &self.feet[self.lower_side(step)];
            foot[step].lift.max(foot[step + 1].lift)
        };
        let level = quantile(self.steps().map(lift), 0.1).unwrap_or(0.0) + 0.5 * ON_THE_FLOOR * self.hips_height;
        let velocity = |step: usize| {
            let side = self.lower_side(step);
            let ([heel, _, toes], moves) = (self.feet[side][step].points, self.moves(side, step));
            let is_on_its_heel = heel.y < toes.y;
            (if is_on_its_heel { moves[0] } else { moves[2] }) / self.step_seconds
        };
        let low: Vec<DVec3> = self.steps().filter(|&step| lift(step) <= level).map(velocity).collect();
        let median = |axis: usize| quantile(low.iter().map(|velocity| velocity[axis]), 0.5).unwrap_or(0.0);
        DVec3::new(median(0), 0.0, median(2))
    }

    fn find_floor(&self) -> Option<f64> {
        /// Feet are still for less than this at the top of a jump.
        const SHORTEST_STAND_SECONDS: f64 = 0.1;
        let stands =
            |side: usize, step: usize| self.speed(side, step) < STANDING_SPEED && self.feet[side][step].upright > 0.5;
        let standing = |step: usize| {
            let side = self.lower_side(step);
            let (lower, other) = (&self.feet[side][step], &self.feet[1 - side][step]);
            // Animators let the toes of a kneeling leg sink, so a flat foot beside it tells the floor better.
            let margin = ON_THE_FLOOR * self.hips_height;
            let is_sunk = lower.tilt > margin && (-2.0 * margin..-other.lift.abs()).contains(&lower.lift);
            if is_sunk && other.tilt < margin / 2.0 && stands(1 - side, step) {
                return Some(other.lift);
            }
            stands(side, step).then_some(lower.lift)
        };
        let lifts: Vec<f64> = self.steps().filter_map(standing).collect();
        let [low, level, high] = [0.1, 0.5, 0.9].map(|share| quantile(lifts.iter().copied(), share));
        let is_one_floor = high? - low? < 2.0 * ON_THE_FLOOR * self.hips_height;
        let stands = lifts.len() as f64 * self.step_seconds >= SHORTEST_STAND_SECONDS;
        // Feet that are high and take no step hang, or rest on something.
        let is_floor = level? < NEAR_ZERO * self.hips_height || (0..2).all(|side| self.takes_steps(side));
        level.filter(|_| is_one_floor && stands && is_floor)
    }

    /// Whether the foot is often in a swing while the other one stands.
    fn takes_steps(&self, side: usize) -> bool {
        let is_stepping =
            |&step: &usize| self.speed(side, step) > SWINGING_SPEED && self.speed(1 - side, step) < STANDING_SPEED;
        self.steps().filter(is_stepping).count() * 10 > self.steps().len()
    }
}
