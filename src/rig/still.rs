//! The side bones that a clip leaves alone, and that so need no sampling.

use super::plan::{Anchor, Branch};
use super::survey::Survey;
use crate::scene::{Clip, NodeId, Scene, Trs};

/// Exporters that key every scale on every frame round it this much, as a share of its size.
const SCALE_NOISE: f64 = 5e-6;

/// For each branch, whether the tracks alone show that it never moves in its anchor's frame.
pub(super) fn still_branches(scene: &Scene, survey: &Survey, branches: &[Branch], clip: &Clip) -> Vec<bool> {
    // For each node: the nearest one that moves, from itself up, and whether nothing from there up changes its shape.
    let mut movers: Vec<(Option<NodeId>, bool)> = Vec::with_capacity(scene.nodes.len());
    for id in scene.ids() {
        let node = scene.node(id);
        let (mover, is_rigid) = node.parent.map_or((None, true), |parent| movers[parent.0]);
        let scale = clip.tracks_of(id).and_then(|tracks| tracks.scale.as_ref());
        let first = Trs { scale: scale.map_or(node.rest.scale, |track| track.values[0]), ..node.rest };
        let is_steady = scale.is_none_or(|track| track.is_constant(SCALE_NOISE * first.scale.length()));
        movers.push((if clip.holds_still(id) { mover } else { Some(id) }, is_rigid && is_steady && first.is_uniform()));
    }
    let is_still = |branch: &Branch| {
        let mover = movers[branch.source.0].0;
        match branch.anchor {
            Anchor::Root => mover.is_none(),
            Anchor::Branch(above) => mover == movers[branches[above].source.0].0,
            Anchor::Slot(slot) => survey.joints[slot]
                .as_ref()
                .is_some_and(|joint| mover == movers[joint.driver.0].0 && mover.is_none_or(|mover| movers[mover.0].1)),
        }
    };
    branches.iter().map(is_still).collect()
}
