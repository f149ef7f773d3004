//! A pack's clips as VRM animations (`VRMC_vrm_animation` 1.0), one a file.

use super::Pack;
use crate::avatar::Slot;
use crate::body::Body;
use crate::motion::edit::fold_root;
use crate::scene::{Clip, Scene};

use crate::{Character, Warning, WarningKind};
use serde_json::json;

/// The format moves the eyes by a look-at target, and forbids them as bones.
const EYES: [Slot; 2] = [Slot::LeftEye, Slot::RightEye];

impl Pack {
    /// One scene for each clip.
    pub(crate) fn vrm_animations(&self) -> impl Iterator<Item = Scene> {
        let body = Body::of(&self.character);
        self.character.scene.clips.iter().map(move |clip| animation(&body, clip))
    }

    /// What the format has no place for.
    pub(crate) fn vrma_losses(&self) -> Vec<Warning> {
        let (body, mut warnings) = (&self.character, Vec::new());
        let mut warn = |kind, message: &str| warnings.push(Warning::new(kind, "VRMA", message));
        if body.scene.clips.iter().any(|clip| clip.tracks_of(Character::ROOT).is_some()) {
            warn(WarningKind::Ignored, "a VRM animation has no root bone, so root motion stays on the hips");
        }
        if EYES.iter().any(|&eye| body.joints[eye].is_some()) {
            warn(WarningKind::Dropped, "a VRM animation has no eye bones, so the eyes' motion is left out");
        }
        warnings
    }
}

fn animation(body: &Body, clip: &Clip) -> Scene {
    let mut clip = clip.clone();
    fold_root(body, &mut clip);
    clip.nodes.retain(|tracks| EYES.iter().all(|&eye| body.joints[eye] != Some(tracks.node)));
    let mut bones = serde_json::Map::new();
    for (slot, joint) in body.joints.set().filter(|(slot, _)| !EYES.contains(slot)) {
        bones.insert(slot.vrm_name(), json!({ "node": joint.0 }));
    }
    let mut scene = Scene { nodes: body.scene.nodes.clone(), clips: vec![clip], ..Scene::default() };
    let extension = json!({ "specVersion": "1.0", "humanoid": { "humanBones": bones } });
    scene.extensions.insert("VRMC_vrm_animation".into(), extension);
    scene
}
