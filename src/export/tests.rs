use super::*;
use crate::motion::{PackOptions, pack};
use crate::scene::{Image, Mesh, MorphTarget, Node, Part, Trs, Vrm};
use crate::testing::{Rig, convert, model_with, said, stride};
use crate::{ErrorKind, Model, Options, Slot, WarningKind};
use glam::{DQuat, DVec3};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Arc;

fn as_vrm(authors: &[&str], allow: &[Permission]) -> ExportOptions {
    let authors = authors.iter().map(|&author| author.into()).collect();
    ExportOptions { format: Some(Format::Vrm), authors, allow: allow.into(), ..ExportOptions::default() }
}

fn made_for(engine: Engine) -> ExportOptions {
    ExportOptions { engine: Some(engine), ..ExportOptions::default() }
}

fn exported(character: &Character, options: &ExportOptions) -> (Scene, Vec<Warning>) {
    let mut warnings = Vec::new();
    (character.scene_for(options, &mut warnings).unwrap().into_owned(), warnings)
}

fn object(value: Value) -> crate::scene::Json {
    value.as_object().unwrap().clone()
}

fn point(value: &Value) -> DVec3 {
    serde_json::from_value::<[f64; 3]>(value.clone()).unwrap().into()
}

/// In an A-pose, with a ponytail that swings, a collider on an arm, and a hat that an expression bends and tints.
fn vrm_source() -> Scene {
    let tail = [[0.0, 1.7, -0.1], [0.0, 1.5, -0.15], [0.0, 1.4, -0.15]];
    let mut scene = Rig::human().chain("Head", &["Hair1", "Hair2"], &tail).in_a_pose().scene();
    let mut primitive = scene.parts[0].mesh.primitives[0].with_vertices(&[0, 1, 2]);
    (primitive.indices, primitive.influences, primitive.material) = (vec![0, 1, 2], Default::default(), Some(0));
    primitive.positions = vec![[0.0; 3], [0.1, 0.0, 0.0], [0.0, 0.1, 0.0]];
    primitive.targets = vec![MorphTarget { positions: vec![[0.0, 0.01, 0.0]; 3], ..MorphTarget::default() }];
    let mesh = Arc::new(Mesh { primitives: vec![primitive], morph_names: vec!["tip".into()], ..Mesh::default() });
    let hat = scene.push(Node { name: "Hat".into(), parent: Some(scene.id("Head")), ..Node::default() });
    scene.parts.push(Part { node: hat, mesh, skin: None, morph_weights: vec![0.0] });
    scene.materials.list = vec![json!({ "name": "felt" }), json!({ "name": "spare" })];
    let [arm, first, last] = ["LeftArm", "Hair1", "Hair2"].map(|name| scene.id(name).0);
    let tints = json!([{ "material": 0, "type": "color" }, { "material": 1, "type": "color" }]);
    let happy =
        json!({ "morphTargetBinds": [{ "node": hat.0, "index": 0, "weight": 1 }], "materialColorBinds": tints });
    let joints = json!([{ "node": first, "stiffness": 2, "hitRadius": 0.1 }, { "node": last }, { "node": last, "tail": [0, 0.07, 0] }]);
    scene.vrm = Some(Vrm {
        meta: object(json!({ "name": "Ann", "authors": ["Maker"], "modification": "prohibited" })),
        thumbnail: Some(Image { name: None, mime_type: "image/png".into(), bytes: Arc::new(vec![1]), extras: None }),
        face: object(json!({ "expressions": { "preset": { "happy": happy } } })),
        springs: object(json!({
            "colliders": [{ "node": null }, { "node": arm, "shape": { "sphere": { "offset": [0.1, 0.2, 0], "radius": 0.05 } } }],
            "colliderGroups": [{ "colliders": [0] }, { "colliders": [0, 1] }],
            "springs": [{ "joints": joints, "colliderGroups": [0, 1] }],
        })),
    });
    scene
}

