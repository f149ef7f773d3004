//! Skinning a few thousand points on every frame. It is in `f32`, which is twice as fast and a thousand times finer than
//! a contact needs.

use super::scatter::Spot;
use crate::avatar::Slot;
use crate::body::roles::{Body, Role};
use crate::body::sampled::SampledClip;
use crate::scene::NodeId;
use glam::{Affine3A, DAffine3, DVec3, Vec3A};

/// A point that moves with the skin.
#[derive(Clone, Debug, Default)]
pub(super) struct SkinPoint {
    /// The heaviest first. The weights sum to 1.
    pub influences: Vec<Influence>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Influence {
    /// Where this node alone would put the point in the T-pose.
    pub place: Vec3A,
    pub weight: f32,
    pub node: u32,
}

impl SkinPoint {
    /// Influences of one node are joined, and those that are too light to show are dropped.
    pub fn new(all: impl Iterator<Item = (NodeId, DVec3, f64)>) -> Self {
        const LIGHTEST_SHARE: f64 = 0.02;
        let mut sums: Vec<(NodeId, DVec3, f64)> = Vec::new();
        for (node, place, weight) in all {
            match sums.iter_mut().find(|sum| sum.0 == node) {
                Some(sum) => *sum = (node, sum.1 + place * weight, sum.2 + weight),
                None => sums.push((node, place * weight, weight)),
            }
        }
        sums.sort_by(|a, b| b.2.total_cmp(&a.2));
        let lightest = LIGHTEST_SHARE * sums.first().map_or(0.0, |heaviest| heaviest.2);
        sums.retain(|sum| sum.2 > lightest);
        let total: f64 = sums.iter().map(|sum| sum.2).sum();
        let influence = |(node, moment, weight): (NodeId, DVec3, f64)| Influence {
            place: (moment / weight).as_vec3a(),
            weight: (weight / total) as f32,
            node: node.0 as u32,
        };
        Self { influences: sums.into_iter().map(influence).collect() }
    }

    pub fn at(spot: &Spot) -> Self {
        Self::new(spot.corners.iter().zip(spot.shares).flat_map(|(corner, share)| {
            corner.weights().zip(corner.unblended()).map(move |((node, weight), place)| (node, place, weight * share))
        }))
    }

    #[inline]
    pub fn posed(&self, palette: &Palette) -> Vec3A {
        let moved = |it: &Influence| palette.0[it.node as usize].transform_point3a(it.place) * it.weight;
        self.influences.iter().fold(Vec3A::ZERO, |sum, influence| sum + moved(influence))
    }
}

/// For each node, the move from where it rests to where it is on one frame.
#[derive(Clone)]
pub(crate) struct Palette(Vec<Affine3A>);

/// The nodes that move some points, with their ancestors, parents first.
#[derive(Debug)]
pub(super) struct Skeleton {
    /// Each with its `node_from_rest`, and the one of the 21 slots that it follows.
    nodes: Vec<(NodeId, DAffine3, Option<Slot>)>,
}

impl Skeleton {
    pub fn moving<'a>(body: &Body, points: impl Iterator<Item = &'a SkinPoint>) -> Self {
        let moving = points.flat_map(|point| &point.influences).map(|influence| NodeId(influence.node as usize));
        let rest = body.scene.rest_pose().world_from_node;
        // A bone that scale 0 hides has no inverse, and its vertices stay at its joint.
        let inverse = |id: NodeId| Some(rest[id.0].inverse()).filter(DAffine3::is_finite).unwrap_or(DAffine3::ZERO);
        let used = body.scene.with_ancestors(moving).into_iter();
        Self { nodes: used.map(|id| (id, inverse(id), body.core_slot_over(id))).collect() }
    }

    pub fn palette(&self, poses: &SampledClip, frame: usize) -> Palette {
        let (body, count) = (poses.body(), self.nodes.last().map_or(0, |last| last.0.0 + 1));
        let (mut worlds, mut moves) = (vec![DAffine3::IDENTITY; count], vec![Affine3A::IDENTITY; count]);
        for &(node, node_from_rest, _) in &self.nodes {
            let local = match body.role(node) {
                Role::Slot(slot) if !slot.is_extra() => poses.local(slot, frame).affine(),
                _ => poses.playback.local(node, poses.times[frame]).affine(),
            };
            worlds[node.0] = body.scene.node(node).parent.map_or(local, |parent| worlds[parent.0] * local);
            moves[node.0] = (worlds[node.0] * node_from_rest).as_affine3a();
        }
        Palette(moves)
    }

    /// The palette after all that follows a slot has made a further move in the world.
    pub fn moved(&self, palette: &Palette, further: impl Fn(Slot) -> Option<Affine3A>) -> Palette {
        let mut moved = palette.clone();
        for (node, further) in self.nodes.iter().filter_map(|&(node, _, slot)| Some((node, further(slot?)?))) {
            moved.0[node.0] = further * moved.0[node.0];
        }
        moved
    }
}
