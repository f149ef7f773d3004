//! One animation-only file for each clip.

use super::edit::{ClipOptions, edit_clip};
use super::extras::rounded;
use super::gather::{Selection, is_about_motion};
use super::sources::{left_behind, moving_morphs, no_clip, require_clips};
use super::strip::{strip, strip_scene};
use crate::scene::{Clip, Scene};
use crate::text::{UniqueNames, file_stem};
use crate::{Character, Error, Model, Result, Warning, WarningKind, refuse_overwrite};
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

/// How [`extract`] names its files: `<prefix><clip>.glb`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExtractOptions {
    /// Put before each clip's name.
    pub prefix: String,
    /// What to do when a file exists already.
    pub taken: Taken,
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
    require_clips(clips)?;
    let (mut scenes, mut warnings) = (Vec::new(), Vec::new());
    for source in clips {
        warnings.extend(left_behind(source, &[], &moving_morphs(source), "morph targets need their mesh"));
        let mut bare = source.clone();
        strip(&mut bare);
        scenes.push((bare.names.apply(&bare.scene, &bare.joints).into_owned(), bare.inputs));
    }
    write_each(scenes, folder.as_ref(), options, warnings)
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
    if edits.needs_a_body() {
        let next = "drop --keep-skeleton, or use `rigmap retarget FILE --to FILE --keep-skeleton --no-mesh`";
        return Err(
            Error::usage("on a file's own bones, clips can only be trimmed in seconds and resampled").next(next)
        );
    }
    let (mut scenes, mut warnings) = (Vec::new(), Vec::new());
    for model in models {
        let inputs = model.inputs.clone();
        let (scene, own_warnings) = model.keep_skeleton()?;
        if scene.clips.is_empty() {
            return Err(no_clip().in_file(&inputs[0]));
        }
        warnings.extend(own_warnings.into_iter().filter(|warning| is_about_motion(warning.kind)));
        scenes.push((scene, inputs));
    }
    selection.apply(scenes.iter_mut().map(|(scene, _)| &mut scene.clips).collect())?;
    for (scene, inputs) in &mut scenes {
        for clip in &mut scene.clips {
            edit_clip(None, clip, edits, &mut warnings).map_err(|error| error.in_file(&inputs[0]))?;
            if !clip.morphs.is_empty() {
                let message = format!("clip {:?} loses its morph targets' motion, as they need their mesh", clip.name);
                warnings.push(Warning::new(WarningKind::Dropped, &clip.name, message));
            }
        }
        strip_scene(scene);
    }
    write_each(scenes, folder.as_ref(), options, warnings)
}

/// Each scene has no mesh, and comes with the files that it was made from. Every name is settled before any is written.
fn write_each(
    scenes: Vec<(Scene, Vec<PathBuf>)>,
    folder: &Path,
    options: &ExtractOptions,
    warnings: Vec<Warning>,
) -> Result<Extracted> {
    let mut done = Extracted { clips: Vec::new(), warnings };
    let mut stems = UniqueNames::new(str::to_lowercase);
    for (scene, inputs) in &scenes {
        for clip in &scene.clips {
            require_channels(clip, scene)
                .map_err(|error| inputs.iter().fold(error, |error, file| error.in_file(file)))?;
            let output = free_path(clip, folder, options, &mut stems, &mut done.warnings)?;
            refuse_overwrite(&output, scenes.iter().flat_map(|(_, inputs)| inputs))?;
            let (name, seconds, channels) = (clip.name.clone(), rounded(clip.duration), clip.channels().count());
            done.clips.push(ExtractedClip { name, seconds, channels, output });
        }
    }
    let mut planned = done.clips.iter();
    for (mut scene, _) in scenes {
        for (clip, planned) in std::mem::take(&mut scene.clips).into_iter().zip(&mut planned) {
            scene.clips = vec![clip];
            scene.write(&planned.output)?;
        }
    }
    Ok(done)
}

/// A clip of the rest pose among others is what libraries call "T-Pose", and is kept.
fn require_channels(clip: &Clip, scene: &Scene) -> Result<()> {
    if clip.nodes.is_empty() && scene.clips.iter().all(|other| other.nodes.is_empty()) {
        let cause = format!("clip {:?} comes out empty: it has no keys that move a node", clip.name);
        return Err(Error::file(cause).next("export it with its animation baked onto the bones"));
    }
    Ok(())
}

fn free_path(
    clip: &Clip,
    folder: &Path,
    options: &ExtractOptions,
    stems: &mut UniqueNames,
    warnings: &mut Vec<Warning>,
) -> Result<PathBuf> {
    let wanted = file_stem(&format!("{}{}", options.prefix, clip.name));
    loop {
        let stem = stems.claim(&wanted);
        let path = folder.join(format!("{stem}.glb"));
        match (path.symlink_metadata().is_ok(), options.taken) {
            (true, Taken::Refuse) => {
                let next = "add --overwrite to replace it, or --unique to number the new one";
                return Err(Error::usage("this file exists already").next(next).in_file(&path));
            }
            (true, Taken::Overwrite) if path.is_dir() => {
                return Err(Error::usage("this is a folder").next("move it, or add a --prefix").in_file(&path));
            }
            (true, Taken::Unique) => {}
            (false, _) | (true, Taken::Overwrite) => {
                if stem != wanted && options.taken != Taken::Unique {
                    let message = format!("another clip has the file {wanted}.glb, so {:?} gets {stem}.glb", clip.name);
                    warnings.push(Warning::new(WarningKind::Renamed, &clip.name, message));
                }
                return Ok(path);
            }
        }
    }
}
