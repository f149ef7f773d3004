//! Which nodes the file hides, and its groups of levels of detail.

use super::nodes::{self, NodeIds};
use crate::scene::Scene;
use rustc_hash::FxHashSet;
use ufbx::ElementType;

pub(super) fn declare(source: &ufbx::Scene, ids: &NodeIds, scene: &mut Scene) {
    let shown = shown_by_takes(source);
    let mut hides_children = vec![false; scene.nodes.len()];
    for (id, node) in ids.pairs(source) {
        let own = nodes::original(node);
        // A viewport shows one level of a group, and its exporter saves the others as hidden.
        let is_level = own.parent.as_deref().is_some_and(is_lod_group);
        let is_off = !own.visible && !is_level && !shown.contains(&own.element.element_id);
        let inherits = ufbx::find_prop(&own.element.props, "Visibility Inheritance").is_none_or(|it| it.value_int != 0);
        let is_inherited = inherits && scene.node(id).parent.is_some_and(|parent| hides_children[parent.0]);
        // Animators hide a skeleton to see the body, and in 3ds Max and Blender what hangs from it still shows.
        let is_skeleton = || own.bone.is_some() || own.children.iter().any(|child| child.bone.is_some());
        hides_children[id.0] = is_inherited || is_off && !is_skeleton();
        scene.header.hidden.extend((is_off || is_inherited).then_some(id));
        if is_lod_group(node) {
            // The order of the connections is that of the levels.
            let children = node.element.connections_dst.iter().filter_map(|wire| ufbx::as_node(&wire.src));
            scene.header.lod_groups.push(children.filter_map(|child| ids.of(child)).collect());
        }
    }
}

fn is_lod_group(node: &ufbx::Node) -> bool {
    node.attrib_type == ElementType::LodGroup
}

/// The ids of the elements that are visible at some key.
fn shown_by_takes(source: &ufbx::Scene) -> FxHashSet<u32> {
    let shows = |prop: &&ufbx::AnimProp| {
        let mut keys = prop.anim_value.curves.iter().flatten().flat_map(|curve| curve.keyframes.iter());
        prop.prop_name == "Visibility" && keys.any(|key| key.value > 0.0)
    };
    let props = source.anim_layers.iter().flat_map(|layer| layer.anim_props.iter());
    props.filter(shows).map(|prop| prop.element.element_id).collect()
}
