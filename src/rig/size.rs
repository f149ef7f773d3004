//! How large the body is.

use super::Character;

pub(super) fn height_at_rest(character: &Character) -> f64 {
    character.scene.vertices(&character.scene.rest_pose()).iter().map(|at| at.y).fold(character.hips_height(), f64::max)
}
