//! Blend shapes. Each shape of a channel, in-between or not, is one morph target.

use super::space::vector;
use crate::scene::MorphTarget;
use glam::{DVec3, Vec3};

pub(super) fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    (&mesh.blend_deformers).into_iter().flat_map(|deformer| &deformer.channels)
}

pub(super) fn shapes(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendShape> {
    channels(mesh).flat_map(|channel| channel.keyframes.iter().map(|key| &*key.shape))
}

/// The full shape has its channel's name, and an in-between adds its percentage: `smile_50`, `smile`.
pub(super) fn names(mesh: &ufbx::Mesh) -> Vec<String> {
    let mut names = Vec::new();
    for channel in channels(mesh) {
        for (place, key) in channel.keyframes.iter().enumerate() {
            let (own, shape) = (&*channel.element.name, &*key.shape.element.name);
            // Maya puts the deformer's name first: `blendShape1.smile`.
            let has_prefix =
                mesh.blend_deformers.iter().find_map(|it| own.strip_prefix(&*it.element.name)?.strip_prefix('.'));
            let name = match has_prefix.filter(|_| own != shape).unwrap_or(own) {
                "" if shape.is_empty() => format!("shape_{}", names.len()),
                "" => shape.to_owned(),
                name => name.to_owned(),
            };
            let is_full = place + 1 == channel.keyframes.count;
            names.push(if is_full { name } else { format!("{name}_{:.0}", key.target_weight * 100.0) });
        }
    }
    names
}

/// The weight of each target, given the weight of each channel.
pub(super) fn weights(mesh: &ufbx::Mesh, weight_of: impl Fn(&ufbx::BlendChannel) -> f64) -> Vec<f64> {
    let mut weights = Vec::new();
    for channel in channels(mesh) {
        let first = weights.len();
        weights.resize(first + channel.keyframes.count, 0.0);
        share_out(weight_of(channel), &channel.keyframes, &mut weights[first..]);
    }
    weights
}

/// Blends the two shapes on either side of `weight`, or the last two if it is beyond them. The base mesh is at 0.
fn share_out(weight: f64, keys: &[ufbx::BlendKeyframe], shares: &mut [f64]) {
    let stops = keys.iter().enumerate().map(|(place, key)| (Some(place), key.target_weight));
    let (mut near, mut far) = ((None, 0.0), (None, 0.0));
    let mut step_to = |stop: (Option<usize>, f64)| {
        (near, far) = (far, stop);
        stop.1.abs() > weight.abs()
    };
    if weight > 0.0 || keys.iter().all(|key| key.target_weight >= 0.0) {
        stops.filter(|stop| stop.1 >= 0.0).find(|&stop| step_to(stop) || weight < 0.0);
    } else {
        stops.rev().filter(|stop| stop.1 < 0.0).find(|&stop| step_to(stop));
    }
    if far.1 != near.1 {
        let share = (weight - near.1) / (far.1 - near.1);
        for (place, share) in [(near.0, 1.0 - share), (far.0, share)] {
            place.into_iter().for_each(|place| shares[place] = share);
        }
    }
}

/// One shape's offsets, by control point. Each list is empty if it would hold only zeros.
pub(super) fn offsets(shape: &ufbx::BlendShape, points: usize) -> MorphTarget {
    let spread = |offsets: &[ufbx::Vec3]| {
        let mut all = Vec::new();
        for (place, (&point, &offset)) in shape.offset_vertices.iter().zip(offsets).enumerate() {
            let offset = vector(offset) * shape.offset_weights.get(place).unwrap_or(&1.0);
            if (point as usize) < points && offset != DVec3::ZERO {
                all.resize(points, [0.0; 3]);
                all[point as usize] = (Vec3::from(all[point as usize]) + offset.as_vec3()).into();
            }
        }
        all
    };
    MorphTarget {
        positions: spread(&shape.position_offsets),
        normals: spread(&shape.normal_offsets),
        tangents: Vec::new(),
    }
}
