//! Measuring the sample clips, whose true values are known because a script made them.

use super::*;
use crate::scene::{Clip, MotionSummary, NodeTracks, Track};
use crate::testing::body_of;
use crate::{Options, Slot};
use glam::{DQuat, DVec3};

use std::sync::LazyLock;

static MOVES: LazyLock<Character> =
    LazyLock::new(|| Character::open("examples/characters/moves.fbx", &Options::default()).unwrap());

fn clip(name: &str) -> Clip {
    MOVES.scene.clips.iter().find(|clip| clip.name == name).unwrap().clone()
}

fn on_moves(clip: &Clip) -> Playback<'_> {
    Playback::new(body_of(&MOVES), clip)
}

fn jump_in(clip: &Clip) -> Option<(f64, f64)> {
    jump_window(on_moves(clip))
}

fn slide_in(clip: &Clip) -> Option<(f64, f64)> {
    slide_window(on_moves(clip))
}

fn measured(clip: &Clip) -> Analysis {
    measure(on_moves(clip), MOVES.hips_height())
}

/// The clip under a `Root` that is turned to the left, and moves from a place at a velocity.
fn carried(name: &str, degrees: f64, from: DVec3, velocity: DVec3) -> Clip {
    let mut clip = clip(name);
    let translation = Some([0.0, clip.duration].map(|time| (time, from + velocity * time)).into_iter().collect());
    let rotation = Some(Track::constant(DQuat::from_rotation_y(degrees.to_radians())));
    clip.nodes.retain(|tracks| tracks.node != Character::ROOT);
    clip.nodes.insert(0, NodeTracks { translation, rotation, ..NodeTracks::new(Character::ROOT) });
    clip
}

/// `duration` seconds of the clip, keyed at 30 frames a second from the times that `source_time` gives.
fn retimed(clip: &Clip, duration: f64, source_time: impl Fn(f64) -> f64) -> Clip {
    let mut new = Clip { duration, ..clip.clone() };
    let times: Vec<_> = new.moments((duration * 30.0).round() as usize + 1).collect();
    for NodeTracks { translation, rotation, .. } in &mut new.nodes {
        *translation = translation.take().map(|old| times.iter().map(|&t| (t, old.sample(source_time(t)))).collect());
        *rotation = rotation.take().map(|old| times.iter().map(|&t| (t, old.sample(source_time(t)))).collect());
    }
    new
}

/// The clip under a `Root` that is raised by these metres at these shares of its length.
fn lifted(name: &str, heights: &[(f64, f64)]) -> Clip {
    let mut clip = carried(name, 0.0, DVec3::ZERO, DVec3::ZERO);
    let keys = heights.iter().map(|&(share, height)| (share * clip.duration, DVec3::Y * height));
    clip.nodes[0].translation = Some(keys.collect());
    clip
}

#[track_caller]
fn assert_near(got: f64, wanted: f64, within: f64) {
    assert!((got - wanted).abs() <= within, "{got} is not within {within} of {wanted}");
}

#[test]
fn speed_and_steps_are_the_same_travelling_or_in_place_on_any_floor() {
    // The moves are the scout's without his mesh, so nothing shows how far under the toe joints his soles are.
    let scout = Character::open("examples/characters/scout.fbx", &Options::default()).unwrap();
    let unseen_sole = scout.rest(Slot::LeftToes).y - MOVES.rest(Slot::LeftToes).y;
    assert_near(analyze(&scout)[0].floor, 0.0, 0.001);
    for (name, speed, cycle) in [("Walk", 1.3, 1.0), ("Run", 3.5, 2.0 / 3.0)] {
        let in_place = carried(name, 0.0, DVec3::new(4.0, -0.9, 2.0), DVec3::NEG_Z * speed);
        for (found, travel, floor) in [(measured(&clip(name)), speed, 0.0), (measured(&in_place), 0.0, -0.9)] {
            assert_near(found.ground_speed, speed, 0.02 * speed);
            assert_near(found.travel_speed, travel, 0.01);
            assert_near(found.stride.unwrap(), speed * cycle, 0.05);
            assert_near(found.floor, floor + unseen_sole, 0.003);
            assert!(found.foot_slide.unwrap() < 0.06 && found.locomotion, "{found:?}");
            let Footsteps { left, right } = found.footsteps;
            assert_eq!((left.len(), right.len()), (1, 1));
            assert_near(left[0].min(cycle - left[0]), 0.0, 0.06);
            assert_near(right[0], cycle / 2.0, 0.06);
        }
    }
}

