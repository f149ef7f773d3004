//! What counts as travel: no calibration frame, and a climb's rise if that is asked for.

use super::*;
use crate::WarningKind;
use crate::motion::tracks::resample;
use crate::motion::{RetargetOptions, SeamKind, Travel, analyze, retarget};

const FRAME: f64 = 1.0 / 30.0;

fn travelled(body: &Character, travel: Travel) -> Character {
    edited(body, |options| options.travel = travel)
}

/// The clip after one frame of T-pose with the hips at `hips`.
fn after_a_t_pose(mut body: Character, hips_at: DVec3) -> Character {
    fn prefixed<T: Clone>(track: &mut Track<T>, first: T) {
        track.times = std::iter::once(0.0).chain(track.times.iter().map(|time| time + FRAME)).collect();
        track.values.insert(0, first);
    }
    let (hips, mut clip) = (body.joint(Slot::Hips), body.scene.clips.remove(0));
    for tracks in &mut clip.nodes {
        let rest = body.scene.node(tracks.node).rest;
        let place = if tracks.node == hips { hips_at } else { rest.translation };
        tracks.translation.iter_mut().for_each(|track| prefixed(track, place));
        tracks.rotation.iter_mut().for_each(|track| prefixed(track, rest.rotation));
    }
    clip.duration += FRAME;
    body.scene.clips.push(clip);
    body
}

/// A walk that starts away from the origin, and the same after a T-pose at the origin.
fn captured_walks() -> [Character; 2] {
    let clean = moved(sample_move("Walk"), |_| DVec3::new(1.5, 0.0, -2.0));
    [clean.clone(), after_a_t_pose(clean.clone(), DVec3::Y * clean.hips_height())]
}

#[test]
fn a_calibration_frame_is_found_wherever_it_stands_and_in_no_other_clip() {
    let run = sample_move("Run");
    for hips in [DVec3::ZERO, last_clip(&run).slot(Slot::Hips, 0.0).translation] {
        let mut captured = after_a_t_pose(run.clone(), hips);
        assert_eq!(last_clip(&captured).motion_start(), FRAME);
        resample(&mut captured.scene.clips[0], 120.0);
        assert_eq!(last_clip(&captured).motion_start(), FRAME);
    }
    let moves = sample("moves.fbx");
    assert!(moves.scene.clips.iter().all(|clip| Playback::new(body_of(&moves), clip).motion_start() == 0.0));

    let mut jab = posed(&[(Slot::RightUpperArm, DQuat::from_rotation_z(1.2))]);
    let (arm, keys) = (jab.joint(Slot::LeftUpperArm), [(0.0, 0.0), (FRAME, -1.5), (1.0, 0.0)]);
    let snap = keys.map(|(time, angle)| (time, DQuat::from_rotation_y(angle)));
    jab.scene.clips[0].tracks_mut(arm).rotation = Some(snap.into_iter().collect());
    assert_eq!(last_clip(&jab).motion_start(), 0.0);
}

#[test]
fn a_calibration_frame_is_no_travel() {
    let [clean, captured] = captured_walks().map(|walk| travelled(&walk, Travel::InPlace));
    let [right, got] = [&clean, &captured].map(|walk| path(last_clip(walk), Slot::Hips));
    assert!(right.iter().zip(&got[1..]).all(|(a, b)| a.distance(*b) < 1e-4));
    assert!((got[0] - got[1]).with_y(0.0).length() < 1e-4);
    assert_eq!(last_clip(&captured).clip.metadata.speed_removed, last_clip(&clean).clip.metadata.speed_removed);
    let warning = captured.warnings.last().unwrap();
    assert!(warning.kind == WarningKind::Repaired && warning.message.contains("--trim 0.03333:"));

    let [clean, rooted] = captured_walks().map(|walk| travelled(&walk, Travel::Root));
    let root = |walk, time| last_clip(walk).local(Character::ROOT, time).translation;
    assert!([0.0, 0.5, 1.0].iter().all(|&time| root(&clean, time).distance(root(&rooted, time + FRAME)) < 1e-4));
    assert_eq!(root(&rooted, 0.0), root(&rooted, FRAME));
    assert!(place_gap(last_clip(&captured_walks()[1]), last_clip(&rooted)) < 1e-3);
}

