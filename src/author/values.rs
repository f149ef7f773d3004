//! Reading the values that casts, pose files and grips have in common.

use crate::Result;
use crate::text::{did_you_mean, nearest};
use crate::yaml::Yaml;
use glam::DVec3;

/// The next step for a name that is none of the `known` ones.
pub(super) fn suggestion(typed: &str, known: &[&str], otherwise: &str) -> String {
    did_you_mean(&nearest(typed, known.iter().copied(), 2)).unwrap_or_else(|| otherwise.into())
}

/// Three numbers, none further from zero than `most`.
pub(super) fn bounded(value: &Yaml, most: f64, unit: &str) -> Result<DVec3> {
    let numbers = DVec3::from(value.numbers()?);
    if numbers.abs().max_element() > most {
        return Err(value.error("a number is out of range").next(format!("give {unit} from -{most} to {most}")));
    }
    Ok(numbers)
}
