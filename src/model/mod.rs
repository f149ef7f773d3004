//! A scene with its avatar: from bytes to a [`Character`].

mod bytes;
pub(crate) mod export_options;
mod face;
mod joints;
mod mapping;
pub(crate) mod optimize_options;
mod options;
pub(crate) mod parts;
pub(crate) mod report;
pub(crate) mod selection;
#[cfg(feature = "pictures")]
mod standing;
mod trial;

pub use options::Options;
pub use report::{Report, RigVerdict};

pub(crate) use crate::rig::Placement;

use crate::autorig::Joint;
use crate::avatar::{Avatar, BoneMap, Bones, Found, Guess, PerSlot, Profile, Rest, Size};
use crate::formats::Decoded;
use crate::rig::{self, MappedScene, Survey};
use crate::scene::{Bind, Scene, Vrm};
use crate::{BindPose, Character, Error, Result, Warning, WarningKind};

use export_options::Format;
use joints::Rigging;
use mapping::Mapping;
use std::path::{Path, PathBuf};

/// A model file as it was read, with its bones mapped to slots by its avatar, or else by a guess.
///
/// A clone shares its meshes and images.
#[derive(Clone, Debug)]
pub struct Model {
    /// In the file's own units and axes, with every take under the file's own name for it.
    pub(crate) scene: Scene,
    pub(crate) bind: Bind,
    /// The bone of each slot that names exactly one, red slots too.
    pub(crate) map: BoneMap,
    /// For each node, whether the rig's profile calls it a control.
    pub(crate) controls: Vec<bool>,
    pub(crate) avatar: Avatar,
    pub(crate) report: Report,
    /// The model, and every place where a side file or its reference was found or looked for.
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) options: Options,
    /// The file's parts that `scene` does not have.
    pub(crate) left_out: Vec<parts::LeftOut>,
    /// The one that it is to get, with its atlas read.
    pub(crate) face: Option<crate::avatar::face::Face>,
    guess: Guess,
    /// Those that the avatar gives, or that were fitted. The scene has them already.
    joints: PerSlot<Option<Joint>>,
    survey: Survey,
    /// The slots' joints, if it is on the shared skeleton already and its map is its own.
    converted: Option<BoneMap>,
}

/// What comes with a model's scene.
#[derive(Default)]
pub(crate) struct Companions {
    /// The model's file.
    pub source: PathBuf,
    /// Every place where a side file was found or looked for.
    pub side_files: Vec<PathBuf>,
    pub avatar: Option<(PathBuf, Avatar)>,
    pub profiles: Vec<Profile>,
    /// From looking for the avatar.
    pub warnings: Vec<Warning>,
}

impl Companions {
    pub fn of(source: &Path) -> Self {
        Self { source: source.to_owned(), ..Self::default() }
    }
}

