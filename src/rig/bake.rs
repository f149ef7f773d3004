//! Keying a source clip on the new joints, so that every one of them is where its bone was.

use super::capture::{in_pieces, is_capture};
use super::plan::{Anchor, Branch};
use super::samples::{Tolerance, is_long, push_split, samples};
use super::shear;
use super::still::still_branches;
use super::survey::Survey;
use crate::Result;
use crate::avatar::{PerSlot, Slot};
use crate::limits::KEYS;
use crate::scene::{Bind, Clip, Interpolate, Keys, NodeId, NodeTracks, Scene, Track, Trs, polar};
use glam::{DAffine3, DQuat, DVec3};

/// What one track may be off by, in metres on a body 1.8 m tall. A chain of ten stays well within 1 mm.
const TRACK_METRES: f64 = 4e-5;
/// What leaving out a scale or a shear may cost, on the same body.
const SHAPE_METRES: f64 = 2e-4;
/// A hidden node is played at this scale, so that what hangs from it still has a frame.
const LEAST_SCALE: f64 = 1e-6;

/// A node of the output, by its place in the list of slots or of branches.
#[derive(Clone, Copy)]
enum Joint {
    Slot(usize),
    Branch(usize),
}

/// One clip's tracks. The nodes that they name are set once the output's nodes are known.
#[derive(Clone)]
pub(super) struct Rekeyed {
    pub slots: PerSlot<Option<NodeTracks>>,
    pub branches: Vec<NodeTracks>,
    /// The rotation of the inner node, for each branch that needs two for its shear.
    pub inner: Vec<Option<Track<DQuat>>>,
}

/// A slot, and the bone that moves it.
struct Driven {
    slot: Slot,
    /// The place of its parent in the list.
    parent: Option<usize>,
    driver: NodeId,
    bone_from_slot: DAffine3,
    /// In its parent's frame.
    rest: DVec3,
}

pub(super) struct Rekeyer<'a> {
    scene: &'a Scene,
    survey: &'a Survey,
    branches: &'a [Branch],
    slots: Vec<Driven>,
    /// Each slot's place in `slots`.
    places: PerSlot<Option<usize>>,
    /// The body's size over 1.8 m.
    size: f64,
}

impl<'a> Rekeyer<'a> {
    pub fn new(scene: &'a Scene, bind: &Bind, survey: &'a Survey, branches: &'a [Branch]) -> Self {
        let (mut slots, mut places) = (Vec::new(), PerSlot::default());
        for (slot, joint) in survey.joints.set() {
            let stored_from_bone = survey.stored_from_bind * bind.bind_from_node[joint.driver.0];
            let above = survey.joints.first(slot.ancestors()).map_or(DVec3::ZERO, |above| above.rest);
            places[slot] = Some(slots.len());
            slots.push(Driven {
                slot,
                parent: places.first(slot.ancestors()),
                driver: joint.driver,
                bone_from_slot: stored_from_bone.inverse() * joint.stored_from_joint,
                rest: joint.rest - above,
            });
        }
        Self { scene, survey, branches, slots, places, size: survey.height / 1.8 }
    }

    pub fn bake(&self, clip: &Clip, is_needed: &[bool]) -> Result<Rekeyed> {
        let is_still = still_branches(self.scene, self.survey, self.branches, clip);
        let moving: Vec<_> = (0..self.branches.len()).filter(|&index| is_needed[index] && !is_still[index]).collect();
        let keys = Keys::from(clip.key_times());
        if is_capture(clip, &keys) {
            KEYS.check(keys.len() * (self.slots.len() + moving.len()))?;
            let slots = PerSlot::from_fn(|slot| self.places[slot].map(|at| Trs::at(self.slots[at].rest)));
            let branches: Vec<_> = self.branches.iter().map(|branch| branch.rest).collect();
            if let Some(joined) =
                in_pieces(&keys, (slots, &branches), |piece| self.bake_at(clip, &moving, piece, true))?
            {
                return Ok(joined);
            }
        }
        self.bake_at(clip, &moving, &keys, false)
    }

