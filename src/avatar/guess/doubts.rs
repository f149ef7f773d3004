//! What is wrong with a guessed map on the face of it, slot by slot.

use super::super::{BoneMap, Slot};
use super::evidence::Evidence;
use crate::scene::NodeId;

/// Twin bones differ in length by less than this share of the longer one, even from an auto-rigger.
const MOST_LOPSIDED: f64 = 0.35;
/// One long bone of a limb is less than this many times the other.
const MOST_UNEVEN: f64 = 2.0;
/// A joint within this share of a limb's last bone of where that ends may be its hand or foot.
const AT_THE_END: f64 = 0.4;
/// From 0 to 1: a bone that the clips swing this much like a main joint is one.
const CLEAR_BEND: f64 = 0.8;

type Check = fn(&Evidence, &BoneMap, Slot) -> Option<String>;

/// The slots in doubt, each with the reason. An unset slot may be among them.
pub(super) fn find(evidence: &Evidence, map: &BoneMap) -> Vec<(Slot, String)> {
    let checks: [Check; 6] = [headless, misnamed, unmirrored, left_out, uneven, stiff];
    let first = |&slot: &Slot| Some((slot, checks.iter().find_map(|check| check(evidence, map, slot))?));
    Slot::core().iter().filter_map(first).collect()
}

fn is_by_shape(evidence: &Evidence, map: &BoneMap, slot: Slot) -> bool {
    map[slot].is_some_and(|bone| !evidence.naming.says(slot, bone))
}

fn headless(_: &Evidence, map: &BoneMap, slot: Slot) -> Option<String> {
    (slot == Slot::Head && map[slot].is_none()).then(|| "no bone was found that moves the head".into())
}

fn misnamed(evidence: &Evidence, map: &BoneMap, slot: Slot) -> Option<String> {
    let bone = map[slot].filter(|&bone| slot.is_main() && evidence.naming.rank(slot, bone).is_none())?;
    let meaning = evidence.naming.meaning(bone);
    let is_elsewhere = |&other: &Slot| {
        meaning.fit(other) >= 0.7
            && (other.is_in_arm(), other.side().is_some()) != (slot.is_in_arm(), slot.side().is_some())
    };
    let is_other = meaning.appendage.is_some() || meaning.is_finger || Slot::core().iter().any(is_elsewhere);
    (is_other && meaning.fit(slot) == 0.0).then(|| "its name says that it is something else".into())
}

fn unmirrored(evidence: &Evidence, map: &BoneMap, slot: Slot) -> Option<String> {
    let other = Some(slot.mirrored()).filter(|&other| other != slot && slot.is_main())?;
    let length = |slot: Slot| Some(evidence.bones.distance(map[slot]?, map[slot.onward().next()?]?));
    let is_lopsided = length(slot).zip(length(other)).is_some_and(|(a, b)| (a - b).abs() > MOST_LOPSIDED * a.max(b));
    match (map[slot], map[other]) {
        (Some(_), None) => Some(format!("{other} has no bone to match it")),
        _ => (is_lopsided && is_by_shape(evidence, map, slot)).then(|| format!("it is not as long as {other}")),
    }
}

/// A slot is unset though its limb has a bone there that moves vertices.
fn left_out(evidence: &Evidence, map: &BoneMap, slot: Slot) -> Option<String> {
    slot.side().filter(|_| map[slot].is_none() && slot.is_main())?;
    let (line, bones) = (evidence.line(slot), evidence.bones);
    let place = |slot: Slot| evidence.place_on_line(slot, map[slot]?);
    let start = slot.ancestors().filter(|above| above.side().is_some()).find_map(place).map_or(0, |place| place + 1);
    let between = line.get(start..slot.onward().find_map(place).unwrap_or(line.len()))?;
    let is_a_joint = |&&bone: &&NodeId| {
        let meaning = evidence.naming.meaning(bone);
        let is_known = meaning.is_helper || meaning.is_finger || meaning.appendage.is_some();
        bones.is_weighted && bones.mass[bone.0] > 0.0 && !is_known
    };
    // A hand or a foot on an IK control may be on no line at all.
    let pair = evidence.pair(slot).filter(|pair| !pair.has_fingers && slot.onward().all(|next| map[next].is_none()));
    let at_the_end = |slot: Slot| {
        let (end, above) = (pair?.ends[slot.side()? as usize], map.first(slot.ancestors())?);
        let gap = |bone: &NodeId| bones.at[bone.0].distance(end) / bones.at[above.0].distance(end);
        let is_free = |bone: &NodeId| map.set().all(|taken| taken.1 != *bone) && !bones.is_ancestor(above, *bone);
        bones
            .ids()
            .filter(|bone| gap(bone) < AT_THE_END && is_a_joint(&bone) && is_free(bone))
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
    };
    let has_a_twin =
        |&own: &NodeId| at_the_end(slot.mirrored()).is_some_and(|twin| bones.distance(own, twin) > 0.02 * bones.size);
    let loose = at_the_end(slot).filter(has_a_twin);
    between
        .iter()
        .find(is_a_joint)
        .or(loose.as_ref())
        .map(|&bone| format!("{:?} moves this part of the limb, and has no slot", bones.name(bone)))
}

fn uneven(evidence: &Evidence, map: &BoneMap, slot: Slot) -> Option<String> {
    matches!(slot.on_left(), Slot::LeftLowerArm | Slot::LeftLowerLeg).then_some(())?;
    let (above, below) = (slot.parent()?, slot.onward().next()?);
    let [upper, lower] = [above, below].map(|end| Some(evidence.bones.distance(map[end]?, map[slot]?)));
    let ratio = (upper? / lower?).max(lower? / upper?);
    let is_guessed = [above, slot, below].iter().any(|&slot| is_by_shape(evidence, map, slot));
    (ratio > MOST_UNEVEN && is_guessed).then(|| "it is far from the middle of its limb".into())
}

/// The clips bend the limb at another bone, and not at this elbow or knee.
fn stiff(evidence: &Evidence, map: &BoneMap, slot: Slot) -> Option<String> {
    matches!(slot.on_left(), Slot::LeftLowerArm | Slot::LeftLowerLeg).then_some(())?;
    let place = |slot: Slot| evidence.place_on_line(slot, map[slot]?);
    let inside = evidence.line(slot).get(place(slot.parent()?)? + 1..place(slot.onward().next()?)?)?;
    let bends = |bone: NodeId| evidence.bend(bone).is_some_and(|bend| bend > CLEAR_BEND);
    let is_stiff = evidence.bend(map[slot]?)? < 1.0 - CLEAR_BEND;
    let other = inside.iter().find(|&&bone| is_stiff && bends(bone))?;
    Some(format!("the clips bend the limb at {:?}", evidence.bones.name(*other)))
}
