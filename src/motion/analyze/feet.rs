//! What the feet say: how the ground moves under them, and when they are planted on it.

use super::trace::Trace;
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::ops::Range;

/// A sole this near the floor may be on it: about 4 cm on an adult, which allows for captured and hand-keyed feet.
const NEAR_FLOOR: f64 = 0.045;
/// The floor is the lowest that the feet get within this time either way, so it may slope or have steps.
const FLOOR_SECONDS: f64 = 0.75;
/// With the hips nearer than this to the floor, the feet do not carry the body: it slides, rolls or lies.
const LOWEST_STANCE: f64 = 0.4;
/// A foot slower than this over the ground is not swinging, however slow the clip.
const STILL_SPEED: f64 = 0.35;
/// Below this speed a clip only sways or shifts its weight.
const SLOWEST_WALK: f64 = 0.12;
/// A foot that is up for less time than this has taken no step.
const SHORTEST_SWING_SECONDS: f64 = 0.12;
/// A foot that stays down this long shows where the floor is. In the air, a foot only passes through its lowest point.
const FIRM_SECONDS: f64 = 0.06;

pub(super) struct Walk {
    pub speed: f64,
    pub travel_speed: f64,
    pub direction: Option<f64>,
    pub stride: Option<f64>,
    pub footsteps: [Vec<f64>; 2],
    pub slip: Option<f64>,
    /// `None` if no foot stays down for long enough to tell.
    pub floor: Option<f64>,
}

/// A foot's heel or ball, between two samples.
#[derive(Clone, Copy)]
struct Point {
    above_floor: f64,
    velocity: DVec3,
}

type Foot = [Point; 2];

impl Walk {
    pub fn of(trace: &Trace, loops: bool) -> Self {
        let spans = feet(trace);
        let belt = belt_velocity(&spans);
        let travel = (trace.hips[trace.spans()] - trace.hips[0]).xz() / trace.duration();
        let course = travel - belt;
        let stances = [0, 1].map(|side| stances(&spans, side, belt, course.length(), trace.step));
        let footsteps = stances.each_ref().map(|stances| footsteps(stances, trace, loops));
        let cycle = cycle_seconds(&footsteps, trace.duration(), loops);
        let speed = path_speed(trace, belt, cycle);
        let (moves, travel_speed) = (speed >= SLOWEST_WALK, path_speed(trace, DVec2::ZERO, cycle));
        let travels = travel_speed >= SLOWEST_WALK.max(speed / 4.0);
        Self {
            speed: if moves { speed } else { 0.0 },
            travel_speed: if travels { travel_speed } else { 0.0 },
            direction: (moves && course.length() > 0.9 * speed).then(|| course.x.atan2(course.y).to_degrees()),
            stride: cycle.filter(|_| moves).map(|seconds| speed * seconds),
            footsteps,
            slip: slip(&spans, &stances, if moves && !travels { belt } else { DVec2::ZERO }),
            floor: floor(trace, &stances),
        }
    }

    /// Whether both feet step, along one line.
    pub fn is_gait(&self) -> bool {
        self.direction.is_some() && self.footsteps.iter().all(|steps| !steps.is_empty())
    }
}

/// Both feet in each span. Feet that do not carry the body count as far from the floor.
fn feet(trace: &Trace) -> Vec<[Foot; 2]> {
    let lowest: Vec<_> = (0..=trace.spans()).map(|sample| trace.lowest(sample)).collect();
    let reach = ((FLOOR_SECONDS / trace.step) as usize).min(lowest.len());
    let span = |i: usize| {
        let near = &lowest[i.saturating_sub(reach)..lowest.len().min(i + reach + 1)];
        let floor = near.iter().copied().fold(f64::INFINITY, f64::min);
        let stands = trace.hips[i].y - floor > LOWEST_STANCE;
        let point = |from: DVec3, to: DVec3| Point {
            above_floor: if stands { from.y.midpoint(to.y) - floor } else { f64::INFINITY },
            velocity: (to - from) / trace.step,
        };
        [0, 1].map(|side| [0, 1].map(|end| point(trace.soles[i][side][end], trace.soles[i + 1][side][end])))
    };
    (0..trace.spans()).map(span).collect()
}

