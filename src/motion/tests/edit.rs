use super::*;
use crate::motion::{ClipOptions, Event, Mask, Travel, Trim, edit};
use serde_json::json;

/// The sample walk, bent along a quarter circle.
fn turning_walk() -> Character {
    let mut walk = sample_move("Walk");
    let (hips, duration) = (walk.joint(Slot::Hips), walk.scene.clips[0].duration);
    let tracks = walk.scene.clips[0].tracks_mut(hips);
    let yaw = |time: &f64| DQuat::from_rotation_y(time / duration * std::f64::consts::FRAC_PI_2);
    let (places, rotations) = (tracks.translation.as_mut().unwrap(), tracks.rotation.as_mut().unwrap());
    places.times.iter().zip(&mut places.values).for_each(|(time, at)| *at = yaw(time) * *at);
    rotations.times.iter().zip(&mut rotations.values).for_each(|(time, rotation)| *rotation = yaw(time) * *rotation);
    walk
}

#[test]
fn in_place_keeps_the_sway_and_pin_does_not() {
    let walk = sample_move("Walk");
    let [swaying, pinned] =
        [Travel::InPlace, Travel::Pin].map(|travel| edited(&walk, |options| options.travel = travel));
    let [before, after, held] = [&walk, &swaying, &pinned].map(|body| path(last_clip(body), Slot::Hips));
    assert!(after[0].abs_diff_eq(after[after.len() - 1], 1e-4) && widest(after.iter().map(|at| at.z)) < 0.1);
    assert!(before.iter().zip(&after).all(|(a, b)| a.with_z(0.0).abs_diff_eq(b.with_z(0.0), 1e-4)));
    assert!(widest(after.iter().map(|at| at.x)) > 0.005 && widest(held.iter().flat_map(|at| [at.x, at.z])) < 1e-9);
    assert!((swaying.scene.clips[0].metadata.speed_removed.unwrap() - 1.3).abs() < 0.01);
}

#[test]
fn the_end_of_a_travelling_clip_is_put_in_place_at_the_origin() {
    let end =
        edited(&sample_move("Walk"), |options| (options.trim, options.travel) = ("0.6:".parse().ok(), Travel::InPlace));
    assert!(widest(path(last_clip(&end), Slot::Hips).iter().map(|at| at.z)) < 0.1);
}

#[test]
fn root_motion_takes_the_travel_and_the_yaw_and_moves_nothing() {
    let walk = turning_walk();
    let rooted = edited(&walk, |options| options.travel = Travel::Root);
    let (playback, end) = (last_clip(&rooted), walk.scene.clips[0].duration);
    assert!(place_gap(last_clip(&walk), playback) < 1e-3);
    let root = playback.local(Character::ROOT, end);
    assert!(
        (root.rotation * DVec3::Z).abs_diff_eq(DVec3::X, 0.01) && root.translation.x > 1.0 && root.translation.y == 0.0
    );
    assert!(playback.local(walk.joint(Slot::Hips), end).translation.with_y(0.0).length() < 0.1);

    let in_place = edited(&rooted, |options| options.travel = Travel::InPlace);
    assert!(in_place.scene.clips[0].tracks_of(Character::ROOT).is_none());
    assert!(
        place_gap(last_clip(&in_place), last_clip(&edited(&walk, |options| options.travel = Travel::InPlace))) < 0.01
    );
}

#[test]
fn a_somersault_does_not_spin_the_root() {
    let mut flip = posed(&[]);
    let rotations = (0..=30)
        .map(|frame| f64::from(frame) / 30.0)
        .map(|time| (time, DQuat::from_rotation_x(time * std::f64::consts::TAU) * DQuat::from_rotation_z(0.05)));
    let hips = flip.joint(Slot::Hips);
    flip.scene.clips[0].tracks_mut(hips).rotation = Some(rotations.collect());
    let rooted = edited(&flip, |options| options.travel = Travel::Root);
    let yaws = rooted.scene.clips[0].nodes[0].rotation.as_ref().unwrap();
    assert!(yaws.stays_at(&DQuat::IDENTITY, 0.01));
}

