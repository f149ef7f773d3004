//! The main job: a model in, its avatar and its converted file out.

use super::avatar_file::{NewAvatar, is_source, named_source, source_text};
use super::names::{AVATAR_ENDING, avatar_stem, is_model, is_yaml, named, output_ending, stems};
use super::opener::Opener;
use super::paths::{folder_of, same_file};
use super::read::is_artists_rig;
use super::write::Guard;
use crate::optimize::OptimizeReport;
use crate::{Character, Error, Model, Options, Report, Result, Warning, WarningKind, yaml};
use std::path::{Path, PathBuf};

/// What [`auto`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Auto {
    /// The chips, the avatar's path and every warning.
    pub report: Report,
    /// Whether the avatar file was written now. One that exists is used, and keeps its edits.
    pub wrote_avatar: bool,
    /// Whether an avatar that existed has gained the joints that [`Options::rig`], `repair` or `fingers` fitted.
    pub added_joints: bool,
    /// Whether an avatar that existed has gained the key `face`, for [`Options::face`].
    pub added_face: bool,
    /// The converted file and what is in it; `None` if the report needs a person.
    pub converted: Option<(PathBuf, Character)>,
    /// What [`Options::optimize`] has saved and cost, if it asked for anything. Its warnings are in the report.
    pub optimized: Option<OptimizeReport>,
}

/// Maps a model, writes `<stem>.avatar.yaml` unless it has an avatar, and writes `<stem>.rig.glb` unless it needs a
/// person. Both go in [`Options::output_folder`], or else beside `path`, which may be a model or an avatar.
/// [`Options::export`] may give the output another format, and so another ending.
pub fn auto(path: impl AsRef<Path>, options: &Options) -> Result<Auto> {
    let path = path.as_ref();
    if let Some(folder) = options.output_folder.as_ref().filter(|folder| is_model(folder) && !folder.is_dir()) {
        return Err(Error::usage("auto writes in a folder")
            .next("give -o a folder, or use `rigmap convert`")
            .in_file(folder));
    }
    let opener = Opener::new(options);
    let folder = opener.options.output_folder.as_deref().or(path.parent()).unwrap_or(Path::new(""));
    match finish(opener.model(path)?, path, folder)? {
        Ok(done) => Ok(done),
        // The output must come from the avatar that is there.
        Err(_) => finish(Model::open(path, options)?, path, folder)?.map_err(|avatar| avatar.in_the_way()),
    }
}

/// The inner error is the guess, if someone else has saved an avatar in its place since the model was opened.
fn finish(mut model: Model, path: &Path, folder: &Path) -> Result<Result<Auto, NewAvatar>> {
    let (stem, place) = match is_yaml(path) {
        true => (avatar_stem(path).to_owned(), path.to_owned()),
        false => free_stem(folder, &model.report.source, model.report.avatar.as_deref())?,
    };
    let (guard, height) = (Guard::new(&model.inputs), model.options.height);
    // Joints that were fitted to other parts than the avatar's would be wrong on the next run.
    let new_joints = if store_parts(&mut model) { NewAvatar::with_joints(&mut model)? } else { None };
    // At once, so that no edit that is saved during the conversion is lost.
    let added_joints = new_joints.map(|avatar| avatar.save(&guard)).transpose()?.is_some();
    let added_face = NewAvatar::with_face(&model)?.map(|avatar| avatar.save(&guard)).transpose()?.is_some();
    model.report.warnings.extend(unsaved_atlas(&model));
    let new_avatar = model.report.avatar.is_none().then(|| NewAvatar::of(&mut model, &place, height).and_face(&model));
    let new_avatar = new_avatar.transpose()?;
    let (mut report, mut converted, mut optimized) = (model.report.clone(), None, None);
    if !report.needs_person() {
        let Options { optimize, export, .. } = model.options.clone();
        let output = named(folder, &stem, &output_ending(export.resolved_format()));
        if is_artists_rig(&output) {
            let error = Error::usage("the output would replace a model that another tool made");
            return Err(error.next("move it, or choose another folder with -o").in_file(&output));
        }
        let mut character = model.convert()?;
        optimized = character.optimize(&optimize)?;
        character.warnings.extend(optimized.iter_mut().flat_map(|done| done.warnings.drain(..)));
        let losses = character.export(&output, &export)?;
        character.warnings.extend(losses);
        report.warnings.clone_from(&character.warnings);
        converted = Some((output, character));
    }
    let done = Auto { report, wrote_avatar: new_avatar.is_some(), added_joints, added_face, converted, optimized };
    // Last, so that a model that turns out to be damaged leaves nothing behind.
    match new_avatar {
        Some(avatar) if !avatar.save(&guard)? => Ok(Err(avatar)),
        _ => Ok(Ok(done)),
    }
}

