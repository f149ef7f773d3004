//! Fixing size and axes only, with the source's own bones.

use super::skin::MovedMeshes;
use super::survey::Survey;
use crate::Result;
use crate::scene::{Bind, Header, Scene, Skin, Trs, mean_scale, polar, visible};
use glam::{DAffine3, DQuat, DVec3};

/// The factor that each node's own space is scaled by, so that bones and top nodes rest at a scale of 1 in metres.
/// Any other node keeps its scale relative to its parent.
pub(super) fn node_scales(scene: &Scene, metres_per_unit: f64) -> Vec<f64> {
    let mut is_unscaled: Vec<_> = scene.nodes.iter().map(|node| node.is_bone || node.parent.is_none()).collect();
    for id in scene.ids().rev() {
        if let Some(parent) = scene.node(id).parent {
            is_unscaled[parent.0] |= is_unscaled[id.0];
        }
    }
    let rest = scene.worlds(scene.nodes.iter().map(|node| visible(node.rest)));
    let mut scales: Vec<f64> = Vec::with_capacity(rest.len());
    for id in scene.ids() {
        let inherited = scene.node(id).parent.map_or(1.0 / metres_per_unit, |parent| scales[parent.0]);
        let own = 1.0 / (metres_per_unit * mean_scale(&rest[id.0]));
        // Exporters leave scales such as 0.9999999, which are no size.
        let differs = own.is_normal() && (own / inherited - 1.0).abs() > 1e-4;
        scales.push(if is_unscaled[id.0] && differs { own } else { inherited });
    }
    scales
}

/// The scene in metres, with +Y up and +Z forward. Every node keeps its index.
pub(crate) fn keep_skeleton(mut scene: Scene, bind: &Bind, survey: &Survey) -> Result<Scene> {
    let unit = survey.placement.found.metres_per_unit;
    let (scales, upright) = (node_scales(&scene, unit), polar(survey.placement.world_from_file.matrix3));
    // What each node's parent is turned and scaled by; for a top node, the world.
    let above: Vec<_> = scene
        .nodes
        .iter()
        .map(|node| node.parent.map_or((upright, unit), |parent| (DQuat::IDENTITY, 1.0 / scales[parent.0])))
        .collect();
    for (index, node) in scene.nodes.iter_mut().enumerate() {
        let ((outer, length), Trs { translation, rotation, scale }) = (above[index], node.rest);
        node.rest = Trs {
            translation: outer * translation * length,
            rotation: outer * rotation,
            scale: scale * length * scales[index],
        };
    }
    for tracks in scene.clips.iter_mut().flat_map(|clip| &mut clip.nodes) {
        let ((outer, length), own) = (above[tracks.node.0], scales[tracks.node.0]);
        tracks
            .translation
            .iter_mut()
            .flat_map(|track| &mut track.values)
            .for_each(|value| *value = outer * *value * length);
        tracks.rotation.iter_mut().flat_map(|track| &mut track.values).for_each(|value| *value = outer * *value);
        tracks.scale.iter_mut().flat_map(|track| &mut track.values).for_each(|value| *value *= length * own);
    }
    let stored_from_bind = if bind.is_rest { survey.placement.world_from_file } else { survey.stored_from_bind };
    let shrink = |node: usize| DAffine3::from_scale(DVec3::splat(1.0 / scales[node]));
    for (skin, bind_from_mesh) in scene.skins.iter_mut().zip(&bind.bind_from_mesh) {
        let old_from_new = (stored_from_bind * *bind_from_mesh).inverse();
        for (joint, matrix) in skin.joints.iter().zip(&mut skin.joint_from_mesh) {
            *matrix = shrink(joint.0) * *matrix * old_from_new;
        }
    }
    let (children, mut meshes) = (scene.children(), MovedMeshes::default());
    for mut part in std::mem::take(&mut scene.parts) {
        let new_from_old = part.skin.map_or(shrink(part.node.0), |skin| stored_from_bind * bind.bind_from_mesh[skin]);
        part.mesh = meshes.moved(part.mesh, part.skin, &new_from_old, |_| {})?;
        // glTF ignores a skinned mesh's node, and some engines do not.
        let node = &mut scene.nodes[part.node.0];
        if part.skin.is_some() && !node.is_bone && children[part.node.0].is_empty() {
            (node.parent, node.rest) = (None, Trs::IDENTITY);
            scene.clips.iter_mut().for_each(|clip| clip.nodes.retain(|tracks| tracks.node != part.node));
        }
        scene.parts.push(part);
    }
    // Without a skin, Godot and Blender see no skeleton.
    let joints: Vec<_> = scene.ids().filter(|&id| scene.node(id).is_bone).collect();
    if scene.skins.is_empty() && !joints.is_empty() {
        scene.skins.push(Skin { joints, joint_from_mesh: Vec::new() });
        super::weights::bind_skin_at_rest(&mut scene);
    }
    scene.vrm = None;
    scene.header = Header { humanoid: scene.header.humanoid, ..Header::default() };
    Ok(scene)
}
