//! The disk. All that lies below this module takes bytes and values, and gives bytes and values.
//!
//! [`opener`] reads models, [`lookup`] finds their avatars, [`yaml_kind`] tells YAML files apart, and every output goes
//! through the [`write::Guard`].

pub(crate) mod assign;
pub(crate) mod atlas;
pub(crate) mod auto;
pub(crate) mod avatar_file;
#[cfg(feature = "editor")]
pub(crate) mod editing;
pub(crate) mod export;
pub(crate) mod extract;
pub(crate) mod gather;
pub(crate) mod inspect;
pub(crate) mod listings;
pub(crate) mod lookup;
pub(crate) mod names;
pub(crate) mod opener;
pub(crate) mod partial;
pub(crate) mod paths;
pub(crate) mod read;
mod side_files;
pub(crate) mod write;
pub(crate) mod yaml_files;
pub(crate) mod yaml_kind;
