//! What a clip's `extras` say about it.

use crate::avatar::Slot;
use crate::scene::Clip;
use serde_json::Value;

/// `[{name, time}]`, in order of time.
pub(super) const EVENTS: &str = "events";
/// In metres a second, for the body in the file.
pub(super) const SPEED_REMOVED: &str = "speed_removed";
pub(super) const MASK: &str = "mask";
pub(super) const LOOP: &str = "loop";
/// What `analyze` measures.
pub(super) const MOTION: &str = "motion";
/// The hips never rise above their start, which planting the feet must not undo.
pub(super) const CLAMP_UP: &str = "clamp_up";
/// The key rate that was asked for, which a retargeted clip has too.
pub(super) const FPS: &str = "fps";

/// The key rates that may be asked for.
pub(super) const FPS_RANGE: std::ops::RangeInclusive<f64> = 1.0..=240.0;

/// A half of the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mask {
    /// `Spine` and all that it carries.
    Upper,
    /// `Root`, `Hips` and the legs.
    Lower,
}

impl Mask {
    pub(super) const NAMED: [(&str, Self); 2] = [("upper", Self::Upper), ("lower", Self::Lower)];

    pub(super) fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    pub(super) fn of(clip: &Clip) -> Option<Self> {
        let word = clip.extras.get(MASK)?.as_str()?;
        Self::NAMED.into_iter().find(|mask| mask.0 == word).map(|mask| mask.1)
    }

    /// The half that a slot is in. `None` stands for `Root`.
    pub(super) fn around(slot: Option<Slot>) -> Self {
        let is_upper = slot.is_some_and(|slot| slot == Slot::Spine || slot.ancestors().any(|up| up == Slot::Spine));
        if is_upper { Self::Upper } else { Self::Lower }
    }
}

/// Whether the clip is for the whole body, or for the half that the slot is in.
pub(super) fn covers(clip: &Clip, slot: Option<Slot>) -> bool {
    Mask::of(clip).is_none_or(|mask| mask == Mask::around(slot))
}

pub(super) fn number(clip: &Clip, key: &str) -> Option<f64> {
    clip.extras.get(key)?.as_f64()
}

pub(super) fn fps(clip: &Clip) -> Option<f64> {
    number(clip, FPS).filter(|fps| FPS_RANGE.contains(fps))
}

pub(super) fn is_set(clip: &Clip, key: &str) -> bool {
    clip.extras.get(key) == Some(&Value::Bool(true))
}

/// A figure with no more digits than mean something.
pub(super) fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4 + 0.0
}
