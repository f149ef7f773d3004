//! Writing the face atlas.

use super::write::{Existing, Guard};
use crate::author::drawn_atlas;
use crate::{Error, Result};
use std::path::Path;

/// Writes the PNG of all eyes, brows and mouths, to paint over and give as [`crate::Options::atlas`]. A file that is
/// there may be such a painting, so it is an error.
pub fn write_face_atlas(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    let is_written = Guard::default().write_with(path, Existing::Keep, |file| file.write_all(drawn_atlas()))?;
    let error = || Error::usage("it is there already").next("delete it, or give -o another name").in_file(path);
    is_written.then_some(()).ok_or_else(error)
}
