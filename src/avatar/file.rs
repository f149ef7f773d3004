//! The avatar file: reading it as people type it, and writing it from a template so that it has its comments.

use super::face::Face;
use super::{JointLine, PerSlot, Slot};
use crate::Result;

use crate::scene::Axis;
use crate::yaml::{Yaml, list_entry, quote};
use glam::DVec3;
use std::fmt::Write;

use std::path::{Path, PathBuf};

pub(super) const KEYS: &[&str] = &[
    "source",
    "rig",
    "scale",
    "height",
    "up",
    "forward",
    "reference",
    "rest",
    "legs",
    "reviewed",
    "exclude",
    "include",
    "slots",
    "extras",
    "offsets",
    "joints",
    "face",
];

/// Beyond any model's extent, in any unit.
const FURTHEST_JOINT: f64 = 1e12;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Avatar {
    pub source: Option<PathBuf>,
    /// For people only.
    pub rig: String,
    pub size: Size,
    pub up: Option<Axis>,
    pub forward: Option<Axis>,
    /// A skinned model with the same bones, whose bind pose stands in for this file's.
    pub reference: Option<PathBuf>,
    pub rest: Rest,
    /// Retargeted clips keep the bend that the legs were modelled with.
    pub has_bent_legs: Option<bool>,
    /// A person has looked at the result, so doubts no longer count against the verdict.
    pub is_reviewed: bool,
    /// Patterns for the parts to leave out.
    pub exclude: Vec<String>,
    /// Patterns for the parts to keep all the same.
    pub include: Vec<String>,
    pub slots: PerSlot<Entry>,
    /// XYZ Euler degrees that a retargeted clip adds to each slot. A slot with none keeps what a converted file stores.
    pub offsets: PerSlot<Option<DVec3>>,
    pub joints: PerSlot<JointEntry>,
    pub face: Option<Face>,
    /// It says `face: false`, which outranks the options.
    pub has_no_face: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Size {
    #[default]
    Auto,
    MetresPerUnit(f64),
    HeightMetres(f64),
}

impl Size {
    /// Beyond this, a height is in another unit than metres.
    pub const HEIGHTS: std::ops::RangeInclusive<f64> = 0.01..=50.0;
}

/// The pose that the body's shape is taken from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Rest {
    #[default]
    Auto,
    Bind,
    Nodes,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entry {
    pub bone: Option<String>,
    pub line: Option<usize>,
}

/// A slot's line under `joints`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct JointEntry {
    /// In the model's own units and axes, as its mesh was bound. `None` leaves it to rigmap.
    pub at: Option<DVec3>,
    pub line: Option<usize>,
}

/// What `auto` stands for, for the comments.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    pub metres_per_unit: f64,
    pub up: Axis,
    pub forward: Axis,
}

impl Avatar {
    /// For a file that is in metres and upright, however its body looks.
    pub fn as_it_is() -> Self {
        Self { size: Size::MetresPerUnit(1.0), up: Some(Axis::PosY), forward: Some(Axis::PosZ), ..Self::default() }
    }

    pub fn given_joints(&self) -> PerSlot<Option<DVec3>> {
        PerSlot::from_fn(|slot| self.joints[slot].at)
    }

    /// Whether it has a line under `joints`, even an empty one.
    pub fn lists_joints(&self) -> bool {
        self.joints.iter().any(|(_, entry)| entry.line.is_some())
    }

    /// Whether the two convert a model alike, and give it one verdict.
    pub fn gives_the_same_as(&self, other: &Self) -> bool {
        let bones = |avatar: &Self| PerSlot::from_fn(|slot| avatar.slots[slot].bone.clone());
        (self.size, self.up, self.forward, &self.offsets, bones(self))
            == (other.size, other.up, other.forward, &other.offsets, bones(other))
            && (self.rest, self.has_bent_legs, self.is_reviewed) == (other.rest, other.has_bent_legs, other.is_reviewed)
            && self.given_joints() == other.given_joints()
            && self.face.as_ref().map(Face::without_folder) == other.face.as_ref().map(Face::without_folder)
            && self.has_no_face == other.has_no_face
            && self.reference.is_some() == other.reference.is_some()
            && (&self.exclude, &self.include) == (&other.exclude, &other.include)
    }

