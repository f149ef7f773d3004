//! What is written, as the `gltf` crate reads it.

use super::*;
use crate::scene::Encoding;
use crate::scene::{Clip, Influences, Node, NodeId, Track};
use glam::{DQuat, DVec3, Vec3};
use gltf::animation::util::ReadOutputs;
use std::path::Path;
use std::sync::Arc;

fn sample(name: &str) -> Scene {
    load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/characters").join(name)).unwrap().scene
}

/// The crate validates the document as it opens it.
fn open(scene: &Scene) -> gltf::Gltf {
    gltf::Gltf::from_slice(&written(scene)).unwrap()
}

fn first_primitive(file: &gltf::Gltf) -> gltf::Primitive<'_> {
    file.meshes().next().unwrap().primitives().next().unwrap()
}

fn rotations(file: &gltf::Gltf) -> Vec<[f32; 4]> {
    let channel = file.animations().next().unwrap().channels().next().unwrap();
    let Some(ReadOutputs::Rotations(keys)) = channel.reader(|_| file.blob.as_deref()).read_outputs() else { panic!() };
    keys.into_f32().collect()
}

#[test]
fn a_second_reader_finds_the_samples_nodes_vertices_and_binds() {
    for scene in ["scout.fbx", "toddler.glb", "knight.glb"].map(sample) {
        let file = open(&scene);
        for (id, theirs) in scene.ids().zip(file.nodes()) {
            assert_eq!(theirs.name(), Some(&*scene.node(id).name));
            assert_eq!(theirs.transform().decomposed().0, scene.node(id).rest.translation.as_vec3().to_array());
            assert!(theirs.children().all(|child| scene.nodes[child.index()].parent == Some(id)));
        }
        for part in &scene.parts {
            let mesh = file.nodes().nth(part.node.0).unwrap().mesh().unwrap();
            for (ours, theirs) in part.mesh.primitives.iter().zip(mesh.primitives()) {
                let reader = theirs.reader(|_| file.blob.as_deref());
                assert!(reader.read_positions().unwrap().eq(ours.positions.iter().copied()));
                assert!(reader.read_normals().unwrap().eq(ours.normals.iter().copied()));
                assert!(reader.read_indices().unwrap().into_u32().eq(ours.indices.iter().copied()));
                assert_eq!(theirs.material().index(), ours.material);
            }
        }
        let skin = file.skins().next().unwrap();
        let binds = skin.reader(|_| file.blob.as_deref()).read_inverse_bind_matrices().unwrap();
        let places = scene.skins[0].joint_from_mesh.iter().map(|bind| bind.translation.as_vec3());
        assert!(binds.map(|columns| Vec3::from_slice(&columns[3])).eq(places));
    }
}

#[test]
fn text_and_binary_play_as_the_source_and_writing_again_gives_the_same_bytes() {
    for scene in ["scout.fbx", "toddler.glb"].map(sample) {
        let reread = |bytes: Vec<u8>| Gltf::empty().read_as(bytes).unwrap().scene;
        let (binary, text) = (reread(written(&scene)), reread(written_as(&scene, "a.GLTF")));
        let played = |scene: &Scene| scene.vertices(&scene.pose(scene.clips.last().unwrap(), 0.37));
        assert!(played(&scene).iter().zip(played(&binary)).all(|(a, b)| a.distance(b) < 1e-4));
        assert_eq!(written(&binary), written(&text));
        assert_eq!(written(&scene), written(&scene.clone()));
    }
}

#[test]
fn six_weights_take_two_sets_and_large_numbers_take_wider_types() {
    const VERTICES: usize = 65_538;
    let mut scene = Gltf::skinned().scene();
    for _ in 0..300 {
        let joint = scene.push(Node { name: "extra".into(), parent: Some(NodeId(1)), ..Node::default() });
        scene.skins[0].joints.push(joint);
        scene.skins[0].joint_from_mesh.push(Default::default());
    }
    let (joints, weights) = ([300, 1, 2, 3, 4, 5].repeat(VERTICES), [0.5, 0.1, 0.1, 0.1, 0.1, 0.1].repeat(VERTICES));
    Arc::make_mut(&mut scene.parts[0].mesh).primitives[0] = Primitive {
        positions: CORNERS.repeat(VERTICES / 3),
        indices: (0..VERTICES as u32).collect(),
        influences: Influences { width: 6, joints, weights },
        ..Primitive::default()
    };
    let file = open(&scene);
    let primitive = first_primitive(&file);
    let reader = primitive.reader(|_| file.blob.as_deref());
    let last_joints = |set| reader.read_joints(set).unwrap().into_u16().last().unwrap();
    assert_eq!([0, 1].map(last_joints), [[300, 1, 2, 3], [4, 5, 0, 0]]);
    assert_eq!(reader.read_weights(1).unwrap().into_f32().last(), Some([0.1, 0.1, 0.0, 0.0]));
    assert_eq!(reader.read_indices().unwrap().into_u32().last(), Some(65_537));
}

