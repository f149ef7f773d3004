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
fn vrm_1_names_each_extension_that_is_not_carried_over() {
    let map = json!({"hips": {"node": 1}, "leftThumbProximal": {"node": 2}, "head": {"node": 99}});
    let loaded = load(json!({"VRMC_vrm": {"humanoid": {"humanBones": map}}, "VRMC_springBone": {}}));
    assert_eq!((&*loaded.scene.header.format, loaded.scene.header.forward()), ("VRM 1", Axis::PosZ));
    assert_eq!(bones(&loaded.scene), [("hips", "hips"), ("leftThumbProximal", "spine")]);
    assert_warns(&loaded, WarningKind::Dropped, "VRMC_springBone, VRMC_vrm (licence terms, expressions");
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
