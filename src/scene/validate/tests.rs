use super::*;
use crate::scene::{Clip, Influences, Node, NodeTracks, Primitive, Skin, Track};
use glam::DAffine3;

type Spoil = fn(&mut Scene);

/// Two triangles on node 0, one by each of two joints: node 1 at the origin and node 2 a metre above it.
fn scene() -> Scene {
    let mut scene = Scene::default();
    let body = scene.push(Node { name: "body".into(), ..Node::default() });
    let hips = scene.push(Node { name: "hips".into(), ..Node::default() });
    let head = scene.push(Node { name: "head".into(), parent: Some(hips), rest: Trs::at(DVec3::Y), ..Node::default() });
    let joint_from_mesh = vec![DAffine3::IDENTITY, DAffine3::from_translation(-DVec3::Y)];
    scene.skins.push(Skin { joints: vec![hips, head], joint_from_mesh });
    let primitive = Primitive {
        positions: [0.0, 1.0].iter().flat_map(|&y| [[0.0, y, 0.0], [0.1, y, 0.0], [0.0, y + 0.1, 0.0]]).collect(),
        indices: (0..6).collect(),
        influences: Influences { width: 1, joints: vec![0, 0, 0, 1, 1, 1], weights: vec![1.0; 6] },
        ..Primitive::default()
    };
    let mesh = Arc::new(Mesh { primitives: vec![primitive], ..Mesh::default() });
    scene.parts.push(Part { node: body, mesh, skin: Some(0), morph_weights: Vec::new() });
    scene
}

fn with_primitive(change: impl FnOnce(&mut Primitive)) -> Scene {
    let mut scene = scene();
    change(&mut Arc::make_mut(&mut scene.parts[0].mesh).primitives[0]);
    scene
}

/// With a clip that moves the hips along X.
fn with_keys(keys: &[(f64, f64)]) -> Scene {
    let translation = Some(keys.iter().map(|&(time, x)| (time, DVec3::X * x)).collect());
    let nodes = vec![NodeTracks { translation, ..NodeTracks::new(NodeId(1)) }];
    Scene { clips: vec![Clip { nodes, ..Clip::default() }], ..scene() }
}

/// Validates, and asserts that these are the warnings.
#[track_caller]
fn repaired(scene: Scene, wanted: &[&str]) -> Scene {
    let mut warnings = Vec::new();
    let scene = scene.validated(&mut warnings).unwrap();
    let agree = warnings.iter().zip(wanted).all(|(warning, words)| warning.message.contains(words));
    assert!(agree && warnings.len() == wanted.len(), "{warnings:#?}");
    scene
}

fn primitive(scene: &Scene) -> &Primitive {
    &scene.parts[0].mesh.primitives[0]
}

fn track(scene: &Scene) -> &Track<DVec3> {
    scene.clips[0].nodes[0].translation.as_ref().unwrap()
}

#[test]
fn a_sound_scene_only_has_its_joints_marked() {
    let mut wanted = scene();
    wanted.nodes[1..].iter_mut().for_each(|node| node.is_bone = true);
    assert_eq!(format!("{:?}", repaired(scene(), &[])), format!("{wanted:?}"));
}

#[test]
fn a_broken_structure_is_an_error() {
    let faults: [(Spoil, &str); 7] = [
        (|scene| scene.nodes.iter_mut().for_each(|node| node.rest.scale *= 1e15), "\"head\" is absurdly large"),
        (|scene| scene.nodes[1].parent = Some(NodeId(2)), "before its parent"),
        (|scene| scene.parts[0].node = NodeId(9), "node 9"),
        (|scene| scene.skins[0].joint_from_mesh.truncate(1), "fewer bind matrices"),
        (|scene| *scene = with_primitive(|it| it.indices[0] = 6), "vertex 6"),
        (|scene| *scene = with_primitive(|it| it.normals.push([1.0; 3])), "differ in length"),
        (|scene| *scene = with_primitive(|it| it.material = Some(0)), "material"),
    ];
    for (spoil, words) in faults {
        let mut scene = scene();
        spoil(&mut scene);
        assert!(scene.validated(&mut Vec::new()).unwrap_err().cause().contains(words), "{words}");
    }
}

#[test]
fn a_node_loses_only_its_broken_channel_and_may_have_scale_zero() {
    let mut scene = scene();
    scene.nodes[2].rest = Trs { translation: DVec3::Y, rotation: DQuat::NAN, scale: DVec3::ZERO };
    assert_eq!(repaired(scene, &["rotation"]).nodes[2].rest, Trs { scale: DVec3::ZERO, ..Trs::at(DVec3::Y) });
}

#[test]
fn a_nan_position_takes_its_face_and_no_other() {
    let scene = repaired(with_primitive(|it| it.positions[1][2] = f32::NAN), &["1 vertex with no usable position"]);
    let Primitive { positions, indices, influences, .. } = primitive(&scene);
    assert_eq!((positions[0], &indices[..], &influences.joints[..]), ([0.0, 1.0, 0.0], &[0, 1, 2][..], &[1; 3][..]));
}

