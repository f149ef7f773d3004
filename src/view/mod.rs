//! Pictures of characters: contact sheets, the audition page and the editor; and the files that show them in
//! three.js and Blender.

#[cfg(feature = "cli")]
mod addon;
#[cfg(feature = "editor")]
mod editor;
mod player;
mod preview;
mod sheet;
mod web;

#[cfg(feature = "cli")]
pub use addon::write_blender_addon;
#[cfg(feature = "editor")]
pub use editor::{Editor, EditorOptions};
pub use player::write_player;
pub use preview::*;
pub use sheet::*;
pub use web::Three;
