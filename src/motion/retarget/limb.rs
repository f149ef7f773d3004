//! Two-bone inverse kinematics over the frames of a clip.

use crate::Character;
use crate::avatar::{Side, Slot};
use crate::motion::curve::Frames;
use crate::motion::played::{Played, limb_length};
use crate::motion::tracks::tracks_mut;
use crate::scene::{Clip, Track, arc};
use glam::{DQuat, DVec3};

/// A limb at one frame, in the world.
#[derive(Clone, Copy)]
pub(super) struct Joints {
    /// The hip or the shoulder.
    pub start: DVec3,
    middle: DVec3,
    /// The ankle or the wrist.
    pub end: DVec3,
    /// The rotations of the limb's parent and of its three joints.
    turns: [DQuat; 4],
}

/// An arm or a leg, as a clip poses it.
pub(super) struct Limb {
    slots: [Slot; 3],
    pub length: f64,
    pub frames: Vec<Joints>,
    /// What the knee or elbow turns about, in the upper bone's frame. It is one axis for the whole clip, because the
    /// plane of a nearly straight limb is noise.
    hinge: DVec3,
}

impl Limb {
    pub fn leg(played: Played, side: Side, times: &[f64]) -> Self {
        let [thigh, shin, foot, _] = side.leg();
        Self::new(played, [Slot::Hips, thigh, shin, foot], DVec3::X, times)
    }

    pub fn arm(played: Played, side: Side, times: &[f64]) -> Self {
        Self::new(played, side.arm(), DVec3::NEG_Y * side.sign(), times)
    }

    fn new(played: Played, chain: [Slot; 4], natural_hinge: DVec3, times: &[f64]) -> Self {
        /// The mean bend, as a sine, at which the clip's own hinge counts as much as the natural one.
        const TELLING_BEND: f64 = 0.05;
        let joints = |&time: &f64| {
            let places = chain.map(|slot| played.slot(slot, time));
            Joints { start: places[1].at, middle: places[2].at, end: places[3].at, turns: places.map(|at| at.turn) }
        };
        let frames: Vec<Joints> = times.iter().map(joints).collect();
        let bend = |joints: &Joints| {
            let [upper, lower] = joints.bones().map(DVec3::normalize_or_zero);
            joints.turns[1].inverse() * upper.cross(lower)
        };
        let mean_bend = frames.iter().map(bend).sum::<DVec3>() / frames.len() as f64;
        let hinge = (mean_bend + natural_hinge * TELLING_BEND).normalize_or(natural_hinge);
        let slots = [chain[1], chain[2], chain[3]];
        Self { slots, length: limb_length(played.body, slots), frames, hinge }
    }

    /// Whether the character has a knee or an elbow here.
    pub fn can_bend(&self, body: &Character) -> bool {
        body.is_mapped(self.slots[0]) && body.is_mapped(self.slots[1])
    }

    /// These distances from start to end, shortened where the middle joint would snap straight and back: near straight,
    /// a millimetre of distance is degrees of bend.
    pub fn without_pops(&self, frames: Frames, spans: &[f64]) -> Vec<f64> {
        /// How much more sharply than the pose's the bend may turn about: a factor, and degrees a second squared.
        const SHARPER: (f64, f64) = (1.2, 2000.0);
        const NEARBY_SECONDS: f64 = 0.3;
        let posed: Vec<f64> = self.frames.iter().map(|joints| joints.bend_at(joints.span())).collect();
        let mut sharpness = vec![0.0; posed.len()];
        for (before, bends) in posed.windows(3).enumerate() {
            sharpness[before + 1] = bends[0] - 2.0 * bends[1] + bends[2];
        }
        let nearby = frames.envelope(&sharpness.iter().map(|own| own.abs()).collect::<Vec<_>>(), NEARBY_SECONDS);
        let slack = SHARPER.1.to_radians() * frames.step_seconds.powi(2);
        let allowed: Vec<f64> =
            nearby.iter().zip(sharpness).map(|(near, own)| SHARPER.0 * near + slack - own).collect();
        let all = 0..posed.len();
        let added: Vec<f64> = all.clone().map(|at| self.frames[at].bend_at(spans[at]) - posed[at]).collect();
        let filled = frames.fill_dips(&added, &allowed);
        all.map(|at| self.frames[at].span_at(posed[at] + filled[at]).min(spans[at])).collect()
    }

