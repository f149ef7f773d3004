use super::*;

#[test]
fn a_buffer_is_read_from_a_data_uri_or_a_side_file_however_it_is_spelled() {
    let mut gltf = Gltf::triangle();
    gltf.side_files = ["my é.bin", "textures/deep.bin", "100%25.bin"].map(|name| (name, gltf.binary.clone())).into();
    let inline = data_uri(&gltf.binary);
    let wrapped = format!("{}\n{}", &inline[..50], &inline[50..]);
    for uri in [&inline, &wrapped, "my%20%C3%A9.bin", "my é.bin", r"textures\deep.bin", "C:/art/DEEP.BIN", "100%25.bin"]
    {
        assert_eq!(primitive(&gltf.read_as(gltf.text(uri)).unwrap().scene).positions, CORNERS, "{uri}");
    }
}

#[test]
fn a_buffer_that_is_lost_short_outside_the_folder_or_a_url_is_refused() {
    let mut gltf = Gltf::triangle();
    gltf.side_files = vec![("../outside.bin", gltf.binary.clone()), ("short.bin", vec![0; 8])];
    for (uri, words) in [
        ("lost.bin", "\"lost.bin\" was not found"),
        ("short.bin", "\"short.bin\" is cut off"),
        ("../outside.bin", "outside the model's folder"),
        ("textures/%2e%2e/%2e%2e/outside.bin", "outside the model's folder"),
        ("https://models.invalid/short.bin", "never fetched"),
        ("data:application/octet-stream;base64,@@@", "damaged data URI"),
    ] {
        assert_refused(gltf.read_as(gltf.text(uri)), words);
    }
}

#[test]
fn an_image_outside_the_folder_or_at_a_url_is_a_warning_and_stays_out_of_the_output() {
    for (uri, words) in [("../skin.png", "outside the model's folder"), ("http://models.invalid/skin.png", "URL")] {
        let mut gltf = Gltf::triangle();
        gltf.side_files.push(("../skin.png", PNG.into()));
        gltf.texture(json!({"uri": uri}));
        let loaded = gltf.load();
        assert_warns(&loaded, WarningKind::MissingFile, words);
        assert!(loaded.scene.materials.images.is_empty());
    }
}

#[test]
fn json_as_editors_and_exporters_save_it_reads_as_clean() {
    let gltf = Gltf::skinned();
    let clean = gltf.text(&data_uri(&gltf.binary));
    let wanted = written(&gltf.scene());
    for saved in [
        format!("\u{feff}\r\n{clean}\r\n").into_bytes(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("{clean}\0\0").into_bytes(),
        // glTF allows a whole number to be written with a fraction or an exponent.
        clean.replace("\"count\":3", "\"count\":3.0").replace("[1,2]", "[1e0,2.0]").into_bytes(),
        clean
            .replace("\"name\":\"hips\"", "\"name\":\"hips\",\"mesh\":-1,\"skin\":null,\"name\":\"hips\"")
            .into_bytes(),
    ] {
        assert_eq!(written(&gltf.read_as(saved).unwrap().scene), wanted);
    }
}

#[test]
fn a_later_gltf_is_refused_only_if_its_min_version_is_above_2_0() {
    let read = |least: &str| {
        let mut gltf = Gltf::empty();
        gltf.json = json!({"asset": {"version": "2.1", "minVersion": least}, "nodes": [{"name": "a"}]});
        gltf.read_as(gltf.json.to_string())
    };
    assert!(read("2.0").unwrap().scene.find("a").is_some());
    for least in ["2.1", "2.10", "3.0"] {
        assert_refused(read(least), &format!("glTF {least} (its minVersion)"));
    }
}

#[test]
fn what_is_no_gltf_2_is_named_for_what_it_is() {
    let gltf = Gltf::empty();
    for (content, words) in [
        ("", "empty"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("<!DOCTYPE html><html>", "web page"),
        ("{\"name\": \"a package\"}", "not glTF"),
        ("{\"asset\": {\"version\": \"1.0\"}, \"nodes\": {\"a\": {}}}", "glTF 1.0"),
        ("{\"asset\": {\"version\": \"2.0\"}, \"nod", "cut off"),
        ("{\"asset\": {\"version\": \"2.0\"}, \"extensionsRequired\": [\"ACME_nurbs\"]}", "ACME_nurbs"),
        ("v 0 0 0\nf 1 1 1", "not an FBX, glTF, VRM or BVH file"),
    ] {
        assert_refused(gltf.read_as(content), words);
    }
}
