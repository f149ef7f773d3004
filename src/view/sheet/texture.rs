//! A decoded image with its smaller copies, and reading colours from it.

use crate::scene::linear_from_srgb;
use glam::{Vec2, Vec4};
use image::{Rgba, RgbaImage};
use std::sync::LazyLock;

static LINEAR_FROM_SRGB: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| linear_from_srgb(byte as f64 / 255.0) as f32));

/// What lies past an image's edge.
#[derive(Clone, Copy)]
pub(super) enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

impl Wrap {
    fn texel(self, index: i64, length: u32) -> u32 {
        let length = i64::from(length);
        (match self {
            _ if (0..length).contains(&index) => index,
            Self::Repeat => index.rem_euclid(length),
            Self::Clamp => index.clamp(0, length - 1),
            Self::Mirror => index.rem_euclid(2 * length).min((-1 - index).rem_euclid(2 * length)),
        }) as u32
    }
}

/// Each level is half as wide and high as the one before.
pub(super) struct Texture {
    levels: Vec<RgbaImage>,
}

impl Texture {
    /// Keeps no level that is wider or higher than `largest`.
    pub fn decode(bytes: &[u8], largest: u32) -> image::ImageResult<Self> {
        let mut level = image::load_from_memory(bytes)?.into_rgba8();
        while level.width().max(level.height()) > largest {
            level = halved(&level);
        }
        let smaller = |level: &RgbaImage| (level.width().max(level.height()) > 1).then(|| halved(level));
        Ok(Self { levels: std::iter::successors(Some(level), smaller).collect() })
    }

    /// The level for a triangle of which one pixel covers this share of the image.
    pub fn level(&self, share_per_pixel: f32) -> &RgbaImage {
        let texels = share_per_pixel * self.levels[0].width() as f32 * self.levels[0].height() as f32;
        // Rounding down keeps an atlas's islands from bleeding into each other.
        let level = (texels as u32).max(1).ilog2() / 2;
        &self.levels[(level as usize).min(self.levels.len() - 1)]
    }
}

/// The linear colour at a place, mixed from the four nearest texels if `is_smooth`.
pub(super) fn sample(level: &RgbaImage, uv: Vec2, wraps: [Wrap; 2], is_smooth: bool) -> Vec4 {
    let linear = &*LINEAR_FROM_SRGB;
    let at = uv * Vec2::new(level.width() as f32, level.height() as f32) - if is_smooth { 0.5 } else { 0.0 };
    let corner = at.floor();
    let texel = |right: i64, down: i64| {
        let x = wraps[0].texel(i64::from(corner.x as i32) + right, level.width());
        let y = wraps[1].texel(i64::from(corner.y as i32) + down, level.height());
        let [red, green, blue, alpha] = level.get_pixel(x, y).0;
        Vec4::new(linear[red as usize], linear[green as usize], linear[blue as usize], f32::from(alpha) / 255.0)
    };
    if !is_smooth {
        return texel(0, 0);
    }
    let share = at - corner;
    texel(0, 0).lerp(texel(1, 0), share.x).lerp(texel(0, 1).lerp(texel(1, 1), share.x), share.y)
}

fn halved(image: &RgbaImage) -> RgbaImage {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let texels = image.as_chunks::<4>().0;
    // Each channel gets 16 bits of one number, so that four texels add up at once.
    let spread = |x: usize, y: usize| {
        let packed = u64::from(u32::from_le_bytes(texels[y.min(height - 1) * width + x.min(width - 1)]));
        (packed | packed << 24) & 0x00ff_00ff_00ff_00ff
    };
    RgbaImage::from_fn(image.width().div_ceil(2), image.height().div_ceil(2), |x, y| {
        let (x, y) = (2 * x as usize, 2 * y as usize);
        let sum = spread(x, y) + spread(x + 1, y) + spread(x, y + 1) + spread(x + 1, y + 1) + 0x0002_0002_0002_0002;
        let [red, _, blue, _, green, _, alpha, _] = (sum >> 2).to_le_bytes();
        Rgba([red, green, blue, alpha])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halving_averages_each_channel_and_takes_odd_sizes() {
        let image =
            RgbaImage::from_fn(3, 1, |x, _| Rgba([[255, 10, 0, 255], [255, 30, 100, 1], [1, 2, 3, 4]][x as usize]));
        assert_eq!(halved(&image).into_raw(), [255, 20, 50, 128, 1, 2, 3, 4]);
    }

    #[test]
    fn each_wrap_finds_its_texel_past_both_edges() {
        let past = |wrap: Wrap| [-2, -1, 4, 5].map(|index| wrap.texel(index, 4));
        assert_eq!([Wrap::Repeat, Wrap::Clamp, Wrap::Mirror].map(past), [[2, 3, 0, 1], [0, 0, 3, 3], [1, 0, 3, 2]]);
    }
}
