//! Blender's FBX importers connect a bone to its parent if it is an only child and lies along the parent's Y axis, and a
//! connected bone ignores its translation keys. `Hips` is such a bone, so no body would travel or bob.

use crate::Character;
use crate::scene::{Node, Scene};

/// Gives `Root` a second child, which moves nothing.
pub(super) fn free_the_hips(scene: &mut Scene) {
    let bones_on_root = scene.nodes.iter().filter(|node| node.is_bone && node.parent == Some(Character::ROOT)).count();
    if let Some(root) = scene.shared_root().filter(|_| bones_on_root == 1) {
        let name = scene.taken_names().claim(&format!("{}_end", root.name));
        scene.push(Node { name, parent: Some(Character::ROOT), is_bone: true, ..Node::default() });
    }
}
