//! The flags that make an output small.

use super::*;

#[test]
fn every_command_that_writes_a_character_takes_the_flags_and_says_what_they_cost() {
    let samples = ["characters/knight.glb", "characters/moves.fbx", "grips.yaml"];
    let desk = Desk::with(&samples);
    for prop in ["mug", "shield", "sword"].map(|name| format!("props/{name}.glb")) {
        desk.write(&prop, std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(&prop)).unwrap());
    }
    for (command, output) in [
        ("auto knight.glb -o out", "out/knight.rig.glb"),
        ("convert knight.glb --names mixamo -o a.glb", "a.glb"),
        ("convert knight.glb --keep-skeleton -o b.glb", "b.glb"),
        ("retarget moves.fbx --clip Run --mode pose --to knight.glb -o c.glb", "c.glb"),
        ("retarget moves.fbx --clip Run --mode pose --to knight.glb --keep-skeleton -o d.glb", "d.glb"),
        ("grip knight.glb --grips grips.yaml -o e.glb", "e.glb"),
    ] {
        let plain = desk.json(command, 0).get("optimized").is_none().then(|| desk.read(output).len());
        let cost = &desk.json(&format!("{command} --web --triangles 1500"), 0)["optimized"];
        assert!(cost["bytes_before"] == plain.unwrap() && cost["bytes_after"] == desk.read(output).len(), "{command}");
        assert!((1400..=1500).contains(&cost["triangles_after"].as_u64().unwrap()), "{command}: {cost}");
        assert!((0.1..60.0).contains(&cost["millimetres"].as_f64().unwrap()), "{command}: {cost}");
        assert_eq!(desk.document(output)["extensionsRequired"][0], "EXT_meshopt_compression");
    }
    assert_eq!(desk.json("check out/knight.rig.glb", 0)["verdict"], "green");
}

#[test]
fn a_wrong_number_is_refused_and_a_budget_that_is_too_low_still_gives_a_file() {
    let desk = toddlers(&[]);
    for (flags, cause) in [("--triangles 0", "above 0"), ("--texture-size 0", "above 0"), ("--tolerance 45", "0 to 10")]
    {
        assert!(
            desk.run(&format!("auto toddler.glb -o out {flags}"), 2).err.contains(cause) && !desk.path("out").exists()
        );
    }
    let printed = desk.run("auto toddler.glb -o out --triangles 5", 0);
    assert!(printed.err.contains("5 cannot hold its shape") && printed.out.contains(" triangles, within "));
    assert!(desk.path("out/toddler.rig.glb").exists());
}

#[test]
fn a_set_simplifies_only_where_it_says_so_and_converts_again_when_that_changes() {
    let desk = toddlers(&["in/ann.glb", "in/bo.glb"]);
    let run = |more: &str| {
        desk.write("set.yaml", format!("inputs: in\noutput: out\ntriangles: 900\n{more}"));
        let report = desk.json("batch set.yaml", 0);
        let is_within = |model: usize| report["models"][model]["triangles"].as_u64().unwrap() <= 900;
        ([0, 1].map(is_within), report["converted"].clone(), report["models"][0]["optimized"].is_object())
    };
    assert_eq!(run(""), ([false; 2], serde_json::json!(["ann", "bo"]), false));
    let one = "simplify: true\nmodels:\n  bo: {simplify: false}\n";
    assert_eq!(run(one), ([true, false], serde_json::json!(["ann"]), true));
    assert_eq!(run(one), ([true, false], serde_json::json!([]), true));
    assert_eq!(run("web: true").1, serde_json::json!(["ann", "bo"]));
    assert_eq!(desk.document("out/bo.rig.glb")["images"][0]["mimeType"], "image/webp");
    desk.write("set.yaml", "inputs: in\noutput: out\nsimplify: true\n");
    assert!(desk.json("batch set.yaml", 0)["models"][0]["warnings"].to_string().contains("without a budget"));
    desk.write("set.yaml", "inputs: in\noutput: out\ntexture_size: 0\n");
    assert!(desk.run("batch set.yaml", 2).err.contains("set.yaml:3"));
}

#[test]
fn a_web_pack_is_smaller_and_is_read_back_as_a_pack() {
    let desk = Desk::with(&["characters/moves.fbx"]);
    desk.run("pack moves.fbx -o plain.glb", 0);
    let packed = desk.json("pack moves.fbx --web -o web.glb", 0);
    assert!(
        packed["optimized"]["bytes_after"] == packed["bytes"]
            && desk.read("web.glb").len() < desk.read("plain.glb").len()
    );
    assert_eq!(packed["optimized"]["bytes_before"], desk.read("plain.glb").len());
    assert!(desk.run("pack moves.fbx --web --vrma -o vrm", 2).err.contains("cannot be compressed"));
    assert!(packed["clips"].as_array().unwrap().iter().all(|clip| clip["error"].as_f64().unwrap() <= 0.9));
    let speed = |file: &str| {
        desk.json(&format!("analyze {file}"), 0)["clips"]
            .as_array()
            .unwrap()
            .iter()
            .find(|clip| clip["name"] == "Run")
            .unwrap()["ground_speed"]
            .as_f64()
    };
    assert!((speed("web.glb").unwrap() / speed("plain.glb").unwrap() - 1.0).abs() < 0.02);
}

#[test]
fn inspect_names_a_material_that_ignores_lights_until_it_is_made_matte() {
    let desk = Desk::with(&["characters/scout.fbx"]);
    desk.run("convert scout.fbx -o scout.glb", 0);
    let shiny = desk.changed("scout.glb", |document| {
        let material = &mut document["materials"][0];
        material["emissiveTexture"] = material["pbrMetallicRoughness"]["baseColorTexture"].clone();
        material["emissiveFactor"] = vec![1; 3].into();
        material["pbrMetallicRoughness"]["metallicFactor"] = 1.into();
    });
    desk.write("shiny.glb", shiny);
    let said = desk.run("inspect shiny.glb", 0).out;
    assert!(said.contains("fully metallic, and glows with its own colour") && said.contains("--matte"), "{said}");
    desk.run("convert shiny.glb --matte -o matte.glb", 0);
    for lit in ["scout.fbx", "matte.glb"] {
        assert!(!desk.run(&format!("inspect {lit}"), 0).out.contains("--matte"));
    }
}
