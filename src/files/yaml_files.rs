//! Opening casts, pose files, grips and names.

use super::opener::Opener;
use super::paths::folder_of;
use super::read::{read, read_yaml};
use crate::author::{Figure, Grips, bake_poses, read_cast, read_grips};
use crate::avatar::face::Atlas;
use crate::{Character, Names, Options, Result};
use std::path::Path;

/// Reads the figures of a cast file, in its order. No two have the same [`Figure::file_name`].
pub fn open_cast(path: impl AsRef<Path>) -> Result<Vec<Figure>> {
    let path = path.as_ref();
    let mut figures = read_yaml(path, |top| read_cast(top, folder_of(path)))?;
    figures.iter_mut().filter_map(|figure| figure.face.as_mut()).try_for_each(|face| face.read_atlas(read))?;
    Ok(figures)
}

impl Figure {
    /// Gives it a face, unless its cast says `face: false`. `atlas` is as [`Options::atlas`], for a face that has none.
    pub fn add_face(&mut self, atlas: Option<&Path>) -> Result<()> {
        if self.has_no_face {
            return Ok(());
        }
        let face = self.face.get_or_insert_default();
        face.atlas = face.atlas.take().or(atlas.map(|path| Atlas::at(path.into())));
        face.read_atlas(read)
    }
}

/// Bakes a pose file. The result has no mesh and its hips are 1 m high, so it plays on any character as a pack does.
pub fn open_poses(path: impl AsRef<Path>) -> Result<Character> {
    let path = path.as_ref();
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut character = read_yaml(path, |top| bake_poses(&name, top))?;
    character.inputs.push(path.to_owned());
    Ok(character)
}

impl Grips {
    /// Reads the file and the props that it names.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        let grips = read_yaml(path, |top| read_grips(top, folder_of(path), Path::is_file))?;
        // The other options are about the character.
        let Options { assets, output_folder, textures, .. } = options.clone();
        let opener = Opener::new(&Options { assets, output_folder, textures, ..Options::default() });
        Self::new(path, grips, |prop| opener.model(prop))
    }
}

impl Names {
    /// `mixamo`, `unity`, `unreal`, `vrm`, `blender`, or the path of a YAML file of names.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self> {
        let path = name_or_path.as_ref();
        let word = path.to_string_lossy();
        match Self::built_in(&word) {
            Err(_) if path.exists() || word.contains(['.', '/', '\\']) => read_yaml(path, Self::from_yaml),
            built_in => built_in,
        }
    }
}
