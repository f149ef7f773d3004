use super::*;
use crate::author::open_poses;
use crate::scene::Clip;
use crate::yaml;
use crate::{Slot, WarningKind};
use glam::DVec3;

fn baked(text: &str) -> Character {
    bake_poses("test", &yaml::parse(text).unwrap()).unwrap()
}

fn refusal(text: &str) -> String {
    bake_poses("test", &yaml::parse(text).unwrap()).unwrap_err().to_string()
}

/// A file with one clip of two seconds.
fn file(settings: &str, keys: &[&str]) -> String {
    let keys: Vec<_> = keys.iter().map(|key| format!("      - {{{key}}}\n")).collect();
    format!("clips:\n  test:\n    duration: 2\n    {settings}\n    keys:\n{}", keys.concat())
}

fn place(character: &Character, slot: Slot, time: f64) -> DVec3 {
    let pose = character.scene.pose(&character.scene.clips[0], time);
    pose.world_from_node[character.joint(slot).0].translation
}

/// The direction of the bone that ends at `slot`.
fn bone(character: &Character, slot: Slot) -> DVec3 {
    (place(character, slot, 0.0) - place(character, slot.parent().unwrap(), 0.0)).normalize()
}

#[track_caller]
fn assert_near(found: DVec3, wanted: DVec3) {
    assert!(found.abs_diff_eq(wanted, 1e-3), "{found} is not {wanted}");
}

#[test]
fn angles_start_from_hanging_arms_and_turn_as_documented() {
    for (key, end, wanted) in [
        ("pose: rest", Slot::LeftHand, DVec3::NEG_Y),
        ("pose: rest", Slot::RightLowerArm, DVec3::NEG_Y),
        ("Spine: [90, 0, 0]", Slot::Chest, DVec3::Z),
        ("LeftLowerLeg: [90, 0, 0]", Slot::LeftFoot, DVec3::NEG_Z),
        ("LeftUpperLeg: [-90, 0, 0]", Slot::LeftLowerLeg, DVec3::Z),
        ("RightUpperArm: [-90, 0, 0]", Slot::RightLowerArm, DVec3::Z),
        ("RightLowerArm: [-90, 0, 0]", Slot::RightHand, DVec3::Z),
        ("LeftUpperArm: [0, 0, 90]", Slot::LeftHand, DVec3::X),
        ("UpperArm: [0, 0, 90]", Slot::RightHand, DVec3::NEG_X),
        ("UpperArm: [-90, 0, 90], LowerArm: [-90, 0, 0]", Slot::RightHand, DVec3::Y),
        ("LeftIndexProximal: [0, 0, -90], LeftIndexDistal: [0, 0, 0]", Slot::LeftIndexDistal, DVec3::NEG_X),
    ] {
        assert_near(bone(&baked(&file("", &[&format!("time: 0, {key}")])), end), wanted);
    }
}

#[test]
fn a_mirrored_pose_is_its_mirror_image_and_a_keys_own_lines_are_not_mirrored() {
    let poses = "poses:\n  a: {hips_offset: [0.1, -0.2, 0.3], Hips: [5, 20, 10], LeftUpperArm: [-40, 30, 50]}\n";
    let character = baked(&(poses.to_owned() + &file("", &["time: 0, pose: a", "time: 2, mirror: A"])));
    assert_near(place(&character, Slot::Hips, 0.0), DVec3::new(0.1, 0.8, 0.3));
    for &slot in Slot::core() {
        let there = place(&character, slot, 0.0);
        assert_near(place(&character, slot.mirrored(), 2.0), there.with_x(-there.x));
    }
    let character = baked(&file("", &["time: 0, mirror: rest, LeftUpperArm: [0, 0, 90], UpperArm: [-90, 0, 0]"]));
    assert_near(bone(&character, Slot::LeftHand), DVec3::X);
    assert_near(bone(&character, Slot::RightHand), DVec3::Z);
}

#[test]
fn each_ease_has_its_shape() {
    for (ease, wanted) in [("linear", 0.25), ("in", 0.0625), ("out", 0.4375), ("In Out", 0.15625), ("hold", 0.0)] {
        let character = baked(&file("", &[&format!("time: 0, ease: {ease}"), "time: 2, hips_offset: [0, 0, 1]"]));
        assert_near(place(&character, Slot::Hips, 0.5), DVec3::new(0.0, 1.0, wanted));
        assert_near(place(&character, Slot::Hips, 2.0), DVec3::new(0.0, 1.0, 1.0));
    }
}

#[test]
fn a_smooth_curve_flows_through_a_key_and_overshoots_none() {
    let keys = [(0.0, 0.0), (0.5, 1.0), (0.6, 2.0), (2.0, 2.01)];
    let keys = keys.map(|(time, z)| format!("time: {time}, hips_offset: [0, 0, {z}]"));
    let character = baked(&file("", &keys.each_ref().map(String::as_str)));
    let z = |time| place(&character, Slot::Hips, time).z;
    assert!(z(0.51) - z(0.49) > 0.04);
    assert!(character.scene.clips[0].moments(100).all(|time| (0.0..=2.01).contains(&z(time))));
}

