//! Retargeting, editing, packing and measuring clips.

mod analyze;

pub use analyze::*;
