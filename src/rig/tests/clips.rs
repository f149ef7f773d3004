//! Keys, travel, stretch and the names of clips.

use super::*;
use crate::scene::{Clip, Track};

#[test]
fn travel_on_the_armature_moves_to_the_hips() {
    let mut scene = striding(&Rig::human());
    scene.key("Armature", |tracks| tracks.translation = Some(track([DVec3::ZERO, DVec3::Z * 2.0])));
    scene.swing("Armature", DVec3::Y, &[0.0, 90.0]);
    let character = convert(&scene);
    assert!(world(&character, "Hips", 1.0).translation.abs_diff_eq(DVec3::new(0.0, 0.98, 2.0), 1e-6));
    assert!(character.scene.clips[0].tracks_of(Character::ROOT).is_none());
}

#[test]
fn a_clip_keeps_its_length_its_key_times_and_its_last_value() {
    let mut scene = Rig::human().scene();
    let keys: Track<_> =
        (0..4).map(|second| (f64::from(second), DQuat::from_rotation_y(0.2 * f64::from(second)))).collect();
    scene.key("Head", |tracks| tracks.rotation = Some(keys));
    let character = convert(&scene);
    let clip = &character.scene.clips[0];
    let head = clip.tracks_of(character.joint(Slot::Head)).unwrap().rotation.as_ref().unwrap();
    assert_eq!((clip.duration, &head.times[..]), (3.0, &[0.0, 1.0, 2.0, 3.0][..]));
    assert!(head.sample(3.0).abs_diff_eq(DQuat::from_rotation_y(0.6), 1e-9));
}

#[test]
fn a_stretched_bone_leaves_its_slot_rigid_and_a_child_takes_the_scale() {
    let mut scene = striding(&Rig::human());
    scene.key("LeftHand", |tracks| tracks.scale = Some(track([DVec3::ONE, DVec3::new(1.5, 0.8, 0.8)])));
    let character = convert(&scene);
    assert_eq!(parent_name(&character, "LeftHand_stretch"), "LeftHand");
    assert_eq!(character.scene.nodes.len(), plain().scene.nodes.len() + 1);
}

#[test]
fn shear_gets_two_nodes_only_where_one_will_not_do() {
    let mut scene = striding(&Rig::human());
    scene.key("LeftArm", |tracks| tracks.scale = Some(track([DVec3::ONE, DVec3::new(1.5, 0.8, 0.8)])));
    let character = convert(&scene);
    assert_eq!(parent_name(&character, "LeftLowerArm_stretch"), "LeftLowerArm_stretch_shear");
    assert_eq!(parent_name(&character, "LeftUpperArm_stretch"), "LeftUpperArm");
}

#[test]
fn clips_get_short_distinct_names_and_empty_takes_go() {
    let mut scene = striding(&Rig::human());
    let moving = scene.clips.pop().unwrap();
    let names =
        ["mixamo.com", "Armature|mixamo.com|Layer0", "Armature|Walk|baselayer", "Hero|Run", "Horse|Run", "走る"];
    scene.clips.push(Clip { name: "Take 001".into(), duration: 3.0, ..Clip::default() });
    scene.clips.extend(names.map(|name| Clip { name: name.into(), ..moving.clone() }));
    let character = convert(&scene);
    let names: Vec<_> = character.scene.clips().map(|clip| clip.0).collect();
    assert_eq!(names, ["hero", "hero_1", "Walk", "Hero|Run", "Horse|Run", "走る"]);
}

#[test]
fn a_flat_rig_is_given_a_hierarchy() {
    let mut rig = Rig::human();
    rig.bones.iter_mut().for_each(|bone| bone.parent.clear());
    let mut scene = striding(&rig);
    scene.key("LeftHand", |tracks| {
        tracks.translation = Some(track([DVec3::new(0.72, 1.44, 0.0), DVec3::new(0.4, 1.2, 0.3)]))
    });
    let character = convert(&scene);
    assert!(Slot::core().iter().all(|&slot| character.rest(slot).abs_diff_eq(plain().rest(slot), 1e-9)));
    assert_eq!(parent_name(&character, "Spine1"), "Spine");
}

/// The scene's clip, this many times as long.
fn slowed(mut scene: Scene, factor: f64) -> Scene {
    let clip = &mut scene.clips[0];
    clip.duration *= factor;
    for tracks in &mut clip.nodes {
        let times = tracks.rotation.iter_mut().map(|it| &mut it.times);
        let times = times.chain(tracks.translation.iter_mut().chain(&mut tracks.scale).map(|it| &mut it.times));
        times.flatten().for_each(|time| *time *= factor);
    }
    scene
}

#[test]
fn an_hour_with_few_keys_is_sampled_only_where_joints_drift_apart() {
    let mut rig = Rig::human();
    rig.bone("LeftHand").parent = "Spine1".into();
    let mut scene = striding(&rig);
    scene.key("RightArm", |tracks| {
        tracks.scale = Some(track([DVec3::ONE, DVec3::new(1.0, 1.0 + 1e-6, 1.0), DVec3::new(1.5, 0.8, 0.8)]))
    });
    let model = model(&slowed(scene, 3600.0));
    let (source, world_from_file) = (model.scene.clone(), model.placement().world_from_file);
    let made = model.convert().unwrap();
    let keys =
        |slot| made.scene.clips[0].tracks_of(made.joint(slot)).unwrap().key_times().map(<[_]>::len).sum::<usize>();
    assert!(keys(Slot::LeftLowerLeg) == 5 && (50..3000).contains(&keys(Slot::LeftHand)), "{}", keys(Slot::LeftHand));
    for time in source.clips[0].moments(257).map(|time| time * 0.9973) {
        let [was, is] = [&source, &made.scene].map(|scene| scene.vertices(&scene.pose(&scene.clips[0], time)));
        assert!(
            was.iter().zip(is).all(|(&was, is)| world_from_file.transform_point3(was).distance(is) < 5e-4),
            "{time}"
        );
    }
}

#[test]
fn bones_that_hold_still_do_not_count_against_the_limit_on_keys() {
    let still = |rig: Rig, index| rig.chain("Head", &[format!("hair{index}")], &[[0.0, 1.8, -0.1], [0.0, 1.7, -0.1]]);
    let mut scene = (0..3000).fold(Rig::human(), still).scene();
    scene.swing("Head", DVec3::Y, &(0..7200).map(|frame| 30.0 * f64::from(frame / 600)).collect::<Vec<_>>());
    let made = model(&slowed(scene, 240.0)).convert().unwrap();
    assert!(made.scene.clips[0].nodes.len() < 30 && made.scene.find("hair2999").is_some());
}
