//! Sheets of tiny scenes, read back pixel by pixel.

use super::canvas::{SMALL, legible, text_width};
use super::layout::{FOOTER, HEADER};
use super::*;
use crate::scene::{Clip, Image, Mesh, MorphTarget, MorphTrack, Node, NodeId, Part, Primitive, Scene, Track};
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use std::sync::Arc;

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

/// A square of one metre that stands on the floor and faces +Z.
fn square(z: f32, material: usize) -> Primitive {
    Primitive {
        positions: vec![[-0.5, 0.0, z], [0.5, 0.0, z], [0.5, 1.0, z], [-0.5, 1.0, z]],
        uv_sets: vec![vec![[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]]],
        indices: vec![0, 1, 2, 0, 2, 3],
        material: Some(material),
        ..Primitive::default()
    }
}

fn paint(color: [f32; 4], mode: &str) -> Value {
    json!({"pbrMetallicRoughness": {"baseColorFactor": color}, "alphaMode": mode})
}

fn scene(primitives: Vec<Primitive>, materials: Vec<Value>) -> Scene {
    let mut scene = Scene::default();
    let node = scene.push(Node::default());
    let mesh = Arc::new(Mesh { primitives, ..Mesh::default() });
    scene.parts.push(Part { node, mesh, skin: None, morph_weights: Vec::new() });
    scene.materials.list = materials;
    scene
}

fn with_image(mut scene: Scene, bytes: Vec<u8>) -> Scene {
    scene.materials.images.push(Image {
        name: None,
        mime_type: "image/png".into(),
        bytes: Arc::new(bytes),
        extras: None,
    });
    scene.materials.textures.push(json!({"source": 0}));
    scene
}

/// Red at the top left, blue at the top right, and clear below.
fn quarters() -> Vec<u8> {
    let texel = |x, y| Rgba([if x < 8 { 255 } else { 0 }, 0, if x < 8 { 0 } else { 255 }, if y < 8 { 255 } else { 0 }]);
    let mut bytes = std::io::Cursor::new(Vec::new());
    RgbaImage::from_fn(16, 16, texel).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn draw(scenes: Vec<Scene>, options: SheetOptions) -> Sheet {
    sheet(scenes.into_iter().map(|scene| Subject::written(scene, "test", None, Vec::new(), None)), &options).unwrap()
}

fn from(yaw: f64) -> SheetOptions {
    SheetOptions { yaws: vec![yaw], size: Some(200), ..SheetOptions::default() }
}

/// The pixel of the first row's only picture, at metres right of its middle and above the floor.
fn pixel(sheet: &Sheet, right: f64, up: f64) -> [u8; 3] {
    let SheetRow { rectangle: [left, top, width, height], pixels_per_metre, .. } = sheet.rows[0];
    let x = f64::from(left + (width + layout::RULER) / 2) + right * pixels_per_metre;
    let y = f64::from(top + HEADER) + 0.95 * f64::from(height - HEADER - FOOTER) - up * pixels_per_metre;
    image::load_from_memory(&sheet.png).unwrap().into_rgb8().get_pixel(x as u32, y as u32).0
}

fn hue([red, green, blue]: [u8; 3]) -> &'static str {
    match (red > 80, green > 80, blue > 80) {
        (true, false, false) => "red",
        (false, false, true) => "blue",
        (true, false, true) => "purple",
        (true, true, true) => "pale",
        _ => "other",
    }
}

#[test]
fn the_nearer_face_shows_and_a_back_only_if_it_is_double_sided() {
    let mut blue = paint(BLUE, "OPAQUE");
    let seen = |blue: &Value, yaw| {
        let squares = scene(vec![square(0.1, 0), square(0.0, 1)], vec![paint(RED, "OPAQUE"), blue.clone()]);
        hue(pixel(&draw(vec![squares], from(yaw)), 0.0, 0.5))
    };
    assert_eq!([seen(&blue, 0.0), seen(&blue, 180.0)], ["red", "pale"]);
    blue["doubleSided"] = true.into();
    assert_eq!([seen(&blue, 0.0), seen(&blue, 180.0)], ["red", "blue"]);
}

