//! Writing files whole or not at all, and never over an input.

use super::partial::Partial;
use super::paths::{folder_of, resolved};
use crate::{Error, Result};
use std::collections::HashSet;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Fails if `output` is one of `inputs`, by whatever path each is reached, or is a link to a file of another kind.
pub fn refuse_overwrite(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    Guard::new(inputs).check(output).map(drop)
}

/// Fails if a file has the name of an output folder.
#[cfg(any(feature = "batch", feature = "pictures"))]
pub(crate) fn require_folder(folder: &Path) -> Result<()> {
    if folder.exists() && !folder.is_dir() {
        return Err(Error::usage("this is a file, and the output is a folder")
            .next("give -o another name")
            .in_file(folder));
    }
    Ok(())
}

/// Writes a job's outputs, and spares its inputs.
#[derive(Default)]
pub(crate) struct Guard {
    /// Their real paths.
    inputs: HashSet<PathBuf>,
}

/// What becomes of a file that has the output's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Existing {
    Replace,
    /// It stays, even if it came while the output was being written.
    Keep,
}

impl Guard {
    pub fn new(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self { inputs: inputs.into_iter().flat_map(fs::canonicalize).collect() }
    }

    /// The real path that the output will have, if it may be written.
    pub fn check(&self, output: &Path) -> Result<PathBuf> {
        let real = resolved(output);
        let extension = |path: &Path| path.extension().map(|it| it.to_ascii_lowercase());
        let refusal = if self.inputs.contains(&real) {
            Error::usage("the output would replace an input").next("give -o another name")
        } else if real.is_dir() {
            Error::file("this is a folder").next("give the output a file name")
        } else if real.is_file() && extension(&real) != extension(output) {
            // It may be an avatar, a profile or a texture that this job does not know of.
            Error::usage(format!("this is a link to {}, which is another kind of file", real.display()))
                .next("remove the link, or give -o another name")
        } else {
            return Ok(real);
        };
        Err(refusal.in_file(output))
    }

    #[cfg(any(feature = "batch", feature = "pictures"))]
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.write_with(path, Existing::Replace, |file| file.write_all(bytes)).map(drop)
    }

    /// Makes any missing folders. The result is `false` if a file was there and is kept.
    pub fn write_with(
        &self,
        path: &Path,
        existing: Existing,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<bool> {
        // Renaming over a link would replace the link and leave its file as it was.
        let real = self.check(path)?;
        let write = || -> io::Result<bool> {
            if let Some(device) = [path, &real].into_iter().find(|it| it.exists() && !it.is_file()) {
                return fill(&mut fs::OpenOptions::new().write(true).open(device)?).map(|()| true);
            }
            fs::create_dir_all(folder_of(path))?;
            let mut partial = Partial::new(folder_of(&real))?;
            let mut buffered = BufWriter::new(&mut partial.file);
            fill(&mut buffered)?;
            buffered.into_inner().map_err(io::IntoInnerError::into_error)?;
            match partial.finish(&real, existing == Existing::Replace) {
                Err(error) if existing == Existing::Keep && error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
                finished => finished.map(|()| true),
            }
        };
        write().map_err(|error| unwritable(path, &error))
    }
}

pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Error {
    let next = match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some disk space and run again",
        _ => "choose another place with -o",
    };
    Error::file(format!("cannot be written: {}", error.kind())).next(next).in_file(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let (path, guard) = (folder.path().join("hero.glb"), Guard::default());
        guard.write(&path, b"old").and(guard.write(&path, b"good")).unwrap();
        let fill = |file: &mut dyn Write| file.write_all(b"half").and(Err(io::ErrorKind::StorageFull.into()));
        let full = guard.write_with(&path, Existing::Replace, fill);
        assert!(full.unwrap_err().to_string().contains("free some disk space"));
        assert_eq!(fs::read(&path).unwrap(), b"good");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_file_that_is_saved_during_the_write_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("hero.avatar.yaml");
        let fill = |file: &mut dyn Write| file.write_all(b"guess").and(fs::write(&path, "edit"));
        assert!(!Guard::default().write_with(&path, Existing::Keep, fill).unwrap());
        assert_eq!(fs::read(&path).unwrap(), b"edit");
    }
}
