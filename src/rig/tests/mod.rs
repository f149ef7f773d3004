//! One test for each trap, on rigs built in code. `convert` itself asserts the T-pose and that no vertex moves.

mod attachments;
mod clips;
mod invariance;
mod meshes;
mod odd_bodies;
mod placement;
mod poses;

use crate::avatar::Slot;
use crate::scene::{Scene, Trs};
use crate::testing::*;
use crate::{Character, Model, Options, RigVerdict, WarningKind};
use glam::{DAffine3, DQuat, DVec3};

fn striding(rig: &Rig) -> Scene {
    let mut scene = rig.scene();
    stride(&mut scene);
    scene
}

/// With its guessed avatar, changed by `edit`.
fn with_avatar(scene: &Scene, edit: impl FnOnce(String) -> String) -> Model {
    let avatar = model(scene).avatar_text("hero.avatar.yaml".as_ref(), "hero.fbx", None);
    model_with(scene, Some(&edit(avatar)), &Options { influences: None, ..Options::default() })
}

/// Where the vertices are in the T-pose.
fn rested(character: &Character) -> Vec<DVec3> {
    character.scene.vertices(&character.scene.rest_pose())
}

fn plain() -> Character {
    convert(&striding(&Rig::human()))
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, within: f64) {
    assert!((found - wanted).abs() <= within, "{found} is not {wanted}");
}

/// Where a node is at a time of the first clip.
fn world(character: &Character, name: &str, time: f64) -> DAffine3 {
    let scene = &character.scene;
    scene.pose(&scene.clips[0], time).world_from_node[scene.id(name).0]
}

fn parent_name<'a>(character: &'a Character, name: &str) -> &'a str {
    let scene = &character.scene;
    &scene.node(scene.node(scene.id(name)).parent.unwrap()).name
}
