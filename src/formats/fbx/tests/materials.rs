use super::meshes::layer;
use super::*;
use glam::DVec2;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

const RED: [u8; 4] = [200, 0, 0, 255];

/// An image of one row.
fn picture(format: ImageFormat, texels: &[[u8; 4]]) -> Vec<u8> {
    let image = RgbaImage::from_fn(texels.len() as u32, 1, |x, _| Rgba(texels[x as usize]));
    let mut bytes = std::io::Cursor::new(Vec::new());
    DynamicImage::from(image).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn png(texels: &[[u8; 4]]) -> Vec<u8> {
    picture(ImageFormat::Png, texels)
}

fn grey(level: u8) -> [u8; 4] {
    [level, level, level, 255]
}

/// A square with one Phong material, whose id is given too.
fn phong(props: &[(&str, &str)], layers: &str) -> (Fbx, usize) {
    let mut fbx = Fbx::default();
    let node = fbx.node("body", ROOT, &[]);
    fbx.square(node, layers);
    let material = fbx.add("Material", "skin", "", &format!("ShadingModel: \"phong\"\n{}", properties(props)));
    fbx.link(material, node);
    (fbx, material)
}

/// Each texture is a property, a file name, and the file's content if there is such a file.
fn textured(props: &[(&str, &str)], textures: &[(&str, &str, &[u8])]) -> Decoded {
    let (mut fbx, material) = phong(props, "");
    for &(property, name, bytes) in textures {
        let texture = fbx.add("Texture", "", "", &format!("RelativeFilename: \"C:\\art\\{name}\"\n"));
        fbx.link_property(texture, material, property);
        fbx.side_files.extend((!bytes.is_empty()).then(|| (name.into(), bytes.into())));
    }
    fbx.load()
}

fn material(loaded: &Decoded) -> &Value {
    &loaded.scene.materials.list[0]
}

fn pbr<'a>(loaded: &'a Decoded, key: &str) -> &'a Value {
    &material(loaded)["pbrMetallicRoughness"][key]
}

fn texels(loaded: &Decoded) -> Vec<[u8; 4]> {
    let [image] = &loaded.scene.materials.images[..] else { panic!("there is not one image") };
    assert_eq!(image.mime_type, "image/png");
    image::load_from_memory_with_format(&image.bytes, ImageFormat::Png).unwrap().into_rgba8().as_chunks().0.to_vec()
}

