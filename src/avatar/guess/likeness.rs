//! Whether a mapped body is a humanoid.

use super::super::words::Appendage;
use super::super::{BoneMap, Bones, Side, Slot};
use super::evidence::Evidence;
use super::pairs::Pair;
use super::scores::likeness as score;
use crate::scene::NodeId;
use glam::{DAffine3, DVec3};

/// A back this near to the line of the legs is upright, however the file lies.
const UPRIGHT_DEGREES: f64 = 30.0;
/// A hunched frog leans by the first, and a bird or a fox by more than the second.
const STOOPED_DEGREES: f64 = 40.0;
const MOST_LEAN_DEGREES: f64 = 55.0;
/// Legs this near to the file's down are stood on.
const STANDING_DEGREES: f64 = 60.0;
/// Two poses whose backs lean this much alike are one.
const SAME_POSE_DEGREES: f64 = 5.0;
/// A person's legs are longer than this many backs, and a dog's or a horse's are shorter.
const LONG_LEGS: f64 = 1.3;
/// What is within this share of the legs' length of the floor is on it.
const ON_THE_FLOOR: f64 = 0.25;
/// A back this share of the legs' length above the hands and the feet is carried by them, and does not lie on the floor.
const CLEARANCE: f64 = 0.15;
/// A skirt hangs within this share of the legs' length of the feet, and a centaur's hind legs stand beyond it.
const APART: f64 = 0.6;

pub(super) enum Likeness {
    Humanoid,
    /// With the reason.
    Doubtful(String),
    Other(String),
}

/// The middle of each pair of joints, in one pose.
struct Posture {
    thighs: DVec3,
    feet: DVec3,
    shoulders: DVec3,
    hands: DVec3,
}

impl Posture {
    fn of(bones: &Bones, map: &BoneMap, pose: &[DAffine3]) -> Option<Self> {
        let start = |limb: &[Slot]| Some(pose[map.first(limb.iter().copied())?.0].translation);
        let end = |limb: &[Slot]| {
            let last = map.first(limb.iter().rev().copied())?;
            let tip = bones.tip(last).filter(|_| map[limb[2]].is_none()).unwrap_or(bones.at[last.0]);
            Some((pose[last.0] * bones.bind_from_node[last.0].inverse()).transform_point3(tip))
        };
        let middle = |at: &dyn Fn(Side) -> Option<DVec3>| Some(at(Side::Left)?.midpoint(at(Side::Right)?));
        Some(Self {
            thighs: middle(&|side| start(&side.leg()))?,
            feet: middle(&|side| end(&side.leg()))?,
            shoulders: middle(&|side| start(&side.arm()[1..]))?,
            hands: middle(&|side| end(&side.arm()[1..]))?,
        })
    }

    fn legs(&self) -> DVec3 {
        self.thighs - self.feet
    }

    /// The file's up if it stands that way, or else along its legs.
    fn up(&self, declared: DVec3) -> DVec3 {
        let legs = self.legs().normalize_or(declared);
        if legs.angle_between(declared).to_degrees() < STANDING_DEGREES { declared } else { legs }
    }

    fn lean(&self, up: DVec3) -> f64 {
        (self.shoulders - self.thighs).normalize_or(up).angle_between(up).to_degrees()
    }

    /// Whether its hands and its feet are both well below its back, which is level.
    fn is_on_all_fours(&self, up: DVec3) -> bool {
        let clearance = self.thighs.dot(up).min(self.shoulders.dot(up)) - self.feet.dot(up).max(self.hands.dot(up));
        clearance > CLEARANCE * self.legs().length() && self.lean(up) > MOST_LEAN_DEGREES
    }

