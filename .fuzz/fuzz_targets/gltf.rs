//! glTF: accessors, sparse and quantised data, Draco, meshopt, skins and clips.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    rigmap_fuzz::convert("model.gltf", bytes, &mut (), &rigmap::Options::default());
});