#[test]
fn a_texture_passes_byte_for_byte_neither_darkened_nor_washed_out_nor_metal() {
    let props = [
        ("DiffuseColor", "0.5,0.5,0.5"),
        ("EmissiveColor", "1,1,1"),
        ("ReflectionFactor", "1"),
        ("SpecularColor", "1,1,1"),
        ("Shininess", "500"),
    ];
    let loaded = textured(&props, &[("DiffuseColor", "skin.png", &png(&[grey(9), RED]))]);
    assert_eq!(*loaded.scene.materials.images[0].bytes, png(&[grey(9), RED]));
    let shine = json!({"baseColorFactor": [1.0, 1.0, 1.0, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.4, "baseColorTexture": {"index": 0}});
    assert_eq!(*material(&loaded), json!({"name": "skin", "pbrMetallicRoughness": shine, "doubleSided": true}));
    assert_eq!(loaded.scene.parts[0].mesh.primitives[0].uv_sets.len(), 1);
}

#[test]
fn a_material_that_glows_with_its_colour_texture_is_known_as_one() {
    let image = png(&[grey(9), RED]);
    for (glow, is_own) in [("skin.png", true), ("lamps.png", false)] {
        let maps = [("DiffuseColor", "skin.png", &image[..]), ("EmissiveColor", glow, &image[..])];
        let loaded = textured(&[("EmissiveColor", "1,1,1")], &maps);
        assert_eq!(loaded.scene.materials.lighting[0].emits_its_colour, is_own);
    }
}

#[test]
fn transparency_values_never_hide_a_body() {
    for (color, factor, opacity) in
        [("0,0,0", "1", 1.0), ("1,1,1", "0", 1.0), ("1,1,1", "1", 1.0), ("1,1,1", "0.75", 0.25)]
    {
        let loaded = textured(&[("TransparentColor", color), ("TransparencyFactor", factor)], &[]);
        assert_eq!(pbr(&loaded, "baseColorFactor")[3], opacity);
        assert_eq!(material(&loaded)["alphaMode"] == "BLEND", opacity < 1.0);
    }
}

#[test]
fn the_alpha_mode_follows_what_the_image_holds() {
    for (alphas, mode) in [([255, 255], Value::Null), ([255, 0], json!("MASK")), ([100, 150], json!("BLEND"))] {
        let bytes = png(&alphas.map(|alpha| [200, 0, 0, alpha]));
        let loaded = textured(&[], &[("DiffuseColor", "a.png", &bytes), ("TransparentColor", "a.png", &bytes)]);
        assert_eq!((&material(&loaded)["alphaMode"], &*loaded.scene.materials.images[0].bytes), (&mode, &bytes));
    }
}

#[test]
fn separate_maps_are_packed() {
    let mask = png(&[grey(255), grey(0)]);
    let cutout = textured(&[], &[("DiffuseColor", "a.png", &png(&[RED])), ("TransparentColor", "b.png", &mask)]);
    assert_eq!(texels(&cutout), [RED, [200, 0, 0, 0]]);
    let (metal, rough) = (png(&[grey(10)]), png(&[grey(70)]));
    let shiny =
        textured(&[], &[("ReflectionFactor", "a_metallic.png", &metal), ("ShininessExponent", "a_rough.png", &rough)]);
    assert_eq!((texels(&shiny), pbr(&shiny, "metallicFactor")), (vec![[255, 70, 10, 255]], &json!(1.0)));
}

#[test]
fn tga_bmp_and_tiff_become_png() {
    for format in [ImageFormat::Tga, ImageFormat::Bmp, ImageFormat::Tiff] {
        assert_eq!(
            texels(&textured(&[], &[("DiffuseColor", "a.img", &picture(format, &[RED, grey(7)]))])),
            [RED, grey(7)]
        );
    }
}

#[test]
fn a_lost_or_broken_texture_is_named_and_leaves_a_plain_surface() {
    for bytes in [&b""[..], b"not an image"] {
        let maps = [("DiffuseColor", "skin.png", bytes), ("EmissiveColor", "skin.png", bytes)];
        let loaded = textured(&[("DiffuseColor", "0,0,0"), ("EmissiveColor", "1,1,1")], &maps);
        assert_eq!((kinds(&loaded), &*loaded.warnings[0].subject), (vec![WarningKind::MissingFile], "skin.png"));
        assert_eq!(*pbr(&loaded, "baseColorFactor"), json!([0.8, 0.8, 0.8, 1.0]));
        assert!(loaded.scene.materials.images.is_empty() && material(&loaded).get("emissiveFactor").is_none());
    }
}

#[test]
fn a_small_image_that_claims_a_huge_size_is_not_decoded() {
    let mut tga = picture(ImageFormat::Tga, &[RED]);
    tga[12..16].copy_from_slice(bytemuck::cast_slice(&[10_000u16; 2]));
    let loaded = textured(&[], &[("DiffuseColor", "skin.tga", &tga)]);
    assert!(loaded.scene.materials.images.is_empty() && loaded.warnings[0].message.contains("100000000 texels"));
}

#[test]
fn a_bump_slot_gives_a_normal_map_only_if_it_holds_one() {
    let normals = textured(&[], &[("Bump", "a.png", &png(&[[128, 128, 255, 255]]))]);
    assert_eq!(material(&normals)["normalTexture"], json!({"index": 0}));
    let heights = textured(&[], &[("Bump", "a.png", &png(&[grey(128)]))]);
    assert_eq!((material(&heights).get("normalTexture"), kinds(&heights)), (None, vec![WarningKind::Dropped]));
}

#[test]
fn a_texture_keeps_its_uv_set_wrap_and_transform() {
    let uvs = array("UV", [0; 8]);
    let (mut fbx, material) = phong(&[], &(layer("UV", 0, "first", &uvs) + &layer("UV", 1, "second", &uvs)));
    let props = [("UVSet", "\"second\""), ("WrapModeU", "1"), ("Translation", "0.5,0.25,0"), ("Scaling", "2,4,1")];
    let texture = fbx.add("Texture", "", "", &format!("RelativeFilename: \"a.png\"\n{}", properties(&props)));
    fbx.link_property(texture, material, "DiffuseColor");
    fbx.side_files.push(("a.png".into(), png(&[RED])));
    let loaded = fbx.load();
    let moved = json!({"KHR_texture_transform": {"offset": [-0.25, 0.8125], "rotation": 0.0, "scale": [0.5, 0.25]}});
    assert_eq!(*pbr(&loaded, "baseColorTexture"), json!({"index": 0, "texCoord": 1, "extensions": moved}));
    assert_eq!(loaded.scene.materials.samplers, [json!({"wrapS": 33071, "wrapT": 10497})]);
}

#[test]
fn vertex_colours_paint_only_a_plain_material() {
    for (diffuse, level, paints) in
        [("0.8,0.8,0.8", 0.5, true), ("0.8,0.8,0.8", 0.0, false), ("0.8,0.1,0.1", 0.5, false)]
    {
        let colors = layer("Color", 0, "", &array("Colors", [level, level, level, 1.0].repeat(4)));
        let mesh = phong(&[("DiffuseColor", diffuse)], &colors).0.load().scene.parts.remove(0).mesh;
        let primitive = &mesh.primitives[0];
        assert_eq!((primitive.color_sets.len(), primitive.custom.len()), (paints.into(), (!paints).into()));
        assert!(primitive.color_sets.iter().all(|set| (set[0][0] - 0.214).abs() < 1e-3));
    }
}

const BLENDER: &str = "Blender";
const CLEAR: [u8; 4] = [200, 0, 0, 0];

/// The file, with the header that this program writes.
fn load_from(program: &str, fbx: &Fbx) -> Decoded {
    let header = match program {
        BLENDER => "Creator: \"Blender (stable FBX IO) - 4.0.0 - 5.8.12\"\n".into(),
        _ => format!(
            "SceneInfo: \"SceneInfo::GlobalInfo\", \"UserData\" {{\n{}}}\n",
            properties(&[("Original|ApplicationName", &format!("\"{program}\""))])
        ),
    };
    let text = fbx.text().replace("FBXVersion: 7400\n", &format!("FBXVersion: 7400\n{header}"));
    read_bytes(text.as_bytes(), &fbx.side_files).unwrap()
}

fn add_texture(fbx: &mut Fbx, material: usize, slot: &str, props: &[(&str, &str)], texels: &[[u8; 4]]) {
    let texture = fbx.add("Texture", "", "", &format!("RelativeFilename: \"a.png\"\n{}", properties(props)));
    fbx.link_property(texture, material, slot);
    fbx.side_files.push(("a.png".into(), png(texels)));
}

/// A material of that program's, with a texture in the slot if one is named. A second, plain square stands beside it.
fn written_by(program: &str, props: &[(&str, &str)], slot: Option<&str>) -> Decoded {
    let (mut fbx, material) = phong(props, "");
    slot.inspect(|slot| add_texture(&mut fbx, material, slot, &[], &[RED]));
    let other = fbx.node("other", ROOT, &[]);
    fbx.square(other, "");
    load_from(program, &fbx)
}

/// Where in the image a UV of the file is drawn from, both with V upwards, by the formula of `KHR_texture_transform`.
fn placed(program: &str, props: &[(&str, &str)], uv: [f64; 2]) -> ([f64; 2], Vec<WarningKind>) {
    let (mut fbx, material) = phong(&[], "");
    add_texture(&mut fbx, material, "DiffuseColor", props, &[RED]);
    let loaded = load_from(program, &fbx);
    let moved = &pbr(&loaded, "baseColorTexture")["extensions"]["KHR_texture_transform"];
    let [offset, scale] = ["offset", "scale"].map(|key| DVec2::from([0, 1].map(|i| moved[key][i].as_f64().unwrap())));
    let rotation = DVec2::from_angle(-moved["rotation"].as_f64().unwrap());
    let at = offset + rotation.rotate(scale * DVec2::new(uv[0], 1.0 - uv[1]));
    ([at.x, 1.0 - at.y].map(|it| (it * 1e4).round() / 1e4), kinds(&loaded))
}

#[test]
fn a_texture_is_placed_as_its_exporter_means() {
    let tiled = [("Translation", "0.1,0.2,0"), ("Scaling", "0.5,-0.25,1")];
    for (program, at) in
        [(BLENDER, [2.1, -3.8]), ("3ds Max", [0.6, -0.05]), ("Maya", [0.45, -0.2]), ("mixamo.com", [1.8, -3.2])]
    {
        assert_eq!(placed(program, &tiled, [1.0, 1.0]), (at, vec![]), "{program}");
    }
    let quarter_turn = [("Rotation", "0,0,-1.5707963"), ("Scaling", "0.5,1,1")];
    assert_eq!(placed(BLENDER, &quarter_turn, [1.0, 0.25]), ([-0.25, 2.0], vec![]));
    assert_eq!(placed("Maya", &[("Rotation", "0,0,90")], [1.0, 0.25]), ([0.25, -1.0], vec![]));
    assert_eq!(placed(BLENDER, &[("Scaling", "-1,1,1")], [0.3, 0.25]), ([-0.3, 0.25], vec![]));
    let skewed = placed("Maya", &[("Rotation", "0,0,30"), ("Scaling", "2,1,1")], [0.0, 0.0]);
    assert_eq!(skewed.1, [WarningKind::Approximated]);
}

#[test]
fn a_diffuse_factor_darkens_unless_it_is_a_default() {
    for (factor, glow, red) in
        [("0.5", "0,0,0", 0.25), ("0.800000011920929", "0,0,0", 0.5), ("0", "0,0,0", 0.5), ("0", "1,0,0", 0.0)]
    {
        let loaded = textured(&[("DiffuseColor", "0.5,0,0"), ("DiffuseFactor", factor), ("EmissiveColor", glow)], &[]);
        assert_eq!(pbr(&loaded, "baseColorFactor")[0], red, "{factor}");
    }
    let over_a_texture = written_by("Maya", &[("DiffuseFactor", "0.5")], Some("DiffuseColor"));
    assert_eq!(*pbr(&over_a_texture, "baseColorFactor"), json!([0.5, 0.5, 0.5, 1.0]));
}

#[test]
fn emission_keeps_its_strength_and_only_a_stand_in_for_unlit_is_left_out() {
    let strong = written_by(BLENDER, &[("EmissiveColor", "1,0.25,0"), ("EmissiveFactor", "4")], None);
    assert_eq!(material(&strong)["emissiveFactor"], json!([1.0, 0.25, 0.0]));
    assert_eq!(material(&strong)["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"], 4.0);
    let white = |program, factor| written_by(program, &[("EmissiveColor", "1,1,1"), ("EmissiveFactor", factor)], None);
    assert_eq!(material(&white(BLENDER, "1"))["emissiveFactor"], json!([1.0, 1.0, 1.0]));
    for (loaded, warnings) in [(white(BLENDER, "0"), vec![]), (white("Maya", "1"), vec![WarningKind::Dropped])] {
        assert_eq!((material(&loaded).get("emissiveFactor"), kinds(&loaded)), (None, warnings));
    }
    let masked = written_by(BLENDER, &[("EmissiveColor", "0,1,0"), ("EmissiveFactor", "1")], Some("EmissiveFactor"));
    assert_eq!(material(&masked)["emissiveFactor"], json!([0.0, 1.0, 0.0]));
}

#[test]
fn a_normal_map_keeps_its_strength_unless_that_is_a_default() {
    for (program, factor, scale) in [
        (BLENDER, "0.3", json!(0.3)),
        ("Maya", "2", json!(2.0)),
        ("Maya", "0", json!(null)),
        ("3ds Max", "0.3", json!(null)),
    ] {
        let loaded = written_by(program, &[("BumpFactor", factor)], Some("NormalMap"));
        let normal = &material(&loaded)["normalTexture"];
        assert_eq!((&normal["index"], &normal["scale"]), (&json!(0), &scale), "{program}");
    }
}

#[test]
fn an_opacity_of_0_hides_a_part_but_never_a_whole_model() {
    let props = [("TransparentColor", "1,1,1"), ("TransparencyFactor", "1"), ("Opacity", "0")];
    for loaded in [written_by(BLENDER, &props, Some("DiffuseColor")), written_by("Maya", &props, None)] {
        assert_eq!(
            (&pbr(&loaded, "baseColorFactor")[3], &material(&loaded)["alphaMode"]),
            (&json!(0.0), &json!("MASK"))
        );
    }
    for loaded in [load_from(BLENDER, &phong(&props, "").0), written_by("Maya", &props, Some("DiffuseColor"))] {
        assert_eq!((material(&loaded).get("alphaMode"), kinds(&loaded)), (None, vec![WarningKind::Repaired]));
    }
}

/// The alpha mode and the warnings of a mesh of these triangles, whose corners have these Us, under a diffuse texture.
fn cut(points: &[[i32; 3]], triangles: &[[i32; 3]], us: &[f64], texels: &[[u8; 4]]) -> (Value, Vec<WarningKind>) {
    let mut fbx = Fbx::default();
    let node = fbx.node("body", ROOT, &[]);
    let shape = array("Vertices", points.as_flattened())
        + &array("PolygonVertexIndex", triangles.iter().flat_map(|&[a, b, c]| [a, b, !c]))
        + &layer("UV", 0, "", &array("UV", us.iter().enumerate().flat_map(|(i, &u)| [u, (i % 3 / 2) as f64])));
    let geometry = fbx.add("Geometry", "", "Mesh", &shape);
    let skin = fbx.add("Material", "skin", "", "ShadingModel: \"phong\"\n");
    fbx.link(geometry, node);
    fbx.link(skin, node);
    add_texture(&mut fbx, skin, "DiffuseColor", &[], texels);
    let loaded = fbx.load();
    assert_eq!(*loaded.scene.materials.images[0].bytes, png(texels));
    (material(&loaded)["alphaMode"].clone(), kinds(&loaded))
}

#[test]
fn a_diffuse_textures_alpha_cuts_out_a_card_where_its_faces_show_it() {
    let card = |right: f64, texels: &[[u8; 4]]| {
        cut(&[[0, 0, 0], [1, 0, 0], [0, 1, 0]], &[[0, 1, 2]], &[0.0, right, 0.0], texels)
    };
    let faint = [200, 0, 0, 100];
    assert_eq!(card(1.0, &[RED, CLEAR]), (json!("MASK"), vec![]));
    assert_eq!(card(1.0, &[CLEAR, faint]), (json!("BLEND"), vec![]));
    assert_eq!(card(0.49, &[RED, CLEAR]), (json!(null), vec![]));
    assert_eq!(card(1.0, &[CLEAR, CLEAR]), (json!(null), vec![]));
    assert_eq!(card(1.0, &[faint, faint, faint, CLEAR]), (json!(null), vec![WarningKind::Ignored]));
}

#[test]
fn a_mask_in_a_diffuse_textures_alpha_makes_no_hole_in_a_closed_body() {
    let points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]];
    let faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
    let us = [[0.6, 0.9, 0.6], [0.1, 0.4, 0.1], [0.1, 0.4, 0.1], [0.1, 0.9, 0.1]].concat();
    assert_eq!(cut(&points, &faces, &us, &[RED, CLEAR]), (json!(null), vec![WarningKind::Ignored]));
    let flattened = [[0, 0, 0], [50, 0, 0], [0, 50, 0], [0, 0, 1]];
    assert_eq!(cut(&flattened, &faces, &us, &[RED, CLEAR]), (json!("MASK"), vec![]));
    assert_eq!(cut(&points, &faces[..2], &us[..6], &[RED, CLEAR]), (json!("MASK"), vec![]));
}
