//! The stance of a body with `legs: bent`, kept in `Root`'s extras so that the converted file takes clips as its source
//! does.

use super::character::Character;
use super::survey::Survey;
use crate::avatar::{Side, Slot};
use crate::scene::{Scene, polar, rounded};
use glam::DVec3;
use serde_json::json;

const KEY: &str = "bent_legs";

/// How far the thighs, the shins and the feet are each turned about X in their parents, in degrees.
pub(crate) type Bends = [f64; 3];

/// The bends that the body was bound with, as the mean of its two legs.
pub(crate) fn as_bound(survey: &Survey) -> Bends {
    let bend = |slot: Slot| {
        let [own, parent] =
            [slot, slot.parent()?].map(|slot| Some(polar(survey.joints[slot]?.stored_from_joint.matrix3)));
        let down = parent?.inverse() * own? * DVec3::NEG_Y;
        Some((-down.z).atan2(-down.y).to_degrees())
    };
    [0, 1, 2].map(|joint| rounded(Side::BOTH.iter().filter_map(|side| bend(side.leg()[joint])).sum::<f64>() / 2.0, 2))
}

/// `None` for any file but a converted one with bent legs.
pub(crate) fn stored(scene: &Scene) -> Option<Bends> {
    serde_json::from_value(scene.shared_root()?.extras.as_ref()?.get(KEY)?.clone()).ok()
}

pub(crate) fn store(scene: &mut Scene, bends: Option<Bends>) {
    scene.nodes[Character::ROOT.0].set_extra(KEY, bends.map(|bends| json!(bends)));
}
