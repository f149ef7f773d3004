//! Where the vertices that each node moves are, in the T-pose.

use super::played::slot_over;
use crate::Character;
use crate::avatar::{Side, Slot};
use crate::scene::NodeId;
use glam::DVec3;

/// The vertices of one node.
#[derive(Clone, Copy, Default)]
struct Lump {
    weighted_sum: DVec3,
    weight: f64,
    /// Of those that follow it most, the one that is furthest forwards and down.
    front_corner: Option<DVec3>,
}

/// One lump for each node. All are empty for a character with no skinned mesh.
pub(super) struct Flesh(Vec<Lump>);

fn forwards_and_down(point: DVec3) -> f64 {
    point.z - point.y
}

impl Flesh {
    pub fn of(body: &Character) -> Self {
        let (scene, rest) = (&body.scene, body.scene.rest_pose());
        let mut lumps = vec![Lump::default(); scene.nodes.len()];
        for part in &scene.parts {
            let Some(skin) = part.skin.map(|skin| &scene.skins[skin]) else { continue };
            let palette = scene.palette(part, &rest.world_from_node);
            for primitive in &part.mesh.primitives {
                for (vertex, position) in primitive.positions.iter().enumerate() {
                    for (joint, weight) in primitive.influences.of(vertex) {
                        let point = palette[joint].transform_point3(position.map(f64::from).into());
                        lumps[skin.joints[joint].0].add(point, weight);
                    }
                }
            }
        }
        Self(lumps)
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|lump| lump.weight == 0.0)
    }

    /// The weighted mean of the vertices that these nodes move, if they move any.
    pub fn centre(&self, nodes: impl IntoIterator<Item = NodeId>) -> Option<DVec3> {
        let lumps = nodes.into_iter().map(|node| self.0[node.0]);
        let (sum, weight) =
            lumps.fold((DVec3::ZERO, 0.0), |sum, lump| (sum.0 + lump.weighted_sum, sum.1 + lump.weight));
        (weight > 0.0).then(|| sum / weight)
    }

    /// The front edge of a sole: the slot that carries it, and where it is from that slot's joint.
    pub fn toe_tip(&self, body: &Character, side: Side) -> Option<(Slot, DVec3)> {
        let corner = |node: NodeId| {
            let corner = self.0[node.0].front_corner?;
            Some((slot_over(body, node).filter(|slot| side.leg()[2..].contains(slot))?, corner))
        };
        let corners = body.scene.ids().filter_map(corner);
        let (slot, tip) = corners.max_by(|a, b| forwards_and_down(a.1).total_cmp(&forwards_and_down(b.1)))?;
        Some((slot, tip - body.rest(slot)))
    }
}

impl Lump {
    fn add(&mut self, point: DVec3, weight: f64) {
        self.weighted_sum += point * weight;
        self.weight += weight;
        if weight > 0.5 && self.front_corner.is_none_or(|known| forwards_and_down(point) > forwards_and_down(known)) {
            self.front_corner = Some(point);
        }
    }
}
