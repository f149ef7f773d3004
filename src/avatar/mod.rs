//! Which bone is which: slots, rig profiles, guessing, per-slot validation and the avatar file.

mod bones;
mod check;
#[cfg(feature = "pictures")]
mod choices;
mod edit;
pub(crate) mod face;
mod file;
mod front;
mod guess;
mod languages;
mod names;
mod profile;
mod skeletons;
mod slot;
mod stance;
mod words;

pub(crate) use bones::Bones;
pub(crate) use check::{BoneNames, check, check_front};
pub use check::{Chip, Status};
#[cfg(feature = "pictures")]
pub(crate) use choices::Choosing;
#[cfg(any(test, feature = "editor"))]
pub(crate) use edit::rewritten;
pub(crate) use edit::{JointLine, with_bone, with_face, with_joints};
pub(crate) use file::{Avatar, Entry, Found, Rest, Size};
pub(crate) use guess::{Guess, guesses};
pub(crate) use profile::Profile;
pub use slot::Slot;
pub(crate) use slot::{PerSlot, Side};
pub(crate) use stance::Stance;

/// The source bone of each slot.
pub(crate) type BoneMap = PerSlot<Option<crate::scene::NodeId>>;

#[cfg(test)]
mod tests;
