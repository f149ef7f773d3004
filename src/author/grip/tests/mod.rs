mod grasp;

use super::*;
use crate::Options;
use crate::author::{Figure, open_poses};
use crate::avatar::{PerSlot, Side, Slot};
use crate::scene::{Clip, Image, Influences, Materials, NodeTracks, Track};
use glam::{DAffine3, DQuat};
use serde_json::json;
use std::sync::Arc;

/// From lines of `name: {…}`, in which PROPS stands for the folder of the sample props.
fn try_grips(lines: &[&str]) -> Result<Grips> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("grips.yaml");
    let text = format!("props:\n  {}", lines.join("\n  "));
    std::fs::write(&path, text.replace("PROPS", concat!(env!("CARGO_MANIFEST_DIR"), "/examples/props"))).unwrap();
    Grips::open(&path, &Options::default())
}

fn grips(lines: &[&str]) -> Grips {
    try_grips(lines).unwrap()
}

/// A figure with the shipped pose clips, whose joints have the same numbers as its own.
fn actor(height: f64, heads_tall: f64) -> Character {
    let mut character = Figure::new("actor", height, heads_tall).build().unwrap();
    character.scene.clips = open_poses("examples/poses.yaml").unwrap().scene.clips;
    character
}

fn world(character: &Character, node: &str, clip: &Clip, time: f64) -> DAffine3 {
    character.scene.pose(clip, time).world_from_node[character.scene.find(node).unwrap().0]
}

fn at_rest(character: &Character, node: &str) -> DAffine3 {
    world(character, node, &Clip::default(), 0.0)
}

#[track_caller]
fn assert_points(found: DVec3, wanted: DVec3, degrees: f64) {
    assert!(found.angle_between(wanted).to_degrees() < degrees, "{found} is not along {wanted}");
}

#[test]
fn an_upright_prop_stays_level_and_in_the_hand_even_when_the_wrist_turns_over() {
    let mut character = actor(1.75, 5.0);
    let rolls = (0..=8).map(|step| (f64::from(step) * 0.05, DQuat::from_rotation_x(f64::from(step) * 2.0)));
    let tracks = NodeTracks { rotation: Some(rolls.collect()), ..NodeTracks::new(character.joint(Slot::RightHand)) };
    character.scene.clips.push(Clip { duration: 0.4, nodes: vec![tracks], ..Clip::default() });
    let lines = ["mug: {mount: right_hand, upright: true, axis: -Z, edge: +X}", "plain: {mount: right_hand}"];
    let character = grips(&lines).sockets(character);
    for clip in &character.scene.clips {
        for time in clip.moments(499) {
            let [mug, plain] = ["mug_socket", "plain_socket"].map(|node| world(&character, node, clip, time));
            assert_points(-mug.matrix3.z_axis, DVec3::Y, 1.0);
            assert!(mug.translation.abs_diff_eq(plain.translation, 1e-9));
        }
    }
}

#[test]
fn an_upright_prop_turns_with_the_wrist() {
    let mut character = actor(1.75, 5.0);
    let rotation = Some(Track::constant(DQuat::from_rotation_y(1.0)));
    let tracks = NodeTracks { rotation, ..NodeTracks::new(character.joint(Slot::LeftHand)) };
    character.scene.clips = vec![Clip { duration: 1.0, nodes: vec![tracks], ..Clip::default() }];
    let character = grips(&["mug: {mount: left_hand, upright: true, edge: +X}"]).sockets(character);
    let edge = world(&character, "mug_socket", &character.scene.clips[0], 0.5).matrix3.x_axis;
    assert_points(edge, DQuat::from_rotation_y(1.0) * at_rest(&character, "mug_socket").matrix3.x_axis, 0.1);
}

