//! Changing what an avatar file says, and no line that is not concerned.

use super::face::{Atlas, Face};
use super::file::KEYS;
use super::{Avatar, Rest, Size, Slot};
use crate::scene::Axis;
use crate::yaml::{Document, Span, quote};
use crate::{Error, Result};
use glam::DVec3;
use std::path::Path;

/// A line to write under `joints`.
pub(crate) struct JointLine {
    pub slot: Slot,
    pub at: DVec3,
    /// If not, the line is left empty, and has the place in its comment.
    pub is_placed: bool,
    pub note: Option<String>,
}

impl JointLine {
    pub(super) const HEADING: &str = "joints:                 # x, y, z in the model's own units and axes";

    pub(super) fn value(&self) -> String {
        if self.is_placed { format!(" {}", numbers(self.at)) } else { String::new() }
    }

    pub(super) fn comment(&self) -> Option<String> {
        if self.is_placed { self.note.clone() } else { Some(format!("perhaps {}", numbers(self.at))) }
    }
}

const OFFSETS_HEADING: &str = "offsets:                # x, y, z degrees that each clip gets on top";

const FACE_LINES: [&str; 4] = [
    "face:                   # shift is [left, up] in widths of the face; `eyes: false` leaves them out",
    "eyes: {shift: [0, 0], size: 1, apart: 1, lashes: false}",
    "brows: {shift: [0, 0], size: 1, apart: 1}",
    "mouth: {shift: [0, 0], size: 1}",
];

fn numbers(vector: DVec3) -> String {
    format!("[{}, {}, {}]", vector.x, vector.y, vector.z)
}

/// The text with these joints, which must be empty or absent in it.
pub(crate) fn with_joints(text: &str, joints: &[JointLine]) -> Result<String> {
    let (mut wanted, mut document) = (Avatar::from_text(text)?, Document::new(text, KEYS));
    for joint in joints {
        set_slot(&mut document, JointLine::HEADING, joint.slot, joint.value().trim_start(), joint.comment())?;
        wanted.joints[joint.slot].at = Some(joint.at).filter(|_| joint.is_placed);
    }
    checked(&document, &wanted)
}

/// The text, which says nothing of a face, with the lines for one.
pub(crate) fn with_face(text: &str, atlas: Option<&str>) -> Result<String> {
    let mut document = Document::new(text, KEYS);
    document.find("face")?.into_iter().for_each(|empty| document.remove(empty));
    document.add("face", FACE_LINES[0])?;
    let atlas_line = atlas.map(|path| format!("atlas: {}", quote(path)));
    FACE_LINES[1..].iter().copied().chain(atlas_line.as_deref()).try_for_each(|line| document.add_in("face", line))?;
    let face = Face { atlas: atlas.map(|path| Atlas::at(path.into())), ..Face::default() };
    checked(&document, &Avatar { face: Some(face), ..Avatar::from_text(text)? })
}

/// The text with this bone in the slot, or with none.
pub(crate) fn with_bone(text: &str, slot: Slot, bone: Option<&str>) -> Result<String> {
    let mut wanted = Avatar::from_text(text)?;
    wanted.slots[slot].bone = bone.map(Into::into);
    rewritten(text, &wanted)
}

/// The text, changed so that it means what is `wanted`. Its `source`, `rig` and `reference` stay.
pub(crate) fn rewritten(text: &str, wanted: &Avatar) -> Result<String> {
    let (old, mut document) = (Avatar::from_text(text)?, Document::new(text, KEYS));
    if old.gives_the_same_as(wanted) {
        return Ok(text.into());
    }
    for (_, (key, value)) in old.settings().into_iter().zip(wanted.settings()).filter(|(was, now)| was != now) {
        match (document.find(key)?, value) {
            (Some(span), Some(value)) => set(&mut document, span, &value, None),
            (Some(span), None) => document.remove(span),
            (None, Some(value)) => document.add(key, &format!("{key}: {value}"))?,
            (None, None) => {}
        }
    }
    for (key, was, now) in [("exclude", &old.exclude, &wanted.exclude), ("include", &old.include, &wanted.include)] {
        (was != now).then(|| document.set_list(key, now)).transpose()?;
    }
    for slot in Slot::all().filter(|&slot| old.slots[slot].bone != wanted.slots[slot].bone) {
        if document.find("slots")?.is_none() && old.lists_joints() {
            return Err(Error::usage("this is the avatar of a bare mesh, which has no bones").next("edit its `joints`"));
        }
        // Either section may hold any slot.
        let heading = match [find_slot(&mut document, "slots", slot)?, find_slot(&mut document, "extras", slot)?] {
            [None, Some(_)] => "extras:",
            [None, None] if slot.is_extra() && document.find("extras")?.is_some() => "extras:",
            _ => "slots:",
        };
        let bone = wanted.slots[slot].bone.as_deref().map(quote).unwrap_or_default();
        set_slot(&mut document, heading, slot, &bone, None)?;
    }
    let vectors = [
        (OFFSETS_HEADING, old.offsets.clone(), wanted.offsets.clone()),
        (JointLine::HEADING, old.given_joints(), wanted.given_joints()),
    ];
    for (heading, was, now) in vectors {
        for slot in Slot::all().filter(|&slot| was[slot] != now[slot]) {
            match now[slot] {
                Some(vector) => set_slot(&mut document, heading, slot, &numbers(vector), None)?,
                None => remove_slot(&mut document, heading, slot)?,
            }
        }
    }
    checked(&document, wanted)
}

