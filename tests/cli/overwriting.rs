//! No command writes over an input or an edit, or fails to write in silence.

use crate::{Desk, toddlers};

#[test]
fn no_command_reaches_an_input_through_a_folder_that_is_yet_to_be_made() {
    let desk = toddlers(&["clips.glb", "picture.png", "page.html"]);
    desk.write("grips.yaml", "props: {sword: {mount: right_hand}}");
    let original = desk.read("toddler.glb");
    for (command, input) in [
        ("convert toddler.glb", "toddler.glb"),
        ("convert toddler.glb --keep-skeleton", "toddler.glb"),
        ("retarget clips.glb --to toddler.glb", "toddler.glb"),
        ("retarget clips.glb --to toddler.glb", "clips.glb"),
        ("pack clips.glb", "clips.glb"),
        ("grip toddler.glb --grips grips.yaml --sockets", "toddler.glb"),
        ("sheet picture.png", "picture.png"),
        ("preview page.html --cdn", "page.html"),
    ] {
        let refusal = desk.run(&format!("{command} -o build/deep/../../{input}"), 2).err;
        assert!(refusal.contains("would replace an input"), "{command}: {refusal}");
        assert!(desk.read(input) == original && !desk.path("build").exists(), "{command}");
    }
}

#[test]
fn an_edited_avatar_is_found_through_a_folder_that_is_yet_to_be_made() {
    for command in ["auto", "batch"] {
        let desk = toddlers(&[]);
        desk.run(&format!("{command} toddler.glb -o out"), 0);
        desk.edit("out/toddler.avatar.yaml", "scale: auto", "height: 1.25");
        let edited = desk.read("out/toddler.avatar.yaml");
        desk.run(&format!("{command} toddler.glb -o build/../out"), 0);
        assert_eq!(desk.read("out/toddler.avatar.yaml"), edited);
        assert!((desk.json("check out/toddler.rig.glb", 0)["height"].as_f64().unwrap() - 1.25).abs() < 0.01);
    }
}

#[cfg(unix)]
#[test]
fn a_batch_writes_through_no_link_onto_any_of_its_inputs() {
    for output in ["a.rig.glb", "b.rig.glb", "report.json", "sheet.png"] {
        let desk = toddlers(&["in/a.glb", "in/b.glb", "out/keep.txt"]);
        std::os::unix::fs::symlink("../in/b.glb", desk.path(&format!("out/{output}"))).unwrap();
        let done = desk.command().args(["batch", "in", "-o", "out", "--sheet"]).output().unwrap();
        assert_eq!(desk.read("in/b.glb"), desk.read("toddler.glb"), "{output}");
        assert!(!done.status.success(), "{output}");
    }
}

#[test]
fn a_batch_spares_an_input_that_is_named_like_an_output() {
    for inputs in ["in", "in/hero.glb in/hero.rig.glb"] {
        let desk = toddlers(&["in/hero.glb", "in/hero.rig.glb"]);
        let done = desk.command().arg("batch").args(inputs.split(' ')).args(["-o", "in"]).output().unwrap();
        assert_eq!(desk.read("in/hero.rig.glb"), desk.read("toddler.glb"), "{inputs}");
        assert!(String::from_utf8([done.stdout, done.stderr].concat()).unwrap().contains("hero.rig.glb"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_to_standard_output_is_an_error() {
    let desk = toddlers(&[]);
    for line in ["check toddler.glb", "inspect toddler.glb --json", "analyze toddler.glb", "completions bash", "--help"]
    {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let done = desk.command().args(line.split(' ')).stdout(full).output().unwrap();
        assert_eq!(done.status.code(), Some(2), "{line}");
        assert!(String::from_utf8(done.stderr).unwrap().contains("standard output"), "{line}");
    }
}

/// The limit on a file's size kills the run in the middle of its write.
#[cfg(target_os = "linux")]
#[test]
fn a_run_that_is_killed_while_it_writes_leaves_nothing_for_ever() {
    let desk = Desk::with(&["characters/toddler.glb"]);
    let mut limited = std::process::Command::new("sh");
    limited.args([
        "-c",
        "ulimit -c 0; ulimit -f 8; exec \"$0\" convert toddler.glb -o out/a.glb",
        env!("CARGO_BIN_EXE_rigmap"),
    ]);
    assert!(!limited.current_dir(desk.path("")).output().unwrap().status.success());
    desk.run("convert toddler.glb -o out/b.glb", 0);
    assert_eq!(std::fs::read_dir(desk.path("out")).unwrap().count(), 1);
}

#[test]
fn a_batch_spares_a_named_output_of_another_model_and_takes_its_own() {
    let desk = Desk::with(&["characters/toddler.glb", "characters/knight.glb"]);
    desk.run("auto toddler.glb", 0);
    desk.run("batch toddler.glb toddler.rig.glb -o .", 0);
    desk.run("convert knight.glb -o toddler.rig.glb", 0);
    let knight = desk.read("toddler.rig.glb");
    desk.run("batch toddler.glb toddler.rig.glb -o .", 1);
    assert!(desk.read("toddler.rig.glb") == knight);
}

#[test]
fn a_batch_spares_the_reference_of_another_models_avatar() {
    let desk = toddlers(&["toddler.rig.glb"]);
    desk.run("extract toddler.glb --keep-skeleton --rename walk", 0);
    desk.run("auto walk.glb", 0);
    desk.write("walk.avatar.yaml", desk.text("walk.avatar.yaml") + "reference: toddler.rig.glb\n");
    desk.run("batch toddler.glb walk.glb -o .", 1);
    assert!(desk.read("toddler.rig.glb") == desk.read("toddler.glb"));
}
