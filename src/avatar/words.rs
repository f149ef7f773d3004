//! What the words in a bone's name say, in any of the common spellings.

use super::languages::in_english;
use super::{Side, Slot};

type Suggested = &'static [(Slot, f64)];

/// How strongly each phrase suggests each slot. Sided slots are given for the left.
const PHRASES: &[(&str, Suggested)] = &[
    ("hips pelvis lowertorso lowerbody", &[(Slot::Hips, 1.0)]),
    ("hip", &[(Slot::Hips, 1.0), (Slot::LeftUpperLeg, 0.5)]),
    ("root cog", &[(Slot::Hips, 0.15)]),
    ("body", &[(Slot::Hips, 0.15), (Slot::Spine, 0.15)]),
    ("hub", &[(Slot::Hips, 0.4), (Slot::Chest, 0.6), (Slot::Head, 0.4)]),
    ("waist", &[(Slot::Spine, 0.8), (Slot::Hips, 0.4)]),
    ("spine back", &[(Slot::Spine, 1.0), (Slot::Chest, 0.8)]),
    ("abdomen abdomenlower belly stomach lowerback lowerspine spinelower spinelow", &[(Slot::Spine, 0.95)]),
    ("torso upperbody", &[(Slot::Spine, 0.7), (Slot::Chest, 0.7), (Slot::Hips, 0.2)]),
    ("chest ribcage ribs thorax chestlower", &[(Slot::Chest, 0.95), (Slot::Spine, 0.3)]),
    ("upperchest chestupper upperspine spineupper upperback uppertorso", &[(Slot::Chest, 1.0)]),
    ("neck necklower lowerneck", &[(Slot::Neck, 1.0)]),
    ("head", &[(Slot::Head, 1.0)]),
    ("skull", &[(Slot::Head, 0.7)]),
    ("clavicle clav collar scapula", &[(Slot::LeftShoulder, 1.0)]),
    ("pec", &[(Slot::LeftShoulder, 0.5)]),
    ("shoulder shldr", &[(Slot::LeftShoulder, 0.9), (Slot::LeftUpperArm, 0.75)]),
    ("upperarm armupper uparm armup bicep humerus", &[(Slot::LeftUpperArm, 1.0)]),
    ("arm", &[(Slot::LeftUpperArm, 0.9), (Slot::LeftLowerArm, 0.6)]),
    ("lowerarm armlower lowarm armlow loarm forearm elbow", &[(Slot::LeftLowerArm, 1.0)]),
    ("hand wrist", &[(Slot::LeftHand, 1.0)]),
    ("palm fist", &[(Slot::LeftHand, 0.6)]),
    ("upperleg legupper upleg legup thigh femur", &[(Slot::LeftUpperLeg, 1.0)]),
    ("leg", &[(Slot::LeftUpperLeg, 0.8), (Slot::LeftLowerLeg, 0.8)]),
    ("lowerleg leglower lowleg leglow loleg shin calf knee tibia", &[(Slot::LeftLowerLeg, 1.0)]),
    ("ankle", &[(Slot::LeftFoot, 1.0)]),
    ("foot feet", &[(Slot::LeftFoot, 1.0), (Slot::LeftToes, 0.3)]),
    ("toe toes toebase toesbase", &[(Slot::LeftToes, 1.0)]),
    ("ball football", &[(Slot::LeftToes, 1.0), (Slot::LeftFoot, 0.3)]),
    ("eye", &[(Slot::LeftEye, 1.0)]),
    ("jaw jawroot lowerjaw jawlower", &[(Slot::Jaw, 1.0)]),
];

/// What a name's fit is multiplied by: for each word that is not known, for a helper, and for a phrase known in part.
const UNKNOWN_WORD: f64 = 0.75;
const HELPER: f64 = 0.25;
const PART_OF_A_PHRASE: f64 = 0.75;

/// A part that fills no slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Appendage {
    /// A wing, a fin, a tentacle, or one of more than two legs.
    AnimalLimb,
    Tail,
    /// An antenna, a horn or an ear.
    Feeler,
    /// A nose, a mouth or a breast, which shows where the front is.
    Front,
    /// Clothes and hair.
    Cloth,
    Prop,
}

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Part,
    Side(Side),
    Finger(usize),
    AnyFinger,
    /// Marks a bone that only assists the part that it is named after.
    Helper,
    /// Marks the end of a chain.
    End,
    /// Marks a bone in the palm.
    Palm,
    /// Says which pair of legs.
    Pair,
    Appendage(Appendage),
    Noise,
}

