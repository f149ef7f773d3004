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
    /// If a hand closes on the handle, or is a fist already.
    pub grasp: Option<Grasp>,
    /// If the grip closes a hand that has no finger bones.
    pub curl: Option<Curl>,
    /// The grip would close that hand, but its skin does not follow its own bone.
    pub stays_open: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Grasp {
    /// How far the fist goes from the origin along the edge, the axis and the face: backwards, which is negative, and on.
    pub reach: [(f64, f64); 3],
}

/// How the fingers of an open hand bend round a handle, all as one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Curl {
    /// From the wrist: the knuckles, and two joints beyond them.
    pub joints: [DVec3; 3],
    pub degrees: [f64; 3],
    /// Towards the fingertips.
    pub along: DVec3,
    /// Out of the back of the hand.
    pub back: DVec3,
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