    /// `moving` are the branches to key. A piece of a capture is keyed at its `keys` alone.
    fn bake_at(&self, clip: &Clip, moving: &[usize], keys: &[f64], is_piece: bool) -> Result<Rekeyed> {
        let sources = moving.iter().map(|&index| self.branches[index].source);
        let watched = self.scene.with_ancestors(sources.chain(self.slots.iter().map(|driven| driven.driver)));
        let slots = || (0..self.slots.len()).map(Joint::Slot);
        let all: Vec<_> = slots().chain((0..self.branches.len()).map(Joint::Branch)).collect();
        let moving: Vec<_> = slots().chain(moving.iter().copied().map(Joint::Branch)).collect();
        let mut frame = Frame::new(self.scene);
        let locals = |time, joints: &[Joint]| {
            self.pose(&mut frame, clip, time, &watched);
            let local = |&joint: &Joint| match joint {
                Joint::Slot(index) => self.slot_local(index, &frame).affine(),
                Joint::Branch(index) => self.branch_local(&self.branches[index], &frame),
            };
            joints.iter().map(local).collect()
        };
        let samples = match is_piece {
            true => keys.iter().map(|&time| (time, moving[..].into())).collect(),
            false => samples(keys, &moving, locals, |joint| self.tolerance(joint))?,
        };
        let mut slots = vec![(Vec::new(), Vec::new()); self.slots.len()];
        let mut branches = vec![(Vec::new(), Vec::new()); self.branches.len()];
        let for_all = samples.iter().filter(|(_, joints)| joints.len() == moving.len()).count();
        for &joint in &moving {
            match joint {
                Joint::Slot(at) => slots[at] = (Vec::with_capacity(for_all), Vec::with_capacity(for_all)),
                Joint::Branch(at) => branches[at] = (Vec::with_capacity(for_all), Vec::with_capacity(for_all)),
            }
        }
        let all_nodes: Vec<_> = self.scene.ids().collect();
        for (index, (time, joints)) in samples.iter().enumerate() {
            // What is still is worked out once.
            let (nodes, joints) = if index == 0 { (&all_nodes, &all[..]) } else { (&watched, &joints[..]) };
            self.pose(&mut frame, clip, *time, nodes);
            for &joint in joints {
                match joint {
                    Joint::Slot(at) => slots[at].extend([(*time, self.slot_local(at, &frame))]),
                    Joint::Branch(at) => branches[at].extend([(*time, self.branch_local(&self.branches[at], &frame))]),
                }
            }
        }
        let slots = PerSlot::from_fn(|slot| {
            let at = self.places[slot]?;
            let (times, values) = std::mem::take(&mut slots[at]);
            Some(self.slot_tracks(&self.slots[at], clip, &times, &values))
        });
        let is_long = is_long(keys);
        let keyed = branches.into_iter().enumerate().map(|(index, (times, values))| {
            let (branch, locals) = (&self.branches[index], Track::new(times, values));
            let local = |time| {
                self.pose(&mut frame, clip, time, &watched);
                self.branch_local(branch, &frame)
            };
            self.branch_tracks(index, clip, &locals, Some(local).filter(|_| is_long && locals.times.len() > 1))
        });
        let (branches, inner) = keyed.collect::<Result<_>>()?;
        Ok(Rekeyed { slots, branches, inner })
    }

    fn tolerance(&self, joint: Joint) -> Tolerance {
        let reach = if let Joint::Branch(index) = joint { self.branches[index].reach } else { self.survey.height };
        Tolerance { metres: TRACK_METRES * self.size, reach }
    }

    /// The branch above it, if that is its parent in the source too.
    fn kept_parent(&self, branch: &Branch) -> Option<&Branch> {
        let Anchor::Branch(above) = branch.anchor else { return None };
        Some(&self.branches[above]).filter(|above| self.scene.node(branch.source).parent == Some(above.source))
    }

