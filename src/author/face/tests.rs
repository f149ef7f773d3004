use super::stored::is_patches;
use super::*;
use crate::author::Figure;
use crate::body::Body;
use crate::optimize::OptimizeOptions;
use crate::scene::{Clip, MorphTarget, NodeTracks, Track, Vrm};
use crate::{Model, Options, Result, Slot, yaml};
use glam::{DAffine3, DQuat, DVec3};
use serde_json::json;
use std::collections::HashMap;
use std::sync::Arc;

fn face(text: &str) -> Result<Face> {
    Ok(Face::default().changed_by(&yaml::parse(text)?, "".as_ref())?.unwrap())
}

fn figure(heads_tall: f64, face: Option<Face>) -> Character {
    Figure { face, ..Figure::new("a", 1.6, heads_tall) }.build().unwrap()
}

/// The character's file, converted with `face: …` in its avatar.
fn converted(character: &Character, face: &str, height: Option<f64>) -> Character {
    let glb = character.to_glb().unwrap();
    let slots = Model::from_bytes("a.glb", &glb, &mut (), &Options::default()).unwrap().avatar_text(
        "a".as_ref(),
        "a.glb",
        None,
    );
    let options = Options { avatar: Some("a.yaml".into()), height, ..Options::default() };
    let mut files = HashMap::from([("a.yaml", format!("{slots}face: {face}"))]);
    Model::from_bytes("a.glb", &glb, &mut files, &options).unwrap().convert().unwrap()
}

/// The vertices of each patch, in a clip.
fn patches(character: &Character, clip: &Clip) -> Vec<Vec<DVec3>> {
    let (scene, pose) = (&character.scene, character.scene.pose(clip, 0.0));
    let Some(part) = scene.parts.iter().find(|part| is_patches(scene, part)) else { return Vec::new() };
    let palette = scene.palette(part, &pose.world_from_node);
    let points =
        |it: &crate::scene::Primitive| (0..it.positions.len()).map(|at| it.position(at, &palette, &[])).collect();
    part.mesh.primitives.iter().map(points).collect()
}

fn middles(character: &Character) -> Vec<DVec3> {
    let middle = |points: Vec<DVec3>| points.iter().sum::<DVec3>() / points.len() as f64;
    patches(character, &Clip::default()).into_iter().map(middle).collect()
}

/// How far the middle of the eyes' and the mouth's patches is above the rest of the body, at least and at most.
fn gaps(character: &Character) -> (f64, f64) {
    let mut bare = character.clone();
    patches::remove(&mut bare.scene);
    let (head, all) = (Body::of(&bare).surface().dressed(&Slot::TRUNK), patches(character, &Clip::default()));
    let inner = [&all[0], &all[1], &all[3]]
        .into_iter()
        .flat_map(|it| [16, 17, 18, 23, 24, 25].map(|at| (it[at] + it[at + 8]) / 2.0));
    let gaps = inner.map(|point| -head.crossing(point, DVec3::Z).unwrap().1);
    gaps.fold((f64::INFINITY, 0.0), |span, gap| (span.0.min(gap), span.1.max(gap)))
}

#[test]
fn patches_lie_just_above_the_skin_at_any_age_and_after_simplifying() {
    for heads_tall in [2.4, 5.4] {
        let (mut character, head) = (figure(heads_tall, Some(Face::default())), 1.6 / heads_tall);
        let (least, most) = gaps(&character);
        assert!(least > 0.0 && most < 0.03 * head, "{least} to {most}");
        character.optimize(&OptimizeOptions { triangles: Some(1200), ..Default::default() }).unwrap();
        let (least, most) = gaps(&character);
        assert!(least > 0.0 && most < 0.03 * head && character.scene.triangles() <= 1200, "{least} to {most}");
        let mut repairs = Vec::new();
        character.scene.validated(&mut repairs).unwrap();
        assert_eq!(repairs, []);
    }
}

