//! FBX materials as glTF's.

mod cutout;
mod exporter;
mod inputs;
mod pictures;
mod pixels;
mod placement;
mod textures;

use crate::formats::side_files::Resources;
use crate::scene::Materials;
use crate::{Warning, WarningKind};
use glam::DVec3;
use inputs::{BLANK, Input, MATTE, PbrInputs, image_textures, is_grey, is_principled};
use pictures::{Pictures, file_name};
use pixels::Alpha;
use placement::{is_square, texture_from_uv, uv_set};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use textures::Textures;

/// A material, as a primitive needs to know it.
#[derive(Clone, Copy)]
pub(super) struct ConvertedMaterial {
    /// An index into [`Materials::list`].
    pub material: usize,
    /// It needs UVs.
    pub is_textured: bool,
    /// It is a light grey with no texture, so any colour must come from the vertices.
    pub is_plain: bool,
}

/// Converts the materials that are asked for, each once.
pub(super) struct MaterialConverter<'a, 'r> {
    textures: Textures<'a, 'r>,
    /// By material, and the UV set that each of its textures has on the mesh.
    known: FxHashMap<Option<(u32, Vec<usize>)>, ConvertedMaterial>,
    /// The files of textures that glTF has no use for.
    unused: BTreeSet<String>,
    /// The materials whose opacity is 0, by index.
    invisible: Vec<usize>,
    warnings: Vec<Warning>,
}

impl<'a, 'r> MaterialConverter<'a, 'r> {
    pub fn new(resources: &'a mut Resources<'r>) -> Self {
        let (known, unused, invisible, warnings) = Default::default();
        Self { textures: Textures::new(Pictures::new(resources)), known, unused, invisible, warnings }
    }

    /// A face with no material gets a matte one, since glTF's default is bare metal.
    pub fn convert(&mut self, material: Option<&ufbx::Material>, uv_names: &[&str]) -> ConvertedMaterial {
        let uv_sets = |material| image_textures(material).map(|texture| uv_set(texture, uv_names)).collect();
        let key = material.map(|material| (material.element.typed_id, uv_sets(material)));
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let mut converted =
            ConvertedMaterial { material: self.textures.materials.list.len(), is_textured: false, is_plain: true };
        let mut json = json!({
            "name": material.map_or("default", |material| &material.element.name),
            "pbrMetallicRoughness": {"baseColorFactor": BLANK.extend(1.0).to_array(), "metallicFactor": 0.0, "roughnessFactor": MATTE},
            // The programs that write FBX draw both sides, so capes and hair are single sheets.
            "doubleSided": true,
        });
        if let Some(material) = material {
            let inputs = PbrInputs::of(material);
            self.add_color(&mut json, material, &inputs, uv_names);
            self.add_shine(&mut json["pbrMetallicRoughness"], &inputs, uv_names);
            self.add_details(&mut json, &inputs, uv_names);
            self.report_approximations(material, &inputs);
            self.textures.materials.lighting.push(inputs.lighting(material));
            let unused = image_textures(material).filter(|texture| !inputs.uses(texture));
            self.unused.extend(unused.map(|texture| file_name(texture).to_owned()));
            let Input { value: color, texture } = inputs.color;
            converted.is_textured = image_textures(material).next().is_some();
            converted.is_plain = texture.is_none() && is_grey(color) && color.x >= 0.4;
        }
        self.textures.materials.list.push(json);
        self.known.insert(key, converted);
        converted
    }

    pub fn finish(mut self, warnings: &mut Vec<Warning>) -> Materials {
        self.hide_invisible();
        warnings.extend(self.textures.pictures.warnings);
        warnings.extend(self.warnings);
        if let Some(first) = self.unused.first() {
            let names: Vec<_> = self.unused.iter().map(|name| format!("{name:?}")).collect();
            let message = format!("glTF has no place for specular, bump and layered textures: {}", names.join(", "));
            warnings.push(Warning::new(WarningKind::Dropped, first, message));
        }
        self.textures.materials
    }

