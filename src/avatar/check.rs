//! Validating an avatar against its model, slot by slot.

use super::front::{self, faces_backwards};
use super::{Avatar, BoneMap, Bones, PerSlot, Side, Slot, Stance};
use crate::scene::{NodeId, Scene};
use crate::text::{did_you_mean, fold, nearest};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// A slot's colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Green: the bone exists and fits.
    Ok,
    /// Yellow: no bone, so the joint stays rigid. This is no error.
    Unset,
    /// Red: the model has no such bone.
    Missing,
    /// Red: used twice, ambiguous, on the wrong side, or out of order along its limb; or its joint is outside the mesh or
    /// not placed.
    Invalid,
}

impl Status {
    /// Whether it stops a conversion.
    pub fn is_red(self) -> bool {
        matches!(self, Self::Missing | Self::Invalid)
    }
}

/// The verdict on one slot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chip {
    /// The slot.
    pub slot: Slot,
    /// The bone's name as the avatar has it.
    pub bone: Option<String>,
    /// The verdict.
    pub status: Status,
    /// Why the bone was chosen, or what is wrong with it.
    pub reason: String,
    /// What to do about a red slot.
    pub next_step: Option<String>,
    /// The bone is a guess that deserves a look.
    pub weak: bool,
    /// The slot's line in the avatar file, from 1.
    pub line: Option<usize>,
    /// Its joint's place in the model's own space, if the avatar gives it or rigmap has fitted it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joint: Option<[f64; 3]>,
    /// How far that is from where the rig had it, in metres.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved: Option<f64>,
}

/// Names that pick out one node each.
pub(crate) struct BoneNames<'a> {
    scene: &'a Scene,
    by_name: HashMap<&'a str, Vec<NodeId>>,
}

impl<'a> BoneNames<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        scene.ids().for_each(|id| by_name.entry(scene.node(id).name.as_str()).or_default().push(id));
        // Where a mesh and a bone share a name, the bone is meant.
        for nodes in by_name.values_mut().filter(|nodes| nodes.iter().any(|&id| scene.node(id).is_bone)) {
            nodes.retain(|&id| scene.node(id).is_bone);
        }
        Self { scene, by_name }
    }

    /// The nodes that a name, a path such as `Hand_L/Finger_01`, or either with `#2` after it stands for.
    pub fn find(&self, typed: &str) -> Vec<NodeId> {
        if let Some(nodes) = self.by_name.get(typed) {
            return nodes.clone();
        }
        let splits = typed.match_indices('/').map(|(at, _)| (&typed[..at], &typed[at + 1..]));
        let mut by_path = Vec::new();
        for (above, name) in splits {
            by_path.extend(self.by_name.get(name).into_iter().flatten().filter(|&&id| self.is_under(id, above)));
        }
        let numbered = || {
            let (name, number) = typed.rsplit_once('#')?;
            self.by_name.get(name)?.get(number.parse::<usize>().ok()?.checked_sub(1)?).copied()
        };
        if by_path.is_empty() { numbered().into_iter().collect() } else { by_path }
    }

    /// Whether the path's names are among the node's ancestors, in order.
    fn is_under(&self, id: NodeId, mut path: &str) -> bool {
        for above in self.scene.ancestors(id) {
            match path.strip_suffix(self.scene.node(above).name.as_str()) {
                Some("") => return true,
                Some(rest) => path = rest.strip_suffix('/').unwrap_or(path),
                None => {}
            }
        }
        false
    }

    /// The shortest text that [`Self::find`] gives this node for.
    pub fn spell(&self, id: NodeId) -> String {
        let name = &self.scene.node(id).name;
        let paths = self.scene.ancestors(id).map(|above| format!("{}/{name}", self.scene.node(above).name));
        let number = self.by_name[name.as_str()].iter().position(|&other| other == id).unwrap_or(0) + 1;
        std::iter::once(name.clone())
            .chain(paths)
            .find(|text| self.find(text) == [id])
            .unwrap_or_else(|| format!("{name}#{number}"))
    }
}

