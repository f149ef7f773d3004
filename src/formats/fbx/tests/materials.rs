use super::meshes::layer;
use super::*;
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
    let loaded = textured(&props, &[("DiffuseColor", "skin.png", &png(&[[9, 9, 9, 0], RED]))]);
    assert_eq!(*loaded.scene.materials.images[0].bytes, png(&[[9, 9, 9, 0], RED]));
    let shine = json!({"baseColorFactor": [1.0, 1.0, 1.0, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.4, "baseColorTexture": {"index": 0}});
    assert_eq!(*material(&loaded), json!({"name": "skin", "pbrMetallicRoughness": shine, "doubleSided": true}));
    assert_eq!(loaded.scene.parts[0].mesh.primitives[0].uv_sets.len(), 1);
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
    let props = [("UVSet", "\"second\""), ("WrapModeU", "1"), ("Translation", "0.5,0.25,0"), ("Scaling", "2,3,1")];
    let texture = fbx.add("Texture", "", "", &format!("RelativeFilename: \"a.png\"\n{}", properties(&props)));
    fbx.link_property(texture, material, "DiffuseColor");
    fbx.side_files.push(("a.png".into(), png(&[RED])));
    let loaded = fbx.load();
    let moved = json!({"KHR_texture_transform": {"offset": [0.5, -2.25], "rotation": 0.0, "scale": [2.0, 3.0]}});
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
