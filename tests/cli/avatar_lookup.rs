//! Every command finds an edited avatar, and none applies it to another model.

use crate::{Desk, toddlers};

/// A mistake that stops any command which reads the avatar.
fn spoil(desk: &Desk, avatar: &str) {
    desk.edit(avatar, "Head: Head", "Head: NoSuchBone");
}

#[track_caller]
fn assert_all_read_it(desk: &Desk, model: &str) {
    desk.write("other.glb", desk.read("toddler.glb"));
    for line in [
        "auto MODEL -o out",
        "convert MODEL -o out/a.glb",
        "retarget MODEL --to other.glb -o out/a.glb",
        "retarget other.glb --to MODEL -o out/a.glb",
        "pack MODEL -o out/a.glb",
        "pack MODEL --vrma -o out",
        "extract MODEL -o out",
        "preview MODEL --cdn -o out/a.html",
        "batch other.glb --clips MODEL -o out",
    ] {
        let done = desk.command().args(line.replace("MODEL", model).split(' ')).output().unwrap();
        let said = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
        assert!(!done.status.success() && said.contains("NoSuchBone"), "{line}: {said}");
    }
}

#[test]
fn an_avatar_in_a_mirrored_subfolder_of_the_output_is_found() {
    let desk = toddlers(&["in/moves/walk.glb"]);
    desk.run("batch in -o out", 0);
    spoil(&desk, "out/moves/walk.avatar.yaml");
    assert_all_read_it(&desk, "in/moves/walk.glb");
}

#[test]
fn an_avatar_that_a_set_file_renamed_is_found() {
    let desk = toddlers(&["in/hero.glb"]);
    desk.write("set.yaml", "inputs: [in]\noutput: out\nmodels:\n  hero.glb: {name: age-03}\n");
    desk.run("batch set.yaml", 0);
    spoil(&desk, "out/age-03.avatar.yaml");
    assert_all_read_it(&desk, "in/hero.glb");
}

#[test]
fn an_avatar_whose_name_differs_only_in_case_is_found() {
    let desk = toddlers(&["in/hero.glb"]);
    desk.run("auto in/hero.glb", 0);
    std::fs::rename(desk.path("in/hero.avatar.yaml"), desk.path("in/Hero.Avatar.YAML")).unwrap();
    spoil(&desk, "in/Hero.Avatar.YAML");
    assert_all_read_it(&desk, "in/hero.glb");
}

#[test]
fn a_source_on_the_next_line_keeps_the_avatar_from_another_model() {
    for spelling in ["source:\n  ../a/hero.glb", "source: >-\n  ../a/hero.glb"] {
        let desk = toddlers(&["a/hero.glb", "b/hero.glb"]);
        desk.run("auto a/hero.glb -o out", 0);
        desk.edit("out/hero.avatar.yaml", "source: ../a/hero.glb", &format!("{spelling}\n#"));
        spoil(&desk, "out/hero.avatar.yaml");
        assert!(desk.run("convert b/hero.glb -o out/b.glb", 0).err.contains("belongs to another model"));
        assert_all_read_it(&desk, "a/hero.glb");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_name_that_is_not_utf8_finds_its_own_avatar() {
    use std::os::unix::ffi::OsStrExt;
    let desk = toddlers(&[]);
    let [model, avatar] = [&b"h\xe9ros.glb"[..], b"h\xe9ros.avatar.yaml"].map(std::ffi::OsStr::from_bytes);
    std::fs::copy(desk.path("toddler.glb"), desk.path("").join(model)).unwrap();
    for (file, said) in [(model, "wrote h"), (model, "used h"), (avatar, "used h")] {
        let done = desk.command().arg("auto").arg(file).output().unwrap();
        let printed = String::from_utf8(done.stdout).unwrap();
        assert!(done.status.success() && done.stderr.is_empty() && printed.contains(said), "{printed}");
    }
    let mut convert = desk.command();
    assert!(convert.args(["convert", "toddler.glb", "-o"]).arg(model).output().unwrap().status.success());
}

#[test]
fn a_variant_under_another_name_is_named_and_not_used() {
    let desk = toddlers(&[]);
    desk.run("auto toddler.glb", 0);
    std::fs::rename(desk.path("toddler.avatar.yaml"), desk.path("giant.avatar.yaml")).unwrap();
    spoil(&desk, "giant.avatar.yaml");
    assert!(desk.run("auto toddler.glb", 0).err.contains("giant.avatar.yaml is not used"));
    for line in ["convert toddler.glb -o a.glb", "batch toddler.glb -o .", "convert toddler.glb -o a.glb"] {
        assert!(!desk.run(line, 0).err.contains("giant"), "{line}");
    }
}

#[test]
fn a_batch_folder_is_known_without_its_hidden_folder() {
    let desk = toddlers(&["in/kids/hero.glb"]);
    desk.run("batch in -o out", 0);
    spoil(&desk, "out/kids/hero.avatar.yaml");
    std::fs::remove_dir_all(desk.path("out/.rigmap")).unwrap();
    assert_all_read_it(&desk, "in/kids/hero.glb");
}

#[cfg(unix)]
#[test]
fn a_link_to_a_model_finds_the_avatar_beside_the_model() {
    let desk = toddlers(&["in/hero.glb"]);
    desk.run("auto in/hero.glb", 0);
    spoil(&desk, "in/hero.avatar.yaml");
    std::os::unix::fs::symlink("in/hero.glb", desk.path("link.glb")).unwrap();
    assert_all_read_it(&desk, "link.glb");
}
