//! What the tests of retargeting, editing and packing share: the samples, and clips that hold one pose.

mod contact;
mod cycle;
mod edit;
mod pack;
mod retarget;
mod stance;
mod travel;
mod windows;

use crate::body::{Footing, Playback, SampledClip};
use crate::motion::ClipOptions;
use crate::scene::{Clip, Track};
use crate::testing::body_of;
use crate::{Character, Options, Slot};
use glam::{DQuat, DVec3};

fn sample(file: &str) -> Character {
    Character::open(format!("examples/characters/{file}"), &Options::default()).unwrap()
}

/// The skeleton of `moves.fbx`, with one of its clips.
fn sample_move(name: &str) -> Character {
    let mut moves = sample("moves.fbx");
    moves.scene.clips.retain(|clip| clip.name == name);
    moves
}

/// The skeleton of `moves.fbx`, with a clip of one second that turns these slots from the T-pose.
fn posed(rotations: &[(Slot, DQuat)]) -> Character {
    let mut body = sample("moves.fbx");
    let mut clip = Clip { name: "Pose".into(), duration: 1.0, ..Clip::default() };
    for &(slot, rotation) in rotations {
        clip.tracks_mut(body.joint(slot)).rotation = Some(Track::constant(rotation));
    }
    body.scene.clips = vec![clip];
    body
}

fn edited(body: &Character, change: impl FnOnce(&mut ClipOptions)) -> Character {
    let mut options = ClipOptions::default();
    change(&mut options);
    crate::motion::edit(body.clone(), &options).unwrap()
}

/// With the hips moved by what `offset` gives for each of their keys' times.
fn moved(mut body: Character, offset: impl Fn(f64) -> DVec3) -> Character {
    let hips = body.joint(Slot::Hips);
    let places = body.scene.clips[0].tracks_mut(hips).translation.as_mut().unwrap();
    places.times.iter().zip(&mut places.values).for_each(|(&time, at)| *at += offset(time));
    body
}

fn last_clip(character: &Character) -> Playback<'_> {
    Playback::new(body_of(character), character.scene.clips.last().unwrap())
}

/// The level at which the feet stand.
fn floor_of(playback: Playback) -> f64 {
    Footing::of(&SampledClip::new(playback, &super::tracks::frame_times(playback.clip))).floor
}

/// Thirty times a second.
fn frames(playback: Playback) -> Vec<f64> {
    playback.clip.moments((playback.clip.duration * 30.0).round() as usize + 1).collect()
}

fn path(playback: Playback, slot: Slot) -> Vec<DVec3> {
    frames(playback).into_iter().map(|time| playback.slot(slot, time).translation).collect()
}

fn widest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().map(f64::abs).reduce(f64::max).unwrap()
}

/// The widest angle between two clips' rotations of the 21 slots, in degrees.
fn turn_gap(a: Playback, b: Playback) -> f64 {
    let at = |time: f64| {
        widest(Slot::core().iter().map(|&slot| a.slot(slot, time).rotation.angle_between(b.slot(slot, time).rotation)))
    };
    widest(frames(a).into_iter().map(at)).to_degrees()
}

/// The furthest that one of the 21 slots is from its place in the other clip.
fn place_gap(a: Playback, b: Playback) -> f64 {
    let of = |slot: Slot| widest(path(a, slot).iter().zip(path(b, slot)).map(|(a, b)| a.distance(b)));
    widest(Slot::core().iter().copied().map(of))
}