#[test]
fn a_loop_returns_to_its_first_key_and_a_spin_keeps_its_speed() {
    let character = baked(&file("loop: yes", &["time: 0.5", "time: 1.5, hips_offset: [1, 0, 0]"]));
    for time in [0.0, 2.0] {
        assert_near(place(&character, Slot::Hips, time), DVec3::new(0.5, 1.0, 0.0));
    }
    let spin = baked(&file("loop: true", &["time: 0", "time: 2, Hips: [0, 360, 0]"]));
    assert_near(place(&spin, Slot::LeftUpperLeg, 0.5), DVec3::new(0.0, 0.95, -0.095));
    assert_eq!(spin.warnings, []);
    let broken = baked(&file("loop: true", &["time: 0", "time: 2, Head: [0, 30, 0]"]));
    assert!(broken.warnings[0].message.contains("Head ends at another angle"));
}

#[test]
fn an_upper_clip_keys_nothing_below_the_spine_and_says_what_it_left_out() {
    let character = baked(&file("mask: upper", &["time: 0, LeftFoot: [20, 0, 0]"]));
    let clip = &character.scene.clips[0];
    let is_keyed = |slot| clip.tracks_of(character.joint(slot)).is_some();
    assert_eq!([Slot::Hips, Slot::LeftFoot, Slot::Spine, Slot::RightHand].map(is_keyed), [false, false, true, true]);
    assert_eq!(clip.metadata.mask, Some(crate::scene::Mask::Upper));
    assert_eq!(character.warnings[0].kind, WarningKind::Ignored);
}

#[test]
fn on_the_floor_a_crouch_needs_no_hips_offset() {
    let crouch = "time: 2, UpperLeg: [-60, 0, 0], LowerLeg: [120, 0, 0], Foot: [-60, 0, 0]";
    let character = baked(&file("floor: true", &["time: 0", crouch]));
    assert_near(place(&character, Slot::Hips, 2.0), DVec3::Y * 0.57);
    assert_near(place(&character, Slot::LeftFoot, 0.7), DVec3::new(0.095, 0.09, 0.0));
}

#[test]
fn the_shipped_clips_keep_their_feet_on_the_floor() {
    let character = open_poses("examples/poses.yaml").unwrap();
    assert_eq!(character.warnings, []);
    let names: Vec<_> = character.scene.clips().map(|clip| clip.0).collect();
    assert_eq!(names, ["idle", "walk", "run", "jump", "wave", "bite", "block", "stab"]);
    let body = crate::body::Body::of(&character);
    let heights = |clip: &Clip| {
        clip.moments(200).map(|time| bake::sole_height(crate::body::Playback::new(&body, clip), time)).collect()
    };
    for clip in &character.scene.clips {
        let heights: Vec<_> = heights(clip);
        let in_the_air = heights.iter().filter(|&&height| height > 0.01).count();
        assert!(heights.iter().all(|&height| height > -0.01), "{} sinks", clip.name);
        assert_eq!(in_the_air > 0, ["run", "jump"].contains(&clip.name.as_str()), "{}", clip.name);
    }
}

#[test]
fn a_mistake_gets_its_line_and_a_next_step() {
    for (keys, wanted) in [
        (
            &["time: 0, LeftUperArm: [0, 0, 0]"][..],
            "line 6: unknown slot or key \"LeftUperArm\"\n  did you mean \"LeftUpperArm\"",
        ),
        (&["time: 0, pose: rset"], "line 6: pose: no pose is called \"rset\"\n  did you mean \"rest\"?"),
        (&["time: 0, mirror: true"], "leave the side out"),
        (&["time: 0, Head: [1, 2]"], "line 6: Head: expected 3 numbers"),
        (&["time: 0, Head: [1e300, 0, 0]"], "give degrees from -1440 to 1440"),
        (&["time: 0, Head: [0, 0, 0], head: [1, 0, 0]"], "given twice"),
        (&["time: 3"], "line 6: time: 3 is outside the clip"),
        (&["time: 1", "time: 1"], "line 7: time: 1 is not later than the key before"),
        (&["pose: rest"], "line 6: this key has no `time`"),
    ] {
        let found = refusal(&file("", keys));
        assert!(found.contains(wanted), "{found}");
    }
    assert!(refusal("poses:\n  a: {pose: a}\nclips: {}").contains("used before it is written"));
    assert!(refusal("poses:\n  Rest: {}\nclips: {}").contains("line 2: Rest: this pose is built in"));
    assert!(refusal("clips:\n  - name: wave").contains("start each with its name and no dash"));
    assert!(refusal("version: 2\nclips: {}").contains("reads version 1"));
}
