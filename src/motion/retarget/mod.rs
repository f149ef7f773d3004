//! Baking clips onto a character.

mod carry;
mod copy;
mod feet;
mod figures;
mod hands;
mod limb;
mod own_skeleton;
mod toes;

pub use figures::ClipReport;

use super::analyze::motion_extras;
use super::between::Between;
use super::extras::{self, covers};
use super::flesh::Flesh;
use super::footing::Footing;
use super::played::Played;
use super::sources::{claim_name, require_clips, require_motion};
use super::strip::strip;
use super::tracks::{Rekey, Settle, frame_times, mapped, resample, rotation_of, tracks_mut};
use super::transfer::{Scaling, at_true_size, transfer};
use crate::avatar::Slot;
use crate::scene::Clip;
use crate::text::UniqueNames;
use crate::{Character, Error, Result, Warning, WarningKind};
use carry::Namesakes;
use glam::{DQuat, DVec3, EulerRot};
use hands::Palms;
use rayon::prelude::*;

/// How a clip is carried to another body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Each bone gets the rotation keys of the source's bone in its slot, as they are. For rigs that are the same.
    Copy,
    /// Each joint turns from its T-pose as the source's does from its own, and the hips' travel is scaled.
    Pose,
    /// As [`Self::Pose`], and then feet that stand still in the source stand still on the floor.
    #[default]
    Ik,
}

/// How [`retarget`] works.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RetargetOptions {
    /// How each clip is carried over.
    pub mode: Mode,
    /// Keeps hands together where the source's meet. It needs [`Mode::Ik`].
    pub hands: bool,
    /// Leaves out the character's meshes and its own clips.
    pub no_mesh: bool,
}

/// What [`retarget`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Retargeted {
    /// The character with its own clips, less those that were replaced, and then the new ones.
    pub character: Character,
    /// One for each new clip, in order.
    pub clips: Vec<ClipReport>,
    /// What retargeting lost or changed. The characters' own warnings are not among them.
    pub warnings: Vec<Warning>,
    no_mesh: bool,
}

/// Bakes every clip of every source in `clips` onto a character.
///
/// ```
/// use rigmap::motion::{RetargetOptions, retarget};
/// use rigmap::{Character, Options};
///
/// let moves = Character::open("examples/characters/moves.fbx", &Options::default())?;
/// let toddler = Character::open("examples/characters/toddler.glb", &Options::default())?;
/// let baked = retarget(&[moves], &toddler, &RetargetOptions::default())?;
/// assert!(baked.character.scene().clips().any(|(name, _)| name == "Jump"));
/// # Ok::<(), rigmap::Error>(())
/// ```
pub fn retarget(clips: &[Character], to: &Character, options: &RetargetOptions) -> Result<Retargeted> {
    if options.hands && options.mode != Mode::Ik {
        return Err(Error::usage("hands are kept together only in the mode ik").next("drop --mode or --hands"));
    }
    require_clips(clips)?;
    let flesh = Flesh::of(to);
    let target = Target { body: to, between: Between::of(to, &flesh), flesh, options };
    let mut done = Retargeted { character: to.clone(), clips: vec![], warnings: vec![], no_mesh: options.no_mesh };
    let (mut names, mut new_clips) = (UniqueNames::new(str::to_owned), Vec::new());
    let mut any_hands_meet = false;
    for source in clips {
        let namesakes = Namesakes::of(source, &target);
        let palms = options.hands.then(|| Palms::of(source, &target));
        let bake = |clip| target.bake(Played::new(source, clip), &namesakes, palms);
        for baked in source.scene.clips.par_iter().map(bake).collect::<Vec<_>>() {
            let Baked { mut clip, report, warnings, hands_meet } = baked?;
            any_hands_meet |= hands_meet;
            done.warnings.extend(warnings);
            claim_name(&mut clip, source, &mut names, &mut done.warnings);
            done.clips.push(ClipReport { name: clip.name.clone(), ..report });
            new_clips.push(clip);
        }
        done.warnings.extend(namesakes.left_behind(source));
        if options.mode == Mode::Copy {
            done.warnings.extend(copy::differences(source, to));
        }
        done.character.inputs.extend_from_slice(&source.inputs);
    }
    if options.mode == Mode::Ik {
        done.warnings.extend(feet::lacking_knees(to));
    }
    if options.hands && !any_hands_meet {
        let message = "the hands meet in none of the clips, so --hands changes nothing";
        done.warnings.push(Warning::new(WarningKind::Ignored, "hands", message));
    }
    done.add(new_clips);
    Ok(done)
}

