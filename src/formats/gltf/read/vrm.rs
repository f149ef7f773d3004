//! The bone maps of VRM 0, VRM 1 and VRM animations.

use super::extensions::{self, is_vrm};
use super::nodes::Tree;
use crate::formats::gltf::schema::{Document, Index};
use crate::scene::Header;
use crate::{Warning, WarningKind};
use glam::DQuat;
use serde_json::Value;

/// Each extension that has a bone map, the name of its format, and what else it holds.
const FORMATS: [(&str, &str, &str); 3] = [
    ("VRMC_vrm", "VRM 1", "licence terms, expressions, look-at, first person"),
    ("VRMC_vrm_animation", "VRMA", "expression and look-at channels"),
    ("VRM", "VRM 0", "licence terms, expressions, look-at, spring bones, MToon settings"),
];

pub(super) fn read(document: &Document, tree: &Tree, header: &mut Header, warnings: &mut Vec<Warning>) {
    if let Some((name, format, _)) = FORMATS.iter().find(|format| document.extensions.contains_key(format.0)) {
        let is_old = *name == "VRM";
        header.format = (*format).into();
        if is_old {
            // VRM 0 faces -Z.
            header.upright_from_file = DQuat::from_xyzw(0.0, 1.0, 0.0, 0.0);
        }
        for (bone, node) in list_bones(&document.extensions[*name]["humanoid"]["humanBones"], is_old) {
            match tree.id(node) {
                Ok(Some(node)) => header.humanoid.push((bone, node)),
                _ => {
                    let message = format!("the VRM bone {bone:?} is node {node}, which is not in the scene");
                    warnings.push(Warning::new(WarningKind::Ignored, bone, message));
                }
            }
        }
    }
    let describe = |name: &str| match FORMATS.iter().find(|format| format.0 == name) {
        Some((_, _, content)) => format!("{name} ({content})"),
        None => name.escape_debug().to_string(),
    };
    let dropped: Vec<_> = extensions::dropped(document).into_iter().filter(|name| is_vrm(name)).map(describe).collect();
    if !dropped.is_empty() {
        let message = format!("the output is plain glTF, without these VRM extensions: {}", dropped.join(", "));
        warnings.push(Warning::new(WarningKind::Dropped, "VRM", message));
    }
}

/// Each bone's name in VRM 1, and its node. VRM 0 has a list of them and VRM 1 an object.
fn list_bones(bones: &Value, is_old: bool) -> Vec<(String, usize)> {
    let listed = bones.as_array().into_iter().flatten().filter_map(|bone| Some((bone["bone"].as_str()?, bone)));
    let named = listed.chain(bones.as_object().into_iter().flatten().map(|(name, bone)| (name.as_str(), bone)));
    let bones: Vec<_> = named.filter_map(|(name, bone)| Some((name, Index::from_json(&bone["node"]).0?))).collect();
    // VRM 0 calls the thumb's joints proximal, intermediate and distal, and so did the drafts of VRM 1.
    let old_thumbs = is_old || bones.iter().any(|bone| bone.0.ends_with("ThumbIntermediate"));
    let renamed =
        |name: &str| name.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal");
    bones.into_iter().map(|(name, node)| (if old_thumbs { renamed(name) } else { name.into() }, node)).collect()
}
