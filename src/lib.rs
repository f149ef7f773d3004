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
//! what [`motion`], [`view`] and [`author`] work on. [`auto`] and [`batch`] do the whole job on files, and
//! [`Model::from_bytes`] and [`Character::to_glb`] do it in memory. [`export`] writes FBX and VRM.
//!
//! # Conventions
//!
//! - Lengths are metres, times are seconds, and angles that people read or type are degrees.
//! - +Y is up, a character faces +Z, and its left side is at +X.
//! - Vectors are columns, so `a_from_b * b_from_c` is `a_from_c`.
//! - Nothing here prints or exits. What was lost, guessed or corrected comes back as a [`Warning`].
//! - An options type has public fields and may gain more: start from its `default()`.
//!
//! # Cargo features
//!
//! All are on by default. With none, the crate reads glTF, VRM and BVH, and converts, retargets, packs and writes
//! glTF and VRM.
//!
//! | Feature | Adds |
//! |---|---|
//! | `fbx` | Reading and writing FBX. It needs a C compiler. |
//! | `draco` | Reading glTF meshes that are compressed with Draco. |
//! | `pictures` | The module `view`: contact sheets and the audition page. |
//! | `textures` | Resizing and encoding textures, in [`optimize`]. It needs a C compiler. |
//! | `batch` | The module `batch`. |
//! | `editor` | `view::Editor`, with `pictures` and `batch`. |
//! | `cli` | The `rigmap` command, with `editor` and `textures`. |

mod autorig;
mod avatar;
#[cfg(feature = "batch")]
pub mod batch;
mod body;
#[cfg(any(test, feature = "derive"))]
#[doc(hidden)]
pub mod derive;
mod error;
pub mod export;
mod files;
mod formats;
mod limits;
mod model;
pub mod optimize;
mod pattern;
mod rig;
mod scene;
#[cfg(test)]
mod testing;
mod text;
#[cfg(feature = "pictures")]
pub mod view;
mod warning;
mod yaml;

pub use avatar::{Chip, Slot, Status};
pub use body::{Surface, SurfacePoint};
pub use error::{Error, ErrorKind, Result};
pub use files::assign::assign;
pub use files::auto::{Auto, auto};
pub use files::opener::Opener;
pub use files::write::refuse_overwrite;
pub use formats::SideFiles;
pub use model::{Model, Options, Report, RigVerdict};
pub use rig::{BindPose, Character, Names};
pub use scene::Scene;
pub use text::printable;
pub use warning::{Warning, WarningKind};

// Each module below joins a folder that works in memory with its functions from `files`. They are declared here so that
// no folder has to import from above.

/// Placeholder figures, faces, clips written as poses, and props in hands.
pub mod author {
    mod face;
    mod figure;
    mod grip;
    mod pose;
    mod values;

    pub use crate::avatar::face::Face;
    pub use crate::files::atlas::write_face_atlas;
    pub use crate::files::gather::open_clips;
    pub use crate::files::yaml_files::{open_cast, open_poses};
    pub(crate) use face::{Morphs, StoredFace, around_patches, drawn_atlas};
    pub(crate) use figure::read_cast;
    pub use figure::{Colours, Figure};
    pub use grip::Grips;
    pub(crate) use grip::read_grips;
    pub(crate) use pose::bake_poses;
}

/// What a file holds as it was exported, and what is wrong with the export.
///
/// ```
/// use rigmap::{Options, inspect::inspect};
///
/// let found = inspect("examples/characters/scout.fbx", &Options::default())?;
/// assert!(found.clips[0].moves && found.findings.iter().all(|finding| !finding.is_fault));
/// # Ok::<(), rigmap::Error>(())
/// ```
pub mod inspect {
    mod contents;
    mod diagnosis;
    mod inspection;
    #[cfg(test)]
    mod tests;

    pub use crate::files::inspect::inspect;
    pub use crate::model::parts::{LeftOut, Omission};
    pub use contents::{Channel, Clip, Node, Part, Property};
    pub use diagnosis::{Finding, FindingKind};
    pub use inspection::{Inspection, Space};
}

pub mod motion {
    //! Retargeting, editing, packing and measuring clips.
    //!
    //! [`gather`] opens files of clips and applies [`ClipOptions`] to them. [`retarget`], [`pack`] and [`extract`] take
    //! what it gives, or any other [`crate::Character`]s.

    mod analyze;
    mod band;
    mod curve;
    mod edit;
    mod extract;
    mod in_between;

    mod manifest;
    mod pack;
    mod reduce;
    mod retarget;
    mod sources;
    mod stance;
    mod strip;
    #[cfg(test)]
    mod tests;
    mod time_lists;
    mod tracks;
    mod transfer;

    pub use crate::files::extract::{ExtractOptions, Extracted, ExtractedClip, Taken, extract, extract_own};
    pub use crate::files::gather::gather;
    pub use crate::model::selection::Selection;
    pub use crate::scene::{Footsteps, Mask};
    pub(crate) use analyze::motion_summary;
    pub use analyze::*;
    pub use edit::{ClipOptions, Event, Travel, Trim, WindowChoice, edit};
    pub(crate) use extract::{BareScenes, bare_own_scenes, bare_scenes};
    pub(crate) use manifest::{Manifest, ManifestLine};
    pub use pack::{Pack, PackOptions, PackedClip, pack};
    pub(crate) use reduce::{Reducer, meshopt_for};
    pub use retarget::{ClipReport, Mode, RetargetOptions, Retargeted, retarget};
    pub(crate) use sources::{is_about_motion, no_clip};
}
