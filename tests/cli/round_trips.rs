//! What a file holds comes through, and means the same to every command.

use crate::{Desk, toddlers};
use serde_json::{Value, json};

fn node_names(desk: &Desk, file: &str) -> Vec<Value> {
    desk.document(file)["nodes"].as_array().unwrap().iter().map(|node| node["name"].clone()).collect()
}

fn place_of(desk: &Desk, file: &str, name: &str) -> usize {
    node_names(desk, file).iter().position(|it| it == name).unwrap()
}

#[test]
fn rigmap_knows_its_own_output_under_any_names() {
    let desk = Desk::with(&["characters/scout.fbx"]);
    desk.write("swapped.yaml", "slots: {Spine: Chest, Chest: Spine, LeftHand: paw, LeftIndexProximal: claw}");
    desk.run("convert scout.fbx -o plain.glb", 0);
    for names in ["blender", "mixamo", "unreal", "vrm", "swapped.yaml"] {
        desk.run(&format!("convert scout.fbx --names {names} -o named.glb"), 0);
        desk.run("convert named.glb -o again.glb", 0);
        assert_eq!(node_names(&desk, "again.glb"), node_names(&desk, "plain.glb"), "{names}");
        assert!(!desk.document("again.glb").to_string().contains("rigmap_slot"), "{names}");
    }
}

#[test]
fn an_output_of_0_1_0_under_other_names_is_known_without_its_marks() {
    let desk = Desk::with(&["characters/scout.fbx"]);
    desk.run("convert scout.fbx -o plain.glb", 0);
    desk.run("convert scout.fbx --names blender -o named.glb", 0);
    let unmark = |node: &mut Value| drop(node["extras"].as_object_mut().map(|it| it.remove("rigmap_slot")));
    desk.write(
        "named.glb",
        desk.changed("named.glb", |it| it["nodes"].as_array_mut().unwrap().iter_mut().for_each(unmark)),
    );
    desk.run("convert named.glb -o again.glb", 0);
    assert_eq!(node_names(&desk, "again.glb"), node_names(&desk, "plain.glb"));
}

#[test]
fn bodies_that_differ_in_default_morph_weights_are_not_merged() {
    let desk = toddlers(&[]);
    let with_weight = |weight: f64| {
        desk.changed("toddler.glb", |document| {
            let mesh = &mut document["meshes"][0];
            for primitive in mesh["primitives"].as_array_mut().unwrap() {
                primitive["targets"] = json!([{ "POSITION": primitive["attributes"]["POSITION"] }]);
            }
            mesh["weights"] = json!([weight]);
        })
    };
    for (weight, outputs) in [(0.0, 1), (0.01, 2)] {
        desk.write("in/hero_walk.glb", with_weight(0.0));
        desk.write("in/hero_run.glb", with_weight(weight));
        let report = desk.json(&format!("batch in --merge -o out{outputs}"), 0);
        assert_eq!(report["models"].as_array().unwrap().len(), outputs);
    }
}

#[test]
fn a_bone_that_is_named_like_a_helper_keeps_its_motion() {
    for name in ["wind_shear", "Head_stretch", "rope_bind"] {
        let desk = toddlers(&[]);
        let with_bone = desk.changed("toddler.glb", |document| {
            let [bone, thigh] = ["headfront", "LeftUpLeg"].map(|old| place_of(&desk, "toddler.glb", old));
            document["nodes"][bone]["name"] = name.into();
            let channels = document["animations"][0]["channels"].as_array_mut().unwrap();
            channels.retain(|it| it["target"]["node"] != bone);
            let swing = channels.iter_mut().find(|it| it["target"] == json!({"node": thigh, "path": "rotation"}));
            swing.unwrap()["target"]["node"] = bone.into();
        });
        desk.write("windy.glb", with_bone);
        desk.run("convert windy.glb -o stored.glb", 0);
        for source in ["windy.glb", "stored.glb"] {
            desk.run(&format!("retarget {source} --to {source} -o out.glb"), 0);
            let bone = place_of(&desk, "out.glb", name);
            let channels = desk.document("out.glb")["animations"][0]["channels"].take();
            assert!(channels.as_array().unwrap().iter().any(|it| it["target"]["node"] == bone), "{name} in {source}");
        }
    }
}

#[test]
fn another_tools_frame_rate_passes_through_and_resamples_nothing() {
    let desk = toddlers(&[]);
    desk.write("marked.glb", desk.changed("toddler.glb", |it| it["animations"][0]["extras"] = json!({"fps": 2})));
    desk.run("convert marked.glb -o stored.glb", 0);
    let retargeted = |source: &str| {
        desk.run(&format!("retarget {source} --to toddler.glb -o out.glb"), 0);
        let document = desk.document("out.glb");
        let keys =
            document["accessors"].as_array().unwrap().iter().map(|it| it["count"].as_u64().unwrap()).sum::<u64>();
        (keys, document["animations"][0]["extras"]["fps"].clone())
    };
    let (keys, _) = retargeted("toddler.glb");
    assert_eq!(["marked.glb", "stored.glb"].map(retargeted), [(keys, json!(2)), (keys, json!(2))]);
}