#[test]
fn directions_get_unit_length_and_other_numbers_become_finite() {
    let scene = with_primitive(|it| {
        it.normals = [[0.0, 3.0, 0.0], [0.0; 3], [f32::NAN; 3]].repeat(2);
        it.uv_sets = vec![vec![[f32::INFINITY, 0.5]; 6]];
        it.color_sets = vec![vec![[2.0, 0.5, 0.5, 1.0]; 6]];
    });
    let scene = repaired(scene, &["4 normals", "6 unusable numbers", "6 colour values"]);
    let Primitive { normals, uv_sets, color_sets, .. } = primitive(&scene);
    assert_eq!(normals[..3], [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, 1.0]]);
    assert_eq!((uv_sets[0][0], color_sets[0][0]), ([0.0, 0.5], [1.0, 0.5, 0.5, 1.0]));
}

#[test]
fn weights_are_merged_sorted_and_made_to_sum_to_one() {
    let influences = Influences { width: 4, joints: [0, 1, 1, 0].repeat(6), weights: [1.0, 1.0, 2.0, -1.0].repeat(6) };
    let scene =
        repaired(with_primitive(|it| it.influences = influences), &["6 weights below zero", "did not sum to 1"]);
    assert_eq!(primitive(&scene).influences.of(5).collect::<Vec<_>>(), [(1, 0.75), (0, 0.25)]);
    assert_eq!(primitive(&scene).influences.width, 2);
}

#[test]
fn an_unweighted_vertex_follows_its_neighbour_and_an_unweighted_mesh_the_nearest_joints() {
    let one = with_primitive(|it| (it.influences.joints[4], it.influences.weights[4]) = (0, 0.0));
    let all = with_primitive(|it| it.influences = Influences::default());
    for scene in [repaired(one, &["1 vertex with no skin weight"]), repaired(all, &["no skin weights at all"])] {
        let Influences { joints, weights, .. } = &primitive(&scene).influences;
        assert_eq!((&joints[..], &weights[..]), (&[0, 0, 0, 1, 1, 1][..], &[1.0; 6][..]));
    }
}

#[test]
fn a_flat_bind_matrix_is_replaced_so_that_the_mesh_rests_whole() {
    let (sound, mut flat) = (scene(), scene());
    flat.skins[0].joint_from_mesh[1] = DAffine3::ZERO;
    let flat = repaired(flat, &["\"head\" has a flat"]);
    assert_eq!(flat.vertices(&flat.rest_pose()), sound.vertices(&sound.rest_pose()));
}

#[test]
fn a_joint_that_is_listed_twice_keeps_both_bindings() {
    let mut twice = scene();
    twice.skins[0].joints[1] = NodeId(1);
    let before = twice.vertices(&twice.rest_pose());
    let apart = repaired(twice.clone(), &["in one skin twice"]);
    assert_eq!((apart.vertices(&apart.rest_pose()), apart.skins[0].joints[1]), (before, NodeId(3)));
    twice.skins[0].joint_from_mesh[1] = DAffine3::IDENTITY;
    assert_eq!(repaired(twice, &[]).skins[0].joints, [NodeId(1)]);
}

#[test]
fn empty_meshes_are_left_out() {
    assert!(repaired(with_primitive(|it| it.indices.truncate(2)), &["2 indices", "nothing to draw"]).parts.is_empty());
}

#[test]
fn keys_are_sorted_cut_at_zero_and_parted_where_they_share_a_time() {
    let unsorted = repaired(with_keys(&[(1.0, 4.0), (-1.0, 0.0), (f64::NAN, 9.0)]), &["1 key", "out of order"]);
    assert_eq!(*track(&unsorted), Track::new(vec![0.0, 1.0], vec![DVec3::X * 2.0, DVec3::X * 4.0]));
    assert_eq!(unsorted.clips[0].duration, 1.0);
    let cut = repaired(with_keys(&[(0.0, 0.0), (1.0, 1.0), (1.0, 5.0), (2.0, 5.0)]), &["now a step"]);
    assert_eq!([1.0 - crate::scene::STEP_SECONDS, 1.0].map(|time| track(&cut).sample(time).x), [1.0, 5.0]);
}

#[test]
fn of_two_tracks_for_one_channel_the_first_is_kept() {
    let mut scene = with_keys(&[(0.0, 1.0)]);
    scene.clips[0].nodes.extend(with_keys(&[(0.0, 2.0)]).clips.remove(0).nodes);
    assert_eq!(track(&repaired(scene, &["has one already"])).values, [DVec3::X]);
}

#[test]
fn a_scene_whose_numbers_have_overflowed_is_not_written() {
    let faults: [(Spoil, &str); 4] = [
        (|scene| scene.nodes[2].rest.translation.x = 1e40, "head"),
        (|scene| scene.skins[0].joint_from_mesh[0] = DAffine3::NAN, "hips"),
        (|scene| *scene = with_primitive(|it| it.positions[0][0] = f32::INFINITY), "body"),
        (|scene| *scene = with_keys(&[(0.0, f64::NAN)]), "hips"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (spoil, name) in faults {
        let mut scene = scene();
        spoil(&mut scene);
        assert!(scene.write(folder.path().join("out.glb")).unwrap_err().cause().contains(name), "{name}");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}
