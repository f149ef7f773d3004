//! BVH: the hierarchy and the motion.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    rigmap_fuzz::convert("model.bvh", bytes, &mut (), &rigmap::Options::default());
});