#[test]
fn an_offset_of_zero_clears_a_stored_one_and_no_offset_keeps_it() {
    let desk = toddlers(&[]);
    let converted_with = |model: &str, offsets: &str| {
        desk.run(&format!("auto {model}.glb"), 0);
        let avatar = format!("{model}.avatar.yaml");
        let text = desk.text(&avatar);
        desk.write(&avatar, format!("{}\n{offsets}", text.split("\noffsets:").next().unwrap()));
        desk.run(&format!("convert {model}.glb -o out.glb"), 0);
        desk.document("out.glb").to_string().contains("offset")
    };
    assert!(converted_with("toddler", "offsets: {LeftUpperArm: [0, 0, 12]}"));
    desk.write("stored.glb", desk.read("out.glb"));
    assert!(converted_with("stored", ""));
    assert!(!converted_with("stored", "offsets: {LeftUpperArm: [0, 0, 0]}"));
    desk.run("convert stored.glb --keep-skeleton -o kept.glb", 0);
    assert!(!desk.document("kept.glb").to_string().contains("offset"));
}

#[test]
fn a_bvh_in_shift_jis_keeps_its_names() {
    let (desk, names) = (Desk::with(&[]), ["センター", "上半身", "左ひざ"]);
    let joints: String =
        names[1..].iter().map(|name| format!("JOINT {name} {{ OFFSET 0 9 0 CHANNELS 1 Xrotation }}\n")).collect();
    let text = format!(
        "HIERARCHY\nROOT {} {{ OFFSET 0 0 0 CHANNELS 1 Xrotation\n{joints}}}\nMOTION\nFrames: 1\nFrame Time: 0.1\n0 0 0\n",
        names[0]
    );
    desk.write("dance.bvh", encoding_rs::SHIFT_JIS.encode(&text).0);
    let printed = desk.command().args(["inspect", "dance.bvh", "--json"]).output().unwrap().stdout;
    assert!(names.iter().all(|name| String::from_utf8_lossy(&printed).contains(name)));
}

#[test]
fn retarget_and_analyze_give_one_foot_slide() {
    let desk = Desk::with(&["characters/toddler.glb", "characters/moves.fbx"]);
    // The source's slide is given at the target's size.
    for (target, key, file) in
        [("toddler.glb", "foot_slide", "out.glb"), ("moves.fbx", "source_foot_slide", "moves.fbx")]
    {
        let retargeted = desk.json(&format!("retarget moves.fbx --to {target} -o out.glb"), 0);
        let analysis = desk.json(&format!("analyze {file}"), 0);
        for (said, measured) in
            retargeted["clips"].as_array().unwrap().iter().rev().zip(analysis["clips"].as_array().unwrap().iter().rev())
        {
            let gap = said[key].as_f64().unwrap() - measured["foot_slide"].as_f64().unwrap();
            assert!(gap.abs() < 3e-4, "{key} of {said} and {measured}");
        }
    }
}

#[test]
fn a_tab_that_breaks_a_file_is_named_with_its_line() {
    let desk = Desk::with(&["characters/toddler.glb", "poses.yaml", "cast.yaml", "grips.yaml", "set.yaml"]);
    for (file, command) in [
        ("poses.yaml", "pose poses.yaml -o out.glb"),
        ("cast.yaml", "figure cast.yaml -o out"),
        ("grips.yaml", "grip toddler.glb --grips grips.yaml -o out.glb"),
        ("set.yaml", "batch set.yaml"),
    ] {
        let text = desk.text(file);
        let line = 1 + text.lines().position(|line| line.starts_with("    ")).unwrap();
        desk.write(file, text.replacen("\n    ", "\n\t", 1));
        let refusal = desk.run(command, 2).err;
        assert!(refusal.contains(&format!("line {line} is indented with a tab")), "{refusal}");
    }
}

#[test]
fn a_frame_rate_that_was_asked_for_outlasts_a_trim_between_frames() {
    let desk = Desk::with(&["characters/toddler.glb", "characters/moves.fbx"]);
    desk.run("pack moves.fbx --clip Jump --fps 24 -o a.glb", 0);
    desk.run("pack a.glb --trim 0.13: -o b.glb", 0);
    desk.run("retarget b.glb --to toddler.glb --no-mesh -o c.glb", 0);
    let extras = &desk.document("c.glb")["animations"][0]["extras"];
    assert_eq!((extras["fps"].as_f64(), extras.get("rigmap_ignores")), (Some(24.0), None));
}
