//! Guessing the bone of each slot.
//!
//! Names, structure, weights and clips are evidence for one decision. [`layout`] finds the lines that the limbs may lie
//! on. For each layout, [`evidence`] scores each bone for each slot, and [`decide`] picks the bones whose scores and
//! [`shape`] together are best. [`likeness`] and [`doubts`] then judge the result. What each cue weighs is in [`scores`].

mod decide;
mod doubts;
mod evidence;
mod fingers;
mod layout;
mod likeness;
mod naming;
mod pairs;
mod posture;
mod proportions;
mod scores;
mod shape;
mod sides;
mod tree;

use super::check::faults;
use super::{BoneMap, BoneNames, Bones, PerSlot, Profile, Slot};
use crate::scene::NodeId;
use crate::{Warning, WarningKind};
use evidence::Evidence;
use layout::Layout;
use likeness::Likeness;
use naming::Naming;
use pairs::Pair;
use tree::Tree;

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

/// The likeliest guess, and the next best ones, which are worked out when they are asked for.
pub(crate) fn guesses<'a>(
    bones: &'a Bones,
    users_profiles: &'a [Profile],
) -> (Guess, Box<dyn ExactSizeIterator<Item = Guess> + 'a>) {
    let authors = authors_map(&bones.scene.header.humanoid);
    if authors[Slot::Hips].is_some() {
        return (Guess::given(bones, authors, "vrm", "the file's own VRM bone map"), Box::new(std::iter::empty()));
    }
    let (naming, tree) = (Naming::new(bones, users_profiles), Tree::new(bones));
    let pairs = pairs::find(bones, &tree, &naming.names);
    let mut layouts = layouts(bones, &naming, &tree, &pairs).into_iter();
    let rig = naming.profile.as_ref().map_or("unknown", |profile| &profile.name);
    let blank = Guess {
        controls: bones.scene.ids().map(|id| naming.is_control(id)).collect(),
        warnings: notes(bones, &naming, users_profiles),
        ..Guess::given(bones, BoneMap::default(), rig, "")
    };
    let guess =
        move |layout: Option<Layout>| blank.clone().filled(&Evidence::gather(bones, &naming, &tree, layout), &pairs);
    (guess(layouts.next()), Box::new(layouts.map(Some).map(guess)))
}

/// The bones that the guess weighs for a slot, the best first. Its left may be the body's right, so both sides are there.
#[cfg(feature = "editor")]
pub(super) fn candidates(bones: &Bones, users_profiles: &[Profile], slot: Slot) -> Vec<NodeId> {
    let (naming, tree) = (Naming::new(bones, users_profiles), Tree::new(bones));
    let layout = layouts(bones, &naming, &tree, &pairs::find(bones, &tree, &naming.names)).into_iter().next();
    let Evidence { candidates, .. } = Evidence::gather(bones, &naming, &tree, layout);
    [slot, slot.mirrored()].iter().flat_map(|&slot| &candidates[slot]).filter(|it| it.1 > 0.0).map(|it| it.0).collect()
}

fn layouts(bones: &Bones, naming: &Naming, tree: &Tree, pairs: &[Pair]) -> Vec<Layout> {
    let fit = |slot, bone| (naming.worth(slot, bone) / scores::bone::WORD).min(1.0);
    layout::find(bones, tree, &naming.names, pairs, fit)
}

/// What holds for every guess.
fn notes(bones: &Bones, naming: &Naming, users_profiles: &[Profile]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if let Some(users) =
        users_profiles.first().filter(|_| !naming.profile.as_deref().is_some_and(Profile::has_users_names))
    {
        let message = format!("the profile {:?} names none of this model's bones, so it is not used", users.name);
        warnings.push(Warning::new(WarningKind::Ignored, &users.name, message));
    }
    if let [own, other, ..] = bones.bodies[..] {
        let [own, other] = [own, other].map(|top| BoneNames::new(bones.scene).spell(top));
        let message = format!(
            "the file has {} skeletons; the one at {own:?} is mapped, and the one at {other:?} is only carried along: export one character a file",
            bones.bodies.len()
        );
        warnings.push(Warning::new(WarningKind::WeakGuess, other, message));
    }
    warnings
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

    /// Whether nothing about its slots is in doubt.
    pub fn is_sure(&self) -> bool {
        let is_about_it = |warning: &Warning| ["humanoid", "sides"].contains(&warning.subject.as_str());
        self.weaknesses.iter().all(|entry| entry.1.is_none()) && !self.warnings.iter().any(is_about_it)
    }

    fn filled(mut self, evidence: &Evidence, pairs: &[Pair]) -> Self {
        let (bones, naming) = (evidence.bones, evidence.naming);
        (self.map, self.weaknesses) = decide::decide(evidence);
        self.map.set().for_each(|(slot, bone)| self.reasons[slot] = evidence.explain(slot, bone));
        for (slot, bone, reason) in fingers::find(bones, naming, &self.map) {
            (self.map[slot], self.reasons[slot]) = (Some(bone), reason.into());
        }
        doubts::find(evidence, &self.map).into_iter().for_each(|(slot, doubt)| self.weaknesses[slot] = Some(doubt));
        let (is_swapped, warning) = sides::settle(bones, naming, &self.map);
        self.warnings.extend(warning);
        let likeness = likeness::judge(evidence, pairs, &self.map);
        if is_swapped {
            self.map = PerSlot::from_fn(|slot| self.map[slot.mirrored()]);
            self.reasons = PerSlot::from_fn(|slot| self.reasons[slot.mirrored()].clone());
            self.weaknesses = PerSlot::from_fn(|slot| self.weaknesses[slot.mirrored()].clone());
        }
        self.unset_red_slots(bones);
        match likeness {
            Likeness::Humanoid => {}
            Likeness::Other(why) => self.not_humanoid = Some(why),
            Likeness::Doubtful(why) => {
                let message = format!("it may not be a humanoid: {why}; `rigmap sheet --bones` shows how it is mapped");
                self.warnings.push(Warning::new(WarningKind::WeakGuess, "humanoid", message));
            }
        }
        self
    }

    /// A guess has no red slot. Unsetting one can change the verdict on another.
    fn unset_red_slots(&mut self, bones: &Bones) {
        while let found @ [_, ..] = &faults(bones, &self.map)[..] {
            for (slot, cause, _) in found {
                (self.map[*slot], self.weaknesses[*slot]) = (None, (!slot.is_extra()).then(|| cause.clone()));
            }
        }
    }
}
