//! Clothes, props and other things that must come along with the body.

use super::*;
use crate::scene::{Node, Part};

#[test]
fn a_mesh_that_follows_no_bone_is_named_and_makes_the_verdict_weak() {
    let mut scene = striding(&Rig::human());
    assert_eq!(model(&scene).report.verdict, RigVerdict::Green);
    let node = scene.push(Node { name: "Plinth".into(), ..Node::default() });
    let mut mesh = (*scene.parts[0].mesh).clone();
    mesh.primitives[0].influences = Default::default();
    scene.parts.push(Part { node, mesh: mesh.into(), skin: None, morph_weights: Vec::new() });
    let report = model(&scene).report;
    assert!(said(&report.warnings, WarningKind::LeftBehind).starts_with("\"Plinth\" follows no bone"));
    assert_eq!(report.verdict, RigVerdict::Weak);
    assert_eq!(model(&convert(&scene).scene).report.verdict, RigVerdict::Weak, "converting it mends nothing");
    scene.nodes[node.0].parent = Some(scene.id("Head"));
    assert_eq!(model(&scene).report.warnings, []);
}

#[test]
fn a_weapon_that_is_bound_far_from_its_hand_rests_where_the_clips_hold_it() {
    for parent in ["RightHand", "Spine2", ""] {
        let mut scene = striding(&Rig::human().chain(parent, &["Sword"], &[[1.5, 0.05, 0.0], [1.5, 1.0, 0.0]]));
        let (sword, hand) = (scene.id("Sword"), scene.id("RightHand"));
        let held = |time: f64| {
            let world = scene.pose(&scene.clips[0], time).world_from_node;
            let above = world[scene.node(sword).parent.unwrap().0];
            Trs::from_affine(&(above.inverse() * world[hand.0] * DAffine3::from_translation(DVec3::NEG_X * 0.08)))
        };
        let keys: Vec<_> = scene.clips[0].moments(61).map(held).collect();
        scene.key("Sword", |tracks| {
            tracks.translation = Some(track(keys.iter().map(|key| key.translation)));
            tracks.rotation = Some(track(keys.iter().map(|key| key.rotation)));
        });
        let character = convert(&scene);
        let rest = character.scene.node(character.scene.id("Sword")).rest.translation;
        assert_eq!(parent_name(&character, "Sword"), "RightHand");
        assert!(rest.abs_diff_eq(DVec3::NEG_X * 0.08, 0.005), "{rest}");
    }
}

#[test]
fn clothes_on_a_second_copy_of_the_skeleton_move_with_the_body() {
    for clothes in [Rig::human(), Rig::human().without(&["Leg", "Foot", "ToeBase", "Hand", "Head", "Neck"])] {
        let mut scene = striding(&Rig::human());
        scene.append(clothes.renamed(|name| format!("{name}.001")).scene());
        let character = model(&scene).convert().unwrap();
        assert!(character.warnings().iter().all(|warning| !warning.lowers_the_verdict()), "{:?}", character.warnings());
        assert_eq!(character.scene.find("Hips.001"), None);
        let played = character.scene.vertices(&character.scene.pose(&character.scene.clips[0], 0.25));
        let (body, clothes) = played.split_at(scene.parts[0].mesh.vertices());
        let on_the_body = clothes.iter().filter(|at| body.iter().any(|other| other.distance(**at) < 1e-4)).count();
        assert!(on_the_body * 10 > clothes.len() * 7, "{on_the_body} of {}", clothes.len());
    }
}

#[test]
fn a_breast_bone_of_a_flat_rig_follows_the_chest_and_a_pad_its_shoulder() {
    let rig = Rig::human().chain("", &["Breast"], &[[0.1, 1.36, 0.05], [0.1, 1.38, 0.18]]).chain(
        "",
        &["Pad"],
        &[[0.09, 1.47, 0.0], [0.14, 1.5, 0.0]],
    );
    let character = convert(&striding(&rig));
    assert_eq!(["Breast", "Pad"].map(|name| parent_name(&character, name)), ["Chest", "LeftShoulder"]);
}

#[test]
fn a_vehicle_on_a_loose_bone_does_not_swing_with_a_leg() {
    let kart = Rig::human().chain("", &["Kart"], &[[0.1, 0.4, -0.8], [0.1, 0.4, 0.9]]);
    assert_eq!(parent_name(&convert(&striding(&kart)), "Kart"), "Hips");
}

#[test]
fn a_second_skeleton_that_a_clip_moves_on_its_own_is_no_copy() {
    for moved in ["Head.001", "Armature.001"] {
        let (mut scene, mut other) = (Rig::human().scene(), Rig::human().scene());
        other.nodes.iter_mut().for_each(|node| node.name += ".001");
        scene.append(other);
        scene.swing(moved, DVec3::Y, &[0.0, 30.0]);
        assert!(said(convert(&scene).warnings(), WarningKind::WeakGuess).contains("2 skeletons"));
    }
}
