//! `figure`, `pose` and `grip`.

use crate::Desk;
use serde_json::Value;

const AGES: [(&str, f64, f64); 7] = [
    ("age-03", 0.95, 2.4),
    ("age-07", 1.22, 3.2),
    ("age-09", 1.35, 3.5),
    ("age-15", 1.65, 4.6),
    ("age-18", 1.75, 5.0),
    ("age-22", 1.78, 5.2),
    ("age-42", 1.78, 5.4),
];

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// With the example grips and their props.
fn armoury() -> Desk {
    let props = ["props/sword.glb", "props/shield.glb", "props/mug.glb"];
    let desk = Desk::with(&[&props[..], &["grips.yaml", "characters/scout.fbx"]].concat());
    desk.write("grips.yaml", desk.text("grips.yaml").replace("props/", ""));
    desk
}

#[test]
fn batch_measures_each_figures_height_and_heads() {
    let desk = Desk::with(&["cast.yaml"]);
    desk.run("figure cast.yaml -o cast", 0);
    let models = &desk.json("batch cast -o out", 0)["models"];
    assert_eq!(names(models), AGES.map(|age| age.0));
    for (model, (_, height, heads_tall)) in models.as_array().unwrap().iter().zip(AGES) {
        assert!((number(&model["height"]) - height).abs() < 0.01, "{model}");
        assert!((number(&model["heads_tall"]) / heads_tall - 1.0).abs() < 0.05, "{model}");
    }
}

#[test]
fn every_figure_takes_a_mixamo_style_walk_with_planted_feet() {
    let desk = Desk::with(&["cast.yaml", "characters/scout.fbx"]);
    assert_eq!(names(&desk.json("figure cast.yaml -o cast", 0)["figures"]), AGES.map(|age| age.0));
    for (name, ..) in AGES {
        desk.run(&format!("retarget scout.fbx --to cast/{name}.glb -o walker.glb"), 0);
        let walk = &desk.json("analyze walker.glb", 0)["clips"][0];
        assert!(number(&walk["foot_slide"]) < 0.1 * number(&walk["ground_speed"]), "{name}: {walk}");
        assert!(number(&walk["floor"]).abs() < 0.01, "{name}: {walk}");
    }
}

#[test]
fn a_figure_is_the_same_each_time_and_converts_to_itself() {
    let desk = Desk::with(&[]);
    desk.run("figure --height 1,22 --heads-tall 3.2 -o child.glb", 0);
    desk.run("figure --height 1.22 --heads-tall 3,2 -o again/child.glb", 0);
    assert!(desk.read("child.glb") == desk.read("again/child.glb"));
    assert_eq!(desk.json("convert child.glb -o same.glb", 0)["warnings"], serde_json::json!([]));
    assert_eq!(desk.document("same.glb")["nodes"], desk.document("child.glb")["nodes"]);
}

#[test]
fn a_bad_cast_writes_nothing_and_a_name_stays_in_the_folder() {
    let desk = Desk::with(&[]);
    desk.write("cast.yaml", "figures:\n  ../up: {height: 1, heads_tall: 3}\n  b: {height: 1, heads_tall: 30}\n");
    assert!(desk.run("figure cast.yaml -o out", 2).err.contains("cast.yaml:3: heads_tall: 30 is out of range"));
    assert!(desk.run("figure --heads-tall 1 -o out/a.glb", 2).err.contains("from 2 to 9"));
    assert!(!desk.path("out").exists());
    desk.write("cast.yaml", desk.text("cast.yaml").replace("30", "3"));
    assert!(desk.run("figure cast.yaml -o all.glb", 2).err.contains("give -o a folder"));
    desk.run("figure cast.yaml -o out", 0);
    assert!(desk.path("out/_up.glb").exists());
}

