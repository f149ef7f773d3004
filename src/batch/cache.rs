//! What one run leaves for the next, in `.rigmap` in the output folder: a small file for each finished piece of work.
//!
//! Each is written after its work and whole, so a run that is killed loses only what it had in hand.

use super::report::Row;
use super::stamp::{RelativePath, Stamp};
use crate::files::names::{BATCH_FOLDER, is_model};
use crate::files::partial::remove_abandoned;
use crate::files::write::{Guard, require_folder, unwritable};
use crate::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

/// Raise it when a fix changes what the same files give, so that no run keeps a result from before the fix.
pub(super) const REVISION: u32 = 4;

pub(super) struct Cache<'a> {
    /// The output folder.
    pub folder: &'a Path,
    own: PathBuf,
    /// The system frees it when the process ends, however it ends.
    _lock: File,
}

/// What a model's row was made from. It is kept under the model's output.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub inputs: Stamps,
    /// See [`super::stamp::written`].
    pub output: Option<u64>,
    pub row: Row,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Stamps {
    /// A digest of the options.
    #[serde(rename = "recipe")]
    pub settings: u64,
    pub sources: Vec<Stamp>,
    pub avatar: Option<Stamp>,
    pub side_files: Vec<Stamp>,
    /// If a texture was not found, a digest of the names of the images among which it was looked for.
    pub images: Option<u64>,
}

impl<'a> Cache<'a> {
    pub fn open(folder: &'a Path) -> Result<Self> {
        require_folder(folder)?;
        if is_model(folder) && !folder.exists() {
            return Err(Error::usage("batch writes in a folder").next("give -o a folder").in_file(folder));
        }
        let own = folder.join(BATCH_FOLDER);
        let create = || File::options().create(true).append(true).open(own.join("lock"));
        let lock = fs::create_dir_all(&own).and_then(|()| create()).map_err(|error| unwritable(folder, &error))?;
        // Any other failure is a file system that has no locks.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::file("another batch is writing here").next("wait for it to end").in_file(folder));
        }
        write_if_changed(&Guard::default(), &own.join(".gitignore"), b"*\n")?;
        Ok(Self { folder, own, _lock: lock })
    }

    /// The folder that holds the contents of zips.
    pub fn unpacked(&self) -> PathBuf {
        self.own.join("unpacked")
    }

    fn place(&self, kind: &str, subject: &Path) -> PathBuf {
        place(self.folder, kind, subject)
    }

    /// What cannot be read is as good as forgotten.
    pub fn recall<T: DeserializeOwned>(&self, kind: &str, subject: &Path) -> Option<T> {
        serde_json::from_slice(&fs::read(self.place(kind, subject)).ok()?).ok()
    }

    pub fn keep(&self, kind: &str, subject: &Path, value: &impl Serialize) -> Result<()> {
        write_if_changed(&Guard::default(), &self.place(kind, subject), &serde_json::to_vec(value).unwrap_or_default())
    }

    pub fn record(&self, output: &Path) -> Option<Record> {
        self.recall("model", &in_any_format(output))
    }

    pub fn keep_record(&self, output: &Path, record: &Record) -> Result<()> {
        self.keep("model", &in_any_format(output), record)
    }

    /// Removes what a killed run was writing, even where this one will write nothing.
    pub fn remove_partial_files<'b>(&'b self, folders: impl Iterator<Item = &'b Path>) {
        folders.chain([self.folder, &self.own]).collect::<BTreeSet<_>>().into_iter().for_each(remove_abandoned);
    }
}

fn place(folder: &Path, kind: &str, subject: &Path) -> PathBuf {
    folder.join(BATCH_FOLDER).join(format!("{:016x}.{kind}.json", RelativePath::new(folder, subject).digest()))
}

/// Whether some run in a batch's folder may have made this output. If the folder remembers nothing, any may be one.
#[cfg(feature = "editor")]
pub(crate) fn may_have_made(folder: &Path, output: &Path) -> bool {
    !folder.join(BATCH_FOLDER).is_dir() || place(folder, "model", &in_any_format(output)).exists()
}

/// A model has one record, whatever its output's format is, so it keeps its name and its avatar when that changes.
fn in_any_format(output: &Path) -> PathBuf {
    output.with_extension("glb")
}

/// Leaves the file's date alone if it can, so that nothing that watches the folder wakes.
pub(super) fn write_if_changed(guard: &Guard, path: &Path, bytes: &[u8]) -> Result<()> {
    let is_same = path.is_file() && fs::read(path).is_ok_and(|old| old == bytes);
    if is_same { Ok(()) } else { guard.write(path, bytes) }
}
