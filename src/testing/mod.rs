//! Rigs built in code, for tests.

mod rig;

pub use rig::Rig;

use crate::avatar::{Avatar, Side, Slot};
use crate::body::Body;
use crate::files::opener::Loaded;
use crate::formats::Decoded;
use crate::model::Companions;
use crate::scene::{Clip, NodeId, NodeTracks, Scene, Track};
use crate::{Character, Model, Opener, Options, Warning, WarningKind, yaml};
use glam::{DAffine3, DQuat, DVec3};
use std::path::Path;

impl Scene {
    #[track_caller]
    pub(crate) fn id(&self, name: &str) -> NodeId {
        self.find(name).unwrap_or_else(|| panic!("no node {name}"))
    }

    /// The node's tracks in the last clip, which is made if there is none and lasts as long as its keys.
    pub(crate) fn key(&mut self, name: &str, set: impl FnOnce(&mut NodeTracks)) {
        let node = self.id(name);
        if self.clips.is_empty() {
            self.clips.push(Clip { name: "Move".into(), ..Clip::default() });
        }
        let clip = self.clips.last_mut().unwrap();
        set(clip.tracks_mut(node));
        clip.duration = clip.channels().filter_map(|times| times.last().copied()).fold(0.0, f64::max);
    }

    /// Keys turns about an axis of the rest pose's world, in degrees, at even steps over one second.
    pub(crate) fn swing(&mut self, name: &str, axis: DVec3, degrees: &[f64]) {
        let id = self.id(name);
        let own_axis = self.rest_pose().world_from_node[id.0].inverse().transform_vector3(axis).normalize();
        let rest = self.node(id).rest.rotation;
        let keys = track(degrees.iter().map(|angle| rest * DQuat::from_axis_angle(own_axis, angle.to_radians())));
        self.key(name, |tracks| tracks.rotation = Some(keys));
    }

    /// Adds the nodes, skins and parts of another scene.
    pub(crate) fn append(&mut self, mut other: Self) {
        let shift = |id: NodeId| NodeId(id.0 + self.nodes.len());
        other.nodes.iter_mut().for_each(|node| node.parent = node.parent.map(shift));
        other.skins.iter_mut().flat_map(|skin| &mut skin.joints).for_each(|joint| *joint = shift(*joint));
        for part in &mut other.parts {
            (part.node, part.skin) = (shift(part.node), part.skin.map(|skin| skin + self.skins.len()));
        }
        self.nodes.extend(other.nodes);
        self.skins.extend(other.skins);
        self.parts.extend(other.parts);
    }

    /// Makes the default pose a moment of the first clip, as many exporters do.
    pub(crate) fn rest_at(&mut self, time: f64) {
        let locals = self.locals(&self.clips[0], time);
        self.nodes.iter_mut().zip(locals).for_each(|(node, local)| node.rest = local);
    }
}

