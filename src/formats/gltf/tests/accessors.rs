use super::*;
use crate::scene::Topology;

#[test]
fn quantised_attributes_are_decoded_by_their_component_type() {
    let mut gltf = Gltf::triangle();
    gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    // Rows are padded to four bytes, so the views have strides.
    gltf.attribute("POSITION", Component::I16, "VEC3", &[[-300i16, 0, 0, 9], [300, 0, 0, 9], [0, 32767, 0, 9]]);
    gltf.json["bufferViews"][1]["byteStride"] = 8.into();
    gltf.attribute("NORMAL", Component::I8, "VEC3", &[[0i8, 0, -128, 9]; 3])["normalized"] = true.into();
    gltf.json["bufferViews"][2]["byteStride"] = 4.into();
    gltf.attribute("TEXCOORD_0", Component::U16, "VEC2", &[[65535u16, 13107]; 3])["normalized"] = true.into();
    gltf.attribute("COLOR_0", Component::U8, "VEC3", &[[255u8, 51, 0]; 3])["normalized"] = true.into();
    let scene = gltf.scene();
    let Primitive { positions, normals, uv_sets, color_sets, .. } = primitive(&scene);
    assert_eq!(*positions, [[-300.0, 0.0, 0.0], [300.0, 0.0, 0.0], [0.0, 32767.0, 0.0]]);
    assert_eq!((normals[2], uv_sets[0][2], color_sets[0][2]), ([0.0, 0.0, -1.0], [1.0, 0.2], [1.0, 0.2, 0.0, 1.0]));
}

#[test]
fn interleaved_attributes_are_told_apart_by_offset() {
    let mut gltf = Gltf::triangle();
    let rows = CORNERS.map(|corner| [[0.0, 0.0, 1.0], corner]);
    let mut positions = gltf.attribute("NORMAL", Component::F32, "VEC3", &rows).clone();
    positions["byteOffset"] = 12.into();
    gltf.json["accessors"][0] = positions;
    gltf.json["bufferViews"][1]["byteStride"] = 24.into();
    let scene = gltf.scene();
    assert_eq!(primitive(&scene).positions, CORNERS);
    assert_eq!(primitive(&scene).normals, [[0.0, 0.0, 1.0]; 3]);
}

fn sparse(gltf: &mut Gltf, row: u16, value: [f32; 3]) -> Value {
    let (rows, values) = (gltf.view(&row.to_le_bytes()), gltf.view(bytemuck::cast_slice(&value)));
    json!({"count": 1, "indices": {"bufferView": rows, "componentType": 5123}, "values": {"bufferView": values}})
}

#[test]
fn a_sparse_accessor_changes_its_view_or_zeros() {
    let mut gltf = Gltf::triangle();
    gltf.json["accessors"][0]["sparse"] = sparse(&mut gltf, 1, [7.0, 0.0, 0.0]);
    let changes = sparse(&mut gltf, 2, [0.0, 0.0, 5.0]);
    let lift = gltf.add("accessors", json!({"componentType": 5126, "type": "VEC3", "count": 3, "sparse": changes}));
    let nothing = gltf.add("accessors", json!({"componentType": 5126, "type": "VEC3", "count": 3}));
    gltf.primitive()["targets"] = json!([{"POSITION": lift}, {"POSITION": nothing}]);
    gltf.json["meshes"][0]["extras"] = json!({"targetNames": ["lift"]});
    let scene = gltf.scene();
    let Primitive { positions, targets, .. } = primitive(&scene);
    assert_eq!(*positions, [CORNERS[0], [7.0, 0.0, 0.0], CORNERS[2]]);
    assert_eq!(targets[0].positions, [[0.0; 3], [0.0; 3], [0.0, 0.0, 5.0]]);
    assert!(targets[1].positions.is_empty());
    assert_eq!(scene.parts[0].mesh.morph_names, ["lift", "1"]);

    gltf.json["accessors"][0]["sparse"] = sparse(&mut gltf, 3, [0.0; 3]);
    gltf.assert_refused("beyond its end");
}

#[test]
fn a_primitive_takes_only_its_own_rows_of_a_shared_sparse_accessor() {
    let mut gltf = Gltf::triangle();
    let changes = sparse(&mut gltf, 4, [0.0, 0.0, 9.0]);
    let row: Vec<_> = (0..6u8).map(|x| [f32::from(x), 0.0, 0.0]).collect();
    gltf.attribute("POSITION", Component::F32, "VEC3", &row)["sparse"] = changes;
    gltf.primitive()["indices"] = gltf.accessor(Component::U8, "SCALAR", &[5u8, 2, 4]).into();
    let scene = gltf.scene();
    assert_eq!(primitive(&scene).positions, [[2.0, 0.0, 0.0], [0.0, 0.0, 9.0], [5.0, 0.0, 0.0]]);
    assert_eq!(primitive(&scene).indices, [2, 0, 1]);
}

#[test]
fn strips_fans_and_loops_become_lists_with_one_winding() {
    for (mode, topology, indices) in [
        (0, Topology::Points, &[0, 1, 2, 3][..]),
        (2, Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 0]),
        (3, Topology::Lines, &[0, 1, 1, 2, 2, 3]),
        (5, Topology::Triangles, &[0, 1, 2, 1, 3, 2]),
        (6, Topology::Triangles, &[1, 2, 0, 2, 3, 0]),
    ] {
        let mut gltf = Gltf::triangle();
        gltf.attribute("POSITION", Component::F32, "VEC3", &[CORNERS[0], CORNERS[1], CORNERS[2], [1.0, 1.0, 0.0]]);
        gltf.primitive()["mode"] = mode.into();
        let scene = gltf.scene();
        assert_eq!((primitive(&scene).topology, &primitive(&scene).indices[..]), (topology, indices));
    }
}

#[test]
fn every_set_of_weights_is_read_heaviest_first() {
    let mut gltf = Gltf::skinned();
    gltf.attribute("WEIGHTS_0", Component::U8, "VEC4", &[[51u8, 0, 0, 0]; 3])["normalized"] = true.into();
    gltf.attribute("JOINTS_1", Component::U16, "VEC4", &[[0u16; 4]; 3]);
    gltf.attribute("WEIGHTS_1", Component::F32, "VEC4", &[[0f32, 0.0, 0.8, 0.0]; 3]);
    let scene = gltf.scene();
    let influences = &primitive(&scene).influences;
    assert_eq!(
        (influences.width, &influences.joints[..2], &influences.weights[..2]),
        (2, &[0, 1][..], &[0.8, 0.2][..])
    );
}

#[test]
fn an_applications_attribute_is_kept_and_an_unknown_one_is_named() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("_WIND", Component::F32, "SCALAR", &[0.25f32, 0.5, 1.0]);
    gltf.attribute("BINORMAL", Component::F32, "VEC3", &CORNERS);
    let loaded = gltf.load();
    let wind = &primitive(&loaded.scene).custom[0];
    assert_eq!((&*wind.name, &wind.values[..]), ("_WIND", &[0.25, 0.5, 1.0][..]));
    assert_warns(&loaded, WarningKind::Dropped, "BINORMAL");
}
