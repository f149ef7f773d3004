//! Measuring clips. Inside this module lengths are hips heights, so that one threshold suits every body.

mod gaits;
mod penetration;
mod seam;
mod summary;
#[cfg(test)]
mod tests;
mod walk;
mod windows;

pub use gaits::{Gait, GaitTable, Heading, Rates, gait_tables};
pub use penetration::Penetration;
pub(super) use seam::missing_frame;
pub use seam::{Seam, SeamKind};
pub(crate) use summary::motion_summary;
pub use windows::Window;

use crate::body::{Body, Collider, Footing, Playback, SampledClip, Trace};
use crate::motion::tracks::frame_times;
use crate::scene::{Clip, Footsteps, Push, rounded};
use crate::{Character, Slot};
use glam::DVec3;
use rayon::prelude::*;
use serde::Serialize;
use walk::Walk;

/// What one clip does on one body.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The clip's name.
    pub name: String,
    /// Its length in seconds.
    pub duration: f64,
    /// How fast the planted foot pushes the ground back, in m/s, whether or not the clip travels.
    pub ground_speed: f64,
    /// How fast the hips really move through the world, in m/s; 0 for a clip that stays in place.
    pub travel_speed: f64,
    /// Degrees from forwards (+Z) to the left (+X). `None` for a clip that goes nowhere, or along no one line.
    pub direction: Option<f64>,
    /// The metres that two steps cover, for a clip that takes steps and gets somewhere.
    pub stride: Option<f64>,
    /// When each foot comes down.
    pub footsteps: Footsteps,
    /// How fast a planted foot slips on average, in m/s: over still ground if the clip travels, else over ground
    /// that moves at `ground_speed`. `None` if no foot is ever planted.
    pub foot_slide: Option<f64>,
    /// How well the end meets the start.
    #[serde(rename = "loop")]
    pub seam: Seam,
    /// Whether it is a walk or a run that can be played round and round.
    pub locomotion: bool,
    /// From take-off to touchdown, if the clip leaves the ground and comes down again.
    pub jump: Option<Window>,
    /// The first stretch where the hips are within 20% of the bottom of their drop, if they drop far and do not
    /// just sit, lie or lunge there.
    pub slide: Option<Window>,
    /// The height of the clip's own floor, in metres.
    pub floor: f64,
    /// That of the body that it was measured on, in metres.
    pub hips_height: f64,
    /// How much of the body is inside itself or under the floor. `None` for a body with no mesh.
    pub penetration: Option<Penetration>,
    #[serde(skip)]
    push: Option<Push>,
}

/// Measures each of the character's clips. To measure clips on another body, retarget them first.
///
/// ```
/// use rigmap::{Character, Options, motion};
///
/// let toddler = Character::open("examples/characters/toddler.glb", &Options::default())?;
/// let walk = &motion::analyze(&toddler)[0];
/// assert!(walk.travel_speed == 0.0 && (walk.ground_speed - 0.5).abs() < 0.02);
/// # Ok::<(), rigmap::Error>(())
/// ```
pub fn analyze(character: &Character) -> Vec<Analysis> {
    let body = Body::of(character);
    let collider = character.scene.clips.first().and_then(|_| Collider::of(&body));
    let analyze = |clip| {
        let playback = Playback::new(&body, clip);
        let penetration = collider.as_ref().map(|collider| {
            let times = frame_times(clip);
            let footing = Footing::of(&SampledClip::new(playback, playback.split_calibration(&times).1));
            Penetration::of(playback, collider, footing.has_floor())
        });
        Analysis { penetration, ..measure(playback, character.hips_height()) }
    };
    character.scene.clips.par_iter().map(analyze).collect()
}

/// The start and end of [`Analysis::jump`].
pub(crate) fn jump_window(playback: Playback) -> Option<(f64, f64)> {
    measure(playback, 1.0).jump.map(|window| (window.start, window.end))
}

/// The start and end of [`Analysis::slide`].
pub(crate) fn slide_window(playback: Playback) -> Option<(f64, f64)> {
    measure(playback, 1.0).slide.map(|window| (window.start, window.end))
}

