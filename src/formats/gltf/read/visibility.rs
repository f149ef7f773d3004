//! Which nodes the file hides, and its levels of detail.

use super::extensions::{LOD, POINTER, VISIBILITY};
use super::nodes::Tree;
use crate::formats::gltf::schema::{Channel, Document, Index};
use crate::scene::Scene;
use rustc_hash::FxHashSet;

pub(super) fn read(document: &Document, tree: &Tree, scene: &mut Scene) {
    let channels = document.animations.iter().flat_map(|animation| &animation.channels);
    let keyed: FxHashSet<_> = channels.filter_map(switched_node).collect();
    let mut is_hidden = vec![false; scene.nodes.len()];
    for (id, index) in tree.drawn() {
        let extensions = &document.nodes[index].extensions;
        let is_off = extensions.get(VISIBILITY).is_some_and(|it| it["visible"] == false) && !keyed.contains(&index);
        is_hidden[id.0] = is_off || scene.node(id).parent.is_some_and(|parent| is_hidden[parent.0]);
        if let Some(lower) = extensions.get(LOD).and_then(|it| it["ids"].as_array()) {
            let lower = lower.iter().filter_map(|level| tree.id(Index::from_json(level).0?).ok()?);
            scene.header.lod_groups.push([id].into_iter().chain(lower).collect());
        }
    }
    scene.header.hidden = scene.ids().filter(|id| is_hidden[id.0]).collect();
}

/// The node that a channel shows and hides.
fn switched_node(channel: &Channel) -> Option<usize> {
    let pointer = channel.target.extensions.as_ref()?.get(POINTER)?["pointer"].as_str()?;
    let (node, property) = pointer.strip_prefix("/nodes/")?.split_once("/extensions/")?;
    node.parse().ok().filter(|_| property.starts_with(VISIBILITY))
}
