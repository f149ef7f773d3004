//! `rigmap inspect`

use super::Desk;
use serde_json::json;

fn line_with<'a>(text: &'a str, word: &str) -> Vec<&'a str> {
    let line = text.lines().find(|line| line.contains(word)).unwrap_or_else(|| panic!("no {word} in\n{text}"));
    line.split_whitespace().collect()
}

#[test]
fn it_shows_bones_parts_and_clips_and_writes_nothing() {
    let desk = Desk::with(&["characters/scout.fbx"]);
    let (out, data) = (desk.run("inspect scout.fbx", 0).out, desk.json("inspect scout.fbx", 0));
    let arm = line_with(&out, "mixamorig:LeftArm");
    assert!(arm[0] == "LeftUpperArm" && arm[1].ends_with('%'), "{arm:?}");
    assert_eq!(line_with(&out, "skin, up to")[..2], ["Scout", &data["parts"][0]["triangles"].to_string()]);
    assert!(out.contains("mixamo.com") && out.contains("[ok]") && !out.contains("rotation"), "{out}");
    assert_eq!(data["declared"], json!({"metres_per_unit": 0.01, "up": "+Y", "forward": "+Z"}));
    assert_eq!((&data["slots"]["Hips"]["bone"], &data["findings"]), (&json!("mixamorig:Hips"), &json!([])));
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 1);
}

#[test]
fn channels_are_listed_on_request_for_the_clips_that_are_named() {
    let desk = Desk::with(&["characters/moves.fbx"]);
    let out = desk.run("inspect moves.fbx --no-tree --channels --clip run", 0).out;
    let clips = &desk.json("inspect moves.fbx --clip run", 0)["clips"];
    let first = &clips[0]["channels"][0];
    assert_eq!(line_with(&out, "translation"), ["mixamorig:Hips", "translation", &first["keys"].to_string()]);
    assert!(clips[1].is_null() && !out.contains("Walk") && !out.contains("Bones"), "{out}");
    assert!(desk.run("inspect moves.fbx --clip Fly", 2).err.contains("no clip \"Fly\""));
}

#[test]
fn a_red_or_unreadable_avatar_is_shown_and_stops_nothing() {
    let desk = Desk::with(&["characters/scout.fbx"]);
    desk.run("auto scout.fbx", 0);
    let avatar = desk.text("scout.avatar.yaml");
    desk.write("scout.avatar.yaml", avatar.replace(":LeftArm", ":LeftArn").replace(":RightHand\n", ":LeftHand\n"));
    let out = desk.run("inspect scout.avatar.yaml", 0).out;
    assert!(
        out.contains("did you mean \"mixamorig:LeftArm\"") && out.contains("LeftHand, RightHand [invalid]"),
        "{out}"
    );
    desk.write("scout.avatar.yaml", "slots: [");
    assert!(desk.run("inspect scout.fbx", 0).err.contains("scout.avatar.yaml is not used"));
    desk.run("inspect scout.avatar.yaml", 2);
}

#[test]
fn a_prop_with_a_lost_texture_and_a_name_that_steers_terminals_is_diagnosed() {
    let desk = Desk::with(&["props/mug.glb"]);
    desk.run("convert mug.glb --keep-skeleton -o mug.gltf", 0);
    let mut document: serde_json::Value = serde_json::from_str(&desk.text("mug.gltf")).unwrap();
    (document["images"], document["nodes"][0]["name"]) = (json!([{"uri": "glaze.png"}]), json!("mug\u{1b}[2J"));
    desk.write("mug.gltf", document.to_string());
    let out = desk.run("inspect mug.gltf", 0).out;
    assert!(out.contains("[fault]  it lacks 1 texture: \"glaze.png\"") && !out.contains('\u{1b}'), "{out}");
    let data = desk.json("inspect mug.gltf", 0);
    assert_eq!((&data["humanoid"], &data["findings"][0]["kind"]), (&json!(false), &json!("missing-textures")));
}
