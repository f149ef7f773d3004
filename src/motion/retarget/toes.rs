//! Keeping the front edge of a sole out of the floor by bending the toes, which a longer foot than the source's needs.

use super::Target;
use crate::avatar::{Side, Slot};
use crate::motion::curve::{Frames, fade};
use crate::motion::played::{Place, Played};
use crate::motion::tracks::tracks_mut;
use crate::scene::Clip;
use glam::{DQuat, DVec3};

/// How far toes bend up before the foot is lifted for them.
const EASY_BEND_DEGREES: f64 = 50.0;
const MOST_BEND_DEGREES: f64 = 75.0;
/// How long toes take to spring back.
const SPRING_SECONDS: f64 = 0.07;

/// The front edge of a sole.
#[derive(Clone, Copy)]
pub(super) struct Tip {
    /// The toes, or the foot if no vertex there follows them.
    slot: Slot,
    offset: DVec3,
    can_bend: bool,
}

impl Tip {
    /// `None` for a character with no mesh.
    pub fn of(target: &Target, side: Side) -> Option<Self> {
        let (slot, offset) = target.flesh.toe_tip(target.body, side)?;
        Some(Self { slot, offset, can_bend: slot == side.leg()[3] && offset.z > 0.0 })
    }

    /// How high it is at each time, or can get by an easy bend of the toes.
    pub fn heights(self, played: Played, times: &[f64]) -> Vec<f64> {
        let height = |&time: &f64| {
            let place = played.slot(self.slot, time);
            self.height(place, 0.0).max(self.height(place, self.freedom(place) * EASY_BEND_DEGREES.to_radians()))
        };
        times.iter().map(height).collect()
    }

    /// Rekeys the toes, if the tip is ever below y = 0.
    pub fn bend_toes(self, target: &Target, frames: Frames, times: &[f64], clip: &mut Clip) {
        let (played, joint) = (Played::new(target.body, clip), target.body.joint(self.slot));
        let needed: Vec<f64> = times.iter().map(|&time| self.bend_needed(played.slot(self.slot, time))).collect();
        if needed.iter().any(|&radians| radians > 1e-3) {
            let bent = |(&time, radians): (&f64, f64)| (time, played.local(joint, time).rotation * up(radians));
            let track = times.iter().zip(frames.envelope(&needed, SPRING_SECONDS)).map(bent).collect();
            tracks_mut(clip, joint).rotation = Some(track);
        }
    }

    fn height(self, place: Place, bend: f64) -> f64 {
        place.world_point(up(bend) * self.offset).y
    }

    /// From 1 where bending the toes lifts the tip, down to 0 where the foot lies on its top.
    fn freedom(self, place: Place) -> f64 {
        let rise = (place.turn * DVec3::NEG_X.cross(self.offset)).normalize_or_zero().y;
        if self.can_bend { fade(-rise, 0.05, 0.35) } else { 0.0 }
    }

    fn bend_needed(self, place: Place) -> f64 {
        // Toes that are themselves below the floor are lifted no higher than their joint.
        let is_clear = |bend: f64| self.height(place, bend) >= place.at.y.min(0.0);
        if is_clear(0.0) {
            return 0.0;
        }
        let (mut low, mut high) = (0.0, self.freedom(place) * MOST_BEND_DEGREES.to_radians());
        while high - low > 1e-4 {
            let middle = (low + high) / 2.0;
            *(if is_clear(middle) { &mut high } else { &mut low }) = middle;
        }
        high
    }
}

fn up(radians: f64) -> DQuat {
    DQuat::from_rotation_x(-radians)
}
