//! The unit and axes of a written file. Every node's own space changes as the world does, so no node gains a scale or
//! a rotation.

use glam::{DAffine3, DMat3, DQuat, DVec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conventions {
    /// Metres, +Y up and +Z forward, which Unity and Blender import at a scale of 1.
    Usual,
    /// Centimetres, +Z up and -Y forward, with keys on whole frames only.
    Unreal,
}

impl Conventions {
    pub(super) fn units_a_metre(self) -> f64 {
        if self == Self::Unreal { 100.0 } else { 1.0 }
    }

    pub(super) fn direction(self, v: DVec3) -> DVec3 {
        if self == Self::Unreal { DVec3::new(v.x, -v.z, v.y) } else { v }
    }

    pub(super) fn point(self, metres: DVec3) -> DVec3 {
        self.direction(metres) * self.units_a_metre()
    }

    pub(super) fn rotation(self, rotation: DQuat) -> DQuat {
        DQuat::from_vec4(self.direction(rotation.xyz()).extend(rotation.w))
    }

    pub(super) fn scale(self, factors: DVec3) -> DVec3 {
        self.direction(factors) * self.direction(DVec3::ONE)
    }

    pub(super) fn matrix(self, matrix: DAffine3) -> DAffine3 {
        let [x, y, z] = DVec3::AXES.map(|axis| self.direction(axis));
        let file_from_scene = DMat3::from_cols(x, y, z);
        let linear = file_from_scene * matrix.matrix3 * file_from_scene.transpose();
        DAffine3::from_mat3_translation(linear, self.point(matrix.translation))
    }
}
