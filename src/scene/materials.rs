//! Materials, textures and images.
//!
//! They are held as glTF's own JSON, so that extensions which rigmap does not know pass through.

use super::prune::as_index;
use serde_json::Value;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(crate) struct Materials {
    pub list: Vec<Value>,
    pub textures: Vec<Value>,
    pub samplers: Vec<Value>,
    pub images: Vec<Image>,
}

/// An encoded image, byte for byte as it was read.
#[derive(Clone, Debug)]
pub(crate) struct Image {
    pub name: Option<String>,
    pub mime_type: String,
    pub bytes: Arc<Vec<u8>>,
    pub extras: Option<Value>,
}

impl Materials {
    /// The texture that a material's slot, such as its `normalTexture`, refers to.
    pub fn texture_of(&self, slot: &Value) -> Option<&Value> {
        self.textures.get(as_index(&slot["index"])?)
    }

    /// A texture's own image, and then the same picture in the formats of its extensions.
    pub fn images_of(texture: &Value) -> impl Iterator<Item = usize> {
        let extensions = texture["extensions"].as_object().into_iter().flat_map(|members| members.values());
        [texture].into_iter().chain(extensions).filter_map(|holder| as_index(&holder["source"]))
    }

    /// Leaves each texture its first image alone.
    #[cfg(feature = "textures")]
    pub fn drop_alternative_images(&mut self) {
        for texture in &mut self.textures {
            let Some(first) = Self::images_of(texture).next() else { continue };
            if let Some(Value::Object(extensions)) = texture.get_mut("extensions") {
                extensions.retain(|_, extension| extension.get("source").is_none());
            }
            texture["source"] = first.into();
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
