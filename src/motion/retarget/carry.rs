//! Side bones and morph targets that both characters have under one name: a tail, a cape, a smile.

use crate::Warning;
use crate::body::{Body, Playback, Role};
use crate::motion::sources::{left_behind, moving_morphs, moving_side_bones};
use crate::motion::tracks::{mapped, product, rotation_of};
use crate::scene::{Clip, MorphTrack, NodeId, Part, mean_scale, polar};
use crate::text::fold;
use glam::{DAffine3, DQuat};
use std::collections::HashMap;

/// A side bone of the source, and the target's of that name.
struct Pair {
    from: NodeId,
    to: NodeId,
    /// Between the two bones' axes in the T-pose.
    from_axes_from_to: DQuat,
    /// The same between their parents' frames, with the scale.
    to_parent_from_parent: DAffine3,
}

pub(super) struct MatchingBones<'a> {
    to: &'a Body<'a>,
    pairs: Vec<Pair>,
    has_mesh: bool,
}

/// The name with no namespace, in no case.
fn bare(name: &str) -> String {
    fold(name.rsplit(':').next().unwrap_or(name))
}

impl<'a> MatchingBones<'a> {
    /// Of the target's bones, only those that are `free` are moved. Without a mesh it has no morph targets.
    pub fn of(from: &Body, to: &'a Body, is_free: impl Fn(&NodeId) -> bool, has_mesh: bool) -> Self {
        let key = |body: &Body, node| (bare(&body.scene.node(node).name), body.slot_over(node));
        let by_key: HashMap<_, _> = side_bones(to).filter(is_free).map(|node| (key(to, node), node)).collect();
        let [from_rest, to_rest] = [from, to].map(|body| body.scene.rest_pose().world_from_node);
        let pair = |source: NodeId| {
            let target = to.outer_node(*by_key.get(&key(from, source))?);
            let from_parent = from_rest[from.scene.node(from.outer_node(source)).parent?.0];
            let to_parent = Some(to_rest[to.scene.node(target).parent?.0]).filter(|parent| mean_scale(parent) > 0.0)?;
            Some(Pair {
                from: source,
                to: target,
                from_axes_from_to: polar(from_rest[source.0].matrix3).inverse() * polar(to_rest[target.0].matrix3),
                to_parent_from_parent: to_parent.inverse() * from_parent,
            })
        };
        Self { to, pairs: side_bones(from).filter_map(pair).collect(), has_mesh }
    }

    /// Moves each namesake from its rest as the source's moves from its own, and says whether there was any to move.
    pub fn carry(&self, from: Playback, size: f64, clip: &mut Clip) -> bool {
        let channels_before = clip.channels().count();
        for pair in &self.pairs {
            let outer = from.body.outer_node(pair.from);
            let Some(source) = from.clip.tracks_of(outer) else { continue };
            let (from_rest, to_rest) = (from.body.scene.node(outer).rest, self.to.scene.node(pair.to).rest);
            let axes = pair.from_axes_from_to;
            if let Some(rotations) = &source.rotation {
                let inner = rotation_of(from.clip, pair.from).filter(|_| outer != pair.from);
                let rotations = &inner.map_or_else(|| rotations.clone(), |inner| product(rotations, inner));
                let before = to_rest.rotation * axes.inverse() * from_rest.rotation.inverse();
                clip.tracks_mut(pair.to).rotation = Some(mapped(rotations, |rotation| before * *rotation * axes));
            }
            if let Some(places) = &source.translation {
                let moved = |at: &_| pair.to_parent_from_parent.transform_vector3(*at - from_rest.translation) * size;
                clip.tracks_mut(pair.to).translation = Some(mapped(places, |at| to_rest.translation + moved(at)));
            }
        }
        clip.morphs = self.parts().filter_map(|part| morph_track(from, part)).collect();
        clip.channels().count() > channels_before
    }

    fn parts(&self) -> impl Iterator<Item = &Part> {
        self.to.scene.parts.iter().filter(|_| self.has_mesh)
    }

    /// What moves in the source and has no namesake.
    pub fn left_behind(&self, from: &Body) -> Vec<Warning> {
        let (mut bones, mut morphs) = (moving_side_bones(from), moving_morphs(from));
        bones.retain(|&bone| self.pairs.iter().all(|pair| pair.from != bone));
        morphs.retain(|name| !self.parts().flat_map(|part| &part.mesh.morph_names).any(|own| own == name));
        left_behind(from, &bones, &morphs, "the output has nothing by that name")
    }
}

fn side_bones(body: &Body) -> impl Iterator<Item = NodeId> {
    body.scene.ids().filter(|&id| body.scene.node(id).is_bone && body.role(id) == Role::Side)
}

/// The weights of a part of the target, from the source's part that shares most morph names with it.
fn morph_track(from: Playback, part: &Part) -> Option<MorphTrack> {
    let with_places = |track| {
        let &MorphTrack { node, .. } = track;
        let names = &from.body.scene.parts.iter().find(|source| source.node == node)?.mesh.morph_names;
        let places: Vec<_> = part.mesh.morph_names.iter().map(|name| names.iter().position(|n| n == name)).collect();
        places.iter().any(Option::is_some).then_some((track, places))
    };
    let candidates = from.clip.morphs.iter().filter_map(with_places);
    let (source, places) = candidates.max_by_key(|(_, places)| places.iter().flatten().count())?;
    let weights = |key: &Vec<f64>| {
        let weight = |(place, own): (&Option<usize>, &f64)| *place.and_then(|place| key.get(place)).unwrap_or(own);
        places.iter().zip(&part.morph_weights).map(weight).collect()
    };
    Some(MorphTrack { node: part.node, weights: mapped(&source.weights, weights) })
}