#[test]
fn a_mirrored_wave_is_the_reflection_and_mirrors_back() {
    let wave = sample_move("Wave");
    let mirrored = edited(&wave, |options| options.mirror = true);
    for slot in [Slot::LeftHand, Slot::RightHand, Slot::Head, Slot::LeftToes] {
        let (before, after) =
            (last_clip(&wave).slot(slot, 0.8).translation, last_clip(&mirrored).slot(slot.mirrored(), 0.8).translation);
        assert!(after.abs_diff_eq(before.with_x(-before.x), 1e-3), "{slot}");
    }
    assert!(place_gap(last_clip(&wave), last_clip(&edited(&mirrored, |options| options.mirror = true))) < 1e-9);
}

#[test]
fn a_trim_moves_keys_and_events_and_names_the_events_that_it_drops() {
    let walk = sample_move("Walk");
    let cut = edited(&walk, |options| {
        options.events = vec![Event::new("late", 0.9), Event::new("step", 0.5)];
        options.trim = Some(Trim::Seconds(0.21, 0.7));
    });
    let playback = last_clip(&cut);
    assert!((playback.clip.duration - 0.49).abs() < 1e-9);
    assert!(
        playback
            .slot(Slot::LeftFoot, 0.2)
            .translation
            .abs_diff_eq(last_clip(&walk).slot(Slot::LeftFoot, 0.41).translation, 1e-6)
    );
    assert_eq!(json!(playback.clip.metadata.events), json!([{ "name": "step", "time": 0.29 }]));
    assert!(cut.warnings.last().unwrap().message.ends_with("\"late\""));
}

#[test]
fn a_jump_is_cut_to_its_flight_and_clamped_to_its_start() {
    let jump = sample_move("Jump");
    let flight = edited(&jump, |options| options.trim = Some(Trim::Jump));
    assert!((0.3..0.6).contains(&flight.scene.clips[0].duration));
    let hips = path(last_clip(&edited(&jump, |options| options.clamp_up = true)), Slot::Hips);
    assert!(hips.iter().all(|at| at.y <= hips[0].y) && hips.iter().any(|at| at.y < hips[0].y - 0.05));
    let no_jump = edit(sample_move("Idle"), &ClipOptions { trim: Some(Trim::Jump), ..ClipOptions::default() });
    assert!(no_jump.unwrap_err().cause().contains("has no jump"));
}

#[test]
fn the_two_halves_share_no_channel_and_a_rate_sets_the_keys() {
    let walk = sample_move("Walk");
    let [upper, lower] = [Mask::Upper, Mask::Lower].map(|half| edited(&walk, |options| options.only = Some(half)));
    let keys = |body: &Character, slot| body.scene.clips[0].tracks_of(body.joint(slot)).is_some();
    assert!(keys(&upper, Slot::LeftUpperArm) && !keys(&upper, Slot::Hips) && !keys(&upper, Slot::LeftFoot));
    assert_eq!(upper.scene.clips[0].nodes.len() + lower.scene.clips[0].nodes.len(), walk.scene.clips[0].nodes.len());

    let slow = edited(&walk, |options| (options.trim, options.fps) = (":0.6".parse().ok(), Some(4.0)));
    assert_eq!(slow.scene.clips[0].key_times(), [0.0, 0.25, 0.5, 0.6]);
}

#[test]
fn a_trim_reads_as_people_type_it() {
    assert_eq!("0,5 s : 1.25s".parse(), Ok(Trim::Seconds(0.5, 1.25)));
    assert_eq!("Slide".parse(), Ok(Trim::Slide));
    for wrong in ["", "1", "2:1", "-1:2", "nan:1", "0:inf", "1:2:3"] {
        assert!(wrong.parse::<Trim>().is_err(), "{wrong}");
    }
}
