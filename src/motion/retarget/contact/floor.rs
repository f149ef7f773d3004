//! Putting whatever is lowest on the floor.
//!
//! The hips rise or sink by a smooth curve. It keeps the body above the floor, puts it on the floor where the source lies
//! there, and is zero where the feet carry it. Feet by the floor stay where they are while their legs reach. Lengths in
//! constants are shares of the body's height, unless they say otherwise.

use super::{lean, legs};
use crate::avatar::{Side, Slot};
use crate::body::{Capsules, Collider, Footing, Lowest, Obstacle, SampledClip, fade};
use crate::motion::curve::{Fit, Frames};
use crate::motion::retarget::feet::move_hips;
use glam::DVec3;
use rayon::prelude::*;

/// Skin presses this far into the floor before anything is moved.
const GIVE: f64 = 0.004;
/// A sole that rolls from its heel to its toes presses further.
const SOLE_GIVE: f64 = 0.01;
/// A part that would have to come down further than this, while the feet stand, was not meant to touch.
const DEEPEST_SQUAT: f64 = 0.15;
const CLEARANCE: f64 = 0.06;
const EASE_SECONDS: f64 = 0.1;

/// What the source rests on in one frame, each from 0 to 1.
#[derive(Clone, Copy)]
struct Support {
    /// A foot that carries the body.
    stands: [f64; 2],
    /// A foot that is by the floor, whatever it does there.
    low_feet: [f64; 2],
    /// The trunk, the head or a knee.
    trunk: f64,
    hands: [f64; 2],
    /// Anything but a foot under an upright leg, which the planting of the feet has seen to.
    anything: f64,
}

/// What one frame asks of the hips' height. Heights are metres above the floor.
struct Goal {
    /// The height of the lowest thing that may not sink.
    firm: f64,
    /// The heights of the things that are to touch, each with a weight from 0 to 1.
    touches: Vec<(f64, f64)>,
}

impl Support {
    fn standing(&self) -> f64 {
        self.stands[0].max(self.stands[1])
    }
}

pub(crate) struct Floor<'a> {
    collider: &'a Collider,
    supports: Vec<Support>,
    frames: Frames,
}

impl<'a> Floor<'a> {
    /// `capsules` are the source's.
    pub fn new(collider: &'a Collider, source: (&SampledClip, &Capsules), footing: &Footing, frames: Frames) -> Self {
        let (poses, capsules) = source;
        let support = |frame: usize| {
            let worlds = poses.worlds(frame);
            let touch = |counts: &dyn Fn(Slot) -> bool| footing.touch(capsules.lowest(&worlds, counts));
            let trunk = touch(&|slot| Obstacle::of(slot).is_some());
            let hands = Side::BOTH.map(|side| touch(&|slot| side.arm()[1..].contains(&slot)));
            let lying = Side::BOTH.map(|side| {
                (1.0 - footing.trace.feet[side as usize][frame].upright)
                    * touch(&|slot| side.leg()[2..].contains(&slot))
            });
            Support {
                stands: [0, 1].map(|side| footing.carries(side, frame)),
                low_feet: [0, 1].map(|side| footing.nearness(side, frame)),
                trunk,
                hands,
                anything: [hands, lying].as_flattened().iter().fold(trunk, |most, &other| most.max(other)),
            }
        };
        Self { collider, supports: poses.frames().map(support).collect(), frames }
    }

    /// How firmly each of the source's hands is on the floor.
    pub fn hands(&self, frame: usize) -> [f64; 2] {
        self.supports[frame].hands
    }

    /// Places the trunk and the legs. The arms are free to give way, unless they alone carry the body. `crown` is the
    /// middle of the head in its frame, if the trunk may lean.
    pub fn place_trunk(&self, crown: Option<DVec3>, poses: &mut SampledClip) {
        let mut lowest = self.measure(poses);
        if crown.is_some_and(|crown| self.lean(&lowest, crown, poses)) {
            lowest = self.measure(poses);
        }
        let goal = |low: &Lowest, support: &Support| {
            let (trunk, hands) = (low.trunk.min(low.head), low.arms[0].min(low.arms[1]));
            let on_hands = support.hands[0].max(support.hands[1]) * (1.0 - support.trunk) * (1.0 - support.standing());
            // A head that would hit the floor in mid-air passes over it, and does not scrape it.
            let clearance = CLEARANCE
                * self.collider.height
                * (1.0 - support.anything)
                * (1.0 - support.low_feet[0].max(support.low_feet[1]));
            let firm = trunk.min(low.head + low.head.clamp(-clearance, 0.0));
            let is_far = 1.0 - fade(trunk / self.collider.height, DEEPEST_SQUAT / 2.0, DEEPEST_SQUAT);
            Goal {
                firm,
                touches: vec![(trunk, support.trunk * (1.0 - is_far * support.standing())), (hands, on_hands)],
            }
        };
        self.lift(&lowest, goal, poses);
    }

