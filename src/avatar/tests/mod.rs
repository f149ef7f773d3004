//! Mapping and validation, on rigs built in code.

mod chips;
mod guesses;

use super::{Slot, Status};
use crate::testing::*;
use crate::{Model, Options, WarningKind};
use glam::DVec3;

fn bone(model: &Model, slot: Slot) -> &str {
    model.report.chip(slot).and_then(|chip| chip.bone.as_deref()).unwrap_or("-")
}

/// The bones of the trunk and the left limbs, in the slots' order.
fn left_half(model: &Model) -> String {
    let slots = Slot::core().iter().filter(|slot| !slot.name().starts_with("Right"));
    slots.map(|&slot| bone(model, slot)).collect::<Vec<_>>().join(" ")
}