#[test]
fn a_vrm_of_another_source_needs_an_author_and_allows_only_what_is_asked() {
    let character = convert(&Rig::human().scene());
    let error = character.to_bytes(&as_vrm(&[" "], &[])).unwrap_err();
    assert!(error.kind() == ErrorKind::Usage && error.next_step().unwrap().contains("--author"));
    let meta = |allow| exported(&character, &as_vrm(&["Ann"], allow)).0.extensions["VRMC_vrm"]["meta"].clone();
    let strictest = meta(&[]);
    assert!(strictest.as_object().unwrap().values().all(|value| *value != true));
    let choices = |meta: &Value| {
        json!(["avatarPermission", "commercialUsage", "creditNotation", "modification"].map(|it| &meta[it]))
    };
    assert_eq!(choices(&strictest), json!(["onlyAuthor", "personalNonProfit", "required", "prohibited"]));
    let some = meta(&[Permission::Everyone, Permission::Commercial, Permission::Modification]);
    assert_eq!(choices(&some), json!(["everyone", "corporation", "required", "allowModification"]));
    assert!(some["allowRedistribution"] == false && some["authors"] == json!(["Ann"]) && some["name"] == "hero");
}

#[test]
fn a_vrm_source_keeps_its_terms_whatever_is_asked() {
    let (scene, warnings) = exported(&convert(&vrm_source()), &as_vrm(&["Thief"], &[Permission::Modification]));
    let meta = &scene.extensions["VRMC_vrm"]["meta"];
    assert!(meta["authors"] == json!(["Maker"]) && meta["modification"] == "prohibited" && meta["thumbnailImage"] == 0);
    assert!(said(&warnings, WarningKind::Ignored).contains("its own author and licence terms stay"));
}

#[test]
fn colliders_and_springs_stay_where_they_were_on_a_resized_body() {
    let source = vrm_source();
    let own_height = convert(&source).height();
    let options = Options { height: Some(own_height / 2.0), ..Options::default() };
    let (scene, _) = exported(&model_with(&source, None, &options).convert().unwrap(), &as_vrm(&[], &[]));
    let springs = &scene.extensions["VRMC_springBone"];
    let (collider, joints) = (&springs["colliders"][0], springs["springs"][0]["joints"].as_array().unwrap());
    let node = |item: &Value| item["node"].as_u64().unwrap() as usize;
    let names: Vec<_> = joints.iter().chain([collider]).map(|item| &scene.nodes[node(item)].name).collect();
    assert_eq!(names, ["Hair1", "Hair2", "Hair2_end", "LeftUpperArm"]);
    assert_eq!(
        (&springs["colliderGroups"], &springs["springs"][0]["colliderGroups"]),
        (&json!([{ "colliders": [0] }]), &json!([0]))
    );
    // The arm has turned from the A to the T, so the collider is measured from the joints on either side of it.
    let distances = |scene: &Scene, [arm, elbow]: [&str; 2], offset: DVec3| {
        let worlds = scene.rest_pose().world_from_node;
        let centre = worlds[scene.id(arm).0].transform_point3(offset);
        glam::DVec2::from([arm, elbow].map(|joint| worlds[scene.id(joint).0].translation.distance(centre)))
    };
    let sphere = &collider["shape"]["sphere"];
    let before = distances(&source, ["LeftArm", "LeftForeArm"], DVec3::new(0.1, 0.2, 0.0));
    assert!(
        distances(&scene, ["LeftUpperArm", "LeftLowerArm"], point(&sphere["offset"])).abs_diff_eq(before / 2.0, 1e-5)
    );
    assert_eq!([&sphere["radius"], &joints[0]["hitRadius"], &joints[0]["stiffness"]], [0.025, 0.05, 1.0]);
    assert!((scene.node(scene.id("Hair2_end")).rest.translation.length() - 0.035).abs() < 1e-6);
}

#[test]
fn an_expression_follows_its_part_and_material_or_says_that_they_are_gone() {
    let happy = |exclude: &[&str]| {
        let options = Options { exclude: exclude.iter().map(|&it| it.into()).collect(), ..Options::default() };
        let (scene, warnings) =
            exported(&model_with(&vrm_source(), None, &options).convert().unwrap(), &as_vrm(&[], &[]));
        (scene.extensions["VRMC_vrm"]["expressions"]["preset"]["happy"].clone(), scene, warnings)
    };
    let (whole, scene, warnings) = happy(&[]);
    assert!(whole["morphTargetBinds"][0]["node"] == scene.id("Hat").0 && warnings.is_empty());
    let (hatless, scene, warnings) = happy(&["Hat"]);
    assert_eq!(hatless, json!({ "materialColorBinds": [{ "material": 0, "type": "color" }] }));
    assert!(
        scene.materials.list[0]["name"] == "spare"
            && said(&warnings, WarningKind::Dropped).contains("2 expression binds")
    );
}

