//! Which bone each slot gets.

use super::*;

const RIGIFY: &str = "spine spine.001 spine.002 spine.003 spine.004 spine.006 shoulder.# upper_arm.# forearm.# hand.# thigh.# shin.# foot.# toe.#";

#[test]
fn a_spine_that_counts_down_or_up_is_ordered_by_its_hierarchy() {
    for order in [["Spine02", "Spine01", "Spine"], ["Spine", "Spine01", "Spine02"]] {
        let rig = Rig::human().renamed(|name| {
            ["Spine", "Spine1", "Spine2"].iter().position(|old| *old == name).map_or(name, |i| order[i]).into()
        });
        let model = model(&rig.scene());
        assert_eq!([bone(&model, Slot::Spine), bone(&model, Slot::Chest)], [order[0], order[2]]);
    }
}

#[test]
fn rigifys_deform_bones_win_over_the_bones_that_mirror_them() {
    let mut rig = named(RIGIFY).renamed(|name| format!("ORG-{name}"));
    for mut deform in rig.bones.clone() {
        (deform.parent, deform.name) = (deform.name.clone(), deform.name.replace("ORG", "DEF"));
        rig.bone(&deform.parent).is_weighted = false;
        rig.bones.push(deform);
    }
    let model = model(&rig.scene());
    assert_eq!(model.report.rig, "rigify");
    let wanted = RIGIFY
        .replace(" spine.002", "")
        .replace('#', "L")
        .split(' ')
        .map(|name| format!("DEF-{name}"))
        .collect::<Vec<_>>();
    assert_eq!(left_half(&model), wanted.join(" "));
    let character = convert_model(model);
    assert!(character.scene.nodes.iter().all(|node| !node.name.starts_with("ORG-")));
    assert!(said(character.warnings(), WarningKind::Dropped).contains("22 control bones"));
}

#[test]
fn a_bone_moves_vertices_through_its_twist_children() {
    let rig = Rig::human().edit("LeftForeArm", |bone| bone.is_weighted = false);
    let rig = rig.chain(
        "LeftForeArm",
        &["LeftForeArmTwist01", "LeftForeArmTwist02"],
        &[0.46, 0.59, 0.72].map(|x| [x, 1.44, 0.0]),
    );
    assert_eq!(bone(&model(&rig.scene()), Slot::LeftLowerArm), "LeftForeArm");
}

#[test]
fn auto_rig_pro_is_mapped_with_its_deform_bones_or_its_controls() {
    let game = "root.x spine_01.x spine_02.x spine_03.x neck.x head.x shoulder.# arm_stretch.# forearm_stretch.# hand.# thigh_stretch.# leg_stretch.# foot.# toes_01.#";
    let controls = "c_root.x c_spine_01.x c_spine_02.x c_spine_03.x c_neck.x c_head.x c_shoulder.# c_arm_fk.# c_forearm_fk.# c_hand_fk.# c_thigh_fk.# c_leg_fk.# c_foot_fk.# c_toes_fk.#";
    for names in [game, controls] {
        let model = model(&named(names).renamed(str::to_lowercase).scene());
        let wanted: Vec<_> = names.split(' ').filter(|name| !name.contains("_02")).collect();
        assert_eq!(
            (model.report.rig.as_str(), left_half(&model)),
            ("auto-rig-pro", wanted.join(" ").replace('#', "l"))
        );
    }
}

#[test]
fn a_prefix_that_starts_like_a_side_does_not_eat_it() {
    let model = model(
        &Rig::human()
            .renamed(|name| if name.starts_with("Right") { name.into() } else { format!("rig{name}") })
            .scene(),
    );
    assert_eq!([bone(&model, Slot::LeftUpperArm), bone(&model, Slot::RightUpperArm)], ["rigLeftArm", "RightArm"]);
}

#[test]
fn feet_off_the_root_and_thighs_off_the_spine_are_valid() {
    let wanted = left_half(&model(&Rig::human().scene()));
    for (part, parent) in [("Foot", ""), ("UpLeg", "Spine")] {
        let rig = ["Left", "Right"]
            .iter()
            .fold(Rig::human(), |rig, side| rig.edit(&format!("{side}{part}"), |bone| bone.parent = parent.into()));
        let model = model(&rig.scene());
        assert_eq!(left_half(&model), wanted);
        assert!(!model.report.needs_person());
    }
}

#[test]
fn structure_outranks_a_name() {
    let names = "Root_M Spine1_M Spine2_M Chest_M NeckTwist01 Head_M Scapula_# Shoulder_# Elbow_# Wrist_# Hip_# Knee_# Ankle_# Toes_#";
    assert_eq!(left_half(&model(&named(names).scene())), names.replace(" Spine2_M", "").replace('#', "L"));
}

#[test]
fn names_in_another_language_or_none_are_mapped_by_structure() {
    let names = "bassin dos1 dos2 dos3 cou tete epaule# bras# avantbras# main# cuisse# mollet# pied# orteils#";
    let model = model(&named(names).bent("brasL", DVec3::Z, -45.0).bent("brasR", DVec3::Z, 45.0).scene());
    assert_eq!(left_half(&model), names.replace(" dos2", "").replace('#', "L"));
    assert!(model.report.slots[6].reason.contains("upper limbs"));
}

