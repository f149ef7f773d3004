//! The bone map in use: the avatar file's, or else a guess, with a chip for each slot.

use super::joints::is_bare;
use super::{Companions, Model, Report, RigVerdict};
use crate::autorig::Joint;
use crate::avatar::{self, Avatar, BoneMap, BoneNames, Bones, Chip, Entry, Guess, PerSlot, Size, Slot, Status};
use crate::rig::{is_filler, shared_joints};
use crate::scene::Bind;
use crate::{Error, Warning, WarningKind, yaml};
use std::path::Path;

pub(super) struct Mapping {
    pub avatar: Avatar,
    pub map: BoneMap,
    pub guess: Guess,
    pub report: Report,
    /// The slots' joints, if the file is on the shared skeleton and the map is its own.
    pub converted: Option<BoneMap>,
    /// Those that the avatar gives, or that were fitted.
    pub joints: PerSlot<Option<Joint>>,
}

impl Mapping {
    pub fn new(bones: &Bones, bind: &Bind, companions: Companions) -> Self {
        let Companions { source, avatar, profiles, mut warnings, .. } = companions;
        let joints = shared_joints(bones.scene, || avatar::guesses(bones, &profiles).0.map);
        let guess = match &joints {
            Some(joints) => {
                let map = PerSlot::from_fn(|slot| joints[slot].filter(|&joint| !is_filler(bones.scene.node(joint))));
                Guess::given(bones, map, "rigmap", "it is on the shared skeleton already")
            }
            None => super::trial::best_guess(bones, bind, &profiles),
        };
        let (path, avatar) = avatar
            .map_or_else(|| (None, guessed_avatar(bones, &guess, &source)), |(path, avatar)| (Some(path), avatar));
        let file_name = source.file_name().unwrap_or_default().to_string_lossy();
        let (mut chips, map) = avatar::check(bones, &avatar, &file_name);
        if map != guess.map && avatar.forward.is_none() {
            avatar::check_front(bones, &map, &mut chips);
        }
        Slot::all().for_each(|slot| explain(&mut chips[slot], map[slot] == guess.map[slot], &guess));
        if avatar.is_reviewed {
            Slot::all().for_each(|slot| chips[slot].weak = false);
        }
        let humanoid = avatar.slots.iter().any(|(_, entry)| entry.bone.is_some());
        if !humanoid {
            warnings.extend(not_humanoid(&guess, is_bare(bones.scene)).in_file(&source).as_warning());
        } else if Slot::core().iter().all(|&slot| !slot.is_main() || map[slot] == guess.map[slot]) {
            let is_settled = |warning: &&Warning| avatar.is_reviewed && warning.kind == WarningKind::WeakGuess;
            warnings.extend(guess.warnings.iter().filter(|warning| !is_settled(warning)).cloned());
        } else if is_mirror_of(&map, &guess) && avatar.forward.is_none() && !avatar.is_reviewed {
            let message = "the body seems to face the other way than the avatar's left and right imply; `auto --remap` swaps them";
            warnings.push(Warning::new(WarningKind::WeakGuess, "sides", message));
        }
        if let Some(path) = path.as_ref().filter(|_| !profiles.is_empty() && map != guess.map) {
            let message = format!(
                "the slots come from {}, and not from --profile; `auto --remap` guesses again with it",
                path.display()
            );
            warnings.push(Warning::new(WarningKind::Ignored, "profile", message));
        }
        warnings.extend(weak_guesses("slots", chips.iter().map(|(_, chip)| chip).filter(|_| humanoid)));
        let report = Report {
            rig: if avatar.rig.is_empty() { guess.rig.clone() } else { avatar.rig.clone() },
            slots: Slot::core().iter().map(|&slot| chips[slot].clone()).collect(),
            extras: Slot::extras().iter().map(|&slot| chips[slot].clone()).filter(|chip| chip.bone.is_some()).collect(),
            height: None,
            up: String::new(),
            forward: String::new(),
            avatar: path,
            source,
            humanoid,
            verdict: RigVerdict::Red,
            warnings,
        };
        Self { converted: joints.filter(|_| map == guess.map), avatar, map, guess, report, joints: PerSlot::default() }
    }
}

