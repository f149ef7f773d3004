//! What each node of a character is for.

use super::surface::Surface;
use crate::Character;
use crate::avatar::{PerSlot, Slot};
use crate::rig::{Helper, is_mount};
use crate::scene::{Isometry, NodeId};
use glam::DVec3;
use std::ops::Deref;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Root,
    Slot(Slot),
    /// It takes the weights and the scale of the slot's bone, since a slot is rigid.
    Stretch(Slot),
    /// The outer of the two nodes that a shear needs. Its one child stands for the bone.
    Shear,
    /// It holds a second binding of its parent.
    Bind,
    /// It holds a prop, or is part of one.
    Mount,
    /// Any other node of the source: a twist bone, a cape, a socket or a mesh.
    Side,
}

/// A character, with what is worked out once about it. It dereferences to the character.
pub(crate) struct Body<'a> {
    pub character: &'a Character,
    /// For each node: its role, and the slot that it is or hangs under.
    nodes: Vec<(Role, Option<Slot>)>,
    rest: PerSlot<DVec3>,
    surface: OnceLock<Surface>,
}

impl Deref for Body<'_> {
    type Target = Character;

    fn deref(&self) -> &Character {
        self.character
    }
}

impl<'a> Body<'a> {
    pub fn of(character: &'a Character) -> Self {
        let scene = &character.scene;
        let mut helpers = vec![None; scene.nodes.len()];
        character.helpers.iter().for_each(|&(node, helper)| helpers[node.0] = Some(helper));
        let mut nodes = vec![(Role::Side, None); scene.nodes.len()];
        nodes[Character::ROOT.0].0 = Role::Root;
        character.joints.set().for_each(|(slot, joint)| nodes[joint.0] = (Role::Slot(slot), Some(slot)));
        for id in scene.ids() {
            let (above, slot) = scene.node(id).parent.map_or((Role::Root, None), |parent| nodes[parent.0]);
            let role = match (helpers[id.0], slot) {
                _ if nodes[id.0].0 != Role::Side => continue,
                _ if above == Role::Mount || is_mount(scene.node(id)) => Role::Mount,
                (Some(Helper::Stretch), Some(slot)) => Role::Stretch(slot),
                (Some(Helper::Shear), _) => Role::Shear,
                (Some(Helper::Bind), _) => Role::Bind,
                _ => Role::Side,
            };
            nodes[id.0] = (role, slot);
        }
        Self { character, nodes, rest: PerSlot::from_fn(|slot| character.rest(slot)), surface: OnceLock::new() }
    }

    pub fn role(&self, node: NodeId) -> Role {
        self.nodes[node.0].0
    }

    /// Whether it is `Root` or a slot, which all characters share.
    pub fn is_shared(&self, node: NodeId) -> bool {
        matches!(self.role(node), Role::Root | Role::Slot(_))
    }

    /// The slot that the node is, or hangs under.
    pub fn slot_over(&self, node: NodeId) -> Option<Slot> {
        self.nodes[node.0].1
    }

    /// The same among the 21: a finger counts for its hand.
    pub fn core_slot_over(&self, node: NodeId) -> Option<Slot> {
        let slot = self.slot_over(node)?;
        std::iter::once(slot).chain(slot.ancestors()).find(|slot| !slot.is_extra())
    }

    /// The slot whose source bone the node stands for.
    pub fn slot_for(&self, node: NodeId) -> Option<Slot> {
        if let Role::Slot(slot) | Role::Stretch(slot) = self.role(node) { Some(slot) } else { None }
    }

    /// The node that places a side bone: itself, or its parent if that holds its shear.
    pub fn outer_node(&self, node: NodeId) -> NodeId {
        self.scene.node(node).parent.filter(|&parent| self.role(parent) == Role::Shear).unwrap_or(node)
    }

    /// Where the slot's joint is in the T-pose.
    pub fn rest(&self, slot: Slot) -> DVec3 {
        self.rest[slot]
    }

    /// Every slot's world transform in the T-pose.
    pub fn rest_worlds(&self) -> PerSlot<Isometry> {
        PerSlot::from_fn(|slot| Isometry { translation: self.rest[slot], ..Isometry::default() })
    }

    /// It is measured when it is first asked for.
    pub fn surface(&self) -> &Surface {
        self.surface.get_or_init(|| self.measure_surface())
    }

    fn measure_surface(&self) -> Surface {
        Surface::new(&self.scene, self.scene.ids().map(|node| self.core_slot_over(node)).collect())
    }
}

impl Character {
    /// Its meshes in the T-pose. Keep the result for many queries.
    pub fn surface(&self) -> Surface {
        Body::of(self).measure_surface()
    }
}
