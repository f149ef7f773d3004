use super::*;
use crate::motion::{PackOptions, pack};

#[test]
fn a_written_pack_is_within_its_tolerance_and_smaller_for_a_wider_one() {
    let (run, folder) = (sample_move("Run"), tempfile::tempdir().unwrap());
    let sizes = [0.1, 2.0].map(|tolerance| {
        let file = folder.path().join(format!("{tolerance}.glb"));
        let packed = pack(std::slice::from_ref(&run), &PackOptions { tolerance, ..PackOptions::default() }).unwrap();
        packed.write(&file).unwrap();
        let read = Character::open(&file, &Options::default()).unwrap();
        assert!(turn_gap(last_clip(&run), last_clip(&read)) <= tolerance && packed.clips[0].error <= tolerance);
        let wanted = (last_clip(&run).slot(Slot::Hips, 0.4).translation - DVec3::Y * floor_of(last_clip(&run)))
            / run.hips_height();
        let got = last_clip(&read).slot(Slot::Hips, 0.4).translation;
        assert!(got.distance(wanted) <= 0.002 * tolerance + 1e-6 && read.hips_height() == 1.0);
        file.metadata().unwrap().len()
    });
    assert!(sizes[1] < sizes[0], "{sizes:?}");
}

#[test]
fn feet_from_a_rig_with_no_mesh_stand_on_the_floor_and_not_a_soles_thickness_above_it() {
    let idle = sample_move("Idle");
    let lift = |body: &Character| last_clip(body).slot(Slot::LeftToes, 0.5).translation.y - body.rest(Slot::LeftToes).y;
    let packed = pack(std::slice::from_ref(&idle), &PackOptions::default()).unwrap().character;
    assert!(lift(&idle) > 0.01 && lift(&packed).abs() < 0.003, "{} and {}", lift(&idle), lift(&packed));
}

#[test]
fn a_pack_has_only_rotations_and_the_hips_and_no_name_twice() {
    let packed = pack(&[sample("knight.glb"), sample_move("Walk")], &PackOptions::default()).unwrap();
    let body = &packed.character;
    assert_eq!(body.scene.clips().map(|(name, _)| name).collect::<Vec<_>>(), ["Walk", "Walk_1"]);
    assert!(packed.warnings.iter().any(|warning| warning.kind == crate::WarningKind::Renamed));
    for tracks in body.scene.clips.iter().flat_map(|clip| &clip.nodes) {
        assert!(tracks.rotation.is_some() && tracks.scale.is_none());
        assert_eq!(tracks.translation.is_some(), tracks.node == body.joint(Slot::Hips));
    }
    let speed = body.scene.clips[1].metadata.motion.as_ref().unwrap().ground_speed;
    assert!((speed * sample("moves.fbx").hips_height() - 1.3).abs() < 0.05, "{speed}");
}
