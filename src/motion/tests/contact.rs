//! Arms out of the body, the body on the floor, and hands on what they touch.

use super::*;
use crate::author::{Figure, bake_poses, open_poses};
use crate::avatar::Side;
use crate::body::Capsules;
use crate::motion::{Mode, Penetration, RetargetOptions, Retargeted, analyze, retarget};
use crate::scene::{Influences, Mesh, Node, NodeId, NodeTracks, Part, Primitive};
use crate::testing::{Rig, convert, said};
use crate::{Model, WarningKind};
use serde_json::json;
use std::sync::{Arc, LazyLock};

/// 1 m tall, with a round belly and a head of 0.42 m.
static ROUND: LazyLock<Character> = LazyLock::new(|| {
    let mut figure = Figure::new("round", 1.0, 2.4);
    (figure.tummy, figure.girth, figure.shoulders) = (Some(1.0), 1.5, 0.85);
    figure.build().unwrap()
});

fn tumbles(names: &[&str]) -> Character {
    let mut all = open_poses("examples/tumbles.yaml").unwrap();
    all.scene.clips.retain(|clip| names.contains(&clip.name.as_str()));
    all
}

/// A pose file's clip of one second, with these further keys.
fn written(keys: &str) -> Character {
    let text = format!("version: 1\nclips:\n  clip: {{duration: 1, {keys}}}\n");
    bake_poses("test", &crate::yaml::parse(&text).unwrap()).unwrap()
}

fn baked_with(source: &Character, to: &Character, change: impl FnOnce(&mut RetargetOptions)) -> Retargeted {
    let mut options = RetargetOptions { replace_clips: true, ..RetargetOptions::default() };
    change(&mut options);
    retarget(std::slice::from_ref(source), to, &options).unwrap()
}

fn baked(source: &Character, to: &Character) -> Retargeted {
    baked_with(source, to, |_| ())
}

fn plain(source: &Character, to: &Character) -> Character {
    baked_with(source, to, |options| options.no_contact = true).character
}

fn lowest_vertex(character: &Character, clip: usize, time: f64) -> f64 {
    let scene = &character.scene;
    scene.vertices(&scene.pose(&scene.clips[clip], time)).iter().map(|at| at.y).fold(f64::MAX, f64::min)
}

fn deepest(character: &Character, clip: usize) -> f64 {
    -character.scene.clips[clip].moments(28).map(|time| lowest_vertex(character, clip, time)).fold(0.0, f64::min)
}

/// An arm that is lowered from the T-pose, and then turned forwards.
fn arm(side: Side, down: f64, forwards: f64) -> (Slot, DQuat) {
    let lowered = DQuat::from_rotation_z(-side.sign() * down.to_radians());
    (side.arm()[1], DQuat::from_rotation_y(-side.sign() * forwards.to_radians()) * lowered)
}

/// With a thin box, skinned to one slot, between two corners that are given from that slot's joint.
fn with_box(body: &Character, slot: Slot, low: [f64; 3], high: [f64; 3]) -> Character {
    let mut body = body.clone();
    let corner = |bits: usize| DVec3::from_array([0, 1, 2].map(|axis| [low, high][bits >> axis & 1][axis]));
    let quads = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let joint = body.scene.skins[0].joints.iter().position(|&joint| joint == body.joint(slot)).unwrap();
    let primitive = Primitive {
        positions: (0..8).map(|bits| (body.rest(slot) + corner(bits)).as_vec3().into()).collect(),
        indices: quads.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]).collect(),
        influences: Influences::rigid(joint as u16, 8),
        ..Primitive::default()
    };
    let mesh = Mesh { primitives: vec![primitive], ..Mesh::default() }.into();
    body.scene.parts.push(Part { mesh, ..body.scene.parts[0].clone() });
    body
}

