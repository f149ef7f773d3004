//! What each command says of arms in the body and bodies in the floor, and `player`.

use super::Desk;
use serde_json::json;

fn desk() -> Desk {
    let desk = Desk::with(&["tumbles.yaml", "characters/toddler.glb"]);
    desk.write(
        "roll.yaml",
        "version: 1\nclips:\n  - {file: tumbles.yaml, clip: roll, slide: [0.6, 1.2], jump: false}\n",
    );
    desk
}

#[test]
fn retarget_analyze_and_batch_give_the_same_figures_and_no_contact_gives_none() {
    let desk = desk();
    let left = &desk.json("retarget roll.yaml --to toddler.glb -o a.glb", 0)["clips"][0]["penetration"];
    assert!(left["sunk"].as_f64().unwrap() < 0.02 && left["buried"].as_f64().unwrap() < 0.02, "{left}");
    let found = &desk.json("analyze roll.yaml --on toddler.glb", 0)["clips"][0];
    assert_eq!((&found["penetration"], &found["slide"]["start"], &found["jump"]), (left, &json!(0.6), &json!(null)));
    assert_eq!(&desk.json("batch toddler.glb --clips roll.yaml -o set", 0)["models"][0]["penetration"]["roll"], left);

    let plain = desk.json("batch toddler.glb --clips roll.yaml -o set --no-contact", 0);
    assert_eq!((&plain["converted"], &plain["models"][0]["penetration"]), (&json!(["toddler"]), &json!({})));
    let table = desk.run("analyze set/toddler.rig.glb", 0).out;
    assert!(table.contains("buried") && table.contains("sunk"), "{table}");
    assert!(
        desk.json("retarget roll.yaml --to toddler.glb -o b.glb --no-contact", 0)["clips"][0]["penetration"].is_null()
    );
}

#[test]
fn a_sheet_draws_a_clip_baked_as_a_pack_and_with_no_contact() {
    let desk = desk();
    let pictures = ["", "--as-pack", "--no-contact"].map(|flag| {
        desk.run(&format!("sheet toddler.glb --clips roll.yaml --times 0.7 --views side --size 64 -o a.png {flag}"), 0);
        desk.read("a.png")
    });
    assert!(pictures[0] != pictures[1] && pictures[1] != pictures[2] && pictures[0] != pictures[2]);
}

#[test]
fn a_window_that_is_no_stretch_of_its_clip_names_its_line() {
    let desk = desk();
    for (window, why) in [("[1, 9]", "lasts 1.80 s"), ("[1, 0.5]", "expected a window"), ("true", "expected a window")]
    {
        desk.write("bad.yaml", format!("version: 1\nclips:\n  - {{file: tumbles.yaml, clip: roll, jump: {window}}}\n"));
        let error = desk.run("pack bad.yaml -o a.glb", 2).err;
        assert!(error.contains("bad.yaml:3") && error.contains(why), "{error}");
    }
}

#[test]
fn player_writes_every_module_that_it_imports_and_keeps_an_edit() {
    let desk = desk();
    let files = desk.json("player -o game/lib", 0)["files"].as_array().unwrap().clone();
    let all: String = files.iter().map(|file| desk.text(file.as_str().unwrap())).collect();
    let imports: Vec<_> = all.split("from './").skip(1).filter_map(|rest| rest.split('\'').next()).collect();
    assert!(imports.len() >= files.len() && imports.iter().all(|file| desk.path("game/lib").join(file).is_file()));
    desk.run("player -o game/lib", 0);
    desk.write("game/lib/moves.js", "// mine");
    assert!(
        desk.run("player -o game/lib", 2).err.contains("--overwrite") && desk.text("game/lib/moves.js") == "// mine"
    );
    desk.run("player -o game/lib --overwrite", 0);
    assert!(desk.text("game/lib/moves.js").contains("nextCue"));
    assert!(desk.run("player -o game/lib/moves.js", 2).err.contains("this is a file"));
}
