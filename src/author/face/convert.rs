//! Giving a converted character the face that its avatar or the options ask for. It is the last step of a conversion.

use super::stored::{KEY, StoredFace};
use super::{Landmarks, add_face, patches};
use crate::avatar::face::Face;
use crate::body::Body;
use crate::{Character, Model, Result, Warning, WarningKind};

impl Model {
    /// Rebuilds it on the shared skeleton. It fails with [`crate::ErrorKind::Rig`] if the report needs a person.
    pub fn convert(mut self) -> Result<Character> {
        let (wanted, stored, is_refused) = (self.face.take(), StoredFace::of(&self.scene), self.avatar.has_no_face);
        let mut character = self.rebuild_with_capsules()?;
        // A file that has a face keeps it, unless another is described.
        let wanted = wanted.filter(|face| stored.is_none() || *face != Face::default());
        if wanted.is_none() && !is_refused {
            stored.iter().for_each(|stored| StoredFace::store(Some(stored), &mut character.scene));
            return Ok(character);
        }
        StoredFace::store(None, &mut character.scene);
        patches::remove(&mut character.scene);
        let Some(face) = wanted else { return Ok(character) };
        let kept = stored.map(|stored| stored.landmarks.map(|share| share * character.hips_height()));
        match kept.or_else(|| Landmarks::measure(&Body::of(&character))) {
            Some(landmarks) => add_face(&mut character, &face, landmarks)?,
            None => {
                let message = "it gets no face, since no mesh follows its head; check the slot `Head`";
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

fn features(face: &Face) -> [crate::avatar::face::Feature; 3] {
    [face.eyes, face.brows, face.mouth]
}
