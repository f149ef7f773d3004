//! Bringing a scene down to a budget of triangles.
//!
//! All parts are collapsed as one mesh, so the budget goes where it is needed and their common borders stay closed.

mod attributes;
mod collapse;
mod emphasis;
mod islands;
mod rebuild;
mod soup;

use crate::avatar::BoneMap;
use crate::body::Proximity;
use crate::scene::{Pose, Scene};
use crate::text::some_of;
use crate::{Warning, WarningKind};
use collapse::Collapser;
use glam::DVec3;
use rayon::prelude::*;
use soup::Soup;
use std::sync::Arc;

/// `kept` triangles of the budget are for what is added later. Returns how far the surface has moved, in millimetres.
pub(super) fn apply(
    scene: &mut Scene,
    joints: &BoneMap,
    (budget, kept): (usize, usize),
    warnings: &mut Vec<Warning>,
) -> f64 {
    let full = scene.clone();
    let soup = Soup::new(&full, joints);
    let collapser = Collapser::new(&soup, budget.saturating_sub(kept).max(budget / 2));
    let collapsed = collapser.best();
    let mut primitives = rebuild::primitives(&soup, &collapser, &collapsed).into_iter();
    for part in &mut scene.parts {
        let mut mesh = part.mesh.without_primitives();
        for own in &part.mesh.primitives {
            mesh.primitives.extend(if own.triangles().is_empty() {
                Some(own.clone())
            } else {
                primitives.next().flatten()
            });
        }
        part.mesh = Arc::new(mesh);
    }
    let millimetres = 1000.0 * deviation(&full, scene);

    let lost: Vec<_> =
        scene.parts.iter().filter(|part| part.mesh.primitives.is_empty()).map(|part| part.node).collect();
    if !lost.is_empty() {
        let names = some_of(lost.iter().map(|&node| &*scene.node(node).name));
        let message = format!("a budget of {budget} leaves no triangle for {names}; raise it to keep every part");
        warnings.push(Warning::new(WarningKind::Dropped, "parts", message));
        scene.remove_parts(|node| lost.contains(&node));
    }
    if !soup.copies.is_empty() {
        let names = some_of(soup.copies.iter().map(|&node| &*full.node(node).name));
        let message = format!(
            "another surface lies at the same place as {names}, and the two may now show through each other; leave a copy out with --exclude"
        );
        warnings.push(Warning::new(WarningKind::Approximated, "layers", message));
    }
    if collapsed.crossed > 0.0 {
        let message = format!(
            "a budget of {budget} is too low to follow every seam, so UVs are stretched on up to {:.0}% of the surface",
            100.0 * collapsed.crossed
        );
        warnings.push(Warning::new(WarningKind::Approximated, "seams", message));
    }
    if scene.triangles() + kept > budget {
        let message = format!(
            "it has {} triangles, since {budget} cannot hold its shape; raise the budget, or leave parts out with --exclude",
            scene.triangles() + kept
        );
        warnings.push(Warning::new(WarningKind::OutOfRange, "budget", message));
    }
    millimetres
}

/// The furthest that one of some vertices of the full scene is from the surface of the simple one, in a few poses.
fn deviation(full: &Scene, simple: &Scene) -> f64 {
    const VERTICES: usize = 3000;
    const POSES: usize = 4;
    let in_pose = |pose: &Pose| {
        let vertices = simple.vertices(pose);
        let triangles = simple.triangles_of(&vertices).map(|corners| (corners.map(DVec3::as_vec3), ()));
        let surface = Proximity::new(triangles.collect());
        let (stride, mut points) = (full.triangles().div_ceil(VERTICES), Vec::<DVec3>::new());
        for (part, morph_weights) in full.parts.iter().zip(&pose.morph_weights) {
            let palette = full.palette(part, &pose.world_from_node);
            for primitive in &part.mesh.primitives {
                let some = primitive.triangles().iter().step_by(stride);
                points.extend(some.map(|corners| primitive.position(corners[0] as usize, &palette, morph_weights)));
            }
        }
        points.into_iter().filter_map(|point| surface.distance(point)).fold(0.0, f64::max)
    };
    full.some_poses(POSES).collect::<Vec<_>>().par_iter().map(in_pose).reduce(|| 0.0, f64::max)
}
