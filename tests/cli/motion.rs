//! `rigmap motion`
