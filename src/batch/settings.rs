//! What every model of a set has in common, read once: the shared avatar, the clips, the props and the options.

use super::cache::REVISION;
use super::set::Set;
use super::stamp::{content, digest};
use crate::author::Grips;
use crate::avatar::Avatar;
use crate::avatar::face::Atlas;
use crate::files::avatar_file::read_avatar;
use crate::files::listings::Depth;
use crate::files::names::is_named_avatar;
use crate::files::read::read;
use crate::motion::{ClipOptions, Selection};
use crate::{Character, Error, Opener, Options, Result, Warning};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::Xxh3;

pub(super) struct Settings {
    pub opener: Opener,
    pub avatar: Option<(PathBuf, Avatar)>,
    pub clips: Vec<Character>,
    pub grips: Option<Grips>,
    /// It changes when any of it does, or rigmap's version.
    pub digest: u64,
}

impl Settings {
    /// A fault here would fail every model, so it fails the run.
    pub fn new(set: &Set, output: &Path, warnings: &mut Vec<Warning>) -> Result<Self> {
        let Options { profiles, assets, avatar, influences, bind, names, textures, rig, repair, fingers, .. } =
            &set.options;
        let options = Options { output_folder: Some(output.to_owned()), ..set.options.clone() };
        let opener = Opener { depth: Depth::Batch, ..Opener::new(&options) };
        opener.check_assets().map_err(|error| error.next("check the path of the assets"))?;
        opener.profiles()?;
        set.options.optimize.check()?;
        set.options.export.check_with(&set.options.optimize)?;
        let avatar = avatar.as_ref().map(|path| read_avatar(path).map(|avatar| (path.clone(), avatar))).transpose()?;
        if let Some((path, _)) = avatar.as_ref().filter(|(_, avatar)| avatar.lists_joints()) {
            let error = Error::usage("this avatar has `joints`, which are places in one model and fit no other");
            return Err(error.next("take them out of the avatar that the set shares").in_file(path));
        }
        let for_clips = opener.with(Options {
            profiles: profiles.clone(),
            assets: assets.clone(),
            textures: false,
            ..Options::default()
        });
        let (mut clips, mut said) = (Vec::new(), HashSet::new());
        for path in &set.clips {
            let opened = for_clips.gather(&[path], &Selection::default(), &ClipOptions::default())?;
            for warning in opened.iter().flat_map(Character::warnings) {
                let warning =
                    Warning { message: format!("{}: {}", path.display(), warning.message), ..warning.clone() };
                warnings.extend(said.insert(warning.clone()).then_some(warning));
            }
            clips.extend(opened);
        }
        let grips = set.grips.as_ref().map(|path| Grips::open(path, &options)).transpose()?;
        warnings.extend(grips.iter().flat_map(Grips::warnings).cloned());
        let (face, atlas) = (set.options.face, &set.options.atlas);
        atlas.iter().try_for_each(|path| Atlas::at(path.clone()).read(read))?;
        let added: Vec<_> = grips.iter().flat_map(Grips::inputs).chain(atlas).map(|file| content(file)).collect();
        let shared = avatar.iter().flat_map(|(path, avatar)| [Some(path), avatar.reference.as_ref()]).flatten();
        // A clip file's avatar counts by what it gives, since the first run may write one that changes nothing.
        let clip_files = clips.iter().flat_map(|clips| &clips.inputs).filter(|file| !is_named_avatar(file));
        let contents: Vec<_> = profiles.iter().chain(shared).chain(clip_files).map(|file| content(file)).collect();
        let baking = (!clips.is_empty()).then(|| (clips.iter().map(motion_digest).collect::<Vec<_>>(), &set.retarget));
        let assets: Vec<_> = assets.iter().map(|folder| folder.canonicalize().ok()).collect();
        let version = (env!("CARGO_PKG_VERSION"), REVISION);
        let digest = digest(&(
            version,
            contents,
            assets,
            influences,
            bind,
            names,
            textures,
            baking,
            [rig, repair, fingers, &face],
            added,
        ));
        Ok(Self { opener, avatar, clips, grips, digest })
    }

    /// The files of clips that have no body. They may lie among the models, and are none.
    pub fn clips_alone(&self) -> Vec<&Path> {
        let bodiless = self.clips.iter().filter(|clips| clips.scene.parts.is_empty());
        bodiless.filter_map(|clips| clips.inputs.first()).map(PathBuf::as_path).collect()
    }
}

/// Of a character's skeleton and keys.
fn motion_digest(character: &Character) -> u64 {
    let mut hasher = Xxh3::with_seed(digest(&(character.name(), &character.scene.nodes)));
    for tracks in character.scene.clips.iter().flat_map(|clip| &clip.nodes) {
        let vectors = tracks.translation.iter().chain(&tracks.scale).flat_map(|track| &track.values);
        let rotations = tracks.rotation.iter().flat_map(|track| &track.values);
        let numbers = vectors.flat_map(|vector| vector.to_array()).chain(rotations.flat_map(|it| it.to_array()));
        numbers.for_each(|number| hasher.update(&number.to_le_bytes()));
    }
    hasher.digest()
}
