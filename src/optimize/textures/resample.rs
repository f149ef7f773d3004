//! Making an image smaller: colour in linear light, normals at unit length, and hidden texels kept from showing.

use super::usage::{Content, Usage};
use crate::scene::{linear_from_srgb, srgb_from_linear};
use glam::{Vec3, Vec4, Vec4Swizzles};
use image::{DynamicImage, RgbImage, RgbaImage};
use resize::{Filter, PixelFormat, Type};

/// A clear texel counts this much, so that clear areas keep a colour for an engine's filter to blend with.
const LEAST_WEIGHT: f32 = 1.0 / 1024.0;

/// So many that one is a fifth of the darkest byte.
const LIGHT_STEPS: usize = 1 << 14;

/// The size with the same proportions whose longer side is `most`; `None` if the image is no larger.
pub(super) fn size_within(image: &DynamicImage, most: u32) -> Option<[u32; 2]> {
    let share = f64::from(most) / f64::from(image.width().max(image.height()));
    (share < 1.0).then(|| [image.width(), image.height()].map(|side| (f64::from(side) * share).round().max(1.0) as u32))
}

/// `image` is 8-bit RGB or RGBA, and so is the result.
pub(super) fn resized(image: &DynamicImage, [width, height]: [u32; 2], usage: Usage) -> DynamicImage {
    if image.color().has_alpha() {
        let mut small = RgbaImage::new(width, height);
        resize::<4>(image, &mut small, [width, height], usage);
        small.into()
    } else {
        let mut small = RgbImage::new(width, height);
        resize::<3>(image, &mut small, [width, height], usage);
        small.into()
    }
}

fn resize<const CHANNELS: usize>(image: &DynamicImage, small: &mut [u8], size: [u32; 2], usage: Usage)
where
    [u8; CHANNELS]: Default,
{
    let [from_width, from_height, width, height] =
        [image.width(), image.height(), size[0], size[1]].map(|it| it as usize);
    // Each new texel is the mean of what it covers. A wider filter would bleed between the islands of an atlas.
    let ratio = from_width.max(from_height) as f32 / width.max(height) as f32;
    let covered = move |offset: f32| ((0.5 - offset.abs()) * ratio + 0.5).clamp(0.0, 1.0);
    let filter = Type::Custom(Filter::new(Box::new(covered), 0.5 + 0.5 / ratio));
    resize::new(from_width, from_height, width, height, Texels::<CHANNELS>::new(usage), filter)
        .and_then(|mut resizer| resizer.resize(image.as_bytes().as_chunks().0, small.as_chunks_mut().0))
        .expect("no side is 0, and both images have their stated size");
}

struct Texels<const CHANNELS: usize> {
    /// What each byte of red, green and blue stands for.
    linear: [f32; 256],
    /// The byte for each step of linear light.
    srgb: Vec<u8>,
    content: Content,
    /// Each colour counts by its alpha.
    is_weighted: bool,
}

impl<const CHANNELS: usize> Texels<CHANNELS> {
    fn new(Usage { content, is_see_through, .. }: Usage) -> Self {
        let level = |byte: usize| byte as f64 / 255.0;
        let linear = |byte| if content == Content::Colour { linear_from_srgb(level(byte)) } else { level(byte) } as f32;
        let srgb = |step: usize| (srgb_from_linear(step as f32 / LIGHT_STEPS as f32) * 255.0).round() as u8;
        let (linear, srgb) = (std::array::from_fn(linear), (0..=LIGHT_STEPS).map(srgb).collect());
        Self { linear, srgb, content, is_weighted: is_see_through && CHANNELS == 4 }
    }
}

impl<const CHANNELS: usize> PixelFormat for Texels<CHANNELS>
where
    [u8; CHANNELS]: Default,
{
    type InputPixel = [u8; CHANNELS];
    type OutputPixel = [u8; CHANNELS];
    type Accumulator = Vec4;

    fn new() -> Vec4 {
        Vec4::ZERO
    }

    #[inline]
    fn add(&self, sum: &mut Vec4, texel: [u8; CHANNELS], share: f32) {
        let linear = |byte: u8| self.linear[usize::from(byte)];
        let (red, green, blue) = (linear(texel[0]), linear(texel[1]), linear(texel[2]));
        let alpha = texel.get(3).map_or(1.0, |&alpha| f32::from(alpha) * (1.0 / 255.0));
        *sum += match self.is_weighted {
            true => Vec4::new(red, green, blue, 1.0) * ((alpha + LEAST_WEIGHT) * share),
            false => Vec4::new(red, green, blue, alpha) * share,
        };
    }

    #[inline]
    fn add_acc(sum: &mut Vec4, other: Vec4, share: f32) {
        *sum += other * share;
    }

    fn into_pixel(&self, sum: Vec4) -> [u8; CHANNELS] {
        let (mean, alpha) =
            if self.is_weighted { (sum.xyz() / sum.w, sum.w - LEAST_WEIGHT) } else { (sum.xyz(), sum.w) };
        let byte = |level: f32| (level * 255.0 + 0.5) as u8;
        let srgb = |light: f32| self.srgb[((light * LIGHT_STEPS as f32 + 0.5) as usize).min(LIGHT_STEPS)];
        let [red, green, blue] = match self.content {
            Content::Data => mean.to_array().map(byte),
            Content::Normals => ((mean * 2.0 - 1.0).normalize_or(Vec3::Z) * 0.5 + 0.5).to_array().map(byte),
            Content::Colour => mean.to_array().map(srgb),
        };
        let texel = [red, green, blue, byte(alpha)];
        std::array::from_fn(|channel| texel[channel])
    }
}
