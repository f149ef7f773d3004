//! A mount's place and directions.

use crate::scene::NodeId;
use glam::{DMat3, DQuat, DVec3};

/// A mount in the T-pose. Its three directions have unit length and are at right angles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub joint: NodeId,
    /// From the joint.
    pub origin: DVec3,
    /// Where a prop's working end points.
    pub axis: DVec3,
    /// Away from the body.
    pub face: DVec3,
    pub edge: DVec3,
}

impl Frame {
    /// Takes +Y to the axis and +Z to the face.
    pub fn rotation(&self) -> DQuat {
        axes(self.axis, self.face)
    }
}

/// The rotation that takes +Y and +Z to these unit vectors, which are at a right angle.
pub(super) fn axes(y: DVec3, z: DVec3) -> DQuat {
    DQuat::from_mat3(&DMat3::from_cols(y.cross(z), y, z)).normalize()
}
