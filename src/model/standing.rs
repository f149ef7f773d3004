//! A model as a person looks at it to map it: on its own bones, in the pose that its mesh was bound in.

use super::Model;
use crate::avatar::{BoneMap, Bones, Choosing};
use crate::scene::{Scene, Trs, bounds};
use glam::{DAffine3, DVec3};

impl Model {
    /// From bind space, in which an avatar gives `joints`, to metres, upright and on the floor.
    pub(crate) fn world_from_bind(&self) -> DAffine3 {
        if let Some(measured) = self.survey.upright_from_bind() {
            return measured;
        }
        let upright = self.survey.placement.world_from_file;
        let bones = self.scene.ids().filter(|_| self.bind.cloud.is_empty()).map(|id| self.bind.at(id));
        let points = self.bind.points().map(|point| point.0).chain(bones).map(|point| upright.transform_point3(point));
        DAffine3::from_translation(bounds(points).map_or(DVec3::ZERO, |(low, high)| -low.midpoint(high).with_y(low.y)))
            * upright
    }

    /// Its scene in that space, with no clips. Every node keeps its index.
    pub(crate) fn as_bound(&self) -> Scene {
        let (Scene { nodes, parts, skins, materials, .. }, world_from_bind) = (&self.scene, self.world_from_bind());
        let (nodes, parts, skins, materials) = (nodes.clone(), parts.clone(), skins.clone(), materials.clone());
        let mut scene = Scene { nodes, parts, skins, materials, ..Scene::default() };
        let mut worlds: Vec<DAffine3> = Vec::with_capacity(scene.nodes.len());
        for (node, bind_from_node) in scene.nodes.iter_mut().zip(&self.bind.bind_from_node) {
            let above = node.parent.map_or(DAffine3::IDENTITY, |parent| worlds[parent.0]);
            node.rest = Trs::from_affine(&(above.inverse() * world_from_bind * *bind_from_node));
            worlds.push(above * node.rest.affine());
        }
        // A node cannot hold a shear, and a bind matrix can.
        for (joint, matrix) in scene.skins.iter_mut().flat_map(|it| it.joints.iter().zip(&mut it.joint_from_mesh)) {
            *matrix = worlds[joint.0].inverse() * world_from_bind * self.bind.bind_from_node[joint.0] * *matrix;
        }
        scene
    }

    /// `bones` are its own.
    pub(crate) fn choosing<'a>(&'a self, bones: &'a Bones) -> Choosing<'a> {
        let is_sound = |slot| self.report.chip(slot).is_none_or(|chip| !chip.status.is_red() || chip.joint.is_some());
        Choosing {
            bones,
            sound: BoneMap::from_fn(|slot| self.map[slot].filter(|_| is_sound(slot))),
            guessed: &self.guess.map,
        }
    }

    /// Each joint in bind space: where it is placed or offered, or else where its slot's bone is.
    #[cfg(feature = "editor")]
    pub(crate) fn joint_places(&self) -> crate::avatar::PerSlot<Option<DVec3>> {
        let placed = |slot| self.joints[slot].as_ref().map(|joint| joint.at);
        crate::avatar::PerSlot::from_fn(|slot| placed(slot).or(self.map[slot].map(|bone| self.bind.at(bone))))
    }

    /// Whether its bones are those that rigmap fitted to a bare mesh.
    #[cfg(feature = "editor")]
    pub(crate) fn has_fitted_bones(&self) -> bool {
        self.avatar.slots.iter().all(|(_, entry)| entry.bone.is_none()) && self.map.set().next().is_some()
    }
}