impl Model {
    /// `reference_at` is asked for the avatar's `reference`, if that is needed.
    pub(crate) fn new(
        decoded: Decoded,
        mut companions: Companions,
        options: &Options,
        reference_at: impl FnOnce(&Path) -> Result<Scene>,
    ) -> Result<Self> {
        if options.height.is_some_and(|height| !Size::HEIGHTS.contains(&height)) {
            return Err(Error::usage("the height is out of range").next("give metres from 0.01 to 50"));
        }
        options.optimize.check()?;
        options.export.check_with(&options.optimize)?;
        let Decoded { mut scene, mut warnings } = decoded;
        if options.export.format == Some(Format::Vrm) {
            warnings.retain(|warning| (warning.kind, &*warning.subject) != (WarningKind::Dropped, Vrm::SUBJECT));
        }
        let left_out = parts::leave_out(&mut scene, &companions, options, &mut warnings)?;
        let mut inputs = vec![companions.source.clone()];
        inputs.append(&mut companions.side_files);
        let mut bind = Bind::of(&scene);
        let mut bones = Bones::new(&scene, &bind);
        let mut mapping = Mapping::new(&bones, &bind, companions);
        mapping.report.warnings.splice(..0, warnings);
        mapping.avatar.size = options.height.map_or(mapping.avatar.size, Size::HeightMetres);
        if let Some(rigging) = Rigging::wanted(&bones, &bind, &mut mapping, options) {
            drop(bones);
            bind = rigging.apply(&mut scene, bind, &mut mapping, options);
            bones = Bones::new(&scene, &bind);
        }
        let Mapping { avatar, map, guess, mut report, converted, joints } = mapping;
        let body = &measured_map(&map, &guess, &report);
        if let Some(path) = &avatar.reference {
            if scene.parts.iter().any(|part| part.skin.is_some()) {
                let message = "`reference` is not used, since the model has a bind pose of its own";
                report.warnings.push(Warning::new(WarningKind::Ignored, "reference", message));
            } else {
                let reference = reference_at(path)?;
                bind = rig::borrow_bind(&scene, &bind, body, &reference).map_err(|error| error.in_file(path))?;
                bones = Bones::new(&scene, &bind);
                inputs.push(path.clone());
            }
        }
        let is_kept = converted.is_some() && is_as_found(&avatar);
        let survey = survey(&bones, &bind, body, &guess, if is_kept { None } else { Some(&avatar) });
        let Placement { found, warnings, .. } = &survey.placement;
        (report.up, report.forward) = (found.up.to_string(), found.forward.to_string());
        report.height = Some(survey.height).filter(|height| height.is_normal());
        // A misplaced joint gives a size and axes of its own.
        let has_red_joint = joints.iter().any(|(_, joint)| joint.as_ref().is_some_and(|joint| joint.fault.is_some()));
        report.warnings.extend(warnings.iter().filter(|_| !is_kept && !has_red_joint).cloned());
        if survey.is_estimate && !is_kept {
            let message = "the file has no bind pose, so the T-pose is estimated from its joints and their motion; for an exact one, add `reference: FILE` to the avatar, naming a skinned model with the same bones";
            report.warnings.push(Warning::new(WarningKind::NoBindPose, "reference", message));
        }
        if survey.is_posed && !is_kept {
            let message = "the mesh was bound in a frame of a clip, so the T-pose is estimated; look at `rigmap sheet --rest`, or export it again from its rest pose, since --repair only moves joints";
            report.warnings.push(Warning::new(WarningKind::FaultyRig, "rest", message));
        }
        if !report.needs_person() {
            report.warnings.extend(rig::faults(&bones, &bind, &survey, &map, is_kept));
        }
        report.verdict = report.find_verdict(avatar.is_reviewed);
        let (controls, options) = (guess.controls.clone(), options.clone());
        Ok(Self {
            scene,
            bind,
            map,
            controls,
            avatar,
            report,
            inputs,
            options,
            left_out,
            face: None,
            guess,
            joints,
            survey,
            converted,
        })
    }

