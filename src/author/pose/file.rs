//! Reading a pose file.

use super::curve::Ease;
use crate::Result;
use crate::author::values::bounded;
use crate::avatar::{PerSlot, Slot};
use crate::text::{fold, suggestion};
use crate::yaml::{Fields, Yaml};
use glam::DVec3;
use std::collections::{BTreeMap, HashSet};

const CLIP_KEYS: &[&str] = &["duration", "loop", "mask", "floor", "ease", "keys", "events"];
const POSE_KEYS: &[&str] = &["pose", "mirror", "hips_offset"];
const TIMING_KEYS: &[&str] = &["time", "ease"];

const SECONDS: std::ops::RangeInclusive<f64> = 0.01..=600.0;
/// Two keys closer than this are at one time.
pub(super) const SAME_SECONDS: f64 = 5e-4;
/// Four whole turns.
const MOST_DEGREES: f64 = 1440.0;
const MOST_HIPS_HEIGHTS: f64 = 1000.0;

/// A pose of the body. What it leaves out is at rest.
#[derive(Clone, Default)]
pub(super) struct Posture {
    /// XYZ Euler degrees, from standing with the arms hanging.
    pub angles: BTreeMap<Slot, DVec3>,
    /// In hips heights.
    pub hips_offset: Option<DVec3>,
}

pub(super) struct Key {
    pub time: f64,
    /// How the body moves on to the next key.
    pub ease: Ease,
    pub posture: Posture,
}

/// One clip, as it is written.
pub(super) struct Script {
    pub name: String,
    pub duration: f64,
    pub loops: bool,
    pub upper_only: bool,
    /// The hips' height is counted from where the lower foot touches the floor.
    pub on_floor: bool,
    /// At least one, at rising times within the duration.
    pub keys: Vec<Key>,
    pub events: Vec<(String, f64)>,
}

/// The named poses so far.
struct Poses<'a> {
    all: &'a [Yaml],
    known: BTreeMap<String, Posture>,
}

pub(super) fn read(top: &Yaml) -> Result<Vec<Script>> {
    let fields = top.document(1, &["poses", "clips"])?;
    let all = fields.read("poses", by_name)?.unwrap_or_default();
    let mut poses = Poses { all, known: BTreeMap::from([("rest".into(), Posture::default())]) };
    for entry in all {
        if fold_name(entry.key()) == "rest" {
            return Err(entry.error("this pose is built in, with every angle 0").next("give yours another name"));
        }
        let posture = poses.posture(entry, &[])?;
        if poses.known.insert(fold_name(entry.key()), posture).is_some() {
            return Err(entry.error("there is a pose of this name already").next("give it another name"));
        }
    }
    let clips = fields.require("clips")?;
    if by_name(clips)?.is_empty() {
        return Err(clips.error("there is no clip").next("add one, with a `duration` and `keys`"));
    }
    clips.entries()?.iter().map(|entry| script(entry, &poses)).collect()
}

/// Poses and clips stand under their names, which is easy to miss beside the lists of keys.
fn by_name(value: &Yaml) -> Result<&[Yaml]> {
    value
        .entries()
        .map_err(|error| error.next("start each with its name and no dash, like `wave:`, and indent the rest"))
}

/// A pose's name matches in any case and spelling, unless it is all signs.
fn fold_name(name: &str) -> String {
    Some(fold(name)).filter(|folded| !folded.is_empty()).unwrap_or_else(|| name.into())
}

fn script(entry: &Yaml, poses: &Poses) -> Result<Script> {
    if entry.key().trim().is_empty() {
        return Err(entry.error("this clip has no name").next("write one before the colon"));
    }
    let fields = entry.fields(CLIP_KEYS)?;
    let duration = fields.require("duration")?.number_in(SECONDS)?;
    let mask = fields.read("mask", |value| value.choice(&[("whole", false), ("upper", true)]))?;
    Ok(Script {
        name: entry.key().into(),
        duration,
        loops: fields.read("loop", Yaml::flag)?.unwrap_or(false),
        upper_only: mask.unwrap_or(false),
        on_floor: fields.read("floor", Yaml::flag)?.unwrap_or(false),
        keys: keys(&fields, duration, poses)?,
        events: events(&fields, duration)?,
    })
}

fn keys(clip: &Fields, duration: f64, poses: &Poses) -> Result<Vec<Key>> {
    let usual_ease = clip.read("ease", Ease::read)?.unwrap_or(Ease::Smooth);
    let list = clip.require("keys")?;
    let mut keys: Vec<Key> = Vec::new();
    for item in list.items() {
        let posture = poses.posture(item, TIMING_KEYS)?;
        let missing = || item.error("this key has no `time`").next("add one, in seconds, like `time: 0.5`");
        let when = entry_of(item, "time")?.ok_or_else(missing)?;
        let time = time_in(when, duration)?;
        if let Some(last) = keys.last().filter(|last| time < last.time + SAME_SECONDS) {
            let cause = format!("{time} is not later than the key before, at {}", last.time);
            return Err(when.error(cause).next("put the keys in order, each at its own time"));
        }
        let ease = entry_of(item, "ease")?.map(Ease::read).transpose()?.unwrap_or(usual_ease);
        keys.push(Key { time, ease, posture });
    }
    if keys.is_empty() {
        return Err(list.error("there is no key").next("add one, like `- {time: 0, pose: rest}`"));
    }
    Ok(keys)
}

