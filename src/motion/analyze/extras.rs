//! What a pack stores about each clip, for the player.

use super::feet::Push;
use super::{Window, measure};
use crate::Character;
use crate::motion::SeamKind;
use crate::scene::Clip;
use crate::scene::rounded;
use serde_json::{Value, json};

/// A foot that moves less than this under the hips is no measure of a stride.
const SHORTEST_SWEEP: f64 = 0.1;

/// A clip's `extras.motion`, with lengths in hips heights. What is absent, false or zero is left out, but for the speed.
pub(crate) fn motion_extras(character: &Character, clip: &Clip) -> Value {
    let found = measure(character, clip, 1.0);
    let short = |number: f64| rounded(number, 3);
    let window = |window: Window| [window.start, window.end].map(short);
    let push = |Push { side, times, sweep }| {
        let foot = ["left", "right"][side];
        json!({ "foot": foot, "times": times.map(short), "sweep": short(sweep) })
    };
    let steps = &found.footsteps;
    let mut extras = json!({
        "ground_speed": short(found.ground_speed),
        "direction": found.direction.map(|degrees| degrees.round() as i32),
        "stride": found.stride.map(short),
        "footsteps": (steps.left.len() + steps.right.len() > 0).then_some(steps),
        "foot_slide": found.foot_slide.map(|slip| rounded(slip, 2)).filter(|&slip| slip > 0.0),
        "loops": (found.seam.kind != SeamKind::Open).then_some(true),
        "locomotion": found.locomotion.then_some(true),
        "push": found.push.filter(|push| found.locomotion && push.sweep > SHORTEST_SWEEP).map(push),
        "jump": found.jump.map(window),
        "slide": found.slide.map(window),
    });
    if let Some(fields) = extras.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    extras
}
