//! The passes that know where a body's surface is: they put it on the floor, and keep its arms out of it.

mod arms;
mod floor;
mod lean;
mod legs;
mod support;

pub(super) use arms::{Arms, Meeting};
pub(super) use floor::Floor;
pub(super) use support::Source;
