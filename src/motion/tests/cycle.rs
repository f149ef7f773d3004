use super::*;
use crate::motion::tracks::resample;
use crate::motion::{Travel, Trim};

/// The clip keyed on every frame, but for its last.
fn a_frame_short(mut whole: Character, fps: f64) -> Character {
    resample(&mut whole.scene.clips[0], fps);
    let end = whole.scene.clips[0].duration - 1.0 / fps;
    edited(&whole, |options| options.trim = Some(Trim::Seconds(0.0, end)))
}

fn looped(body: &Character) -> Character {
    edited(body, |options| options.looped = Some(true))
}

#[test]
fn a_cycle_gets_its_closing_frame_as_far_on_as_it_travels() {
    let walk = sample_move("Walk");
    let in_place = edited(&walk, |options| options.travel = Travel::InPlace);
    let rooted = edited(&walk, |options| options.travel = Travel::Root);
    let climb = moved(walk.clone(), |time| DVec3::Y * 0.4 * time);
    for (whole, fps, within) in [
        (in_place, 24.0, 1e-4),
        (sample_move("Idle"), 30.0, 1e-4),
        (walk, 60.0, 3e-3),
        (rooted, 30.0, 3e-3),
        (climb, 30.0, 3e-3),
    ] {
        let closed = looped(&a_frame_short(whole.clone(), fps));
        let (whole, closed) = (last_clip(&whole), last_clip(&closed));
        let end = whole.clip.duration;
        assert!((closed.clip.duration - end).abs() < 1e-6, "{} at {fps}", whole.clip.name);
        for &slot in Slot::core() {
            let gap = closed.slot(slot, end).translation.distance(whole.slot(slot, end).translation);
            assert!(gap < within, "{slot} is {gap} m off at {fps}");
        }
    }
}

#[test]
fn a_closed_cycle_an_open_clip_and_one_that_is_not_to_loop_keep_their_keys() {
    let mut flawed = sample_move("Run");
    let arm = flawed.joint(Slot::LeftUpperArm);
    let rotations = flawed.scene.clips[0].tracks_mut(arm).rotation.as_mut().unwrap();
    *rotations.values.last_mut().unwrap() *= DQuat::from_rotation_x(0.1);
    let half = edited(&sample_move("Walk"), |options| options.trim = ":0.5".parse().ok());
    let mut snap = posed(&[(Slot::RightUpperArm, DQuat::from_rotation_z(1.2))]);
    let settling =
        |frame: f64| (frame / 30.0, DQuat::from_rotation_x(if frame == 0.0 { 0.0 } else { 1.0 - 0.002 * frame }));
    snap.scene.clips[0].tracks_mut(arm).rotation = Some((0..=30).map(f64::from).map(settling).collect());
    for body in [sample("moves.fbx"), flawed, half, snap, posed(&[])] {
        for (before, after) in body.scene.clips.iter().zip(&looped(&body).scene.clips) {
            assert_eq!((before.duration, before.key_times()), (after.duration, after.key_times()), "{}", before.name);
        }
    }
    let short = a_frame_short(sample_move("Walk"), 30.0);
    assert_eq!(edited(&short, |options| options.looped = Some(false)).scene.clips[0].key_times().len(), 30);
}

#[test]
fn a_cycle_with_several_keys_a_frame_gets_a_whole_frame() {
    let mut short = a_frame_short(sample_move("Walk"), 30.0);
    resample(&mut short.scene.clips[0], 120.0);
    assert!((looped(&short).scene.clips[0].duration - 1.0).abs() < 1e-6);
}
