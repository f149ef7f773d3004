//! What an FBX material means in metal and roughness terms, before any image is opened.
//!
//! Phong and Lambert materials have no such terms, and exporters disagree on those that they do have.

use super::exporter::Exporter;
use super::pictures::{file_name, path_of};
use crate::scene::Lighting;
use glam::DVec3;
use ufbx::{MaterialMap, ShaderType, Texture};

/// For a surface that says nothing of its shine, or has no highlight.
pub(super) const MATTE: f64 = 0.9;
/// The colour of a surface that has none.
pub(super) const BLANK: DVec3 = DVec3::splat(0.8);
/// An opacity this near to 0 or 1 is that.
const OPACITY_NOISE: f64 = 0.01;
/// What Maya, Arnold and Blender up to 2.79 give a new material. Game engines ignore it, so artists leave it.
const STOCK_DIFFUSE_FACTOR: f64 = 0.8;
/// The amount that 3ds Max gives a new bump slot, also when it holds a normal map.
const STOCK_MAX_BUMP_FACTOR: f64 = 0.3;

/// A value, and the texture that takes its place.
#[derive(Clone, Copy)]
pub(super) struct Input<'a, T> {
    pub value: T,
    pub texture: Option<&'a Texture>,
}

pub(super) struct PbrInputs<'a> {
    pub color: Input<'a, DVec3>,
    /// It darkens the colour, or the texture.
    pub diffuse_factor: f64,
    /// A value of 0 is one that the file states.
    pub opacity: Input<'a, f64>,
    pub metalness: Input<'a, f64>,
    pub roughness: Input<'a, f64>,
    /// The roughness texture is white where the surface is smooth.
    pub is_gloss: bool,
    /// Its value multiplies its texture, and may be above 1.
    pub emission: Input<'a, DVec3>,
    /// The file has an even grey glow that was left out of `emission`.
    pub is_unlit: bool,
    pub normal: Option<&'a Texture>,
    pub normal_strength: f64,
    /// The normal texture is in a slot that takes height maps too.
    pub may_be_bump: bool,
    pub occlusion: Option<&'a Texture>,
}

impl<'a> PbrInputs<'a> {
    pub fn of(material: &'a ufbx::Material) -> Self {
        let (pbr, fbx) = (&material.pbr, &material.fbx);
        let is_phong =
            matches!(material.shader_type, ShaderType::Unknown | ShaderType::FbxLambert | ShaderType::FbxPhong);
        // A Phong material has no place for these maps, so artists hang them anywhere.
        let named = |word: &str| image_textures(material).find(|texture| is_phong && is_named(texture, &[word]));
        let color = Input {
            value: rgb(&pbr.base_color).or(rgb(&fbx.diffuse_color)).unwrap_or(BLANK),
            texture: texture(&pbr.base_color).or(texture(&fbx.diffuse_color)),
        };
        let spare = |word| named(word).filter(|it| color.texture.is_none_or(|color| path_of(color) != path_of(it)));
        let (rough, gloss) = match is_phong {
            true => (spare("rough"), spare("gloss").filter(|_| texture(&fbx.specular_exponent).is_some())),
            false => (texture(&pbr.roughness), texture(&pbr.glossiness)),
        };
        let roughness = match is_phong {
            true => phong_roughness(material),
            false => number(&pbr.roughness).or(number(&pbr.glossiness).map(|gloss| 1.0 - gloss)).unwrap_or(MATTE),
        };
        let cutouts = [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor];
        let mut emission = emission(material);
        let is_unlit = stands_in_for_unlit(material, emission, color);
        if is_unlit {
            emission.value = DVec3::ZERO;
        }
        Self {
            color,
            diffuse_factor: diffuse_factor(material, emission.value != DVec3::ZERO),
            opacity: Input { value: opacity(material), texture: cutouts.into_iter().find_map(texture) },
            metalness: Input {
                value: number(&pbr.metalness).unwrap_or(0.0),
                texture: texture(&pbr.metalness).or_else(|| spare("metallic")).or_else(|| spare("metalness")),
            },
            roughness: Input { value: roughness, texture: rough.or(gloss) },
            is_gloss: rough.is_none(),
            emission,
            is_unlit,
            normal_strength: normal_strength(material),
            normal: [&pbr.normal_map, &fbx.normal_map, &fbx.bump].into_iter().find_map(texture),
            may_be_bump: texture(&fbx.normal_map).is_none(),
            occlusion: texture(&pbr.ambient_occlusion).or_else(|| spare("occlusion")),
        }
    }

