//! Bodies whose joints alone do not give their T-pose.

use super::*;
use crate::scene::{Influences, Mesh, Part, Primitive};
use std::sync::Arc;

/// A root on the floor, and one bone for each limb, which its clip lays on its back.
fn figurine() -> Scene {
    let mut rig = Rig::default()
        .chain("", &["root"], &[[0.0; 3], [0.0, 0.01, 0.0]])
        .edit("root", |bone| bone.is_weighted = false);
    rig = rig.chain("root", &["torso", "head"], &[0.4, 0.8, 1.1].map(|y| [0.0, y, 0.0]));
    for (side, x) in [("left", 1.0), ("right", -1.0)] {
        rig = rig.chain("root", &[format!("leg-{side}")], &[0.4, 0.03].map(|y| [0.1 * x, y, 0.0]));
        rig = rig.chain("torso", &[format!("arm-{side}")], &[0.2, 0.6].map(|out| [out * x, 0.75, 0.0]));
    }
    let mut scene = rig.scene();
    scene.swing("root", DVec3::X, &[0.0, -90.0, -90.0]);
    scene
}

/// Gives each bone a ring of vertices of its own every few centimetres, as `Rig`'s boxes have too few to show a shape.
fn fleshed(rig: &Rig, radii: impl Fn(&str) -> [f64; 2]) -> Scene {
    let (mut scene, mut primitive) = (rig.scene(), Primitive::default());
    primitive.influences = Influences { width: 1, ..Influences::default() };
    for (bone, joint) in rig.bones.iter().zip(0..) {
        let along = (bone.tip - bone.at).normalize();
        let first = along.cross(if along.z.abs() < 0.5 { DVec3::Z } else { DVec3::X }).normalize();
        let [a, b] = radii(&bone.name);
        for (ring, corner) in (0..=8).flat_map(|ring| (0..12).map(move |corner| (f64::from(ring), f64::from(corner)))) {
            let (sin, cos) = (corner * 30.0).to_radians().sin_cos();
            let at = bone.at.lerp(bone.tip, ring / 8.0) + first * a * cos + along.cross(first) * b * sin;
            primitive.positions.push(at.as_vec3().into());
            primitive.influences.joints.push(joint);
            primitive.influences.weights.push(1.0);
        }
    }
    primitive.indices = (0..primitive.positions.len() as u32).collect();
    scene.parts[0] =
        Part { mesh: Arc::new(Mesh { primitives: vec![primitive], ..Mesh::default() }), ..scene.parts[0].clone() };
    scene
}

/// A sound mesh, on the skeleton of `rigged`.
fn misrigged(rigged: Rig) -> Scene {
    let mut scene = Scene { parts: fleshed(&Rig::human(), |_| [0.06; 2]).parts, ..rigged.scene() };
    stride(&mut scene);
    scene
}

#[track_caller]
fn assert_rests_as_modelled(scene: &Scene, words: &str) {
    let character = convert(scene);
    assert!(said(character.warnings(), WarningKind::FaultyRig).contains(words), "{:?}", character.warnings());
    let (was, is) = (scene.vertices(&scene.rest_pose()), rested(&character));
    let worst = was.iter().zip(&is).map(|(&was_at, &at)| (at - is[0]).distance(was_at - was[0])).fold(0.0, f64::max);
    assert!(worst < 0.03, "a vertex rests {worst:.2} m from where it was modelled");
}

#[test]
fn a_body_whose_limbs_are_one_bone_stands_upright_whatever_is_unset() {
    for unset in ["no slot", "  Head: head\n"] {
        let model = with_avatar(&figurine(), |avatar| avatar.replace(unset, ""));
        assert_eq!((model.report.up.as_str(), model.report.forward.as_str()), ("+Y", "+Z"));
    }
    let mut human = striding(&Rig::human());
    human.swing("Hips", DVec3::X, &[0.0, -90.0, -90.0]);
    let is_kept = |line: &&str| !["Foot", "Toes", "LowerLeg"].iter().any(|slot| line.contains(slot));
    let footless = with_avatar(&human, |avatar| avatar.lines().filter(is_kept).collect::<Vec<_>>().join("\n"));
    assert_eq!(footless.report.up, "+Y");
}

#[test]
fn hips_rest_at_the_top_of_the_legs_where_a_root_on_the_floor_carries_them() {
    assert_eq!(model(&figurine()).report.chip(Slot::Hips).unwrap().bone.as_deref(), Some("torso"));
    for hips in ["Hips: torso", "Hips: root"] {
        let character = convert_model(with_avatar(&figurine(), |avatar| avatar.replace("Hips: torso", hips)));
        assert_near(character.hips_height(), 0.4, 1e-6);
    }
}

#[test]
fn hands_with_no_fingers_that_are_modelled_palms_forward_rest_palms_down() {
    // The first radius is upright and the second is from front to back.
    for (radii, is_flat) in [([0.05, 0.01], true), ([0.01, 0.05], true), ([0.05, 0.05], false)] {
        let scene = fleshed(&Rig::human(), |name| if name.ends_with("Hand") { radii } else { [0.03; 2] });
        let hand: Vec<_> = rested(&convert(&scene)).into_iter().filter(|at| at.x.abs() > 0.73).collect();
        let spread = |of: fn(&DVec3) -> f64| {
            hand.iter().map(of).fold(f64::MIN, f64::max) - hand.iter().map(of).fold(f64::MAX, f64::min)
        };
        assert_near(spread(|at| at.z), 0.1, 0.005);
        assert_near(spread(|at| at.y), if is_flat { 0.02 } else { 0.1 }, 0.005);
    }
}

