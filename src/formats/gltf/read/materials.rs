//! Reading materials, textures and images. An image that cannot be had takes its textures with it, and they their slots.

use super::data::{Data, fetch, file_of};
use super::extensions;
use super::items::{inside, label};
use crate::formats::gltf::materials::is_texture_slot;
use crate::formats::gltf::schema::{self, Index};
use crate::formats::side_files::Resources;
use crate::scene::{Image, Json, Materials};
use crate::{Error, Result, Warning, WarningKind};
use serde_json::Value;
use std::sync::Arc;

/// The new index of each item of a list, if it is kept.
type Renumbering = Vec<Option<usize>>;

/// With the new index of each image.
pub(super) fn read(
    data: &Data,
    resources: &mut Resources,
    warnings: &mut Vec<Warning>,
) -> Result<(Materials, Renumbering)> {
    let document = data.document;
    for image in document.images.iter().filter(|image| image.buffer_view.0.is_some()) {
        data.spend(image.buffer_view.of(&document.buffer_views, "buffer view")?.byte_length, 1)?;
    }
    let images = document.images.iter().enumerate().map(|(i, image)| read_image(data, i, image, resources, warnings));
    let (images, new_images) = compact(images)?;
    let texture = |texture: &mut Json| renumber_texture(texture, &new_images, document.samplers.len());
    let (textures, new_textures) = edit_each(&document.textures, "texture", texture)?;
    let (materials, _) = edit_each(&document.materials, "material", |material| {
        extensions::forget_orphans(material, document);
        renumber_slots(material, &new_textures).map(|()| true)
    })?;
    let (samplers, _) = edit_each(&document.samplers, "sampler", |_| Ok(true))?;
    let mut materials = Materials { list: materials, textures, samplers, images, lighting: Vec::new() };
    materials.lighting = materials.list.iter().map(|material| materials.lighting_of(material)).collect();
    if !resources.textures {
        // Each image is only its start.
        materials.images.clear();
        let none: Renumbering = materials.textures.drain(..).map(|_| None).collect();
        materials.list.iter_mut().filter_map(Value::as_object_mut).try_for_each(|it| renumber_slots(it, &none))?;
    }
    Ok((materials, new_images))
}

fn compact<T>(items: impl Iterator<Item = Result<Option<T>>>) -> Result<(Vec<T>, Renumbering)> {
    let (mut kept, mut new_indices) = (Vec::new(), Vec::new());
    for item in items {
        let item = item?;
        new_indices.push(item.is_some().then_some(kept.len()));
        kept.extend(item);
    }
    Ok((kept, new_indices))
}

/// Copies a list of objects through `edit`, which says whether to keep each.
fn edit_each(
    list: &[Value],
    kind: &str,
    edit: impl Fn(&mut Json) -> Result<bool>,
) -> Result<(Vec<Value>, Renumbering)> {
    compact(list.iter().enumerate().map(|(index, item)| {
        let label = || label(kind, item["name"].as_str().unwrap_or_default(), index);
        let mut object = item.as_object().ok_or_else(|| Error::damaged(format!("{} is no object", label())))?.clone();
        object.retain(|_, member| !member.is_null());
        Ok(edit(&mut object).map_err(|error| inside(&label(), &error))?.then(|| object.into()))
    }))
}