    /// Keys the limb so that at each frame its end is at that offset from its start, or as near as it gets. The hand or
    /// foot stays turned as it was.
    pub fn reach(&self, body: &Character, times: &[f64], offsets: &[DVec3], clip: &mut Clip) {
        let solved = self.frames.iter().zip(offsets).map(|(joints, offset)| joints.reach(self.hinge, *offset));
        let turns: Vec<[DQuat; 4]> = solved.collect();
        for (index, slot) in self.slots.into_iter().enumerate().filter(|slot| body.is_mapped(slot.1)) {
            let locals = turns.iter().map(|turns| (turns[index].inverse() * turns[index + 1]).normalize());
            let track: Track<DQuat> = times.iter().copied().zip(locals).collect();
            tracks_mut(clip, body.joint(slot)).rotation = Some(track);
        }
    }
}

impl Joints {
    fn bones(&self) -> [DVec3; 2] {
        [self.middle - self.start, self.end - self.middle]
    }

    pub fn span(&self) -> f64 {
        self.start.distance(self.end)
    }

    /// The angle between the bones at which they span this distance.
    fn bend_at(&self, span: f64) -> f64 {
        let [upper, lower] = self.bones().map(DVec3::length);
        let cosine = (span * span - upper * upper - lower * lower) / (2.0 * upper * lower).max(1e-12);
        cosine.clamp(-1.0, 1.0).acos()
    }

    fn span_at(&self, bend: f64) -> f64 {
        let [upper, lower] = self.bones().map(DVec3::length);
        (upper + lower * bend.cos()).hypot(lower * bend.sin())
    }

    fn reach(&self, hinge: DVec3, offset: DVec3) -> [DQuat; 4] {
        let [parent, upper_turn, lower_turn, end_turn] = self.turns;
        let ([upper, lower], hinge) = (self.bones(), upper_turn * hinge);
        let bend = DQuat::from_axis_angle(hinge, extra_bend(upper, lower, hinge, offset.length()));
        let swing = arc(upper + bend * lower, offset, hinge);
        [parent, swing * upper_turn, swing * bend * lower_turn, end_turn]
    }
}

/// How far to turn `lower` about the hinge so that the two bones span `distance`: the law of cosines, in its plane.
fn extra_bend(upper: DVec3, lower: DVec3, hinge: DVec3, distance: f64) -> f64 {
    /// A knee or an elbow folds no further than this, unless the clip does so itself.
    const MOST_BEND_DEGREES: f64 = 160.0;
    let [flat_upper, flat_lower] = [upper, lower].map(|bone| bone.reject_from_normalized(hinge));
    let flat_lengths = flat_upper.length() * flat_lower.length();
    if flat_lengths < 1e-12 {
        return 0.0;
    }
    let bend = flat_upper.cross(flat_lower).dot(hinge).atan2(flat_upper.dot(flat_lower));
    let wanted_dot = (distance * distance - upper.length_squared() - lower.length_squared()) / 2.0;
    let cosine = (wanted_dot - upper.dot(hinge) * lower.dot(hinge)) / flat_lengths;
    cosine.clamp(-1.0, 1.0).acos().min(MOST_BEND_DEGREES.to_radians().max(bend.abs())) - bend
}

#[cfg(test)]
mod tests {
    use super::*;

    fn straight_leg(shin: f64) -> Joints {
        let (middle, end) = (DVec3::NEG_Y * 0.5, DVec3::NEG_Y * (0.5 + shin));
        Joints { start: DVec3::ZERO, middle, end, turns: [DQuat::IDENTITY; 4] }
    }

    #[test]
    fn a_straight_knee_bends_forwards_to_reach_its_goal() {
        let goal = DVec3::new(0.1, -0.7, 0.0);
        let [_, thigh, shin, foot] = straight_leg(0.5).reach(DVec3::X, goal);
        let knee = thigh * DVec3::NEG_Y * 0.5;
        assert!((knee + shin * DVec3::NEG_Y * 0.5).abs_diff_eq(goal, 1e-9));
        assert!(knee.z > 0.3);
        assert_eq!(foot, DQuat::IDENTITY);
    }

    #[test]
    fn a_goal_out_of_reach_or_a_bone_of_no_length_gives_a_straight_limb_that_points_at_it() {
        for shin_length in [0.5, 0.0] {
            let [_, thigh, shin, _] = straight_leg(shin_length).reach(DVec3::X, DVec3::Z * 3.0);
            assert!((thigh * DVec3::NEG_Y).abs_diff_eq(DVec3::Z, 1e-6) && shin.abs_diff_eq(thigh, 1e-6));
        }
    }
}
