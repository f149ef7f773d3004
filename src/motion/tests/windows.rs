//! Jump and slide windows of flips, hops and lunges, and those that are set by hand.

use super::*;
use crate::author::open_poses;
use crate::avatar::Side;
use crate::motion::{PackOptions, Trim, Window, WindowChoice, analyze, edit, pack};
use crate::scene::SetWindows;

fn seconds(window: Option<Window>) -> Option<[f64; 2]> {
    window.map(|window| [window.start, window.end])
}

/// Standing, with the hips moved up by these heights at even times.
fn hopping(mut body: Character, heights: &[f64]) -> Character {
    let (hips, rest) = (body.joint(Slot::Hips), body.rest(Slot::Hips));
    let keys =
        heights.iter().enumerate().map(|(key, up)| (key as f64 / (heights.len() - 1) as f64, rest + DVec3::Y * *up));
    body.scene.clips[0].tracks_mut(hips).translation = Some(keys.collect());
    body
}

#[test]
fn a_flip_is_cut_from_take_off_to_touchdown_and_is_all_jump_in_a_pack() {
    let mut flip = open_poses("examples/tumbles.yaml").unwrap();
    flip.scene.clips.retain(|clip| clip.name == "backflip");
    let cut = edited(&flip, |options| options.trim = Some(Trim::Jump));
    let (got, end) = (last_clip(&cut), cut.scene.clips[0].duration);
    let up = |time: f64| (got.slot(Slot::Hips, time).rotation * DVec3::Y).y;
    assert!(up(0.0) > 0.5 && up(end) > 0.3 && frames(got).into_iter().any(|time| up(time) < -0.9));
    assert!([0.0, end].iter().all(|&time| got.slot(Slot::LeftToes, time).translation.y < 0.12));
    let packed = pack(&[cut], &PackOptions::default()).unwrap().character;
    let [from, to] = packed.scene.clips[0].metadata.motion.as_ref().unwrap().jump.unwrap();
    assert!(from == 0.0 && (to - end).abs() < 1e-3);
}

#[test]
fn a_low_hop_a_drop_from_a_chair_and_a_lunge_have_no_window() {
    let jump = |heights: &[f64]| analyze(&hopping(posed(&[]), heights))[0].jump;
    assert!(jump(&[0.0, 0.0, 0.3, 0.0, 0.0]).is_some());
    assert_eq!(jump(&[0.4, 0.42, 0.2, 0.0, 0.0]), None);
    let mut hop = hopping(posed(&[]), &[0.0, 0.0, 0.23, 0.0, 0.0]);
    for foot in Side::BOTH.map(|side| hop.joint(side.leg()[2])) {
        let keys =
            [(0.25, 0.0), (0.5, 1.2), (0.75, 0.0)].map(|(time, radians)| (time, DQuat::from_rotation_x(radians)));
        hop.scene.clips[0].tracks_mut(foot).rotation = Some(keys.into_iter().collect());
    }
    assert_eq!(analyze(&hop)[0].jump, None);

    let dropping = |thighs: [f64; 2], knees: f64| {
        let mut body = hopping(posed(&[]), &[0.0, -0.42, -0.42, 0.0]);
        for (side, thigh) in Side::BOTH.into_iter().zip(thighs) {
            for (slot, degrees) in side.leg().into_iter().zip([thigh, knees, -thigh - knees]) {
                let keys = [(0.0, 0.0), (0.333, degrees), (0.667, degrees), (1.0, 0.0)];
                let joint = body.joint(slot);
                let keys = keys.map(|(time, degrees)| (time, DQuat::from_rotation_x(f64::to_radians(degrees))));
                body.scene.clips[0].tracks_mut(joint).rotation = Some(keys.into_iter().collect());
            }
        }
        analyze(&body)[0].slide
    };
    let (duck, lunge) = (dropping([-60.0, -60.0], 120.0), dropping([-60.0, 60.0], 0.0));
    assert!(duck.is_some() && lunge.is_none(), "{duck:?} {lunge:?}");
}

#[test]
fn a_window_that_is_set_by_hand_follows_a_trim_and_survives_a_pack() {
    let set = edited(&sample_move("Jump"), |options| {
        (options.jump, options.slide) = (WindowChoice::Absent, WindowChoice::Seconds(0.2, 0.5));
        options.trim = Some(Trim::Seconds(0.1, 1.5));
    });
    let packed = pack(std::slice::from_ref(&set), &PackOptions::default()).unwrap().to_glb().unwrap();
    let reopened = crate::Model::from_bytes("a.glb", &packed, &mut (), &Options::default()).unwrap().convert().unwrap();
    for found in [&set, &reopened].map(|body| analyze(body).remove(0)) {
        assert_eq!((seconds(found.jump), seconds(found.slide)), (None, Some([0.1, 0.4])));
    }
    for (stored, found) in [([5.0, 9.0], None), ([-3.0, 0.5], Some([0.0, 0.5]))] {
        let mut jump = sample_move("Jump");
        jump.scene.clips[0].metadata.windows = Some(SetWindows { jump: Some(stored.into()), slide: None });
        assert_eq!(seconds(analyze(&jump)[0].jump), found);
    }
    let late = ClipOptions { jump: WindowChoice::Seconds(1.0, 30.0), ..ClipOptions::default() };
    assert!(edit(sample_move("Jump"), &late).unwrap_err().cause().contains("lasts 1.70 s"));
}
