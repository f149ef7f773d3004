//! From a clip's keys to tracks on the shared skeleton.

use super::curve::{Curve, Ease, Knot};
use super::file::{Key, Posture, SAME_SECONDS, Script};
use super::skeleton::{BALL, HEEL, TIP};
use crate::avatar::{Side, Slot};
use crate::body::{Body, Playback};
use crate::scene::from_degrees;
use crate::scene::{Clip, ClipEvent, ClipMetadata, Interpolate, Mask, NodeTracks, STEP_SECONDS, Track};
use crate::{Character, Warning, WarningKind};
use glam::{DQuat, DVec3};

const FRAMES_A_SECOND: f64 = 60.0;
/// A quick turn gets more frames, so that no two are half a turn apart.
const MOST_DEGREES_A_FRAME: f64 = 30.0;
/// Dropping keys may cost this much: under a millimetre at the end of a leg.
const TOLERANCE_RADIANS: f64 = 5e-4;
const TOLERANCE_METRES: f64 = 2e-4;

pub(super) fn clip(script: &Script, character: &Character) -> Clip {
    let times = frames(script);
    let mut nodes = Vec::new();
    for (slot, joint) in character.joints.set().filter(|&(slot, _)| !script.upper_only || is_upper(slot)) {
        let degrees = curve(script, |posture| posture.degrees(slot));
        let track = times.iter().map(|&time| (time, from_t_pose(slot, degrees.sample(time)))).collect();
        nodes.push(NodeTracks { rotation: Some(thinned(&track, TOLERANCE_RADIANS)), ..NodeTracks::new(joint) });
    }
    let (name, duration) = (script.name.clone(), script.duration);
    let mut clip = Clip { name, duration, nodes, metadata: metadata(script), ..Clip::default() };
    if !script.upper_only {
        let (offset, body) = (curve(script, Posture::offset), Body::of(character));
        let place = |time: f64| {
            let gap = if script.on_floor { sole_height(Playback::new(&body, &clip), time) } else { 0.0 };
            character.rest(Slot::Hips) + offset.sample(time) * character.hips_height() - DVec3::Y * gap
        };
        let track = times.iter().map(|&time| (time, place(time))).collect();
        // The hips are the first slot.
        clip.nodes[0].translation = Some(thinned(&track, TOLERANCE_METRES));
    }
    clip
}

/// The times to sample: both ends, every key, and frames between them.
pub(super) fn frames(script: &Script) -> Vec<f64> {
    let keys = &script.keys;
    let (first, last) = (&keys[0], &keys[keys.len() - 1]);
    let mut stretches: Vec<_> = keys.windows(2).map(|pair| (pair[0].time, pair[1].time, &pair[0], &pair[1])).collect();
    stretches.insert(0, (0.0, first.time, last, first));
    stretches.push((last.time, script.duration, last, first));
    let mut times = Vec::new();
    for (start, end, from, to) in stretches.into_iter().filter(|stretch| stretch.1 - stretch.0 > STEP_SECONDS) {
        if from.ease == Ease::Hold {
            times.extend([start, end - STEP_SECONDS]);
            continue;
        }
        let frames = ((end - start) * FRAMES_A_SECOND).max(widest_turn(from, to) / MOST_DEGREES_A_FRAME).ceil();
        times.extend((0..frames as usize).map(|frame| start + (end - start) * frame as f64 / frames));
    }
    times.push(script.duration);
    times
}

fn widest_turn(from: &Key, to: &Key) -> f64 {
    let widest_angle = |&slot: &Slot| (from.posture.degrees(slot) - to.posture.degrees(slot)).abs().max_element();
    from.posture.angles.keys().chain(to.posture.angles.keys()).map(widest_angle).fold(0.0, f64::max)
}

/// Whether there is a key at each end.
fn is_closed(script: &Script) -> bool {
    matches!(&script.keys[..], [first, .., last] if last.time - first.time > script.duration - SAME_SECONDS)
}

