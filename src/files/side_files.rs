//! Finding the files that a model refers to, in its own folder and the asset folders, and nowhere else.

use super::listings::Listings;
use super::paths::folder_of;
use crate::formats::{Refusal, SideFiles};
use std::cmp::Reverse;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub(super) struct FolderFiles<'a> {
    folders: Vec<PathBuf>,
    listings: &'a Listings,
    places: Vec<PathBuf>,
}

impl SideFiles for FolderFiles<'_> {
    /// If the file is not there, one of the same name in any case will do, since exporters store paths from the
    /// author's machine.
    fn open(&mut self, reference: &str) -> io::Result<Box<dyn Read + '_>> {
        let refuse = |clause: String| io::Error::other(Refusal(clause));
        // On Windows, merely to look at `//host/share` is to call that host.
        let nearby = self.folders.iter().filter(|_| !reference.starts_with("//"));
        let direct: Vec<_> = nearby.map(|folder| folder.join(reference)).collect();
        let found = direct.iter().find_map(|path| self.inside(path)).or_else(|| self.search(reference));
        let Some(path) = found else {
            let escapes = reference.split('/').any(|step| step == "..") || direct.iter().any(|path| path.is_file());
            let by_name = self.folders.iter().map(|folder| folder.join(file_name(reference)));
            let is_within = |path: &PathBuf| self.folders.iter().any(|folder| path.starts_with(folder));
            self.places.extend(direct.into_iter().filter(|path| !escapes && is_within(path)).chain(by_name));
            return Err(match escapes {
                true => refuse("is outside the model's folder, so it is not read".into()),
                false => io::ErrorKind::NotFound.into(),
            });
        };
        let file = super::read::open(&path).map_err(|error| refuse(format!("cannot be used: {}", error.cause())));
        self.places.push(path);
        Ok(Box::new(file?))
    }
}

impl<'a> FolderFiles<'a> {
    pub fn new(model: &Path, assets: &[PathBuf], listings: &'a Listings) -> Self {
        let folders = std::iter::once(folder_of(model)).chain(assets.iter().map(PathBuf::as_path));
        Self { folders: folders.flat_map(fs::canonicalize).collect(), listings, places: Vec::new() }
    }

    /// Every place where a side file was found or looked for: if one of them changes, so may the scene.
    pub fn into_places(mut self) -> Vec<PathBuf> {
        self.places.sort();
        self.places.dedup();
        self.places
    }

    /// The file's real path, if that is in one of the folders once links are followed.
    fn inside(&self, path: &Path) -> Option<PathBuf> {
        let real = fs::canonicalize(path).ok()?;
        (real.is_file() && self.folders.iter().any(|folder| real.starts_with(folder))).then_some(real)
    }

    /// The file of that name whose folders agree longest with the reference's, and of those the shallowest.
    fn search(&self, reference: &str) -> Option<PathBuf> {
        let wanted: Vec<_> = reference.rsplit('/').map(str::to_lowercase).collect();
        let agreement = |path: &Path| {
            path.iter().rev().zip(&wanted).take_while(|(step, name)| super::names::case_key(step) == **name).count()
        };
        let mut matches = Vec::new();
        for folder in &self.folders {
            let depth = |path: &Path| path.iter().count() - folder.iter().count();
            let listing = self.listings.files(folder);
            let named = listing.get(&wanted[0]).into_iter().flatten();
            matches.extend(named.map(|path| ((Reverse(agreement(path)), depth(path)), path.clone())));
        }
        matches.sort_by_key(|found| found.0);
        matches.iter().find_map(|found| self.inside(&found.1))
    }
}

fn file_name(reference: &str) -> &str {
    reference.rsplit('/').next().unwrap_or(reference)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::Resources;

    impl FolderFiles<'_> {
        fn read(&mut self, reference: &str) -> Result<Vec<u8>, String> {
            Resources { side_files: self, textures: true }.read(reference)
        }
    }

    #[test]
    fn a_path_from_another_machine_is_found_by_name_and_nothing_outside_is_read() {
        let top = tempfile::tempdir().unwrap();
        fs::create_dir_all(top.path().join("hero/textures")).unwrap();
        fs::write(top.path().join("hero/textures/Skin.png"), "skin").unwrap();
        fs::write(top.path().join("outside.png"), "outside").unwrap();
        let model = top.path().join("hero/hero.fbx");
        let listings = Listings::default();
        let mut files = FolderFiles::new(&model, &[], &listings);
        assert_eq!(files.read(r"C:\art\SKIN.PNG").unwrap(), b"skin");
        assert!(files.read("../outside.png").unwrap_err().contains("outside the model's folder"));
        assert!(files.read("https://example.com/Skin.png").unwrap_err().contains("URL"));
        assert_eq!(
            FolderFiles::new(&model, &[top.path().into()], &listings).read("../outside.png").unwrap(),
            b"outside"
        );
    }

    #[cfg(unix)]
    #[test]
    fn neither_a_link_nor_an_absolute_path_leads_out_of_the_folder() {
        let [home, away] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let private = away.path().join("private.png");
        fs::write(&private, "private").unwrap();
        std::os::unix::fs::symlink(&private, home.path().join("link.png")).unwrap();
        let listings = Listings::default();
        let mut files = FolderFiles::new(&home.path().join("hero.fbx"), &[], &listings);
        for reference in ["link.png", private.to_str().unwrap()] {
            assert!(files.read(reference).unwrap_err().contains("outside the model's folder"));
        }
        assert!(!files.into_places().contains(&private));
    }
}
