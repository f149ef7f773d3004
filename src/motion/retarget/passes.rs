//! One clip's way onto a body.
//!
//! The transfer works on the tracks themselves, so a joint that no pass moves keeps the source's own keys. Its result is
//! sampled once, each pass changes those poses, and what they have changed is keyed once.

use super::carry::MatchingBones;
use super::contact::{Arms, Floor, Meeting, Source};
use super::options::{Mode, RetargetOptions};
use super::report::ClipReport;
use super::toes::Tip;
use super::{as_pack, copy, feet};
use crate::avatar::{Side, Slot};
use crate::body::{Body, Capsules, Collider, Footing, Playback, SampledClip};
use crate::motion::analyze::{Penetration, motion_summary};
use crate::motion::in_between::InBetweens;
use crate::motion::sources::require_motion;
use crate::motion::stance;
use crate::motion::tracks::{CollapseConstants, Rekey, frame_times, joined, mapped, resample, rotation_of, sampled};
use crate::motion::transfer::{Scaling, at_true_size, transfer};
use crate::scene::from_degrees;
use crate::scene::{Clip, NodeId, NodeTracks};
use crate::{Result, Warning};
use glam::DVec3;

/// The body that clips are baked onto, with what every clip needs to know of it.
pub(super) struct Retargeter<'a> {
    body: &'a Body<'a>,
    options: &'a RetargetOptions,
    in_between: InBetweens,
    tips: [Option<Tip>; 2],
    /// If the arms are posed.
    capsules: Option<Capsules>,
    /// If contact is on, and the body has a mesh.
    collider: Option<Collider>,
}

pub(super) struct RetargetedClip {
    pub clip: Clip,
    pub report: ClipReport,
    pub warnings: Vec<Warning>,
    pub hands_meet: bool,
}

impl<'a> Retargeter<'a> {
    pub fn new(body: &'a Body, options: &'a RetargetOptions) -> Self {
        let has_contact = matches!(options.mode, Mode::Ik | Mode::Pack) && !options.no_contact;
        Self {
            body,
            options,
            in_between: if options.mode == Mode::Pack { InBetweens::default() } else { InBetweens::of(body) },
            tips: Side::BOTH.map(|side| Tip::of(body, side)),
            capsules: (has_contact || options.hands).then(|| Capsules::of(body)),
            collider: has_contact.then(|| Collider::of(body)).flatten(),
        }
    }

    /// A source's, if a pass needs them.
    pub fn capsules_of(&self, source: &Body) -> Option<Capsules> {
        self.capsules.as_ref().map(|_| Capsules::of(source))
    }

