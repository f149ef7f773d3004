//! Reading animations as clips that start at 0.

use super::data::Data;
use super::extensions::POINTER;
use super::items::{extras_object, inside, label};
use super::keys::{Key, RawKeys};
use super::nodes::Tree;
use crate::formats::gltf::schema::{Animation, Channel, Index, Interpolation, Property, Sampler, Shape};
use crate::limits::{CLIP_SECONDS, KEYS};
use crate::scene::{Clip, ClipMetadata, MorphTrack, Node, NodeId, NodeTracks, Scene, Track};
use crate::{Error, Result, Warning, WarningKind, text};
use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::collections::hash_map::Entry;

/// How far a resampled spline may stray, as a share of the rig's size or in radians: 0.03 mm on a 1.8 m body.
const SPLINE_ERROR: f64 = 1.5e-5;
/// The same for a morph weight. A target seldom moves a vertex by a tenth of the body.
const SPLINE_WEIGHT_ERROR: f64 = 1e-4;

struct Reader<'a> {
    data: &'a Data<'a>,
    tree: &'a Tree,
    /// For each node, the size of the whole rig in the units of its translation.
    reach: Vec<f64>,
    /// For each node, how many morph targets its part has.
    targets: Vec<usize>,
    keys_made: usize,
}

pub(super) fn read(data: &Data, tree: &Tree, scene: &Scene, warnings: &mut Vec<Warning>) -> Result<Vec<Clip>> {
    let mut targets = vec![0; scene.nodes.len()];
    for part in &scene.parts {
        targets[part.node.0] = part.mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0);
    }
    let mut reader = Reader { data, tree, reach: measure_reach(scene), targets, keys_made: 0 };
    let labelled = data.document.animations.iter().enumerate().map(|(i, clip)| (clip, label("clip", &clip.name, i)));
    let mut stored_keys = 0;
    for (animation, label) in labelled.clone() {
        stored_keys += reader.reserve(animation).map_err(|error| inside(&label, &error))?;
        KEYS.check(stored_keys)?;
    }
    // A tool that compresses a file puts its own name on it, and keeps the mark on `Root`.
    let is_rigmaps = data.document.is_generated_by_rigmap() || scene.nodes.iter().any(Node::is_shared_root);
    let read = |(animation, label): (&Animation, String)| {
        let foreign = animation.channels.iter().filter(|channel| aim(channel).is_none()).count();
        if foreign > 0 {
            let channels = text::count(foreign, "channel");
            let message = format!("{label} has {channels} for materials, cameras or other things than nodes, left out");
            warnings.push(Warning::new(WarningKind::Dropped, &animation.name, message));
        }
        let clip = reader.read_clip(animation).map_err(|error| inside(&label, &error))?;
        let mut extras = extras_object(animation.extras.as_ref(), &label, warnings);
        let metadata = ClipMetadata::take_from(&mut extras, is_rigmaps, |fps| clip.is_keyed_at(fps));
        Ok(Clip { metadata, extras, ..clip })
    };
    labelled.map(read).collect()
}

fn measure_reach(scene: &Scene) -> Vec<f64> {
    let world_from_node = scene.worlds(scene.nodes.iter().map(|node| node.rest));
    let places = world_from_node.iter().map(|world| world.translation);
    let size = places.clone().fold(DVec3::MIN, DVec3::max).distance(places.fold(DVec3::MAX, DVec3::min));
    let size = if size.is_normal() { size } else { 1.0 };
    let scale = |DAffine3 { matrix3: m, .. }: DAffine3| m.x_axis.length().max(m.y_axis.length()).max(m.z_axis.length());
    let scales = scene.nodes.iter().map(|node| node.parent.map(|parent| scale(world_from_node[parent.0])));
    scales.map(|scale| size / scale.filter(|scale| scale.is_normal()).unwrap_or(1.0)).collect()
}

/// The node and property that a channel moves, whether it names them plainly or with a pointer.
fn aim(channel: &Channel) -> Option<(usize, Property)> {
    let target = &channel.target;
    let pointed = || {
        let pointer = target.extensions.as_ref()?.get(POINTER)?["pointer"].as_str()?;
        let (node, property) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
        Some((node.parse().ok()?, Property::deserialize(serde_json::Value::from(property)).ok()?))
    };
    target.node.0.map(|node| (node, target.path)).or_else(pointed).filter(|aim| aim.1 != Property::Other)
}

