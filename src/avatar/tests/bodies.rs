//! Which bodies are humanoids, and which way they face.

use super::*;
use crate::scene::{Axis, Scene};

/// A level back from the hips at z = 0 to the head, with the hind legs under it.
fn beast() -> Rig {
    let trunk = [[0.0, 0.6, 0.0], [0.0, 0.6, 0.3], [0.0, 0.62, 0.6], [0.0, 0.8, 0.8], [0.0, 0.8, 1.0]];
    let rig = Rig::default().chain("", &["Hips", "Spine", "Chest", "Head"], &trunk);
    let leg = [[0.1, 0.55, 0.0], [0.1, 0.3, -0.15], [0.1, 0.08, -0.4], [0.1, 0.03, -0.35]];
    both(rig, "Hips", &["#UpLeg", "#Leg", "#Foot"], &leg)
}

/// It is refused, with names and without, and keeps the unit and axes that its file declares.
#[track_caller]
fn assert_refused(rig: Rig, words: &str) {
    let warnings = model(&nameless(rig.clone()).scene()).report.warnings;
    assert!(said(&warnings, WarningKind::NotHumanoid).contains(words), "{warnings:?}");
    assert_as_declared(&rig.scene());
}

#[track_caller]
fn assert_as_declared(scene: &Scene) {
    let model = model(scene);
    let found = model.placement().found;
    assert_eq!((model.report.humanoid, model.report.verdict), (false, RigVerdict::Red));
    assert_eq!((found.metres_per_unit, found.up, found.forward), (1.0, Axis::PosY, Axis::PosZ));
}

#[test]
fn a_dog_with_its_hind_legs_stretched_back_and_a_dinosaur_are_no_humanoids() {
    let fore = [0.55, 0.3, 0.08, 0.03].map(|y| [0.1, y, 0.6]);
    assert_refused(both(beast(), "Chest", &["#Arm", "#ForeArm", "#Hand"], &fore), "leans");
    let claws = [[0.1, 0.55, 0.6], [0.12, 0.48, 0.62], [0.12, 0.46, 0.7], [0.12, 0.44, 0.75]];
    let tailed = beast().chain("Hips", &["Tail1", "Tail2"], &[-0.1, -0.6, -1.1].map(|z| [0.0, 0.62, z]));
    assert_refused(both(tailed, "Chest", &["#Arm", "#ForeArm", "#Hand"], &claws), "not a humanoid");
}

#[test]
fn a_spider_and_a_turret_on_four_legs_are_no_humanoids() {
    let on_legs = |top: [f64; 3], places: &[f64]| {
        let body =
            Rig::default().chain("", &["Body", "Top"], &[[0.0, 0.3, 0.0], top, [top[0], 2.0 * top[1], 2.0 * top[2]]]);
        places.iter().enumerate().fold(body, |rig, (pair, &z)| {
            let names = [1, 2, 3].map(|joint| format!("#Limb{pair}_{joint}"));
            let points = [[0.1, 0.3, z], [0.35, 0.45, 2.0 * z], [0.6, 0.2, 3.0 * z], [0.7, 0.03, 3.5 * z]];
            both(rig, "Body", &names.each_ref().map(String::as_str), &points)
        })
    };
    assert_refused(on_legs([0.0, 0.2, 0.25], &[0.15, 0.05, -0.05, -0.15]), "not a humanoid");
    assert_refused(on_legs([0.0, 0.5, 0.0], &[0.12, -0.12]), "not a humanoid");
}

#[test]
fn wings_are_no_arms_but_a_humanoid_may_have_both() {
    let wing = [[0.05, 1.4, -0.1], [0.5, 1.6, -0.2], [1.0, 1.6, -0.2], [1.5, 1.5, -0.2]];
    let winged = |rig: Rig| both(rig, "Spine2", &["#Wing1", "#Wing2", "#Wing3"], &wing).scene();
    assert_as_declared(&winged(Rig::human().without(&["Shoulder", "Arm", "Hand"])));
    assert_eq!(left_half(&model(&winged(Rig::human()))), left_half(&model(&Rig::human().scene())));
}

#[test]
fn plain_nodes_that_no_clip_moves_are_no_skeleton_however_they_lie() {
    let mut scene = nameless(Rig::human()).bare();
    scene.nodes.iter_mut().for_each(|node| node.is_bone = false);
    scene.nodes[0].rest.scale = DVec3::splat(30.0);
    assert_as_declared(&scene);
    scene.swing("b7", DVec3::Z, &[0.0, -40.0]);
    assert!(model(&scene).report.humanoid);
}

#[test]
fn a_humanoid_that_is_saved_in_a_crouch_is_a_humanoid() {
    let legs = SIDES.iter().fold(Rig::human(), |rig, (side, _)| {
        let bends = [("UpLeg", -95.0), ("Leg", 100.0), ("Foot", -5.0)];
        bends.iter().fold(rig, |rig, (part, degrees)| rig.bent(&format!("{side}{part}"), DVec3::X, *degrees))
    });
    let rig = legs.bent("Spine", DVec3::X, 35.0);
    let named = model(&rig.scene());
    assert_eq!(left_half(&named), left_half(&model(&Rig::human().scene())));
    assert_eq!(model(&nameless(rig).scene()).map, named.map);
}

#[test]
fn with_no_foot_bones_the_boots_show_that_the_names_are_the_wrong_way_round() {
    let swapped = |name: &str| {
        if name.starts_with("Left") { name.replace("Left", "Right") } else { name.replace("Right", "Left") }
    };
    let rig = Rig::human().without(&["ToeBase", "Foot"]).renamed(swapped);
    let rig = ["LeftLeg", "RightLeg"].iter().fold(rig, |rig, shin| rig.edit(shin, |bone| bone.tip.z = 0.0));
    let mut scene = rig.scene();
    assert_eq!(model(&scene).report.forward, "-Z", "with nothing else to go by, the names decide");
    let positions = &mut std::sync::Arc::make_mut(&mut scene.parts[0].mesh).primitives[0].positions;
    positions.iter_mut().filter(|at| at[1] < 0.1 && at[2] > 0.0).for_each(|toe| toe[2] = 0.15);
    let by_name = "slots: {Hips: Hips, LeftUpperArm: LeftArm, RightUpperArm: RightArm, LeftUpperLeg: LeftUpLeg, RightUpperLeg: RightUpLeg}";
    assert_eq!(model_with(&scene, Some(by_name), &Options::default()).report.verdict, RigVerdict::Weak);
    let model = model(&scene);
    assert_eq!((model.report.forward.as_str(), bone(&model, Slot::LeftUpperArm)), ("+Z", "RightArm"));
    assert!(said(&model.report.warnings, WarningKind::FaultyRig).contains("named left"));
}

#[test]
fn a_centaur_is_in_doubt_whatever_its_names() {
    let rig = Rig::human().chain("Hips", &["Barrel", "Croup"], &[-0.1, -0.8, -0.9].map(|z| [0.0, 0.98, z]));
    let hind = both(rig, "Croup", &["#Haunch", "#Gaskin", "#Cannon"], &[0.92, 0.5, 0.2, 0.03].map(|y| [0.1, y, -0.8]));
    assert!(said(&model(&hind.scene()).report.warnings, WarningKind::WeakGuess).contains("more than two legs"));
}
