//! Where the features belong on a head: from its eye and jaw bones, its nose and its outline.

use super::front::{Front, triangles};
use crate::avatar::Slot;
use crate::avatar::face::{Face, Feature};
use crate::body::Body;
use crate::scene::quantile;
use glam::{DVec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// Lengths are in metres, and places are from the head's joint.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Landmarks {
    /// Of the face, across the cheeks.
    pub width: f64,
    /// The surface's depth at the eyes.
    pub front: f64,
    pub eyes: Spot,
    pub brows: Spot,
    pub mouth: Spot,
}

/// One square patch, or a pair of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    /// X and Y of its middle.
    pub at: [f64; 2],
    /// Between the middles of a pair.
    pub apart: f64,
    pub size: f64,
}

/// A head that is higher than this many widths of its face has a hat, horns or high hair.
const HIGHEST_HEAD: f64 = 1.7;
/// In widths of the face: a nose stands out this far from the cheeks, and from what is above and below it. A ball's
/// curve gives half as much.
const FLATTEST_NOSE: f64 = 0.03;
/// In widths of the face.
const NARROWEST_BRIM: f64 = 0.12;
/// A brim sits about this far up the head.
const BROW_LEVEL: f64 = 0.72;
/// In widths of the face, on most people and toys.
const EYES_APART: f64 = 0.44;
/// Eye bones that are closer are an auto-rigger's template, and not this head's.
const CLOSEST_EYES: f64 = 0.25;

impl Landmarks {
    /// `None` if no mesh follows the head or the neck.
    pub fn measure(body: &Body) -> Option<Self> {
        // An auto-rigger may give most of a head to the neck.
        let (span, joint) = (body.head_span(), body.rest(Slot::Head));
        let head = triangles(body, if span.is_some() { &[Slot::Head] } else { &[Slot::Head, Slot::Neck] });
        let top = || head.iter().flatten().map(|corner| corner.position().y).reduce(f64::max).filter(|&y| y > joint.y);
        let (chin, crown) = span.or_else(|| Some((joint.y, top()?)))?;
        let height = crown - chin;
        let eye_bones = [Slot::LeftEye, Slot::RightEye].map(|eye| body.is_mapped(eye).then(|| body.rest(eye).xy()));
        let view = Front::new(&head, DVec2::new(joint.x, chin.midpoint(crown)), 2.0 * height, 201);
        let width_for = |height: f64| {
            let widths =
                view.steps(chin + 0.2 * height, chin + 0.45 * height).filter_map(|y| width_at(&view, joint.x, y));
            quantile(widths, 0.5).filter(|&width| width > 0.0)
        };
        let rough = width_for(height)?;
        // A tuft or a plume is narrow.
        let is_wide = |&y: &f64| [-0.15, 0.15].iter().all(|side| view.z(joint.x + side * rough, y).is_some());
        let height = view.steps(chin.midpoint(crown), crown).rfind(is_wide).map_or(height, |y| y - chin);
        let under_brim = brim(&view, joint.x, (chin, height), rough).map_or(height, |y| (y - chin) / BROW_LEVEL);
        let height = height.min(HIGHEST_HEAD * rough).min(under_brim);
        let width = width_for(height)?;
        let (eye_level, mouth_level) = match nose(&view, joint.x, (chin, height), width) {
            Some((nose, bridge)) => {
                let above = (0.55 * (nose - chin)).min(bridge - nose + 0.04 * width).clamp(0.1 * width, 0.3 * width);
                ((nose + above).min(chin + BROW_LEVEL * height), nose - (0.42 * (nose - chin)).min(0.28 * width))
            }
            None => (chin + 0.5 * height, chin + 0.24 * height),
        };
        let (eyes, apart) = match eye_bones {
            [Some(left), Some(right)] if left.x - right.x > CLOSEST_EYES * width && view.at(left).is_some() => {
                (left.midpoint(right), left.x - right.x)
            }
            _ => (DVec2::new(joint.x, eye_level), EYES_APART * width),
        };
        let mouth = lips(body, &view, eyes, chin).unwrap_or(mouth_level.min(eyes.y - 0.15 * width));
        let depths = view.steps(eyes.x - apart / 2.0, eyes.x + apart / 2.0).filter_map(|x| view.z(x, eyes.y));
        let spot = |y: f64, apart, size| Spot { at: [eyes.x - joint.x, y - joint.y], apart, size };
        let size = (0.3 * width).min(apart);
        Some(Self {
            width,
            front: quantile(depths, 0.5).map_or(0.0, |z| z - joint.z),
            eyes: spot(eyes.y, apart, size),
            brows: spot(eyes.y + 0.5 * size, apart, 1.1 * size),
            mouth: spot(mouth, 0.0, 0.42 * width),
        })
    }

