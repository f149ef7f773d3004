use super::*;
use crate::scene::{Interpolate, MorphTarget, MorphTrack, STEP_SECONDS, Topology, Track};
use crate::testing::{Rig, convert, stride, track};
use glam::DQuat;

/// The furthest that a vertex of `a` is from the nearest of `b`, at a moment of their first clips.
fn gap(a: &Scene, b: &Scene, time: f64) -> f64 {
    let [a, b] = [a, b].map(|scene| scene.vertices(&scene.pose(&scene.clips[0], time)));
    a.iter().map(|a| b.iter().map(|b| a.distance(*b)).fold(f64::MAX, f64::min)).fold(0.0, f64::max)
}

#[test]
fn every_kind_of_list_comes_back_from_a_compressed_file() {
    let mut rich = sheet(9, |u, v| Vec3::new(u, v, (u * 5.0).sin() / 9.0));
    rich.indices.truncate(rich.indices.len() - 3);
    let count = rich.positions.len();
    (rich.normals, rich.tangents) = (vec![[0.6, 0.0, -0.8]; count], vec![[0.0, 1.0, 0.0, -1.0]; count]);
    rich.color_sets = vec![vec![[0.3, 0.001, 1.0, 1.0]; count]];
    let one = (0..count).map(|vertex| if vertex == 7 { [0.0, 0.0, 0.3] } else { [0.0; 3] }).collect();
    let targets = [one, vec![[0.1, 0.0, 0.0]; count], Vec::new()];
    rich.targets = targets.map(|positions| MorphTarget { positions, ..MorphTarget::default() }).into();
    let lines = Primitive { topology: Topology::Lines, ..sheet(1, |u, v| Vec3::new(u, v, 2.0)) };
    let mut scene = limb();
    scene.append(scene_of([rich, lines]));
    let weights = track([vec![0.0; 3], vec![1.0, 0.7, 0.2]]);
    scene.clips[0].morphs.push(MorphTrack { node: scene.parts[1].node, weights });
    let (small, report) = optimized(&scene, |options| options.meshopt = true);
    assert!(report.bytes_after * 4 < report.bytes_before && report.millimetres < 0.7, "{report:?}");
    for name in ["a.glb", "a.gltf"] {
        let read = reread(&small, name);
        assert!(
            gap(&scene, &read, 0.6) < 7e-4 && gap(&small, &read, 0.6) < 2e-5 && read.triangles() == scene.triangles()
        );
        let rich = primitive(&read, 1);
        assert!(
            Vec3::from(rich.normals[0]).angle_between(Vec3::new(0.6, 0.0, -0.8)) < 0.02 && rich.tangents[0][3] == -1.0
        );
        assert!((rich.color_sets[0][0][1] - 0.001).abs() < 1e-5 && primitive(&read, 2).indices.len() == 6);
    }
}

#[test]
fn a_compressed_character_is_read_as_it_is_on_the_shared_skeleton() {
    let mut scene = Rig::human().in_a_pose().scene();
    stride(&mut scene);
    let (full, options) = (convert(&scene), OptimizeOptions { meshopt: true, ..OptimizeOptions::default() });
    let mut small = full.clone();
    small.optimize(&options).unwrap();
    assert_eq!(small.scene.skins[0].joint_from_mesh, full.scene.skins[0].joint_from_mesh);
    let model = Model::from_bytes("hero.glb", &small.to_glb().unwrap(), &mut (), &Options::default()).unwrap();
    assert_eq!(model.report().rig, "rigmap");
    assert!(gap(&full.scene, &model.convert().unwrap().scene, 0.3) < 1e-3);
}

#[test]
fn see_through_triangles_keep_their_order() {
    let mut layers = sheet(6, |u, v| Vec3::new(u, v, 0.0));
    layers.indices.as_chunks_mut::<3>().0.sort_by_key(|corners| corners[0] % 5);
    let mut scene = scene_of([Primitive { material: Some(0), ..layers }]);
    scene.materials.list.push(json!({ "alphaMode": "BLEND" }));
    let places =
        |it: &Primitive| it.indices.iter().map(|&at| Vec3::from(it.positions[at as usize])).collect::<Vec<_>>();
    let after = places(primitive(&optimized(&scene, |options| options.meshopt = true).0, 0));
    assert!(places(primitive(&scene, 0)).iter().zip(after).all(|(before, after)| before.distance(after) < 1e-3));
}

#[test]
fn errors_do_not_add_up_along_a_tail_and_a_hidden_prop_stays_hidden() {
    let (mut scene, mut parent) = (Scene::default(), None);
    for bone in 0..12 {
        let (name, rest) = (format!("Tail{bone}"), Trs::at(DVec3::Z * 0.1));
        parent = Some(scene.push(Node { name: name.clone(), parent, rest, is_bone: true, extras: None }));
        let wave = track((0..241).map(|frame| DQuat::from_rotation_x(0.2 * (f64::from(frame) / 40.0).sin())));
        // Every third bone is still, and only hands its parent's error on.
        if bone % 3 != 1 {
            scene.key(&name, |tracks| tracks.rotation = Some(wave));
        }
    }
    let hides = Track::new(vec![0.0, 0.5 - STEP_SECONDS, 0.5], vec![DVec3::ONE, DVec3::ONE, DVec3::ZERO]);
    scene.key("Tail11", |tracks| tracks.scale = Some(hides));
    for meshopt in [false, true] {
        let small = reread(&optimized(&scene, |it| (it.tolerance, it.meshopt) = (Some(0.5), meshopt)).0, "a.glb");
        let keys = |scene: &Scene| scene.clips[0].channels().map(<[f64]>::len).sum::<usize>();
        assert!(4 * keys(&small) < keys(&scene), "{} keys", keys(&small));
        let tip =
            |scene: &Scene, time| scene.locals(&scene.clips[0], time).iter().map(|it| it.rotation).product::<DQuat>();
        let widest =
            scene.clips[0].moments(241).map(|time| tip(&scene, time).gap(&tip(&small, time))).fold(0.0, f64::max);
        assert!((0.1..0.501).contains(&widest.to_degrees()), "{widest}");
        assert_eq!([0.499, 0.501].map(|time| small.locals(&small.clips[0], time)[11].scale.x), [1.0, 0.0]);
    }
}
