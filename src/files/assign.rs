//! Putting bones in the slots of a model's avatar file.

use super::auto::free_stem;
use super::avatar_file::{edited, saved_meanwhile, source_text};
use super::read::read_at_most;
use super::write::{Existing, Guard};
use crate::avatar::with_bone;
use crate::limits::YAML_BYTES;
use crate::{Model, Options, Result, Slot};
use std::path::Path;

/// Gives each slot its bone, or none, in the avatar of a model, and returns the model as it is then mapped. `path` is the
/// model or the avatar.
///
/// Only those lines change. A model with no avatar gets the guess as one, where [`crate::auto`] would put it.
pub fn assign(path: impl AsRef<Path>, bones: &[(Slot, Option<String>)], options: &Options) -> Result<Model> {
    let mut model = Model::open(path.as_ref(), options)?;
    let source = model.report.source.clone();
    let (place, old, existing) = match model.report.avatar.clone() {
        Some(place) => (place.clone(), read_at_most(&place, YAML_BYTES.most)?, Existing::Replace),
        None => {
            let folder = options.output_folder.as_deref().or(source.parent()).unwrap_or(Path::new(""));
            let (_, place) = free_stem(folder, &source, None)?;
            let guess = model.avatar_text(&place, &source_text(&place, &source), None);
            (place, guess.into_bytes(), Existing::Keep)
        }
    };
    let edit =
        |text: String| bones.iter().try_fold(text, |text, (slot, bone)| with_bone(&text, *slot, bone.as_deref()));
    let new = edited(&old, edit).map_err(|error| error.in_file(&place))?;
    if !Guard::new(&model.inputs).write_with(&place, existing, |out| out.write_all(new.as_bytes()))? {
        return Err(saved_meanwhile().in_file(&place));
    }
    Model::open(&place, options)
}