/// A new avatar takes the options' choice of parts. One that exists is not changed, so a warning gives its new lines.
/// Says whether the avatar has that choice then.
fn store_parts(model: &mut Model) -> bool {
    let Model { avatar, options, report, .. } = model;
    let old = [avatar.exclude.clone(), avatar.include.clone()];
    avatar.include.retain(|pattern| !options.exclude.contains(pattern));
    let mut lines = Vec::new();
    let lists =
        [("exclude", &mut avatar.exclude, &options.exclude), ("include", &mut avatar.include, &options.include)];
    for ((key, stored, given), old) in lists.into_iter().zip(old) {
        stored.extend(given.iter().filter(|pattern| !stored.contains(pattern)).cloned().collect::<Vec<_>>());
        lines.extend((*stored != old).then(|| format!("`{}`", yaml::list_entry(key, stored))));
    }
    if let Some(path) = report.avatar.as_ref().filter(|_| !lines.is_empty()) {
        let message = format!(
            "this choice of parts holds for this run only, since {} is not changed; to keep it, write there: {}",
            path.display(),
            lines.join(" and ")
        );
        report.warnings.push(Warning::new(WarningKind::Ignored, path.to_string_lossy(), message));
        return false;
    }
    true
}

/// An avatar's `face` is a person's work, and is not changed.
fn unsaved_atlas(Model { avatar, options, report, .. }: &Model) -> Option<Warning> {
    let (path, given, own) = (report.avatar.as_ref()?, options.atlas.as_ref()?, &avatar.face.as_ref()?.atlas);
    let message = format!(
        "this atlas holds for this run only, since {} is not changed; to keep it, write under `face` there: `atlas: {}`",
        path.display(),
        yaml::quote(&source_text(path, given))
    );
    let is_saved = own.as_ref().is_some_and(|own| same_file(&own.path, given));
    (!is_saved).then(|| Warning::new(WarningKind::Ignored, path.to_string_lossy(), message))
}

/// The first stem whose avatar, and so whose output, is not another model's. `used` is the model's avatar.
pub(super) fn free_stem(folder: &Path, model: &Path, used: Option<&Path>) -> Result<(std::ffi::OsString, PathBuf)> {
    let stems = stems(model).map(|stem| (stem.to_owned(), named(folder, stem, AVATAR_ENDING)));
    let is_its_own = |place: &Path| match named_source(place) {
        _ if used.is_some_and(|used| same_file(used, place)) => true,
        Some(source) => is_source(&source, model),
        None => place.exists() && !has_namesake(model),
    };
    let found = stems.iter().find(|stem| is_its_own(&stem.1)).or_else(|| stems.iter().find(|stem| !stem.1.exists()));
    let taken =
        || Error::usage("this avatar belongs to another model of the same name").next("choose another folder with -o");
    found.cloned().ok_or_else(|| taken().in_file(&stems[0].1))
}

/// Whether another model beside it has its stem, as `hero.fbx` has `hero.glb`'s.
fn has_namesake(model: &Path) -> bool {
    let mut others = std::fs::read_dir(folder_of(model)).into_iter().flatten().flatten().map(|entry| entry.path());
    others.any(|other| is_model(&other) && other.file_stem() == model.file_stem() && !same_file(&other, model))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_avatar_that_is_saved_after_the_model_was_opened_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let (path, avatar) = (folder.path().join("hero.glb"), folder.path().join("hero.avatar.yaml"));
        crate::testing::Rig::human().scene().write(&path).unwrap();
        let model = Model::open(&path, &Options::default()).unwrap();
        std::fs::write(&avatar, "slots: {Hips: Hips}").unwrap();
        assert!(finish(model, &path, folder.path()).unwrap().is_err());
        assert_eq!(std::fs::read_to_string(&avatar).unwrap(), "slots: {Hips: Hips}");
    }
}
