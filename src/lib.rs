//! Puts rigged characters from any source on one shared humanoid skeleton.
//!
//! ```
//! use rigmap::{Character, Options, Slot};
//!
//! let scout = Character::open("examples/characters/scout.fbx", &Options::default())?;
//! assert!(scout.rest_position(Slot::LeftHand).is_some_and(|[x, _, _]| x > 0.5));
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("scout.glb");
//! scout.write(path)?;
//! # Ok::<(), rigmap::Error>(())
//! ```
//!
//! A [`Model`] is a file with its bones mapped to [`Slot`]s. A [`Character`] is a model on the shared skeleton, and is
//! what [`motion`], [`view`] and [`author`] work on. [`auto`] and [`batch`] do the whole job on files.
//!
//! # Conventions
//!
//! - Lengths are metres, times are seconds, and angles that people read or type are degrees.
//! - +Y is up, a character faces +Z, and its left side is at +X.
//! - Vectors are columns, so `a_from_b * b_from_c` is `a_from_c`.
//! - Nothing here prints or exits. What was lost, guessed or corrected comes back as a [`Warning`].
//! - An options type has public fields and may gain more: start from its `default()`.

pub mod author;
mod avatar;
pub mod batch;
mod error;
mod formats;
pub mod inspect;
mod limits;
mod model;
pub mod motion;
mod output;
mod rig;
mod scene;
#[cfg(test)]
mod testing;
mod text;
pub mod view;
mod warning;
mod yaml;

pub use avatar::{Chip, Slot, Status};
pub use error::{Error, ErrorKind, Result};
pub use model::{Auto, Model, Options, Report, auto};
pub use output::refuse_overwrite;
pub use rig::{BindPose, Character, Names};
pub use scene::Scene;
pub use text::printable;
pub use warning::{Warning, WarningKind};
