//! FBX, through ufbx.

use super::SideFiles;
use crate::scene::Scene;
use crate::{Error, Result, Warning};

pub(super) fn read(_: std::fs::File, _: &mut SideFiles, _: &mut Vec<Warning>) -> Result<Scene> {
    Err(Error::file("FBX is not read yet"))
}
