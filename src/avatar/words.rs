//! What the words in a bone's name say, in any of the common spellings.

use super::{Side, Slot};

type Suggested = &'static [(Slot, f64)];

/// How strongly each phrase suggests each slot. Sided slots are given for the left.
const PHRASES: &[(&[&str], Suggested)] = &[
    (&["hips", "pelvis"], &[(Slot::Hips, 1.0)]),
    (&["hip"], &[(Slot::Hips, 1.0), (Slot::LeftUpperLeg, 0.5)]),
    (&["root", "cog", "body"], &[(Slot::Hips, 0.15)]),
    (&["waist"], &[(Slot::Spine, 0.8), (Slot::Hips, 0.4)]),
    (&["spine", "back"], &[(Slot::Spine, 1.0), (Slot::Chest, 0.8)]),
    (&["abdomen", "abdomenlower", "belly", "lowerback", "lowerspine", "spinelower"], &[(Slot::Spine, 0.95)]),
    (&["torso", "upperbody"], &[(Slot::Spine, 0.7), (Slot::Chest, 0.7), (Slot::Hips, 0.2)]),
    (&["chest", "ribcage", "thorax", "chestlower"], &[(Slot::Chest, 0.95), (Slot::Spine, 0.3)]),
    (&["upperchest", "chestupper", "upperspine", "spineupper", "upperback", "uppertorso"], &[(Slot::Chest, 1.0)]),
    (&["neck", "necklower", "lowerneck"], &[(Slot::Neck, 1.0)]),
    (&["head"], &[(Slot::Head, 1.0)]),
    (&["clavicle", "collar", "scapula"], &[(Slot::LeftShoulder, 1.0)]),
    (&["shoulder", "shldr"], &[(Slot::LeftShoulder, 0.9), (Slot::LeftUpperArm, 0.75)]),
    (&["upperarm", "armupper", "uparm", "armup", "bicep", "humerus"], &[(Slot::LeftUpperArm, 1.0)]),
    (&["arm"], &[(Slot::LeftUpperArm, 0.9), (Slot::LeftLowerArm, 0.5)]),
    (&["lowerarm", "armlower", "lowarm", "armlow", "forearm", "elbow"], &[(Slot::LeftLowerArm, 1.0)]),
    (&["hand", "wrist"], &[(Slot::LeftHand, 1.0)]),
    (&["palm"], &[(Slot::LeftHand, 0.5)]),
    (&["upperleg", "legupper", "upleg", "legup", "thigh", "femur"], &[(Slot::LeftUpperLeg, 1.0)]),
    (&["leg"], &[(Slot::LeftUpperLeg, 0.8), (Slot::LeftLowerLeg, 0.8)]),
    (&["lowerleg", "leglower", "lowleg", "leglow", "shin", "calf", "knee"], &[(Slot::LeftLowerLeg, 1.0)]),
    (&["ankle"], &[(Slot::LeftFoot, 1.0)]),
    (&["foot"], &[(Slot::LeftFoot, 1.0), (Slot::LeftToes, 0.3)]),
    (&["toe", "toes", "toebase", "toesbase", "ball", "football"], &[(Slot::LeftToes, 1.0)]),
    (&["eye"], &[(Slot::LeftEye, 1.0)]),
    (&["jaw", "jawroot", "lowerjaw", "jawlower"], &[(Slot::Jaw, 1.0)]),
];

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Part,
    Side(Side),
    Finger(usize),
    /// Marks a bone that only assists or ends the part that it is named after.
    Helper,
    /// Marks a bone in the palm.
    Palm,
    Noise,
}

fn word(text: &str) -> Option<Word> {
    Some(match text {
        "left" | "l" | "lf" | "lft" | "lt" | "gauche" | "izquierda" | "izquierdo" | "links" | "左" => {
            Word::Side(Side::Left)
        }
        "right" | "r" | "rt" | "rgt" | "droite" | "droit" | "derecha" | "derecho" | "rechts" | "右" => {
            Word::Side(Side::Right)
        }
        "thumb" => Word::Finger(0),
        "index" | "pointer" => Word::Finger(1),
        "middle" | "mid" => Word::Finger(2),
        "ring" => Word::Finger(3),
        "little" | "pinky" | "pinkie" => Word::Finger(4),
        "metacarpal" | "carpal" | "meta" => Word::Palm,
        "twist" | "roll" | "share" | "ik" | "fk" | "pole" | "target" | "ctrl" | "control" | "tweak" | "mch" | "end"
        | "nub" | "tip" | "top" | "slot" | "socket" | "dummy" | "helper" | "effector" => Word::Helper,
        "def" | "deform" | "bone" | "joint" | "jnt" | "bind" | "bn" | "bip" | "rig" | "mixamorig" | "finger"
        | "bend" | "proximal" | "intermediate" | "distal" => Word::Noise,
        "hips" | "hip" | "pelvis" | "root" | "cog" | "body" | "waist" | "spine" | "back" | "abdomen" | "belly"
        | "torso" | "chest" | "ribcage" | "thorax" | "neck" | "head" | "clavicle" | "collar" | "scapula"
        | "shoulder" | "shldr" | "upper" | "lower" | "up" | "low" | "fore" | "arm" | "bicep" | "humerus" | "elbow"
        | "hand" | "wrist" | "palm" | "leg" | "thigh" | "femur" | "shin" | "calf" | "knee" | "ankle" | "foot"
        | "toes" | "toe" | "base" | "ball" | "eye" | "jaw" => Word::Part,
        _ => return None,
    })
}