#[test]
fn a_shield_faces_away_from_either_arm_in_every_clip() {
    for (mount, elbow, wrist) in [("left", "LeftLowerArm", "LeftHand"), ("right", "RightLowerArm", "RightHand")] {
        let line = format!("shield: {{file: 'PROPS/shield.glb', mount: {mount} forearm, axis: -Y, face: +Z}}");
        let character = grips(&[&line]).mount(actor(0.95, 2.4));
        for clip in &character.scene.clips {
            for time in clip.moments(9) {
                let [shield, elbow, wrist] = ["Shield", elbow, wrist].map(|node| world(&character, node, clip, time));
                let from_bone =
                    (shield.translation - elbow.translation).reject_from(wrist.translation - elbow.translation);
                assert_points(shield.matrix3.z_axis, from_bone, 1.0);
                assert!((0.03..0.05).contains(&from_bone.length()));
            }
        }
        let standing = world(&character, "Shield", &character.scene.clips[0], 0.0);
        assert_points(standing.matrix3.z_axis, standing.translation * DVec3::X, 20.0);
    }
}

#[test]
fn one_grip_fits_both_hands_of_any_body() {
    for (height, heads_tall) in [(0.95, 2.4), (1.78, 5.4), (6.0, 8.0)] {
        for (side, mount) in Side::BOTH.into_iter().zip(["left_hand", "right_hand"]) {
            let settings = "handle: [0, -0.02, 0], edge: +X, length: 0.5";
            let line = format!("sword: {{file: 'PROPS/sword.glb', mount: {mount}, {settings}}}");
            let character = grips(&[&line]).mount(actor(height, heads_tall));
            let sword = at_rest(&character, "Sword");
            assert_points(sword.matrix3.y_axis, DVec3::Z, 5.0);
            assert_points(sword.matrix3.x_axis, DVec3::X * side.sign(), 5.0);
            assert!((sword.matrix3.y_axis.length() * 0.913 / height - 0.5).abs() < 0.002);
            let hand = character.surface().bare(&[side.arm()[3]]);
            let (below, above) = hand.crossing(sword.transform_point3(DVec3::Y * -0.02), DVec3::Y).unwrap();
            assert!(below < 0.0 && -below < above, "the handle is in the lower half of the mitten");
        }
    }
}

#[test]
fn a_rolled_hand_is_measured_from_its_mesh_and_not_from_what_it_holds() {
    let roll = DQuat::from_rotation_x(0.6);
    let mut character = grips(&["old: {file: 'PROPS/shield.glb', mount: left_hand}"]).mount(actor(1.75, 5.0));
    let (joint, wrist) = (character.joint(Slot::LeftHand), character.rest(Slot::LeftHand));
    character.scene.skins[0].joint_from_mesh[joint.0] = DAffine3::from_quat(roll) * DAffine3::from_translation(-wrist);
    let character = grips(&["new: {mount: left_hand}"]).sockets(character);
    let socket = at_rest(&character, "new_socket");
    assert_points(socket.matrix3.y_axis, roll * DVec3::Z, 6.0);
    assert!((0.05..0.11).contains(&socket.translation.distance(wrist)));
}

#[test]
fn knuckles_place_the_handle_and_fingers_close_only_while_the_prop_shows() {
    let body = actor(1.75, 5.0);
    let mut places = PerSlot::from_fn(|slot| (!slot.is_extra()).then(|| body.rest(slot)));
    let wrist = body.rest(Slot::LeftHand);
    places[Slot::LeftIndexProximal] = Some(wrist + DVec3::new(0.1, -0.02, 0.02));
    places[Slot::LeftIndexIntermediate] = Some(wrist + DVec3::new(0.14, -0.02, 0.02));
    places[Slot::LeftLittleProximal] = Some(wrist + DVec3::new(0.1, 0.02, -0.02));
    let mut character = Character::skeleton("bones", &places);
    character.scene.clips = ["Fight", "Sleep"].map(|name| Clip { name: name.into(), ..Clip::default() }).into();
    let character = grips(&["a: {mount: left_hand, close_hand: true, put_away: [sleep, figt]}"]).sockets(character);
    let socket = at_rest(&character, "a_socket");
    assert_points(socket.matrix3.y_axis, DVec3::new(0.0, -1.0, 1.0), 0.1);
    let [fight, sleep] = &character.scene.clips[..] else { panic!() };
    let finger = |clip| world(&character, "LeftIndexProximal", clip, 0.0).matrix3.x_axis;
    assert_points(finger(fight), -socket.matrix3.z_axis, 35.0);
    assert_points(finger(sleep), DVec3::X, 0.1);
    let size = |clip| world(&character, "a_socket", clip, 0.0).matrix3.determinant().round();
    assert_eq!([size(fight), size(sleep)], [1.0, 0.0]);
    let [warning] = &character.warnings[..] else { panic!("{:?}", character.warnings) };
    assert!(warning.message.ends_with("did you mean \"Fight\"?"));
}

