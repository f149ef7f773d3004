//! The names of rig families.

use super::*;

#[test]
fn each_family_is_known_by_its_names() {
    let families = [
        (
            "tripo",
            "Hip Waist Spine01 Spine02 NeckTwist01 Head #_Clavicle #_Upperarm #_Forearm #_Hand #_Thigh #_Calf #_Foot #_ToeBase",
        ),
        (
            "cat",
            "CATRigHub001 CATRigSpine1 CATRigSpine2 CATRigHub002 CATRigSpine CATRigHub004 CATRig#ArmCollarbone CATRig#Arm1 CATRig#Arm2 CATRig#ArmPalm CATRig#Leg1 CATRig#Leg2 CATRig#LegAnkle CATRig#LegDigit11",
        ),
    ];
    for (family, names) in families {
        let model = model(&named(names).scene());
        let wanted: Vec<_> = names.split(' ').enumerate().filter(|name| name.0 != 2).map(|name| name.1).collect();
        assert_eq!((model.report.rig.as_str(), left_half(&model)), (family, wanted.join(" ").replace('#', "L")));
    }
}

#[test]
fn the_last_part_word_decides_with_no_profile() {
    use crate::avatar::{names::tokenize, words::read};
    assert!(read(&tokenize("LArmPalm")).fit(Slot::LeftHand) > 0.0);
    assert_eq!(read(&tokenize("LArmPalm")).fit(Slot::LeftUpperArm), 0.0);
    assert!(read(&tokenize("LArmDigit31")).is_finger);
}

#[test]
fn robloxs_hips_are_its_lower_torso() {
    let rig = Rig::human().without(&["Spine", "Spine1", "Neck", "Shoulder", "ToeBase"]).renamed(|name| match name {
        "Hips" => "LowerTorso".into(),
        "Spine2" => "UpperTorso".into(),
        name => name
            .replace("tArm", "tUpperArm")
            .replace("Fore", "Lower")
            .replace("tLeg", "tLowerLeg")
            .replace("UpLeg", "UpperLeg"),
    });
    let model = model(&rig.scene());
    assert_eq!(
        (model.report.rig.as_str(), bone(&model, Slot::Hips), bone(&model, Slot::Chest)),
        ("roblox", "LowerTorso", "UpperTorso")
    );
}

#[test]
fn the_fingers_of_motion_capture_suits_start_at_their_knuckles() {
    let line = |z: f64| [0.735, 0.81, 0.85, 0.875, 0.89].map(|x| [x, 1.44, z]);
    let rokoko = Rig::human().renamed(|name| match name {
        "Spine" => "Spine1".into(),
        "Spine1" => "Spine2".into(),
        "Spine2" => "Spine4".into(),
        name => name.replace("UpLeg", "Thigh").replace("Leg", "Shin").replace("ToeBase", "Toe"),
    });
    let rokoko = both(
        rokoko,
        "#Hand",
        &["#Finger2Metacarpal", "#Finger2Proximal", "#Finger2Medial", "#Finger2Distal"],
        &line(0.0),
    );
    let neuron =
        both(Rig::human(), "#Hand", &["#InHandIndex", "#HandIndex1", "#HandIndex2", "#HandIndex3"], &line(0.0));
    for (rig, family, knuckle) in
        [(rokoko, "rokoko", "LeftFinger2Proximal"), (neuron, "perception-neuron", "LeftHandIndex1")]
    {
        let model = model(&rig.scene());
        assert_eq!((model.report.rig.as_str(), bone(&model, Slot::LeftIndexProximal)), (family, knuckle));
    }
}

#[test]
fn words_of_other_languages_name_their_slots() {
    for names in
        [["bras gauche", "main gauche"], ["brazo_izq", "mano_izq"], ["Oberarm.L", "Hand.L"], ["左上臂", "左手"]]
    {
        let [arm, hand] = names.map(|name| crate::avatar::words::read(&crate::avatar::names::tokenize(name)));
        assert!(arm.fit(Slot::LeftUpperArm) > 0.8 && hand.fit(Slot::LeftHand) > 0.8, "{names:?}");
    }
}
