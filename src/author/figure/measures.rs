//! A figure's sizes in metres, and where its joints are.

use super::Figure;
use crate::avatar::{PerSlot, Side, Slot};
use glam::{DVec3, FloatExt};

/// Heights are above the floor, and widths are from the middle.
pub(super) struct Measures {
    pub childness: f64,
    pub tummy: f64,
    /// The head's height, with its hair.
    pub head: f64,
    pub head_aspect: f64,
    pub chin: f64,
    /// The top of the trunk.
    pub collar: f64,
    pub crotch: f64,
    pub hips_width: f64,
    pub chest_width: f64,
    pub neck_radius: f64,
    /// At the shoulder.
    pub arm_radius: f64,
    pub thigh_radius: f64,
    /// From the shoulder to the wrist.
    pub arm: f64,
    pub hand: f64,
    pub foot: f64,
    pub ankle: f64,
}

impl Measures {
    pub fn of(figure: &Figure) -> Self {
        let childness = figure.childness();
        let by_age = |adult: f64, child: f64| adult.lerp(child, childness);
        let head = figure.height / figure.heads_tall;
        let chin = figure.height - head;
        let collar = chin - head * figure.neck.unwrap_or(by_age(0.13, 0.02));
        // Legs catch up early: 0.50 at 3.2 heads, and nearly an adult's at 4.6.
        let crotch = collar * figure.legs.unwrap_or(0.56 - 0.14 * childness.powi(3));
        // Widths go by the head as much as by the body, so that a big head has something to stand on.
        let unit = (head * collar).sqrt().min(collar * 0.9);
        let thick = unit * figure.girth;
        let trunk = collar - crotch;
        Self {
            childness,
            tummy: figure.tummy.unwrap_or(by_age(0.0, 0.6)),
            head,
            head_aspect: figure.head_aspect.unwrap_or(by_age(0.88, 1.02)),
            chin,
            collar,
            crotch,
            hips_width: thick * 0.245,
            chest_width: thick * by_age(0.245, 0.235) * figure.shoulders,
            neck_radius: (unit * figure.girth.sqrt() * by_age(0.085, 0.12)).min(head * 0.2),
            arm_radius: (thick * by_age(0.08, 0.09)).min(trunk * 0.16),
            thigh_radius: (thick * 0.126).min(trunk * 0.22),
            arm: collar * by_age(0.335, 0.36) * figure.reach,
            hand: unit * by_age(0.23, 0.215),
            foot: unit * by_age(0.40, 0.35),
            ankle: (unit * 0.115).min(crotch * 0.25),
        }
    }

    /// The height that is this share of the way from the crotch to the collar.
    pub fn level(&self, share: f64) -> f64 {
        self.crotch.lerp(self.collar, share)
    }

    pub fn joints(&self) -> PerSlot<Option<DVec3>> {
        let mut places = PerSlot::default();
        Slot::core().iter().for_each(|&slot| places[slot] = Some(self.joint(slot)));
        places
    }

    /// One of the 21.
    pub fn joint(&self, slot: Slot) -> DVec3 {
        if slot.side() == Some(Side::Right) {
            return self.joint(slot.mirrored()) * DVec3::new(-1.0, 1.0, 1.0);
        }
        let shoulder = DVec3::new(self.chest_width + self.arm_radius * 0.55, self.collar - self.arm_radius * 1.7, 0.0);
        let hip = DVec3::new(self.hips_width * 0.5, self.crotch + self.thigh_radius * 0.8, 0.0);
        match slot {
            Slot::Hips => DVec3::Y * (hip.y + self.thigh_radius * 0.4),
            Slot::Spine => DVec3::Y * self.level(0.38),
            Slot::Chest => DVec3::Y * self.level(0.6),
            Slot::Neck => DVec3::Y * self.level(0.96),
            Slot::LeftShoulder => shoulder.with_x(shoulder.x * 0.25),
            Slot::LeftUpperArm => shoulder,
            Slot::LeftLowerArm => shoulder + DVec3::X * self.arm * 0.52,
            Slot::LeftHand => shoulder + DVec3::X * self.arm,
            Slot::LeftUpperLeg => hip,
            Slot::LeftLowerLeg => hip.with_y(hip.y.midpoint(self.ankle)),
            Slot::LeftFoot => hip.with_y(self.ankle),
            Slot::LeftToes => DVec3::new(hip.x, self.ankle * 0.25, self.foot * 0.48),
            _ => DVec3::Y * (self.chin + self.head * 0.14),
        }
    }
}
