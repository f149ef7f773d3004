//! The skeleton as the body has it: live bones only, with loose chains joined to where they touch.

use super::super::Bones;
use crate::scene::NodeId;
use glam::DVec3;

/// Joining is quadratic, and no body has more loose chains than this.
const MOST_LOOSE_CHAINS: usize = 64;

pub(super) struct Tree {
    pub parent: Vec<Option<NodeId>>,
    /// The farthest reaching first.
    pub children: Vec<Vec<NodeId>>,
    /// The length of the longest way from each joint to a bone's end.
    pub reach: Vec<f64>,
}

impl Tree {
    pub fn new(bones: &Bones) -> Self {
        let mut parent: Vec<_> = bones.scene.ids().map(|id| bones.parent(id).filter(|_| bones.is_live(id))).collect();
        if bones.is_weighted {
            join_loose_chains(bones, &mut parent);
        }
        let mut children = vec![Vec::new(); parent.len()];
        bones.ids().for_each(|id| parent[id.0].into_iter().for_each(|above| children[above.0].push(id)));
        let mut order: Vec<_> = bones.ids().filter(|id| parent[id.0].is_none()).collect();
        let mut next = 0;
        while let Some(&id) = order.get(next) {
            order.extend(&children[id.0]);
            next += 1;
        }
        let mut reach = vec![0.0; parent.len()];
        for &id in order.iter().rev() {
            let through = |child: &NodeId| bones.distance(id, *child) + reach[child.0];
            children[id.0].sort_by(|a, b| through(b).total_cmp(&through(a)));
            let own = || bones.centre[id.0].map_or(0.0, |centre| 2.0 * centre.distance(bones.at[id.0]));
            reach[id.0] = children[id.0].first().map_or_else(own, through);
        }
        Self { parent, children, reach }
    }

    /// Where a bone ends by its own vertices, or else at its furthest child.
    pub fn end(&self, bones: &Bones, id: NodeId) -> DVec3 {
        let by_mesh = bones.centre[id.0].map(|centre| 2.0 * centre - bones.at[id.0]);
        by_mesh.filter(|_| !self.children[id.0].is_empty()).or(bones.tip(id)).unwrap_or(bones.at[id.0])
    }

    /// The bone and its ancestors.
    pub fn line(&self, start: NodeId) -> Vec<NodeId> {
        std::iter::successors(Some(start), |id| self.parent[id.0]).collect()
    }
}

/// In a flat rig, or one with feet on the root, a weighted chain's parent is far away and only holds it. Starting from
/// the chain nearest the body's middle, each is hung from the nearest weighted bone instead (Prim).
fn join_loose_chains(bones: &Bones, parent: &mut [Option<NodeId>]) {
    let weighted: Vec<_> = bones.ids().filter(|id| bones.mass[id.0] > 0.0).collect();
    let mut is_held = vec![false; parent.len()];
    // A limb's bone may leave its vertices to a twist child at its own joint, and hold the next bone all the same.
    let has_twist_child = |id: NodeId| {
        let live: Vec<_> = bones.children[id.0].iter().filter(|&&child| bones.is_live(child)).take(5).collect();
        let is_twist = |child: &&NodeId| bones.mass[child.0] > 0.0 && bones.distance(id, **child) < 1e-3 * bones.size;
        (2..5).contains(&live.len()) && live.iter().any(is_twist)
    };
    let holds: Vec<_> = bones.scene.ids().map(|id| bones.mass[id.0] > 0.0 || has_twist_child(id)).collect();
    for id in bones.ids() {
        is_held[id.0] = parent[id.0].is_some_and(|above| is_held[above.0] || holds[above.0]);
    }
    let mut loose: Vec<_> = bones.ids().filter(|id| holds[id.0] && !is_held[id.0]).collect();
    if loose.len() > MOST_LOOSE_CHAINS {
        return;
    }
    let middle = weighted.iter().map(|id| bones.at[id.0]).sum::<DVec3>() / weighted.len() as f64;
    let off_centre = |id: NodeId| bones.at[id.0].distance(middle) / bones.carried[id.0].sqrt();
    let mut nearest: Vec<(f64, Option<NodeId>)> = loose.iter().map(|&id| (off_centre(id), None)).collect();
    let mut is_first = true;
    while let Some(next) = (0..loose.len()).min_by(|&a, &b| nearest[a].0.total_cmp(&nearest[b].0)) {
        let (top, (gap, touching)) = (loose.remove(next), nearest.remove(next));
        // A weightless pelvis that holds the spine and the legs is part of the body, where a control rig is not.
        let holds_both = |above: NodeId| {
            touching.is_some_and(|other| bones.is_ancestor(above, other))
                && bones.distance(top, above) < 1.5 * gap + 0.01 * bones.size
        };
        if touching.is_some() && !parent[top.0].is_some_and(holds_both) {
            parent[top.0] = touching;
        }
        if std::mem::take(&mut is_first) {
            nearest.fill((f64::INFINITY, None));
        }
        for &joined in weighted.iter().filter(|&&id| id == top || bones.is_ancestor(top, id)) {
            let (start, end) = (bones.at[joined.0], end_of(bones, joined));
            for (&other, nearest) in loose.iter().zip(&mut nearest) {
                let at = bones.at[other.0];
                let share = (at - start).dot(end - start) / start.distance_squared(end).max(f64::MIN_POSITIVE);
                // A chain goes on from a bone's end, and the other side's twin starts beside its start.
                let gap = at.distance(start.lerp(end, share.clamp(0.0, 1.0)))
                    + if joined == top && share < 0.3 && nearest.1.is_some() { 0.1 * bones.size } else { 0.0 };
                if gap < nearest.0 {
                    *nearest = (gap, Some(joined));
                }
            }
        }
    }
}

/// At the child that carries most, or else beyond the bone's own vertices.
fn end_of(bones: &Bones, id: NodeId) -> DVec3 {
    let children = bones.children[id.0].iter().filter(|&&child| bones.is_live(child));
    let child =
        children.max_by(|a, b| bones.carried[a.0].total_cmp(&bones.carried[b.0])).map(|child| bones.at[child.0]);
    child.or(bones.centre[id.0].map(|centre| 2.0 * centre - bones.at[id.0])).unwrap_or(bones.at[id.0])
}
