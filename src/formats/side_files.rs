//! Finding the files that a model refers to, in its own folder and the asset folders, and nowhere else.

use crate::output::folder_of;
use std::collections::HashMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

/// How far below a folder a misplaced file is looked for: `textures/skin/` is two levels.
const SEARCH_DEPTH: usize = 3;
/// A model in a home folder must not start a walk of the whole disk.
const SEARCH_ENTRIES: usize = 20_000;

type Listing = HashMap<String, Vec<PathBuf>>;

pub(super) struct SideFiles {
    folders: Vec<PathBuf>,
    /// Every file in and below the folders by its name in lower case, the shallowest first. Listed on the first miss.
    listing: Option<Listing>,
    places: Vec<PathBuf>,
}

impl SideFiles {
    pub fn new(model: &Path, assets: &[PathBuf]) -> Self {
        let folders = std::iter::once(folder_of(model)).chain(assets.iter().map(PathBuf::as_path));
        Self { folders: folders.filter_map(|f| fs::canonicalize(f).ok()).collect(), listing: None, places: Vec::new() }
    }

    /// Reads the file that `reference` names, with either kind of slash. If it is not there, a file of the same name in
    /// any case will do, since exporters store paths from the author's machine. The error is a clause such as
    /// `was not found`.
    pub fn read(&mut self, reference: &str) -> Result<Vec<u8>, String> {
        if reference.contains("://") && !reference.starts_with("file://") {
            return Err("is a URL, and those are never fetched".into());
        }
        let reference = reference.replace('\\', "/");
        // On Windows, merely to look at `//host/share` is to call that host.
        let nearby = self.folders.iter().filter(|_| !reference.starts_with("//"));
        let direct: Vec<_> = nearby.map(|folder| folder.join(&reference)).collect();
        let found = direct.iter().find_map(|path| self.inside(path)).or_else(|| self.search(&reference));
        let Some(path) = found else {
            let escapes = reference.split('/').any(|step| step == "..") || direct.iter().any(|path| path.is_file());
            let by_name = self.folders.iter().map(|folder| folder.join(file_name(&reference)));
            let is_within = |path: &PathBuf| self.folders.iter().any(|folder| path.starts_with(folder));
            self.places.extend(direct.into_iter().filter(|path| !escapes && is_within(path)).chain(by_name));
            return Err(
                if escapes { "is outside the model's folder, so it is not read" } else { "was not found" }.into()
            );
        };
        self.places.push(path.clone());
        let mut bytes = Vec::new();
        let mut file = super::open(&path).map_err(|error| format!("cannot be used: {}", error.cause()))?;
        file.read_to_end(&mut bytes).map_err(|error| format!("cannot be read: {error}"))?;
        Ok(bytes)
    }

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

    /// The file of that name whose folders agree longest with the reference's.
    fn search(&mut self, reference: &str) -> Option<PathBuf> {
        let wanted: Vec<_> = reference.rsplit('/').map(str::to_lowercase).collect();
        let agreement = |path: &Path| {
            path.iter()
                .rev()
                .zip(&wanted)
                .take_while(|(step, name)| step.to_string_lossy().to_lowercase() == **name)
                .count()
        };
        let listing = self.listing.get_or_insert_with(|| list(&self.folders));
        let mut matches = listing.get(&wanted[0])?.clone();
        matches.sort_by_key(|path| std::cmp::Reverse(agreement(path)));
        matches.iter().find_map(|path| self.inside(path))
    }
}

fn file_name(reference: &str) -> &str {
    reference.rsplit('/').next().unwrap_or(reference)
}

fn list(folders: &[PathBuf]) -> Listing {
    let (mut files, mut level, mut seen) = (Listing::new(), folders.to_vec(), 0);
    for _ in 0..=SEARCH_DEPTH {
        for folder in std::mem::take(&mut level) {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten().take(SEARCH_ENTRIES - seen);
            let mut entries: Vec<_> = entries.map(|e| (e.path(), e.file_type().is_ok_and(|t| t.is_dir()))).collect();
            seen += entries.len();
            entries.sort();
            for (path, is_folder) in entries {
                let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
                if is_folder { level.push(path) } else { files.entry(name).or_default().push(path) }
            }
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_from_another_machine_is_found_by_name_and_nothing_outside_is_read() {
        let top = tempfile::tempdir().unwrap();
        fs::create_dir_all(top.path().join("hero/textures")).unwrap();
        fs::write(top.path().join("hero/textures/Skin.png"), "skin").unwrap();
        fs::write(top.path().join("outside.png"), "outside").unwrap();
        let model = top.path().join("hero/hero.fbx");
        let mut files = SideFiles::new(&model, &[]);
        assert_eq!(files.read(r"C:\art\SKIN.PNG").unwrap(), b"skin");
        assert!(files.read("../outside.png").unwrap_err().contains("outside the model's folder"));
        assert!(files.read("https://example.com/Skin.png").unwrap_err().contains("URL"));
        assert_eq!(SideFiles::new(&model, &[top.path().into()]).read("../outside.png").unwrap(), b"outside");
    }

    #[cfg(unix)]
    #[test]
    fn neither_a_link_nor_an_absolute_path_leads_out_of_the_folder() {
        let [home, away] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let private = away.path().join("private.png");
        fs::write(&private, "private").unwrap();
        std::os::unix::fs::symlink(&private, home.path().join("link.png")).unwrap();
        let mut files = SideFiles::new(&home.path().join("hero.fbx"), &[]);
        for reference in ["link.png", private.to_str().unwrap()] {
            assert!(files.read(reference).unwrap_err().contains("outside the model's folder"));
        }
        assert!(!files.into_places().contains(&private));
    }
}
