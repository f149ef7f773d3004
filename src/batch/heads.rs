//! How many heads tall a body is.
use crate::Character;
pub(super) fn heads_tall(_character: &Character, _height: f64) -> Option<f64> {
    None
}