    /// Each slot's chip, and the warnings so far.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The model's file, its side files and its avatar.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.inputs.iter().chain(&self.report.avatar).cloned().collect()
    }

    /// The size and axes that a conversion gives it: from the body, or for what is no humanoid as the file declares.
    pub(crate) fn placement(&self) -> Placement {
        self.survey.placement.clone()
    }

    /// The unit and axes that it has when no size is asked for.
    pub(crate) fn found_at_own_size(&self) -> Found {
        if self.avatar.size == Size::Auto {
            return self.survey.placement.found;
        }
        let avatar = Avatar { size: Size::Auto, ..self.avatar.clone() };
        let told = Some(&avatar).filter(|avatar| self.converted.is_none() || !is_as_found(avatar));
        let map = measured_map(&self.map, &self.guess, &self.report);
        survey(&Bones::new(&self.scene, &self.bind), &self.bind, &map, &self.guess, told).placement.found
    }

    /// The slot that a node moves with.
    #[cfg(any(test, feature = "derive"))]
    pub(crate) fn followed_slot(&self, node: crate::scene::NodeId) -> Option<crate::Slot> {
        self.survey.followed.get(node.0).copied().flatten()
    }

    fn name(&self) -> String {
        let stem = self.report.source.file_stem().unwrap_or_default().to_string_lossy();
        stem.strip_suffix(".rig").unwrap_or(&stem).to_owned()
    }

    /// Whether it is on the shared skeleton already, and keeps its size, its axes and all its parts.
    pub(crate) fn is_converted_as_it_is(&self) -> bool {
        self.converted.is_some() && is_as_found(&self.avatar) && self.left_out.is_empty()
    }

    /// All of [`Self::convert`] but the capsules and the face, which need a body to measure.
    pub(crate) fn rebuild(self) -> Result<Character> {
        if let Some(error) = self.report.errors().into_iter().next() {
            return Err(error);
        } else if !self.report.humanoid {
            return Err(self.refusal().in_file(&self.report.source));
        }
        let (name, inputs) = (self.name(), self.inputs());
        let Self { mut scene, bind, map, controls, avatar, report, options, survey, converted, .. } = self;
        let (mut warnings, stored) = (report.warnings, rig::offsets::stored(&scene));
        let bends = match (avatar.has_bent_legs, rig::legs::stored(&scene)) {
            (Some(false), _) => None,
            (Some(true), None) => Some(rig::legs::as_bound(&survey)),
            (_, stored) => stored,
        };
        let (converted, in_source) = (converted.filter(|_| is_as_found(&avatar)), |e: Error| e.in_file(&report.source));
        if converted.is_none() {
            rig::tidy_takes(&mut scene, &name, &mut warnings);
        }
        selection::choose_own(&mut scene.clips, &options, &mut warnings).map_err(in_source)?;
        let mut character = match converted {
            Some(joints) => rig::adopt(scene, &name, joints),
            None => rig::rebuild(scene, &name, &bind, &survey, &map, &controls).map_err(in_source)?,
        };
        drop(bind);
        warnings.append(&mut character.warnings);
        warnings.extend(options.influences.and_then(|most| rig::cap_influences(&mut character.scene, most)));
        if options.bind == BindPose::TPose {
            warnings.extend(rig::bind_at_rest(&mut character.scene));
        }
        rig::offsets::set(&mut character, &avatar.offsets, &stored);
        rig::legs::store(&mut character.scene, bends);
        Ok(Character { names: options.names, inputs, warnings, ..character })
    }

    /// Fixes size and axes only, and names the clips. Every node keeps its name and its index.
    pub fn keep_skeleton(self) -> Result<(Scene, Vec<Warning>)> {
        let name = self.name();
        let Self { mut scene, bind, map, report, options, survey, avatar, left_out, .. } = self;
        scene.header.humanoid = map.set().map(|(slot, bone)| (slot.name().into(), bone)).collect();
        rig::offsets::update(&mut scene, &avatar.offsets);
        let is_about_slots =
            |warning: &Warning| warning.lowers_the_verdict() || warning.kind == WarningKind::NoBindPose;
        let mut warnings: Vec<_> = report.warnings.into_iter().filter(|warning| !is_about_slots(warning)).collect();
        if options.asks_for_a_face() {
            warnings.push(Warning::new(
                WarningKind::Ignored,
                "face",
                "it gets no face, which needs the shared skeleton",
            ));
        }
        rig::tidy_takes(&mut scene, &name, &mut warnings);
        selection::choose_own(&mut scene.clips, &options, &mut warnings).map_err(|e| e.in_file(&report.source))?;
        let mut scene = rig::keep_skeleton(scene, &bind, &survey).map_err(|error| error.in_file(&report.source))?;
        if !left_out.is_empty() {
            scene.remove_unused_skins();
        }
        warnings.extend(options.influences.and_then(|most| rig::cap_influences(&mut scene, most)));
        Ok((scene, warnings))
    }
}

/// Whether it leaves the size, the axes and the bind pose to rigmap.
fn is_as_found(avatar: &Avatar) -> bool {
    avatar.size == Size::Auto
        && avatar.up.is_none()
        && avatar.forward.is_none()
        && avatar.reference.is_none()
        && avatar.rest == Rest::Auto
}

/// While a slot is red, the guess still shows how large the body is and which way is up.
fn measured_map(map: &BoneMap, guess: &Guess, report: &Report) -> BoneMap {
    match (report.needs_person(), &guess.not_humanoid) {
        (false, _) => map.clone(),
        (true, None) => guess.map.clone(),
        (true, Some(_)) => BoneMap::default(),
    }
}

/// With no avatar, the scene is taken to be in metres and upright.
fn survey(bones: &Bones, bind: &Bind, map: &BoneMap, guess: &Guess, avatar: Option<&Avatar>) -> Survey {
    let (as_it_is, stands) = (Avatar::as_it_is(), guess.not_humanoid.is_none());
    Survey::of(MappedScene { scene: bones.scene, bind, map, avatar: avatar.unwrap_or(&as_it_is), stands }, bones)
}