#[test]
fn arms_leave_a_round_belly_smoothly_and_the_loop_stays_closed() {
    let stand = tumbles(&["stand"]);
    let before = analyze(&plain(&stand, &ROUND))[0].penetration.unwrap();
    let done = baked(&stand, &ROUND);
    let after = done.clips[0].penetration.unwrap();
    assert!(before.buried > 0.1 && before.is_buried() && after.buried < 0.015, "{before:?} {after:?}");
    assert!(done.warnings.is_empty() && done.clips[0].limb_error < 30.0, "{:?}", done.clips);
    let hand = path(last_clip(&done.character), Slot::LeftHand);
    assert!(hand[0].abs_diff_eq(hand[hand.len() - 1], 1e-5));
    assert!(widest(hand.windows(3).map(|at| (at[0] - 2.0 * at[1] + at[2]).length())) < 1e-3);
}

#[test]
fn where_nothing_collides_nothing_changes() {
    let source = posed(&Side::BOTH.map(|side| arm(side, 30.0, 20.0)));
    let (with, without) = (baked(&source, &ROUND).character, plain(&source, &ROUND));
    assert!(with.to_glb().unwrap() == without.to_glb().unwrap());
}

#[test]
fn a_large_head_stays_out_of_the_floor_and_a_back_or_a_hand_rests_on_it() {
    let source = tumbles(&["backflip", "roll", "handstand"]);
    let (before, done) = (plain(&source, &ROUND), baked(&source, &ROUND));
    for (clip, report) in done.clips.iter().enumerate() {
        let (depth, left) = (deepest(&done.character, clip), report.penetration.unwrap());
        assert!(deepest(&before, clip) > 0.15 && depth < 0.02, "{}: {depth}", report.name);
        assert!((left.sunk.unwrap() - depth).abs() < 0.008, "{}: {left:?} against {depth}", report.name);
    }
    assert!(lowest_vertex(&done.character, 0, 0.85) > 0.02, "the head scrapes the floor in mid-air");
    assert!(lowest_vertex(&done.character, 1, 0.95) < 0.01 && lowest_vertex(&done.character, 2, 0.5) < 0.01);

    // Short arms would leave this one hanging in the air.
    let mut figure = Figure::new("adult", 1.8, 7.5);
    figure.reach = 0.75;
    let (short_arms, handstand) = (figure.build().unwrap(), tumbles(&["handstand"]));
    assert!(lowest_vertex(&plain(&handstand, &short_arms), 0, 0.5) > 0.08);
    assert!(lowest_vertex(&baked(&handstand, &short_arms).character, 0, 0.5).abs() < 0.02);
}

#[test]
fn a_deep_bow_leans_back_and_keeps_its_feet_planted() {
    let bend = |degrees: f64| DQuat::from_rotation_x(degrees.to_radians());
    let thighs = Side::BOTH.map(|side| (side.leg()[0], bend(-70.0)));
    let bow = posed(&[&thighs[..], &[(Slot::Hips, bend(70.0)), (Slot::Spine, bend(50.0))]].concat());
    let (before, after) = (plain(&bow, &ROUND), baked(&bow, &ROUND).character);
    assert!(deepest(&before, 0) > 0.05 && deepest(&after, 0) < 0.015, "{} {}", deepest(&before, 0), deepest(&after, 0));
    let [from, to] = [&before, &after].map(|body| last_clip(body).slot(Slot::LeftFoot, 0.5).translation);
    assert!(from.distance(to) < 0.003, "{from} to {to}");
}

#[test]
fn a_tail_a_cape_or_a_sword_does_not_lift_the_body_and_a_hat_does() {
    let roll = tumbles(&["roll"]);
    let hips = |body: &Character| path(last_clip(&baked(&roll, body).character), Slot::Hips);
    let bare = hips(&ROUND);
    let lift = |body: Character| widest(hips(&body).iter().zip(&bare).map(|(a, b)| a.y - b.y));
    assert!(lift(with_box(&ROUND, Slot::Hips, [-0.02, -0.02, -0.7], [0.02, 0.02, -0.1])) < 0.03);
    assert!(lift(with_box(&ROUND, Slot::Chest, [-0.15, -0.4, -0.252], [0.15, 0.05, -0.25])) < 0.03);
    assert!(lift(with_box(&ROUND, Slot::RightHand, [-0.05, -0.02, 0.0], [-0.04, 0.02, 0.8])) < 0.03);
    assert!(lift(with_box(&ROUND, Slot::Head, [-0.1, 0.3, -0.1], [0.1, 0.55, 0.1])) > 0.08);
}

