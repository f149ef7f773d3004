//! glTF, GLB, VRM and VRMA.

use super::SideFiles;
use crate::scene::Scene;
use crate::{Error, Result, Warning};
use std::path::Path;

/// How a scene is encoded.
#[derive(Clone, Debug, Default)]
pub(crate) struct WriteOptions {
    /// Stores rotation keys as normalised 16-bit integers, which core glTF allows.
    pub quantize_rotations: bool,
}

pub(super) fn read(_: &[u8], _: &mut SideFiles, _: &mut Vec<Warning>) -> Result<Scene> {
    Err(Error::file("glTF is not read yet"))
}

pub(super) fn write(_: &Scene, _: &Path, _: &WriteOptions) -> Result<()> {
    Err(Error::file("glTF is not written yet"))
}
