//! A face of rigmap's as VRM expressions, so that VRM programs blink and talk with it.

use crate::author::{Morphs, StoredFace};
use crate::scene::{Json, Scene};
use serde_json::{Value, json};

const MOODS: [&str; 5] = ["happy", "sad", "angry", "surprised", "relaxed"];
/// VRM's name, and the mouth that is nearest to it.
const VOWELS: [(&str, &str); 5] = [("aa", "open"), ("ih", "wide"), ("ou", "round"), ("ee", "wide"), ("oh", "round")];
/// VRM forbids these names to an expression of a person's own.
const RESERVED: [&str; 7] = ["blink", "blinkLeft", "blinkRight", "lookUp", "lookDown", "lookLeft", "lookRight"];

/// `None` if the scene has no face.
pub(super) fn of(scene: &Scene) -> Option<Value> {
    let face = StoredFace::of(scene)?;
    let neutral @ [eyes, brows, mouth] = face.expressions[0].cells();
    let expression = |cells: [&str; 3], morphs: Option<&Morphs>| {
        let moved = face.offsets(scene, cells).filter(|(_, offset)| *offset != [0.0; 2]);
        let patches: Vec<_> =
            moved.map(|(material, offset)| json!({ "material": material, "offset": offset })).collect();
        let targets = morphs.into_iter().flat_map(|morphs| StoredFace::targets(scene, morphs));
        let bind = |(part, index, weight): (usize, _, _)| json!({ "node": scene.parts[part].node.0, "index": index, "weight": weight });
        // Half an offset would show parts of two cells.
        json!({ "isBinary": !patches.is_empty(), "textureTransformBinds": patches, "morphTargetBinds": Vec::from_iter(targets.map(bind)) })
    };
    let (mut preset, mut custom) = (Json::new(), Json::new());
    preset.insert("blink".into(), expression(["closed", brows, mouth], face.shapes.get("blink")));
    preset.extend(VOWELS.map(|(name, shape)| (name.into(), expression([eyes, brows, shape], face.shapes.get(shape)))));
    for stored in &face.expressions[1..] {
        let (mut made, name) = (expression(stored.cells(), Some(&stored.morphs)), stored.name.as_str());
        // VRM adds offsets up, so a patch can serve only one expression at a time.
        for (feature, key) in [(0, "overrideBlink"), (2, "overrideMouth")] {
            if made["isBinary"] == true && stored.cells()[feature] != neutral[feature] {
                made[key] = "block".into();
            }
        }
        if MOODS.contains(&name) {
            preset.insert(name.into(), made);
        } else if !preset.contains_key(name) && !RESERVED.contains(&name) {
            custom.insert(name.into(), made);
        }
    }
    Some(json!({ "preset": preset, "custom": custom }))
}