#[test]
fn the_chest_the_back_and_the_head_are_on_the_surface() {
    let lines = ["a: {mount: chest}", "b: {mount: back}", "c: {mount: head, shift: [0, 0.1, 0], turn: [0, 90, 0]}"];
    let character = grips(&lines).sockets(actor(1.75, 5.0));
    let [chest, back, head] = ["a_socket", "b_socket", "c_socket"].map(|node| at_rest(&character, node));
    assert!((0.09..0.14).contains(&chest.translation.z) && (0.09..0.14).contains(&-back.translation.z));
    assert!((head.translation.y - 1.75 * 1.1).abs() < 0.005);
    assert_points(chest.matrix3.z_axis, DVec3::Z, 0.1);
    assert_points(back.matrix3.z_axis, DVec3::NEG_Z, 0.1);
    assert_points(head.matrix3.z_axis, DVec3::X, 0.1);
}

#[test]
fn a_prop_on_the_head_adds_nothing_to_the_height() {
    let hatted = grips(&["hat: {file: 'PROPS/sword.glb', mount: head, length: 0.5}"]).mount(actor(1.75, 5.0));
    assert!((hatted.height() - 1.75).abs() < 0.01);
    let folder = tempfile::tempdir().unwrap();
    hatted.write(folder.path().join("a.glb")).unwrap();
    let again = crate::Model::open(folder.path().join("a.glb"), &Options::default()).unwrap();
    assert!((again.report().height.unwrap() - 1.75).abs() < 0.01);
}

#[test]
fn a_prop_that_is_used_twice_is_stored_once() {
    let lines = [
        "drawn: {file: 'PROPS/sword.glb', mount: right_hand, only_in: run}",
        "slung: {file: 'PROPS/sword.glb', mount: back, put_away: run}",
    ];
    let character = grips(&lines).mount(actor(1.75, 5.0));
    let [_, drawn, slung] = &character.scene.parts[..] else { panic!() };
    assert!(Arc::ptr_eq(&drawn.mesh, &slung.mesh));
    for clip in character.scene.clips.iter().chain([&Clip::default()]) {
        let shows = |node| world(&character, node, clip, 0.0).matrix3.determinant() > 0.5;
        assert_eq!([shows("Sword"), shows("Sword_1")], [clip.name == "run", clip.name != "run"]);
    }
}

#[test]
fn a_skinned_prop_is_frozen_as_it_rests_with_a_warning() {
    let grips = grips(&["doll: {file: 'PROPS/../characters/toddler.glb', mount: back, length: 0.2}"]);
    assert!(grips.warnings().iter().any(|warning| warning.message.ends_with("mounted without its skin")));
    let scene = grips.mount(actor(2.0, 5.0)).scene;
    let own = scene.parts[0].mesh.vertices();
    let heights: Vec<_> = scene.vertices(&scene.rest_pose())[own..].iter().map(|vertex| vertex.y).collect();
    let tall = heights.iter().copied().fold(0.0, f64::max) - heights.iter().copied().fold(9.0, f64::min);
    assert!((tall - 0.4).abs() < 0.001, "{tall}");
    assert!(matches!(scene.parts[1].mesh.primitives[0].influences, Influences { width: 0, .. }));
}

#[test]
fn a_props_node_never_takes_the_name_of_a_slot() {
    let mut grips = grips(&["skull: {file: 'PROPS/mug.glb', mount: left_hand}"]);
    grips.props[0].scene.nodes[0].name = "Jaw".into();
    let scene = grips.mount(actor(1.75, 5.0)).scene;
    assert!(scene.find("Jaw_1").is_some());
    assert!(crate::rig::shared_joints(&scene, Default::default).is_some());
}

