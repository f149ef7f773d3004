//! Retargeting, editing, packing and measuring clips.
//!
//! [`gather`] opens files of clips and applies [`ClipOptions`] to them. [`retarget`], [`pack`] and [`extract`] take what
//! it gives, or any other [`crate::Character`]s.

mod analyze;
mod between;
mod curve;
mod edit;
mod extract;
mod extras;
mod flesh;
mod footing;
mod gather;
mod pack;
mod played;
mod retarget;
mod sources;
mod strip;
#[cfg(test)]
mod tests;
mod tracks;
mod transfer;

pub use analyze::*;
pub use edit::{ClipOptions, Event, Travel, Trim, edit};
pub use extract::{ExtractOptions, Extracted, ExtractedClip, Taken, extract, extract_own};
pub use extras::Mask;
pub use gather::{Selection, gather};
pub use pack::{Pack, PackOptions, PackedClip, pack};
pub use retarget::{ClipReport, Mode, RetargetOptions, Retargeted, retarget};
