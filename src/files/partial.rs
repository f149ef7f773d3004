//! A file that is being written, and gets its name only once it is whole.
//!
//! On Linux it has no name at all until then, so a run that is killed leaves nothing. Elsewhere it has a hidden one and
//! is locked, and the next run that writes in the folder removes those that nobody holds.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use tempfile::TempPath;

const PREFIX: &str = ".rigmap-partial-";

pub(super) struct Partial<'a> {
    pub file: File,
    folder: &'a Path,
    name: Option<TempPath>,
}

impl<'a> Partial<'a> {
    pub fn new(folder: &'a Path) -> io::Result<Self> {
        static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
        // Once a folder, or many outputs would take quadratic time.
        if SWEPT.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
            remove_abandoned(folder);
        }
        #[cfg(target_os = "linux")]
        if let Some(file) = unnamed::create(folder) {
            return Ok(Self { file, folder, name: None });
        }
        Self::named(folder)
    }

    fn named(folder: &'a Path) -> io::Result<Self> {
        // The default is private to its owner, which an output is not.
        let create = |name: &Path| {
            let file = File::create_new(name)?;
            hold(&file);
            // Another run may have removed it before it was locked. This error makes the builder try a new name.
            if name.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
        };
        let (file, name) = tempfile::Builder::new().prefix(PREFIX).make_in(folder, create)?.into_parts();
        Ok(Self { file, folder, name: Some(name) })
    }

    /// Gives it its name. Unless it `replaces`, a file of that name is an error of the kind `AlreadyExists`.
    pub fn finish(self, path: &Path, replaces: bool) -> io::Result<()> {
        let name = match self.name {
            Some(name) => name,
            #[cfg(target_os = "linux")]
            None => {
                let link = |name: &Path| unnamed::link(&self.file, name);
                match link(path) {
                    // A link cannot replace a file, and a rename can.
                    Err(error) if replaces && error.kind() == io::ErrorKind::AlreadyExists => {
                        hold(&self.file);
                        tempfile::Builder::new().prefix(PREFIX).make_in(self.folder, link)?.into_temp_path()
                    }
                    linked => return linked,
                }
            }
            #[cfg(not(target_os = "linux"))]
            None => unreachable!("a partial file in {} has no name", self.folder.display()),
        };
        Ok(if replaces { name.persist(path) } else { name.persist_noclobber(path) }?)
    }
}

/// The system frees the lock when the process ends, however it ends.
fn hold(file: &File) {
    // On a file system with no locks, no other run can take the lock either, and so none removes the file.
    let _ = file.lock();
}

/// Removes the partial files of runs that were killed.
pub(crate) fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock().is_ok()
        {
            // One that stays does no harm.
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(target_os = "linux")]
mod unnamed {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags};
    use std::fs::File;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    /// `None` on a file system that has no such files, or with no `/proc` to name them by.
    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        handle(&file).exists().then_some(file)
    }

    pub fn link(file: &File, name: &Path) -> std::io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abandoned_file_is_removed_and_one_in_use_is_not() {
        let top = tempfile::tempdir().unwrap();
        let (folder, output) = (top.path(), top.path().join("a.glb"));
        let in_use = Partial::named(folder).unwrap();
        fs::write(folder.join(format!("{PREFIX}killed")), "half").unwrap();
        drop(Partial::new(folder).unwrap());
        in_use.finish(&output, false).unwrap();
        assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
        let second = Partial::named(folder).unwrap().finish(&output, false);
        assert_eq!(second.unwrap_err().kind(), io::ErrorKind::AlreadyExists);
    }
}
