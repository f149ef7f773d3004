//! Giving a converted character the face that its avatar or the options ask for. It is the last step of a conversion.

use super::stored::{KEY, StoredFace, is_patches};
use super::{Landmarks, add_face, patches};
use crate::avatar::face::Face;
use crate::body::Body;
use crate::{Character, Model, Result, Slot, Warning, WarningKind};
use serde_json::json;

impl Model {
    /// Rebuilds it on the shared skeleton. It fails with [`crate::ErrorKind::Rig`] if the report needs a person.
    pub fn convert(mut self) -> Result<Character> {
        let (wanted, stored, is_refused) = (self.face.take(), StoredFace::of(&self.scene), self.avatar.has_no_face);
        let mut character = self.rebuild_with_capsules()?;
        keep_eye_limits(&mut character);
        // A file that has a face keeps it, unless another is described or its patches are gone.
        let is_whole = |stored: &StoredFace| {
            stored.atlas.is_none() || character.scene.parts.iter().any(|it| is_patches(&character.scene, it))
        };
        let is_usual = wanted.as_ref().is_none_or(|face| Face { atlas: None, ..face.clone() } == Face::default());
        if let Some(mut kept) = stored.clone().filter(|stored| is_usual && !is_refused && is_whole(stored)) {
            if let Some(atlas) = wanted.and_then(|face| face.atlas) {
                patches::repaint(&mut character.scene, &atlas, &mut kept);
            }
            StoredFace::store(Some(&kept), &mut character.scene);
            return Ok(character);
        } else if wanted.is_none() && stored.is_none() && !is_refused {
            return Ok(character);
        }
        StoredFace::store(None, &mut character.scene);
        patches::remove(&mut character.scene);
        let Some(face) = wanted else { return Ok(character) };
        let kept = stored.map(|stored| stored.landmarks.map(|share| share * character.hips_height()));
        match kept.or_else(|| Landmarks::measure(&Body::of(&character))) {
            Some(landmarks) => add_face(&mut character, &face, landmarks),
            None => {
                let message = "it gets no face, since no mesh follows its head or its neck";
                character.warnings.push(Warning::new(WarningKind::Ignored, KEY, message));
            }
        }
        let (is_untouched, added) = (features(&face) == features(&Face::default()), StoredFace::of(&character.scene));
        if kept.is_none() && is_untouched && added.is_some_and(|added| added.atlas.is_some()) {
            let message = "the face is placed by the head's shape, over any that is painted there: look at it with `rigmap sheet --expressions`, and move or leave out features under `face` in the avatar";
            character.warnings.push(Warning::new(WarningKind::Approximated, KEY, message));
        }
        Ok(character)
    }
}

/// A VRM says how far its eye bones may turn, and a toon's leave their sockets long before a person's would.
fn keep_eye_limits(character: &mut Character) {
    let Some(look_at) = character.scene.vrm.as_ref().and_then(|vrm| vrm.face.get("lookAt")) else { return };
    let limit =
        |map: &str| look_at[map]["outputScale"].as_f64().filter(|_| look_at["type"] != "expression").unwrap_or(0.0);
    let degrees = [limit("rangeMapHorizontalOuter"), limit("rangeMapVerticalUp")];
    for eye in [Slot::LeftEye, Slot::RightEye].into_iter().filter_map(|slot| character.joints[slot]) {
        let node = &mut character.scene.nodes[eye.0];
        node.extras.get_or_insert_with(|| json!({}));
        node.set_extra("look_limits", Some(json!(degrees)));
    }
}

fn features(face: &Face) -> [crate::avatar::face::Feature; 3] {
    [face.eyes, face.brows, face.mouth]
}
