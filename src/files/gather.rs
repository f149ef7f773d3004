//! Opening files of clips, and choosing, renaming and editing what is in them.

use super::opener::Opener;
use super::paths::folder_of;
use super::read::read_yaml;
use super::yaml_files::open_poses;
use super::yaml_kind::YamlKind;
use crate::model::parts::LEFT_OUT;
use crate::motion::{ClipOptions, Manifest, ManifestLine, Selection, edit, is_about_motion, no_clip};
use crate::scene::Clip;
use crate::{Character, Error, Options, Result};
use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::path::{Path, PathBuf};

/// Opens anything that holds clips: a model, its avatar, or a pose file.
pub fn open_clips(path: impl AsRef<Path>, options: &Options) -> Result<Character> {
    Opener::new(options).clips(path)
}

/// Opens models, avatars, pose files and manifests, and gives characters that have the selected clips, edited, in order.
///
/// `edits` holds for every clip, except where a manifest says otherwise.
pub fn gather(
    files: &[impl AsRef<Path>],
    selection: &Selection,
    edits: &ClipOptions,
    options: &Options,
) -> Result<Vec<Character>> {
    Opener::new(options).gather(files, selection, edits)
}

/// Some clips of one file, and what to do to them.
struct ClipFile {
    character: Character,
    edits: ClipOptions,
    entry: Option<ManifestLine>,
}

impl ClipFile {
    fn edited(self) -> Result<Character> {
        let edited = edit(self.character, &self.edits);
        edited.map_err(|error| self.entry.map_or(error.clone(), |entry| entry.blame(&error)))
    }
}

impl Opener {
    /// As [`crate::author::open_clips`].
    pub fn clips(&self, path: impl AsRef<Path>) -> Result<Character> {
        match YamlKind::of_file(path.as_ref()) {
            Some(YamlKind::Poses) => open_poses(path),
            _ => self.model(path)?.convert(),
        }
    }

    /// As [`crate::motion::gather`].
    pub fn gather(
        &self,
        files: &[impl AsRef<Path>],
        selection: &Selection,
        edits: &ClipOptions,
    ) -> Result<Vec<Character>> {
        // No mesh of these files is written, so nothing about one is worth any work.
        let opener = self.with(Options { influences: None, bind: Default::default(), ..self.options.clone() });
        let mut opened = Vec::new();
        for file in files.iter().map(AsRef::as_ref) {
            if YamlKind::of_file(file) == Some(YamlKind::Manifest) {
                let manifest = read_yaml(file, |top| Manifest::from_yaml(top, file, folder_of(file), edits))?;
                opened.extend(opener.entries_of(manifest)?);
            } else {
                opened.push(ClipFile { character: opener.with_clips(file)?, edits: edits.clone(), entry: None });
            }
        }
        selection.apply(opened.iter_mut().map(|file| &mut file.character.scene.clips).collect())?;
        let (mut taken, unused): (Vec<_>, Vec<_>) =
            opened.into_iter().partition(|file| !file.character.scene.clips.is_empty());
        // A file that gave no clip is still an input, which no output may replace.
        if let Some(first) = taken.first_mut() {
            first.character.inputs.extend(unused.into_iter().flat_map(|file| file.character.inputs));
        }
        taken.into_iter().map(ClipFile::edited).collect()
    }

    fn with_clips(&self, file: &Path) -> Result<Character> {
        let mut character = self.clips(file)?;
        if character.scene.clips.is_empty() {
            return Err(no_clip().in_file(file));
        }
        character.warnings.retain(|warning| is_about_motion(warning.kind) && warning.subject != LEFT_OUT);
        Ok(character)
    }

    /// Opens each file once, however many entries name it.
    fn entries_of(&self, manifest: Manifest) -> Result<Vec<ClipFile>> {
        let mut opened: HashMap<PathBuf, (Character, Vec<Clip>)> = HashMap::new();
        let mut entries = Vec::new();
        for entry in manifest.entries {
            let (bare, clips) = match opened.entry(entry.file.clone()) {
                Occupied(known) => known.into_mut(),
                Vacant(unknown) => {
                    let at_its_line =
                        |error: Error| if error.line().is_some() { error } else { entry.line.blame(&error) };
                    let mut bare = self.with_clips(&entry.file).map_err(at_its_line)?;
                    bare.inputs.push(entry.line.manifest.clone());
                    let clips = std::mem::take(&mut bare.scene.clips);
                    unknown.insert((bare, clips))
                }
            };
            let mut character = bare.clone();
            character.scene.clips =
                entry.choose(clips).map_err(|error| entry.line.blame(&error.in_file(&entry.file)))?;
            entries.push(ClipFile { character, edits: entry.edits, entry: Some(entry.line) });
        }
        Ok(entries)
    }
}
