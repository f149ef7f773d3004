//! The YAML manifest: a list of clips, each with its file and its options.

use crate::model::selection::{find, find_one};

use crate::limits::CLIP_SECONDS;

use crate::motion::edit::{ClipOptions, Event, Travel, Trim, WindowChoice};

use crate::scene::{Clip, ClipMetadata, Mask};
use crate::yaml::{Fields, Yaml};
use crate::{Error, Result};

use std::path::{Path, PathBuf};

const OPTION_KEYS: &[&str] = &["file", "trim", "in_place", "root_motion", "clamp_up", "mirror", "only", "fps", "loop"];
const ENTRY_KEYS: &[&str] = &["clip", "name", "events", "jump", "slide"];

pub(crate) struct Manifest {
    pub entries: Vec<Entry>,
}

pub(crate) struct Entry {
    pub line: ManifestLine,
    pub file: PathBuf,
    /// A pattern, as in a [`super::Selection`].
    clip: String,
    name: Option<String>,
    pub edits: ClipOptions,
}

/// Where an entry stands.
#[derive(Clone)]
pub(crate) struct ManifestLine {
    pub manifest: PathBuf,
    number: usize,
}

impl ManifestLine {
    /// The same error at this line, with the file that it was about in its cause.
    pub fn blame(&self, error: &Error) -> Error {
        let file = error.path().map(|path| format!("{}: ", path.display())).unwrap_or_default();
        let moved = Error::new(error.kind(), file + error.cause()).in_file(&self.manifest).at_line(self.number);
        error.next_step().into_iter().fold(moved, Error::next)
    }
}

impl Manifest {
    /// Its paths are relative to `folder`, and an entry's options start as `edits`.
    pub fn from_yaml(top: &Yaml, path: &Path, folder: &Path, edits: &ClipOptions) -> Result<Self> {
        let fields = top.document(1, &["defaults", "clips"])?;
        let defaults = fields.read("defaults", |defaults| defaults.fields(OPTION_KEYS))?;
        let edits = defaults.as_ref().map_or_else(|| Ok(edits.clone()), |defaults| options(defaults, edits))?;
        let default_file = defaults.and_then(|defaults| defaults.get("file"));
        let list = fields.require("clips")?;
        if list.items().is_empty() {
            return Err(list.error("the list is empty").next("add a line such as `- file: walk.fbx`"));
        }
        let entry = |item| Entry::from_yaml(item, path, folder, default_file, &edits);
        Ok(Self { entries: list.items().iter().map(entry).collect::<Result<_>>()? })
    }
}

impl Entry {
    fn from_yaml(
        item: &Yaml,
        path: &Path,
        folder: &Path,
        default_file: Option<&Yaml>,
        edits: &ClipOptions,
    ) -> Result<Self> {
        let line = ManifestLine { manifest: path.to_owned(), number: item.line };
        if item.as_text().is_some() {
            return Ok(Self { line, file: item.path(folder)?, clip: "*".into(), name: None, edits: edits.clone() });
        }
        let fields = item.fields(&[OPTION_KEYS, ENTRY_KEYS].concat())?;
        let mut edits = options(&fields, edits)?;
        edits.events.extend(fields.read("events", events)?.unwrap_or_default());
        edits.jump = fields.read("jump", window)?.unwrap_or(edits.jump);
        edits.slide = fields.read("slide", window)?.unwrap_or(edits.slide);
        Ok(Self {
            line,
            file: fields.get("file").or(default_file).map_or_else(|| fields.require("file"), Ok)?.path(folder)?,
            clip: fields.read("clip", Yaml::text)?.unwrap_or("*").into(),
            name: fields.read("name", Yaml::text)?.map(Into::into),
            edits,
        })
    }

    pub fn choose(&self, clips: &[Clip]) -> Result<Vec<Clip>> {
        let names: Vec<String> = clips.iter().map(|clip| clip.name.clone()).collect();
        Ok(match &self.name {
            Some(name) => vec![Clip { name: name.clone(), ..clips[find_one(&self.clip, name, &names)?].clone() }],
            None => find(&self.clip, &names)?.into_iter().map(|index| clips[index].clone()).collect(),
        })
    }
}

