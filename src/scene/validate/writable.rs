//! The last check before a scene is written. Numbers that were each sound when read can multiply into ones that are not.

use super::geometry::all_sound;
use super::{is_sound, sound_vector};
use crate::scene::{NodeId, NodeTracks, Scene};
use crate::{Error, Result};
use glam::DVec3;

impl Scene {
    pub(crate) fn check_writable(&self) -> Result<()> {
        let Some(node) = self.find_unsound_node() else { return Ok(()) };
        let name = &self.node(node).name;
        Err(Error::file(format!("it was not written, since {name:?} would have numbers that no engine can hold"))
            .next("look for an extreme scale or position in the source"))
    }

    fn find_unsound_node(&self) -> Option<NodeId> {
        let is_usable = |vector: &DVec3| sound_vector(*vector).is_some();
        let at_rest = self.ids().filter(|&id| {
            let rest = &self.node(id).rest;
            !(is_usable(&rest.translation) && rest.rotation.is_finite() && is_usable(&rest.scale))
        });
        let binds = self.skins.iter().flat_map(|skin| skin.joints.iter().zip(&skin.joint_from_mesh));
        let bound = binds.filter(|(_, bind)| !bind.to_cols_array().into_iter().all(is_sound)).map(|(joint, _)| *joint);
        let drawn = self.parts.iter().filter(|part| {
            let mut lists = part.mesh.primitives.iter().flat_map(|primitive| {
                primitive.targets.iter().map(|target| &target.positions).chain([&primitive.positions])
            });
            !lists.all(|list| all_sound(list.as_flattened()))
        });
        let keyed = self.clips.iter().flat_map(|clip| &clip.nodes).filter(|tracks| {
            let NodeTracks { translation, rotation, scale, .. } = tracks;
            let mut vectors = translation.iter().chain(scale).flat_map(|track| &track.values);
            let mut rotations = rotation.iter().flat_map(|track| &track.values);
            !(vectors.all(is_usable) && rotations.all(|rotation| rotation.is_finite()))
        });
        at_rest.chain(bound).chain(drawn.map(|part| part.node)).chain(keyed.map(|tracks| tracks.node)).next()
    }
}
