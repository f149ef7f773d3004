//! One input file of a batch.

use crate::files::names::has_extension;
use std::path::{Path, PathBuf};

/// A model's file, or a zip that is yet to be unpacked.
#[derive(Clone, Debug)]
pub(super) struct Input {
    pub path: PathBuf,
    /// The path as its user knows it: for a file from a zip, through the zip.
    pub label: PathBuf,
    /// Where its outputs go, below the output folder.
    pub mirror: PathBuf,
    /// The avatar that was given in its place.
    pub avatar: Option<PathBuf>,
}

impl Input {
    pub fn new(path: &Path, mirror: &Path) -> Self {
        Self { path: path.to_owned(), label: path.to_owned(), mirror: mirror.to_owned(), avatar: None }
    }

    pub fn bytes(&self) -> u64 {
        self.path.metadata().map_or(0, |facts| facts.len())
    }
}

/// The deepest folder that holds the mirrors of them all.
pub(super) fn shared_folder(sources: &[Input]) -> PathBuf {
    let holds_all = |folder: &&Path| sources.iter().all(|source| source.mirror.starts_with(folder));
    sources.first().and_then(|first| first.mirror.ancestors().find(holds_all)).map(Into::into).unwrap_or_default()
}

pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}

pub(super) fn is_zip(path: &Path) -> bool {
    has_extension(path, &["zip"])
}
