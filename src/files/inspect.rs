//! Inspecting a file.

use super::names::is_yaml;
use crate::inspect::Inspection;
use crate::{Model, Options, Result, Warning, WarningKind};
use std::path::Path;

/// Reads and inspects a model, or the model of an avatar file. A model's avatar that cannot be read is a warning.
pub fn inspect(path: impl AsRef<Path>, options: &Options) -> Result<Inspection> {
    let (path, options) = (path.as_ref(), &Options { textures: false, ..options.clone() });
    let error = match Model::open(path, options) {
        Ok(model) => return Ok(Inspection::of(&model)),
        Err(error) => error,
    };
    let is_bystander = |file: &&Path| is_yaml(file) && *file != path && options.avatar.is_none();
    let Some(avatar) = error.path().filter(is_bystander) else { return Err(error) };
    let mut inspection = Inspection::of(&Model::open(path, &Options { remap: true, ..options.clone() })?);
    let message = format!("{} is not used, and the slots are a guess: {}", avatar.display(), error.cause());
    inspection.report.warnings.push(Warning::new(WarningKind::Ignored, avatar.to_string_lossy(), message));
    Ok(inspection)
}