#[test]
fn patches_follow_a_head_that_was_bound_in_another_pose() {
    let mut source = figure(4.0, None);
    let (head, other) =
        (source.joint(Slot::Head), DAffine3::from_rotation_translation(DQuat::from_rotation_x(1.0), DVec3::X));
    Arc::make_mut(&mut source.scene.parts[0].mesh).transform(&other);
    source.scene.skins[0].joint_from_mesh.iter_mut().for_each(|bind| *bind *= other.inverse());
    let character = converted(&source, "true", None);
    let (turn, joint) = (DQuat::from_rotation_y(1.0), character.rest(Slot::Head));
    let clip = Clip {
        nodes: vec![NodeTracks { rotation: Some(Track::constant(turn)), ..NodeTracks::new(head) }],
        ..Clip::default()
    };
    // The lowest row of the mouth's patch reaches the neck, and follows that.
    let on_head = |mut all: Vec<Vec<DVec3>>| {
        all[3].drain(..7);
        all.concat()
    };
    let [rest, turned] = [&Clip::default(), &clip].map(|clip| on_head(patches(&character, clip)));
    assert!(gaps(&character).0 > 0.0);
    assert!(rest.iter().zip(turned).all(|(rest, turned)| turned.distance(joint + turn * (*rest - joint)) < 1e-5));
}

#[test]
fn the_features_of_an_unknown_head_are_found_near_their_true_places_under_a_hat_too() {
    for (heads_tall, has_hat) in [(2.4, false), (5.4, false), (4.0, true)] {
        let (mut bare, known, head) =
            (figure(heads_tall, None), figure(heads_tall, Some(Face::default())), 1.6 / heads_tall);
        if has_hat {
            let (low, wide) = (1.6 - 0.3 * head as f32, 0.8 * head as f32);
            let positions = vec![[-wide, low, wide], [wide, low, wide], [0.0, low + 2.0 * wide, 0.0]];
            let influences = crate::scene::Influences::rigid(bare.joint(Slot::Head).0 as u16, 3);
            let hat = crate::scene::Primitive { positions, influences, indices: vec![0, 1, 2], ..Default::default() };
            Arc::make_mut(&mut bare.scene.parts[0].mesh).primitives.push(hat);
        }
        let found = converted(&bare, "true", None);
        assert_eq!(found.warnings.iter().filter(|it| it.subject == "face").count(), 1, "it says that this is a guess");
        for (found, known) in middles(&found).into_iter().zip(middles(&known)) {
            assert!(found.distance(known) < 0.1 * head, "{heads_tall}: {found} is not {known}");
        }
    }
}

#[test]
fn eye_bones_place_the_eyes() {
    let mut character = figure(4.0, None);
    let head = character.joint(Slot::Head);
    for (slot, x) in [(Slot::LeftEye, 0.09), (Slot::RightEye, -0.09)] {
        let rest = crate::scene::Trs::at(DVec3::new(x, 0.17, 0.1));
        character.joints[slot] =
            Some(character.scene.push(crate::scene::Node { parent: Some(head), rest, ..Default::default() }));
    }
    let eyes = Landmarks::measure(&Body::of(&character)).unwrap().eyes;
    assert!((eyes.at[1] - 0.17).abs() < 1e-9 && (eyes.apart - 0.18).abs() < 1e-9);
}

#[test]
fn each_feature_can_be_moved_sized_or_left_out() {
    let (usual, own) =
        (figure(4.0, Some(Face::default())), face("{eyes: false, mouth: {shift: [0.1, 0.05], size: 0.5}}").unwrap());
    let (changed, width) =
        (figure(4.0, Some(own)), StoredFace::of(&usual.scene).unwrap().landmarks.width * usual.hips_height());
    let ([.., brows, mouth], [new_brows, new_mouth]) = (&middles(&usual)[..], &middles(&changed)[..]) else { panic!() };
    assert!((*brows - *new_brows).with_z(0.0).length() < 1e-9);
    assert!((*new_mouth - *mouth).with_z(0.0).abs_diff_eq(DVec3::new(0.1, 0.05, 0.0) * width, 1e-4));
    let span = |it: &Character| patches(it, &Clip::default()).pop().map(|mouth| mouth[6].x - mouth[0].x).unwrap();
    assert!((span(&changed) / span(&usual) - 0.5).abs() < 1e-3);
    let lost = figure(4.0, Some(face("mouth: {shift: [3, 0]}").unwrap()));
    assert!(middles(&lost).len() == 3 && lost.warnings[0].message.starts_with("the face has no mouth"));
}

