//! How a scene is encoded.

#[derive(Clone, Debug, Default)]
pub(crate) struct WriteOptions {
    /// Stores rotation keys as normalised 16-bit integers, which core glTF allows.
    pub quantize_rotations: bool,
}
