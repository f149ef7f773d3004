//! Filling triangles, with eight depth samples a pixel and one colour a triangle in each pixel, as a GPU's MSAA does.

use super::canvas::Canvas;
use glam::{Vec2, Vec3, Vec4};

const SAMPLES: usize = 8;
/// From a pixel's centre, in sixteenths, in two groups of four. No two share a row or a column.
const SAMPLE_X: [Vec4; 2] = [Vec4::new(1.0, -1.0, 5.0, -3.0), Vec4::new(-5.0, -7.0, 3.0, 7.0)];
const SAMPLE_Y: [Vec4; 2] = [Vec4::new(-3.0, 3.0, 1.0, -5.0), Vec4::new(5.0, -1.0, 7.0, -7.0)];
/// A sample on a shared edge must not fall between its two triangles.
const EDGE_SLACK: f32 = 1e-5;
/// What is this opaque hides what is drawn behind it later.
const SOLID: f32 = 0.98;

#[derive(Clone, Copy)]
struct Pixel {
    /// Greater is nearer.
    depths: [Vec4; 2],
    /// sRGB, multiplied by alpha.
    colors: [[u8; 4]; SAMPLES],
}

pub(super) struct Raster {
    width: usize,
    height: usize,
    pixels: Vec<Pixel>,
}

/// A corner's weight, which changes linearly over the picture.
struct Weight {
    per_pixel: Vec2,
    /// From a pixel's centre to each of its samples.
    to_samples: [Vec4; 2],
}

impl Weight {
    fn new(per_pixel: Vec2) -> Self {
        let to_samples = |group: usize| (SAMPLE_X[group] * per_pixel.x + SAMPLE_Y[group] * per_pixel.y) / 16.0;
        Self { per_pixel, to_samples: [to_samples(0), to_samples(1)] }
    }

    fn at(&self, offset: Vec2, group: usize) -> Vec4 {
        self.to_samples[group] + self.per_pixel.dot(offset)
    }
}

/// Twice the area in pixels. It is negative for a triangle that faces the viewer, since Y points down.
pub(super) fn signed_area([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).truncate().perp_dot((c - a).truncate())
}

impl Raster {
    pub fn new(width: u32, height: u32) -> Self {
        let (width, height) = (width as usize, height as usize);
        let clear = Pixel { depths: [Vec4::NEG_INFINITY; 2], colors: [[0; 4]; SAMPLES] };
        Self { width, height, pixels: vec![clear; width * height] }
    }

    /// `shade` takes the three corners' weights, and gives sRGB and alpha from 0 to 1.
    pub fn triangle(&mut self, corners: [Vec3; 3], shade: impl Fn(Vec3) -> Vec4) {
        let ([a, b, c], area) = (corners, signed_area(corners));
        if !area.is_normal() {
            return;
        }
        let (to_b, to_c) = (b - a, c - a);
        let (of_b, of_c) = (Weight::new(-to_c.truncate().perp() / area), Weight::new(to_b.truncate().perp() / area));
        let (low, high) = (a.min(b).min(c), a.max(b).max(c) + 1.0);
        for y in low.y as usize..(high.y as usize).min(self.height) {
            for x in low.x as usize..(high.x as usize).min(self.width) {
                let offset = Vec2::new(x as f32, y as f32) + 0.5 - a.truncate();
                let pixel = &mut self.pixels[y * self.width + x];
                let (mut seen, mut depths, mut sums) = (0, pixel.depths, [Vec4::ZERO; 2]);
                for (group, nearest) in depths.iter_mut().enumerate() {
                    let (b, c) = (of_b.at(offset, group), of_c.at(offset, group));
                    let depth = a.z + b * to_b.z + c * to_c.z;
                    let shows = b.min(c).min(1.0 - b - c).cmpge(Vec4::splat(-EDGE_SLACK)) & depth.cmpge(*nearest);
                    seen |= shows.bitmask() << (4 * group);
                    *nearest = Vec4::select(shows, depth, *nearest);
                    sums[0] += Vec4::select(shows, b, Vec4::ZERO);
                    sums[1] += Vec4::select(shows, c, Vec4::ZERO);
                }
                if seen != 0 {
                    // The middle of the samples that show is inside the triangle, which the pixel's may not be.
                    let middle = Vec2::new(sums[0].element_sum(), sums[1].element_sum()) / seen.count_ones() as f32;
                    pixel.cover(seen, depths, shade(Vec3::new(1.0 - middle.x - middle.y, middle.x, middle.y)));
                }
            }
        }
    }

    /// Lays the picture over a canvas. Its outline is darkened, or a flat, pale face would melt into the sky.
    pub fn resolve(&self, canvas: &mut Canvas, left: u32, top: u32, opacity: f32) {
        const OUTLINE_DARKNESS: f32 = 0.3;
        let cover_at = |index: usize| self.pixels.get(index).map_or(0.0, Pixel::coverage);
        for (index, pixel) in self.pixels.iter().enumerate().filter(|pixel| pixel.1.colors != [[0; 4]; SAMPLES]) {
            let neighbours = [index.wrapping_sub(1), index + 1, index.wrapping_sub(self.width), index + self.width];
            let openness = (pixel.coverage() - neighbours.map(cover_at).into_iter().fold(1.0, f32::min)).max(0.0);
            let sum: Vec4 = pixel.colors.iter().map(|&color| unpack(color)).sum();
            let [red, green, blue, _] = pack(sum * (255.0 / sum.w.max(1.0) * (1.0 - OUTLINE_DARKNESS * openness)));
            let (x, y) = (i64::from(left) + (index % self.width) as i64, i64::from(top) + (index / self.width) as i64);
            canvas.blend(x, y, [red, green, blue], opacity * pixel.coverage());
        }
    }
}

impl Pixel {
    fn coverage(&self) -> f32 {
        f32::from(self.colors.iter().map(|color| u16::from(color[3])).sum::<u16>()) / (255.0 * SAMPLES as f32)
    }

    /// `seen` has a bit for each sample that the colour covers.
    fn cover(&mut self, seen: u32, depths: [Vec4; 2], color: Vec4) {
        let over = color.with_w(1.0) * 255.0;
        let solid = (color.w >= SOLID).then(|| pack(over));
        for sample in (0..SAMPLES).filter(|sample| seen >> sample & 1 == 1) {
            self.colors[sample] = solid.unwrap_or_else(|| pack(unpack(self.colors[sample]).lerp(over, color.w)));
        }
        if solid.is_some() {
            self.depths = depths;
        }
    }
}

fn unpack([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    Vec4::new(red.into(), green.into(), blue.into(), alpha.into())
}

fn pack(color: Vec4) -> [u8; 4] {
    let rounded = color + 0.5;
    [rounded.x as u8, rounded.y as u8, rounded.z as u8, rounded.w as u8]
}
