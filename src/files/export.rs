//! Writing scenes, characters and packs.

use super::names::has_extension;
use super::read::read;
use super::write::{Existing, Guard};
use crate::export::{Encoded, Engine, ExportOptions, Format, godot};
use crate::motion::Pack;
use crate::text::{UniqueNames, file_stem};
use crate::{Character, Error, Result, Scene, Warning, WarningKind};
use std::path::{Path, PathBuf};

impl Guard {
    /// Writes glTF: text if `path` ends in `.gltf`, else binary.
    fn write_gltf(&self, scene: &Scene, path: &Path) -> Result<()> {
        let format = Format::of_file(path).filter(|&format| format == Format::Gltf);
        let options = ExportOptions { format, ..ExportOptions::default() };
        self.write_scene(scene, path, &options, Existing::Replace, &mut Vec::new()).map(drop)
    }

    /// `scene` is ready for these options. The result is as for [`Self::write_with`].
    pub fn write_scene(
        &self,
        scene: &Scene,
        path: &Path,
        options: &ExportOptions,
        existing: Existing,
        warnings: &mut Vec<Warning>,
    ) -> Result<bool> {
        let encoded = Encoded::new(scene, options, warnings).map_err(|error| error.in_file(path))?;
        if options.engine == Some(Engine::Godot) {
            // These come first, since an open editor imports a new file at once.
            self.check(path)?;
            warnings.extend(self.write_for_godot(scene, path)?);
        }
        self.write_with(path, existing, |out| encoded.write(out))
    }

    /// Godot keeps the file's id and a person's settings in the `.import` file, so one that is there stays.
    fn write_for_godot(&self, scene: &Scene, path: &Path) -> Result<Option<Warning>> {
        let (settings, [script, place]) = (godot::ImportSettings::of(scene), godot_files(path));
        let write =
            |path: &Path, text: &str| self.write_with(path, Existing::Keep, |out| out.write_all(text.as_bytes()));
        write(&script, godot::SCRIPT)?;
        if write(&place, &settings.to_text())? {
            return Ok(None);
        }
        let missing = settings.missing_from(&String::from_utf8_lossy(&read(&place)?));
        let message = format!(
            "{} is kept as it is, and lacks {}: set that in Godot, or delete the file and run again",
            place.display(),
            missing.join(", ")
        );
        Ok((!missing.is_empty()).then(|| Warning::new(WarningKind::Ignored, place.to_string_lossy(), message)))
    }

    /// `scene_for` is [`Character::scene_for`] or its twin.
    fn export<'a>(
        &self,
        path: &Path,
        options: &ExportOptions,
        scene_for: impl FnOnce(&ExportOptions, &mut Vec<Warning>) -> Result<std::borrow::Cow<'a, Scene>>,
    ) -> Result<Vec<Warning>> {
        let (options, mut warnings) = (options.for_file(path)?, Vec::new());
        let scene = scene_for(&options, &mut warnings).map_err(|error| error.in_file(path))?;
        self.write_scene(&scene, path, &options, Existing::Replace, &mut warnings)?;
        Ok(warnings)
    }
}

/// The script and the settings that lie beside an output for Godot.
pub(crate) fn godot_files(output: &Path) -> [PathBuf; 2] {
    let settings = std::ffi::OsString::from_iter([output.as_os_str(), ".import".as_ref()]);
    [output.with_file_name(godot::SCRIPT_NAME), settings.into()]
}

impl Scene {
    /// Writes glTF, whole or not at all: text if `path` ends in `.gltf`, else binary.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        Guard::default().write_gltf(self, path.as_ref())
    }

    /// As [`Character::export`], for what [`crate::Model::keep_skeleton`] gives. That cannot be a VRM.
    pub fn export(&self, path: impl AsRef<Path>, options: &ExportOptions) -> Result<Vec<Warning>> {
        Guard::default().export(path.as_ref(), options, |options, warnings| self.scene_for(options, warnings))
    }
}

impl Character {
    /// Writes glTF, whole or not at all and never over an input: text if `path` ends in `.gltf`, else binary.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        Guard::new(&self.inputs).write_gltf(&self.named_scene(), path.as_ref())
    }

    /// Writes the format that `path` ends in, whole or not at all and never over an input. For Godot it also writes
    /// `<path>.import` and `rigmap_import.gd`, unless they are there.
    ///
    /// Returns what the format or the engine has no place for.
    pub fn export(&self, path: impl AsRef<Path>, options: &ExportOptions) -> Result<Vec<Warning>> {
        Guard::new(&self.inputs).export(path.as_ref(), options, |options, warnings| self.scene_for(options, warnings))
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
            guard.write_gltf(&animation, path)?;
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
