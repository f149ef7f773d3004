use super::*;
use crate::avatar::Side;
use crate::motion::{ClipOptions, Mode, RetargetOptions, Retargeted, Travel, edit, retarget};
use crate::scene::{Node, NodeId, Trs};
use crate::{Model, WarningKind};

fn baked(source: &Character, to: &Character, mode: Mode) -> Retargeted {
    retarget(std::slice::from_ref(source), to, &RetargetOptions { mode, ..RetargetOptions::default() }).unwrap()
}

/// Long thighs, short shins, wide hips, long feet and broad shoulders.
fn oddball() -> Character {
    let mut body = posed(&[]);
    body.scene.clips.clear();
    for side in Side::BOTH {
        let ([thigh, shin, foot, toes], arm) = (side.leg(), side.arm()[1]);
        let out = DVec3::X * side.sign();
        let moves = [
            (thigh, out * 0.1),
            (shin, DVec3::Y * -0.15),
            (foot, DVec3::Y * 0.15),
            (toes, DVec3::Z * 0.1),
            (arm, out * 0.1),
        ];
        for (slot, by) in moves {
            let joint = body.joint(slot);
            body.scene.nodes[joint.0].rest.translation += by;
        }
    }
    body
}

/// Adds a side bone that is `share` of the way from one slot to the next.
fn add_bone(body: &mut Character, name: &str, (start, end): (Slot, Slot), share: f64) -> NodeId {
    let (rest, parent) = (Trs::at((body.rest(end) - body.rest(start)) * share), Some(body.joint(start)));
    body.scene.push(Node { name: name.into(), parent, rest, is_bone: true, extras: None })
}

/// The mean speed of the left toes over ground that moves at `ground`, while the source's are planted.
fn toe_slide(source: Playback, got: Playback, ground: DVec3) -> f64 {
    let (wanted, got) = (path(source, Slot::LeftToes), path(got, Slot::LeftToes));
    let planted: Vec<_> = (1..wanted.len()).filter(|&i| wanted[i].distance(wanted[i - 1]) * 30.0 < 0.02).collect();
    assert!(planted.len() > 5);
    planted.iter().map(|&i| ((got[i] - got[i - 1]) * 30.0 - ground).length()).sum::<f64>() / planted.len() as f64
}

#[test]
fn pose_turns_every_joint_alike_and_scales_the_hips() {
    let (walk, toddler) = (sample_move("Walk"), sample("toddler.glb"));
    let done = baked(&walk, &toddler, Mode::Pose);
    let (source, got) = (last_clip(&walk), last_clip(&done.character));
    assert!(turn_gap(source, got) < 0.01 && done.clips[0].limb_error < 0.01);
    let scale = toddler.hips_height() / walk.hips_height();
    let hips = source.slot(Slot::Hips, 0.7).translation - DVec3::Y * floor_of(source);
    assert!(got.slot(Slot::Hips, 0.7).translation.abs_diff_eq(hips * scale, 1e-6));
}

#[test]
fn ik_plants_feet_that_slide_in_pose_and_keeps_the_loop_closed() {
    let walk = sample_move("Walk");
    let [posed, planted] = [Mode::Pose, Mode::Ik].map(|mode| baked(&walk, &oddball(), mode).character);
    let slide = |body| toe_slide(last_clip(&walk), last_clip(body), DVec3::ZERO);
    assert!(slide(&posed) > 0.1 && slide(&planted) < 0.02, "{} and {}", slide(&posed), slide(&planted));

    let (hips, toes) = (path(last_clip(&planted), Slot::Hips), path(last_clip(&planted), Slot::LeftToes));
    assert!((toes[0] - hips[0]).abs_diff_eq(toes[toes.len() - 1] - hips[hips.len() - 1], 1e-3));
    let lowest = toes.iter().map(|at| at.y).fold(f64::MAX, f64::min);
    assert!((lowest - planted.rest(Slot::LeftToes).y).abs() < 0.005, "{lowest}");
}

#[test]
fn no_knee_snaps_straight_on_feet_that_are_short_or_long() {
    let sharpest = |playback: Playback| {
        let [hips, knees, ankles] = [0, 1, 2].map(|joint| path(playback, Side::Right.leg()[joint]));
        let bend = |i: usize| (knees[i] - hips[i]).angle_between(ankles[i] - knees[i]).to_degrees();
        widest((2..hips.len()).map(|i| bend(i - 2) - 2.0 * bend(i - 1) + bend(i)))
    };
    let walk = sample_move("Walk");
    for length in [0.01, 0.3] {
        let mut body = posed(&[]);
        for toes in Side::BOTH.map(|side| body.joint(side.leg()[3])) {
            body.scene.nodes[toes.0].rest.translation.z = length;
        }
        let [source, got] = [&walk, &baked(&walk, &body, Mode::Ik).character].map(|body| sharpest(last_clip(body)));
        assert!(got < 1.3 * source + 3.0, "{got} against {source} for {length}");
    }
}

