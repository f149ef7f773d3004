//! Pictures of characters: contact sheets and the audition page; and the files that show them in three.js and Blender.

#[cfg(feature = "cli")]
mod addon;
mod player;
mod preview;
mod sheet;

#[cfg(feature = "cli")]
pub use addon::write_blender_addon;
pub use player::write_player;
pub use preview::*;
pub use sheet::*;