#[test]
fn direction_is_measured_towards_the_left() {
    for (degrees, heading) in [(90.0, Heading::Left), (-100.0, Heading::Right), (170.0, Heading::Backward)] {
        let found = measured(&carried("Walk", degrees, DVec3::ZERO, DVec3::ZERO));
        assert_near(found.direction.unwrap(), degrees, 1.0);
        assert_eq!(gait_tables(&[found], Rates::default())[0].heading, heading);
    }
}

#[test]
fn too_much_travel_shows_as_foot_slide_and_leaves_the_ground_speed() {
    let found = measured(&carried("Walk", 0.0, DVec3::ZERO, DVec3::Z * 0.4));
    assert_near(found.ground_speed, 1.3, 0.03);
    assert_near(found.travel_speed, 1.7, 0.01);
    assert_near(found.foot_slide.unwrap(), 0.4, 0.05);
}

#[test]
fn feet_that_change_pace_give_one_speed_with_travel_that_does_not_fit_them_and_with_none() {
    let in_place = carried("Walk", 0.0, DVec3::ZERO, DVec3::NEG_Z * 1.3);
    let uneven = retimed(&in_place, 1.0, |time| time + 0.012 * (time * 4.0 * std::f64::consts::TAU).sin());
    let mut travelling = uneven.clone();
    let track = travelling.nodes[0].translation.as_mut().unwrap();
    track.values.iter_mut().zip(track.times.iter()).for_each(|(at, time)| at.z += 1.55 * time);
    assert_near(measured(&travelling).travel_speed, 1.55, 0.01);
    assert_near(measured(&travelling).ground_speed, measured(&uneven).ground_speed, 0.001);
}

#[test]
fn standing_clips_go_nowhere_and_take_no_steps() {
    for found in ["Idle", "Wave"].map(|name| measured(&clip(name))) {
        assert_eq!((found.ground_speed, found.direction, found.stride), (0.0, None, None));
        assert_eq!((found.jump, found.slide, found.locomotion), (None, None, false));
        assert_eq!(found.footsteps, Footsteps::default());
    }
}

#[test]
fn a_jump_and_a_slide_each_have_their_own_window_alone() {
    // The feet leave the floor at 0.6 s, and are back at 1.1 s.
    let (start, end) = jump_in(&clip("Jump")).unwrap();
    assert_near(start, 0.6, 0.01);
    assert_near(end, 1.1, 0.01);
    let (start, end) = slide_in(&clip("Slide")).unwrap();
    assert!((0.25..0.4).contains(&start) && (0.87..1.05).contains(&end), "{start} to {end}");
    assert_eq!((slide_in(&clip("Jump")), jump_in(&clip("Slide"))), (None, None));
    assert_near(measured(&clip("Slide")).ground_speed, 3.5, 0.05);
}

#[test]
fn a_clip_that_was_cut_to_its_window_is_nearly_all_window() {
    type Find = fn(&Clip) -> Option<(f64, f64)>;
    for (name, find) in [("Jump", jump_in as Find), ("Slide", slide_in)] {
        let (start, end) = find(&clip(name)).unwrap();
        let (from, to) = find(&retimed(&clip(name), end - start, |time| start + time)).unwrap();
        assert_near(to - from, end - start, 0.04);
    }
}

#[test]
fn hips_that_stay_down_or_up_make_no_window_unless_they_glide() {
    let mut in_place = carried("Slide", 0.0, DVec3::ZERO, DVec3::NEG_Z * 3.5);
    assert!(slide_in(&in_place).is_some());
    in_place = retimed(&in_place, 2.0, |time| time.min(0.6));
    let gets_up = retimed(&in_place, 2.0, |time| 2.0 - time);
    let lies = retimed(&in_place, 2.0, |_| 1.0);
    for clip in [in_place, gets_up, lies] {
        assert_eq!(slide_in(&clip), None);
    }
    assert!(slide_in(&retimed(&clip("Slide"), 0.8, |time| time)).is_some());
    assert_eq!(jump_in(&lifted("Idle", &[(0.0, 0.0), (0.95, 0.0), (1.0, 0.4)])), None);
    let onto_a_ledge = lifted("Idle", &[(0.0, 0.0), (0.7, 0.0), (0.85, 1.0), (1.0, 0.7)]);
    assert!(jump_in(&onto_a_ledge).is_some());
    let knocked_down = lifted("Idle", &[(0.0, 0.0), (0.7, 0.0), (0.85, 0.4), (1.0, -0.6)]);
    assert_eq!(jump_in(&knocked_down), None);
}

