//! The part of a clip that is a jump's flight, or a slide's low stretch.

use super::walk::Walk;
use crate::body::Trace;
use crate::scene::rounded;
use glam::Vec3Swizzles;
use serde::Serialize;
use std::ops::Range;

/// Hips that get above this share of their highest rise have made a leap of their own.
const LEAP_SHARE: f64 = 0.7;
/// A sole this near to where it stands is on the ground.
const TOUCHDOWN: f64 = 0.03;
/// Hips this low have come down on the hands or the back, as in a dive.
const LOWEST_IN_FLIGHT: f64 = 0.55;
const LONGEST_LANDING_SECONDS: f64 = 0.5;
/// In a jump both feet rise by this share of what the hips do. In a blow they trail, and off a chair they only drop.
const FEET_SHARE: f64 = 0.7;
/// Feet that rise this far have jumped, whatever the hips do.
const CLEAR_RISE: f64 = 0.2;
/// Feet this far apart are in a lunge, unless the hips are nearly on the floor or glide.
const LUNGE_WIDTH: f64 = 0.8;
/// The hips are in a slide's window below this share of their drop.
const SLIDE_SHARE: f64 = 0.8;
/// Most runs bounce by less than this.
const LOWEST_JUMP: f64 = 0.15;
/// Both feet are at least this far up at the top of a jump; getting up or standing on tiptoe is none.
const LOWEST_FLIGHT: f64 = 0.12;
/// The crouch before a jump or a blow is shallower than this.
const SHALLOWEST_SLIDE: f64 = 0.35;
/// The crouch of a take-off or a landing is shallower than this, and a dive's roll is deeper.
const SHALLOWEST_SLIDE_BY_A_JUMP: f64 = 0.6;
/// Hips that end this far down did not land on their feet.
const KNOCKED_DOWN: f64 = 0.5;
/// Low hips that move faster than this are sliding, whether or not they get up again.
const SLOWEST_GLIDE: f64 = 1.5;
/// A clip that was cut to its slide window starts and ends about [`SLIDE_SHARE`] of the way down.
const CUT_SHARES: Range<f64> = 0.7..0.85;
/// Hips that start or end further than this share of the way up or down are not on their way back.
const HELD_SHARE: f64 = 0.6;
/// Leaps that follow each other faster than this are the bounce of a cartoon's walk.
const LONGEST_BOUNCE_SECONDS: f64 = 0.4;
/// A shorter dip is a bounce.
const SHORTEST_SLIDE_SECONDS: f64 = 0.1;
/// Hips this near their rest height are standing.
const STANDING: f64 = 0.15;

/// A stretch of a clip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Window {
    /// In seconds.
    pub start: f64,
    /// In seconds.
    pub end: f64,
    /// How far the hips rise in a jump, or drop in a slide, in metres.
    pub height: f64,
}

/// `is_upright` says whether the head is up at a time.
pub(super) fn jump(trace: &Trace, walk: &Walk, is_upright: impl Fn(f64) -> bool) -> Option<Window> {
    let base = base(trace, walk.floor);
    let rise: Vec<_> = trace.hips.iter().map(|hips| hips.y - base).collect();
    let top = highest(&rise);
    let flies = rise[top] > LOWEST_JUMP && trace.lowest(top) - walk.floor > LOWEST_FLIGHT;
    let level = LEAP_SHARE * rise[top];
    let leaps = rise.windows(2).filter(|pair| pair[0] <= level && pair[1] > level).count();
    let is_bouncy_run = walk.is_gait() && leaps >= walk.footsteps.iter().map(Vec::len).sum();
    let bounces = is_bouncy_run || (leaps > 1 && trace.duration() < leaps as f64 * LONGEST_BOUNCE_SECONDS);
    // A leap onto a ledge ends high too, but unlike a hop onto a chair it comes down from its top.
    let lands = at_ends(&rise) < HELD_SHARE * rise[top] || at_ends(&rise) < rise[top] - LOWEST_JUMP;
    let is_knocked_down = -rise[trace.steps()] > KNOCKED_DOWN;
    // A flip whose feet come down before its head is up has not landed yet.
    let landed = |touch: f64| {
        let times = (0..=trace.steps()).map(|step| step as f64 * trace.step_seconds);
        let is_on_feet =
            |time: &f64| trace.lowest((time / trace.step_seconds).round() as usize) - walk.floor < LOWEST_FLIGHT;
        let landing = times.filter(|time| (touch..touch + LONGEST_LANDING_SECONDS).contains(time));
        landing.take_while(is_on_feet).find(|&time| is_upright(time)).unwrap_or(touch)
    };
    let flight = flight(trace, walk.floor, top, rise[top]).map(|[start, end]| Window {
        start,
        end: landed(end),
        height: rise[top],
    });
    flight.filter(|_| flies && lands && !bounces && !is_knocked_down)
}

