//! Resizing textures and encoding them again.

mod encode;
mod resample;
mod usage;

use crate::model::optimize_options::{OptimizeOptions, TextureFormat};
use crate::scene::{Image, Materials};
use crate::{Warning, WarningKind};
use image::{DynamicImage, ImageFormat};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use usage::Usage;
use xxhash_rust::xxh3::xxh3_128_with_seed;

/// What became of one image.
struct Changed {
    /// Equal for two images that may stand for each other.
    likeness: (u128, Option<usage::Content>),
    /// `None` if it keeps its bytes.
    encoded: Option<(TextureFormat, Vec<u8>)>,
}

pub(super) fn apply(materials: &mut Materials, options: &OptimizeOptions, warnings: &mut Vec<Warning>) {
    if options.textures.is_some() {
        materials.drop_alternative_images();
    }
    let mut first_equal = FxHashMap::default();
    let uses = materials.images.iter().map(|image| image.bytes.clone()).zip(usage::of_images(materials));
    let equal = uses.zip(0..).map(|(image_in_use, index)| *first_equal.entry(image_in_use).or_insert(index));
    materials.replace_images(&equal.collect::<Vec<_>>());
    let images = materials.images.par_iter().zip(usage::of_images(materials));
    let changes: Vec<_> = images.map(|(image, usage)| change(image, usage, options)).collect();
    let (mut first_alike, mut stands_for, mut kept_as_png) = (FxHashMap::default(), Vec::new(), Vec::new());
    for (index, (image, changed)) in materials.images.iter_mut().zip(changes).enumerate() {
        let name = image.label(index);
        let Changed { likeness, encoded } = match changed {
            Ok(changed) => changed,
            Err(fault) => {
                let message = format!("the texture {name:?} is left as it was, since {fault}");
                warnings.push(Warning::new(WarningKind::Ignored, name, message));
                stands_for.push(index);
                continue;
            }
        };
        stands_for.push(*first_alike.entry(likeness).or_insert(index));
        if let Some((format, bytes)) = encoded {
            (image.mime_type, image.bytes) = (encode::media_type(format).into(), Arc::new(bytes));
        }
        if options.textures == Some(TextureFormat::Jpeg) && image.mime_type != encode::media_type(TextureFormat::Jpeg) {
            kept_as_png.push(name);
        }
    }
    warnings.extend(kept_as_png.into_iter().map(|name| {
        let message = format!("the texture {name:?} is a PNG, since JPEG would lose its alpha or mix its few texels");
        Warning::new(WarningKind::Ignored, name, message)
    }));
    materials.replace_images(&stands_for);
}

/// Says whether the image could be decoded. If not, it stays as it is.
pub(crate) fn make_png(image: &mut Image) -> bool {
    let Some(bytes) = decode(image).ok().and_then(|(pixels, _)| encode::png(&pixels)) else { return false };
    (image.mime_type, image.bytes) = (encode::media_type(TextureFormat::Png).into(), Arc::new(bytes));
    true
}

/// The error is a clause with the next step.
fn change(image: &Image, usage: Usage, options: &OptimizeOptions) -> Result<Changed, String> {
    let (mut pixels, own_format) = decode(image)?;
    let digest = xxh3_128_with_seed(pixels.as_bytes(), pixels.width().into());
    let size = options.texture_size.and_then(|most| resample::size_within(&pixels, most));
    if let Some(size) = size {
        pixels = resample::resized(&pixels, size, usage);
    }
    let is_lossless_webp = encode::is_lossless_webp(&image.bytes);
    // Encoding a lossy image again would only lose more.
    let is_other_format = options.textures.is_some_and(|format| format != own_format || is_lossless_webp);
    let lossless_bytes = (own_format == TextureFormat::Png || is_lossless_webp).then_some(image.bytes.len());
    let source = encode::Source { usage, lossless_bytes, is_shrunk: size.is_some() };
    let encode = || {
        let encoded = encode::encode(&pixels, options.textures.unwrap_or(own_format), source);
        encoded.ok_or("it is too wide or high for that format: add --texture-size")
    };
    let encoded = (source.is_shrunk || is_other_format).then(encode).transpose()?;
    Ok(Changed { likeness: (digest, size.map(|_| usage.content)), encoded })
}

/// As 8-bit RGB, or RGBA if any texel is not solid.
fn decode(image: &Image) -> Result<(DynamicImage, TextureFormat), String> {
    let (mut pixels, format) = image.pixels()?;
    if pixels.color().has_alpha() {
        pixels = pixels.into_rgba8().into();
    }
    let has_alpha = pixels.as_rgba8().is_some_and(|pixels| pixels.pixels().any(|texel| texel[3] < u8::MAX));
    let format = match format {
        ImageFormat::Jpeg => TextureFormat::Jpeg,
        ImageFormat::WebP => TextureFormat::Webp,
        _ => TextureFormat::Png,
    };
    Ok((if has_alpha { pixels } else { pixels.into_rgb8().into() }, format))
}
