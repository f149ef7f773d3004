//! Writing a pack's clips as VRM animations (`VRMC_vrm_animation` 1.0), one a file.

use super::Pack;
use crate::avatar::Slot;
use crate::motion::edit::fold_root;
use crate::scene::{Clip, Scene};
use crate::text::{UniqueNames, file_stem};
use crate::{Character, Error, Result, Warning, WarningKind, refuse_overwrite};
use serde_json::json;
use std::path::{Path, PathBuf};

/// The format moves the eyes by a look-at target, and forbids them as bones.
const EYES: [Slot; 2] = [Slot::LeftEye, Slot::RightEye];

impl Pack {
    /// Writes each clip as `<its name>.vrma` in a folder. For a pack of one clip, `place` may be a `.vrma` file instead.
    ///
    /// Returns the files, and what the format has no place for.
    pub fn write_vrma(&self, place: impl AsRef<Path>) -> Result<(Vec<PathBuf>, Vec<Warning>)> {
        let (body, mut warnings) = (&self.character, Vec::new());
        let paths = self.vrma_paths(place.as_ref())?;
        paths.iter().try_for_each(|path| refuse_overwrite(path, &body.inputs))?;
        for (clip, path) in body.scene.clips.iter().zip(&paths) {
            animation(body, clip).write(path)?;
        }
        let mut warn = |kind, message: &str| warnings.push(Warning::new(kind, "VRMA", message));
        if body.scene.clips.iter().any(|clip| clip.tracks_of(Character::ROOT).is_some()) {
            warn(WarningKind::Ignored, "a VRM animation has no root bone, so root motion stays on the hips");
        }
        if EYES.iter().any(|&eye| body.joints[eye].is_some()) {
            warn(WarningKind::Dropped, "a VRM animation has no eye bones, so the eyes' motion is left out");
        }
        Ok((paths, warnings))
    }

    fn vrma_paths(&self, place: &Path) -> Result<Vec<PathBuf>> {
        let clips = &self.character.scene.clips;
        if !place.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vrma")) {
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

fn animation(body: &Character, clip: &Clip) -> Scene {
    let mut clip = clip.clone();
    fold_root(body, &mut clip);
    clip.nodes.retain(|tracks| EYES.iter().all(|&eye| body.joints[eye] != Some(tracks.node)));
    let mut bones = serde_json::Map::new();
    for (slot, joint) in body.joints.set().filter(|(slot, _)| !EYES.contains(slot)) {
        let (first, rest) = slot.name().split_at(1);
        bones.insert(first.to_lowercase() + rest, json!({ "node": joint.0 }));
    }
    let mut scene = Scene { nodes: body.scene.nodes.clone(), clips: vec![clip], ..Scene::default() };
    let extension = json!({ "specVersion": "1.0", "humanoid": { "humanBones": bones } });
    scene.extensions.insert("VRMC_vrm_animation".into(), extension);
    scene
}
