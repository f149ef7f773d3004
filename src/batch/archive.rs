//! Unpacking zips. The files stay, out of sight, because avatars name them as their sources.

use super::cache::{Cache, write_if_changed};
use super::input::is_hidden;
use super::stamp::{RelativePath, Stamp};
use crate::files::paths::folder_of;
use crate::files::read;
use crate::files::write::{self, Guard};
use crate::limits::FILE_BYTES;
use crate::text::file_stem;
use crate::{Error, Result};
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use zip::ZipArchive;
use zip::result::ZipError;

const MOST_ENTRIES: usize = 20_000;
const MOST_FOLDERS_DEEP: usize = 32;
/// A zip may unpack to this many times its size. Models shrink by less than 30 times, and a bomb by 1,000.
const MOST_GROWTH: u64 = 100;
/// Any zip may unpack to this much, since one blank TGA shrinks as a bomb does.
const FREE_BYTES: u64 = 256 << 20;
const MOST_BYTES: u64 = 32 << 30;

/// In a zip's folder: its files, and the stamp that is written once they are all there.
const FILES: &str = "files";
const STAMP: &str = "zip.json";

fn stamp_in(home: &Path) -> Option<Stamp> {
    serde_json::from_slice(&fs::read(home.join(STAMP)).ok()?).ok()
}

/// Removes the files of zips that are gone or were only half unpacked. A zip that was moved then finds its avatars
/// again, as any moved model does.
pub(super) fn forget_gone(cache: &Cache) {
    for home in fs::read_dir(cache.unpacked()).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if !stamp_in(&home).is_some_and(|stamp| stamp.path.below(cache.folder).is_file()) {
            // What stays only takes room.
            let _ = fs::remove_dir_all(home);
        }
    }
}

/// The folder with the zip's contents, which are unpacked unless they are there already.
pub(super) fn unpack(zip: &Path, cache: &Cache) -> Result<PathBuf> {
    let home = cache.unpacked().join(format!("{:016x}", RelativePath::new(cache.folder, zip).digest()));
    let (files, known) = (home.join(FILES), stamp_in(&home));
    let stamp = Stamp::new(cache.folder, zip, &known);
    if known.as_ref() != Some(&stamp) || !files.is_dir() {
        let _ = fs::remove_file(home.join(STAMP));
        let _ = fs::remove_dir_all(&home);
        let file = File::open(zip).map_err(|error| read::unreadable(zip, &error))?;
        let allowed = file.metadata().map_or(0, |facts| facts.len()).saturating_mul(MOST_GROWTH);
        if let Err(error) = extract(BufReader::new(file), &files, allowed.clamp(FREE_BYTES, MOST_BYTES)) {
            let _ = fs::remove_dir_all(&home);
            return Err(error.in_file(zip));
        }
    }
    write_if_changed(&Guard::default(), &home.join(STAMP), &serde_json::to_vec(&stamp).unwrap_or_default())?;
    Ok(files)
}

fn unreadable(error: ZipError) -> Error {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) | ZipError::InvalidPassword => {
            Error::file(format!("the zip cannot be unpacked: {error}")).next("unpack it yourself, and give the folder")
        }
        _ => Error::damaged(format!("this is no zip, or a damaged one: {error}")),
    }
}

/// Writes plain files only, all below `folder`, and at most `allowed` bytes of them whatever sizes the zip declares.
fn extract(zip: impl Read + Seek, folder: &Path, mut allowed: u64) -> Result<()> {
    let too_much = |cause: &str| Error::file(cause).next("if you trust it, unpack it yourself and give the folder");
    let mut archive = ZipArchive::new(zip).map_err(unreadable)?;
    if archive.len() > MOST_ENTRIES {
        return Err(too_much(&format!("it holds more than {MOST_ENTRIES} files")));
    }
    fs::create_dir_all(folder).map_err(|error| write::unwritable(folder, &error))?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(unreadable)?;
        let Some(inner) = safe_path(entry.name())?.filter(|_| entry.is_file()) else { continue };
        let most = allowed.min(FILE_BYTES.most as u64);
        let is_declared_small = entry.size() <= most;
        let written = if is_declared_small { copy(entry.take(most + 1), &folder.join(inner))? } else { u64::MAX };
        if written > most {
            return Err(too_much("it unpacks to far more than any set of models would"));
        }
        allowed -= written;
    }
    Ok(())
}

