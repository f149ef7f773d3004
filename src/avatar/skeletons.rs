//! Telling apart the skeletons of a file that holds several: other characters, and copies that clothes are skinned to.

use super::names::without_namespace;
use crate::scene::{Bind, Clip, NodeId, Scene};
use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

/// A skin with fewer weighted joints dresses or equips a body, and is none itself.
const FEWEST_JOINTS: usize = 12;
/// A copy's joint is this near its original, as a share of the skeleton's size.
const SAME_PLACE: f64 = 0.02;
/// A copy that a clip moves is within this share of that size of its original: less than a millimetre on a person.
const SAME_MOTION: f64 = 5e-4;
/// The share of a copy's weighted joints that repeat a bone. The rest are its own, such as a hem's.
const LEAST_REPEATED: f64 = 0.5;

pub(super) struct Skeletons {
    /// The top bone of each skeleton that is a body of its own, the one with most of the mesh first. A file with one
    /// body has an empty list.
    pub bodies: Vec<NodeId>,
    /// For each node, the place in `bodies` of the skeleton that it is part of.
    pub body_of: Vec<Option<usize>>,
    /// For each node of a copy, the first body's bone that it repeats.
    pub original: Vec<Option<NodeId>>,
}

impl Skeletons {
    pub fn of(scene: &Scene, bind: &Bind) -> Self {
        let tops = tops(scene);
        let mut members: FxHashMap<usize, Vec<NodeId>> = FxHashMap::default();
        scene.ids().filter(|&id| scene.node(id).is_bone).for_each(|id| members.entry(tops[id.0]).or_default().push(id));
        let weighted = |top: &usize| members[top].iter().filter(|id| bind.is_bound[id.0] && bind.mass[id.0] > 0.0);
        let mut skeletons: Vec<_> = members.keys().copied().filter(|top| weighted(top).next().is_some()).collect();
        // Two copies of one body differ by rounding alone, and then the first is meant.
        skeletons.sort_by_cached_key(|top| {
            let mass: f64 = weighted(top).map(|id| bind.mass[id.0]).sum();
            (weighted(top).count() < FEWEST_JOINTS, std::cmp::Reverse((mass * 1e4).round() as u64), *top)
        });
        let mut original = vec![None; tops.len()];
        if let [first, others @ ..] = &skeletons[..] {
            let originals = Originals::new(scene, bind, &members[first]);
            let mut copies: Vec<_> = others.iter().filter_map(|other| originals.repeated_by(&members[other])).collect();
            scene.clips.iter().for_each(|clip| originals.drop_those_that_part(clip, &mut copies));
            copies.into_iter().flatten().for_each(|(copy, bone)| original[copy.0] = Some(bone));
        }
        let is_body =
            |top: &usize| weighted(top).count() >= FEWEST_JOINTS && weighted(top).all(|id| original[id.0].is_none());
        let mut bodies: Vec<_> = skeletons.into_iter().filter(is_body).map(NodeId).collect();
        if bodies.len() < 2 {
            bodies.clear();
        }
        let mut places = vec![None; tops.len()];
        bodies.iter().enumerate().for_each(|(place, top)| places[top.0] = Some(place));
        Self { bodies, body_of: tops.iter().map(|&top| places[top]).collect(), original }
    }
}

/// Each bone of a copy, with its original.
type Repeats = Vec<(NodeId, NodeId)>;

/// The bones of the first body, which another skeleton may repeat.
struct Originals<'a> {
    scene: &'a Scene,
    bind: &'a Bind,
    by_stem: FxHashMap<&'a str, Vec<NodeId>>,
    size: f64,
    /// For each node, whether the first body hangs from it.
    holds_the_body: Vec<bool>,
}

impl<'a> Originals<'a> {
    fn new(scene: &'a Scene, bind: &'a Bind, bones: &[NodeId]) -> Self {
        let mut by_stem: FxHashMap<_, Vec<_>> = FxHashMap::default();
        bones.iter().for_each(|&bone| by_stem.entry(stem(&scene.node(bone).name)).or_default().push(bone));
        let size = bones.iter().map(|&bone| bind.at(bone).distance(bind.at(bones[0]))).fold(0.0, f64::max);
        let mut holds_the_body = vec![false; scene.nodes.len()];
        scene.with_ancestors(bones.iter().copied()).into_iter().for_each(|node| holds_the_body[node.0] = true);
        Self { scene, bind, by_stem, size, holds_the_body }
    }