#[test]
fn sides_that_are_named_wrongly_are_mapped_by_place() {
    let swapped = |name: &str| {
        if name.starts_with("Left") { name.replace("Left", "Right") } else { name.replace("Right", "Left") }
    };
    let model = model(&Rig::human().renamed(swapped).scene());
    assert_eq!(bone(&model, Slot::LeftHand), "RightHand");
    assert!(said(&model.report.warnings, WarningKind::FaultyRig).contains("named left"));
}

#[test]
fn a_body_on_all_fours_is_no_humanoid_whatever_its_names() {
    let rig =
        Rig::human().bent("LeftArm", DVec3::Y, -90.0).bent("RightArm", DVec3::Y, 90.0).bent("Spine", DVec3::X, 88.0);
    let (scene, fox) = (rig.scene(), model(&rig.scene()));
    assert!(said(&fox.report.warnings, WarningKind::NotHumanoid).contains("--keep-skeleton"));
    assert_eq!(fox.convert().unwrap_err().kind(), crate::ErrorKind::Rig);
    let by_hand = "slots: {Hips: Hips, Head: Head, LeftUpperLeg: LeftUpLeg, RightUpperLeg: RightUpLeg}";
    assert!(convert_model(model_with(&scene, Some(by_hand), &Options::default())).is_mapped(Slot::Head));
}

#[test]
fn a_machine_and_a_static_mesh_are_no_humanoids() {
    let crane = Rig::default().chain(
        "",
        &["Base", "Arm", "ForeArm", "Hand"],
        &[0.0, 0.5, 1.0, 1.4, 1.6].map(|y| [0.0, y, 0.0]),
    );
    let mut statue = Rig::human().scene();
    (statue.nodes, statue.skins, statue.parts[0].skin, statue.parts[0].node) =
        (statue.nodes[..1].to_vec(), Vec::new(), None, crate::scene::NodeId(0));
    assert!([crane.scene(), statue].iter().all(|scene| !model(scene).report.humanoid));
}

#[test]
fn fingers_eyes_and_jaw_are_extra_slots() {
    let face = [("LeftEye", 0.03), ("RightEye", -0.03), ("Jaw", 0.0)];
    let rig = face.iter().fold(Rig::human().with_fingers(), |rig, &(name, x)| {
        rig.chain("Head", &[name], &[[x, 1.65, 0.06], [x, 1.65, 0.08]])
    });
    let model = model(&rig.scene());
    assert_eq!(model.report.extras.len(), 33);
    assert_eq!(
        [Slot::LeftThumbMetacarpal, Slot::RightLittleDistal].map(|slot| bone(&model, slot)),
        ["LeftHandThumb1", "RightHandPinky3"]
    );
}

#[test]
fn a_vrms_own_map_and_a_users_profile_come_before_any_guess() {
    let mut scene = Rig::human().scene();
    let folder = tempfile::tempdir().unwrap();
    let profile = folder.path().join("studio.yaml");
    std::fs::write(&profile, "slots:\n  Chest: Spine1\n").unwrap();
    let profiled = model_with(&scene, None, &Options { profiles: vec![profile], ..Options::default() });
    assert_eq!((profiled.report.rig.as_str(), bone(&profiled, Slot::Chest)), ("studio", "Spine1"));
    scene.header.humanoid = vec![("hips".into(), scene.id("Hips")), ("head".into(), scene.id("Neck"))];
    assert_eq!(bone(&model(&scene), Slot::Head), "Neck");
}

#[test]
fn a_partial_profile_leaves_the_other_slots_to_the_built_in_one() {
    let folder = tempfile::tempdir().unwrap();
    let with = |text: &str| {
        std::fs::write(folder.path().join("studio.yaml"), text).unwrap();
        model_with(
            &named(RIGIFY).scene(),
            None,
            &Options { profiles: vec![folder.path().join("studio.yaml")], ..Options::default() },
        )
    };
    let model = with("slots: {Chest: spine.002}");
    assert_eq!(
        [Slot::Hips, Slot::Chest, Slot::Head].map(|slot| bone(&model, slot)),
        ["spine", "spine.002", "spine.006"]
    );
    assert!(said(&with("slots: {Chest: Chset}").report.warnings, WarningKind::Ignored).contains("names none"));
}

#[test]
fn a_negative_scale_swaps_the_sides_and_not_the_front() {
    let mut scene = Rig::human().without(&["ToeBase", "Foot"]).scene();
    scene.nodes[0].rest.scale.x = -1.0;
    let model = model(&scene);
    assert_eq!((bone(&model, Slot::LeftHand), model.report.forward.as_str()), ("RightHand", "+Z"));
}

#[test]
fn of_two_characters_one_is_mapped_and_the_other_is_named_and_left_alone() {
    let (mut scene, mut other) = (Rig::human().scene(), Rig::human().renamed(|name| format!("b:{name}")).scene());
    other.nodes[0].rest.translation.x = 1.0;
    scene.append(other);
    assert_eq!(left_half(&model(&scene)), left_half(&model(&Rig::human().scene())));
    let character = convert(&scene);
    assert!(said(character.warnings(), WarningKind::WeakGuess).contains("b:Hips"));
    assert_eq!(character.scene.node(character.scene.id("b:Hips")).parent, Some(crate::Character::ROOT));
}
