use super::*;
use crate::scene::{Image, Mesh, MorphTarget, MorphTrack, Node, Primitive, Track, Trs};
use crate::testing::{Rig, convert_model, joint_gap, model, model_with, said, stride, track};
use crate::{Model, Slot};
use glam::DVec3;
use serde_json::json;
use std::sync::Arc;

fn group(scene: &mut Scene, name: &str, parent: &str) -> NodeId {
    scene.push(Node { name: name.into(), parent: scene.find(parent), ..Node::default() })
}

/// A rigid triangle, 3 m long.
fn prop<'a>(scene: &'a mut Scene, name: &str, parent: &str) -> &'a mut Mesh {
    let positions = DVec3::AXES.map(|axis| (axis * 3.0).as_vec3().into()).to_vec();
    let primitives = vec![Primitive { positions, indices: vec![0, 1, 2], ..Primitive::default() }];
    let (node, mesh) = (group(scene, name, parent), Arc::new(Mesh { primitives, ..Mesh::default() }));
    scene.parts.push(Part { node, mesh, skin: None, morph_weights: Vec::new() });
    Arc::get_mut(&mut scene.parts.last_mut().unwrap().mesh).unwrap()
}

/// A human with props, each a name and its parent's.
fn human_with(props: &[(&str, &str)]) -> Scene {
    let mut scene = Rig::human().scene();
    props.iter().for_each(|(name, parent)| _ = prop(&mut scene, name, parent));
    scene
}

fn choosing(exclude: &[&str], include: &[&str]) -> Options {
    let [exclude, include] = [exclude, include].map(|patterns| patterns.iter().map(|it| it.to_string()).collect());
    Options { exclude, include, ..Options::default() }
}

fn drawn(scene: &Scene) -> Vec<&str> {
    scene.parts.iter().map(|part| &*scene.node(part.node).name).collect()
}

fn reasons(model: &Model) -> Vec<(&str, Omission)> {
    model.left_out.iter().map(|part| (&*part.name, part.reason)).collect()
}

fn avatar_of(scene: &Scene) -> String {
    model(scene).avatar_text("hero.avatar.yaml".as_ref(), "hero.fbx", None)
}

#[test]
fn hidden_parts_lower_levels_and_helpers_go_with_one_warning_and_sway_nothing() {
    let names = ["Spare", "Body_LOD1", "Head_OuterCage", "Coat_InnerCage.001", "Hat_Att", "UCX_Body_01", "WGT-root"];
    let scene = &mut human_with(&names.map(|name| (name, "Head")));
    scene.header.hidden.push(scene.id("Spare"));
    let (plain, found) = (model(&human_with(&[])), model(scene));
    let why: Vec<_> = reasons(&found).into_iter().map(|part| part.1).collect();
    assert_eq!(why, [&[Omission::Hidden, Omission::LevelOfDetail][..], &[Omission::Helper; 5]].concat());
    assert_eq!(found.report.height, plain.report.height);
    let [warning] = &found.report.warnings[..] else { panic!("{:?}", found.report.warnings) };
    assert!(["1 hidden part (\"Spare\")", "5 helper parts", "--include"].iter().all(|it| warning.message.contains(it)));
    assert_eq!(convert_model(found).to_glb().unwrap(), convert_model(plain).to_glb().unwrap());
    let kept = model_with(scene, None, &choosing(&[], &["spare", "*_LOD1"]));
    assert_eq!(drawn(&kept.scene), ["Body", "Spare", "Body_LOD1"]);
}

#[test]
fn a_level_goes_only_if_a_finer_one_of_the_same_part_is_drawn() {
    let mut scene = human_with(&[]);
    [("Axe", ""), ("Bow", ""), ("Cape", ""), ("LOD0", "Axe")].iter().for_each(|it| _ = group(&mut scene, it.0, it.1));
    let stay =
        [("Hat_LOD1", ""), ("Cape_LOD2", "Cape"), ("Blade", "LOD0"), ("LOD2", "Bow"), ("Clod1", ""), ("Clod2", "")];
    let go = [("HatLod2", ""), ("hat_lod_10.001", ""), ("Cape_LOD3", "Cape"), ("LOD1", "Axe"), ("Gem", "LOD1")];
    let others = [("Belt_LOD0", ""), ("Belt_LOD1", "")];
    stay.iter().chain(&go).chain(&others).for_each(|(name, parent)| _ = prop(&mut scene, name, parent));
    scene.header.hidden.push(scene.id("Belt_LOD0"));
    let wanted = [&["Body"][..], &stay.map(|it| it.0), &["Belt_LOD1"]].concat();
    assert_eq!(drawn(&model(&scene).scene), wanted);
}

#[test]
fn the_defaults_always_leave_something_to_write() {
    let mut hidden = human_with(&[("Hat", "Head")]);
    hidden.header.hidden = hidden.ids().collect();
    assert_eq!(drawn(&model(&hidden).scene), ["Body", "Hat"]);
    let mut hull = Scene::default();
    prop(&mut hull, "UCX_Crate", "");
    assert_eq!(drawn(&model(&hull).scene), ["UCX_Crate"]);
    let mut template = Rig::human().bare();
    prop(&mut template, "Head_OuterCage", "");
    let skeleton = convert_model(model(&template));
    assert!(skeleton.scene.parts.is_empty() && skeleton.is_mapped(Slot::Head));
    assert!(said(skeleton.warnings(), WarningKind::Dropped).contains("the skeleton alone"));
}

