use super::*;
use optimesh::{indexcodec, vertexcodec, vertexfilter};

/// The triangle in Draco's sequential encoding, which stores numbers as they are.
fn draco_triangle() -> Gltf {
    let header = b"DRACO\x02\x02\x01\x00\x00\x00";
    let one_face_of_three_points = [1, 3, 1, 2, 1, 0];
    let float_positions_with_id_7 = [1, 1, 0, 9, 3, 0, 7, 0];
    let stream = [header, &one_face_of_three_points[..], &float_positions_with_id_7, bytemuck::cast_slice(&CORNERS)];
    let mut gltf = Gltf::triangle();
    let view = gltf.view(&stream.concat());
    gltf.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    gltf.json["accessors"] = json!([{"componentType": 5126, "type": "VEC3", "count": 3}, {"componentType": 5123, "type": "SCALAR", "count": 3}]);
    gltf.primitive()["indices"] = 1.into();
    gltf.primitive()["extensions"]["KHR_draco_mesh_compression"] =
        json!({"bufferView": view, "attributes": {"POSITION": 7}});
    gltf
}

#[test]
fn draco_is_decoded_beside_plain_attributes_and_not_written() {
    let mut gltf = draco_triangle();
    gltf.attribute("TEXCOORD_0", Component::F32, "VEC2", &[[0.5f32, 0.25]; 3]);
    let scene = gltf.scene();
    let Primitive { positions, indices, uv_sets, .. } = primitive(&scene);
    assert_eq!((&positions[..], &indices[..], uv_sets[0][2]), (&CORNERS[..], &[2, 1, 0][..], [0.5, 0.25]));
    assert!(!document(&scene).to_string().contains("draco"));
}

#[test]
fn draco_that_is_cut_off_or_lacks_an_attribute_is_refused() {
    let mut cut = draco_triangle();
    cut.json["bufferViews"][1]["byteLength"] = 30.into();
    cut.assert_refused("Draco data cannot be decoded");
    let mut lacking = draco_triangle();
    lacking.primitive()["extensions"]["KHR_draco_mesh_compression"]["attributes"]["POSITION"] = 3.into();
    lacking.assert_refused("lacks the attribute");
}

/// Turns the view into one of a fallback buffer that has no data.
fn pack(gltf: &mut Gltf, view: usize, mut settings: Value, encode: impl Fn(&mut [u8]) -> usize) {
    let mut packed = vec![0; 4096];
    let length = encode(&mut packed);
    (settings["buffer"], settings["byteLength"]) = (0.into(), length.into());
    settings["byteOffset"] = gltf.binary.len().into();
    gltf.binary.extend(&packed[..length.next_multiple_of(4)]);
    gltf.json["bufferViews"][view]["buffer"] = 1.into();
    gltf.json["bufferViews"][view]["extensions"]["EXT_meshopt_compression"] = settings;
    gltf.json["buffers"] = json!([{"byteLength": gltf.binary.len()}, {"byteLength": 4096}]);
    gltf.json["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
}

fn meshopt_triangle() -> Gltf {
    let mut gltf = Gltf::triangle();
    gltf.primitive()["indices"] = gltf.accessor(Component::U16, "SCALAR", &[0u16; 3]).into();
    gltf.attribute("NORMAL", Component::I8, "VEC3", &[[0i8; 4]; 3])["normalized"] = true.into();
    gltf.json["bufferViews"][2]["byteStride"] = 4.into();
    let mut folded = [0i8; 12];
    vertexfilter::encode_filter_oct8(&mut folded, 8, [[0.0, -1.0, 0.0, 0.0]; 3].as_flattened());
    pack(&mut gltf, 0, json!({"mode": "ATTRIBUTES", "count": 3, "byteStride": 12}), |out| {
        vertexcodec::encode_vertex_buffer(out, bytemuck::cast_slice(&CORNERS), 3, 12)
    });
    pack(&mut gltf, 1, json!({"mode": "TRIANGLES", "count": 3, "byteStride": 2}), |out| {
        indexcodec::encode_index_buffer(out, &[0, 2, 1])
    });
    pack(&mut gltf, 2, json!({"mode": "ATTRIBUTES", "count": 3, "byteStride": 4, "filter": "OCTAHEDRAL"}), |out| {
        vertexcodec::encode_vertex_buffer(out, bytemuck::cast_slice(&folded), 3, 4)
    });
    gltf
}

#[test]
fn meshopt_vertices_indices_and_filters_are_decoded() {
    let scene = meshopt_triangle().scene();
    let Primitive { positions, indices, normals, .. } = primitive(&scene);
    assert_eq!((&positions[..], &indices[..], normals[1]), (&CORNERS[..], &[0, 2, 1][..], [0.0, -1.0, 0.0]));
}

#[test]
fn meshopt_that_claims_more_than_it_can_hold_is_refused() {
    for (count, words) in [(50_000_000u64, "meshopt data cannot be decoded"), (1 << 40, "the limit is")] {
        let mut gltf = meshopt_triangle();
        gltf.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = count.into();
        gltf.assert_refused(words);
    }
}
