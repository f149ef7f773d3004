//! Size and axes, the T-pose, and rebuilding a scene on the shared skeleton.
//!
//! The spaces, in the order that they are found:
//!
//! | Space | What it is |
//! |---|---|
//! | file | The world of the source's nodes and clips, in its own units and axes. |
//! | bind | Where the source's joints were when its meshes were bound. |
//! | upright | Bind space, turned so that the body stands along +Y and faces +Z. |
//! | stored | Upright space in metres, with the hips above the origin and the soles on y = 0. Meshes are stored in it. |
//! | world | File space in metres, with +Y up and +Z forward. Clips play in it. |

mod adopt;
mod axes;
mod bake;
mod capture;
mod character;
mod ends;
mod extent;
mod faults;
mod fillers;
mod follow;
mod held;
mod keep;
pub(crate) mod legs;
mod names;
pub(crate) mod offsets;
mod pivots;
mod plan;
mod poses;
mod rebuild;
mod reference;
mod samples;
mod segment;
mod shear;
mod size;
mod skin;
mod still;
mod survey;
mod takes;
#[cfg(test)]
mod tests;
mod tpose;
mod weights;

pub(crate) use adopt::{adopt, shared_joints};
pub use character::Character;
pub(crate) use character::{Helper, Origin, is_filler};
pub(crate) use faults::{faults, misplaced};
pub(crate) use keep::keep_skeleton;
pub use names::Names;
pub(crate) use poses::MappedScene;
pub(crate) use rebuild::rebuild;
pub(crate) use reference::borrow_bind;
pub(crate) use segment::Segment;
pub(crate) use size::{crown, is_curl, is_mount, mark_curl, mark_mount};
pub(crate) use survey::{Placement, Survey};
pub(crate) use takes::tidy_takes;
pub(crate) use weights::{bind_at_rest, cap_influences};

/// The pose in which a converted mesh is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum BindPose {
    /// The pose that it was bound in, so that no vertex moves in any clip.
    #[default]
    Source,
    /// The T-pose, which suits editing in Blender and moves the vertices near bent joints.
    TPose,
}