#[test]
fn legs_that_slope_down_from_a_round_body_do_not_prop_a_slender_one_up() {
    let (mut prone, tall) = (ROUND.clone(), Figure::new("tall", 1.8, 7.5).build().unwrap());
    let mut clip = Clip { name: "Prone".into(), duration: 1.0, ..Clip::default() };
    for (slot, degrees) in [(Slot::Hips, 90f64), (Slot::LeftUpperLeg, -20.0), (Slot::RightUpperLeg, -20.0)] {
        clip.tracks_mut(prone.joint(slot)).rotation =
            Some(Track::constant(DQuat::from_rotation_x(degrees.to_radians())));
    }
    clip.tracks_mut(prone.joint(Slot::Hips)).translation = Some(Track::constant(DVec3::Y * 0.17));
    prone.scene.clips = vec![clip];
    let level = |body: &Character, slot: Slot| last_clip(body).slot(slot, 0.5).translation.y;
    let (before, after) = (plain(&prone, &tall), baked(&prone, &tall).character);
    assert!(level(&before, Slot::Hips) > 0.45 && level(&after, Slot::Hips) < 0.2, "{}", level(&after, Slot::Hips));
    assert!(level(&after, Slot::LeftFoot) < 0.25 && deepest(&after, 0) < 0.03, "{}", level(&after, Slot::LeftFoot));
}

#[test]
fn a_foot_that_its_knee_cannot_get_out_of_the_floor_lifts_the_body() {
    let squat = "hips_offset: [0, -0.75, 0], UpperLeg: [-80, 0, 0], LowerLeg: [150, 0, 0], Foot: [30, 0, 0]";
    let collapse = written(&format!("keys: [{{time: 0}}, {{time: 0.4}}, {{time: 0.6, {squat}}}]"));
    let done = baked(&collapse, &ROUND).character;
    assert!(deepest(&done, 0) < 0.025, "{}", deepest(&done, 0));
}

#[test]
fn a_skull_that_is_skinned_to_the_heads_tip_or_to_the_neck_has_a_capsule() {
    let radius = |body: &Character, slot: Slot| {
        let fitted = Capsules::fitted(body_of(body)).unwrap();
        fitted.capsules.iter().find(|it| it.slot == slot).map_or(0.0, |it| it.radius)
    };
    let (mut on_tip, head) = (ROUND.clone(), ROUND.joint(Slot::Head));
    let tip = NodeId(on_tip.scene.nodes.len());
    on_tip.scene.nodes.push(Node { name: "Tip".into(), parent: Some(head), is_bone: true, ..Node::default() });
    *on_tip.scene.skins[0].joints.iter_mut().find(|joint| **joint == head).unwrap() = tip;
    assert_eq!(radius(&on_tip, Slot::Head), radius(&ROUND, Slot::Head));

    let mut on_neck = ROUND.clone();
    let index = |slot: Slot| ROUND.scene.skins[0].joints.iter().position(|&it| it == ROUND.joint(slot)).unwrap() as u16;
    let primitives = on_neck.scene.parts.iter_mut().flat_map(|part| &mut Arc::make_mut(&mut part.mesh).primitives);
    let joints = primitives.flat_map(|it| &mut it.influences.joints);
    joints.filter(|joint| **joint == index(Slot::Head)).for_each(|joint| *joint = index(Slot::Neck));
    assert!(radius(&ROUND, Slot::Neck) == 0.0 && radius(&on_neck, Slot::Neck) > 0.17);
}

