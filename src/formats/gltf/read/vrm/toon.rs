//! VRM 0's MToon settings, which lie beside the materials, as the material extension of VRM 1.

use super::values::{items, without_nulls};
use crate::formats::gltf::schema::Document;
use crate::scene::{as_index, linear_from_srgb};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const EXTENSION: &str = "VRMC_materials_mtoon";

/// The glTF material has the colour, the normals, the glow and the alpha already.
pub(in crate::formats::gltf::read) fn upgrade_materials(document: &mut Document) {
    let Some(old) = document.extensions.get("VRM") else { return };
    let all = || items(&old["materialProperties"]);
    let queues = |writes_depth| -> BTreeSet<_> {
        all().filter(|it| blending(it) == Some(writes_depth)).filter_map(|it| it["renderQueue"].as_i64()).collect()
    };
    let (without_depth, with_depth) = (queues(false), queues(true));
    for (material, old) in document.materials.iter_mut().zip(all()).filter(|it| it.1["shader"] == "VRM/MToon") {
        // VRM 1 keeps the order of drawing alone, in ten steps on either side of 0.
        let queue = old["renderQueue"].as_i64().unwrap_or(0);
        let order = match blending(old) {
            Some(true) => with_depth.range(..queue).take(9).count() as i64,
            Some(false) => -(without_depth.range(queue..).skip(1).take(9).count() as i64),
            None => 0,
        };
        let toon = convert(old, &material["pbrMetallicRoughness"]["baseColorTexture"], order, document.textures.len());
        let extensions = material.as_object_mut().map(|members| members.entry("extensions").or_insert(json!({})));
        if let Some(Value::Object(extensions)) = extensions {
            extensions.entry(EXTENSION).or_insert(toon);
        }
    }
}

/// For a material that is blended, whether it writes depth.
fn blending(old: &Value) -> Option<bool> {
    (old["keywordMap"]["_ALPHABLEND_ON"] == true).then(|| old["floatProperties"]["_ZWrite"].as_f64() == Some(1.0))
}

fn convert(old: &Value, base_texture: &Value, order: i64, textures: usize) -> Value {
    let number = |key: &str, default: f64| old["floatProperties"][key].as_f64().unwrap_or(default);
    let color = |key: &str| {
        let [red, green, blue, _] = serde_json::from_value::<[f64; 4]>(old["vectorProperties"][key].clone()).ok()?;
        Some([red, green, blue].map(|level| linear_from_srgb(level.clamp(0.0, 1.0))))
    };
    // A tool that removes a texture does not know of this index.
    let image = |key: &str| as_index(&old["textureProperties"][key]).filter(|&index| index < textures);
    // Every map but the matcap is tiled as the colour is.
    let tiled = |key| Some(without_nulls(json!({ "index": image(key)?, "extensions": base_texture["extensions"] })));
    // VRM 0 gives where the shade starts and how soon it is full; VRM 1 gives the middle and the width of that band.
    let (start, toony) = (number("_ShadeShift", 0.0), number("_ShadeToony", 0.9));
    let end = 1.0 + (start - 1.0) * toony;
    let (outline, outline_unit) = match number("_OutlineWidthMode", 0.0) as i32 {
        1 => ("worldCoordinates", 0.01),
        2 => ("screenCoordinates", 0.005),
        _ => ("none", 0.0),
    };
    let is_outline_lit = number("_OutlineColorMode", 0.0) == 1.0;
    let toon = json!({
        "specVersion": "1.0",
        "transparentWithZWrite": blending(old) == Some(true),
        "renderQueueOffsetNumber": order,
        "shadeColorFactor": color("_ShadeColor"),
        "shadeMultiplyTexture": tiled("_ShadeTexture"),
        "shadingShiftFactor": (-start.midpoint(end)).clamp(-1.0, 1.0),
        "shadingToonyFactor": (1.0 - (end - start) / 2.0).clamp(0.0, 1.0),
        "giEqualizationFactor": (1.0 - number("_IndirectLightIntensity", 0.1)).clamp(0.0, 1.0),
        "matcapFactor": if image("_SphereAdd").is_some() { [1.0; 3] } else { [0.0; 3] },
        "matcapTexture": image("_SphereAdd").map(|index| json!({ "index": index })),
        "parametricRimColorFactor": color("_RimColor"),
        "rimMultiplyTexture": tiled("_RimTexture"),
        "rimLightingMixFactor": number("_RimLightingMix", 0.0),
        "parametricRimFresnelPowerFactor": number("_RimFresnelPower", 1.0),
        "parametricRimLiftFactor": number("_RimLift", 0.0),
        "outlineWidthMode": outline,
        "outlineWidthFactor": number("_OutlineWidth", 0.0) * outline_unit,
        "outlineWidthMultiplyTexture": tiled("_OutlineWidthTexture"),
        "outlineColorFactor": color("_OutlineColor"),
        "outlineLightingMixFactor": if is_outline_lit { number("_OutlineLightingMix", 1.0) } else { 0.0 },
        "uvAnimationMaskTexture": tiled("_UvAnimMaskTexture"),
        "uvAnimationScrollXSpeedFactor": number("_UvAnimScrollX", 0.0),
        "uvAnimationScrollYSpeedFactor": 0.0 - number("_UvAnimScrollY", 0.0),
        "uvAnimationRotationSpeedFactor": number("_UvAnimRotation", 0.0) * std::f64::consts::TAU,
    });
    without_nulls(toon).into()
}
