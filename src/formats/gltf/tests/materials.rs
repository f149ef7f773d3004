use super::*;

#[test]
fn materials_extensions_extras_and_images_pass_through() {
    let mut gltf = Gltf::triangle();
    let view = gltf.view(PNG);
    gltf.texture(json!({"bufferView": view, "mimeType": "image/jpeg", "name": "skin", "extras": {"by": "me"}}));
    gltf.json["textures"][0]["sampler"] = gltf.add("samplers", json!({"magFilter": 9728})).into();
    gltf.json["materials"][0]["extensions"] = json!({
        "KHR_materials_clearcoat": {"clearcoatTexture": {"index": 0, "extensions": {"KHR_texture_transform": {}}}},
        "ACME_fur": {"length": 0.1},
    });
    gltf.json["asset"]["copyright"] = "CC0".into();
    gltf.add("scenes", json!({"nodes": [0]}));
    gltf.clip("translation", "LINEAR", &[0.0, 1.0, 2.0], &CORNERS);
    let owners =
        ["", "/asset", "/scenes/0", "/nodes/0", "/meshes/0", "/meshes/0/primitives/0", "/materials/0", "/animations/0"];
    for owner in owners {
        gltf.json.pointer_mut(owner).unwrap()["extras"] = json!({"of": owner, "oddTexture": {"index": 99}});
    }
    let scene = gltf.scene();
    let out = document(&scene);
    let kept = ["/materials", "/textures", "/samplers", "/asset/copyright", "/images/0/name", "/images/0/extras"];
    for place in owners.map(|owner| format!("{owner}/extras")).into_iter().chain(kept.map(String::from)) {
        assert_eq!(out.pointer(&place), gltf.json.pointer(&place), "{place}");
    }
    assert_eq!(out["extensionsUsed"], json!(["ACME_fur", "KHR_materials_clearcoat", "KHR_texture_transform"]));
    let image = &gltf.read_as(written(&scene)).unwrap().scene.materials.images[0];
    assert_eq!((&image.bytes[..], &out["images"][0]["mimeType"]), (PNG, &json!("image/png")));
}

#[test]
fn a_webp_texture_has_no_source_and_requires_its_extension() {
    let in_extension = json!({"extensions": {"EXT_texture_webp": {"source": 0}}});
    for texture in [in_extension.clone(), json!({"source": 0})] {
        let mut gltf = Gltf::triangle();
        gltf.texture(json!({"uri": data_uri(WEBP)}));
        gltf.json["textures"][0] = texture;
        let out = document(&gltf.scene());
        assert_eq!((&out["textures"][0], &out["images"][0]["mimeType"]), (&in_extension, &json!("image/webp")));
        assert_eq!(out["extensionsRequired"], json!(["EXT_texture_webp"]));
    }
}

#[test]
fn a_png_that_claims_to_be_webp_becomes_a_plain_source() {
    let mut gltf = Gltf::triangle();
    gltf.texture(json!({"uri": data_uri(PNG)}));
    gltf.json["textures"][0] = json!({"extensions": {"EXT_texture_webp": {"source": 0}}});
    let out = document(&gltf.scene());
    assert_eq!((&out["textures"][0], &out["extensionsUsed"]), (&json!({"source": 0}), &Value::Null));
}

#[test]
fn a_lost_image_is_named_and_the_indices_after_it_stay_right() {
    let mut gltf = Gltf::triangle();
    gltf.side_files.push(("textures/coat.png", PNG.into()));
    gltf.texture(json!({"uri": "lost.png"}));
    gltf.texture(json!({"uri": "textures/coat.png"}));
    gltf.json["materials"][0]["extensions"] = json!({"KHR_materials_sheen": {"sheenColorTexture": {"index": 1}}});
    let loaded = gltf.load();
    assert_warns(&loaded, WarningKind::MissingFile, "\"lost.png\" was not found");
    let out = document(&loaded.scene);
    assert_eq!((&out["textures"], &out["images"][0]["name"]), (&json!([{"source": 0}]), &json!("coat")));
    assert_eq!(out["materials"][0]["pbrMetallicRoughness"], json!({}));
    assert_eq!(out["materials"][0]["extensions"]["KHR_materials_sheen"]["sheenColorTexture"]["index"], 0);
    assert_eq!(out["materials"][1]["pbrMetallicRoughness"]["baseColorTexture"]["index"], 0);
}

#[test]
fn variants_pass_through_and_cameras_and_lights_are_named_as_left_out() {
    let mut gltf = Gltf::triangle();
    gltf.add("materials", json!({"name": "red"}));
    let variants = json!({"variants": [{"name": "red"}]});
    gltf.json["extensions"] = json!({"KHR_materials_variants": variants, "KHR_lights_punctual": {"lights": [{}]}});
    let mappings = json!({"KHR_materials_variants": {"mappings": [{"material": 0, "variants": [0]}]}});
    gltf.primitive()["extensions"] = mappings.clone();
    gltf.add("nodes", json!({"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}));
    let loaded = gltf.load();
    assert_warns(&loaded, WarningKind::Dropped, "KHR_lights_punctual");
    assert_warns(&loaded, WarningKind::Dropped, "1 camera");
    let out = document(&loaded.scene);
    assert_eq!(out["extensions"], json!({"KHR_materials_variants": variants}));
    assert_eq!(out["meshes"][0]["primitives"][0]["extensions"], mappings);
}
