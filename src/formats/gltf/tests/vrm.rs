use super::*;
use crate::scene::Axis;

fn load(extensions: Value) -> Decoded {
    let mut gltf = Gltf::skinned();
    // A last node above the others renumbers them all.
    gltf.add("nodes", json!({"children": [1, 0]}));
    gltf.json["extensions"] = extensions;
    gltf.load()
}

fn bones(scene: &Scene) -> Vec<(&str, &str)> {
    scene.header.humanoid.iter().map(|(bone, node)| (&**bone, &*scene.node(*node).name)).collect()
}

#[test]
fn vrm_0_faces_backwards_and_its_thumbs_get_their_new_names() {
    let list = json!([
        {"bone": "hips", "node": 1},
        {"bone": "leftThumbProximal", "node": 2},
        {"bone": "leftThumbIntermediate", "node": 0},
        {"bone": "jaw", "node": -1},
    ]);
    let loaded = load(json!({"VRM": {"humanoid": {"humanBones": list}}}));
    let header = &loaded.scene.header;
    assert_eq!((&*header.format, header.up(), header.forward()), ("VRM 0", Axis::PosY, Axis::NegZ));
    assert_eq!(
        bones(&loaded.scene),
        [("hips", "hips"), ("leftThumbMetacarpal", "spine"), ("leftThumbProximal", "body")]
    );
    assert_warns(&loaded, WarningKind::Dropped, "spring bones");
}

#[test]
fn vrm_1_says_what_only_a_vrm_keeps_and_what_nothing_does() {
    let map = json!({"hips": {"node": 1}, "leftThumbProximal": {"node": 2}, "head": {"node": 99}});
    let loaded = load(json!({"VRMC_vrm": {"humanoid": {"humanBones": map}}, "VRMC_springBone": {}, "VRMC_other": {}}));
    assert_eq!((&*loaded.scene.header.format, loaded.scene.header.forward()), ("VRM 1", Axis::PosZ));
    assert_eq!(bones(&loaded.scene), [("hips", "hips"), ("leftThumbProximal", "spine")]);
    assert_warns(&loaded, WarningKind::Dropped, "only a .vrm output keeps its licence terms, expressions");
    assert_warns(&loaded, WarningKind::Dropped, "not carried over: VRMC_other");
    assert_warns(&loaded, WarningKind::Ignored, "\"head\" is node 99");
    assert!(!document(&loaded.scene).to_string().contains("VRMC"));
}

#[test]
fn a_vrm_animation_has_a_map_and_a_clip_and_no_mesh() {
    let mut gltf = Gltf::empty();
    gltf.add("nodes", json!({"name": "pelvis"}));
    gltf.clip("translation", "LINEAR", &[0.0, 1.0, 2.0], &CORNERS);
    gltf.json["extensions"] = json!({"VRMC_vrm_animation": {"humanoid": {"humanBones": {"hips": {"node": 0}}}}});
    let scene = gltf.load().scene;
    assert_eq!(
        (&*scene.header.format, bones(&scene), scene.clips[0].duration),
        ("VRMA", vec![("hips", "pelvis")], 2.0)
    );
}

#[test]
fn vrm_0_terms_never_become_looser() {
    let terms = |meta: Value| Value::from(load(json!({"VRM": {"meta": meta}})).scene.vrm.unwrap().meta);
    let switches = |meta: Value| {
        let terms = terms(meta);
        json!(["commercialUsage", "creditNotation", "allowRedistribution", "modification"].map(|key| &terms[key]))
    };
    let of = |licence: &str| switches(json!({"licenseName": licence, "commercialUssageName": "Allow"}));
    assert_eq!(of("CC0"), json!(["personalProfit", "unnecessary", true, "allowModificationRedistribution"]));
    assert_eq!(of("CC_BY_NC_ND"), json!(["personalNonProfit", "required", true, "prohibited"]));
    for licence in ["CC_BY_SA", "Redistribution_Prohibited", "Other", ""] {
        assert_eq!(of(licence), json!(["personalProfit", "required", false, "prohibited"]));
    }
    let restricted = json!({"licenseName": "CC_BY", "otherPermissionUrl": "https://example.com/terms"});
    assert_eq!(switches(restricted.clone()), json!(["personalNonProfit", "required", false, "prohibited"]));
    let restricted = terms(restricted);
    assert_eq!(restricted["otherLicenseUrl"], "https://example.com/terms");
    assert_eq!(restricted["thirdPartyLicenses"], "https://creativecommons.org/licenses/by/4.0/");
    let unknown = terms(json!({"allowedUserName": 7, "violentUssageName": true}));
    assert!(unknown["avatarPermission"] == "onlyAuthor" && unknown["allowExcessivelyViolentUsage"] == false);
}

#[test]
fn every_vrm_0_expression_gets_a_name_and_a_true_preset_comes_first() {
    let groups = json!([
        {"name": "happy"}, {"name": "Wink"}, {"name": "Wink"}, {"name": "Joy", "presetName": "joy", "isBinary": true},
    ]);
    let face = load(json!({"VRM": {"blendShapeMaster": {"blendShapeGroups": groups}}})).scene.vrm.unwrap().face;
    assert_eq!(face["expressions"]["preset"]["happy"]["isBinary"], true);
    assert!(face["expressions"]["custom"].as_object().unwrap().keys().eq(["happy_1", "Wink", "Wink_1"]));
}

#[test]
fn a_toon_material_that_names_a_missing_texture_is_read_without_it() {
    let mut gltf = Gltf::skinned();
    gltf.add("materials", json!({}));
    let toon = json!({"shader": "VRM/MToon", "textureProperties": {"_ShadeTexture": 7}});
    gltf.json["extensions"] = json!({"VRM": {"materialProperties": [toon]}});
    let toon = &gltf.load().scene.materials.list[0]["extensions"]["VRMC_materials_mtoon"];
    assert!(toon.is_object() && toon["shadeMultiplyTexture"].is_null());
}

#[test]
fn any_value_in_any_place_of_a_vrm_is_read_without_a_panic() {
    let old = json!({
        "meta": {"texture": 0}, "materialProperties": [{"shader": "VRM/MToon", "textureProperties": {"_ShadeTexture": 0}}],
        "firstPerson": {"meshAnnotations": [{"mesh": 0}], "firstPersonBoneOffset": {"x": 1}},
        "blendShapeMaster": {"blendShapeGroups": [{"name": "a", "binds": [{"mesh": 0, "index": 0}], "materialValues": [{}]}]},
        "secondaryAnimation": {
            "colliderGroups": [{"node": 1, "colliders": [{"radius": 1}]}],
            "boneGroups": [{"bones": [1, 2, 1], "center": 0, "colliderGroups": [0]}],
        },
    });
    fn places(value: &Value, path: String, all: &mut Vec<String>) {
        value.as_object().into_iter().flatten().for_each(|(key, inner)| places(inner, format!("{path}/{key}"), all));
        value
            .as_array()
            .into_iter()
            .flatten()
            .zip(0..)
            .for_each(|(inner, at)| places(inner, format!("{path}/{at}"), all));
        all.push(path);
    }
    let mut all = Vec::new();
    places(&old, String::new(), &mut all);
    for (place, odd) in all.iter().flat_map(|it| [json!(-1), json!(99), json!("x"), json!([[]])].map(|odd| (it, odd))) {
        let mut changed = old.clone();
        *changed.pointer_mut(place).unwrap() = odd;
        assert!(load(json!({"VRM": changed})).scene.vrm.is_some(), "{place}");
    }
}
