//! Whether a mapped body is a humanoid.

use super::super::words::Appendage;
use super::super::{BoneMap, Bones, Side, Slot};
use super::evidence::Evidence;
use super::pairs::Pair;
use super::posture::{MOST_LEAN_DEGREES, Posture, STOOPED_DEGREES, lean};
use super::proportions::Proportions;
use super::scores::likeness as score;
use crate::scene::NodeId;

pub(super) enum Likeness {
    Humanoid,
    /// With the reason.
    Doubtful(String),
    Other(String),
}

pub(super) fn judge(evidence: &Evidence, pairs: &[Pair], map: &BoneMap) -> Likeness {
    let (bones, naming) = (evidence.bones, evidence.naming);
    let limbs =
        |part: fn(Side) -> [Slot; 4]| Side::BOTH.into_iter().flat_map(part).filter_map(|slot| Some((slot, map[slot]?)));
    let is_animal = |bone: NodeId| naming.meaning(bone).appendage == Some(Appendage::AnimalLimb);
    let is_named = |part| limbs(part).filter(|&(slot, bone)| naming.says(slot, bone) && !is_animal(bone)).count() >= 2;
    let is_called_a_leg = |bone| Side::BOTH.iter().any(|side| naming.says(side.leg()[0], bone));
    let is_called_an_arm = |bone| Side::BOTH.iter().any(|side| naming.says(side.arm()[1], bone));
    let has_animal_names = limbs(Side::arm).filter(|arm| is_animal(arm.1) || is_called_a_leg(arm.1)).count() >= 2
        || limbs(Side::leg).filter(|leg| is_animal(leg.1) || is_called_an_arm(leg.1)).count() >= 2;
    let has_human_names = is_named(Side::arm) && is_named(Side::leg) && !has_animal_names;
    if let Some(why) = lacking(bones, map, has_human_names) {
        return Likeness::Other(why);
    }
    let Some(bound) = Posture::of(bones, map, &bones.bind_from_node) else { return Likeness::Humanoid };
    let lean = lean(bones, map, &bound, has_human_names);
    if lean > MOST_LEAN_DEGREES {
        return Likeness::Other(format!("its back leans by {lean:.0}°, so it does not stand upright on its legs"));
    }
    let proportions = Proportions::new(evidence, map, &bound);
    let mut cues = proportions.oddities(pairs);
    cues.push((score::ANIMAL_NAMES * f64::from(has_animal_names), "its limbs are named as an animal's"));
    cues.push((score::STOOPED * f64::from(lean > STOOPED_DEGREES), "its back leans far"));
    cues.retain(|cue| cue.0 > 0.0);
    cues.sort_by(|a, b| b.0.total_cmp(&a.0));
    let against = cues.iter().map(|cue| cue.0).sum::<f64>() + score::HUMAN_NAMES * f64::from(has_human_names);
    let why = cues.iter().take(2).map(|cue| cue.1).collect::<Vec<_>>().join(", and ");
    match against {
        score::REFUSED.. => Likeness::Other(why),
        score::DOUBTED.. => Likeness::Doubtful(why),
        // No names explain a centaur's hind legs.
        _ if proportions.has_hind_legs(pairs) => Likeness::Doubtful(why),
        _ => Likeness::Humanoid,
    }
}

fn lacking(bones: &Bones, map: &BoneMap, has_human_names: bool) -> Option<String> {
    let scene = bones.scene;
    let is_keyed = |bone: NodeId| scene.clips.iter().any(|clip| clip.tracks_of(bone).is_some());
    let is_jointed =
        map.set().any(|(slot, bone)| slot.side().is_some() && (scene.node(bone).is_bone || is_keyed(bone)));
    // Some motion capture has plain nodes for bones, and keys none of them in its reference pose.
    let is_jointed = is_jointed || has_human_names && (bones.has_bones || !scene.clips.is_empty());
    if !is_jointed && !bones.has_bones {
        return Some("it has no skeleton".into());
    }
    let lacks = [
        (Side::BOTH.iter().any(|side| map.first(side.leg()).is_none()) || !is_jointed, "two legs"),
        (Side::BOTH.iter().any(|side| map.first(side.arm().into_iter().skip(1)).is_none()), "two arms"),
        (map[Slot::Head].is_none() && !has_human_names, "a head"),
        (map[Slot::Hips].is_none(), "hips"),
    ];
    lacks.iter().find(|lack| lack.0).map(|lack| format!("its skeleton does not have {}", lack.1))
}
