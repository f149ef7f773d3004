mod compression;
mod materials;
#[cfg(feature = "textures")]
mod textures;
mod triangles;

use super::*;
use crate::scene::{Influences, Mesh, Node, NodeId, Part, Primitive, Skin, Trs};
use crate::testing::said;
use crate::{Model, Options, WarningKind};
use glam::{DAffine3, DVec3, Vec3};
use serde_json::json;
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

/// A sheet of `cells` by `cells` squares, with its UVs. `place` is given numbers from 0 to 1.
fn sheet(cells: u32, place: impl Fn(f32, f32) -> Vec3) -> Primitive {
    let step = |index: u32| index as f32 / cells as f32;
    let uvs: Vec<_> = (0..=cells).flat_map(|v| (0..=cells).map(move |u| [step(u), step(v)])).collect();
    let corners = (0..cells * cells).map(|cell| cell + cell / cells);
    let indices = corners.flat_map(|at| [0, 1, cells + 2, 0, cells + 2, cells + 1].map(|corner| at + corner)).collect();
    let positions = uvs.iter().map(|&[u, v]| place(u, v).into()).collect();
    Primitive { positions, indices, uv_sets: vec![uvs], ..Primitive::default() }
}

/// A point of a ball that is 1 m across.
fn on_a_ball(u: f32, v: f32) -> Vec3 {
    0.5 * Vec3::new((TAU * u).sin() * (PI * v).sin(), -(PI * v).cos(), (TAU * u).cos() * (PI * v).sin())
}

/// Each primitive as a rigid part, called `Part0` and so on.
fn scene_of(primitives: impl IntoIterator<Item = Primitive>) -> Scene {
    let mut scene = Scene::default();
    for (index, primitive) in primitives.into_iter().enumerate() {
        let node = scene.push(Node { name: format!("Part{index}"), ..Node::default() });
        let morph_names = (0..primitive.targets.len()).map(|target| format!("Morph{target}")).collect();
        let morph_weights = vec![0.0; primitive.targets.len()];
        let mesh = Arc::new(Mesh { primitives: vec![primitive], morph_names, ..Mesh::default() });
        scene.parts.push(Part { node, mesh, skin: None, morph_weights });
    }
    scene
}

/// An upright tube, 1 m long, whose `Lower` joint bends by 90° in its clip.
fn limb() -> Scene {
    let mut tube = sheet(40, |u, v| Vec3::new(0.05 * (TAU * u).sin(), v, 0.05 * (TAU * u).cos()));
    let lower = tube.positions.iter().map(|place| ((place[1] - 0.4) / 0.2).clamp(0.0, 1.0));
    let rows = lower.map(|w| if w > 0.5 { ([1, 0], [w, 1.0 - w]) } else { ([0, u16::from(w > 0.0)], [1.0 - w, w]) });
    let (joints, weights): (Vec<_>, Vec<_>) = rows.unzip();
    tube.influences = Influences { width: 2, joints: joints.concat(), weights: weights.concat() };
    let mut scene = scene_of([tube]);
    let bone = |name: &str, parent, y| Node {
        name: name.into(),
        parent,
        rest: Trs::at(DVec3::Y * y),
        is_bone: true,
        extras: None,
    };
    let upper = scene.push(bone("Upper", None, 0.0));
    let lower = scene.push(bone("Lower", Some(upper), 0.5));
    let joint_from_mesh = vec![DAffine3::IDENTITY, DAffine3::from_translation(DVec3::Y * -0.5)];
    scene.skins.push(Skin { joints: vec![upper, lower], joint_from_mesh });
    scene.parts[0].skin = Some(0);
    scene.swing("Lower", DVec3::X, &[0.0, 90.0]);
    scene
}

fn optimized(scene: &Scene, set: impl FnOnce(&mut OptimizeOptions)) -> (Scene, OptimizeReport) {
    let (mut scene, mut options) = (scene.clone(), OptimizeOptions::default());
    set(&mut options);
    let report = scene.optimize(&options).unwrap().unwrap();
    assert_eq!(report.bytes_after, scene.to_glb().unwrap().len());
    (scene, report)
}

/// As it is read from the file that it is written to.
fn reread(scene: &Scene, name: &str) -> Scene {
    let folder = tempfile::tempdir().unwrap();
    scene.write(folder.path().join(name)).unwrap();
    let read = crate::testing::load(&folder.path().join(name)).unwrap();
    assert_eq!(read.warnings, []);
    read.scene
}

fn primitive(scene: &Scene, part: usize) -> &Primitive {
    &scene.parts[part].mesh.primitives[0]
}

#[test]
fn no_option_changes_nothing_and_a_wrong_one_is_refused() {
    let (mut scene, none) = (limb(), OptimizeOptions::default());
    assert!(scene.optimize(&none).unwrap().is_none());
    for (wrong, cause) in [
        (OptimizeOptions { triangles: Some(0), ..none.clone() }, "0 triangles"),
        (OptimizeOptions { texture_size: Some(0), ..none.clone() }, "0 texels"),
        (OptimizeOptions { tolerance: Some(f64::NAN), ..none.clone() }, "out of range"),
    ] {
        assert!(scene.optimize(&wrong).unwrap_err().cause().contains(cause));
    }
    assert_eq!(scene.to_glb().unwrap(), limb().to_glb().unwrap());
}
