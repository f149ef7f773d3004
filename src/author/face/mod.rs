//! Faces that blink, talk and show expressions: patches of one atlas on the head's surface, or a model's own morph
//! targets.

mod atlas;
mod convert;
mod front;
mod landmarks;
mod morphs;
mod patch;
mod patches;
mod stored;
#[cfg(test)]
mod tests;

pub(crate) use atlas::drawn_atlas;
pub(crate) use landmarks::{Landmarks, Spot};
pub(crate) use patches::around_patches;
pub(crate) use stored::{Morphs, StoredFace};

use crate::avatar::face::{Expression, Face};
use crate::scene::rounded;
use crate::text::{fold, some_of};
use crate::{Character, Warning, WarningKind};
use morphs::Targets;
use stored::StoredExpression;

impl Character {
    /// The names of its face's expressions, `neutral` first; none if it has no face.
    pub fn expressions(&self) -> Vec<String> {
        StoredFace::of(&self.scene).into_iter().flat_map(|face| face.expressions).map(|it| it.name).collect()
    }
}

/// Gives a character that has no face this one. `landmarks` are in metres, before a person's changes.
pub(crate) fn add_face(character: &mut Character, face: &Face, landmarks: Landmarks) {
    let (targets, hips_height) = (Targets::of(&character.scene), character.hips_height());
    let (has_morphs, mut warnings) = (face.uses_morphs && targets.make_a_face(), Vec::new());
    let is_new = |name: &&str| has_morphs && face.expressions.iter().all(|known| fold(&known.name) != fold(name));
    let more = targets.more_expressions().into_iter().filter(is_new);
    let more: Vec<_> = more.map(|name| Expression::new(name, face.expressions[0].cells)).collect();
    let shapes = if has_morphs { targets.shapes(face) } else { Default::default() };
    let store = |expression: &Expression| {
        let [eyes, brows, mouth] = expression.cells.map(String::from);
        let find = if has_morphs { Targets::expression } else { Targets::chosen };
        let morphs = find(&targets, expression, &mut warnings);
        let cover =
            |name: &str| Some((name.into(), rounded(morphs::cover(&character.scene, &morphs, shapes.get(name)?), 2)));
        let covers = ["blink", "open"].into_iter().filter_map(cover).filter(|cover| cover.1 > 0.0).collect();
        StoredExpression { name: expression.name.clone(), eyes, brows, mouth, morphs, covers }
    };
    let mut stored = StoredFace {
        landmarks: landmarks.changed_by(face).map(|metres| rounded(metres / hips_height, 5)),
        expressions: face.expressions.iter().chain(&more).map(store).collect(),
        atlas: None,
        cells: Default::default(),
        shapes,
    };
    character.warnings.append(&mut warnings);
    if has_morphs {
        character.warnings.extend(lacking(&stored, face));
    } else {
        patches::add(character, face, &mut stored);
    }
    StoredFace::store(Some(&stored), &mut character.scene);
}

/// What a face of morph targets cannot do.
fn lacking(stored: &StoredFace, face: &Face) -> Option<Warning> {
    let shapes = [("blink", "blinking", face.eyes), ("open", "talking", face.mouth)];
    let shapes = shapes.iter().filter(|shape| shape.2.is_shown && !stored.shapes.contains_key(shape.0)).map(|it| it.1);
    let blank = stored.expressions[1..].iter().filter(|expression| expression.morphs.is_empty());
    let names: Vec<_> = shapes.chain(blank.map(|expression| &*expression.name)).collect();
    let message = format!(
        "the face uses the model's morph targets, and none is for {}; under `face` in the avatar, name targets for an expression, or write `morphs: false` for patches",
        some_of(names.iter().copied())
    );
    (!names.is_empty()).then(|| Warning::new(WarningKind::Ignored, stored::KEY, message))
}
