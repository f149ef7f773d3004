//! VRM 0, VRM 1 and VRM animations: the bone map, and what a VRM output carries over.

mod face;
mod springs;
mod terms;
mod toon;
mod values;

pub(super) use toon::upgrade_materials;

use super::data::Data;
use super::extensions::{self, is_vrm};
use super::nodes::Tree;
use crate::formats::gltf::schema::Index;
use crate::scene::{Scene, Vrm};
use crate::{Result, Warning, WarningKind};
use glam::{DAffine3, DQuat};
use serde_json::Value;

const VRM_0: &str = "VRM";
const VRM_1: &str = "VRMC_vrm";
const VRMA: &str = "VRMC_vrm_animation";
const SPRINGS: &str = "VRMC_springBone";

/// `new_images` has the scene's index of each of the file's images.
pub(super) fn read(
    data: &Data,
    tree: &Tree,
    new_images: &[Option<usize>],
    scene: &mut Scene,
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    let document = data.document;
    let formats = [(VRM_1, "VRM 1"), (VRMA, "VRMA"), (VRM_0, "VRM 0")];
    let found = formats.into_iter().find_map(|(name, format)| Some((name, format, document.extensions.get(name)?)));
    let mut lost = extensions::dropped(document);
    lost.retain(|name| is_vrm(name));
    if let Some((name, format, json)) = found {
        let header = &mut scene.header;
        (header.format, header.rests_in_t_pose) = (format.into(), name == VRMA);
        if name == VRM_0 {
            // VRM 0 faces -Z.
            header.upright_from_file = DQuat::from_xyzw(0.0, 1.0, 0.0, 0.0);
        }
        let bones = list_bones(&json["humanoid"]["humanBones"], name == VRM_0);
        let head = bones.iter().find(|bone| bone.0 == "head").map(|bone| bone.1);
        for (bone, node) in bones {
            match tree.id(node) {
                Ok(Some(node)) => header.humanoid.push((bone, node)),
                _ => {
                    let message = format!("the VRM bone {bone:?} is node {node}, which is not in the scene");
                    warnings.push(Warning::new(WarningKind::Ignored, bone, message));
                }
            }
        }
        if name != VRMA {
            let (mut vrm, thumbnail) =
                if name == VRM_0 { version_0(json, data, tree, scene)? } else { version_1(json, data) };
            vrm.thumbnail = thumbnail.and_then(|image| scene.materials.images.get((*new_images.get(image)?)?)).cloned();
            if let Some(Value::Object(look_at)) = vrm.face.get_mut("lookAt") {
                look_at.insert("node".into(), head.into());
            }
            vrm.move_nodes(|node| Some((tree.id(node).ok()??, DAffine3::IDENTITY)));
            vrm.renumber_materials(|material| (material < scene.materials.list.len()).then_some(material));
            scene.vrm = Some(vrm);
            lost.retain(|it| ![VRM_0, VRM_1, SPRINGS].contains(it));
            let message = "only a .vrm output keeps its licence terms, expressions, look-at and spring bones";
            warnings.push(Warning::new(WarningKind::Dropped, Vrm::SUBJECT, message));
        } else if json["expressions"].is_null() && json["lookAt"].is_null() {
            lost.remove(VRMA);
        }
    }
    if !lost.is_empty() {
        let describe = |name: &str| match name {
            VRMA => format!("{VRMA} (expression and look-at channels)"),
            _ => name.escape_debug().to_string(),
        };
        let names: Vec<_> = lost.into_iter().map(describe).collect();
        let message = format!("these VRM extensions are not carried over: {}", names.join(", "));
        warnings.push(Warning::new(WarningKind::Dropped, "extensions", message));
    }
    Ok(())
}

/// With the file's indices, and that of its thumbnail's image.
fn version_1(json: &Value, data: &Data) -> (Vrm, Option<usize>) {
    let object = |value: &Value| value.as_object().cloned().unwrap_or_default();
    let (mut meta, mut face) = (object(&json["meta"]), object(json));
    face.retain(|key, value| ["firstPerson", "lookAt", "expressions"].contains(&key.as_str()) && value.is_object());
    let thumbnail = meta.shift_remove("thumbnailImage").and_then(|image| Index::from_json(&image).0);
    let springs = data.document.extensions.get(SPRINGS).map(object).unwrap_or_default();
    (Vrm { meta, thumbnail: None, face, springs }, thumbnail)
}

/// As [`version_1`].
fn version_0(json: &Value, data: &Data, tree: &Tree, scene: &Scene) -> Result<(Vrm, Option<usize>)> {
    let vrm = Vrm {
        meta: terms::upgrade(&json["meta"]),
        thumbnail: None,
        face: face::upgrade(json, data)?,
        springs: springs::upgrade(&json["secondaryAnimation"], data, tree, scene)?,
    };
    let texture = Index::from_json(&json["meta"]["texture"]).0.and_then(|texture| data.document.textures.get(texture));
    Ok((vrm, texture.and_then(|texture| Index::from_json(&texture["source"]).0)))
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
