use super::*;
use crate::Options;
use crate::scene::Scene;
use crate::scene::{self, NodeId, Trs};
use glam::DQuat;
use glam::DVec3;
use std::f64::consts::{FRAC_PI_2, PI};
use std::path::Path;

fn sample(name: &str) -> Scene {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name);
    crate::testing::load(&path).unwrap().scene
}

fn scout() -> Scene {
    sample("characters/scout.fbx")
}

fn inspect_with(scene: Scene, options: &Options) -> Inspection {
    Inspection::of(&crate::testing::model_with(&scene, None, options))
}

/// Asserts that this is the one finding, and says whether it is a fault.
#[track_caller]
fn finds(scene: Scene, kind: FindingKind, problem: &str, cure: &str) -> bool {
    let findings = inspect_with(scene, &Options::default()).findings;
    let [finding] = &findings[..] else { panic!("{findings:#?}") };
    assert!(finding.kind == kind && finding.problem.contains(problem) && finding.cure.contains(cure), "{finding:#?}");
    finding.is_fault
}

fn with_tops(mut scene: Scene, change: impl Fn(&mut Trs)) -> Scene {
    scene.nodes.iter_mut().filter(|node| node.parent.is_none()).for_each(|node| change(&mut node.rest));
    scene
}

fn add_bone(scene: &mut Scene, name: &str, parent: &str) -> NodeId {
    let (parent, rest) = (scene.find(parent), Trs::at(DVec3::Y * 0.01));
    scene.push(scene::Node { name: name.into(), parent, rest, is_bone: true, extras: None })
}

#[test]
fn a_clean_export_has_no_finding_whatever_height_is_asked_for() {
    for height in [None, Some(0.5)] {
        let inspection = inspect_with(scout(), &Options { height, ..Options::default() });
        assert!(inspection.findings.is_empty() && inspection.found == inspection.declared, "{inspection:#?}");
        assert!((inspection.size[1] / height.unwrap_or(1.7) - 1.0).abs() < 0.05);
    }
}

#[test]
fn a_wrong_unit_is_told_as_a_factor() {
    for (unit, problem) in [(1.0, "100x too large"), (1e-4, "100x too small")] {
        let mut scene = scout();
        scene.header.metres_per_unit = Some(unit);
        assert!(finds(scene, FindingKind::Size, problem, "Apply Scalings: FBX All"));
    }
}

#[test]
fn each_way_of_lying_has_its_words_and_each_format_its_setting() {
    let turned = |scene, rotation: DQuat| with_tops(scene, |top| top.rotation = rotation * top.rotation);
    for (rotation, problem) in [
        (DQuat::from_rotation_x(-FRAC_PI_2), "on its back"),
        (DQuat::from_rotation_x(FRAC_PI_2), "on its face"),
        (DQuat::from_rotation_z(FRAC_PI_2), "on its side"),
        (DQuat::from_rotation_x(PI), "upside down"),
    ] {
        assert!(finds(turned(scout(), rotation), FindingKind::Up, problem, "Up: Y Up"));
    }
    let mut as_gltf = turned(scout(), DQuat::from_rotation_x(PI));
    as_gltf.header.format = "glTF".into();
    assert!(finds(as_gltf, FindingKind::Up, "upside down", "+Y Up on"));
    assert!(!finds(turned(scout(), DQuat::from_rotation_y(PI)), FindingKind::Forward, "faces -Z", "-Z Forward"));
}

#[test]
fn a_still_take_is_a_fault_alone_and_a_note_beside_one_that_moves() {
    let still = |name: &str, duration| scene::Clip { name: name.into(), duration, ..scene::Clip::default() };
    let mut scene = scout();
    scene.clips.extend([still("Take 001", 3.3), still("Stand", 0.03), still("0_T-Pose", 1.0), still("Aim", 1.0)]);
    assert!(!finds(scene.clone(), FindingKind::NoMotion, "the take \"Aim\" has", "Key All Bones on"));
    scene.clips.retain(|clip| clip.nodes.is_empty());
    assert!(finds(scene, FindingKind::NoMotion, "\"Aim\"", "NLA Strips off"));
}

#[test]
fn a_take_that_plays_the_body_at_another_unit_is_a_fault_and_one_that_grows_it_is_none() {
    let scaled = |from: f64| {
        let mut scene = scout();
        let (armature, clip) = (scene.find("Armature").unwrap(), scene.clips[0].clone());
        let keys = [(0.0, from), (clip.duration, 100.0)].map(|(time, by)| (time, scene.node(armature).rest.scale * by));
        let mut take = scene::Clip { name: "Death".into(), ..clip };
        take.nodes.retain(|tracks| tracks.node != armature);
        let scale = Some(keys.into_iter().collect());
        take.nodes.insert(0, scene::NodeTracks { scale, ..scene::NodeTracks::new(armature) });
        scene.clips.push(take);
        scene
    };
    assert!(finds(scaled(100.0), FindingKind::ScaledTake, "100 times its own size in \"Death\"", "scale keys"));
    assert!(inspect_with(scaled(1.0), &Options::default()).findings.is_empty());
}

#[test]
fn blenders_leaf_bones_and_a_rigs_controls_are_notes() {
    let mut leafy = scout();
    add_bone(&mut leafy, "mixamorig:Head_end", "mixamorig:Head");
    assert!(!finds(leafy, FindingKind::LeafBones, "1 leaf bone", "Add Leaf Bones off"));
    let mut full = sample("characters/knight.glb");
    for name in ["MCH-foot_roll.L", "hand_ik.L"] {
        add_bone(&mut full, name, "DEF-spine");
    }
    assert!(!finds(full, FindingKind::ControlBones, "\"hand_ik.L\"", "Deformation Bones Only"));
}

#[test]
fn a_size_that_is_right_only_through_a_scaled_armature_is_a_note() {
    let mut scene = with_tops(scout(), |top| top.scale *= 100.0);
    scene.header.metres_per_unit = Some(1e-4);
    assert!(!finds(scene, FindingKind::ScaledArmature, "\"Armature\" has a scale of 100", "FBX All"));
}

#[test]
fn a_mesh_that_follows_no_bone_is_a_fault_and_a_prop_is_none() {
    let mut scene = scout();
    scene.parts = sample("props/sword.glb").parts;
    (scene.parts[0].node, scene.materials) = (scene.push(scene::Node::default()), sample("props/sword.glb").materials);
    assert!(finds(scene, FindingKind::NoSkin, "no mesh follows a bone", "Automatic Weights"));
    let prop = inspect_with(sample("props/sword.glb"), &Options::default());
    assert!(!prop.report.humanoid && prop.findings.is_empty() && prop.parts[0].influences == 0);
}

#[test]
fn nodes_are_listed_depth_first_with_their_slots_and_all_of_the_weight() {
    let mut scene = scout();
    add_bone(&mut scene, "tail", "mixamorig:Spine");
    let nodes = inspect_with(scene, &Options::default()).nodes;
    let place = |name: &str| nodes.iter().position(|node| node.name == name).unwrap();
    let above = |index: usize| std::iter::successors(Some(index), |&index| nodes[index].parent);
    let (spine, tail) = (place("mixamorig:Spine"), place("tail"));
    assert!((spine..=tail).all(|index| above(index).any(|node| node == spine)));
    assert_eq!(nodes[spine].slots, [crate::Slot::Spine]);
    assert!((nodes.iter().map(|node| node.weight).sum::<f64>() - 1.0).abs() < 1e-6);
}
