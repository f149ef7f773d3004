//! Taking a clip's travel away, or handing it to `Root`.

use super::Travel;
use super::climb::support_heights;
use crate::avatar::Slot;
use crate::body::{Body, Playback};
use crate::motion::curve::{Fit, Frames};
use crate::motion::in_between::shortest_turn;
use crate::motion::tracks::{dense_times, frame_times, sampled};
use crate::scene::{Clip, Isometry, NodeId, Track, rounded};
use crate::{Character, Warning, WarningKind};
use glam::{DQuat, DVec3};

/// Hips that stay this near to a straight line, in hips heights, only sway about it.
const WIDEST_SWAY: f64 = 0.15;
/// The same for the heading: a run turns the hips by about 20° each way.
const WIDEST_YAW_SWAY_DEGREES: f64 = 35.0;
/// A clip that starts further than this from the origin, in hips heights, has travelled there.
const AT_THE_ORIGIN: f64 = 0.25;
/// A path that bends is smoothed so much that a step's sway is left out of it.
const PATH_EASE_SECONDS: f64 = 0.3;

/// The warning is for a calibration frame.
pub(super) fn apply(body: &Body, clip: &mut Clip, travel: Travel) -> Option<Warning> {
    if travel == Travel::Keep || !clip.covers(None) {
        return None;
    }
    fold_root(body, clip);
    let original = clip.clone();
    let (playback, times) = (Playback::new(body, &original), frame_times(clip));
    let (_, moving) = playback.split_calibration(&times);
    let start = moving[0];
    let hips: Vec<Isometry> = moving.iter().map(|&time| playback.slot(Slot::Hips, time)).collect();
    let on_ground: Vec<DVec3> = hips.iter().map(|hips| hips.translation.with_y(0.0)).collect();
    let ground = path_along(&on_ground, moving, body.hips_height());
    let rise = matches!(travel, Travel::InPlaceAll | Travel::RootAll).then(|| {
        let supports: Vec<DVec3> = support_heights(playback, moving).iter().map(|height| DVec3::Y * height).collect();
        path_along(&supports, moving, body.hips_height())
    });
    let path = |time| ground.sample(time) + rise.as_ref().map_or(DVec3::ZERO, |rise| rise.sample(time));
    if travel.goes_to_root() {
        let yaws = trend(&headings(&hips), moving, WIDEST_YAW_SWAY_DEGREES.to_radians());
        let yaw = sampled(&times, |time| DQuat::from_rotation_y(yaws.sample(time).y));
        rebase(body, clip, &times, |time| Isometry { translation: path(time), rotation: yaw.sample(time) });
        set_root(clip, sampled(&times, path), yaw);
    } else {
        let length: f64 = ground.values.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let speed = if clip.duration > start { length / (clip.duration - start) } else { 0.0 };
        clip.metadata.speed_removed = Some(rounded(clip.metadata.speed_removed.unwrap_or(0.0) + speed, 4));
        let under_hips = |time| playback.slot(Slot::Hips, time).translation.with_y(0.0);
        let at = |time| match travel {
            Travel::Pin => under_hips(time),
            _ if time < start => path(start) + under_hips(time) - on_ground[0],
            _ => path(time),
        };
        rebase(body, clip, &times, |time| Isometry { translation: at(time), rotation: DQuat::IDENTITY });
    }
    (start > 0.0).then(|| {
        let message = format!(
            "clip {:?} opens on a calibration frame, which is not counted as travel: --trim {:.5}: cuts it off",
            clip.name,
            playback.motion_start()
        );
        Warning::new(WarningKind::Repaired, &clip.name, message)
    })
}

/// Where the points have travelled to at each time, without their sway.
fn path_along(points: &[DVec3], times: &[f64], hips_height: f64) -> Track<DVec3> {
    let mut path = trend(points, times, WIDEST_SWAY * hips_height);
    if points[0].length() > AT_THE_ORIGIN * hips_height {
        path.values.iter_mut().for_each(|at| *at += points[0]);
    }
    path
}

