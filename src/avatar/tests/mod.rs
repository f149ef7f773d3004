//! Mapping and validation, on rigs built in code.

mod bodies;
mod chips;
mod edits;
mod families;
mod guesses;
mod limbs;

use super::{Slot, Status};
use crate::testing::*;
use crate::{Model, Options, RigVerdict, WarningKind};
use glam::DVec3;

fn bone(model: &Model, slot: Slot) -> &str {
    model.report.chip(slot).and_then(|chip| chip.bone.as_deref()).unwrap_or("-")
}

/// The bones of the trunk and the left limbs, in the slots' order.
fn left_half(model: &Model) -> String {
    let slots = Slot::core().iter().filter(|slot| !slot.name().starts_with("Right"));
    slots.map(|&slot| bone(model, slot)).collect::<Vec<_>>().join(" ")
}

const PLAIN: &str = "Hips Spine Spine1 Spine2 Neck Head Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase";

/// [`Rig::human`] under other names, given in the order of [`PLAIN`], with `#` for `L` or `R`.
fn named(names: &str) -> Rig {
    Rig::human().renamed(|name| {
        let (side, part) = [("L", "Left"), ("R", "Right")]
            .iter()
            .find_map(|side| Some((side.0, name.strip_prefix(side.1)?)))
            .unwrap_or(("", name));
        names.split(' ').nth(PLAIN.split(' ').position(|plain| plain == part).unwrap()).unwrap().replace('#', side)
    })
}

/// The rig with numbers for names.
fn nameless(rig: Rig) -> Rig {
    let names: Vec<_> = rig.bones.iter().map(|bone| bone.name.clone()).collect();
    rig.renamed(|name| format!("b{}", names.iter().position(|other| other == name).unwrap_or(999)))
}

/// Each side's word, and the sign of X there.
const SIDES: [(&str, f64); 2] = [("Left", 1.0), ("Right", -1.0)];

/// Adds a chain on each side, from points on the left. `#` in a name stands for the side's word.
fn both(rig: Rig, parent: &str, names: &[&str], points: &[[f64; 3]]) -> Rig {
    SIDES.iter().fold(rig, |rig, &(side, sign)| {
        let names: Vec<_> = names.iter().map(|name| name.replace('#', side)).collect();
        let points: Vec<_> = points.iter().map(|&[x, y, z]| [sign * x, y, z]).collect();
        rig.chain(&parent.replace('#', side), &names, &points)
    })
}
