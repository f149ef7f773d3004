//! A body as a few capsules and points, which a converted file keeps in `Root`'s extras for a game to use.
//!
//! `web/contact.js` is the player's twin of [`Capsules::clear_arm`], and a test holds the two together.

use crate::avatar::{PerSlot, Side, Slot};
use crate::scene::{Isometry, Scene};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// What an arm is kept out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Trunk,
    Head,
    LeftThigh,
    RightThigh,
}

impl Obstacle {
    pub const ALL: [Self; 4] = [Self::Trunk, Self::Head, Self::LeftThigh, Self::RightThigh];

    pub fn of(slot: Slot) -> Option<Self> {
        match slot {
            Slot::Hips | Slot::Spine | Slot::Chest | Slot::Neck | Slot::LeftShoulder | Slot::RightShoulder => {
                Some(Self::Trunk)
            }
            Slot::Head => Some(Self::Head),
            Slot::LeftUpperLeg => Some(Self::LeftThigh),
            Slot::RightUpperLeg => Some(Self::RightThigh),
            _ => None,
        }
    }
}

/// In metres, from its slot's joint. A sphere has two equal ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Capsule {
    pub slot: Slot,
    pub from: [f64; 3],
    pub to: [f64; 3],
    pub radius: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Point {
    pub slot: Slot,
    pub at: [f64; 3],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Capsules {
    pub capsules: Vec<Capsule>,
    /// The corners of the soles and of the head, and the fingertips.
    #[serde(default)]
    pub points: Vec<Point>,
}

impl Capsule {
    pub fn ends(&self, worlds: &PerSlot<Isometry>) -> [DVec3; 2] {
        [self.from, self.to].map(|end| worlds[self.slot].transform_point(end.into()))
    }

    /// From the nearest point of its axis to `point`.
    pub fn offset_of(&self, worlds: &PerSlot<Isometry>, point: DVec3) -> DVec3 {
        from_segment(self.ends(worlds), point)
    }
}

fn from_segment([from, to]: [DVec3; 2], point: DVec3) -> DVec3 {
    let (axis, offset) = (to - from, point - from);
    offset - axis * (offset.dot(axis) / axis.length_squared().max(1e-12)).clamp(0.0, 1.0)
}

impl Capsules {
    pub const KEY: &str = "collider";

    /// `None` for a file with no mesh, for one that rigmap 0.1.0 converted, and for lists that an edit has broken.
    pub fn stored(scene: &Scene) -> Option<Self> {
        const FURTHEST_METRES: f64 = 100.0;
        let stored = Self::deserialize(Self::json_in(scene)?).ok()?;
        let is_sound = |Capsule { slot, from, to, radius }: Capsule| {
            let lengths = [DVec3::from(from).length(), DVec3::from(to).length(), radius];
            !slot.is_extra() && lengths.iter().all(|length| (0.0..FURTHEST_METRES).contains(length))
        };
        (!stored.capsules.is_empty() && stored.with_points().all(is_sound)).then_some(stored)
    }

    pub(super) fn json_in(scene: &Scene) -> Option<&serde_json::Value> {
        scene.shared_root()?.extras.as_ref()?.get(Self::KEY)
    }

    /// The middle of a slot's first capsule, in its frame.
    pub fn middle_of(&self, slot: Slot) -> Option<DVec3> {
        self.capsules.iter().find(|it| it.slot == slot).map(|it| DVec3::from(it.from).midpoint(it.to.into()))
    }

    /// The capsule of the trunk, head or thighs whose surface is nearest, and how far outside it the point is.
    pub fn nearest(&self, worlds: &PerSlot<Isometry>, point: DVec3) -> Option<(&Capsule, f64)> {
        let obstacles = self.capsules.iter().filter(|it| Obstacle::of(it.slot).is_some());
        obstacles.map(|it| (it, it.offset_of(worlds, point).length() - it.radius)).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// How high the lowest point on some slots is; infinite if they have none.
    pub fn lowest(&self, worlds: &PerSlot<Isometry>, counts: impl Fn(Slot) -> bool) -> f64 {
        let lows =
            self.with_points().filter(|it| counts(it.slot)).flat_map(|it| it.ends(worlds).map(|end| end.y - it.radius));
        lows.fold(f64::INFINITY, f64::min)
    }

    /// The capsules, and then each point as a capsule with no size.
    fn with_points(&self) -> impl Iterator<Item = Capsule> {
        let points = self.points.iter().map(|&Point { slot, at }| Capsule { slot, from: at, to: at, radius: 0.0 });
        self.capsules.iter().copied().chain(points)
    }

    /// The rotation about the shoulder, in the world, that takes an arm out of the body, and out of the floor at y = 0 if
    /// there is one. It takes a few small steps, so a pose that changes a little gets
    /// nearly the same answer, and nothing need be kept from one frame to the next.
    pub fn clear_arm(&self, side: Side, worlds: &PerSlot<Isometry>, has_floor: bool) -> DQuat {
        const ROUNDS: usize = 8;
        const WIDEST_RADIANS: f64 = 0.17;
        /// How far a push leans outwards, for each metre of its depth.
        const OUTWARDS: f64 = 2.0;

        let (shoulder, mut swing) = (worlds[side.arm()[1]].translation, DQuat::IDENTITY);
        let outwards = worlds[Slot::Chest].rotation * DVec3::new(side.sign(), 0.0, 0.5);
        let obstacles = self.capsules.iter().filter(|it| Obstacle::of(it.slot).is_some());
        let obstacles: Vec<_> = obstacles.map(|it| (it.ends(worlds), it.radius)).collect();
        let arm = self.with_points().filter(|it| side.arm()[1..].contains(&it.slot));
        let probes = arm.flat_map(|it| {
            let [from, to] = it.ends(worlds);
            [from, from.midpoint(to), to].map(|probe| (probe - shoulder, it.radius))
        });
        let probes: Vec<_> = probes.collect();
        for _ in 0..ROUNDS {
            let mut pushes = Pushes::default();
            for (lever, radius) in probes.iter().map(|&(lever, radius)| (swing * lever, radius)) {
                for &(ends, own_radius) in &obstacles {
                    let offset = from_segment(ends, shoulder + lever);
                    let depth = own_radius + radius - offset.length();
                    // The deeper it is, the more it leaves by its own side, so it does not flip as it passes the axis.
                    pushes.add(lever, offset + outwards * depth * OUTWARDS, depth);
                }
                if has_floor {
                    let depth = radius - (shoulder + lever).y;
                    pushes.add(lever, DVec3::Y * lever.length() + outwards.with_y(0.0) * depth, depth);
                }
            }
            let turn = (pushes.torque / (pushes.inertia + 1e-12)).clamp_length_max(WIDEST_RADIANS);
            swing = DQuat::from_scaled_axis(turn) * swing;
        }
        swing
    }
}

/// The mean of the rotations that would each undo one overlap, in which a deeper one counts for more.
#[derive(Default)]
struct Pushes {
    torque: DVec3,
    inertia: f64,
}

impl Pushes {
    /// The end of `lever` is to move `depth` along `way`.
    fn add(&mut self, lever: DVec3, way: DVec3, depth: f64) {
        /// It keeps a push along the arm from becoming a wide turn.
        const DAMPING: f64 = 0.2;
        if depth > 0.0 {
            let torque = lever.cross(way.normalize_or_zero());
            self.torque += torque * depth * depth;
            self.inertia += (torque.length_squared() + DAMPING * lever.length_squared()) * depth;
        }
    }
}
