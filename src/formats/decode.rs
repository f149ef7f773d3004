//! Telling a model's format by its content, and decoding it.

use super::side_files::Resources;
use super::{bvh, gltf};
use crate::limits::FILE_BYTES;
use crate::scene::Scene;
use crate::{Error, Result, Warning};
use std::borrow::Cow;

/// Enough of a file to tell its format.
pub(crate) const HEAD_BYTES: usize = 4096;

/// A model in its own units and axes.
#[derive(Clone)]
pub(crate) struct Decoded {
    pub scene: Scene,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Fbx,
    Gltf,
    Bvh,
}

/// Owned bytes are freed as soon as the format allows.
pub(crate) fn decode(bytes: Cow<[u8]>, resources: &mut Resources) -> Result<Decoded> {
    FILE_BYTES.check(bytes.len())?;
    let mut warnings = Vec::new();
    let scene = match sniff(&bytes)? {
        #[cfg(feature = "fbx")]
        Format::Fbx => super::fbx::read(bytes, resources, &mut warnings),
        #[cfg(not(feature = "fbx"))]
        Format::Fbx => Err(Error::needs_feature("reading FBX", "fbx")),
        Format::Gltf => gltf::read(&{ bytes }, resources, &mut warnings),
        Format::Bvh => bvh::read(bytes, &mut warnings),
    };
    Ok(Decoded { scene: scene?.validated(&mut warnings)?, warnings })
}

/// Whether the bytes are glTF or FBX that rigmap did not write.
pub(crate) fn is_from_another_tool(bytes: &[u8]) -> bool {
    /// Where the header of an FBX of rigmap's has ended, with `Creator` as its last record.
    const CREATOR_BYTES: usize = 512;
    let is_rigmaps = || bytes.windows(7).take(CREATOR_BYTES).any(|word| word == b"rigmap ");
    if matches!(sniff(bytes), Ok(Format::Fbx)) { !is_rigmaps() } else { gltf::is_from_another_tool(bytes) }
}

/// The format of a file that starts with these bytes.
pub(crate) fn sniff(head: &[u8]) -> Result<Format> {
    if head.starts_with(b"Kaydara FBX Binary") {
        return Ok(Format::Fbx);
    } else if head.starts_with(b"glTF") {
        return Ok(Format::Gltf);
    }
    // The encoding does not matter to the ASCII that is looked for, unless a mark says that it is UTF-16.
    let (text, ..) = encoding_rs::UTF_8.decode(&head[..head.len().min(HEAD_BYTES)]);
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
