//! Bevy gives an `AnimationPlayer` to each top node that a clip keys, itself or below, and targets to the nodes under it.

use crate::scene::{Clip, Node, NodeId, Scene};
use crate::{Warning, WarningKind};

pub(super) fn adapt(scene: &mut Scene, warnings: &mut Vec<Warning>) {
    if scene.shared_root().is_some() {
        // A track finds its bone by the names on the way there, so `Root` must stay on top for a pack to play.
        scene.nodes[1..].iter_mut().for_each(|node| _ = node.parent.get_or_insert(NodeId(0)));
    } else {
        scene.add_root(Node { name: scene.taken_names().claim("Model"), ..Node::default() });
    }
    if scene.clips.is_empty() {
        // The writer gives a clip with no track one that holds the top node still.
        scene.clips.push(Clip { name: "Rest".into(), ..Clip::default() });
    }
    let meshes = || scene.parts.iter().map(|part| &part.mesh);
    let widths = meshes().flat_map(|mesh| &mesh.primitives).map(|primitive| primitive.influences.width);
    let joints = scene.parts.iter().filter_map(|part| Some(scene.skins[part.skin?].joints.len()));
    for (found, most, what, next) in [
        (widths.max(), 4, "weights on a vertex", "use --influences 4"),
        (joints.max(), 256, "joints in a skin", "remove bones from the source"),
        (
            meshes().map(|mesh| mesh.morph_names.len()).max(),
            256,
            "morph targets on a mesh",
            "remove some from the source",
        ),
    ] {
        if let Some(found) = found.filter(|&found| found > most) {
            let message = format!("it has {found} {what}, and Bevy reads {most}: {next}");
            warnings.push(Warning::new(WarningKind::OutOfRange, "Bevy", message));
        }
    }
}
