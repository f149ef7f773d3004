//! No rescaling, turning, bone roll or renaming of a rig changes the result.

use super::*;
use crate::scene::Axis;

fn any_rotation(random: &mut fastrand::Rng) -> DQuat {
    DQuat::from_array([(); 4].map(|()| random.f64() - 0.5)).normalize()
}

fn respelled(name: &str, style: usize, salt: u64) -> String {
    let (side, part) =
        ["Left", "Right"].iter().find_map(|side| Some((*side, name.strip_prefix(side)?))).unwrap_or(("", name));
    match style {
        0 => format!("mixamorig{}:{name}", salt % 10),
        1 => name.to_uppercase(),
        2 if !side.is_empty() => format!("{part}.{}", &side[..1]),
        3 => format!("rig_{side}_{part}").to_lowercase(),
        4 => format!(
            "b{}",
            name.bytes().fold(salt, |hash, byte| hash.wrapping_mul(1_000_003) ^ u64::from(byte)) % 1_000_000
        ),
        _ => name.to_owned(),
    }
}

#[test]
fn no_scale_turn_roll_or_name_changes_the_result() {
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut rig = if random.bool() { Rig::human().with_fingers() } else { Rig::human() };
        rig = rig.bent("LeftArm", DVec3::Z, -70.0 * random.f64()).bent("RightArm", DVec3::Z, 70.0 * random.f64());
        let wanted = convert(&striding(&rig));

        rig.bones.iter_mut().for_each(|bone| bone.rotation = any_rotation(&mut random));
        let mut scene = striding(&rig);
        if random.bool() {
            scene.rest_at(random.f64());
        }
        let (style, salt) = (random.usize(..6), random.u64(..));
        scene
            .nodes
            .iter_mut()
            .filter(|node| node.is_bone)
            .for_each(|node| node.name = respelled(&node.name, style, salt));
        let up = Axis::ALL[random.usize(..6)];
        let forward = up.nearest_across(any_rotation(&mut random) * DVec3::X);
        scene.nodes[0].rest.rotation = crate::rig::axes::upright_rotation(up.vector(), forward.vector());
        scene.nodes[0].rest.scale = DVec3::splat(10f64.powi(random.i32(-4..=4)));

        let gap = joint_gap(&convert(&scene), &wanted);
        assert!(gap < 1e-4, "seed {seed}, spelling {style}: a joint is {gap} m off");
    }
}
