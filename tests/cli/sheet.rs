//! `rigmap sheet`

use crate::Desk;
use serde_json::{Value, json};

const SCOUT: &str = "characters/scout.fbx";
const TODDLER: &str = "characters/toddler.glb";
const MOVES: &str = "characters/moves.fbx";

/// Each row's name and clip.
fn rows(sheet: &Value) -> Value {
    sheet["rows"].as_array().unwrap().iter().map(|row| json!([row["name"], row["clip"]])).collect()
}

fn count_pixels(desk: &Desk, name: &str, color: [u8; 3]) -> usize {
    image::load_from_memory(&desk.read(name)).unwrap().into_rgb8().pixels().filter(|pixel| pixel.0 == color).count()
}

#[test]
fn one_file_gets_its_clips_and_several_get_their_rest_poses() {
    let desk = Desk::with(&[SCOUT, TODDLER]);
    let alone = desk.json("sheet scout.fbx -o a.png --size 64", 0);
    assert_eq!(rows(&alone), json!([["scout", null], ["scout", "scout"]]));
    let picture = image::load_from_memory(&desk.read("a.png")).unwrap();
    assert_eq!(json!([picture.width(), picture.height()]), json!([alone["width"], alone["height"]]));
    let both = desk.json("sheet scout.fbx toddler.glb -o b.png --size 64 --true-scale", 0);
    assert_eq!(rows(&both), json!([["scout", null], ["toddler", null]]));
    assert_eq!(both["rows"][0]["pixels_per_metre"], both["rows"][1]["pixels_per_metre"]);
    desk.run("sheet scout.fbx toddler.glb -o again.png --size 64 --true-scale", 0);
    assert!(desk.read("b.png") == desk.read("again.png"));
}

#[test]
fn other_clips_take_the_place_of_its_own() {
    let desk = Desk::with(&[SCOUT, MOVES]);
    let all = desk.json("sheet scout.fbx --clips moves.fbx -o a.png --size 64 --moments 1 --yaw -30", 0);
    let clips: Vec<_> = all["rows"].as_array().unwrap().iter().map(|row| row["clip"].as_str().unwrap()).collect();
    assert!(clips.len() == 6 && clips.contains(&"Slide") && !clips.contains(&"scout"), "{clips:?}");
    desk.write("poses.yaml", include_str!("../../examples/poses.yaml"));
    let posed = desk.json("sheet moves.fbx --clips poses.yaml --clip WALK -o a.png --size 64", 0);
    assert_eq!(rows(&posed), json!([["moves", "walk"]]));
    assert_eq!(rows(&desk.json("sheet poses.yaml --clip wave -o a.png --size 64", 0)), json!([["poses", "wave"]]));
    let one = desk.json("sheet moves.fbx --clip jum --times 0.25,0.5 -o a.png --size 64", 0);
    assert_eq!((rows(&one), &one["rows"][0]["times"]), (json!([["moves", "Jump"]]), &json!([0.25, 0.5])));
    assert!(desk.run("sheet moves.fbx --clip Wakl -o b.png", 2).err.contains("did you mean \"Walk\""));
    assert!(!desk.path("b.png").exists());
}

#[test]
fn a_red_slot_is_drawn_in_red() {
    const RED: [u8; 3] = [218, 30, 40];
    let desk = Desk::with(&[SCOUT, MOVES]);
    desk.run("auto scout.fbx", 0);
    desk.run("sheet scout.avatar.yaml --bones -o good.png --size 300", 0);
    desk.write("scout.avatar.yaml", desk.text("scout.avatar.yaml").replace(":LeftForeArm", ":RightForeArm"));
    assert!(desk.run("sheet scout.avatar.yaml --bones -o red.png --size 300", 0).err.contains("LowerArm"));
    assert_eq!(count_pixels(&desk, "good.png", RED), 0);
    assert!(count_pixels(&desk, "red.png", RED) > 20);
    desk.run("sheet scout.fbx --clips moves.fbx -o clips.png --size 64", 1);
    assert!(desk.path("clips.png").exists());
}

#[test]
fn a_prop_is_drawn_alone_and_in_a_hand() {
    let desk = Desk::with(&[TODDLER, "props/sword.glb"]);
    assert_eq!(rows(&desk.json("sheet sword.glb --bones -o a.png --size 64", 0)), json!([["sword", null]]));
    desk.write("grips.yaml", "props:\n  sword: {file: sword.glb, mount: right_hand, axis: +Y, edge: +X}\n");
    let armed = desk.json("sheet toddler.glb --grips grips.yaml -o armed.png --size 128", 0);
    assert_eq!(armed["rows"][0]["times"].as_array().unwrap().len(), 3);
    desk.run("sheet toddler.glb --views front,side,right --moments 3 -o bare.png --size 128", 0);
    assert!(desk.read("armed.png") != desk.read("bare.png"));
}

#[test]
fn wrong_usage_writes_nothing() {
    let desk = Desk::with(&[TODDLER]);
    for (flags, words) in [
        ("-o a.jpg", ".png"),
        ("-o a.png --size 9", "64 to 2048"),
        ("-o a.png --moments 0", "1 to 500"),
        ("-o a.png --yaw nan", "angles"),
        ("-o a.png --size 2048 --moments 200", "too large"),
        ("gone.glb -o a.png", "gone.glb"),
    ] {
        assert!(desk.run(&format!("sheet toddler.glb {flags}"), 2).err.contains(words), "{flags}");
    }
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 1);
}
