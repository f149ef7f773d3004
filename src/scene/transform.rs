//! Transforms, the six axes, and rotations with a defined result in every degenerate case.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use std::fmt;
use std::str::FromStr;

/// Scale, then rotate, then translate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Trs {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Default for Trs {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Trs {
    pub const IDENTITY: Self = Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };

    pub fn at(translation: DVec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// Whether it scales alike along every axis, but for an exporter's rounding.
    pub fn is_uniform(&self) -> bool {
        let scale = self.scale.abs();
        scale.max_element() - scale.min_element() <= 1e-6 * scale.max_element()
    }

    /// As tracks interpolate it.
    pub fn mix(&self, other: &Self, share: f64) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: self.rotation.slerp(other.rotation, share),
            scale: self.scale.lerp(other.scale, share),
        }
    }

    pub fn affine(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// The nearest transform with no shear. A mirror goes into the X scale.
    pub fn from_affine(affine: &DAffine3) -> Self {
        let mut unmirrored = affine.matrix3;
        if unmirrored.determinant() < 0.0 {
            unmirrored.x_axis = -unmirrored.x_axis;
        }
        let rotation = polar(unmirrored);
        let stretch = DMat3::from_quat(rotation).transpose() * affine.matrix3;
        let scale = DVec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
        Self { translation: affine.translation, rotation, scale }
    }

    #[cfg(test)]
    pub fn is_finite(&self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }
}

/// A rotation and then a translation: the transform of a joint that nothing scales.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Isometry {
    pub translation: DVec3,
    pub rotation: DQuat,
}

impl Isometry {
    pub fn affine(&self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation, self.translation)
    }

    pub fn transform_point(&self, point: DVec3) -> DVec3 {
        self.translation + self.rotation * point
    }

    pub fn inverse_transform_point(&self, point: DVec3) -> DVec3 {
        self.rotation.inverse() * (point - self.translation)
    }

    /// `self * inner`.
    pub fn compose(&self, inner: Self) -> Self {
        Self { translation: self.transform_point(inner.translation), rotation: self.rotation * inner.rotation }
    }
}

impl From<Trs> for Isometry {
    fn from(Trs { translation, rotation, .. }: Trs) -> Self {
        Self { translation, rotation }
    }
}

/// The rotation nearest to `matrix`, whatever its scale and shear. A mirror is taken to be through the origin.
pub(crate) fn polar(matrix: DMat3) -> DQuat {
    // Nearly every matrix is a rotation already, to the precision of an `f32`.
    if (matrix.transpose() * matrix).abs_diff_eq(DMat3::IDENTITY, 2e-6) && matrix.determinant() > 0.0 {
        return DQuat::from_mat3(&matrix).normalize();
    }
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(DVec3::normalize_or_zero);
    let unit = DMat3::from_cols(x, y, z);
    let volume = unit.determinant();
    if volume.abs() > 1.0 - 1e-12 {
        return DQuat::from_mat3(&(unit * volume.signum())).normalize();
    }
    if volume.abs() < 1e-9 {
        return flat_rotation(x, y, z);
    }
    // Higham's scaled Newton iteration.
    let mut m = matrix * volume.signum();
    for _ in 0..40 {
        let scaled = m / m.determinant().cbrt();
        m = (scaled + scaled.inverse().transpose()) * 0.5;
        if m.abs_diff_eq(scaled, 1e-7) {
            break;
        }
    }
    Some(m).filter(DMat3::is_finite).map_or(DQuat::IDENTITY, |m| DQuat::from_mat3(&m).normalize())
}

/// A rotation that keeps the axes of a flattened matrix that still have a direction.
fn flat_rotation(x: DVec3, y: DVec3, z: DVec3) -> DQuat {
    let frame = |a: DVec3, b: DVec3| a.cross(b).try_normalize().map(|c| (a, c.cross(a), c));
    let turned = (frame(x, y).map(|(x, y, z)| DMat3::from_cols(x, y, z)))
        .or(frame(y, z).map(|(y, z, x)| DMat3::from_cols(x, y, z)))
        .or(frame(z, x).map(|(z, x, y)| DMat3::from_cols(x, y, z)));
    let left = [(DVec3::X, x), (DVec3::Y, y), (DVec3::Z, z)].into_iter().find(|axis| axis.1 != DVec3::ZERO);
    match (turned, left) {
        (Some(turned), _) => DQuat::from_mat3(&turned).normalize(),
        (None, Some((from, to))) => arc(from, to, DVec3::Y),
        (None, None) => DQuat::IDENTITY,
    }
}

