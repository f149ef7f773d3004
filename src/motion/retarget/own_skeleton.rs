//! Baking retargeted clips back onto the bones that the target's file has.

use crate::avatar::Slot;
use crate::body::{Body, Playback};

use crate::Character;
use crate::motion::tracks::{CollapseConstants, Rekey, rekey_times};
use crate::rig::Origin;
use crate::scene::{Clip, Interpolate, MorphTrack, NodeId, NodeTracks, Scene, Track, Trs, mean_scale};
use glam::{DAffine3, DQuat, DVec3};

/// A channel that stays this near to the node's rest is not keyed: metres, radians or a factor.
const AT_REST: f64 = 2e-5;

pub(super) struct BoneBaker<'a> {
    body: &'a Body<'a>,
    scene: &'a Scene,
    /// For each node of the scene, the joint that it follows. One with none rests under its parent.
    origins: Vec<Option<Origin>>,
    rest: Vec<DAffine3>,
}

impl<'a> BoneBaker<'a> {
    pub fn new(body: &'a Body<'a>, scene: &'a Scene) -> Self {
        let (mut origins, rest) = (vec![None; scene.nodes.len()], scene.rest_pose().world_from_node);
        body.origins.iter().for_each(|origin| origins[origin.bone.0] = Some(*origin));
        // Root motion goes to the rig's top bone, or else to the node that holds the rig.
        let hips = body.origins.iter().find(|origin| body.slot_for(origin.joint) == Some(Slot::Hips));
        let above: Vec<NodeId> = hips.into_iter().flat_map(|hips| scene.ancestors(hips.bone)).collect();
        if let Some(&bone) = above.iter().rfind(|&&node| scene.node(node).is_bone).or(above.first()) {
            origins[bone.0].get_or_insert(Origin { bone, joint: Character::ROOT, joint_from_bone: rest[bone.0] });
        }
        Self { body, scene, origins, rest }
    }

    pub fn bake(&self, clip: &Clip) -> Clip {
        let times = rekey_times(clip);
        let (moving, joints) = self.moving_nodes(clip);
        let (playback, all): (_, Vec<_>) = (Playback::new(self.body, clip), self.scene.ids().collect());
        let all_joints: Vec<_> = self.body.scene.ids().collect();
        let mut world_from_joint = vec![DAffine3::IDENTITY; all_joints.len()];
        let mut world_from_bone = vec![DAffine3::IDENTITY; all.len()];
        let mut recorded: Vec<Recording> = all.iter().map(|_| Recording::default()).collect();
        for (frame, &time) in times.iter().enumerate() {
            // What is still is worked out once.
            let (joints, bones) = if frame == 0 { (&all_joints, &all) } else { (&joints, &moving) };
            for &joint in joints {
                let (parent, local) = (self.body.scene.node(joint).parent, playback.local(joint, time).affine());
                world_from_joint[joint.0] = parent.map_or(local, |parent| world_from_joint[parent.0] * local);
            }
            for &bone in bones {
                let node = self.scene.node(bone);
                let world_from_parent = node.parent.map_or(DAffine3::IDENTITY, |parent| world_from_bone[parent.0]);
                let wanted =
                    self.origins[bone.0].map(|origin| world_from_joint[origin.joint.0] * origin.joint_from_bone);
                let local = wanted.map(|world| world_from_parent.inverse() * world).filter(DAffine3::is_finite);
                let local = local.map_or(node.rest, |local| with_signs_of(node.rest.scale, &local));
                world_from_bone[bone.0] = world_from_parent * local.affine();
                recorded[bone.0].push(frame, local);
            }
        }
        let driven =
            self.origins.iter().zip(recorded).filter_map(|(origin, recording)| Some((origin.as_ref()?, recording)));
        let covered = driven.filter(|(origin, _)| clip.covers(self.body.slot_over(origin.joint)));
        let nodes = covered.filter_map(|(origin, recording)| self.tracks(origin, &times, recording)).collect();
        let morphs = clip.morphs.iter().filter_map(|morph| self.morph_track(morph)).collect();
        let mut baked = Clip { nodes, morphs, ..clip.without_tracks() };
        CollapseConstants.apply(&mut baked);
        baked
    }

    /// The bones whose local transform may change in the clip, with all above them; and the joints that place those.
    fn moving_nodes(&self, clip: &Clip) -> (Vec<NodeId>, Vec<NodeId>) {
        let is_scaled = clip.nodes.iter().any(|tracks| tracks.scale.is_some());
        // Under an uneven scale a bone makes up for the shear that its parent cannot hold.
        let mut is_even = Vec::new();
        for node in &self.scene.nodes {
            is_even.push(!is_scaled && node.rest.is_uniform() && node.parent.is_none_or(|parent| is_even[parent.0]));
        }
        let follows_its_parent = |origin: &Origin| {
            let parent = self.scene.node(origin.bone).parent.filter(|parent| is_even[parent.0]);
            let above = parent.and_then(|parent| self.origins[parent.0]).map(|parent| parent.joint);
            above.is_some() && above == self.body.scene.node(origin.joint).parent && clip.holds_still(origin.joint)
        };
        let moving = self.origins.iter().flatten().filter(|origin| !follows_its_parent(origin));
        let bones = self.scene.with_ancestors(moving.map(|origin| origin.bone));
        let joints = bones.iter().filter_map(|bone| Some(self.origins[bone.0]?.joint));
        let joints = self.body.scene.with_ancestors(joints);
        (bones, joints)
    }

    fn tracks(&self, origin: &Origin, times: &[f64], recording: Recording) -> Option<NodeTracks> {
        let node = self.scene.node(origin.bone);
        let metres_per_unit = node.parent.map_or(1.0, |parent| mean_scale(&self.rest[parent.0]));
        // A slot's bone is always keyed, so that no engine leaves it as the clip before had it.
        let is_slot = self.body.slot_for(origin.joint).is_some();
        let Recording { translations, rotations, scales } = recording;
        let tracks = NodeTracks {
            node: origin.bone,
            translation: Some(track(times, translations))
                .filter(|track| !track.stays_at(&node.rest.translation, AT_REST / metres_per_unit)),
            rotation: Some(track(times, rotations))
                .filter(|track| is_slot || !track.stays_at(&node.rest.rotation, AT_REST)),
            scale: Some(track(times, scales))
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

/// A bone's local transforms. A channel has one value until it first changes, and from then on one for each frame.
#[derive(Default)]
struct Recording {
    translations: Vec<DVec3>,
    rotations: Vec<DQuat>,
    scales: Vec<DVec3>,
}

impl Recording {
    fn push(&mut self, frame: usize, local: Trs) {
        fn push<T: Interpolate>(values: &mut Vec<T>, frame: usize, value: T) {
            /// The file's own rounding changes a still channel by less.
            const UNCHANGED: f64 = 1e-6;
            match &values[..] {
                [only] if only.gap(&value) < UNCHANGED => return,
                [only] => values.resize(frame, only.clone()),
                _ => {}
            }
            values.push(value);
        }
        push(&mut self.translations, frame, local.translation);
        push(&mut self.rotations, frame, local.rotation);
        push(&mut self.scales, frame, local.scale);
    }
}

fn track<T>(times: &[f64], values: Vec<T>) -> Track<T> {
    Track::new(times[..values.len()].to_vec(), values)
}
