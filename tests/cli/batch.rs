//! `rigmap batch`

use crate::{Desk, toddlers};
use serde_json::{Value, json};
use std::io::{Cursor, Write};

const SCOUT: &str = "characters/scout.fbx";
const TODDLER: &str = "characters/toddler.glb";

fn column(report: &Value, key: &str) -> Value {
    report["models"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn a_folder_is_mirrored_as_auto_would_and_a_broken_file_stops_nothing() {
    let desk = toddlers(&["in/kids/ann.glb", "in/old.rig.glb", "in/._ann.glb"]);
    desk.write("in/broken.glb", &desk.read("toddler.glb")[..999]);
    let printed = desk.run("batch in -o in/out --sheet", 1);
    assert!(printed.err.contains("broken.glb") && printed.out.contains("converted: 1, failed: 1"));
    desk.run("auto in/kids/ann.glb -o in/one/kids", 0);
    for file in ["kids/ann.rig.glb", "kids/ann.avatar.yaml"] {
        assert!(desk.read(&format!("in/out/{file}")) == desk.read(&format!("in/one/{file}")), "{file}");
    }
    let report: Value = serde_json::from_slice(&desk.read("in/out/report.json")).unwrap();
    assert_eq!(column(&report, "status"), json!(["failed", "ok"]));
    let ann = &report["models"][1];
    assert_eq!((&ann["name"], &ann["rig"], &ann["chips"]["ok"]), (&json!("kids/ann"), &json!("meshy"), &json!(21)));
    assert!((ann["height"].as_f64().unwrap() - 0.95).abs() < 0.01);
    let dates = || {
        ["report.json", "sheet.png"].map(|name| desk.path("in/out").join(name).metadata().unwrap().modified().unwrap())
    };
    let before = dates();
    assert_eq!(desk.json("batch in -o in/out --sheet", 1)["converted"], json!([]));
    assert_eq!(dates(), before);
}

#[test]
fn only_what_changed_is_converted_again() {
    let desk = toddlers(&["in/a.glb", "in/b.glb"]);
    let converted = |flags: &str, code| desk.json(&format!("batch in -o out {flags}"), code)["converted"].clone();
    assert_eq!(converted("", 0), json!(["a", "b"]));
    desk.write("in/a.glb", desk.read("toddler.glb"));
    assert_eq!(converted("--jobs 1", 0), json!([]));
    desk.write("in/a.glb", desk.changed("toddler.glb", |document| document["animations"][0]["name"] = "Stroll".into()));
    assert_eq!(converted("", 0), json!(["a"]));

    let good = desk.read("out/b.rig.glb");
    desk.edit("out/b.avatar.yaml", ": LeftForeArm", ": LeftForeArn");
    for _ in 0..2 {
        assert!(desk.run("batch in -o out", 1).err.contains("did you mean \"LeftForeArm\""));
    }
    assert!(desk.read("out/b.rig.glb") == good);
    desk.edit("out/b.avatar.yaml", ": LeftForeArn", ": LeftForeArm");
    assert_eq!(converted("", 0), json!(["b"]));

    std::fs::remove_file(desk.path("out/a.rig.glb")).unwrap();
    desk.write("out/.rigmap-partial-x", "half");
    assert_eq!(converted("", 0), json!(["a"]));
    assert!(!desk.path("out/.rigmap-partial-x").exists());
    assert_eq!(converted("--height 1.2", 0), json!(["a", "b"]));
    assert_eq!(converted("--height 1.2 --force", 0), json!(["a", "b"]));
}

#[test]
fn a_texture_that_is_found_or_changed_later_counts() {
    let desk = Desk::with(&[TODDLER]);
    let textured = desk.changed("toddler.glb", |document| {
        document["images"] = json!([{"uri": "skin.png"}]);
        document["textures"] = json!([{"source": 0}]);
    });
    desk.write("in/a.glb", textured);
    let converted = || desk.json("batch in -o out", 0)["converted"].as_array().unwrap().len();
    assert_eq!([converted(), converted()], [1, 0]);
    for content in [b"\x89PNG one", b"\x89PNG two"] {
        desk.write("in/textures/skin.png", content);
        assert_eq!([converted(), converted()], [1, 0]);
    }
}

#[test]
fn two_inputs_never_share_an_output_and_keep_their_names() {
    let desk = toddlers(&["b/hero.glb", "c/Hero.glb", "a/hero.glb"]);
    assert_eq!(column(&desk.json("batch b c b/hero.glb -o out", 0), "name"), json!(["hero", "c_Hero"]));
    let again = desk.json("batch a b c -o out", 0);
    assert_eq!(
        (column(&again, "name"), &again["converted"]),
        (json!(["a_hero", "hero", "c_Hero"]), &json!(["a_hero"]))
    );
}

#[test]
fn one_avatar_serves_every_model_with_its_bones() {
    let desk = Desk::with(&[SCOUT, TODDLER]);
    desk.write("twin.glb", desk.read("toddler.glb"));
    desk.run("auto toddler.glb -o fix", 0);
    unset_toes(&desk, "fix/toddler.avatar.yaml");
    let line = "batch scout.fbx twin.glb -o out --avatar fix/toddler.avatar.yaml";
    for _ in 0..2 {
        let report = desk.json(line, 0);
        assert_eq!([0, 1].map(|row| report["models"][row]["chips"]["unset"].clone()), [json!(0), json!(1)]);
        assert_eq!(report["models"][1]["avatar"], "fix/toddler.avatar.yaml");
    }
    desk.edit("fix/toddler.avatar.yaml", ": LeftForeArm", ": LeftForeArn");
    assert!(desk.run(line, 1).err.contains("fits no model"));
}

/// An edit that shows in the report, as one unset chip.
fn unset_toes(desk: &Desk, avatar: &str) {
    desk.edit(avatar, "LeftToes: LeftToeBase", "LeftToes:");
}

fn unset_chips(desk: &Desk, line: &str) -> Value {
    column(&desk.json(line, 0), "chips").as_array().unwrap().iter().map(|chips| chips["unset"].clone()).collect()
}

#[test]
fn an_edit_survives_a_new_name_a_new_mirror_and_the_ending_yml() {
    let desk = toddlers(&["in/kids/a.glb"]);
    let name = |name: &str| desk.write("set.yaml", format!("inputs: in\nmodels:\n  a.glb: {{name: {name}}}\n"));
    name("ann");
    desk.run("batch set.yaml -o out", 0);
    unset_toes(&desk, "out/ann.avatar.yaml");
    name("anne");
    for line in ["batch set.yaml -o out", "batch in -o out", "batch in/kids -o out"] {
        assert_eq!(unset_chips(&desk, line), json!([1]), "{line}");
    }
    std::fs::rename(desk.path("out/ann.avatar.yaml"), desk.path("out/anne.avatar.yml")).unwrap();
    assert_eq!(unset_chips(&desk, "batch set.yaml -o out"), json!([1]));
}

#[test]
fn a_merged_body_keeps_its_name_and_its_edit_when_its_first_file_goes() {
    let desk = toddlers(&["in/ann_jump.glb", "in/ann_run.glb", "in/ann_walk.glb"]);
    desk.run("batch in -o out --merge", 0);
    unset_toes(&desk, "out/ann.avatar.yaml");
    std::fs::remove_file(desk.path("in/ann_jump.glb")).unwrap();
    for _ in 0..2 {
        assert_eq!(unset_chips(&desk, "batch in -o out --merge"), json!([1]));
    }
    assert!(!desk.path("out/in_ann.rig.glb").exists());
}

#[test]
fn an_edit_follows_a_model_that_is_moved_or_renamed_and_one_with_no_model_is_named() {
    let desk = toddlers(&["in/ann.glb"]);
    desk.write("in/sub/bo.fbx", include_bytes!("../../examples/characters/scout.fbx"));
    desk.run("batch in -o out", 0);
    unset_toes(&desk, "out/ann.avatar.yaml");
    let edited = desk.read("out/ann.avatar.yaml");
    std::fs::rename(desk.path("in/ann.glb"), desk.path("in/sub/anna.glb")).unwrap();
    assert!(desk.run("batch in -o out", 0).err.contains("need it to say `source: ../in/sub/anna.glb`"));
    assert_eq!(unset_chips(&desk, "batch in -o out"), json!([1, 0]));
    desk.write(
        "in/sub/anna.glb",
        desk.changed("toddler.glb", |document| document["asset"]["copyright"] = "again".into()),
    );
    assert_eq!(unset_chips(&desk, "batch in -o out"), json!([1, 0]));
    std::fs::remove_file(desk.path("in/sub/anna.glb")).unwrap();
    assert!(desk.run("batch in -o out", 0).err.contains("ann.avatar.yaml is not used, since its source is gone"));
    assert!(desk.read("out/ann.avatar.yaml") == edited);
}

#[test]
fn an_edit_survives_a_merge_and_the_loss_of_all_but_one_file() {
    let desk = toddlers(&["in/ann_idle.glb", "in/ann_run.glb"]);
    desk.run("batch in -o apart", 0);
    unset_toes(&desk, "apart/ann_run.avatar.yaml");
    assert_eq!(unset_chips(&desk, "batch in -o apart --merge"), json!([1]));
    assert_eq!(desk.run("batch in -o apart --merge", 0).err, "");

    desk.run("batch in -o out --merge", 0);
    unset_toes(&desk, "out/ann.avatar.yaml");
    std::fs::remove_file(desk.path("in/ann_idle.glb")).unwrap();
    assert_eq!(unset_chips(&desk, "batch in -o out --merge"), json!([1]));
}

#[test]
fn the_clips_may_be_a_manifest_whose_changes_count() {
    let desk = Desk::with(&[TODDLER, "characters/moves.fbx"]);
    for name in ["hello", "bye"] {
        desk.write("moves.yaml", format!("clips:\n  - {{file: moves.fbx, clip: Wave, name: {name}}}\n"));
        let report = desk.json("batch toddler.glb -o out --clips moves.yaml", 0);
        assert_eq!(column(&report, "clips"), json!([["walking_man", name]]));
    }
    let drawn = desk.json("sheet toddler.glb --clips moves.yaml --size 64 -o a.png", 0);
    assert_eq!(drawn["rows"][0]["clip"], "bye");
}

#[test]
fn an_edit_that_is_passed_over_is_named() {
    let desk = toddlers(&["in/a.glb", "in/b.glb"]);
    desk.run("batch in -o out", 0);
    desk.run("auto in/a.glb", 0);
    assert_eq!(desk.run("batch in -o out", 0).err, "");
    unset_toes(&desk, "in/a.avatar.yaml");
    assert!(desk.run("batch in -o out", 0).err.contains("a.avatar.yaml comes first, and the two differ"));

    let shared = "batch in/b.glb -o out --avatar in/a.avatar.yaml";
    assert_eq!(desk.run(shared, 0).err, "");
    desk.edit("out/b.avatar.yaml", "RightToes: RightToeBase", "RightToes:");
    assert!(desk.run(shared, 0).err.contains("b.avatar.yaml is not used"));
}

#[test]
fn a_model_and_its_avatar_that_were_renamed_together_need_a_person() {
    let desk = toddlers(&["in/old.glb"]);
    desk.run("auto in/old.glb", 0);
    unset_toes(&desk, "in/old.avatar.yaml");
    for ending in ["glb", "avatar.yaml"] {
        std::fs::rename(desk.path(&format!("in/old.{ending}")), desk.path(&format!("in/new.{ending}"))).unwrap();
    }
    assert!(desk.run("batch in -o out", 1).err.contains("correct its `source`"));
    desk.edit("in/new.avatar.yaml", "source: old.glb", "source: new.glb");
    assert_eq!(unset_chips(&desk, "batch in -o out"), json!([1]));
}

#[test]
fn another_models_avatar_with_a_typo_is_neither_read_nor_replaced() {
    let desk = toddlers(&["in/hero.glb"]);
    desk.write("in/hero.fbx", include_bytes!("../../examples/characters/scout.fbx"));
    desk.run("auto in/hero.fbx", 0);
    desk.edit("in/hero.avatar.yaml", "slots:", "slots: [");
    let edited = desk.read("in/hero.avatar.yaml");
    for flags in ["-o out", "-o in --remap"] {
        desk.run(&format!("batch in/hero.glb {flags}"), 0);
    }
    assert!(desk.read("in/hero.avatar.yaml") == edited && desk.path("in/hero.glb.rig.glb").exists());
}

#[test]
fn a_renamed_side_bone_is_in_the_report_and_not_in_the_table() {
    let desk = Desk::with(&[TODDLER]);
    let rooted = desk.changed("toddler.glb", |document| {
        let nodes = document["nodes"].as_array_mut().unwrap();
        nodes.iter_mut().find(|node| node["name"] == "Spine01").unwrap()["name"] = "Chest".into();
    });
    desk.write("a.glb", rooted);
    assert!(!desk.run("batch a.glb -o out", 0).out.contains("renamed"));
    assert!(desk.text("out/report.json").contains("\"renamed\""));
}

#[test]
fn clips_are_baked_as_retarget_bakes_them() {
    let desk = Desk::with(&[TODDLER, "characters/moves.fbx"]);
    assert_eq!(column(&desk.json("batch . -o out --clips moves.fbx", 0), "name"), json!(["toddler"]));
    desk.run("retarget moves.fbx --to toddler.glb -o alone.glb", 0);
    assert!(desk.read("out/toddler.rig.glb") == desk.read("alone.glb"));
}

#[test]
fn the_downloads_of_one_body_merge_and_another_colour_does_not() {
    let desk = Desk::with(&[TODDLER]);
    let named = |clip: &str| desk.changed("toddler.glb", |document| document["animations"][0]["name"] = clip.into());
    let (walk, run) = (named("Armature|Walk|baselayer"), named("Armature|Run|baselayer"));
    let red = desk.changed("toddler.glb", |document| {
        document["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 0, 0, 1]);
    });
    let entries = [("biped/Animation_Run.glb", &run), ("biped/Animation_Walk.glb", &walk), ("biped/Again.glb", &run)];
    desk.write("in/ann.zip", zipped(&entries.map(|(name, bytes)| (name, &bytes[..]))));
    desk.write("in/bo.zip", zipped(&[("biped/Animation_Walk.glb", &red)]));
    desk.write("in/cut.zip", &desk.read("in/bo.zip")[..500]);
    let report = desk.json("batch in -o out --merge", 1);
    assert_eq!(column(&report, "name"), json!(["ann/ann", "bo/Animation_Walk", "cut.zip"]));
    assert_eq!(report["models"][0]["clips"], json!(["Run", "Walk"]));
    assert_eq!(
        desk.document("out/ann/ann.rig.glb")["meshes"],
        desk.document("out/bo/Animation_Walk.rig.glb")["meshes"]
    );
    desk.run("check out/ann/ann.avatar.yaml", 0);
    assert_eq!(desk.json("batch in -o out --merge", 1)["converted"], json!([]));
}

#[test]
fn a_set_file_names_scales_and_flags() {
    let desk = toddlers(&["cast/in/a.glb", "cast/in/b.glb"]);
    let set =
        "inputs: in\noutput: out\nmodels:\n  a.glb: {name: ann, height: 1.2, heads_tall: 2.9}\n  b: {triangles: 10}\n";
    desk.write("cast/set.yaml", set);
    let report = desk.json("batch cast/set.yaml", 0);
    assert_eq!((column(&report, "name"), &report["models"][0]["height"]), (json!(["ann", "b"]), &json!(1.2)));
    let flagged: Vec<_> = report["warnings"].as_array().unwrap().iter().map(|warning| &warning["subject"]).collect();
    assert_eq!(flagged, ["triangles"]);
    assert!(desk.path("cast/out/ann.rig.glb").exists());
    assert_eq!(column(&desk.json("batch cast/set.yaml --strict", 1), "status"), json!(["ok", "needs-person"]));
    for (old, new, words) in [
        ("a.glb", "aa.glb", "set.yaml:4: no input is called"),
        ("triangles: 10", "name: Ann", "two models are named"),
        ("name: ann", "name: ../ann", "cannot be a file's name"),
    ] {
        desk.write("cast/set.yaml", set.replace(old, new));
        assert!(desk.run("batch cast/set.yaml", 2).err.contains(words), "{new}");
    }
}

#[test]
fn the_example_set_is_within_its_ranges() {
    let set = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/set.yaml");
    assert!(Desk::with(&[]).run_args(&["batch", set, "-o", "out", "--strict"], 0).out.contains("converted: 3"));
}

#[test]
fn figures_measure_their_heads_tall() {
    let desk = Desk::with(&["cast.yaml"]);
    desk.run("figure cast.yaml -o cast", 0);
    let measured = column(&desk.json("batch cast -o out", 0), "heads_tall");
    for (index, heads) in [2.4, 3.2, 3.5, 4.6, 5.0, 5.2, 5.4].into_iter().enumerate() {
        assert!((measured[index].as_f64().unwrap() / heads - 1.0).abs() < 0.02, "{measured}");
    }
}

#[test]
fn a_run_that_cannot_start_says_why() {
    let desk = toddlers(&["empty/a.rig.glb"]);
    desk.write("set.yaml", "inputs: empty");
    for (line, words) in [
        ("toddler.glb", "-o DIR"),
        ("gone -o out", "no such file"),
        ("empty -o out", "no model"),
        ("toddler.glb -o toddler.glb", "this is a file"),
        ("toddler.glb -o out.glb", "in a folder"),
        ("toddler.glb -o out --assets gone", "no such folder"),
        ("set.yaml toddler.glb -o out", "give it alone"),
        ("toddler.glb -o out --clips gone.fbx", "gone.fbx"),
    ] {
        assert!(desk.run(&format!("batch {line}"), 2).err.contains(words), "{line}");
    }
    assert!(!desk.path("out").exists());
    desk.write("out/.rigmap/lock", "");
    let lock = std::fs::File::open(desk.path("out/.rigmap/lock")).unwrap();
    lock.lock().unwrap();
    assert!(desk.run("batch toddler.glb -o out", 2).err.contains("another batch"));
}

#[test]
fn an_edit_to_the_avatar_of_a_zip_outlasts_a_new_zip() {
    let desk = toddlers(&[]);
    desk.run("auto toddler.glb", 0);
    desk.edit("toddler.avatar.yaml", "Head: Head", "Head: typo");
    let (model, avatar) = (desk.read("toddler.glb"), desk.read("toddler.avatar.yaml"));
    let files = [("toddler.glb", &model[..]), ("toddler.avatar.yaml", &avatar), ("readme.txt", b"new")];
    desk.write("kid.zip", zipped(&files[..2]));
    let report = desk.json("batch kid.zip -o out", 1);
    let to_edit = report["models"][0]["problems"][0]["file"].as_str().unwrap();
    desk.edit(to_edit, "Head: typo", "Head: Head");
    desk.write("kid.zip", zipped(&files));
    desk.run("batch kid.zip -o out", 0);
    desk.run(&format!("check {to_edit}"), 0);
}
