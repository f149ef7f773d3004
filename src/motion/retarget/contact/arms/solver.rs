//! Gauss-Newton over a stretch of frames. Each step looks at the surface once, and then finds the smooth corrections that
//! best meet what it saw.

use super::frame::{Constraint, Correction, Frame};
use crate::motion::band::Band;
use glam::DVec4;
use rayon::prelude::*;

const STEPS: usize = 8;
/// Within a step, so many tries at which bounds hold an arm.
const TRIES: usize = 4;
/// About how long a correction takes to turn a corner where nothing hurries it.
const EASE_SECONDS: f64 = 0.11;
/// No step goes further than the surface was looked at, and a small one is the last.
const LONGEST_STEP_RADIANS: f64 = 0.25;
const LAST_STEP_RADIANS: f64 = 0.004;
/// The weight of staying where the last step ended.
const DAMPING: f64 = 0.3;

/// A frame has the four numbers of each arm, and smoothness ties it to the next two frames.
const UNKNOWNS: usize = 8;
type System = Band<f64, { 2 * UNKNOWNS + 1 }>;

pub(super) fn solve(frames: &[Frame], step_seconds: f64) -> Vec<[Correction; 2]> {
    let look = |corrections: &[[Correction; 2]]| -> Vec<Vec<Constraint>> {
        frames.par_iter().zip(corrections).map(|(frame, both)| frame.constraints(both)).collect()
    };
    let mut corrections = vec![[DVec4::ZERO; 2]; frames.len()];
    let mut is_needed = false;
    for ((asked, frame), both) in look(&corrections).iter().zip(frames).zip(&mut corrections) {
        for side in 0..2 {
            let unmet = asked.iter().filter(|it| it.slopes[side] != DVec4::ZERO && it.lack != 0.0);
            if unmet.into_iter().any(|it| it.lack > 0.0 || !it.is_bound) {
                (both[side], is_needed) = (frame.first_guess[side], true);
            }
        }
    }
    for _ in (0..STEPS).filter(|_| is_needed) {
        let changes = step(&look(&corrections), &corrections, (EASE_SECONDS / step_seconds).powi(4).min(1e6));
        for (correction, change) in corrections.as_flattened_mut().iter_mut().zip(changes.as_flattened()) {
            *correction += change.clamp_length_max(LONGEST_STEP_RADIANS);
        }
        if changes.as_flattened().iter().all(|change| change.length() < LAST_STEP_RADIANS) {
            break;
        }
    }
    corrections
}

fn step(constraints: &[Vec<Constraint>], corrections: &[[Correction; 2]], smoothness: f64) -> Vec<[Correction; 2]> {
    let mut always = System::new(corrections.len() * UNKNOWNS);
    for (frame, asked) in constraints.iter().enumerate() {
        asked.iter().filter(|it| !it.is_bound).for_each(|it| add(&mut always, frame, it));
        (0..UNKNOWNS).for_each(|unknown| always.add(frame * UNKNOWNS + unknown, &[1.0], DAMPING, 0.0));
    }
    for (frame, three) in corrections.windows(3).enumerate() {
        for unknown in 0..UNKNOWNS {
            let [a, b, c] = [0, 1, 2].map(|at| three[at][unknown / 4][unknown % 4]);
            always.add_spaced(
                frame * UNKNOWNS + unknown,
                UNKNOWNS,
                &[1.0, -2.0, 1.0],
                smoothness,
                smoothness * (2.0 * b - a - c),
            );
        }
    }
    let mut changes = vec![[DVec4::ZERO; 2]; corrections.len()];
    let mut holds: Vec<Vec<bool>> = constraints.iter().map(|asked| vec![false; asked.len()]).collect();
    for attempt in 0..TRIES {
        let mut system = always.clone();
        for (frame, (asked, [left, right])) in constraints.iter().zip(&changes).enumerate() {
            for (bound, holds) in asked.iter().zip(&mut holds[frame]).filter(|(it, _)| it.is_bound) {
                // The last try lets go of no bound, or the arm could end up in what the one before it had cleared.
                *holds = bound.slopes[0].dot(*left) + bound.slopes[1].dot(*right) < bound.lack
                    || *holds && attempt + 1 == TRIES;
                if *holds {
                    add(&mut system, frame, bound);
                }
            }
        }
        let solved = system.solve();
        changes =
            solved.as_chunks::<UNKNOWNS>().0.iter().map(|it| [0, 4].map(|at| DVec4::from_slice(&it[at..]))).collect();
    }
    changes
}

fn add(system: &mut System, frame: usize, &Constraint { slopes, lack, weight, .. }: &Constraint) {
    let (first, factors) = (frame * UNKNOWNS, slopes.map(|slopes| slopes.to_array()));
    match slopes.map(|slopes| slopes == DVec4::ZERO) {
        [_, true] => system.add(first, &factors[0], weight, weight * lack),
        [true, false] => system.add(first + 4, &factors[1], weight, weight * lack),
        [false, false] => system.add(first, factors.as_flattened(), weight, weight * lack),
    }
}
