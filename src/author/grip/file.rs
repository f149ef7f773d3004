//! Reading a grips file.

use crate::Result;
use crate::avatar::Side;
use crate::scene::Axis;
use crate::text::fold;
use crate::yaml::{Fields, Yaml};
use glam::DVec3;
use std::path::{Path, PathBuf};

const KEYS: &[&str] = &[
    "file",
    "mount",
    "handle",
    "axis",
    "edge",
    "face",
    "scale",
    "length",
    "turn",
    "shift",
    "upright",
    "close_hand",
    "put_away",
    "only_in",
    "clips",
];
const HOLD_KEYS: &[&str] = &["turn", "shift", "upright", "close_hand"];

/// Far more than a character carries, and it bounds the work that a file can ask for.
const MOST_PROPS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mount {
    Hand(Side),
    Forearm(Side),
    Chest,
    Head,
    Back,
}

const MOUNTS: [(&str, Mount); 7] = [
    ("right_hand", Mount::Hand(Side::Right)),
    ("left_hand", Mount::Hand(Side::Left)),
    ("right_forearm", Mount::Forearm(Side::Right)),
    ("left_forearm", Mount::Forearm(Side::Left)),
    ("chest", Mount::Chest),
    ("head", Mount::Head),
    ("back", Mount::Back),
];

impl Mount {
    pub fn name(self) -> &'static str {
        MOUNTS.iter().find(|mount| mount.1 == self).map_or("", |mount| mount.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Size {
    /// As its file has it.
    Own,
    Scale(f64),
    /// The prop's longest side, in heights of the character.
    Length(f64),
}

/// Points and directions are in the prop's own space.
#[derive(Clone, Debug)]
pub(crate) struct Grip {
    pub name: String,
    /// `None` for a socket that stays empty.
    pub file: Option<PathBuf>,
    pub mount: Mount,
    pub handle: DVec3,
    /// Of unit length, from the handle to the working end.
    pub axis: DVec3,
    /// The edge or the face: of unit length, at a right angle to `axis`.
    pub side: DVec3,
    pub side_is_edge: bool,
    pub size: Size,
    pub hold: Hold,
    /// The clips in which it is held another way.
    pub other_holds: Vec<(String, Hold)>,
    /// The clips in which it is put away, or with `only_in_clips` the ones in which it is not.
    pub clips: Vec<String>,
    pub only_in_clips: bool,
}

/// What may differ from clip to clip.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hold {
    /// Degrees about the mount's edge, axis and face.
    pub turn_degrees: DVec3,
    /// Heights of the character along the mount's edge, axis and face.
    pub shift: DVec3,
    pub upright: bool,
    pub closes_hand: bool,
}

impl Grip {
    pub fn hold_in(&self, clip: &str) -> &Hold {
        self.other_holds.iter().find(|other| fold(&other.0) == fold(clip)).map_or(&self.hold, |other| &other.1)
    }

    pub fn ever_closes_hand(&self) -> bool {
        self.hold.closes_hand || self.other_holds.iter().any(|other| other.1.closes_hand)
    }

    pub fn named_clips(&self) -> impl Iterator<Item = &str> {
        self.clips.iter().chain(self.other_holds.iter().map(|other| &other.0)).map(String::as_str)
    }

    pub fn is_ever_hidden(&self) -> bool {
        self.only_in_clips || !self.clips.is_empty()
    }

