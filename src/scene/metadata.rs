//! What rigmap knows about a clip besides its keys. In a file it is part of the clip's `extras`.

use super::Json;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::ops::RangeInclusive;

/// These keys change what rigmap does with a clip, and other tools use the same words for their own ends.
const ONLY_RIGMAPS: [&str; 6] = ["speed_removed", "clamp_up", "mask", "fps", "windows", "motion"];
/// In a file of rigmap's, it lists those of them that are another tool's and were only passed through.
const PASSED_THROUGH: &str = "rigmap_ignores";

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct ClipMetadata {
    /// In order of time.
    pub events: Option<Vec<ClipEvent>>,
    #[serde(rename = "loop")]
    pub looped: Option<bool>,
    /// In metres a second, for the body in the file.
    pub speed_removed: Option<f64>,
    /// The hips never rise above their start, which planting the feet must not undo.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub clamp_up: bool,
    pub mask: Option<Mask>,
    /// The key rate that was asked for, which a retargeted clip has too.
    pub fps: Option<f64>,
    pub windows: Option<SetWindows>,
    pub motion: Option<MotionSummary>,
}

/// The windows that are not to be measured. Each is its start and its end, or is empty if the clip has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SetWindows {
    pub jump: Option<Vec<f64>>,
    pub slide: Option<Vec<f64>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ClipEvent {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Value>,
    pub time: f64,
    /// What a game has added.
    #[serde(flatten)]
    pub other: Json,
}

impl ClipEvent {
    pub fn new(name: &str, time: f64) -> Self {
        Self { name: Some(name.into()), time, other: Json::new() }
    }
}

/// A half of the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mask {
    /// `Spine` and all that it carries.
    Upper,
    /// `Root`, `Hips` and the legs.
    Lower,
}

/// What `analyze` measures, for the player. Lengths are in hips heights, and what does not apply is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct MotionSummary {
    pub ground_speed: f64,
    pub direction: Option<i32>,
    pub stride: Option<f64>,
    pub footsteps: Option<Footsteps>,
    pub foot_slide: Option<f64>,
    pub loops: Option<bool>,
    pub locomotion: Option<bool>,
    pub push: Option<Push>,
    pub jump: Option<[f64; 2]>,
    pub slide: Option<[f64; 2]>,
    /// The stretches in which the body is on the floor; `None` if the clip has no floor. Only a pack has them.
    pub grounded: Option<Vec<[f64; 2]>>,
}

/// The times at which each foot comes down, in seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Footsteps {
    /// The left foot's.
    pub left: Vec<f64>,
    /// The right foot's.
    pub right: Vec<f64>,
}

/// The middle third of the longest stance, where the foot is flat: a long foot sweeps faster as it rolls off. The same
/// rotations sweep the foot of another body further or less far in this time, and its speed is as much higher or lower.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Push {
    /// `left` or `right`.
    pub foot: String,
    pub times: [f64; 2],
    /// How far the ball of the foot moves under the hips.
    pub sweep: f64,
}

impl ClipMetadata {
    /// The key rates that may be asked for.
    pub const FPS_RANGE: RangeInclusive<f64> = 1.0..=240.0;

    /// Takes its keys out of `extras`. From another tool's file it takes only `events` and `loop`, which change no pose.
    /// `is_keyed_at` says whether the clip has a key rate.
    pub fn take_from(extras: &mut Json, is_rigmaps: bool, is_keyed_at: impl Fn(f64) -> bool) -> Self {
        fn take<T: DeserializeOwned>(extras: &mut Json, key: &str, ignored: &[String]) -> Option<T> {
            let value = T::deserialize(extras.get(key).filter(|_| ignored.iter().all(|it| it != key))?).ok()?;
            extras.shift_remove(key).and(Some(value))
        }
        let listed = take::<Vec<String>>(extras, PASSED_THROUGH, &[]).unwrap_or_default();
        let mut ignored = if is_rigmaps { listed } else { ONLY_RIGMAPS.map(String::from).into() };
        // 0.1.0 passed another tool's rate through with no mark.
        if !extras
            .get("fps")
            .and_then(Value::as_f64)
            .is_some_and(|fps| Self::FPS_RANGE.contains(&fps) && is_keyed_at(fps))
        {
            ignored.push("fps".into());
        }
        Self {
            events: take_events(extras),
            looped: take(extras, "loop", &ignored),
            speed_removed: take(extras, "speed_removed", &ignored),
            clamp_up: take(extras, "clamp_up", &ignored).unwrap_or(false),
            mask: take(extras, "mask", &ignored),
            fps: take(extras, "fps", &ignored),
            windows: take(extras, "windows", &ignored),
            motion: take(extras, "motion", &ignored),
        }
    }

