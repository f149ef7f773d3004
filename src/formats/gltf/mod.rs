//! glTF, GLB, VRM and VRMA.

mod glb;
mod materials;
mod read;
mod schema;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use materials::{materials_of, texture_slots, uv_sets_needed};
pub(super) use read::{is_from_another_tool, read};
pub(crate) use write::{Encoder, rounded_rotation, too_large};

#[cfg(target_endian = "big")]
compile_error!("glTF's numbers are little-endian, and are copied as they lie in memory");
