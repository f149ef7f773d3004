//! What a bone's name is worth for each slot, by the rig's profile or by its words.

use super::super::names::{self, Name};
use super::super::words::Meaning;
use super::super::{Bones, Profile, Slot};
use super::scores::bone as score;
use crate::scene::NodeId;
use std::borrow::Cow;

pub(super) struct Naming<'a> {
    /// One for each node.
    pub names: Vec<Name>,
    pub profile: Option<Cow<'a, Profile>>,
    /// For each node, whether the profile gives it any slot.
    pub in_profile: Vec<bool>,
}

impl<'a> Naming<'a> {
    pub fn new(bones: &Bones, users_profiles: &'a [Profile]) -> Self {
        let names = names::read(bones);
        let profile =
            Profile::choose(users_profiles, &names, &bones.ids().map(|id| bones.name(id)).collect::<Vec<_>>());
        let is_in =
            |name| profile.iter().any(|profile| Slot::core().iter().any(|&slot| profile.rank(slot, name).is_some()));
        Self { in_profile: names.iter().map(is_in).collect(), names, profile }
    }

    pub fn meaning(&self, bone: NodeId) -> &Meaning {
        &self.names[bone.0].meaning
    }

    /// The place of the bone's name in the profile's list for one of the 21 slots.
    pub fn rank(&self, slot: Slot, bone: NodeId) -> Option<usize> {
        let (profile, name) = (self.profile.as_ref().filter(|_| self.in_profile[bone.0])?, &self.names[bone.0]);
        // Some rigs count their spine up and some down, with the same names.
        let other_end = match slot {
            Slot::Spine => Some(Slot::Chest),
            Slot::Chest => Some(Slot::Spine),
            _ => None,
        };
        let counted_backwards =
            || Some(profile.rank(other_end.filter(|&other| !profile.is_users(other, name))?, name)? + 1);
        profile.rank(slot, name).or_else(counted_backwards)
    }

    pub fn is_users(&self, slot: Slot, bone: NodeId) -> bool {
        self.profile.as_ref().is_some_and(|profile| profile.is_users(slot, &self.names[bone.0]))
    }

    pub fn worth(&self, slot: Slot, bone: NodeId) -> f64 {
        let by_words = score::WORD * self.meaning(bone).fit(slot);
        match self.rank(slot, bone).map(|rank| score::LATER_IN_PROFILE * rank as f64) {
            Some(later) if self.is_users(slot, bone) => score::USERS_PROFILE + later,
            Some(later) => score::PROFILE + later,
            // Rigify's `spine.006` is the head, whatever the word says.
            None if self.in_profile[bone.0] => score::OVERRULED_WORD * by_words,
            None => by_words,
        }
    }

    pub fn says(&self, slot: Slot, bone: NodeId) -> bool {
        self.worth(slot, bone) >= 0.5 * score::WORD
    }

    /// Whether the profile calls it a control.
    pub fn is_control(&self, bone: NodeId) -> bool {
        self.profile.as_ref().is_some_and(|profile| profile.calls_control(&self.names[bone.0]))
    }
}
