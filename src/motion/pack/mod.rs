//! One small file of clips for all characters.

mod grounded;
mod vrma;

use super::analyze::motion_summary;
use super::reduce::{Reducer, meshopt_for};
use super::sources::{claim_name, left_behind, moving_morphs, moving_side_bones, require_clips, require_motion};
use super::stance;
use super::tracks::{frame_times, rotation_of};
use super::transfer::{Scaling, at_true_size, transfer};
use crate::avatar::{PerSlot, Slot};
use crate::body::{Body, Footing, Playback, SampledClip};
use crate::model::optimize_options::{OptimizeOptions, OptimizeReport};
use crate::scene::{Clip, Encoding, MotionSummary, Probe, Scene, Track, rounded};
use crate::text::UniqueNames;
use crate::{Character, Names, Result, Warning};
use glam::{DQuat, DVec3};
use rayon::prelude::*;
use serde::Serialize;

/// How [`pack`] works.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PackOptions {
    /// How far a joint may be turned from the source's, in the world, in degrees from 0 to 10. The default is 0.5. The
    /// hips may be 2 mm out of place for each degree.
    pub tolerance: f64,
    /// What the joints are called in the file, which must be what the characters call them.
    pub names: Names,
    /// Compresses it with `EXT_meshopt_compression`, within the same tolerance.
    pub meshopt: bool,
}

impl Default for PackOptions {
    fn default() -> Self {
        Self { tolerance: 0.5, names: Names::default(), meshopt: false }
    }
}

impl PackOptions {
    /// For the smallest download in which every limb is within 1° of the source's.
    pub fn web() -> Self {
        Self { tolerance: 0.9, meshopt: true, ..Self::default() }
    }
}

/// What [`pack`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pack {
    /// A skeleton with the sources' mean proportions and its hips 1 m high, and the clips.
    pub character: Character,
    /// One for each clip, in order.
    pub clips: Vec<PackedClip>,
    /// What packing lost or changed. The sources' own warnings are not among them.
    pub warnings: Vec<Warning>,
    /// What [`PackOptions::meshopt`] has saved. The millimetres are from the exact clips, with the hips 1 m high.
    pub optimized: Option<OptimizeReport>,
}

/// The measurements of one clip in a pack.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PackedClip {
    /// Its name in the pack.
    pub name: String,
    /// Its length.
    pub seconds: f64,
    /// How many rotations and translations it keys.
    pub channels: usize,
    /// The keys in all of them.
    pub keys: usize,
    /// The widest angle, in degrees, by which dropping keys has turned one of the 21 joints in the world.
    pub error: f64,
}

impl Pack {
    /// The bytes of a `.glb` file, with 16-bit rotations.
    pub fn to_glb(&self) -> Result<Vec<u8>> {
        self.character.to_glb()
    }

    fn reduce(&mut self, encoding: Encoding, tolerance: f64) {
        let Character { scene, joints, .. } = &mut self.character;
        scene.encoding = encoding;
        let reducer = Reducer::new(scene, joints, Some(tolerance));
        let reduced: Vec<_> = scene.clips.par_iter().map(|clip| reducer.reduced(clip)).collect();
        self.clips = reduced.iter().map(|(clip, error)| PackedClip::of(clip, *error)).collect();
        scene.clips = reduced.into_iter().map(|(clip, _)| clip).collect();
    }
}

/// Puts every clip of every source, in order, on one skeleton: rotations and the hips' travel, for hips 1 m high.
pub fn pack(clips: &[Character], options: &PackOptions) -> Result<Pack> {
    OptimizeOptions { tolerance: Some(options.tolerance), ..OptimizeOptions::default() }.check()?;
    require_clips(clips)?;
    let bare = skeleton(clips);
    let skeleton = Body::of(&bare);
    let mut pack = Pack { character: bare.clone(), clips: Vec::new(), warnings: Vec::new(), optimized: None };
    let (mut names, mut packed) = (UniqueNames::new(str::to_owned), Vec::new());
    for source in clips {
        let source = &Body::of(source);
        let pack_one = |clip| pack_clip(Playback::new(source, clip), &skeleton);
        for done in source.scene.clips.par_iter().map(pack_one).collect::<Vec<_>>() {
            let (mut clip, warnings) = done?;
            pack.warnings.extend(warnings);
            claim_name(&mut clip, source, &mut names, &mut pack.warnings);
            packed.push(clip);
        }
        let (bones, morphs) = (moving_side_bones(source), moving_morphs(source));
        pack.warnings.extend(left_behind(source, &bones, &morphs, "a pack holds only what all characters share"));
        pack.character.inputs.extend_from_slice(&source.inputs);
    }
    pack.character.scene.clips = packed;
    pack.character.names = options.names.clone();
    let exact = options.meshopt.then(|| pack.character.scene.clone());
    // The saving is measured against a pack with no option.
    pack.reduce(
        Encoding::ShortRotations,
        if options.meshopt { PackOptions::default().tolerance } else { options.tolerance },
    );
    if let Some(exact) = exact {
        let probe = Probe::new(&exact, |_, _| 0.0, false, Probe::MANY_POSES);
        let bytes_before = pack.character.named_scene().glb_length()?;
        pack.character.scene = exact;
        pack.reduce(meshopt_for(Some(options.tolerance)), options.tolerance);
        let bytes_after = pack.character.named_scene().glb_length()?;
        let millimetres = rounded(probe.cost_mm(&pack.character.scene), 1);
        pack.optimized = Some(OptimizeReport { bytes_before, bytes_after, millimetres, ..OptimizeReport::default() });
    }
    Ok(pack)
}

