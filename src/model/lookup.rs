//! Finding a model's avatar, and an avatar's model.

use super::Options;
use crate::avatar::Avatar;
use crate::output::{folder_of, relative_to, same_file};
use crate::{Error, Result, Warning, WarningKind};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

const MODEL_EXTENSIONS: [&str; 6] = ["fbx", "glb", "gltf", "vrm", "vrma", "bvh"];

/// A model's file, and the avatar that goes with it.
pub(crate) struct Paired {
    pub source: PathBuf,
    pub avatar: Option<(PathBuf, Avatar)>,
    pub warnings: Vec<Warning>,
}

pub(crate) fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["yaml", "yml"].iter().any(|yaml| extension.eq_ignore_ascii_case(yaml)))
}

/// As `hero.avatar.yaml` is.
pub(crate) fn is_named_avatar(path: &Path) -> bool {
    is_yaml(path) && Some(avatar_stem(path)) != path.file_stem()
}

pub(crate) fn is_model(path: &Path) -> bool {
    path.extension().is_some_and(|extension| MODEL_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// `path` is a model or an avatar.
pub(crate) fn pair(path: &Path, options: &Options) -> Result<Paired> {
    let mut paired = Paired { source: path.to_owned(), avatar: None, warnings: Vec::new() };
    if is_yaml(path) {
        let avatar = if options.remap { Avatar::skim(path) } else { Avatar::read(path)? };
        paired.source = source_of(path, &avatar)?;
        paired.avatar = (!options.remap).then(|| (path.to_owned(), avatar));
    } else if let Some(given) = &options.avatar {
        paired.avatar = Some((given.clone(), Avatar::read(given)?));
    } else if !options.remap && path.exists() {
        for place in places(path, options).into_iter().filter(|place| place.exists()) {
            paired.consider(place)?;
        }
        if paired.avatar.as_ref().is_some_and(|(used, _)| avatar_stem(used) == stems(path)[1]) {
            // Its own avatar has the longer name because another model has the shorter, which is no news.
            paired.warnings.clear();
        }
    }
    Ok(paired)
}

impl Paired {
    /// Takes the avatar at `place` if it is the model's first, and says so if it is passed over.
    fn consider(&mut self, place: PathBuf) -> Result<()> {
        let skimmed = Avatar::skim(&place);
        let why = match (other_source(&skimmed, &self.source), &self.avatar) {
            (None, None) => {
                self.avatar = Some((place.clone(), Avatar::read(&place)?));
                return Ok(());
            }
            (None, Some((_, used))) if Avatar::read(&place).is_ok_and(|other| other.gives_the_same_as(used)) => {
                return Ok(());
            }
            (None, Some((used, _))) => format!("{} comes first, and the two differ", used.display()),
            (Some(_), Some(_)) => return Ok(()),
            // The two files were renamed together, and converting would pass over the edits.
            (Some(other), None) if !other.exists() && other.file_stem() != self.source.file_stem() => {
                let name = self.source.file_name().unwrap_or_default().display();
                let next = format!("if it is the avatar of {name}, correct its `source`; if not, delete or move it");
                return Err(Error::file(format!("its source, {}, does not exist", other.display()))
                    .next(next)
                    .in_file(&place));
            }
            (Some(other), None) => {
                format!("it belongs to another model, {}", relative_to(Path::new("."), other).display())
            }
        };
        let message = format!("{} is not used, since {why}", place.display());
        self.warnings.push(Warning::new(WarningKind::Ignored, place.to_string_lossy(), message));
        Ok(())
    }
}

/// The avatar's source, if that is not `model`. A source of the model's name that is gone is the model, moved.
pub(crate) fn other_source<'a>(avatar: &'a Avatar, model: &Path) -> Option<&'a Path> {
    let same_name =
        |source: &Path| source.file_name().zip(model.file_name()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
    avatar.source.as_deref().filter(|source| !same_file(source, model) && (source.exists() || !same_name(source)))
}

/// Where the model's avatar may be, the likeliest first.
pub(crate) fn places(model: &Path, options: &Options) -> Vec<PathBuf> {
    let beside = model.parent().unwrap_or(Path::new(""));
    let other = options.output_folder.as_deref().filter(|folder| !same_file(folder, folder_of(model)));
    other
        .into_iter()
        .chain([beside])
        .flat_map(|folder| {
            [AVATAR_ENDING, ".avatar.yml"].map(|ending| stems(model).map(|stem| named(folder, stem, ending)))
        })
        .flatten()
        .collect()
}

pub(crate) const AVATAR_ENDING: &str = ".avatar.yaml";
pub(crate) const OUTPUT_ENDING: &str = ".rig.glb";

/// What a model's outputs are named after: `hero`, or `hero.glb` where `hero` is another model's.
pub(crate) fn stems(model: &Path) -> [&OsStr; 2] {
    [model.file_stem(), model.file_name()].map(Option::unwrap_or_default)
}

pub(crate) fn named(folder: &Path, stem: &OsStr, ending: &str) -> PathBuf {
    folder.join(OsString::from_iter([stem, OsStr::new(ending)]))
}

/// The name of an avatar file, less its ending.
pub(crate) fn avatar_stem(path: &Path) -> &OsStr {
    let stem = Path::new(path.file_stem().unwrap_or_default());
    let is_marked = stem.extension().is_some_and(|mark| mark.eq_ignore_ascii_case("avatar"));
    stem.file_stem().filter(|_| is_marked).unwrap_or(stem.as_os_str())
}

pub(crate) fn source_of(path: &Path, avatar: &Avatar) -> Result<PathBuf> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let Some(source) = &avatar.source else {
        let beside = MODEL_EXTENSIONS.map(|extension| named(folder, avatar_stem(path), &format!(".{extension}")));
        return match &beside.into_iter().filter(|model| model.is_file()).collect::<Vec<_>>()[..] {
            [only] => Ok(only.clone()),
            _ => Err(Error::file("`source` is missing").next("add a line like `source: hero.fbx`").in_file(path)),
        };
    };
    // A path from another computer, or in another case, still names the file beside the avatar.
    let beside = || {
        let mut entries = std::fs::read_dir(folder_of(path)).ok()?.flatten().map(|entry| entry.file_name());
        entries
            .find(|name| source.file_name().is_some_and(|wanted| name.eq_ignore_ascii_case(wanted)))
            .map(|name| folder.join(name))
    };
    let gone = || {
        Error::file(format!("its source, {}, does not exist", source.display()))
            .next("correct `source`, which is relative to this file")
            .in_file(path)
    };
    source.exists().then(|| source.clone()).or_else(beside).ok_or_else(gone)
}
