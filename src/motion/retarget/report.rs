//! How well a clip came across.

use crate::avatar::Slot;
use crate::body::{Playback, SampledClip};
use crate::motion::analyze::{Penetration, foot_slide};
use crate::motion::transfer::long_bones;
use crate::scene::rounded;
use rayon::prelude::*;
use serde::Serialize;

/// The measurements of one retargeted clip.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClipReport {
    /// The clip's name in the output.
    pub name: String,
    /// Its length.
    pub seconds: f64,
    /// How many translations, rotations, scales and sets of morph weights it keys.
    pub channels: usize,
    /// The widest angle, in degrees, between a long bone of an arm or a leg and the source's. Planted feet, cleared arms
    /// and the avatar's offsets add to it.
    pub limb_error: f64,
    /// Its [`crate::motion::Analysis::foot_slide`], in metres a second; `None` if no foot is ever down.
    pub foot_slide: Option<f64>,
    /// The same for the source's own feet, scaled to this body.
    pub source_foot_slide: Option<f64>,
    /// What is left inside the body or under the floor. `None` if the body has no mesh, or contact is off.
    pub penetration: Option<Penetration>,
}

impl ClipReport {
    /// `stride` is the factor by which the clip's travel was scaled.
    pub(super) fn of(from: Playback, baked: Playback, times: &[f64], stride: f64) -> Self {
        let blocks = SampledClip::blocks(from, times).zip(SampledClip::blocks(baked, times)).par_bridge();
        let slide = |playback: Playback, factor: f64| {
            baked.clip.covers(None).then(|| Some(rounded(foot_slide(playback)? * factor, 4)))?
        };
        // Each slide holds a trace of the whole clip, so they take turns.
        let (widest, [foot_slide, source_foot_slide]) = rayon::join(
            || blocks.map(|(from, baked)| limb_error(&from, &baked)).reduce(|| 0.0, f64::max),
            || [slide(baked, 1.0), slide(from, stride)],
        );
        Self {
            name: baked.clip.name.clone(),
            seconds: rounded(baked.clip.duration, 4),
            channels: baked.clip.channels().count(),
            limb_error: rounded(widest, 4),
            foot_slide,
            source_foot_slide,
            penetration: None,
        }
    }
}

fn limb_error(from: &SampledClip, baked: &SampledClip) -> f64 {
    let is_driven = |&(start, end): &(Slot, Slot)| {
        baked.body().is_mapped(start) && baked.body().is_mapped(end) && baked.playback.clip.covers(Some(start))
    };
    let (bones, mut least_cosine, mut widest) = (long_bones().filter(is_driven).collect::<Vec<_>>(), f64::MAX, 0.0);
    for frame in from.frames() {
        let worlds = [from.worlds(frame), baked.worlds(frame)];
        for &(start, end) in &bones {
            let [a, b] = worlds.each_ref().map(|worlds| worlds[end].translation - worlds[start].translation);
            let cosine = a.dot(b) / (a.length_squared() * b.length_squared()).sqrt();
            if cosine < least_cosine {
                (least_cosine, widest) = (cosine, a.cross(b).length().atan2(a.dot(b)));
            }
        }
    }
    widest.to_degrees()
}
