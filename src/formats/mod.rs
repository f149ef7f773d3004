//! Reading and writing files. No type of a format's crate leaves its folder.

mod bvh;
mod fbx;
mod gltf;
mod side_files;

pub(crate) use gltf::WriteOptions;

use crate::limits::FILE_BYTES;
use crate::scene::Scene;
use crate::{Error, Result, Warning};
use side_files::SideFiles;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

/// A file, read.
pub(crate) struct Loaded {
    pub scene: Scene,
    pub warnings: Vec<Warning>,
    /// Every place where a side file was found or looked for: if one of them changes, so may the scene.
    pub side_files: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Fbx,
    Gltf,
    Bvh,
}

/// Enough of a file to tell its format.
const HEAD_BYTES: u64 = 4096;

/// Reads a model of any format, told by its content. Side files come from its folder and from `assets`.
pub(crate) fn read(path: &Path, assets: &[PathBuf]) -> Result<Loaded> {
    let unreadable = |error| Error::reading(path, &error);
    let mut file = open(path)?;
    let mut head = Vec::new();
    file.by_ref().take(HEAD_BYTES).read_to_end(&mut head).and_then(|_| file.rewind()).map_err(unreadable)?;
    let (mut side_files, mut warnings) = (SideFiles::new(path, assets), Vec::new());
    let whole = |mut file: File| {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map(|_| bytes).map_err(unreadable)
    };
    let scene = sniff(&head).and_then(|format| match format {
        Format::Fbx => fbx::read(file, &mut side_files, &mut warnings),
        Format::Gltf => gltf::read(&whole(file)?, &mut side_files, &mut warnings),
        Format::Bvh => bvh::read(&whole(file)?, &mut warnings),
    });
    let scene = scene.and_then(|scene| scene.validated(&mut warnings)).map_err(|error| error.in_file(path))?;
    Ok(Loaded { scene, warnings, side_files: side_files.into_places() })
}

/// Opens a plain file that is within the size limit.
pub(crate) fn open(path: &Path) -> Result<File> {
    let facts = std::fs::metadata(path).map_err(|error| Error::reading(path, &error))?;
    if !facts.is_file() {
        // Opening a pipe would wait for a writer.
        return Err(Error::reading(path, &std::io::Error::other("it is not a plain file")));
    }
    FILE_BYTES.check(facts.len().try_into().unwrap_or(usize::MAX)).map_err(|error| error.in_file(path))?;
    File::open(path).map_err(|error| Error::reading(path, &error))
}

fn sniff(head: &[u8]) -> Result<Format> {
    if head.starts_with(b"Kaydara FBX Binary") {
        return Ok(Format::Fbx);
    } else if head.starts_with(b"glTF") {
        return Ok(Format::Gltf);
    }
    // Dropping zeros and marks reads the ASCII in any of the usual encodings.
    let text: String = head.iter().filter(|&&byte| (1..128).contains(&byte)).map(|&byte| char::from(byte)).collect();
    let text = text.trim_start().to_ascii_lowercase();
    let refuse = |cause: &str, next: &str| Err(Error::file(cause).next(next));
    match text.as_str() {
        _ if head.is_empty() => refuse("the file is empty", "export or download it again"),
        _ if head.starts_with(b"PK\x03\x04") => {
            refuse("this is a zip archive", "unpack it, or give it to `rigmap batch`")
        }
        _ if head.starts_with(b"BLENDER") => refuse("this is a Blender file", "export it from Blender as glTF or FBX"),
        t if t.starts_with("version https://git-lfs") => {
            refuse("this is a Git LFS pointer, not the model itself", "run `git lfs pull` to fetch the model")
        }
        t if t.starts_with("<!doctype html") || t.starts_with("<html") => {
            refuse("this is a web page, not a model", "download the file itself, not the page that shows it")
        }
        t if t.starts_with('{') => Ok(Format::Gltf),
        t if t.lines().any(|line| line.trim_start().starts_with("hierarchy")) && t.contains("root") => Ok(Format::Bvh),
        t if t.starts_with("; fbx") || t.contains("fbxheaderextension:") => Ok(Format::Fbx),
        _ => refuse("this is not an FBX, glTF, VRM or BVH file", "export the model as glTF or FBX"),
    }
}

impl Scene {
    /// Writes glTF, whole or not at all: text if `path` ends in `.gltf`, else binary.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write_with(path.as_ref(), &WriteOptions::default())
    }

    pub(crate) fn write_with(&self, path: &Path, options: &WriteOptions) -> Result<()> {
        gltf::write(self, path, options)
    }
}
