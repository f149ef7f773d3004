//! VRM 1.0: the bone map, the T-pose's rules, and what a VRM source had.

mod carried;
mod expressions;
mod terms;

use super::ExportOptions;
use crate::avatar::{Side, Slot};
use crate::scene::{Json, Scene, Track, Vrm};
use crate::text::{count, some_of};
use crate::{Character, Error, Result, Warning, WarningKind};
use glam::{DQuat, DVec3};
use serde_json::json;

/// `scene` is the character's, under any names.
pub(super) fn add_extensions(
    character: &Character,
    scene: &mut Scene,
    options: &ExportOptions,
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    if scene.parts.is_empty() {
        let error = Error::usage("a VRM is a body, and this has no mesh");
        return Err(error.next("write clips as VRM animations, with `rigmap pack --vrma`"));
    }
    let source = scene.vrm.take();
    let mut meta = terms::meta(character, source.as_ref().map(|source| &source.meta), options, warnings)?;
    if source.is_none() {
        point_feet_forward(character, scene);
    }
    let Vrm { thumbnail, mut face, springs, .. } = source.unwrap_or_default();
    expressions::add(scene, &mut face);
    if let Some(thumbnail) = thumbnail.filter(|image| options.takes_image(&image.mime_type)) {
        let images = &mut scene.materials.images;
        let index = images.iter().position(|image| image.bytes == thumbnail.bytes).unwrap_or(images.len());
        images.extend((index == images.len()).then_some(thumbnail));
        meta.insert("thumbnailImage".into(), index.into());
    }
    let mut vrm = Json::from_iter([
        ("specVersion".into(), "1.0".into()),
        ("meta".into(), meta.into()),
        ("humanoid".into(), json!({ "humanBones": human_bones(character, warnings) })),
    ]);
    vrm.extend(carried::face(face, scene, warnings));
    scene.extensions.insert("VRMC_vrm".into(), vrm.into());
    if let Some(springs) = carried::springs(springs, scene, &character.joints, warnings) {
        scene.extensions.insert("VRMC_springBone".into(), springs.into());
    }
    make_scales_positive(scene, warnings);
    if !scene.clips.is_empty() {
        let message = format!(
            "VRM programs play no clip of a .vrm, and it has {}: write them with `rigmap pack --vrma`",
            count(scene.clips.len(), "clip")
        );
        warnings.push(Warning::new(WarningKind::Ignored, "clips", message));
    }
    Ok(())
}

/// VRM has no finger joint without the one before it.
fn human_bones(character: &Character, warnings: &mut Vec<Warning>) -> Json {
    let has_all_above = |(slot, _): &(Slot, _)| slot.ancestors().all(|above| character.joints[above].is_some());
    let (whole, gapped): (Vec<_>, Vec<_>) = character.joints.set().partition(has_all_above);
    if let Some((first, _)) = gapped.first() {
        let names = some_of(gapped.iter().map(|(slot, _)| slot.name()));
        let message = format!("{names} stay out of the VRM's humanoid, since a joint before them has no bone");
        warnings.push(Warning::new(WarningKind::Dropped, first.name(), message));
    }
    whole.into_iter().map(|(slot, joint)| (slot.vrm_name(), json!({ "node": joint.0 }))).collect()
}

/// The shared skeleton's feet rest as they were bound, and VRM's point along +Z. VRM 1 lets a bone rest with a rotation,
/// so no clip changes.
fn point_feet_forward(character: &Character, scene: &mut Scene) {
    /// Less is how the toes' joint was placed. More is no splay.
    const SPLAY_DEGREES: std::ops::Range<f64> = 3.0..60.0;
    for [.., foot, toes] in Side::BOTH.map(Side::leg).into_iter().filter(|leg| character.is_mapped(leg[3])) {
        let (along, joint) = (character.rest(toes) - character.rest(foot), character.joint(foot));
        let splay = along.x.atan2(along.z);
        if SPLAY_DEGREES.contains(&splay.abs().to_degrees()) && along.z > 0.02 * character.hips_height() {
            scene.nodes[joint.0].rest.rotation = DQuat::from_rotation_y(-splay);
            for clip in &mut scene.clips {
                clip.tracks_mut(joint).rotation.get_or_insert_with(|| Track::constant(DQuat::IDENTITY));
            }
        }
    }
}

/// VRM wants every node at a positive, uniform scale. A node that a scale of 0 hides stays too small to see.
fn make_scales_positive(scene: &mut Scene, warnings: &mut Vec<Warning>) {
    const HIDDEN: f64 = 1e-6;
    for node in scene.nodes.iter_mut().filter(|node| node.rest.scale.abs().min_element() < HIDDEN) {
        node.rest.scale = DVec3::splat(HIDDEN);
    }
    let uneven = scene.nodes.iter().filter(|node| !node.rest.is_uniform() || node.rest.scale.min_element() < 0.0);
    let names: Vec<_> = uneven.map(|node| node.name.as_str()).collect();
    if let Some(first) = names.first() {
        let names = some_of(names.iter().copied());
        let message = format!("VRM wants a positive, uniform scale, which {names} lack: apply it to their meshes");
        warnings.push(Warning::new(WarningKind::OutOfRange, *first, message));
    }
}
