use super::*;
use crate::scene::STEP_SECONDS;

/// An `arm` whose `hand` is one unit along X, and a take.
fn arm(seconds: [f64; 2], props: &[(&str, &str)]) -> (Fbx, usize, usize) {
    let mut fbx = Fbx::default();
    let arm = fbx.bone("arm", ROOT, props);
    fbx.bone("hand", arm, &[("Lcl Translation", "1,0,0")]);
    let layer = fbx.take("Armature|Wave", seconds);
    (fbx, arm, layer)
}

fn played(seconds: [f64; 2], channel: &str, flags: u32, keys: &[(f64, f64)]) -> Scene {
    let (mut fbx, arm, layer) = arm(seconds, &[]);
    fbx.key(layer, arm, channel, flags, keys);
    fbx.load().scene
}

#[test]
fn euler_keys_at_0_and_360_degrees_spin_however_close_they_are() {
    for seconds in [2.0, 2.0 / 30.0] {
        let scene = played([0.0, seconds], "Lcl Rotation|Z", LINEAR, &[(0.0, 0.0), (seconds, 360.0)]);
        for (share, wanted) in [(0.25, [0.0, 1.0, 0.0]), (0.5, [-1.0, 0.0, 0.0]), (0.75, [0.0, -1.0, 0.0])] {
            assert_near(place(&scene, "hand", share * seconds), wanted);
        }
        assert!(scene.clips[0].key_times().len() <= 6);
    }
}

#[test]
fn a_recording_gains_no_key_and_does_not_spin_where_its_angles_wrap() {
    let scene =
        played([0.0, 2.0 / 30.0], "Lcl Rotation|Z", CUBIC, &[(0.0, 170.0), (1.0 / 30.0, -170.0), (2.0 / 30.0, -150.0)]);
    assert_eq!(scene.clips[0].key_times().len(), 3);
    assert_near(place(&scene, "hand", 0.5 / 30.0), [-1.0, 0.0, 0.0]);
}

#[test]
fn keys_at_whole_seconds_keep_their_times_and_the_last_value() {
    let scene = played([0.0, 3.0], "Lcl Translation|Y", LINEAR, &[(0.0, 0.0), (1.0, 1.0), (2.0, 2.0), (3.0, 7.0)]);
    assert_eq!(scene.clips().collect::<Vec<_>>(), [("Armature|Wave", 3.0)]);
    assert_eq!(scene.clips[0].key_times(), [0.0, 1.0, 2.0, 3.0]);
    assert_near(place(&scene, "arm", 3.0), [0.0, 7.0, 0.0]);
}

#[test]
fn an_eased_curve_is_met_on_every_frame() {
    let scene = played([0.0, 1.0], "Lcl Translation|Y", CUBIC, &[(0.0, 0.0), (1.0, 1.0)]);
    for time in (0..=30).map(|frame| f64::from(frame) / 30.0) {
        assert_near(place(&scene, "arm", time), [0.0, time * time * (3.0 - 2.0 * time), 0.0]);
    }
}

#[test]
fn a_clip_is_its_declared_range_unless_that_is_nonsense() {
    for (declared, duration, first) in
        [([2.0, 2.5], 0.5, 2.0), ([0.0, 0.0], 3.0, 1.0), ([9.0, 12.0], 3.0, 1.0), ([0.0, 1e6], 3.0, 1.0)]
    {
        let scene = played(declared, "Lcl Translation|Y", LINEAR, &[(1.0, 1.0), (4.0, 4.0)]);
        assert_eq!(scene.clips[0].duration, duration);
        assert_near(place(&scene, "arm", 0.0), [0.0, first, 0.0]);
    }
}

#[test]
fn a_step_to_scale_zero_is_a_short_ramp() {
    let scene = played([0.0, 2.0], "Lcl Scaling|X", STEP, &[(0.0, 1.0), (1.0, 0.0)]);
    assert_eq!(scene.clips[0].key_times(), [0.0, 1.0 - STEP_SECONDS, 1.0, 2.0]);
    assert_near(place(&scene, "hand", 0.999), [1.0, 0.0, 0.0]);
    assert_near(place(&scene, "hand", 1.0), [0.0; 3]);
}

