//! Changing one slot in the text of an avatar file, and no other line.

use super::{Avatar, Slot};
use crate::yaml::{self, quote};
use crate::{Error, Result};
use std::path::Path;

/// How the comments start that `auto` writes about a slot's old value.
const OWN_NOTES: [&str; 3] = ["# weak guess", "# perhaps", "# unset"];

/// The text with this bone in the slot, or with none. A person's comment on the line stays.
pub(crate) fn with_bone(text: &str, slot: Slot, bone: Option<&str>) -> Result<String> {
    let read = |text: &str| Avatar::from_yaml(&yaml::parse(text)?, Path::new(""));
    let mut wanted = read(text)?;
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    let value = bone.map(|bone| format!(" {}", quote(bone))).unwrap_or_default();
    match (wanted.slots[slot].line, wanted.slots.iter().filter_map(|(_, entry)| entry.line).max()) {
        (Some(line), _) => lines[line - 1] = with_value(&lines[line - 1], &value),
        (None, Some(last)) => {
            let indent: String = lines[last - 1].chars().take_while(|c| c.is_whitespace()).collect();
            lines.insert(last, format!("{indent}{slot}:{value}"));
        }
        (None, None) => {}
    }
    let edited = lines.join("\n") + "\n";
    wanted.slots[slot].bone = bone.map(Into::into);
    let refusal = || {
        let error = Error::usage(format!("{slot} cannot be changed without touching other entries"));
        error.next("give each slot a line of its own, or edit the file by hand")
    };
    read(&edited).is_ok_and(|new| new.gives_the_same_as(&wanted)).then_some(edited).ok_or_else(refusal)
}

fn with_value(line: &str, value: &str) -> String {
    let key = line.split(':').next().unwrap_or(line);
    // A `#` inside quotes leaves them open.
    let mut comments = line.match_indices(" #").map(|(at, _)| at).filter(|&at| yaml::parse(&line[..at]).is_ok());
    match comments.next().map(|at| &line[at + 1..]).filter(|it| !OWN_NOTES.iter().any(|note| it.starts_with(note))) {
        Some(comment) => format!("{key}:{value} {comment}"),
        None => format!("{key}:{value}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "# mine\nslots:\n    hips: 'a #1' # checked\n    Head:   # weak guess: small\nrig: x\n";

    #[test]
    fn one_line_changes_and_a_persons_comment_stays() {
        let edit = |slot, bone| with_bone(TEXT, slot, bone).unwrap();
        assert_eq!(edit(Slot::Hips, Some("b: c")), TEXT.replace("'a #1'", "\"b: c\""));
        assert_eq!(edit(Slot::Hips, None), TEXT.replace(" 'a #1'", ""));
        assert_eq!(edit(Slot::Head, Some("skull")), TEXT.replace("  # weak guess: small", "skull"));
        assert_eq!(edit(Slot::Jaw, Some("chin")), TEXT.replace("rig:", "    Jaw: chin\nrig:"));
    }

    #[test]
    fn slots_that_share_a_line_are_left_alone() {
        let error = with_bone("slots: {Hips: a, Head: b}", Slot::Head, Some("c")).unwrap_err();
        assert!(error.next_step().unwrap().contains("a line of its own"));
    }
}
