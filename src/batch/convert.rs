//! One job: what `auto` does, unless nothing has changed since it was last done.

use super::avatars::{Avatars, Found, not_used};
use super::memory::{Inputs, Memory, Record};
use super::plan::Job;
use super::recipe::Recipe;
use super::stamp::{self, Stamp};
use super::workers::contained;
use super::{Row, SHEET_FILE, Set, merge};
use crate::avatar::{Avatar, BoneNames};
use crate::formats::Loaded;
use crate::model::lookup::Paired;
use crate::output::folder_of;
use crate::scene::Scene;
use crate::{ErrorKind, Model, Options, Result, Slot, Warning, WarningKind, motion};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub(super) struct Converter<'a> {
    set: &'a Set,
    recipe: &'a Recipe,
    memory: &'a Memory<'a>,
    avatars: Avatars<'a>,
    /// For each folder, a digest of the names of the images in and below it.
    images: Mutex<HashMap<PathBuf, u64>>,
}

impl<'a> Converter<'a> {
    pub fn new(set: &'a Set, recipe: &'a Recipe, memory: &'a Memory, jobs: &[Job]) -> Self {
        Self { set, recipe, memory, avatars: Avatars::new(memory, jobs), images: Mutex::default() }
    }

    pub fn row(&self, job: &Job) -> Row {
        let row = contained(|| self.update(job)).unwrap_or_else(|error| Row::failed(&error));
        row.placed(job, self.memory.folder, self.set.strict)
    }

    pub fn unused_avatars(&self, rows: &[Row]) -> Vec<Warning> {
        self.avatars.unused(rows)
    }

    /// A failure is not remembered: its cause, such as a full disk, may be in no input.
    fn update(&self, job: &Job) -> Result<Row> {
        let (output, old) = (job.output(), self.memory.record(&job.output()));
        let last = old.as_ref().and_then(|old| old.inputs.avatar.as_ref());
        let Found { avatar, warnings } = match self.set.options.remap {
            true => Found::default(),
            false => self.avatars.find(job, last, |avatars| self.edited(avatars, job))?,
        };
        // The stamps are taken first, so that a file that is saved meanwhile is converted again next time.
        let mut inputs = self.inputs(job, avatar.as_deref(), old.as_ref().map(|old| &old.inputs));
        let is_current = |old: &Record| {
            old.inputs == inputs && old.output.is_none_or(|written| stamp::written(&output) == Some(written))
        };
        let record = match old.filter(|old| !self.set.force && !self.set.options.remap && is_current(old)) {
            Some(old) => Record { inputs, row: self.in_todays_words(old.row, avatar), ..old },
            None => {
                let row = self.convert(job, avatar, &mut inputs)?;
                let misses_file = row.warnings.iter().any(|warning| warning.kind == WarningKind::MissingFile);
                inputs.images = misses_file.then(|| self.images_near(job));
                Record { inputs, output: row.is_new.then(|| stamp::written(&output)).flatten(), row }
            }
        };
        self.memory.keep_record(&output, &record)?;
        let mut row = record.row;
        row.warnings.extend(warnings);
        Ok(row)
    }

    /// Those that are not the guess.
    fn edited(&self, avatars: &[PathBuf], job: &Job) -> Vec<PathBuf> {
        let options = &self.set.options;
        let guess = merge::load(&job.sources[..1], &options.assets).and_then(|loaded| guess(job, &loaded, options));
        let is_guess = |avatar: Avatar| guess.as_ref().is_ok_and(|guess| avatar.gives_the_same_as(guess));
        avatars.iter().filter(|path| !Avatar::read(path).is_ok_and(is_guess)).cloned().collect()
    }

    fn inputs(&self, job: &Job, avatar: Option<&Path>, old: Option<&Inputs>) -> Inputs {
        let stamp = |file: &Path| {
            Stamp::new(self.memory.folder, file, old.iter().flat_map(|old| old.sources.iter().chain(&old.avatar)))
        };
        Inputs {
            recipe: stamp::digest(&(self.recipe.digest, self.height(job))),
            sources: job.sources.iter().map(|source| stamp(&source.path)).collect(),
            avatar: avatar.map(stamp),
            side_files: old
                .iter()
                .flat_map(|old| &old.side_files)
                .map(|file| file.renewed(self.memory.folder))
                .collect(),
            images: old.and_then(|old| old.images).map(|_| self.images_near(job)),
        }
    }

    /// A remembered row has its avatar's path as it was typed then, perhaps from another folder.
    fn in_todays_words(&self, mut row: Row, own: Option<PathBuf>) -> Row {
        let is_refused = row.warnings.iter().any(|warning| warning.subject == SHARED_AVATAR);
        let now = self.set.options.avatar.clone().filter(|_| !is_refused).or(own);
        for problem in row.problems.iter_mut().filter(|problem| problem.file.is_some() && problem.file == row.avatar) {
            problem.file.clone_from(&now);
        }
        Row { avatar: now, ..row }
    }

