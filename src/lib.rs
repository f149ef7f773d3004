//! Puts rigged characters from any source on one shared humanoid skeleton.
#![allow(dead_code, unused_imports)]

mod error;
mod formats;
mod limits;
mod output;
mod scene;
mod text;
mod warning;

pub use error::{Error, ErrorKind, Result};
pub use output::refuse_overwrite;
pub use scene::Scene;
pub use text::printable;
pub use warning::{Warning, WarningKind};
