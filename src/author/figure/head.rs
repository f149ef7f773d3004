//! A figure's head: the skull, the face and the hair. Features are placed on a unit ball, and follow the skull.

use super::colour::Paint;
use super::measures::Measures;
use super::shape::{MeshBuilder, Shape, eased, steps};
use crate::author::face::{Landmarks, Spot};
use crate::avatar::Slot;
use crate::avatar::face::Face;
use glam::{DMat3, DVec3, FloatExt};
use std::f64::consts::{PI, TAU};

/// The hair's thickness at the crown, as a share of the skull's half height.
const HAIR: f64 = 0.12;

struct Skull {
    centre: DVec3,
    radii: DVec3,
    childness: f64,
}

/// A feature is modelled unless the face has a patch for it. Returns where the patches belong.
pub(super) fn add(m: &Measures, face: Option<&Face>, builder: &mut MeshBuilder) -> Landmarks {
    let half_height = m.head / (2.0 + HAIR);
    let radii = DVec3::new(m.head_aspect, 1.0, m.head_aspect.midpoint(0.92)) * half_height;
    let skull = Skull { centre: DVec3::new(0.0, m.chin + half_height, m.head * 0.04), radii, childness: m.childness };
    let rows: Vec<_> = steps(20).collect();
    builder.add(
        Paint::Skin,
        Slot::Head,
        &Shape::rings(&rows, 32, |row, angle| skull.at(direction(row * PI, angle), 0.0)),
    );
    builder.add(Paint::Hair, Slot::Head, &skull.hair());
    let [eyes, brows, mouth] =
        face.map_or([false; 3], |face| [face.eyes, face.brows, face.mouth].map(|it| it.is_shown));
    if !eyes {
        skull.add_eyes(builder);
    }
    if !brows {
        let (x, y, size) = skull.eye();
        let brow = skull.line((x, y + size * 1.25 + 0.14), 0.1, -0.03, skull.by_age(0.024, 0.017));
        builder.add_pair(Paint::Hair, Slot::Head, &brow);
    }
    if !mouth {
        let smile = skull.line((0.0, skull.mouth_level()), skull.by_age(0.22, 0.17), 0.09, 0.021);
        builder.add(Paint::Eyes, Slot::Head, &smile);
    }
    skull.add_features(builder);
    skull.landmarks(m.joint(Slot::Head))
}

/// `down` from the top, and `round` from the front towards the left.
fn direction(down: f64, round: f64) -> DVec3 {
    DVec3::new(down.sin() * round.sin(), down.cos(), down.sin() * round.cos())
}

/// The direction that is seen at this place from the front.
fn frontal(x: f64, y: f64) -> DVec3 {
    DVec3::new(x, y, (1.0 - x * x - y * y).sqrt())
}

impl Skull {
    fn by_age(&self, adult: f64, child: f64) -> f64 {
        adult.lerp(child, self.childness)
    }

    /// A point `lift` radii above the skin. The skull is a little squarer than a ball, and a child's has full cheeks.
    fn at(&self, direction: DVec3, lift: f64) -> DVec3 {
        const SQUARENESS: f64 = 2.25;
        let unit = direction / direction.abs().powf(SQUARENESS).element_sum().powf(SQUARENESS.recip());
        let width = 1.0 + unit.y * self.by_age(0.06, -0.05);
        self.centre + unit * DVec3::new(width, 1.0, 1.0) * self.radii * (1.0 + lift)
    }

    /// An oval that lies on the skin, with its width, height and depth in radii of the skull.
    fn spot(&self, direction: DVec3, lift: f64, size: DVec3) -> Shape {
        let across = DVec3::Y.cross(direction).normalize();
        let half_axes = DMat3::from_cols(across * size.x, direction.cross(across) * size.y, direction * size.z);
        Shape::ball(direction, half_axes, 14).bent(|point| self.at(point.normalize(), point.length() - 1.0 + lift))
    }

    /// A line on the face through a middle point, whose ends rise by `curl`.
    fn line(&self, (x, y): (f64, f64), half_width: f64, curl: f64, radius: f64) -> Shape {
        Shape::cord(radius * self.radii.y, |share| {
            let along = 2.0 * share - 1.0;
            self.at(frontal(x + along * half_width, y + curl * along * along), 0.0)
        })
    }

