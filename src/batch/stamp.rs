//! Telling whether a file has changed: by its content, which is read only if its size or dates differ.

use crate::files::listings::Listings;
use crate::files::paths::{relative_to, same_file};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::Metadata;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// A file this young could change again and keep its date: FAT counts in steps of two seconds.
const SETTLED: Duration = Duration::from_secs(2);

/// The path from the output folder to a file, so that both can move, and a run can start in any folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum RelativePath {
    Text(String),
    NotUtf8(OsString),
}

impl From<PathBuf> for RelativePath {
    fn from(path: PathBuf) -> Self {
        path.into_os_string().into_string().map_or_else(Self::NotUtf8, Self::Text)
    }
}

impl RelativePath {
    pub fn new(folder: &Path, file: &Path) -> Self {
        relative_to(folder, file).into()
    }

    pub fn below(&self, folder: &Path) -> PathBuf {
        match self {
            Self::Text(path) => folder.join(path),
            Self::NotUtf8(path) => folder.join(path),
        }
    }

    pub fn digest(&self) -> u64 {
        xxh3_64(self.below(Path::new("")).as_os_str().as_encoded_bytes())
    }
}

/// A file as it was at one time. Two are equal if their places and contents are.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Stamp {
    #[serde(rename = "way")]
    pub path: RelativePath,
    /// `None` if there is no file to read.
    pub content: Option<u64>,
    /// A digest of its size and dates, if they can be trusted to change with it.
    dates: Option<u64>,
}

impl PartialEq for Stamp {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && self.content == other.content
    }
}

impl Stamp {
    /// Saves reading the file if it is among the `known` ones and untouched.
    pub fn new<'a>(folder: &Path, file: &Path, known: impl IntoIterator<Item = &'a Self>) -> Self {
        let path = RelativePath::new(folder, file);
        let known = known.into_iter().find(|known| known.path == path);
        known.unwrap_or(&Self { path, content: None, dates: None }).renewed(folder)
    }

    /// The same file, as it is now.
    pub fn renewed(&self, folder: &Path) -> Self {
        let file = self.path.below(folder);
        let is_settled =
            |facts: &Metadata| facts.modified().is_ok_and(|date| date.elapsed().is_ok_and(|age| age > SETTLED));
        let dates = file.metadata().ok().filter(is_settled).map(|facts| dates(&facts));
        let content = self.content.filter(|_| dates.is_some() && dates == self.dates).or_else(|| content(&file));
        Self { path: self.path.clone(), content, dates }
    }
}

fn dates(facts: &Metadata) -> u64 {
    // A copy can keep the date of the last change, but not that of the inode's.
    #[cfg(unix)]
    let inode = {
        use std::os::unix::fs::MetadataExt;
        (facts.ino(), facts.ctime(), facts.ctime_nsec())
    };
    #[cfg(not(unix))]
    let inode = facts.created().ok();
    digest(&(facts.len(), facts.modified().ok(), inode))
}

/// A digest of a file that rigmap wrote, which tells whether it is still there as it was written.
pub(super) fn written(file: &Path) -> Option<u64> {
    file.metadata().ok().map(|facts| digest(&(facts.len(), facts.modified().ok())))
}

pub(super) fn content(file: &Path) -> Option<u64> {
    // Opening a pipe would wait for a writer.
    let mut file = file.is_file().then(|| std::fs::File::open(file))?.ok()?;
    let (mut hasher, mut buffer) = (Xxh3::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer).ok()? {
            0 => return Some(hasher.digest()),
            length => hasher.update(&buffer[..length]),
        }
    }
}

/// A digest of the names of the images in a folder and as far below it as side files are looked for, but for `own`.
pub(super) fn image_names(folder: &Path, own: &Path, listings: &Listings) -> u64 {
    const ENDINGS: [&str; 11] = ["png", "jpg", "jpeg", "webp", "tga", "bmp", "tif", "tiff", "ktx2", "avif", "dds"];
    let is_image = |file: &&PathBuf| {
        let ending = file.extension().unwrap_or_default();
        ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known))
            && !(file.file_name() == own.file_name() && same_file(file, own))
    };
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let files = listings.files(&folder);
    let mut images: Vec<_> =
        files.values().flatten().filter(is_image).flat_map(|file| file.strip_prefix(&folder)).collect();
    images.sort();
    digest(&images)
}

/// Of plain data. It may differ between versions of Rust, which costs one more conversion and no more.
pub(super) fn digest(value: &impl std::fmt::Debug) -> u64 {
    xxh3_64(format!("{value:?}").as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::SystemTime;

    #[test]
    fn a_change_counts_and_a_new_date_alone_does_not() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, file) = (folder.path(), &folder.path().join("hero.glb"));
        let absent = Stamp::new(folder, file, []);
        let save = |text: &str, date: SystemTime| {
            let draft = folder.join("draft");
            std::fs::write(&draft, text).unwrap();
            std::fs::File::options().write(true).open(&draft).unwrap().set_modified(date).unwrap();
            std::fs::rename(draft, file).unwrap();
        };
        let long_ago = SystemTime::now() - Duration::from_secs(3600);
        save("one", long_ago);
        let first = absent.renewed(folder);
        assert_ne!(first, absent);
        save("two", long_ago);
        assert_ne!(first.renewed(folder), first);
        save("one", SystemTime::now());
        assert_eq!(first.renewed(folder), first);
    }
}
