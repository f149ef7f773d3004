//! What is in folders. Each is listed once, however many models are opened from it.

use super::avatar_file::named_source;
use super::names::{BATCH_FOLDER, REPORT_FILE, case_key, is_named_avatar};
use super::read::read_at_most;
use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// How far below a folder a misplaced side file is looked for: `textures/skin/` is two levels.
const SIDE_FILE_LEVELS: usize = 3;
/// A model in a home folder must not start a walk of the whole disk.
const SIDE_FILE_ENTRIES: usize = 20_000;
/// The same for a batch's output folder, which may be a whole project.
const BATCH_LEVELS: usize = 32;
const BATCH_ENTRIES: usize = 200_000;

#[derive(Debug, Default)]
pub(crate) struct Listings {
    files: Memo<PathBuf, FilesByName>,
    avatars_by_name: Memo<PathBuf, FilesByName>,
    avatars: Memo<(PathBuf, Depth), AvatarListing>,
}

/// Files by the [`case_key`] of their names, the shallowest first.
pub(crate) type FilesByName = HashMap<String, Vec<PathBuf>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Depth {
    Folder,
    /// With all folders below it, since a batch mirrors its inputs.
    Batch,
}

impl Depth {
    /// A batch's folder has its hidden folder or, where that was deleted or never checked in, its report.
    pub fn of(folder: &Path) -> Self {
        let is_report = |head: Vec<u8>| {
            head.trim_ascii_start()
                .strip_prefix(b"{")
                .is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\"models\""))
        };
        let is_a_batch =
            folder.join(BATCH_FOLDER).is_dir() || read_at_most(&folder.join(REPORT_FILE), 64).is_ok_and(is_report);
        if is_a_batch { Self::Batch } else { Self::Folder }
    }
}

#[derive(Debug, Default)]
pub(crate) struct AvatarListing {
    /// By the real path of their source.
    pub by_source: HashMap<PathBuf, Vec<PathBuf>>,
    /// Those whose source is gone.
    pub orphans: Vec<PathBuf>,
}

impl Listings {
    /// The files in and a little below a folder, among which side files are looked for.
    pub fn files(&self, folder: &Path) -> Arc<FilesByName> {
        self.files.get(folder.to_owned(), || {
            by_name(files_below(folder, SIDE_FILE_LEVELS, SIDE_FILE_ENTRIES, |name| name != BATCH_FOLDER))
        })
    }

    pub fn avatars_by_name(&self, folder: &Path) -> Arc<FilesByName> {
        let avatars = || files_below(folder, 0, 0, |_| false).into_iter().filter(|file| is_named_avatar(file));
        self.avatars_by_name.get(folder.to_owned(), || by_name(avatars()))
    }

    /// It reads each of them.
    pub fn avatars(&self, folder: &Path, depth: Depth) -> Arc<AvatarListing> {
        self.avatars.get((folder.to_owned(), depth), || {
            let levels = if depth == Depth::Batch { BATCH_LEVELS } else { 0 };
            let files = files_below(folder, levels, BATCH_ENTRIES, |name| !name.starts_with('.'));
            let mut listing = AvatarListing::default();
            for file in files.into_iter().filter(|file| is_named_avatar(file)) {
                match named_source(&file).map(|source| source.canonicalize()) {
                    Some(Ok(source)) => listing.by_source.entry(source).or_default().push(file),
                    Some(Err(_)) => listing.orphans.push(file),
                    None => {}
                }
            }
            listing
        })
    }
}

fn by_name(files: impl IntoIterator<Item = PathBuf>) -> FilesByName {
    let mut by_name = FilesByName::new();
    for file in files {
        by_name.entry(case_key(file.file_name().unwrap_or_default())).or_default().push(file);
    }
    by_name
}

/// Every file of the folder, and at most `most` of those below it: level by level, and in order. No link is followed.
fn files_below(folder: &Path, levels: usize, mut most: usize, enters: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    for level in 0..=levels {
        for folder in std::mem::take(&mut folders) {
            let entries = std::fs::read_dir(Path::new(".").join(&folder)).into_iter().flatten().flatten();
            let entries = entries.take(if level == 0 { usize::MAX } else { most });
            let mut names: Vec<_> =
                entries.map(|it| (it.file_name(), it.file_type().is_ok_and(|it| it.is_dir()))).collect();
            most -= if level == 0 { 0 } else { names.len() };
            names.sort();
            for (name, is_folder) in names {
                if !is_folder {
                    files.push(folder.join(name));
                } else if enters(&name.to_string_lossy()) {
                    folders.push(folder.join(name));
                }
            }
        }
    }
    files
}

/// Values that are each made once. A thread waits only for the one that it needs.
#[derive(Debug)]
pub(crate) struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<Arc<V>>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V> Memo<K, V> {
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let cell = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        cell.get_or_init(|| Arc::new(make())).clone()
    }
}
