//! The one verdict of `auto`, `check`, `inspect` and `batch`.

use super::toddlers;
use serde_json::json;

#[test]
fn every_command_gives_one_verdict_and_a_strict_batch_wants_a_weak_one_reviewed() {
    let desk = toddlers(&["in/sound.glb"]);
    let faulty = desk.changed("toddler.glb", |document| {
        let mesh = document["nodes"].as_array().unwrap().iter().find_map(|node| node.get("mesh")).cloned();
        let nodes = document["nodes"].as_array_mut().unwrap();
        nodes.push(json!({ "name": "Statue", "mesh": mesh }));
        let statue = nodes.len() - 1;
        document["scenes"][0]["nodes"].as_array_mut().unwrap().push(statue.into());
    });
    desk.write("in/faulty.glb", faulty);
    for (name, verdict) in [("sound", "green"), ("faulty", "weak")] {
        for command in ["check", "inspect", "auto -o out"] {
            let report = desk.json(&format!("{command} in/{name}.glb"), 0);
            let is_named =
                report["warnings"].as_array().unwrap().iter().any(|warning| warning["kind"] == "left-behind");
            assert_eq!((&report["verdict"], is_named), (&json!(verdict), verdict == "weak"), "{command}");
        }
    }
    let rows = |flags: &str, code| desk.json(&format!("batch in -o set {flags}"), code)["models"].clone();
    let lenient = rows("", 0);
    assert_eq!([&lenient[0]["verdict"], &lenient[1]["verdict"], &lenient[0]["status"]], ["weak", "green", "ok"]);
    let strict = rows("--strict", 1);
    assert_eq!([&strict[0]["status"], &strict[1]["status"]], ["needs-person", "ok"]);
    assert!(strict[0]["problems"][0]["message"].as_str().unwrap().contains("Statue"));
    assert!(strict[0]["problems"][0]["next_step"].as_str().unwrap().ends_with("faulty.avatar.yaml"));
    desk.edit("set/faulty.avatar.yaml", "slots:", "reviewed: true\nslots:");
    assert_eq!(rows("--strict", 0)[0]["verdict"], "green");
}