#[test]
fn a_converted_file_keeps_its_face_at_any_size_and_never_gets_a_second() {
    let own = figure(4.0, Some(face("expressions: {wink: {eyes: half}}").unwrap()));
    let doubled = converted(&own, "true", Some(3.2));
    assert_eq!(doubled.expressions(), ["neutral", "happy", "sad", "angry", "surprised", "wink"]);
    assert!(middles(&doubled).iter().zip(middles(&own)).all(|(new, old)| new.distance(old * 2.0) < 0.01));
    let (moved, bare) = (converted(&doubled, "{brows: false}", None), converted(&own, "false", None));
    assert!(middles(&moved)[0].distance(middles(&doubled)[0]) < 1e-3);
    assert_eq!((moved.scene.parts.len(), moved.scene.materials.images.len(), middles(&moved).len()), (2, 1, 3));
    assert!(bare.expressions().is_empty() && bare.scene.materials.images.is_empty());
}

#[test]
fn every_cell_is_drawn_differs_from_the_others_and_has_a_clear_border() {
    let mut reader = png::Decoder::new(std::io::Cursor::new(drawn_atlas())).read_info().unwrap();
    let mut bytes = vec![0; 512 * 512 * 4];
    reader.next_frame(&mut bytes).unwrap();
    let corners = [false, true].into_iter().flat_map(|lashes| atlas::corners(lashes).concat());
    let cell = |(_, corner): (&str, glam::DVec2)| {
        let at = |i: usize| ((corner.y * 512.0) as usize + i / 128) * 512 + (corner.x * 512.0) as usize + i % 128;
        let is_inner = |i: usize| (15..113).contains(&(i / 128)) && (15..113).contains(&(i % 128));
        assert!((0..128 * 128).all(|i| is_inner(i) || bytes[4 * at(i) + 3] == 0), "{corner}");
        (0..128 * 128).map(|i| bytes[4 * at(i) + 3]).collect::<Vec<_>>()
    };
    let cells: std::collections::BTreeSet<_> = corners.map(cell).collect();
    assert!(cells.len() == 16 && cells.iter().all(|alphas| alphas.contains(&255)));
}