    fn pose(&self, frame: &mut Frame, clip: &Clip, time: f64, nodes: &[NodeId]) {
        let shown = |factor: f64| if factor.abs() < LEAST_SCALE * LEAST_SCALE { LEAST_SCALE } else { factor };
        let Frame { locals, world_from_bone, world_from_slot } = frame;
        for &id in nodes {
            let node = self.scene.node(id);
            let local = clip.tracks_of(id).map_or(node.rest, |tracks| tracks.sample(time, &node.rest));
            locals[id.0] = Trs { scale: local.scale.map(shown), ..local };
            let above = node.parent.map_or(&self.survey.placement.world_from_file, |parent| &world_from_bone[parent.0]);
            world_from_bone[id.0] = *above * locals[id.0].affine();
        }
        world_from_slot.clear();
        world_from_slot.extend(self.slots.iter().map(|driven| {
            let world = world_from_bone[driven.driver.0] * driven.bone_from_slot;
            (polar(world.matrix3), world.translation)
        }));
    }

    /// The slot in its parent's frame.
    fn slot_local(&self, index: usize, frame: &Frame) -> Trs {
        let (rotation, at) = frame.world_from_slot[index];
        let parent = self.slots[index].parent;
        let (above, from) = parent.map_or((DQuat::IDENTITY, DVec3::ZERO), |parent| frame.world_from_slot[parent]);
        let back = above.conjugate();
        Trs { translation: back * (at - from), rotation: back * rotation, scale: DVec3::ONE }
    }

    /// The branch in its anchor's frame.
    fn branch_local(&self, branch: &Branch, frame: &Frame) -> DAffine3 {
        let world = |branch: &Branch| frame.world_from_bone[branch.source.0] * branch.bone_from_joint;
        let local = match (self.kept_parent(branch), branch.anchor) {
            (Some(above), _) => {
                above.bone_from_joint.inverse() * frame.locals[branch.source.0].affine() * branch.bone_from_joint
            }
            (None, Anchor::Root) => world(branch),
            (None, Anchor::Branch(above)) => world(&self.branches[above]).inverse() * world(branch),
            (None, Anchor::Slot(slot)) => {
                let (rotation, translation) = self.places[slot].map(|at| frame.world_from_slot[at]).unwrap_or_default();
                let back = rotation.inverse();
                DAffine3::from_rotation_translation(back, back * -translation) * world(branch)
            }
        };
        if local.is_finite() { local } else { branch.rest.affine() }
    }

    /// Every slot has a rotation track and the hips have a translation, so that a clip leaves nothing of the last one.
    fn slot_tracks(&self, driven: &Driven, clip: &Clip, times: &[f64], locals: &[Trs]) -> NodeTracks {
        let mut tracks =
            self.tracks(times, locals, &Trs::at(driven.rest), clip.tracks_of(driven.driver), self.survey.height);
        tracks.rotation.get_or_insert(Track::constant(DQuat::IDENTITY));
        if driven.slot == Slot::Hips {
            tracks.translation.get_or_insert(Track::constant(driven.rest));
        }
        tracks
    }

