use super::*;
use glam::{DMat4, DQuat, DVec3};

fn names(scene: &Scene) -> Vec<&str> {
    scene.nodes.iter().map(|node| &*node.name).collect()
}

#[test]
fn parents_come_first_and_skins_and_clips_follow_their_nodes() {
    let mut gltf = Gltf::skinned();
    gltf.add("nodes", json!({"children": [1, 0]}));
    gltf.clip("translation", "LINEAR", &[0.0, 1.0, 2.0], &CORNERS);
    let scene = gltf.scene();
    assert_eq!(names(&scene), ["node_3", "hips", "spine", "body"]);
    assert_eq!(scene.skins[0].joints, ["hips", "spine"].map(|name| scene.find(name).unwrap()));
    assert_eq!(Some(scene.clips[0].nodes[0].node), scene.find("body"));
    assert_eq!(scene.vertices(&scene.rest_pose())[1], DVec3::new(1.0, 1.0, 0.0));
}

#[test]
fn a_scene_with_no_nodes_hides_nothing() {
    let mut gltf = Gltf::triangle();
    gltf.add("scenes", json!({}));
    assert_eq!(gltf.scene().triangles(), 1);
}

#[test]
fn of_two_scenes_the_default_is_read_with_its_joints_wherever_they_are() {
    let mut gltf = Gltf::skinned();
    let other = gltf.add("nodes", json!({"name": "other", "mesh": 0}));
    gltf.json["scenes"] = json!([{"nodes": [other, 1]}, {"nodes": [0]}]);
    gltf.json["scene"] = 1.into();
    let loaded = gltf.load();
    assert_eq!(names(&loaded.scene), ["body", "hips", "spine"]);
    assert_warns(&loaded, WarningKind::Dropped, "leaves out 1 node");
}

#[test]
fn a_matrix_comes_apart_even_if_mirrored_and_shear_is_named() {
    let mirrored =
        DMat4::from_scale_rotation_translation([1.0, -2.0, 3.0].into(), DQuat::from_rotation_x(1.0), DVec3::Z);
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"][0]["matrix"] = json!(mirrored.to_cols_array());
    assert!(DMat4::from(gltf.scene().nodes[0].rest.affine()).abs_diff_eq(mirrored, 1e-9));
    gltf.json["nodes"][0]["matrix"][4] = 0.5.into();
    assert_warns(&gltf.load(), WarningKind::Approximated, "shear");
}

#[test]
fn a_skin_with_no_mesh_is_kept_and_a_mesh_with_no_joints_is_rigid() {
    let mut gltf = Gltf::skinned();
    gltf.primitive()["attributes"] = json!({"POSITION": 0});
    let scene = gltf.scene();
    assert_eq!((scene.skins.len(), scene.parts[0].skin, scene.nodes[2].is_bone), (1, None, true));
}

#[test]
fn hidden_nodes_and_lower_levels_are_left_out_unless_a_clip_switches_them() {
    let (mut gltf, off) = (Gltf::triangle(), json!({"KHR_node_visibility": {"visible": false}}));
    let spare = gltf.add("nodes", json!({"name": "spare", "mesh": 0}));
    gltf.add("nodes", json!({"name": "group", "children": [spare], "extensions": off}));
    let flash = gltf.add("nodes", json!({"name": "flash", "mesh": 0, "extensions": off}));
    let far = gltf.add("nodes", json!({"name": "far", "mesh": 0}));
    gltf.json["nodes"][0] = json!({"name": "near", "mesh": 0, "extensions": {"MSFT_lod": {"ids": [far, 0, 99]}}});
    gltf.clip("weights", "STEP", &[0.0, 1.0], &[0f32, 1.0]);
    let pointer = json!({"pointer": format!("/nodes/{flash}/extensions/KHR_node_visibility/visible")});
    gltf.json["animations"][0]["channels"][0]["target"] =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": pointer}});
    assert_eq!(names(&crate::testing::model(&gltf.load().scene).scene), ["near", "flash"]);
}