/// How far the values have come since the first, without their sway: a straight line if they stay within `sway` of it.
/// It ends where they do, so a loop that is rid of it closes.
fn trend(values: &[DVec3], times: &[f64], sway: f64) -> Track<DVec3> {
    let last = values.len() - 1;
    let line = |frame: usize| (values[last] - values[0]) * frame as f64 / last.max(1) as f64;
    let off_line = |frame: usize| values[frame] - values[0] - line(frame);
    let mut bends = vec![DVec3::ZERO; values.len()];
    if (0..=last).any(|frame| off_line(frame).length() > sway) {
        let mut fit = Fit::new(Frames::of(times, false));
        (0..=last).for_each(|frame| fit.pull_value(frame, off_line(frame), if frame % last == 0 { 1e12 } else { 1.0 }));
        bends = fit.solve(PATH_EASE_SECONDS);
    }
    times.iter().zip(bends).enumerate().map(|(frame, (&time, bend))| (time, line(frame) + bend)).collect()
}

/// The yaw of the hips in radians, as Y, counting whole turns. It holds still while they are upside down and have none.
fn headings(hips: &[Isometry]) -> Vec<DVec3> {
    /// The squared cosine of half the tilt: about 100°.
    const UPRIGHT_ENOUGH: f64 = 0.4;
    let yaw = |&Isometry { rotation, .. }: &Isometry| {
        (rotation.w * rotation.w + rotation.y * rotation.y > UPRIGHT_ENOUGH).then(|| 2.0 * rotation.y.atan2(rotation.w))
    };
    let mut last = hips.iter().find_map(yaw).unwrap_or(0.0);
    let follow = |hips: &Isometry| {
        last += yaw(hips).map_or(0.0, |yaw| shortest_turn(yaw - last));
        DVec3::Y * last
    };
    hips.iter().map(follow).collect()
}

fn set_root(clip: &mut Clip, path: Track<DVec3>, yaw: Track<DQuat>) {
    let root = clip.tracks_mut(Character::ROOT);
    (root.translation, root.rotation) = (Some(path), Some(yaw));
}

/// Hands any motion of `Root` down to its children.
pub(in crate::motion) fn fold_root(body: &Body, clip: &mut Clip) {
    let Some(root) = clip.tracks_of(Character::ROOT).cloned() else { return };
    clip.nodes.remove(0);
    let inverse = |time| {
        let place = root.sample(time, &Default::default());
        let rotation = place.rotation.inverse();
        Isometry { translation: rotation * -place.translation, rotation }
    };
    rebase(body, clip, &dense_times(root.key_times()), inverse);
}

/// Keys the hips, and the side bones that travel beside them, as they are seen from a moving `base`.
fn rebase(body: &Body, clip: &mut Clip, base_times: &[f64], base: impl Fn(f64) -> Isometry) {
    let is_carried = |node: &NodeId| {
        let is_keyed = clip.tracks_of(*node).is_some() || *node == body.joint(Slot::Hips);
        is_keyed && body.scene.node(*node).parent == Some(Character::ROOT)
    };
    for node in body.scene.ids().filter(is_carried).collect::<Vec<_>>() {
        let own_times = clip.tracks_of(node).into_iter().flat_map(|tracks| tracks.key_times());
        let (playback, times) = (Playback::new(body, clip), dense_times(own_times.chain([base_times])));
        let places = sampled(&times, |time| base(time).inverse_transform_point(playback.local(node, time).translation));
        let rotations = sampled(&times, |time| base(time).rotation.inverse() * playback.local(node, time).rotation);
        let tracks = clip.tracks_mut(node);
        (tracks.translation, tracks.rotation) = (Some(places), Some(rotations));
    }
}

pub(super) fn clamp_up(body: &Body, clip: &mut Clip) {
    let motion_start = Playback::new(body, clip).motion_start();
    let hips = clip.nodes.iter_mut().find(|tracks| tracks.node == body.joint(Slot::Hips));
    if let Some(track) = hips.and_then(|tracks| tracks.translation.as_mut()) {
        let start = track.sample(motion_start).y;
        track.values.iter_mut().for_each(|at| at.y = at.y.min(start));
        clip.metadata.clamp_up = true;
    }
}
