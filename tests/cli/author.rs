//! `rigmap author`
