//! What a grip asks for that has no effect on one character, or will look wrong on it.

use super::file::{Grip, Size};
use super::frame::Frame;
use super::prop::Prop;
use crate::text::{did_you_mean, fold, nearest};
use crate::{Character, Warning, WarningKind};

/// A prop's length in heights of the character, from a ring to a pike. Outside it, the file's unit is wrong.
const LIKELY_LENGTH: std::ops::RangeInclusive<f64> = 0.01..=5.0;

/// One file serves characters with different clips, so a clip that is not there is no error.
pub(super) fn unknown_clips(grip: &Grip, character: &Character) -> Option<Warning> {
    let clips: Vec<_> = character.scene.clips().map(|clip| clip.0).collect();
    let unknown: Vec<_> =
        grip.named_clips().filter(|typed| clips.iter().all(|clip| fold(clip) != fold(typed))).collect();
    if unknown.is_empty() || clips.is_empty() {
        return None;
    }
    let near: Vec<_> = unknown.iter().flat_map(|typed| nearest(typed, clips.iter().copied(), 1)).collect();
    let hint = did_you_mean(&near).map(|hint| format!("; {hint}")).unwrap_or_default();
    let names: Vec<_> = unknown.iter().map(|typed| format!("{typed:?}")).collect();
    let message = format!(
        "{} has no clip {}, which prop {:?} names, so that is left for a pack{hint}",
        character.name,
        names.join(" or "),
        grip.name
    );
    Some(Warning::new(WarningKind::Ignored, &grip.name, message))
}

pub(super) fn open_hand(grip: &Grip, frame: &Frame) -> Option<Warning> {
    let message = format!(
        "the hand stays open round prop {:?}, since its fingers are a rigid part or follow bones that fill no slot; put such bones under `extras` in the avatar",
        grip.name
    );
    frame.stays_open.then(|| Warning::new(WarningKind::Ignored, &grip.name, message))
}

pub(super) fn up_the_arm(grip: &Grip) -> Warning {
    let message = format!(
        "prop {:?} points from its handle into the forearm; give the way from its handle to its bulk as `edge`",
        grip.name
    );
    Warning::new(WarningKind::OutOfRange, &grip.name, message)
}

/// For a prop that is taken at the size that its file gives.
pub(super) fn unlikely_size(grip: &Grip, prop: &Prop, height: f64) -> Option<Warning> {
    let length = prop.length();
    (matches!(grip.size, Size::Own) && !LIKELY_LENGTH.contains(&(length / height))).then(|| {
        let message = format!(
            "prop {:?} is {length:.3} m long, on a body of {height:.2} m; give it a `length` or a `scale`",
            grip.name
        );
        Warning::new(WarningKind::OutOfRange, &grip.name, message)
    })
}

/// The handle is nowhere near the prop when it was given in the wrong unit.
pub(super) fn far_handle(grip: &Grip, prop: &Prop) -> Option<Warning> {
    let (low, high) = prop.bounds;
    (grip.handle.clamp(low, high).distance(grip.handle) > prop.length() / 2.0).then(|| {
        let message = format!(
            "the handle of prop {:?} is far outside it: its mesh goes from {low:.3} to {high:.3}, in metres",
            grip.name
        );
        Warning::new(WarningKind::OutOfRange, &grip.name, message)
    })
}