/// Keys at even steps over one second.
pub fn track<T>(values: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> Track<T> {
    let values = values.into_iter();
    let steps = (values.len() - 1).max(1) as f64;
    values.enumerate().map(|(index, value)| (index as f64 / steps, value)).collect()
}

/// A second of striding, with bending knees, elbows and back, for a scene with [`Rig::human`]'s names.
pub fn stride(scene: &mut Scene) {
    for (side, sign) in [("Left", 1.0), ("Right", -1.0)] {
        scene.swing(&format!("{side}UpLeg"), DVec3::X, &[0.0, -30.0 * sign, 0.0, 30.0 * sign, 0.0]);
        scene.swing(&format!("{side}Leg"), DVec3::X, &[0.0, 25.0 + 20.0 * sign, 0.0, 25.0 - 20.0 * sign, 0.0]);
        scene.swing(&format!("{side}Arm"), DVec3::Z * sign, &[-60.0, -40.0, -60.0, -75.0, -60.0]);
        scene.swing(&format!("{side}ForeArm"), DVec3::Y * sign, &[-10.0, -70.0, -20.0, -50.0, -10.0]);
    }
    scene.swing("Spine1", DVec3::Y, &[0.0, 10.0, 0.0, -10.0, 0.0]);
}

/// The scene as `hero.fbx`, with this avatar text if there is any.
pub fn model_with(scene: &Scene, avatar: Option<&str>, options: &Options) -> Model {
    let avatar = avatar.map(|text| Avatar::from_yaml(&yaml::parse(text).unwrap(), Path::new(".")).unwrap());
    let avatar = avatar.map(|avatar| ("hero.avatar.yaml".into(), avatar));
    let companions = Companions { avatar, ..Companions::of("hero.fbx".as_ref()) };
    let mut warnings = Vec::new();
    let scene = scene.clone().validated(&mut warnings).unwrap();
    Opener::new(options)
        .map(Loaded { decoded: Decoded { scene, warnings }, side_files: Vec::new() }, companions)
        .unwrap()
}

/// A file as its decoder gives it.
pub fn load(path: &Path) -> crate::Result<Decoded> {
    Ok(Opener::new(&Options::default()).load(path)?.decoded)
}

pub fn model(scene: &Scene) -> Model {
    model_with(scene, None, &Options { influences: None, ..Options::default() })
}

/// Converts, and asserts the shared skeleton's rules and that no vertex has moved in any clip.
#[track_caller]
pub fn convert(scene: &Scene) -> Character {
    convert_model(model(scene))
}

#[track_caller]
pub fn convert_model(model: Model) -> Character {
    let (source, world_from_file) = (model.scene.clone(), model.placement().world_from_file);
    let character = model.convert().unwrap();
    assert_t_pose(&character);
    if source.clips.len() == character.scene.clips.len() {
        let drift = drift(&source, &world_from_file, &character.scene);
        assert!(drift < 0.001 * character.height() / 1.8, "a vertex drifts {:.2} mm", 1000.0 * drift);
    }
    character
}

/// The furthest that a vertex is from its source's, in any frame of any clip.
pub fn drift(source: &Scene, world_from_file: &DAffine3, converted: &Scene) -> f64 {
    let mut worst = 0f64;
    for (before, after) in source.clips.iter().zip(&converted.clips) {
        for time in before.moments((before.duration * 30.0) as usize + 1) {
            let (before, after) =
                (source.vertices(&source.pose(before, time)), converted.vertices(&converted.pose(after, time)));
            assert_eq!(before.len(), after.len());
            assert!(after.iter().all(|at| at.is_finite()));
            worst = before
                .iter()
                .zip(after)
                .map(|(&was, is)| world_from_file.transform_point3(was).distance(is))
                .fold(worst, f64::max);
        }
    }
    worst
}

#[track_caller]
fn assert_t_pose(character: &Character) {
    assert!(crate::rig::shared_joints(&character.scene, Default::default).is_some(), "not on the shared skeleton");
    assert!(character.rest(Slot::Hips).with_y(0.0).length() < 1e-9);
    for side in Side::BOTH {
        for (limb, direction) in [(&side.arm()[1..], DVec3::X * side.sign()), (&side.leg()[..3], DVec3::NEG_Y)] {
            for pair in limb.windows(2).filter(|pair| character.is_mapped(pair[0])) {
                let along = character.rest(pair[1]) - character.rest(pair[0]);
                assert!(
                    along.length() < 1e-9 || along.angle_between(direction) < 1e-4,
                    "{} points along {along}",
                    pair[0]
                );
            }
        }
    }
    let slots: Vec<_> = character.joints.set().map(|entry| entry.1).collect();
    assert!(
        character
            .scene
            .clips
            .iter()
            .flat_map(|clip| &clip.nodes)
            .all(|tracks| tracks.scale.is_none() || !slots.contains(&tracks.node))
    );
}

/// The furthest apart that two characters have a slot, at rest or in their first clips.
pub fn joint_gap(a: &Character, b: &Character) -> f64 {
    let places = |character: &Character| {
        let (scene, clips) = (&character.scene, character.scene.clips.iter().take(1));
        let poses =
            clips.flat_map(|clip| clip.moments(7).map(|time| scene.pose(clip, time))).chain([scene.rest_pose()]);
        let probe = |world: DAffine3| {
            [DVec3::ZERO, DVec3::X * 0.1, DVec3::Y * 0.1].map(|offset| world.transform_point3(offset))
        };
        let slots = |pose: crate::scene::Pose| {
            Slot::core().iter().flat_map(move |&slot| probe(pose.world_from_node[character.joint(slot).0]))
        };
        poses.flat_map(slots).collect::<Vec<_>>()
    };
    places(a).into_iter().zip(places(b)).map(|(a, b)| a.distance(b)).fold(0.0, f64::max)
}

/// The messages of one kind, joined.
pub fn said(warnings: &[Warning], kind: WarningKind) -> String {
    warnings
        .iter()
        .filter(|warning| warning.kind == kind)
        .map(|warning| warning.message.as_str())
        .collect::<Vec<_>>()
        .join("\n")
}

/// It is leaked, so that a test can hold a playback in one expression.
pub fn body_of(character: &Character) -> &Body<'_> {
    Box::leak(Box::new(Body::of(character)))
}
