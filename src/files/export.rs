//! Writing scenes, characters and packs.

use super::names::has_extension;
use super::write::{Existing, Guard};
use crate::formats::Encoder;
use crate::motion::Pack;
use crate::text::{UniqueNames, file_stem};
use crate::{Character, Error, Result, Scene, Warning};
use std::path::{Path, PathBuf};

impl Guard {
    /// Writes glTF: text if `path` ends in `.gltf`, else binary. The result is as for [`Self::write_with`].
    pub fn write_scene(&self, scene: &Scene, path: &Path, existing: Existing) -> Result<bool> {
        let encoder = Encoder::new(scene).map_err(|error| error.in_file(path))?;
        let as_text = has_extension(path, &["gltf"]);
        self.write_with(path, existing, |out| if as_text { encoder.write_gltf(out) } else { encoder.write_glb(out) })
    }
}

impl Scene {
    /// Writes glTF, whole or not at all: text if `path` ends in `.gltf`, else binary.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        Guard::default().write_scene(self, path.as_ref(), Existing::Replace).map(drop)
    }
}

impl Character {
    /// Writes glTF, whole or not at all and never over an input: text if `path` ends in `.gltf`, else binary.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        Guard::new(&self.inputs).write_scene(&self.named_scene(), path.as_ref(), Existing::Replace).map(drop)
    }
}

impl Pack {
    /// Writes glTF with 16-bit rotations, whole or not at all and never over an input.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        self.character.write(path)
    }

    /// Writes each clip as `<its name>.vrma` in a folder. For a pack of one clip, `place` may be a `.vrma` file instead.
    ///
    /// Returns the files, and what the format has no place for.
    pub fn write_vrma(&self, place: impl AsRef<Path>) -> Result<(Vec<PathBuf>, Vec<Warning>)> {
        let (paths, guard) = (self.vrma_paths(place.as_ref())?, Guard::new(&self.character.inputs));
        paths.iter().try_for_each(|path| guard.check(path).map(drop))?;
        for (animation, path) in self.vrm_animations().zip(&paths) {
            guard.write_scene(&animation, path, Existing::Replace)?;
        }
        Ok((paths, self.vrma_losses()))
    }

    fn vrma_paths(&self, place: &Path) -> Result<Vec<PathBuf>> {
        let clips = &self.character.scene.clips;
        if !has_extension(place, &["vrma"]) {
            let mut stems = UniqueNames::new(str::to_lowercase);
            Ok(clips.iter().map(|clip| place.join(stems.claim(&file_stem(&clip.name)) + ".vrma")).collect())
        } else if clips.len() == 1 {
            Ok(vec![place.to_owned()])
        } else {
            let cause = format!("a VRM animation holds one clip, and there are {}", clips.len());
            Err(Error::usage(cause).next("give -o a folder, or choose one with --clip").in_file(place))
        }
    }
}
