//! Which UVs a texture lies on, and how. Programs disagree on what a texture's tiling means in FBX, so it goes into the UVs.

use crate::formats::gltf::texture_slots;
use glam::{DAffine2, DVec2};
use serde::de::DeserializeOwned;
use serde_json::Value;

const TRANSFORM: &str = "KHR_texture_transform";

/// A member of a material, or glTF's default for it.
pub(super) fn or<T: DeserializeOwned>(value: &Value, default: T) -> T {
    T::deserialize(value).unwrap_or(default)
}

pub(super) fn uv_set_name(set: usize) -> String {
    format!("map{}", set + 1)
}

pub(super) fn uv_set(slot: &Value) -> usize {
    or(&slot["extensions"][TRANSFORM]["texCoord"], or(&slot["texCoord"], 0_u8)).into()
}

pub(super) fn placement(slot: &Value) -> DAffine2 {
    let transform = &slot["extensions"][TRANSFORM];
    let [scale, offset] = [("scale", 1.0), ("offset", 0.0)].map(|it| DVec2::from(or(&transform[it.0], [it.1; 2])));
    // V runs downwards in glTF, so its angles turn the other way.
    DAffine2::from_scale_angle_translation(scale, -or(&transform["rotation"], 0.0), offset)
}

/// How the material lays its textures on one set of UVs. The base colour decides, where they differ.
pub(super) fn uv_placement(material: &Value, set: usize) -> DAffine2 {
    let slots = texture_slots(material).into_iter().filter(|slot| uv_set(slot.1) == set);
    slots.min_by_key(|slot| slot.0 != "baseColorTexture").map(|slot| placement(slot.1)).unwrap_or_default()
}
