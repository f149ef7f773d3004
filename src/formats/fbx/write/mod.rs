//! Writing a scene as one binary FBX 7.4 file, with its textures inside.

mod euler;
mod header;
mod materials;
mod mesh;
mod models;
mod points;
mod record;
mod skin;
mod space;
mod takes;
#[cfg(test)]
mod tests;
mod textures;
mod tiling;

pub(crate) use space::Conventions;

use crate::formats::gltf::too_large;
use crate::scene::Scene;
use crate::{Result, Warning};
use materials::MaterialWriter;
use models::Models;
use points::Points;
use record::Objects;

/// Every image that a texture uses must be a PNG or a JPEG.
pub(crate) fn write(scene: &Scene, conventions: Conventions, warnings: &mut Vec<Warning>) -> Result<Vec<u8>> {
    scene.check_writable()?;
    let mut objects = Objects::default();
    let models = Models::add(scene, conventions, &mut objects);
    let mut materials = MaterialWriter::new(&scene.materials);
    let mut bind_pose = skin::BindPose::new(scene, &models, conventions);
    let mut morph_channels = Vec::new();
    for (part, &model) in scene.parts.iter().zip(&models.of_parts) {
        let points = Points::of(&part.mesh);
        let geometry = mesh::add_geometry(&points, &scene.materials, conventions, &mut objects);
        objects.connect(geometry, model);
        for &material in &points.materials {
            let material = materials.add(material, &mut objects);
            objects.connect(material, model);
        }
        morph_channels.push(mesh::add_morph_targets(part, &points, geometry, conventions, &mut objects));
        bind_pose.add_skin(part, &points, geometry, model, &mut objects);
    }
    bind_pose.finish(&mut objects);
    let timeline = takes::add(scene, &models, &morph_channels, conventions, &mut objects);
    warnings.extend(mesh::losses(scene).into_iter().chain(materials.losses()).chain(takes::losses(scene)));
    header::to_bytes(objects, &timeline, conventions).map_err(too_large)
}
