//! What every model of a set has in common, read once: the shared avatar, the clips and the options.

use super::Set;
use super::stamp::{content, digest};
use crate::avatar::{Avatar, Profile};
use crate::motion::{ClipOptions, Selection, gather};
use crate::{Character, Error, Options, Result, Warning};
use std::path::{Path, PathBuf};

pub(super) struct Recipe {
    pub avatar: Option<(PathBuf, Avatar)>,
    pub clips: Vec<Character>,
    /// It changes when any of it does, or rigmap's version.
    pub digest: u64,
}

impl Recipe {
    /// A fault here would fail every model, so it fails the run.
    pub fn new(set: &Set, warnings: &mut Vec<Warning>) -> Result<Self> {
        let Options { profiles, assets, avatar, influences, bind, names, .. } = &set.options;
        if let Some(folder) = assets.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::file("there is no such folder").next("check the path of the assets").in_file(folder));
        }
        profiles.iter().try_for_each(|path| Profile::read(path).map(drop))?;
        let avatar = avatar.as_ref().map(|path| Ok::<_, Error>((path.clone(), Avatar::read(path)?))).transpose()?;
        let (profiles, assets) = (profiles.clone(), assets.clone());
        let reading = Options { profiles, assets, output_folder: set.output.clone(), ..Options::default() };
        let mut clips = Vec::new();
        for path in &set.clips {
            let opened = gather(&[path], &Selection::default(), &ClipOptions::default(), &reading)?;
            let about = |warning: &Warning| format!("{}: {}", path.display(), warning.message);
            for warning in opened.iter().flat_map(Character::warnings) {
                let warning = Warning { message: about(warning), ..warning.clone() };
                warnings.extend(Some(warning).filter(|warning| !warnings.contains(warning)));
            }
            clips.extend(opened);
        }
        let shared = avatar.iter().flat_map(|(path, avatar)| [Some(path), avatar.reference.as_ref()]).flatten();
        let files = reading.profiles.iter().chain(shared).chain(clips.iter().flat_map(|clips| &clips.inputs));
        let contents: Vec<_> = files.map(|file| content(file)).collect();
        let baking =
            (!clips.is_empty()).then(|| (clips.iter().map(Character::name).collect::<Vec<_>>(), &set.retarget));
        let assets: Vec<_> = reading.assets.iter().map(|folder| folder.canonicalize().ok()).collect();
        let digest = digest(&(env!("CARGO_PKG_VERSION"), contents, assets, influences, bind, names, baking));
        Ok(Self { avatar, clips, digest })
    }

    /// The files of clips that have no body. They may lie among the models, and are none.
    pub fn clips_alone(&self) -> Vec<&Path> {
        let bodiless = self.clips.iter().filter(|clips| clips.scene.parts.is_empty());
        bodiless.filter_map(|clips| clips.inputs.first()).map(PathBuf::as_path).collect()
    }
}