/// [`Analysis::foot_slide`], not rounded.
pub(super) fn foot_slide(playback: Playback) -> Option<f64> {
    Some(follow(playback, playback.motion_start()).1.slide? * playback.body.hips_height())
}

/// As the clip says, or else as its seam shows.
fn loops(clip: &Clip, seam: &Seam) -> bool {
    clip.metadata.looped.unwrap_or(seam.kind != SeamKind::Open)
}

/// The feet from `start` on. The times in both are counted from there.
fn follow(playback: Playback, start: f64) -> (Trace, Walk) {
    /// Twice the usual frame rate, so that a sprinter's three frames of stance are several samples.
    const SAMPLES_A_SECOND: f64 = 60.0;
    let seconds = playback.clip.duration - start;
    let steps = ((seconds * SAMPLES_A_SECOND).round() as usize).max(1);
    let times: Vec<_> = (0..=steps).map(|step| start + step as f64 * (seconds / steps as f64)).collect();
    let trace = Trace::of_clip(playback, &times);
    let walk = Walk::of(&trace, loops(playback.clip, &Seam::of(playback, start, 1.0)));
    (trace, walk)
}

fn lies_at_an_end(playback: Playback, start: f64) -> bool {
    /// Hips that are tipped by more than 75° lie.
    const LYING_COSINE: f64 = 0.26;
    let lies = |time| (playback.slot(Slot::Hips, time).rotation * DVec3::Y).y < LYING_COSINE;
    lies(start) || lies(playback.clip.duration)
}

fn is_upright(playback: Playback, time: f64) -> bool {
    /// A trunk that leans by less than 84° has its head up.
    const UPRIGHT_COSINE: f64 = 0.1;
    let [hips, chest] = [Slot::Hips, Slot::Chest].map(|slot| playback.slot(slot, time).translation);
    (chest - hips).normalize_or(DVec3::Y).y > UPRIGHT_COSINE
}

/// `unit` is the length that one hips height is given as.
fn measure(playback: Playback, unit: f64) -> Analysis {
    let length = |hips_heights: f64| rounded(hips_heights * unit, 4);
    let (clip, start) = (playback.clip, playback.motion_start());
    let mut seam = Seam::of(playback, 0.0, unit);
    if start > 0.0 && seam.kind == SeamKind::FrameShort {
        // The step to a calibration frame is as long as the one from it, but is no frame of the cycle.
        seam.kind = SeamKind::Open;
    }
    let loops = loops(clip, &seam);
    let (trace, walk) = follow(playback, start);
    let scaled = |window: Window| {
        let [start, end] = [window.start, window.end].map(|time| rounded(start + time, 4));
        (end > start).then(|| Window { start, end, height: length(window.height) })
    };
    let set = clip.metadata.windows.clone().unwrap_or_default();
    let by_hand = |times: Vec<f64>, sign: f64| {
        windows::by_hand(&trace, &walk, [times.first()? - start, times.get(1)? - start], sign)
    };
    let jump = set
        .jump
        .map_or_else(
            || windows::jump(&trace, &walk, |time| is_upright(playback, start + time)),
            |times| by_hand(times, 1.0),
        )
        .and_then(scaled);
    let measured = || windows::slide(&trace, &walk, jump.is_some(), lies_at_an_end(playback, start));
    let slide = set.slide.map_or_else(measured, |times| by_hand(times, -1.0)).and_then(scaled);
    let [left, right] =
        walk.footsteps.each_ref().map(|times| times.iter().map(|&time| rounded(start + time, 3)).collect());
    Analysis {
        name: clip.name.clone(),
        duration: rounded(clip.duration, 4),
        ground_speed: length(walk.speed),
        travel_speed: length(walk.travel_speed),
        direction: walk.direction.map(|degrees| rounded(degrees, 1)),
        stride: walk.stride.map(length),
        footsteps: Footsteps { left, right },
        foot_slide: walk.slide.map(length),
        seam,
        locomotion: loops && walk.is_gait() && jump.is_none() && slide.is_none(),
        jump,
        slide,
        floor: length(walk.floor),
        hips_height: length(1.0),
        penetration: None,
        push: walk.push.map(|push| Push { times: push.times.map(|time| start + time), ..push }),
    }
}
