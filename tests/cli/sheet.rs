//! `rigmap sheet`