#[test]
fn a_leg_with_no_knee_stays_on_the_floor() {
    let mut rig = Rig::human();
    rig.bones.retain(|bone| !bone.name.ends_with("tLeg"));
    for bone in &mut rig.bones {
        if bone.name.ends_with("Foot") {
            bone.parent = bone.name.replace("Foot", "UpLeg");
        }
    }
    let body = convert(&rig.scene());
    assert!(!body.is_mapped(Slot::LeftLowerLeg));
    let done = baked(&sample_move("Jump"), &body).character;
    assert!(deepest(&done, 0) < 0.02 && lowest_vertex(&done, 0, 0.35) < 0.02);
}

#[test]
fn a_hand_on_the_hip_is_on_the_hip_of_a_body_with_long_arms() {
    let mut figure = Figure::new("lanky", 1.8, 7.0);
    figure.reach = 1.4;
    let (body, akimbo) = (figure.build().unwrap(), tumbles(&["akimbo"]));
    let wrist = |body: &Character| last_clip(body).slot(Slot::LeftHand, 1.2).translation;
    // From the joint of the thigh, at 0, to that of the arm.
    let level = |posed: &Character| {
        let [low, high] = [Slot::LeftUpperLeg, Slot::LeftUpperArm].map(|slot| posed.rest(slot).y);
        (wrist(posed).y - low) / (high - low)
    };
    let (before, after) = (plain(&akimbo, &body), baked(&akimbo, &body).character);
    assert!(level(&akimbo) - level(&before) > 0.2, "{} and {}", level(&akimbo), level(&before));
    assert!((level(&akimbo) - level(&after)).abs() < 0.12, "{} and {}", level(&akimbo), level(&after));
    let palm = last_clip(&after).slot(Slot::LeftHand, 1.2).transform_point(DVec3::X * 0.06);
    assert!(body.surface().nearest(palm.into()).unwrap().distance < 0.06);
}

#[test]
fn hands_on_a_lap_do_not_follow_it_under_a_belly() {
    let pose = "{time: 0, UpperArm: [0, 0, 0], LowerArm: [-70, 0, -10], UpperLeg: [-90, 0, 0], LowerLeg: [90, 0, 0]}";
    let left = baked(&written(&format!("floor: true, keys: [{pose}]")), &ROUND).clips[0].penetration.unwrap();
    assert!(left.buried < 0.015, "{left:?}");
}

#[test]
fn a_hand_on_the_face_is_on_the_face_of_a_large_head() {
    let elbow = (Slot::LeftLowerArm, DQuat::from_rotation_z(140f64.to_radians()));
    let source = posed(&[arm(Side::Left, 25.0, 118.0), elbow]);
    let body = Figure::new("child", 1.3, 3.2).build().unwrap();
    // How far the palm is from the cheek, and how high up the head that is.
    let on_face = |posed: &Character| {
        let palm = last_clip(posed).slot(Slot::LeftHand, 0.5).transform_point(DVec3::X * 0.04).to_array();
        let (nearest, chin) = (body.surface().nearest(palm).unwrap(), body.rest(Slot::Head));
        assert!(nearest.slot_weights[0].0 == Slot::Head && nearest.position[2] > chin.z, "{nearest:?}");
        (nearest.distance, (nearest.position[1] - chin.y) / (1.3 - chin.y))
    };
    let (before, after) = (on_face(&plain(&source, &body)), on_face(&baked(&source, &body).character));
    assert!(after.0 < 0.06 && after.1 > before.1 + 0.1, "{before:?} and {after:?}");
}

