//! How well a clip came across.

use crate::avatar::Slot;
use crate::motion::extras::{covers, rounded};
use crate::motion::footing::Footing;
use crate::motion::played::Played;
use crate::motion::transfer::long_bones;
use serde::Serialize;

/// The figures of one retargeted clip.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClipReport {
    /// The clip's name in the output.
    pub name: String,
    /// Its length.
    pub seconds: f64,
    /// How many translations, rotations, scales and sets of morph weights it keys.
    pub channels: usize,
    /// The widest angle, in degrees, between a long bone of an arm or a leg and the source's. Planted feet, joined hands
    /// and the avatar's offsets add to it.
    pub limb_error: f64,
    /// The mean speed of a foot over the ground while the source's is planted, in metres a second; `None` if none is.
    pub foot_slide: Option<f64>,
    /// The same for the source's own feet, scaled to this body.
    pub source_foot_slide: Option<f64>,
}

impl ClipReport {
    /// `stride` is the factor by which the clip's travel was scaled.
    pub(super) fn of(from: Played, source: &Footing, baked: Played, stride: f64, times: &[f64]) -> Self {
        let steps = (0..2).flat_map(|side| source.steps().map(move |step| (side, step)));
        let planted: Vec<_> = steps.filter(|&(side, step)| source.is_planted(side, step)).collect();
        let slide = |footing: &Footing, factor: f64| {
            let sum: f64 = planted.iter().map(|&(side, step)| footing.slide(side, step)).sum();
            let is_known = !planted.is_empty() && covers(baked.clip, None);
            is_known.then(|| rounded(sum / planted.len() as f64 * footing.hips_height * factor))
        };
        let mut target = Footing::of(baked, times);
        target.ground = source.ground * stride;
        Self {
            name: baked.clip.name.clone(),
            seconds: rounded(baked.clip.duration),
            channels: baked.clip.channels().count(),
            limb_error: rounded(limb_error(from, baked, times)),
            foot_slide: slide(&target, 1.0),
            source_foot_slide: slide(source, stride),
        }
    }
}

fn limb_error(from: Played, baked: Played, times: &[f64]) -> f64 {
    let mut widest = 0f64;
    let is_driven = |&(start, end): &(Slot, Slot)| {
        baked.body.is_mapped(start) && baked.body.is_mapped(end) && covers(baked.clip, Some(start))
    };
    for (start, end) in long_bones().filter(is_driven) {
        for &time in times {
            let [a, b] = [from, baked].map(|played| played.slot(end, time).at - played.slot(start, time).at);
            widest = widest.max(a.cross(b).length().atan2(a.dot(b)));
        }
    }
    widest.to_degrees()
}
