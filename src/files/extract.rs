//! One animation-only file for each clip.

use super::paths::reachable;
use super::write::{Existing, Guard};
use crate::export::ExportOptions;
use crate::motion::{BareScenes, ClipOptions, Selection, bare_own_scenes, bare_scenes};
use crate::scene::{Clip, rounded};
use crate::text::{UniqueNames, file_stem};
use crate::{Character, Error, Model, Result, Warning, WarningKind};
use std::path::{Path, PathBuf};

/// What to do when a clip's file exists already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Taken {
    /// Fail, before any file is written.
    #[default]
    Refuse,
    /// Replace it, unless it is an input.
    Overwrite,
    /// Add `_1`, `_2` and so on to the new file's name.
    Unique,
}

/// How [`extract`] names its files, `<prefix><clip>.glb`, and writes them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExtractOptions {
    /// Put before each clip's name.
    pub prefix: String,
    /// What to do when a file exists already.
    pub taken: Taken,
    /// Their format, which gives their ending, and the program that they are for.
    pub export: ExportOptions,
}

/// What [`extract`] wrote.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Extracted {
    /// One for each clip, in order.
    pub clips: Vec<ExtractedClip>,
    /// What the files lack, or are called instead.
    pub warnings: Vec<Warning>,
}

/// One clip and its file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExtractedClip {
    /// The clip's name.
    pub name: String,
    /// Its length.
    pub seconds: f64,
    /// How many translations, rotations and scales it keys.
    pub channels: usize,
    /// The file that holds it.
    pub output: PathBuf,
}

/// Writes each clip of each source into a folder, with its source's skeleton, side bones included, and no mesh.
pub fn extract(clips: &[Character], folder: impl AsRef<Path>, options: &ExtractOptions) -> Result<Extracted> {
    let scenes = bare_scenes(clips, |bare, warnings| Ok(bare.scene_for(&options.export, warnings)?.into_owned()))?;
    write_each(scenes, folder.as_ref(), options)
}

/// As [`extract`], on each model's own bones, so it need be no humanoid. Its warnings include the models' own.
///
/// Of `edits`, only events, `looped`, `fps` and a trim in seconds may be set: the others need the shared skeleton.
pub fn extract_own(
    models: Vec<Model>,
    selection: &Selection,
    edits: &ClipOptions,
    folder: impl AsRef<Path>,
    options: &ExtractOptions,
) -> Result<Extracted> {
    let mut bare = bare_own_scenes(models, selection, edits)?;
    for (scene, _) in &mut bare.scenes {
        *scene = scene.scene_for(&options.export, &mut bare.warnings)?.into_owned();
    }
    write_each(bare, folder.as_ref(), options)
}

/// Every name is settled before any file is written.
fn write_each(
    BareScenes { scenes, warnings }: BareScenes,
    folder: &Path,
    options: &ExtractOptions,
) -> Result<Extracted> {
    let (folder, guard) = (reachable(folder), Guard::new(scenes.iter().flat_map(|(_, inputs)| inputs)));
    let mut done = Extracted { clips: Vec::new(), warnings };
    let mut stems = UniqueNames::new(str::to_lowercase);
    for clip in scenes.iter().flat_map(|(scene, _)| &scene.clips) {
        let output = free_path(clip, &folder, options, &mut stems, &mut done.warnings)?;
        guard.check(&output)?;
        let (name, seconds, channels) = (clip.name.clone(), rounded(clip.duration, 4), clip.channels().count());
        done.clips.push(ExtractedClip { name, seconds, channels, output });
    }
    let existing = if options.taken == Taken::Overwrite { Existing::Replace } else { Existing::Keep };
    let mut planned = done.clips.iter();
    for (mut scene, _) in scenes {
        for (clip, planned) in std::mem::take(&mut scene.clips).into_iter().zip(&mut planned) {
            scene.clips = vec![clip];
            if !guard.write_scene(&scene, &planned.output, &options.export, existing, &mut done.warnings)? {
                return Err(exists_already(&planned.output));
            }
        }
    }
    Ok(done)
}

fn exists_already(path: &Path) -> Error {
    let next = "add --overwrite to replace it, or --unique to number the new one";
    Error::usage("this file exists already").next(next).in_file(path)
}

fn free_path(
    clip: &Clip,
    folder: &Path,
    options: &ExtractOptions,
    stems: &mut UniqueNames,
    warnings: &mut Vec<Warning>,
) -> Result<PathBuf> {
    let wanted = file_stem(&format!("{}{}", options.prefix, clip.name));
    let ending = options.export.resolved_format().word();
    loop {
        let stem = stems.claim(&wanted);
        let path = folder.join(format!("{stem}.{ending}"));
        match (path.symlink_metadata().is_ok(), options.taken) {
            (true, Taken::Refuse) => {
                return Err(exists_already(&path));
            }
            (true, Taken::Overwrite) if path.is_dir() => {
                return Err(Error::usage("this is a folder").next("move it, or add a --prefix").in_file(&path));
            }
            (true, Taken::Unique) => {}
            (false, _) | (true, Taken::Overwrite) => {
                if stem != wanted && options.taken != Taken::Unique {
                    let message =
                        format!("another clip has the file {wanted}.{ending}, so {:?} gets {stem}.{ending}", clip.name);
                    warnings.push(Warning::new(WarningKind::Renamed, &clip.name, message));
                }
                return Ok(path);
            }
        }
    }
}
