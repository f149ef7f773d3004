//! FBX, binary and ASCII, through ufbx.

mod clips;
mod load;
mod looks;
mod mesh;
mod morphs;
mod nodes;
mod parts;
mod skin;
mod space;
#[cfg(test)]
mod tests;
mod threads;
mod weld;

use super::SideFiles;
use crate::limits::DECODED_BYTES;
use crate::scene::Scene;
use crate::{Result, Warning};
use std::fs::File;

pub(super) fn read(file: File, side_files: &mut SideFiles, warnings: &mut Vec<Warning>) -> Result<Scene> {
    let source = load::load(file, warnings)?;
    let mut scene = Scene::default();
    let ids = nodes::add_nodes(&source, &mut scene)?;
    parts::add_parts(&source, &ids, &mut scene, side_files, warnings)?;
    if scene.skins.is_empty() {
        scene.skins.extend(skin::bind_pose(&source, &ids));
    }
    scene.clips = clips::read_takes(&source, &ids, &scene, warnings)?;
    space::declare(&source, &mut scene, warnings);
    Ok(scene)
}

/// The bytes of vertex data made so far. Instances, morph targets and wide skins multiply what a small file holds.
#[derive(Default)]
struct Budget(usize);

impl Budget {
    fn spend(&mut self, items: usize, bytes_each: usize) -> Result<()> {
        self.0 = self.0.saturating_add(items.saturating_mul(bytes_each));
        DECODED_BYTES.check(self.0)
    }
}
