//! FBX, VRM and `--for`, through each command that writes a model.

use super::{Desk, toddlers};
use serde_json::json;

fn desk() -> Desk {
    Desk::with(&["characters/toddler.glb", "characters/scout.fbx", "characters/moves.fbx"])
}

#[test]
fn each_command_writes_fbx_that_reads_back_with_its_size_and_clips() {
    let desk = desk();
    for (line, output, clips) in [
        ("auto toddler.glb --format fbx", "toddler.rig.fbx", 1),
        ("convert toddler.glb -o a.FBX --for unreal", "a.FBX", 1),
        ("convert toddler.glb -o kept.fbx --keep-skeleton", "kept.fbx", 1),
        ("retarget moves.fbx --clip Run --to toddler.glb -o b.fbx --for unity", "b.fbx", 2),
    ] {
        desk.run(line, 0);
        assert!(desk.read(output).starts_with(b"Kaydara"), "{line}");
        let again = desk.json(&format!("convert {output} -o again.glb"), 0);
        assert!((again["height"].as_f64().unwrap() - 0.95).abs() < 0.01, "{line}");
        assert_eq!(again["clips"].as_array().unwrap().len(), clips, "{line}");
        assert!(again["warnings"].as_array().unwrap().iter().all(|it| it["kind"] != "size" && it["kind"] != "axes"));
    }
    desk.run("pack moves.fbx -o pack.fbx", 0);
    desk.run("extract moves.fbx --clip Run --for unreal -o clips", 0);
    let names = |file| desk.json(&format!("convert {file} -o again.glb"), 0)["clips"].as_array().unwrap().len();
    assert_eq!([names("pack.fbx"), names("clips/Run.fbx")], [6, 1]);
    let first = desk.read("b.fbx");
    desk.run("retarget moves.fbx --clip Run --to toddler.glb -o b.fbx --for unity", 0);
    assert!(first == desk.read("b.fbx"));
}

#[test]
fn what_cannot_be_written_is_refused_and_leaves_nothing() {
    let desk = desk();
    for (line, words) in [
        ("convert scout.fbx -o out/a.usd", ".glb, .gltf, .fbx or .vrm"),
        ("convert scout.fbx -o out/a.glb --format fbx", "--format fbx"),
        ("convert scout.fbx -o out/a.glb --for unity", "write a .fbx file"),
        ("convert scout.fbx -o out/a.fbx --web", "leave out --web"),
        ("convert scout.fbx -o out/a.glb --for bevy --textures webp", "--textures jpeg or png"),
        ("convert scout.fbx -o out/a.glb --author Ann", "only a VRM"),
        ("convert scout.fbx -o out/a.vrm --author Ann --keep-skeleton", "leave out --keep-skeleton"),
        ("convert scout.fbx -o out/a.vrm --author Ann --license-url nope", "is no URL"),
        ("convert moves.fbx -o out/a.vrm --author Ann", "pack --vrma"),
        ("auto scout.fbx -o out --format vrm", "--author"),
        ("pack moves.fbx -o out/a.vrm", "--vrma"),
        ("pack moves.fbx -o out/a.glb --for godot --web", "leave out --web"),
        ("extract moves.fbx -o out --format vrm", "pack --vrma"),
        ("batch scout.fbx -o set --for godot --format fbx", "--for godot"),
    ] {
        let printed = desk.run(line, 2);
        assert!(printed.err.contains(words) && !desk.path("out").exists(), "{line}: {}", printed.err);
    }
}

#[test]
fn a_vrm_keeps_its_terms_through_a_retarget_and_a_glb_says_that_it_loses_them() {
    let desk = desk();
    desk.run("convert toddler.glb -o a.vrm --author Ann --allow everyone,redistribution", 0);
    let through = desk.run("retarget moves.fbx --clip Run --to a.vrm -o b.vrm --height 1.2", 0);
    let meta = |file| desk.document(file)["extensions"]["VRMC_vrm"]["meta"].clone();
    assert!(meta("a.vrm") == meta("b.vrm") && meta("b.vrm")["allowRedistribution"] == true);
    assert!(
        !through.err.contains("licence terms") && desk.run("convert a.vrm -o c.glb", 0).err.contains("licence terms")
    );
}