/// The warning that names the weak ones among these chips, which are for `what`.
pub(super) fn weak_guesses<'a>(what: &str, chips: impl Iterator<Item = &'a Chip>) -> Option<Warning> {
    let weak = chips.filter(|chip| chip.weak).map(|chip| chip.slot.name()).collect::<Vec<_>>().join(", ");
    let message = format!("these {what} are weak guesses: {weak}; `rigmap sheet --bones` shows them");
    (!weak.is_empty()).then(|| Warning::new(WarningKind::WeakGuess, weak, message))
}

/// Whether the map has the guess's arms and legs, each on the other side.
fn is_mirror_of(map: &BoneMap, guess: &Guess) -> bool {
    let is_swapped = |slot: Slot| map[slot].is_some() && map[slot] == guess.map[slot.mirrored()];
    guess.not_humanoid.is_none() && is_swapped(Slot::LeftUpperArm) && is_swapped(Slot::LeftUpperLeg)
}

/// What is no humanoid gets an avatar with every slot unset, so that one with a bone in it is a person's work.
fn guessed_avatar(bones: &Bones, guess: &Guess, source: &Path) -> Avatar {
    let names = BoneNames::new(bones.scene);
    let bone = |slot| guess.map[slot].filter(|_| guess.not_humanoid.is_none()).map(|bone| names.spell(bone));
    let slots = PerSlot::from_fn(|slot| Entry { bone: bone(slot), line: None });
    Avatar { source: Some(source.to_owned()), rig: guess.rig.clone(), slots, ..Avatar::default() }
}

fn explain(chip: &mut Chip, is_as_guessed: bool, guess: &Guess) {
    match (chip.status, &guess.weaknesses[chip.slot]) {
        (Status::Ok, _) if !is_as_guessed => chip.reason = "set in the avatar".into(),
        (Status::Ok, None) => chip.reason.clone_from(&guess.reasons[chip.slot]),
        (Status::Ok | Status::Unset, Some(weakness)) if is_as_guessed => {
            (chip.reason, chip.weak) = (format!("weak guess: {weakness}"), true)
        }
        (Status::Unset, _) => chip.reason = "no bone, so this joint stays rigid".into(),
        _ => {}
    }
}

pub(super) fn not_humanoid(guess: &Guess, is_bare: bool) -> Error {
    match &guess.not_humanoid {
        Some(why) if is_bare => Error::not_humanoid(format!("this is not a humanoid: {why}")).next(
            "`rigmap auto --rig` gives a humanoid mesh one; for anything else, use `rigmap convert --keep-skeleton`",
        ),
        Some(why) => Error::not_humanoid(format!("this is not a humanoid: {why}"))
            .next("use `rigmap convert --keep-skeleton`, or fill in its avatar by hand"),
        None => Error::not_humanoid("every slot of its avatar is unset")
            .next("fill them in, or guess again with `rigmap auto --remap`"),
    }
}

impl Model {
    /// The file's bones, parents first, as an avatar spells them. In a file that marks no bone, every node is one.
    pub fn bones(&self) -> Vec<String> {
        let (names, has_bones) = (BoneNames::new(&self.scene), self.scene.has_bones());
        self.scene.ids().filter(|&id| !has_bones || self.scene.node(id).is_bone).map(|id| names.spell(id)).collect()
    }

    /// The guessed map as the text of a new avatar at `path`, which the report then refers to.
    pub(crate) fn avatar_text(&mut self, path: &Path, source: &str, height: Option<f64>) -> String {
        let names = BoneNames::new(&self.scene);
        let note = |slot: Slot| match &self.guess.not_humanoid {
            Some(_) => Some(format!("perhaps {}", yaml::quote(&names.spell(self.guess.map[slot]?)))),
            None => self.guess.weaknesses[slot].as_ref().map(|weakness| format!("weak guess: {weakness}")),
        };
        let found = self.options.height.is_none().then_some(self.survey.placement.found);
        let text = Avatar { size: height.map_or(Size::Auto, Size::HeightMetres), ..self.avatar.clone() }.to_text(
            path,
            source,
            found,
            note,
            &self.new_joints(),
        );
        self.refer_to(path, &text);
        text
    }

    /// Points the report and its chips at the avatar that has this text.
    pub(crate) fn refer_to(&mut self, path: &Path, text: &str) {
        let avatar = Avatar::from_text(text).unwrap_or_default();
        for chip in self.report.slots.iter_mut().chain(&mut self.report.extras) {
            let of_joint = avatar.joints[chip.slot].line.filter(|_| self.joints[chip.slot].is_some());
            chip.line = of_joint.or(avatar.slots[chip.slot].line);
        }
        self.report.avatar = Some(path.to_owned());
    }
}
