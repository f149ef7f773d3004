use super::*;
use crate::Slot;
use crate::scene::Track;
use crate::testing::*;
use glam::{DQuat, DVec3, Vec3};
use proximity::Proximity;

#[test]
fn a_name_alone_gives_no_node_a_role_and_a_stored_file_keeps_the_roles() {
    let decoys = ["wind_shear", "Head_stretch", "rope_bind"];
    let rig = Rig::human().chain("Head", &decoys, &[1.7, 1.6, 1.5, 1.4].map(|y| [0.0, y, -0.2]));
    let mut scene = rig.scene();
    scene.swing("wind_shear", DVec3::X, &[0.0, 30.0]);
    scene.key("LeftArm", |tracks| tracks.scale = Some(track([DVec3::ONE, DVec3::new(1.5, 0.8, 0.8)])));
    scene.swing("LeftForeArm", DVec3::Y, &[0.0, 50.0]);
    let made = convert(&scene);
    let options = crate::Options::default();
    let stored = crate::Model::from_bytes("hero.glb", &made.to_glb().unwrap(), &mut (), &options).unwrap();
    for character in [stored.convert().unwrap(), made] {
        let body = Body::of(&character);
        let role = |name: &str| body.role(character.scene.id(name));
        assert_eq!(decoys.map(role), [Role::Side; 3]);
        assert_eq!(["Root", "Head"].map(role), [Role::Root, Role::Slot(Slot::Head)]);
        assert_eq!(role("LeftLowerArm_stretch"), Role::Stretch(Slot::LeftLowerArm));
        assert_eq!(role("LeftLowerArm_stretch_shear"), Role::Shear);
    }
}

/// A ball of radius 1, of 24 rings from the top down, of which it keeps this many.
fn ball(centre: Vec3, rings: u8) -> Vec<([Vec3; 3], ())> {
    let at = |ring: u8, step: u8| {
        let [down, round] = [ring, step].map(|index| f32::from(index) * std::f32::consts::PI / 24.0);
        centre + Vec3::new(down.sin() * round.sin(), down.cos(), down.sin() * round.cos())
    };
    let quad = |ring, step| {
        let [a, b, c, d] = [at(ring, step), at(ring + 1, step), at(ring + 1, step + 1), at(ring, step + 1)];
        [([a, b, c], ()), ([a, c, d], ())]
    };
    (0..rings).flat_map(|ring| (0..48).flat_map(move |step| quad(ring, step))).collect()
}

#[test]
fn inside_is_told_from_outside_in_meshes_that_are_open_or_overlap() {
    let centres = [Vec3::ZERO, Vec3::X * 0.8];
    let proximity = Proximity::new([ball(centres[0], 22), ball(centres[1], 24)].concat());
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let point = Vec3::from_array([(); 3].map(|()| 4.0 * random.f32() - 2.0));
        let from_a_centre = centres[0].distance(point).min(centres[1].distance(point));
        if (from_a_centre - 1.0).abs() > 0.08 {
            assert_eq!(proximity.winding_number(point.as_dvec3()) > 0.5, from_a_centre < 1.0, "{point}");
        }
    }
}

#[test]
fn the_nearest_point_is_the_nearest_of_all_and_its_weights_sum_to_one() {
    let surface = crate::author::Figure::new("toddler", 0.95, 2.4).build().unwrap().surface();
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..30 {
        let point = DVec3::from_array([(); 3].map(|()| 1.5 * random.f64() - 0.5));
        let found = surface.nearest(point.into()).unwrap();
        let centres = surface.triangles().map(|corners| corners.iter().map(|it| it.position() / 3.0).sum());
        let least = surface.vertices().map(|it| it.position()).chain(centres).map(|it| it.distance(point));
        let least = least.fold(f64::MAX, f64::min);
        assert!((least - 0.03..least + 1e-6).contains(&found.distance), "{} and {least}", found.distance);
        assert!(surface.nearest(found.position).unwrap().distance < 1e-6);
        assert!((found.slot_weights.iter().map(|it| it.1).sum::<f64>() - 1.0).abs() < 1e-4);
    }
    assert_eq!(surface.nearest([5.0, 0.6, 0.0]).unwrap().slot_weights[0].0, Slot::LeftHand);
    assert_eq!(surface.nearest([f64::NAN; 3]), None);
}

#[test]
fn a_skeleton_with_no_mesh_has_an_empty_surface() {
    let surface = convert(&Rig::human().bare()).surface();
    assert_eq!((surface.nearest([0.0; 3]), surface.contains([0.0, 1.0, 0.0])), (None, false));
}

#[test]
fn two_bones_reach_what_is_in_reach_and_straighten_towards_what_is_not() {
    let limb = TwoBones { start: DVec3::ZERO, middle: DVec3::new(0.0, -0.4, 0.1), end: DVec3::new(0.0, -0.8, 0.0) };
    let ([upper, lower], length) = (limb.bones(), limb.span_at(0.0));
    for target in [DVec3::new(0.2, -0.5, 0.3), DVec3::new(-0.3, 0.2, 0.1), DVec3::new(1.0, -2.0, 0.0)] {
        let [first, second] = limb.solve(target, DVec3::X);
        assert!((first * upper + second * lower).distance(target.clamp_length_max(length)) < 1e-6, "{target}");
    }
}

#[test]
fn a_sampled_clip_is_keyed_back_as_it_played() {
    let mut scene = Rig::human().scene();
    stride(&mut scene);
    let mut character = convert(&scene);
    character.scene.clips[0].tracks_mut(crate::Character::ROOT).rotation =
        Some(Track::constant(DQuat::from_rotation_y(1.0)));
    let (body, times) = (Body::of(&character), [0.0, 0.3, 1.0]);
    let playback = Playback::new(&body, &character.scene.clips[0]);
    let mut poses = SampledClip::new(playback, &times);
    let hand = |poses: &SampledClip| poses.world(Slot::LeftHand, 1).translation;
    assert!(hand(&poses).distance(playback.slot(Slot::LeftHand, 0.3).translation) < 1e-9);
    poses.set_rotations(Slot::LeftUpperArm, vec![DQuat::from_rotation_z(0.5); 3]);
    let (raised, mut clip) = (hand(&poses), playback.clip.clone());
    let [arm] = poses.into_tracks().try_into().unwrap();
    *clip.tracks_mut(character.joint(Slot::LeftUpperArm)) = arm;
    assert!(raised.distance(playback.slot(Slot::LeftHand, 0.3).translation) > 0.3);
    assert!(raised.distance(Playback::new(&body, &clip).slot(Slot::LeftHand, 0.3).translation) < 1e-9);
}
