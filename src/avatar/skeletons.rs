//! Telling apart the skeletons of a file that holds several: other characters, and copies that clothes are skinned to.

use crate::scene::{Bind, NodeId, Scene};
use rustc_hash::FxHashMap;

/// A skin with fewer weighted joints dresses or equips a body, and is none itself.
const FEWEST_JOINTS: usize = 12;
/// A copy's joint is this near its original, as a share of the skeleton's size.
const SAME_PLACE: f64 = 0.02;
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
            for (copy, bone) in others.iter().flat_map(|other| originals.repeated_by(&members[other])) {
                original[copy.0] = Some(bone);
            }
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

/// The bones of the first body, which another skeleton may repeat.
struct Originals<'a> {
    scene: &'a Scene,
    bind: &'a Bind,
    by_stem: FxHashMap<&'a str, Vec<NodeId>>,
    tolerance: f64,
}

impl<'a> Originals<'a> {
    fn new(scene: &'a Scene, bind: &'a Bind, bones: &[NodeId]) -> Self {
        let mut by_stem: FxHashMap<_, Vec<_>> = FxHashMap::default();
        bones.iter().for_each(|&bone| by_stem.entry(stem(&scene.node(bone).name)).or_default().push(bone));
        let size = bones.iter().map(|&bone| bind.at(bone).distance(bind.at(bones[0]))).fold(0.0, f64::max);
        Self { scene, bind, by_stem, tolerance: SAME_PLACE * size }
    }

    /// Each bone of a copy with its original; nothing if these bones are no copy.
    fn repeated_by(&self, bones: &[NodeId]) -> Vec<(NodeId, NodeId)> {
        let Self { scene, bind, .. } = self;
        let original = |&bone: &NodeId| {
            let gap = |other: &NodeId| bind.at(*other).distance(bind.at(bone));
            let namesakes = self.by_stem.get(stem(&scene.node(bone).name))?.iter().take(256);
            let nearest = namesakes.min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
            (gap(nearest) <= self.tolerance).then_some((bone, *nearest))
        };
        let pairs: Vec<_> = bones.iter().filter_map(original).collect();
        let has_weight = |bone: &NodeId| bind.mass[bone.0] > 0.0;
        let repeated = pairs.iter().filter(|pair| has_weight(&pair.0)).count();
        let is_copy = repeated as f64 >= LEAST_REPEATED * bones.iter().filter(|bone| has_weight(bone)).count() as f64;
        if is_copy && self.never_part(&pairs) { pairs } else { Vec::new() }
    }

    /// Whether each clip leaves the copy alone, or moves it as it moves the originals.
    fn never_part(&self, pairs: &[(NodeId, NodeId)]) -> bool {
        let scene = self.scene;
        let mut clips = scene.clips.iter().filter(|clip| pairs.iter().any(|pair| !clip.holds_still(pair.0)));
        clips.all(|clip| {
            clip.moments(4).map(|time| scene.pose(clip, time).world_from_node).all(|world| {
                pairs
                    .iter()
                    .all(|(copy, bone)| world[copy.0].translation.distance(world[bone.0].translation) <= self.tolerance)
            })
        })
    }
}

/// A name with no namespace, and with none of the numbers that a tool adds to keep names distinct.
fn stem(name: &str) -> &str {
    let local = name.rsplit([':', '|']).next().unwrap_or(name);
    local.trim_end_matches(|c: char| c.is_ascii_digit() || "._ ".contains(c))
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
