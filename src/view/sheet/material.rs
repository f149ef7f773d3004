//! What a sheet draws of a glTF material: its colour, its glow, its alpha and its sides.

use super::Subject;
use super::texture::{Texture, Wrap};
use crate::scene::{Materials, Primitive, as_index};
use crate::{Warning, WarningKind};
use glam::{Affine2, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// A subject's materials, with the images that they use decoded.
pub(super) struct Shading {
    all: Vec<Material>,
    /// For a primitive that has none.
    plain: Material,
    textures: BTreeMap<usize, Texture>,
}

pub(super) struct Material {
    /// Linear, with alpha.
    pub color: Vec4,
    pub color_map: Option<Map>,
    pub glow: Vec3,
    pub glow_map: Option<Map>,
    pub alpha: Alpha,
    pub is_double_sided: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alpha {
    Opaque,
    /// With its cutoff.
    Mask(f32),
    Blend,
}

/// How an image lies on a mesh.
#[derive(Clone, Copy)]
pub(super) struct Map {
    image: usize,
    pub uv_set: usize,
    pub image_from_uv: Affine2,
    pub wraps: [Wrap; 2],
    pub is_smooth: bool,
}

impl Shading {
    /// For pictures that are `size` pixels high. An image that cannot be decoded is left out, with a warning.
    pub fn of(subject: &Subject, size: u32) -> (Self, Vec<Warning>) {
        /// An atlas holds the front, the back and much waste, so it needs this many texels for each pixel of height.
        const TEXELS_PER_PIXEL: u32 = 4;
        let materials = &subject.scene.materials;
        let all = materials.list.iter().map(|json| Material::read(json, materials)).collect();
        let plain = Material { color: Vec3::splat(0.7).extend(1.0), ..Material::read(&Value::Null, materials) };
        let mut shading = Self { all, plain, textures: BTreeMap::new() };
        let primitives = subject.scene.parts.iter().flat_map(|part| &part.mesh.primitives);
        let maps = primitives.map(|primitive| shading.for_primitive(primitive)).flat_map(|m| [m.color_map, m.glow_map]);
        let images: BTreeSet<_> = maps.flatten().map(|map| map.image).collect();
        let decode = |&image: &usize| (image, Texture::decode(&materials.images[image].bytes, size * TEXELS_PER_PIXEL));
        let mut warnings = Vec::new();
        for (index, decoded) in images.par_iter().map(decode).collect::<Vec<_>>() {
            match decoded {
                Ok(texture) => drop(shading.textures.insert(index, texture)),
                Err(error) => {
                    let image = &materials.images[index];
                    let name = image.name.clone().unwrap_or_else(|| index.to_string());
                    let message =
                        format!("{} is drawn without its image {name:?} ({}): {error}", subject.name, image.mime_type);
                    warnings.push(Warning::new(WarningKind::Dropped, name, message));
                }
            }
        }
        (shading, warnings)
    }

    pub fn for_primitive(&self, primitive: &Primitive) -> &Material {
        primitive.material.and_then(|index| self.all.get(index)).unwrap_or(&self.plain)
    }

    pub fn texture(&self, map: &Map) -> Option<&Texture> {
        self.textures.get(&map.image)
    }
}

impl Material {
    fn read(json: &Value, materials: &Materials) -> Self {
        let (color, color_map) = match &json["extensions"]["KHR_materials_pbrSpecularGlossiness"] {
            old @ Value::Object(_) => (&old["diffuseFactor"], &old["diffuseTexture"]),
            _ => (&json["pbrMetallicRoughness"]["baseColorFactor"], &json["pbrMetallicRoughness"]["baseColorTexture"]),
        };
        let glow = Vec3::from(numbers(&json["emissiveFactor"], [0.0; 3]));
        Self {
            color: numbers(color, [1.0; 4]).into(),
            color_map: Map::read(color_map, materials),
            glow,
            glow_map: Map::read(&json["emissiveTexture"], materials).filter(|_| glow != Vec3::ZERO),
            alpha: match json["alphaMode"].as_str() {
                Some("MASK") => Alpha::Mask(json["alphaCutoff"].as_f64().unwrap_or(0.5) as f32),
                Some("BLEND") => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            is_double_sided: json["doubleSided"] == true,
        }
    }
}

impl Map {
    fn read(slot: &Value, materials: &Materials) -> Option<Self> {
        const NEAREST: u64 = 9728;
        let texture = materials.texture_of(slot)?;
        let (image, sampler) = (Materials::images_of(texture).next()?, materials.sampler_of(texture));
        let wrap = |key| match sampler[key].as_u64() {
            Some(33071) => Wrap::Clamp,
            Some(33648) => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        let moved = &slot["extensions"]["KHR_texture_transform"];
        Some(Self {
            // Exporters often store one image twice, for the colour and for the glow.
            image: materials
                .images
                .iter()
                .position(|twin| Some(&twin.bytes) == materials.images.get(image).map(|it| &it.bytes))?,
            uv_set: as_index(&moved["texCoord"]).or(as_index(&slot["texCoord"])).unwrap_or(0),
            image_from_uv: Affine2::from_scale_angle_translation(
                Vec2::from(numbers(&moved["scale"], [1.0; 2])),
                -moved["rotation"].as_f64().unwrap_or(0.0) as f32,
                Vec2::from(numbers(&moved["offset"], [0.0; 2])),
            ),
            wraps: [wrap("wrapS"), wrap("wrapT")],
            is_smooth: sampler["magFilter"] != NEAREST,
        })
    }
}

fn numbers<const N: usize>(json: &Value, default: [f32; N]) -> [f32; N] {
    std::array::from_fn(|i| json[i].as_f64().map_or(default[i], |number| number as f32))
}