#[test]
fn a_vrm_rests_with_parallel_feet_and_positive_scales_and_its_clips_do_not_change() {
    let mut source = Rig::human().bent("LeftFoot", DVec3::Y, 25.0).bent("RightFoot", DVec3::Y, -25.0).scene();
    stride(&mut source);
    let mut character = convert(&source);
    let hidden = Trs { scale: DVec3::ZERO, ..Trs::IDENTITY };
    character.scene.push(Node {
        name: "Hidden".into(),
        parent: Some(Character::ROOT),
        rest: hidden,
        ..Node::default()
    });
    let (scene, warnings) = exported(&character, &as_vrm(&["Ann"], &[]));
    let splay = |scene: &Scene| {
        let [foot, toes] =
            ["LeftFoot", "LeftToes"].map(|it| scene.rest_pose().world_from_node[scene.id(it).0].translation);
        (toes - foot).x
    };
    assert!(splay(&character.scene) > 0.03 && splay(&scene).abs() < 1e-9);
    assert!(scene.nodes.iter().all(|node| node.rest.scale.min_element() > 0.0 && node.rest.is_uniform()));
    assert!(crate::testing::drift(&character.scene, &Default::default(), &scene) < 1e-9);
    assert!(said(&warnings, WarningKind::Ignored).contains("pack --vrma"));
}

fn with_a_turning_finger(first_joint: bool) -> Character {
    let mut scene = Rig::human().with_fingers().scene();
    scene.swing("LeftHandIndex2", DVec3::Z, &[0.0, -40.0]);
    let mut model = model_with(&scene, None, &Options::default());
    let avatar = model.avatar_text("hero.avatar.yaml".as_ref(), "hero.fbx", None);
    let unset = crate::avatar::with_bone(&avatar, Slot::LeftIndexProximal, None).unwrap();
    model_with(&scene, Some(if first_joint { &avatar } else { &unset }), &Options::default()).convert().unwrap()
}

#[test]
fn no_finger_joint_lacks_the_one_before_it() {
    for first_joint in [true, false] {
        let packed = pack(&[with_a_turning_finger(first_joint)], &PackOptions::default()).unwrap();
        let animation = packed.vrm_animations().next().unwrap();
        let bones = &animation.extensions["VRMC_vrm_animation"]["humanoid"]["humanBones"];
        let first = animation.node(animation.id("LeftIndexIntermediate")).parent.unwrap();
        assert!(bones["leftIndexProximal"]["node"] == first.0 && animation.node(first).rest.translation.x > 0.01);
    }
    let (scene, warnings) = exported(&with_a_turning_finger(false), &as_vrm(&["Ann"], &[]));
    let bones = &scene.extensions["VRMC_vrm"]["humanoid"]["humanBones"];
    assert!(bones["leftIndexIntermediate"].is_null() && bones["leftMiddleDistal"].is_object());
    assert!(said(&warnings, WarningKind::Dropped).contains("LeftIndexIntermediate"));
}

#[test]
fn a_vrm_animation_rests_in_its_t_pose_whatever_that_looks_like() {
    let mut source = Rig::human().bent("LeftArm", DVec3::Z, -12.0).bent("LeftUpLeg", DVec3::X, -30.0).bare();
    source.swing("LeftArm", DVec3::Z, &[0.0, -50.0]);
    let hips = source.rest_pose().world_from_node[source.id("Hips").0].translation.y;
    let map = model_with(&Rig::human().bare(), None, &Options::default()).map;
    let bones: crate::scene::Json =
        map.set().map(|(slot, bone)| (slot.vrm_name(), json!({ "node": bone.0 }))).collect();
    let bones = json!({ "humanoid": { "humanBones": bones } });
    source.extensions.insert("VRMC_vrm_animation".into(), bones);
    let model = Model::from_bytes(
        "clip.vrma",
        &source.to_glb().unwrap(),
        &mut HashMap::<&str, &[u8]>::new(),
        &Options::default(),
    )
    .unwrap();
    let character = model.convert().unwrap();
    assert!(
        said(&character.warnings, WarningKind::NoBindPose).is_empty() && (character.hips_height() - hips).abs() < 1e-6
    );
    let degrees = |slot, time| {
        let local = character.scene.locals(&character.scene.clips[0], time)[character.joint(slot).0];
        local.rotation.angle_between(DQuat::IDENTITY).to_degrees().round()
    };
    let found = [degrees(Slot::LeftUpperArm, 0.0), degrees(Slot::LeftUpperArm, 1.0), degrees(Slot::LeftUpperLeg, 0.5)];
    assert_eq!(found, [0.0, 50.0, 0.0]);
}

