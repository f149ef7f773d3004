//! Making materials ordinary lit surfaces.

use crate::scene::Scene;
use serde_json::{Value, json};

/// Rough enough to have no highlight to speak of.
const LEAST_ROUGHNESS: f64 = 0.8;
/// They turn the lights off, or add shine.
const EXTENSIONS: [&str; 3] = ["KHR_materials_unlit", "KHR_materials_specular", "KHR_materials_clearcoat"];

pub(super) fn apply(scene: &mut Scene) {
    // glTF's default material is fully metallic.
    if scene.has_default_material() {
        let plain = scene.materials.list.len();
        scene.materials.list.push(json!({ "name": "Matte" }));
        scene.change_meshes(|_, mesh| {
            mesh.primitives.iter_mut().for_each(|primitive| primitive.material = primitive.material.or(Some(plain)));
        });
    }
    let materials = &mut scene.materials;
    let lights_itself: Vec<_> = materials.list.iter().map(|material| materials.emits_its_colour(material)).collect();
    for (material, lights_itself) in materials.list.iter_mut().zip(lights_itself) {
        let Some(members) = material.as_object_mut() else { continue };
        if lights_itself {
            members.retain(|key, _| !key.starts_with("emissive"));
        }
        if let Some(Value::Object(extensions)) = members.get_mut("extensions") {
            let goes =
                |name: &str| EXTENSIONS.contains(&name) || lights_itself && name == "KHR_materials_emissive_strength";
            extensions.retain(|name, _| !goes(name));
            if extensions.is_empty() {
                members.shift_remove("extensions");
            }
        }
        let Value::Object(surface) = members.entry("pbrMetallicRoughness").or_insert(json!({})) else { continue };
        surface.insert("metallicFactor".into(), 0.into());
        surface.shift_remove("metallicRoughnessTexture");
        if surface.get("roughnessFactor").and_then(Value::as_f64).is_some_and(|roughness| roughness < LEAST_ROUGHNESS) {
            surface.insert("roughnessFactor".into(), LEAST_ROUGHNESS.into());
        }
    }
    materials.remove_unused_textures();
}