fn events(clip: &Fields, duration: f64) -> Result<Vec<(String, f64)>> {
    let mut events = Vec::new();
    for item in clip.get("events").map(Yaml::items).unwrap_or_default() {
        let fields = item.fields(&["name", "time"])?;
        events.push((fields.require("name")?.text()?.to_owned(), time_in(fields.require("time")?, duration)?));
    }
    events.sort_by(|a, b| a.1.total_cmp(&b.1));
    Ok(events)
}

fn time_in(value: &Yaml, duration: f64) -> Result<f64> {
    let time = value.number()?;
    if !(0.0..=duration).contains(&time) {
        let next = format!("give seconds from 0 to {duration}, or change `duration`");
        return Err(value.error(format!("{time} is outside the clip")).next(next));
    }
    Ok(time)
}

/// The value under a key of a mapping that has slots among its keys.
fn entry_of<'a>(map: &'a Yaml, key: &str) -> Result<Option<&'a Yaml>> {
    Ok(map.entries()?.iter().find(|entry| fold(entry.key()) == fold(key) && !entry.is_null()))
}

impl Poses<'_> {
    /// The poses that `map` names, with its own lines over them. The keys in `others` are the caller's to read.
    fn posture(&self, map: &Yaml, others: &[&str]) -> Result<Posture> {
        let (mut posture, mut seen) = (Posture::default(), HashSet::new());
        let mut own_lines = Vec::new();
        for entry in map.entries()? {
            let key = fold(entry.key());
            if !seen.insert(key.clone()) {
                return Err(entry.error("this key is given twice").next("keep one of them"));
            }
            match key.as_str() {
                "pose" | "mirror" => {
                    for name in entry.items() {
                        let named = self.named(name)?;
                        posture.cover_with(if key == "mirror" { named.mirrored() } else { named.clone() });
                    }
                }
                _ if others.contains(&key.as_str()) => {}
                _ => own_lines.push(entry),
            }
        }
        posture.cover_with(Posture::read(&own_lines, others)?);
        Ok(posture)
    }

    fn named(&self, name: &Yaml) -> Result<&Posture> {
        let typed = name.text()?;
        self.known.get(&fold_name(typed)).ok_or_else(|| {
            let names: Vec<_> = self.all.iter().map(Yaml::key).chain(["rest"]).collect();
            if names.iter().any(|later| fold_name(later) == fold_name(typed)) {
                let cause = format!("pose {typed:?} is used before it is written");
                return name.error(cause).next("a pose can start only from those above it");
            }
            let next = if name.flag().is_ok() {
                "name a pose; to set both sides at once, leave the side out, as in `UpperArm: [0, 0, 10]`".into()
            } else {
                suggestion(typed, &names, "add it under `poses:`")
            };
            name.error(format!("no pose is called {typed:?}")).next(next)
        })
    }
}

impl Posture {
    /// A line with no side is the left side's, mirrored for the right. A line with a side wins over it.
    fn read(lines: &[&Yaml], other_keys: &[&str]) -> Result<Self> {
        let (mut posture, mut one_side) = (Self::default(), PerSlot::<Option<DVec3>>::default());
        for &line in lines {
            if fold(line.key()) == "hipsoffset" {
                posture.hips_offset = Some(bounded(line, MOST_HIPS_HEIGHTS, "hips heights")?);
                continue;
            }
            let slots = Slot::meant_by(line).map_err(|_| unknown_line(line, other_keys))?;
            let degrees = bounded(line, MOST_DEGREES, "degrees")?;
            match slots[..] {
                [left, right] => posture.angles.extend([(left, degrees), (right, mirrored_angles(degrees))]),
                _ => one_side[slots[0]] = Some(degrees),
            }
        }
        posture.angles.extend(one_side.set());
        Ok(posture)
    }

    fn cover_with(&mut self, top: Self) {
        self.angles.extend(top.angles);
        self.hips_offset = top.hips_offset.or(self.hips_offset);
    }

    fn mirrored(&self) -> Self {
        Self {
            angles: self.angles.iter().map(|(slot, &degrees)| (slot.mirrored(), mirrored_angles(degrees))).collect(),
            hips_offset: self.hips_offset.map(|offset| offset.with_x(-offset.x)),
        }
    }

    pub fn degrees(&self, slot: Slot) -> DVec3 {
        self.angles.get(&slot).copied().unwrap_or_default()
    }

    pub fn offset(&self) -> DVec3 {
        self.hips_offset.unwrap_or_default()
    }
}

fn mirrored_angles(degrees: DVec3) -> DVec3 {
    degrees * DVec3::new(1.0, -1.0, -1.0)
}

fn unknown_line(line: &Yaml, other_keys: &[&str]) -> crate::Error {
    let sideless = Slot::names().iter().filter_map(|name| name.strip_prefix("Left"));
    let known: Vec<_> = [Slot::names(), POSE_KEYS, other_keys].concat().into_iter().chain(sideless).collect();
    let otherwise =
        format!("use a slot such as LeftUpperArm, or one of: {}", [other_keys, POSE_KEYS].concat().join(", "));
    line.unknown("slot or key", &[]).next(suggestion(line.key(), &known, &otherwise))
}
