//! The one picture of all eyes, brows and mouths: where each cell is, and drawing them.
//!
//! A cell is drawn from -1 to 1 with +Y up. An eye or a brow is the character's left one, so +X is towards its ear.

use crate::avatar::face::{Atlas, BROWS, EYES, MOUTHS};
use crate::yaml::rgb;
use glam::{DVec2, Vec2, Vec3, vec2};
use std::sync::{Arc, LazyLock};

/// Across and down.
pub(super) const CELLS: usize = 4;
const CELL_TEXELS: usize = 128;

const INK: u32 = 0x2a1a17;
const IRIS: u32 = 0x4a2c1e;
const WHITE: u32 = 0xffffff;
const THROAT: u32 = 0x5c1f24;
const TONGUE: u32 = 0xe2707a;

/// The top left corners, in UV, of the cells of the eyes, the brows and the mouth, by their names.
pub(super) fn corners(has_lashes: bool) -> [Vec<(&'static str, DVec2)>; 3] {
    let corner = |index: usize| DVec2::new((index % CELLS) as f64, (index / CELLS) as f64) / CELLS as f64;
    let eyes = if has_lashes { [4, 5, 6] } else { [0, 1, 2] };
    [(&EYES[..], &eyes[..]), (&BROWS, &[8, 9, 10, 11]), (&MOUTHS, &[3, 7, 12, 13, 14, 15])]
        .map(|(names, cells)| names.iter().copied().zip(cells.iter().copied().map(corner)).collect())
}

/// The PNG file of rigmap's own atlas.
pub(crate) fn drawn_atlas() -> &'static [u8] {
    &DRAWN
}

/// The bytes of the user's own atlas, or else of rigmap's.
pub(super) fn png(own: Option<&Atlas>) -> Arc<Vec<u8>> {
    own.map_or_else(|| DRAWN.clone(), |own| own.bytes.clone())
}

static DRAWN: LazyLock<Arc<Vec<u8>>> = LazyLock::new(|| {
    const SIDE: usize = CELLS * CELL_TEXELS;
    let mut texels = vec![[0; 4]; SIDE * SIDE];
    let (plain, [lashed, ..]) = (corners(false), corners(true));
    for (feature, cells) in plain.into_iter().chain([lashed]).enumerate() {
        for (name, corner) in cells {
            let [left, top] = (corner * SIDE as f64).to_array().map(|texel| texel as usize);
            for (x, y) in (0..CELL_TEXELS).flat_map(|y| (0..CELL_TEXELS).map(move |x| (x, y))) {
                let at = ((vec2(x as f32, y as f32) + 0.5) * 2.0 / CELL_TEXELS as f32 - 1.0) * vec2(1.0, -1.0);
                texels[(top + y) * SIDE + left + x] = match feature {
                    1 => brow(at, name),
                    2 => mouth(at, name),
                    _ => eye(at, name, feature == 3),
                }
                .bytes();
            }
        }
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, SIDE as u32, SIDE as u32);
    encoder.set_color(png::ColorType::Rgba);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(texels.as_flattened()));
    written.expect("the texels fill the picture, and memory takes any bytes");
    Arc::new(bytes)
});

/// One texel, painted over by shapes. Each shape is a distance from its edge, which is negative inside.
struct Texel {
    colour: Vec3,
    alpha: f32,
}

impl Texel {
    /// The outermost shape. A clear texel has its colour too, so that smoothing leaves no fringe.
    fn new(distance: f32, colour: u32) -> Self {
        Self {
            colour: rgb(colour).map(f32::from).into(),
            alpha: (0.5 - distance * CELL_TEXELS as f32 / 2.0).clamp(0.0, 1.0),
        }
    }

    fn paint(self, distance: f32, colour: u32) -> Self {
        let over = Self::new(distance, colour);
        Self { colour: self.colour.lerp(over.colour, over.alpha), alpha: self.alpha.max(over.alpha) }
    }

    fn bytes(self) -> [u8; 4] {
        self.colour.extend(self.alpha * 255.0).round().to_array().map(|level| level as u8)
    }
}

fn oval(at: Vec2, centre: [f32; 2], radii: [f32; 2]) -> f32 {
    let unit = (at - Vec2::from(centre)) / Vec2::from(radii);
    (unit.length() - 1.0) / (unit.normalize_or(Vec2::X) / Vec2::from(radii)).length()
}

/// A parabola through three evenly spaced heights.
#[derive(Clone, Copy)]
struct Curve {
    half_width: f32,
    heights: [f32; 3],
}

impl Curve {
    /// Its height and its slope.
    fn at(self, x: f32) -> (f32, f32) {
        let ([left, middle, right], along) = (self.heights, x / self.half_width);
        let (tilt, bow) = ((right - left) / 2.0, left.midpoint(right) - middle);
        (middle + (tilt + bow * along) * along, (tilt + 2.0 * bow * along) / self.half_width)
    }

