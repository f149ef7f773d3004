//! The three.js player's files, for a game to use.

use super::web::PLAYER;
use crate::files::read::read;
use crate::files::write::{Guard, require_folder};
use crate::{Error, Result};
use std::path::{Path, PathBuf};

/// Writes the modules that play a pack in three.js into a folder, and returns their paths. `player.js` is the one to import.
///
/// Unless `overwrite` is set, a file that is there with other text is an error, and nothing is written.
pub fn write_player(folder: impl AsRef<Path>, overwrite: bool) -> Result<Vec<PathBuf>> {
    require_folder(folder.as_ref())?;
    let place = |name: &str| folder.as_ref().join(name.trim_start_matches("rigmap/"));
    let (files, guard) = (PLAYER.map(|(name, source)| (place(name), source.as_bytes())), Guard::default());
    for (path, source) in &files {
        guard.check(path)?;
        if !overwrite && read(path).is_ok_and(|old| old != *source) {
            let error = Error::usage("it is there already, and is not this version's");
            return Err(error.next("add --overwrite to replace it, or give -o another folder").in_file(path));
        }
    }
    files.into_iter().map(|(path, source)| guard.write(&path, source).map(|()| path)).collect()
}
