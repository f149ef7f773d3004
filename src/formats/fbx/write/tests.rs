//! What is written is played by ufbx alone, with none of rigmap's reader.

use super::*;
use crate::formats::fbx::space::vector;
use crate::scene::{Clip, Image, Mesh, MorphTarget, MorphTrack, Node, Part, Primitive, Trs};
use crate::testing::{Rig, convert, said, stride, track};
use crate::{Character, Options, WarningKind};
use glam::{DQuat, DVec3};
use serde_json::json;
use std::path::Path;
use std::sync::Arc;

fn written(scene: &Scene, conventions: Conventions) -> (ufbx::SceneRoot, Vec<Warning>) {
    let mut warnings = Vec::new();
    let bytes = write(scene, conventions, &mut warnings).unwrap();
    let options = ufbx::LoadOpts {
        strict: true,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ..Default::default()
    };
    let read = ufbx::load_memory(&bytes, options).unwrap();
    assert_eq!(read.metadata.warnings.count, 0);
    (read, warnings)
}

/// The corners of every triangle, part by part.
fn corners_in_ufbx(file: &ufbx::Scene, take: usize, time: f64) -> Vec<DVec3> {
    let options = ufbx::EvaluateOpts { evaluate_skinning: true, ..Default::default() };
    let anim = file.anim_stacks.get(take).map_or(&file.anim, |stack| &stack.anim);
    let posed = ufbx::evaluate_scene(file, anim, time, options).unwrap();
    let mut all = Vec::new();
    for mesh in &posed.meshes {
        let place = |corner| match mesh.skinned_is_local {
            true => {
                ufbx::transform_position(&mesh.element.instances[0].geometry_to_world, mesh.skinned_position[corner])
            }
            false => mesh.skinned_position[corner],
        };
        all.extend((0..mesh.num_indices).map(place).map(vector));
    }
    all
}

fn corners(scene: &Scene, clip: &Clip, time: f64) -> Vec<DVec3> {
    let (mut vertices, mut all) = (&scene.vertices(&scene.pose(clip, time))[..], Vec::new());
    for primitive in scene.parts.iter().flat_map(|part| &part.mesh.primitives) {
        all.extend(primitive.triangles().as_flattened().iter().map(|&vertex| vertices[vertex as usize]));
        vertices = &vertices[primitive.positions.len()..];
    }
    all
}

/// The furthest that ufbx has a vertex from the scene, in metres, at these shares of up to `most_clips` clips.
fn drift(scene: &Scene, conventions: Conventions, shares: &[f64], most_clips: usize) -> f64 {
    let (file, rest, mut worst) = (written(scene, conventions).0, [Clip::default()], 0f64);
    assert_eq!(file.anim_stacks.count, scene.clips.len());
    for (take, clip) in
        if scene.clips.is_empty() { &rest[..] } else { &scene.clips }.iter().enumerate().take(most_clips)
    {
        for time in shares.iter().map(|share| share * clip.duration) {
            let (ours, theirs) = (corners(scene, clip, time), corners_in_ufbx(&file, take, time));
            assert_eq!(ours.len(), theirs.len());
            worst = ours.iter().zip(theirs).map(|(ours, theirs)| ours.distance(theirs)).fold(worst, f64::max);
        }
    }
    worst
}

const BETWEEN_KEYS: [f64; 6] = [0.0, 0.137, 0.38, 0.513, 0.871, 1.0];

fn walker() -> Scene {
    let mut scene = Rig::human().with_fingers().in_a_pose().scene();
    stride(&mut scene);
    convert(&scene).scene
}

fn triangle() -> Primitive {
    let positions = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    Primitive { positions, indices: vec![0, 1, 2], ..Primitive::default() }
}

fn add_part(scene: &mut Scene, node: Node, primitives: Vec<Primitive>) {
    let (node, mesh) = (scene.push(node), Arc::new(Mesh { primitives, ..Mesh::default() }));
    scene.parts.push(Part { node, mesh, skin: None, morph_weights: Vec::new() });
}

