//! Reading a file, within the limits.

use super::names::has_extension;
use crate::formats::is_from_another_tool;
use crate::limits::{FILE_BYTES, YAML_BYTES};
use crate::yaml::{self, Yaml};
use crate::{Error, Result};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Opens a plain file that is within the size limit.
pub(crate) fn open(path: &Path) -> Result<File> {
    let facts = std::fs::metadata(path).map_err(|error| unreadable(path, &error))?;
    if !facts.is_file() {
        // Opening a pipe would wait for a writer.
        return Err(unreadable(path, &io::Error::other("it is not a plain file")));
    }
    FILE_BYTES.check(facts.len().try_into().unwrap_or(usize::MAX)).map_err(|error| error.in_file(path))?;
    File::open(path).map_err(|error| unreadable(path, &error))
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
    Ok(bytes)
}

/// Whether another tool wrote it, whatever it is called.
pub(crate) fn is_foreign(path: &Path) -> bool {
    read(path).is_ok_and(|bytes| is_from_another_tool(&bytes))
}

/// For a file that is named as an output is. `.rig.glb` is rigmap's ending, but people do call a model `hero.rig.fbx`.
pub(crate) fn is_artists_rig(path: &Path) -> bool {
    !has_extension(path, &["glb"]) && is_foreign(path)
}

/// The start of a file.
pub(super) fn read_at_most(path: &Path, most: usize) -> Result<Vec<u8>> {
    /// Most YAML files then take one system call.
    const USUAL_BYTES: usize = 4096;
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    open(path)?.take(most as u64).read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
    Ok(bytes)
}

/// Reads a file and gives its top value to `interpret`, naming the file in any error.
pub(crate) fn read_yaml<T>(path: &Path, interpret: impl FnOnce(&Yaml) -> Result<T>) -> Result<T> {
    yaml::from_bytes(&read_at_most(path, YAML_BYTES.most + 1)?, interpret).map_err(|error| error.in_file(path))
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Error {
    let found = match error.kind() {
        io::ErrorKind::NotFound => Error::file("there is no such file").next("check the path"),
        _ if path.is_dir() => Error::file("this is a folder").next("name a file in it, or use `rigmap batch`"),
        _ => Error::file(format!("cannot be read: {error}")).next("check the path and its permissions"),
    };
    found.in_file(path)
}
