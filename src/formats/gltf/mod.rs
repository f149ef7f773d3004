//! glTF, GLB, VRM and VRMA.

mod materials;
mod read;
mod schema;
#[cfg(test)]
mod tests;
mod write;

pub(super) use read::read;
pub(super) use write::write;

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
