//! Pictures of characters: contact sheets and the audition page.

mod player;
mod preview;
mod sheet;

pub use player::write_player;
pub use preview::*;
pub use sheet::*;