#[derive(Clone, Debug, Default)]
pub(super) struct Meaning {
    pub side: Option<Side>,
    /// 0 for the thumb, 4 for the little finger.
    pub finger: Option<usize>,
    pub is_helper: bool,
    /// A finger's bone in the palm, such as `index_metacarpal`.
    pub in_palm: bool,
    slots: Suggested,
    unknown_words: i32,
}

pub(super) fn read(tokens: &[String]) -> Meaning {
    let (mut meaning, mut phrase) = (Meaning::default(), String::new());
    for token in tokens.iter().filter(|token| !token.starts_with(char::is_numeric)) {
        let Some(words) = split(token, 4) else {
            meaning.unknown_words += i32::from(token.len() > 1);
            continue;
        };
        for (text, word) in words {
            match word {
                Word::Part => phrase.push_str(text),
                Word::Side(side) => meaning.side = Some(side),
                Word::Finger(finger) => meaning.finger = Some(finger),
                Word::Helper => meaning.is_helper = true,
                Word::Palm => meaning.in_palm = true,
                Word::Noise => {}
            }
        }
    }
    if meaning.finger.is_some() && matches!(phrase.as_str(), "" | "hand" | "base" | "palm") {
        meaning.in_palm |= matches!(phrase.as_str(), "base" | "palm");
    } else if meaning.finger.take().is_none() || phrase == "spine" {
        meaning.slots = PHRASES.iter().find(|entry| entry.0.contains(&phrase.as_str())).map_or(&[], |entry| entry.1);
    }
    meaning
}

/// Splits `upperarml` into at most `most` known words, with nothing left over.
fn split(token: &str, most: usize) -> Option<Vec<(&str, Word)>> {
    const LONGEST_WORD: usize = 12;
    if token.is_empty() || most == 0 {
        return token.is_empty().then(Vec::new);
    }
    (1..=token.len().min(LONGEST_WORD)).rev().find_map(|end| {
        let (first, rest) = token.split_at_checked(end)?;
        let word = word(first)?;
        Some([vec![(first, word)], split(rest, most - 1)?].concat())
    })
}

impl Meaning {
    /// Whether every word of the name is known.
    pub fn is_plain(&self) -> bool {
        self.unknown_words == 0
    }

    pub fn says_something(&self) -> bool {
        self.side.is_some() || self.finger.is_some() || !self.slots.is_empty()
    }

    /// From 0 to 1: how well the name fits the slot.
    pub fn fit(&self, slot: Slot) -> f64 {
        let left = if slot.side() == Some(Side::Right) { slot.mirrored() } else { slot };
        let strength = self.slots.iter().find(|entry| entry.0 == left && self.side == slot.side());
        strength
            .map_or(0.0, |entry| entry.1 * 0.75_f64.powi(self.unknown_words) * if self.is_helper { 0.25 } else { 1.0 })
    }
}

#[cfg(test)]
mod tests {
    use super::super::names::tokenize;
    use super::*;

    #[test]
    fn the_common_spellings_name_the_left_upper_arm() {
        for name in ["UpperArm.L", "LeftArm", "Left_Arm", "leftarm", "upperarml", "arm_l", "LEFTARM", "lShldrBend"] {
            let meaning = read(&tokenize(name));
            assert!(meaning.fit(Slot::LeftUpperArm) >= 0.75, "{name}");
            assert_eq!(meaning.fit(Slot::RightUpperArm), 0.0, "{name}");
        }
    }

    #[test]
    fn look_alikes_name_nothing() {
        for name in ["Armor_L", "Armature", "LeftHandIndex1", "Headband", "L_MidToe1"] {
            assert!(Slot::core().iter().all(|&slot| read(&tokenize(name)).fit(slot) == 0.0), "{name}");
        }
    }
}