    /// `None` if these bones are no copy.
    fn repeated_by(&self, bones: &[NodeId]) -> Option<Repeats> {
        let Self { scene, bind, .. } = self;
        let original = |&bone: &NodeId| {
            let gap = |other: &NodeId| bind.at(*other).distance(bind.at(bone));
            let namesakes = self.by_stem.get(stem(&scene.node(bone).name))?.iter().take(256);
            let nearest = namesakes.min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
            (gap(nearest) <= SAME_PLACE * self.size).then_some((bone, *nearest))
        };
        let pairs: Vec<_> = bones.iter().filter_map(original).collect();
        let has_weight = |bone: &NodeId| bind.mass[bone.0] > 0.0;
        let repeated = pairs.iter().filter(|pair| has_weight(&pair.0)).count();
        let is_copy = repeated as f64 >= LEAST_REPEATED * bones.iter().filter(|bone| has_weight(bone)).count() as f64;
        is_copy.then_some(pairs)
    }

    /// Keeps the copies that the clip leaves alone, or moves as it moves their originals.
    fn drop_those_that_part(&self, clip: &Clip, copies: &mut Vec<Repeats>) {
        let Self { scene, bind, size, .. } = *self;
        if copies.is_empty() {
            return;
        }
        let mut is_moved = vec![false; scene.nodes.len()];
        for (id, node) in scene.ids().zip(&scene.nodes).filter(|(id, _)| !self.holds_the_body[id.0]) {
            let start = clip.tracks_of(id).map_or(node.rest, |tracks| tracks.sample(0.0, &node.rest));
            let is_keyed = !clip.holds_still(id) || !start.affine().abs_diff_eq(node.rest.affine(), 1e-4);
            is_moved[id.0] = is_keyed || node.parent.is_some_and(|parent| is_moved[parent.0]);
        }
        let is_alone = |copy: &Repeats| copy.iter().all(|pair| !is_moved[pair.0.0]);
        if copies.iter().all(is_alone) {
            return;
        }
        for time in clip.moments(9) {
            let world = scene.pose(clip, time).world_from_node;
            let carry = |bone: NodeId| -> DAffine3 { world[bone.0] * bind.bind_from_node[bone.0].inverse() };
            let agrees = |&(copy, bone): &(NodeId, NodeId)| {
                let (a, b) = (carry(copy), carry(bone));
                let probes = DVec3::AXES.map(|axis| bind.at(bone) + 0.2 * size * axis);
                probes.iter().all(|&at| a.transform_point3(at).distance(b.transform_point3(at)) <= SAME_MOTION * size)
            };
            copies.retain(|copy| is_alone(copy) || copy.iter().all(agrees));
        }
    }
}

/// A name with no namespace, and with none of the numbers that a tool adds to keep names distinct.
fn stem(name: &str) -> &str {
    without_namespace(name).trim_end_matches(|c: char| c.is_ascii_digit() || "._ ".contains(c))
}

/// For each node, the first node of its skeleton: a skin's joints and all below them are one.
fn tops(scene: &Scene) -> Vec<usize> {
    let mut sets = Sets((0..scene.nodes.len()).collect());
    let mut is_in_skeleton = vec![false; scene.nodes.len()];
    for skin in &scene.skins {
        for joint in &skin.joints {
            is_in_skeleton[joint.0] = true;
            sets.join(skin.joints[0].0, joint.0);
        }
    }
    for id in scene.ids() {
        if let Some(parent) = scene.node(id).parent.filter(|parent| is_in_skeleton[parent.0]) {
            is_in_skeleton[id.0] = true;
            sets.join(parent.0, id.0);
        }
    }
    scene.ids().map(|id| sets.first_of(id.0)).collect()
}

/// Disjoint sets, each named by its lowest member.
struct Sets(Vec<usize>);

impl Sets {
    fn first_of(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.first_of(a), self.first_of(b));
        self.0[a.max(b)] = a.min(b);
    }
}
