//! Rounding a mesh's numbers so that they compress. Positions stay floats in their own units, so no matrix changes.

use crate::scene::{Clip, Grid, Influences, Part, Primitive, Scene, mean_scale};
use glam::Vec2;

/// The fewest steps along the largest mesh, which decides for a small body.
const POSITION_STEPS: f64 = 4096.0;
const WIDEST_STEP_METRES: f64 = 0.00025;
/// No UV moves by more than half a texel of 4,096.
const UV_STEP: f64 = 1.0 / 4096.0;
/// As fine as the normals that they are added to.
const DIRECTION_STEP: f64 = 1.0 / 128.0;

pub(super) fn apply(scene: &mut Scene) {
    let worlds = scene.visible_worlds(&Clip::default(), 0.0);
    let metres_per_unit = |part: &Part| scene.palette(part, &worlds).iter().map(mean_scale).fold(0.0, f64::max);
    let scales: Vec<_> = scene.parts.iter().map(metres_per_unit).collect();
    let widest = scene.parts.iter().zip(&scales).map(|(part, scale)| part.mesh.extent() * scale).fold(0.0, f64::max);
    let step_metres = (widest / POSITION_STEPS).min(WIDEST_STEP_METRES);
    // The parts of a skin must have one grid, or their borders would open.
    let mut largest_of_skin = vec![0f64; scene.skins.len()];
    for (skin, scale) in scene.parts.iter().zip(&scales).filter_map(|(part, scale)| Some((part.skin?, scale))) {
        largest_of_skin[skin] = largest_of_skin[skin].max(*scale);
    }
    let mut steps = rustc_hash::FxHashMap::default();
    for (part, scale) in scene.parts.iter().zip(scales) {
        let step = step_metres / part.skin.map_or(scale, |skin| largest_of_skin[skin]);
        steps
            .entry(std::sync::Arc::as_ptr(&part.mesh))
            .and_modify(|finest| *finest = step.min(*finest))
            .or_insert(step);
    }
    scene.change_meshes(|address, mesh| {
        mesh.primitives.iter_mut().for_each(|primitive| quantize(primitive, Grid::within(steps[&address])));
    });
}

fn quantize(primitive: &mut Primitive, grid: Grid) {
    grid.snap(primitive.positions.as_flattened_mut());
    for target in &mut primitive.targets {
        grid.snap(target.positions.as_flattened_mut());
        Grid::within(DIRECTION_STEP).snap(target.normals.as_flattened_mut());
        Grid::within(DIRECTION_STEP).snap(target.tangents.as_flattened_mut());
    }
    for uvs in &mut primitive.uv_sets {
        let (low, high) =
            uvs.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &uv| (low.min(uv.into()), high.max(uv.into())));
        // UVs in a small range may be stretched by a texture transform.
        let range = f64::from((high - low).max_element());
        Grid::within(UV_STEP * (2.0 * range).clamp(1e-3, 1.0)).snap(uvs.as_flattened_mut());
    }
    for channel in primitive.color_sets.iter_mut().flat_map(|colors| colors.as_flattened_mut()) {
        *channel = (channel.clamp(0.0, 1.0) * 65535.0).round() / 65535.0;
    }
    round_weights(&mut primitive.influences);
}

/// To 255ths that sum to 1. Those that were cut the most are rounded up.
fn round_weights(Influences { width, joints, weights }: &mut Influences) {
    let mut row: Vec<(f32, f32, u16)> = Vec::new();
    for (joints, weights) in joints.chunks_mut(*width.max(&mut 1)).zip(weights.chunks_mut(*width.max(&mut 1))) {
        row.clear();
        row.extend(
            weights
                .iter()
                .zip(&*joints)
                .map(|(weight, &joint)| ((weight * 255.0).floor(), (weight * 255.0).fract(), joint)),
        );
        let short = 255.0 - row.iter().map(|entry| entry.0).sum::<f32>();
        row.sort_by(|a, b| b.1.total_cmp(&a.1));
        row.iter_mut().take(short as usize).for_each(|entry| entry.0 += 1.0);
        row.sort_by(|a, b| b.0.total_cmp(&a.0));
        for ((joint, weight), &(level, _, own)) in joints.iter_mut().zip(weights).zip(&row) {
            (*joint, *weight) = (if level > 0.0 { own } else { 0 }, level / 255.0);
        }
    }
}
