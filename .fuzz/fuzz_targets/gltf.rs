//! glTF: accessors, sparse and quantised data, Draco, meshopt, skins and clips.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = rigmap_fuzz::Folder::default();
    folder.convert(&folder.write("model.gltf", bytes), &rigmap::Options::default());
});
