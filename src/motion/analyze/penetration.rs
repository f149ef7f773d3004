//! How far a clip puts a body through itself and through the floor.

use crate::avatar::{Side, Slot};
use crate::body::{Collider, Playback, SampledClip};
use crate::scene::{Clip, rounded};
use crate::{Warning, WarningKind};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// As a share of the body's height, an overlap is deeper than this before it counts.
const SKIN_DEEP: f64 = 0.01;
const FRAMES_A_SECOND: f64 = 30.0;
/// More than this gets a warning: shares of the forearms and hands, on average and at worst, and of the height.
const MOST_BURIED: [f64; 2] = [0.02, 0.08];
const MOST_SUNK: f64 = 0.02;

/// How much of a body is inside itself or under the floor in one clip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Penetration {
    /// The share of the forearms' and hands' area, from 0 to 1, that is inside the trunk, head or thighs by more than 1%
    /// of the body's height. It is the mean over the clip.
    pub buried: f64,
    /// The same on the worst frame.
    pub most_buried: f64,
    /// The time of that frame, in seconds.
    pub most_buried_at: f64,
    /// How far under the floor the body gets, in metres, less its tail, cape and props. It is `None` for a clip that has
    /// no floor, such as a swim, or that is for the upper body alone.
    pub sunk: Option<f64>,
    /// The time at which it does, in seconds.
    pub sunk_at: f64,
    /// The body's height, in metres.
    pub body_height: f64,
}

impl Penetration {
    pub(crate) fn of(playback: Playback, collider: &Collider, has_floor: bool) -> Self {
        let (clip, start) = (playback.clip, playback.motion_start());
        let steps = ((clip.duration - start) * FRAMES_A_SECOND).round().max(1.0);
        let times: Vec<f64> =
            (0..=steps as usize).map(|step| start + (clip.duration - start) * step as f64 / steps).collect();
        let (has_floor, has_arms) = (has_floor && clip.covers(None), clip.covers(Some(Slot::Chest)));
        let measure = |poses: &SampledClip, frame: usize| {
            let palette = collider.palette(poses, frame);
            let (obstacles, mut buried) = (collider.obstacles(&palette), 0.0);
            for side in Side::BOTH.into_iter().filter(|_| has_arms) {
                let depth = (SKIN_DEEP * collider.height) as f32;
                collider.overlaps(side, (&palette, &obstacles), -depth, |all| buried += f64::from(all[0].share) / 2.0);
            }
            [buried, if has_floor { -collider.lowest(&palette).of_all().min(0.0) } else { 0.0 }]
        };
        let mut frames: Vec<[f64; 2]> = Vec::with_capacity(times.len());
        for poses in SampledClip::blocks(playback, &times) {
            frames.par_extend(poses.frames().into_par_iter().map(|frame| measure(&poses, frame)));
        }
        let [(most_buried, most_buried_at), (sunk, sunk_at)] = [0, 1].map(|kind| {
            let worst = (0..frames.len()).rev().max_by(|&a, &b| frames[a][kind].total_cmp(&frames[b][kind]));
            (rounded(frames[worst.unwrap_or(0)][kind], 4), rounded(times[worst.unwrap_or(0)], 2))
        });
        let buried = rounded(frames.iter().map(|frame| frame[0]).sum::<f64>() / frames.len() as f64, 4);
        Self {
            buried,
            most_buried,
            most_buried_at,
            sunk: has_floor.then_some(sunk),
            sunk_at,
            body_height: rounded(collider.height, 4),
        }
    }

    /// Whether enough of the arms is buried to show.
    pub fn is_buried(&self) -> bool {
        self.buried >= MOST_BURIED[0] || self.most_buried >= MOST_BURIED[1]
    }

    /// Whether the body sinks far enough to show.
    pub fn is_sunk(&self) -> bool {
        self.sunk >= Some(MOST_SUNK * self.body_height)
    }

    pub(crate) fn warning(&self, clip: &Clip, body: &str) -> Option<Warning> {
        let (why, clip) = (if clip.metadata.clamp_up { ", where --clamp-up holds its hips" } else { "" }, &clip.name);
        let Self { buried, most_buried, most_buried_at, sunk, sunk_at, .. } = self;
        let [buried, most_buried, sunk] = [*buried, *most_buried, sunk.unwrap_or(0.0)].map(|share| 100.0 * share);
        let arms = format!(
            "{buried:.1}% of the forearms and hands is inside the body, and {most_buried:.0}% at {most_buried_at:.2} s"
        );
        let floor = format!("the body is {sunk:.0} cm under the floor at {sunk_at:.2} s{why}");
        let faults: Vec<String> =
            [self.is_buried().then_some(arms), self.is_sunk().then_some(floor)].into_iter().flatten().collect();
        let message = format!("clip {clip:?} on {body}: {}", faults.join("; "));
        (!faults.is_empty()).then(|| Warning::new(WarningKind::Penetration, clip, message))
    }
}
