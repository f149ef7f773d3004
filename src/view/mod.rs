//! Pictures of characters: contact sheets and the audition page.

mod preview;
mod sheet;

pub use preview::*;
pub use sheet::*;
