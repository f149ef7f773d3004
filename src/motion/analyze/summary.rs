//! What a pack stores about each clip, for the player.

use super::{SeamKind, Window, measure};
use crate::body::Playback;
use crate::scene::{MotionSummary, Push, rounded};

/// A foot that moves less than this under the hips is no measure of a stride.
const SHORTEST_SWEEP: f64 = 0.1;

pub(crate) fn motion_summary(playback: Playback) -> MotionSummary {
    let found = measure(playback, 1.0);
    let short = |number: f64| rounded(number, 3);
    let window = |window: Window| [window.start, window.end].map(short);
    let push = |push: Push| Push { times: push.times.map(short), sweep: short(push.sweep), ..push };
    MotionSummary {
        ground_speed: short(found.ground_speed),
        direction: found.direction.map(|degrees| degrees.round() as i32),
        stride: found.stride.map(short),
        footsteps: Some(found.footsteps).filter(|steps| steps.left.len() + steps.right.len() > 0),
        foot_slide: found.foot_slide.map(|slip| rounded(slip, 2)).filter(|&slip| slip > 0.0),
        loops: (found.seam.kind != SeamKind::Open).then_some(true),
        locomotion: found.locomotion.then_some(true),
        push: found.push.filter(|push| found.locomotion && push.sweep > SHORTEST_SWEEP).map(push),
        jump: found.jump.map(window),
        slide: found.slide.map(window),
        grounded: None,
    }
}
