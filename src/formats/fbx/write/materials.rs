//! glTF's materials as Phong materials. Metal and roughness go where Blender keeps them: in the reflection and the
//! shininess.

use super::record::{ObjectId, Objects, double, number, properties, record, vector};
use super::textures::{Map, TextureWriter};
use super::tiling::{or, placement, uv_placement, uv_set};
use crate::scene::Materials;
use crate::{Warning, WarningKind};
use glam::{DVec3, DVec4};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::collections::BTreeSet;

const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
/// A factor this near to 1 changes an 8-bit level by one at most.
const NO_TINT: f64 = 0.004;

pub(super) struct MaterialWriter<'a> {
    materials: &'a Materials,
    textures: TextureWriter<'a>,
    written: FxHashMap<Option<usize>, ObjectId>,
    /// In words.
    lost: BTreeSet<String>,
}

impl<'a> MaterialWriter<'a> {
    pub fn new(materials: &'a Materials) -> Self {
        Self { materials, textures: TextureWriter::new(materials), written: Default::default(), lost: BTreeSet::new() }
    }

    /// Each is written once. Faces with no material get a plain one.
    pub fn add(&mut self, index: Option<usize>, objects: &mut Objects) -> ObjectId {
        if let Some(&written) = self.written.get(&index) {
            return written;
        }
        let plain = json!({ "name": "default", "pbrMetallicRoughness": { "metallicFactor": 0.0 } });
        let name = index.map(|index| format!("material_{index}")).unwrap_or_default();
        let id = self.convert(index.map_or(&plain, |index| &self.materials.list[index]), &name, objects);
        self.written.insert(index, id);
        id
    }

    fn convert(&mut self, material: &Value, unnamed: &str, objects: &mut Objects) -> ObjectId {
        let surface = &material["pbrMetallicRoughness"];
        let is_clear = matches!(material["alphaMode"].as_str(), Some("MASK" | "BLEND"));
        let color = DVec4::from(or(&surface["baseColorFactor"], [1.0; 4]));
        let color = if is_clear { color } else { color.with_w(1.0) };
        let glow = DVec3::from(or(&material["emissiveFactor"], [0.0; 3]));
        let [metal, roughness] = ["metallicFactor", "roughnessFactor"].map(|factor| or(&surface[factor], 1.0));
        let tinted = |tint: DVec4| if tint.abs_diff_eq(DVec4::ONE, NO_TINT) { Map::Whole } else { Map::Tinted(tint) };
        let (base, packed) = (&surface["baseColorTexture"], &surface["metallicRoughnessTexture"]);
        // Readers take the colours of an alpha map that has no alpha, so dark hair would be clear.
        let has_alpha_map = is_clear && (color.w < 1.0 - NO_TINT || self.textures.has_alpha(base));
        let wanted = [
            Some(("DiffuseColor", base, tinted(color))),
            has_alpha_map.then(|| ("TransparentColor", base, tinted(color))),
            Some(("NormalMap", &material["normalTexture"], Map::Whole)),
            (glow != DVec3::ZERO).then(|| ("EmissiveColor", &material["emissiveTexture"], tinted(glow.extend(1.0)))),
            Some(("ShininessExponent", packed, Map::Channel(1, roughness, "roughness"))),
            (metal > 0.0).then_some(("ReflectionFactor", packed, Map::Channel(2, metal, "metallic"))),
        ];
        let mut textures = Vec::new();
        for (property, slot, map) in wanted.into_iter().flatten().filter(|wanted| wanted.1.is_object()) {
            match self.textures.add(slot, uv_set(slot), map, objects) {
                Some(texture) => textures.push((property, texture)),
                None => _ = self.lost.insert("a texture that is damaged or too large to decode".into()),
            }
            if !placement(slot).abs_diff_eq(uv_placement(material, uv_set(slot)), 1e-6) {
                self.lost.insert("a second tiling of one set of UVs".into());
            }
        }
        let has = |property| textures.iter().any(|texture| texture.0 == property);
        let color = if has("DiffuseColor") { DVec4::ONE } else { color };
        let values = [
            vector("DiffuseColor", "Color", color.truncate()),
            number("DiffuseFactor", 1.0),
            vector("EmissiveColor", "Color", if has("EmissiveColor") { DVec3::ONE } else { glow }),
            number("EmissiveFactor", or(&material["extensions"][EMISSIVE_STRENGTH]["emissiveStrength"], 1.0)),
            vector("AmbientColor", "Color", DVec3::ZERO),
            vector("TransparentColor", "Color", DVec3::ONE),
            number("TransparencyFactor", 1.0 - color.w),
            double("Opacity", color.w),
            double("BumpFactor", or(&material["normalTexture"]["scale"], 1.0)),
            vector("SpecularColor", "Color", DVec3::splat(0.2)),
            number("SpecularFactor", 0.25),
            double("Shininess", shininess(roughness)),
            number("ShininessExponent", shininess(roughness)),
            // The factor of a map is 1, which a reader that leaves the map out would draw as bare metal.
            number("ReflectionFactor", if packed.is_object() { 0.0 } else { metal }),
        ];
        let content =
            [record!("Version", 102), record!("ShadingModel", "phong"), record!("MultiLayer", 0), properties(values)];
        let name = material["name"].as_str().filter(|name| !name.is_empty()).unwrap_or(unnamed);
        let id = objects.add("Material", "", name, content);
        textures.into_iter().for_each(|(property, texture)| objects.connect_to_property(texture, id, property));
        let extensions = material["extensions"].as_object().into_iter().flat_map(|members| members.keys());
        self.lost.extend(extensions.filter(|name| *name != EMISSIVE_STRENGTH).map(|it| it.escape_debug().to_string()));
        self.lost.extend(material["occlusionTexture"].is_object().then(|| "occlusion maps".into()));
        id
    }

    pub fn losses(self) -> Option<Warning> {
        let lost = Some(Vec::from_iter(self.lost)).filter(|lost| !lost.is_empty())?;
        let message = format!("FBX's materials have no place for {}", lost.join(", "));
        Some(Warning::new(WarningKind::Dropped, "FBX", message))
    }
}

fn shininess(roughness: f64) -> f64 {
    (10.0 * (1.0 - roughness.clamp(0.0, 1.0))).powi(2)
}
