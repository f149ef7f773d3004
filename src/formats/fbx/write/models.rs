//! The node tree, which FBX calls models.

use super::euler::RotationOrder;
use super::record::{ObjectId, Objects, Record, choice, double, integer, plain, properties, record, vector};
use super::space::Conventions;
use crate::scene::{Node, Scene, Trs};
use glam::DVec3;
use serde_json::Value;

pub(super) const TRANSLATION: &str = "Lcl Translation";
pub(super) const ROTATION: &str = "Lcl Rotation";
pub(super) const SCALING: &str = "Lcl Scaling";

/// How FBX's own properties of a model start. One of a node's extras under such a name would move or hide it.
const RESERVED: [&str; 11] = [
    "Lcl ",
    "Translation",
    "Rotation",
    "Scaling",
    "PreRotation",
    "PostRotation",
    "Geometric",
    "InheritType",
    "Visibility",
    "Show",
    "DefaultAttributeIndex",
];

pub(super) struct Models {
    pub of_nodes: Vec<ObjectId>,
    /// The model that holds each part's mesh.
    pub of_parts: Vec<ObjectId>,
    /// One for each node.
    pub orders: Vec<RotationOrder>,
}

impl Models {
    pub fn add(scene: &Scene, conventions: Conventions, objects: &mut Objects) -> Self {
        let mut rotations: Vec<_> =
            scene.nodes.iter().map(|node| vec![std::slice::from_ref(&node.rest.rotation)]).collect();
        let mut is_keyed = vec![false; scene.nodes.len()];
        for tracks in scene.clips.iter().flat_map(|clip| &clip.nodes) {
            rotations[tracks.node.0].extend(tracks.rotation.as_ref().map(|track| &track.values[..]));
            is_keyed[tracks.node.0] = true;
        }
        let in_file = |lists: &Vec<&[_]>| {
            RotationOrder::for_rotations(lists.iter().copied().flatten().map(|&it| conventions.rotation(it)))
        };
        let orders: Vec<_> = rotations.iter().map(in_file).collect();
        // A model is a bone or a mesh and never both, and unlike glTF's a skinned mesh moves with its model.
        let mut holds_mesh = vec![false; scene.nodes.len()];
        for part in &scene.parts {
            let Node { parent, rest, is_bone, .. } = scene.node(part.node);
            let stays = parent.is_none() && *rest == Trs::IDENTITY && !is_keyed[part.node.0];
            holds_mesh[part.node.0] = !is_bone && (part.skin.is_none() || stays);
        }
        let mut of_nodes: Vec<ObjectId> = Vec::new();
        for (index, node) in scene.nodes.iter().enumerate() {
            let parent = node.parent.map_or(Objects::SCENE_ROOT, |parent| of_nodes[parent.0]);
            of_nodes.push(add_model(node, parent, holds_mesh[index], orders[index], conventions, objects));
        }
        let of_parts = scene.parts.iter().map(|part| {
            let (own, name) = (of_nodes[part.node.0], format!("{}_mesh", scene.node(part.node).name));
            let parent = if part.skin.is_some() { Objects::SCENE_ROOT } else { own };
            match holds_mesh[part.node.0] {
                true => own,
                false => {
                    add_model(&Node { name, ..Node::default() }, parent, true, <_>::default(), conventions, objects)
                }
            }
        });
        Self { of_parts: of_parts.collect(), of_nodes, orders }
    }
}

fn add_model(
    node: &Node,
    parent: ObjectId,
    holds_mesh: bool,
    order: RotationOrder,
    conventions: Conventions,
    objects: &mut Objects,
) -> ObjectId {
    /// A child's matrix is multiplied by its parent's, as in glTF. FBX's default is another rule.
    const INHERITS_AS_USUAL: i32 = 1;
    const BONE_SIZE_METRES: f64 = 0.02;
    let Trs { translation, rotation, scale } = node.rest;
    let own = [
        choice("RotationOrder", order.0 as i32),
        record!("P", "RotationActive", "bool", "", "", 1),
        choice("InheritType", INHERITS_AS_USUAL),
        integer("DefaultAttributeIndex", 0),
        vector(TRANSLATION, TRANSLATION, conventions.point(translation)),
        vector(ROTATION, ROTATION, order.angles(conventions.rotation(rotation), DVec3::ZERO)),
        vector(SCALING, SCALING, conventions.scale(scale)),
    ];
    let extras = node.extras.iter().filter_map(Value::as_object).flatten().filter_map(user_property);
    let kind = match (holds_mesh, node.is_bone) {
        (true, _) => "Mesh",
        (_, true) => "LimbNode",
        _ => "Null",
    };
    let content = [
        record!("Version", 232),
        properties(own.into_iter().chain(extras)),
        record!("Shading", true),
        record!("Culling", "CullingOff"),
    ];
    let model = objects.add("Model", kind, &node.name, content);
    objects.connect(model, parent);
    if !holds_mesh {
        // A size of 100 is one unit.
        let size = properties([double("Size", 100.0 * BONE_SIZE_METRES * conventions.units_a_metre())]);
        let flags = record!("TypeFlags", if node.is_bone { "Skeleton" } else { "Null" });
        let attribute = objects.add("NodeAttribute", kind, &node.name, [size, flags]);
        objects.connect(attribute, model);
    }
    model
}

/// FBX has none for a list or an object.
fn user_property((key, value): (&String, &Value)) -> Option<Record> {
    let name = Some(plain(key)).filter(|name| !name.is_empty() && !RESERVED.iter().any(|it| name.starts_with(it)))?;
    match value {
        Value::Bool(flag) => Some(record!("P", name, "bool", "", "U", i32::from(*flag))),
        Value::Number(number) => Some(record!("P", name, "double", "Number", "U", number.as_f64()?)),
        Value::String(text) => Some(record!("P", name, "KString", "", "U", text.replace('\0', ""))),
        _ => None,
    }
}