    fn warn(&mut self, kind: WarningKind, subject: &str, message: String) {
        let warning = Warning::new(kind, subject, message);
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// A model of which nothing would show has lost its opacity between two programs.
    fn hide_invisible(&mut self) {
        let list = &mut self.textures.materials.list;
        if self.invisible.len() < list.len() {
            for &index in &self.invisible {
                list[index]["pbrMetallicRoughness"]["baseColorFactor"][3] = 0.0.into();
                list[index]["alphaMode"] = "MASK".into();
            }
        } else if !list.is_empty() {
            let message = "every material has an opacity of 0, which would hide the whole model, so all are solid";
            self.warn(WarningKind::Repaired, "FBX", message.into());
        }
    }

    fn report_approximations(&mut self, material: &ufbx::Material, inputs: &PbrInputs) {
        let name = &*material.element.name;
        if inputs.is_unlit {
            let message = format!("the grey glow of the material {name:?} would wash its colour out, and is left out");
            self.warn(WarningKind::Dropped, name, message);
        }
        for texture in image_textures(material).filter(|texture| texture.has_uv_transform && inputs.uses(texture)) {
            if !texture_from_uv(texture).is_some_and(|mapping| is_square(&mapping)) {
                let file = file_name(texture);
                let message = format!(
                    "the texture {file:?} is skewed, swapped or flattened on its UVs, which glTF cannot hold: \
                     apply its placement to the mesh's UVs"
                );
                self.warn(WarningKind::Approximated, file, message);
            }
        }
    }

    /// What the alpha of a diffuse texture is used for, in a material with no opacity texture.
    fn own_alpha(&mut self, material: &ufbx::Material, texture: &ufbx::Texture) -> Option<Alpha> {
        match cutout::classify(self.textures.pictures.find(texture)?.alpha()?, material, texture) {
            cutout::Use::Coverage(alpha) => Some(alpha),
            cutout::Use::OtherData => {
                let file = file_name(texture);
                let message = format!(
                    "the alpha of the texture {file:?} looks like gloss or a mask, and is not used: \
                     if it is transparency, link the texture to the material's transparency too"
                );
                self.warn(WarningKind::Ignored, file, message);
                None
            }
        }
    }

    /// In FBX a texture replaces its value, where in glTF the two are multiplied.
    fn add_color(&mut self, json: &mut Value, material: &ufbx::Material, inputs: &PbrInputs, uv_names: &[&str]) {
        let (color, opacity) = (inputs.color, inputs.opacity);
        let image = self.textures.color(color.texture, opacity.texture);
        let factor = match color.texture.map(|texture| self.textures.pictures.find(texture)) {
            Some(Some(_)) if image.is_some() => DVec3::ONE,
            // Maya leaves the colour under a texture black.
            Some(_) if color.value == DVec3::ZERO => BLANK,
            _ => color.value,
        };
        let (alpha, coverage) = match opacity.texture {
            Some(_) => (image.map_or(Alpha::Opaque, |(_, alpha)| alpha), 1.0),
            None if 0.0 < opacity.value && opacity.value < 1.0 => (Alpha::Blend, opacity.value),
            None => (color.texture.and_then(|it| self.own_alpha(material, it)).unwrap_or(Alpha::Opaque), 1.0),
        };
        if opacity.texture.is_none() && opacity.value == 0.0 {
            if color.texture.is_none() || is_principled(material) {
                self.invisible.push(self.textures.materials.list.len());
            } else {
                let name = &*material.element.name;
                let message = format!("the material {name:?} has an opacity of 0 but a texture, so it is shown");
                self.warn(WarningKind::Repaired, name, message);
            }
        }
        json["pbrMetallicRoughness"]["baseColorFactor"] =
            json!((factor * inputs.diffuse_factor).extend(coverage).to_array());
        if let Some(((image, _), texture)) = image.zip(color.texture.or(opacity.texture)) {
            json["pbrMetallicRoughness"]["baseColorTexture"] = self.textures.info(image, texture, uv_names);
        }
        match alpha {
            Alpha::Opaque => {}
            Alpha::Mask => json["alphaMode"] = "MASK".into(),
            Alpha::Blend => json["alphaMode"] = "BLEND".into(),
        }
    }

    fn add_shine(&mut self, pbr: &mut Value, inputs: &PbrInputs, uv_names: &[&str]) {
        let [metal, rough] = [inputs.metalness, inputs.roughness]
            .map(|input| input.texture.filter(|it| self.textures.pictures.find(it).is_some()));
        let image = self.textures.metal_and_roughness(metal, rough, inputs.is_gloss);
        // The value under a lost texture is whatever the slider last stood at.
        let factor = |input: Input<f64>, is_found: bool, if_lost: f64| match input.texture {
            Some(_) if is_found && image.is_some() => 1.0,
            Some(_) => if_lost,
            None => input.value,
        };
        pbr["metallicFactor"] = factor(inputs.metalness, metal.is_some(), 0.0).into();
        pbr["roughnessFactor"] = factor(inputs.roughness, rough.is_some(), MATTE).into();
        if let Some((image, texture)) = image.zip(rough.or(metal)) {
            pbr["metallicRoughnessTexture"] = self.textures.info(image, texture, uv_names);
        }
    }

    fn add_details(&mut self, json: &mut Value, inputs: &PbrInputs, uv_names: &[&str]) {
        let holds_normals = inputs.normal.and_then(|texture| self.textures.holds_normals(texture, inputs.may_be_bump));
        self.unused.extend(inputs.normal.filter(|_| holds_normals == Some(false)).map(|it| file_name(it).to_owned()));
        let glows = inputs.emission.value != DVec3::ZERO;
        for (key, texture) in [
            ("normalTexture", inputs.normal.filter(|_| holds_normals == Some(true))),
            ("occlusionTexture", inputs.occlusion),
            ("emissiveTexture", inputs.emission.texture.filter(|_| glows)),
        ] {
            if let Some((image, texture)) = texture.and_then(|texture| self.textures.plain(texture)).zip(texture) {
                json[key] = self.textures.info(image, texture, uv_names);
            }
        }
        if let Some(normal) = json.get_mut("normalTexture").filter(|_| inputs.normal_strength != 1.0) {
            normal["scale"] = inputs.normal_strength.into();
        }
        if glows && inputs.emission.texture.is_some() == json.get("emissiveTexture").is_some() {
            let strength = inputs.emission.value.max_element().max(1.0);
            json["emissiveFactor"] = json!((inputs.emission.value / strength).to_array());
            if strength > 1.0 {
                json["extensions"] = json!({"KHR_materials_emissive_strength": {"emissiveStrength": strength}});
            }
        }
    }
}
