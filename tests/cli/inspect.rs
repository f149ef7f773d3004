//! `rigmap inspect`
