//! VRM 0's spring bones as VRM 1's. VRM 0 names the top of a tree that swings, and VRM 1 each chain in it.

use super::values::{items, unity_vector, without_nulls};
use crate::Result;
use crate::formats::gltf::read::data::Data;
use crate::formats::gltf::read::nodes::Tree;
use crate::formats::gltf::schema::Index;
use crate::scene::{Json, Scene, mean_scale};
use glam::DVec3;
use serde_json::{Value, json};

/// VRM 0 swings the last bone of a chain too, as if it were this long.
const LAST_BONE_METRES: f64 = 0.07;

/// The indices in the result are the file's.
pub(super) fn upgrade(old: &Value, data: &Data, tree: &Tree, scene: &Scene) -> Result<Json> {
    let (mut colliders, mut groups, mut springs) = (Vec::new(), Vec::new(), Vec::new());
    for group in items(&old["colliderGroups"]) {
        let first = colliders.len();
        colliders.extend(items(&group["colliders"]).map(|sphere| {
            let offset = unity_vector(&sphere["offset"]).unwrap_or_default();
            let sphere = json!({ "offset": offset, "radius": sphere["radius"].as_f64().unwrap_or(0.0) });
            json!({ "node": Index::from_json(&group["node"]).0, "shape": { "sphere": sphere } })
        }));
        groups.push(json!({ "colliders": Vec::from_iter(first..colliders.len()) }));
    }
    let (nodes, worlds) = (&data.document.nodes, scene.rest_pose().world_from_node);
    let mut swings = vec![false; nodes.len()];
    for group in items(&old["boneGroups"]) {
        let number = |key: &str, default: f64| group[key].as_f64().unwrap_or(default).max(0.0);
        let joint = |node: usize| {
            json!({
                "node": node,
                "hitRadius": number("hitRadius", 0.0),
                // The misspelling is the format's.
                "stiffness": number("stiffiness", 1.0),
                "gravityPower": number("gravityPower", 0.0),
                "gravityDir": unity_vector(&group["gravityDir"]).unwrap_or([0.0, -1.0, 0.0]),
                "dragForce": number("dragForce", 0.4).min(1.0),
            })
        };
        let obstacles: Vec<_> = items(&group["colliderGroups"]).filter_map(|it| Index::from_json(it).0).collect();
        let mut tops: Vec<_> = items(&group["bones"]).rev().filter_map(|bone| Index::from_json(bone).0).collect();
        while let Some(top) = tops.pop() {
            let Ok(Some(_)) = tree.id(top) else { continue };
            let mut chain = Vec::new();
            for node in std::iter::successors(Some(top), |&node| nodes[node].children.first().copied()) {
                if std::mem::replace(&mut swings[node], true) {
                    break;
                }
                chain.push(node);
                tops.extend(nodes[node].children.iter().skip(1).rev());
            }
            let Some((&last, Ok(Some(id)))) = chain.last().map(|last| (last, tree.id(*last))) else { continue };
            let rest = scene.node(id).rest;
            let along = rest.rotation.inverse() * rest.translation.normalize_or(DVec3::NEG_Y);
            let tail = along * LAST_BONE_METRES / mean_scale(&worlds[id.0]).max(1e-9);
            let tail = json!({ "node": last, "tail": tail.to_array() });
            data.spend(obstacles.len(), size_of::<Value>())?;
            springs.push(without_nulls(json!({
                "name": group["comment"].as_str().filter(|comment| !comment.is_empty()),
                "joints": Vec::from_iter(chain.into_iter().map(joint).chain([tail])),
                "colliderGroups": obstacles,
                "center": Index::from_json(&group["center"]).0,
            })));
        }
    }
    Ok(without_nulls(json!({ "colliders": colliders, "colliderGroups": groups, "springs": springs })))
}
