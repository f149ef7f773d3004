//! The avatar file, applied to a small humanoid.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = rigmap::Options::default();
    options.avatar = Some("edited.yaml".into());
    let mut side_files = std::collections::HashMap::from([("edited.yaml", bytes)]);
    rigmap_fuzz::convert("model.bvh", include_bytes!("../seeds/bvh/humanoid.bvh"), &mut side_files, &options);
});