#[test]
fn a_still_channel_is_one_key_or_none_and_an_empty_take_stays() {
    let still = |value| played([0.0, 1.0], "Lcl Translation|Y", CUBIC, &[(0.0, value), (1.0, value)]).clips.remove(0);
    assert_eq!(still(3.0).channels().collect::<Vec<_>>(), [[0.0]]);
    assert_eq!((still(0.0).channels().count(), still(0.0).duration), (0, 1.0));
}

#[test]
fn a_node_turns_about_its_pivot() {
    let (mut fbx, arm, layer) = arm([0.0, 1.0], &[("RotationPivot", "1,0,0")]);
    fbx.key(layer, arm, "Lcl Rotation|Z", LINEAR, &[(0.0, 0.0), (1.0, 180.0)]);
    let scene = fbx.load().scene;
    assert_near(place(&scene, "arm", 0.5), [1.0, -1.0, 0.0]);
    assert_near(place(&scene, "hand", 0.3), [1.0, 0.0, 0.0]);
}

#[test]
fn rotation_orders_and_pre_and_post_rotations_play_as_ufbx_plays_them() {
    for (order, active) in (0..6).flat_map(|order| [(order, "0"), (order, "1")]) {
        let order = order.to_string();
        let props = [
            ("RotationOrder", &*order),
            ("RotationActive", active),
            ("PreRotation", "10,20,30"),
            ("PostRotation", "-40,5,70"),
        ];
        let (mut fbx, arm, layer) = arm([0.0, 1.0], &props);
        fbx.key(layer, arm, "Lcl Rotation|Z", LINEAR, &[(0.0, 0.0), (1.0, 100.0)]);
        let text = fbx.text().replace("\"d|Y\", \"\", \"\", \"A\",0", "\"d|Y\", \"\", \"\", \"A\",35");
        let source = ufbx::load_memory(text.as_bytes(), ufbx::LoadOpts::default()).unwrap();
        let posed = ufbx::evaluate_scene(&source, &source.anim, 0.4, ufbx::EvaluateOpts::default()).unwrap();
        let ufbx::Matrix { m03, m13, m23, .. } = ufbx::find_node(&posed, "hand").unwrap().node_to_world;
        assert_near(place(&read_bytes(text.as_bytes(), &[]).unwrap().scene, "hand", 0.4), [m03, m13, m23]);
    }
}

#[test]
fn layers_add_up() {
    let (mut fbx, arm, base) = arm([0.0, 1.0], &[]);
    let extra = fbx.add("AnimationLayer", "", "", &properties(&[("Weight", "50"), ("BlendMode", "0")]));
    fbx.link(extra, base - 1);
    fbx.key(base, arm, "Lcl Translation|X", LINEAR, &[(0.0, 0.0), (1.0, 2.0)]);
    fbx.key(extra, arm, "Lcl Translation|Y", LINEAR, &[(0.0, 0.0), (0.5, 8.0), (1.0, 0.0)]);
    assert_near(place(&fbx.load().scene, "arm", 0.5), [1.0, 4.0, 0.0]);
}

#[test]
fn a_child_that_ignores_a_keyed_scale_moves_but_keeps_its_size() {
    let mut fbx = Fbx::default();
    let arm = fbx.bone("arm", ROOT, &[]);
    let hand = fbx.bone("hand", arm, &[("Lcl Translation", "1,0,0"), ("InheritType", "2")]);
    fbx.bone("finger", hand, &[("Lcl Translation", "1,0,0")]);
    let layer = fbx.take("Stretch", [0.0, 1.0]);
    fbx.key(layer, arm, "Lcl Scaling|X", LINEAR, &[(0.0, 1.0), (1.0, 3.0)]);
    let scene = fbx.load().scene;
    assert_near(place(&scene, "finger", 1.0), [4.0, 0.0, 0.0]);
    assert_eq!(["arm", "arm_scale"].map(|name| scene.node(scene.find(name).unwrap()).is_bone), [true, false]);
}
