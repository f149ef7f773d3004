//! `rigmap batch`
