//! Planting the feet.
//!
//! While a source's foot holds the ground, the target's foot moves as it does, scaled as the hips' travel is: not at all
//! on still ground, and evenly under a clip that is in place. What that adds to the plain pose is fitted as a smooth
//! curve that is as small as it can be, so it eases in before a footfall and out after it.

use super::Target;
use super::limb::{Joints, Limb};
use crate::avatar::{Side, Slot};
use crate::motion::curve::{Fit, Frames, fade};
use crate::motion::extras::{self, CLAMP_UP};
use crate::motion::footing::Footing;
use crate::motion::played::{Played, limb_length, stature};
use crate::motion::tracks::tracks_mut;
use crate::scene::{Clip, Interpolate};
use crate::{Character, Warning, WarningKind};
use glam::DVec3;

/// How long a planted foot resists the pull of the plain pose.
const HOLD_SECONDS: f64 = 20.0;
/// How long a lifted foot takes to go back to it.
const RELEASE_SECONDS: f64 = 0.08;
const EASE_SECONDS: f64 = 0.06;
/// How long before a leg would overreach the hips start to sink.
const SINK_SECONDS: f64 = 0.25;
/// The share of the way from its pose to straight that a leg may stretch. The last of that way is where knees pop.
const MOST_STRETCH: f64 = 0.6;
/// Feet that go this far below the floor, in hips heights, are keyed badly. Deeper ones are going downstairs.
const DEEPEST_FAULT: f64 = 0.2;

/// The factor for travel along the ground. A stride is as long as the legs are, however high the hips sit above them.
pub(super) fn stride(from: &Character, to: &Character) -> f64 {
    let legs = |body: &Character| -> f64 {
        let length = |[thigh, shin, foot, _]: [Slot; 4]| limb_length(body, [thigh, shin, foot]);
        // The floor keeps legs that an auto-rigger has collapsed from stopping the body.
        Side::BOTH.map(|side| length(side.leg())).iter().sum::<f64>().max(0.4 * body.hips_height())
    };
    legs(to) / legs(from)
}

pub(super) fn lacking_knees(body: &Character) -> Option<Warning> {
    let message = format!("{} has a leg with no knee, so its feet are kept on the floor but may slide", body.name);
    let has_knees = Side::BOTH.iter().all(|side| body.is_mapped(side.leg()[1]));
    (!has_knees).then(|| Warning::new(WarningKind::Approximated, &body.name, message))
}

/// Rekeys the legs and the hips' height of a clip that has the source's pose, and its travel times `stride`.
pub(super) fn plant(source: &Footing, target: &Target, stride: f64, times: &[f64], clip: &mut Clip) {
    let (body, played) = (target.body, Played::new(target.body, clip));
    let legs = Side::BOTH.map(|side| Limb::leg(played, side, times));
    let frames = Frames::of(times, is_loop(played));
    let tips = Side::BOTH.map(|side| tip_heights(played, target.flesh.toe_tip(body, side), times));
    let has_floor = (0..2).all(|side| (0..times.len()).all(|frame| source.height(side, frame) > -DEEPEST_FAULT));
    let planter = Planter { source, posed: Footing::of(played, times), tips, has_floor, stride, frames };

    let settle = planter.settle_hips();
    let shifts = [0, 1].map(|side| planter.shift_foot(side, &settle));
    let sink = planter.sink_hips(body, &legs, &shifts, &settle);
    let mut hips: Vec<DVec3> = times.iter().map(|&time| played.slot(Slot::Hips, time).at).collect();
    let mut rises: Vec<f64> = settle.iter().zip(sink).map(|(settle, sink)| settle.y - sink).collect();
    if extras::is_set(clip, CLAMP_UP) {
        let ceiling = hips[0].y + rises[0];
        rises.iter_mut().zip(&hips).for_each(|(rise, hips)| *rise = rise.min(ceiling - hips.y));
    }
    hips.iter_mut().zip(&rises).for_each(|(hips, rise)| hips.y += rise);

    let local = |(&time, hips): (&f64, &DVec3)| (time, played.joint(Character::ROOT, time).local_point(*hips));
    let hips_track = times.iter().zip(&hips).map(local).collect();
    tracks_mut(clip, body.joint(Slot::Hips)).translation = Some(hips_track);
    for (leg, shifts) in legs.iter().zip(&shifts).filter(|(leg, _)| leg.can_bend(body)) {
        let offset = |(frame, joints): (usize, &Joints)| {
            // A foot that is folded up against its hip would swing the whole leg round to move a little.
            let unfolded = 1.0 - fade(joints.span() / leg.length, 0.1, 0.35);
            let offset = joints.end - joints.start + (shifts[frame] - DVec3::Y * rises[frame]) * unfolded;
            offset.clamp_length_max(longest_span(leg, joints))
        };
        leg.reach(body, times, &leg.frames.iter().enumerate().map(offset).collect::<Vec<_>>(), clip);
    }
}

fn tip_heights(played: Played, tip: Option<(Slot, DVec3)>, times: &[f64]) -> Option<Vec<f64>> {
    let (slot, tip) = tip?;
    Some(times.iter().map(|&time| played.slot(slot, time).world_point(tip).y).collect())
}

/// Whether the legs end about as they start, in which case so must the corrections.
fn is_loop(played: Played) -> bool {
    /// Many loops leave out their last frame.
    const ONE_FRAME_DEGREES: f64 = 12.0;
    let ends = |slot: Slot| [0.0, played.clip.duration].map(|time| played.slot(slot, time));
    let closes = |slot: Slot| ends(slot)[0].turn.gap(&ends(slot)[1].turn) < ONE_FRAME_DEGREES.to_radians();
    let is_level = (ends(Slot::Hips)[0].at.y - ends(Slot::Hips)[1].at.y).abs() < 0.05 * stature(played.body);
    is_level && closes(Slot::Hips) && Side::BOTH.iter().all(|side| side.leg()[..2].iter().copied().all(closes))
}