#[test]
fn a_batch_follows_its_format_and_never_takes_its_own_output_for_a_model() {
    let desk = toddlers(&["in/ann.glb", "in/bo.glb"]);
    let converted = |line: &str| {
        let report = desk.json(line, 0);
        report["models"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["output"].as_str().unwrap().replace('\\', "/"))
            .collect::<Vec<_>>()
    };
    assert_eq!(converted("batch in -o in --for unreal --sheet"), ["in/ann.rig.fbx", "in/bo.rig.fbx"]);
    let stamp = || desk.path("in/ann.rig.fbx").metadata().unwrap().modified().unwrap();
    let first = stamp();
    assert!(converted("batch in -o in --for unreal").len() == 2 && stamp() == first);
    desk.write(
        "set.yaml",
        "inputs: in\noutput: out\nformat: vrm\nauthor: Studio\nallow: [everyone]\nmodels:\n  bo: {author: Bo}\n",
    );
    assert_eq!(converted("batch set.yaml").len(), 2);
    let authors = |file| desk.document(file)["extensions"]["VRMC_vrm"]["meta"]["authors"].clone();
    assert_eq!([authors("out/ann.rig.vrm"), authors("out/bo.rig.vrm")], [json!(["Studio"]), json!(["Bo"])]);
}

#[test]
fn a_batch_replaces_its_own_fbx_when_a_shell_names_that_too() {
    let desk = toddlers(&["ann.glb"]);
    desk.run("batch ann.glb --format fbx -o .", 0);
    let report = desk.json("batch ann.glb ann.rig.fbx --format fbx --height 2 -o .", 0);
    assert_eq!(report["converted"], json!(["ann"]));
}

#[test]
fn another_tools_file_called_rig_fbx_is_a_model_and_is_never_replaced() {
    let desk = toddlers(&["in/ann.glb"]);
    std::fs::copy(self::desk().path("moves.fbx"), desk.path("in/ann.rig.fbx")).unwrap();
    let size = || desk.path("in/ann.rig.fbx").metadata().unwrap().len();
    let before = size();
    assert!(desk.run("auto in/ann.glb --for unity", 2).err.contains("another tool made") && size() == before);
    assert_eq!(desk.json("batch in -o out", 0)["models"].as_array().unwrap().len(), 2);
}

#[test]
fn a_batch_for_godot_writes_deleted_settings_again() {
    let desk = toddlers(&["ann.glb"]);
    desk.run("batch ann.glb --for godot -o game", 0);
    std::fs::remove_file(desk.path("game/ann.rig.glb.import")).unwrap();
    desk.run("batch ann.glb --for godot -o game", 0);
    assert!(desk.text("game/ann.rig.glb.import").contains("rigmap_import.gd"));
}

#[test]
fn for_godot_the_settings_are_written_once_and_a_persons_are_kept() {
    let desk = desk();
    desk.run("pack moves.fbx --for godot -o game/moves.glb", 0);
    assert!(
        desk.text("game/moves.glb.import").contains("animation_library") && desk.path("game/rigmap_import.gd").exists()
    );
    let clips = desk.document("game/moves.glb")["animations"].as_array().unwrap().clone();
    let loops = |name: &str| clips.iter().find(|clip| clip["name"] == name).unwrap()["extras"]["loop"].clone();
    assert_eq!([loops("Walk"), loops("Jump")], [true, false]);
    desk.write("game/moves.glb.import", "[params]\r\nanimation/fps=60\r\n");
    let printed = desk.run("pack moves.fbx --for godot -o game/moves.glb", 0);
    let lacks = "lacks Import As set to Animation Library, name suffixes turned off, the AnimationPlayer's optimizer";
    assert!(printed.err.contains(lacks) && printed.err.contains("the import script"), "{}", printed.err);
    assert_eq!(desk.text("game/moves.glb.import"), "[params]\r\nanimation/fps=60\r\n");
}

#[test]
fn assign_makes_an_avatar_and_then_changes_one_line_of_it() {
    let desk = desk();
    let unset = desk.json("assign scout.fbx Neck=", 0);
    assert!(unset["slots"]["Neck"]["status"] == "unset" && !desk.path("scout.rig.glb").exists());
    assert!(unset["bones"].as_array().unwrap().contains(&json!("mixamorig:Neck")));
    let before = (desk.text("scout.avatar.yaml") + "# mine\n").replace('\n', "\r\n");
    desk.write("scout.avatar.yaml", &before);
    desk.run("assign scout.avatar.yaml neck=mixamorig:Neck", 0);
    assert_eq!(desk.text("scout.avatar.yaml"), before.replace("Neck:\r", "Neck: mixamorig:Neck\r"));
    assert_eq!(desk.json("assign scout.fbx Head=nothing", 1)["slots"]["Head"]["status"], "missing");
}