#[test]
fn a_thumb_shows_which_side_of_a_flat_hand_goes_forward() {
    for thumb in [1.0, -1.0] {
        let mut scene = fleshed(&Rig::human(), |name| if name.ends_with("Hand") { [0.05, 0.01] } else { [0.03; 2] });
        let positions = &mut Arc::make_mut(&mut scene.parts[0].mesh).primitives[0].positions;
        let is_thumb = |at: &&mut [f32; 3]| (at[0].abs() - 0.78).abs() < 0.005 && (at[1] - 1.44) * thumb > 0.049;
        positions.iter_mut().filter(is_thumb).for_each(|at| at[1] += 0.05 * thumb);
        let front =
            rested(&convert(&scene)).into_iter().filter(|at| at.x > 0.73).map(|at| at.z).fold(f64::MIN, f64::max);
        assert_near(front, 0.1, 0.005);
    }
}

#[test]
fn fingers_that_are_bound_in_a_fist_rest_straight() {
    let rig = Rig::human().with_fingers().chain(
        "LeftHandIndex3",
        &["LeftHandIndex4"],
        &[0.885, 0.89].map(|x| [x, 1.44, 0.03]),
    );
    let rig = rig.edit("LeftHandIndex4", |bone| bone.is_weighted = false);
    let character = convert(&striding(
        &[1, 2, 3].iter().fold(rig, |rig, i| rig.bent(&format!("LeftHandIndex{i}"), DVec3::Z, -70.0)),
    ));
    let tip = character.scene.rest_pose().world_from_node[character.scene.id("LeftHandIndex4").0].translation;
    assert!(tip.abs_diff_eq(DVec3::new(0.885, 1.44, 0.03), 1e-6), "{tip}");
}

#[test]
fn knees_above_the_hips_are_a_fault_and_do_not_stretch_the_body() {
    let high = |rig: Rig, knee| rig.edit(knee, |bone| bone.at += DVec3::new(0.0, 0.6, 0.05));
    assert_rests_as_modelled(&misrigged(high(high(Rig::human(), "LeftLeg"), "RightLeg")), "knee is above the hip");
}

#[test]
fn hip_joints_in_the_belly_and_shoulders_in_the_neck_do_not_bend_the_body() {
    let moved =
        |names: &[&str], by: DVec3| names.iter().fold(Rig::human(), |rig, name| rig.edit(name, |bone| bone.at += by));
    assert_rests_as_modelled(&misrigged(moved(&["Hips", "LeftUpLeg", "RightUpLeg"], DVec3::Z * 0.12)), "hip joints");
    assert_rests_as_modelled(&misrigged(moved(&["LeftArm", "RightArm"], DVec3::Y * 0.2)), "shoulder joints");
}

#[test]
fn a_mesh_that_is_bound_in_mid_stride_rests_even_and_on_its_soles() {
    let rig = Rig::human().bent("LeftUpLeg", DVec3::X, -40.0).bent("RightUpLeg", DVec3::X, 30.0).bent(
        "RightLeg",
        DVec3::X,
        50.0,
    );
    let mut scene = fleshed(&rig.bent("Spine2", DVec3::Y, 20.0).bent("Head", DVec3::Y, -15.0), |_| [0.03; 2]);
    scene.swing("LeftArm", DVec3::Z, &[0.0, -30.0]);
    let character = convert(&scene);
    assert!(said(character.warnings(), WarningKind::FaultyRig).contains("bound in a frame"));
    for slot in [Slot::LeftUpperArm, Slot::LeftToes] {
        assert!(
            character.rest(slot).abs_diff_eq(character.rest(slot.mirrored()) * DVec3::new(-1.0, 1.0, 1.0), 0.01),
            "{slot}"
        );
    }
    assert_near(character.rest(Slot::LeftToes).y, 0.03, 0.02);
}

#[test]
fn rest_chooses_the_pose_that_gives_the_body_its_shape() {
    let mut scene = Rig::human().bent("Spine", DVec3::X, 20.0).scene();
    scene.swing("Spine", DVec3::X, &[-20.0, 0.0]);
    scene.rest_at(0.0);
    let lead =
        |rest: &str| convert_model(with_avatar(&scene, |avatar| format!("{avatar}rest: {rest}"))).rest(Slot::Head).z;
    assert_near(lead("nodes"), 0.0, 1e-6);
    assert_near(lead("bind"), 0.5 * 20f64.to_radians().sin(), 1e-6);
    assert_eq!(lead("auto"), lead("bind"));
}

#[test]
fn the_nodes_give_the_lengths_of_the_bones_where_they_give_the_shape() {
    let mut scene = Rig::human().scene();
    let wrist = scene.id("LeftHand");
    scene.nodes[wrist.0].rest.translation.x += 0.02;
    let reach = |rest: &str| {
        convert_model(with_avatar(&scene, |avatar| format!("{avatar}rest: {rest}"))).rest(Slot::LeftHand).x
    };
    assert_near(reach("nodes") - reach("bind"), 0.02, 1e-6);
}
