//! What the audition page and the editor share: the files of `web/`, three.js, and a character as a page takes it.

mod cast;
mod modules;
mod template;
mod three;

pub(super) use cast::{Shown, glb};
#[cfg(feature = "editor")]
pub(super) use modules::EDITOR;
pub(super) use modules::{AUDITION, PLAYER};
pub(super) use template::Page;
pub use three::Three;
