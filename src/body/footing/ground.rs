//! How near the ground each sole is, and how that ground moves. Lengths are hips heights.

use super::trace::Trace;

use glam::{DVec2, DVec3, Vec3Swizzles};

/// The floor is found from the feet within this time either way, so it may slope or have steps.
const FLOOR_SECONDS: f64 = 0.75;
/// The share of that time that the lower foot is taken to spend at or under the floor. Hand-keyed toes dig in, so the
/// lowest point is too low; and a sprinter is in the air for more than half of the time.
const FLOOR_SHARE: f64 = 0.25;
/// A foot whose heel and ball are this level is flat.
const LEVEL: f64 = 0.015;
/// Toes dig no deeper than this under a flat foot, even a toddler's long ones on an adult's rotations.
const DEEPEST_DIG: f64 = 0.1;
/// A sole has no say in the ground's speed from this height up: about 4 cm on an adult.
const NEAR_FLOOR: f64 = 0.045;
/// With the hips nearer than this to the floor, the feet do not carry the body: it slides, rolls or lies.
const LOWEST_STANCE: f64 = 0.4;
/// A sole agrees with a velocity if its own is within this share of it.
const AGREEMENT: f64 = 0.6;
/// Feet give a speed to about this share, so travel that is as near to theirs is the truer one.
const SAME_SPEED: f64 = 0.04;

/// A foot's heel or ball, between two samples.
#[derive(Clone, Copy)]
pub(super) struct Point {
    /// Infinite where the feet do not carry the body.
    pub above_floor: f64,
    pub velocity: DVec3,
}

/// The heel and ball of the left foot and of the right, in one step of a trace.
pub(super) type Feet = [[Point; 2]; 2];

pub(super) fn feet(trace: &Trace) -> Vec<Feet> {
    let lowest: Vec<_> = (0..=trace.steps()).map(|sample| trace.lowest(sample)).collect();
    let reach = ((FLOOR_SECONDS / trace.step_seconds) as usize).min(lowest.len());
    let flat: Vec<_> = (0..=trace.steps()).map(|sample| flat_foot(trace, sample)).collect();
    let span = |i: usize| {
        let near = i.saturating_sub(reach)..lowest.len().min(i + reach + 1);
        let low = floor_among(lowest[near.clone()].to_vec()).unwrap_or(0.0);
        let flat: Vec<_> = flat[near.clone()].iter().flatten().copied().filter(|y| y - low < DEEPEST_DIG).collect();
        let is_flat_footed = flat.len() as f64 > FLOOR_SHARE * near.len() as f64;
        let floor = floor_among(flat).filter(|_| is_flat_footed).map_or(low, |flat| flat.max(low));
        let stands = trace.hips[i].y - floor > LOWEST_STANCE;
        let point = |from: DVec3, to: DVec3| Point {
            above_floor: if stands { from.y.midpoint(to.y) - floor } else { f64::INFINITY },
            velocity: (to - from) / trace.step_seconds,
        };
        [0, 1].map(|side| [0, 1].map(|end| point(trace.sole(side, i)[end], trace.sole(side, i + 1)[end])))
    };
    (0..trace.steps()).map(span).collect()
}

/// The height of the lower foot, if it is flat.
fn flat_foot(trace: &Trace, sample: usize) -> Option<f64> {
    let [heel, ball] =
        (0..2).map(|side| trace.sole(side, sample)).min_by(|a, b| (a[0].y + a[1].y).total_cmp(&(b[0].y + b[1].y)))?;
    ((heel.y - ball.y).abs() < LEVEL).then(|| heel.y.min(ball.y))
}

/// How the ground moves through the world, like a treadmill's belt: backwards under a clip that walks in place, and
/// not at all under one that travels. It is the median velocity of the lowest point, which a scuffing foot does not
/// sway. Feet that mostly disagree with it are only shuffling, on ground that is still.
///
/// `cycle_travel` is the hips' velocity if the clip loops, and else zero.
pub(super) fn belt_velocity(spans: &[Feet], cycle_travel: DVec2) -> DVec2 {
    let support = |feet: &Feet| {
        let lowest = feet.as_flattened().iter().min_by(|a, b| a.above_floor.total_cmp(&b.above_floor))?;
        let weight = (1.0 - lowest.above_floor / NEAR_FLOOR).min(1.0);
        (weight > 0.0).then(|| (lowest.velocity.xz(), weight))
    };
    let votes: Vec<_> = spans.iter().filter_map(support).collect();
    let belt = geometric_median(&votes);
    // A walk whose travel does not fit its feet is judged as the same walk would be in place.
    let is_afoot = spans.iter().all(|feet| feet[0][0].above_floor.is_finite());
    let skates = is_afoot && belt.length() > SAME_SPEED * cycle_travel.length();
    let reach = AGREEMENT * if skates { belt.distance(cycle_travel) } else { belt.length() };
    let vote = |&(velocity, weight): &(DVec2, f64)| if velocity.distance(belt) < reach { weight } else { -weight };
    if votes.iter().map(vote).sum::<f64>() > 0.0 { belt } else { DVec2::ZERO }
}

/// Weiszfeld's iteration, from the mean. With no points it is zero.
fn geometric_median(weighted: &[(DVec2, f64)]) -> DVec2 {
    const ROUNDS: usize = 40;
    let mean = |pull: &dyn Fn(DVec2) -> f64| {
        let (mut sum, mut total) = (DVec2::ZERO, 0.0);
        for &(point, weight) in weighted {
            sum += point * weight * pull(point);
            total += weight * pull(point);
        }
        if total > 0.0 { sum / total } else { DVec2::ZERO }
    };
    (0..ROUNDS).fold(mean(&|_| 1.0), |middle, _| mean(&|point| 1.0 / point.distance(middle).max(1e-4)))
}

/// The lowest of the heights that has more than [`FLOOR_SHARE`] of them at or under it.
fn floor_among(mut heights: Vec<f64>) -> Option<f64> {
    let rank = (heights.len() as f64 * FLOOR_SHARE) as usize;
    (rank < heights.len()).then(|| *heights.select_nth_unstable_by(rank, f64::total_cmp).1)
}