/// Every slot's chip, with no reason yet on the green ones, and the bone of each slot that names exactly one.
pub(crate) fn check(bones: &Bones, avatar: &Avatar, model_name: &str) -> (PerSlot<Chip>, BoneMap) {
    let names = BoneNames::new(bones.scene);
    let mut map = BoneMap::default();
    let mut chips = PerSlot::from_fn(|slot| {
        let entry = &avatar.slots[slot];
        let mut chip = Chip { bone: entry.bone.clone(), line: entry.line, ..Chip::unset(slot) };
        let Some(typed) = &entry.bone else { return chip };
        match names.find(typed)[..] {
            [bone] => (map[slot], chip.status) = (Some(bone), Status::Ok),
            [] => {
                let near = nearest(typed, bones.ids().map(|id| bones.name(id)), 3);
                let means_none = ["none", "unset", "nil", "empty", "na", "no", ""].contains(&fold(typed).as_str());
                let next = match did_you_mean(&near) {
                    _ if means_none => "to unset a slot, leave nothing after its colon".into(),
                    near => near.unwrap_or_else(|| "`rigmap inspect` lists the bones".into()),
                };
                chip.turn_red(Status::Missing, format!("no bone {typed:?} in {model_name}"), next);
            }
            ref several => {
                let paths: Vec<_> = several.iter().take(4).map(|&id| names.spell(id)).collect();
                let cause = format!("ambiguous: {} bones are named {typed:?}", several.len());
                chip.turn_red(Status::Invalid, cause, did_you_mean(&paths).unwrap_or_default());
            }
        }
        chip
    });
    for (slot, cause, next) in faults(bones, &map) {
        chips[slot].turn_red(Status::Invalid, cause, next.into());
    }
    (chips, map)
}

/// The first fault of each slot that has one.
pub(super) fn faults(bones: &Bones, map: &BoneMap) -> Vec<Fault> {
    let (mut sound, mut found) = (map.clone(), Vec::new());
    let checks: [fn(&Bones, &BoneMap) -> Vec<Fault>; 4] = [used_twice, wrong_sides, wrong_limbs, out_of_order];
    for check in checks {
        found.extend(check(bones, &sound).into_iter().filter(|fault| sound[fault.0].take().is_some()));
    }
    found
}

/// Sides that are all swapped agree with each other, so only the feet show it.
pub(crate) fn check_front(bones: &Bones, map: &BoneMap, chips: &mut PerSlot<Chip>) {
    if chips.iter().any(|(_, chip)| chip.status.is_red()) || !faces_backwards(bones, map) {
        return;
    }
    for (slot, bone) in map.set().filter(|entry| entry.0.side().is_some() && !entry.0.is_extra()) {
        let cause = format!(
            "wrong side: by the way that the feet point, {:?} is on the character's other side",
            bones.name(bone)
        );
        let next = "left and right are the character's own: swap them, or give `forward` if its feet point backwards";
        chips[slot].turn_red(Status::Invalid, cause, next.into());
    }
}

impl Chip {
    pub(crate) fn unset(slot: Slot) -> Self {
        let (bone, next_step, line, joint, moved) = Default::default();
        Self { slot, bone, status: Status::Unset, reason: String::new(), next_step, weak: false, line, joint, moved }
    }

    pub(crate) fn turn_red(&mut self, status: Status, reason: String, next_step: String) {
        (self.status, self.reason, self.next_step) = (status, reason, Some(next_step));
    }
}