/// The clip with all its keys, and what to tell the user.
fn pack_clip(from: Playback, skeleton: &Body) -> Result<(Clip, Vec<Warning>)> {
    let mut warnings = Vec::new();
    require_motion(from, &mut warnings)?;
    let (resized, warning) = at_true_size(from).unzip();
    warnings.extend(warning);
    let from = Playback::new(from.body, resized.as_ref().unwrap_or(from.clip));
    let times = frame_times(from.clip);
    let (floor, grounded) = {
        let poses = SampledClip::new(from, from.split_calibration(&times).1);
        let footing = Footing::of(&poses);
        // A pack's own record was taken from the mesh that its clip came with.
        let stored = from.clip.metadata.motion.as_ref().and_then(|motion| motion.grounded.clone());
        (footing.level(from, &mut warnings), stored.or_else(|| grounded::stretches(&poses, &footing)))
    };
    let mut clip = transfer(from, skeleton, Scaling::by_hips(from.body, skeleton, floor));
    stance::exchange(from.body, skeleton, &mut clip);
    // Not every engine resets a joint that the next clip does not key.
    for (_, joint) in skeleton.joints.set().filter(|(slot, _)| from.clip.covers(Some(*slot))) {
        clip.tracks_mut(joint).rotation.get_or_insert_with(|| Track::constant(DQuat::IDENTITY));
    }
    // On the source, whose own legs made its footsteps.
    clip.metadata.motion = Some(MotionSummary { grounded, ..motion_summary(from) });
    Ok((clip, warnings))
}

/// Whether it is what [`pack`] made, and no option has changed its clips.
pub(super) fn is_pack(character: &Character) -> bool {
    let Scene { parts, clips, .. } = &character.scene;
    parts.is_empty()
        && (character.hips_height() - 1.0).abs() < 1e-6
        && clips.iter().all(|clip| clip.metadata.motion.is_some())
}

/// The 21 slots, the extras that some clip turns, and those above them: VRMA and Bevy need a finger from its first joint.
fn skeleton(sources: &[Character]) -> Character {
    let (mut places, bodies) = (PerSlot::<Option<DVec3>>::default(), sources.iter().map(Body::of).collect::<Vec<_>>());
    let is_turned = PerSlot::from_fn(|slot| slot.is_extra() && sources.iter().any(|source| rotates(source, slot)));
    for slot in Slot::all().filter(|&slot| !slot.is_extra() || slot.onward().chain([slot]).any(|it| is_turned[it])) {
        let mean_offset = |to: Slot| {
            let offset = |body: &Body| body.rest(to) - slot.parent().map_or(DVec3::ZERO, |parent| body.rest(parent));
            let having = bodies.iter().filter(|body| body.joints[to].is_some());
            let offsets: Vec<DVec3> = having.map(|body| offset(body) / body.stature()).collect();
            (!offsets.is_empty()).then(|| offsets.iter().sum::<DVec3>() / offsets.len() as f64)
        };
        // A joint that no source has goes halfway to the next.
        let mean = mean_offset(slot).or_else(|| Some(slot.onward().find_map(mean_offset)? / 2.0)).unwrap_or_default();
        places[slot] = Some(places.first(slot.parent()).unwrap_or_default() + mean.map(|metres| rounded(metres, 4)));
    }
    // A source whose hips' joint is down at the soles leaves the mean below 1 m.
    places[Slot::Hips] = Some(DVec3::Y);
    Character::skeleton("pack", &places)
}

fn rotates(body: &Character, slot: Slot) -> bool {
    let tracks = body.scene.clips.iter().filter_map(|clip| rotation_of(clip, body.joints[slot]?));
    tracks.into_iter().any(|track| !track.stays_at(&DQuat::IDENTITY, 1e-4))
}

impl PackedClip {
    fn of(clip: &Clip, error: f64) -> Self {
        Self {
            name: clip.name.clone(),
            seconds: rounded(clip.duration, 4),
            channels: clip.channels().count(),
            keys: clip.channels().map(<[f64]>::len).sum(),
            error: rounded(error, 4),
        }
    }
}
