//! Taking a clip's travel away, or handing it to `Root`.

use super::Travel;
use crate::Character;
use crate::avatar::Slot;
use crate::motion::between::shortest_turn;
use crate::motion::curve::{Fit, Frames};
use crate::motion::extras::{self, CLAMP_UP, SPEED_REMOVED, covers};
use crate::motion::played::{Place, Played};
use crate::motion::tracks::{dense_times, frame_times, sampled, tracks_mut};
use crate::scene::{Clip, NodeId, Track};
use glam::{DQuat, DVec3};

/// Hips that stay this near to a straight line, in hips heights, only sway about it.
const WIDEST_SWAY: f64 = 0.15;
/// The same for the heading: a run turns the hips by about 20° each way.
const WIDEST_YAW_SWAY_DEGREES: f64 = 35.0;
/// A clip that starts further than this from the origin, in hips heights, has travelled there.
const AT_THE_ORIGIN: f64 = 0.25;
/// A path that bends is smoothed so much that a step's sway is left out of it.
const PATH_EASE_SECONDS: f64 = 0.3;

pub(super) fn apply(body: &Character, clip: &mut Clip, travel: Travel) {
    if travel == Travel::Keep || !covers(clip, None) {
        return;
    }
    fold_root(body, clip);
    let (played, times) = (Played::new(body, clip), frame_times(clip));
    let hips: Vec<Place> = times.iter().map(|&time| played.slot(Slot::Hips, time)).collect();
    let path = ground_path(&hips, &times, body.hips_height());
    if travel == Travel::Root {
        let yaws = trend(&headings(&hips), &times, WIDEST_YAW_SWAY_DEGREES.to_radians());
        let yaw = sampled(&times, |time| DQuat::from_rotation_y(yaws.sample(time).y));
        let root = |time| Place { at: path.sample(time), turn: yaw.sample(time) };
        rebase(body, clip, &times, root);
        return set_root(clip, path, yaw);
    }
    let length: f64 = path.values.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let speed = if clip.duration > 0.0 { length / clip.duration } else { 0.0 };
    let removed = extras::number(clip, SPEED_REMOVED).unwrap_or(0.0) + speed;
    clip.extras.insert(SPEED_REMOVED.into(), extras::rounded(removed).into());
    let original = clip.clone();
    let under_hips = |time| Played::new(body, &original).slot(Slot::Hips, time).at.with_y(0.0);
    let at = |time| if travel == Travel::Pin { under_hips(time) } else { path.sample(time) };
    rebase(body, clip, &times, |time| Place { at: at(time), turn: DQuat::IDENTITY });
}

/// Where the body has travelled to at each time, without its sway.
fn ground_path(hips: &[Place], times: &[f64], hips_height: f64) -> Track<DVec3> {
    let points: Vec<DVec3> = hips.iter().map(|hips| hips.at.with_y(0.0)).collect();
    let mut path = trend(&points, times, WIDEST_SWAY * hips_height);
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
        (0..=last).for_each(|frame| fit.wish_value(frame, off_line(frame), if frame % last == 0 { 1e12 } else { 1.0 }));
        bends = fit.solve(PATH_EASE_SECONDS);
    }
    times.iter().zip(bends).enumerate().map(|(frame, (&time, bend))| (time, line(frame) + bend)).collect()
}

/// The yaw of the hips in radians, as Y, counting whole turns. It holds still while they are upside down and have none.
fn headings(hips: &[Place]) -> Vec<DVec3> {
    /// The squared cosine of half the tilt: about 100°.
    const UPRIGHT_ENOUGH: f64 = 0.4;
    let yaw = |&Place { turn, .. }: &Place| {
        (turn.w * turn.w + turn.y * turn.y > UPRIGHT_ENOUGH).then(|| 2.0 * turn.y.atan2(turn.w))
    };
    let mut last = hips.iter().find_map(yaw).unwrap_or(0.0);
    let follow = |hips: &Place| {
        last += yaw(hips).map_or(0.0, |yaw| shortest_turn(yaw - last));
        DVec3::Y * last
    };
    hips.iter().map(follow).collect()
}

fn set_root(clip: &mut Clip, path: Track<DVec3>, yaw: Track<DQuat>) {
    let root = tracks_mut(clip, Character::ROOT);
    (root.translation, root.rotation) = (Some(path), Some(yaw));
}

/// Hands any motion of `Root` down to its children.
pub(in crate::motion) fn fold_root(body: &Character, clip: &mut Clip) {
    let Some(root) = clip.tracks_of(Character::ROOT).cloned() else { return };
    clip.nodes.remove(0);
    let inverse = |time| {
        let place = root.sample(time, &Default::default());
        let turn = place.rotation.inverse();
        Place { at: turn * -place.translation, turn }
    };
    rebase(body, clip, &dense_times(root.key_times()), inverse);
}

/// Keys the hips, and the side bones that travel beside them, as they are seen from a moving `base`.
fn rebase(body: &Character, clip: &mut Clip, base_times: &[f64], base: impl Fn(f64) -> Place) {
    let is_carried = |node: &NodeId| {
        let is_keyed = clip.tracks_of(*node).is_some() || *node == body.joint(Slot::Hips);
        is_keyed && body.scene.node(*node).parent == Some(Character::ROOT)
    };
    for node in body.scene.ids().filter(is_carried).collect::<Vec<_>>() {
        let own_times = clip.tracks_of(node).into_iter().flat_map(|tracks| tracks.key_times());
        let (played, times) = (Played::new(body, clip), dense_times(own_times.chain([base_times])));
        let places = sampled(&times, |time| base(time).local_point(played.local(node, time).translation));
        let turns = sampled(&times, |time| base(time).turn.inverse() * played.local(node, time).rotation);
        let tracks = tracks_mut(clip, node);
        (tracks.translation, tracks.rotation) = (Some(places), Some(turns));
    }
}

pub(super) fn clamp_up(body: &Character, clip: &mut Clip) {
    let hips = clip.nodes.iter_mut().find(|tracks| tracks.node == body.joint(Slot::Hips));
    if let Some(track) = hips.and_then(|tracks| tracks.translation.as_mut()) {
        let start = track.values[0].y;
        track.values.iter_mut().for_each(|at| at.y = at.y.min(start));
        clip.extras.insert(CLAMP_UP.into(), true.into());
    }
}