#[test]
fn a_calibration_frame_changes_no_measurement_but_the_times() {
    let [clean, captured] = captured_walks().map(|walk| analyze(&walk).remove(0));
    let figures = |it: &crate::motion::Analysis| (it.ground_speed, it.travel_speed, it.direction, it.stride, it.floor);
    assert_eq!((figures(&captured), captured.seam.kind), (figures(&clean), SeamKind::Open));
    assert!((captured.footsteps.right[0] - clean.footsteps.right[0] - FRAME).abs() < 2e-3);

    let jump = sample_move("Jump");
    let sunk = after_a_t_pose(jump.clone(), DVec3::ZERO);
    let [right, got] = [&jump, &sunk].map(|jump| analyze(jump)[0].jump.unwrap());
    assert!((got.start - right.start - FRAME).abs() < 2e-4 && got.height == right.height);
    let top = |jump| widest(path(last_clip(&edited(jump, |it| it.clamp_up = true)), Slot::Hips).iter().map(|at| at.y));
    assert!((top(&sunk) - top(&jump)).abs() < 1e-6);
}

#[test]
fn a_calibration_frame_under_the_floor_does_not_unplant_the_feet() {
    let (jump, toddler) = (sample_move("Jump"), sample("toddler.glb"));
    let [clean, captured] = [jump.clone(), after_a_t_pose(jump, DVec3::ZERO)]
        .map(|jump| retarget(&[jump], &toddler, &RetargetOptions::default()).unwrap().character);
    let [right, got] = [&clean, &captured].map(|jump| path(last_clip(jump), Slot::LeftToes));
    let gap = widest(right.iter().zip(&got[1..]).map(|(a, b)| a.distance(*b)));
    assert!(gap < 1e-6, "{gap}");
    assert!(last_clip(&captured).slot(Slot::LeftLowerLeg, 0.0).rotation.angle_between(DQuat::IDENTITY) < 1e-6);
}

#[test]
fn a_climbs_rise_is_travel_only_if_that_is_asked_for() {
    let walk = sample_move("Walk");
    let climb = moved(walk.clone(), |time| DVec3::Y * 0.6 * time);
    let rise = |body: &Character, node| {
        let [start, end] = [0.0, 1.0].map(|time| last_clip(body).local(node, time).translation.y);
        end - start
    };
    let hips = walk.joint(Slot::Hips);
    for (travel, of_root, of_hips) in [
        (Travel::InPlace, 0.0, 0.6),
        (Travel::Root, 0.0, 0.6),
        (Travel::InPlaceAll, 0.0, 0.0),
        (Travel::RootAll, 0.6, 0.0),
    ] {
        let body = travelled(&climb, travel);
        let [root, hips] = [Character::ROOT, hips].map(|node| rise(&body, node));
        assert!((root - of_root).abs() < 1e-3 && (hips - of_hips).abs() < 1e-3, "{travel:?}: {root} and {hips}");
    }
    assert!(place_gap(last_clip(&climb), last_clip(&travelled(&climb, Travel::RootAll))) < 1e-3);
    let level = travelled(&walk, Travel::InPlace);
    assert!(place_gap(last_clip(&level), last_clip(&travelled(&climb, Travel::InPlaceAll))) < 1e-3);
}

#[test]
fn a_jump_and_a_crouch_are_no_climb() {
    let crouch = edited(&sample_move("Jump"), |options| options.trim = ":0.4".parse().ok());
    for body in [sample_move("Jump"), sample_move("Slide"), crouch] {
        let [ground, all] = [Travel::InPlace, Travel::InPlaceAll].map(|travel| travelled(&body, travel));
        assert!(place_gap(last_clip(&ground), last_clip(&all)) < 5e-3);
    }
}
