//! BVH: the hierarchy and the motion.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = rigmap_fuzz::Folder::default();
    folder.convert(&folder.write("model.bvh", bytes), &rigmap::Options::default());
});
