//! Parts, skins, props and morph targets.

use super::*;
use crate::scene::{Influences, Mesh, MorphTarget, MorphTrack, Node, Part, Primitive, Skin};
use std::sync::Arc;

fn triangle(at: DVec3, influences: Influences) -> Arc<Mesh> {
    let positions = DVec3::AXES.map(|axis| (at + axis * 0.1).as_vec3().into()).to_vec();
    Arc::new(Mesh {
        primitives: vec![Primitive { positions, indices: vec![0, 1, 2], influences, ..Primitive::default() }],
        ..Mesh::default()
    })
}

fn add_prop(scene: &mut Scene, name: &str, bone: &str, rest: Trs) {
    let node = scene.push(Node { name: name.into(), parent: Some(scene.id(bone)), rest, ..Node::default() });
    scene.parts.push(Part {
        node,
        mesh: triangle(DVec3::ZERO, Influences::default()),
        skin: None,
        morph_weights: Vec::new(),
    });
}

/// A triangle that follows the last of `bones`, in a mesh space of its own.
fn add_skinned(scene: &mut Scene, bones: &[&str], world_from_mesh: DAffine3) {
    let (joints, rest): (Vec<_>, _) =
        (bones.iter().map(|bone| scene.id(bone)).collect(), scene.rest_pose().world_from_node);
    scene.skins.push(Skin {
        joint_from_mesh: joints.iter().map(|joint| rest[joint.0].inverse() * world_from_mesh).collect(),
        joints,
    });
    let node = scene.push(Node { name: "Hat".into(), rest: Trs::from_affine(&world_from_mesh), ..Node::default() });
    let mesh = triangle(DVec3::ZERO, Influences::rigid(bones.len() as u16 - 1, 3));
    scene.parts.push(Part { node, mesh, skin: Some(scene.skins.len() - 1), morph_weights: Vec::new() });
}

#[test]
fn two_parts_in_different_spaces_share_one_skin() {
    let mut scene = striding(&Rig::human());
    add_skinned(
        &mut scene,
        &["Head"],
        DAffine3::from_scale_rotation_translation(DVec3::splat(0.5), DQuat::from_rotation_x(1.0), DVec3::Y * 1.7),
    );
    let character = convert(&scene);
    assert_eq!((character.scene.skins.len(), character.scene.parts.len()), (1, 2));
    assert_eq!(character.scene.nodes.len(), plain().scene.nodes.len() + 1);
}

#[test]
fn a_bone_that_two_parts_bind_in_different_poses_keeps_both_bindings() {
    let mut scene = striding(&Rig::human());
    add_skinned(&mut scene, &["Head", "LeftHand"], DAffine3::from_translation(DVec3::new(0.7, 1.4, 0.0)));
    scene.skins[1].joint_from_mesh[1] *= DAffine3::from_rotation_z(0.5);
    Arc::make_mut(&mut scene.parts[1].mesh).primitives[0].influences.joints = vec![0, 0, 1];
    assert_eq!(parent_name(&convert(&scene), "LeftHand_bind"), "LeftHand");
}

#[test]
fn a_part_with_bones_of_its_own_loses_no_weight() {
    let rig = Rig::human()
        .chain("Head", &["Plume"], &[[0.0, 1.8, 0.0], [0.0, 1.9, 0.0]])
        .edit("Plume", |bone| bone.is_weighted = false);
    let mut scene = striding(&rig);
    scene.skins[0].joints.pop();
    scene.skins[0].joint_from_mesh.pop();
    add_skinned(&mut scene, &["Plume"], DAffine3::from_translation(DVec3::Y * 1.8));
    scene.swing("Plume", DVec3::X, &[0.0, 50.0]);
    let scene = convert(&scene).scene;
    let joint = scene.parts[1].mesh.primitives[0].influences.joints[0];
    assert_eq!(scene.node(scene.skins[0].joints[usize::from(joint)]).name, "Plume");
}

#[test]
fn a_rigid_prop_in_a_rig_scaled_100x_stays_where_it_was_and_loses_the_scale() {
    let mut scene = striding(&Rig::human().in_a_pose());
    add_prop(
        &mut scene,
        "Sword",
        "RightHand",
        Trs { translation: DVec3::Z * 0.1, rotation: DQuat::from_rotation_x(1.0), scale: DVec3::new(1.0, 6.0, -1.0) },
    );
    scene.nodes[0].rest.scale = DVec3::splat(100.0);
    let character = convert(&scene);
    assert_eq!(parent_name(&character, "Sword"), "RightHand");
    assert_eq!(character.scene.node(character.scene.id("Sword")).rest.scale, DVec3::ONE);
    assert_near(character.height(), 1.8, 1e-5);
}

