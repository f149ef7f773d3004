//! Size and axes, the T-pose, and rebuilding a scene on the shared skeleton.

mod character;
mod names;
mod size;

pub use character::Character;
pub(crate) use character::{Origin, is_filler};
pub use names::Names;

use crate::avatar::{Avatar, BoneMap, Found};
use crate::scene::{Bind, Scene};
use crate::{Error, Result, Warning};

/// The pose in which a converted mesh is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BindPose {
    /// The pose that it was bound in, so that no vertex moves in any clip.
    #[default]
    Source,
    /// The T-pose, which suits editing in Blender and moves the vertices near bent joints.
    TPose,
}