fn word(text: &str) -> Option<Word> {
    Some(match text {
        "left" | "l" | "lf" | "lft" | "lt" => Word::Side(Side::Left),
        "right" | "r" | "rt" | "rgt" => Word::Side(Side::Right),
        "thumb" => Word::Finger(0),
        "index" | "pointer" => Word::Finger(1),
        "middle" => Word::Finger(2),
        "ring" => Word::Finger(3),
        "little" | "pinky" | "pinkie" => Word::Finger(4),
        "finger" | "fingers" | "digit" => Word::AnyFinger,
        "metacarpal" | "carpal" | "meta" => Word::Palm,
        "twist" | "roll" | "share" | "ik" | "fk" | "pole" | "target" | "ctrl" | "control" | "tweak" | "mch"
        | "slot" | "socket" | "dummy" | "helper" | "effector" | "attach" | "fix" | "corrective" | "pad" => Word::Helper,
        "end" | "nub" | "tip" | "top" | "leaf" => Word::End,
        "front" | "hind" | "rear" => Word::Pair,
        "wing" | "fin" | "flipper" | "feather" | "tentacle" => Word::Appendage(Appendage::AnimalLimb),
        "tail" => Word::Appendage(Appendage::Tail),
        "antenna" | "antennae" | "horn" | "ear" => Word::Appendage(Appendage::Feeler),
        "nose" | "mouth" | "tongue" | "chin" | "breast" | "bust" => Word::Appendage(Appendage::Front),
        "skirt" | "cape" | "cloak" | "coat" | "dress" | "robe" | "cloth" | "loincloth" | "sleeve" | "scarf"
        | "belt" | "hair" | "ponytail" | "braid" | "hat" | "armor" | "armour" => Word::Appendage(Appendage::Cloth),
        "weapon" | "sword" | "shield" | "gun" | "rifle" | "pistol" | "axe" | "bow" | "spear" | "staff" | "knife"
        | "prop" | "item" => Word::Appendage(Appendage::Prop),
        "def" | "deform" | "bone" | "joint" | "jnt" | "bind" | "bn" | "bip" | "rig" | "mixamorig" | "bend" | "mid"
        | "stretch" | "skin" | "proximal" | "intermediate" | "medial" | "distal" => Word::Noise,
        "hips" | "hip" | "pelvis" | "root" | "cog" | "hub" | "body" | "waist" | "spine" | "back" | "abdomen"
        | "belly" | "stomach" | "torso" | "chest" | "ribcage" | "ribs" | "thorax" | "neck" | "head" | "skull"
        | "clavicle" | "clav" | "collar" | "scapula" | "pec" | "shoulder" | "shldr" | "upper" | "lower" | "up"
        | "low" | "lo" | "fore" | "arm" | "bicep" | "humerus" | "elbow" | "hand" | "wrist" | "palm" | "fist"
        | "leg" | "thigh" | "femur" | "shin" | "calf" | "knee" | "tibia" | "ankle" | "foot" | "feet" | "toes"
        | "toe" | "base" | "ball" | "eye" | "jaw" => Word::Part,
        _ => return None,
    })
}

#[derive(Clone, Debug, Default)]
pub(super) struct Meaning {
    pub side: Option<Side>,
    /// 0 for the thumb, 4 for the little finger.
    pub finger: Option<usize>,
    /// It is of some finger, which it may not name.
    pub is_finger: bool,
    /// It assists or ends the part that it is named after.
    pub is_helper: bool,
    pub is_end: bool,
    /// A finger's bone in the palm, such as `index_metacarpal`.
    pub in_palm: bool,
    /// `index1_base` is in the palm, but `PointerBase` is the first of three joints.
    pub says_base: bool,
    pub appendage: Option<Appendage>,
    slots: Suggested,
    /// Only a part of its phrase is known, as in `EyeBase`.
    pub is_in_part: bool,
    /// It has the word `mid`, which is a middle finger only in a hand that has no other.
    says_mid: bool,
    unknown_words: i32,
}

