use super::*;

/// Uses every kind of index that is read.
fn full() -> Gltf {
    let mut gltf = Gltf::skinned();
    gltf.primitive()["indices"] = gltf.accessor(Component::U16, "SCALAR", &[0u16, 1, 2]).into();
    gltf.primitive()["targets"] = json!([{"POSITION": 0}]);
    gltf.json["skins"][0]["inverseBindMatrices"] =
        gltf.floats("MAT4", &[glam::Mat4::IDENTITY.to_cols_array(); 2]).into();
    gltf.clip("translation", "LINEAR", &[0.0, 1.0, 2.0], &CORNERS);
    let view = gltf.view(PNG);
    gltf.texture(json!({"bufferView": view}));
    gltf.json["textures"][0]["sampler"] = gltf.add("samplers", json!({})).into();
    gltf.json["scene"] = gltf.add("scenes", json!({"nodes": [0, 1]})).into();
    gltf
}

fn changed(pointer: &str, value: impl Into<Value>) -> Gltf {
    let mut gltf = full();
    *gltf.json.pointer_mut(pointer).unwrap() = value.into();
    gltf
}

#[test]
fn every_dangling_index_is_named() {
    assert_eq!(full().scene().triangles(), 1);
    for (pointer, kind) in [
        ("/scene", "scene"),
        ("/scenes/0/nodes/0", "node"),
        ("/nodes/0/mesh", "mesh"),
        ("/nodes/0/skin", "skin"),
        ("/nodes/1/children/0", "node"),
        ("/skins/0/joints/0", "node"),
        ("/skins/0/inverseBindMatrices", "accessor"),
        ("/meshes/0/primitives/0/attributes/POSITION", "accessor"),
        ("/meshes/0/primitives/0/attributes/WEIGHTS_0", "accessor"),
        ("/meshes/0/primitives/0/targets/0/POSITION", "accessor"),
        ("/meshes/0/primitives/0/indices", "accessor"),
        ("/meshes/0/primitives/0/material", "material"),
        ("/materials/0/pbrMetallicRoughness/baseColorTexture/index", "texture"),
        ("/textures/0/source", "image"),
        ("/textures/0/sampler", "sampler"),
        ("/images/0/bufferView", "buffer view"),
        ("/accessors/0/bufferView", "buffer view"),
        ("/bufferViews/0/buffer", "buffer"),
        ("/animations/0/channels/0/sampler", "sampler"),
        ("/animations/0/channels/0/target/node", "node"),
        ("/animations/0/samplers/0/input", "accessor"),
        ("/animations/0/samplers/0/output", "accessor"),
    ] {
        changed(pointer, 99).assert_refused(&format!("{kind} 99 is used"));
    }
}

#[test]
fn a_vertex_or_a_joint_out_of_range_is_named() {
    let mut gltf = Gltf::skinned();
    gltf.attribute("JOINTS_0", Component::U8, "VEC4", &[[2u8, 0, 0, 0]; 3]);
    gltf.assert_refused("joint 2");
    gltf.primitive()["indices"] = gltf.accessor(Component::U32, "SCALAR", &[0, 1, u32::MAX]).into();
    gltf.assert_refused("vertex 4294967295");
}

#[test]
fn a_huge_claimed_count_is_refused_before_it_is_allocated() {
    for count in [1u64 << 31, 1 << 62, u64::MAX] {
        for accessor in 0..full().json["accessors"].as_array().unwrap().len() {
            changed(&format!("/accessors/{accessor}/count"), count).assert_refused("do not fit");
        }
        changed("/accessors/0", json!({"componentType": 5126, "type": "VEC3", "count": count}))
            .assert_refused("do not fit");
        changed("/bufferViews/0/byteLength", count).assert_refused("cut off");
        changed("/bufferViews/0/byteOffset", count).assert_refused("cut off");
    }
}

#[test]
fn a_small_file_that_repeats_its_data_past_the_limit_is_refused() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("POSITION", Component::F32, "VEC3", &vec![[0f32; 3]; 30_000]);
    gltf.primitive()["targets"] = vec![json!({"POSITION": 1}); 4000].into();
    gltf.assert_refused("bytes of decoded data");
}

#[test]
fn a_cycle_or_a_second_parent_is_named() {
    for (children, words) in
        [([1, 2, 0], "its own ancestor"), ([0, 2, 1], "its own ancestor"), ([2, 2, 1], "two parents")]
    {
        let mut gltf = Gltf::empty();
        gltf.json["nodes"] = children.map(|child| json!({"children": [child]})).into();
        gltf.assert_refused(words);
    }
}

#[test]
fn too_many_nodes_or_levels_are_refused() {
    let mut gltf = Gltf::empty();
    gltf.json["nodes"] = vec![json!({}); crate::limits::NODES.most + 1].into();
    gltf.assert_refused("20001 nodes");
    gltf.json["nodes"] = (1..=crate::limits::DEPTH.most).map(|next| json!({"children": [next]})).collect();
    gltf.add("nodes", json!({}));
    gltf.assert_refused("levels of nodes");
}

#[test]
fn a_nan_in_the_json_is_named() {
    let gltf = changed("/nodes/2/translation/1", 777);
    for spelling in ["NaN", "-Infinity", "nan", "inf"] {
        let text = gltf.text(&data_uri(&gltf.binary)).replace("777", spelling);
        assert_refused(gltf.read_as(text), "NaN or infinite");
    }
    // JavaScript writes NaN as null.
    let loaded = changed("/nodes/2/translation/1", Value::Null).load();
    assert_warns(&loaded, WarningKind::Repaired, "\"spine\" has a position with no usable number");
}

#[test]
fn a_glb_cut_anywhere_is_refused() {
    let gltf = Gltf::triangle();
    let whole = gltf.glb();
    (4..whole.len()).for_each(|length| assert_refused(gltf.read_as(&whole[..length]), "cut off"));
}

#[test]
fn no_number_in_any_place_gives_a_panic_or_a_scene_that_cannot_be_written() {
    fn places(value: &Value, here: String, all: &mut Vec<String>) {
        match value {
            Value::Object(members) => members.iter().for_each(|(key, it)| places(it, format!("{here}/{key}"), all)),
            Value::Array(items) => items.iter().enumerate().for_each(|(i, it)| places(it, format!("{here}/{i}"), all)),
            _ => {}
        }
        all.push(here);
    }
    let mut all = Vec::new();
    places(&full().json, String::new(), &mut all);
    for place in all.iter().filter(|place| !place.is_empty()) {
        for value in [json!(0), json!(1), json!(-1), json!(1e300), json!(null)] {
            let gltf = changed(place, value.clone());
            if let Ok(loaded) = gltf.read_as(gltf.glb()) {
                assert!(gltf.read_as(written(&loaded.scene)).is_ok(), "{place} = {value}");
            }
        }
    }
}
