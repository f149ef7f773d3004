//! Limbs with more bones than slots, with fewer, and with names that mislead.

use super::*;

fn left_arm(model: &Model) -> [&str; 4] {
    crate::avatar::Side::Left.arm().map(|slot| bone(model, slot))
}

fn left_middle_finger(model: &Model) -> [&str; 3] {
    crate::avatar::Side::Left.fingers()[2].map(|slot| bone(model, slot))
}

#[test]
fn fingers_off_the_forearm_leave_the_hand_unset_and_still_map() {
    let rig = Rig::human().with_fingers().without(&["Hand"]);
    let named = model(&rig.scene());
    assert_eq!(left_arm(&named), ["LeftShoulder", "LeftArm", "LeftForeArm", "-"]);
    assert_eq!((named.report.extras.len(), named.report.verdict), (30, RigVerdict::Green));
    assert_eq!(model(&nameless(rig).scene()).map, named.map);
    let drooping = convert(&Rig::human().with_fingers().without(&["Hand"]).bent("LeftArm", DVec3::Z, -15.0).scene());
    assert!((drooping.rest(Slot::LeftMiddleProximal).y - 1.44).abs() < 1e-6);
    let character = convert_model(named);
    assert!((character.rest(Slot::LeftHand).x - 0.74).abs() < 0.005, "the wrist is where the first finger starts");
}

#[test]
fn a_finger_is_its_three_bending_joints_without_the_metacarpal_or_the_tip() {
    let with = |first: &[&str], last: &[&str]| {
        let joints = [0.735, 0.81, 0.85, 0.875, 0.895, 0.9].map(|x| [x, 1.44, 0.0]);
        let names = [first, &["#Middle1", "#Middle2", "#Middle3"], last].concat();
        model(&both(Rig::human(), "#Hand", &names, &joints[1 - first.len()..]).scene())
    };
    for first in [&[][..], &["#Middle0"], &["#InHandMiddle"], &["#MiddleMetacarpal"]] {
        for last in [&[][..], &["#Middle4"]] {
            assert_eq!(
                left_middle_finger(&with(first, last)),
                ["LeftMiddle1", "LeftMiddle2", "LeftMiddle3"],
                "{first:?}"
            );
        }
    }
}

#[test]
fn mid_is_a_middle_finger_only_in_a_name_that_has_no_other() {
    let line = |z: f64| [0.78, 0.81, 0.84, 0.86].map(|x| [x, 1.44, z]);
    let rig = both(Rig::human(), "#Hand", &["#ThumbBase", "#ThumbMid", "#ThumbTop"], &line(0.06));
    let rig = both(rig, "#Hand", &["#Index1", "#Index2", "#Index3"], &line(0.02));
    let thumbs = model(&rig.scene());
    assert_eq!((bone(&thumbs, Slot::LeftThumbProximal), left_middle_finger(&thumbs)), ("LeftThumbMid", ["-"; 3]));
    let whole = model(&both(rig, "#Hand", &["#Mid1", "#Mid2", "#Mid3"], &line(0.0)).scene());
    assert_eq!(left_middle_finger(&whole), ["LeftMid1", "LeftMid2", "LeftMid3"]);
}

#[test]
fn the_bones_that_bend_a_limb_fill_it_in_order_and_a_helper_does_not() {
    let names = "hips abdomen spine1 chest neck head pec.# shoulder.# forearm.# hand.# thigh.# leg2.# ball.# toes.#";
    let rig = ["L", "R"].iter().zip([0.1, -0.1]).fold(named(names), |rig, (side, x)| {
        rig.chain(&format!("thigh.{side}"), &[format!("knee_helper.{side}")], &[[x, 0.5, 0.02], [x, 0.5, 0.06]])
    });
    let model = model(&rig.scene());
    assert_eq!(left_half(&model), names.replace(" spine1", "").replace('#', "L"));
    assert_eq!(model.report.verdict, RigVerdict::Green);
}