#[test]
fn the_samples_play_as_they_do_in_gltf() {
    for sample in ["scout.fbx", "toddler.glb", "knight.glb"] {
        let character = Character::open(Path::new("examples/characters").join(sample), &Options::default()).unwrap();
        assert!(drift(&character.scene, Conventions::Usual, &BETWEEN_KEYS[1..4], 2) < 0.001, "{sample}");
    }
}

#[test]
#[ignore = "it needs the corpus in ../shared"]
fn the_corpus_plays_as_it_does_in_gltf() {
    let folders = std::fs::read_dir("../shared/corpus").unwrap().flatten().map(|entry| entry.path());
    let folders = folders.chain(["../shared/wild".into()]).flat_map(std::fs::read_dir);
    let options = Options { textures: false, ..Options::default() };
    let (mut count, mut worst) = (0, 0f64);
    for path in folders.flatten().flatten().map(|entry| entry.path()) {
        let Some(character) = Character::open(&path, &options).ok().filter(|it| it.scene.triangles() > 0) else {
            continue;
        };
        let millimetres =
            1800.0 * drift(&character.scene, Conventions::Usual, &BETWEEN_KEYS[2..4], 3) / character.height();
        assert!(millimetres < 1.0, "{}: {millimetres:.2} mm", path.display());
        (count, worst) = (count + 1, worst.max(millimetres));
    }
    println!("{count} characters, within {worst:.2} mm on a body of 1.8 m");
    assert!(count > 50);
}

#[test]
fn spins_and_turns_through_the_gimbal_lock_keep_their_arcs() {
    let (mut scene, mut random) = (walker(), fastrand::Rng::with_seed(14));
    scene.swing("Hips", DVec3::Y, &[0.0, 85.0, 255.0, 425.0]);
    let mut any = || DQuat::from_array(std::array::from_fn(|_| random.f64() - 0.5)).normalize();
    let tumble = track((0..12).map(|_| any()).collect::<Vec<_>>());
    scene.key("LeftUpperArm", |tracks| tracks.rotation = Some(tumble));
    let shares: Vec<_> = (0..=40).map(|step| f64::from(step) / 40.3).collect();
    assert!(drift(&scene, Conventions::Usual, &shares, 1) < 0.001);
    let file = written(&scene, Conventions::Usual).0;
    let order = |name| ufbx::find_node(&file, name).unwrap().rotation_order;
    assert!(order("Hips") != ufbx::RotationOrder::Xyz && order("LeftUpperLeg") == ufbx::RotationOrder::Xyz);
}

#[test]
fn for_unreal_it_is_in_centimetres_with_z_up_and_keys_on_whole_frames() {
    let mut scene = walker();
    let hand = Some(scene.id("LeftHand"));
    let rest = Trs { scale: DVec3::new(0.1, 0.2, 0.3), rotation: DQuat::from_rotation_x(1.0), translation: DVec3::Z };
    add_part(&mut scene, Node { name: "Axe".into(), parent: hand, rest, ..Node::default() }, vec![triangle()]);
    assert!(drift(&scene, Conventions::Unreal, &[0.0, 0.5, 1.0], 1) < 1e-4);
    scene.clips[0].duration = 1.003;
    let file =
        ufbx::load_memory(&write(&scene, Conventions::Unreal, &mut Vec::new()).unwrap(), <_>::default()).unwrap();
    assert_eq!((file.settings.unit_meters, file.settings.axes.up), (0.01, ufbx::CoordinateAxis::PositiveZ));
    let hips = ufbx::find_node(&file, "Hips").unwrap().local_transform;
    assert!((hips.translation.z - 100.0 * scene.node(scene.id("Hips")).rest.translation.y).abs() < 1e-6);
    assert!(file.nodes.iter().filter(|it| it.bone.is_some()).all(|it| vector(it.local_transform.scale) == DVec3::ONE));
    let times = file.anim_curves.iter().flat_map(|curve| curve.keyframes.iter().map(|key| key.time));
    let mut frames = times.chain([file.anim_stacks[0].time_end]).map(|time| time * file.settings.frames_per_second);
    assert!(frames.all(|frame| (frame - frame.round()).abs() < 1e-6) && file.anim_stacks[0].time_end >= 1.003);
}