#[test]
fn bevys_parser_takes_a_file_for_bevy_whatever_its_textures_were() {
    let mut character = convert(&Rig::human().scene());
    let pixels = webp::Encoder::from_rgb(&[9; 12], 2, 2).encode_lossless().to_vec();
    let materials = &mut character.scene.materials;
    for (index, (mime_type, bytes)) in [("image/webp", pixels), ("image/ktx2", vec![0; 9])].into_iter().enumerate() {
        materials.images.push(Image { name: None, mime_type: mime_type.into(), bytes: Arc::new(bytes), extras: None });
        materials.textures.push(json!({ "source": index }));
    }
    materials.list.push(json!({ "normalTexture": { "index": 1 }, "emissiveTexture": { "index": 0 } }));
    assert!(gltf::Gltf::from_slice(&character.to_glb().unwrap()).is_err());
    let (bytes, warnings) = character.to_bytes(&made_for(Engine::Bevy)).unwrap();
    let read = gltf::Gltf::from_slice(&bytes).unwrap();
    let material = read.materials().next().unwrap();
    let source = material.emissive_texture().unwrap().texture().source().source();
    assert!(
        matches!(source, gltf::image::Source::View { mime_type: "image/png", .. })
            && material.normal_texture().is_none()
    );
    assert!(said(&warnings, WarningKind::Dropped).contains("\"image 1\" is left out"));
    let tops: Vec<_> = read.default_scene().unwrap().nodes().map(|node| node.name()).collect();
    assert_eq!((tops, read.animations().count()), (vec![Some("Root")], 1));
}

#[test]
fn for_bevy_a_kept_skeleton_gets_one_top_node_and_moves_as_before() {
    let mut source = Rig::human().scene();
    stride(&mut source);
    let (kept, _) = model_with(&source, None, &Options::default()).keep_skeleton().unwrap();
    let scene = kept.scene_for(&made_for(Engine::Bevy), &mut Vec::new()).unwrap();
    assert_eq!(scene.nodes.iter().filter(|node| node.parent.is_none()).count(), 1);
    assert_eq!(crate::testing::drift(&kept, &Default::default(), &scene), 0.0);
}

#[test]
fn unity_and_unreal_get_their_own_names_unless_others_are_asked_for() {
    let mut character = convert(
        &Rig::human().with_fingers().chain("Head", &["rig:Ball_L"], &[[0.0, 1.9, 0.0], [0.0, 2.0, 0.0]]).scene(),
    );
    let thumb = |character: &Character, engine| {
        let scene = exported(character, &made_for(engine)).0;
        [Slot::LeftThumbMetacarpal, Slot::LeftThumbProximal].map(|it| scene.node(character.joint(it)).name.clone())
    };
    assert_eq!(thumb(&character, Engine::Unity), ["LeftThumbProximal", "LeftThumbIntermediate"]);
    assert_eq!(thumb(&character, Engine::Unreal), ["thumb_01_l", "thumb_02_l"]);
    let (scene, warnings) = exported(&character, &made_for(Engine::Unreal));
    assert!(scene.find("ball_l").is_some() && scene.find("rig:Ball_L_1").is_some());
    assert!(said(&warnings, WarningKind::Renamed).contains("rig:Ball_L"));
    character.names = Names::built_in("blender").unwrap();
    assert_eq!(thumb(&character, Engine::Unity), ["thumb.01.L", "thumb.02.L"]);
}

#[test]
fn for_unreal_a_kept_skeleton_has_no_two_names_that_differ_only_in_namespace() {
    let scene = Rig::human().chain("Head", &["a:ear", "b:Ear"], &[1.9, 2.0, 2.1].map(|y| [0.0, y, 0.0])).scene();
    let scene = scene.scene_for(&made_for(Engine::Unreal), &mut Vec::new()).unwrap();
    assert!(scene.find("a:ear").is_some() && scene.find("b:Ear_1").is_some());
}
