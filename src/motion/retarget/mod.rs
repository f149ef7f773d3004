//! Baking clips onto a character.

mod as_pack;
mod bisection;
mod carry;
mod contact;
mod copy;
mod feet;
mod limb;
mod misses;
mod options;
mod own_skeleton;
mod passes;
mod report;
mod toes;

pub use options::{Mode, RetargetOptions};
pub use report::ClipReport;

use super::pack::{PackOptions, is_pack, pack};
use super::sources::{claim_name, require_clips};
use super::strip::{strip, strip_scene};
use crate::body::{Body, Playback};
use crate::scene::{Clip, Scene};
use crate::text::UniqueNames;
use crate::{Character, Error, Model, Result, Warning, WarningKind};
use own_skeleton::BoneBaker;
use passes::{RetargetedClip, Retargeter};
use rayon::prelude::*;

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
    replace_clips: bool,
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
    let body = Body::of(to);
    let retargeter = Retargeter::new(&body, options);
    let (no_mesh, replace_clips) = (options.no_mesh, options.replace_clips || options.no_mesh);
    let mut done = Retargeted { character: to.clone(), clips: vec![], warnings: vec![], no_mesh, replace_clips };
    let needs_packing = options.mode == Mode::Pack && !clips.iter().all(is_pack);
    let mut packed = needs_packing.then(|| pack(clips, &PackOptions::default())).transpose()?;
    done.warnings.extend(packed.iter_mut().flat_map(|pack| pack.warnings.drain(..)));
    let clips = packed.as_ref().map_or(clips, |pack| std::slice::from_ref(&pack.character));
    let (mut names, mut new_clips) = (UniqueNames::new(str::to_owned), Vec::new());
    let mut any_hands_meet = false;
    for source in clips {
        let source = &Body::of(source);
        let matching = retargeter.matching_bones(source);
        let capsules = retargeter.capsules_of(source);
        let bake = |clip| retargeter.retarget(Playback::new(source, clip), &matching, capsules.as_ref());
        for baked in source.scene.clips.par_iter().map(bake).collect::<Vec<_>>() {
            let RetargetedClip { mut clip, report, warnings, hands_meet } = baked?;
            any_hands_meet |= hands_meet;
            done.warnings.extend(warnings);
            claim_name(&mut clip, source, &mut names, &mut done.warnings);
            done.warnings.extend(report.penetration.and_then(|left| left.warning(&clip, &body.name)));
            done.clips.push(ClipReport { name: clip.name.clone(), ..report });
            new_clips.push(clip);
        }
        done.warnings.extend(matching.left_behind(source));
        if options.mode == Mode::Copy {
            done.warnings.extend(copy::differences(source, &body));
        }
        done.character.inputs.extend_from_slice(&source.inputs);
    }
    if options.mode == Mode::Ik {
        done.warnings.extend(feet::lacking_knees(&body));
    }
    if options.hands && !any_hands_meet {
        let message = "the hands meet in none of the clips, so --hands changes nothing";
        done.warnings.push(Warning::new(WarningKind::Ignored, "hands", message));
    }
    done.add(new_clips);
    Ok(done)
}

impl Retargeted {
    /// The clips on the target's own bones, names and axes. `model` is the one that the target was converted from.
    ///
    /// The channel counts in [`Self::clips`] become those of the scene. Nothing stops [`Scene::write`] from replacing an
    /// input, so call [`crate::refuse_overwrite`] with the character's inputs first.
    pub fn keep_skeleton(&mut self, model: Model) -> Result<(Scene, Vec<Warning>)> {
        let body = &Body::of(&self.character);
        let is_its_model = model.inputs.first() == body.inputs.first();
        let (mut scene, warnings) = model.keep_skeleton()?;
        if !is_its_model || body.origins.iter().any(|origin| origin.bone.0 >= scene.nodes.len()) {
            return Err(Error::usage("the clips were retargeted to another model").next("pass the target's model"));
        }
        let bone_baker = BoneBaker::new(body, &scene);
        let new = &body.scene.clips[body.scene.clips.len().saturating_sub(self.clips.len())..];
        let baked: Vec<Clip> = new.par_iter().map(|clip| bone_baker.bake(clip)).collect();
        self.clips.iter_mut().zip(&baked).for_each(|(report, clip)| report.channels = clip.channels().count());
        scene.clips.retain(|own| !self.replace_clips && baked.iter().all(|clip| clip.name != own.name));
        scene.clips.extend(baked);
        if self.no_mesh {
            strip_scene(&mut scene);
        }
        Ok((scene, warnings))
    }

    fn add(&mut self, new_clips: Vec<Clip>) {
        let clips = &mut self.character.scene.clips;
        if self.replace_clips {
            clips.clear();
        }
        for old in clips.extract_if(.., |old| new_clips.iter().any(|new| new.name == old.name)) {
            let message = format!("the new clip {:?} replaces the character's own of that name", old.name);
            self.warnings.push(Warning::new(WarningKind::Dropped, old.name, message));
        }
        clips.extend(new_clips);
        if self.no_mesh {
            strip(&mut self.character);
        }
    }
}
