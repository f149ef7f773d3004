//! Measuring clips whose true figures are known.