fn longest_span(leg: &Limb, joints: &Joints) -> f64 {
    joints.span() + MOST_STRETCH * (leg.length - joints.span())
}

struct Planter<'a> {
    source: &'a Footing,
    /// The target's feet before they are planted.
    posed: Footing,
    /// The height of the front edge of each of its soles, if it has a mesh.
    tips: [Option<Vec<f64>>; 2],
    /// Whether no foot belongs below y = 0.
    has_floor: bool,
    stride: f64,
    frames: Frames,
}

impl Planter<'_> {
    /// The source's hold at a frame: the firmer of the steps on either side of it.
    fn hold(&self, side: usize, frame: usize) -> f64 {
        let steps = self.source.steps();
        let beside = [frame.wrapping_sub(1), frame].into_iter().filter(|step| steps.contains(step));
        beside.map(|step| self.source.hold(side, step)).reduce(f64::max).unwrap_or(1.0)
    }

    /// From 1 where the source's foot is by the floor, down to 0 well above it.
    fn nearness(&self, side: usize, frame: usize) -> f64 {
        fade(self.source.height(side, frame), 0.05, 0.25)
    }

    /// The way up from the posed foot to the height of the source's, or further to keep it out of the floor.
    fn gap(&self, side: usize, frame: usize) -> DVec3 {
        /// How far a planted toe may press into the floor, in hips heights.
        const GIVE: f64 = 0.01;
        let lift = self.posed.feet[side][frame].lift;
        let gap = self.source.height(side, frame) * self.source.hips_height * self.stride - lift;
        let give = GIVE * self.posed.hips_height * self.hold(side, frame);
        let lowest = self.tips[side].as_ref().map_or(lift, |tips| lift.min(tips[frame] + give));
        let standing = if self.has_floor { self.source.feet[side][frame].upright } else { 0.0 };
        DVec3::Y * (gap + (-lowest - gap).max(0.0) * standing)
    }

    /// The rise of the hips that puts the feet that carry them on the floor, which spares the knees that work.
    fn settle_hips(&self) -> Vec<DVec3> {
        let mut fit = Fit::new(self.frames);
        for frame in 0..self.frames.count {
            fit.wish_value(frame, DVec3::ZERO, 0.02);
            for side in 0..2 {
                let carries =
                    self.hold(side, frame) * self.nearness(side, frame) * self.source.feet[side][frame].upright;
                fit.wish_value(frame, self.gap(side, frame), carries);
            }
        }
        fit.solve(EASE_SECONDS)
    }

    /// How far the foot must be moved from its pose at each frame.
    fn shift_foot(&self, side: usize, settle: &[DVec3]) -> Vec<DVec3> {
        let (mut along, mut up) = (Fit::new(self.frames), Fit::new(self.frames));
        for (frame, settle) in settle.iter().enumerate() {
            along.wish_value(frame, DVec3::ZERO, 1.0);
            up.wish_value(frame, *settle, 1.0);
            let weight = self.nearness(side, frame).powi(2) * (10.0 + 200.0 * self.hold(side, frame).powi(2));
            up.wish_value(frame, self.gap(side, frame), weight);
        }
        for step in self.source.steps() {
            let (slip, seconds) = (self.slip(side, step), HOLD_SECONDS * self.source.hold(side, step).powi(3));
            along.wish_step(step, DVec3::ZERO, RELEASE_SECONDS);
            along.wish_step(step, -slip, seconds);
            // A foot on a stair or a rung has no floor to give its height.
            up.wish_step(step, -slip, seconds * (1.0 - self.nearness(side, step)).powi(3));
        }
        let [along, up] = [along, up].map(|fit| fit.solve(EASE_SECONDS));
        along.iter().zip(up).map(|(along, up)| along.with_y(up.y)).collect()
    }

    /// How much further the posed foot moves in a step than the source's, at the point that the source pivots on.
    fn slip(&self, side: usize, step: usize) -> DVec3 {
        /// Points slower than this, in hips heights a second, are equally still.
        const STILL: f64 = 0.01;
        let (posed, source) = (self.posed.moves(side, step), self.source.moves(side, step));
        let weights = self.source.velocities(side, step).map(|velocity| (velocity.length() + STILL).powi(-4));
        let slips = (0..3).map(|point| (posed[point] - source[point] * self.stride) * weights[point]);
        slips.sum::<DVec3>() / weights.iter().sum::<f64>()
    }

    /// How far the settled hips must sink for each planted foot to be in reach.
    fn sink_hips(&self, body: &Character, legs: &[Limb; 2], shifts: &[Vec<DVec3>; 2], settle: &[DVec3]) -> Vec<f64> {
        /// As a share of the leg. Beyond it a sliding foot looks better than the crouch.
        const DEEPEST: f64 = 0.2;
        let mut needed = vec![0.0; self.frames.count];
        for (side, leg) in legs.iter().enumerate().filter(|leg| leg.1.can_bend(body)) {
            for (frame, joints) in leg.frames.iter().enumerate() {
                let to_hip = joints.start + settle[frame] - joints.end - shifts[side][frame];
                let highest = (longest_span(leg, joints).powi(2) - to_hip.with_y(0.0).length_squared()).max(0.0).sqrt();
                let matters = self.hold(side, frame) * self.source.feet[side][frame].upright;
                needed[frame] = f64::max(needed[frame], (to_hip.y - highest).min(DEEPEST * leg.length) * matters);
            }
        }
        self.frames.envelope(&needed, SINK_SECONDS)
    }
}
