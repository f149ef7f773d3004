//! How large the body is.

use crate::avatar::{Size, Slot};
use crate::scene::{Node, NodeId, Scene};
use crate::{Warning, WarningKind};
use serde_json::json;
use std::ops::RangeInclusive;

/// Any body this tall is taken to be in its declared unit.
const PLAUSIBLE_METRES: RangeInclusive<f64> = 0.3..=6.0;
/// Motion capture has no declared unit, and is of real people.
const PERSON_METRES: RangeInclusive<f64> = 1.3..=2.2;
const TYPICAL_METRES: f64 = 1.75;
/// An adult's crown is this much higher than the joint at the base of the skull.
const CROWN_FROM_HEAD: f64 = 1.12;

/// Metres a unit, for a body `height` units tall, and what was wrong with the declared unit.
pub(super) fn find_unit(size: Size, declared: Option<f64>, height: f64) -> (f64, Option<Warning>) {
    let warn = |message: String| Some(Warning::new(WarningKind::Size, "size", message));
    match (size, declared) {
        (Size::MetresPerUnit(unit), _) if PLAUSIBLE_METRES.contains(&(unit * height)) => (unit, None),
        (Size::MetresPerUnit(unit), _) => {
            let message = format!(
                "the avatar's `scale` makes the body {:.2} m tall; it is metres for each unit of the file",
                unit * height
            );
            (unit, Some(Warning::new(WarningKind::OutOfRange, "scale", message)))
        }
        _ if !height.is_normal() => (declared.unwrap_or(1.0), None),
        (Size::HeightMetres(metres), _) => (metres / height, None),
        (Size::Auto, Some(declared)) => {
            let was = declared * height;
            let powers = [0, 2, -2].into_iter().chain((1..=24).flat_map(|power| [power, -power]));
            let power = powers.into_iter().find(|&power| PLAUSIBLE_METRES.contains(&(was * 10f64.powi(power))));
            let Some(power) = power.filter(|&power| power != 0) else { return (declared, None) };
            let (factor, way) = (10f64.powi(power.abs()), if power < 0 { "large" } else { "small" });
            let now = was * 10f64.powi(power);
            (
                declared * 10f64.powi(power),
                warn(format!("the body was {factor}x too {way}, and is now {now:.2} m tall")),
            )
        }
        (Size::Auto, None) => {
            let units = [
                (1.0, "metres"),
                (0.01, "centimetres"),
                (0.1, "decimetres"),
                (0.0254, "inches"),
                (0.001, "millimetres"),
            ];
            let hint = "give a `height` in the avatar if that is wrong";
            match units.into_iter().find(|unit| PERSON_METRES.contains(&(unit.0 * height))) {
                Some((unit, name)) => (
                    unit,
                    warn(format!("the file has no unit; {name} make the body {:.2} m tall; {hint}", unit * height)),
                ),
                None => {
                    let message = format!("the file has no unit, so the body is made {TYPICAL_METRES} m tall; {hint}");
                    (TYPICAL_METRES / height, warn(message))
                }
            }
        }
    }
}

/// The top of the body above the soles, from the heights of vertices and of joints, each with the slot that it follows.
/// What the hands hold does not count.
pub(crate) fn crown(
    vertices: impl Iterator<Item = (f64, Slot)>,
    joints: impl Iterator<Item = (f64, Slot)>,
    head: f64,
) -> f64 {
    let (mut top, mut has_head) = (head, false);
    for (height, slot) in vertices.filter(|&(height, _)| height > head) {
        if Slot::TRUNK.contains(&slot) {
            (top, has_head) = (top.max(height), true);
        }
    }
    if has_head {
        return top;
    }
    joints.filter(|joint| joint.1 == Slot::Head).map(|joint| joint.0).fold(head * CROWN_FROM_HEAD, f64::max)
}

/// Marks the node that holds a prop, which is no part of the body's height.
pub(crate) fn mark_mount(node: &mut Node, mount: &str) {
    node.extras = Some(json!({ "prop_mount": mount }));
}

pub(crate) fn is_mount(node: &Node) -> bool {
    node.extras.as_ref().is_some_and(|extras| extras["prop_mount"].is_string())
}

/// Marks a bone that a grip has added to close a hand.
pub(crate) fn mark_curl(node: &mut Node) {
    node.extras = Some(json!({ "prop_curl": true }));
}

pub(crate) fn is_curl(node: &Node) -> bool {
    node.extras.as_ref().is_some_and(|extras| extras["prop_curl"] == true)
}

/// For each node, whether it is a mount or under one.
pub(super) fn props(scene: &Scene) -> Vec<bool> {
    let is_mount = |id: NodeId| is_mount(scene.node(id));
    let has_any = scene.ids().any(is_mount);
    scene.ids().map(|id| has_any && scene.ancestors(id).chain([id]).any(is_mount)).collect()
}
