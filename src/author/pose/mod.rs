//! Clips written as poses: a few keys of angles, baked on a skeleton of usual proportions.

mod bake;
mod curve;
mod file;
mod skeleton;
#[cfg(test)]
mod tests;

use crate::limits::KEYS;

use crate::yaml::Yaml;
use crate::{Character, Result};

pub(crate) fn bake_poses(name: &str, top: &Yaml) -> Result<Character> {
    let scripts = file::read(top)?;
    let mut character = skeleton::build(name, &scripts);
    let mut keys = 0;
    for script in &scripts {
        keys += bake::frames(script).len() * character.scene.nodes.len();
        KEYS.check(keys)?;
    }
    for script in &scripts {
        let clip = bake::clip(script, &character);
        character.scene.clips.push(clip);
        character.warnings.extend(bake::warnings(script));
    }
    Ok(character)
}