impl Retargeted {
    fn add(&mut self, new_clips: Vec<Clip>) {
        let clips = &mut self.character.scene.clips;
        if self.no_mesh {
            *clips = new_clips;
            return strip(&mut self.character);
        }
        for old in clips.extract_if(.., |old| new_clips.iter().any(|new| new.name == old.name)) {
            let message = format!("the new clip {:?} replaces the character's own of that name", old.name);
            self.warnings.push(Warning::new(WarningKind::Dropped, old.name, message));
        }
        clips.extend(new_clips);
    }
}

/// The character that clips are baked onto.
struct Target<'a> {
    body: &'a Character,
    between: Between,
    flesh: Flesh,
    options: &'a RetargetOptions,
}

struct Baked {
    clip: Clip,
    report: ClipReport,
    warnings: Vec<Warning>,
    hands_meet: bool,
}

impl Target<'_> {
    fn bake(&self, from: Played, namesakes: &Namesakes, palms: Option<Palms>) -> Result<Baked> {
        let (body, mode, mut warnings) = (self.body, self.options.mode, Vec::new());
        let (resized, warning) = at_true_size(from).unzip();
        warnings.extend(warning);
        let from = Played::new(from.body, resized.as_ref().unwrap_or(from.clip));
        let times = frame_times(from.clip);
        let footing = Footing::of(from, &times);
        let scaling = self.scaling(from, &footing, &mut warnings);
        let mut clip = if mode == Mode::Copy { copy::copy(from, body, scaling) } else { transfer(from, body, scaling) };
        if !namesakes.carry(from, scaling.rise, &mut clip) {
            require_motion(from, &mut warnings)?;
        }
        self.add_offsets(&mut clip);
        self.between.share_bends(body, &mut clip);
        if mode == Mode::Ik && covers(&clip, None) {
            feet::plant(&footing, self, scaling.stride, &times, &mut clip);
        }
        let palms = palms.filter(|_| covers(&clip, Some(Slot::Chest)));
        let hands_meet = palms.is_some_and(|palms| palms.join(from, body, &times, &mut clip, &mut warnings));
        self.between.spread_twists(body, &mut clip);
        finish(body, &mut clip);
        let report = ClipReport::of(from, &footing, Played::new(body, &clip), scaling.stride, &times);
        Ok(Baked { clip, report, warnings, hands_meet })
    }

    fn scaling(&self, from: Played, footing: &Footing, warnings: &mut Vec<Warning>) -> Scaling {
        let by_hips = Scaling::by_hips(from.body, self.body, footing.level(from, warnings));
        match self.options.mode {
            Mode::Ik => Scaling { stride: feet::stride(from.body, self.body), floor: footing.floor, ..by_hips },
            Mode::Copy | Mode::Pose => by_hips,
        }
    }

    /// An offset turns the joint in its parent's frame, so an arm is held out however it swings.
    fn add_offsets(&self, clip: &mut Clip) {
        for (slot, joint) in self.body.joints.set() {
            let degrees = self.body.offsets[slot];
            let Some(turns) = rotation_of(clip, joint).filter(|_| degrees != DVec3::ZERO) else { continue };
            let [x, y, z] = degrees.to_array().map(f64::to_radians);
            let offset = DQuat::from_euler(EulerRot::XYZ, x, y, z);
            tracks_mut(clip, joint).rotation = Some(mapped(turns, |turn| offset * *turn));
        }
    }
}

fn finish(body: &Character, clip: &mut Clip) {
    Settle.apply(clip);
    if let Some(fps) = extras::fps(clip) {
        resample(clip, fps);
    }
    // A pack's figures were measured on another body.
    if clip.extras.contains_key(extras::MOTION) {
        clip.extras.insert(extras::MOTION.into(), motion_extras(body, clip));
    }
}
