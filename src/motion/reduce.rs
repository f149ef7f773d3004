//! Dropping and rounding keys, within a tolerance that holds in the world however long the chain of joints.

use super::time_lists::{Stored, TimeLists};
use super::tracks::{mapped, rekey_times, rotation_of, sampled};
use crate::avatar::{BoneMap, Slot};
use crate::formats::rounded_rotation;
use crate::scene::{Clip, Encoding, Grid, Interpolate, Mask, NodeId, Scene, Track, mean_scale};
use glam::{DQuat, DVec3};
use std::rc::Rc;

/// How far a joint may be out of place for each radian of tolerance, in metres: 2 mm a degree.
const METRES_PER_RADIAN: f64 = 0.002 * 180.0 / std::f64::consts::PI;
/// An error in the hips or a leg makes a planted foot wander, which shows far sooner than one in an arm.
const LEGS_SHARE: f64 = 0.4;
/// Where no key is to be dropped, keys are rounded as for this tolerance, in degrees.
const ROUNDING_DEGREES: f64 = 0.1;

/// The compressed encoding whose rounding leaves room to drop keys within the tolerance, in degrees.
pub(crate) fn meshopt_for(tolerance: Option<f64>) -> Encoding {
    let allowed = LEGS_SHARE * tolerance.unwrap_or(ROUNDING_DEGREES).to_radians();
    let mut encodings = (10..16).map(|rotation_bits| Encoding::Meshopt { rotation_bits });
    encodings.find(|&encoding| rounding(encoding) <= allowed).unwrap_or(Encoding::Meshopt { rotation_bits: 16 })
}

/// The most that storing a key turns it, in radians.
fn rounding(encoding: Encoding) -> f64 {
    match encoding {
        Encoding::Plain => 1e-6,
        Encoding::ShortRotations => 2.0 / 32767.0,
        Encoding::Meshopt { rotation_bits } => 6f64.sqrt() / f64::from(1 << (rotation_bits - 1)),
    }
}

/// Reduces the clips of one scene, for its encoding.
pub(crate) struct Reducer<'a> {
    scene: &'a Scene,
    slots: Vec<Option<Slot>>,
    /// For each node, the length of a unit of its translation.
    metres_per_unit: Vec<f64>,
    /// In radians.
    tolerance: f64,
    drops_keys: bool,
}

/// For each time, a node's exact rotation in the world, seen from its reduced one.
type Errors = Option<Rc<Vec<DQuat>>>;

impl<'a> Reducer<'a> {
    /// The tolerance is in degrees. With none, keys are only rounded.
    pub fn new(scene: &'a Scene, joints: &BoneMap, tolerance: Option<f64>) -> Self {
        let mut slots = vec![None; scene.nodes.len()];
        joints.set().for_each(|(slot, joint)| slots[joint.0] = Some(slot));
        let worlds = scene.visible_worlds(&Clip::default(), 0.0);
        let scale = |parent: Option<NodeId>| parent.map_or(1.0, |parent| mean_scale(&worlds[parent.0]));
        let metres_per_unit = scene.nodes.iter().map(|node| scale(node.parent)).collect();
        let (drops_keys, tolerance) = (tolerance.is_some(), tolerance.unwrap_or(ROUNDING_DEGREES).to_radians());
        Self { scene, slots, metres_per_unit, tolerance, drops_keys }
    }

    /// The clip, and the widest angle in degrees by which dropping keys has turned one of the 21 joints in the world.
    pub fn reduced(&self, exact: &Clip) -> (Clip, f64) {
        let (mut clip, mut lists) = (exact.clone(), TimeLists::new(rekey_times(exact), self.scene.encoding));
        let mut widest = 0.0;
        if self.drops_keys {
            widest = self.reduce_rotations(&mut clip, &mut lists);
        } else {
            let rotations = clip.nodes.iter_mut().flat_map(|tracks| &mut tracks.rotation);
            rotations.for_each(|track| *track = mapped(track, |&rotation| self.round_rotation(rotation)));
        }
        let metres = self.tolerance * METRES_PER_RADIAN;
        let round_vector = |vector: &DVec3, grid: Grid| vector.map(|number| grid.round(number));
        for tracks in &mut clip.nodes {
            let units = metres / self.metres_per_unit[tracks.node.0];
            // A scale moves what is a metre away by as much as it is wrong.
            let factor = metres * self.scene.node(tracks.node).rest.scale.abs().max_element().max(1e-3);
            for (track, tolerance) in [(&mut tracks.translation, units), (&mut tracks.scale, factor)] {
                track.iter_mut().for_each(|track| self.reduce_numbers(track, tolerance, &mut lists, round_vector));
            }
        }
        let round_weights = |weights: &Vec<f64>, grid: Grid| weights.iter().map(|&it| grid.round(it)).collect();
        for morph in &mut clip.morphs {
            self.reduce_numbers(&mut morph.weights, self.tolerance, &mut lists, round_weights);
        }
        (clip, widest.to_degrees())
    }

