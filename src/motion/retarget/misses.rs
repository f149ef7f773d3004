//! How far the feet of a plain pose are from doing as the source's do.

use super::toes::Tip;
use crate::body::{Footing, SampledClip, Trace};
use glam::DVec3;
use rayon::prelude::*;

/// One foot's.
pub(super) struct Misses {
    /// On each frame, the way up to the height of the source's foot, or further to keep it out of the floor.
    pub gaps: Vec<f64>,
    /// In each step, how much further it moves than the source's, at the point that the source pivots on.
    pub slips: Vec<DVec3>,
}

impl Misses {
    /// The source's travel counts times `stride`.
    pub fn of(source: &Footing, tips: [Option<Tip>; 2], stride: f64, poses: &SampledClip) -> [Self; 2] {
        /// How far a planted toe may press into the floor, in hips heights.
        const GIVE: f64 = 0.01;
        /// Points slower than this, in hips heights a second, are equally still.
        const STILL: f64 = 0.01;
        let (posed, stature, has_floor) = (Trace::of(poses), poses.body().stature(), source.has_floor());
        let gap = |side: usize, frame: usize| {
            let lift = posed.feet[side][frame].lift;
            let gap = source.height(side, frame) * source.stature * stride - lift;
            let give = GIVE * stature * source.hold_at(side, frame);
            let lowest = tips[side].map_or(lift, |tip| lift.min(tip.reachable_height(poses, frame) + give));
            let standing = if has_floor { source.trace.feet[side][frame].upright } else { 0.0 };
            gap + (-lowest - gap).max(0.0) * standing
        };
        let slip = |side: usize, step: usize| {
            let (posed, moves) = (posed.moves(side, step), source.steadied_moves(side, step));
            let weights = source.velocities(side, step).map(|velocity| (velocity.length() + STILL).powi(-4));
            let slips = (0..3).map(|point| (posed[point] - moves[point] * stride) * weights[point]);
            slips.sum::<DVec3>() / weights.iter().sum::<f64>()
        };
        [0, 1].map(|side| Self {
            gaps: poses.frames().into_par_iter().map(|frame| gap(side, frame)).collect(),
            slips: source.steps().into_par_iter().map(|step| slip(side, step)).collect(),
        })
    }
}
