//! An avatar's offsets, kept in `Root`'s extras so that the converted file takes clips as its source does.

use super::character::Character;
use crate::avatar::{PerSlot, Slot};
use crate::scene::Scene;
use glam::DVec3;
use serde_json::{Map, json};

const KEY: &str = "offsets";

/// Zero for any file but a converted one.
pub(crate) fn stored(scene: &Scene) -> PerSlot<DVec3> {
    let all = scene.shared_root().and_then(|root| root.extras.as_ref()?.get(KEY));
    let degrees = |slot: Slot| serde_json::from_value::<[f64; 3]>(all?.get(slot.name())?.clone()).ok();
    PerSlot::from_fn(|slot| degrees(slot).map_or(DVec3::ZERO, DVec3::from))
}

/// Each slot gets the avatar's offset, or with none the stored one.
pub(crate) fn set(character: &mut Character, given: &PerSlot<Option<DVec3>>, stored: &PerSlot<DVec3>) {
    let offsets = overlaid(given, stored);
    store(&mut character.scene, &offsets);
    character.offsets = offsets;
}

/// The same for a scene that keeps its skeleton, if that is the shared one.
pub(crate) fn update(scene: &mut Scene, given: &PerSlot<Option<DVec3>>) {
    if scene.shared_root().is_some() && given.set().next().is_some() {
        let stored = &stored(scene);
        store(scene, &overlaid(given, stored));
    }
}

fn overlaid(given: &PerSlot<Option<DVec3>>, stored: &PerSlot<DVec3>) -> PerSlot<DVec3> {
    PerSlot::from_fn(|slot| given[slot].unwrap_or(stored[slot]))
}

fn store(scene: &mut Scene, offsets: &PerSlot<DVec3>) {
    let turned = Slot::all().filter(|&slot| offsets[slot] != DVec3::ZERO);
    let listed: Map<_, _> = turned.map(|slot| (slot.name().into(), json!(offsets[slot].to_array()))).collect();
    scene.nodes[Character::ROOT.0].set_extra(KEY, (!listed.is_empty()).then(|| listed.into()));
}