    /// Without the fingers, eyes and jaw that a model lacks. The error is a bone of the 21 that it lacks.
    #[cfg(feature = "batch")]
    pub fn fitted_to(&self, scene: &crate::Scene) -> Result<Self, String> {
        let (names, mut fitted) = (super::BoneNames::new(scene), self.clone());
        for slot in Slot::all() {
            let absent = fitted.slots[slot].bone.take_if(|bone| names.find(bone).is_empty());
            if let Some(bone) = absent.filter(|_| !slot.is_extra()) {
                return Err(bone);
            }
        }
        Ok(fitted)
    }

    /// For text that is being edited or written, whose paths stay as they are typed.
    pub fn from_text(text: &str) -> Result<Self> {
        Self::from_yaml(&crate::yaml::parse(text)?, Path::new(""))
    }

    pub fn from_yaml(top: &Yaml, folder: &Path) -> Result<Self> {
        if let Some(stray) = top.entries()?.iter().find(|entry| Slot::from_name(entry.key()).is_some()) {
            return Err(stray.error("this slot is not under `slots:`").next("indent it as far as the other slots"));
        }
        let fields = top.document(1, KEYS)?;
        let given = |key| {
            fields.get(key).filter(|value| !value.as_text().is_some_and(|text| text.eq_ignore_ascii_case("auto")))
        };
        let axis = |key| {
            given(key)
                .map(|value| value.text()?.parse::<Axis>().map_err(|next| value.error("this is no axis").next(next)))
                .transpose()
        };
        let size = match (given("scale"), given("height")) {
            (Some(_), Some(height)) => {
                return Err(height.error("`scale` is given too").next("set one of the two to auto"));
            }
            (Some(scale), None) => Size::MetresPerUnit(scale.number_in(1e-9..=1e9)?),
            (None, Some(height)) => Size::HeightMetres(height.number_in(Size::HEIGHTS)?),
            (None, None) => Size::Auto,
        };
        let face = fields.read("face", |value| Face::default().changed_by(value, folder))?;
        let mut avatar = Self {
            source: fields.read("source", |value| value.path(folder))?,
            rig: fields.read("rig", Yaml::text)?.unwrap_or_default().to_owned(),
            size,
            up: axis("up")?,
            forward: axis("forward")?,
            reference: fields.read("reference", |value| value.path(folder))?,
            rest: fields
                .read("rest", |value| {
                    value.choice(&[("auto", Rest::Auto), ("bind", Rest::Bind), ("nodes", Rest::Nodes)])
                })?
                .unwrap_or_default(),
            has_bent_legs: fields.read("legs", |value| value.choice(&[("straight", false), ("bent", true)]))?,
            is_reviewed: fields.read("reviewed", Yaml::flag)?.unwrap_or(false),
            exclude: fields.texts("exclude")?,
            include: fields.texts("include")?,
            has_no_face: face == Some(None),
            face: face.flatten(),
            ..Self::default()
        };
        if let (Some(up), Some(forward), Some(line)) = (avatar.up, avatar.forward, fields.get("forward"))
            && up.vector().dot(forward.vector()) != 0.0
        {
            return Err(line.error(format!("{forward} is along `up`, {up}")).next("give two axes at a right angle"));
        }
        // A bare mesh has no bones to name.
        let slots = if top.entry("joints").is_some() { fields.get("slots") } else { Some(fields.require("slots")?) };
        for entry in slots.into_iter().chain(fields.get("extras")).map(Yaml::entries) {
            entry?.iter().try_for_each(|entry| avatar.read_slot(entry))?;
        }
        for entry in fields.read("offsets", Yaml::entries)?.unwrap_or_default() {
            avatar.offsets[Slot::of_key(entry)?] = if entry.is_null() { None } else { Some(entry.numbers()?.into()) };
        }
        for entry in fields.read("joints", Yaml::entries)?.unwrap_or_default() {
            let slot = Slot::of_key(entry)?;
            refuse_second(entry, slot, avatar.joints[slot].line)?;
            let at = if entry.is_null() { None } else { Some(DVec3::from(entry.numbers()?)) };
            if at.is_some_and(|at| at.abs().max_element() > FURTHEST_JOINT) {
                return Err(entry.error("this is out of range").next("give a place in the model's own units"));
            }
            avatar.joints[slot] = JointEntry { at, line: Some(entry.line) };
        }
        Ok(avatar)
    }

