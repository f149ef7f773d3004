//! An arm or a leg over the frames of a clip.

use crate::avatar::{Side, Slot};
use crate::body::{Body, SampledClip, TwoBones, fade};
use crate::motion::curve::Frames;
use crate::scene::Interpolate;
use glam::{DQuat, DVec3};

/// Many loops leave out their last frame, and end this far from their start.
pub(super) const ONE_FRAME_DEGREES: f64 = 12.0;

/// An arm or a leg, as a clip poses it.
pub(crate) struct Limb {
    slots: [Slot; 3],
    pub length: f64,
    /// In the world.
    pub frames: Vec<TwoBones>,
    /// On each frame, the world rotations of the limb's parent and of its three joints.
    rotations: Vec<[DQuat; 4]>,
    /// What the knee or elbow turns about, in the upper bone's frame. It is one axis for the whole clip, because the
    /// plane of a nearly straight limb is noise.
    hinge: DVec3,
}

impl Limb {
    pub fn leg(poses: &SampledClip, side: Side) -> Self {
        let [thigh, shin, foot, _] = side.leg();
        Self::new(poses, [Slot::Hips, thigh, shin, foot], DVec3::X)
    }

    pub fn arm(poses: &SampledClip, side: Side) -> Self {
        Self::new(poses, side.arm(), DVec3::NEG_Y * side.sign())
    }

    fn new(poses: &SampledClip, chain: [Slot; 4], natural_hinge: DVec3) -> Self {
        /// The mean bend, as a sine, at which the clip's own hinge counts as much as the natural one.
        const TELLING_BEND: f64 = 0.05;
        let posed = |frame| {
            let joints = chain.map(|slot| poses.world(slot, frame));
            let [_, start, middle, end] = joints.map(|joint| joint.translation);
            (TwoBones { start, middle, end }, joints.map(|joint| joint.rotation))
        };
        let (frames, rotations): (Vec<_>, Vec<_>) = poses.frames().map(posed).unzip();
        let bend = |(bones, rotations): (&TwoBones, &[DQuat; 4])| {
            let [upper, lower] = bones.bones().map(DVec3::normalize_or_zero);
            rotations[1].inverse() * upper.cross(lower)
        };
        let mean_bend = frames.iter().zip(&rotations).map(bend).sum::<DVec3>() / frames.len() as f64;
        let hinge = (mean_bend + natural_hinge * TELLING_BEND).normalize_or(natural_hinge);
        let slots = [chain[1], chain[2], chain[3]];
        Self { slots, length: poses.body().limb_length(slots), frames, rotations, hinge }
    }

    /// Whether the character has a knee or an elbow here.
    pub fn can_bend(&self, body: &Body) -> bool {
        body.is_mapped(self.slots[0]) && body.is_mapped(self.slots[1])
    }

    /// What the knee or elbow turns about, in the world.
    pub fn hinge(&self, frame: usize) -> DVec3 {
        self.rotations[frame][1] * self.hinge
    }

    /// Whether it ends about as it starts, as seen from its parent.
    pub fn closes(&self) -> bool {
        let [first, last] = [0, self.rotations.len() - 1].map(|frame| self.rotations[frame]);
        let gap = |bone: usize| (first[0].inverse() * first[bone]).gap(&(last[0].inverse() * last[bone]));
        gap(1).max(gap(2)) < ONE_FRAME_DEGREES.to_radians()
    }

    /// How far a limb of this length may reach, from a pose with this span.
    pub fn stretched(span: f64, length: f64) -> f64 {
        /// The share of the way to straight. The last of that way is where knees pop.
        const MOST_STRETCH: f64 = 0.6;
        span + MOST_STRETCH * (length - span)
    }

    /// From 1 down to 0 where its end is folded up against its start, and would swing it all round to move a little.
    pub fn unfolded(&self, joints: &TwoBones) -> f64 {
        1.0 - fade(joints.span() / self.length, 0.1, 0.35)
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

    /// Poses the limb so that on each frame its end is at that target from its start, or as near as it gets. The hand or
    /// foot stays turned as it was.
    pub fn reach(&self, targets: &[DVec3], poses: &mut SampledClip) {
        let solve = |frame: usize| {
            let [upper, lower] = self.frames[frame].solve(targets[frame], self.hinge(frame));
            [upper, lower, DQuat::IDENTITY]
        };
        self.turn(&poses.frames().map(solve).collect::<Vec<_>>(), poses);
    }

    /// Gives its three joints these further rotations in the world, on each frame.
    pub fn turn(&self, turns: &[[DQuat; 3]], poses: &mut SampledClip) {
        let turned = |(turns, [parent, upper, lower, end]): (&[DQuat; 3], &[DQuat; 4])| {
            [*parent, turns[0] * *upper, turns[1] * *lower, turns[2] * *end]
        };
        let (solved, body) = (turns.iter().zip(&self.rotations).map(turned).collect::<Vec<_>>(), poses.body());
        for (index, slot) in self.slots.into_iter().enumerate().filter(|slot| body.is_mapped(slot.1)) {
            let locals = solved.iter().map(|world| (world[index].inverse() * world[index + 1]).normalize());
            poses.set_rotations(slot, locals.collect());
        }
    }
}