    fn eye_level(&self) -> f64 {
        self.by_age(-0.02, -0.2)
    }

    fn mouth_level(&self) -> f64 {
        self.by_age(-0.52, -0.55)
    }

    fn landmarks(&self, joint: DVec3) -> Landmarks {
        let eye = self.at(frontal(self.by_age(0.35, 0.4), self.eye_level() + 0.02), 0.0) - joint;
        let mouth = self.at(frontal(0.0, self.mouth_level() + 0.04), 0.0) - joint;
        let (size, apart) = (self.by_age(0.52, 0.6) * self.radii.y, 2.0 * eye.x);
        Landmarks {
            width: 2.0 * self.radii.x,
            front: eye.z,
            eyes: Spot { at: [0.0, eye.y], apart, size },
            brows: Spot { at: [0.0, eye.y + 0.48 * size], apart, size },
            mouth: Spot { at: [0.0, mouth.y], apart: 0.0, size: self.by_age(0.8, 0.7) * self.radii.y },
        }
    }

    /// The left one's place and size. A child's are larger, lower and further apart.
    fn eye(&self) -> (f64, f64, f64) {
        (self.by_age(0.35, 0.42), self.eye_level(), self.by_age(0.095, 0.13))
    }

    fn add_eyes(&self, builder: &mut MeshBuilder) {
        let (x, y, size) = self.eye();
        let eye = self.spot(frontal(x, y), 0.0, DVec3::new(size, size * 1.25, 0.035));
        builder.add_pair(Paint::Eyes, Slot::Head, &eye);
        // Both catch one light, so they are not mirror images.
        for x in [x, -x] {
            let glint = frontal(x + size * 0.28, y + size * 0.45);
            builder.add(
                Paint::White,
                Slot::Head,
                &self.spot(glint, 0.028, DVec3::new(size * 0.33, size * 0.33, 0.012)),
            );
        }
    }

    fn add_features(&self, builder: &mut MeshBuilder) {
        let eyes = self.eye_level();
        let nose = DVec3::new(1.1, 0.9, 1.0) * self.by_age(0.1, 0.065);
        builder.add(Paint::Skin, Slot::Head, &self.spot(frontal(0.0, eyes - self.by_age(0.2, 0.13)), 0.0, nose));
        let cheek = frontal(self.by_age(0.55, 0.6), eyes - self.by_age(0.28, 0.25));
        let blush = DVec3::new(1.0, 0.7, 0.1) * self.by_age(0.11, 0.14);
        builder.add_pair(Paint::Cheeks, Slot::Head, &self.spot(cheek, 0.0, blush));
        let ear = self.at(DVec3::new(1.0, eyes - 0.08, 0.0).normalize(), 0.01);
        builder.add_pair(
            Paint::Skin,
            Slot::Head,
            &Shape::ball(ear, DMat3::from_diagonal(DVec3::new(0.14, 0.19, 0.09) * self.radii.y), 12),
        );
    }

    /// A cap with a parted fringe, whose edge rolls in under the skin.
    fn hair(&self) -> Shape {
        let edge = [(0.955, 0.8), (0.99, 0.45), (1.0, -0.15), (0.9, -4.0)];
        let cap = steps(13).map(|share| (share * 0.89, 1.0));
        let rows: Vec<_> = cap.chain(edge).chain([(0.0, -4.0)]).collect();
        Shape::rings(&rows, 60, |&(share, thickness), round| {
            let down = share * self.hairline(round).to_radians();
            self.at(direction(down, round), HAIR * thickness * (1.0 - 0.12 * down))
        })
    }

    /// Degrees from the top of the head.
    fn hairline(&self, round: f64) -> f64 {
        let from_front = if round > PI { round - TAU } else { round }.to_degrees();
        let (brow, ear) = (self.by_age(60.0, 69.0), self.by_age(84.0, 93.0));
        let parting = [(-48.0, brow + 5.0), (-30.0, brow + 2.0), (30.0, brow - 15.0), (48.0, brow + 5.0)];
        let side =
            [(48.0, brow + 5.0), (72.0, ear + 9.0), (90.0, ear), (102.0, ear + 6.0), (132.0, 128.0), (180.0, 134.0)];
        if from_front.abs() < 48.0 { eased(&parting, from_front) } else { eased(&side, from_front.abs()) }
    }
}
