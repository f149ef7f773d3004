//! Takes into clips.

mod bake;
mod motion;

use super::morphs;
use super::nodes::{self, NodeIds};
use super::space::{affine, vector};
use crate::limits::CLIP_SECONDS;
use crate::scene::{Clip, MorphTrack, NodeId, Part, Scene};
use crate::{Result, Warning, WarningKind};
use bake::{Baker, Precision, moves};
use glam::DVec3;
use rustc_hash::FxHashMap;

/// How far a track may stray from its curves, as a share of the body's size: 0.1 mm on 2 m.
const TOLERANCE: f64 = 5e-5;
/// A morph target moves a vertex by a small part of the body's size, so its weight may stray further.
const MORPH_PRECISION: Precision = Precision::within(10.0 * TOLERANCE);
/// For a file that declares no believable rate.
const USUAL_FRAMES_A_SECOND: f64 = 30.0;

/// One take, and what it animates.
struct Take<'a> {
    stack: &'a ufbx::AnimStack,
    /// By element id: its keyed properties, each with the place of its layer.
    keyed: FxHashMap<u32, Vec<(usize, &'a ufbx::AnimProp)>>,
}

pub(super) fn read_takes(
    source: &ufbx::Scene,
    ids: &NodeIds,
    scene: &Scene,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Clip>> {
    let (nodes, size) = (ids.pairs(source), body_size(source));
    let declared_rate = Some(source.settings.frames_per_second).filter(|rate| (1.0..=1000.0).contains(rate));
    let mut baker = Baker::new(declared_rate.unwrap_or(USUAL_FRAMES_A_SECOND));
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

fn curves_of(prop: &ufbx::AnimProp) -> impl Iterator<Item = &ufbx::AnimCurve> {
    prop.anim_value.curves.iter().flatten().map(|curve| &**curve)
}

impl<'a> Take<'a> {
    fn new(stack: &'a ufbx::AnimStack) -> Self {
        let mut keyed: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (place, layer) in stack.layers.iter().enumerate() {
            for prop in &layer.anim_props {
                keyed.entry(prop.element.element_id).or_default().push((place, prop));
            }
        }
        Self { stack, keyed }
    }

    fn props(&self, element: &ufbx::Element) -> &[(usize, &'a ufbx::AnimProp)] {
        self.keyed.get(&element.element_id).map_or(&[], Vec::as_slice)
    }

    /// The keyed properties of other elements that are wired to properties of this one.
    fn drivers(&self, element: &ufbx::Element) -> impl Iterator<Item = &'a ufbx::AnimProp> {
        let wires =
            element.connections_dst.iter().filter(|wire| !wire.src_prop.is_empty() && !wire.dst_prop.is_empty());
        wires.flat_map(|wire| self.props(&wire.src).iter().map(|it| it.1).filter(|it| *it.prop_name == *wire.src_prop))
    }

    /// Every curve that may change one of `elements`, or `None` if the take leaves them all alone.
    fn curves<'e>(&self, elements: impl Iterator<Item = &'e ufbx::Element>) -> Option<Vec<&'a ufbx::AnimCurve>> {
        let mut props = Vec::new();
        for element in elements {
            props.extend(self.props(element).iter().map(|it| it.1).chain(self.drivers(element)));
        }
        props.first()?;
        props.extend(self.stack.layers.iter().flat_map(|layer| self.props(&layer.element)).map(|it| it.1));
        Some(props.into_iter().flat_map(curves_of).collect())
    }

    /// The declared range, or the keys' if that one is empty, endless, or misses all the motion.
    fn range(&self, warnings: &mut Vec<Warning>) -> (f64, f64) {
        let curves = || self.keyed.values().flatten().flat_map(|it| curves_of(it.1));
        let ends = curves().filter_map(|curve| Some((curve.keyframes.first()?.time, curve.keyframes.last()?.time)));
        let keys = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).filter(|keys| keys.0 <= keys.1);
        let (start, end) = (self.stack.time_begin, self.stack.time_end);
        let misses = keys.is_some_and(|keys| keys.1 <= start || keys.0 >= end) && curves().any(moves);
        if start < end && end - start <= CLIP_SECONDS.most as f64 && !misses {
            return (start, end);
        }
        if start < end && keys.is_some() {
            let name = &*self.stack.element.name;
            let message =
                format!("the take {name:?} claims to run from {start:.2} to {end:.2} s, so its keys' range is used");
            warnings.push(Warning::new(WarningKind::Repaired, name, message));
        }
        keys.unwrap_or_default()
    }

    fn morph_track(
        &self,
        part: &Part,
        nodes: &[(NodeId, &ufbx::Node)],
        baker: &mut Baker,
    ) -> Result<Option<MorphTrack>> {
        let Some(mesh) = nodes[part.node.0].1.mesh.as_deref() else { return Ok(None) };
        let Some(curves) = self.curves(morphs::channels(mesh).map(|channel| &channel.element)) else { return Ok(None) };
        let at = |time| morphs::weights(mesh, |channel| ufbx::evaluate_blend_weight(&self.stack.anim, channel, time));
        let precision = Precision { keys_each: part.morph_weights.len(), ..MORPH_PRECISION };
        let track = baker.bake(&curves, &part.morph_weights, precision, at)?;
        Ok(track.map(|weights| MorphTrack { node: part.node, weights }))
    }

    fn report_visibility(&self, nodes: &[(NodeId, &ufbx::Node)], scene: &Scene) -> Option<Warning> {
        self.keyed.keys().next()?;
        let blinks = |it: &(usize, &ufbx::AnimProp)| it.1.prop_name == "Visibility" && curves_of(it.1).any(moves);
        let mut drawn = scene.parts.iter().map(|part| nodes::original(nodes[part.node.0].1));
        let part = nodes::name(drawn.find(|node| self.props(&node.element).iter().any(blinks))?);
        let take = &*self.stack.element.name;
        let message = format!("the take {take:?} shows and hides {part:?}, which glTF cannot: key its scale instead");
        Some(Warning::new(WarningKind::Dropped, take, message))
    }
}