    /// With a person's changes. The brows go where the eyes do, and then by their own.
    pub fn changed_by(self, face: &Face) -> Self {
        let change = |spot: Spot, feature: Feature| Spot {
            at: (DVec2::from(spot.at) + feature.shift * self.width).into(),
            apart: spot.apart * feature.apart,
            size: spot.size * feature.size,
        };
        let rise = DVec2::Y * (self.brows.at[1] - self.eyes.at[1]) * (face.eyes.size - 1.0) / self.width;
        let brows = change(self.brows, Feature { shift: face.eyes.shift + rise, ..face.eyes });
        Self {
            eyes: change(self.eyes, face.eyes),
            brows: change(brows, face.brows),
            mouth: change(self.mouth, face.mouth),
            ..self
        }
    }

    /// With every length changed.
    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        let spot = |it: Spot| Spot { at: it.at.map(&change), apart: change(it.apart), size: change(it.size) };
        let Self { width, front, eyes, brows, mouth } = self;
        Self { width: change(width), front: change(front), eyes: spot(eyes), brows: spot(brows), mouth: spot(mouth) }
    }
}

/// The face ends where it has fallen back as far as it is from the middle, which leaves out ears and most hair.
fn width_at(view: &Front, middle: f64, y: f64) -> Option<f64> {
    let reach = |sign: f64, is_face: &dyn Fn(f64, f64) -> bool| {
        let is_on = |&out: &f64| view.z(middle + sign * out, y).is_some_and(|z| is_face(out, z));
        view.steps(0.0, f64::INFINITY).take_while(is_on).last()
    };
    let outline = reach(1.0, &|_, _| true)?.min(reach(-1.0, &|_, _| true)?);
    // The middle itself may be on a nose.
    let cheeks =
        quantile(view.steps(middle - outline / 2.0, middle + outline / 2.0).filter_map(|x| view.z(x, y)), 0.4)?;
    let is_face = |out: f64, z: f64| out < outline / 4.0 || cheeks - z < out;
    Some(reach(1.0, &is_face)? + reach(-1.0, &is_face)? + view.step)
}

/// The lowest height at which a hat or a visor juts out over both cheeks.
fn brim(view: &Front, middle: f64, (chin, height): (f64, f64), width: f64) -> Option<f64> {
    let juts = |x: f64, y: f64| Some(view.z(x, y + 0.04 * width)? - view.z(x, y)? > NARROWEST_BRIM * width);
    let is_brim = |&y: &f64| [-0.2, 0.2].iter().all(|side| juts(middle + side * width, y) == Some(true));
    view.steps(chin + (0.3 * height).min(0.6 * width), chin + height).find(is_brim)
}

/// The heights of its tip, and of the place above that where it has sunk into the face.
fn nose(view: &Front, middle: f64, (chin, height): (f64, f64), width: f64) -> Option<(f64, f64)> {
    let stands_out = |y: f64| {
        let z = |x: f64, up: f64| view.z(middle + x * width, y + up * width);
        let (across, below, above) = (z(-0.2, 0.0)?.midpoint(z(0.2, 0.0)?), z(0.0, -0.15)?, z(0.0, 0.15)?);
        // A round chin's curve looks stronger where it is seen aslant.
        let slant = ((above - below) / (0.3 * width)).hypot(1.0);
        Some(((z(0.0, 0.0)? - across.max(below.midpoint(above))) / slant, y))
    };
    let best = view.steps(chin + 0.18 * height, chin + 0.55 * height).filter_map(stands_out);
    best.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > FLATTEST_NOSE * width).map(|(_, tip)| {
        let ridge = |y: f64| {
            Some(view.z(middle, y)? - view.z(middle - 0.12 * width, y)?.midpoint(view.z(middle + 0.12 * width, y)?))
        };
        (
            tip,
            view.steps(tip, chin + height)
                .find(|&y| ridge(y) < ridge(tip).map(|most| most / 3.0))
                .unwrap_or(chin + height),
        )
    })
}

/// The top of what the jaw's bone moves, on the middle line.
fn lips(body: &Body, view: &Front, eyes: DVec2, chin: f64) -> Option<f64> {
    let is_jaw = |&y: &f64| {
        let weights = view.at(eyes.with_y(y)).into_iter().flat_map(|hit| hit.weights());
        weights.filter(|&(node, _)| body.slot_over(node) == Some(Slot::Jaw)).map(|it| it.1).sum::<f64>() > 0.5
    };
    view.steps(chin, eyes.y).rfind(is_jaw).filter(|&y| y > chin + 0.15 * (eyes.y - chin))
}
