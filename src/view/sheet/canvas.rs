//! Flat, anti-aliased drawing: lines, discs and text.

use crate::{Error, Result, printable};
use ab_glyph::{Font, FontRef, ScaleFont};
use glam::Vec2;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{GenericImage, Rgb, RgbImage};
use std::ops::Range;
use std::sync::LazyLock;

/// sRGB.
pub(super) type Color = [u8; 3];

pub(super) const PAPER: Color = [250, 250, 251];
pub(super) const INK: Color = [28, 32, 40];
pub(super) const GREY: Color = [98, 106, 120];
pub(super) const GREEN: Color = [16, 134, 62];
pub(super) const YELLOW: Color = [196, 140, 0];
pub(super) const RED: Color = [218, 30, 40];

/// The height of small text and of a heading, in pixels.
pub(super) const SMALL: f32 = 13.0;
pub(super) const LARGE: f32 = 16.0;

static FONT: LazyLock<FontRef<'static>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("the font is compiled in"));

/// The picture, and the columns and rows that strokes and letters are kept in.
pub(super) struct Canvas(RgbImage, [Range<u32>; 2]);

impl Canvas {
    pub fn new(width: u32, height: u32, color: Color) -> Self {
        Self(RgbImage::from_pixel(width, height, Rgb(color)), [0..width, 0..height])
    }

    /// Draws strokes and letters only in these columns and rows.
    pub fn within(&mut self, window: [Range<u32>; 2], draw: impl FnOnce(&mut Self)) {
        let whole = std::mem::replace(&mut self.1, window);
        draw(self);
        self.1 = whole;
    }

    /// Lays a colour over one pixel, if that is on the canvas.
    pub fn blend(&mut self, x: i64, y: i64, color: Color, opacity: f32) {
        let (Ok(x), Ok(y)) = (x.try_into(), y.try_into()) else { return };
        let is_seen = opacity > 0.0 && self.1[0].contains(&x) && self.1[1].contains(&y);
        if let Some(Rgb(under)) = self.0.get_pixel_mut_checked(x, y).filter(|_| is_seen) {
            for (under, over) in under.iter_mut().zip(color) {
                *under = (f32::from(*under) + (f32::from(over) - f32::from(*under)) * opacity.min(1.0) + 0.5) as u8;
            }
        }
    }

    pub fn fill(&mut self, columns: Range<u32>, rows: Range<u32>, color: Color) {
        for y in rows.start..rows.end.min(self.0.height()) {
            (columns.start..columns.end.min(self.0.width())).for_each(|x| self.0.put_pixel(x, y, Rgb(color)));
        }
    }

    /// A line with round ends.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color, opacity: f32) {
        let reach = width / 2.0 + 0.5;
        let low = (from.min(to) - reach).max(Vec2::ZERO);
        let high = (from.max(to) + reach).min(Vec2::new(self.0.width() as f32, self.0.height() as f32));
        let along = to - from;
        for y in low.y as i64..=high.y as i64 {
            for x in low.x as i64..=high.x as i64 {
                let offset = Vec2::new(x as f32, y as f32) + 0.5 - from;
                let share = (offset.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
                let covered = reach - offset.distance(along * share);
                if covered > 0.0 {
                    self.blend(x, y, color, covered.min(1.0) * opacity);
                }
            }
        }
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, color: Color) {
        self.line(centre, centre, 2.0 * radius, color, 1.0);
    }

    /// Writes from the left end of a baseline, and gives the right end.
    pub fn text(&mut self, start: Vec2, text: &str, size: f32, color: Color) -> Vec2 {
        let font = FONT.as_scaled(size);
        let mut pen = start.round();
        for letter in text.chars() {
            let glyph = font.glyph_id(letter).with_scale_and_position(size, (pen.x, pen.y));
            pen.x += font.h_advance(glyph.id);
            if let Some(outline) = font.outline_glyph(glyph) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, covered| {
                    // Thin strokes look pale when coverage is blended in sRGB.
                    let opacity = covered.powf(0.8);
                    self.blend(corner.x as i64 + i64::from(x), corner.y as i64 + i64::from(y), color, opacity);
                });
            }
        }
        pen
    }

    pub fn paste(&mut self, other: &Self, left: u32, top: u32) {
        self.0.copy_from(&other.0, left, top).expect("the layout has room for every card");
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Level(3), FilterType::Sub);
        self.0
            .write_with_encoder(encoder)
            .map_err(|error| Error::file(format!("the sheet cannot be encoded: {error}")))?;
        Ok(bytes)
    }
}

pub(super) fn text_width(text: &str, size: f32) -> f32 {
    let font = FONT.as_scaled(size);
    text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum()
}

/// A name from a file as it can be drawn in `room` pixels. A letter that the font lacks is spelled as YAML spells it,
/// and a long name loses its middle, since names differ at their ends.
pub(super) fn legible(name: &str, size: f32, room: f32) -> String {
    let spell = |letter: char| match u32::from(letter) {
        _ if FONT.glyph_id(letter).0 != 0 => letter.to_string(),
        code @ ..=0xffff => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    };
    let whole: String = printable(name).chars().map(spell).collect();
    if text_width(&whole, size) <= room {
        return whole;
    }
    let half = (room - text_width("…", size)) / 2.0;
    let fitting = |letters: &mut dyn Iterator<Item = char>| -> Vec<char> {
        let mut used = 0.0;
        let fits = |letter: &char| {
            used += text_width(&letter.to_string(), size);
            used <= half
        };
        letters.take_while(fits).collect()
    };
    let (start, end) = (fitting(&mut whole.chars()), fitting(&mut whole.chars().rev()));
    start.into_iter().chain(['…']).chain(end.into_iter().rev()).collect()
}
