//! FBX. Binary and ASCII files are read through ufbx, and `write` makes binary ones.

mod budget;
mod clips;
mod layers;
mod load;
mod materials;
mod mesh;
mod morphs;
mod nodes;
mod parts;
mod skin;
mod space;
#[cfg(test)]
mod tests;
mod threads;
mod visibility;
mod weld;
mod write;

pub(crate) use write::{Conventions, write};

use crate::formats::side_files::Resources;

use crate::scene::Scene;
use crate::{Result, Warning};
use std::borrow::Cow;

pub(super) fn read(bytes: Cow<[u8]>, resources: &mut Resources, warnings: &mut Vec<Warning>) -> Result<Scene> {
    let source = load::load(&{ bytes }, warnings)?;
    let mut scene = Scene::default();
    let ids = nodes::add_nodes(&source, &mut scene)?;
    parts::add_parts(&source, &ids, &mut scene, resources, warnings)?;
    if scene.skins.is_empty() {
        scene.skins.extend(skin::bind_pose(&source, &ids));
    }
    scene.clips = clips::read_takes(&source, &ids, &scene, warnings)?;
    space::declare(&source, &mut scene, warnings);
    visibility::declare(&source, &ids, &mut scene);
    Ok(scene)
}