#[test]
fn morph_targets_keep_their_names_weights_and_keys() {
    let mut scene = walker();
    let Part { node, mesh, morph_weights, .. } = &mut scene.parts[0];
    let mesh = Arc::make_mut(mesh);
    (mesh.morph_names, *morph_weights) = (vec!["bulge".into(), "empty".into()], vec![0.25, 0.0]);
    for primitive in &mut mesh.primitives {
        let positions = (0..primitive.positions.len()).map(|vertex| [0.0, 0.0, 0.05 * (vertex % 3) as f32]).collect();
        primitive.targets = vec![MorphTarget { positions, ..MorphTarget::default() }, MorphTarget::default()];
    }
    scene.clips[0].morphs.push(MorphTrack { node: *node, weights: track([vec![0.0, 1.0], vec![1.0, 1.0]]) });
    assert!(drift(&scene, Conventions::Usual, &BETWEEN_KEYS, 1) < 0.001);
    let file = written(&scene, Conventions::Usual).0;
    let channels: Vec<_> = file.blend_channels.iter().map(|it| (&*it.element.name, it.weight)).collect();
    assert_eq!(channels, [("bulge", 0.25), ("empty", 0.0)]);
}

#[test]
fn a_skinned_mesh_ignores_its_node_and_a_bone_may_hold_a_mesh() {
    let mut scene = walker();
    let (node, head) = (scene.parts[0].node, scene.id("Head"));
    scene.nodes[node.0].rest = Trs::at(DVec3::X * 5.0);
    scene.parts.push(Part { node: head, skin: None, ..scene.parts[0].clone() });
    Arc::make_mut(&mut scene.parts[1].mesh).primitives = vec![triangle()];
    assert!(drift(&scene, Conventions::Usual, &BETWEEN_KEYS, 1) < 0.001);
    let file = written(&scene, Conventions::Usual).0;
    assert!(ufbx::find_node(&file, "Head").unwrap().bone.is_some() && file.poses[0].is_bind_pose);
}

#[test]
fn seams_are_joined_but_the_two_sides_of_a_sheet_are_not() {
    let points = |second_normal: [f32; 3]| {
        let (mut scene, mut twice) = (Scene::default(), triangle().with_vertices(&[0, 1, 2, 2, 1, 0]));
        (twice.indices, twice.normals) = ((0..6).collect(), [[[0.0, 0.0, 1.0]; 3], [second_normal; 3]].concat());
        add_part(&mut scene, Node::default(), vec![twice]);
        written(&scene, Conventions::Usual).0.meshes[0].num_vertices
    };
    assert_eq!([[0.0, 1.0, 0.0], [0.0, 0.0, -1.0]].map(points), [3, 6]);
}

