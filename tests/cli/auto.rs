//! `rigmap auto`
