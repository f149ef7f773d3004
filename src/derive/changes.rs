//! The ways in which one artist's rig differs from another's. Each gives `None` where a rig has nothing to change.

use super::draft::{Draft, Vertex};
use crate::avatar::{PerSlot, Side, Slot, Stance};
use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3};

pub(super) type Change = (&'static str, fn(&mut Draft, &mut Rng) -> Option<()>);

pub(super) const NAMINGS: [Change; 3] =
    [("own names", |_, _| Some(())), ("translated", translate), ("no names", number)];

pub(super) const CHANGES: [Change; 11] = [
    ("as it is", |_, _| Some(())),
    ("no hands", remove_hands),
    ("no neck", remove_neck),
    ("no toes", remove_toes),
    ("helpers", add_helpers),
    ("twist bones", add_twist_bones),
    ("metacarpals", add_metacarpals),
    ("props", add_prop),
    ("cloth and tail", add_cloth),
    ("crouch", crouch),
    ("a clip's frame", bind_in_a_frame),
];

fn number(draft: &mut Draft, rng: &mut Rng) -> Option<()> {
    let mut numbers: Vec<_> = (0..draft.bones.len()).collect();
    rng.shuffle(&mut numbers);
    draft.bones.iter_mut().zip(numbers).for_each(|(bone, number)| bone.name = format!("Bone.{number:03}"));
    Some(())
}

/// Into a language that the guess has no words of, with the side as `.L` and `.R` or in that language too.
fn translate(draft: &mut Draft, rng: &mut Rng) -> Option<()> {
    const LANGUAGES: [&str; 3] = [
        "vasen oikea lantio selka rinta kaula paa solisluu olkavarsi kyynarvarsi kasi reisi saari jalka varpaat luu",
        "sol sag kalca omurga gogus boyun kafa omuz kol onkol el uyluk baldir ayak parmak kemik",
        "lewy prawy biodra kregoslup klatka szyja glowa bark ramie przedramie dlon udo lydka stopa palce kosc",
    ];
    let words: Vec<_> = rng.choice(LANGUAGES)?.split(' ').collect();
    let sides = if rng.bool() { ["L", "R"] } else { [words[0], words[1]] };
    let parts: Vec<_> = Slot::core().iter().filter(|slot| slot.side() != Some(Side::Right)).collect();
    for (index, bone) in draft.bones.iter_mut().enumerate() {
        let part = bone.slot.and_then(|slot| parts.iter().position(|&&part| part == slot.on_left()));
        bone.name = part.map_or(format!("{}{index}", words[15]), |part| words[2 + part].into());
        if let Some(side) = bone.follows.and_then(Slot::side) {
            bone.name = format!("{}.{}", bone.name, sides[side as usize]);
        }
    }
    Some(())
}

fn follows(draft: &Draft, bone: usize, slot: Slot) -> bool {
    draft.bones[bone].follows.is_some_and(|own| own == slot || own.ancestors().any(|above| above == slot))
}

fn remove_from(draft: &mut Draft, slot: Slot) -> Option<()> {
    let before = draft.find(slot.parent()?)?;
    draft.find(slot)?;
    for bone in (0..draft.bones.len()).filter(|&bone| follows(draft, bone, slot)).collect::<Vec<_>>() {
        draft.move_weights(bone, before, |_| true);
        draft.remove(bone);
    }
    Some(())
}

/// The fingers go too, or stay on the forearm.
fn remove_hands(draft: &mut Draft, rng: &mut Rng) -> Option<()> {
    let keeps_fingers = rng.bool() && draft.find(Slot::LeftIndexProximal).is_some();
    Side::BOTH.into_iter().try_for_each(|side| {
        let [_, _, forearm, hand] = side.arm();
        if !keeps_fingers {
            return remove_from(draft, hand);
        }
        let (forearm, hand) = (draft.find(forearm)?, draft.find(hand)?);
        draft.bones[hand].parent = Some(forearm);
        draft.remove(hand);
        Some(())
    })
}

fn remove_neck(draft: &mut Draft, _: &mut Rng) -> Option<()> {
    draft.find(Slot::Neck)?;
    let is_neck = |&bone: &usize| draft.bones[bone].follows == Some(Slot::Neck);
    (0..draft.bones.len()).filter(is_neck).collect::<Vec<_>>().into_iter().for_each(|bone| draft.remove(bone));
    Some(())
}

fn remove_toes(draft: &mut Draft, _: &mut Rng) -> Option<()> {
    Side::BOTH.into_iter().try_for_each(|side| remove_from(draft, side.leg()[3]))
}

fn stance(draft: &Draft) -> Option<Stance> {
    Stance::from_places(&PerSlot::from_fn(|slot| draft.at(slot)))
}

/// Each long bone, the one after it, and their sides' letter.
fn long_bones(draft: &Draft) -> Option<Vec<(usize, usize, &'static str)>> {
    let mut found = Vec::new();
    for (side, letter) in Side::BOTH.into_iter().zip(["L", "R"]) {
        for pair in side.arm()[1..].windows(2).chain(side.leg()[..3].windows(2)) {
            found.push((draft.find(pair[0])?, draft.find(pair[1])?, letter));
        }
    }
    Some(found)
}

/// A bone at each elbow, wrist, knee and ankle, which takes the vertices near the joint.
fn add_helpers(draft: &mut Draft, rng: &mut Rng) -> Option<()> {
    let (forward, word) = (stance(draft)?.forward(), rng.choice(["helper", "fix", "corr"])?);
    for (index, (upper, lower, side)) in long_bones(draft)?.into_iter().enumerate() {
        let [start, joint] = [upper, lower].map(|bone| draft.bones[bone].bound.translation);
        let near = 0.25 * start.distance(joint);
        let part = ["elbow", "wrist", "knee", "ankle"][index % 4];
        let helper = draft.add(format!("{part}_{word}.{side}"), upper, joint + 0.2 * near * forward);
        draft.move_weights(upper, helper, |at| at.distance(joint) < near);
    }
    Some(())
}

/// Halfway along each long bone: between it and the next, or beside them.
fn add_twist_bones(draft: &mut Draft, rng: &mut Rng) -> Option<()> {
    let is_in_chain = rng.bool();
    for (upper, lower, _) in long_bones(draft)? {
        let [start, end] = [upper, lower].map(|bone| draft.bones[bone].bound.translation);
        let twist = draft.add(format!("{}_twist", draft.bones[upper].name), upper, start.midpoint(end));
        draft.move_weights(upper, twist, |at| at.distance(end) < at.distance(start));
        if is_in_chain && draft.bones[lower].parent == Some(upper) {
            draft.bones[lower].parent = Some(twist);
        }
    }
    Some(())
}

fn add_metacarpals(draft: &mut Draft, _: &mut Rng) -> Option<()> {
    let mut added = None;
    for (side, letter) in Side::BOTH.into_iter().zip(["L", "R"]) {
        let hand = draft.find(side.arm()[3])?;
        for (finger, slots) in side.fingers().into_iter().enumerate().skip(1) {
            let Some(first) = draft.find(slots[0]).filter(|&first| draft.bones[first].parent == Some(hand)) else {
                continue;
            };
            let [wrist, knuckle] = [hand, first].map(|bone| draft.bones[bone].bound.translation);
            let palm = draft.add(format!("palm{finger}.{letter}"), hand, wrist.lerp(knuckle, 0.3));
            draft.move_weights(hand, palm, |at| at.distance(knuckle) < 0.4 * wrist.distance(knuckle));
            (draft.bones[first].parent, added) = (Some(palm), Some(()));
        }
    }
    added
}

/// A chain of bones, with vertices around each if the rig has a mesh.
fn add_chain(draft: &mut Draft, name: &str, mut parent: usize, start: DVec3, step: DVec3, bones: usize) {
    let count = draft.vertices.len().div_ceil(100);
    for index in 0..bones {
        let at = start + step * index as f64;
        parent = draft.add(format!("{name}{}", index + 1), parent, at);
        draft.vertices.extend((0..count).map(|vertex| {
            let around = DQuat::from_axis_angle(step.normalize(), vertex as f64) * step.any_orthogonal_vector();
            let at = at + step * vertex as f64 / count as f64 + 0.1 * step.length() * around.normalize();
            Vertex { at, weights: vec![(parent, 1.0)] }
        }));
    }
}

fn add_prop(draft: &mut Draft, rng: &mut Rng) -> Option<()> {
    let (stance, hand) = (stance(draft)?, rng.choice(Side::BOTH)?.arm()[3]);
    let (wrist, elbow) = (draft.at(hand)?, draft.at(hand.parent()?)?);
    let (name, step) = (rng.choice(["Sword", "Item", "Staff"])?, stance.forward() * stance.length * 0.2);
    add_chain(draft, name, draft.find(hand)?, elbow.lerp(wrist, 1.3), step, rng.usize(1..=3));
    Some(())
}

/// A skirt of two or four strips, and a tail.
fn add_cloth(draft: &mut Draft, rng: &mut Rng) -> Option<()> {
    let (stance, hips, at) = (stance(draft)?, draft.find(Slot::Hips)?, draft.at(Slot::Hips)?);
    let leg = draft.at(Slot::LeftUpperLeg)?.distance(draft.at(Slot::LeftFoot)?);
    let (width, length) = (at.distance(draft.at(Slot::LeftUpperLeg)?).max(0.1 * leg), leg * (0.4 + 0.5 * rng.f64()));
    let strips = [stance.left, -stance.left, stance.forward(), -stance.forward()];
    for (out, name) in strips.into_iter().zip(["L", "R", "F", "B"]).take(rng.choice([2, 4])?) {
        add_chain(
            draft,
            &format!("Skirt_{name}_"),
            hips,
            at + out * 1.6 * width,
            (0.2 * out - stance.up) * length / 3.0,
            3,
        );
    }
    add_chain(
        draft,
        "Tail",
        hips,
        at - stance.forward() * width,
        -(stance.forward() + 0.5 * stance.up) * 0.15 * leg,
        4,
    );
    Some(())
}

fn crouch(draft: &mut Draft, rng: &mut Rng) -> Option<()> {
    let (left, depth) = (stance(draft)?.left, 0.5 + 0.5 * rng.f64());
    let mut pose: Vec<_> = draft.bones.iter().map(|bone| bone.bound).collect();
    let legs = Side::BOTH.into_iter().flat_map(|side| side.leg().into_iter().zip([-80.0, 110.0, -30.0]));
    for (slot, degrees) in legs.chain([(Slot::Spine, 35.0), (Slot::Head, -25.0)]) {
        let pivot = DAffine3::from_translation(pose[draft.find(slot)?].translation);
        let bend = pivot * DAffine3::from_axis_angle(left, f64::to_radians(degrees * depth)) * pivot.inverse();
        (0..pose.len()).filter(|&bone| follows(draft, bone, slot)).for_each(|bone| pose[bone] = bend * pose[bone]);
    }
    draft.bind_in(&pose);
    Some(())
}

fn bind_in_a_frame(draft: &mut Draft, rng: &mut Rng) -> Option<()> {
    let frame = rng.choice(1..draft.bones.first()?.frames.len())?;
    draft.bind_in(&draft.bones.iter().map(|bone| bone.frames[frame]).collect::<Vec<_>>());
    Some(())
}
