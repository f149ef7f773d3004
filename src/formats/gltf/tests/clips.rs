use super::*;
use glam::{DQuat, DVec3};

fn place(scene: &Scene, time: f64) -> DVec3 {
    scene.pose(&scene.clips[0], time).world_from_node[0].translation
}

fn along_x<const N: usize>(places: [f32; N]) -> [[f32; 3]; N] {
    places.map(|x| [x, 0.0, 0.0])
}

#[test]
fn a_clip_starts_at_its_first_key_and_ends_on_its_last_value() {
    let mut gltf = Gltf::triangle();
    gltf.clip("translation", "LINEAR", &[1.0, 2.0, 3.0, 4.0], &along_x([0.0, 1.0, 4.0, 9.0]));
    let scene = gltf.scene();
    assert_eq!((scene.clips[0].duration, place(&scene, 1.5).x, place(&scene, 3.0).x), (3.0, 2.5, 9.0));
}

#[test]
fn a_step_holds_until_its_key_and_is_written_as_a_step_again() {
    let mut gltf = Gltf::triangle();
    gltf.clip("translation", "STEP", &[0.0, 1.0, 2.0], &along_x([0.0, 5.0, 7.0]));
    let scene = gltf.scene();
    assert_eq!([0.999, 1.0, 1.999, 2.0].map(|time| place(&scene, time).x), [0.0, 5.0, 5.0, 7.0]);
    let document = document(&scene);
    let sampler = &document["animations"][0]["samplers"][0];
    assert_eq!(sampler["interpolation"], "STEP");
    assert_eq!(document["accessors"][sampler["input"].as_u64().unwrap() as usize]["count"], 3);
}

#[test]
fn a_spline_is_followed_between_its_keys() {
    let mut gltf = Gltf::triangle();
    // Over two seconds, from rest at 0 to 8 at a speed of 12: the cube of the time.
    gltf.clip("translation", "CUBICSPLINE", &[0.0, 2.0], &along_x([99.0, 0.0, 0.0, 12.0, 8.0, 99.0]));
    let scene = gltf.scene();
    for time in (0..=200).map(|step| f64::from(step) / 100.0) {
        assert!((place(&scene, time).x - time.powi(3)).abs() < 1e-4, "{time}");
    }
}

#[test]
fn a_rotation_spline_is_normalised_and_a_straight_one_gains_no_key() {
    let mut gltf = Gltf::triangle();
    let [from, to] = [0.0, 2.0].map(|angle| DQuat::from_rotation_y(angle).as_quat().to_array());
    gltf.clip("rotation", "CUBICSPLINE", &[0.0, 1.0], &[[0.0; 4], from, [0.0; 4], [0.0; 4], to, [0.0; 4]]);
    gltf.clip("translation", "CUBICSPLINE", &[0.0, 1.0], &along_x([3.0, 0.0, 3.0, 3.0, 3.0, 3.0]));
    let clips = gltf.scene().clips;
    let halfway = clips[0].nodes[0].rotation.as_ref().unwrap().sample(0.5);
    assert!(halfway.abs_diff_eq(DQuat::from_rotation_y(1.0), 1e-4));
    assert_eq!(clips[1].nodes[0].translation.as_ref().unwrap().times, [0.0, 1.0]);
}

#[test]
fn morph_keys_hold_a_weight_for_each_target() {
    let mut gltf = Gltf::triangle();
    gltf.primitive()["targets"] = json!([{"POSITION": 0}, {"POSITION": 0}]);
    gltf.json["meshes"][0]["weights"] = json!([0.25, 0]);
    gltf.clip("weights", "LINEAR", &[0.0, 1.0], &[0f32, 1.0, 1.0, 0.5]);
    let scene = gltf.scene();
    assert_eq!(scene.parts[0].morph_weights, [0.25, 0.0]);
    assert_eq!(scene.pose(&scene.clips[0], 0.5).morph_weights[0], [0.5, 0.75]);

    gltf.clip("weights", "LINEAR", &[0.0, 1.0], &[0f32; 6]);
    gltf.assert_refused("6 values where its keys need 4");
}

#[test]
fn a_pointer_to_a_node_plays_and_a_channel_with_no_node_is_named() {
    let mut gltf = Gltf::triangle();
    gltf.clip("translation", "LINEAR", &[0.0, 1.0], &along_x([0.0, 2.0]));
    let pointing = |pointer| {
        let extensions = json!({"KHR_animation_pointer": {"pointer": pointer}});
        json!({"sampler": 0, "target": {"path": "pointer", "extensions": extensions}})
    };
    gltf.json["animations"][0]["channels"] = json!([
        pointing("/materials/0/emissiveFactor"),
        pointing("/nodes/0/translation"),
        {"sampler": 0, "target": {"path": "scale"}},
    ]);
    let loaded = gltf.load();
    assert_eq!(place(&loaded.scene, 0.5).x, 1.0);
    assert_warns(&loaded, WarningKind::Dropped, "2 channels");
}

#[test]
fn a_key_that_is_no_number_is_left_out_under_any_interpolation() {
    for (interpolation, slots) in [("LINEAR", 1), ("STEP", 1), ("CUBICSPLINE", 3)] {
        for (time, x) in [(f32::NAN, 1.0), (f32::INFINITY, 1.0), (1.0, f32::NAN)] {
            let mut gltf = Gltf::triangle();
            let values: Vec<_> = along_x([1.0, x, 1.0]).into_iter().flat_map(|value| vec![value; slots]).collect();
            gltf.clip("translation", interpolation, &[0.0, time, 2.0], &values);
            let loaded = gltf.load();
            assert_eq!((loaded.scene.clips[0].duration, place(&loaded.scene, 1.0).x), (2.0, 1.0));
            assert_warns(&loaded, WarningKind::Repaired, "no usable time or value");
        }
    }
}

#[test]
fn a_clip_of_days_is_refused() {
    let mut gltf = Gltf::triangle();
    gltf.clip("translation", "LINEAR", &[0.0, 1e6], &along_x([0.0, 1.0]));
    gltf.assert_refused("seconds in one clip");
}