/// `base`, with what the fields say.
fn options(fields: &Fields, base: &ClipOptions) -> Result<ClipOptions> {
    let halves = [("upper", Some(Mask::Upper)), ("lower", Some(Mask::Lower)), ("whole", None)];
    Ok(ClipOptions {
        events: base.events.clone(),
        jump: base.jump,
        slide: base.slide,
        looped: fields.read("loop", Yaml::flag)?.or(base.looped),
        trim: fields.read("trim", trim)?.or(base.trim),
        mirror: fields.read("mirror", Yaml::flag)?.unwrap_or(base.mirror),
        travel: travel(fields, base.travel)?,
        clamp_up: fields.read("clamp_up", Yaml::flag)?.unwrap_or(base.clamp_up),
        only: fields.read("only", |value| value.choice(&halves))?.unwrap_or(base.only),
        fps: fields.read("fps", |value| value.number_in(ClipMetadata::FPS_RANGE))?.or(base.fps),
    })
}

fn travel(fields: &Fields, base: Travel) -> Result<Travel> {
    let read = |key, plain: Travel, words: &[(&str, Option<Travel>)]| {
        fields.read(key, |value| match value.flag() {
            Ok(is_on) => Ok(is_on.then_some(plain)),
            Err(_) => value.choice(&[&[("true", Some(plain)), ("false", None)], words].concat()),
        })
    };
    let in_place = read("in_place", Travel::InPlace, &[("pin", Some(Travel::Pin)), ("all", Some(Travel::InPlaceAll))])?;
    let root_motion = read("root_motion", Travel::Root, &[("all", Some(Travel::RootAll))])?;
    Ok(match (in_place, root_motion) {
        (Some(Some(_)), Some(Some(_))) => {
            return Err(fields.require("root_motion")?.error("this clip is `in_place` too").next("keep one of them"));
        }
        (Some(Some(travel)), _) | (_, Some(Some(travel))) => travel,
        (Some(None), _) if !base.goes_to_root() => Travel::Keep,
        (_, Some(None)) if base.goes_to_root() => Travel::Keep,
        _ => base,
    })
}

/// As on the command line, or as a list of two times.
fn trim(value: &Yaml) -> Result<Trim> {
    let typed = match value.as_text() {
        Some(text) => text.to_owned(),
        None => value.numbers().map(|[start, end]| format!("{start}:{end}"))?,
    };
    typed.parse().map_err(|next: String| value.error(format!("{typed:?} is no part of a clip")).next(next))
}

/// Two times, as a trim has them, or `false`.
fn window(value: &Yaml) -> Result<WindowChoice> {
    match (value.flag(), trim(value)) {
        (Ok(false), _) => Ok(WindowChoice::Absent),
        (_, Ok(Trim::Seconds(start, end))) => Ok(WindowChoice::Seconds(start, end)),
        _ => Err(value
            .error("expected a window")
            .next("give its start and a later end, like [0.4, 1.1], or false for none")),
    }
}

/// Each name with a time or a list of times, or a list of `{name, time}`.
fn events(value: &Yaml) -> Result<Vec<Event>> {
    let event = |name: &str, time: &Yaml| Ok(Event::new(name, time.number_in(0.0..=CLIP_SECONDS.most as f64)?));
    let mut events = Vec::new();
    if value.is_map() {
        for entry in value.entries()? {
            let times = if entry.is_null() { std::slice::from_ref(entry) } else { entry.items() };
            events.extend(times.iter().map(|time| event(entry.key(), time)).collect::<Result<Vec<_>>>()?);
        }
    } else {
        for item in value.items() {
            let fields = item.fields(&["name", "time"])?;
            events.push(event(fields.require("name")?.text()?, fields.require("time")?)?);
        }
    }
    Ok(events)
}
