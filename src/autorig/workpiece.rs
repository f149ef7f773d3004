//! The steps that rigging a bare mesh and changing a rig have in common.

use super::check::fault;
use super::hand::Hand;
use super::shell::Shell;
use super::skin::{add_bones, reweigh, weights_of};
use super::solid::{Resolution, Solid};
use super::{Joint, Joints, Outcome, Source};
use crate::avatar::{BoneMap, Side, Slot};
use crate::scene::{Bind, NodeId, Scene, rounded};
use crate::{Warning, WarningKind};
use glam::DVec3;

/// An adult gets cells of 1 cm.
pub(super) const RESOLUTION: Resolution = Resolution { along_longest_side: 180.0, most_cells: 1e6 };

pub(super) struct Workpiece<'a> {
    pub scene: &'a mut Scene,
    /// Its `bind_from_node` and `bind_from_mesh` are kept up to date, and nothing else.
    pub bind: Bind,
    pub shell: &'a Shell,
    pub solid: &'a Solid,
    pub outcome: Outcome,
}

impl Workpiece<'_> {
    /// To the digits that an avatar gets, so that the next run, which reads them, gives the same result.
    pub fn rounded(&self, point: DVec3) -> DVec3 {
        point.map(|number| rounded(number, 3 - (0.5 * self.solid.length()).log10().floor() as i32))
    }

    /// A fitted joint as it is kept: in the mesh or on it, and rounded.
    pub fn snapped(&self, point: DVec3) -> DVec3 {
        let inside = self.solid.nearest_inside(point);
        self.rounded(if inside.distance(point) > 1.5 * self.solid.step { inside } else { point })
    }

    /// The joints that are placed, and the bones' own for the other slots.
    pub fn joints(&self) -> Joints {
        let Outcome { joints, map, .. } = &self.outcome;
        Joints::from_fn(|slot| joints[slot].as_ref().map(|joint| joint.at).or(map[slot].map(|bone| self.bind.at(bone))))
    }

    /// Gives each placed joint its fault, and says whether none has one.
    pub fn check(&mut self) -> bool {
        let is_placed =
            |slot: Slot| self.outcome.joints[slot].as_ref().is_none_or(|joint| joint.source != Source::Typical);
        let joints = self.joints();
        let all = Joints::from_fn(|slot| joints[slot].filter(|_| is_placed(slot)));
        for slot in Slot::all() {
            let has_a_bone = |slot: Slot| self.outcome.map[slot].is_some();
            let is_loose = slot.is_extra() && !has_a_bone(slot) && !self.is_in_a_whole_finger(&all, slot);
            let Some(joint) = self.outcome.joints[slot].as_mut().filter(|joint| joint.fault.is_none()) else {
                continue;
            };
            joint.fault = match is_loose {
                true => Some((
                    "it has no bone, and is not in a finger with all three joints".into(),
                    "give the whole finger, or delete this line",
                )),
                false => fault(self.solid, &all, slot),
            };
        }
        self.outcome.joints.iter().all(|(_, joint)| joint.as_ref().is_none_or(|joint| joint.fault.is_none()))
    }

    fn is_in_a_whole_finger(&self, all: &Joints, slot: Slot) -> bool {
        let own = slot.side().and_then(|side| side.fingers().into_iter().find(|finger| finger.contains(&slot)));
        own.is_some_and(|finger| finger.iter().chain(&finger[0].parent()).all(|&slot| all[slot].is_some()))
    }

    /// Adds the fingers that the avatar gives, or else those that a hand with none shows, if it has a thumb and `fewest`
    /// more. `false` if there were any to look for, and none could be added.
    pub fn add_fingers(&mut self, side: Side, fewest: Option<usize>) -> bool {
        let (slots, mut joints) = (side.fingers().concat(), self.joints());
        let is_new = |slot: &Slot| joints[*slot].is_some() && self.outcome.map[*slot].is_none();
        let fewest = fewest.filter(|_| joints.first(slots.iter().copied()).is_none());
        if fewest.is_none() && !slots.iter().any(is_new) {
            return true;
        }
        let Some(bone) = self.outcome.map[side.arm()[3]] else { return false };
        let (pool, on_hand) = self.hand_bones(bone);
        let Some(hand) = Hand::new(self.shell, &joints, side, |point| on_hand[point]) else { return false };
        if fewest.and_then(|fewest| hand.fit(&mut joints, fewest)).is_some() {
            for &slot in &slots {
                let joint =
                    joints[slot].map(|at| Joint { at: self.rounded(at), source: Source::Fitted, ..Joint::default() });
                self.outcome.joints[slot] = joint;
            }
        }
        let joints = self.joints();
        let new =
            Joints::from_fn(|slot| joints[slot].filter(|_| slots.contains(&slot) && self.outcome.map[slot].is_none()));
        if new.set().next().is_none() {
            return false;
        }
        add_bones(self.scene, &mut self.bind, &mut self.outcome.map, &new);
        let (weights, map) = (
            hand.weights(&Joints::from_fn(|slot| if slot.is_extra() { new[slot] } else { joints[slot] })),
            &self.outcome.map,
        );
        reweigh(self.scene, &self.bind, |vertex, old| {
            let own =
                Some(old.iter().filter(|it| pool.contains(&it.0)).map(|it| it.1).sum()).filter(|&own| own > 0.0)?;
            let shares = weights.of(self.shell.point_of[vertex] as usize)?;
            Some(old.iter().copied().filter(|it| !pool.contains(&it.0)).chain(on_bones(map, shares, own)).collect())
        });
        true
    }

    /// The bones that move a hand's skin, and their weight at each point. One under the hand may curl all the fingers,
    /// and blends with the hand, as a prop's bone does not. It keeps them if a clip or a grip moves it.
    fn hand_bones(&self, hand: NodeId) -> (Vec<NodeId>, Vec<f64>) {
        let (scene, own) = (&*self.scene, weights_of(self.scene, hand).collect::<Vec<_>>());
        let is_mapped = |node: NodeId| self.outcome.map.set().any(|slot| slot.1 == node);
        let curls = |&node: &NodeId| {
            scene.ancestors(node).any(|above| above == hand)
                && !is_mapped(node)
                && weights_of(scene, node).zip(&own).any(|(weight, &own)| weight > 0.0 && own > 0.0)
        };
        let pool: Vec<_> = [hand].into_iter().chain(scene.ids().filter(curls)).collect();
        let mut on_hand = vec![0.0; self.shell.points.len()];
        if pool[1..].iter().all(|&node| {
            !crate::rig::is_curl(scene.node(node)) && scene.clips.iter().all(|clip| clip.holds_still(node))
        }) {
            for (weight, &point) in pool.iter().flat_map(|&node| weights_of(scene, node).zip(&self.shell.point_of)) {
                on_hand[point as usize] = weight.max(on_hand[point as usize]);
            }
        }
        (pool, on_hand)
    }

    pub fn warn_of_no_fingers(&mut self, side: Side) {
        let message = format!(
            "the {} hand gets no finger bones, since its mesh shows no thumb apart from open fingers, is not skinned, or is curled by a bone of its own; where the shape is the cause, give their `joints` in the avatar",
            side.word()
        );
        self.outcome.warnings.push(Warning::new(WarningKind::Ignored, side.arm()[3].name(), message));
    }
}

/// Weights by slot as weights by bone, each times `factor`. A slot with no bone gives its weight to the one above.
pub(super) fn on_bones(map: &BoneMap, weights: Vec<(Slot, f64)>, factor: f64) -> impl Iterator<Item = (NodeId, f64)> {
    weights
        .into_iter()
        .filter_map(move |(slot, weight)| Some((map[slot].or_else(|| map.first(slot.ancestors()))?, factor * weight)))
}