    pub fn matching_bones(&self, source: &Body) -> MatchingBones<'a> {
        let is_free = |node: &NodeId| self.options.mode == Mode::Copy || !self.in_between.contains(*node);
        MatchingBones::of(source, self.body, is_free, !self.options.no_mesh)
    }

    pub fn retarget(
        &self,
        from: Playback,
        matching: &MatchingBones,
        capsules: Option<&Capsules>,
    ) -> Result<RetargetedClip> {
        let (body, mode) = (self.body, self.options.mode);
        if mode == Mode::Pack {
            return Ok(self.play(from));
        }
        let (resized, warning) = at_true_size(from).unzip();
        let mut warnings = Vec::from_iter(warning);
        let from = Playback::new(from.body, resized.as_ref().unwrap_or(from.clip));
        let times = frame_times(from.clip);
        let (calibration, moving) = from.split_calibration(&times);
        let source = SampledClip::new(from, moving);
        let footing = Footing::of(&source);
        let scaling = self.scaling(from, &footing, &mut warnings);

        let mut clip = if mode == Mode::Copy { copy::copy(from, body, scaling) } else { transfer(from, body, scaling) };
        if !matching.carry(from, scaling.rise, &mut clip) {
            require_motion(from, &mut warnings)?;
        }
        if mode != Mode::Copy {
            stance::exchange(from.body, body, &mut clip);
        }
        self.add_offsets(&mut clip);
        self.in_between.share_bends(body, &mut clip);

        let mut poses = SampledClip::new(Playback::new(body, &clip), moving);
        if mode == Mode::Ik && clip.covers(None) {
            feet::plant(&footing, self.tips, scaling.stride, &mut poses);
        }
        let hands_meet = capsules.is_some_and(|capsules| {
            self.make_contact(Source { poses: &source, capsules, footing: &footing }, &mut poses, &mut warnings)
        });
        let has_floor = footing.has_floor();
        drop((footing, source));

        self.key(poses.into_tracks(), calibration, &mut clip);
        let report = self.report(from, &clip, &times, scaling.stride, has_floor);
        Ok(RetargetedClip { clip, report, warnings, hands_meet })
    }

    /// `from` is a pack's clip.
    fn play(&self, from: Playback) -> RetargetedClip {
        let (body, times) = (self.body, frame_times(from.clip));
        let mut clip = as_pack::copy(from, body);
        stance::exchange(from.body, body, &mut clip);
        self.add_offsets(&mut clip);
        let mut poses = SampledClip::new(Playback::new(body, &clip), &times);
        if let Some(capsules) = Capsules::stored(&body.scene).filter(|_| !self.options.no_contact) {
            as_pack::make_contact(&capsules, &mut poses);
        }
        let has_floor = clip.metadata.motion.as_ref().is_some_and(|motion| motion.grounded.is_some());
        self.key(poses.into_tracks(), &[], &mut clip);
        let report = self.report(from, &clip, &times, body.hips_height(), has_floor);
        RetargetedClip { clip, report, warnings: Vec::new(), hands_meet: false }
    }

    fn report(&self, from: Playback, clip: &Clip, times: &[f64], stride: f64, has_floor: bool) -> ClipReport {
        let baked = Playback::new(self.body, clip);
        let penetration = self.collider.as_ref().map(|collider| Penetration::of(baked, collider, has_floor));
        ClipReport { penetration, ..ClipReport::of(from, baked, times, stride) }
    }

    /// The trunk goes first, since the arms must know where the floor is. Says whether the source's hands ever meet.
    fn make_contact(&self, source: Source, poses: &mut SampledClip, warnings: &mut Vec<Warning>) -> bool {
        let (Some(capsules), collider, clip) = (&self.capsules, self.collider.as_ref(), poses.playback.clip) else {
            return false;
        };
        let has_arms = clip.covers(Some(Slot::Chest));
        let floor = collider.filter(|_| clip.covers(None) && source.footing.has_floor());
        let floor = floor.map(|collider| Floor::place(collider, capsules, source, poses));
        let meeting = if self.options.hands { Meeting::Holding } else { Meeting::Touching };
        let arms = Arms { capsules: [source.capsules, capsules], collider, meeting };
        let hands_meet = has_arms && arms.pose(source.poses, floor.as_ref(), poses, warnings);
        floor.iter().for_each(|floor| floor.settle(poses));
        hands_meet
    }

    fn scaling(&self, from: Playback, footing: &Footing, warnings: &mut Vec<Warning>) -> Scaling {
        let by_hips = Scaling::by_hips(from.body, self.body, footing.level(from, warnings));
        match self.options.mode {
            Mode::Ik => Scaling { stride: feet::stride(from.body, self.body), floor: footing.floor, ..by_hips },
            Mode::Copy | Mode::Pose | Mode::Pack => by_hips,
        }
    }

    /// An offset turns the joint in its parent's frame, so an arm is held out however it swings.
    fn add_offsets(&self, clip: &mut Clip) {
        for (slot, joint) in self.body.joints.set() {
            let degrees = self.body.offsets[slot];
            let Some(track) = rotation_of(clip, joint).filter(|_| degrees != DVec3::ZERO) else { continue };
            let offset = from_degrees(degrees);
            clip.tracks_mut(joint).rotation = Some(mapped(track, |rotation| offset * *rotation));
        }
    }

    /// Puts what the passes have changed in the clip, and finishes it. The `calibration` frames went through no pass.
    fn key(&self, changed: Vec<NodeTracks>, calibration: &[f64], clip: &mut Clip) {
        for NodeTracks { node, translation, rotation, .. } in changed {
            let local = |time| Playback::new(self.body, clip).local(node, time);
            let translation =
                translation.map(|rest| joined(sampled(calibration, |time| local(time).translation), rest));
            let rotation = rotation.map(|rest| joined(sampled(calibration, |time| local(time).rotation), rest));
            let tracks = clip.tracks_mut(node);
            tracks.translation = translation.or(tracks.translation.take());
            tracks.rotation = rotation.or(tracks.rotation.take());
        }
        self.in_between.spread_twists(self.body, clip);
        CollapseConstants.apply(clip);
        if let Some(fps) = clip.metadata.fps {
            resample(clip, fps);
        }
        // A pack's summary was measured on another body.
        if clip.metadata.motion.is_some() {
            clip.metadata.motion = Some(motion_summary(Playback::new(self.body, clip)));
        }
    }
}
