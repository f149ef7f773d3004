//! Placeholder figures, clips written as poses, and props in hands.

mod figure;
mod grip;
mod pose;

pub use figure::{Colours, Figure, open_cast};
pub use grip::Grips;
pub use pose::open_poses;

use crate::model::lookup::is_yaml;
use crate::text::{did_you_mean, nearest};
use crate::yaml::Yaml;
use crate::{Character, Options, Result};
use glam::{DQuat, DVec3, EulerRot};
use std::path::Path;

/// Opens anything that holds clips: a model, its avatar, or a pose file.
pub fn open_clips(path: impl AsRef<Path>, options: &Options) -> Result<Character> {
    let path = path.as_ref();
    if is_yaml(path) && pose::is_pose_file(path) { open_poses(path) } else { Character::open(path, options) }
}

/// The rotation of XYZ Euler degrees: about Z first, then Y, then X, all three axes being the parent's.
fn rotation(degrees: DVec3) -> DQuat {
    let radians = degrees.map(f64::to_radians);
    DQuat::from_euler(EulerRot::XYZ, radians.x, radians.y, radians.z)
}

/// The next step for a name that is none of the `known` ones.
fn suggestion(typed: &str, known: &[&str], otherwise: &str) -> String {
    did_you_mean(&nearest(typed, known.iter().copied(), 2)).unwrap_or_else(|| otherwise.into())
}

/// Three numbers, none further from zero than `most`.
fn bounded(value: &Yaml, most: f64, unit: &str) -> Result<DVec3> {
    let numbers = DVec3::from(value.numbers()?);
    if numbers.abs().max_element() > most {
        return Err(value.error("a number is out of range").next(format!("give {unit} from -{most} to {most}")));
    }
    Ok(numbers)
}
