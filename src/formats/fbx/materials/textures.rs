//! glTF's images, samplers and textures, each made once.

use super::inputs::is_named;
use super::pictures::{Picture, Pictures, encode_png};
use super::pixels::{self, Alpha};
use super::placement::{texture_from_uv, texture_transform, uv_set};
use crate::scene::{Image, Materials};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::sync::Arc;
use ufbx::Texture;

const REPEAT: u32 = 10497;
const CLAMP_TO_EDGE: u32 = 33071;

/// How an image is made, from the ids of its pictures.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Derivation {
    Plain(usize),
    OwnAlpha(usize),
    WithOpacity { color: Option<usize>, opacity: usize },
    MetalAndRoughness { metal: Option<usize>, roughness: Option<usize>, is_gloss: bool },
}

/// An index into the images, and what its alpha is used for.
type Made = Option<(usize, Alpha)>;

pub(super) struct Textures<'a, 'r> {
    pub pictures: Pictures<'a, 'r>,
    pub materials: Materials,
    made: FxHashMap<Derivation, Made>,
    /// By image and wrap modes.
    textures: FxHashMap<(usize, [u32; 2]), usize>,
}

impl<'a, 'r> Textures<'a, 'r> {
    pub fn new(pictures: Pictures<'a, 'r>) -> Self {
        Self { pictures, materials: Materials::default(), made: FxHashMap::default(), textures: FxHashMap::default() }
    }

    /// The texture's own image.
    pub fn plain(&mut self, texture: &Texture) -> Option<usize> {
        let picture = self.pictures.find(texture)?;
        let made = self.once(Derivation::Plain(picture.id), |this| {
            let encoded = this.pictures.encoded(&picture)?;
            Some((this.add_image(stem(&picture), encoded), Alpha::Opaque))
        });
        made.map(|made| made.0)
    }

    /// Whether a texture in a normal or bump slot holds normals. Its pixels are read only if nothing else says.
    pub fn holds_normals(&mut self, texture: &Texture, may_be_bump: bool) -> Option<bool> {
        let picture = self.pictures.find(texture)?;
        if !picture.color.has_color() || !may_be_bump || is_named(texture, &["normal", "nrm", "_n."]) {
            return Some(picture.color.has_color());
        }
        Some(pixels::is_normal_map(&self.pictures.decode(&picture)?))
    }

    /// The base colour image. It is `Opaque` unless the material has an opacity texture.
    pub fn color(&mut self, texture: Option<&Texture>, opacity: Option<&Texture>) -> Made {
        let [color, opacity] = [texture, opacity].map(|texture| self.pictures.find(texture?));
        let clear = match (&color, opacity) {
            (_, None) => None,
            (Some(color), Some(opacity)) if color.id == opacity.id || color.has_bytes_of(&opacity) => {
                self.once(Derivation::OwnAlpha(color.id), |this| {
                    let decoded = color.color.has_alpha().then(|| this.pictures.decode(color))??;
                    Some((this.plain(texture?)?, pixels::classify_alpha(&decoded)))
                })
            }
            (_, Some(opacity)) => self.with_opacity(color.as_deref(), &opacity),
        };
        clear.or_else(|| Some((self.plain(texture?)?, Alpha::Opaque)))
    }

    fn with_opacity(&mut self, color: Option<&Picture>, opacity: &Picture) -> Made {
        self.once(Derivation::WithOpacity { color: color.map(|color| color.id), opacity: opacity.id }, |this| {
            let mask = this.pictures.decode(opacity)?;
            let packed = pixels::with_opacity(color.and_then(|color| this.pictures.decode(color)), mask);
            let alpha = Some(pixels::classify_alpha(&packed)).filter(|alpha| *alpha != Alpha::Opaque)?;
            Some((this.add_image(stem(color.unwrap_or(opacity)), encode_png(packed)?), alpha))
        })
    }

    /// One image for both, of which either may be absent.
    pub fn metal_and_roughness(
        &mut self,
        metal: Option<&Texture>,
        roughness: Option<&Texture>,
        is_gloss: bool,
    ) -> Option<usize> {
        let pictures = [metal, roughness].map(|texture| self.pictures.find(texture?));
        let [metal_id, roughness_id] = pictures.each_ref().map(|picture| picture.as_ref().map(|picture| picture.id));
        if metal_id == roughness_id && !is_gloss {
            return self.plain(metal?);
        }
        let name = stem(pictures.iter().flatten().next()?) + "_metal_rough";
        let made =
            self.once(Derivation::MetalAndRoughness { metal: metal_id, roughness: roughness_id, is_gloss }, |this| {
                let [metal, roughness] =
                    pictures.map(|picture| picture.map(|it| this.pictures.decode(&it).ok_or(())).transpose());
                let packed = pixels::metal_and_roughness(metal.ok()?, roughness.ok()?, is_gloss);
                Some((this.add_image(name, encode_png(packed)?), Alpha::Opaque))
            });
        made.map(|made| made.0)
    }

    fn once(&mut self, derivation: Derivation, make: impl FnOnce(&mut Self) -> Made) -> Made {
        let made = self.made.get(&derivation).copied().unwrap_or_else(|| make(self));
        self.made.insert(derivation, made);
        made
    }

    fn add_image(&mut self, name: String, (mime_type, bytes): (&str, Arc<Vec<u8>>)) -> usize {
        self.materials.images.push(Image { name: Some(name), mime_type: mime_type.into(), bytes, extras: None });
        self.materials.images.len() - 1
    }

    /// glTF's `textureInfo` for an image that is laid on as `texture` is.
    pub fn info(&mut self, image: usize, texture: &Texture, uv_names: &[&str]) -> Value {
        let wrap = [texture.wrap_u, texture.wrap_v]
            .map(|mode| if mode == ufbx::WrapMode::Clamp { CLAMP_TO_EDGE } else { REPEAT });
        let Materials { samplers, textures, .. } = &mut self.materials;
        let index = *self.textures.entry((image, wrap)).or_insert_with(|| {
            let sampler = json!({"wrapS": wrap[0], "wrapT": wrap[1]});
            let place = samplers.iter().position(|known| *known == sampler).unwrap_or(samplers.len());
            samplers.resize(samplers.len().max(place + 1), sampler);
            textures.push(json!({"source": image, "sampler": place}));
            textures.len() - 1
        });
        let mut info = json!({"index": index});
        if let set @ 1.. = uv_set(texture, uv_names) {
            info["texCoord"] = set.into();
        }
        if let Some(mapping) = texture_from_uv(texture).filter(|_| texture.has_uv_transform) {
            info["extensions"] = json!({"KHR_texture_transform": texture_transform(&mapping)});
        }
        info
    }
}

fn stem(picture: &Picture) -> String {
    picture.name.rsplit_once('.').map_or(&*picture.name, |(stem, _)| stem).to_owned()
}
