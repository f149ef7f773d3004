//! A character on the page: its GLB, its chips, and the name of each of its bones in the source.

use super::html::glb;
use crate::avatar::BoneNames;
use crate::scene::{NodeId, Scene};
use crate::text::UniqueNames;
use crate::view::Subject;
use crate::{Character, Chip, Model, Result, Slot, Warning, yaml};
use serde::Serialize;
use std::path::PathBuf;

/// It serialises as the `Character` of `web/page/data.js`.
#[derive(Serialize)]
pub(super) struct Member {
    pub name: String,
    rig: String,
    height: f64,
    converted: bool,
    has_mesh: bool,
    chips: Vec<Chip>,
    bones: Vec<Bone>,
    warnings: Vec<Warning>,
    /// With no clips.
    #[serde(skip)]
    pub glb: Vec<u8>,
    /// With its own clips; `None` if the model needs a person.
    #[serde(skip)]
    pub character: Option<Character>,
    /// With no clips.
    #[serde(skip)]
    pub subject: Subject,
    #[serde(skip)]
    pub inputs: Vec<PathBuf>,
}

#[derive(Clone, Serialize)]
struct Bone {
    node: usize,
    /// Ready to paste into an avatar.
    name: String,
    slot: Option<Slot>,
}

impl Member {
    pub fn new(mut model: Model) -> Result<Self> {
        let (report, source) = (model.report.clone(), source_bones(&model));
        let inputs = model.inputs();
        let character = (!report.needs_person()).then(|| model.clone().convert()).transpose()?;
        let (mut scene, mut warnings, bones, subject);
        if let Some(character) = &character {
            let mut still = character.clone();
            still.scene.clips.clear();
            (scene, warnings) = (still.scene.clone(), still.warnings.clone());
            (bones, subject) = (on_joints(source, character), Subject::from(still).with_report(&report));
        } else {
            (scene, warnings) = model.clone().keep_skeleton()?;
            // Keeping the skeleton leaves out what is wrong with the map, which is why this one is here.
            warnings.retain(|warning| !report.warnings.contains(warning));
            warnings.splice(..0, report.warnings.iter().cloned());
            scene.clips.clear();
            model.scene.clips.clear();
            (bones, subject) = (source, Subject::unconverted(model)?);
        }
        let red_extras = report.extras.into_iter().filter(|chip| chip.status.is_red());
        Ok(Self {
            name: report.source.file_stem().unwrap_or_default().to_string_lossy().into(),
            rig: report.rig,
            height: character.as_ref().map_or_else(|| reach(&scene), Character::height),
            converted: character.is_some(),
            has_mesh: scene.triangles() > 0,
            chips: report.slots.into_iter().chain(red_extras).collect(),
            glb: glb(&scene).map_err(|error| error.in_file(&report.source))?,
            bones,
            warnings,
            character,
            subject,
            inputs,
        })
    }

    pub fn named_warnings(&self) -> impl Iterator<Item = Warning> {
        self.warnings.iter().map(|it| Warning { message: format!("{}: {}", self.name, it.message), ..it.clone() })
    }
}

/// Files of one name in different folders get a suffix.
pub(super) fn name_apart(cast: &mut [Member]) {
    let mut names = UniqueNames::new(str::to_owned);
    cast.iter_mut().for_each(|member| member.name = names.claim(&member.name));
}

/// A bone that two slots name shows the red one.
fn source_bones(model: &Model) -> Vec<Bone> {
    let (scene, names) = (&model.scene, BoneNames::new(&model.scene));
    let slot_at = |id: NodeId| {
        let slots = model.map.set().filter(|&(_, bone)| bone == id).map(|(slot, _)| slot);
        slots.max_by_key(|&slot| model.report.chip(slot).is_some_and(|chip| chip.status.is_red()))
    };
    let has_bones = scene.nodes.iter().any(|node| node.is_bone);
    let ids = scene.ids().filter(|&id| scene.node(id).is_bone || !has_bones || slot_at(id).is_some());
    ids.map(|id| Bone { node: id.0, name: yaml::quote(&names.spell(id)), slot: slot_at(id) }).collect()
}

/// The same bones, each at the joint that stands for it. A control bone that was dropped has none.
fn on_joints(bones: Vec<Bone>, character: &Character) -> Vec<Bone> {
    let mut joint_of = vec![None; bones.last().map_or(0, |bone| bone.node + 1)];
    for origin in &character.origins {
        joint_of.get_mut(origin.bone.0).into_iter().for_each(|joint| *joint = Some(origin.joint));
    }
    let moved = |bone: Bone| {
        let joint = bone.slot.and_then(|slot| character.joints[slot]).or(joint_of[bone.node])?;
        (joint != Character::ROOT).then_some(Bone { node: joint.0, ..bone })
    };
    bones.into_iter().filter_map(moved).collect()
}

/// The height that a picture needs to show all of a scene that may lie down, or be no humanoid.
fn reach(scene: &Scene) -> f64 {
    let pose = scene.rest_pose();
    let mut points = scene.vertices(&pose);
    if points.is_empty() {
        points.extend(pose.world_from_node.iter().map(|world| world.translation));
    }
    let reach = points.iter().map(|point| point.abs().max_element()).fold(0.0, f64::max);
    if reach > 1e-6 { reach } else { 1.0 }
}
