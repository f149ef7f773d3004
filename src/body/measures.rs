//! A body's sizes, in metres.

use super::roles::{Body, Role};
use super::surface::Vertex;
use crate::Character;
use crate::avatar::{Side, Slot};
use crate::rig::crown;
use crate::scene::NodeId;
use glam::DVec3;

impl Character {
    /// From the soles to the top of the head, or of what it wears; an estimate where there is no mesh.
    pub fn height(&self) -> f64 {
        Body::of(self).height()
    }
}

impl Body<'_> {
    /// See [`Character::height`]. Props are no part of it.
    pub fn height(&self) -> f64 {
        let slot = |node: NodeId| self.slot_over(node).filter(|_| self.role(node) != Role::Mount);
        let vertices =
            self.surface().vertices().filter_map(|vertex| Some((vertex.unblended().next()?.y, slot(vertex.node())?)));
        let worlds = self.scene.rest_pose().world_from_node;
        let joints = self.scene.ids().filter_map(|id| Some((worlds[id.0].translation.y, slot(id)?)));
        crown(vertices, joints, self.rest(Slot::Head).y)
    }

    /// The length that motion is scaled by: the hips' height, unless their joint is far below the tops of the legs.
    pub fn stature(&self) -> f64 {
        self.hips_height().max(0.7 * self.rest(Slot::LeftUpperLeg).y)
    }

    /// The length of the two long bones of a limb, from the slots at its three joints.
    pub fn limb_length(&self, [upper, lower, end]: [Slot; 3]) -> f64 {
        self.rest(upper).distance(self.rest(lower)) + self.rest(lower).distance(self.rest(end))
    }

    /// The front edge of a sole: the slot that carries it, and where it is from that slot's joint.
    pub fn toe_tip(&self, side: Side) -> Option<(Slot, DVec3)> {
        let on_foot = |vertex: Vertex| {
            let slot = vertex.slot().filter(|slot| side.leg()[2..].contains(slot))?;
            vertex.weights().next().filter(|heaviest| heaviest.1 > 0.5).and(Some((slot, vertex.unblended().next()?)))
        };
        let forwards_and_down = |(_, point): &(Slot, DVec3)| point.z - point.y;
        let corners = self.surface().vertices().filter(Vertex::is_skinned).filter_map(on_foot);
        let further = |a, b| if forwards_and_down(&b) > forwards_and_down(&a) { b } else { a };
        corners.reduce(further).map(|(slot, tip)| (slot, tip - self.rest(slot)))
    }
}
