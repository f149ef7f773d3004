//! A character as a page takes it: its chips, and the name of each of its bones in the source.

use crate::avatar::BoneNames;
use crate::scene::{NodeId, Scene};
use crate::{Character, Chip, Error, Model, Result, RigVerdict, Slot, Warning};
use serde::Serialize;

/// As base64 this is about the longest string that a browser holds.
const LARGEST_GLB_BYTES: usize = 380 << 20;

/// It serialises as the `Character` of `web/stage/types.js`.
#[derive(Serialize)]
pub(in crate::view) struct Shown {
    pub name: String,
    rig: String,
    verdict: RigVerdict,
    humanoid: bool,
    height: f64,
    converted: bool,
    has_mesh: bool,
    has_bones: bool,
    pub chips: Vec<Chip>,
    pub bones: Vec<Bone>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Serialize)]
pub(in crate::view) struct Bone {
    /// In the scene that is shown.
    node: usize,
    /// In the model.
    pub id: usize,
    /// The `id` of the nearest bone above it.
    parent: Option<usize>,
    /// As an avatar spells it, without YAML's quotes.
    pub name: String,
    slot: Option<Slot>,
    /// Its share of the mesh.
    weight: f64,
}

impl Shown {
    /// For [`Model::as_bound`].
    pub fn unconverted(model: &Model) -> Self {
        let report = &model.report;
        Self {
            name: report.source.file_stem().unwrap_or_default().to_string_lossy().into(),
            rig: report.rig.clone(),
            verdict: report.verdict,
            humanoid: report.humanoid,
            height: report.height.unwrap_or(1.0),
            converted: false,
            has_mesh: model.scene.triangles() > 0,
            has_bones: model.scene.has_bones(),
            chips: report.slots.iter().chain(&report.extras).cloned().collect(),
            bones: source_bones(model),
            warnings: report.warnings.clone(),
        }
    }

    /// Each bone is at the joint that stands for it. A control bone that was dropped has none.
    pub fn converted(model: &Model, character: &Character) -> Self {
        let (source, mut joint_of) = (Self::unconverted(model), vec![None; model.scene.nodes.len()]);
        for origin in &character.origins {
            joint_of.get_mut(origin.bone.0).into_iter().for_each(|joint| *joint = Some(origin.joint));
        }
        let moved = |bone: &Bone| {
            let joint = bone.slot.and_then(|slot| character.joints[slot]).or(joint_of[bone.id])?;
            (joint != Character::ROOT).then(|| Bone { node: joint.0, ..bone.clone() })
        };
        let (bones, warnings) = (source.bones.iter().filter_map(moved).collect(), character.warnings.clone());
        Self { height: character.height(), converted: true, bones, warnings, ..source }
    }
}

/// A bone that two slots name shows the red one. With no skin, any node may fill a slot.
fn source_bones(model: &Model) -> Vec<Bone> {
    let (scene, names) = (&model.scene, BoneNames::new(&model.scene));
    let slot_at = |id: NodeId| {
        let slots = model.map.set().filter(|&(_, bone)| bone == id).map(|(slot, _)| slot);
        slots.max_by_key(|&slot| model.report.chip(slot).is_some_and(|chip| chip.status.is_red()))
    };
    let has_bones = scene.has_bones();
    let is_shown = |&id: &NodeId| scene.node(id).is_bone || !has_bones || slot_at(id).is_some();
    let bone = |id: NodeId| Bone {
        node: id.0,
        id: id.0,
        parent: scene.ancestors(id).find(is_shown).map(|parent| parent.0),
        name: names.spell(id),
        slot: slot_at(id),
        weight: model.bind.mass[id.0],
    };
    scene.ids().filter(is_shown).map(bone).collect()
}

pub(in crate::view) fn glb(scene: &Scene) -> Result<Vec<u8>> {
    let bytes = Some(scene.to_glb()?).filter(|bytes| bytes.len() <= LARGEST_GLB_BYTES);
    bytes.ok_or_else(|| Error::file("it is too large for a browser to load from a page").next("use `rigmap sheet`"))
}