/// How the ground under the clip moves through the world: backwards under a clip that stays in place, and not at all
/// under one that travels. It is the median velocity of the lowest point, which a scuffing foot does not sway.
fn belt_velocity(spans: &[[Foot; 2]]) -> DVec2 {
    let support = |feet: &[Foot; 2]| {
        let lowest = feet.as_flattened().iter().min_by(|a, b| a.above_floor.total_cmp(&b.above_floor))?;
        let weight = 1.0 - lowest.above_floor / NEAR_FLOOR;
        (weight > 0.0).then(|| (lowest.velocity.xz(), weight))
    };
    geometric_median(&spans.iter().filter_map(support).collect::<Vec<_>>())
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

/// The runs of spans in which one foot is down. A swinging foot overtakes the body, so a low foot that is much slower
/// over the ground than the body is planted, even if it skates.
fn stances(spans: &[[Foot; 2]], side: usize, belt: DVec2, body_speed: f64, step: f64) -> Vec<Range<usize>> {
    let (belt, fastest) = (DVec3::new(belt.x, 0.0, belt.y), STILL_SPEED.max(0.6 * body_speed));
    let is_down = |point: &Point| point.above_floor < NEAR_FLOOR && point.velocity.distance(belt) < fastest;
    let mut runs: Vec<Range<usize>> = Vec::new();
    for i in (0..spans.len()).filter(|&i| spans[i][side].iter().any(is_down)) {
        match runs.last_mut() {
            Some(run) if ((i - run.end) as f64) * step < SHORTEST_SWING_SECONDS => run.end = i + 1,
            _ => runs.push(i..i + 1),
        }
    }
    runs
}

/// A foot that is down at the start has stepped there only if the clip loops and the foot is up at its end.
fn footsteps(stances: &[Range<usize>], trace: &Trace, loops: bool) -> Vec<f64> {
    let (Some(first), Some(last)) = (stances.first(), stances.last()) else { return Vec::new() };
    let up_before = first.start + if loops { trace.spans() - last.end } else { 0 };
    let was_down = (up_before as f64) * trace.step < if loops { SHORTEST_SWING_SECONDS } else { trace.step };
    stances.iter().skip(usize::from(was_down)).map(|run| run.start as f64 * trace.step).collect()
}

/// The time from a step to the same foot's next.
fn cycle_seconds(footsteps: &[Vec<f64>; 2], duration: f64, loops: bool) -> Option<f64> {
    if loops {
        let cycles = footsteps.iter().map(Vec::len).min()?;
        return (cycles > 0).then(|| duration / cycles as f64);
    }
    median(footsteps.iter().flat_map(|steps| steps.windows(2).map(|pair| pair[1] - pair[0])).collect())
}

/// The hips' speed over the belt, from cycle to cycle: that follows a bend, and leaves out the sway of each step.
fn path_speed(trace: &Trace, belt: DVec2, cycle: Option<f64>) -> f64 {
    let legs = cycle.map_or(1, |seconds| (trace.duration() / seconds + 0.01) as usize).clamp(1, trace.spans());
    let corner = |leg: usize| {
        let sample = leg * trace.spans() / legs;
        trace.hips[sample].xz() - belt * (sample as f64 * trace.step)
    };
    (0..legs).map(|leg| corner(leg).distance(corner(leg + 1))).sum::<f64>() / trace.duration()
}

/// The mean speed over the ground of each planted foot's stiller end.
fn slip(spans: &[[Foot; 2]], stances: &[Vec<Range<usize>>; 2], ground: DVec2) -> Option<f64> {
    let (mut sum, mut count) = (0.0, 0.0);
    for (side, runs) in stances.iter().enumerate() {
        for span in runs.iter().flat_map(Range::clone) {
            let [heel, ball] = spans[span][side].map(|point| point.velocity.xz().distance(ground));
            sum += heel.min(ball);
            count += 1.0;
        }
    }
    (count > 0.0).then(|| sum / count)
}

fn floor(trace: &Trace, stances: &[Vec<Range<usize>>; 2]) -> Option<f64> {
    let firm = stances.iter().flatten().filter(|run| run.len() as f64 * trace.step >= FIRM_SECONDS);
    median(firm.flat_map(Range::clone).map(|sample| trace.lowest(sample)).collect())
}

fn median(mut numbers: Vec<f64>) -> Option<f64> {
    numbers.sort_by(f64::total_cmp);
    numbers.get(numbers.len() / 2).copied()
}