#[test]
fn a_target_that_moves_few_vertices_is_sparse() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("POSITION", Component::F32, "VEC3", &CORNERS.repeat(100));
    let mut offsets = vec![[0f32; 3]; 300];
    offsets[200] = [0.0, -2.0, 0.0];
    gltf.primitive()["targets"] = json!([{"POSITION": gltf.floats("VEC3", &offsets)}]);
    let file = open(&gltf.scene());
    let primitive = first_primitive(&file);
    let accessor = primitive.morph_targets().next().unwrap().positions().unwrap();
    assert_eq!((accessor.sparse().unwrap().count(), accessor.min()), (1, Some(json!([0.0, -2.0, 0.0]))));
    let (read, ..) = primitive.reader(|_| file.blob.as_deref()).read_morph_targets().next().unwrap();
    assert_eq!(read.unwrap().collect::<Vec<_>>(), offsets);
}

#[test]
fn rotation_keys_stay_in_one_hemisphere_and_may_be_quantised() {
    let mut gltf = Gltf::triangle();
    gltf.clip("rotation", "LINEAR", &[0.0, 1.0], &[[0.0, 0.0, 0.0, 1f32], [0.0, -0.6, 0.0, -0.8]]);
    let scene = gltf.scene();
    assert_eq!(rotations(&open(&scene))[1], [0.0, 0.6, 0.0, 0.8]);
    let small = written(&Scene { encoding: Encoding::ShortRotations, ..scene.clone() });
    assert!(small.len() < written(&scene).len() + 20);
    let key = glam::Quat::from_array(rotations(&gltf::Gltf::from_slice(&small).unwrap())[1]);
    assert!(key.as_dquat().abs_diff_eq(DQuat::from_xyzw(0.0, 0.6, 0.0, 0.8), 2e-5) && key.y != 0.6);
}

#[test]
fn a_clip_keeps_its_length_with_no_key_at_its_ends_or_none_at_all() {
    let mut gltf = Gltf::triangle();
    gltf.clip("translation", "LINEAR", &[0.0, 1.0, 2.0], &CORNERS);
    let mut scene = gltf.scene();
    scene.clips[0].nodes[0].translation = Some(Track::new(vec![0.5, 1.0], vec![DVec3::X, DVec3::Y]));
    scene.clips.push(Clip { name: "still".into(), duration: 3.0, ..Clip::default() });
    let again = gltf.read_as(written(&scene)).unwrap().scene;
    assert_eq!(again.clips().collect::<Vec<_>>(), [("move", 2.0), ("still", 3.0)]);
    assert_eq!(again.pose(&again.clips[0], 0.25).world_from_node[0].translation, DVec3::X);
}

#[test]
fn joints_with_no_common_root_get_one_and_a_texture_gets_uvs() {
    let mut gltf = Gltf::skinned();
    gltf.json["nodes"][1]["children"] = json!([]);
    gltf.texture(json!({"uri": data_uri(PNG)}));
    let out = document(&gltf.scene());
    assert_eq!((&out["scenes"][0]["nodes"], &out["nodes"][3]["children"]), (&json!([0, 3]), &json!([1, 2])));
    assert!(out["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"].is_number());
}

#[test]
fn parts_that_share_a_mesh_share_it_in_the_file() {
    let mut gltf = Gltf::triangle();
    gltf.primitive()["targets"] = json!([{"POSITION": 0}]);
    gltf.add("nodes", json!({"mesh": 0, "weights": [0.5]}));
    let file = open(&gltf.scene());
    assert_eq!(file.meshes().len(), 1);
    assert_eq!(file.nodes().map(|node| node.weights()).collect::<Vec<_>>(), [None, Some(&[0.5][..])]);
}