#[test]
fn a_prop_hidden_by_scale_0_stays_hidden_until_a_clip_shows_it() {
    let mut scene = striding(&Rig::human());
    add_prop(&mut scene, "Mug", "LeftHand", Trs { scale: DVec3::ZERO, ..Trs::IDENTITY });
    scene.key("Mug", |tracks| tracks.scale = Some(track([DVec3::ZERO, DVec3::ZERO, DVec3::ONE])));
    let character = convert(&scene);
    assert_eq!(character.scene.node(character.scene.id("Mug")).rest.scale, DVec3::ZERO);
    assert_eq!([0.25, 1.0].map(|time| world(&character, "Mug", time).matrix3.determinant().round()), [0.0, 1.0]);
}

#[test]
fn morph_offsets_are_rescaled_with_the_mesh_and_keep_their_clip() {
    let mut scene = striding(&Rig::human());
    let mesh = Arc::make_mut(&mut scene.parts[0].mesh);
    mesh.morph_names = vec!["Puff".into()];
    let positions = vec![[0.0, 0.0, 0.05]; mesh.vertices()];
    mesh.primitives[0].targets = vec![MorphTarget { positions, ..MorphTarget::default() }];
    scene.parts[0].morph_weights = vec![0.0];
    scene.clips[0].morphs = vec![MorphTrack { node: scene.parts[0].node, weights: track([vec![0.0], vec![1.0]]) }];
    scene.nodes[0].rest.scale = DVec3::splat(100.0);
    let scene = convert(&scene).scene;
    assert_near(scene.parts[0].mesh.primitives[0].targets[0].positions[0][2].into(), 0.05, 1e-6);
    assert_eq!(scene.node(scene.clips[0].morphs[0].node).name, "Body");
}

#[test]
fn more_than_four_weights_are_capped_with_their_cost_in_millimetres() {
    let mut scene = striding(&Rig::human());
    let bones = ["Hips", "Spine", "Spine1", "Neck", "Head", "LeftHand"];
    add_skinned(&mut scene, &bones, DAffine3::from_translation(DVec3::Y));
    let weights = [3.0, 2.0, 2.0, 1.0, 0.5, 0.5].repeat(3);
    Arc::make_mut(&mut scene.parts[1].mesh).primitives[0].influences =
        Influences { width: 6, joints: [0, 1, 2, 3, 4, 5].repeat(3), weights };
    let all = convert(&scene);
    let capped = model_with(&scene, None, &Options::default()).convert().unwrap();
    let kept = &capped.scene.parts[1].mesh.primitives[0].influences.weights;
    assert!(kept.iter().zip([0.375, 0.25, 0.25, 0.125].repeat(3)).all(|(is, wanted)| (is - wanted).abs() < 1e-6));
    let message = said(capped.warnings(), WarningKind::Weights);
    let reported: f64 = message.split("up to ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert_near(reported / (1000.0 * drift(&all.scene, &DAffine3::IDENTITY, &capped.scene)), 1.0, 0.1);
}

#[test]
fn a_vertex_with_no_weight_gets_a_joint_and_a_warning() {
    let mut scene = striding(&Rig::human());
    Arc::make_mut(&mut scene.parts[0].mesh).primitives[0].influences.weights[..2].fill(0.0);
    let character = convert(&scene);
    assert_eq!(character.scene.parts[0].mesh.primitives[0].influences.of(0).map(|weight| weight.1).sum::<f64>(), 1.0);
    assert!(said(character.warnings(), WarningKind::Unweighted).contains("Body"));
}

#[test]
fn other_names_reach_the_file_and_stay_distinct() {
    let character = convert(&striding(&Rig::human().chain("Head", &["pelvis"], &[[0.0, 1.6, 0.1], [0.0, 1.6, 0.2]])));
    let named = crate::Names::open("unreal").unwrap().apply(&character.scene, &character.joints);
    let name = |node: &str| named.node(character.scene.id(node)).name.as_str();
    assert_eq!(["Root", "Hips", "LeftLowerArm", "pelvis"].map(name), ["root", "pelvis", "lowerarm_l", "pelvis_1"]);
    for names in ["mixamo", "vrm", "Blender"] {
        assert_ne!(crate::Names::open(names).unwrap(), crate::Names::default());
    }
}

#[test]
fn a_hat_on_the_control_that_holds_the_head_follows_the_head() {
    let mut rig = Rig::human().edit("Head", |bone| bone.parent = "Holder".into());
    let holder = Rig::default()
        .chain("", &["Holder"], &[[0.0, 1.7, -0.3], [0.0, 1.8, -0.3]])
        .edit("Holder", |bone| bone.is_weighted = false);
    rig.bones.splice(..0, holder.bones);
    let mut scene = striding(&rig);
    add_prop(&mut scene, "Hat", "Holder", Trs::at(DVec3::Z * 0.3));
    let character = convert(&scene);
    assert_eq!(["Hat", "Holder"].map(|name| parent_name(&character, name)), ["Holder", "Head"]);
}
