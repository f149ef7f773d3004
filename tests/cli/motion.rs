//! `retarget`, `pack` and `extract`.

use super::Desk;
use serde_json::{Value, json};

fn desk() -> Desk {
    Desk::with(&["characters/moves.fbx", "characters/toddler.glb", "characters/knight.glb"])
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

#[test]
fn retarget_replaces_a_namesake_keeps_other_clips_and_repeats_its_bytes() {
    let desk = desk();
    let printed = desk.run("retarget moves.fbx --clip run --to knight.glb -o a.glb", 0);
    assert!(printed.out.contains("foot slide") && printed.out.contains("wrote a.glb"));
    assert_eq!(names(&desk.document("a.glb")["animations"]), ["Walk", "Run"]);
    desk.run("retarget moves.fbx --clip run --to knight.glb -o b.glb", 0);
    assert!(desk.read("a.glb") == desk.read("b.glb"));

    let report = desk.json("retarget moves.fbx --clip Run --rename Walk --to knight.glb -o c.glb", 0);
    assert_eq!(names(&desk.document("c.glb")["animations"]), ["Walk"]);
    assert!(report["warnings"].to_string().contains("replaces"));
    assert_eq!(
        report["clips"][0]["channels"],
        desk.document("c.glb")["animations"][0]["channels"].as_array().unwrap().len()
    );
}

#[test]
fn no_mesh_and_keep_skeleton_write_the_clips_alone_on_the_targets_bones() {
    let desk = desk();
    desk.run("retarget moves.fbx --clip Wave --to knight.glb --keep-skeleton --no-mesh -o a.glb", 0);
    let document = desk.document("a.glb");
    assert_eq!(names(&document["animations"]), ["Wave"]);
    assert!(names(&document["nodes"]).contains(&"DEF-spine") && !names(&document["nodes"]).contains(&"Hips"));
    assert!(document["meshes"].is_null() && document["materials"].is_null() && document["skins"].is_array());
}

#[test]
fn an_avatars_offsets_reach_the_clip() {
    let desk = desk();
    desk.run("auto toddler.glb", 0);
    desk.write("toddler.avatar.yaml", desk.text("toddler.avatar.yaml") + "offsets:\n  LeftUpperArm: [0, 0, 15]\n");
    desk.run("auto toddler.glb", 0);
    for target in ["toddler.glb", "toddler.rig.glb", "toddler.rig.glb --height 2"] {
        let report = desk.json(&format!("retarget moves.fbx --clip Idle --to {target} --mode pose -o a.glb"), 0);
        assert!((report["clips"][0]["limb_error"].as_f64().unwrap() - 15.0).abs() < 0.5, "{target}");
    }
}

#[test]
fn extract_writes_nothing_if_a_folder_has_a_clips_name() {
    let desk = desk();
    desk.write("out/Run.glb/keep", "");
    assert!(desk.run("extract moves.fbx -o out --overwrite", 2).err.contains("this is a folder"));
    assert!(!desk.path("out/Idle.glb").exists());
}

#[test]
fn wrong_requests_say_why_and_write_nothing() {
    let desk = desk();
    desk.run("pack moves.fbx --clip Wave --only upper -o upper.glb", 0);
    for (line, why) in [
        ("retarget moves.fbx --clip Wlak --to knight.glb -o a.glb", "did you mean \"Walk\""),
        ("retarget moves.fbx --rename Go --to knight.glb -o a.glb", "6 clips would be called"),
        ("retarget moves.fbx --hands --mode pose --to knight.glb -o a.glb", "only in the mode ik"),
        ("retarget moves.fbx --trim 30:60 --to knight.glb -o a.glb", "comes out empty"),
        ("retarget upper.glb --only lower --to knight.glb -o a.glb", "nothing in the lower body"),
        ("retarget knight.glb --to toddler.glb -o knight.glb", "would replace an input"),
        ("pack knight.glb -o knight.glb", "would replace an input"),
        ("pack moves.fbx knight.glb --clip Run -o knight.glb", "would replace an input"),
        ("pack moves.fbx --in-place pin -o a.glb", "write --in-place=pin"),
        ("pack moves.fbx --in-place all -o a.glb", "write --in-place=all"),
        ("pack moves.fbx --root-motion all -o a.glb", "write --root-motion=all"),
        ("pack moves.fbx --fps 0 -o a.glb", "from 1 to 240"),
        ("pack moves.fbx --skip * -o a.glb", "every clip is skipped"),
        ("pack moves.fbx --vrma -o a.vrma", "holds one clip"),
        ("extract moves.fbx --keep-skeleton --mirror -o a.glb", "drop --keep-skeleton"),
    ] {
        let printed = desk.run(line, 2);
        assert!(printed.err.contains(why), "{line}: {}", printed.err);
        assert!(!desk.path("a.glb").exists() && !desk.path("a.vrma").exists());
    }
}

#[test]
fn the_example_manifest_packs_in_order_with_events_that_follow_the_trim() {
    let desk = desk();
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/moves.yaml");
    desk.run_args(&["pack", manifest, "-o", "pack.glb"], 0);
    let clips = &desk.document("pack.glb")["animations"];
    assert_eq!(names(clips), ["idle", "walk", "run", "jump", "slide", "wave", "wave_other_hand", "march"]);
    assert!((0.1..0.3).contains(&clips[3]["extras"]["events"][0]["time"].as_f64().unwrap()));
    assert_eq!((&clips[1]["extras"]["loop"], &clips[5]["extras"]["mask"]), (&json!(true), &json!("upper")));

    desk.run("retarget pack.glb --clip wave --clip jump --to toddler.glb --no-mesh -o a.glb", 0);
    let again = &desk.document("a.glb")["animations"];
    assert_eq!(again[0]["extras"]["events"], clips[3]["extras"]["events"]);
    assert_eq!(again[1]["extras"]["mask"], "upper");
}

#[test]
fn a_manifests_entries_override_the_flags() {
    let desk = desk();
    desk.write("m.yaml", "clips:\n  - knight.glb\n  - {file: moves.fbx, clip: Run, in_place: no, trim: [0, 0.25]}\n");
    let report = desk.json("pack m.yaml --in-place --trim :0.5 -o a.glb", 0);
    assert_eq!((&report["clips"][0]["seconds"], &report["clips"][1]["seconds"]), (&json!(0.5), &json!(0.25)));
    let clips = &desk.document("a.glb")["animations"];
    assert!(clips[0]["extras"]["speed_removed"].is_number() && clips[1]["extras"]["speed_removed"].is_null());
}

#[test]
fn only_all_counts_a_rise_as_travel_in_a_flag_and_in_a_manifest() {
    let desk = desk();
    // Cut off at the top of the jump, the clip ends higher than it starts.
    let rise = |arguments: &str| {
        desk.run(&format!("pack {arguments} --clip Jump --trim :0.85 -o a.glb"), 0);
        desk.json("analyze a.glb", 0)["clips"][0]["loop"]["rise"].as_f64().unwrap()
    };
    let whole = rise("moves.fbx");
    assert!(whole > 0.2 && (rise("--in-place moves.fbx") - whole).abs() < 0.01);
    assert!(rise("moves.fbx --in-place=all") < whole - 0.2);
    for (flag, key) in [
        ("--in-place=all", "in_place: all"),
        ("--root-motion=all", "root_motion: all"),
        ("--root-motion", "root_motion: true"),
    ] {
        desk.write("m.yaml", format!("clips:\n  - {{file: moves.fbx, {key}}}\n"));
        let [by_flag, by_key] = [&format!("{flag} moves.fbx"), "m.yaml"].map(|arguments| {
            let rise = rise(arguments);
            (rise, desk.document("a.glb")["accessors"].clone())
        });
        assert_eq!(by_flag, by_key, "{flag}");
    }
}

#[test]
fn a_pose_files_clip_called_file_makes_it_no_manifest() {
    let desk = desk();
    desk.write("poses.yaml", "clips:\n  file:\n    duration: 1\n    keys:\n      - {time: 0, Head: [20, 0, 0]}\n");
    assert_eq!(names(&desk.json("pack poses.yaml -o a.glb", 0)["clips"]), ["file"]);
    desk.write("one.yaml", "clips:\n  file: knight.glb\n");
    assert_eq!(names(&desk.json("pack one.yaml -o a.glb", 0)["clips"]), ["Walk"]);
}

#[test]
fn a_fault_in_a_manifest_gets_its_line() {
    let desk = desk();
    for (entry, why) in [
        ("fiel: moves.fbx", "did you mean \"file\""),
        ("file: gone.fbx", "gone.fbx: there is no such file"),
        ("{file: moves.fbx, clip: Runn}", "did you mean \"Run\""),
        ("{file: moves.fbx, clip: Run, trim: jump}", "has no jump"),
        ("{file: moves.fbx, clip: Run, events: {hit: 24}}", "\"hit\" is at 24 s"),
        ("{file: moves.fbx, root_motion: al}", "did you mean \"all\""),
        ("{file: moves.fbx, in_place: pin, root_motion: true}", "keep one of them"),
    ] {
        desk.write("m.yaml", format!("clips:\n  - knight.glb\n  - {entry}\n"));
        let printed = desk.run("pack m.yaml -o a.glb", 2);
        assert!(printed.err.contains("m.yaml:3: ") && printed.err.contains(why), "{}", printed.err);
    }
}

#[test]
fn a_vrm_animation_maps_its_bones_and_can_be_read_back() {
    let desk = desk();
    desk.run("pack moves.fbx --clip Walk --clip Wave --root-motion --vrma -o out", 0);
    let document = desk.document("out/Walk.vrma");
    assert_eq!(document["extensionsUsed"], json!(["VRMC_vrm_animation"]));
    let bones = &document["extensions"]["VRMC_vrm_animation"]["humanoid"]["humanBones"];
    assert_eq!(document["nodes"][bones["leftUpperArm"]["node"].as_u64().unwrap() as usize]["name"], "LeftUpperArm");
    for channel in document["animations"][0]["channels"].as_array().unwrap() {
        assert!(channel["target"]["path"] == "rotation" || channel["target"]["node"] == bones["hips"]["node"]);
    }
    let report = desk.json("analyze out/Walk.vrma", 0);
    assert!(report["clips"][0]["travel_speed"].as_f64().unwrap() > 1.0);
}

#[test]
fn extract_overwrites_nothing_unless_told_to() {
    let desk = desk();
    desk.write("out/x_Wave.glb", "mine");
    assert!(desk.run("extract moves.fbx -o out --prefix x_", 2).err.contains("--overwrite"));
    assert_eq!(std::fs::read_dir(desk.path("out")).unwrap().count(), 1);

    desk.run("extract moves.fbx -o out --prefix x_ --unique", 0);
    assert_eq!(desk.text("out/x_Wave.glb"), "mine");
    assert_eq!(names(&desk.document("out/x_Wave_1.glb")["animations"]), ["Wave"]);
    desk.run("extract moves.fbx -o out --prefix x_ --overwrite --clip Wave", 0);
    assert!(desk.read("out/x_Wave.glb") == desk.read("out/x_Wave_1.glb"));
    assert!(desk.run("extract knight.glb --rename knight --overwrite", 2).err.contains("would replace an input"));
}

#[test]
fn extract_drops_the_mesh_and_keeps_a_name_inside_its_folder() {
    let desk = desk();
    desk.run("extract knight.glb -o out --rename ../up --keep-skeleton --trim :0.5", 0);
    let document = desk.document("out/_up.glb");
    assert_eq!(names(&document["animations"]), ["../up"]);
    assert!(document["meshes"].is_null() && names(&document["nodes"]).contains(&"DEF-spine"));
}
