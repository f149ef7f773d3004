//! What a [`crate::Character`] is: each node's role, its surface, its sampled poses, its contacts with the floor, and
//! two-bone IK. Every feature that measures or moves a body asks here.

mod collision;
mod footing;
mod heads;
mod ik;
mod measures;

mod playback;
mod proximity;
mod region;
mod roles;
mod sampled;
mod surface;
#[cfg(test)]
mod tests;

pub(crate) use collision::{Capsule, Capsules, Collider, Lowest, Obstacle, Obstacles, Overlap, Palette, spread};
pub(crate) use footing::{Footing, Stances, Trace};
pub(crate) use ik::TwoBones;
pub(crate) use playback::Playback;
pub(crate) use proximity::Proximity;
pub(crate) use region::Region;
pub(crate) use roles::{Body, Role};
pub(crate) use sampled::SampledClip;
pub(crate) use surface::Vertex;
pub use surface::{Surface, SurfacePoint};
