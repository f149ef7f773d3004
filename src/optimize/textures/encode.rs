//! Encoding an image as PNG, JPEG or WebP.

use super::usage::{Content, Usage};
use crate::model::optimize_options::TextureFormat;
use image::DynamicImage;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

/// An image of no more texels is a palette, in which a blurred texel is a wrong colour for a whole part.
const PALETTE_TEXELS: u64 = 64 * 64;
const JPEG_QUALITY: u8 = 85;
const WEBP_QUALITY: f32 = 80.0;
/// Each texel of a shrunk image covers more of the body, so its errors show more.
const SHRUNK_WEBP_QUALITY: f32 = 82.0;

pub(super) fn media_type(format: TextureFormat) -> &'static str {
    match format {
        TextureFormat::Png => "image/png",
        TextureFormat::Jpeg => "image/jpeg",
        TextureFormat::Webp => "image/webp",
    }
}

/// What encoding an image depends on, beside its pixels.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub usage: Usage,
    /// Its length in the file, if it is stored with no loss.
    pub lossless_bytes: Option<usize>,
    pub is_shrunk: bool,
}

/// The format is the one that was asked for, or PNG where JPEG would spoil the image. `None` if it is too large for it.
pub(super) fn encode(pixels: &DynamicImage, format: TextureFormat, source: Source) -> Option<(TextureFormat, Vec<u8>)> {
    let is_tiny = u64::from(pixels.width()) * u64::from(pixels.height()) <= PALETTE_TEXELS;
    // A photo that is drawn with no smoothing has lost its exact colours already.
    let is_palette = is_tiny || source.usage.is_pixelated && source.lossless_bytes.is_some();
    let (mut bytes, needs_png) = (Vec::new(), is_palette || pixels.color().has_alpha());
    let format = if format == TextureFormat::Jpeg && needs_png { TextureFormat::Png } else { format };
    match format {
        TextureFormat::Png => bytes = png(pixels)?,
        TextureFormat::Jpeg => {
            pixels.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)).ok()?
        }
        TextureFormat::Webp if is_palette => bytes = webp(pixels, source, true)?,
        TextureFormat::Webp => {
            let lossy = webp(pixels, source, false)?;
            // Flat colours and gradients, which were small as a PNG, may be smaller with no loss.
            let is_flat = source.lossless_bytes.is_some_and(|bytes| bytes < 3 * lossy.len());
            let exact = is_flat.then(|| webp(pixels, source, true)).flatten();
            bytes = exact.filter(|exact| exact.len() <= lossy.len()).unwrap_or(lossy);
        }
    }
    Some((format, bytes))
}

pub(super) fn png(pixels: &DynamicImage) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::Adaptive);
    pixels.write_with_encoder(encoder).ok().map(|()| bytes)
}

fn webp(pixels: &DynamicImage, source: Source, is_lossless: bool) -> Option<Vec<u8>> {
    let mut config = webp::WebPConfig::new().ok()?;
    let is_colour = source.usage.content == Content::Colour;
    config.lossless = is_lossless.into();
    config.quality = if source.is_shrunk && is_colour { SHRUNK_WEBP_QUALITY } else { WEBP_QUALITY };
    // The next method takes longer, and gives the same size.
    config.method = 3;
    // Without this, the colour under clear texels is lost.
    config.exact = 1;
    // WebP keeps two of its three channels at half size, which would smear a normal map and an atlas's small islands.
    config.use_sharp_yuv = 1;
    let layout = if pixels.color().has_alpha() { webp::PixelLayout::Rgba } else { webp::PixelLayout::Rgb };
    let encoder = webp::Encoder::new(pixels.as_bytes(), layout, pixels.width(), pixels.height());
    encoder.encode_advanced(&config).ok().map(|bytes| bytes.to_vec())
}

pub(super) fn is_lossless_webp(bytes: &[u8]) -> bool {
    matches!(webp::BitstreamFeatures::new(bytes).and_then(|it| it.format()), Some(webp::BitstreamFormat::Lossless))
}
