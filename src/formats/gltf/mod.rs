//! glTF, GLB, VRM and VRMA.

mod materials;
mod schema;
mod write;

pub(super) use write::write;

use super::SideFiles;
use crate::scene::Scene;
use crate::{Error, Result, Warning};

#[cfg(target_endian = "big")]
compile_error!("glTF's numbers are little-endian, and are copied as they lie in memory");

const GLB_MAGIC: &[u8; 4] = b"glTF";
const JSON_CHUNK: &[u8; 4] = b"JSON";
const BINARY_CHUNK: &[u8; 4] = b"BIN\0";

/// How a scene is encoded.
#[derive(Clone, Debug, Default)]
pub(crate) struct WriteOptions {
    /// Stores rotation keys as normalised 16-bit integers, which core glTF allows.
    pub quantize_rotations: bool,
}

pub(super) fn read(_: &[u8], _: &mut SideFiles, _: &mut Vec<Warning>) -> Result<Scene> {
    Err(Error::file("glTF is not read yet"))
}
