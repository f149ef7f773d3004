//! The one model that is open: read once, and mapped again whenever its avatar's text is another.

use super::settings::{self, Settings};
use crate::avatar::{Avatar, BoneNames, Bones, rewritten};
use crate::files::editing::{AvatarFile, Saved};
use crate::files::opener::Loaded;
use crate::model::parts::choice::choices;
use crate::scene::NodeId;
use crate::text::nearest;
use crate::{Error, Model, Options, Result, Scene, Slot, WarningKind};
use glam::DVec3;
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub(super) struct Workbench {
    /// Its place in the list, and its file's stamp when that was read.
    pub key: (usize, String),
    loaded: Loaded,
    /// The avatar's text while it has no file: what was last read, so that deleting it loses nothing, or else the guess.
    fallback: Option<String>,
    /// For the last text.
    mapped: Option<(String, Model)>,
}

impl Workbench {
    pub fn new(key: (usize, String), file: &AvatarFile) -> Result<Self> {
        file.opener.check_assets()?;
        Ok(Self { key, loaded: file.opener.load(&file.source)?, fallback: None, mapped: None })
    }

    /// With all its parts.
    pub fn scene(&self) -> &Scene {
        &self.loaded.decoded.scene
    }

    pub fn stored_text(&mut self, file: &AvatarFile, saved: &Saved) -> Result<String> {
        match (saved.text(), &self.fallback) {
            (Some(text), _) => Ok(self.fallback.insert(text.map_err(|error| error.in_file(&file.avatar))?).clone()),
            (None, Some(text)) => Ok(text.clone()),
            (None, None) => Ok(self.fallback.insert(file.guess(self.loaded.clone())?).clone()),
        }
    }

    /// The avatar's text with the edits in it.
    pub fn edited_text(&mut self, file: &AvatarFile, saved: &Saved, edits: &Settings) -> Result<String> {
        let text = self.stored_text(file, saved)?;
        let wanted = settings::applied(file.parse(&text)?, edits, self.scene())?;
        if file.is_shared && wanted.given_joints().set().next().is_some() {
            let error = Error::usage("the whole set shares this avatar, and `joints` fit one model only");
            return Err(error.next("undo that, or run the batch without --avatar").in_file(&file.avatar));
        }
        rewritten(&text, &wanted).map_err(|error| error.in_file(&file.avatar))
    }

    pub fn model(&mut self, file: &AvatarFile, text: String) -> Result<&Model> {
        let model = match self.mapped.take().filter(|(mapped, _)| *mapped == text) {
            Some((_, model)) => model,
            None => file.model(self.loaded.clone(), file.parse(&text)?, file.opener.options.clone())?,
        };
        Ok(&self.mapped.insert((text, model)).1)
    }

    /// The edits that do to the avatar what the `flags` of `auto` would. Joints that were not found are only offered.
    pub fn fitted(&self, file: &AvatarFile, mut avatar: Avatar, flags: &Options) -> Result<Value> {
        let mut edits = Settings::new();
        edits.extend(flags.height.map(|height| ("size".into(), json!({ "height": height }))));
        let named = choices(self.scene(), &avatar, flags).into_iter().filter(|(_, part)| part.is_fixed);
        edits.extend(named.map(|(name, part)| (format!("parts.{name}"), json!(part.left_out.map(|_| false)))));
        avatar = settings::applied(avatar, &edits, self.scene())?;
        let Options { rig, repair, fingers, .. } = *flags;
        let options = Options { rig, repair, fingers, is_for_a_set: false, ..file.opener.options.clone() };
        let (model, mut offers) = (file.model(self.loaded.clone(), avatar, options)?, BTreeMap::new());
        for joint in model.new_joints() {
            match joint.is_placed {
                true => drop(edits.insert(format!("joints.{}", joint.slot), json!(joint.at.to_array()))),
                false => drop(offers.insert(joint.slot, joint.at.to_array())),
            }
        }
        let kinds = [WarningKind::Ignored, WarningKind::NotHumanoid];
        let warnings = model.report.warnings.iter().filter(|it| kinds.contains(&it.kind)).map(|it| it.message.clone());
        let notes: Vec<_> = warnings.chain(model.report.errors().iter().map(|red| red.cause().into())).collect();
        Ok(json!({ "edits": edits, "offers": offers, "notes": notes }))
    }
}

/// For one slot: the likely bones, what speaks against each of the others, and the twin of its own.
pub(super) fn advice(model: &Model, slot: Slot, file: &AvatarFile) -> Result<Value> {
    let (bones, names) = (Bones::new(&model.scene, &model.bind), BoneNames::new(&model.scene));
    let (choosing, world_from_bind) = (model.choosing(&bones), model.world_from_bind());
    let flip = world_from_bind.inverse() * glam::DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0)) * world_from_bind;
    let other = Some(slot.mirrored()).filter(|&other| other != slot);
    let twin = |bone: NodeId| choosing.twin(bone, |point| flip.transform_point3(point));
    let typed = model.avatar.slots[slot].bone.as_deref().filter(|_| model.map[slot].is_none());
    let spelled = typed.map(|typed| nearest(typed, bones.ids().map(|id| bones.name(id)), 2)).unwrap_or_default();
    let hinted =
        spelled.into_iter().flat_map(|name| names.find(name)).chain(other.and_then(|it| twin(choosing.sound[it]?)));
    let likely = choosing.likely(slot, hinted.collect(), &file.opener.profiles()?);
    let objections: BTreeMap<_, _> =
        model.scene.ids().filter_map(|id| Some((id.0, choosing.objection(slot, id)?))).collect();
    let mirror = other.zip(model.map[slot].and_then(twin));
    Ok(json!({
        "likely": likely.iter().map(|bone| bone.0).collect::<Vec<_>>(),
        "objections": objections,
        "twin": mirror.map(|(other, bone)| json!({ "bone": bone.0, "objection": choosing.objection(other, bone) })),
    }))
}
