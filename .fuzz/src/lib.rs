//! What the fuzz targets share. They go through the public API, in memory.

use rigmap::{Model, Options, SideFiles};

/// Any error will do for a model that is refused. One that is read must give bytes that can be read again.
pub fn convert(name: &str, bytes: &[u8], side_files: &mut dyn SideFiles, options: &Options) {
    let Ok(model) = Model::from_bytes(name, bytes, side_files, options) else { return };
    let read_back = |glb: rigmap::Result<Vec<u8>>| {
        glb.and_then(|glb| Model::from_bytes("output.glb", &glb, &mut (), &Options::default()))
            .expect("an output can be read again");
    };
    if let Ok((scene, _)) = model.clone().keep_skeleton() {
        read_back(scene.to_glb());
    }
    if let Ok(character) = model.convert() {
        read_back(character.to_glb());
    }
}
