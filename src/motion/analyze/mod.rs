//! Measuring clips.
