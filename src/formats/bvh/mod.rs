//! BVH motion capture.

use crate::scene::Scene;
use crate::{Error, Result, Warning};

pub(super) fn read(_: &[u8], _: &mut Vec<Warning>) -> Result<Scene> {
    Err(Error::file("BVH is not read yet"))
}