impl Avatar {
    /// The keys that have one word or number. One with none needs no line.
    fn settings(&self) -> [(&'static str, Option<String>); 7] {
        let axis = |axis: Option<Axis>| Some(axis.map_or("auto".into(), |axis| axis.to_string()));
        let (scale, height) = match self.size {
            Size::Auto => ("auto".into(), None),
            Size::MetresPerUnit(metres) => (metres.to_string(), None),
            Size::HeightMetres(metres) => ("auto".into(), Some(metres.to_string())),
        };
        let word = |word: Option<&str>| word.map(String::from);
        [
            ("scale", Some(scale)),
            ("height", height),
            ("up", axis(self.up)),
            ("forward", axis(self.forward)),
            ("rest", word((self.rest != Rest::Auto).then_some(if self.rest == Rest::Bind { "bind" } else { "nodes" }))),
            ("legs", word(self.has_bent_legs.map(|is_bent| if is_bent { "bent" } else { "straight" }))),
            ("reviewed", word(self.is_reviewed.then_some("true"))),
        ]
    }
}

fn section_of(heading: &str) -> &str {
    heading.split(':').next().unwrap_or(heading)
}

fn find_slot(document: &mut Document, section: &str, slot: Slot) -> Result<Option<Span>> {
    document.find_in(section, |key| Slot::from_name(key) == Some(slot))
}

/// `heading` is the line that starts the section, if that is new.
fn set_slot(document: &mut Document, heading: &str, slot: Slot, value: &str, note: Option<String>) -> Result<()> {
    let section = section_of(heading);
    if document.find(section)?.is_none() {
        document.add(section, heading)?;
    }
    if find_slot(document, section, slot)?.is_none() {
        document.add_in(section, &format!("{slot}:"))?;
    }
    find_slot(document, section, slot)?.into_iter().for_each(|span| set(document, span, value, note.as_deref()));
    Ok(())
}

/// A line with a person's comment is left empty. A heading that rigmap wrote goes with its last line.
fn remove_slot(document: &mut Document, heading: &str, slot: Slot) -> Result<()> {
    let section = section_of(heading);
    let Some(span) = find_slot(document, section, slot)? else { return Ok(()) };
    set(document, span.clone(), "", None);
    if document.comment(&span).is_empty() {
        document.remove(span.start..span.start + 1);
    }
    // An avatar with no `slots` needs its `joints`.
    let is_needless = document.is_empty(section)? && document.find("slots")?.is_some();
    let is_ours = |span: &Span| heading.find('#').is_some_and(|at| document.comment(span) == &heading[at..]);
    if let Some(span) = document.find(section)?.filter(|span| is_needless && is_ours(span)) {
        document.set(span.clone(), "", "");
        document.remove(span);
    }
    Ok(())
}

/// What `auto` noted about the old value goes, and what a person wrote stays.
fn set(document: &mut Document, span: Span, value: &str, note: Option<&str>) {
    let old = document.comment(&span);
    let (first, rest) = old.split_at(old.find(" #").unwrap_or(old.len()));
    let is_place = |offer: &str| serde_json::from_str::<[f64; 3]>(offer).is_ok();
    let is_ours = first.trim_end() == "# unset"
        || first.starts_with("# weak guess: ")
        || first.starts_with("# moved by ") && first.ends_with(" cm")
        || first.strip_prefix("# perhaps ").is_some_and(|offer| offer == value || is_place(offer));
    let kept = if is_ours { rest.trim_start() } else { old };
    let comment = note.map_or(kept.into(), |note| format!("# {note} {kept}"));
    document.set(span, value, &comment);
}

/// The text, if it means what is `wanted`.
fn checked(document: &Document, wanted: &Avatar) -> Result<String> {
    let new = Avatar::from_yaml(&document.top()?, Path::new(""))?;
    if new.gives_the_same_as(wanted) { Ok(document.text()) } else { Err(Document::refusal()) }
}
