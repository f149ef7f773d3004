//! Bone names with what exporters add taken off: namespaces, a prefix that all share, a counter that all end in.

use super::words::{self, Meaning};
use super::{Bones, Slot};
use crate::scene::NodeId;
use std::collections::HashMap;

/// The share of bones that must have a prefix or a counter for it to be the exporter's and not the bone's.
const SHARED: f64 = 0.6;

#[derive(Clone, Debug, Default)]
pub(super) struct Name {
    /// In lower case, with no namespace and no counter.
    pub plain: String,
    /// Letters and digits only: with the shared prefix, and without.
    pub keys: [String; 2],
    pub meaning: Meaning,
}

pub(super) fn without_namespace(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or_default()
}

/// One for each node of the scene; empty for a node that is no bone.
pub(super) fn read(bones: &Bones) -> Vec<Name> {
    let marked: Vec<_> = bones.ids().filter(|&id| bones.scene.node(id).is_bone).collect();
    let sample = if marked.is_empty() { bones.ids().collect() } else { marked };
    let local = |id: NodeId| without_namespace(bones.name(id));
    // Each trip through Sketchfab adds one.
    let stripped = |id: NodeId, times: usize| (0..times).try_fold(local(id), |name, _| without_counter(name));
    let is_shared = |&times: &usize| {
        sample.iter().filter(|&&id| stripped(id, times).is_some()).count() as f64 > 0.8 * sample.len() as f64
    };
    let counters = (1..=3).take_while(is_shared).count();
    let plain = |id: NodeId| stripped(id, counters).unwrap_or(local(id));
    let tokens: Vec<_> =
        bones.scene.ids().map(|id| if bones.usable[id.0] { tokenize(plain(id)) } else { Vec::new() }).collect();
    let prefix = shared_prefix(&sample.iter().map(|id| tokens[id.0].as_slice()).collect::<Vec<_>>());
    let name = |(id, tokens): (NodeId, &Vec<String>)| {
        let own = tokens.strip_prefix(prefix).unwrap_or(tokens);
        let mut meaning = words::read(own);
        // Blender's BVH export puts `__Name` before a bone that does not start at its parent's end.
        meaning.is_helper |= plain(id).starts_with("__");
        Name { plain: plain(id).to_lowercase(), keys: [tokens.concat(), own.concat()], meaning }
    };
    bones.scene.ids().zip(&tokens).map(name).collect()
}

/// Whether a node is plainly named as a hand, a foot or the head.
pub(super) fn is_end_of_body(name: &str) -> bool {
    let meaning = words::read(&tokenize(name));
    let ends = [Slot::Head, Slot::LeftHand, Slot::RightHand, Slot::LeftFoot, Slot::RightFoot];
    ends.into_iter().any(|slot| meaning.fit(slot) == 1.0)
}

fn without_counter(name: &str) -> Option<&str> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.strip_suffix(['_', '.']).filter(|_| stem.len() < name.len())
}

/// Lower-case words and numbers, split at punctuation and at each change of case.
pub(super) fn tokenize(name: &str) -> Vec<String> {
    let chars: Vec<_> = name.chars().collect();
    let mut tokens: Vec<String> = Vec::new();
    for (i, &c) in chars.iter().enumerate().filter(|c| c.1.is_alphanumeric()) {
        let before = i.checked_sub(1).map_or(' ', |i| chars[i]);
        let starts_word =
            c.is_uppercase() && (before.is_lowercase() || chars.get(i + 1).is_some_and(|c| c.is_lowercase()));
        match tokens.last_mut() {
            Some(token) if before.is_alphanumeric() && before.is_numeric() == c.is_numeric() && !starts_word => {
                token.extend(c.to_lowercase())
            }
            _ => tokens.push(c.to_lowercase().collect()),
        }
    }
    tokens
}

/// Whole tokens only, so that `rig` is never taken off `RightArm`.
fn shared_prefix<'a>(names: &[&'a [String]]) -> &'a [String] {
    let mut prefix: &[String] = &[];
    loop {
        let mut counts: HashMap<&[String], usize> = HashMap::new();
        for name in names.iter().filter(|name| name.len() > prefix.len() + 1 && name.starts_with(prefix)) {
            *counts.entry(&name[..=prefix.len()]).or_default() += 1;
        }
        match counts.into_iter().find(|&(_, count)| count as f64 > SHARED * names.len() as f64) {
            Some((longer, _)) if !words::read(longer).says_something() => prefix = longer,
            _ => return prefix,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_at_case_digits_and_punctuation() {
        assert_eq!(tokenize("mixamorig1LeftUpLeg"), ["mixamorig", "1", "left", "up", "leg"]);
        assert_eq!(tokenize("DEF-upper_arm.L.001"), ["def", "upper", "arm", "l", "001"]);
        assert_eq!(tokenize("LHipJoint"), ["l", "hip", "joint"]);
    }

    #[test]
    fn a_prefix_is_taken_off_in_whole_tokens_only() {
        let names = ["rig_Hips", "rig_Spine", "rigLeftArm", "RightArm"].map(tokenize);
        let prefix = shared_prefix(&names.each_ref().map(Vec::as_slice));
        assert_eq!(prefix, ["rig"]);
        assert!(!names[3].starts_with(prefix));
    }
}