    pub fn lighting(&self, material: &ufbx::Material) -> Lighting {
        let [color, glow] = [self.color, self.emission].map(|input| input.texture.map(path_of));
        Lighting {
            material: material.element.name.to_string(),
            is_painted_metal: color.is_some() && self.metalness.texture.is_none() && self.metalness.value >= 1.0,
            emits_its_colour: color.is_some() && color == glow && self.emission.value != DVec3::ZERO,
        }
    }

    pub fn uses(&self, texture: &Texture) -> bool {
        let scalars = [self.opacity, self.metalness, self.roughness].map(|input| input.texture);
        let all = [self.color.texture, self.emission.texture, self.normal, self.occlusion].into_iter().chain(scalars);
        all.flatten().any(|used| path_of(used) == path_of(texture))
    }
}

/// Every image that the material refers to, through layers and shader nodes too.
pub(super) fn image_textures(material: &ufbx::Material) -> impl Iterator<Item = &Texture> {
    material.textures.iter().flat_map(|slot| &slot.texture.file_textures).filter(|texture| !path_of(texture).is_empty())
}

pub(super) fn is_named(texture: &Texture, words: &[&str]) -> bool {
    let name = file_name(texture).to_lowercase();
    words.iter().any(|word| name.contains(word))
}

pub(super) fn is_grey(color: DVec3) -> bool {
    color.max_element() - color.min_element() < 0.02
}

/// Of a layered texture, the first image.
fn texture(map: &MaterialMap) -> Option<&Texture> {
    let images = &map.texture.as_ref().filter(|_| map.texture_enabled)?.file_textures;
    images.into_iter().find(|texture| !path_of(texture).is_empty())
}

fn unbounded(map: &MaterialMap) -> Option<f64> {
    Some(map.value_vec4.x).filter(|value| map.has_value && value.is_finite())
}

fn number(map: &MaterialMap) -> Option<f64> {
    unbounded(map).map(|value| value.clamp(0.0, 1.0))
}

fn unbounded_rgb(map: &MaterialMap) -> Option<DVec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let color = if map.value_components == 1 { DVec3::splat(x) } else { DVec3::new(x, y, z) };
    (map.has_value && color.is_finite()).then(|| color.max(DVec3::ZERO))
}

fn rgb(map: &MaterialMap) -> Option<DVec3> {
    unbounded_rgb(map).map(|color| color.min(DVec3::ONE))
}

/// The roughness whose highlight is as wide as the Phong exponent's (Walter and others, 2007).
fn phong_roughness(material: &ufbx::Material) -> f64 {
    /// FBX's stock exponents would make skin and cloth look wet.
    const SMOOTHEST: f64 = 0.4;
    let fbx = &material.fbx;
    let highlight =
        rgb(&fbx.specular_color).unwrap_or_default().max_element() * number(&fbx.specular_factor).unwrap_or(1.0);
    let exponent = fbx.specular_exponent.value_vec4.x;
    if material.shader_type == ShaderType::FbxLambert || highlight < 0.01 || !exponent.is_finite() {
        return MATTE;
    }
    (2.0 / (exponent.max(0.0) + 2.0)).powf(0.25).clamp(SMOOTHEST, MATTE)
}

