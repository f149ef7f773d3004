//! glTF, GLB, VRM and VRMA.

mod glb;
mod materials;
mod read;
mod schema;
#[cfg(test)]
mod tests;
mod write;

#[cfg(feature = "batch")]
pub(crate) use read::is_from_another_tool;
pub(super) use read::read;
pub(crate) use write::{Encoder, WriteOptions};

#[cfg(target_endian = "big")]
compile_error!("glTF's numbers are little-endian, and are copied as they lie in memory");
