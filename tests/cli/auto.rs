//! `rigmap auto`, `check` and `convert`

use super::Desk;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

fn scout() -> Desk {
    Desk::with(&["characters/scout.fbx"])
}

fn files(desk: &Desk) -> Vec<String> {
    let mut names: Vec<_> = std::fs::read_dir(desk.path(""))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn each_sample_converts_with_21_green_slots_at_its_true_height() {
    for (name, file, rig, height) in [
        ("scout", "scout.fbx", "mixamo", 1.7),
        ("toddler", "toddler.glb", "meshy", 0.95),
        ("knight", "knight.glb", "rigify", 1.85),
    ] {
        let desk = Desk::with(&[&format!("characters/{file}")]);
        let report = desk.json(&format!("auto {file}"), 0);
        assert_eq!(report["rig"], rig);
        assert_eq!(report["slots"].as_object().unwrap().values().filter(|chip| chip["status"] == "ok").count(), 21);
        assert!((report["height"].as_f64().unwrap() - height).abs() < 0.01, "{report}");
        let document = desk.document(&format!("{name}.rig.glb"));
        assert_eq!(
            (&document["nodes"][0]["name"], document["animations"].as_array().unwrap().len()),
            (&"Root".into(), 1)
        );
    }
}

#[test]
fn a_typo_is_one_red_slot_that_keeps_the_edit_and_the_last_good_output() {
    let desk = scout();
    desk.run("auto scout.fbx", 0);
    let (clean, good) = (desk.text("scout.avatar.yaml"), desk.read("scout.rig.glb"));
    let edited = clean.replace("mixamorig:LeftArm", "mixamorig:LeftArn");
    desk.write("scout.avatar.yaml", &edited);
    for command in ["auto scout.fbx", "check scout.avatar.yaml", "convert scout.fbx -o scout.rig.glb"] {
        let error = "error: scout.avatar.yaml:15: LeftUpperArm: no bone \"mixamorig:LeftArn\" in scout.fbx\n  did you mean \"mixamorig:LeftArm\"";
        let printed = desk.run(command, 1);
        assert!(printed.err.contains(error), "{}", printed.err);
        assert_eq!(desk.json(command, 1)["slots"]["LeftUpperArm"]["status"], "missing");
    }
    assert_eq!((desk.text("scout.avatar.yaml"), desk.read("scout.rig.glb")), (edited, good.clone()));
    desk.run("auto scout.avatar.yaml --remap", 0);
    assert_eq!((desk.text("scout.avatar.yaml"), desk.read("scout.rig.glb")), (clean, good));
}

#[test]
fn check_says_why_each_bone_was_chosen_and_writes_nothing() {
    let desk = scout();
    let printed = desk.run("check scout.fbx", 0);
    assert_eq!(printed.out.lines().filter(|line| line.contains("[ok]") && line.contains("mixamo profile")).count(), 21);
    assert_eq!(files(&desk), ["scout.fbx"]);
}

#[test]
fn watch_checks_again_after_each_save_even_a_broken_one() {
    let desk = scout();
    desk.run("auto scout.fbx", 0);
    let clean = desk.text("scout.avatar.yaml");
    let mut command = desk.command();
    let mut child = command
        .args(["check", "scout.avatar.yaml", "--watch", "--json"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut seen = vec![lines.next().unwrap().unwrap()];
    for saved in ["slots: [".to_owned(), clean.replace("mixamorig:Neck", "Nek")] {
        desk.write("scout.avatar.yaml", saved);
        seen.push(lines.next().unwrap().unwrap());
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(!seen[0].contains("missing") && seen[1].contains("\"error\"") && seen[2].contains("\"missing\""));
}

#[test]
fn an_avatar_in_the_output_folder_is_used_and_another_models_is_left_alone() {
    let desk = Desk::with(&["characters/scout.fbx", "characters/toddler.glb"]);
    desk.run("auto scout.fbx -o out", 0);
    let edited = desk.text("out/scout.avatar.yaml").replace("scale: auto", "height: 1.25");
    desk.write("out/scout.avatar.yaml", &edited);
    assert!(desk.run("convert scout.fbx -o out/small.gltf", 0).out.contains("1.25 m tall"));
    desk.write("scout.glb", desk.read("toddler.glb"));
    for command in ["auto scout.glb -o out --remap", "auto scout.glb -o out"] {
        assert!(desk.run(command, 0).out.contains("scout.glb.rig.glb: 0.95 m tall"));
    }
    assert_eq!(desk.text("out/scout.avatar.yaml"), edited);
}

#[test]
fn a_file_that_is_no_model_gets_exit_2_and_its_cause_and_nothing_is_written() {
    let whole = scout().read("scout.fbx");
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n";
    let cases: [(&[u8], &str); 4] = [
        (b"", "empty"),
        (&whole[..whole.len() / 2], "cut off"),
        (b"hello", "not an FBX"),
        (pointer, "Git LFS pointer"),
    ];
    for (content, cause) in cases {
        let desk = Desk::with(&[]);
        assert!(desk.run("auto bad.fbx", 2).err.starts_with("error: bad.fbx: there is no such file"));
        desk.write("bad.fbx", content);
        let error = desk.run("auto bad.fbx -o out", 2).err;
        assert!(error.starts_with("error: bad.fbx: ") && error.contains(cause), "{error}");
        assert_eq!(files(&desk), ["bad.fbx"]);
    }
}

#[test]
fn a_prop_is_no_humanoid_and_converts_with_its_own_nodes() {
    let desk = Desk::with(&["props/sword.glb"]);
    for command in ["auto sword.glb", "auto sword.glb", "convert sword.glb -o out.glb"] {
        assert_eq!(desk.json(command, 1)["warnings"][0]["kind"], "not-humanoid");
    }
    desk.run("convert sword.glb --keep-skeleton -o out.glb", 0);
    assert_eq!(desk.document("out.glb")["nodes"][0]["name"], desk.document("sword.glb")["nodes"][0]["name"]);
    assert!(desk.run("convert sword.glb --keep-skeleton -o ./sword.glb", 2).err.contains("would replace an input"));
}

#[test]
fn converting_a_converted_file_changes_nothing() {
    let desk = Desk::with(&["characters/toddler.glb"]);
    desk.run("convert toddler.glb -o once.glb", 0);
    desk.run("convert once.glb -o twice.glb", 0);
    let [once, twice] = ["once.glb", "twice.glb"].map(|name| desk.document(name));
    for key in ["skins", "meshes", "materials", "animations", "accessors"] {
        assert!(once[key] == twice[key], "{key}");
    }
    assert_eq!(once["nodes"].as_array().unwrap()[..22], twice["nodes"].as_array().unwrap()[..22]);
}

#[test]
fn a_file_name_with_spaces_dots_accents_and_a_wrong_extension_works() {
    let desk = scout();
    desk.write("mon héros v1.2.GLB", desk.read("scout.fbx"));
    desk.run_args(&["auto", "mon héros v1.2.GLB"], 0);
    desk.run_args(&["check", "mon héros v1.2.avatar.yaml"], 0);
    assert_eq!(desk.document("mon héros v1.2.rig.glb")["animations"][0]["name"], "mon héros v1.2");
}

#[test]
fn a_game_gets_its_own_joint_names_from_a_file() {
    let desk = scout();
    desk.write("game.yaml", "sides: [L, R]\nslots:\n  Hips: hips\n  UpperArm: upperArm.{side}\n");
    desk.run("convert scout.fbx --names game.yaml -o game.glb", 0);
    let nodes = desk.document("game.glb")["nodes"].to_string();
    assert!(["\"hips\"", "\"upperArm.R\"", "\"Head\""].iter().all(|name| nodes.contains(name)));
    assert!(desk.run("convert scout.fbx --names unrael -o game.glb", 2).err.contains("did you mean \"unreal\"?"));
}

#[test]
fn every_command_has_examples_and_completions() {
    let desk = Desk::with(&[]);
    let (help, completions) = (desk.run("--help", 0).out, desk.run("completions bash", 0).out);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    for command in listed.filter_map(|line| line.split_whitespace().next()).filter(|command| *command != "help") {
        assert!(desk.run(&format!("{command} --help"), 0).out.contains(&format!("  rigmap {command} ")), "{command}");
        assert!(completions.contains(command));
    }
}

#[test]
fn a_typo_in_another_models_avatar_neither_blocks_this_one_nor_lets_it_be_replaced() {
    let desk = Desk::with(&["characters/scout.fbx", "characters/toddler.glb"]);
    desk.run("auto scout.fbx", 0);
    let edited = desk.text("scout.avatar.yaml") + "hieght: [\n";
    desk.write("scout.avatar.yaml", &edited);
    desk.write("scout.glb", desk.read("toddler.glb"));
    desk.run("auto scout.glb --remap", 0);
    desk.run("auto scout.glb", 0);
    assert_eq!(desk.text("scout.avatar.yaml"), edited);
    desk.run("auto scout.avatar.yaml --remap", 0);
}

#[test]
fn an_edit_is_never_passed_over_in_silence() {
    let desk = scout();
    desk.run("auto scout.fbx -o out", 0);
    desk.run("auto scout.fbx --height 1.2", 0);
    assert!(desk.run("auto scout.fbx", 0).out.contains("1.20 m tall"));
    assert!(desk.run("convert scout.fbx -o out/a.glb", 0).err.contains("scout.avatar.yaml is not used"));
    for ending in ["fbx", "avatar.yaml"] {
        std::fs::rename(desk.path(&format!("scout.{ending}")), desk.path(&format!("ranger.{ending}"))).unwrap();
    }
    assert!(desk.run("auto ranger.fbx", 2).err.contains("correct its `source`"));
}