fn copy(mut entry: impl Read, path: &Path) -> Result<u64> {
    let unwritable = |error: io::Error| match error.kind() {
        io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
            Error::damaged(format!("it holds two things named {:?}", path.file_name().unwrap_or_default()))
        }
        _ => write::unwritable(path, &error),
    };
    fs::create_dir_all(folder_of(path)).map_err(unwritable)?;
    let (mut file, mut buffer, mut written) = (File::create_new(path).map_err(unwritable)?, vec![0; 1 << 16], 0);
    loop {
        match entry.read(&mut buffer).map_err(|error| unreadable(error.into()))? {
            0 => return Ok(written),
            length => {
                file.write_all(&buffer[..length]).map_err(unwritable)?;
                written += length as u64;
            }
        }
    }
}

/// An entry's name as a path that is legal on every system; `None` for a folder, or what an archiver hid in the zip.
fn safe_path(name: &str) -> Result<Option<PathBuf>> {
    let steps: Vec<_> = name.split(['/', '\\']).filter(|step| !["", "."].contains(step)).collect();
    if steps.contains(&"..") || steps.len() > MOST_FOLDERS_DEEP {
        let cause = format!("its entry {name:?} leads out of the zip's folder, or too far into it");
        return Err(Error::file(cause).next("get the zip again from a source that you trust"));
    }
    let legal = |step: &&str| match step.rsplit_once('.') {
        Some((stem, ending)) if (1..=8).contains(&ending.len()) => format!("{}.{}", file_stem(stem), file_stem(ending)),
        _ => file_stem(step),
    };
    let is_file = !steps.is_empty() && !name.ends_with(['/', '\\']);
    let is_shown = !steps.iter().any(|step| is_hidden(step));
    Ok((is_file && is_shown).then(|| steps.iter().map(legal).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use zip::write::SimpleFileOptions;

    fn zipped(entries: &[(&str, &[u8])]) -> io::Cursor<Vec<u8>> {
        let mut writer = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
        for (name, bytes) in entries {
            writer.start_file(*name, SimpleFileOptions::default()).unwrap();
            writer.write_all(bytes).unwrap();
        }
        writer.add_symlink("link.glb", "../outside", SimpleFileOptions::default()).unwrap();
        writer.finish().unwrap()
    }

    #[test]
    fn nothing_lands_outside_the_folder() {
        let top = tempfile::tempdir().unwrap();
        let folder = top.path().join("in");
        for name in ["../outside", r"a\..\..\outside"] {
            assert!(extract(zipped(&[(name, b"x")]), &folder, 100).unwrap_err().cause().contains("leads out"));
        }
        let names = ["/a/b.glb", r"C:\art\c.glb", "__MACOSX/a/._b.glb", r"empty\"];
        extract(zipped(&names.map(|name| (name, &b"x"[..]))), &folder, 100).unwrap();
        assert!(folder.join("a/b.glb").is_file() && folder.join("C_/art/c.glb").is_file());
        assert_eq!([top.path(), &folder].map(|folder| fs::read_dir(folder).unwrap().count()), [1, 2]);
    }

    #[test]
    fn the_limit_holds_for_the_sum_and_for_a_size_that_lies() {
        let refuses = |zip: io::Cursor<Vec<u8>>| {
            let top = tempfile::tempdir().unwrap();
            let is_refused = extract(zip, top.path(), 1000).is_err();
            let sizes = fs::read_dir(top.path()).unwrap().map(|entry| entry.unwrap().metadata().unwrap().len());
            is_refused && sizes.sum::<u64>() <= 1001
        };
        assert!(!refuses(zipped(&[("a", &[0; 600])])));
        assert!(refuses(zipped(&[("a", &[0; 600]), ("b", &[0; 600])])));
        let mut lying = zipped(&[("a", &[0; 0x12345])]).into_inner();
        while let Some(at) = lying.windows(4).position(|size| size == 0x12345u32.to_le_bytes()) {
            lying[at..at + 4].copy_from_slice(&10u32.to_le_bytes());
        }
        assert!(refuses(io::Cursor::new(lying)));
    }
}
