//! `analyze` and `preview`. What the page does in a browser is tested in `web/test`.

use super::Desk;
use serde_json::{Value, json};

const MOVES: &str = "characters/moves.fbx";
const TODDLER: &str = "characters/toddler.glb";

fn figure(report: &Value, clip: &str, key: &str) -> f64 {
    report["clips"].as_array().unwrap().iter().find(|it| it["name"] == clip).unwrap()[key].as_f64().unwrap()
}

fn warns(report: &Value, kind: &str) -> bool {
    report["warnings"].as_array().unwrap().iter().any(|warning| warning["kind"] == kind)
}

/// The JSON that the page's scripts read.
fn page_data(html: &str) -> Value {
    let (_, rest) = html.split_once(r#"<script id="data" type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

/// An npm package with the files that the page needs of three.js.
fn install_three(desk: &Desk, folder: &str, version: &str) {
    desk.write(&format!("{folder}/package.json"), json!({ "name": "three", "version": version }).to_string());
    desk.write(&format!("{folder}/build/three.module.js"), "export * from './three.core.js';");
    desk.write(&format!("{folder}/build/three.core.js"), "export const REVISION = 1;");
    desk.write(&format!("{folder}/examples/jsm/loaders/GLTFLoader.js"), "import 'three';");
}

#[test]
fn analyze_prints_each_clip_and_the_gait_table() {
    let out = Desk::with(&[MOVES]).run("analyze moves.fbx --max-rate 1,2x", 0).out;
    let words: Vec<_> = out.split_whitespace().collect();
    for row in
        ["Walk 1.00 s 1.30 m/s forward 1.30 m 2", "yes 0.60-1.10 s -", "1.56-2.10 m/s (no clip) 2.10-4.20 m/s Run"]
    {
        assert!(words.join(" ").contains(row), "no {row:?} in\n{out}");
    }
}

#[test]
fn analyze_on_a_small_body_gives_its_speeds() {
    let desk = Desk::with(&[MOVES, TODDLER]);
    let own = desk.json("analyze moves.fbx toddler.glb", 0);
    assert!((figure(&own, "walking_man", "ground_speed") - 0.5).abs() < 0.01 && warns(&own, "rigs-differ"));
    for flags in ["", "--as-pack"] {
        let on = desk.json(&format!("analyze moves.fbx --on toddler.glb {flags}"), 0);
        let share = |key| figure(&on, "Walk", key) / figure(&own, "Walk", key);
        assert!((share("ground_speed") / share("hips_height") - 1.0).abs() < 0.15, "{on}");
        assert_eq!(on["clips"].as_array().unwrap().len(), 6);
        assert_eq!(on["gait_tables"][0]["gaits"][1]["clip"], "Run");
    }
}

#[test]
fn a_manifest_is_measured_and_previewed_as_it_edits_its_clips() {
    let desk = Desk::with(&[MOVES, TODDLER]);
    desk.write(
        "set.yaml",
        "version: 1\nclips:\n- {file: moves.fbx, clip: Run, name: dash, in_place: true}\n- file: toddler.glb\n",
    );
    let report = desk.json("analyze set.yaml", 0);
    assert!(
        (figure(&report, "dash", "ground_speed") - 3.5).abs() < 0.05 && figure(&report, "dash", "travel_speed") == 0.0
    );
    assert!(desk.run("analyze set.yaml", 0).out.contains(" to 0.9"));
    assert_eq!(
        desk.json("preview toddler.glb --clips set.yaml --cdn -o a.html", 0)["clips"],
        json!(["dash", "walking_man"])
    );
}

#[test]
fn a_model_with_no_clip_does_not_stop_analyze() {
    let desk = Desk::with(&[MOVES]);
    desk.write("still.yaml", "version: 1\nclips: [");
    desk.run("analyze moves.fbx still.yaml", 2);
    desk.run("convert moves.fbx -o moves.gltf", 0);
    let mut document: Value = serde_json::from_str(&desk.text("moves.gltf")).unwrap();
    document.as_object_mut().unwrap().remove("animations");
    desk.write("moves.gltf", document.to_string());
    let out = desk.run("analyze moves.gltf moves.fbx", 0).out;
    assert!(out.contains("no clips") && out.contains("Walk"), "{out}");
}

#[test]
fn analyze_refuses_rates_that_make_no_band() {
    let desk = Desk::with(&[MOVES]);
    assert!(desk.run("analyze moves.fbx --min-rate 2", 2).err.contains("--max-rate"));
    assert!(desk.run("analyze moves.fbx --min-rate 0", 2).err.contains("no play rate"));
}

#[test]
fn preview_writes_the_same_page_twice_and_says_that_it_needs_the_network() {
    let desk = Desk::with(&[MOVES, TODDLER]);
    let report = desk.json("preview toddler.glb --clips moves.fbx --cdn -o a.html", 0);
    desk.run("preview toddler.glb --clips moves.fbx --cdn -o b.html", 0);
    assert!(warns(&report, "needs-network") && report["three"].is_null());
    assert_eq!(report["clips"], json!(["Idle", "Walk", "Run", "Jump", "Slide", "Wave"]));
    assert!(desk.read("a.html") == desk.read("b.html"));
    assert_eq!(page_data(&desk.text("a.html"))["characters"][0]["chips"].as_array().unwrap().len(), 21);
}

#[test]
fn preview_puts_a_nearby_or_named_three_in_the_page() {
    let desk = Desk::with(&[TODDLER]);
    install_three(&desk, "game/node_modules/three", "0.188.0");
    install_three(&desk, "other", "0.170.0");
    for flags in ["-o game/art/page.html", "--three game -o game/art/page.html"] {
        let report = desk.json(&format!("preview toddler.glb {flags}"), 0);
        let html = desk.text("game/art/page.html");
        assert!(html.contains("three/build/three.core.js") && !html.contains("https://"));
        assert!(!warns(&report, "needs-network") && !warns(&report, "out-of-range"));
    }
    assert!(warns(&desk.json("preview toddler.glb --three other -o page.html", 0), "out-of-range"));
}

#[test]
fn preview_refuses_a_three_that_is_absent_old_or_incomplete() {
    let desk = Desk::with(&[TODDLER]);
    install_three(&desk, "old", "0.120.0");
    install_three(&desk, "cut", "0.188.0");
    std::fs::remove_file(desk.path("cut/build/three.core.js")).unwrap();
    for (folder, cause) in [("none", "is not in this folder"), ("old", "0.120.0"), ("cut", "three.core.js")] {
        let err = desk.run(&format!("preview toddler.glb --three {folder} -o page.html"), 2).err;
        assert!(err.contains(cause) && err.contains("npm install"), "{err}");
    }
    assert!(!desk.path("page.html").exists());
}

#[test]
fn preview_shows_a_red_slot_and_keeps_its_name_as_text() {
    let desk = Desk::with(&["characters/scout.fbx"]);
    desk.run("auto scout.fbx", 0);
    desk.write(
        "scout.avatar.yaml",
        desk.text("scout.avatar.yaml").replace("mixamorig:Neck", "'</script><b>{{files}}'"),
    );
    assert!(desk.run("preview scout.avatar.yaml --cdn -o page.html", 1).err.contains("Neck"));
    let html = desk.text("page.html");
    let scout = &page_data(&html)["characters"][0];
    assert_eq!((&scout["converted"], &scout["chips"][3]["bone"]), (&json!(false), &json!("</script><b>{{files}}")));
    assert!(scout["bones"].as_array().unwrap().iter().any(|bone| bone["name"] == "mixamorig:Neck"));
    assert!(!html.contains("<b>"));
}

#[test]
fn preview_says_why_a_prop_plays_nothing() {
    let desk = Desk::with(&["props/mug.glb"]);
    assert!(warns(&desk.json("preview mug.glb --cdn -o page.html", 1), "not-humanoid"));
    assert_eq!(page_data(&desk.text("page.html"))["characters"][0]["converted"], false);
}

#[test]
fn gaits_of_one_name_are_told_apart_by_their_files() {
    let out = Desk::with(&[MOVES, "characters/knight.glb"]).run("analyze moves.fbx knight.glb", 0).out;
    assert!(out.contains("Walk (moves.fbx)") && out.contains("Walk (knight.glb)") && !out.contains("Run ("), "{out}");
}

#[test]
fn long_toes_that_dig_in_do_not_set_the_speed() {
    let desk = Desk::with(&["poses.yaml", "cast.yaml"]);
    desk.run("figure cast.yaml -o cast", 0);
    let report = desk.json("analyze poses.yaml --on cast/age-03.glb --as-pack --no-contact", 0);
    // While they are flat, its feet go back at 0.32 to 0.34 m/s, and at 0.5 as the toes roll under the floor.
    assert!((figure(&report, "walk", "ground_speed") - 0.33).abs() < 0.015);
}