/// The shortest rotation from one direction to another, of any length. Opposite directions turn about `fallback`,
/// and a zero vector gives no rotation.
pub(crate) fn arc(from: DVec3, to: DVec3, fallback: DVec3) -> DQuat {
    let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) else { return DQuat::IDENTITY };
    let cosine = from.dot(to);
    if cosine < -1.0 + 1e-9 {
        let axis =
            fallback.reject_from_normalized(from).try_normalize().unwrap_or_else(|| from.any_orthonormal_vector());
        return DQuat::from_axis_angle(axis, std::f64::consts::PI);
    }
    let axis = from.cross(to);
    DQuat::from_xyzw(axis.x, axis.y, axis.z, 1.0 + cosine).normalize()
}

/// One of the six directions along the coordinate axes. It reads and prints as `+Y` or `-Z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    PosX,
    NegX,
    PosY,
    NegY,
    PosZ,
    NegZ,
}

impl Axis {
    pub(crate) const ALL: [Self; 6] = [Self::PosX, Self::NegX, Self::PosY, Self::NegY, Self::PosZ, Self::NegZ];

    pub(crate) fn vector(self) -> DVec3 {
        DVec3::AXES[self as usize / 2] * if (self as usize).is_multiple_of(2) { 1.0 } else { -1.0 }
    }

    pub(crate) fn nearest(direction: DVec3) -> Self {
        let along = |axis: &Self| axis.vector().dot(direction);
        Self::ALL.into_iter().max_by(|a, b| along(a).total_cmp(&along(b))).unwrap_or(Self::PosY)
    }

    /// The nearest of the four axes at a right angle to this one.
    pub(crate) fn nearest_across(self, direction: DVec3) -> Self {
        let across = direction.reject_from_normalized(self.vector());
        Self::nearest(if across.length_squared() > 0.0 { across } else { self.vector().any_orthonormal_vector() })
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["+X", "-X", "+Y", "-Y", "+Z", "-Z"][*self as usize])
    }
}

impl FromStr for Axis {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let typed = text.replace(' ', "").replace(['\u{2212}', '\u{2013}'], "-").to_uppercase();
        let matches = |axis: &Self| [typed.clone(), format!("+{typed}")].contains(&axis.to_string());
        Self::ALL.into_iter().find(matches).ok_or_else(|| "use one of +X, -X, +Y, -Y, +Z and -Z".into())
    }
}

/// The lowest and the highest corner of the box around some points.
pub(crate) fn bounds(points: impl IntoIterator<Item = DVec3>) -> Option<(DVec3, DVec3)> {
    points.into_iter().map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// From XYZ Euler degrees, as avatars, poses and grips give them: Z is applied first.
pub(crate) fn from_degrees(degrees: DVec3) -> DQuat {
    let radians = degrees.map(f64::to_radians);
    DQuat::from_euler(glam::EulerRot::XYZ, radians.x, radians.y, radians.z)
}

/// To so many decimal places, and never -0.
pub(crate) fn rounded(number: f64, places: i32) -> f64 {
    (number * 10f64.powi(places)).round() / 10f64.powi(places) + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opposite_and_zero_vectors_have_defined_arcs() {
        let flip = arc(DVec3::X, -DVec3::X, DVec3::Z);
        assert!((flip * DVec3::X).abs_diff_eq(-DVec3::X, 1e-12));
        assert!((flip * DVec3::Z).abs_diff_eq(DVec3::Z, 1e-12));
        assert!((arc(DVec3::X, -DVec3::X, DVec3::X) * DVec3::X).abs_diff_eq(-DVec3::X, 1e-12));
        assert_eq!(arc(DVec3::ZERO, DVec3::Y, DVec3::Z), DQuat::IDENTITY);
    }

    #[test]
    fn mirrored_and_flattened_matrices_come_apart_and_back() {
        let rotation = DQuat::from_euler(glam::EulerRot::XYZ, 0.3, -1.0, 2.0);
        for scale in [[2.0, 3.0, 0.01], [1.0, -2.0, 3.0], [0.0, 1.0, 2.0], [0.0, 0.0, 2.0], [0.0; 3]] {
            let affine = Trs { translation: DVec3::X, rotation, scale: scale.into() }.affine();
            assert!(Trs::from_affine(&affine).affine().abs_diff_eq(affine, 1e-9), "{scale:?}");
        }
    }

    #[test]
    fn polar_sees_through_shear() {
        let (rotation, axes) = (DQuat::from_rotation_x(1.0), DMat3::from_rotation_z(0.6));
        let stretch = axes * DMat3::from_diagonal(DVec3::new(3.0, 0.5, 1.0)) * axes.transpose();
        assert!(polar(DMat3::from_quat(rotation) * stretch).abs_diff_eq(rotation, 1e-9));
    }
}
