//! Writing clips. Equal lists of times or values are stored once, whichever clips they belong to.

use super::buffer::{Buffer, Piece, Usage, accessor};
use super::meshopt::{self, Filter};
use crate::formats::gltf::schema::{
    Accessor, Animation, Channel, ChannelTarget, Component, Interpolation, Property, Sampler, Shape,
};
use crate::scene::{Clip, Encoding, Interpolate, NodeId, STEP_SECONDS, Scene, Track};
use glam::{DQuat, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// One channel's keys, as they will be stored.
struct Keys {
    node: NodeId,
    property: Property,
    interpolation: Interpolation,
    times: Vec<f32>,
    values: Vec<f32>,
}

/// The content of an accessor.
#[derive(PartialEq, Eq, Hash)]
struct List {
    is_times: bool,
    component: Component,
    shape: Shape,
    filter: Filter,
    bytes: Rc<[u8]>,
}

pub(super) fn write(scene: &Scene, buffer: &mut Buffer) -> Vec<Animation> {
    let mut stored = FxHashMap::default();
    let mut store = |list: List, keys: &Keys| {
        *stored.entry(list).or_insert_with_key(|list| {
            buffer.add(Usage::Keys, describe(list, &keys.times), Piece::of(list.bytes.clone()).filtered(list.filter))
        })
    };
    let morphed = scene.parts.iter().filter(|part| !part.mesh.morph_names.is_empty()).map(|part| part.node).collect();
    let mut animations = Vec::new();
    for clip in scene.clips.iter().filter(|_| !scene.nodes.is_empty()) {
        let extras = Some(clip.metadata.added_to(&clip.extras)).filter(|extras| !extras.is_empty()).map(Into::into);
        let mut animation = Animation { name: clip.name.clone(), extras, ..Animation::default() };
        let mut samplers = FxHashMap::default();
        for keys in gather(scene, clip, &morphed) {
            let [input, output] = pack(&keys, scene.encoding).map(|list| store(list, &keys));
            let Keys { node, property: path, interpolation, .. } = keys;
            let sampler = *samplers.entry((input, output, interpolation)).or_insert_with(|| {
                animation.samplers.push(Sampler { input: input.into(), output: output.into(), interpolation });
                animation.samplers.len() - 1
            });
            let target = ChannelTarget { node: node.0.into(), path, extensions: None };
            animation.channels.push(Channel { sampler: sampler.into(), target });
        }
        animations.push(animation);
    }
    animations
}

fn describe(list: &List, times: &[f32]) -> Accessor {
    let count = list.bytes.len() / list.component.bytes() / list.shape as usize;
    let bound = |time: Option<&f32>| if list.is_times { vec![time.copied()] } else { Vec::new() };
    let (min, max, normalized) = (bound(times.first()), bound(times.last()), list.component != Component::F32);
    Accessor { min, max, normalized, ..accessor(list.component, list.shape, count) }
}

/// The times and the values.
fn pack(keys: &Keys, encoding: Encoding) -> [List; 2] {
    let floats = |is_times: bool, shape, numbers: &[f32]| {
        let is_filtered = !is_times && encoding.is_compressed();
        let (filter, bytes) = match is_filtered.then(|| meshopt::floats(numbers)) {
            Some((filter, bytes)) => (filter, bytes.into()),
            None => (Filter::None, bytemuck::cast_slice(numbers).into()),
        };
        List { is_times, component: Component::F32, shape, filter, bytes }
    };
    let shorts = |filter, levels: Vec<i16>| {
        let bytes = bytemuck::cast_slice(&levels).into();
        List { is_times: false, component: Component::I16, shape: Shape::Vec4, filter, bytes }
    };
    let values = match (keys.property, encoding) {
        (Property::Rotation, Encoding::Plain) => floats(false, Shape::Vec4, &keys.values),
        (Property::Rotation, Encoding::ShortRotations) => {
            shorts(Filter::None, keys.values.iter().map(|part| (part * 32767.0).round() as i16).collect())
        }
        (Property::Rotation, Encoding::Meshopt { rotation_bits }) => {
            shorts(Filter::Quaternion, meshopt::rotations(&keys.values, rotation_bits))
        }
        (Property::Weights, _) => floats(false, Shape::Scalar, &keys.values),
        _ => floats(false, Shape::Vec3, &keys.values),
    };
    [floats(true, Shape::Scalar, &keys.times), values]
}

/// `morphed` has the nodes whose parts have morph targets.
fn gather(scene: &Scene, clip: &Clip, morphed: &FxHashSet<NodeId>) -> Vec<Keys> {
    let vectors = |node, property, track| Keys::new(node, property, track, |v: &DVec3| v.to_array());
    let mut all = Vec::new();
    for tracks in &clip.nodes {
        let mut last = scene.node(tracks.node).rest.rotation;
        // An engine that blends the four numbers as they are takes the long way round between hemispheres.
        let near_last = |rotation: &DQuat| {
            last = if rotation.dot(last) < 0.0 { -*rotation } else { *rotation };
            last.to_array()
        };
        all.extend(tracks.translation.as_ref().map(|track| vectors(tracks.node, Property::Translation, track)));
        all.extend(tracks.rotation.as_ref().map(|track| Keys::new(tracks.node, Property::Rotation, track, near_last)));
        all.extend(tracks.scale.as_ref().map(|track| vectors(tracks.node, Property::Scale, track)));
    }
    for morph in clip.morphs.iter().filter(|morph| morphed.contains(&morph.node)) {
        all.push(Keys::new(morph.node, Property::Weights, &morph.weights, Vec::clone));
    }
    // glTF has no clip without a channel.
    let still = Track::constant(scene.nodes[0].rest.translation);
    if all.is_empty() {
        all.push(vectors(NodeId(0), Property::Translation, &still));
    }
    span(&mut all, clip.duration as f32);
    all
}

/// A glTF clip lasts from its first key to its last, so the shortest channel holds its ends where none reaches them.
fn span(all: &mut [Keys], duration: f32) {
    let starts_late = all.iter().all(|keys| keys.times[0] > 0.0);
    let ends_early = all.iter().all(|keys| keys.times.last() < Some(&duration));
    let Some(Keys { times, values, .. }) = all.iter_mut().min_by_key(|keys| keys.times.len()) else { return };
    let width = values.len() / times.len();
    if starts_late {
        times.insert(0, 0.0);
        values.extend_from_within(..width);
        values.rotate_right(width);
    }
    if ends_early {
        times.push(duration);
        values.extend_from_within(values.len() - width..);
    }
}

impl Keys {
    fn new<T: Interpolate, N: IntoIterator<Item = f64>>(
        node: NodeId,
        property: Property,
        track: &Track<T>,
        mut numbers: impl FnMut(&T) -> N,
    ) -> Self {
        let steps = steps(track);
        let interpolation = if steps.is_some() { Interpolation::Step } else { Interpolation::Linear };
        let track = steps.as_ref().unwrap_or(track);
        let mut earliest = 0f32;
        let rising = track.times.iter().map(|&time| {
            let time = earliest.max(time as f32);
            // The numbers just above zero are subnormal, and some processors read those as zero.
            earliest = time.next_up().max(f32::MIN_POSITIVE);
            time
        });
        // Adding zero turns -0 into 0, so that equal lists have equal bytes.
        let values = track.values.iter().flat_map(&mut numbers).map(|number| number as f32 + 0.0).collect();
        Self { node, property, interpolation, times: rising.collect(), values }
    }
}

/// The keys of a STEP channel, if the track changes, and only ever in ramps of [`STEP_SECONDS`].
fn steps<T: Interpolate>(track: &Track<T>) -> Option<Track<T>> {
    /// Far below what an `f32` keeps of any value that is not itself noise.
    const SAME: f64 = 1e-10;
    let Track { times, values } = track;
    let changes_after = |key: usize| values.get(key + 1).is_some_and(|next| next.gap(&values[key]) > SAME);
    let mut changes = (0..times.len()).filter(|&key| changes_after(key)).peekable();
    changes.peek()?;
    changes.all(|key| times[key + 1] - times[key] < STEP_SECONDS * 1.01).then(|| {
        let starts_ramp = |key: usize| key > 0 && changes_after(key) && !changes_after(key - 1);
        (0..times.len()).filter(|&key| !starts_ramp(key)).map(|key| (times[key], values[key].clone())).collect()
    })
}
