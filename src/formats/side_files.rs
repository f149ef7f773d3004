//! The files that a model refers to, wherever they are kept.

use crate::limits::FILE_BYTES;
use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::io::{self, Read};
use std::{error, fmt};

/// Supplies the files that go with a model's bytes, for [`crate::Model::from_bytes`].
///
/// `()` has none, and a `HashMap` from names to bytes has those.
pub trait SideFiles {
    /// Opens a texture, a glTF buffer, or a file that the options name. `reference` is the path as it is stored, with
    /// forward slashes. It comes from the model, so do not trust it to stay inside a folder.
    ///
    /// Fail with [`io::ErrorKind::NotFound`] for a file that is not there.
    fn open(&mut self, reference: &str) -> io::Result<Box<dyn Read + '_>>;
}

impl SideFiles for () {
    fn open(&mut self, _: &str) -> io::Result<Box<dyn Read + '_>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

impl<K: Borrow<str> + Eq + Hash, V: AsRef<[u8]>, S: BuildHasher> SideFiles for HashMap<K, V, S> {
    fn open(&mut self, reference: &str) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.get(reference).ok_or(io::ErrorKind::NotFound)?.as_ref()))
    }
}

/// Why a side file may not be read, as a clause such as `is outside the model's folder`.
#[derive(Debug)]
pub(crate) struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl error::Error for Refusal {}

/// What a decoder may read besides the model's own bytes. Each error is a clause such as `was not found`.
pub(crate) struct Resources<'a> {
    pub side_files: &'a mut dyn SideFiles,
    /// See [`crate::Options::textures`].
    pub textures: bool,
}

impl Resources<'_> {
    /// Enough of an image to tell its format.
    const IMAGE_HEAD_BYTES: usize = 4096;

    /// `reference` may have either kind of slash.
    pub fn read(&mut self, reference: &str) -> Result<Vec<u8>, String> {
        let bytes = self.read_at_most(reference, FILE_BYTES.most + 1)?;
        FILE_BYTES.check(bytes.len()).map_err(|error| format!("cannot be used: {}", error.cause()))?;
        Ok(bytes)
    }

    /// A whole image, or only its start if textures are not wanted.
    pub fn read_image(&mut self, reference: &str) -> Result<Vec<u8>, String> {
        if self.textures { self.read(reference) } else { self.read_at_most(reference, Self::IMAGE_HEAD_BYTES) }
    }

    /// As [`Self::read_image`], for an image inside the model.
    pub fn copy_image(&self, bytes: &[u8]) -> Vec<u8> {
        bytes[..if self.textures { bytes.len() } else { bytes.len().min(Self::IMAGE_HEAD_BYTES) }].to_vec()
    }

    fn read_at_most(&mut self, reference: &str, most: usize) -> Result<Vec<u8>, String> {
        if reference.contains("://") && !reference.starts_with("file://") {
            return Err("is a URL, and those are never fetched".into());
        }
        let mut bytes = Vec::new();
        let opened = self.side_files.open(&reference.replace('\\', "/"));
        match opened.and_then(|file| file.take(most as u64).read_to_end(&mut bytes)) {
            Ok(_) => Ok(bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err("was not found".into()),
            Err(error) => {
                Err(error.downcast().map_or_else(|error| format!("cannot be read: {error}"), |Refusal(why)| why))
            }
        }
    }
}
