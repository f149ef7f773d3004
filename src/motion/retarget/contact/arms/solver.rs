//! Gauss-Newton over a stretch of frames. Each step looks at the surface once, and then finds the smooth corrections that
//! best meet what it saw.

use super::frame::{Constraint, Correction, Frame};
use crate::avatar::Side;
use crate::motion::band::Band;
use glam::DVec4;
use rayon::prelude::*;

const STEPS: usize = 8;
/// Within a step, so many tries at which bounds hold an arm.
const TRIES: usize = 4;
/// About how long a correction takes to turn a corner where nothing hurries it.
const EASE_SECONDS: f64 = 0.11;
const CHATTER_SECONDS: f64 = 0.03;
/// No step goes further than the surface was looked at, and a small one is the last.
const LONGEST_STEP_RADIANS: f64 = 0.25;
const LAST_STEP_RADIANS: f64 = 0.008;
/// An arm that has moved this far since the surface was looked at needs another look.
const STALE_RADIANS: f64 = 0.02;
/// The weight of staying where the last step ended.
const DAMPING: f64 = 0.3;

/// A frame has the four numbers of each arm, and smoothness ties it to the next two frames.
const UNKNOWNS: usize = 8;
type System = Band<f64, { 2 * UNKNOWNS + 1 }>;

/// What was asked of a frame when its arms had these corrections.
struct Look {
    from: [Correction; 2],
    constraints: Vec<Constraint>,
}

impl Look {
    fn new(frame: &Frame, from: [Correction; 2]) -> Self {
        Self { from, constraints: frame.constraints(&from) }
    }

    fn is_met(&self, side: usize) -> bool {
        let mut own = self.constraints.iter().filter(|it| it.slopes[side] != DVec4::ZERO);
        own.all(|it| it.lack == 0.0 || it.is_bound && it.lack < 0.0)
    }
}

pub(super) fn solve(frames: &[Frame], step_seconds: f64) -> Vec<[Correction; 2]> {
    let mut looks: Vec<Look> = frames.par_iter().map(|frame| Look::new(frame, [DVec4::ZERO; 2])).collect();
    let guess = |(frame, look): (&Frame, &Look)| {
        Side::BOTH.map(|side| if look.is_met(side as usize) { DVec4::ZERO } else { frame.first_guess(side) })
    };
    let mut corrections: Vec<_> = frames.par_iter().zip(&looks).map(guess).collect();
    let is_needed = looks.iter().any(|look| !look.is_met(0) || !look.is_met(1));
    let smoothness = |seconds: f64| (seconds / step_seconds).powi(4).min(1e6);
    for _ in (0..STEPS).filter(|_| is_needed) {
        looks.par_iter_mut().zip(frames).zip(&corrections).for_each(|((look, frame), now)| {
            if (0..2).any(|side| look.from[side].distance(now[side]) > STALE_RADIANS) {
                *look = Look::new(frame, *now);
            }
        });
        let goals = step(&looks, &corrections, smoothness(EASE_SECONDS));
        let mut longest = 0f64;
        for (correction, goal) in corrections.as_flattened_mut().iter_mut().zip(goals.as_flattened()) {
            longest = longest.max(correction.distance(*goal));
            *correction += (*goal - *correction).clamp_length_max(LONGEST_STEP_RADIANS);
        }
        if longest < LAST_STEP_RADIANS {
            break;
        }
    }
    // Stiff contacts leave a little chatter from one frame to the next.
    looks.iter_mut().for_each(|look| look.constraints.clear());
    step(&looks, &corrections, DAMPING * smoothness(CHATTER_SECONDS))
}

/// The corrections that best meet what was seen.
fn step(looks: &[Look], corrections: &[[Correction; 2]], smoothness: f64) -> Vec<[Correction; 2]> {
    let mut always = System::new(corrections.len() * UNKNOWNS);
    for (frame, (look, now)) in looks.iter().zip(corrections).enumerate() {
        look.constraints.iter().filter(|it| !it.is_bound).for_each(|it| add(&mut always, frame, it, &look.from));
        for (unknown, index) in (frame * UNKNOWNS..).zip(0..UNKNOWNS) {
            always.add(unknown, &[1.0], DAMPING, DAMPING * now[index / 4][index % 4]);
            if frame + 2 < looks.len() {
                always.add_spaced(unknown, UNKNOWNS, &[1.0, -2.0, 1.0], smoothness, 0.0);
            }
        }
    }
    let mut goals = corrections.to_vec();
    let mut holds: Vec<Vec<bool>> = looks.iter().map(|look| vec![false; look.constraints.len()]).collect();
    for attempt in 0..TRIES {
        let (mut system, mut has_changed) = (always.clone(), attempt == 0);
        for (frame, (look, goal)) in looks.iter().zip(&goals).enumerate() {
            let (left, right) = (goal[0] - look.from[0], goal[1] - look.from[1]);
            for (bound, holds) in look.constraints.iter().zip(&mut holds[frame]).filter(|(it, _)| it.is_bound) {
                // The last try lets go of no bound, or the arm could end up in what the one before it had cleared.
                let now = bound.slopes[0].dot(left) + bound.slopes[1].dot(right) < bound.lack
                    || *holds && attempt + 1 == TRIES;
                has_changed |= std::mem::replace(holds, now) != now;
                if now {
                    add(&mut system, frame, bound, &look.from);
                }
            }
        }
        if !has_changed {
            break;
        }
        let solved = system.solve();
        goals = solved.chunks(UNKNOWNS).map(|it| [DVec4::from_slice(it), DVec4::from_slice(&it[4..])]).collect();
    }
    goals
}

fn add(system: &mut System, frame: usize, constraint: &Constraint, from: &[Correction; 2]) {
    let (Constraint { slopes: [left, right], lack, weight, .. }, first) = (*constraint, frame * UNKNOWNS);
    let pull = weight * (lack + left.dot(from[0]) + right.dot(from[1]));
    match (left == DVec4::ZERO, right == DVec4::ZERO) {
        (_, true) => system.add(first, &left.to_array(), weight, pull),
        (true, false) => system.add(first + 4, &right.to_array(), weight, pull),
        (false, false) => system.add(first, [left.to_array(), right.to_array()].as_flattened(), weight, pull),
    }
}