    /// The clip's other `extras` with this added, as a file has them.
    pub fn added_to(&self, extras: &Json) -> Json {
        let Ok(Value::Object(mut own)) = serde_json::to_value(self) else { return extras.clone() };
        own.values_mut().filter_map(Value::as_object_mut).for_each(|inner| inner.retain(|_, value| !value.is_null()));
        own.retain(|_, value| !value.is_null());
        let foreign: Vec<_> =
            ONLY_RIGMAPS.into_iter().filter(|&key| extras.contains_key(key) && !own.contains_key(key)).collect();
        let mut all = extras.clone();
        // Events that rigmap cannot read stay in the list.
        if let (Some(Value::Array(theirs)), Some(Value::Array(ours))) = (all.get_mut("events"), own.get_mut("events")) {
            ours.splice(..0, theirs.drain(..));
        }
        all.extend(own);
        all.extend((!foreign.is_empty()).then(|| (PASSED_THROUGH.into(), foreign.into())));
        all
    }
}

/// Those that have a time. Any others stay.
fn take_events(extras: &mut Json) -> Option<Vec<ClipEvent>> {
    let (list, mut events) = (extras.get_mut("events")?.as_array_mut()?, Vec::new());
    list.retain(|item| ClipEvent::deserialize(item).map(|event| events.push(event)).is_err());
    if list.is_empty() {
        extras.shift_remove("events");
    }
    Some(events)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn another_tools_keys_pass_through_and_never_become_rigmaps() {
        let theirs = json!({"fps": 12, "mask": "upper", "clamp_up": true, "loop": true, "events": [{"frame": 3}]});
        let mut extras = theirs.as_object().unwrap().clone();
        for is_rigmaps in [false, true, true] {
            let metadata = ClipMetadata::take_from(&mut extras, is_rigmaps, |_| true);
            assert_eq!(
                metadata,
                ClipMetadata { looped: Some(true), events: Some(Vec::new()), ..ClipMetadata::default() }
            );
            extras = metadata.added_to(&extras);
            assert!(theirs.as_object().unwrap().iter().all(|(key, value)| extras[key] == *value));
        }
    }

    #[test]
    fn an_event_with_no_time_does_not_hide_the_others() {
        let mut extras = json!({"events": [{"name": "note"}, {"name": 7, "time": 0.5}]}).as_object().unwrap().clone();
        let mut metadata = ClipMetadata::take_from(&mut extras, false, |_| true);
        metadata.events.as_mut().unwrap()[0].time = 0.25;
        assert_eq!(metadata.added_to(&extras)["events"], json!([{"name": "note"}, {"name": 7, "time": 0.25}]));
    }

    #[test]
    fn rigmaps_own_keys_come_back_but_for_a_rate_that_the_clip_does_not_have() {
        let motion = Some(MotionSummary { jump: Some([0.1, 0.5]), ..MotionSummary::default() });
        let events = Some(vec![ClipEvent::new("hit", 0.5)]);
        let own = ClipMetadata {
            events,
            clamp_up: true,
            mask: Some(Mask::Lower),
            fps: Some(24.0),
            motion,
            ..Default::default()
        };
        let stored = own.added_to(&Json::new());
        assert_eq!(stored["motion"], json!({"ground_speed": 0.0, "jump": [0.1, 0.5]}));
        assert_eq!(ClipMetadata::take_from(&mut stored.clone(), true, |_| true), own);
        assert_eq!(ClipMetadata::take_from(&mut stored.clone(), true, |_| false).fps, None);
    }
}
