//! `rigmap analyze`
