use super::*;
use crate::scene::Image;
use serde_json::Value;

/// One square for each material, and a texture for each image.
pub(super) fn painted(materials: Value, images: Vec<Vec<u8>>) -> Scene {
    let list = materials.as_array().unwrap().clone();
    let square = |material| Primitive { material: Some(material), ..sheet(1, |u, v| Vec3::new(u, v, 0.0)) };
    let mut scene = scene_of((0..list.len()).map(square));
    scene.materials.list = list;
    scene.materials.textures = (0..images.len()).map(|source| json!({ "source": source })).collect();
    let image = |bytes| Image {
        name: Some("skin".into()),
        mime_type: "image/png".into(),
        bytes: Arc::new(bytes),
        extras: None,
    };
    scene.materials.images = images.into_iter().map(image).collect();
    scene
}

#[test]
fn matte_takes_away_metal_and_a_glow_of_the_colour_and_keeps_a_real_glow() {
    let glowing = |texture: usize| {
        json!({
            "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "roughnessFactor": 0.4 },
            "emissiveTexture": { "index": texture },
            "emissiveFactor": [1, 1, 1],
            "extensions": { "KHR_materials_specular": { "specularColorFactor": [2, 2, 2] } },
        })
    };
    let mut scene = painted(json!([glowing(1), glowing(2)]), vec![vec![1], vec![1], vec![2]]);
    scene.append(scene_of([sheet(1, |u, v| Vec3::new(u, v, 1.0))]));
    let (matte, _) = optimized(&scene, |options| options.matte = true);
    let surface = json!({ "baseColorTexture": { "index": 0 }, "roughnessFactor": 0.8, "metallicFactor": 0 });
    let [own, lamp, added] = &matte.materials.list[..] else { panic!() };
    assert_eq!(*own, json!({ "pbrMetallicRoughness": surface }));
    assert_eq!(lamp["emissiveTexture"]["index"], 1);
    assert_eq!(matte.materials.images.iter().map(|image| image.bytes[0]).collect::<Vec<_>>(), [1, 2]);
    assert!(added["pbrMetallicRoughness"]["metallicFactor"] == 0 && primitive(&matte, 2).material == Some(2));
}

#[test]
#[cfg(feature = "textures")]
fn only_web_leaves_out_the_uvs_that_no_material_reads() {
    let mut scene = painted(json!([{}]), Vec::new());
    scene.append(scene_of([sheet(1, |u, v| Vec3::new(u, v, 1.0))]));
    let sets = |scene: &Scene| [0, 1].map(|part| primitive(scene, part).uv_sets.len());
    let (web, report) = optimized(&scene, |options| options.web = true);
    assert!(sets(&web) == [0, 1] && said(&report.warnings, WarningKind::Dropped).contains("UVs"));
    assert_eq!(sets(&optimized(&scene, |options| options.meshopt = true).0), [1, 1]);
}
