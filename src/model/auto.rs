//! The main job: a model in, its avatar and its converted file out.

use super::lookup::{self, AVATAR_ENDING, OUTPUT_ENDING, named};
use super::{Model, Options, Report};
use crate::avatar::Avatar;
use crate::output::{self, folder_of, same_file};
use crate::{Character, Error, Result};
use std::path::{Path, PathBuf};

/// What [`auto`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Auto {
    /// The chips, the avatar's path and every warning.
    pub report: Report,
    /// Whether the avatar file was written now. One that exists is used and left as it is.
    pub wrote_avatar: bool,
    /// The converted file and what is in it; `None` if the report needs a person.
    pub converted: Option<(PathBuf, Character)>,
}

/// Maps a model, writes `<stem>.avatar.yaml` unless it has an avatar, and writes `<stem>.rig.glb` unless it needs a
/// person. Both go in [`Options::output_folder`], or else beside `path`, which may be a model or an avatar.
pub fn auto(path: impl AsRef<Path>, options: &Options) -> Result<Auto> {
    let path = path.as_ref();
    if let Some(folder) = options.output_folder.as_ref().filter(|folder| lookup::is_model(folder) && !folder.is_dir()) {
        return Err(Error::usage("auto writes in a folder")
            .next("give -o a folder, or use `rigmap convert`")
            .in_file(folder));
    }
    let mut model = Model::open(path, options)?;
    let folder = options.output_folder.as_deref().or(path.parent()).unwrap_or(Path::new(""));
    let (stem, avatar) = match &model.report.avatar {
        _ if lookup::is_yaml(path) => (lookup::avatar_stem(path).to_owned(), path.to_owned()),
        _ => free_stem(folder, &model.report)?,
    };
    let text = model.report.avatar.is_none().then(|| model.avatar_text(&avatar, options.height));
    let (mut report, mut converted) = (model.report.clone(), None);
    if !report.needs_person() {
        let (output, character) = (named(folder, &stem, OUTPUT_ENDING), model.convert()?);
        character.write(&output)?;
        report.warnings.clone_from(&character.warnings);
        converted = Some((output, character));
    }
    // Last, so that a model that turns out to be damaged leaves nothing behind.
    text.iter().try_for_each(|text| output::write(&avatar, text.as_bytes()))?;
    Ok(Auto { report, wrote_avatar: text.is_some(), converted })
}

/// The first stem whose avatar, and so whose output, is not another model's.
fn free_stem(folder: &Path, report: &Report) -> Result<(std::ffi::OsString, PathBuf)> {
    let stems = lookup::stems(&report.source).map(|stem| (stem.to_owned(), named(folder, stem, AVATAR_ENDING)));
    let is_its_own = |place: &Path| match Avatar::skim(place) {
        _ if report.avatar.as_ref().is_some_and(|used| same_file(used, place)) => true,
        avatar @ Avatar { source: Some(_), .. } => lookup::other_source(&avatar, &report.source).is_none(),
        _ => place.exists() && !has_namesake(&report.source),
    };
    let found = stems.iter().find(|stem| is_its_own(&stem.1)).or_else(|| stems.iter().find(|stem| !stem.1.exists()));
    let taken =
        || Error::usage("this avatar belongs to another model of the same name").next("choose another folder with -o");
    found.cloned().ok_or_else(|| taken().in_file(&stems[0].1))
}

/// Whether another model beside it has its stem, as `hero.fbx` has `hero.glb`'s.
fn has_namesake(model: &Path) -> bool {
    let mut others = std::fs::read_dir(folder_of(model)).into_iter().flatten().flatten().map(|entry| entry.path());
    others.any(|other| lookup::is_model(&other) && other.file_stem() == model.file_stem() && !same_file(&other, model))
}