/// The times of the last touch before the sample `top` and the first after it. The ground may be higher on one side.
fn flight(trace: &Trace, floor: f64, top: usize, rise: f64) -> Option<[f64; 2]> {
    let soles: Vec<f64> = (0..=trace.steps()).map(|sample| trace.lowest(sample)).collect();
    let [before, after] =
        [&soles[..=top], &soles[top..]].map(|side| side.iter().fold(f64::MAX, |low, &y| low.min(y)).max(floor));
    let is_down = |sample: usize, ground: f64| {
        soles[sample] < ground + TOUCHDOWN || trace.hips[sample].y - floor < LOWEST_IN_FLIGHT
    };
    let start = (0..=top).rfind(|&sample| is_down(sample, before)).unwrap_or(0);
    let end = (top + 1..soles.len()).find(|&sample| is_down(sample, after)).unwrap_or(trace.steps());
    let clears = soles[start..=end].iter().any(|sole| sole - before > CLEAR_RISE.min(FEET_SHARE * rise));
    clears.then(|| [start, end].map(|sample| sample as f64 * trace.step_seconds))
}

/// A window at these times. `sign` is 1 if its height is a rise, and -1 if it is a drop.
pub(super) fn by_hand(trace: &Trace, walk: &Walk, times: [f64; 2], sign: f64) -> Option<Window> {
    let [start, end] = times.map(|time| time.clamp(0.0, trace.duration()));
    let [from, to] = [start, end].map(|time| ((time / trace.step_seconds).round() as usize).min(trace.steps()));
    let heights = trace.hips.get(from..=to)?.iter().map(|hips| sign * (hips.y - base(trace, walk.floor)));
    Some(Window { start, end, height: heights.fold(0.0, f64::max) })
}

/// Sitting, lying, dying, crouching and lunging drop the hips too, but leave them where they are.
pub(super) fn slide(trace: &Trace, walk: &Walk, jumps: bool, lies_at_an_end: bool) -> Option<Window> {
    let base = base(trace, walk.floor);
    let drop: Vec<_> = trace.hips.iter().map(|hips| base - hips.y).collect();
    let shallowest = if jumps { SHALLOWEST_SLIDE_BY_A_JUMP } else { SHALLOWEST_SLIDE };
    let deepest = Some(drop[highest(&drop)]).filter(|&deepest| deepest > shallowest)?;
    let samples = (SHORTEST_SLIDE_SECONDS / trace.step_seconds).ceil() as usize;
    let first = drop.windows(samples).position(|stretch| stretch.iter().all(|&drop| drop > SLIDE_SHARE * deepest))?;
    let window = around(&drop, first, SLIDE_SHARE, trace.step_seconds);
    let ends = at_ends(&drop) / deepest;
    let was_cut = ends < CUT_SHARES.end && drop.iter().all(|&drop| drop > CUT_SHARES.start * deepest);
    let is_crouched_walk = walk.is_gait() && drop.iter().all(|&drop| drop > HELD_SHARE * deepest);
    let [left, right] = [0, 1].map(|side| trace.feet[side][highest(&drop)].points[1]);
    let lunges = deepest < SHALLOWEST_SLIDE_BY_A_JUMP && left.distance(right) > LUNGE_WIDTH * trace.hips_height;
    let gets_up = ends < HELD_SHARE && !lies_at_an_end && !lunges;
    (gets_up || (!is_crouched_walk && (was_cut || glides(trace, window)))).then_some(window)
}

fn glides(trace: &Trace, Window { start, end, .. }: Window) -> bool {
    let [from, to] =
        [start, end].map(|time| trace.hips[((time / trace.step_seconds) as usize).min(trace.steps())].xz());
    from.distance(to) > SLOWEST_GLIDE * (end - start)
}

/// The greater of the first and the last.
fn at_ends(values: &[f64]) -> f64 {
    values[0].max(values[values.len() - 1])
}

/// The height that the hips rise or drop from: their first, if the clip starts standing, and else their rest height.
/// So a clip that was cut to its window still has one.
fn base(trace: &Trace, floor: f64) -> f64 {
    let (first, standing) = (trace.hips[0].y, floor + 1.0);
    let starts_down = trace.lowest(0) - floor < LOWEST_FLIGHT / 3.0;
    if starts_down && (first - standing).abs() < STANDING { first } else { standing }
}

fn highest(values: &[f64]) -> usize {
    (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0)
}

/// The unbroken stretch around the sample `inside` in which `values` are above `share` of their greatest.
fn around(values: &[f64], inside: usize, share: f64, step: f64) -> Window {
    let (height, last) = (values[highest(values)], values.len() - 1);
    let level = share * height;
    let crossing = |before: usize| before as f64 + (level - values[before]) / (values[before + 1] - values[before]);
    let start = (0..inside).rfind(|&i| values[i] <= level).map_or(0.0, crossing);
    let end = (inside..last).find(|&i| values[i + 1] <= level).map_or(last as f64, crossing);
    Window { start: rounded(start * step, 4), end: rounded(end * step, 4), height }
}
