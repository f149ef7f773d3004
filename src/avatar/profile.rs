//! Rig profiles: what one family of rigs calls its bones.

use super::names::{Name, tokenize, without_namespace};
use super::{PerSlot, Side, Slot};
use crate::Result;
use crate::pattern::Patterns;
use crate::yaml::{self, Yaml};
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::{LazyLock, Once};

/// Every file in `avatars/`, listed by the build script.
const BUILT_IN: &[&str] = include!(concat!(env!("OUT_DIR"), "/profiles.rs"));
/// A built-in profile describes a rig if it names this many of the 21 slots' bones.
const FEWEST_MATCHES: usize = 12;

#[derive(Clone, Debug, Default)]
pub(crate) struct Profile {
    pub name: String,
    /// The keys of each slot's bones, the likeliest first.
    keys: PerSlot<Vec<String>>,
    /// Patterns for names that tell this family from others with the same slot names.
    marks: Patterns,
    controls: Patterns,
    /// How many of each slot's keys are from a user's file.
    users_keys: PerSlot<usize>,
}

impl Profile {
    /// A user's profile. It is named after its file unless it gives a name.
    pub fn users(top: &Yaml, file: &std::path::Path) -> Result<Self> {
        let profile = Self::from_yaml(top, &file.file_stem().unwrap_or_default().to_string_lossy())?;
        Ok(Self { users_keys: PerSlot::from_fn(|slot| profile.keys[slot].len()), ..profile })
    }

    fn from_yaml(top: &Yaml, default_name: &str) -> Result<Self> {
        let fields = top.document(1, &["name", "sides", "slots", "marks", "controls"])?;
        let texts = |list: &Yaml| {
            list.items().iter().map(|item| item.text().map(str::to_lowercase)).collect::<Result<Vec<_>>>()
        };
        let sides = fields
            .read("sides", Side::words)?
            .map_or_else(|| ["left", "right"].map(String::from), |words| words.map(|word| word.to_lowercase()));
        let mut keys = PerSlot::<Vec<String>>::default();
        for entry in fields.require("slots")?.entries()? {
            let slots = Slot::meant_by(entry)?;
            for name in texts(entry)? {
                if slots.len() > 1 && !name.contains("{side}") {
                    return Err(entry
                        .error(format!("{name:?} has no {{side}}"))
                        .next("put {side} where the name has its side"));
                }
                for &slot in &slots {
                    let name = name.replace("{side}", &sides[slot.side().unwrap_or(Side::Left) as usize]);
                    keys[slot].push(tokenize(without_namespace(&name)).concat());
                }
            }
        }
        Ok(Self {
            name: fields.read("name", Yaml::text)?.unwrap_or(default_name).to_owned(),
            keys,
            marks: Patterns::new(fields.read("marks", texts)?.unwrap_or_default()),
            controls: Patterns::new(fields.read("controls", texts)?.unwrap_or_default()),
            users_keys: PerSlot::default(),
        })
    }

    fn built_in() -> &'static [Self] {
        // A test checks that none is left out.
        static ALL: LazyLock<Vec<Profile>> = LazyLock::new(|| {
            BUILT_IN.iter().filter_map(|text| Profile::from_yaml(&yaml::parse(text).ok()?, "").ok()).collect()
        });
        &ALL
    }

    /// Starts to parse the built-in profiles on another thread, while this one reads a model.
    pub fn prepare() {
        static STARTED: Once = Once::new();
        STARTED.call_once(|| drop(std::thread::Builder::new().spawn(Self::built_in)));
    }

    /// The user's profile that fits best, laid over the built-in one that does.
    pub(super) fn choose<'a>(users: &'a [Self], names: &[Name], full_names: &[&str]) -> Option<Cow<'a, Self>> {
        let present: HashSet<_> = names.iter().flat_map(|name| &name.keys).filter(|key| !key.is_empty()).collect();

        let best = |profiles: &'a [Self], slots: &[Slot], fewest: usize| {
            let score = |profile: &Self| {
                let ranks =
                    slots.iter().filter_map(|&slot| profile.keys[slot].iter().position(|key| present.contains(key)));
                let (found, rank_sum) = ranks.fold((0, 0), |sum, rank| (sum.0 + 1, sum.1 + rank));
                let marked = || full_names.iter().any(|name| profile.marks.matches(name));
                (found >= fewest)
                    .then(|| (found + usize::from(marked()) * 2, profile.marks.is_empty(), Reverse(rank_sum)))
            };
            let scored = profiles.iter().rev().filter_map(|profile| Some((score(profile)?, profile)));
            scored.max_by_key(|entry| entry.0).map(|entry| entry.1)
        };
        match (best(users, &Slot::all().collect::<Vec<_>>(), 1), best(Self::built_in(), Slot::core(), FEWEST_MATCHES)) {
            (Some(users), Some(built_in)) => Some(Cow::Owned(Self {
                keys: PerSlot::from_fn(|slot| [&users.keys[slot][..], &built_in.keys[slot]].concat()),
                controls: Patterns::new(users.controls.iter().chain(built_in.controls.iter())),
                ..users.clone()
            })),
            (users, built_in) => users.or(built_in).map(Cow::Borrowed),
        }
    }

    /// The place of the name in the slot's list, from 0.
    pub(super) fn rank(&self, slot: Slot, name: &Name) -> Option<usize> {
        let keys = &self.keys[slot];
        name.keys.iter().find_map(|own| keys.iter().position(|key| key == own && !key.is_empty()))
    }

    pub(super) fn calls_control(&self, name: &Name) -> bool {
        self.controls.matches(&name.plain)
    }

    /// Whether a user's file gives the slot this name.
    pub(super) fn is_users(&self, slot: Slot, name: &Name) -> bool {
        self.rank(slot, name).is_some_and(|rank| rank < self.users_keys[slot])
    }

    pub(super) fn has_users_names(&self) -> bool {
        self.users_keys.iter().any(|(_, &count)| count > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_profile_loads_and_names_the_limbs() {
        for text in BUILT_IN {
            let profile = Profile::from_yaml(&yaml::parse(text).unwrap(), "").unwrap();
            assert!(!profile.name.is_empty());
            assert_ne!(profile.keys[Slot::LeftUpperLeg], profile.keys[Slot::RightUpperLeg], "{}", profile.name);
        }
    }
}
