//! What reading and writing both need to know about the JSON of materials and textures.

use super::schema::Index;
use crate::scene::{Json, Primitive};
use serde_json::Value;

pub(super) const VARIANTS: &str = "KHR_materials_variants";

/// The image formats that core glTF lacks, each with the texture extension that allows it.
pub(super) const IMAGE_EXTENSIONS: [(&str, &str); 4] = [
    ("image/webp", "EXT_texture_webp"),
    ("image/ktx2", "KHR_texture_basisu"),
    ("image/avif", "EXT_texture_avif"),
    ("image/vnd-ms.dds", "MSFT_texture_dds"),
];

/// Whether a member of a material, or of one of its extensions, refers to a texture.
pub(super) fn is_texture_slot(key: &str, value: &Value) -> bool {
    value.is_object() && (key.ends_with("Texture") || value["index"].is_number())
}

/// Calls `visit` on every member of every object in `value`, leaving `extras` alone.
pub(super) fn walk<'a>(value: &'a Value, visit: &mut impl FnMut(&'a str, &'a Value)) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| walk(item, visit)),
        Value::Object(members) => {
            for (key, member) in members.iter().filter(|member| member.0 != "extras") {
                visit(key, member);
                walk(member, visit);
            }
        }
        _ => {}
    }
}

/// Each of a material's references to a texture, with its name.
pub(crate) fn texture_slots(material: &Value) -> Vec<(&str, &Value)> {
    let mut slots = Vec::new();
    walk(material, &mut |key, member| slots.extend(is_texture_slot(key, member).then_some((key, member))));
    slots
}

/// The mappings from variants to materials in a primitive's extensions.
pub(super) fn variant_mappings(extensions: &Json) -> &[Value] {
    extensions.get(VARIANTS).and_then(|variants| variants["mappings"].as_array()).map_or(&[], Vec::as_slice)
}

/// Its own material, and those of its variants.
pub(crate) fn materials_of(primitive: &Primitive) -> impl Iterator<Item = usize> {
    let mappings = variant_mappings(&primitive.extensions).iter();
    mappings.filter_map(|mapping| Index::from_json(&mapping["material"]).0).chain(primitive.material)
}

/// How many UV sets a primitive must have to be drawn with this material.
pub(crate) fn uv_sets_needed(material: &Value) -> usize {
    let slots = texture_slots(material).into_iter();
    let sets =
        slots.flat_map(|(_, slot)| [&slot["texCoord"], &slot["extensions"]["KHR_texture_transform"]["texCoord"]]);
    sets.map(|set| Index::from_json(set).0.unwrap_or(0).saturating_add(1)).max().unwrap_or(0)
}
