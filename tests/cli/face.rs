//! `--face`, `atlas`, and a cast that gets faces and props.

use super::{Desk, toddlers};
use serde_json::{Value, json};

fn patches(document: &Value) -> Vec<&str> {
    document["materials"].as_array().unwrap().iter().filter_map(|it| it["extras"]["face_patch"].as_str()).collect()
}

#[test]
fn auto_keeps_a_face_in_the_avatar_where_an_edit_changes_it() {
    let desk = toddlers(&[]);
    desk.run("auto toddler.glb", 0);
    let (before, plain) = (format!("# mine\n{}", desk.text("toddler.avatar.yaml")), desk.read("toddler.rig.glb"));
    desk.write("toddler.avatar.yaml", &before);
    assert!(desk.run("auto toddler.glb --face", 0).out.contains("added a face to"));
    let (avatar, faced) = (desk.text("toddler.avatar.yaml"), desk.read("toddler.rig.glb"));
    assert!(avatar.starts_with(&before));
    desk.run("auto toddler.glb", 0);
    assert!(desk.read("toddler.rig.glb") == faced);
    desk.run("auto toddler.glb --face -o new", 0);
    assert!(desk.read("new/toddler.rig.glb") == faced);
    let document = desk.document("toddler.rig.glb");
    assert_eq!(patches(&document), ["left_eye", "right_eye", "brows", "mouth"]);
    assert!(document["extensionsUsed"].as_array().unwrap().contains(&json!("KHR_texture_transform")));
    desk.edit("toddler.avatar.yaml", "eyes: {shift: [0, 0], size: 1, apart: 1, lashes: false}", "eyes: false");
    desk.run("assign toddler.avatar.yaml LeftToes=", 0);
    assert_eq!(desk.json("auto toddler.glb", 0)["warnings"], json!([]));
    assert_eq!(patches(&desk.document("toddler.rig.glb")), ["brows", "mouth"]);
    desk.write("toddler.avatar.yaml", before + "face: false\n");
    assert!(desk.run("auto toddler.glb --face", 0).err.contains("`face: false`"));
    assert!(desk.read("toddler.rig.glb") == plain);
}

#[test]
fn a_painted_atlas_is_never_replaced_and_the_avatar_finds_it_again() {
    let desk = toddlers(&[]);
    desk.run("atlas -o art/faces.png", 0);
    assert!(desk.run("atlas -o art/faces.png", 2).err.contains("there already"));
    desk.run("auto toddler.glb --atlas art/faces.png -o out", 0);
    assert!(desk.text("out/toddler.avatar.yaml").contains("  atlas: ../art/faces.png\n"));
    assert!(desk.run("sheet out/toddler.avatar.yaml -o art/faces.png", 2).err.contains("replace an input"));
    desk.run("atlas -o other.png", 0);
    assert!(desk.run("auto toddler.glb --atlas other.png -o out", 0).err.contains("`atlas: ../other.png`"));
    std::fs::remove_file(desk.path("art/faces.png")).unwrap();
    assert!(desk.run("auto out/toddler.avatar.yaml", 2).err.contains("correct the path of the atlas"));
}

#[test]
fn a_sheet_draws_the_expressions_and_a_vrm_has_them() {
    let desk = Desk::with(&[]);
    desk.run("figure --face -o a.glb", 0);
    let wanted = json!(["neutral", "happy", "sad", "angry", "surprised", "blink", "talk"]);
    let (all, alone) = (desk.json("sheet a.glb -o a.png", 0), desk.json("sheet a.glb --expressions -o b.png", 0));
    assert_eq!([&all["rows"][1]["expressions"], &alone["rows"][0]["expressions"]], [&wanted; 2]);
    assert!(
        all["rows"][1]["pixels_per_metre"].as_f64() > all["rows"][0]["pixels_per_metre"].as_f64().map(|it| 2.0 * it)
    );
    desk.run("convert a.glb --author Ann -o a.vrm", 0);
    let preset = &desk.document("a.vrm")["extensions"]["VRMC_vrm"]["expressions"]["preset"];
    assert_eq!(preset["blink"]["textureTransformBinds"][1]["offset"], json!([0.5, 0.0]));
    let blank =
        desk.changed("a.vrm", |it| it["extensions"]["VRMC_vrm"]["expressions"] = json!({"preset": {"blink": {}}}));
    desk.write("blank.vrm", blank);
    desk.run("convert blank.vrm -o b.vrm", 0);
    assert_eq!(&desk.document("b.vrm")["extensions"]["VRMC_vrm"]["expressions"]["preset"], preset);
    assert_eq!((&preset["happy"]["overrideMouth"], &preset["happy"]["overrideBlink"]), (&json!("block"), &Value::Null));
}

#[test]
fn a_batch_arms_a_cast_and_converts_again_when_a_prop_changes() {
    let desk = Desk::with(&["characters/toddler.glb", "props/sword.glb", "props/mug.glb", "poses.yaml"]);
    ["in/a.glb", "in/b.glb"].iter().for_each(|name| desk.write(name, desk.read("toddler.glb")));
    desk.write("grips.yaml", "props: {arm: {file: sword.glb, mount: right_hand}}");
    desk.write("set.yaml", "{inputs: in, output: out, clips: poses.yaml, grips: grips.yaml, face: true}");
    let printed = desk.run("batch set.yaml", 0);
    assert!(
        printed.out.contains("converted: 2") && printed.err.contains("clip \"wave\" on a: prop \"arm\" is"),
        "{}",
        printed.err
    );
    let document = desk.document("out/b.rig.glb");
    assert!(
        patches(&document).len() == 4 && document["nodes"].as_array().unwrap().iter().any(|it| it["name"] == "Sword")
    );
    assert!(desk.run("batch in -o out --clips poses.yaml --grips grips.yaml --face", 0).out.contains("unchanged: 2"));
    desk.write("sword.glb", desk.read("mug.glb"));
    assert!(desk.run("batch set.yaml", 0).out.contains("converted: 2"));
    desk.write("grips.yaml", "props: {arm: {mount: tail}}");
    assert!(desk.run("batch set.yaml", 2).err.contains("grips.yaml:1"));
}
