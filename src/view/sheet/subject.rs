//! What a sheet draws: a character, or a model with its own bones.

use crate::avatar::BoneMap;
use crate::scene::{NodeId, Scene, joint_weights};
use crate::text::count;
use crate::{Character, Chip, Model, Report, Result, Slot, Status, Warning, WarningKind};
use std::path::PathBuf;

/// Something to draw on a sheet. A [`Character`] converts into one, and so does any [`Model`].
#[derive(Clone, Debug)]
pub struct Subject {
    /// In metres and upright.
    pub(super) scene: Scene,
    pub(super) name: String,
    /// Of the body alone, without what it holds or stands among.
    pub(super) height: Option<f64>,
    /// A few words under the name.
    pub(super) details: Vec<String>,
    /// What a person must see to, which is printed in red.
    pub(super) alert: Option<String>,
    pub(super) is_on_shared_skeleton: bool,
    /// The node of each slot that has one, red slots too.
    pub(super) joints: BoneMap,
    pub(super) marks: Vec<Mark>,
    /// Each node's summed skin weight, a rigid part counting for its parent.
    pub(super) weights: Vec<f64>,
    pub(super) inputs: Vec<PathBuf>,
    warnings: Vec<Warning>,
}

/// A slot's chip.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    pub slot: Slot,
    pub status: Status,
    /// The source's name for the bone, where that is known.
    pub bone: Option<String>,
}

impl Subject {
    /// The model with its own bones and its own rest pose, upright and in metres. This is how to draw one that has a
    /// red slot or is no humanoid.
    pub fn unconverted(model: Model) -> Result<Self> {
        let (report, joints, inputs) = (model.report.clone(), model.map.clone(), model.inputs());
        let (scene, mut warnings) = model.keep_skeleton()?;
        for error in report.errors() {
            let message = format!("{}; {}", error.cause(), error.next_step().unwrap_or_default());
            warnings.push(Warning::new(WarningKind::FaultyRig, "slots", message));
        }
        let name = report.source.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self { inputs, warnings, ..Self::new(scene, &name, joints) }.with_report(&report))
    }

    /// A file that rigmap wrote, as it is.
    #[cfg(feature = "batch")]
    pub(crate) fn written(
        scene: Scene,
        name: &str,
        height: Option<f64>,
        details: Vec<String>,
        alert: Option<String>,
    ) -> Self {
        let joints = crate::rig::shared_joints(&scene, BoneMap::default).unwrap_or_default();
        Self { height, details, alert, is_on_shared_skeleton: true, ..Self::new(scene, name, joints) }
    }

    fn new(scene: Scene, name: &str, joints: BoneMap) -> Self {
        Self {
            weights: weights(&scene),
            scene,
            name: name.into(),
            height: None,
            details: Vec::new(),
            alert: None,
            is_on_shared_skeleton: false,
            joints,
            marks: Vec::new(),
            inputs: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Labels it with its model's rig, chips and bone names.
    #[must_use]
    pub fn with_report(mut self, report: &Report) -> Self {
        let chips = || report.slots.iter().chain(&report.extras);
        let mark = |chip: &Chip| Mark { slot: chip.slot, status: chip.status, bone: chip.bone.clone() };
        self.marks = chips().filter(|chip| report.humanoid || chip.bone.is_some()).map(mark).collect();
        self.details = if report.humanoid { vec![format!("{} rig", report.rig)] } else { Vec::new() };
        self.alert = match chips().filter(|chip| chip.status.is_red()).count() {
            0 if report.humanoid => None,
            0 => Some("not a humanoid".into()),
            red => Some(count(red, "red slot")),
        };
        self
    }

    /// Leaves out the clips that have none of these very names.
    #[must_use]
    pub fn with_only_clips(mut self, names: &[String]) -> Self {
        self.scene.clips.retain(|clip| names.contains(&clip.name));
        self
    }

    /// What was lost, guessed or corrected on the way from the file.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(super) fn has_mesh(&self) -> bool {
        self.scene.parts.iter().any(|part| part.mesh.vertices() > 0)
    }

    /// Whether the node is drawn as a joint.
    pub(super) fn is_joint(&self, node: NodeId) -> bool {
        let is_root = self.is_on_shared_skeleton && node == Character::ROOT;
        !is_root && (self.scene.node(node).is_bone || self.slot_at(node).is_some())
    }

    pub(super) fn slot_at(&self, node: NodeId) -> Option<Slot> {
        self.joints.set().find(|joint| joint.1 == node).map(|joint| joint.0)
    }

    /// The chip of the node's slot; the red one, if two slots name it.
    pub(super) fn status_at(&self, node: NodeId) -> Option<Status> {
        let marks = self.marks.iter().filter(|mark| self.joints[mark.slot] == Some(node));
        marks.map(|mark| mark.status).max_by_key(|status| status.is_red())
    }
}

impl From<Character> for Subject {
    fn from(character: Character) -> Self {
        let status = |slot| if character.is_mapped(slot) { Status::Ok } else { Status::Unset };
        let marks = character.joints.set().map(|(slot, _)| Mark { slot, status: status(slot), bone: None }).collect();
        let height = Some(character.height());
        let Character { scene, name, joints, inputs, warnings, .. } = character;
        Self { height, marks, inputs, warnings, is_on_shared_skeleton: true, ..Self::new(scene, &name, joints) }
    }
}

impl From<&Character> for Subject {
    fn from(character: &Character) -> Self {
        character.clone().into()
    }
}

fn weights(scene: &Scene) -> Vec<f64> {
    let mut sums = vec![0.0; scene.nodes.len()];
    for (skin, weights) in scene.skins.iter().zip(joint_weights(scene)) {
        skin.joints.iter().zip(weights).for_each(|(joint, weight)| sums[joint.0] += weight);
    }
    for part in scene.parts.iter().filter(|part| part.skin.is_none()) {
        sums[scene.node(part.node).parent.unwrap_or(part.node).0] += part.mesh.vertices() as f64;
    }
    sums
}
