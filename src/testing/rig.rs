//! A skeleton given by its joints' places, and the skinned scene that it makes.

use crate::scene::{Influences, Mesh, Node, NodeId, Part, Primitive, Scene, Skin, Trs};
use glam::{DAffine3, DQuat, DVec3};
use std::sync::Arc;

#[derive(Clone)]
pub struct Bone {
    pub name: String,
    /// A name that is no bone's means the armature.
    pub parent: String,
    pub at: DVec3,
    pub tip: DVec3,
    pub rotation: DQuat,
    pub is_weighted: bool,
}

/// Bones in their bind pose, parents first.
#[derive(Clone, Default)]
pub struct Rig {
    pub bones: Vec<Bone>,
}

impl Rig {
    /// Half the thickness of the box around each bone.
    pub const GIRTH: f64 = 0.03;

    /// An adult 1.8 m tall in a T-pose, with Mixamo's names and its soles on y = 0.
    pub fn human() -> Self {
        let trunk = ["Hips", "Spine", "Spine1", "Spine2", "Neck", "Head"];
        let mut rig =
            Self::default().chain("", &trunk, &[0.98, 1.08, 1.2, 1.33, 1.5, 1.58, 1.77].map(|y| [0.0, y, 0.0]));
        for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
            let [arm, leg] = [["Shoulder", "Arm", "ForeArm", "Hand"], ["UpLeg", "Leg", "Foot", "ToeBase"]]
                .map(|parts| parts.map(|part| format!("{side}{part}")));
            rig = rig.chain("Spine2", &arm, &[0.05, 0.18, 0.46, 0.72, 0.88].map(|out| [x * out, 1.44, 0.0]));
            rig = rig.chain(
                "Hips",
                &leg,
                &[(0.92, 0.0), (0.5, 0.0), (0.09, 0.0), (0.03, 0.12), (0.03, 0.2)].map(|(y, z)| [x * 0.1, y, z]),
            );
        }
        rig
    }

    /// Adds weighted bones, each the child of the one before. The last point is the last bone's tip.
    pub fn chain(mut self, parent: &str, names: &[impl AsRef<str>], points: &[[f64; 3]]) -> Self {
        let mut parent = parent.to_owned();
        for (name, ends) in names.iter().zip(points.windows(2)) {
            let name = name.as_ref().to_owned();
            let parent = std::mem::replace(&mut parent, name.clone());
            self.bones.push(Bone {
                name,
                parent,
                at: ends[0].into(),
                tip: ends[1].into(),
                rotation: DQuat::IDENTITY,
                is_weighted: true,
            });
        }
        self
    }

    /// Five fingers of three bones on each hand, with Mixamo's names.
    pub fn with_fingers(mut self) -> Self {
        for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
            let fingers = [
                ("Thumb", 0.74, 0.04),
                ("Index", 0.81, 0.03),
                ("Middle", 0.81, 0.0),
                ("Ring", 0.81, -0.02),
                ("Pinky", 0.8, -0.04),
            ];
            for (finger, start, z) in fingers {
                let spread = if finger == "Thumb" { 0.02 } else { 0.0 };
                let points = [0.0, 1.0, 2.0, 3.0].map(|i| [x * (start + 0.025 * i), 1.44, z + spread * i]);
                self =
                    self.chain(&format!("{side}Hand"), &[1, 2, 3].map(|i| format!("{side}Hand{finger}{i}")), &points);
            }
        }
        self
    }

    #[track_caller]
    pub fn bone(&mut self, name: &str) -> &mut Bone {
        self.bones.iter_mut().find(|bone| bone.name == name).unwrap_or_else(|| panic!("no bone {name}"))
    }

    pub fn edit(mut self, name: &str, change: impl FnOnce(&mut Bone)) -> Self {
        change(self.bone(name));
        self
    }

    /// Removes every bone whose name ends like one of these. Its parent takes its children, or its length.
    pub fn without(mut self, endings: &[&str]) -> Self {
        while let Some(index) =
            self.bones.iter().rposition(|bone| endings.iter().any(|ending| bone.name.ends_with(ending)))
        {
            let gone = self.bones.remove(index);
            for bone in &mut self.bones {
                if bone.parent == gone.name {
                    bone.parent.clone_from(&gone.parent);
                } else if bone.name == gone.parent && bone.tip == gone.at {
                    bone.tip = gone.tip;
                }
            }
        }
        self
    }

    pub fn renamed(mut self, rename: impl Fn(&str) -> String) -> Self {
        for bone in &mut self.bones {
            (bone.name, bone.parent) =
                (rename(&bone.name), if bone.parent.is_empty() { String::new() } else { rename(&bone.parent) });
        }
        self
    }

    /// Binds a bone and all below it turned about its joint.
    pub fn bent(mut self, name: &str, axis: DVec3, degrees: f64) -> Self {
        let (pivot, rotation) = (self.bone(name).at, DQuat::from_axis_angle(axis, degrees.to_radians()));
        let mut moved = vec![name.to_owned()];
        for bone in &mut self.bones {
            if bone.name == name || moved.contains(&bone.parent) {
                (bone.at, bone.tip, bone.rotation) = (
                    pivot + rotation * (bone.at - pivot),
                    pivot + rotation * (bone.tip - pivot),
                    rotation * bone.rotation,
                );
                moved.push(bone.name.clone());
            }
        }
        self
    }

    pub fn in_a_pose(self) -> Self {
        self.bent("LeftArm", DVec3::Z, -45.0).bent("RightArm", DVec3::Z, 45.0)
    }

    /// `Armature`, the bones, and `Body`: a box around each weighted bone, whose base is shared with the parent bone.
    pub fn scene(&self) -> Scene {
        let mut scene = self.bare();
        let (mut primitive, joints) = (Primitive::default(), (1..scene.nodes.len()).map(NodeId).collect());
        primitive.influences = Influences { width: 2, ..Influences::default() };
        for (bone, joint) in self.bones.iter().zip(0..).filter(|entry| entry.0.is_weighted) {
            let parent = self
                .bones
                .iter()
                .position(|other| other.name == bone.parent && other.is_weighted && other.tip == bone.at);
            let first = primitive.positions.len() as u32;
            primitive.indices.extend([0, 1, 2, 1, 2, 3, 4, 5, 6, 5, 6, 7].map(|corner| first + corner));
            let (low, high) = (bone.at.min(bone.tip) - Self::GIRTH, bone.at.max(bone.tip) + Self::GIRTH);
            for corner in 0..8 {
                let at = DVec3::select(glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0), high, low);
                let shared = parent.filter(|_| at.distance(bone.at) < at.distance(bone.tip));
                primitive.positions.push(at.as_vec3().into());
                primitive.influences.joints.extend([joint, shared.unwrap_or(0) as u16]);
                primitive.influences.weights.extend(if shared.is_some() { [0.6, 0.4] } else { [1.0, 0.0] });
            }
        }
        scene
            .skins
            .push(Skin { joints, joint_from_mesh: self.bones.iter().map(|bone| world(bone).inverse()).collect() });
        let node = scene.push(Node { name: "Body".into(), parent: Some(NodeId(0)), ..Node::default() });
        let mesh = Arc::new(Mesh { name: "Body".into(), primitives: vec![primitive], ..Mesh::default() });
        scene.parts.push(Part { node, mesh, skin: Some(0), morph_weights: Vec::new() });
        scene
    }

    /// `Armature` and the bones, with no mesh and no skin.
    pub fn bare(&self) -> Scene {
        let mut scene = Scene::default();
        scene.push(Node { name: "Armature".into(), ..Node::default() });
        for (index, bone) in self.bones.iter().enumerate() {
            let parent = self.bones[..index].iter().rposition(|other| other.name == bone.parent);
            let local = parent.map_or(world(bone), |parent| world(&self.bones[parent]).inverse() * world(bone));
            let parent = Some(NodeId(parent.map_or(0, |parent| parent + 1)));
            scene.push(Node {
                name: bone.name.clone(),
                parent,
                rest: Trs::from_affine(&local),
                is_bone: true,
                extras: None,
            });
        }
        scene
    }
}

fn world(bone: &Bone) -> DAffine3 {
    DAffine3::from_rotation_translation(bone.rotation, bone.at)
}