    /// The shape of all that is under it.
    fn under(self, at: Vec2) -> f32 {
        let (height, slope) = self.at(at.x);
        (at.y - height) / slope.hypot(1.0)
    }

    fn stroke(self, at: Vec2, radius: f32) -> f32 {
        let towards = |x: f32| {
            let (height, slope) = self.at(x);
            (x + (at - vec2(x, height)).dot(vec2(1.0, slope)) / (1.0 + slope * slope))
                .clamp(-self.half_width, self.half_width)
        };
        let nearest = towards(towards(at.x.clamp(-self.half_width, self.half_width)));
        at.distance(vec2(nearest, self.at(nearest).0)) - radius
    }
}

fn curve(half_width: f32, heights: [f32; 3]) -> Curve {
    Curve { half_width, heights }
}

/// A stroke that thins towards its tip.
fn lash(at: Vec2, root: Vec2, reach: Vec2) -> f32 {
    let along = ((at - root).dot(reach) / reach.length_squared()).clamp(0.0, 1.0);
    at.distance(root + reach * along) - 0.065 + 0.04 * along
}

/// It stays within 0.75 of the middle, so that a look can slide it without showing the next cell.
fn eye(at: Vec2, name: &str, has_lashes: bool) -> Texel {
    let roots = match name {
        "open" => [[0.38, 0.3, 0.3, 0.14], [0.24, 0.47, 0.22, 0.23]],
        "half" => [[0.46, 0.1, 0.24, 0.1], [0.32, 0.16, 0.2, 0.2]],
        _ => [[0.42, -0.1, 0.26, -0.1], [0.26, -0.2, 0.2, -0.2]],
    };
    let lashes = roots.iter().filter(|_| has_lashes).map(|&[x, y, u, v]| lash(at, vec2(x, y), vec2(u, v)));
    let lashes = lashes.fold(f32::INFINITY, f32::min);
    if name == "closed" {
        return Texel::new(curve(0.46, [-0.06, -0.26, -0.06]).stroke(at, 0.075).min(lashes), INK);
    }
    let lid = (name == "half").then_some(curve(0.47, [0.1, 0.19, 0.1]));
    let under_lid = |distance: f32| lid.map_or(distance, |lid| distance.max(lid.under(at)));
    let white = under_lid(oval(at, [0.0, -0.035], [0.455, 0.54]));
    let on_white = |distance: f32| distance.max(white);
    Texel::new(under_lid(oval(at, [0.0, 0.0], [0.5, 0.6])).min(lashes), INK)
        .paint(white, WHITE)
        .paint(on_white(oval(at, [-0.035, 0.02], [0.365, 0.48])), IRIS)
        .paint(on_white(oval(at, [-0.035, 0.06], [0.27, 0.35])), INK)
        .paint(on_white(oval(at, [-0.02, if lid.is_some() { -0.02 } else { 0.24 }], [0.115, 0.115])), WHITE)
        .paint(lid.map_or(f32::INFINITY, |lid| lid.stroke(at, 0.07)), INK)
}

/// It is white, and its material gives it a colour.
fn brow(at: Vec2, name: &str) -> Texel {
    let heights = match name {
        "level" => [-0.02, 0.1, -0.06],
        "raised" => [0.14, 0.34, 0.1],
        "sad" => [0.26, 0.0, -0.14],
        _ => [-0.46, -0.18, -0.02],
    };
    Texel::new(curve(0.48, heights).stroke(at, 0.09 - 0.035 * at.x.clamp(-0.5, 0.5)), WHITE)
}

fn mouth(at: Vec2, name: &str) -> Texel {
    const LIP: f32 = 0.055;
    let between = |upper: Curve, lower: Curve| upper.under(at).max(-lower.under(at)).max(at.x.abs() - upper.half_width);
    let (hole, teeth, tongue) = match name {
        "rest" => return Texel::new(curve(0.5, [0.12, -0.1, 0.12]).stroke(at, LIP), INK),
        "frown" => return Texel::new(curve(0.38, [-0.14, 0.04, -0.14]).stroke(at, LIP), INK),
        "smile" => (between(curve(0.56, [0.2, 0.13, 0.2]), curve(0.56, [0.2, -0.42, 0.2])), 0.02, -0.2),
        "open" => (oval(at, [0.0, -0.1], [0.36, 0.33]).max(at.y - 0.17), 0.07, -0.2),
        "round" => (oval(at, [0.0, -0.08], [0.19, 0.25]), 1.0, -0.2),
        _ => (between(curve(0.5, [0.05, 0.11, 0.05]), curve(0.5, [0.05, -0.2, 0.05])), -0.03, -1.0),
    };
    Texel::new(hole - LIP, INK)
        .paint(hole, THROAT)
        .paint(hole.max(teeth - at.y), WHITE)
        .paint(hole.max(oval(at, [0.0, tongue - 0.22], [0.28, 0.22])), TONGUE)
}