pub(super) fn read(tokens: &[String]) -> Meaning {
    let (mut meaning, mut parts, mut names_a_pair) = (Meaning::default(), Vec::new(), false);
    meaning.in_palm = tokens.windows(2).any(|pair| pair == ["in", "hand"]);
    for token in tokens.iter().filter(|token| !token.starts_with(char::is_numeric)).flat_map(|it| in_english(it)) {
        let Some(words) = split(token, 4) else {
            meaning.unknown_words += i32::from(token.len() > 1);
            continue;
        };
        for (text, word) in words {
            match word {
                Word::Part => parts.push(text),
                Word::Side(side) => meaning.side = Some(side),
                Word::Finger(finger) => (meaning.finger, meaning.is_finger) = (Some(finger), true),
                Word::AnyFinger => meaning.is_finger = true,
                Word::Helper => meaning.is_helper = true,
                Word::End => (meaning.is_helper, meaning.is_end) = (true, true),
                Word::Palm => meaning.in_palm = true,
                Word::Pair => names_a_pair = true,
                Word::Appendage(kind) => meaning.appendage = Some(kind),
                Word::Noise => meaning.says_mid |= text == "mid",
            }
        }
    }
    let has = |words: &[&str]| parts.iter().any(|part| words.contains(part));
    let is_of_a_leg = has(&["leg", "thigh", "shin", "ankle", "foot", "toe", "toes"]);
    if names_a_pair && has(&["leg", "thigh", "shin"]) || has(&["back", "fore"]) && has(&["leg"]) {
        meaning.appendage = Some(Appendage::AnimalLimb);
    }
    meaning.unknown_words += i32::from(names_a_pair);
    // `HandMid1` is a finger, and `MidLeg` is not the leg's start.
    meaning.is_finger |= meaning.says_mid && has(&["hand"]);
    meaning.unknown_words += i32::from(meaning.says_mid && is_of_a_leg);
    if meaning.says_mid && has(&["toe"]) {
        return meaning;
    }
    if meaning.is_finger && (is_of_a_leg || has(&["spine"])) {
        // CAT's `LegDigit11` is the toes, but `BigToe` and `IndexToe` are one toe each.
        parts = if is_of_a_leg && meaning.finger.is_none() {
            vec!["toes"]
        } else {
            Vec::from_iter(has(&["spine"]).then_some("spine"))
        };
        (meaning.finger, meaning.is_finger) = (None, false);
    } else if meaning.is_finger {
        (meaning.in_palm, meaning.says_base) = (meaning.in_palm || has(&["palm"]), has(&["base"]));
        return meaning;
    }
    // Character Creator and Tripo have no other neck than `NeckTwist01`.
    meaning.is_helper &= parts != ["neck"] || !tokens.iter().any(|token| token == "twist");
    if meaning.appendage.is_none_or(|kind| kind == Appendage::AnimalLimb) {
        (meaning.slots, meaning.is_in_part) = suggested(&parts, meaning.side.is_some());
    }
    meaning
}

/// The slots, and whether they come from a part of the phrase. The whole phrase decides, or else its last known words:
/// `ArmPalm` is a hand, and so is `HandBase`.
fn suggested(parts: &[&str], has_side: bool) -> (Suggested, bool) {
    let runs = (1..=parts.len().min(6)).rev().flat_map(|end| (0..end).map(move |start| &parts[start..end]));
    let known = |run: &[&str]| {
        let phrase = run.concat();
        let slots = PHRASES.iter().find(|entry| entry.0.split(' ').any(|known| known == phrase))?.1;

        slots.iter().any(|entry| entry.0.side().is_some() == has_side).then_some((slots, run.len() < parts.len()))
    };
    runs.into_iter().find_map(known).unwrap_or((&[], false))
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

    pub fn may_be_finger(&self) -> bool {
        self.is_finger || self.says_mid
    }

    pub fn says_something(&self) -> bool {
        self.side.is_some() || self.finger.is_some() || !self.slots.is_empty()
    }

    /// From 0 to 1: how well the name fits the slot.
    pub fn fit(&self, slot: Slot) -> f64 {
        let strength = self.slots.iter().find(|entry| entry.0 == slot.on_left() && self.side == slot.side());
        let whole = if self.is_in_part { PART_OF_A_PHRASE } else { 1.0 };
        let helper = if self.is_helper { HELPER } else { 1.0 };
        strength.map_or(0.0, |entry| entry.1 * whole * UNKNOWN_WORD.powi(self.unknown_words) * helper)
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
