//! The curve between the levels that images store and linear light.

pub(crate) fn linear_from_srgb(level: f64) -> f64 {
    if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }
}

#[cfg(any(feature = "fbx", feature = "textures"))]
pub(crate) fn srgb_from_linear(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// glTF's `baseColorFactor` for an sRGB colour, with a linear tint.
pub(crate) fn colour_factor(srgb: [u8; 3], tint: [f64; 3]) -> [f64; 4] {
    let channel = |at: usize| (linear_from_srgb(f64::from(srgb[at]) / 255.0) * tint[at] * 1e4).round() / 1e4;
    [channel(0), channel(1), channel(2), 1.0]
}