fn warnings(lines: &[&str], character: Character) -> Vec<String> {
    grips(lines).mount(character).warnings.into_iter().map(|warning| warning.message).collect()
}

#[test]
fn missing_clips_get_one_warning_unless_all_are_to_come_from_a_pack() {
    let lines = ["a: {mount: left_hand, upright: true}", "c: {mount: back, put_away: [swim], clips: {dig: {}}}"];
    assert!(warnings(&lines, Figure::new("bare", 1.75, 5.0).build().unwrap()).is_empty());
    assert_eq!(
        warnings(&lines, actor(1.75, 5.0)),
        ["actor has no clip \"swim\" or \"dig\", which prop \"c\" names, so that is left for a pack"]
    );
}

#[test]
fn a_prop_of_unlikely_size_gets_a_warning_unless_the_size_was_asked_for() {
    let lines = ["a: {file: 'PROPS/sword.glb', mount: back}", "b: {file: 'PROPS/sword.glb', mount: back, scale: 1}"];
    let wanted = "prop \"a\" is 0.913 m long, on a body of 0.10 m; give it a `length` or a `scale`";
    let still = |height| Figure::new("still", height, 5.0).build().unwrap();
    assert_eq!(warnings(&lines, still(0.1)), [wanted]);
    assert!(warnings(&lines, still(1.75)).is_empty());
}

#[test]
fn every_index_of_a_props_materials_follows_them() {
    let image = |byte| Image { name: None, mime_type: "image/png".into(), bytes: Arc::new(vec![byte]), extras: None };
    let material = |first: usize| {
        let sheen = json!({"sheenColorTexture": {"index": first + 1, "texCoord": 1}});
        json!({"normalTexture": {"index": first}, "extensions": {"KHR_materials_sheen": sheen}, "extras": {"index": 0}})
    };
    let textures = |sampler: usize, png: usize, webp: usize| {
        vec![json!({"sampler": sampler, "source": png}), json!({"extensions": {"EXT_texture_webp": {"source": webp}}})]
    };
    let materials = |images| Materials {
        list: vec![material(0)],
        textures: textures(0, 0, 1),
        samplers: vec![json!({})],
        images,
        ..Materials::default()
    };
    let mut all = materials(vec![image(1), image(2)]);
    assert_eq!(materials::merge(&materials(vec![image(3), image(1)]), &mut all), 1);
    assert_eq!(all.list, [material(0), material(2)]);
    assert_eq!(all.textures, [textures(0, 0, 1), textures(1, 2, 0)].concat());
    assert_eq!(all.images.len(), 3);
}

#[test]
fn a_mistake_gets_its_line_and_a_next_step() {
    for (line, wanted) in [
        ("a: {mount: rigt_hand}", "grips.yaml:2: mount: \"rigt_hand\" is not known\n  did you mean \"right_hand\"?"),
        ("a: {file: 'PROPS/mug.glb'}", "grips.yaml:2: a: `mount` is missing"),
        ("a: {mount: head, file: hat.glb}", "grips.yaml:2: file: there is no file"),
        ("a: {mount: head, clips: {bow: {axis: X}}}", "grips.yaml:2: unknown key \"axis\""),
        ("a: {mount: head, edge: -y}", "edge: this is along `axis`"),
        ("a: {mount: head, axis: [0, 0, 0]}", "axis: this is no direction"),
        ("a: {mount: head, edge: X, face: Z}", "face: `edge` is given too"),
        ("a: {mount: head, length: 0.2}", "length: there is no prop to measure"),
        ("a: {mount: head, file: 'PROPS/../characters/moves.fbx'}", "moves.fbx: there is no mesh in it"),
    ] {
        let found = try_grips(&[line]).unwrap_err().to_string();
        assert!(found.contains(wanted), "{found}");
    }
    let far = grips(&["a: {file: 'PROPS/mug.glb', mount: head, handle: [5, 0, 0]}"]);
    assert!(far.warnings()[0].message.contains("far outside"));
}
