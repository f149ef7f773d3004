//! A scene on the shared skeleton.

use super::Names;
use crate::avatar::{BoneMap, PerSlot, Slot};

use crate::scene::{Node, NodeId, Scene, Skin, Trs};
use crate::{Result, Warning};
use glam::{DAffine3, DVec3};
use serde_json::json;
use std::borrow::Cow;
use std::path::PathBuf;

/// A model on the shared skeleton: in metres, upright, and resting in a T-pose in which no slot has a rotation.
#[derive(Clone, Debug)]
pub struct Character {
    /// `Root` is node 0, and the one skin has it and every slot. Skinned parts are top nodes. A slot's rest is a
    /// translation alone. A clip may translate any slot, and one with root motion keys `Root`.
    pub(crate) scene: Scene,
    /// The source's file name, with no extension.
    pub(crate) name: String,
    /// The joint of each slot: all of the 21, and the extras that the source has.
    pub(crate) joints: BoneMap,
    /// The avatar's XYZ Euler degrees, which a retargeted clip adds to each slot.
    pub(crate) offsets: PerSlot<DVec3>,
    /// What the slots are called in a written file. In `scene` they have their own names.
    pub(crate) names: Names,
    /// One for each node of the source that has a joint here.
    pub(crate) origins: Vec<Origin>,
    /// The nodes that the rebuild added so that no vertex moves.
    pub(crate) helpers: Vec<(NodeId, Helper)>,
    /// The files that it was made from, which no output may replace.
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) warnings: Vec<Warning>,
}

/// Why the rebuild added a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Helper {
    /// It takes the weights and the scale of its slot's bone, since a slot is rigid.
    Stretch,
    /// It is the outer of the two nodes that a shear needs. Its one child stands for the bone.
    Shear,
    /// It holds a second binding of its parent.
    Bind,
}

impl Helper {
    /// What its name ends in.
    pub(super) fn suffix(self) -> &'static str {
        ["_stretch", "_shear", "_bind"][self as usize]
    }
}

/// Ties a node of the scene that [`crate::Model::keep_skeleton`] gives to the joint that stands for it:
/// `world_from_bone = world_from_joint * joint_from_bone`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub bone: NodeId,
    pub joint: NodeId,
    pub joint_from_bone: DAffine3,
}

impl Character {
    pub(crate) const ROOT: NodeId = NodeId(0);

    /// A skeleton alone, bound at rest, from each slot's place in the world. All of the 21 must have one.
    pub(crate) fn skeleton(name: &str, places: &PerSlot<Option<DVec3>>) -> Self {
        let (mut scene, mut joints) = (Scene::default(), BoneMap::default());
        let hips_height = places[Slot::Hips].unwrap_or_default().y;
        let extras = Some(json!({ "hips_height": (hips_height * 1e6).round() / 1e6 }));
        scene.push(Node { name: "Root".into(), is_bone: true, extras, ..Node::default() });
        let mut skin = Skin { joints: vec![Self::ROOT], joint_from_mesh: vec![DAffine3::IDENTITY] };
        for (slot, at) in places.set() {
            let parent = Some(joints.first(slot.ancestors()).unwrap_or(Self::ROOT));
            let rest = Trs::at(at - places.first(slot.ancestors()).unwrap_or_default());
            let joint = scene.push(Node { name: slot.name().into(), parent, rest, is_bone: true, extras: None });
            joints[slot] = Some(joint);
            skin.joints.push(joint);
            skin.joint_from_mesh.push(DAffine3::from_translation(-at));
        }
        scene.skins.push(skin);
        Self::with_joints(scene, name, joints)
    }

    pub(crate) fn with_joints(scene: Scene, name: &str, joints: BoneMap) -> Self {
        let (offsets, names) = Default::default();
        Self {
            scene,
            name: name.into(),
            joints,
            offsets,
            names,
            origins: Vec::new(),
            helpers: Vec::new(),
            inputs: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The joint of one of the 21 slots. An extra that is absent gives its nearest ancestor's.
    pub(crate) fn joint(&self, slot: Slot) -> NodeId {
        self.joints[slot].or_else(|| self.joints.first(slot.ancestors())).unwrap_or(Self::ROOT)
    }

    /// Whether the slot has a bone in the source. One that has none is a weightless filler, or an absent extra.
    pub fn is_mapped(&self, slot: Slot) -> bool {
        self.joints[slot].is_some_and(|joint| !is_filler(self.scene.node(joint)))
    }

    /// Marks one of the 21 slots as having no bone in the source.
    pub(crate) fn mark_filler(&mut self, slot: Slot) {
        let joint = self.joint(slot);
        self.scene.nodes[joint.0].extras = Some(json!({ "filler": true }));
    }

    pub(crate) fn rest(&self, slot: Slot) -> DVec3 {
        let joint = self.joint(slot);
        self.scene.ancestors(joint).chain([joint]).map(|id| self.scene.node(id).rest.translation).sum()
    }

    /// Where the slot's joint is in the T-pose; `None` for an extra that the character does not have.
    pub fn rest_position(&self, slot: Slot) -> Option<[f64; 3]> {
        self.joints[slot].map(|_| self.rest(slot).to_array())
    }

    /// How high the hips rest above the soles. A pack's hips track is multiplied by this.
    pub fn hips_height(&self) -> f64 {
        self.rest(Slot::Hips).y
    }

    /// The name of the file that it came from, with no extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its nodes, meshes and clips.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// What was lost, guessed or corrected on the way from the file.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The files that it was made from: the model, its side files and its avatar.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// The bytes of the `.glb` file that [`Self::write`] gives.
    pub fn to_glb(&self) -> Result<Vec<u8>> {
        self.named_scene().to_glb()
    }

    /// Its scene as it is written, with the joints under the names that were asked for.
    pub(crate) fn named_scene(&self) -> Cow<'_, Scene> {
        self.names.apply(&self.scene, &self.joints)
    }
}

pub(crate) fn is_filler(node: &Node) -> bool {
    node.extras.as_ref().is_some_and(|extras| extras["filler"] == true)
}
