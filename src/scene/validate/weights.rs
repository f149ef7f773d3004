//! Turning raw skin weights into [`Influences`] that keep their promises.

use super::Report;

use crate::limits::DECODED_BYTES;
use crate::scene::{BoxTree, Influences, Mesh, Primitive, Skin};
use crate::{Result, WarningKind};
use glam::Vec3;

/// Weights stored in bytes miss 1 by nearly this much, which is no fault.
const REPORTED_SUM_ERROR: f64 = 0.0125;
/// A sum this near to 1 is as near as `f32` gets, so sound weights stay bit for bit.
const IGNORED_SUM_ERROR: f64 = 1e-6;

#[derive(Default)]
struct Faults {
    broken: usize,
    off_sum: usize,
    unweighted: usize,
}

/// `skin` comes with the new index of each joint that the mesh knows.
pub(super) fn repair(mesh: &mut Mesh, skin: Option<(&Skin, &[u16])>, report: &mut Report) -> Result<()> {
    let Some((skin, new_from_old)) = skin else {
        mesh.primitives.iter_mut().for_each(|primitive| primitive.influences = Influences::default());
        return Ok(());
    };
    let mut faults = Faults::default();
    for primitive in &mut mesh.primitives {
        if primitive.influences.width == 0 {
            set_width(primitive, 1);
        }
        let width = tidy(&mut primitive.influences, new_from_old, &mut faults).map_err(|joint| {
            report.error(&format!("is weighted to joint {joint}, and its skin has only {}", new_from_old.len()))
        })?;
        set_width(primitive, width);
    }
    report.repaired(faults.broken, "weight", "below zero or with no usable number, now 0");
    report.tally(WarningKind::Weights, faults.off_sum, "vertex", "whose weights did not sum to 1, now rescaled");
    if faults.unweighted == mesh.vertices() && faults.unweighted > 0 {
        follow_nearest_joints(mesh, skin);
        report.warn(WarningKind::Unweighted, "has no skin weights at all, so each vertex follows the nearest joint");
    } else if faults.unweighted > 0 {
        follow_nearest_vertices(mesh)?;
        let outcome = "with no skin weight, now following the nearest weighted vertex";
        report.tally(WarningKind::Unweighted, faults.unweighted, "vertex", outcome);
    }
    Ok(())
}

/// Merges, sorts and rescales each vertex's weights. Gives the width that they need, or a joint that is out of range.
fn tidy(influences: &mut Influences, new_from_old: &[u16], faults: &mut Faults) -> Result<usize, u16> {
    let Influences { width, joints, weights } = influences;
    let (mut widest, mut row) = (1, Vec::<(u16, f64)>::new());
    for (joints, weights) in joints.chunks_exact_mut(*width).zip(weights.chunks_exact_mut(*width)) {
        row.clear();
        for (&joint, &weight) in joints.iter().zip(&*weights).filter(|pair| *pair.1 != 0.0) {
            if weight > 0.0 && weight.is_finite() {
                let joint = *new_from_old.get(usize::from(joint)).ok_or(joint)?;
                match row.iter_mut().find(|pair| pair.0 == joint) {
                    Some(pair) => pair.1 += f64::from(weight),
                    None => row.push((joint, weight.into())),
                }
            } else {
                faults.broken += usize::from(f64::from(weight).abs() > IGNORED_SUM_ERROR || weight.is_nan());
            }
        }
        row.sort_by(|a, b| b.1.total_cmp(&a.1));
        let sum: f64 = row.iter().map(|pair| pair.1).sum();
        let error = (sum - 1.0).abs();
        faults.unweighted += usize::from(row.is_empty());
        faults.off_sum += usize::from(!row.is_empty() && error > REPORTED_SUM_ERROR);
        let scale = if error > IGNORED_SUM_ERROR { sum.recip() } else { 1.0 };
        for (place, (joint, weight)) in joints.iter_mut().zip(weights).enumerate() {
            let pair = row.get(place).map(|pair| (pair.0, (pair.1 * scale) as f32));
            (*joint, *weight) = pair.filter(|pair| pair.1 > 0.0).unwrap_or_default();
        }
        widest = widest.max(row.len());
    }
    Ok(widest)
}

/// Cuts each vertex's list short, or pads it with zeros.
fn set_width(primitive: &mut Primitive, width: usize) {
    fn reshape<T: Copy + Default>(list: &[T], old: usize, new: usize, vertices: usize) -> Vec<T> {
        let (mut reshaped, shared) = (vec![T::default(); vertices * new], old.min(new));
        for (vertex, row) in reshaped.chunks_exact_mut(new).enumerate() {
            row[..shared].copy_from_slice(&list[vertex * old..][..shared]);
        }
        reshaped
    }
    let (Influences { width: old, joints, weights }, vertices) = (&primitive.influences, primitive.positions.len());
    if *old != width {
        let (joints, weights) = (reshape(joints, *old, width, vertices), reshape(weights, *old, width, vertices));
        primitive.influences = Influences { width, joints, weights };
    }
}

fn follow_nearest_joints(mesh: &mut Mesh, skin: &Skin) {
    let places = skin.joint_from_mesh.iter().map(|bind| bind.inverse().translation.as_vec3());
    let joints = Nearest::new(places.zip(0..=u16::MAX).collect());
    for Primitive { positions, influences, .. } in &mut mesh.primitives {
        let joints = positions.iter().map(|&position| joints.to(position.into()).unwrap_or(0)).collect();
        *influences = Influences { width: 1, joints, weights: vec![1.0; positions.len()] };
    }
}

fn follow_nearest_vertices(mesh: &mut Mesh) -> Result<()> {
    let (mut weighted, mut unweighted) = (Vec::new(), Vec::new());
    for (index, Primitive { positions, influences, .. }) in mesh.primitives.iter().enumerate() {
        for (vertex, &position) in positions.iter().enumerate() {
            let list =
                if influences.weights[vertex * influences.width] > 0.0 { &mut weighted } else { &mut unweighted };
            list.push((Vec3::from(position), (index, vertex)));
        }
    }
    let (weighted, vertices) = (Nearest::new(weighted), mesh.vertices());
    for (position, (index, vertex)) in unweighted {
        let Some((donor, donor_vertex)) = weighted.to(position) else { continue };
        let row: Vec<_> = mesh.primitives[donor].influences.of(donor_vertex).collect();
        let primitive = &mut mesh.primitives[index];
        if row.len() > primitive.influences.width {
            DECODED_BYTES.check(row.len() * vertices * size_of::<(u16, f32)>())?;
            set_width(primitive, row.len());
        }
        let Influences { width, joints, weights } = &mut primitive.influences;
        for (place, (joint, weight)) in (vertex * *width..).zip(row) {
            (joints[place], weights[place]) = (joint as u16, weight as f32);
        }
    }
    Ok(())
}

/// Labelled points.
struct Nearest<T>(BoxTree<(Vec3, T)>);

impl<T: Copy> Nearest<T> {
    /// Only a query that is about as far from very many points, such as the middle of a ball, searches this many
    /// subtrees, and there one point is as good as another.
    const MOST_SUBTREES: usize = 256;

    fn new(points: Vec<(Vec3, T)>) -> Self {
        Self(BoxTree::new(points, |point| [point.0; 2]))
    }

    fn to(&self, from: Vec3) -> Option<T> {
        self.0.nearest(from, Self::MOST_SUBTREES, |point| point.0.distance_squared(from)).map(|point| point.1)
    }
}
