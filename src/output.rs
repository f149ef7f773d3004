//! Writing files whole or not at all, and never over an input.

use crate::{Error, Result};
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// The start of every temporary file's name. One is left behind only when the process is killed.
pub(crate) const TEMPORARY_PREFIX: &str = ".rigmap-partial-";

/// Fills a temporary file beside `path` and then gives it that name. Missing folders are made.
pub(crate) fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if path.is_dir() {
        return Err(Error::file("this is a folder").next("give the output a file name").in_file(path));
    }
    let write = || -> io::Result<()> {
        // Renaming over a link would replace the link and leave its file as it was.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if path.exists() && !path.is_file() {
            return fill(&mut fs::OpenOptions::new().write(true).open(path)?);
        }
        let folder = folder_of(&path);
        fs::create_dir_all(folder)?;
        // The default is private to its owner, which an output is not.
        let create = |name: &Path| fs::OpenOptions::new().write(true).create_new(true).open(name);
        let mut file = BufWriter::new(tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, create)?);
        fill(&mut file)?;
        file.into_inner()?.persist(&path)?;
        Ok(())
    };
    write().map_err(|error| Error::writing(path, &error))
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(bytes))
}

/// Fails if `output` is one of `inputs`, by whatever path each is reached.
pub fn refuse_overwrite(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    if inputs.into_iter().any(|input| same_file(output, input.as_ref())) {
        return Err(Error::usage("the output would replace an input").next("give -o another name").in_file(output));
    }
    Ok(())
}

pub(crate) fn same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

/// The folder that holds `path`: `.` for a bare file name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The way from `folder`, which need not exist yet, to `target`.
pub(crate) fn relative_to(folder: &Path, target: &Path) -> PathBuf {
    let target = resolved(folder_of(target)).join(target.file_name().unwrap_or_default());
    let folder = resolved(folder);
    let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return target;
    }
    let up = folder.components().skip(shared).map(|_| std::path::Component::ParentDir);
    up.chain(target.components().skip(shared)).collect()
}

/// An absolute path with the links of its existing part followed.
fn resolved(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| match path.file_name() {
        Some(name) => resolved(folder_of(path)).join(name),
        None => std::path::absolute(path).unwrap_or_else(|_| path.to_owned()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("hero.glb");
        write(&path, b"good").unwrap();
        let full = write_with(&path, |file| file.write_all(b"half").and(Err(io::ErrorKind::StorageFull.into())));
        assert!(full.unwrap_err().to_string().contains("free some disk space"));
        assert_eq!(fs::read(&path).unwrap(), b"good");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_path_is_found_from_a_folder_that_does_not_exist_yet() {
        let top = tempfile::tempdir().unwrap();
        let way = relative_to(&top.path().join("out/deep"), &top.path().join("in/hero.fbx"));
        assert_eq!(way, Path::new("../../in/hero.fbx"));
    }
}