#[test]
fn a_texture_is_the_right_way_round_and_its_alpha_cuts_out() {
    let corners = |slot: Value| {
        let material = json!({"pbrMetallicRoughness": {"baseColorTexture": slot}, "alphaMode": "MASK"});
        let drawn = draw(vec![with_image(scene(vec![square(0.0, 0)], vec![material]), quarters())], from(0.0));
        [(-0.25, 0.75), (0.25, 0.75), (-0.25, 0.25)].map(|(right, up)| hue(pixel(&drawn, right, up)))
    };
    assert_eq!(corners(json!({"index": 0})), ["red", "blue", "pale"]);
    let moved = json!({"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0]}}});
    assert_eq!(corners(moved), ["blue", "red", "pale"]);
}

#[test]
fn glass_is_drawn_over_what_is_behind_it_in_any_order() {
    let glass = paint([1.0, 0.0, 0.0, 0.5], "BLEND");
    let squares = scene(vec![square(0.1, 0), square(0.0, 1)], vec![glass, paint(BLUE, "BLEND")]);
    assert_eq!(hue(pixel(&draw(vec![squares], from(0.0)), 0.1, 0.5)), "purple");
}

#[test]
fn vertex_colours_tint_and_a_broken_image_is_a_warning() {
    let tinted = Primitive { color_sets: vec![vec![RED; 4]], ..square(0.0, 0) };
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    let drawn = draw(vec![with_image(scene(vec![tinted], vec![material]), b"\x89PNG cut".to_vec())], from(0.0));
    assert_eq!(hue(pixel(&drawn, 0.0, 0.5)), "red");
    assert!(drawn.warnings[0].message.contains("drawn without its image"));
}

#[test]
fn a_slanted_edge_is_smooth_and_a_shared_one_has_no_seam() {
    let greens = |indices: &[u32]| {
        let primitive = Primitive { indices: indices.into(), ..square(0.0, 0) };
        let drawn = draw(vec![scene(vec![primitive], vec![paint(RED, "OPAQUE")])], from(0.0));
        let across = (-4..=4).map(|step| pixel(&drawn, f64::from(step) / drawn.rows[0].pixels_per_metre, 0.503)[1]);
        across.collect::<std::collections::BTreeSet<_>>().len()
    };
    assert!(greens(&[0, 1, 2]) >= 3);
    assert_eq!(greens(&[0, 1, 2, 0, 2, 3]), 1);
}

#[test]
fn a_morph_is_played() {
    let lift = MorphTarget { positions: vec![[0.0, 1.0, 0.0]; 4], ..MorphTarget::default() };
    let mut scene = scene(vec![Primitive { targets: vec![lift], ..square(0.0, 0) }], vec![paint(RED, "OPAQUE")]);
    let morphs = vec![MorphTrack { node: NodeId(0), weights: Track::from_iter([(0.0, vec![0.0]), (1.0, vec![1.0])]) }];
    scene.clips.push(Clip { name: "Rise".into(), duration: 1.0, morphs, ..Clip::default() });
    let drawn = draw(vec![scene], SheetOptions { times: vec![5.0], ..from(0.0) });
    assert_eq!(drawn.rows[0].times, [1.0]);
    assert_eq!([0.5, 1.5].map(|up| hue(pixel(&drawn, 0.0, up))), ["pale", "red"]);
}

#[test]
fn at_true_scale_a_giant_does_not_shrink_the_others() {
    let sized = |metres: f64| {
        let mut scene = scene(vec![square(0.0, 0)], vec![paint(RED, "OPAQUE")]);
        scene.nodes[0].rest.scale *= metres;
        scene
    };
    let drawn = draw([1.0, 1.0, 3.0].map(sized).into(), SheetOptions { true_scale: true, ..from(0.0) });
    assert_eq!(drawn.rows.iter().map(|row| row.pixels_per_metre).collect::<Vec<_>>(), [135.0; 3]);
    assert!(drawn.rows[2].rectangle[3] > 3 * 135);
}

#[test]
fn scenes_of_no_size_or_of_any_size_are_drawn() {
    for (scale, place) in [(0.0, 0.0), (1e-30, 0.0), (1e30, 0.0), (1.0, 1e30), (1.0, -1e9)] {
        let mut odd = scene(vec![square(0.0, 0)], Vec::new());
        odd.nodes[0].rest.scale *= scale;
        odd.nodes[0].rest.translation += place;
        for true_scale in [false, true] {
            let options = SheetOptions { true_scale, bones: true, size: Some(64), ..SheetOptions::default() };
            assert_eq!(draw(vec![odd.clone(), Scene::default()], options).rows.len(), 2);
        }
    }
}

#[test]
fn two_bones_of_one_name_are_labelled_as_an_avatar_tells_them_apart() {
    let mut scene = Scene::default();
    for hand in ["Hand_L", "Hand_R"] {
        let parent = scene.push(Node { name: hand.into(), is_bone: true, ..Node::default() });
        scene.push(Node { name: "Finger".into(), is_bone: true, parent: Some(parent), ..Node::default() });
    }
    let mut subject = Subject::written(scene, "hands", None, Vec::new(), None);
    subject.is_on_shared_skeleton = false;
    let names: Vec<_> = labels::of(&subject, None).into_iter().map(|label| label.bone).collect();
    assert_eq!(names, ["Hand_L", "Hand_R", "Hand_L/Finger", "Hand_R/Finger"]);
}

#[test]
fn any_name_is_legible_and_fits() {
    assert_eq!(legible("é左\n", SMALL, 500.0), "é\\u5de6\\n");
    let cut = legible(&format!("start{}end", "-".repeat(1000)), SMALL, 100.0);
    assert!(cut.starts_with("start") && cut.ends_with("end") && text_width(&cut, SMALL) <= 100.0);
}

/// A human among the parts of `scenery`, which follow no bone.
fn human_in(scenery: Vec<Primitive>) -> crate::Character {
    let mut scene = crate::testing::Rig::human().with_fingers().scene();
    crate::testing::stride(&mut scene);
    for primitive in scenery {
        let node = scene.push(Node { name: "Wall".into(), ..Node::default() });
        let mesh = Arc::new(Mesh { primitives: vec![Primitive { material: None, ..primitive }], ..Mesh::default() });
        scene.parts.push(Part { node, mesh, skin: None, morph_weights: Vec::new() });
    }
    crate::testing::convert(&scene)
}

#[test]
fn a_wall_in_front_of_a_body_neither_shrinks_it_nor_hides_it() {
    let mut wall = square(3.0, 0);
    wall.positions.iter_mut().for_each(|corner| *corner = [20.0 * corner[0], 20.0 * corner[1], corner[2]]);
    let options = SheetOptions { yaws: vec![0.0], ..SheetOptions::default() };
    let [alone, walled] = [vec![], vec![wall]].map(|scenery| sheet([human_in(scenery)], &options).unwrap());
    assert!(alone.rows.len() > 1 && alone.png == walled.png);
}

#[test]
fn a_close_up_follows_its_slot_and_fills_the_picture_with_it() {
    let subject = Subject::from(human_in(Vec::new()));
    let options = SheetOptions { zoom: Some(Slot::LeftFoot), rows: SheetRows::Clips, ..SheetOptions::default() };
    let row = rows::of(&subject, true, &options).remove(0);
    for moment in &row.moments {
        let foot = row.pose(&subject, moment).world_from_node[subject.joints[Slot::LeftFoot].unwrap().0].translation;
        let seen = [(moment.across[1], -foot.z), (row.heights, foot.y - moment.close_up.unwrap().centre.y)];
        assert!(seen.iter().all(|(span, at)| (span.low..span.high).contains(at) && span.length() < 0.5), "{seen:?}");
    }
    let scale = |zoom| {
        sheet([subject.clone()], &SheetOptions { zoom, ..options.clone() }).map(|it| it.rows[0].pixels_per_metre)
    };
    assert!(scale(Some(Slot::LeftHand)).unwrap() > 4.0 * scale(None).unwrap());
    assert_eq!(scale(Some(Slot::Jaw)).unwrap_err().cause(), "no model has a Jaw to zoom to");
}
