//! The avatar file, applied to a small humanoid.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = rigmap_fuzz::Folder::default();
    let mut options = rigmap::Options::default();
    options.avatar = Some(folder.write("edited.yaml", bytes));
    folder.convert(&folder.write("model.bvh", include_bytes!("../seeds/bvh/humanoid.bvh")), &options);
});