#[test]
fn toes_bend_to_stay_out_of_the_floor_when_the_sources_are_stiff() {
    let mut walk = sample_move("Walk");
    for toes in Side::BOTH.map(|side| walk.joint(side.leg()[3])) {
        walk.scene.clips[0].tracks_mut(toes).rotation = None;
    }
    let done = baked(&walk, &sample("scout.fbx"), Mode::Ik).character;
    let got = last_clip(&done);
    let (slot, tip) = got.body.toe_tip(Side::Left).unwrap();
    let lowest = frames(got).into_iter().map(|time| got.slot(slot, time).transform_point(tip).y).fold(1.0, f64::min);
    let bend = widest(frames(got).into_iter().map(|time| got.local(done.joint(slot), time).rotation.to_axis_angle().1));
    assert!(lowest > -0.002 && bend > 0.2, "{lowest} m, {bend} rad");
}

#[test]
fn a_kneeling_legs_sunken_toes_do_not_lift_the_flat_foot_off_the_floor() {
    let source = posed(&[(Slot::LeftFoot, DQuat::from_rotation_x(0.7))]);
    let sunk = source.rest(Slot::LeftToes).y - last_clip(&source).slot(Slot::LeftToes, 0.0).translation.y;
    assert!(sunk > 0.05 && floor_of(last_clip(&source)).abs() < 1e-6, "{sunk}");
}

#[test]
fn in_place_feet_move_back_at_the_speed_that_was_removed() {
    let walk = sample_move("Walk");
    let in_place = edit(walk.clone(), &ClipOptions { travel: Travel::InPlace, ..ClipOptions::default() }).unwrap();
    let mut small = oddball();
    small.scene.nodes.iter_mut().for_each(|node| node.rest.translation *= 0.5);
    let done = baked(&in_place, &small, Mode::Ik);
    let got = last_clip(&done.character);
    let speed = got.clip.metadata.speed_removed.unwrap();
    assert!((speed - 0.65).abs() < 0.01, "{speed}");
    assert!(toe_slide(last_clip(&walk), got, DVec3::NEG_Z * speed) < 0.01);
}

#[test]
fn a_clip_on_a_sunken_floor_or_a_shrunken_body_stands_as_the_clean_one_does() {
    let (walk, body) = (sample_move("Walk"), oddball());
    let (mut sunken, mut shrunken) = (walk.clone(), walk.clone());
    let hips = sunken.scene.clips[0].tracks_mut(walk.joint(Slot::Hips)).translation.as_mut().unwrap();
    hips.values.iter_mut().for_each(|at| at.y -= 0.9);
    for (_, joint) in walk.joints.set() {
        let track = &mut shrunken.scene.clips[0].tracks_mut(joint).translation;
        let track = track.get_or_insert_with(|| Track::constant(walk.scene.node(joint).rest.translation));
        track.values.iter_mut().for_each(|at| *at *= 0.01);
    }
    let clean = baked(&walk, &body, Mode::Ik).character;
    for faulty in [sunken, shrunken] {
        let done = baked(&faulty, &body, Mode::Ik);
        assert!(place_gap(last_clip(&done.character), last_clip(&clean)) < 1e-3);
        assert!(done.warnings.iter().any(|warning| warning.kind == WarningKind::Repaired));
    }
}

#[test]
fn hands_that_meet_in_the_source_meet_on_broader_shoulders() {
    let forward = |side: Side, degrees: f64| DQuat::from_rotation_y(-side.sign() * degrees.to_radians());
    let arm = |side: Side| [(side.arm()[1], forward(side, 70.0)), (side.arm()[2], forward(side, 75.0))];
    let clap = posed(Side::BOTH.map(arm).as_flattened());
    let gap = |body: &Character| {
        last_clip(body).slot(Slot::LeftHand, 0.5).translation.x
            - last_clip(body).slot(Slot::RightHand, 0.5).translation.x
    };
    let with = |hands| {
        let options = RetargetOptions { hands, no_contact: true, ..RetargetOptions::default() };
        gap(&retarget(std::slice::from_ref(&clap), &oddball(), &options).unwrap().character)
    };
    assert!((with(false) - gap(&clap) - 0.2).abs() < 1e-3);
    assert!((with(true) - gap(&clap)).abs() < 1e-3, "{} against {}", with(true), gap(&clap));

    let options = RetargetOptions { hands: true, ..RetargetOptions::default() };
    let warns = |source| {
        let done = retarget(&[source], &oddball(), &options).unwrap();
        done.warnings.iter().any(|warning| warning.message.contains("meet in none"))
    };
    assert!(warns(sample_move("Run")) && !warns(clap));
}

