//! Adding a prop's materials to a character's. They are glTF's JSON, so every index in them must be renumbered.

use crate::scene::{Materials, Part, Scene, as_index};
use serde_json::Value;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The parts of the props that one character has taken so far, so that a second use of a prop shares its meshes.
#[derive(Default)]
pub(super) struct Library(HashMap<PathBuf, Vec<Part>>);

impl Library {
    /// The prop's parts, with their materials now among those of `scene`.
    pub fn parts(&mut self, path: &Path, prop: &Scene, scene: &mut Scene) -> Vec<Part> {
        let adopt = || {
            let first_material = merge(&prop.materials, &mut scene.materials);
            credit(prop, scene);
            let mut parts = prop.parts.clone();
            for primitive in parts.iter_mut().flat_map(|part| &mut Arc::make_mut(&mut part.mesh).primitives) {
                primitive.material = primitive.material.map(|material| first_material + material);
                // They point into the prop's own top-level extensions.
                primitive.extensions.clear();
            }
            parts
        };
        self.0.entry(path.to_owned()).or_insert_with(adopt).clone()
    }
}

fn credit(prop: &Scene, scene: &mut Scene) {
    let Some(new) = prop.asset.get("copyright").and_then(Value::as_str) else { return };
    let joined = match scene.asset.get("copyright").and_then(Value::as_str) {
        Some(old) if old.contains(new) => return,
        Some(old) => format!("{old}; {new}"),
        None => new.to_owned(),
    };
    scene.asset.insert("copyright".into(), joined.into());
}

/// Returns the new index of the first material. An image that is there already is shared.
pub(super) fn merge(from: &Materials, into: &mut Materials) -> usize {
    let (first_material, first_texture, first_sampler) = (into.list.len(), into.textures.len(), into.samplers.len());
    let mut images = Vec::new();
    for image in &from.images {
        let same = into.images.iter().position(|old| old.bytes == image.bytes);
        images.push(same.unwrap_or(into.images.len()));
        into.images.extend(same.is_none().then(|| image.clone()));
    }
    into.samplers.extend(from.samplers.iter().cloned());
    into.textures.extend(from.textures.iter().map(|texture| {
        renumbered(texture, &|key, index| match key {
            "source" => images.get(index).copied(),
            "sampler" => Some(first_sampler + index),
            _ => None,
        })
    }));
    let texture = |key: &str, index: usize| (key == "index").then(|| first_texture.saturating_add(index));
    into.list.extend(from.list.iter().map(|material| renumbered(material, &texture)));
    first_material
}

/// A copy in which `new_index` may replace each whole number, by its key. `extras` stay as they are.
fn renumbered(value: &Value, new_index: &impl Fn(&str, usize) -> Option<usize>) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| renumbered(item, new_index)).collect(),
        Value::Object(members) => {
            // XMP packets are listed at the top of the prop's file, which is not copied.
            let kept = members.iter().filter(|member| !member.0.starts_with("KHR_xmp"));
            let copy = |(key, member): (&String, &Value)| {
                let index = as_index(member).and_then(|index| new_index(key, index));
                let unchanged = || if key == "extras" { member.clone() } else { renumbered(member, new_index) };
                (key.clone(), index.map_or_else(unchanged, Value::from))
            };
            Value::Object(kept.map(copy).collect())
        }
        _ => value.clone(),
    }
}