    fn has_hands_down(&self, up: DVec3) -> bool {
        (self.hands - self.feet).dot(up) < ON_THE_FLOOR * self.legs().dot(up)
    }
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
    let (mut cues, has_hind_legs) = build(evidence, pairs, map, &bound);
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
        _ if has_hind_legs => Likeness::Doubtful(why),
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

/// How far its back leans when it stands, in degrees. A crouch bends the legs, so the floor is what counts.
fn lean(bones: &Bones, map: &BoneMap, bound: &Posture, has_human_names: bool) -> f64 {
    let own = bound.lean(bound.legs().normalize_or(DVec3::Y));
    if own < UPRIGHT_DEGREES {
        return own;
    }
    let declared = bones.scene.header.up().vector();
    let rest = bones.scene.rest_pose().world_from_node;
    let played = bones.moments().iter().filter_map(|pose| Posture::of(bones, map, pose));
    let mut played: Vec<_> = played.map(|posture| (posture.lean(posture.up(declared)), posture)).collect();
    played.sort_by(|a, b| a.0.total_cmp(&b.0));
    if !bones.is_bind_pose {
        // The only pose may be a frame of sitting, and the only clip one of crawling.
        let [thigh, shin, foot, _] = Side::Left.leg().map(|slot| map[slot]);
        let leg = || Some(bones.distance(thigh?, shin?) + bones.distance(shin?, foot?));
        let has_long_legs = leg().is_some_and(|leg| leg > LONG_LEGS * bound.thighs.distance(bound.shoulders));
        let least = played.first().map_or(own, |least| least.0).min(bound.lean(bound.up(declared)));
        return if has_human_names && has_long_legs { least.min(UPRIGHT_DEGREES) } else { least };
    }
    let Some(rest) = Posture::of(bones, map, &rest) else { return own };
    let usual = played.get(played.len() / 2).map(|median| &median.1);
    let lean = |posture: &Posture| posture.lean(posture.up(declared));
    let standing = usual.filter(|usual| lean(usual) < lean(&rest)).unwrap_or(&rest);

    // The nodes may rest on a frame of crawling, which says nothing of how the body was made.
    let is_a_frame = (rest.lean(rest.legs().normalize_or(declared)) - own).abs() > SAME_POSE_DEGREES;
    if has_human_names && is_a_frame { own.min(lean(standing)) } else { lean(standing) }
}

/// What is unlike a person in the body's proportions, and whether it has more legs that stand well apart from the first.
fn build(evidence: &Evidence, pairs: &[Pair], map: &BoneMap, bound: &Posture) -> (Vec<(f64, &'static str)>, bool) {
    let bones = evidence.bones;
    let at = |slot: Slot| map[slot].map(|bone| bones.at[bone.0]);
    let across = |slot: Slot| Some((at(slot)? - at(slot.mirrored())?).normalize_or_zero());
    let up = (bound.shoulders - bound.feet).normalize_or_zero();
    let length = |limb: &[Slot]| {
        let last = map.first(limb.iter().rev().copied());
        let joints: Vec<_> =
            limb.iter().filter_map(|&slot| at(slot)).chain(last.and_then(|last| bones.tip(last))).collect();
        joints.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f64>()
    };
    let (leg, arm) = (length(&Side::Left.leg()), length(&Side::Left.arm()[1..]));
    let height = |point: DVec3| (point - bound.feet).dot(up);
    let is_in_a_limb = |bone: NodeId| {
        map.set().any(|(slot, limb)| slot.side().is_some() && (limb == bone || bones.is_ancestor(limb, bone)))
    };
    let is_cloth =
        |bone: NodeId| evidence.naming.meaning(bone).appendage.is_some_and(|kind| kind != Appendage::AnimalLimb);
    let mass = |line: &[NodeId]| line.iter().map(|bone| bones.mass[bone.0]).sum::<f64>();
    let (leg_line, arm_line) = (evidence.line(Slot::LeftUpperLeg), evidence.line(Slot::LeftUpperArm));
    let is_spare = |start: NodeId| {
        !is_in_a_limb(start) && map.set().all(|(_, bone)| bone != start && !bones.is_ancestor(start, bone))
    };
    // A chain as long and as heavy as a limb, which the clips turn at two joints or more.
    let is_spare_limb = |start: NodeId| {
        let line: Vec<_> = std::iter::successors(Some(start), |bone| evidence.tree.children[bone.0].first().copied())
            .take(8)
            .collect();
        let is_in_the_middle = across(Slot::LeftUpperLeg).is_some_and(|left| {
            line.iter().all(|bone| (bones.at[bone.0] - bound.thighs).dot(left).abs() < 0.05 * bones.size)
        });
        mass(&line) >= 0.8 * mass(leg_line).min(mass(arm_line))
            && !is_in_the_middle
            && !line.iter().any(|&bone| is_cloth(bone))
            && line.iter().filter(|&&bone| bones.turns(bone) == Some(true)).count() >= 2
    };
    let is_long = |start: &NodeId| bones.is_weighted && evidence.tree.reach[start.0] > 0.8 * leg.min(arm);
    let is_more_legs = |pair: &&Pair| {
        let is_apart = pair.starts().into_iter().all(is_spare);
        let is_as_heavy = mass(&pair.lines[0]) >= 0.6 * mass(leg_line);
        let stands = height(pair.end()) < ON_THE_FLOOR * leg && height(pair.middle(bones)) > ON_THE_FLOOR * leg;
        let is_still = pair.bones().all(|bone| bones.turns(bone) == Some(false));
        is_apart
            && is_as_heavy
            && stands
            && !is_still
            && pair.lines[0].len() >= 2
            && bones.is_weighted
            && !pair.bones().any(is_cloth)
    };
    let mut trunk: Vec<_> = bones
        .sample
        .iter()
        .filter(|vertex| Slot::TRUNK.iter().any(|&slot| map[slot] == Some(vertex.1)))
        .map(|vertex| height(vertex.0))
        .collect();
    trunk.sort_by(f64::total_cmp);

    let sprawl = |side: Side| {
        let (top, last) = (at(side.leg()[0])?, map.first(side.leg()[..3].iter().rev().copied())?);
        let end = bones.leg_end(map, side).map_or(bones.at[last.0], |end| end.1);
        Some((end - top).normalize_or_zero().dot(across(side.leg()[0])?))
    };
    let back = bound.shoulders.distance(bound.thighs);
    let head = map[Slot::Head].map(|head| bones.centre[head.0].unwrap_or(bones.at[head.0]));
    let is_off_square = across(Slot::LeftUpperLeg).zip(across(Slot::LeftUpperArm)).is_some_and(|(legs, arms)| {
        legs.dot(arms) < 0.5 || (bound.shoulders - bound.thighs).dot(legs).abs() > 0.5 * back
    });
    let declared = bones.scene.header.up().vector();
    let rest = Posture::of(bones, map, &bones.scene.rest_pose().world_from_node);
    let cues = [
        (score::MORE_LEGS, pairs.iter().any(|pair| is_more_legs(&pair)), "it stands on more than two legs"),
        (
            score::LEGS_OFF_THE_FLOOR,
            trunk.get(trunk.len() / 10).is_some_and(|&low| low < -ON_THE_FLOOR * leg),
            "its body hangs lower than its feet",
        ),
        (
            score::ON_ALL_FOURS,
            rest.as_ref().is_some_and(|rest| rest.is_on_all_fours(declared)),
            "it stands on all fours",
        ),
        (score::HANDS_ON_THE_FLOOR, bound.has_hands_down(up), "its hands are on the floor"),
        (
            score::SPRAWLED_LEGS,
            Side::BOTH.into_iter().all(|side| sprawl(side) > Some(0.65)),
            "its legs stick out sideways",
        ),
        (score::NO_BACK, back < 0.2 * leg.min(arm), "its arms start where its legs do"),
        (
            score::LOW_HEAD,
            head.is_some_and(|head| height(head) < height(bound.shoulders)),
            "its head is below its shoulders",
        ),
        (score::WINGSPAN, arm > 1.2 * (leg + back), "its arms are as long as wings"),
        (
            score::SPARE_LIMB,
            bones.ids().filter(is_long).filter(|&start| is_spare(start)).take(32).any(is_spare_limb),
            "it has limbs to spare",
        ),
        (
            score::STUMPS,
            map[Slot::LeftLowerLeg].is_none() && map[Slot::LeftLowerArm].is_some(),
            "it has elbows and no knees",
        ),
        (score::NOT_UPRIGHT, rest.is_some_and(|rest| rest.up(declared) != declared), "it does not stand on its legs"),
        (score::OFF_SQUARE, is_off_square, "its arms are not over its legs"),
    ];
    let has_hind_legs = pairs.iter().filter(is_more_legs).any(|pair| pair.end().distance(bound.feet) > APART * leg);
    (cues.into_iter().map(|(score, holds, why)| (score * f64::from(holds), why)).collect(), has_hind_legs)
}
