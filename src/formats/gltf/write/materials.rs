//! Writing materials, textures and images, and declaring the extensions that the document uses.

use super::buffer::{Buffer, Piece, Usage};
use crate::formats::gltf::materials::{IMAGE_EXTENSIONS, walk};
use crate::formats::gltf::schema::{self, Document, Index};
use crate::scene::{Image, Materials};
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub(super) fn write<'a>(materials: &'a Materials, document: &mut Document, buffer: &mut Buffer<'a>) {
    let write_image = |(index, image): (usize, &'a Image)| schema::Image {
        name: image.name.clone(),
        uri: None,
        mime_type: image.mime_type.clone(),
        buffer_view: buffer.place(Usage::Image(index), Piece::of(&*image.bytes), 1).buffer_view,
        extras: image.extras.clone(),
    };
    document.images = materials.images.iter().enumerate().map(write_image).collect();
    document.textures = materials.textures.iter().map(|texture| write_texture(texture, &materials.images)).collect();
    document.materials.clone_from(&materials.list);
    document.samplers.clone_from(&materials.samplers);
}

/// Puts each of the texture's images where its real format belongs: PNG and JPEG in `source`, others in an extension.
fn write_texture(texture: &Value, images: &[Image]) -> Value {
    let Some(mut members) = texture.as_object().cloned() else { return texture.clone() };
    let mut extensions = texture["extensions"].as_object().cloned().unwrap_or_default();
    let mut sources = vec![members.shift_remove("source")];
    for (_, name) in IMAGE_EXTENSIONS {
        sources.push(extensions.shift_remove(name).and_then(|extension| extension.get("source").cloned()));
    }
    for source in sources.into_iter().flatten() {
        let Some(image) = Index::from_json(&source).0.and_then(|source| images.get(source)) else { continue };
        match IMAGE_EXTENSIONS.iter().find(|format| format.0 == image.mime_type) {
            Some((_, name)) => extensions.entry(*name).or_insert(json!({ "source": source })),
            None => members.entry("source").or_insert(source),
        };
    }
    members.shift_remove("extensions");
    if !extensions.is_empty() {
        members.insert("extensions".into(), extensions.into());
    }
    members.into()
}

pub(super) fn declare_extensions(document: &mut Document) {
    fn names(extensions: &Value) -> impl Iterator<Item = &String> {
        extensions.as_object().into_iter().flat_map(|members| members.keys())
    }
    let primitives = document.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let held = primitives.map(|primitive| &primitive.extensions).chain([&document.extensions]).flatten();
    let (mut used, mut values): (BTreeSet<_>, Vec<_>) = held.unzip();
    values.extend(document.materials.iter().chain(&document.textures).chain(&document.samplers));
    used.extend(document.asset.get("extensions").into_iter().flat_map(names));
    for value in values {
        walk(value, &mut |key, member| used.extend(names(member).filter(|_| key == "extensions")));
    }
    let no_fallback = document.textures.iter().filter(|texture| texture.get("source").is_none());
    let with_source = |texture: &'_ Value, name: &str| texture["extensions"][name].get("source").is_some();
    let required = used.iter().filter(|name| no_fallback.clone().any(|texture| with_source(texture, name)));
    document.extensions_required = required.map(|&name| name.clone()).collect();
    document.extensions_used = used.into_iter().cloned().collect();
}
