//! VRM 0's blend shape groups, look-at and first-person settings as VRM 1's.

use super::values::{items, unity_vector, without_nulls};
use crate::Result;
use crate::formats::gltf::read::data::Data;
use crate::formats::gltf::schema::Index;
use crate::scene::{Json, linear_from_srgb};
use crate::text::UniqueNames;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

const PRESETS: [(&str, &str); 17] = [
    ("neutral", "neutral"),
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("blink", "blink"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("joy", "happy"),
    ("angry", "angry"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
];
const COLORS: [(&str, &str); 5] = [
    ("_Color", "color"),
    ("_EmissionColor", "emissionColor"),
    ("_ShadeColor", "shadeColor"),
    ("_RimColor", "rimColor"),
    ("_OutlineColor", "outlineColor"),
];
/// About what one small JSON object takes in memory.
const ITEM_BYTES: usize = 400;

/// VRM 0 names meshes and materials' names, where VRM 1 names nodes and materials.
struct Targets<'a> {
    data: &'a Data<'a>,
    nodes_of_mesh: FxHashMap<usize, Vec<usize>>,
    materials: FxHashMap<&'a str, usize>,
}

/// The indices in the result are the file's.
pub(super) fn upgrade(old: &Value, data: &Data) -> Result<Json> {
    let mut nodes_of_mesh = FxHashMap::<_, Vec<_>>::default();
    for (node, mesh) in data.document.nodes.iter().enumerate().filter_map(|(index, it)| Some((index, it.mesh.0?))) {
        nodes_of_mesh.entry(mesh).or_default().push(node);
    }
    let named = data.document.materials.iter().enumerate().rev();
    let materials = named.filter_map(|(index, material)| Some((material["name"].as_str()?, index))).collect();
    let targets = Targets { data, nodes_of_mesh, materials };
    let (mut presets, mut custom) = (Json::new(), Json::new());
    let preset_of = |group: &Value| PRESETS.iter().find(|preset| group["presetName"] == preset.0).map(|it| it.1);
    let mut groups: Vec<_> = items(&old["blendShapeMaster"]["blendShapeGroups"]).collect();
    groups.sort_by_key(|group| preset_of(group).is_none());
    // VRM 1 forbids a custom expression a preset's name, and VRoid's "Surprised" has become a preset.
    let preset_names = || PRESETS.iter().map(|it| it.1).chain(["surprised"]);
    let mut names = UniqueNames::new(str::to_owned);
    preset_names().for_each(|name| _ = names.claim(name));
    for group in groups {
        let name = group["name"].as_str().unwrap_or_default();
        let expression = targets.expression(group)?;
        match preset_of(group).or_else(|| preset_names().find(|it| it.eq_ignore_ascii_case(name))) {
            Some(preset) if !presets.contains_key(preset) => _ = presets.insert(preset.into(), expression),
            _ if name.is_empty() => {}
            _ => _ = custom.insert(names.claim(name), expression),
        }
    }
    let first_person = &old["firstPerson"];
    let annotations = targets.on_nodes(&first_person["meshAnnotations"], |annotation| {
        let flag = annotation["firstPersonFlag"].as_str().unwrap_or_default();
        let kinds = ["both", "thirdPersonOnly", "firstPersonOnly"];
        json!({ "type": kinds.into_iter().find(|kind| kind.eq_ignore_ascii_case(flag)).unwrap_or("auto") })
    })?;
    Ok(without_nulls(json!({
        "firstPerson": { "meshAnnotations": annotations },
        "lookAt": first_person.is_object().then(|| look_at(first_person)),
        "expressions": { "preset": presets, "custom": custom },
    })))
}

impl Targets<'_> {
    /// What `convert` makes of each item of a list, once for each node that has the item's mesh.
    fn on_nodes(&self, list: &Value, convert: impl Fn(&Value) -> Value) -> Result<Vec<Value>> {
        let mut all = Vec::new();
        for item in items(list) {
            for &node in
                Index::from_json(&item["mesh"]).0.and_then(|it| self.nodes_of_mesh.get(&it)).into_iter().flatten()
            {
                self.data.spend(1, ITEM_BYTES)?;
                let mut converted = convert(item);
                converted["node"] = node.into();
                all.push(converted);
            }
        }
        Ok(all)
    }

    fn expression(&self, group: &Value) -> Result<Value> {
        let morphs = self.on_nodes(&group["binds"], |bind| {
            let weight = (bind["weight"].as_f64().unwrap_or(100.0) / 100.0).clamp(0.0, 1.0);
            json!({ "index": bind["index"], "weight": weight })
        })?;
        let (mut colors, mut placements) = (Vec::new(), Vec::new());
        for bind in items(&group["materialValues"]) {
            let material = bind["materialName"].as_str().and_then(|name| self.materials.get(name));
            let value = serde_json::from_value::<[f64; 4]>(bind["targetValue"].clone());
            let (Some(material), Ok([x, y, z, w])) = (material, value) else { continue };
            if bind["propertyName"] == "_MainTex_ST" {
                // Unity's V runs upwards.
                placements.push(json!({ "material": material, "scale": [x, y], "offset": [z, 1.0 - y - w] }));
            } else if let Some((_, kind)) = COLORS.iter().find(|color| bind["propertyName"] == color.0) {
                let [red, green, blue] =
                    [x, y, z].map(|it| if *kind == "emissionColor" { it } else { linear_from_srgb(it) });
                colors.push(json!({ "material": material, "type": kind, "targetValue": [red, green, blue, w] }));
            }
        }
        Ok(json!({
            "morphTargetBinds": morphs,
            "materialColorBinds": colors,
            "textureTransformBinds": placements,
            "isBinary": group["isBinary"] == true,
        }))
    }
}

fn look_at(first_person: &Value) -> Value {
    let by_expressions = first_person["lookAtTypeName"] == "BlendShape";
    let mut look_at = json!({
        "offsetFromHeadBone": unity_vector(&first_person["firstPersonBoneOffset"]).unwrap_or([0.0, 0.06, 0.0]),
        "type": if by_expressions { "expression" } else { "bone" },
    });
    for way in ["HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"] {
        let old = &first_person[format!("lookAt{way}")];
        look_at[format!("rangeMap{way}")] = json!({
            "inputMaxValue": old["xRange"].as_f64().unwrap_or(90.0).clamp(0.0, 180.0),
            "outputScale": old["yRange"].as_f64().unwrap_or(if by_expressions { 1.0 } else { 10.0 }),
        });
    }
    look_at
}
