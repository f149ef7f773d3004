//! Guessing the bone of each slot.
//!
//! Names, structure and weights are evidence for one decision. [`evidence`] scores each bone for each slot, and
//! [`decide`] picks, chain by chain, the bones whose scores and whose shape together are best.

mod decide;
mod evidence;
mod fingers;
mod limbs;
mod tree;

use super::stance::{faces_backwards, feet_agreement, hinge_agreement, not_humanoid};
use super::{BoneMap, BoneNames, Bones, PerSlot, Profile, Slot, Stance, names};
use crate::scene::NodeId;
use crate::{Warning, WarningKind};
use evidence::Evidence;

#[derive(Clone, Debug)]
pub(crate) struct Guess {
    pub map: BoneMap,
    /// The profile's name, `vrm` or `unknown`.
    pub rig: String,
    /// Why each bone was chosen.
    pub reasons: PerSlot<String>,
    /// What makes a choice weak.
    pub weaknesses: PerSlot<Option<String>>,
    /// For each node, whether the profile calls it a control.
    pub controls: Vec<bool>,
    /// Why the body is no humanoid, if it is none.
    pub not_humanoid: Option<String>,
    pub warnings: Vec<Warning>,
}

pub(crate) fn guess(bones: &Bones, users_profiles: &[Profile]) -> Guess {
    let authors = authors_map(&bones.scene.header.humanoid);
    if authors[Slot::Hips].is_some() {
        return Guess::given(bones, authors, "vrm", "the file's own VRM bone map");
    }
    let names = names::read(bones);
    let profile = Profile::choose(users_profiles, &names, &bones.ids().map(|id| bones.name(id)).collect::<Vec<_>>());
    let profile = profile.as_deref();
    let mut guess = Guess::given(bones, BoneMap::default(), profile.map_or("unknown", |profile| &profile.name), "");
    guess.controls = names.iter().map(|name| profile.is_some_and(|profile| profile.calls_control(name))).collect();
    if let Some(users) = users_profiles.first().filter(|_| !profile.is_some_and(Profile::has_users_names)) {
        let message = format!("the profile {:?} names none of this model's bones, so it is not used", users.name);
        guess.warnings.push(Warning::new(WarningKind::Ignored, &users.name, message));
    }
    if let [own, other, ..] = bones.bodies[..] {
        let [own, other] = [own, other].map(|top| BoneNames::new(bones.scene).spell(top));
        let message = format!(
            "the file has {} skeletons; the one at {own:?} is mapped, and the one at {other:?} is only carried along: export one character a file",
            bones.bodies.len()
        );
        guess.warnings.push(Warning::new(WarningKind::WeakGuess, other, message));
    }
    let evidence = Evidence::gather(bones, &names, profile);
    for choice in decide::decide(bones, &evidence) {
        guess.map[choice.slot] = Some(choice.bone);
        guess.reasons[choice.slot] = evidence.explain(choice.slot, choice.bone);
        guess.weaknesses[choice.slot] = choice.weakness;
    }
    for (slot, bone, reason) in fingers::find(bones, &evidence, &guess.controls, &guess.map) {
        (guess.map[slot], guess.reasons[slot]) = (Some(bone), reason.into());
    }
    guess.settle_sides(bones, evidence.has_named_sides);
    guess.not_humanoid = not_humanoid(bones, &guess.map);
    guess
}

fn authors_map(humanoid: &[(String, NodeId)]) -> BoneMap {
    let mut map = BoneMap::default();
    for (name, node) in humanoid {
        if let Some(slot) = Slot::from_name(name) {
            map[slot] = Some(*node);
        }
    }
    // The chest is the highest spine bone.
    map[Slot::Chest] = humanoid.iter().find(|entry| entry.0 == "upperChest").map(|entry| entry.1).or(map[Slot::Chest]);
    map
}

impl Guess {
    /// A map that needs no guessing.
    pub fn given(bones: &Bones, map: BoneMap, rig: &str, reason: &str) -> Self {
        Self {
            map,
            rig: rig.into(),
            reasons: PerSlot::from_fn(|_| reason.into()),
            weaknesses: PerSlot::default(),
            controls: vec![false; bones.scene.nodes.len()],
            not_humanoid: None,
            warnings: Vec::new(),
        }
    }

    /// Left and right follow from where the front is. Names say so unless the feet plainly point the other way.
    fn settle_sides(&mut self, bones: &Bones, named: bool) {
        let Some(forward) = Stance::of(&self.map, |bone| bones.at[bone.0]).map(|stance| stance.forward()) else {
            return;
        };
        let (feet, hinges) = (feet_agreement(bones, &self.map, forward), hinge_agreement(&self.map, &bones.at));
        let moments = if named { &[] } else { bones.moments() };
        let bends = moments.iter().map(|at| hinge_agreement(&self.map, at) / moments.len() as f64).sum::<f64>();
        let declared = bones.scene.header.forward().vector().dot(forward);
        let agreement = feet + 0.3 * hinges + 0.5 * bends + 0.2 * declared;
        // A negative scale puts the bones named left on the right, unless the data under it is mirrored too.
        let is_mirrored = self.map[Slot::Hips].is_some_and(|hips| bones.is_mirrored[hips.0]);
        let contradicted = if is_mirrored { feet + 0.3 * hinges < 0.25 } else { faces_backwards(bones, &self.map) };
        if if named { contradicted } else { agreement < 0.0 } {
            self.map = PerSlot::from_fn(|slot| self.map[slot.mirrored()]);
            self.reasons = PerSlot::from_fn(|slot| self.reasons[slot.mirrored()].clone());
            self.weaknesses = PerSlot::from_fn(|slot| self.weaknesses[slot.mirrored()].clone());
        }
        if named && contradicted {
            let message =
                "the bones named left are on the body's right, so the sides are mapped by place and not by name";
            self.warnings.push(Warning::new(WarningKind::FaultyRig, "sides", message));
        } else if !named && agreement.abs() < 0.25 {
            let message = "neither names, feet nor knees show where the front is, so left and right may be swapped";
            self.warnings.push(Warning::new(WarningKind::WeakGuess, "sides", message));
        }
    }
}