    pub fn shows_in(&self, clip: &str) -> bool {
        self.clips.iter().any(|named| fold(named) == fold(clip)) == self.only_in_clips
    }
}

/// Its paths are relative to `folder`.
pub(crate) fn read_grips(top: &Yaml, folder: &Path, is_file: fn(&Path) -> bool) -> Result<Vec<Grip>> {
    let props = top.document(1, &["props"])?.require("props")?;
    if !(1..=MOST_PROPS).contains(&props.entries()?.len()) {
        return Err(props.error("there are no props, or too many").next(format!("give from 1 to {MOST_PROPS}")));
    }
    props.entries()?.iter().map(|entry| grip(entry, folder, is_file)).collect()
}

fn grip(entry: &Yaml, folder: &Path, is_file: fn(&Path) -> bool) -> Result<Grip> {
    let fields = entry.fields(KEYS)?;
    for [one, other] in [["edge", "face"], ["scale", "length"], ["put_away", "only_in"]] {
        if let (Some(_), Some(second)) = (fields.get(one), fields.get(other)) {
            return Err(second.error(format!("`{one}` is given too")).next("keep one of the two"));
        }
    }
    let mount = fields.require("mount")?.choice(&MOUNTS)?;
    let axis = fields.read("axis", direction)?.unwrap_or(DVec3::Y);
    let clips = fields.get("put_away").or(fields.get("only_in")).map(Yaml::items).unwrap_or_default();
    let hold = read_hold(&fields, Hold::default(), mount)?;
    let other_hold = |clip: &Yaml| Ok((clip.key().into(), read_hold(&clip.fields(HOLD_KEYS)?, hold, mount)?));
    Ok(Grip {
        name: entry.key().into(),
        file: fields.read("file", |value| existing_file(value, folder, is_file))?,
        mount,
        handle: vector(&fields, "handle", 1e6)?.unwrap_or_default(),
        axis,
        side: side(&fields, axis)?,
        side_is_edge: fields.get("edge").is_some(),
        size: size(&fields)?,
        hold,
        other_holds: fields
            .read("clips", Yaml::entries)?
            .unwrap_or_default()
            .iter()
            .map(other_hold)
            .collect::<Result<_>>()?,
        clips: clips.iter().map(|clip| clip.text().map(Into::into)).collect::<Result<_>>()?,
        only_in_clips: fields.get("only_in").is_some(),
    })
}

fn existing_file(value: &Yaml, folder: &Path, is_file: fn(&Path) -> bool) -> Result<PathBuf> {
    let path = value.path(folder)?;
    if !is_file(&path) {
        let cause = format!("there is no file {}", path.display());
        return Err(value.error(cause).next("correct the path, which is relative to this file"));
    }
    Ok(path)
}

fn vector(fields: &Fields, key: &str, most: f64) -> Result<Option<DVec3>> {
    fields.read(key, |value| crate::author::values::bounded(value, most, "numbers"))
}

/// An axis such as `+Y`, or three numbers.
fn direction(value: &Yaml) -> Result<DVec3> {
    let wrong = || value.error("this is no direction").next("give an axis such as +Y or -Z, or numbers like [1, 1, 0]");
    match value.as_text() {
        Some(text) => text.parse().map(Axis::vector).map_err(|_| wrong()),
        None => DVec3::from(value.numbers()?).try_normalize().ok_or_else(wrong),
    }
}

fn side(fields: &Fields, axis: DVec3) -> Result<DVec3> {
    /// The sine of 5°: any nearer to the axis, and a direction says little about the turn around it.
    const LEAST_ACROSS: f64 = 0.087;
    let across = |direction: DVec3| {
        Some(direction.reject_from_normalized(axis)).filter(|part| part.length() > LEAST_ACROSS).map(DVec3::normalize)
    };
    let Some(value) = fields.get("edge").or(fields.get("face")) else {
        return Ok(across(DVec3::Z).or(across(DVec3::Y)).unwrap_or(DVec3::X));
    };
    let along = || value.error("this is along `axis`").next("give a direction at a right angle to `axis`");
    across(direction(value)?).ok_or_else(along)
}

fn size(fields: &Fields) -> Result<Size> {
    match fields.get("length") {
        Some(length) if fields.get("file").is_none() => {
            Err(length.error("there is no prop to measure").next("add its `file`, or use `scale`"))
        }
        Some(length) => Ok(Size::Length(length.number_in(0.001..=10.0)?)),
        None => Ok(fields.read("scale", |value| value.number_in(1e-6..=1e6))?.map_or(Size::Own, Size::Scale)),
    }
}

/// What the fields do not give is as in `usual`.
fn read_hold(fields: &Fields, usual: Hold, mount: Mount) -> Result<Hold> {
    let closes_hand = match fields.get("close_hand") {
        Some(value) if value.flag()? && !matches!(mount, Mount::Hand(_) | Mount::Forearm(_)) => {
            Err(value.error(format!("the mount is {}, which has no hand", mount.name())).next("remove this line"))
        }
        given => given.map_or(Ok(usual.closes_hand), Yaml::flag),
    }?;
    Ok(Hold {
        turn_degrees: vector(fields, "turn", 360.0)?.unwrap_or(usual.turn_degrees),
        shift: vector(fields, "shift", 10.0)?.unwrap_or(usual.shift),
        upright: fields.read("upright", Yaml::flag)?.unwrap_or(usual.upright),
        closes_hand,
    })
}
