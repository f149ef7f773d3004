//! The part that holds a face's patches, with a material for each, so that each can show its own cell.

use super::patch::Patch;
use super::stored::{FEATURES, KEY, PATCH_KEY, PATCHES, StoredFace, is_patches, patch_of};
use super::{atlas, front};
use crate::avatar::face::{Atlas, Face};
use crate::avatar::{BoneMap, Slot};
use crate::body::Body;
use crate::scene::{Image, Mesh, Node, Part, Primitive, Scene, colour_factor};
use crate::{Character, Warning, WarningKind};
use glam::{DVec2, Vec2, Vec3Swizzles};
use serde_json::json;
use std::hash::Hasher;
use std::sync::Arc;

const NAME: &str = "FacePatches";
const BROW_COLOUR: [u8; 3] = crate::yaml::rgb(0x33211a);
const CLAMP_TO_EDGE: u32 = 33071;

/// A patch's UVs lie in its neutral cell, so a viewer that knows no texture transform shows that too.
pub(super) fn add(character: &mut Character, face: &Face, stored: &mut StoredFace) {
    let (bytes, corners) = (atlas::png(face.atlas.as_ref()), atlas::corners(face.has_lashes));
    let neutral = |feature: usize| {
        corners[feature].iter().find(|cell| cell.0 == face.expressions[0].cells[feature]).map_or(DVec2::ZERO, |it| it.1)
    };
    let wanted = (0..PATCHES.len()).filter(|&it| [face.eyes, face.brows, face.mouth][PATCHES[it].1].is_shown);
    let wanted: Vec<_> = wanted.map(|patch| (patch, neutral(PATCHES[patch].1))).collect();
    let (laid, mut primitives) = (lay(character, stored, &wanted), Vec::new());
    let Character { scene, warnings, .. } = character;
    for (&(patch, _), primitive) in wanted.iter().zip(laid) {
        let (name, feature) = PATCHES[patch];
        let Some(primitive) = primitive else {
            let (what, key) = (name.replace('_', " "), FEATURES[feature]);
            let message =
                format!("the face has no {what}, since that place is beside the body; correct `{key}` under `face`");
            warnings.push(Warning::new(WarningKind::Dropped, KEY, message));
            continue;
        };
        let colour = if name == "brows" { face.brow_colour.unwrap_or(BROW_COLOUR) } else { [255; 3] };
        primitives.push(Primitive { material: Some(scene.materials.list.len()), ..primitive });
        scene.materials.list.push(material(name, colour_factor(colour, [1.0; 3]), scene.materials.textures.len()));
        let offsets = corners[feature].iter().map(|&(cell, corner)| (cell.into(), (corner - neutral(feature)).into()));
        stored.cells.insert(FEATURES[feature].into(), offsets.collect());
    }
    if !primitives.is_empty() {
        stored.atlas = Some(atlas_name(&bytes));
        add_texture(scene, bytes);
        let emptied = scene.find(NAME).filter(|&node| scene.node(node).parent.is_none() && !scene.part_nodes()[node.0]);
        let node =
            emptied.unwrap_or_else(|| scene.push(Node { name: scene.taken_names().claim(NAME), ..Node::default() }));
        let mesh = Arc::new(Mesh { name: NAME.into(), primitives, ..Mesh::default() });
        scene.parts.push(Part { node, mesh, skin: Some(0), morph_weights: Vec::new() });
    }
}

fn atlas_name(bytes: &[u8]) -> String {
    let mut hasher = rustc_hash::FxHasher::default();
    hasher.write(bytes);
    format!("{:016x}", hasher.finish())
}

/// Gives the patches that a scene has another picture.
pub(super) fn repaint(scene: &mut Scene, own: &Atlas, stored: &mut StoredFace) {
    let (bytes, materials) = (own.bytes.clone(), &mut scene.materials);
    stored.atlas = stored.atlas.take().map(|_| atlas_name(&bytes));
    let texture = materials.textures.len();
    for material in materials.list.iter_mut().filter(|material| patch_of(material).is_some()) {
        material
            .pointer_mut("/pbrMetallicRoughness/baseColorTexture/index")
            .into_iter()
            .for_each(|it| *it = texture.into());
    }
    add_texture(scene, bytes);
    scene.materials.remove_unused_textures();
}

