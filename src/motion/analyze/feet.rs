//! When the feet are planted, and what follows from that: steps, stride, speed and slip.

use super::ground::{self, Feet, Point, quantile};
use super::trace::Trace;
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::ops::Range;

/// A sole this near the floor may be planted, which allows for captured and hand-keyed feet.
const NEAR_FLOOR: f64 = 0.07;
/// A foot slower than this over the ground is not swinging, however slow the clip.
const STILL_SPEED: f64 = 0.35;
/// Below this speed a clip only sways or shifts its weight.
const SLOWEST_WALK: f64 = 0.12;
/// A slower or shorter-stepping loop is an attack or a dance that happens to drift.
const SLOWEST_GAIT: f64 = 0.25;
const SHORTEST_STRIDE: f64 = 0.4;
/// A foot that stays this near to where it left the ground has taken no step.
const SHORTEST_STEP: f64 = 0.12;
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
    pub push: Option<Push>,
}

/// The middle third of the longest stance, where the foot is flat: a long foot sweeps faster as it rolls off. The same
/// rotations sweep the foot of another body further or less far in this time, and its speed is as much higher or lower.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Push {
    /// 0 is the left foot.
    pub side: usize,
    pub times: [f64; 2],
    /// How far the ball of the foot moves under the hips.
    pub sweep: f64,
}

impl Push {
    fn longest(trace: &Trace, stances: &[Vec<Range<usize>>; 2]) -> Option<Self> {
        let all = (0..2).flat_map(|side| stances[side].iter().map(move |run| (side, run)));
        let (side, run) = all.max_by_key(|(_, run)| run.len())?;
        let [start, end] = [run.start + run.len() / 3, run.end - run.len() / 3];
        let [from, to] = [start, end].map(|sample| (trace.soles[sample][side][1] - trace.hips[sample]).xz());
        Some(Self { side, times: [start, end].map(|sample| sample as f64 * trace.step), sweep: from.distance(to) })
    }
}

impl Walk {
    pub fn of(trace: &Trace, loops: bool) -> Self {
        let spans = ground::feet(trace);
        let travel = (trace.hips[trace.spans()] - trace.hips[0]).xz() / trace.duration();
        // Feet that go along with a dodge or a fall are dragged, and say nothing of the ground.
        let is_dragged = |belt: &DVec2| !loops && belt.dot(travel) > 0.0;
        let belt = ground::belt_velocity(&spans, if loops { travel } else { DVec2::ZERO });
        let belt = if is_dragged(&belt) { DVec2::ZERO } else { belt };
        let course = travel - belt;
        let stances = [0, 1].map(|side| stances(trace, &spans, side, belt, course));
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
            push: Push::longest(trace, &stances),
        }
    }

    /// Whether it strides along one line.
    pub fn is_gait(&self) -> bool {
        self.direction.is_some() && self.speed > SLOWEST_GAIT && self.stride > Some(SHORTEST_STRIDE)
    }
}

/// The runs of spans in which one foot is down. A swinging foot overtakes the body, so a low foot that is much slower
/// than the body, or goes the other way, is planted even if it skates. `course` is the body's velocity over the belt.
fn stances(trace: &Trace, spans: &[Feet], side: usize, belt: DVec2, course: DVec2) -> Vec<Range<usize>> {
    let [belt, course] = [belt, course].map(|flat| DVec3::new(flat.x, 0.0, flat.y));
    let (speed, onwards) = (course.length(), course.normalize_or_zero());
    let is_down = |point: &Point| {
        let slip = point.velocity - belt;
        let backwards = onwards * slip.dot(onwards).clamp(-speed, 0.0);
        point.above_floor < NEAR_FLOOR && slip.distance(backwards) < STILL_SPEED.max(0.6 * speed)
    };
    let is_step = |from: usize, to: usize| {
        let on_belt = |i: usize| trace.soles[i][side].map(|point| point - belt * (i as f64 * trace.step));
        let gone = |i: usize| on_belt(i)[0].distance(on_belt(from)[0]).min(on_belt(i)[1].distance(on_belt(from)[1]));
        let is_long = (to - from) as f64 * trace.step >= SHORTEST_SWING_SECONDS;
        is_long && (from..=to).any(|i| gone(i) > SHORTEST_STEP.max(0.2 * speed))
    };
    let mut runs: Vec<Range<usize>> = Vec::new();
    for i in (0..spans.len()).filter(|&i| spans[i][side].iter().any(is_down)) {
        match runs.last_mut() {
            Some(run) if !is_step(run.end, i) => run.end = i + 1,
            _ => runs.push(i..i + 1),
        }
    }
    runs
}

/// A foot that is down at the start has stepped there only if the clip loops and the foot is up at its end.
fn footsteps(stances: &[Range<usize>], trace: &Trace, loops: bool) -> Vec<f64> {
    let (Some(first), Some(last)) = (stances.first(), stances.last()) else { return Vec::new() };
    let up_before = first.start + if loops { trace.spans() - last.end } else { 0 };
    let was_down = (up_before as f64) * trace.step < SHORTEST_SWING_SECONDS;
    stances.iter().skip(usize::from(was_down)).map(|run| run.start as f64 * trace.step).collect()
}

/// The time from a step to the same foot's next.
fn cycle_seconds(footsteps: &[Vec<f64>; 2], duration: f64, loops: bool) -> Option<f64> {
    if loops {
        let cycles = footsteps.iter().map(Vec::len).min()?;
        return (cycles > 0).then(|| duration / cycles as f64);
    }
    quantile(footsteps.iter().flat_map(|steps| steps.windows(2).map(|pair| pair[1] - pair[0])).collect(), 0.5)
}

/// The hips' speed over the belt, from cycle to cycle: that follows a bend, and leaves out the sway of each step.
/// Shuffling to and fro covers no ground, so it is measured from end to end.
fn path_speed(trace: &Trace, belt: DVec2, cycle: Option<f64>) -> f64 {
    let legs = cycle.map_or(1, |seconds| (trace.duration() / seconds + 0.01) as usize).clamp(1, trace.spans());
    let corner = |leg: usize| {
        let sample = leg * trace.spans() / legs;
        trace.hips[sample].xz() - belt * (sample as f64 * trace.step)
    };
    let path: f64 = (0..legs).map(|leg| corner(leg).distance(corner(leg + 1))).sum();
    let strides = path / legs as f64 > SHORTEST_STRIDE;
    (if strides { path } else { corner(0).distance(corner(legs)) }) / trace.duration()
}

/// A stance less the sixth in which the foot lands and the sixth in which it leaves.
fn middle(stance: &Range<usize>) -> Range<usize> {
    stance.start + stance.len() / 6..stance.end - stance.len() / 6
}

/// The mean speed over the ground of each planted foot's stiller end.
fn slip(spans: &[Feet], stances: &[Vec<Range<usize>>; 2], ground: DVec2) -> Option<f64> {
    let (mut sum, mut count) = (0.0, 0.0);
    for (side, runs) in stances.iter().enumerate() {
        for span in runs.iter().flat_map(middle) {
            let [heel, ball] = spans[span][side].map(|point| point.velocity.xz().distance(ground));
            sum += heel.min(ball);
            count += 1.0;
        }
    }
    (count > 0.0).then(|| sum / count)
}

fn floor(trace: &Trace, stances: &[Vec<Range<usize>>; 2]) -> Option<f64> {
    let firm = stances.iter().flatten().filter(|run| run.len() as f64 * trace.step >= FIRM_SECONDS);
    quantile(firm.flat_map(Range::clone).map(|sample| trace.lowest(sample)).collect(), 0.5)
}