    fn read_slot(&mut self, entry: &Yaml) -> Result<()> {
        let slot = Slot::of_key(entry)?;
        refuse_second(entry, slot, self.slots[slot].line)?;
        let bone = if entry.is_null() { "" } else { entry.text()? };
        self.slots[slot] = Entry { bone: (!bone.is_empty()).then(|| bone.to_owned()), line: Some(entry.line) };
        Ok(())
    }

    /// The text of a new file at `path`, with this value for `source`. `note` gives a slot's comment.
    pub fn to_text(
        &self,
        path: &Path,
        source: &str,
        found: Option<Found>,
        note: impl Fn(Slot) -> Option<String>,
        joints: &[JointLine],
    ) -> String {
        let name = crate::printable(&path.file_name().unwrap_or_default().to_string_lossy()).into_owned();
        let is_bare = !joints.is_empty() && self.slots.iter().all(|(_, entry)| entry.bone.is_none());
        let what = if is_bare { "a joint" } else { "a bone name" };
        let mut text = format!("# Edit {what}, then run: rigmap check {name}\nversion: 1\n");
        let mut line = |entry: String, comment: Option<String>| {
            // Writing to a string cannot fail.
            let _ = match comment {
                Some(comment) => writeln!(text, "{entry:<23} # {}", crate::printable(&comment)),
                None => writeln!(text, "{entry}"),
            };
        };
        line(format!("source: {}", quote(source)), Some("relative to this file".into()));
        line(format!("rig: {}", quote(&self.rig)), None);
        let unit = found.map(|found| {
            format!("found {} m a unit; or give a number, or a `height` in metres", found.metres_per_unit as f32)
        });
        match self.size {
            Size::HeightMetres(metres) => line(format!("height: {metres}"), Some("in metres; or auto".into())),
            _ => line("scale: auto".into(), unit),
        }
        line("up: auto".into(), found.map(|found| format!("found {}", found.up)));
        line("forward: auto".into(), found.map(|found| format!("found {}", found.forward)));
        for (key, patterns) in [("exclude", &self.exclude), ("include", &self.include)] {
            patterns.first().into_iter().for_each(|_| line(list_entry(key, patterns), None));
        }
        let extras: Vec<_> = Slot::extras().iter().copied().filter(|&slot| self.slots[slot].bone.is_some()).collect();
        for (heading, slots) in
            [("slots:", Slot::core()), ("extras:", &extras)].into_iter().filter(|group| !group.1.is_empty() && !is_bare)
        {
            line(heading.into(), None);
            for &slot in slots {
                match &self.slots[slot].bone {
                    Some(bone) => line(format!("  {slot}: {}", quote(bone)), note(slot)),
                    None => line(format!("  {slot}:"), note(slot).or(Some("unset".into()))),
                }
            }
        }
        joints.first().into_iter().for_each(|_| line(JointLine::HEADING.into(), None));
        joints.iter().for_each(|joint| line(format!("  {}:{}", joint.slot, joint.value()), joint.comment()));
        text
    }
}

fn refuse_second(entry: &Yaml, slot: Slot, first: Option<usize>) -> Result<()> {
    first.map_or(Ok(()), |first| {
        Err(entry.error(format!("{slot} is given on line {first} too")).next("keep one of them"))
    })
}