#[test]
fn a_wave_stays_beside_a_large_head() {
    let elbow = (Slot::LeftLowerArm, DQuat::from_rotation_z(110f64.to_radians()));
    let (source, body) = (posed(&[arm(Side::Left, 10.0, 70.0), elbow]), Figure::new("big", 1.2, 2.8).build().unwrap());
    let on_head = body
        .surface()
        .vertices()
        .filter(|it| it.slot() == Some(Slot::Head))
        .map(|it| it.position().x)
        .fold(0.0, f64::max);
    let aside =
        |posed: &Character| last_clip(posed).slot(Slot::LeftHand, 0.5).transform_point(DVec3::X * 0.04).x / on_head;
    let (before, after) = (aside(&plain(&source, &body)), aside(&baked(&source, &body).character));
    assert!(before < 0.9 && after > 1.0, "{before} and {after}");
}

#[test]
fn hands_that_touch_are_joined_and_hands_far_apart_on_one_hilt_are_when_asked() {
    let mut figure = Figure::new("broad", 1.8, 7.0);
    figure.shoulders = 1.5;
    let body = figure.build().unwrap();
    let gap = |posed: &Character| {
        let [left, right] = Side::BOTH.map(|side| last_clip(posed).slot(side.arm()[3], 0.5).translation);
        left.distance(right)
    };
    let elbow = |side: Side, degrees: f64| (side.arm()[2], DQuat::from_rotation_y(-side.sign() * degrees.to_radians()));
    let clap = posed(Side::BOTH.map(|side| [arm(side, 0.0, 70.0), elbow(side, 65.0)]).as_flattened());
    assert!(
        gap(&plain(&clap, &body)) > gap(&clap) + 0.1 && (gap(&baked(&clap, &body).character) - gap(&clap)).abs() < 0.04
    );

    // The thumbs point at each other across the width of the shoulders.
    let staff = posed(Side::BOTH.map(|side| [arm(side, 0.0, 60.0), elbow(side, 35.0)]).as_flattened());
    assert!(gap(&staff) > 0.4 && (gap(&baked(&staff, &body).character) - gap(&plain(&staff, &body))).abs() < 1e-6);
    let held = baked_with(&staff, &body, |options| options.hands = true);
    assert!(
        held.warnings.is_empty() && gap(&held.character) < gap(&plain(&staff, &body)) - 0.08,
        "{:?}",
        held.warnings
    );
}

#[test]
fn a_stubby_sources_knees_and_hands_do_not_pull_a_tall_body_down_or_its_arms_in() {
    let (mut stubby, tall) = (ROUND.clone(), Figure::new("tall", 1.8, 7.5).build().unwrap());
    stubby.scene.clips = baked(&sample_move("Jump"), &ROUND).character.scene.clips;
    // As if its thighs reached to its soles, and its trunk out to its elbows.
    let mut capsules = Capsules::stored(&stubby.scene).unwrap();
    for capsule in &mut capsules.capsules {
        match capsule.slot.on_left() {
            Slot::LeftUpperLeg => capsule.radius *= 2.5,
            Slot::Spine | Slot::Chest => (capsule.from[0], capsule.to[0]) = (-0.12, 0.12),
            _ => {}
        }
    }
    stubby.scene.nodes[0].set_extra(Capsules::KEY, serde_json::to_value(capsules).ok());
    let (with, without) = (baked(&stubby, &tall).character, plain(&stubby, &tall));
    assert!(place_gap(last_clip(&with), last_clip(&without)) < 0.03);
}

#[test]
fn a_clip_that_goes_below_its_floor_is_not_lifted_or_said_to_sink() {
    let dive = moved(sample_move("Idle"), |time| DVec3::NEG_Y * time);
    let done = baked(&dive, &ROUND);
    assert!(lowest_vertex(&done.character, 0, 2.0) < -0.3);
    assert!(matches!(done.clips[0].penetration, Some(Penetration { sunk: None, .. })));
}

#[test]
fn feet_that_dip_below_the_floor_for_a_moment_leave_the_clip_its_floor() {
    let stumble = moved(sample_move("Idle"), |time| DVec3::NEG_Y * (0.3 - (time - 1.2).abs()).max(0.0));
    let done = baked(&stumble, &ROUND);
    assert!(done.clips[0].penetration.unwrap().sunk.is_some() && deepest(&done.character, 0) < 0.02);
}

