//! What the fuzz targets share. They go through the public API, and so through files.

use rigmap::{Model, Options};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// An empty folder, which is removed when this is dropped.
pub struct Folder(TempDir);

impl Default for Folder {
    fn default() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder can be made"))
    }
}

impl Folder {
    pub fn write(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, bytes).expect("the temporary folder can be written");
        path
    }

    /// Any error will do for a model that is refused. One that is read must give files that can be read again.
    pub fn convert(&self, model: &Path, options: &Options) {
        let Ok(model) = Model::open(model, options) else { return };
        let output = self.0.path().join("output.glb");
        let read_back = |written: rigmap::Result<()>| {
            written.and_then(|()| Model::open(&output, &Options::default())).expect("an output can be read again");
        };
        if let Ok((scene, _)) = model.clone().keep_skeleton() {
            read_back(scene.write(&output));
        }
        if let Ok(character) = model.convert() {
            read_back(character.write(&output));
        }
    }
}