#[test]
fn textures_are_embedded_with_their_factors_and_tiling_applied() {
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(2, 2, image::Rgb([255, 200, 100])).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let (mut scene, png) = (Scene::default(), Arc::new(png.into_inner()));
    let name = Some("../skin\0.png".into());
    scene.materials.images.push(Image { name, mime_type: "image/png".into(), bytes: png.clone(), extras: None });
    scene.materials.textures.push(json!({ "source": 0 }));
    let slot =
        json!({ "index": 0, "extensions": { "KHR_texture_transform": { "scale": [2, 4], "offset": [0.5, 0] } } });
    let surface = json!({
        "baseColorTexture": slot, "baseColorFactor": [0.5, 1, 1, 1], "metallicRoughnessTexture": slot, "metallicFactor": 0.5,
    });
    scene
        .materials
        .list
        .push(json!({ "pbrMetallicRoughness": surface, "normalTexture": slot, "occlusionTexture": slot }));
    let textured = Primitive { material: Some(0), uv_sets: vec![vec![[0.25, 0.125]; 3]], ..triangle() };
    let lines = Primitive { topology: crate::scene::Topology::Points, ..triangle() };
    add_part(&mut scene, Node { name: "Flag".into(), ..Node::default() }, vec![textured, lines, triangle()]);
    let (file, warnings) = written(&scene, Conventions::Usual);
    let (mesh, maps) = (&file.meshes[0], &file.materials[0].fbx);
    assert_eq!((&*mesh.face_material, mesh.vertex_uv[0].x, mesh.vertex_uv[0].y), (&[0, 1][..], 1.0, 0.5));
    let texel = |map: &ufbx::MaterialMap| {
        image::load_from_memory(&map.texture.as_ref().unwrap().content).unwrap().into_rgb8()[(0, 0)].0
    };
    let texels = [&maps.diffuse_color, &maps.specular_exponent, &maps.reflection_factor].map(texel);
    assert_eq!(texels, [[188, 200, 100], [200; 3], [50; 3]]);
    let normals = maps.normal_map.texture.as_ref().unwrap();
    assert!(normals.content[..] == png[..] && !normals.relative_filename.contains(['/', '\0']));
    let lost = said(&warnings, WarningKind::Dropped);
    assert!(lost.contains("occlusion maps") && lost.contains("points and lines of \"Flag\""), "{lost}");
}

#[test]
fn a_blended_material_gets_an_alpha_map_only_if_that_has_alpha() {
    let alpha_map = |color: image::ColorType, opacity: f64| {
        let (mut scene, mut png) = (Scene::default(), std::io::Cursor::new(Vec::new()));
        image::DynamicImage::new(2, 2, color).write_to(&mut png, image::ImageFormat::Png).unwrap();
        let bytes = Arc::new(png.into_inner());
        scene.materials.images.push(Image { name: None, mime_type: "image/png".into(), bytes, extras: None });
        scene.materials.textures.push(json!({ "source": 0 }));
        let surface = json!({ "baseColorTexture": { "index": 0 }, "baseColorFactor": [1, 1, 1, opacity] });
        scene.materials.list.push(json!({ "pbrMetallicRoughness": surface, "alphaMode": "BLEND" }));
        let textured = Primitive { material: Some(0), uv_sets: vec![vec![[0.0; 2]; 3]], ..triangle() };
        add_part(&mut scene, Node { name: "Hair".into(), ..Node::default() }, vec![textured]);
        let (file, _) = written(&scene, Conventions::Usual);
        let texture = file.materials[0].fbx.transparency_color.texture.as_ref();
        texture.map(|texture| image::load_from_memory(&texture.content).unwrap().color())
    };
    let (solid, clear) = (image::ColorType::Rgb8, image::ColorType::Rgba8);
    assert_eq!([alpha_map(solid, 1.0), alpha_map(solid, 0.5), alpha_map(clear, 1.0)], [None, Some(clear), Some(clear)]);
}

#[test]
fn clips_alone_have_bones_a_bind_pose_and_their_extras() {
    let mut scene = walker();
    scene.parts.clear();
    scene.clips[0].metadata.looped = Some(true);
    scene.nodes[0].set_extra("Lcl Scaling", Some(json!(3)));
    let (file, warnings) = written(&scene, Conventions::Usual);
    let root = ufbx::find_node(&file, "Root").unwrap();
    assert_eq!((file.bones.count, file.poses[0].bone_poses.count), (scene.skins[0].joints.len(), file.bones.count));
    assert!(
        ufbx::find_prop(&root.element.props, "hips_height").unwrap().value_vec4.x > 0.5
            && root.local_transform.scale.x == 1.0
    );
    assert_eq!((&*file.anim_stacks[0].element.name, file.anim_stacks[0].time_end), ("Move", 1.0));
    assert!(said(&warnings, WarningKind::Dropped).contains("loops and events of \"Move\""));
    let bytes = write(&scene, Conventions::Usual, &mut Vec::new()).unwrap();
    assert!(fbxcel_dom::any::AnyDocument::from_seekable_reader(std::io::Cursor::new(bytes)).is_ok());
}