#[test]
fn an_own_atlas_is_stored_as_it_is_and_one_that_cannot_work_is_refused() {
    let picture = |colour, bytes: &[u8]| {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 1, 1);
        encoder.set_color(colour);
        encoder.write_header().unwrap().write_image_data(bytes).unwrap();
        file
    };
    let build = |bytes: &[u8]| {
        let mut own = face("atlas: mine.png").unwrap();
        own.read_atlas(|_| Ok(bytes.into()))?;
        Figure { face: Some(own), ..Figure::new("a", 1.6, 4.0) }.build()
    };
    let clear = picture(png::ColorType::Rgba, &[0; 4]);
    let (own, usual) = (build(&clear).unwrap(), figure(4.0, Some(Face::default())));
    assert_eq!(*own.scene.materials.images[0].bytes, clear);
    assert_ne!(StoredFace::of(&own.scene).unwrap().atlas, StoredFace::of(&usual.scene).unwrap().atlas);
    for (bytes, cause) in [
        (&picture(png::ColorType::Rgb, &[0; 3])[..], "no alpha"),
        (b"GIF89a", "no PNG"),
        (&drawn_atlas()[..999], "damaged"),
    ] {
        let error = build(bytes).unwrap_err().to_string();
        assert!(error.starts_with("mine.png") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_face_that_has_lost_its_patches_or_its_data_is_made_again_and_an_atlas_alone_changes_the_picture() {
    let again = |character: &Character, options: Options| {
        let mut files = HashMap::from([("mine.png", [drawn_atlas(), &[0]].concat())]);
        Model::from_bytes("a.glb", &character.to_glb().unwrap(), &mut files, &options).unwrap().convert().unwrap()
    };
    let own = figure(4.0, Some(face("expressions: {wink: {eyes: half}}").unwrap()));
    let painted = again(&own, Options { atlas: Some("mine.png".into()), ..Options::default() });
    assert_eq!((painted.expressions(), painted.scene.materials.images.len()), (own.expressions(), 1));
    assert_eq!(painted.scene.materials.images[0].bytes.len(), drawn_atlas().len() + 1);
    let bare = again(&own, Options { exclude: vec!["FacePatches".into()], ..Options::default() });
    assert!(bare.expressions().is_empty());
    // As FBX leaves it.
    let mut unmarked = own.clone();
    StoredFace::store(None, &mut unmarked.scene);
    unmarked.scene.materials.list.iter_mut().for_each(|material| material["extras"] = json!({}));
    for lacking in [bare, unmarked] {
        assert_eq!(
            again(&lacking, Options { face: true, ..Options::default() }).scene.triangles(),
            own.scene.triangles()
        );
    }
}

#[test]
fn a_head_that_follows_the_neck_gets_a_face() {
    let mut character = figure(4.0, None);
    let [head, neck] = [Slot::Head, Slot::Neck].map(|slot| character.joint(slot).0 as u16);
    for primitive in &mut Arc::make_mut(&mut character.scene.parts[0].mesh).primitives {
        primitive.influences.joints.iter_mut().filter(|joint| **joint == head).for_each(|joint| *joint = neck);
    }
    let [found, known] = [&character, &figure(4.0, None)].map(|it| Landmarks::measure(&Body::of(it)).unwrap());
    assert!((found.eyes.at[1] - known.eyes.at[1]).abs() < 0.04);
}

fn with_targets(names: &[&str]) -> Character {
    let mut character = figure(4.0, None);
    let mesh = Arc::make_mut(&mut character.scene.parts[0].mesh);
    mesh.morph_names = names.iter().map(|&name| name.into()).collect();
    mesh.primitives.iter_mut().for_each(|primitive| primitive.targets = vec![MorphTarget::default(); names.len()]);
    character.scene.parts[0].morph_weights = vec![0.0; names.len()];
    character
}

fn stored(mut character: Character, text: &str) -> (serde_json::Value, Character) {
    let landmarks = Landmarks::measure(&Body::of(&character)).unwrap();
    add_face(&mut character, &face(text).unwrap(), landmarks);
    (json!(StoredFace::of(&character.scene)), character)
}

#[test]
fn arkits_targets_take_the_place_of_patches_in_any_spelling() {
    let names = ["blendShape1.eyeBlinkLeft", "EyeBlink_R", "Jaw_Open", "mouthSmileLeft", "browInnerUp", "Belly"];
    let (face, character) =
        stored(with_targets(&names), "expressions: {full: {mouth: smile, morphs: {belly: 0.5, bely: 1}}}");
    assert!(middles(&character).is_empty() && character.scene.materials.images.is_empty());
    assert_eq!(face["shapes"]["blink"]["Body"], json!({"blendShape1.eyeBlinkLeft": 1.0, "EyeBlink_R": 1.0}));
    assert_eq!(face["expressions"][4]["morphs"]["Body"], json!({"browInnerUp": 0.6, "Jaw_Open": 0.3}));
    assert_eq!(face["expressions"][5]["morphs"]["Body"], json!({"mouthSmileLeft": 0.9, "Belly": 0.5}));
    assert!(character.warnings[0].message.ends_with("did you mean \"Belly\"?"));
    for (names, text) in [(&names[..], "morphs: false"), (&["Belly"], "true")] {
        assert_eq!(middles(&stored(with_targets(names), text).1).len(), 4);
    }
}

#[test]
fn a_vrms_expressions_are_used_whatever_its_targets_are_called() {
    let mut character = with_targets(&["one", "two", "Sorrow"]);
    let node = character.scene.parts[0].node.0;
    let binds = |index: usize| json!({"morphTargetBinds": [{"node": node, "index": index, "weight": 0.8}]});
    let all = json!({"preset": {"happy": binds(0), "blink": binds(1)}, "custom": {"Smug": binds(0)}});
    character.scene.vrm = Some(Vrm { face: [("expressions".into(), all)].into_iter().collect(), ..Vrm::default() });
    let (face, character) = stored(character, "true");
    let of = |index: usize| &face["expressions"][index]["morphs"]["Body"];
    assert_eq!([of(1), of(2), of(5)], [&json!({"one": 0.8}), &json!({"Sorrow": 1.0}), &json!({"one": 0.8})]);
    assert!(
        character.warnings[0].message.contains("none is for \"talking\", \"surprised\";"),
        "{:?}",
        character.warnings
    );
}

#[test]
fn a_mistake_gets_its_line_and_a_next_step() {
    for (text, wanted) in [
        ("eyes: true\nmuth: false", "did you mean \"mouth\"?"),
        ("eyes: true\nmouth: {size: 0}", "give a number from 0.1 to 10"),
        ("eyes: true\nmouth: {shift: [0, 40]}", "give widths of the face, like [0, 0.1]"),
        ("expressions:\n  smug: {mouth: smyle}", "did you mean \"smile\"?"),
    ] {
        let error = face(text).unwrap_err();
        assert_eq!((error.line(), error.next_step()), (Some(2), Some(wanted)));
    }
}