#[test]
fn a_pose_file_is_baked_and_is_taken_wherever_a_clip_is() {
    let desk = Desk::with(&["poses.yaml", "characters/toddler.glb"]);
    let clips = ["idle", "walk", "run", "jump", "wave", "bite", "block", "stab"];
    assert_eq!(names(&desk.json("pose poses.yaml -o poses.glb", 0)["clips"]), clips);
    desk.run("pack poses.yaml -o pack.glb", 0);
    desk.run("retarget poses.yaml --to toddler.glb -o played.glb", 0);
    for file in ["poses.glb", "pack.glb", "played.glb"] {
        let animations = &desk.document(file)["animations"];
        let extras = |name: &str| {
            let index = names(animations).iter().position(|found| *found == name);
            &animations[index.unwrap_or_else(|| panic!("{file} has no {name}"))]["extras"]
        };
        assert_eq!(extras("idle")["loop"], true, "{file}");
        assert_eq!(extras("wave")["mask"], "upper", "{file}");
        assert_eq!(names(&extras("jump")["events"]), ["takeoff", "land"], "{file}");
    }
    let measured = &desk.json("analyze poses.yaml", 0)["clips"];
    for (gait, speed) in [(&measured[1], 1.2), (&measured[2], 3.0)] {
        assert!((number(&gait["ground_speed"]) - speed).abs() < 0.1, "{gait}");
        assert!(number(&gait["foot_slide"]) < 0.1 * speed, "{gait}");
        assert_eq!(gait["loop"]["kind"], "seamless");
    }
}

#[test]
fn a_pose_file_is_told_from_an_avatar_by_its_content() {
    let desk = Desk::with(&["characters/scout.fbx"]);
    desk.run("auto scout.fbx", 0);
    desk.write("plain.yaml", desk.read("scout.avatar.yaml"));
    assert_eq!(desk.json("analyze plain.yaml", 0)["clips"][0]["locomotion"], true);
    desk.write(
        "nod.avatar.yaml",
        "\u{feff}Clips:\r\n\tnod:\r\n\t\tduration: 1\r\n\t\tkeys: {time: 0, Hed: [9, 0, 0]}\r\n",
    );
    assert!(desk.run("analyze nod.avatar.yaml", 2).err.contains("nod.avatar.yaml:4: unknown slot or key \"Hed\""));
    desk.write("nod.yaml", "clip:\n  nod: {duration: 1, keys: {time: 0}}\n");
    assert!(desk.run("analyze nod.yaml", 2).err.contains("did you mean \"clips\"?"));
}

#[test]
fn grip_writes_the_props_or_only_their_sockets() {
    let desk = armoury();
    let printed = desk.json("grip scout.fbx --grips grips.yaml -o armed.glb", 0);
    assert_eq!(names(&printed["props"]), ["sword", "shield", "mug"]);
    desk.run("grip scout.fbx --grips grips.yaml -o ready.glb --sockets", 0);
    let [armed, ready] = ["armed.glb", "ready.glb"].map(|file| desk.document(file));
    assert_eq!(names(&armed["meshes"]).len(), names(&ready["meshes"]).len() + 3);
    let socket = names(&ready["nodes"]).iter().position(|name| *name == "sword_socket").unwrap();
    assert_eq!(ready["nodes"][socket].get("children"), None);
    for channel in ["name", "translation", "rotation", "scale"] {
        assert_eq!(ready["nodes"][socket][channel], armed["nodes"][socket][channel]);
    }
}

#[test]
fn grip_never_writes_over_a_prop_and_warns_of_a_second_set() {
    let desk = armoury();
    let sword = desk.read("sword.glb");
    assert!(desk.run("grip scout.fbx --grips grips.yaml -o sword.glb", 2).err.contains("would replace an input"));
    assert!(desk.read("sword.glb") == sword);
    desk.run("grip scout.fbx --grips grips.yaml -o armed.glb", 0);
    assert!(desk.run("grip armed.glb --grips grips.yaml -o twice.glb", 0).err.contains("\"sword_socket\" already"));
}
