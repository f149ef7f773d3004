//! Placeholder figures, clips written as poses, and props in hands.

use crate::{Character, Options, Result};
use std::path::Path;

/// Opens anything that holds clips: a model, its avatar, or a pose file.
pub fn open_clips(path: impl AsRef<Path>, options: &Options) -> Result<Character> {
    Character::open(path, options)
}
