use super::read;
use crate::limits::DEPTH;
use crate::scene::Scene;
use crate::{Error, Warning};
use glam::DVec3;

const ARM: &str = "HIERARCHY
ROOT Hips
{
  OFFSET 0 9 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT rig:Left Arm
  {
    OFFSET 1.5 0 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site
    {
      OFFSET 2 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 5 0 0 0 0 0 0 0
1 5 0 90 0 90 0 0 0
";

fn parse(text: &str) -> (Scene, Vec<Warning>) {
    let mut warnings = Vec::new();
    (read(text.as_bytes().into(), &mut warnings).unwrap(), warnings)
}

fn refusal(text: &str) -> Error {
    read(text.as_bytes().into(), &mut Vec::new()).unwrap_err()
}

#[test]
fn positions_replace_offsets_and_the_first_rotation_is_outermost() {
    let (scene, warnings) = parse(ARM);
    let names: Vec<_> = scene.nodes.iter().map(|node| node.name.as_str()).collect();
    assert_eq!(names, ["Hips", "rig:Left Arm", "rig:Left Arm_End"]);
    assert!(scene.nodes.iter().all(|node| node.is_bone) && warnings.is_empty());
    assert_eq!(scene.clips().collect::<Vec<_>>(), [("", 0.5)]);
    assert_eq!(scene.rest_pose().world_from_node[2].translation, DVec3::new(3.5, 9.0, 0.0));
    let tip = |time| scene.pose(&scene.clips[0], time).world_from_node[2].translation;
    assert_eq!(tip(0.0), DVec3::new(3.5, 5.0, 0.0));
    assert!(tip(0.5).abs_diff_eq(DVec3::new(1.0, 5.0, -3.5), 1e-9), "{}", tip(0.5));
    assert_eq!(scene.clips[0].nodes.len(), 1, "a joint that stays at rest has no track");
}

#[test]
fn positions_near_zero_on_most_joints_are_shifts_from_the_offsets() {
    let joint = "a { OFFSET 0 10 0 CHANNELS 1 Yposition ";
    let chain = format!("HIERARCHY\nROOT {joint}JOINT {joint}JOINT {joint}JOINT {joint}}}}}}}}}");
    for (row, top, warned) in [("5 0 0 1", 36.0, 1), ("5 0 10 11", 26.0, 0)] {
        let (scene, warnings) = parse(&format!("{chain}\nMOTION\nFrames: 1\nFrame Time: 1\n{row}\n"));
        assert_eq!((scene.pose(&scene.clips[0], 0.0).world_from_node[3].translation.y, warnings.len()), (top, warned));
    }
}

#[test]
fn a_file_as_people_save_it_reads_as_a_clean_one() {
    let clean = format!("{:?}", parse(ARM));
    for saved in [
        format!("\u{feff}{}\r\n", ARM.replace('\n', " \r\n").replace("  ", "\t")),
        ARM.replace("JOINT", "joint").replace("End Site", "END SITE").replace("Frame Time:", "frame time :"),
        ARM.replace("Arm\n  {", "Arm {").replace("Xrotation", "XROTATION"),
        ARM.replace('.', ","),
        ARM.replace("90 0 90", "90\n0 90"),
    ] {
        assert_eq!(format!("{:?}", parse(&saved)), clean, "{saved}");
    }
    let utf16: Vec<_> = format!("\u{feff}{ARM}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(utf16.into(), &mut Vec::new()).unwrap().nodes[1].name, "rig:Left Arm");
}

#[test]
fn several_roots_and_no_frames_give_a_skeleton_alone() {
    let hierarchy = ARM.split("MOTION").next().unwrap().to_owned() + "ROOT Prop { OFFSET 1 2 3 }\n";
    for motion in ["", "MOTION\nFrames: 0\nFrame Time: 0.1\n"] {
        let (scene, warnings) = parse(&format!("{hierarchy}{motion}"));
        assert_eq!((scene.nodes[3].name.as_str(), scene.nodes[3].parent), ("Prop", None));
        assert!(scene.clips.is_empty() && warnings.is_empty());
    }
}

#[test]
fn a_wrong_frame_count_or_time_is_a_warning() {
    for (text, duration, words) in [
        (ARM.replace("Frames: 2", "Frames: 7"), 0.5, "claims 7 frames and holds 2"),
        (ARM.replace("Frames: 2", "Frames: 1"), 0.5, "claims 1 frame and holds 2"),
        (ARM.replace("Time: 0.5", "Time: 0"), 1.0 / 30.0, "30 frames a second"),
    ] {
        let (scene, warnings) = parse(&text);
        assert_eq!(scene.clips[0].duration, duration);
        assert!(warnings[0].message.contains(words), "{warnings:?}");
    }
}

#[test]
fn an_error_names_its_line() {
    for (text, line, words) in [
        (ARM.replace("90 0 90 0 0 0", "90"), 20, "has 4 numbers for 9 channels"),
        (ARM.replace("1 5 0", "1 NaN 0"), 20, "\"NaN\" stands where a number"),
        (ARM.replace("1.5 0 0", "1.5,0,0"), 8, "\"1.5,0,0\""),
        (ARM.replace("3 Xrotation", "3 Wrotation"), 9, "Wrotation"),
        (ARM.replace("CHANNELS 3", "CHANNELS 4000000000"), 9, "more than 9 channels"),
        (ARM.replace("Frames: 2", "Frames: 99999999999999999999"), 17, "animation keys"),
        (ARM.replace("Time: 0.5", "Time: 1e300"), 18, "seconds in one clip"),
        (ARM.split("End Site").next().unwrap().into(), 9, "cut off"),
        (format!("HIERARCHY\nROOT a {{\n{}", "JOINT b {\n".repeat(9999)), DEPTH.most + 2, "levels of nodes"),
    ] {
        let error = refusal(&text);
        assert!(error.line() == Some(line) && error.cause().contains(words), "{error}");
    }
}

#[test]
fn a_file_cut_anywhere_is_refused_or_has_only_whole_frames() {
    for length in 0..ARM.len() - 1 {
        let mut warnings = Vec::new();
        if let Ok(scene) = read(ARM.as_bytes()[..length].into(), &mut warnings) {
            assert!(scene.nodes.len() == 3 && (scene.clips.is_empty() || !warnings.is_empty()), "{length}");
        }
    }
}
