//! What the materials use each image for, which decides how it is filtered and encoded.

use crate::formats::texture_slots;
use crate::scene::Materials;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Content {
    /// Numbers that are linear already, such as roughness.
    #[default]
    Data,
    Normals,
    /// sRGB.
    Colour,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Usage {
    pub content: Content,
    /// Its alpha says how much of its colour shows.
    pub is_see_through: bool,
    /// It is drawn with no smoothing, as pixel art and palettes are.
    pub is_pixelated: bool,
}

/// One for each image. Where two slots disagree, colour comes first.
pub(super) fn of_images(materials: &Materials) -> Vec<Usage> {
    const NEAREST: u32 = 9728;
    let mut all = vec![Usage::default(); materials.images.len()];
    for material in &materials.list {
        let has_opacity = material["alphaMode"] == "MASK" || material["alphaMode"] == "BLEND";
        for (name, slot) in texture_slots(material) {
            let (name, Some(texture)) = (name.to_lowercase(), materials.texture_of(slot)) else { continue };
            let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
            let content = match () {
                () if has(&["normal"]) => Content::Normals,
                () if has(&["color", "emissive", "diffusetexture", "specularglossiness", "shade", "matcap"]) => {
                    Content::Colour
                }
                () => Content::Data,
            };
            for image in Materials::images_of(texture) {
                let Some(usage) = all.get_mut(image) else { continue };
                usage.content = usage.content.max(content);
                usage.is_see_through |= has_opacity && has(&["basecolor", "diffusetexture"]);
                usage.is_pixelated |= materials.sampler_of(texture)["magFilter"] == NEAREST;
            }
        }
    }
    all
}
