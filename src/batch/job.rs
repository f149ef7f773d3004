//! One character to write.

use super::input::Input;
use super::set::Target;
use crate::export::Format;
use crate::files::names::{AVATAR_ENDING, named, output_ending};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

pub(super) struct Job {
    /// One file, or those that are merged.
    pub sources: Vec<Input>,
    /// Their size, as a guess of the work.
    pub bytes: u64,
    /// Where its outputs go.
    pub folder: PathBuf,
    /// What they are called.
    pub stem: OsString,
    /// What they would be called, if that name were free.
    pub wanted: OsString,
    pub target: Target,
    pub format: Format,
}

impl Job {
    /// Its outputs' path below the batch's `folder`, with no ending.
    pub fn name(&self, folder: &Path) -> String {
        let name = self.folder.strip_prefix(folder).unwrap_or(&self.folder).join(&self.stem);
        name.iter().map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/")
    }

    pub fn output(&self) -> PathBuf {
        self.output_named(&self.stem)
    }

    pub fn output_named(&self, stem: &OsStr) -> PathBuf {
        named(&self.folder, stem, &output_ending(self.format))
    }

    pub fn avatar(&self) -> PathBuf {
        named(&self.folder, &self.stem, AVATAR_ENDING)
    }

    pub fn is_meant_by(&self, target: &Target) -> bool {
        target.means(self.wanted.as_ref()) || self.sources.iter().any(|source| target.means(&source.label))
    }
}
