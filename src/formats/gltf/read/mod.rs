//! Reading a document into a scene. Every index is checked where it is used, and every size before it is allocated.

mod accessor;
mod clips;
mod container;
mod data;
mod draco;
mod extensions;
mod faces;
mod keys;
mod looks;
mod mesh;
mod meshopt;
mod nodes;
mod vrm;

use crate::formats::SideFiles;
use crate::scene::{Header, Json, Scene};
use crate::{Error, Result, Warning, WarningKind};
use data::Data;
use nodes::Tree;
use serde_json::Value;

pub(in crate::formats) fn read(bytes: &[u8], side_files: &mut SideFiles, warnings: &mut Vec<Warning>) -> Result<Scene> {
    let (document, binary) = container::open(bytes)?;
    extensions::check_required(&document)?;
    let tree = Tree::new(&document, warnings)?;
    let data = Data::load(&document, binary, side_files)?;
    let mut asset = document.asset.clone();
    asset.retain(|key, _| matches!(key.as_str(), "copyright" | "extras" | "extensions"));
    let generator = document.asset.get("generator").and_then(Value::as_str).unwrap_or_default().into();
    let mut scene = Scene {
        nodes: tree.nodes(&document, warnings),
        looks: looks::read(&data, side_files, warnings)?,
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
    vrm::read(&document, &tree, &mut scene.header, warnings);
    extensions::report_dropped(&document, warnings);
    Ok(scene)
}

/// How a message speaks of an item of the file: `mesh "Body"`, or `mesh 3` if it has no name.
fn label(kind: &str, name: &str, index: usize) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { format!("{kind} {name:?}") }
}

/// Says in which item of the file an error arose.
fn inside(label: &str, error: &Error) -> Error {
    let placed = Error::file(format!("in {label}, {}", error.cause()));
    error.next_step().into_iter().fold(placed, Error::next)
}

/// Meshes and clips get members added to their extras, so those can only be an object.
fn extras_object(extras: Option<&Value>, owner: &str, warnings: &mut Vec<Warning>) -> Json {
    if extras.is_some_and(|extras| !extras.is_object()) {
        let message = format!("the extras of {owner} are not a JSON object, so they were left out");
        warnings.push(Warning::new(WarningKind::Dropped, owner, message));
    }
    extras.and_then(Value::as_object).cloned().unwrap_or_default()
}
