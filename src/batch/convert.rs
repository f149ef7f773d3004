//! One job: what `auto` does, unless nothing has changed since it was last done.

use super::avatars::Avatars;
use super::cache::{Cache, Record, Stamps};
use super::job::Job;
use super::merge;
use super::report::{Row, SHEET_FILE};
use super::set::Set;
use super::settings::Settings;
use super::stamp::{self, Stamp};
use super::workers::contained;
use crate::avatar::Avatar;
use crate::export::Engine;
use crate::files::avatar_file::{NewAvatar, read_avatar};
use crate::files::export::godot_files;
use crate::files::listings::Memo;
use crate::files::lookup::{Choice, outranked};
use crate::files::read::read;

use crate::files::paths::folder_of;
use crate::files::write::Guard;

use crate::model::Companions;
use crate::{ErrorKind, Model, Options, Result, Warning, WarningKind, motion};
use std::path::{Path, PathBuf};

pub(super) struct Converter<'a> {
    set: &'a Set,
    settings: &'a Settings,
    cache: &'a Cache<'a>,
    guard: &'a Guard,
    avatars: Avatars<'a>,
    /// For each folder, a digest of the names of the images in and below it.
    images: Memo<PathBuf, u64>,
}

impl<'a> Converter<'a> {
    pub fn new(set: &'a Set, settings: &'a Settings, cache: &'a Cache, guard: &'a Guard, avatars: Avatars<'a>) -> Self {
        Self { set, settings, cache, guard, avatars, images: Memo::default() }
    }

    pub fn row(&self, job: &Job) -> Row {
        let row = contained(|| self.update(job)).unwrap_or_else(|error| Row::failed(&error));
        row.placed(job, self.cache.folder, self.set.strict)
    }

    pub fn unused_avatars(&self, rows: &[Row]) -> Vec<Warning> {
        self.avatars.unused(rows)
    }

