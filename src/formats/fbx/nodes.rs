//! The node tree.
//!
//! ufbx folds pivots and pre and post rotations into each local transform. Where a child does not inherit its parent's
//! scale, it divides that scale out; if the scale is uneven or keyed, it moves it to a helper node beside the child.

use super::space::trs;
use crate::Result;
use crate::limits::NODES;
use crate::scene::{Json, Node, NodeId, Scene};
use serde_json::{Value, json};
use ufbx::{PropFlags, PropType};

/// Bookkeeping that Maya, 3ds Max and MotionBuilder store as if it were the user's.
const EXPORTER_PROPERTIES: [&str; 7] =
    ["currentUVSet", "lockInfluenceWeights", "liw", "filmboxTypeID", "MaxHandle", "mr displacement", "Bone_Length"];

/// Where each of ufbx's nodes is in the scene.
pub(super) struct NodeIds(Vec<Option<NodeId>>);

impl NodeIds {
    /// `None` for ufbx's implicit root.
    pub fn of(&self, node: &ufbx::Node) -> Option<NodeId> {
        self.0[node.element.typed_id as usize]
    }

    /// The nodes that the scene has, in its order.
    pub fn pairs<'a>(&self, source: &'a ufbx::Scene) -> Vec<(NodeId, &'a ufbx::Node)> {
        let mut pairs: Vec<_> = (&source.nodes).into_iter().filter_map(|node| Some((self.of(node)?, node))).collect();
        pairs.sort_by_key(|pair| pair.0);
        pairs
    }
}

/// Adds the nodes depth first.
pub(super) fn add_nodes(source: &ufbx::Scene, scene: &mut Scene) -> Result<NodeIds> {
    NODES.check(source.nodes.count - 1)?;
    let mut ids = NodeIds(vec![None; source.nodes.count]);
    let mut waiting: Vec<_> = source.root_node.children.iter().rev().collect();
    while let Some(node) = waiting.pop() {
        let has_bone = node.bone.is_some() || node.scale_helper.as_ref().is_some_and(|helper| helper.bone.is_some());
        let id = scene.push(Node {
            name: if node.is_scale_helper { format!("{}_scale", name(node)) } else { name(node) },
            parent: node.parent.as_ref().and_then(|parent| ids.of(parent)),
            rest: trs(&node.local_transform),
            is_bone: has_bone && !node.is_scale_helper,
            extras: user_properties(node),
        });
        ids.0[node.element.typed_id as usize] = Some(id);
        waiting.extend(node.children.iter().rev());
    }
    Ok(ids)
}

/// The node that the file knows: a helper stands for its parent.
pub(super) fn original(node: &ufbx::Node) -> &ufbx::Node {
    node.parent.as_deref().filter(|_| node.is_scale_helper).unwrap_or(node)
}

pub(super) fn name(node: &ufbx::Node) -> String {
    let element = &original(node).element;
    if element.name.is_empty() {
        format!("node_{}", element.typed_id.saturating_sub(1))
    } else {
        element.name.to_string()
    }
}

fn user_properties(node: &ufbx::Node) -> Option<Value> {
    let is_users = |prop: &&ufbx::Prop| {
        prop.flags.has_any(PropFlags::USER_DEFINED) && !EXPORTER_PROPERTIES.iter().any(|it| prop.name.starts_with(it))
    };
    let entry = |prop: &ufbx::Prop| {
        let ufbx::Vec4 { x, y, z, w } = prop.value_vec4;
        let value = match prop.type_ {
            PropType::Boolean => json!(prop.value_int != 0),
            PropType::Integer => json!(prop.value_int),
            PropType::Number | PropType::Distance => json!(x),
            PropType::Vector | PropType::Color => json!([x, y, z]),
            PropType::ColorWithAlpha => json!([x, y, z, w]),
            PropType::String if !prop.value_str.is_empty() => json!(*prop.value_str),
            _ => return None,
        };
        Some((prop.name.to_string(), value))
    };
    let properties: Json = node.element.props.props.iter().filter(is_users).filter_map(entry).collect();
    (!properties.is_empty()).then(|| properties.into())
}
