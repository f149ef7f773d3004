//! What the page may ask, and the answers. `web/editor/server.js` has their shapes.

use super::bodies::Files;
use super::entries::{self, Entry};
use super::settings::{self, Settings};
use super::workbench::{Workbench, advice};
use crate::avatar::PerSlot;
use crate::batch::Problem;
use crate::files::editing::{AvatarFile, Saved};
use crate::model::parts::choice::choices;
use crate::{Error, Opener, Options, Result, Slot, Warning, WarningKind};
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::Path;

#[derive(Deserialize)]
pub(super) struct Question {
    #[serde(default)]
    model: usize,
    #[serde(default)]
    edits: Settings,
    #[serde(flatten)]
    topic: Topic,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum Topic {
    Models,
    Revision,
    /// The page has the files of these names.
    State {
        known: Vec<String>,
    },
    Advice {
        slot: Slot,
    },
    Fit {
        what: Fit,
    },
    /// The page has seen this revision of the avatar.
    Save {
        revision: String,
    },
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Fit {
    Rig,
    Repair,
    Fingers,
    /// What the editor was started with.
    Flags,
}

/// One line of JSON, whose `files` are names and lengths, and then those files.
pub(super) struct Reply {
    json: Value,
    files: Vec<(String, Vec<u8>)>,
}

impl From<Value> for Reply {
    fn from(json: Value) -> Self {
        Self { json, files: Vec::new() }
    }
}

impl Reply {
    pub fn into_bytes(mut self) -> Vec<u8> {
        self.json["files"] = self.files.iter().map(|(name, bytes)| json!([name, bytes.len()])).collect();
        let mut bytes = format!("{}\n", self.json).into_bytes();
        self.files.iter().for_each(|file| bytes.extend_from_slice(&file.1));
        bytes
    }
}

pub(super) struct Session {
    entries: Vec<Entry>,
    /// What was asked of the avatars at the start.
    flags: Option<Options>,
    workbench: Option<Workbench>,
}

impl Session {
    /// One model alone must be readable. In a folder, the page says what is wrong with each.
    pub fn new(path: &Path, options: &Options, warnings: &mut Vec<Warning>) -> Result<Self> {
        let Options { height, rig, repair, fingers, exclude, include, .. } = Options::default();
        let plain =
            Options { height, rig, repair, fingers, exclude, include, remap: false, avatar: None, ..options.clone() };
        let entries = entries::list(path, &Opener::new(&plain))?;
        let usual = Options { output_folder: plain.output_folder.clone(), ..Options::default() };
        if entries[0].is_in_a_batch() && plain != usual {
            let message = "a batch's models are read and written with the batch's own options, so these are not used";
            warnings.push(Warning::new(WarningKind::Ignored, "options", message));
        }
        let mut session = Self { entries, flags: (*options != plain).then(|| options.clone()), workbench: None };
        if session.entries.len() == 1 {
            let (file, workbench) = session.open(0)?;
            let text = workbench.stored_text(file, &file.read()?)?;
            session.entries[0].verdict = workbench.model(file, text)?.report.verdict;
        }
        Ok(session)
    }

    pub fn names(&self) -> Vec<String> {
        self.entries.iter().map(|entry| entry.name.clone()).collect()
    }

    fn open(&mut self, index: usize) -> Result<(&AvatarFile, &mut Workbench)> {
        let file = &self.entries[index].file;
        let key = (index, file.source_stamp());
        let kept = self.workbench.take().filter(|workbench| workbench.key == key);
        Ok((file, self.workbench.insert(kept.map_or_else(|| Workbench::new(key, file), Ok)?)))
    }

    pub fn answer(&mut self, Question { model, edits, topic }: Question, wrote: &dyn Fn(&Path)) -> Result<Reply> {
        let unknown = || Error::usage("the editor was not given this model").next("choose one from the list");
        let saved = self.entries.get(model).ok_or_else(unknown)?.file.read();
        let json = match topic {
            Topic::Models => json!({ "models": self.entries, "has_flags": self.flags.is_some() }),
            Topic::Revision => json!({ "revision": saved?.revision }),
            Topic::State { known } => {
                let (saved, mut files) = (saved?, Files { known, new: Vec::new() });
                let mut json = json!({ "revision": saved.revision });
                if let Err(error) = self.describe(model, &saved, &edits, &mut files, &mut json) {
                    json["problem"] = json!(Problem::from(&error));
                }
                return Ok(Reply { json, files: files.new });
            }
            Topic::Advice { slot } => {
                let (file, workbench) = self.open(model)?;
                let text = workbench.edited_text(file, &saved?, &edits)?;
                advice(workbench.model(file, text)?, slot, file)?
            }
            Topic::Fit { what } => {
                let [rig, repair, fingers] = [Fit::Rig, Fit::Repair, Fit::Fingers].map(|it| it == what);
                let given = self.flags.clone().filter(|_| what == Fit::Flags);
                let (file, workbench) = self.open(model)?;
                let avatar = file.parse(&workbench.edited_text(file, &saved?, &edits)?)?;
                workbench.fitted(
                    file,
                    avatar,
                    &given.unwrap_or(Options { rig, repair, fingers, ..Options::default() }),
                )?
            }
            Topic::Save { revision } => match saved? {
                saved if saved.revision == revision => self.save(model, &saved, &edits, wrote)?,
                _ => json!({ "saved": false }),
            },
        };
        Ok(json.into())
    }

    /// Fills in as much as it can before any error, so that the page can offer a way out of it.
    fn describe(
        &mut self,
        index: usize,
        saved: &Saved,
        edits: &Settings,
        files: &mut Files,
        json: &mut Value,
    ) -> Result<()> {
        let (file, workbench) = self.open(index)?;
        let (stored, options) = (workbench.stored_text(file, saved)?, &file.opener.options);
        let avatar = file.parse(&stored)?;
        json["file"] = json!({
            "path": file.avatar.to_string_lossy(),
            "is_new": saved.text().is_none(),
            "is_shared": file.is_shared,
            "text": stored,
            "settings": settings::of(&avatar, workbench.scene()),
            "parts": choices(workbench.scene(), &settings::applied(avatar, edits, workbench.scene())?, options),
            "fixed_height": options.height,
        });
        let text = workbench.edited_text(file, saved, edits)?;
        json["text"] = json!(text);
        let model = workbench.model(file, text)?;
        let (report, places) = (&model.report, model.joint_places());
        json["view"] = json!({
            "source": files.source(model)?,
            "up": report.up,
            "forward": report.forward,
            "scale": model.placement().found.metres_per_unit,
            "joints": PerSlot::from_fn(|slot| places[slot].map(|at| at.to_array())),
            "world_from_bind": glam::DMat4::from(model.world_from_bind()).to_cols_array(),
            "has_fitted_bones": model.has_fitted_bones(),
        });
        if !report.needs_person() {
            json["view"]["converted"] = json!(files.converted(model)?);
        }
        if edits.is_empty() {
            self.entries[index].verdict = model.report.verdict;
        }
        Ok(())
    }

    /// An avatar that no command could read is not saved. One with a red slot is, and gets no output.
    fn save(&mut self, index: usize, saved: &Saved, edits: &Settings, wrote: &dyn Fn(&Path)) -> Result<Value> {
        let (file, workbench) = self.open(index)?;
        let text = workbench.edited_text(file, saved, edits)?;
        let model = workbench.model(file, text.clone())?;
        if !file.write(saved, &text, &model.inputs)? {
            return Ok(json!({ "saved": false }));
        }
        wrote(&file.avatar);
        let (avatar, verdict) = (file.parse(&text)?, model.report.verdict);
        let (settings, entry) = (settings::of(&avatar, workbench.scene()), &mut self.entries[index]);
        entry.verdict = verdict;
        let converted = entry.convert();
        converted.output.iter().for_each(|output| wrote(output));
        Ok(json!({ "saved": true, "settings": settings, "text": text, "converted": converted }))
    }
}
