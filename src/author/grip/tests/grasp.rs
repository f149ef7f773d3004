//! The handle in the hand, holds that differ by clip, and props in the body.

use super::*;

const SWORD: &str = "sword: {file: 'PROPS/sword.glb', mount: right_hand, edge: +X, length: 0.5, close_hand: true}";

fn clip<'a>(character: &'a Character, name: &str) -> &'a Clip {
    character.scene.clips.iter().find(|clip| clip.name == name).unwrap()
}

/// The widest angle about the handle in which there is no vertex of the right hand.
fn opening(character: &Character) -> f64 {
    let walk = clip(character, "walk");
    let (posed, surface) = (character.scene.vertices(&character.scene.pose(walk, 0.0)), character.surface());
    let handle_from_world = world(character, "sword_mount", walk, 0.0).inverse();
    let is_hand = |vertex: &crate::body::Vertex| vertex.is_skinned() && vertex.slot() == Some(Slot::RightHand);
    let hand =
        surface.vertices().zip(posed).filter(|it| is_hand(&it.0)).map(|it| handle_from_world.transform_point3(it.1));
    let mut angles: Vec<_> = hand.filter(|at| at.y < 0.0).map(|at| at.x.atan2(at.z).to_degrees()).collect();
    angles.sort_by(f64::total_cmp);
    angles.push(angles[0] + 360.0);
    angles.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max)
}

/// A figure whose right hand is this much larger along each axis.
fn with_hand(factors: DVec3) -> Character {
    let mut character = actor(1.75, 5.0);
    let joint = character.joint(Slot::RightHand);
    let bind = &mut character.scene.skins[0].joint_from_mesh[joint.0];
    *bind = DAffine3::from_scale(factors) * *bind;
    character
}

#[test]
fn an_open_hand_with_no_finger_bones_closes_round_the_handle_and_rests_as_it_did() {
    let flat = || with_hand(DVec3::new(1.3, 0.4, 1.0));
    let (open, closed) = (grips(&[&SWORD.replace("true", "false")]).sockets(flat()), grips(&[SWORD]).sockets(flat()));
    assert!(opening(&open) > 150.0 && opening(&closed) < 80.0, "{} and {}", opening(&open), opening(&closed));
    let [before, after] = [&open, &closed].map(|it| it.scene.vertices(&it.scene.rest_pose()));
    assert!(before.iter().zip(&after).all(|(a, b)| a.distance(*b) < 1e-6));
    let bones = closed.scene.skins[0].joints.len();
    let again = grips(&[&SWORD.replace("sword:", "other:")]).mount(closed);
    assert_eq!((bones, again.scene.skins[0].joints.len()), (25, 25));
    let mut repairs = Vec::new();
    again.scene.validated(&mut repairs).unwrap();
    assert_eq!(repairs, []);
}

#[test]
fn a_guard_and_a_cup_are_outside_a_large_fist_and_their_handles_in_it() {
    let mug = "mug: {file: 'PROPS/mug.glb', mount: right_hand, edge: +X, length: 0.07}";
    let fist = || with_hand(DVec3::new(2.5, 6.0, 4.0));
    let (hand, armed) = (fist().surface(), grips(&[SWORD, mug]).mount(fist()));
    let is_inside = |prop: &str, point: DVec3| hand.contains(at_rest(&armed, prop).transform_point3(point).into());
    assert!(is_inside("Sword", DVec3::Y * 0.04) && !is_inside("Sword", DVec3::Y * 0.09));
    assert!(is_inside("Mug", DVec3::X * 0.005) && !is_inside("Mug", DVec3::X * 0.06));
    assert!(armed.scene.find("RightHand_curl1").is_none());
}

#[test]
fn a_grip_differs_in_the_clips_that_it_names_alone() {
    let line = "a: {mount: left_forearm, turn: [0, 0, 10], clips: {Block: {turn: [0, 0, 100], shift: [0, 0, 0.1]}}}";
    let character = grips(&[line]).sockets(actor(2.0, 5.0));
    let mount = character.scene.find("a_mount").unwrap();
    let [walk, block] = ["walk", "block"].map(|name| character.scene.locals(clip(&character, name), 0.3)[mount.0]);
    assert!(walk.affine().abs_diff_eq(character.scene.node(mount).rest.affine(), 1e-9));
    assert!((walk.rotation.angle_between(block.rotation).to_degrees() - 90.0).abs() < 1e-3);
    assert!((block.translation - walk.translation).abs_diff_eq(DVec3::Y * 0.2, 2e-3));
    // An engine leaves a channel that a clip lacks as the last clip had it.
    assert!(character.scene.clips.iter().all(|clip| clip.tracks_of(mount).is_some_and(|it| it.rotation.is_some())));
}

#[test]
fn a_prop_through_the_body_gets_a_warning_for_that_clip_and_a_worn_one_none() {
    let hat = "hat: {file: 'PROPS/shield.glb', mount: head, length: 0.2, turn: [-90, 0, 0], shift: [0, -0.04, 0]}";
    let inwards = SWORD.replace(
        '}',
        ", clips: {stab: {turn: [-90, 0, 0]}, block: {turn: [-90, 0, 0]}}, put_away: [block, wave, bite]}",
    );
    let character = grips(&[hat, &inwards]).mount(actor(1.75, 5.0));
    let [warning] = &character.warnings[..] else { panic!("{:?}", character.warnings) };
    assert_eq!((warning.kind, &*warning.subject), (WarningKind::Penetration, "stab"));
    assert!(warning.message.contains("prop \"sword\" is"), "{warning}");
}

#[test]
fn a_prop_that_is_mounted_through_the_chest_is_not_taken_for_worn() {
    let found =
        warnings(&["a: {file: 'PROPS/sword.glb', mount: chest, turn: [-90, 0, 0], only_in: idle}"], actor(1.75, 5.0));
    assert!(matches!(&found[..], [only] if only.contains("inside the trunk")), "{found:?}");
}

#[test]
fn a_hand_whose_fingers_follow_another_bone_stays_open_with_a_warning() {
    let mut character = Figure::new("a", 1.75, 5.0).build().unwrap();
    let hand = character.joint(Slot::RightHand);
    character.scene.skins[0].joints[hand.0] = character.scene.push(Node { parent: Some(hand), ..Node::default() });
    assert!(matches!(&warnings(&[SWORD], character)[..], [only] if only.starts_with("the hand stays open")));
}

#[test]
fn a_cup_that_points_into_the_forearm_gets_a_warning() {
    let mug = "a: {file: 'PROPS/mug.glb', mount: right_hand, edge: -X, close_hand: true}";
    let found = warnings(&[mug], Figure::new("a", 1.75, 5.0).build().unwrap());
    assert!(matches!(&found[..], [only] if only.contains("into the forearm")), "{found:?}");
}

#[test]
fn a_staff_that_is_held_at_its_middle_stays_in_the_grasp() {
    let mut staff = grips(&[SWORD]);
    let ends = [DVec3::Y, DVec3::NEG_Y, DVec3::X * 0.011, DVec3::Z * 0.01, DVec3::X * -0.01, DVec3::Z * -0.01];
    let faces = (0..8).map(|face| [ends[face / 4], ends[2 + face % 4], ends[2 + (face + 1) % 4]]);
    (staff.props[0].triangles, staff.props[0].bounds) = (faces.collect(), crate::scene::bounds(ends).unwrap());
    let empty = grips(&["sword: {mount: right_hand, close_hand: true}"]);
    let [held, socket] = [staff, empty].map(|it| at_rest(&it.sockets(actor(1.75, 5.0)), "sword_mount").translation);
    assert_eq!(held, socket);
}
