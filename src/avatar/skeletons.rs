//! Telling apart the skeletons of a file that holds more than one character.

use crate::scene::{Bind, NodeId, Scene};

/// A skin with fewer weighted joints dresses or equips a body, and is none itself.
const FEWEST_JOINTS: usize = 12;

/// The top bone of each skeleton that is a body of its own, the one with most of the mesh first; and for each node the
/// place in that list of the skeleton that it is part of. A file with one body has an empty list.
pub(super) fn find(scene: &Scene, bind: &Bind) -> (Vec<NodeId>, Vec<Option<usize>>) {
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
    let tops: Vec<_> = scene.ids().map(|id| sets.first_of(id.0)).collect();
    let mut totals = vec![(0, 0.0); tops.len()];
    for id in scene.ids().filter(|id| bind.is_bound[id.0] && bind.mass[id.0] > 0.0) {
        let (joints, mass) = &mut totals[tops[id.0]];
        (*joints, *mass) = (*joints + 1, *mass + bind.mass[id.0]);
    }
    let mut bodies: Vec<_> = scene.ids().filter(|id| totals[id.0].0 >= FEWEST_JOINTS).collect();
    // Two copies of one body differ by rounding alone, and then the first is meant.
    bodies.sort_by_key(|id| std::cmp::Reverse((totals[id.0].1 * 1e4).round() as u64));
    if bodies.len() < 2 {
        bodies.clear();
    }
    let mut places = vec![None; tops.len()];
    bodies.iter().enumerate().for_each(|(place, top)| places[top.0] = Some(place));
    (bodies, tops.iter().map(|&top| places[top]).collect())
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
