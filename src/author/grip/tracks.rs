//! What a grip adds to each clip: its own hold, keeping level, being put away, and closing the hand.

use super::holding::Holding;
use crate::Character;
use crate::body::{Body, Playback};
use crate::scene::{Clip, Interpolate, NodeId, Track, arc};
use glam::{DQuat, DVec3};

const FRAMES_A_SECOND: f64 = 60.0;
/// How far from level an upright prop may be between two keys, and again for dropping keys: 0.15°.
const TOLERANCE_RADIANS: f64 = 0.0026;
/// How often a frame is halved where the wrist turns fast.
const MOST_SPLITS: u32 = 8;
/// Within 30° of upside down, the smallest move of the wrist would spin a level prop round.
const LOWEST_AXIS: f64 = -0.866;

/// Every clip gets each track, since an engine leaves a channel that a clip lacks as the last clip had it.
pub(super) fn add(character: &mut Character, holding: &Holding, mount: NodeId) {
    let (grip, mut clips) = (holding.grip, std::mem::take(&mut character.scene.clips));
    let (body, differs) = (Body::of(character), !grip.other_holds.is_empty());
    for clip in &mut clips {
        let (shows, hold) = (grip.shows_in(&clip.name), grip.hold_in(&clip.name));
        let place = holding.place(hold);
        if hold.upright {
            clip.tracks_mut(mount).rotation = Some(level(&body, clip, mount, place.rotation));
        } else if differs {
            clip.tracks_mut(mount).rotation = Some(Track::constant(place.rotation));
        }
        if differs {
            clip.tracks_mut(mount).translation = Some(Track::constant(place.translation));
        }
        if grip.is_ever_hidden() {
            clip.tracks_mut(mount).scale = Some(Track::constant(if shows { DVec3::ONE } else { DVec3::ZERO }));
        }
        for &(joint, bend) in &holding.fist {
            let track = &mut clip.tracks_mut(joint).rotation;
            if shows && hold.closes_hand {
                *track = Some(Track::constant(bend));
            } else {
                track.get_or_insert(Track::constant(DQuat::IDENTITY));
            }
        }
    }
    character.scene.clips = clips;
    let rest = &mut character.scene.nodes[mount.0].rest;
    if grip.hold.upright {
        rest.rotation = levelled(rest.rotation);
    }
    if grip.only_in_clips {
        rest.scale = DVec3::ZERO;
    }
}

/// The nearest rotation whose Y is up.
fn levelled(rotation: DQuat) -> DQuat {
    arc(rotation * DVec3::Y, DVec3::Y, rotation * DVec3::Z) * rotation
}

/// The mount's rotation that keeps its axis up, while it turns about that axis as the wrist does.
fn level(body: &Body, clip: &Clip, mount: NodeId, in_joint: DQuat) -> Track<DQuat> {
    let joint = body.scene.node(mount).parent.unwrap_or(mount);
    let world_from_joint = |time: f64| Playback::new(body, clip).joint(joint, time).rotation;
    let held = |time: f64| world_from_joint(time) * in_joint;
    let times = frames(clip);
    let steady = times.iter().map(|&time| (time, held(time))).filter(|key| (key.1 * DVec3::Y).y > LOWEST_AXIS);
    let mut headings: Track<_> = steady.map(|(time, held)| (time, levelled(held))).collect();
    if headings.times.is_empty() {
        headings = Track::constant(levelled(held(0.0)));
    }
    let wanted = |time: f64| (time, world_from_joint(time).inverse() * headings.sample(time));
    let mut track = Track::constant(wanted(0.0).1);
    for pair in times.windows(2) {
        refine(&mut track, wanted(pair[0]), wanted(pair[1]), &wanted, MOST_SPLITS);
    }
    track.reduced(TOLERANCE_RADIANS, |_| false)
}

/// The clip's key times, with frames in any longer gap.
fn frames(clip: &Clip) -> Vec<f64> {
    let mut times = Vec::new();
    for pair in clip.key_times().windows(2) {
        let steps = ((pair[1] - pair[0]) * FRAMES_A_SECOND).round().max(1.0);
        times.extend((0..steps as usize).map(|step| pair[0] + (pair[1] - pair[0]) * step as f64 / steps));
    }
    times.push(clip.duration);
    times
}

type Key = (f64, DQuat);

/// Adds the keys after `from`, up to and with `to`.
fn refine(track: &mut Track<DQuat>, from: Key, to: Key, wanted: &impl Fn(f64) -> Key, splits: u32) {
    let middle = wanted(from.0.midpoint(to.0));
    if splits > 0 && from.1.mix(&to.1, 0.5).gap(&middle.1) > TOLERANCE_RADIANS {
        refine(track, from, middle, wanted, splits - 1);
        refine(track, middle, to, wanted, splits - 1);
    } else {
        track.push(to.0, to.1);
    }
}