impl Reader<'_> {
    /// What a channel moves in the scene, if anything.
    fn target(&self, channel: &Channel) -> Result<Option<(NodeId, Property)>> {
        let Some((node, property)) = aim(channel) else { return Ok(None) };
        let node = self.tree.id(node)?.filter(|node| property != Property::Weights || self.targets[node.0] > 0);
        Ok(node.map(|node| (node, property)))
    }

    /// What one key of a track takes in memory.
    fn key_bytes(&self, node: NodeId, property: Property) -> usize {
        size_of::<f64>() * (5 + if property == Property::Weights { self.targets[node.0] } else { 0 })
    }

    /// Counts the clip's stored keys, and their size against the limit.
    fn reserve(&self, animation: &Animation) -> Result<usize> {
        let mut keys = 0;
        for sampler in &animation.samplers {
            self.data.spend(self.data.leading_count(sampler.input)?, size_of::<f32>())?;
        }
        for channel in &animation.channels {
            if let Some((node, property)) = self.target(channel)? {
                let count = self.data.accessor(channel.sampler.of(&animation.samplers, "sampler")?.input)?.count;
                self.data.spend(count, self.key_bytes(node, property))?;
                keys += count;
            }
        }
        Ok(keys)
    }

    fn read_clip(&mut self, animation: &Animation) -> Result<Clip> {
        let mut times = FxHashMap::default();
        for Sampler { input, .. } in &animation.samplers {
            if let Entry::Vacant(entry) = times.entry(input.0) {
                let rows = self.data.rows(*input, &[Shape::Scalar])?;
                entry.insert(rows.floats(rows.count)?.into_iter().map(f64::from).collect::<Vec<_>>());
            }
        }
        let finite = times.values().flatten().copied().filter(|time| time.is_finite());
        let (start, end) = finite.fold((f64::MAX, f64::MIN), |(start, end), time| (start.min(time), end.max(time)));
        CLIP_SECONDS.check((end - start).ceil() as usize)?;
        times.values_mut().flatten().for_each(|time| *time -= start);
        let mut clip = Clip { name: animation.name.clone(), duration: (end - start).max(0.0), ..Clip::default() };
        for channel in &animation.channels {
            let Some(target @ (node, property)) = self.target(channel)? else { continue };
            let sampler = channel.sampler.of(&animation.samplers, "sampler")?;
            let (times, mut tracks) = (&times[&sampler.input.0], NodeTracks::new(node));
            match property {
                _ if times.is_empty() => {}
                Property::Translation => tracks.translation = Some(self.read_track(sampler, times, target)?),
                Property::Rotation => tracks.rotation = Some(self.read_track(sampler, times, target)?),
                Property::Scale => tracks.scale = Some(self.read_track(sampler, times, target)?),
                _ => clip.morphs.push(MorphTrack { node, weights: self.read_track(sampler, times, target)? }),
            }
            clip.nodes.push(tracks);
        }
        Ok(clip)
    }

    fn read_track<T: Key>(&mut self, sampler: &Sampler, times: &[f64], target: (NodeId, Property)) -> Result<Track<T>> {
        let (node, property) = target;
        let slots = times.len() * if sampler.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let numbers = self.read_values(sampler.output, slots, target)?;
        let keys = RawKeys { times, width: numbers.len() / slots, numbers: &numbers };
        let largest = || numbers.chunks(keys.width).skip(1).step_by(3).flatten().fold(0f32, |a, b| a.max(b.abs()));
        let tolerance = || match property {
            // Nothing is gained by following the spline more closely than an `f32` can.
            Property::Translation => (SPLINE_ERROR * self.reach[node.0]).max(f64::from(4.0 * f32::EPSILON * largest())),
            Property::Scale => SPLINE_ERROR * f64::from(largest()),
            Property::Rotation => SPLINE_ERROR,
            _ => SPLINE_WEIGHT_ERROR,
        };
        let (key_bytes, mut made) = (self.key_bytes(node, property), self.keys_made + times.len());
        let mut count_new_key = || {
            made += 1;
            KEYS.check(made).and_then(|()| self.data.spend(1, key_bytes))
        };
        let track = match sampler.interpolation {
            Interpolation::Linear => keys.linear(),
            Interpolation::Step => keys.stepped(&mut count_new_key)?,
            Interpolation::CubicSpline => keys.resampled(tolerance(), &mut count_new_key)?,
        };
        self.keys_made = made;
        Ok(track)
    }

    /// The numbers of `slots` values.
    fn read_values(&self, output: Index, slots: usize, (node, property): (NodeId, Property)) -> Result<Vec<f32>> {
        let (shape, rows_a_slot) = match property {
            Property::Rotation => (Shape::Vec4, 1),
            Property::Weights => (Shape::Scalar, self.targets[node.0]),
            _ => (Shape::Vec3, 1),
        };
        let (rows, needed) = (self.data.rows(output, &[shape])?, slots * rows_a_slot);
        // Spare vectors at the end do no harm, but spare weights would shift every key after the first.
        if rows.count < needed || (property == Property::Weights && rows.count > needed) {
            return Err(Error::damaged(format!("a channel has {} values where its keys need {needed}", rows.count)));
        }
        rows.floats(needed)
    }
}
