//! Baking retargeted clips back onto the bones that the target's file has.

use super::Retargeted;
use crate::avatar::Slot;
use crate::motion::extras::{self, covers};
use crate::motion::played::{slot_for, slot_over};
use crate::motion::strip::strip_scene;
use crate::motion::tracks::{Rekey, Settle, dense_times};
use crate::rig::Origin;
use crate::scene::{Clip, MorphTrack, NodeId, NodeTracks, Scene, Track, Trs, mean_scale};
use crate::{Character, Error, Model, Result, Warning};
use glam::{DAffine3, DVec3};
use rayon::prelude::*;

/// A channel that stays this near to the node's rest is not keyed: metres, radians or a factor.
const AT_REST: f64 = 2e-5;

impl Retargeted {
    /// The clips on the target's own bones, names and axes. `model` is the one that the target was converted from.
    ///
    /// The channel counts in [`Self::clips`] become those of the scene. Nothing stops [`Scene::write`] from replacing an
    /// input, so call [`crate::refuse_overwrite`] with the character's inputs first.
    pub fn keep_skeleton(&mut self, model: Model) -> Result<(Scene, Vec<Warning>)> {
        let body = &self.character;
        let is_its_model = model.inputs.first() == body.inputs.first();
        let (mut scene, warnings) = model.keep_skeleton()?;
        if !is_its_model || body.origins.iter().any(|origin| origin.bone.0 >= scene.nodes.len()) {
            return Err(Error::usage("the clips were retargeted to another model").next("pass the target's model"));
        }
        let baker = Baker::new(body, &scene);
        let new = &body.scene.clips[body.scene.clips.len().saturating_sub(self.clips.len())..];
        let baked: Vec<Clip> = new.par_iter().map(|clip| baker.bake(clip)).collect();
        self.clips.iter_mut().zip(&baked).for_each(|(report, clip)| report.channels = clip.channels().count());
        scene.clips.retain(|own| !self.no_mesh && baked.iter().all(|clip| clip.name != own.name));
        scene.clips.extend(baked);
        if self.no_mesh {
            strip_scene(&mut scene);
        }
        Ok((scene, warnings))
    }
}

struct Baker<'a> {
    body: &'a Character,
    scene: &'a Scene,
    /// For each node of the scene, the joint that it follows. One with none rests under its parent.
    origins: Vec<Option<Origin>>,
    rest: Vec<DAffine3>,
}

impl<'a> Baker<'a> {
    fn new(body: &'a Character, scene: &'a Scene) -> Self {
        let (mut origins, rest) = (vec![None; scene.nodes.len()], scene.rest_pose().world_from_node);
        body.origins.iter().for_each(|origin| origins[origin.bone.0] = Some(*origin));
        // Root motion goes to the rig's top bone, or else to the node that holds the rig.
        let hips = body.origins.iter().find(|origin| slot_for(body, origin.joint) == Some(Slot::Hips));
        let above: Vec<NodeId> = hips.into_iter().flat_map(|hips| scene.ancestors(hips.bone)).collect();
        if let Some(&bone) = above.iter().rfind(|&&node| scene.node(node).is_bone).or(above.first()) {
            origins[bone.0].get_or_insert(Origin { bone, joint: Character::ROOT, joint_from_bone: rest[bone.0] });
        }
        Self { body, scene, origins, rest }
    }

    fn bake(&self, clip: &Clip) -> Clip {
        let keys = clip.key_times();
        let times = if extras::fps(clip).is_some() { keys } else { dense_times([&keys[..]]) };
        let driven = self.origins.iter().flatten().filter(|origin| covers(clip, slot_over(self.body, origin.joint)));
        let mut keyed: Vec<(&Origin, Vec<Trs>)> = driven.map(|origin| (origin, Vec::new())).collect();
        for &time in &times {
            let locals = self.locals(clip, time);
            keyed.iter_mut().for_each(|(origin, keys)| keys.push(locals[origin.bone.0]));
        }
        let nodes = keyed.iter().filter_map(|(origin, keys)| self.tracks(origin, &times, keys)).collect();
        let morphs = clip.morphs.iter().filter_map(|morph| self.morph_track(morph)).collect();
        let mut baked =
            Clip { name: clip.name.clone(), duration: clip.duration, nodes, morphs, extras: clip.extras.clone() };
        Settle.apply(&mut baked);
        baked
    }

    /// The local transform of each node of the scene that puts it where its joint is.
    fn locals(&self, clip: &Clip, time: f64) -> Vec<Trs> {
        let world_from_joint = self.body.scene.worlds(self.body.scene.locals(clip, time));
        let (mut locals, mut worlds) = (Vec::new(), Vec::<DAffine3>::new());
        for (node, origin) in self.scene.nodes.iter().zip(&self.origins) {
            let world_from_parent = node.parent.map_or(DAffine3::IDENTITY, |parent| worlds[parent.0]);
            let wanted = origin.map(|origin| world_from_joint[origin.joint.0] * origin.joint_from_bone);
            let local = wanted.map(|world| world_from_parent.inverse() * world).filter(DAffine3::is_finite);
            let local = local.map_or(node.rest, |local| with_signs_of(node.rest.scale, &local));
            worlds.push(world_from_parent * local.affine());
            locals.push(local);
        }
        locals
    }

    fn tracks(&self, origin: &Origin, times: &[f64], keys: &[Trs]) -> Option<NodeTracks> {
        fn track<T>(times: &[f64], keys: &[Trs], channel: fn(&Trs) -> T) -> Option<Track<T>> {
            Some(times.iter().copied().zip(keys.iter().map(channel)).collect())
        }
        let node = self.scene.node(origin.bone);
        let metres_per_unit = node.parent.map_or(1.0, |parent| mean_scale(&self.rest[parent.0]));
        // A slot's bone is always keyed, so that no engine leaves it as the clip before had it.
        let is_slot = slot_for(self.body, origin.joint).is_some();
        let tracks = NodeTracks {
            node: origin.bone,
            translation: track(times, keys, |key| key.translation)
                .filter(|track| !track.stays_at(&node.rest.translation, AT_REST / metres_per_unit)),
            rotation: track(times, keys, |key| key.rotation)
                .filter(|track| is_slot || !track.stays_at(&node.rest.rotation, AT_REST)),
            scale: track(times, keys, |key| key.scale)
                .filter(|track| !track.stays_at(&node.rest.scale, AT_REST * node.rest.scale.length())),
        };
        let is_keyed = tracks.key_times().next().is_some();
        is_keyed.then_some(tracks)
    }

    fn morph_track(&self, morph: &MorphTrack) -> Option<MorphTrack> {
        let mesh = &self.body.scene.parts.iter().find(|part| part.node == morph.node)?.mesh;
        let alike = self.scene.parts.iter().filter(|part| part.mesh.morph_names == mesh.morph_names);
        let name = &self.body.scene.node(morph.node).name;
        let part = alike.max_by_key(|part| (self.scene.node(part.node).name == *name, part.mesh.name == mesh.name))?;
        Some(MorphTrack { node: part.node, weights: morph.weights.clone() })
    }
}

/// Takes a transform apart so that a mirrored bone is mirrored along the axes that it is at rest.
fn with_signs_of(scale: DVec3, local: &DAffine3) -> Trs {
    let unmirrored = Trs::from_affine(&(*local * DAffine3::from_scale(scale.signum())));
    Trs { scale: unmirrored.scale * scale.signum(), ..unmirrored }
}