#[test]
fn a_prop_at_scale_0_stays_and_so_does_what_an_earlier_run_included() {
    let mut scene = human_with(&[("Wand", "LeftHand"), ("Body_LOD1", "")]);
    let wand = scene.id("Wand");
    scene.nodes[wand.0].rest = Trs { scale: DVec3::ZERO, ..Trs::IDENTITY };
    let glb = model_with(&scene, None, &choosing(&[], &["*LOD1"])).convert().unwrap().to_glb().unwrap();
    let again = Model::from_bytes("hero.rig.glb", &glb, &mut (), &Options::default()).unwrap();
    assert_eq!((again.scene.parts.len(), reasons(&again)), (3, vec![]));
}

#[test]
fn a_pattern_takes_a_part_or_a_group_before_a_bone_and_include_outranks_it() {
    let mut scene = human_with(&[("Head", ""), ("Hat", "Head"), ("Sword", "LeftHand"), ("Gem", "Sword")]);
    group(&mut scene, "Scenery", "");
    ["Rock", "Tree"].iter().for_each(|name| _ = prop(&mut scene, name, "Scenery"));
    let gone = |exclude: &[&str], include: &[&str]| -> Vec<_> {
        model_with(&scene, None, &choosing(exclude, include)).left_out.into_iter().map(|part| part.name).collect()
    };
    assert_eq!(gone(&["head"], &[]), ["Head"]);
    assert_eq!(gone(&["Sword"], &[]), ["Sword", "Gem"]);
    assert_eq!(gone(&["LeftHand"], &["Gem"]), ["Sword"]);
    assert_eq!(gone(&["Scenery"], &["T*"]), ["Rock"]);
    assert_eq!(gone(&["*"], &["Body", "H*", "Sword"]), ["Rock", "Tree"]);
    let bare = model_with(&scene, None, &choosing(&["Scenery"], &[]));
    assert_eq!((bare.scene.find("Scenery"), said(&bare.report.warnings, WarningKind::Dropped)), (None, String::new()));
}

#[test]
fn options_outrank_the_avatar_and_a_slip_gets_near_names() {
    let scene = human_with(&[("Sword", "LeftHand"), ("Shield_Of_Kings", "RightHand")]);
    let avatar = avatar_of(&scene) + "exclude: [\"S*\", Sheild]\ninclude: Sword\n";
    let stored = model_with(&scene, Some(&avatar), &Options::default());
    assert_eq!(drawn(&stored.scene), ["Body", "Sword"]);
    assert!(said(&stored.report.warnings, WarningKind::Ignored).contains("did you mean \"Shield_Of_Kings\"?"));
    assert_eq!(
        drawn(&model_with(&scene, Some(&avatar), &choosing(&["Sword"], &["Sh*"])).scene),
        ["Body", "Shield_Of_Kings"]
    );
    let error = Model::from_bytes("hero.glb", &scene.to_glb().unwrap(), &mut (), &choosing(&["*"], &[])).unwrap_err();
    assert_eq!((error.cause(), error.path()), ("`exclude` leaves no part to draw", Some("hero.glb".as_ref())));
}

#[test]
fn materials_tracks_and_nodes_go_with_their_last_part() {
    let mut scene = human_with(&[]);
    let image = |name: &str| Image {
        name: Some(name.into()),
        mime_type: "image/png".into(),
        bytes: Arc::default(),
        extras: None,
    };
    scene.materials.images = ["steel", "cloth"].map(image).into();
    scene.materials.samplers = vec![json!({"wrapS": 33071}), json!({"wrapS": 10497})];
    scene.materials.textures = vec![json!({"source": 0, "sampler": 0}), json!({"source": 1, "sampler": 1})];
    let material = |name, index| json!({"name": name, "normalTexture": {"index": index}, "extras": {"index": 1}});
    scene.materials.list = vec![material("steel", 0), material("cloth", 1), material("silk", 1)];
    let sword = prop(&mut scene, "Sword", "LeftHand");
    sword.morph_names.push("Bend".into());
    sword.primitives[0].material = Some(0);
    sword.primitives[0].targets.push(MorphTarget { positions: vec![[0.1; 3]; 3], ..MorphTarget::default() });
    let cape = &mut prop(&mut scene, "Cape", "Spine").primitives[0];
    cape.material = Some(1);
    cape.extensions.insert("KHR_materials_variants".into(), json!({"mappings": [{"material": 2, "variants": [0]}]}));
    let twin = Part { node: group(&mut scene, "Flag", "Spine"), ..scene.parts[2].clone() };
    scene.parts.push(twin);
    ["Sword", "Cape"].iter().for_each(|name| scene.swing(name, DVec3::X, &[0.0, 30.0]));
    let bend: Track<_> = track([vec![0.0], vec![1.0]]);
    let node = scene.id("Sword");
    scene.clips[0].morphs.push(MorphTrack { node, weights: bend });

    let (left, _) = model_with(&scene, None, &choosing(&["Sword"], &[])).keep_skeleton().unwrap();
    assert_eq!(left.materials.list, [material("cloth", 0), material("silk", 0)]);
    assert_eq!(left.materials.textures, [json!({"source": 0, "sampler": 0})]);
    assert_eq!(left.materials.samplers, [json!({"wrapS": 10497})]);
    assert_eq!(left.materials.images.iter().flat_map(|it| &it.name).collect::<Vec<_>>(), ["cloth"]);
    let cape = &left.parts[1].mesh.primitives[0];
    assert_eq!(
        (cape.material, &cape.extensions["KHR_materials_variants"]["mappings"][0]["material"]),
        (Some(0), &json!(1))
    );
    assert!(Arc::ptr_eq(&left.parts[1].mesh, &left.parts[2].mesh));
    let keyed: Vec<_> = left.clips[0].nodes.iter().map(|tracks| &left.node(tracks.node).name).collect();
    assert!(keyed == ["Cape"] && left.clips[0].morphs.is_empty() && left.find("Sword").is_none());
}