    /// Takes up what the legs and the arms have left under the floor or over it.
    pub fn settle(&self, poses: &mut SampledClip) {
        const ROUNDS: usize = 3;
        let goal = |low: &Lowest, support: &Support| {
            let (trunk, all, lies) = (low.trunk.min(low.head), low.of_all(), 1.0 - support.standing());
            Goal {
                firm: trunk.min(all * lies + trunk.max(0.0) * (1.0 - lies)),
                touches: vec![(all, support.anything * lies)],
            }
        };
        for _ in 0..ROUNDS {
            if !self.lift(&self.measure(poses), goal, poses) {
                break;
            }
        }
    }

    fn measure(&self, poses: &SampledClip) -> Vec<Lowest> {
        poses.frames().into_par_iter().map(|frame| self.collider.lowest(&self.collider.palette(poses, frame))).collect()
    }

    /// Leans the trunk where the head is further under the floor than standing legs can lift it. Says whether it did.
    fn lean(&self, lowest: &[Lowest], crown: DVec3, poses: &mut SampledClip) -> bool {
        let wanted = |frame: usize| {
            let support = &self.supports[frame];
            let standing = Side::BOTH.into_iter().filter(|&side| support.stands[side as usize] > 0.1);
            let Some(room) = standing.map(|side| legs::room(poses, side, frame)).reduce(f64::min) else { return 0.0 };
            let depth = -lowest[frame].head - GIVE * self.collider.height - room;
            depth.max(0.0) * (1.0 - support.trunk) * (1.0 - fade(support.standing(), 0.1, 0.4))
        };
        let wanted: Vec<f64> = poses.frames().map(wanted).collect();
        let leans = wanted.iter().any(|&rise| rise > 0.0);
        if leans {
            lean::raise_head(&wanted, crown, self.frames, poses);
        }
        leans
    }

    /// Moves the hips up or down, and the feet out of the floor. Says whether that was more than skin deep.
    fn lift(&self, lowest: &[Lowest], goal: impl Fn(&Lowest, &Support) -> Goal, poses: &mut SampledClip) -> bool {
        let give = GIVE * self.collider.height;
        let goals: Vec<_> = lowest.iter().zip(&self.supports).map(|(low, support)| goal(low, support)).collect();
        let rises = self.rises(&goals, give);
        let mut ankles = legs::ankles(poses);
        let mut most = rises.iter().fold(0.0, |most, rise| rise.abs().max(most));
        let rises = if most > give / 4.0 { move_hips(rises, poses) } else { vec![0.0; rises.len()] };
        for (side, ankles) in ankles.iter_mut().enumerate() {
            let carried = |frame: usize| rises[frame] * (1.0 - self.supports[frame].low_feet[side]);
            let depth = |frame: usize| -lowest[frame].feet[side] - carried(frame) - SOLE_GIVE * self.collider.height;
            let depths: Vec<f64> = poses.frames().map(|frame| depth(frame).max(0.0)).collect();
            for (frame, raised) in self.frames.envelope(&depths, EASE_SECONDS).into_iter().enumerate() {
                ankles[frame].y += carried(frame) + raised;
                most = most.max(raised);
            }
        }
        legs::reach(&ankles, self.frames, poses);
        most > give
    }

    /// The smooth curve that is nearest to the goals, and sinks nothing by more than `give`.
    fn rises(&self, goals: &[Goal], give: f64) -> Vec<f64> {
        /// The weights of a frame in the air, of one that rests on something, and of one that would sink.
        const FREE: f64 = 0.2;
        const RESTING: f64 = 300.0;
        const SINKING: f64 = 3000.0;
        const ROUNDS: usize = 12;
        let (mut sinks, mut rises) = (vec![false; goals.len()], Vec::new());
        for _ in 0..ROUNDS {
            let mut fit = Fit::new(self.frames);
            for (frame, (Goal { firm, touches }, support)) in goals.iter().zip(&self.supports).enumerate() {
                let mut standing = support.standing();
                for &(height, weight) in touches.iter().filter(|touch| touch.0.is_finite()) {
                    let beyond_give = height - height.clamp(-give, give);
                    fit.pull_value(frame, DVec3::NEG_Y * beyond_give, RESTING * weight * weight);
                    standing *= 1.0 - weight;
                }
                fit.pull_value(frame, DVec3::ZERO, FREE + RESTING * standing * standing);
                if sinks[frame] {
                    fit.pull_value(frame, DVec3::NEG_Y * (firm + give), SINKING);
                }
            }
            rises = fit.solve(EASE_SECONDS).into_iter().map(|rise| rise.y).collect();
            let now: Vec<bool> = rises.iter().zip(goals).map(|(rise, goal)| rise + goal.firm < -give).collect();
            if now == std::mem::replace(&mut sinks, now.clone()) {
                break;
            }
        }
        rises
    }
}