fn curve(script: &Script, value: impl Fn(&Posture) -> DVec3) -> Curve {
    let knot = |key: &Key| Knot { time: key.time, value: value(&key.posture), ease: key.ease };
    let knots = script.keys.iter().map(knot).collect();
    if script.loops { Curve::cyclic(knots, script.duration, is_closed(script)) } else { Curve::open(knots) }
}

fn thinned<T: Interpolate>(track: &Track<T>, tolerance: f64) -> Track<T> {
    if track.is_constant(tolerance) {
        return Track::constant(track.values[0].clone());
    }
    track.reduced(tolerance, |_| false)
}

fn is_upper(slot: Slot) -> bool {
    Mask::around(Some(slot)) == Mask::Upper
}

/// A slot's rotation on the shared skeleton, for angles that start from hanging arms.
fn from_t_pose(slot: Slot, degrees: DVec3) -> DQuat {
    let parent = slot.parent().map_or(DQuat::IDENTITY, hanging);
    parent.inverse() * from_degrees(degrees) * hanging(slot)
}

/// How a slot is turned in the world when the arms hang.
fn hanging(slot: Slot) -> DQuat {
    let is_on_arm = |side: &Side| slot.ancestors().any(|above| above == side.arm()[0]);
    let side = Side::BOTH.into_iter().find(is_on_arm);
    side.map_or(DQuat::IDENTITY, |side| DQuat::from_rotation_z(-side.sign() * std::f64::consts::FRAC_PI_2))
}

/// The height of the lowest point of either sole.
pub(super) fn sole_height(playback: Playback, time: f64) -> f64 {
    let points = Side::BOTH.map(Side::leg).map(|[_, _, foot, toes]| [(foot, HEEL), (foot, BALL), (toes, TIP)]);
    let height = |&(slot, point): &(Slot, DVec3)| playback.slot(slot, time).transform_point(point).y;
    points.as_flattened().iter().map(height).fold(f64::INFINITY, f64::min)
}

fn metadata(script: &Script) -> ClipMetadata {
    let events: Vec<_> = script.events.iter().map(|(name, time)| ClipEvent::new(name, *time)).collect();
    ClipMetadata {
        events: Some(events).filter(|events| !events.is_empty()),
        looped: Some(script.loops),
        mask: script.upper_only.then_some(Mask::Upper),
        ..ClipMetadata::default()
    }
}

/// What the clip says that has no effect, or will look wrong.
pub(super) fn warnings(script: &Script) -> Vec<Warning> {
    /// A smaller jump at the seam of a loop goes unseen.
    const SEAM_DEGREES: f64 = 1.0;
    let Script { name, keys, .. } = script;
    let mut warnings = Vec::new();
    let moves_below = |Key { posture, .. }: &Key| {
        let mut turned = posture.angles.iter().filter(|angles| *angles.1 != DVec3::ZERO);
        posture.offset() != DVec3::ZERO || turned.any(|(&slot, _)| !is_upper(slot))
    };
    if script.upper_only && (script.on_floor || keys.iter().any(moves_below)) {
        let message = format!("clip {name:?} has `mask: upper`, so what it says of the hips and legs is left out");
        warnings.push(Warning::new(WarningKind::Ignored, name, message));
    }
    let jumps = |&slot: &Slot| {
        let [start, end] = [0, keys.len() - 1].map(|key| from_degrees(keys[key].posture.degrees(slot)));
        (!script.upper_only || is_upper(slot)) && start.gap(&end).to_degrees() > SEAM_DEGREES
    };
    if let Some(slot) = Slot::all().find(jumps).filter(|_| script.loops && is_closed(script)) {
        let message = format!(
            "clip {name:?} loops, but {slot} ends at another angle than it starts; with no key at its end, a loop \
             returns to its first"
        );
        warnings.push(Warning::new(WarningKind::OutOfRange, name, message));
    }
    warnings
}
