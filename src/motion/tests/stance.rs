//! Bent legs, and a pose that is saved under the floor.

use super::*;
use crate::motion::{Mode, PackOptions, RetargetOptions, pack, retarget};
use crate::testing::{Rig, convert, model, model_with};

fn faun(legs: &str) -> Character {
    let bends = [("UpLeg", -30.0), ("Leg", 70.0), ("Foot", -40.0)];
    let bent =
        ["Left", "Right"].iter().flat_map(|side| bends.map(|(part, degrees)| (format!("{side}{part}"), degrees)));
    let scene = bent.fold(Rig::human(), |rig, (name, degrees)| rig.bent(&name, DVec3::X, degrees)).scene();
    let avatar = model(&scene).avatar_text("hero.avatar.yaml".as_ref(), "hero.fbx", None) + legs;
    model_with(&scene, Some(&avatar), &Options::default()).convert().unwrap()
}

/// How far the left knee is bent in degrees, and how far its ankle is above its rest.
fn knee_and_lift(character: &Character) -> (f64, f64) {
    let at = |slot| last_clip(character).slot(slot, 0.0).translation;
    let [hip, knee, ankle] = [Slot::LeftUpperLeg, Slot::LeftLowerLeg, Slot::LeftFoot].map(at);
    ((knee - hip).angle_between(ankle - knee).to_degrees(), ankle.y - character.rest(Slot::LeftFoot).y)
}

fn onto(source: Character, target: &Character, mode: Mode) -> Character {
    retarget(&[source], target, &RetargetOptions { mode, ..RetargetOptions::default() }).unwrap().character
}

#[test]
fn bent_legs_keep_their_stance_and_their_feet_on_the_floor() {
    let standing = || posed(&[(Slot::Head, DQuat::from_rotation_y(0.3)), (Slot::LeftLowerLeg, DQuat::IDENTITY)]);
    for mode in [Mode::Pose, Mode::Ik] {
        for (target, bend) in [(faun(""), 0.0), (faun("legs: bent"), 70.0), (convert(&faun("legs: bent").scene), 70.0)]
        {
            let played = onto(standing(), &target, mode);
            let (knee, lift) = knee_and_lift(&played);
            assert!((knee - bend).abs() < 2.0 && lift.abs() < 0.005, "{mode:?}: {knee}° and {lift} m");
            let packed = pack(std::slice::from_ref(&played), &PackOptions::default()).unwrap().character;
            assert!(knee_and_lift(&onto(packed, &faun(""), mode)).0 < 2.0, "a pack has no stance");
            let (knee, lift) = knee_and_lift(&onto(played, &faun(""), mode));
            assert!(knee < 2.0 && lift.abs() < 0.005, "a source's stance stays behind, but for {knee}° and {lift} m");
        }
    }
}

#[test]
fn one_frame_whose_hips_are_at_the_origin_is_stood_on_the_floor() {
    let mut source = posed(&[(Slot::Head, DQuat::from_rotation_y(0.3))]);
    let hips = source.joint(Slot::Hips);
    source.scene.clips[0].duration = 0.0;
    source.scene.clips[0].tracks_mut(hips).translation = Some(Track::constant(DVec3::ZERO));
    for mode in [Mode::Pose, Mode::Ik] {
        assert!(knee_and_lift(&onto(source.clone(), &faun(""), mode)).1.abs() < 0.005);
    }
}