/// A factor of 0 on a surface that gives no light would make it black, and is one that its exporter never set.
fn diffuse_factor(material: &ufbx::Material, glows: bool) -> f64 {
    let is_meant = |&factor: &f64| !is_stock(factor, STOCK_DIFFUSE_FACTOR) && (factor > 0.0 || glows);
    number(&material.pbr.base_factor).filter(is_meant).unwrap_or(1.0)
}

/// Blender writes 0 where there is no normal map, and other programs keep that when they add one.
fn normal_strength(material: &ufbx::Material) -> f64 {
    let is_meant = |&strength: &f64| match Exporter::of(&material.element) {
        _ if is_principled(material) => true,
        Exporter::Max if is_stock(strength, STOCK_MAX_BUMP_FACTOR) => false,
        _ => strength != 0.0,
    };
    unbounded(&material.fbx.bump_factor).filter(is_meant).unwrap_or(1.0)
}

/// To within the rounding of an `f32`.
fn is_stock(value: f64, stock: f64) -> bool {
    (value - stock).abs() < 1e-6
}

/// Since 2.80 Blender writes its Principled BSDF's own values, so none of them is a leftover.
pub(super) fn is_principled(material: &ufbx::Material) -> bool {
    material.shader_type == ShaderType::BlenderPhong
}

/// Maya writes a factor of 1 and a black colour for a solid, 3ds Max a factor of 0 and a white one, and some tools
/// both at 1. `Opacity`, where it is written, is their product done right, so only it can say that nothing shows.
fn opacity(material: &ufbx::Material) -> f64 {
    let stated = material.element.props.props.iter().find(|prop| prop.name == "Opacity").map(|prop| prop.value_vec4.x);
    let tint = rgb(&material.fbx.transparency_color).unwrap_or_default().element_sum() / 3.0;
    let from_transparency = 1.0 - tint * number(&material.fbx.transparency_factor).unwrap_or(0.0);
    let of_shader = number(&material.pbr.opacity);
    // ufbx takes Blender's from the factor.
    let is_stated = if is_principled(material) {
        stated.is_some_and(|it| it < OPACITY_NOISE)
    } else {
        of_shader.or(stated).is_some()
    };
    match of_shader.or(stated).unwrap_or(from_transparency) {
        opacity if (OPACITY_NOISE..1.0 - OPACITY_NOISE).contains(&opacity) => opacity,
        opacity if opacity < OPACITY_NOISE && is_stated => 0.0,
        _ => 1.0,
    }
}

fn emission(material: &ufbx::Material) -> Input<'_, DVec3> {
    let (color, factor) = (&material.pbr.emission_color, &material.pbr.emission_factor);
    // OpenPBR's is in nits.
    let strength = if material.shader_type == ShaderType::OpenpbrMaterial { number(factor) } else { unbounded(factor) };
    let tint = match (texture(color), texture(factor), unbounded_rgb(color).unwrap_or_default()) {
        (Some(_), ..) | (_, Some(_), DVec3::ZERO) => DVec3::ONE,
        (.., tint) => tint,
    };
    let value = (tint * strength.unwrap_or(1.0).max(0.0)).min(DVec3::splat(f32::MAX.into()));
    Input { value, texture: texture(color).or(texture(factor)) }
}

/// An even grey glow over a texture, or a white one over a colour, would wash it out. Artists set it to see the surface
/// without shading.
fn stands_in_for_unlit(material: &ufbx::Material, emission: Input<DVec3>, color: Input<DVec3>) -> bool {
    let is_even = emission.texture.is_none() && emission.value != DVec3::ZERO && emission.value.max_element() <= 1.0;
    let glow = rgb(&material.pbr.emission_color).unwrap_or_default();
    let washes_out =
        if color.texture.is_some() { is_grey(glow) } else { glow == DVec3::ONE && color.value != DVec3::ZERO };
    is_even && washes_out && !is_principled(material)
}
