//! Opening files of clips, and choosing, renaming and editing what is in them.

mod manifest;
mod selection;

pub use selection::Selection;

use super::edit::{ClipOptions, edit};
use super::sources::no_clip;
use crate::author::open_clips;
use crate::{Character, Options, Result, WarningKind};
use manifest::Manifest;
use std::path::Path;

/// Opens models, avatars, pose files and manifests, and gives characters that have the selected clips, edited, in order.
///
/// `edits` holds for every clip, except where a manifest says otherwise.
pub fn gather(
    files: &[impl AsRef<Path>],
    selection: &Selection,
    edits: &ClipOptions,
    options: &Options,
) -> Result<Vec<Character>> {
    // No mesh of these files is written, so nothing about one is worth any work.
    let options = Options { influences: None, bind: Default::default(), ..options.clone() };
    let mut sources = Vec::new();
    for file in files.iter().map(AsRef::as_ref) {
        match Manifest::read(file, edits)? {
            Some(manifest) => sources.extend(manifest.open(&options)?),
            None => sources.push(Source { character: open(file, &options)?, edits: edits.clone(), entry: None }),
        }
    }
    selection.apply(sources.iter_mut().map(|source| &mut source.character.scene.clips).collect())?;
    let (mut taken, unused): (Vec<_>, Vec<_>) =
        sources.into_iter().partition(|source| !source.character.scene.clips.is_empty());
    // A file that gave no clip is still an input, which no output may replace.
    if let Some(first) = taken.first_mut() {
        first.character.inputs.extend(unused.into_iter().flat_map(|source| source.character.inputs));
    }
    taken.into_iter().map(Source::edited).collect()
}

/// Some clips of one file, and what to do to them.
struct Source {
    character: Character,
    edits: ClipOptions,
    entry: Option<manifest::Line>,
}

impl Source {
    fn edited(self) -> Result<Character> {
        let edited = edit(self.character, &self.edits);
        edited.map_err(|error| self.entry.map_or(error.clone(), |entry| entry.blame(&error)))
    }
}

fn open(file: &Path, options: &Options) -> Result<Character> {
    let mut character = open_clips(file, options)?;
    if character.scene.clips.is_empty() {
        return Err(no_clip().in_file(file));
    }
    character.warnings.retain(|warning| is_about_motion(warning.kind));
    Ok(character)
}

pub(super) fn is_about_motion(kind: WarningKind) -> bool {
    !matches!(kind, WarningKind::MissingFile | WarningKind::Weights | WarningKind::Unweighted)
}
