//! Shear as two nested nodes: the singular value decomposition's U·S, then V.

use crate::scene::Trs;
use glam::{DAffine3, DMat3, DQuat, DVec3};

/// How far one node with no shear would put a point at a distance of 1 from where the matrix does.
pub(super) fn loss(matrix: &DAffine3, nearest: &Trs) -> f64 {
    let gap = matrix.matrix3 - nearest.affine().matrix3;
    [gap.x_axis, gap.y_axis, gap.z_axis].map(DVec3::length_squared).iter().sum::<f64>().sqrt()
}

/// The outer node's transform and the inner node's rotation, by one-sided Jacobi. Starting from the last key's inner
/// rotation keeps the two from jumping between keys, which the decomposition alone would allow.
pub(super) fn split(matrix: &DAffine3, last_inner: DQuat) -> (Trs, DQuat) {
    let mut v = last_inner.inverse();
    for _ in 0..20 {
        let mut widest = 0f64;
        for (i, j, about) in [(0, 1, DVec3::Z), (1, 2, DVec3::X), (2, 0, DVec3::Y)] {
            let turned = matrix.matrix3 * DMat3::from_quat(v);
            let (a, b) = (turned.col(i), turned.col(j));
            if a.dot(b).abs() > 1e-9 * a.length() * b.length() {
                let angle = 0.5 * (2.0 * a.dot(b) / (a.length_squared() - b.length_squared())).atan();
                v = (v * DQuat::from_axis_angle(about, angle)).normalize();
                widest = widest.max(angle.abs());
            }
        }
        if widest < 1e-9 {
            break;
        }
    }
    (Trs::from_affine(&(*matrix * DAffine3::from_quat(v))), v.inverse())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_nodes_give_back_any_shear() {
        let sheared =
            DAffine3::from_scale(DVec3::new(1.0, 1.6, 0.7)) * DAffine3::from_axis_angle(DVec3::ONE.normalize(), 0.8);
        assert!(loss(&sheared, &Trs::from_affine(&sheared)) > 0.1);
        let (outer, inner) = split(&sheared, DQuat::IDENTITY);
        assert!((outer.affine() * DAffine3::from_quat(inner)).abs_diff_eq(sheared, 1e-8));
    }
}