#[test]
fn a_bone_keeps_the_bind_pose_that_only_a_left_out_part_gave_it() {
    let mut scene = Rig::human().edit("LeftHand", |hand| hand.is_weighted = false).scene();
    let hand = scene.skins[0].joints.iter().position(|&joint| joint == scene.id("LeftHand")).unwrap();
    scene.skins.push(scene.skins[0].clone());
    let glove = Part { node: group(&mut scene, "Glove", ""), skin: Some(1), ..scene.parts[0].clone() };
    scene.parts.push(glove);
    scene.skins[0].joints[hand] = group(&mut scene, "Other", "Hips");
    scene.swing("LeftHand", DVec3::Z, &[70.0, 70.0]);
    scene.rest_at(0.0);
    let bare = model_with(&scene, None, &choosing(&["Glove"], &[]));
    let bound = bare.bind.bind_from_node[bare.scene.id("LeftHand").0];
    assert!(bound.matrix3.abs_diff_eq(glam::DMat3::IDENTITY, 1e-9), "{bound}");
    assert_eq!(bare.keep_skeleton().unwrap().0.skins.len(), 1);
}

#[test]
fn an_avatar_of_rigid_limbs_keeps_its_bones_when_one_of_their_meshes_goes() {
    let mut scene = Rig::human().bare();
    scene.nodes.iter_mut().for_each(|node| node.is_bone = false);
    let mesh = Arc::new(prop(&mut Scene::default(), "", "").clone());
    let limbs = scene.ids().skip(1).map(|node| Part { node, mesh: mesh.clone(), skin: None, morph_weights: vec![] });
    scene.parts = limbs.collect();
    stride(&mut scene);
    let avatar = avatar_of(&scene).replace(": RightHand", ": \"Hand#2\"").replace(": LeftHand", ": LeftArm/Hand");
    for node in scene.nodes.iter_mut().filter(|node| node.name.ends_with("Hand")) {
        node.name = "Hand".into();
    }
    let whole = model_with(&scene, Some(&avatar), &Options::default());
    let maimed = model_with(&scene, Some(&avatar), &choosing(&["Hand", "Neck"], &[]));
    assert_eq!(reasons(&maimed).iter().map(|part| part.0).collect::<Vec<_>>(), ["Neck", "Hand", "Hand"]);
    assert!(maimed.map == whole.map && maimed.map[Slot::RightHand].is_some());
}

#[test]
fn clips_are_chosen_by_their_output_names_after_the_body_is_measured() {
    let mut scene = Rig::human().bare();
    stride(&mut scene);
    let take = |name: &str| crate::scene::Clip { name: name.into(), ..scene.clips[0].clone() };
    scene.clips = ["Rig|Walk", "Rig|Walk_Back", "mixamo.com"].map(take).into();
    let with = |clips: &[&str], skip: &[&str]| {
        let Options { exclude: clips, include: skip, .. } = choosing(clips, skip);
        model_with(&scene, None, &Options { clips, skip, ..Options::default() })
    };
    let names = |scene: &Scene| scene.clips().map(|clip| clip.0.to_owned()).collect::<Vec<_>>();
    let chosen = with(&["walk*", "hero"], &["*Back"]);
    assert_eq!(names(&chosen.clone().keep_skeleton().unwrap().0), ["Walk", "hero"]);
    let (chosen, all) = (chosen.convert().unwrap(), with(&[], &[]).convert().unwrap());
    assert_eq!((names(&chosen.scene), joint_gap(&chosen, &all)), (vec!["Walk".into(), "hero".into()], 0.0));
    let still = with(&[], &["*"]).convert().unwrap();
    assert!(still.scene.clips.is_empty() && Slot::all().all(|slot| still.rest(slot) == all.rest(slot)));
    assert_eq!(with(&["Wlak"], &[]).convert().unwrap_err().next_step(), Some("did you mean \"Walk\"?"));
}
