//! Reading a document into a scene. Every index is checked where it is used, and every size before it is allocated.

mod accessor;
mod clips;
mod container;
mod data;
#[cfg(feature = "draco")]
mod draco;
mod extensions;
mod faces;
mod items;
mod keys;
mod materials;
mod mesh;
mod meshopt;
mod nodes;
mod visibility;
mod vrm;

use crate::formats::side_files::Resources;
use crate::scene::{Header, Scene};
use crate::{Result, Warning};
use data::Data;
use nodes::Tree;
use serde_json::Value;

pub(in crate::formats) fn read(bytes: &[u8], resources: &mut Resources, warnings: &mut Vec<Warning>) -> Result<Scene> {
    let (mut document, binary) = container::open(bytes)?;
    vrm::upgrade_materials(&mut document);
    extensions::check_required(&document)?;
    let tree = Tree::new(&document, warnings)?;
    let data = Data::load(&document, binary, resources)?;
    let mut asset = document.asset.clone();
    asset.retain(|key, _| matches!(key.as_str(), "copyright" | "extras" | "extensions"));
    let generator = document.asset.get("generator").and_then(Value::as_str).unwrap_or_default().into();
    let nodes = tree.nodes(&document, warnings);
    let (materials, new_images) = materials::read(&data, resources, warnings)?;
    let mut scene = Scene {
        nodes,
        materials,
        extras: document.extras.clone(),
        scene_extras: tree.scene.and_then(|scene| document.scenes[scene].extras.clone()),
        asset,
        extensions: extensions::kept(&document.extensions),
        header: Header { generator, ..Header::default() },
        ..Scene::default()
    };
    let skin_indices = tree.read_skins(&data, &mut scene.skins)?;
    scene.parts = mesh::read_parts(&data, &tree, &skin_indices, warnings)?;
    scene.clips = clips::read(&data, &tree, &scene, warnings)?;
    visibility::read(&document, &tree, &mut scene);
    vrm::read(&data, &tree, &new_images, &mut scene, warnings)?;
    extensions::report_dropped(&document, warnings);
    Ok(scene)
}

/// Whether the bytes are glTF that rigmap did not write.
pub(crate) fn is_from_another_tool(bytes: &[u8]) -> bool {
    container::open(bytes).is_ok_and(|(document, _)| !document.is_generated_by_rigmap())
}
