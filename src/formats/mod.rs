//! Decoders and encoders, from bytes to a scene and back. No type of a format's crate leaves its folder.

mod bvh;
mod decode;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
mod side_files;

pub(crate) use decode::{Decoded, HEAD_BYTES, decode, is_from_another_tool, sniff};
#[cfg(feature = "fbx")]
pub(crate) use fbx::{Conventions, write as to_fbx};
pub(crate) use gltf::{Encoder, materials_of, rounded_rotation, texture_slots, too_large, uv_sets_needed};
pub use side_files::SideFiles;
pub(crate) use side_files::{Refusal, Resources};