    /// A failure is not remembered: its cause, such as a full disk, may be in no input.
    fn update(&self, job: &Job) -> Result<Row> {
        let output = job.output();
        let old = self.cache.record(&output);
        let Choice { avatar, warnings } =
            if self.set.options.remap { Choice::default() } else { self.own_avatar(job, old.as_ref())? };
        let avatar = avatar.map(|avatar| self.out_of_its_zip(avatar, job)).transpose()?;
        // The stamps are taken first, so that a file that is saved meanwhile is converted again next time.
        let mut inputs = self.inputs(job, avatar.as_deref(), old.as_ref().map(|old| &old.inputs));
        let is_for_godot = self.set.options.export.engine == Some(Engine::Godot);
        let is_whole = !is_for_godot || godot_files(&output).iter().all(|file| file.exists());
        let is_current = |old: &Record| {
            old.inputs == inputs && old.output.is_none_or(|it| is_whole && stamp::written(&output) == Some(it))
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
        self.cache.keep_record(&output, &record)?;
        let mut row = record.row;
        row.warnings.extend(warnings);
        Ok(row)
    }

    fn own_avatar(&self, job: &Job, old: Option<&Record>) -> Result<Choice> {
        self.avatars.find(job, old.and_then(|old| old.inputs.avatar.as_ref()), |avatars| self.edited(avatars, job))
    }

    /// The avatar that the last run used or would have written, and whether that is the one that the set shares.
    #[cfg(feature = "editor")]
    pub fn avatar_in_use(&self, job: &Job) -> (PathBuf, bool) {
        let old = self.cache.record(&job.output());
        let shared =
            self.set.options.avatar.clone().filter(|_| old.as_ref().is_some_and(|old| !refuses_shared(&old.row)));
        let own = || self.own_avatar(job, old.as_ref()).ok()?.avatar;
        shared.map_or_else(|| (own().unwrap_or_else(|| job.avatar()), false), |shared| (shared, true))
    }

    /// An avatar that came in a zip is copied to the output folder, since an edit to the unpacked one would not last.
    fn out_of_its_zip(&self, avatar: PathBuf, job: &Job) -> Result<PathBuf> {
        let is_unpacked = avatar.starts_with(self.cache.unpacked());
        match is_unpacked.then(|| NewAvatar::copy_of(&avatar, &job.avatar(), &job.sources[0].path)).flatten() {
            Some(copy) if copy.save(self.guard)? => Ok(job.avatar()),
            _ => Ok(avatar),
        }
    }

    /// Those that are not the guess, and so are a person's work.
    fn edited(&self, avatars: &[PathBuf], job: &Job) -> Vec<PathBuf> {
        let guess = std::cell::LazyCell::new(|| self.guess(job));
        let is_guess = |avatar: Avatar| guess.as_ref().is_ok_and(|guess| avatar.gives_the_same_as(guess));
        avatars.iter().filter(|path| !read_avatar(path).is_ok_and(is_guess)).cloned().collect()
    }

    fn guess(&self, job: &Job) -> Result<Avatar> {
        let opener = self.settings.opener.with(Options { height: None, textures: false, ..self.options(job) });
        let source = &job.sources[0].path;
        Ok(opener.map(opener.load(source)?, Companions::of(source))?.avatar)
    }

    fn inputs(&self, job: &Job, avatar: Option<&Path>, old: Option<&Stamps>) -> Stamps {
        let stamp = |file: &Path| {
            Stamp::new(self.cache.folder, file, old.iter().flat_map(|old| old.sources.iter().chain(&old.avatar)))
        };
        let Options { height, exclude, include, clips, skip, optimize, export, .. } = self.options(job);
        Stamps {
            settings: stamp::digest(&(self.settings.digest, height, [exclude, include, clips, skip], optimize, export)),
            sources: job.sources.iter().map(|source| stamp(&source.path)).collect(),
            avatar: avatar.map(stamp),
            side_files: old
                .iter()
                .flat_map(|old| &old.side_files)
                .map(|file| file.renewed(self.cache.folder))
                .collect(),
            images: old.and_then(|old| old.images).map(|_| self.images_near(job)),
        }
    }

    /// A remembered row has its avatar's path as it was typed then, perhaps from another folder.
    fn in_todays_words(&self, mut row: Row, own: Option<PathBuf>) -> Row {
        let now = self.set.options.avatar.clone().filter(|_| !refuses_shared(&row)).or(own);
        for problem in row.problems.iter_mut().filter(|problem| problem.file.is_some() && problem.file == row.avatar) {
            problem.file.clone_from(&now);
        }
        Row { avatar: now, ..row }
    }

    /// The set's options, with what it asks of this model.
    pub fn options(&self, Job { target, .. }: &Job) -> Options {
        let mut options = Options { is_for_a_set: true, ..self.set.options.clone() };
        options.height = target.height.or(options.height);
        options.exclude.extend_from_slice(&target.exclude);
        options.include.extend_from_slice(&target.include);
        options.clips.extend_from_slice(&target.clips);
        options.skip.extend_from_slice(&target.skip);
        options.skip.extend(self.set.retarget.replace_clips.then(|| "*".into()));
        if !target.authors.is_empty() {
            options.export.authors.clone_from(&target.authors);
        }
        let budget = target.triangles.as_ref().filter(|_| target.simplify == Some(true)).map(|range| *range.end());
        options.optimize.triangles = options.optimize.triangles.or(budget);
        options
    }

    /// Adds to `inputs` the side files, and the avatar if it writes one.
    fn convert(&self, job: &Job, avatar: Option<PathBuf>, inputs: &mut Stamps) -> Result<Row> {
        let stamp = |file: &Path| Stamp::new(self.cache.folder, file, []);

        let mut model = self.open(job, avatar)?;
        if let Some(avatar) = NewAvatar::with_joints(&mut model)? {
            avatar.save(&Guard::new(&model.inputs))?;
            inputs.avatar = model.report.avatar.as_deref().map(stamp);
        } else if model.report.avatar.is_none() {
            let avatar = NewAvatar::of(&mut model, &job.avatar(), None);
            if !avatar.save(self.guard)? {
                return Err(avatar.in_the_way());
            }
            inputs.avatar = Some(stamp(&job.avatar()));
        }
        inputs.side_files = model.inputs[1..].iter().map(|file| stamp(file)).collect();
        let mut row = Row::mapped(&model);
        let Options { optimize, export, .. } = model.options.clone();
        let mut character = match model.convert() {
            Err(error) if error.kind() == ErrorKind::Rig => return Ok(row.refused(&error)),
            converted => converted?,
        };
        if !self.settings.clips.is_empty() {
            let baked = motion::retarget(&self.settings.clips, &character, &self.set.retarget)?;
            row.penetration = baked.clips.into_iter().filter_map(|clip| Some((clip.name, clip.penetration?))).collect();
            character = baked.character;
            character.warnings.extend(baked.warnings);
        }
        character = self.settings.grips.iter().fold(character, |character, grips| grips.mount(character));
        if job.target.simplify == Some(true) && optimize.triangles.is_none() {
            let message = "`simplify` does nothing without a budget: give the set or the model `triangles`";
            character.warnings.push(Warning::new(WarningKind::Ignored, "simplify", message));
        }
        row.optimized = character.optimize(&optimize)?;
        character.warnings.extend(row.optimized.iter_mut().flat_map(|done| done.warnings.drain(..)));
        match self.guard.check(&job.output()) {
            Ok(_) => {
                let losses = character.export(job.output(), &export)?;
                character.warnings.extend(losses);
            }
            // A shell's `*.glb` names what `auto` wrote too.
            Err(_)
                if read(&job.output()).is_ok_and(|old| character.to_bytes(&export).is_ok_and(|new| old == new.0)) => {}
            Err(error) => return Err(error.next("move that file, or give -o another folder")),
        }
        Ok(row.converted(&character))
    }

    fn open(&self, job: &Job, own: Option<PathBuf>) -> Result<Model> {
        let opener = self.settings.opener.with(self.options(job));
        let loaded = merge::load(&job.sources, &opener)?;
        let mut companions = Companions::of(&job.sources[0].path);
        if let Some((path, shared)) = &self.settings.avatar {
            match shared.fitted_to(&loaded.decoded.scene) {
                Ok(avatar) => {
                    let other =
                        own.iter().filter(|own| !read_avatar(own).is_ok_and(|own| own.gives_the_same_as(shared)));
                    let overridden = self.edited(&other.cloned().collect::<Vec<_>>(), job);
                    companions.warnings.extend(overridden.iter().map(|own| outranked(own, path)));
                    companions.avatar = Some((path.clone(), avatar));
                }
                Err(bone) => {
                    let message = format!("{} is not applied, since the model has no bone {bone:?}", path.display());
                    companions.warnings.push(Warning::new(WarningKind::Ignored, SHARED_AVATAR, message));
                }
            }
        }
        if let Some(own) = own.filter(|_| companions.avatar.is_none()) {
            companions.avatar = Some((own.clone(), read_avatar(&own)?));
        }
        opener.map(loaded, companions)
    }

    /// A lost texture is looked for by its name, so any new image near the model may be the one.
    fn images_near(&self, job: &Job) -> u64 {
        let sheet = self.cache.folder.join(SHEET_FILE);
        let folders =
            [folder_of(&job.sources[0].path)].into_iter().chain(self.set.options.assets.iter().map(|it| &**it));
        let listings = &self.settings.opener.listings;
        let of = |folder: &Path| *self.images.get(folder.into(), || stamp::image_names(folder, &sheet, listings));
        stamp::digest(&folders.map(of).collect::<Vec<_>>())
    }
}

/// The subject of the warning that the shared avatar does not fit a model.
const SHARED_AVATAR: &str = "--avatar";

fn refuses_shared(row: &Row) -> bool {
    row.warnings.iter().any(|warning| warning.subject == SHARED_AVATAR)
}
