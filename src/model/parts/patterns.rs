//! The parts that a pattern of `exclude` or `include` names.

use crate::pattern;
use crate::scene::{NodeId, Scene};
use crate::text::{did_you_mean, nearest, some_of};
use crate::{Warning, WarningKind};

pub(super) struct PartNames<'a> {
    scene: &'a Scene,
    is_part: Vec<bool>,
    /// The parts and the groups above them; then the bones and armatures above them, which often share their names.
    ranks: [Vec<NodeId>; 2],
    has_bones: bool,
}

impl<'a> PartNames<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let is_part = scene.part_nodes();
        let skeleton = scene.with_ancestors(scene.ids().filter(|id| scene.node(*id).is_bone && !is_part[id.0]));
        let holders = scene.with_ancestors(scene.parts.iter().map(|part| part.node)).into_iter();
        let ranks = holders.partition(|id| is_part[id.0] || skeleton.binary_search(id).is_err());
        Self { scene, is_part, ranks: ranks.into(), has_bones: !skeleton.is_empty() }
    }

    fn names(&self, nodes: &[NodeId]) -> Vec<&'a str> {
        nodes.iter().map(|&id| self.scene.node(id).name.as_str()).collect()
    }

    /// The parts at or under the nodes that it matches.
    pub fn find(&self, pattern: &str) -> Vec<NodeId> {
        let matched = |nodes: &Vec<NodeId>| -> Vec<_> {
            pattern::places(pattern, &self.names(nodes)).into_iter().map(|place| nodes[place]).collect()
        };
        let Some(matched) = self.ranks.iter().map(matched).find(|nodes| !nodes.is_empty()) else { return Vec::new() };
        let mut is_named = vec![false; self.is_part.len()];
        matched.iter().for_each(|id| is_named[id.0] = true);
        // With no bones, the parts under a part are its limbs. And a part that is a bone holds the rest of a skeleton.
        let mut passes_down = vec![false; is_named.len()];
        for id in self.scene.ids() {
            let (node, is_part) = (self.scene.node(id), self.is_part[id.0]);
            let is_inherited = node.parent.is_some_and(|parent| passes_down[parent.0]);
            passes_down[id.0] = is_inherited || is_named[id.0] && (!is_part || self.has_bones && !node.is_bone);
            is_named[id.0] |= is_inherited;
        }
        self.scene.parts.iter().map(|part| part.node).filter(|node| is_named[node.0]).collect()
    }

    /// The warning for a pattern under `key` that matches nothing.
    pub fn unmatched(&self, key: &str, pattern: &str) -> Warning {
        let mut names = self.names(&self.ranks[0]);
        names.sort_unstable();
        names.dedup();
        let parts = self.scene.parts.iter().map(|part| self.scene.node(part.node).name.as_str());
        let mut near = nearest(pattern, names.iter().copied(), 3);
        if near.is_empty() {
            let has_near_word = |name: &&str| !nearest(pattern, name.split(['_', '.', '-', ' ', ':']), 1).is_empty();
            near.extend(names.into_iter().filter(has_near_word).take(3));
        }
        let hint = match did_you_mean(&near) {
            Some(near) => near,
            None if parts.len() == 0 => "the file has none".into(),
            None => format!("the file has {}, and `rigmap inspect` lists them", some_of(parts)),
        };
        let message = format!("no part is called {pattern:?}, so there is none to {key}; {hint}");
        Warning::new(WarningKind::Ignored, pattern::subject(key, pattern), message)
    }
}
