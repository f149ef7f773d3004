//! Materials, textures and images.
//!
//! They are held as glTF's own JSON, so that extensions which rigmap does not know pass through.

use super::as_index;
use serde_json::Value;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(crate) struct Materials {
    pub list: Vec<Value>,
    pub textures: Vec<Value>,
    pub samplers: Vec<Value>,
    pub images: Vec<Image>,
    /// Of each material that was in the file. It is known even if no texture is kept.
    pub lighting: Vec<Lighting>,
}

/// What keeps a game's lights from doing much to a material.
#[derive(Clone, Debug)]
pub(crate) struct Lighting {
    pub material: String,
    /// It has a colour texture, and is fully metallic with no map. A metal of one colour is more likely to be meant.
    pub is_painted_metal: bool,
    pub emits_its_colour: bool,
}

/// An encoded image, byte for byte as it was read.
#[derive(Clone, Debug)]
pub(crate) struct Image {
    pub name: Option<String>,
    pub mime_type: String,
    pub bytes: Arc<Vec<u8>>,
    pub extras: Option<Value>,
}

impl Image {
    /// What a message calls the image that has this index.
    pub fn label(&self, index: usize) -> String {
        self.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("image {index}"))
    }
}

impl Materials {
    /// The texture that a material's slot, such as its `normalTexture`, refers to.
    pub fn texture_of(&self, slot: &Value) -> Option<&Value> {
        self.textures.get(as_index(&slot["index"])?)
    }

    /// Null if the texture has none.
    #[cfg(any(feature = "fbx", feature = "pictures", feature = "textures"))]
    pub fn sampler_of(&self, texture: &Value) -> &Value {
        as_index(&texture["sampler"]).and_then(|sampler| self.samplers.get(sampler)).unwrap_or(&Value::Null)
    }

    /// A texture's own image, and then the same picture in the formats of its extensions.
    pub fn images_of(texture: &Value) -> impl Iterator<Item = usize> {
        let extensions = texture["extensions"].as_object().into_iter().flat_map(|members| members.values());
        [texture].into_iter().chain(extensions).filter_map(|holder| as_index(&holder["source"]))
    }

    /// Leaves the texture this image alone, or none.
    pub fn set_image(texture: &mut Value, image: Option<usize>) {
        if let Some(Value::Object(extensions)) = texture.get_mut("extensions") {
            extensions.retain(|_, extension| extension.get("source").is_none());
        }
        texture["source"] = image.into();
    }

    /// Leaves each texture its first image alone.
    #[cfg(feature = "textures")]
    pub fn drop_alternative_images(&mut self) {
        for texture in &mut self.textures {
            let Some(first) = Self::images_of(texture).next() else { continue };
            Self::set_image(texture, Some(first));
        }
    }

    pub fn lighting_of(&self, material: &Value) -> Lighting {
        let surface = &material["pbrMetallicRoughness"];
        Lighting {
            material: material["name"].as_str().unwrap_or_default().into(),
            is_painted_metal: surface["metallicFactor"].as_f64().is_none_or(|factor| factor >= 1.0)
                && surface["baseColorTexture"].is_object()
                && surface["metallicRoughnessTexture"].is_null()
                && material["extensions"]["KHR_materials_unlit"].is_null(),
            emits_its_colour: self.emits_its_colour(material),
        }
    }

    /// Whether the material glows with its own colour texture, so that lights make little difference to it.
    pub fn emits_its_colour(&self, material: &Value) -> bool {
        let image = |slot: &Value| Some(&self.images.get(Self::images_of(self.texture_of(slot)?).next()?)?.bytes);
        let glow = material["emissiveFactor"].as_array().into_iter().flatten().filter_map(Value::as_f64);
        let colour = image(&material["pbrMetallicRoughness"]["baseColorTexture"]);
        glow.sum::<f64>() > 0.0 && colour.is_some() && colour == image(&material["emissiveTexture"])
    }
}