fn read_image(
    data: &Data,
    index: usize,
    image: &schema::Image,
    resources: &mut Resources,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Image>> {
    let file = image.uri.as_deref().and_then(file_of);
    let name = file.as_deref().or(image.name.as_deref()).unwrap_or_default();
    let label = label("image", name, index);
    let bytes = match (image.buffer_view.0, &image.uri) {
        (Some(view), _) => Ok(resources.copy_image(data.view(view.into()).map_err(|error| inside(&label, &error))?.0)),
        (None, Some(uri)) => fetch(uri, |file| resources.read_image(file)),
        (None, None) => Err("has no data".into()),
    };
    if let (None, Ok(bytes)) = (image.buffer_view.0, &bytes) {
        data.spend(bytes.len(), 1)?;
    }
    match bytes.and_then(|bytes| Ok((mime_type(&bytes)?, bytes))) {
        Ok((mime_type, bytes)) => {
            // Engines call an embedded image by its name, which would be lost with the file's.
            let stem = || Some(std::path::Path::new(file.as_deref()?).file_stem()?.to_str()?.to_owned());
            let (name, extras) = (image.name.clone().or_else(stem), image.extras.clone());
            Ok(Some(Image { name, mime_type: mime_type.into(), bytes: Arc::new(bytes), extras }))
        }
        Err(fault) => {
            let message = format!("{label} {fault}; its materials go without it");
            warnings.push(Warning::new(WarningKind::MissingFile, if name.is_empty() { &label } else { name }, message));
            Ok(None)
        }
    }
}

/// The content decides, because declared types are often wrong.
fn mime_type(bytes: &[u8]) -> Result<&'static str, String> {
    let marks: [(usize, &[u8], &str); 6] = [
        (0, b"\x89PNG", "image/png"),
        (0, b"\xff\xd8\xff", "image/jpeg"),
        (8, b"WEBP", "image/webp"),
        (0, b"\xabKTX 20", "image/ktx2"),
        (4, b"ftypavi", "image/avif"),
        (0, b"DDS ", "image/vnd-ms.dds"),
    ];
    match marks.iter().find(|(start, mark, _)| bytes.get(*start..).is_some_and(|rest| rest.starts_with(mark))) {
        Some((_, _, mime_type)) => Ok(mime_type),
        None if bytes.starts_with(b"version https://git-lfs") => {
            Err("is a Git LFS pointer (run `git lfs pull`)".into())
        }
        None => Err("is not PNG, JPEG or another format that glTF allows".into()),
    }
}

/// Gives an object's `key` its new index, or removes it. Says whether it is still there.
fn renumber(object: &mut Json, key: &str, new_indices: &[Option<usize>], kind: &str) -> Result<bool> {
    let old = object.get(key).and_then(|index| Index::from_json(index).0);
    let new = old.map(|old| Index::from(old).of(new_indices, kind)).transpose()?.copied().flatten();
    match new {
        Some(new) => object.insert(key.into(), new.into()),
        None => object.shift_remove(key),
    };
    Ok(new.is_some())
}

/// Says whether the texture has any image left.
fn renumber_texture(texture: &mut Json, new_images: &[Option<usize>], samplers: usize) -> Result<bool> {
    match texture.get("sampler").and_then(|sampler| Index::from_json(sampler).0) {
        Some(sampler) => texture.insert("sampler".into(), Index::from(sampler).within(samplers, "sampler")?.into()),
        None => texture.shift_remove("sampler"),
    };
    let mut has_image = renumber(texture, "source", new_images, "image")?;
    if let Some(Value::Object(extensions)) = texture.get_mut("extensions") {
        for (name, mut extension) in std::mem::take(extensions) {
            if let Some(members) = extension.as_object_mut().filter(|members| members.contains_key("source")) {
                if !renumber(members, "source", new_images, "image")? {
                    continue;
                }
                has_image = true;
            }
            extensions.insert(name, extension);
        }
    }
    Ok(has_image)
}

fn renumber_slots(object: &mut Json, new_textures: &[Option<usize>]) -> Result<()> {
    for (key, mut member) in std::mem::take(object) {
        let is_slot = is_texture_slot(&key, &member);
        match &mut member {
            _ if key == "extras" => {}
            Value::Object(slot) if is_slot => {
                let has_texture = renumber(slot, "index", new_textures, "texture")?;
                if !has_texture {
                    continue;
                }
            }
            Value::Object(inner) => renumber_slots(inner, new_textures)?,
            Value::Array(items) => {
                let mut objects = items.iter_mut().filter_map(Value::as_object_mut);
                objects.try_for_each(|inner| renumber_slots(inner, new_textures))?;
            }
            _ => {}
        }
        object.insert(key, member);
    }
    Ok(())
}
