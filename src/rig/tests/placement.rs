//! Size and axes.

use super::*;
use std::f64::consts::{FRAC_PI_2, PI};

fn wrapped(rotation: DQuat, scale: f64) -> Scene {
    let mut scene = striding(&Rig::human());
    scene.nodes[0].rest = Trs { rotation, scale: DVec3::splat(scale), translation: DVec3::ZERO };
    scene
}

#[test]
fn a_wrong_unit_is_corrected_from_the_body_and_named() {
    for (scale, words) in [(100.0, "100x too large"), (0.01, "100x too small"), (10.0, "10x too large")] {
        let character = convert(&wrapped(DQuat::IDENTITY, scale));
        assert_near(character.height(), 1.8, 1e-5);
        assert!(said(character.warnings(), WarningKind::Size).contains(words));
    }
}

#[test]
fn a_toddler_and_a_giant_keep_their_size() {
    for scale in [0.2, 3.0] {
        let character = convert(&wrapped(DQuat::IDENTITY, scale));
        assert_near(character.height(), 1.8 * scale, 1e-5);
        assert_eq!(character.warnings(), []);
    }
}

#[test]
fn a_small_armature_over_large_data_is_measured_after_skinning() {
    let mut rig = Rig::human();
    rig.bones.iter_mut().for_each(|bone| (bone.at, bone.tip) = (bone.at * 100.0, bone.tip * 100.0));
    let mut scene = striding(&rig);
    scene.nodes[0].rest.scale = DVec3::splat(0.01);
    let character = convert(&scene);
    assert_near(character.hips_height(), 0.95, 0.01);
    assert_eq!(said(character.warnings(), WarningKind::Size), "");
    let binds = &character.scene.skins[0].joint_from_mesh;
    assert!(binds.iter().all(|bind| (bind.matrix3.determinant() - 1.0).abs() < 1e-6));
}

#[test]
fn wrong_axes_are_corrected_and_named() {
    let rotations = [
        (DQuat::from_rotation_x(-FRAC_PI_2), "lay on its back"),
        (DQuat::from_rotation_x(FRAC_PI_2), "lay on its face"),
        (DQuat::from_rotation_z(PI), "upside down"),
        (DQuat::from_rotation_y(PI), "faced backwards"),
    ];
    for (rotation, words) in rotations {
        let character = convert(&wrapped(rotation, 1.0));
        assert!(joint_gap(&character, &plain()) < 1e-5);
        assert!(said(character.warnings(), WarningKind::Axes).contains(words), "{words}");
    }
}

#[test]
fn a_clip_that_swims_or_lies_dead_does_not_turn_the_world() {
    for height in [0.15, 0.98] {
        let mut scene = striding(&Rig::human());
        scene.swing("Hips", DVec3::X, &[88.0, 92.0]);
        scene.key("Hips", |tracks| tracks.translation = Some(track([DVec3::Y * height; 2])));
        assert_eq!(said(convert(&scene).warnings(), WarningKind::Axes), "");
    }
}

#[test]
fn a_still_leftover_clip_in_other_units_decides_nothing() {
    let mut scene = striding(&Rig::human());
    scene.clips.push(crate::scene::Clip { name: "Leftover".into(), ..Default::default() });
    scene.key("Armature", |tracks| tracks.scale = Some(track([DVec3::splat(100.0); 2])));
    let character = model(&scene).convert().unwrap();
    assert_near(character.height(), 1.8, 1e-5);
    assert!(said(character.warnings(), WarningKind::FaultyRig).contains("\"Leftover\" plays at 100.00 times"));
}

#[test]
fn hips_at_the_origin_are_measured_from_the_soles() {
    let mut scene = Rig::human().scene();
    scene.nodes[0].rest.translation = DVec3::new(3.0, -0.98, 2.0);
    let character = convert(&scene);
    assert_near(character.hips_height(), 0.98, 1e-6);
    let lowest = character.scene.vertices(&character.scene.rest_pose()).iter().map(|at| at.y).fold(1.0, f64::min);
    assert_near(lowest, 0.0, 1e-6);
}

#[test]
fn the_avatar_or_an_option_sets_the_size() {
    let scene = striding(&Rig::human());
    let slots = "slots: {Hips: Hips, Head: Head, LeftFoot: LeftFoot, RightFoot: RightFoot}";
    let sized = |size: &str, height| {
        convert_model(model_with(&scene, Some(&format!("{size}\n{slots}")), &Options { height, ..Options::default() }))
            .height()
    };
    assert_near(sized("height: 1.2", None), 1.2, 1e-5);
    assert_near(sized("scale: 2", None), 3.6, 1e-5);
    assert_near(sized("scale: 2", Some(0.1)), 0.1, 1e-5);
}

#[test]
fn keeping_the_skeleton_fixes_size_and_axes_and_nothing_else() {
    let source = wrapped(DQuat::from_rotation_x(-FRAC_PI_2), 100.0);
    let model = model(&source);
    let (world_from_file, character) = (model.placement().world_from_file, model.clone().convert().unwrap());
    let (kept, _) = model.keep_skeleton().unwrap();
    assert!(drift(&source, &world_from_file, &kept) < 1e-5);
    assert!(
        kept.nodes
            .iter()
            .zip(&source.nodes)
            .all(|(is, was)| is.name == was.name && is.rest.scale.abs_diff_eq(DVec3::ONE, 1e-9))
    );
    let (bones, joints) = (kept.pose(&kept.clips[0], 0.25), character.scene.pose(&character.scene.clips[0], 0.25));
    for origin in &character.origins {
        let through_joint = joints.world_from_node[origin.joint.0] * origin.joint_from_bone;
        assert!(through_joint.abs_diff_eq(bones.world_from_node[origin.bone.0], 1e-4));
    }
}