/// A slot, the cause and the next step.
pub(super) type Fault = (Slot, String, &'static str);

fn used_twice(bones: &Bones, map: &BoneMap) -> Vec<Fault> {
    let fault = |(slot, bone)| {
        let (other, _) = map.set().find(|&other| other.0 != slot && other.1 == bone)?;
        Some((
            slot,
            format!("used twice: {:?} is also {other}", bones.name(bone)),
            "give one of the two slots another bone, or leave it empty",
        ))
    };
    map.set().filter_map(fault).collect()
}

/// The cause for a bone that is on this side.
pub(super) fn wrong_side(bones: &Bones, bone: NodeId, side: Side) -> String {
    format!("wrong side: {:?} is on the character's {}", bones.name(bone), side.word())
}

pub(super) fn wrong_sides(bones: &Bones, map: &BoneMap) -> Vec<Fault> {
    let at = |bone: NodeId| bones.at[bone.0];
    let across = |slot: Slot| (at(map[slot]?) - at(map[slot.mirrored()]?)).try_normalize();
    let limb_pairs =
        || Slot::core().iter().filter(|slot| slot.side() == Some(Side::Left)).filter_map(|&slot| across(slot));
    let (Some(stance), Some(line), Some(middle)) =
        (Stance::of(map, at), across(Slot::LeftUpperLeg).or(limb_pairs().next()), map.first(Slot::TRUNK))
    else {
        return Vec::new();
    };
    // Most pairs decide which way is left, and the feet break a tie between the arms and the legs.
    let votes = limb_pairs().map(|pair| pair.dot(line).signum()).sum::<f64>()
        + 2.0 * front::toes(bones, map, line.cross(stance.up));
    let left = line * votes.signum();
    let fault = |(slot, bone): (Slot, NodeId)| {
        let side = slot.side()?;
        let is_limb_root = [side.arm()[1], side.leg()[0]].contains(&slot);
        let from = map[slot.mirrored()].filter(|_| is_limb_root).unwrap_or(middle);
        let placed_across = (at(bone) - at(from)).dot(left) * side.sign() < -0.02 * bones.size;
        let under = |side: Side| {
            map.set().any(|above| {
                above.0.side() == Some(side) && above.0 < slot.max(slot.mirrored()) && bones.is_ancestor(above.1, bone)
            })
        };
        // Posed hands and feet may cross the middle, so there the hierarchy must agree.
        let wrong = placed_across && (is_limb_root || !under(side) && (bones.is_bind_pose || under(side.other())));
        let next = "left and right are the character's own; use the bone on the other side";
        wrong.then(|| (slot, wrong_side(bones, bone, side.other()), next))
    };
    map.set().filter_map(fault).collect()
}

fn wrong_limbs(bones: &Bones, map: &BoneMap) -> Vec<Fault> {
    let fault = |(slot, bone): (Slot, NodeId)| {
        let other_limb = if slot.is_in_arm() { Side::leg } else { Side::arm };
        let holds = |&other: &Slot| map[other].is_some_and(|above| bones.is_ancestor(above, bone));
        // A shoulder or a thigh may be the bone that all limbs hang from, in a rig mapped by hand.
        let other = Side::BOTH
            .into_iter()
            .flat_map(|side| other_limb(side).into_iter().skip(1))
            .find(holds)
            .filter(|_| slot.side().is_some())?;
        Some((
            slot,
            format!("out of order: {:?} hangs from {other}", bones.name(bone)),
            "use a bone of this slot's own limb",
        ))
    };
    map.set().filter_map(fault).collect()
}

fn out_of_order(bones: &Bones, map: &BoneMap) -> Vec<Fault> {
    let middle = |limb: &[Slot]| -> Option<DVec3> {
        Some(
            (bones.at[map.first(limb.iter().copied())?.0]
                + bones.at[map.first(limb.iter().map(|slot| slot.mirrored()))?.0])
                / 2.0,
        )
    };
    let at = |slots: &mut dyn Iterator<Item = Slot>| map.first(slots).map(|bone| bones.at[bone.0]);
    let thighs = middle(&Side::Left.leg()).or_else(|| at(&mut Slot::TRUNK.into_iter())).unwrap_or_default();
    let arms = middle(&Side::Left.arm()[1..]).or_else(|| at(&mut Slot::TRUNK.into_iter().rev())).unwrap_or_default();
    let mut faults = Vec::new();
    for (slot, bone) in map.set() {
        let origin = if slot.side().is_some() { arms } else { 2.0 * thighs - arms };
        for inner in slot.ancestors().filter_map(|inner| Some((inner, map[inner]?))) {
            // Across the joins of chains, and in a hand or a face, only a hierarchy that is upside down is a fault.
            let by_place = inner.0.side() == slot.side() && !slot.is_extra();
            if if by_place { !bones.in_order(origin, inner, bone) } else { bones.is_ancestor(bone, inner.1) } {
                let cause = format!(
                    "out of order: {slot} ({:?}) must come after {} ({:?})",
                    bones.name(bone),
                    inner.0,
                    bones.name(inner.1)
                );
                let next = "order the bones from the hips outwards; `rigmap inspect` shows the tree";
                faults.extend(
                    [(slot, cause.clone(), next)].into_iter().chain(by_place.then_some((inner.0, cause, next))),
                );
                break;
            }
        }
    }
    faults
}