#[test]
fn the_bone_that_the_clips_turn_wins_over_a_still_one_with_as_good_a_name() {
    for (turned, still) in [("LeftHand", "LeftWrist"), ("LeftWrist", "LeftHand")] {
        let rig = both(
            Rig::human().without(&["Hand"]),
            "#ForeArm",
            &["#Wrist", "#Hand"],
            &[0.7, 0.74, 0.88].map(|x| [x, 1.44, 0.0]),
        );
        let mut scene = rig.renamed(|name| name.replace("ForeArm", "Elbow").replace("Leg", "Limb")).scene();
        for (side, sign) in SIDES {
            scene.swing(&format!("{side}Elbow"), DVec3::Y * sign, &[0.0, -60.0]);
            scene.swing(&turned.replace("Left", side), DVec3::Z * sign, &[0.0, 40.0]);
            scene.swing(&still.replace("Left", side), DVec3::Z, &[0.0, 0.0]);
        }
        assert_eq!(bone(&model(&scene), Slot::LeftHand), turned);
    }
}

#[test]
fn a_loincloth_is_no_leg_and_a_weapon_no_hand_in_any_language() {
    let rig =
        both(Rig::human(), "Hips", &["#Flap", "#Flap2"], &[[0.16, 0.95, 0.0], [0.18, 0.7, 0.0], [0.2, 0.45, 0.0]]);
    let rig = rig.chain("RightHand", &["Blade", "Point"], &[0.0, 0.5, 1.0].map(|z| [-0.78, 1.44, z]));
    let (plain, dressed) = (model(&nameless(Rig::human()).scene()), model(&nameless(rig).scene()));
    assert_eq!((&dressed.map, dressed.report.verdict), (&plain.map, RigVerdict::Green));
}

#[test]
fn a_bone_that_fits_as_well_as_the_chosen_one_makes_the_verdict_weak_until_it_is_reviewed() {
    let rig =
        both(Rig::human().without(&["Hand"]), "#ForeArm", &["#A", "#B"], &[0.69, 0.75, 0.88].map(|x| [x, 1.44, 0.0]));
    let scene = nameless(rig).scene();
    let mut guessed = model(&scene);
    assert!(guessed.report.chip(Slot::LeftHand).unwrap().reason.contains("fits almost as well"));
    assert_eq!(guessed.report.verdict, RigVerdict::Weak);
    let avatar = guessed.avatar_text("hero.avatar.yaml".as_ref(), "hero.fbx", None);
    let with = |more: &str| model_with(&scene, Some(&(avatar.clone() + more)), &Options::default()).report;
    assert_eq!(with("").verdict, RigVerdict::Weak);
    assert_eq!((with("reviewed: true").verdict, with("reviewed: true").warnings), (RigVerdict::Green, vec![]));
}

#[test]
fn a_guess_has_no_red_slot() {
    let crossed = Rig::human().renamed(|name| match name {
        "LeftHand" => "RightHand".into(),
        "RightHand" => "LeftHand".into(),
        name => name.into(),
    });
    let report = model(&crossed.scene()).report;
    assert!(!report.needs_person() && report.verdict == RigVerdict::Weak, "{report:?}");
}

#[test]
fn props_that_lie_at_the_ends_of_footless_legs_are_no_feet() {
    for x in [0.0, 0.1] {
        let rig = Rig::human().without(&["ToeBase", "Foot"]).chain("", &["Tablet"], &[[x, 0.03, 0.1], [x, 0.03, 0.3]]);
        let model = model(&rig.chain("", &["Pen"], &[[-x, 0.03, 0.1], [-x, 0.03, 0.3]]).scene());
        assert_eq!([Slot::LeftFoot, Slot::RightFoot].map(|slot| bone(&model, slot)), ["-"; 2]);
    }
}

#[test]
fn a_wrist_comes_before_a_bone_that_is_called_the_hand() {
    let rig =
        named("pelvis spine1 spine2 spine3 neck head #_collar #_shoulder #_elbow #_wrist #_hip #_knee #_ankle #_foot");
    let rig = [("L", 1.0), ("R", -1.0)].iter().fold(rig, |rig, (side, x)| {
        rig.chain(&format!("{side}_wrist"), &[format!("{side}_hand")], &[0.76, 0.88].map(|out| [out * x, 1.44, 0.0]))
    });
    let model = model(&rig.scene());
    assert_eq!(
        [Slot::LeftHand, Slot::LeftFoot, Slot::LeftToes].map(|slot| bone(&model, slot)),
        ["L_wrist", "L_ankle", "L_foot"]
    );
}

#[test]
fn with_no_bones_called_so_the_lowest_of_the_back_is_the_hips_and_the_neck_is_the_head() {
    let model = model(&Rig::human().without(&["Hips", "Head", "Spine1"]).scene());
    assert_eq!([Slot::Hips, Slot::Head].map(|slot| bone(&model, slot)), ["Spine", "Neck"]);
}
