//! Changing an avatar's text.

use crate::avatar::{Avatar, Rest, Size, Slot, rewritten, with_bone};
use crate::scene::Axis;
use glam::DVec3;

const TEXT: &str = "# mine\nslots:\n    hips: 'a #1' # checked\n    Head:   # weak guess: small\nrig: x\n";

fn edit(text: &str, change: impl FnOnce(&mut Avatar)) -> String {
    let mut wanted = Avatar::from_text(text).unwrap();
    change(&mut wanted);
    rewritten(text, &wanted).unwrap()
}

#[test]
fn one_line_changes_and_a_persons_comment_stays() {
    let edit = |slot, bone| with_bone(TEXT, slot, bone).unwrap();
    assert_eq!(edit(Slot::Hips, Some("b: c")), TEXT.replace("'a #1'", "\"b: c\""));
    assert_eq!(edit(Slot::Hips, None), TEXT.replace(" 'a #1'", ""));
    assert_eq!(edit(Slot::Head, Some("skull")), TEXT.replace("  # weak guess: small", "skull"));
    assert_eq!(edit(Slot::Jaw, Some("chin")), TEXT.replace("rig:", "    Jaw: chin\nrig:"));
}

#[test]
fn a_comment_that_starts_as_one_of_rigmaps_stays() {
    for (comment, kept) in [
        ("# unset on purpose", " # unset on purpose"),
        ("# perhaps ask Ann", " # perhaps ask Ann"),
        ("# weak guess: small # ask Ann", " # ask Ann"),
        ("# perhaps [1, 2, 3] is better", " # perhaps [1, 2, 3] is better"),
        ("# perhaps skull", ""),
    ] {
        let edited = with_bone(&format!("slots:\n  Head: {comment}\n"), Slot::Head, Some("skull")).unwrap();
        assert_eq!(edited, format!("slots:\n  Head: skull{kept}\n"));
    }
}

#[test]
fn a_section_between_braces_gets_a_line_for_each_slot() {
    let edited = with_bone("slots: {Hips: a, Head: b} # few", Slot::Head, Some("c")).unwrap();
    assert_eq!(edited, "slots: # few\n  Hips: a\n  Head: c\n");
    let edited = with_bone("slots: {\n  Hips: a, # low\n  Head: b # high\n}", Slot::Head, Some("c")).unwrap();
    assert_eq!(edited, "slots:\n  Hips: a # low\n  Head: c # high\n");
    let error = with_bone("{slots: {Hips: a, Head: b}, rig: x}", Slot::Head, Some("c")).unwrap_err();
    assert!(error.next_step().unwrap().contains("a line of its own"), "{error}");
}

#[test]
fn new_keys_take_their_usual_places_and_leave_no_trace() {
    let text = "scale: auto     # found 1\nup: auto\nslots:\n\tHips: a\n\t# Jaw: b\n# the end\n";
    let edited = edit(text, |avatar| {
        (avatar.size, avatar.up, avatar.is_reviewed) = (Size::HeightMetres(1.2), Some(Axis::PosZ), true);
        avatar.exclude.push("Axe".into());
        avatar.offsets[Slot::Head] = Some(DVec3::new(0.0, 0.0, 12.5));
    });
    let lines: Vec<_> = edited.lines().map(|line| line.split(" #").next().unwrap().trim_end()).collect();
    let top = ["scale: auto", "height: 1.2", "up: +Z", "reviewed: true", "exclude: [Axe]"];
    assert_eq!(
        lines,
        [&top[..], &["slots:", "\tHips: a", "\t# Jaw: b", "offsets:", "\tHead: [0, 0, 12.5]", "# the end"]].concat()
    );
    assert_eq!(edit(&edited, |avatar| *avatar = Avatar::from_text(text).unwrap()), text);
    let scaled = edit(text, |avatar| avatar.size = Size::MetresPerUnit(0.01));
    assert_eq!(scaled, text.replace("auto     #", "0.01     #"));
}

#[test]
fn a_list_with_a_line_for_each_item_keeps_its_other_lines() {
    let text = "exclude:\n- Axe   # too large\n- 'Hat' # ugly\nslots: {Hips: a}\n";
    let edited = edit(text, |avatar| avatar.exclude = vec!["Hat".into(), "*cape".into()]);
    assert_eq!(edited, "exclude:\n# too large\n- 'Hat' # ugly\n- \"*cape\"\nslots: {Hips: a}\n");
}

#[test]
fn a_value_that_no_avatar_may_have_is_refused_for_that() {
    let wanted = Avatar { size: Size::HeightMetres(170.0), ..Avatar::from_text(TEXT).unwrap() };
    assert_eq!(rewritten(TEXT, &wanted).unwrap_err().cause(), "height: 170 is out of range");
}

/// [`rewritten`] reads its result back, so this is about its not refusing, and about the comments.
#[test]
fn any_run_of_edits_keeps_every_comment_in_any_layout() {
    let layouts = [
        "# c0\nscale: 2 # c1\nexclude: [a, # c2\n  \"b #\"] # c3\nslots: # c4\n  Hips: a\t# c5\n  # c6\n  Head:\n    b # c7\n",
        "---\n  Slots: {Hips: a, # c0\n    Head: b} # c1\n  extras: {} # c2\n  offsets: ~ # c3\n  height: 1 # c4\n... # c5",
        "offsets:\n\tHead: # c0\n\t- 1 # c1\n\t- 2\n\t- 3 # c2\n\n# c3\ninclude:\n\t- a # c4\nslots:\n\tjaw: 007 # c5\n",
        "```yaml\nslots:\n  Hips: a # c0\njoints: # c1\n  Head: [1, 2, 3] # c2\nreviewed: yes # c3\n```",
    ];
    let mut random = fastrand::Rng::with_seed(16);
    let comments = |text: &str| (0..8).filter(|number| text.contains(&format!("# c{number}"))).count();
    for layout in layouts.iter().cycle().take(40) {
        let mut text = layout.to_string();
        for _ in 0..12 {
            let slot = random.choice([Slot::Hips, Slot::Head, Slot::Jaw]).unwrap();
            let name = random.choice(["a", "b #", "- x: y", "null"]).unwrap().to_owned();
            let vector = random.bool().then(|| DVec3::splat(f64::from(random.i8(..))));
            let toggle = |list: &mut Vec<String>| match list.contains(&name) {
                true => list.retain(|other| *other != name),
                false => list.push(name.clone()),
            };
            text = edit(&text, |avatar| match random.u8(..8) {
                0 => avatar.slots[slot].bone = vector.map(|_| name.clone()),
                1 => avatar.offsets[slot] = vector,
                2 => avatar.joints[slot].at = vector,
                3 => toggle(&mut avatar.exclude),
                4 => toggle(&mut avatar.include),
                5 => avatar.size = [Size::Auto, Size::MetresPerUnit(0.5), Size::HeightMetres(2.0)][random.usize(..3)],
                6 => avatar.rest = [Rest::Auto, Rest::Bind, Rest::Nodes][random.usize(..3)],
                _ => avatar.is_reviewed ^= true,
            });
            assert_eq!(comments(&text), comments(layout), "{text}");
        }
    }
}
