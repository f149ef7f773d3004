//! The Blender add-on, as an extension's zip.

use crate::Result;
use crate::files::write::{Existing, Guard};
use std::io::{self, Cursor, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../engines/blender/rigmap/", $name)))),*] };
}

const FILES: [(&str, &str); 8] = files![
    "blender_manifest.toml",
    "__init__.py",
    "bones.py",
    "character.py",
    "imported.py",
    "operators.py",
    "panel.py",
    "program.py"
];

/// Writes the add-on for Blender 4.2 and later. `program` is the `rigmap` command that it runs, until its preferences
/// name another.
pub fn write_blender_addon(path: impl AsRef<Path>, program: impl AsRef<Path>) -> Result<()> {
    let fill = |out: &mut dyn Write| -> io::Result<()> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in FILES.into_iter().chain([("program.txt", &*program.as_ref().to_string_lossy())]) {
            zip.start_file(name, SimpleFileOptions::DEFAULT)?;
            zip.write_all(text.as_bytes())?;
        }
        out.write_all(zip.finish()?.get_ref())
    };
    Guard::default().write_with(path.as_ref(), Existing::Replace, fill).map(drop)
}
