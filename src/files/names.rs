//! What models, avatars and outputs are called.

use crate::export::Format;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// The folder in a batch's output that holds what a run remembers.
pub(crate) const BATCH_FOLDER: &str = ".rigmap";
/// What a batch writes in its output folder about the whole set.
pub(crate) const REPORT_FILE: &str = "report.json";
pub(crate) const MODEL_EXTENSIONS: [&str; 6] = ["fbx", "glb", "gltf", "vrm", "vrma", "bvh"];
pub(crate) const AVATAR_ENDING: &str = ".avatar.yaml";

/// `.rig.glb`
pub(crate) fn output_ending(format: Format) -> String {
    format!(".rig.{}", format.word())
}

/// In any case.
pub(crate) fn has_extension(path: &Path, any_of: &[&str]) -> bool {
    path.extension().is_some_and(|extension| any_of.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

pub(crate) fn is_yaml(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml"])
}

/// As `hero.avatar.yaml` is.
pub(crate) fn is_named_avatar(path: &Path) -> bool {
    is_yaml(path) && Some(avatar_stem(path)) != path.file_stem()
}

pub(crate) fn is_model(path: &Path) -> bool {
    has_extension(path, &MODEL_EXTENSIONS)
}

/// What a model's outputs are named after: `hero`, or `hero.glb` where `hero` is another model's.
pub(crate) fn stems(model: &Path) -> [&OsStr; 2] {
    [model.file_stem(), model.file_name()].map(Option::unwrap_or_default)
}

pub(crate) fn named(folder: &Path, stem: &OsStr, ending: &str) -> PathBuf {
    folder.join(OsString::from_iter([stem, OsStr::new(ending)]))
}

/// The name of an avatar file, less its ending.
pub(crate) fn avatar_stem(path: &Path) -> &OsStr {
    let stem = Path::new(path.file_stem().unwrap_or_default());
    let is_marked = has_extension(stem, &["avatar"]);
    stem.file_stem().filter(|_| is_marked).unwrap_or(stem.as_os_str())
}

/// Names with one key are one file on Windows and macOS.
pub(crate) fn case_key(name: impl AsRef<OsStr>) -> String {
    let chunks = name.as_ref().as_encoded_bytes().utf8_chunks();
    // Bytes that are not UTF-8 stay distinct. No name has a NUL.
    chunks
        .map(|chunk| match chunk.invalid() {
            [] => chunk.valid().to_lowercase(),
            bytes => format!("{}\0{bytes:x?}", chunk.valid().to_lowercase()),
        })
        .collect()
}