#[test]
fn a_pack_plays_by_its_own_record_of_the_floor() {
    let mut packed = crate::motion::pack(&[tumbles(&["roll"])], &Default::default()).unwrap().character;
    let as_pack = |pack: &Character| baked_with(pack, &ROUND, |options| options.mode = Mode::Pack).character;
    assert!(deepest(&as_pack(&packed), 0) < 0.04);
    packed.scene.clips[0].metadata.motion.as_mut().unwrap().grounded = None;
    assert!(deepest(&as_pack(&packed), 0) > 0.2);
}

#[test]
fn a_long_clip_has_no_seam_where_its_stretches_meet() {
    let mut long = tumbles(&["stand"]);
    let clip = &mut long.scene.clips[0];
    clip.duration *= 5.0;
    for NodeTracks { translation, rotation, .. } in &mut clip.nodes {
        let times = translation.iter_mut().map(|it| &mut it.times).chain(rotation.iter_mut().map(|it| &mut it.times));
        times.flatten().for_each(|time| *time *= 5.0);
    }
    let hand = path(last_clip(&baked(&long, &ROUND).character), Slot::LeftHand);
    assert!(widest(hand.windows(3).map(|at| (at[0] - 2.0 * at[1] + at[2]).length())) < 3e-4);
}

#[test]
fn a_pack_is_corrected_by_the_stored_capsules_and_says_what_is_left() {
    let source = tumbles(&["stand", "roll"]);
    let [before, after] =
        [true, false].map(|off| baked_with(&source, &ROUND, |it| (it.mode, it.no_contact) = (Mode::Pack, off)));
    assert!(
        deepest(&after.character, 1) < 0.2 * deepest(&before.character, 1) && before.clips[0].penetration.is_none()
    );
    assert!(
        after.clips[0].penetration.unwrap().buried < 0.3 * analyze(&before.character)[0].penetration.unwrap().buried
    );

    let mut old = ROUND.clone();
    old.scene.nodes[0].set_extra(Capsules::KEY, None);
    let uncorrected = baked_with(&source, &old, |options| options.mode = Mode::Pack);
    let message = said(&uncorrected.warnings, WarningKind::Penetration);
    assert!(
        message.contains("of the forearms and hands is inside") && message.contains("cm under the floor"),
        "{message}"
    );
}

#[test]
fn a_converted_file_keeps_its_capsules_and_one_with_none_gets_them() {
    let reopened = |body: &Character| {
        let model = Model::from_bytes("a.glb", &body.to_glb().unwrap(), &mut (), &Options::default()).unwrap();
        Capsules::stored(&model.convert().unwrap().scene).unwrap()
    };
    let (mut edited, mut own) = (ROUND.clone(), Capsules::stored(&ROUND.scene).unwrap());
    let head = own.capsules.iter_mut().find(|it| it.slot == Slot::Head).unwrap();
    assert!((0.17..0.23).contains(&head.radius), "{head:?}");
    head.radius = 0.5;
    edited.scene.nodes[0].set_extra(Capsules::KEY, serde_json::to_value(&own).ok());
    assert_eq!(reopened(&edited), own);
    edited.scene.nodes[0].set_extra(Capsules::KEY, None);
    assert_eq!(reopened(&edited).capsules.len(), own.capsules.len());

    let capsule = |slot: &str, radius: f64| json!({"capsules": [{"slot": slot, "from": [0, 0, 0], "to": [0, 0, 0], "radius": radius}]});
    for broken in [json!({"capsules": [], "points": []}), capsule("Hed", 0.1), capsule("Head", 1e200), json!(7)] {
        edited.scene.nodes[0].set_extra(Capsules::KEY, Some(broken));
        let model = Model::from_bytes("a.glb", &edited.to_glb().unwrap(), &mut (), &Options::default()).unwrap();
        assert!(said(&model.convert().unwrap().warnings, WarningKind::Repaired).contains("fitted anew"));
    }
}
