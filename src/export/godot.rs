//! Godot takes a file's import settings from a text file beside it, and runs a script that those name.

use crate::Character;
use crate::body::{Body, Playback};
use crate::motion::motion_summary;
use crate::scene::{MotionSummary, Primitive, Scene};

pub(crate) const SCRIPT_NAME: &str = "rigmap_import.gd";
pub(crate) const SCRIPT: &str = include_str!("../../engines/godot/rigmap_import.gd");

/// As the three.js player has it: a clip loops if it was asked to, or else if its end meets its start and it is no jump
/// or slide.
pub(super) fn mark_loops(character: &Character, scene: &mut Scene) {
    let body = Body::of(character);
    for (marked, clip) in scene.clips.iter_mut().zip(&character.scene.clips) {
        let summary = || clip.metadata.motion.clone().unwrap_or_else(|| motion_summary(Playback::new(&body, clip)));
        let is_cycle = |motion: MotionSummary| motion.loops == Some(true) && motion.jump.or(motion.slide).is_none();
        marked.metadata.looped.get_or_insert_with(|| is_cycle(summary()));
    }
}

/// Godot computes tangents for each morph target, and logs an error for each one of a mesh with no UVs.
pub(super) fn give_morphs_uvs(scene: &mut Scene) {
    let lacks_uvs = |primitive: &Primitive| primitive.uv_sets.is_empty() && !primitive.targets.is_empty();
    // Changing the meshes copies them.
    if !scene.parts.iter().flat_map(|part| &part.mesh.primitives).any(lacks_uvs) {
        return;
    }
    scene.change_meshes(|_, mesh| {
        for primitive in mesh.primitives.iter_mut().filter(|it| lacks_uvs(it)) {
            primitive.uv_sets.push(vec![[0.0; 2]; primitive.positions.len()]);
        }
    });
}

/// What the `.import` file of a scene must say.
pub(crate) struct ImportSettings {
    frame_rate: u32,
    is_clips_alone: bool,
}

const OPTIMISER_OFF: &str = "\"optimizer/enabled\": false";

impl ImportSettings {
    pub fn of(scene: &Scene) -> Self {
        Self { frame_rate: scene.frame_rate(), is_clips_alone: scene.parts.is_empty() && !scene.clips.is_empty() }
    }

    /// Godot fills in the rest. With name suffixes on, it would rename a clip `Run_Loop` and drop a node `cape_noimp`.
    pub fn to_text(&self) -> String {
        let importer = if self.is_clips_alone { "animation_library" } else { "scene" };
        format!(
            "[remap]\n\nimporter=\"{importer}\"\n\n[params]\n\nnodes/use_name_suffixes=false\nanimation/fps={}\n\
             import_script/path=\"{SCRIPT_NAME}\"\n\
             _subresources={{\n\"nodes\": {{\n\"PATH:AnimationPlayer\": {{\n{OPTIMISER_OFF}\n}}\n}}\n}}\n",
            self.frame_rate
        )
    }

    /// What a file that Godot or a person has saved lacks, in the Import dock's words.
    pub fn missing_from(&self, text: &str) -> Vec<String> {
        let value = |key: &str| text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('=')).map(str::trim);
        let rate = value("animation/fps").and_then(|rate| rate.parse::<f64>().ok()).unwrap_or(30.0);
        let has_script = value("import_script/path").is_some_and(|path| path != "\"\"");
        let is_library = value("importer") == Some("\"animation_library\"");
        let kind = if self.is_clips_alone { "Animation Library" } else { "Scene" };
        let lacks = [
            (self.is_clips_alone != is_library).then(|| format!("Import As set to {kind}")),
            (value("nodes/use_name_suffixes") != Some("false")).then(|| "name suffixes turned off".into()),
            (rate % f64::from(self.frame_rate) != 0.0).then(|| format!("an FPS of {}", self.frame_rate)),
            (!text.contains(OPTIMISER_OFF)).then(|| "the AnimationPlayer's optimizer turned off".into()),
            (!has_script).then(|| format!("the import script {SCRIPT_NAME}")),
        ];
        lacks.into_iter().flatten().collect()
    }
}
