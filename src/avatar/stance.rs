//! Which way a mapped body is turned, from its joints' places alone.

use super::{BoneMap, Bones, PerSlot, Side, Slot};
use crate::scene::NodeId;
use glam::DVec3;

/// A body in one pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stance {
    /// From between the feet to the head, of unit length.
    pub up: DVec3,
    /// Across the hips and shoulders, of unit length.
    pub left: DVec3,
    /// From between the feet to the head.
    pub length: f64,
}

impl Stance {
    /// `None` if too few slots are mapped to tell.
    pub fn of(map: &BoneMap, at: impl Fn(NodeId) -> DVec3) -> Option<Self> {
        Self::from_places(&PerSlot::from_fn(|slot| map[slot].map(&at)))
    }

    pub fn from_places(at: &PerSlot<Option<DVec3>>) -> Option<Self> {
        let shoulders = || Some(at[Slot::LeftUpperArm]?.midpoint(at[Slot::RightUpperArm]?));
        let top = at.first([Slot::Head, Slot::Neck]).or_else(shoulders).or(at.first(Slot::TRUNK.into_iter().rev()))?;
        let bottom = Self::feet(at).or(at.first(Slot::TRUNK))?;
        let across = |slots: &[Slot]| slots.iter().find_map(|&slot| Some(at[slot]? - at[slot.mirrored()]?));
        let left: DVec3 = [across(&Side::Left.leg()), across(&Side::Left.arm()[1..])].into_iter().flatten().sum();
        Some(Self { up: (top - bottom).try_normalize()?, left: left.try_normalize()?, length: top.distance(bottom) })
    }

    /// As [`Self::of`], in the pose that `Bones` has, and down to the end of a leg that has no foot.
    pub fn bound(bones: &Bones, map: &BoneMap) -> Option<Self> {
        let mut at = PerSlot::from_fn(|slot| map[slot].map(|bone| bones.at[bone.0]));
        for side in Side::BOTH {
            at[side.leg()[2]] = at[side.leg()[2]].or_else(|| Some(bones.leg_end(map, side)?.1));
        }
        Self::from_places(&at)
    }

    /// Between the ankles, or the lowest joints that the legs have.
    fn feet(at: &PerSlot<Option<DVec3>>) -> Option<DVec3> {
        let [left, right] = Side::BOTH.map(|side| at.first(side.leg()[..3].iter().rev().copied()));
        Some((left.or(right)? + right.or(left)?) / 2.0)
    }

    pub fn forward(&self) -> DVec3 {
        self.left.cross(self.up).normalize_or_zero()
    }
}
