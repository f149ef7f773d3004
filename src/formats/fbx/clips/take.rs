//! One take's curves.

use super::bake::{CurveBaker, Precision, moves};
use crate::formats::fbx::{morphs, nodes};
use crate::limits::CLIP_SECONDS;
use crate::scene::{MorphTrack, NodeId, Part, Scene};
use crate::{Result, Warning, WarningKind};
use rustc_hash::FxHashMap;

/// How far a track may stray from its curves, as a share of the body's size: 0.1 mm on 2 m.
pub(super) const TOLERANCE: f64 = 5e-5;

/// A morph target moves a vertex by a small part of the body's size, so its weight may stray further.
const MORPH_PRECISION: Precision = Precision::within(10.0 * TOLERANCE);

/// One take, and what it animates.
pub(super) struct Take<'a> {
    pub stack: &'a ufbx::AnimStack,
    /// By element id: its keyed properties, each with the place of its layer.
    pub keyed: FxHashMap<u32, Vec<(usize, &'a ufbx::AnimProp)>>,
}

pub(super) fn curves_of(prop: &ufbx::AnimProp) -> impl Iterator<Item = &ufbx::AnimCurve> {
    prop.anim_value.curves.iter().flatten().map(|curve| &**curve)
}

impl<'a> Take<'a> {
    pub fn new(stack: &'a ufbx::AnimStack) -> Self {
        let mut keyed: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (place, layer) in stack.layers.iter().enumerate() {
            for prop in &layer.anim_props {
                keyed.entry(prop.element.element_id).or_default().push((place, prop));
            }
        }
        Self { stack, keyed }
    }

    pub fn props(&self, element: &ufbx::Element) -> &[(usize, &'a ufbx::AnimProp)] {
        self.keyed.get(&element.element_id).map_or(&[], Vec::as_slice)
    }

    /// The keyed properties of other elements that are wired to properties of this one.
    pub fn drivers(&self, element: &ufbx::Element) -> impl Iterator<Item = &'a ufbx::AnimProp> {
        let wires =
            element.connections_dst.iter().filter(|wire| !wire.src_prop.is_empty() && !wire.dst_prop.is_empty());
        wires.flat_map(|wire| self.props(&wire.src).iter().map(|it| it.1).filter(|it| *it.prop_name == *wire.src_prop))
    }

    /// Every curve that may change one of `elements`, or `None` if the take leaves them all alone.
    pub fn curves<'e>(&self, elements: impl Iterator<Item = &'e ufbx::Element>) -> Option<Vec<&'a ufbx::AnimCurve>> {
        let mut props = Vec::new();
        for element in elements {
            props.extend(self.props(element).iter().map(|it| it.1).chain(self.drivers(element)));
        }
        props.first()?;
        props.extend(self.stack.layers.iter().flat_map(|layer| self.props(&layer.element)).map(|it| it.1));
        Some(props.into_iter().flat_map(curves_of).collect())
    }

    /// The declared range, or the keys' if that one is empty, endless, or misses all the motion.
    pub fn range(&self, warnings: &mut Vec<Warning>) -> (f64, f64) {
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

    pub fn morph_track(
        &self,
        part: &Part,
        nodes: &[(NodeId, &ufbx::Node)],
        baker: &mut CurveBaker,
    ) -> Result<Option<MorphTrack>> {
        let Some(mesh) = nodes[part.node.0].1.mesh.as_deref() else { return Ok(None) };
        let Some(curves) = self.curves(morphs::channels(mesh).map(|channel| &channel.element)) else { return Ok(None) };
        let at = |time| morphs::weights(mesh, |channel| ufbx::evaluate_blend_weight(&self.stack.anim, channel, time));
        let precision = Precision { keys_each: part.morph_weights.len(), ..MORPH_PRECISION };
        let track = baker.bake(&curves, &part.morph_weights, precision, at)?;
        Ok(track.map(|weights| MorphTrack { node: part.node, weights }))
    }

    pub fn report_visibility(&self, nodes: &[(NodeId, &ufbx::Node)], scene: &Scene) -> Option<Warning> {
        self.keyed.keys().next()?;
        let blinks = |it: &(usize, &ufbx::AnimProp)| it.1.prop_name == "Visibility" && curves_of(it.1).any(moves);
        let mut drawn = scene.parts.iter().map(|part| nodes::original(nodes[part.node.0].1));
        let part = nodes::name(drawn.find(|node| self.props(&node.element).iter().any(blinks))?);
        let take = &*self.stack.element.name;
        let message = format!("the take {take:?} shows and hides {part:?}, which glTF cannot: key its scale instead");
        Some(Warning::new(WarningKind::Dropped, take, message))
    }
}
