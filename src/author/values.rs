//! Reading the values that casts, pose files and grips have in common.

use crate::Result;
use crate::yaml::Yaml;
use glam::DVec3;

/// Three numbers, none further from zero than `most`.
pub(super) fn bounded(value: &Yaml, most: f64, unit: &str) -> Result<DVec3> {
    let numbers = DVec3::from(value.numbers()?);
    if numbers.abs().max_element() > most {
        return Err(value.error("a number is out of range").next(format!("give {unit} from -{most} to {most}")));
    }
    Ok(numbers)
}
