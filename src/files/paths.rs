//! Where a path really leads, even through folders that are yet to be made.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows before it calls them a loop.
const MOST_LINKS: usize = 40;

/// The folder that holds `path`: `.` for a bare file name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether both lead to one file that exists.
pub(crate) fn same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

/// The absolute path that `path` leads to once its missing folders are made. Every link is followed, a dangling one too.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    resolve(path, &mut { MOST_LINKS })
}

fn resolve(path: &Path, links_left: &mut usize) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| match path.components().next_back() {
        Some(Component::Normal(name)) => {
            let folder = resolve(folder_of(path), links_left);
            let place = folder.join(name);
            match fs::read_link(&place) {
                Ok(target) if *links_left > 0 => {
                    *links_left -= 1;
                    resolve(&folder.join(target), links_left)
                }
                _ => fs::canonicalize(&place).unwrap_or(place),
            }
        }
        Some(Component::ParentDir) => {
            let below = resolve(folder_of(path), links_left);
            below.parent().unwrap_or(&below).to_owned()
        }
        _ => std::path::absolute(path).unwrap_or_else(|_| path.to_owned()),
    })
}

/// An output folder under a path that can be looked into now. `build/../out` cannot while `build` is missing.
pub(crate) fn reachable(folder: &Path) -> PathBuf {
    if folder.exists() || !folder.components().any(|step| step == Component::ParentDir) {
        folder.to_owned()
    } else if folder.is_absolute() {
        resolved(folder)
    } else {
        Some(relative_to(Path::new("."), &resolved(folder)))
            .filter(|relative| relative != Path::new(""))
            .unwrap_or(".".into())
    }
}

/// The relative path from `folder`, which need not exist yet, to `target`. If `target` is a link, it leads to the link.
pub(crate) fn relative_to(folder: &Path, target: &Path) -> PathBuf {
    let target = resolved(folder_of(target)).join(target.file_name().unwrap_or_default());
    let folder = resolved(folder);
    let shared = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return target;
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(target.components().skip(shared)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_found_from_a_folder_that_does_not_exist_yet() {
        let top = tempfile::tempdir().unwrap();
        let relative = relative_to(&top.path().join("build/../out/deep"), &top.path().join("in/hero.fbx"));
        assert_eq!(relative, Path::new("../../in/hero.fbx"));
    }

    #[cfg(unix)]
    #[test]
    fn links_are_followed_beyond_a_missing_folder_and_a_loop_ends() {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        fs::create_dir_all(top.join("deep/er")).unwrap();
        for (link, target) in [("short", "deep/er"), ("dangling", "new/../short/../a.glb"), ("loop", "loop/loop")] {
            std::os::unix::fs::symlink(target, top.join(link)).unwrap();
        }
        assert_eq!(resolved(&top.join("gone/../dangling")), top.join("deep/a.glb"));
        assert!(resolved(&top.join("loop/a.glb")).ends_with("loop/a.glb"));
    }
}
