//! A face of rigmap's as VRM expressions, so that VRM programs blink and talk with it.

use crate::author::{Morphs, StoredFace};
use crate::scene::{Json, Scene, as_index};
use serde_json::{Value, json};

const PATCH_BINDS: &str = "textureTransformBinds";
const MOODS: [&str; 5] = ["happy", "sad", "angry", "surprised", "relaxed"];
/// VRM's name, and the mouth that is nearest to it.
const VOWELS: [(&str, &str); 5] = [("aa", "open"), ("ih", "wide"), ("ou", "round"), ("ee", "wide"), ("oh", "round")];
/// VRM forbids these names to an expression of a person's own.
const RESERVED: [&str; 7] = ["blink", "blinkLeft", "blinkRight", "lookUp", "lookDown", "lookLeft", "lookRight"];

/// `vrm` has a VRM source's own expressions, if there are any. They stay, and move the patches too.
pub(super) fn add(scene: &Scene, vrm: &mut Json) {
    let Some(face) = StoredFace::of(scene) else { return };
    let patches: Vec<_> = face.offsets(scene, face.expressions[0].cells()).map(|(material, _)| material).collect();
    for (group, name, made) in all(&face, scene) {
        let own = object(object(object(vrm, "expressions"), group), &name);
        let has_binds = own.iter().any(|(key, list)| key.ends_with("Binds") && list.get(0).is_some());
        let Value::Object(mut made) = made else { continue };
        if !has_binds {
            *own = made;
        } else if made["isBinary"] == true {
            let theirs = own.get(PATCH_BINDS).and_then(Value::as_array).cloned().unwrap_or_default();
            // A file that rigmap wrote moves the patches already.
            let is_patch = |bind: &Value| as_index(&bind["material"]).is_some_and(|it| patches.contains(&it));
            let theirs = theirs.into_iter().filter(|bind| !is_patch(bind));
            made[PATCH_BINDS] = made[PATCH_BINDS].as_array().into_iter().flatten().cloned().chain(theirs).collect();
            made.shift_remove("morphTargetBinds");
            own.extend(made);
        }
    }
}

/// The object under a key, which is made if something else is there.
fn object<'a>(parent: &'a mut Json, key: &str) -> &'a mut Json {
    let value = parent.entry(key).or_insert(Value::Null);
    if !value.is_object() {
        *value = json!({});
    }
    value.as_object_mut().expect("it is an object now")
}

/// Each with its group and its name.
fn all(face: &StoredFace, scene: &Scene) -> impl Iterator<Item = (&'static str, String, Value)> {
    let neutral @ [eyes, brows, mouth] = face.expressions[0].cells();
    let expression = |cells: [&str; 3], morphs: Option<&Morphs>| {
        let moved = face.offsets(scene, cells).filter(|(_, offset)| *offset != [0.0; 2]);
        let patches: Vec<_> =
            moved.map(|(material, offset)| json!({ "material": material, "offset": offset })).collect();
        let targets = morphs.into_iter().flat_map(|morphs| StoredFace::targets(scene, morphs));
        let bind = |(part, index, weight): (usize, _, _)| json!({ "node": scene.parts[part].node.0, "index": index, "weight": weight });
        // Half an offset would show parts of two cells.
        json!({ "isBinary": !patches.is_empty(), PATCH_BINDS: patches, "morphTargetBinds": Vec::from_iter(targets.map(bind)) })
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
    let groups = [("preset", preset), ("custom", custom)].into_iter();
    groups.flat_map(|(group, all)| all.into_iter().map(move |(name, made)| (group, name, made)))
}
