//! Clips written as poses: a few keys of angles, baked on a skeleton of usual proportions.

mod bake;
mod curve;
mod file;
mod skeleton;
#[cfg(test)]
mod tests;

use crate::limits::KEYS;
use crate::text::{fold, nearest};
use crate::yaml::{self, Yaml};
use crate::{Character, Result};
use std::path::Path;

/// Bakes a pose file. The result has no mesh and its hips are 1 m high, so it plays on any character as a pack does.
pub fn open_poses(path: impl AsRef<Path>) -> Result<Character> {
    let path = path.as_ref();
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut character = yaml::read(path, |top| bake_all(&name, top))?;
    character.inputs.push(path.to_owned());
    Ok(character)
}

/// Whether a YAML file has the keys of a pose file, misspelt or not, and none of an avatar's.
pub(super) fn is_pose_file(path: &Path) -> bool {
    let has_keys = |top: &Yaml| {
        let keys: Vec<_> = top.entries()?.iter().map(|entry| fold(entry.key())).collect();
        let has = |key: &str| keys.iter().any(|found| found == key);
        let resembles = |key: &str| !nearest(key, ["clips", "poses"], 1).is_empty();
        Ok(!has("slots") && (has("clips") || has("poses") || !has("source") && keys.iter().any(|key| resembles(key))))
    };
    yaml::read(path, has_keys).unwrap_or(false)
}

fn bake_all(name: &str, top: &Yaml) -> Result<Character> {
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
        character.warnings.extend(bake::doubts(script));
    }
    Ok(character)
}
