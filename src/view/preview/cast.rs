//! A character on the audition page: its GLB, and what the page needs to offer a bone for a slot.

use crate::avatar::Bones;
use crate::files::avatar_file::read_text;
use crate::scene::NodeId;
use crate::text::UniqueNames;
use crate::view::Subject;
use crate::view::web::{Shown, glb};
use crate::{Character, Chip, Model, Result, Slot, Status, Warning, yaml};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// It serialises as the `Member` of `web/page/data.js`.
#[derive(Serialize)]
pub(super) struct Member {
    #[serde(flatten)]
    pub shown: Shown,
    /// By each bone's `id`, its name with any quotes that YAML needs.
    quoted: BTreeMap<usize, String>,
    /// For each slot that is red or unset, what speaks against a bone.
    objections: BTreeMap<Slot, BTreeMap<usize, String>>,
    /// Of the slots in its avatar.
    indent: String,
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

impl Member {
    pub fn new(mut model: Model) -> Result<Self> {
        let character = (!model.report.needs_person()).then(|| model.clone().convert()).transpose()?;
        let (mut shown, scene, subject);
        if let Some(character) = &character {
            let mut still = character.clone();
            still.scene.clips.clear();
            (shown, scene) = (Shown::converted(&model, character), still.scene.clone());
            subject = Subject::from(still).with_report(&model.report);
        } else {
            model.scene.clips.clear();
            (shown, scene, subject) =
                (Shown::unconverted(&model), model.as_bound(), Subject::unconverted(model.clone())?);
        }
        shown.chips.retain(|chip| !chip.slot.is_extra() || chip.status.is_red());
        Ok(Self {
            quoted: shown.bones.iter().map(|bone| (bone.id, yaml::quote(&bone.name))).collect(),
            objections: objections(&model, &shown),
            indent: indent(&model).unwrap_or("  ".into()),
            glb: glb(&scene).map_err(|error| error.in_file(&model.report.source))?,
            inputs: model.inputs(),
            shown,
            character,
            subject,
        })
    }

    pub fn named_warnings(&self) -> impl Iterator<Item = Warning> {
        let Shown { name, warnings, .. } = &self.shown;
        warnings.iter().map(move |it| Warning { message: format!("{name}: {}", it.message), ..it.clone() })
    }
}

/// Files of one name in different folders get a suffix.
pub(super) fn name_apart(cast: &mut [Member]) {
    let mut names = UniqueNames::new(str::to_owned);
    cast.iter_mut().for_each(|member| member.shown.name = names.claim(&member.shown.name));
}

fn objections(model: &Model, shown: &Shown) -> BTreeMap<Slot, BTreeMap<usize, String>> {
    let bones = Bones::new(&model.scene, &model.bind);
    let choosing = model.choosing(&bones);
    let of_slot = |&Chip { slot, .. }: &Chip| {
        let ids = shown.bones.iter().map(|bone| bone.id);
        (slot, ids.filter_map(|id| Some((id, choosing.objection(slot, NodeId(id))?))).collect())
    };
    shown.chips.iter().filter(|chip| chip.status != Status::Ok).map(of_slot).collect()
}

fn indent(model: &Model) -> Option<String> {
    let line = Slot::core().iter().find_map(|&slot| model.avatar.slots[slot].line)?;
    Some(yaml::indent_of(read_text(model.report.avatar.as_ref()?)?.lines().nth(line - 1)?))
}
