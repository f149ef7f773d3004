//! Clips on their skeletons alone, with no mesh.

use super::edit::{ClipOptions, edit_clip};

use super::sources::{is_about_motion, left_behind, moving_morphs, no_clip, require_clips};
use super::strip::{strip, strip_scene};
use crate::model::selection::Selection;
use crate::scene::Scene;

use crate::{Character, Error, Model, Result, Warning, WarningKind};
use std::path::PathBuf;

/// Scenes with no mesh, each with the files that it was made from.
pub(crate) struct BareScenes {
    pub scenes: Vec<(Scene, Vec<PathBuf>)>,
    pub warnings: Vec<Warning>,
}

impl BareScenes {
    fn checked(scenes: Vec<(Scene, Vec<PathBuf>)>, warnings: Vec<Warning>) -> Result<Self> {
        for (scene, inputs) in &scenes {
            require_channels(scene).map_err(|error| inputs.iter().fold(error, |error, file| error.in_file(file)))?;
        }
        Ok(Self { scenes, warnings })
    }
}

/// Each source's clips on its shared skeleton, side bones included. `scene_for` gives the scene to write.
pub(crate) fn bare_scenes(
    clips: &[Character],
    scene_for: impl Fn(&Character, &mut Vec<Warning>) -> Result<Scene>,
) -> Result<BareScenes> {
    require_clips(clips)?;
    let (mut scenes, mut warnings) = (Vec::new(), Vec::new());
    for source in clips {
        warnings.extend(left_behind(source, &[], &moving_morphs(source), "morph targets need their mesh"));
        let mut bare = source.clone();
        strip(&mut bare);
        scenes.push((scene_for(&bare, &mut warnings)?, bare.inputs));
    }
    BareScenes::checked(scenes, warnings)
}

/// The selected clips on each model's own bones.
pub(crate) fn bare_own_scenes(models: Vec<Model>, selection: &Selection, edits: &ClipOptions) -> Result<BareScenes> {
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
    BareScenes::checked(scenes, warnings)
}

/// A clip of the rest pose among others is what libraries call "T-Pose", and is kept.
fn require_channels(scene: &Scene) -> Result<()> {
    if let Some(clip) = scene.clips.first().filter(|_| scene.clips.iter().all(|clip| clip.nodes.is_empty())) {
        let cause = format!("clip {:?} comes out empty: it has no keys that move a node", clip.name);
        return Err(Error::file(cause).next("export it with its animation baked onto the bones"));
    }
    Ok(())
}
