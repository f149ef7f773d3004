use super::materials::painted;
use super::*;
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::Value;

fn png([width, height]: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    RgbaImage::from_fn(width, height, |x, y| Rgba(texel(x, y))).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Columns of two colours in turn.
fn stripes(colours: [[u8; 4]; 2]) -> Vec<u8> {
    png([8, 4], |x, _| colours[x as usize % 2])
}

/// Too large for a palette, and too busy to be small with no loss.
fn noise(alpha: impl Fn(u32) -> u8) -> Vec<u8> {
    png([96, 96], |x, y| {
        let level = fastrand::Rng::with_seed((x * 96 + y).into()).u8(100..140);
        [level, level, 30, alpha(x)]
    })
}

fn coloured(texture: usize, mode: &str) -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": texture } }, "alphaMode": mode })
}

fn pixels(scene: &Scene, image: usize) -> RgbaImage {
    image::load_from_memory(&scene.materials.images[image].bytes).unwrap().into_rgba8()
}

#[test]
fn colour_is_mixed_in_linear_light_numbers_as_they_are_and_normals_to_unit_length() {
    let greys = stripes([[0, 0, 0, 255], [255; 4]]);
    let leaning = stripes([[218, 128, 218, 255], [37, 128, 218, 255]]);
    let materials =
        json!([coloured(0, "OPAQUE"), { "occlusionTexture": { "index": 1 }, "normalTexture": { "index": 2 } }]);
    let other_greys = stripes([[255; 4], [0, 0, 0, 255]]);
    let (small, _) = optimized(&painted(materials, vec![greys, other_greys, leaning]), |it| it.texture_size = Some(4));
    assert_eq!(pixels(&small, 0).dimensions(), (4, 2));
    assert_eq!([0, 1].map(|image| pixels(&small, image)[(1, 1)].0), [[188, 188, 188, 255], [128, 128, 128, 255]]);
    let [x, y, z, _] = pixels(&small, 2)[(1, 1)].0;
    assert!(x.abs_diff(128) <= 1 && y.abs_diff(128) <= 1 && z == 255);
}

#[test]
fn the_colour_under_clear_texels_does_not_bleed_unless_the_material_shows_it() {
    let shrunk = |mode| {
        let scene = painted(json!([coloured(0, mode)]), vec![stripes([[255, 0, 0, 255], [0, 255, 0, 0]])]);
        pixels(&optimized(&scene, |options| options.texture_size = Some(4)).0, 0)[(0, 0)].0
    };
    let [red, green, _, alpha] = shrunk("BLEND");
    assert!(red == 255 && green < 5 && alpha.abs_diff(128) <= 1);
    assert_eq!(shrunk("OPAQUE")[..2], [188, 188]);
}

#[test]
fn each_format_keeps_alpha_exactly_and_a_palette_whole() {
    let palette = png([4, 4], |x, y| [(x * 80) as u8, (y * 80) as u8, ((x + y) % 2 * 255) as u8, 255]);
    let materials = json!([coloured(0, "OPAQUE"), coloured(1, "MASK"), coloured(2, "OPAQUE")]);
    let scene = painted(materials, vec![noise(|_| 255), noise(|x| (x * 2) as u8), palette]);
    for (format, types) in [(TextureFormat::Jpeg, ["jpeg", "png", "png"]), (TextureFormat::Webp, ["webp"; 3])] {
        let (small, report) = optimized(&scene, |options| options.textures = Some(format));
        let small = reread(&small, "a.glb");
        assert_eq!([0, 1, 2].map(|image| &small.materials.images[image].mime_type[6..]), types);
        assert!(3 * small.materials.images[0].bytes.len() < scene.materials.images[0].bytes.len());
        assert!(pixels(&small, 1).pixels().zip(pixels(&scene, 1).pixels()).all(|(a, b)| a[3] == b[3] && a[0] > 60));
        assert_eq!(pixels(&small, 2), pixels(&scene, 2));
        assert_eq!(said(&report.warnings, WarningKind::Ignored).contains("is a PNG"), format == TextureFormat::Jpeg);
        let again = optimized(&small, |options| options.textures = Some(format)).0;
        assert_eq!(again.materials.images[0].bytes, small.materials.images[0].bytes);
    }
}

#[test]
fn equal_pixels_are_stored_once_and_bytes_pass_through_with_no_texture_flag() {
    let (image, mut padded) = (noise(|_| 255), noise(|_| 255));
    padded.push(0);
    let scene = painted(json!([coloured(0, "OPAQUE"), coloured(1, "OPAQUE")]), vec![image.clone(), padded]);
    let (small, _) = optimized(&scene, |options| options.texture_size = Some(96));
    assert!(small.materials.images.len() == 1 && *small.materials.images[0].bytes == image);
    assert_eq!(small.materials.textures, [json!({ "source": 0 }), json!({ "source": 0 })]);
    let read = reread(&optimized(&scene, |options| options.meshopt = true).0, "a.glb");
    assert!(read.materials.images.iter().map(|it| &it.bytes).eq(scene.materials.images.iter().map(|it| &it.bytes)));
}

#[test]
fn a_texture_that_cannot_be_decoded_is_named_and_kept_and_the_others_are_done() {
    let cut = noise(|_| 255)[..200].to_vec();
    let scene = painted(json!([coloured(0, "OPAQUE"), coloured(1, "OPAQUE")]), vec![cut.clone(), noise(|_| 255)]);
    let (small, report) = optimized(&scene, |options| options.web = true);
    assert!(
        said(&report.warnings, WarningKind::Ignored).contains("\"skin\" is left as it was, since it cannot be decoded")
    );
    assert!(*small.materials.images[0].bytes == cut && small.materials.images[1].mime_type == "image/webp");
}

#[test]
fn a_jpeg_that_is_drawn_with_no_smoothing_stays_lossy() {
    let photo = painted(json!([coloured(0, "OPAQUE")]), vec![noise(|_| 255)]);
    let mut photo = optimized(&photo, |options| options.textures = Some(TextureFormat::Jpeg)).0;
    photo.materials.samplers = vec![json!({ "magFilter": 9728 })];
    photo.materials.textures[0]["sampler"] = 0.into();
    let (small, _) = optimized(&photo, |options| options.texture_size = Some(90));
    assert_eq!(small.materials.images[0].mime_type, "image/jpeg");
}

#[test]
fn equal_images_are_filtered_each_for_its_use_and_matte_sees_a_glow_with_equal_pixels() {
    let greys = stripes([[0, 0, 0, 255], [255; 4]]);
    let mut material = coloured(0, "OPAQUE");
    material["occlusionTexture"] = json!({ "index": 1 });
    (material["emissiveTexture"], material["emissiveFactor"]) = (json!({ "index": 2 }), json!([1, 1, 1]));
    let scene = painted(json!([material]), vec![greys.clone(), greys.clone(), [greys, vec![0]].concat()]);
    let (small, _) = optimized(&scene, |options| (options.texture_size, options.matte) = (Some(4), true));
    assert_eq!([0, 1].map(|image| pixels(&small, image)[(1, 1)][0]), [188, 128]);
    assert!(small.materials.list[0]["emissiveFactor"].is_null());
}
