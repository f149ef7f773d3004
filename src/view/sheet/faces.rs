//! The close-ups of a face: each expression, a blink and a word.

use super::Subject;
use super::framing::CloseUp;
use crate::Slot;
use crate::author::StoredFace;
use crate::scene::Pose;
use glam::{DVec2, Vec2};

/// In widths of the face, about a point behind the eyes.
const RADIUS: f64 = 0.95;

/// One look of a face.
pub(super) struct Expression {
    pub name: String,
    /// For each material that is a patch, what to add to its UVs.
    pub offsets: Vec<(usize, Vec2)>,
    /// Each is a part's index, one of its morph targets, and a weight to add.
    morphs: Vec<(usize, usize, f64)>,
}

impl Expression {
    pub fn apply(&self, pose: &mut Pose) {
        for &(part, target, weight) in &self.morphs {
            pose.morph_weights[part][target] = (pose.morph_weights[part][target] + weight).min(1.0);
        }
    }
}

/// `None` if it has no face.
pub(super) fn of(subject: &Subject) -> Option<(CloseUp, Vec<Expression>)> {
    let (scene, worlds) = (&subject.scene, subject.scene.rest_pose().world_from_node);
    let (face, at) = (StoredFace::of(scene)?, |slot| Some(worlds[subject.joints[slot]?.0].translation));
    let hips_height = at(Slot::Hips)?.y;
    let landmarks = face.landmarks.map(|share| share * hips_height);
    let centre = at(Slot::Head)? + DVec2::from(landmarks.eyes.at).extend(landmarks.front - landmarks.width / 3.0);
    let [eyes, brows, mouth] = face.expressions[0].cells();
    let stored = face.expressions.iter().map(|it| (&*it.name, it.cells(), Some(&it.morphs)));
    let more = [("blink", ["closed", brows, mouth], "blink", "eyes"), ("talk", [eyes, brows, "open"], "open", "mouth")];
    let more = more.into_iter().filter(|it| face.shapes.contains_key(it.2) || face.cells.contains_key(it.3));
    let looks = stored.chain(more.map(|(name, cells, shape, _)| (name, cells, face.shapes.get(shape))));
    let expressions = looks.map(|(name, cells, weights)| {
        let morphs = weights.map(|weights| StoredFace::targets(scene, weights)).unwrap_or_default();
        let offsets = face.offsets(scene, cells).map(|(material, uv)| (material, uv.map(|it| it as f32).into()));
        Expression { name: name.into(), offsets: offsets.collect(), morphs }
    });
    Some((CloseUp { centre, radius: RADIUS * landmarks.width, pitch: 0.0 }, expressions.collect()))
}
