//! Reading what an image holds, and packing several into the channels that glTF wants.

use image::imageops::{FilterType, resize};
use image::{GrayImage, Rgba, RgbaImage};

/// Alpha this near to either end is that end, blurred by compression.
pub(super) const ALPHA_NOISE: u8 = 8;
/// With less than this share of what shows half clear, the soft texels are the edges of a cut-out. Blending those would
/// draw a whole body out of order.
pub(super) const MOST_SOFT_SHARE: f64 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Alpha {
    Opaque,
    Mask,
    Blend,
}

pub(super) fn classify_alpha(image: &RgbaImage) -> Alpha {
    let (mut shown, mut solid) = (0usize, 0usize);
    for [.., alpha] in image.as_chunks::<4>().0 {
        shown += usize::from(*alpha > ALPHA_NOISE);
        solid += usize::from(*alpha >= u8::MAX - ALPHA_NOISE);
    }
    match shown {
        // An alpha channel that hides everything is an unused one.
        0 => Alpha::Opaque,
        _ if solid == image.pixels().len() => Alpha::Opaque,
        _ if ((shown - solid) as f64) < MOST_SOFT_SHARE * shown as f64 => Alpha::Mask,
        _ => Alpha::Blend,
    }
}

/// `None` if it is solid, or hides everything and so is unused.
pub(super) fn alpha_channel(image: &RgbaImage) -> Option<GrayImage> {
    let alphas = || image.as_chunks::<4>().0.iter().map(|texel| texel[3]).collect();
    GrayImage::from_raw(image.width(), image.height(), (classify_alpha(image) != Alpha::Opaque).then(alphas)?)
}

/// A normal map is mostly lilac: flat is (128, 128, 255). A height map is grey.
pub(super) fn is_normal_map(image: &RgbaImage) -> bool {
    let sum = |channel: usize| image.pixels().map(|pixel| u64::from(pixel[channel])).sum::<u64>();
    4 * sum(2) > 5 * sum(0).max(sum(1))
}

/// The colour with another image's alpha, or its brightness if it has none.
pub(super) fn with_opacity(color: Option<RgbaImage>, opacity: RgbaImage) -> RgbaImage {
    let channel = if classify_alpha(&opacity) == Alpha::Opaque { 1 } else { 3 };
    combine(color, Some(opacity), |color, opacity| [color[0], color[1], color[2], opacity[channel]])
}

/// Roughness in green and metal in blue. A grey map has its value in both, and so has one that is packed already.
pub(super) fn metal_and_roughness(metal: Option<RgbaImage>, roughness: Option<RgbaImage>, is_gloss: bool) -> RgbaImage {
    let invert = is_gloss && roughness.is_some();
    combine(metal, roughness, |metal, rough| [u8::MAX, if invert { !rough[1] } else { rough[1] }, metal[2], u8::MAX])
}

/// Mixes two images texel by texel at the size of the larger. An absent one is white.
fn combine(a: Option<RgbaImage>, b: Option<RgbaImage>, mix: impl Fn([u8; 4], [u8; 4]) -> [u8; 4]) -> RgbaImage {
    let sizes = a.iter().chain(&b).map(RgbaImage::dimensions);
    let (width, height) = sizes.max_by_key(|&(width, height)| u64::from(width) * u64::from(height)).unwrap_or((1, 1));
    let [mut a, b] = [a, b].map(|image| match image {
        Some(image) if image.dimensions() == (width, height) => image,
        Some(image) => resize(&image, width, height, FilterType::Triangle),
        None => RgbaImage::from_pixel(width, height, Rgba([u8::MAX; 4])),
    });
    a.pixels_mut().zip(b.pixels()).for_each(|(a, b)| a.0 = mix(a.0, b.0));
    a
}