#[test]
fn a_middle_spine_takes_half_the_bend_and_twist_bones_their_share_of_the_twist() {
    let mut body = Character::skeleton(
        "bare",
        &crate::avatar::PerSlot::from_fn({
            let shape = oddball();
            move |slot| (!slot.is_extra()).then(|| shape.rest(slot))
        }),
    );
    let middle = add_bone(&mut body, "middle", (Slot::Spine, Slot::Chest), 0.5);
    let wrist = add_bone(&mut body, "wrist", (Slot::LeftLowerArm, Slot::LeftHand), 0.75);
    let shoulder = add_bone(&mut body, "shoulder", (Slot::LeftUpperArm, Slot::LeftLowerArm), 0.25);
    let rotation = DQuat::from_rotation_x;
    let source =
        posed(&[(Slot::Chest, rotation(1.0)), (Slot::LeftHand, rotation(2.0)), (Slot::LeftUpperArm, rotation(-1.0))]);
    let done = baked(&source, &body, Mode::Pose).character;
    let got = last_clip(&done);
    for (bone, radians) in [(middle, 0.5), (wrist, 1.5), (shoulder, 0.75)] {
        assert!(got.local(bone, 0.0).rotation.angle_between(rotation(radians)) < 1e-3, "{radians}");
    }
    let half = (body.rest(Slot::Chest) - body.rest(Slot::Spine)) / 2.0;
    assert!(got.local(body.joint(Slot::Chest), 0.0).translation.abs_diff_eq(half + rotation(0.5) * half, 1e-9));
}

#[test]
fn a_lacking_joint_folds_into_its_child_and_an_offset_is_added() {
    let mut body = oddball();
    body.mark_filler(Slot::Neck);
    body.offsets[Slot::LeftUpperArm] = DVec3::Z * 20.0;
    let (nod, hang) = (DQuat::from_rotation_x(0.3), DQuat::from_rotation_z(-80f64.to_radians()));
    let done = baked(&posed(&[(Slot::Neck, nod), (Slot::Head, nod), (Slot::LeftUpperArm, hang)]), &body, Mode::Pose);
    let got = last_clip(&done.character);
    assert!(got.clip.tracks_of(body.joint(Slot::Neck)).is_none());
    assert!(got.slot(Slot::Head, 0.0).rotation.angle_between(nod * nod) < 1e-6);
    assert!(
        got.slot(Slot::LeftUpperArm, 0.0).rotation.angle_between(DQuat::from_rotation_z(-60f64.to_radians())) < 1e-6
    );
}

#[test]
fn a_side_bone_moves_its_namesake_and_is_reported_where_it_has_none() {
    let tailed = |mut body: Character, name: &str| {
        let tail = add_bone(&mut body, name, (Slot::Hips, Slot::Spine), -1.0);
        (body, tail)
    };
    let ((mut source, wagging), (body, tail)) = (tailed(sample_move("Idle"), "rig:Tail"), tailed(oddball(), "tail"));
    let wag = [(0.0, DQuat::IDENTITY), (1.0, DQuat::from_rotation_y(1.0))];
    source.scene.clips[0].tracks_mut(wagging).rotation = Some(wag.into_iter().collect());
    let done = baked(&source, &body, Mode::Ik);
    assert!(last_clip(&done.character).local(tail, 1.0).rotation.angle_between(wag[1].1) < 1e-6);
    assert!(done.warnings.is_empty());
    assert!(baked(&source, &oddball(), Mode::Ik).warnings[0].message.contains("\"rig:Tail\""));
}

#[test]
fn copy_gives_a_rig_its_own_clip_back_and_warns_of_another_rig() {
    let scout = sample("scout.fbx");
    let differs = |done: &Retargeted| done.warnings.iter().any(|warning| warning.kind == WarningKind::RigsDiffer);
    let same = baked(&scout, &scout, Mode::Copy);
    assert!(place_gap(last_clip(&scout), last_clip(&same.character)) < 1e-3 && !differs(&same));
    assert!(differs(&baked(&scout, &sample("knight.glb"), Mode::Copy)));
}

#[test]
fn the_targets_own_bones_put_every_vertex_where_the_shared_skeleton_does() {
    let run = edit(sample_move("Run"), &ClipOptions { travel: Travel::Root, ..ClipOptions::default() }).unwrap();
    for file in ["knight.glb", "toddler.glb", "scout.fbx"] {
        let model = Model::open(format!("examples/characters/{file}"), &Options::default()).unwrap();
        let mut done = baked(&run, &model.clone().convert().unwrap(), Mode::Ik);
        let (own, _) = done.keep_skeleton(model).unwrap();
        let [own, shared] =
            [&own, &done.character.scene].map(|scene| scene.vertices(&scene.pose(scene.clips.last().unwrap(), 0.4)));
        assert!(widest(own.iter().zip(shared).map(|(a, b)| a.distance(b))) < 1e-3, "{file}");
    }
}

#[test]
fn a_clip_of_no_length_is_a_pose_and_one_that_moves_no_slot_says_so() {
    let mut still = posed(&[(Slot::LeftLowerLeg, DQuat::from_rotation_x(1.0))]);
    still.scene.clips[0].duration = 0.0;
    assert!(place_gap(last_clip(&still), last_clip(&baked(&still, &still, Mode::Ik).character)) < 1e-3);

    let mut source = posed(&[]);
    let cape = add_bone(&mut source, "Cape", (Slot::Chest, Slot::Neck), 1.0);
    source.scene.clips[0].tracks_mut(cape).rotation = Some(Track::constant(DQuat::from_rotation_x(1.0)));
    let error = retarget(&[source], &oddball(), &RetargetOptions::default()).unwrap_err();
    assert!(error.cause().contains("comes out empty") && error.cause().contains("\"Cape\""), "{error}");
}