    /// Joints are reduced parents first, and each is keyed to make up for its parent's error, so errors do not add up.
    fn reduce_rotations(&self, clip: &mut Clip, lists: &mut TimeLists) -> f64 {
        let (children, times) = (self.scene.children(), lists.frames.clone());
        let tops = self.scene.ids().rev().filter(|&id| self.scene.node(id).parent.is_none());
        let mut waiting: Vec<(NodeId, Errors)> = tops.map(|id| (id, None)).collect();
        let mut widest = 0f64;
        while let Some((node, above)) = waiting.pop() {
            let (slot, rest) = (self.slots[node.0], self.scene.node(node).rest);
            let is_core = slot.is_some_and(|slot| !slot.is_extra());
            let mut errors = match rotation_of(clip, node).cloned() {
                Some(track) if is_core || !track.is_constant(1e-6) => {
                    let mut wanted = sampled(&times, |time| track.sample(time));
                    // Fingers are seen against their hand.
                    if let Some(above) = above.filter(|_| is_core || slot.is_none()) {
                        wanted
                            .values
                            .iter_mut()
                            .zip(&*above)
                            .for_each(|(rotation, error)| *rotation = *error * *rotation);
                    }
                    let tolerance = (share(slot) * self.tolerance).max(rounding(self.scene.encoding));
                    let kept = lists.smallest(&wanted, &track.times, tolerance, |&it| self.round_rotation(it));
                    let keys = times.iter().zip(&wanted.values);
                    let errors: Vec<_> =
                        keys.map(|(&time, rotation)| kept.sample(time).inverse() * *rotation).collect();
                    if is_core {
                        widest = errors.iter().map(|error| error.gap(&DQuat::IDENTITY)).fold(widest, f64::max);
                    }
                    clip.tracks_mut(node).rotation = Some(kept);
                    Some(Rc::new(errors))
                }
                held => {
                    let local = held.as_ref().map_or(rest.rotation, |track| track.values[0]);
                    if held.is_some() {
                        clip.tracks_mut(node).rotation = Some(Track::constant(self.round_rotation(local)));
                    }
                    let above = above.filter(|_| !children[node.0].is_empty());
                    above.map(|above| Rc::new(above.iter().map(|&error| local.inverse() * error * local).collect()))
                }
            };
            // Below a mirror or an uneven scale, a rotation cannot make up for one above it.
            errors.take_if(|_| !rest.is_uniform() || rest.scale.min_element() < 0.0);
            waiting.extend(children[node.0].iter().rev().map(|&child| (child, errors.clone())));
        }
        widest
    }

    fn reduce_numbers<T: Stored>(
        &self,
        track: &mut Track<T>,
        tolerance: f64,
        lists: &mut TimeLists,
        round: impl Fn(&T, Grid) -> T,
    ) {
        let tolerance = tolerance.max(1e-6);
        let grid = self.scene.encoding.is_compressed().then(|| Grid::within(tolerance / 2.0));
        let round = |value: &T| grid.map_or_else(|| value.clone(), |grid| round(value, grid));
        // A morph track may have keys between the frames.
        let is_on_frames = |time: &f64| lists.frame_at(*time).is_some();
        *track = match self.drops_keys {
            false => mapped(track, round),
            true if !track.times.iter().all(is_on_frames) => mapped(&track.reduced(tolerance / 2.0, |_| false), round),
            true => lists.smallest(&sampled(&lists.frames, |time| track.sample(time)), &track.times, tolerance, round),
        };
    }

    fn round_rotation(&self, rotation: DQuat) -> DQuat {
        match self.scene.encoding {
            Encoding::Plain => rotation,
            Encoding::ShortRotations => {
                DQuat::from_array(rotation.to_array().map(|it| (it * 32767.0).round())).normalize()
            }
            Encoding::Meshopt { rotation_bits } => rounded_rotation(rotation, rotation_bits),
        }
    }
}

fn share(slot: Option<Slot>) -> f64 {
    match slot {
        Some(Slot::Spine | Slot::Chest) => 0.7,
        Some(_) if Mask::around(slot) == Mask::Lower => LEGS_SHARE,
        _ => 1.0,
    }
}