    /// `probe` gives the branch's local transform at any time, if the clip is long and the branch moves.
    fn branch_tracks(
        &self,
        index: usize,
        clip: &Clip,
        locals: &Track<DAffine3>,
        probe: Option<impl FnMut(f64) -> DAffine3>,
    ) -> Result<(NodeTracks, Option<Track<DQuat>>)> {
        let branch = &self.branches[index];
        let allowed = SHAPE_METRES * self.size / branch.reach;
        let (rest, own) = (branch.rest.affine(), clip.tracks_of(branch.source));
        if branch.slot.is_some() && locals.values.iter().all(|it| it.matrix3.abs_diff_eq(rest.matrix3, allowed / 2.0)) {
            return Ok((NodeTracks::new(NodeId(0)), None));
        }
        let mut outer =
            Track { times: locals.times.clone(), values: locals.values.iter().map(Trs::from_affine).collect() };
        let mut inner = None;
        if locals.values.iter().zip(&outer.values).any(|(local, nearest)| shear::loss(local, nearest) > allowed) {
            let (mut keys, mut last) = (Vec::new(), DQuat::IDENTITY);
            if let Some(mut probe) = probe {
                let tolerance = self.tolerance(Joint::Branch(index));
                locals.times.iter().try_for_each(|&time| push_split(&mut keys, time, &mut probe, tolerance))?;
            } else {
                for (local, &time) in locals.values.iter().zip(&locals.times) {
                    let (outer, inner) = shear::split(local, last);
                    keys.push((time, outer, inner));
                    last = inner;
                }
            }
            outer = keys.iter().map(|key| (key.0, key.1)).collect();
            let rotations: Track<_> = keys.iter().map(|key| (key.0, key.2)).collect();
            inner = Some(rotations.reduced(TRACK_METRES * self.size / branch.reach, |_| false));
        }
        for local in &mut outer.values {
            local.scale = local.scale.map(|factor| if factor.abs() < 10.0 * LEAST_SCALE { 0.0 } else { factor });
        }
        Ok((self.tracks(&outer.times, &outer.values, &branch.rest, own, branch.reach), inner))
    }

    /// The channels that leave `rest`, with the keys that the source's `own` have and those that the tolerance needs.
    fn tracks(&self, times: &[f64], locals: &[Trs], rest: &Trs, own: Option<&NodeTracks>, reach: f64) -> NodeTracks {
        let metres = TRACK_METRES * self.size;
        let (translation, rotation, scale) = match own {
            Some(own) => (own.translation.as_ref(), own.rotation.as_ref(), own.scale.as_ref()),
            None => (None, None, None),
        };
        NodeTracks {
            node: NodeId(0),
            translation: channel(
                times,
                locals.iter().map(|local| local.translation),
                &rest.translation,
                translation,
                metres,
            ),
            rotation: channel(
                times,
                locals.iter().map(|local| local.rotation),
                &rest.rotation,
                rotation,
                metres / reach,
            ),
            scale: channel(times, locals.iter().map(|local| local.scale), &rest.scale, scale, metres / reach),
        }
    }
}

/// The source at one moment, in world space.
struct Frame {
    locals: Vec<Trs>,
    world_from_bone: Vec<DAffine3>,
    world_from_slot: Vec<(DQuat, DVec3)>,
}

impl Frame {
    fn new(scene: &Scene) -> Self {
        let count = scene.nodes.len();
        Self {
            locals: vec![Trs::IDENTITY; count],
            world_from_bone: vec![DAffine3::IDENTITY; count],
            world_from_slot: Vec::new(),
        }
    }
}

fn channel<T: Interpolate>(
    times: &[f64],
    mut values: impl Iterator<Item = T> + Clone,
    rest: &T,
    own: Option<&Track<T>>,
    tolerance: f64,
) -> Option<Track<T>> {
    let stays_at = |value: &T| values.clone().all(|key| key.gap(value) <= tolerance);
    if stays_at(rest) {
        return None;
    } else if values.clone().next().is_some_and(|first| stays_at(&first)) {
        return values.next().map(Track::constant);
    }
    let track: Track<T> = times.iter().copied().zip(values).collect();
    if own.is_some_and(|own| own.times.len() == times.len() || own.keys_at(times).is_some()) {
        return Some(track);
    }
    let own = own.map_or(&[][..], |own| &own.times);
    let is_own =
        |time: f64| own.get(own.partition_point(|&key| key < time - 1e-6)).is_some_and(|key| key - time < 1e-6);
    Some(track.reduced(tolerance, is_own))
}