fn material(patch: &str, colour: [f64; 4], texture: usize) -> serde_json::Value {
    json!({
        "name": format!("face_{patch}"),
        "alphaMode": "BLEND",
        "pbrMetallicRoughness": {
            "baseColorFactor": colour,
            "baseColorTexture": { "index": texture, "extensions": { "KHR_texture_transform": { "offset": [0.0, 0.0] } } },
            "metallicFactor": 0.0,
            "roughnessFactor": 0.8,
        },
        "extras": { PATCH_KEY: patch },
    })
}

fn add_texture(scene: &mut Scene, bytes: Arc<Vec<u8>>) {
    let materials = &mut scene.materials;
    materials.textures.push(json!({ "source": materials.images.len(), "sampler": materials.samplers.len() }));
    materials.samplers.push(json!({ "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE }));
    materials.images.push(Image {
        name: Some("face_atlas".into()),
        mime_type: "image/png".into(),
        bytes,
        extras: None,
    });
}

/// A primitive for each of these [`PATCHES`], with the corner of its cell; `None` for one that has nothing to lie on.
fn lay(character: &Character, stored: &StoredFace, wanted: &[(usize, DVec2)]) -> Vec<Option<Primitive>> {
    let (body, landmarks) = (Body::of(character), stored.landmarks.map(|share| share * character.hips_height()));
    // On some bodies the chin follows the neck, or the face is on the trunk.
    let triangles = front::triangles(&body, &Slot::TRUNK);
    let primitive = |&(patch, uv): &(usize, DVec2)| {
        let (spot, mut primitive) =
            ([landmarks.eyes, landmarks.brows, landmarks.mouth][PATCHES[patch].1], Primitive::default());
        for side in [&[0.5][..], &[-0.5], &[0.5, -0.5], &[0.0]][patch] {
            let centre = body.rest(Slot::Head).xy() + DVec2::from(spot.at) + DVec2::X * spot.apart * side;
            Patch { centre, size: spot.size, uv, is_mirrored: *side < 0.0 }.lay(&body, &triangles, &mut primitive)?;
        }
        Some(primitive)
    };
    wanted.iter().map(primitive).collect()
}

/// Takes the patches off, with their materials and their atlas. Their node stays, so no other is renumbered.
pub(super) fn remove(scene: &mut Scene) {
    let nodes: Vec<_> = scene.parts.iter().filter(|part| is_patches(scene, part)).map(|part| part.node).collect();
    scene.remove_parts(|node| nodes.contains(&node));
}

/// Lets `change` have the surface without the patches, and lays them on it again. It is told their triangles.
pub(crate) fn around_patches<T>(scene: &mut Scene, joints: &BoneMap, change: impl FnOnce(&mut Scene, usize) -> T) -> T {
    let index = scene.parts.iter().position(|part| part.skin == Some(0) && is_patches(scene, part));
    let (Some(stored), Some(index)) = (StoredFace::of(scene), index) else { return change(scene, 0) };
    let mut part = scene.parts.remove(index);
    let describe = |old: &Primitive| {
        let corner = old.uv_sets.iter().flatten().fold(Vec2::ONE, |low, &uv| low.min(uv.into()));
        (old.material.and_then(|it| patch_of(&scene.materials.list[it])).unwrap_or(0), corner.as_dvec2())
    };
    let wanted: Vec<_> = part.mesh.primitives.iter().map(describe).collect();
    let outcome = change(scene, part.mesh.triangles());
    let character = Character::with_joints(std::mem::take(scene), "", joints.clone());
    let laid = lay(&character, &stored, &wanted);
    *scene = character.scene;
    for ((primitive, new), (patch, _)) in Arc::make_mut(&mut part.mesh).primitives.iter_mut().zip(laid).zip(wanted) {
        new.into_iter().for_each(|new| *primitive = new);
        primitive.material = scene.materials.list.iter().position(|material| patch_of(material) == Some(patch));
    }
    scene.parts.push(part);
    outcome
}