#[test]
fn a_deep_landing_is_no_slide() {
    let mut jump = clip("Jump");
    let hips = jump.nodes.iter_mut().find(|tracks| tracks.node == MOVES.joint(Slot::Hips)).unwrap();
    let heights = &mut hips.translation.as_mut().unwrap().values;
    let standing = heights[0].y;
    heights.iter_mut().for_each(|at| at.y += (at.y - standing).min(0.0));
    let found = measured(&jump);
    assert!(found.jump.is_some() && found.slide.is_none(), "{found:?}");
}

#[test]
fn a_stiff_figure_that_bounces_along_does_not_jump() {
    let bounces = lifted("Idle", &[(0.0, 0.0), (0.25, 0.3), (0.5, 0.0), (0.75, 0.3), (1.0, 0.0)]);
    assert_eq!(jump_in(&retimed(&bounces, 0.6, |time| time / 0.6 * bounces.duration)), None);
}

#[test]
fn of_two_slides_the_first_is_the_window() {
    let slide = clip("Slide");
    let twice = retimed(&slide, 2.0 * slide.duration, |time| time % slide.duration);
    assert_near(slide_in(&twice).unwrap().1, slide_in(&slide).unwrap().1, 0.02);
}

#[test]
fn a_run_that_bounces_high_on_every_step_is_no_jump() {
    let mut run = carried("Run", 0.0, DVec3::ZERO, DVec3::ZERO);
    let heights = [(0.0, 0.0), (0.2, 0.0), (0.267, 0.3), (0.333, 0.0), (0.533, 0.0), (0.6, 0.3), (run.duration, 0.0)];
    run.nodes[0].translation = Some(heights.map(|(time, height)| (time, DVec3::Y * height)).into_iter().collect());
    assert!(measured(&run).locomotion, "{:?}", measured(&run));
}

#[test]
fn a_missing_closing_frame_is_told_from_a_clip_that_does_not_loop() {
    let run = clip("Run");
    let kind = |frames: f64| measured(&retimed(&run, frames / 30.0, |time| time)).seam.kind;
    assert_eq!([20.0, 19.0, 12.0].map(kind), [SeamKind::Seamless, SeamKind::FrameShort, SeamKind::Open]);
}

#[test]
fn a_pose_and_a_clip_with_no_tracks_have_defined_results() {
    for duration in [0.0, 1e-9, 1.0] {
        let still = Clip { duration, ..Clip::default() };
        assert_eq!(motion_summary(on_moves(&still)), MotionSummary { loops: Some(true), ..MotionSummary::default() });
    }
}

#[test]
fn a_summary_is_in_hips_heights() {
    let summary = motion_summary(on_moves(&clip("Walk")));
    assert_near(summary.ground_speed * MOVES.rest(Slot::Hips).y, 1.3, 0.02);
    assert_eq!((summary.direction, summary.locomotion, summary.jump), (Some(0), Some(true), None));
}

#[test]
fn the_gait_table_splits_overlaps_and_lists_gaps() {
    let walk = measured(&clip("Walk"));
    let clips = [8.0, 1.0, 2.25].map(|ground_speed| Analysis { ground_speed, ..walk.clone() });
    let [table] = &gait_tables(&clips, Rates::default())[..] else { panic!("not one table") };
    assert_eq!(table.gaits.iter().map(|gait| gait.best).collect::<Vec<_>>(), [[0.6, 1.5], [1.5, 3.6], [4.8, 12.8]]);
    assert_eq!(table.gaps, [[0.0, 0.6], [3.6, 4.8]]);
    assert!(table.warnings.is_empty());
    let giant = Analysis { hips_height: 2.0, ..walk.clone() };
    assert_eq!(gait_tables(&[walk, giant], Rates::default())[0].warnings.len(), 1);
    assert!(Rates::new(2.0, 1.0).is_err() && Rates::new(0.0, 1.0).is_err() && Rates::new(f64::NAN, 1.0).is_err());
}
