//! The shapes that a posed body collides with, all taken from its one [`super::Surface`].
//!
//! A [`Collider`] is close to the mesh, for baking and measuring. [`Capsules`] are the little that a game needs, and are
//! stored in each converted file. Lengths in constants are shares of the body's height.

mod capsules;
mod collider;
mod fitting;
mod loose;
mod obstacles;
mod scatter;
mod skinning;
mod spheres;
mod stand_in;
mod stored;

pub(crate) use capsules::{Capsule, Capsules, Obstacle};
pub(crate) use collider::{Collider, Lowest, Overlap};
pub(crate) use obstacles::Obstacles;
pub(crate) use scatter::spread;
pub(crate) use skinning::Palette;