    fn height(&self, job: &Job) -> Option<f64> {
        job.target.height.or(self.set.options.height)
    }

    /// Adds to `inputs` the side files, and the avatar if it writes one.
    fn convert(&self, job: &Job, avatar: Option<PathBuf>, inputs: &mut Inputs) -> Result<Row> {
        let stamp = |file: &Path| Stamp::new(self.memory.folder, file, []);
        let mut model = self.open(job, avatar)?;
        if model.report.avatar.is_none() {
            model.write_avatar(&job.avatar())?;
            inputs.avatar = Some(stamp(&job.avatar()));
        }
        inputs.side_files = model.inputs[1..].iter().map(|file| stamp(file)).collect();
        let row = Row::mapped(&model);
        let mut character = match model.convert() {
            Err(error) if error.kind() == ErrorKind::Rig => return Ok(row.refused(&error)),
            converted => converted?,
        };
        if !self.recipe.clips.is_empty() {
            let baked = motion::retarget(&self.recipe.clips, &character, &self.set.retarget)?;
            character = baked.character;
            character.warnings.extend(baked.warnings);
        }
        character.write(job.output())?;
        Ok(row.converted(&character))
    }

    fn open(&self, job: &Job, own: Option<PathBuf>) -> Result<Model> {
        let options = Options { height: self.height(job), ..self.set.options.clone() };
        let loaded = merge::load(&job.sources, &options.assets)?;
        let mut paired = Paired { source: job.sources[0].path.clone(), avatar: None, warnings: Vec::new() };
        if let Some((path, shared)) = &self.recipe.avatar {
            match fitted(shared, &loaded.scene) {
                Ok(avatar) => {
                    if let Some(own) = own.as_ref().filter(|own| has_other_edits(own, shared, job, &loaded, &options)) {
                        paired
                            .warnings
                            .push(not_used(own, &format!("{} comes first, and the two differ", path.display())));
                    }
                    paired.avatar = Some((path.clone(), avatar));
                }
                Err(bone) => {
                    let message = format!("{} is not applied, since the model has no bone {bone:?}", path.display());
                    paired.warnings.push(Warning::new(WarningKind::Ignored, SHARED_AVATAR, message));
                }
            }
        }
        if let Some(own) = own.filter(|_| paired.avatar.is_none()) {
            paired.avatar = Some((own.clone(), Avatar::read(&own)?));
        }
        Model::new(paired, loaded, &options)
    }

    /// A lost texture is looked for by its name, so any new image near the model may be the one.
    fn images_near(&self, job: &Job) -> u64 {
        let sheet = self.memory.folder.join(SHEET_FILE);
        let folders =
            [folder_of(&job.sources[0].path)].into_iter().chain(self.set.options.assets.iter().map(|it| &**it));
        let mut known = self.images.lock().unwrap_or_else(PoisonError::into_inner);
        let of = |folder: &Path| *known.entry(folder.into()).or_insert_with(|| stamp::image_names(folder, &sheet));
        stamp::digest(&folders.map(of).collect::<Vec<_>>())
    }
}

/// The subject of the warning that the shared avatar does not fit a model.
const SHARED_AVATAR: &str = "--avatar";

/// Whether a model's own avatar is neither the shared one nor the guess, and so is a person's work that would be lost.
fn has_other_edits(own: &Path, shared: &Avatar, job: &Job, loaded: &Loaded, options: &Options) -> bool {
    let Ok(own) = Avatar::read(own) else { return true };
    !own.gives_the_same_as(shared) && !guess(job, loaded, options).is_ok_and(|guess| own.gives_the_same_as(&guess))
}

fn guess(job: &Job, loaded: &Loaded, options: &Options) -> Result<Avatar> {
    let paired = Paired { source: job.sources[0].path.clone(), avatar: None, warnings: Vec::new() };
    let loaded = Loaded { scene: loaded.scene.clone(), warnings: Vec::new(), side_files: Vec::new() };
    Ok(Model::new(paired, loaded, &Options { height: None, ..options.clone() })?.avatar)
}

/// The avatar without the fingers, eyes and jaw that the model lacks. The error is a bone of the 21 that it lacks.
fn fitted(avatar: &Avatar, scene: &Scene) -> Result<Avatar, String> {
    let (names, mut fitted) = (BoneNames::new(scene), avatar.clone());
    for slot in Slot::all() {
        let absent = fitted.slots[slot].bone.take_if(|bone| names.find(bone).is_empty());
        if let Some(bone) = absent.filter(|_| !slot.is_extra()) {
            return Err(bone);
        }
    }
    Ok(fitted)
}
