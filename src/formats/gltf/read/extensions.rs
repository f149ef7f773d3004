//! Which extensions pass through, which are left out, and which make a file unreadable.
//!
//! An extension may hold raw indices. Those of materials and textures pass through, since rigmap can renumber them.
//! Any other could point at a node, mesh or accessor that has moved, so it is left out unless it is known to be safe.

use super::meshopt;
use crate::formats::gltf::materials::VARIANTS;
use crate::formats::gltf::schema::Document;
use crate::scene::Json;
use crate::{Error, Result, Warning, WarningKind, text};
use serde_json::Value;
use std::collections::BTreeSet;

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const POINTER: &str = "KHR_animation_pointer";
pub(super) const VISIBILITY: &str = "KHR_node_visibility";
pub(super) const LOD: &str = "MSFT_lod";

/// They refer to nothing but materials and their own lists. XMP is where a licence is kept.
const KEPT: [&str; 3] = [VARIANTS, "KHR_xmp_json_ld", "KHR_xmp"];

/// Reading undoes or applies these, so nothing is lost with them.
const DECODED: [&str; 7] =
    ["KHR_mesh_quantization", DRACO, meshopt::NAMES[0], meshopt::NAMES[1], POINTER, VISIBILITY, LOD];

/// An extension with one of these words in its name leaves shape and motion alone.
const HARMLESS_WORDS: [&str; 13] = [
    "materials",
    "texture",
    "image",
    "techniques",
    "lights",
    "audio",
    "physics",
    "collision",
    "interactivity",
    "visibility",
    "selectability",
    "hoverability",
    "xmp",
];

pub(super) fn check_required(document: &Document) -> Result<()> {
    let harmless = |name: &str| is_vrm(name) || name.split('_').any(|word| HARMLESS_WORDS.contains(&word));
    match document.extensions_required.iter().find(|name| !DECODED.contains(&name.as_str()) && !harmless(name)) {
        Some(name) => Err(Error::file(format!("it cannot be drawn without the extension {name:?}, which is not read"))
            .next("export it again without that extension")),
        None => Ok(()),
    }
}

/// Those of a document's or a primitive's extensions that pass through.
pub(super) fn kept(extensions: &Json) -> Json {
    let kept = extensions.iter().filter(|extension| KEPT.contains(&extension.0.as_str()));
    kept.map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// Removes a material's extensions that lean on a top-level list which is left out, such as WebGL techniques.
pub(super) fn forget_orphans(material: &mut Json, document: &Document) {
    if let Some(Value::Object(extensions)) = material.get_mut("extensions") {
        extensions.retain(|name, _| KEPT.contains(&name.as_str()) || !document.extensions.contains_key(name));
    }
}

/// The names of the extensions that are left out, VRM's among them.
pub(super) fn dropped(document: &Document) -> BTreeSet<&str> {
    let primitives = document.meshes.iter().flat_map(|mesh| &mesh.primitives).map(|primitive| &primitive.extensions);
    let filtered = primitives.chain([&document.extensions]).flat_map(Json::keys).map(String::as_str);
    let others = (document.scenes.iter().map(|scene| &scene.extensions))
        .chain(document.nodes.iter().map(|node| &node.extensions))
        .chain(document.meshes.iter().map(|mesh| &mesh.extensions))
        .chain(document.skins.iter().map(|skin| &skin.extensions))
        .chain(document.animations.iter().map(|animation| &animation.extensions));
    let all = filtered.filter(|name| !KEPT.contains(name)).chain(others.flat_map(Json::keys).map(String::as_str));
    all.filter(|name| !DECODED.contains(name)).collect()
}

pub(super) fn report_dropped(document: &Document, warnings: &mut Vec<Warning>) {
    let cameras = document.nodes.iter().filter(|node| node.camera.0.is_some()).count();
    if cameras > 0 {
        let message = format!("cameras are not carried over, and the file has {}", text::count(cameras, "camera"));
        warnings.push(Warning::new(WarningKind::Dropped, "cameras", message));
    }
    let names: Vec<_> = dropped(document).into_iter().filter(|name| !is_vrm(name)).collect();
    if !names.is_empty() {
        let message = format!("these glTF extensions are not carried over: {}", names.join(", ").escape_debug());
        warnings.push(Warning::new(WarningKind::Dropped, "extensions", message));
    }
}

pub(super) fn is_vrm(extension: &str) -> bool {
    extension == "VRM" || extension.starts_with("VRMC_")
}
