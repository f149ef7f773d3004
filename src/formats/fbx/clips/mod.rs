//! Takes into clips.

mod bake;
mod motion;
mod take;

use super::nodes::NodeIds;
use super::space::{affine, vector};
use crate::limits::CLIP_SECONDS;
use crate::scene::{Clip, Scene};
use crate::{Result, Warning};
use bake::CurveBaker;
use glam::DVec3;
use take::Take;

/// For a file that declares no believable rate.
const USUAL_FRAMES_A_SECOND: f64 = 30.0;

pub(super) fn read_takes(
    source: &ufbx::Scene,
    ids: &NodeIds,
    scene: &Scene,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Clip>> {
    let (nodes, size) = (ids.pairs(source), body_size(source));
    let declared_rate = Some(source.settings.frames_per_second).filter(|rate| (1.0..=1000.0).contains(rate));
    let mut baker = CurveBaker::new(declared_rate.unwrap_or(USUAL_FRAMES_A_SECOND));
    let mut clips = Vec::new();
    for stack in &source.anim_stacks {
        let take = Take::new(stack);
        let (start, end) = take.range(warnings);
        CLIP_SECONDS.check((end - start) as usize)?;
        baker.cover(start, end);
        let mut clip = Clip { name: stack.element.name.to_string(), duration: end - start, ..Clip::default() };
        if !take.keyed.is_empty() {
            baker.spend(nodes.len())?;
            for &(id, node) in &nodes {
                clip.nodes.extend(motion::node_tracks(&take, (id, node), size, &mut baker)?);
            }
            for part in &scene.parts {
                clip.morphs.extend(take.morph_track(part, &nodes, &mut baker)?);
            }
        }
        warnings.extend(take.report_visibility(&nodes, scene));
        clips.push(clip);
    }
    Ok(clips)
}

/// The span of the bones in the world, or with none the span of the largest mesh.
fn body_size(source: &ufbx::Scene) -> f64 {
    fn span(points: impl Iterator<Item = DVec3>) -> f64 {
        let (low, high) = points.fold((DVec3::MAX, DVec3::MIN), |(low, high), it| (low.min(it), high.max(it)));
        (high - low).max_element().max(0.0)
    }
    let bones = source.nodes.iter().filter(|node| node.bone.is_some());
    let mesh_span = |node: &ufbx::Node| {
        let world_from_mesh = affine(&node.geometry_to_world);
        Some(span(node.mesh.as_ref()?.vertices.iter().map(|&point| world_from_mesh.transform_point3(vector(point)))))
    };
    let sound = |size: &f64| size.is_normal();
    Some(span(bones.map(|bone| affine(&bone.node_to_world).translation)))
        .filter(sound)
        .or_else(|| (&source.nodes).into_iter().filter_map(mesh_span).filter(sound).reduce(f64::max))
        .unwrap_or(1.0)
}
