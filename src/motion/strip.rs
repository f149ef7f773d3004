//! Taking the meshes out of a scene.

use crate::Character;
use crate::avatar::BoneMap;
use crate::rig::Origin;
use crate::scene::{Materials, NodeId, Scene};

/// Leaves the skeleton, its skin and the clips. Gives each node's new index, as nodes that only held a mesh go too.
pub(super) fn strip_scene(scene: &mut Scene) -> Vec<Option<NodeId>> {
    let mut is_kept = vec![true; scene.nodes.len()];
    std::mem::take(&mut scene.parts).iter().for_each(|part| is_kept[part.node.0] = scene.node(part.node).is_bone);
    let parents = scene.nodes.iter().filter_map(|node| node.parent);
    let joints = scene.skins.iter().flat_map(|skin| skin.joints.iter().copied());
    let keyed = scene.clips.iter().flat_map(|clip| clip.nodes.iter().map(|tracks| tracks.node));
    parents.chain(joints).chain(keyed).for_each(|node| is_kept[node.0] = true);

    let mut new_ids = Vec::new();
    for (node, is_kept) in std::mem::take(&mut scene.nodes).into_iter().zip(is_kept) {
        new_ids.push(is_kept.then(|| scene.push(node)));
    }
    let renumber = |node: &mut NodeId| *node = new_ids[node.0].unwrap_or(*node);
    scene.nodes.iter_mut().filter_map(|node| node.parent.as_mut()).for_each(renumber);
    scene.skins.iter_mut().flat_map(|skin| &mut skin.joints).for_each(renumber);
    for clip in &mut scene.clips {
        clip.nodes.iter_mut().for_each(|tracks| renumber(&mut tracks.node));
        clip.morphs.clear();
    }
    scene.materials = Materials::default();
    scene.extensions.clear();
    scene.vrm = None;
    new_ids
}

pub(super) fn strip(character: &mut Character) {
    let new_ids = strip_scene(&mut character.scene);
    character.joints = BoneMap::from_fn(|slot| new_ids[character.joints[slot]?.0]);
    let renumbered = |origin: &Origin| Some(Origin { joint: new_ids[origin.joint.0]?, ..*origin });
    character.helpers =
        character.helpers.iter().filter_map(|&(node, helper)| Some((new_ids[node.0]?, helper))).collect();
    character.origins = character.origins.iter().filter_map(renumbered).collect();
}
