//! Leaving parts out, and choosing among a character's own clips.

use super::Desk;

fn names(desk: &Desk, file: &str, list: &str) -> Vec<String> {
    let document = desk.document(file);
    let items = document[list].as_array().into_iter().flatten().filter(|it| list != "nodes" || it["mesh"].is_number());
    let mut names: Vec<_> = items.map(|item| item["name"].as_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

#[test]
fn a_new_avatar_keeps_the_choice_of_parts_for_every_command() {
    let desk = Desk::with(&["characters/knight.glb", "characters/moves.fbx"]);
    assert!(!desk.run("auto knight.glb --exclude helm* --exclude Armour", 0).err.contains("this run only"));
    assert!(desk.text("knight.avatar.yaml").contains("exclude: [\"helm*\", Armour]\n"));
    let first = desk.read("knight.rig.glb");
    desk.run("auto knight.glb", 0);
    assert!(first == desk.read("knight.rig.glb"));
    desk.run("retarget moves.fbx --clip Jump --mode pose --to knight.glb -o a.glb", 0);
    assert_eq!(names(&desk, "a.glb", "nodes"), ["Body", "Face"]);
    let found = desk.json("inspect knight.glb --include Armour", 0);
    assert_eq!([&found["left_out"][0]["name"], &found["left_out"][0]["reason"]], ["Helmet", "excluded"]);

    let avatar = desk.text("knight.avatar.yaml");
    assert!(desk.run("auto knight.glb --include Helmet", 0).err.contains("`include: [Helmet]`"));
    assert_eq!(names(&desk, "knight.rig.glb", "nodes"), ["Body", "Face", "Helmet"]);
    assert_eq!(desk.text("knight.avatar.yaml"), avatar);
    assert!(desk.run("convert knight.glb --exclude * -o none.glb", 2).err.contains("no part to draw"));
    assert!(!desk.path("none.glb").exists());
}

#[test]
fn own_clips_are_chosen_or_replaced() {
    let desk = Desk::with(&["characters/toddler.glb", "characters/moves.fbx"]);
    assert!(desk.run("auto moves.fbx --clip Jmup", 2).err.contains("did you mean \"Jump\"?"));
    assert!(!desk.path("moves.avatar.yaml").exists());
    desk.run("convert moves.fbx --clip jump --clip Run --skip R* -o jump.glb", 0);
    assert_eq!(names(&desk, "jump.glb", "animations"), ["Jump"]);
    for skeleton in ["", "--keep-skeleton"] {
        desk.run(&format!("retarget jump.glb --mode pose --to toddler.glb --replace-clips {skeleton} -o a.glb"), 0);
        assert_eq!(names(&desk, "a.glb", "animations"), ["Jump"]);
    }
}

#[test]
fn a_batch_notices_each_choice_and_warns_of_a_pattern_that_no_model_matches() {
    let desk = Desk::with(&["characters/knight.glb", "characters/toddler.glb"]);
    let run = |keys: &str, knights: &str| {
        desk.write("set.yaml", format!("output: out\n{keys}\nmodels:\n  toddler.glb:\n  knight.glb: {{{knights}}}\n"));
        let report = desk.json("batch set.yaml", 0);
        (report["converted"].as_array().unwrap().len(), report["models"].to_string().matches("is called").count())
    };
    assert_eq!(run("exclude: Helmet", ""), (2, 0));
    assert_eq!(run("exclude: Helmet", ""), (0, 0));
    assert_eq!(run("exclude: Helmet", "exclude: Armour, skip: '*'"), (1, 0));
    assert_eq!(names(&desk, "out/knight.rig.glb", "nodes"), ["Body", "Face"]);
    assert_eq!(["knight", "toddler"].map(|it| names(&desk, &format!("out/{it}.rig.glb"), "animations").len()), [0, 1]);
    assert_eq!(run("skip: Nothing", ""), (2, 2));
    assert_eq!(names(&desk, "out/knight.rig.glb", "nodes").len(), 4);
    assert_eq!(run("replace_clips: true", ""), (2, 0));
    assert!(names(&desk, "out/toddler.rig.glb", "animations").is_empty());
}
