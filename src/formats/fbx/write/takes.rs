//! Clips as takes, with linear keys.

use super::mesh::MORPH_WEIGHT;
use super::models::{Models, ROTATION, SCALING, TRANSLATION};
use super::record::{ObjectId, Objects, number, properties, record, time};
use super::space::Conventions;
use crate::scene::{Clip, Interpolate, Scene, Track};
use crate::text::some_of;
use crate::{Warning, WarningKind};
use glam::DVec3;
use rustc_hash::FxHashMap;

const TICKS_A_SECOND: f64 = 46_186_158_000.0;
/// A time this near to a frame is that frame's, rounded to an `f32`.
const ON_A_FRAME_SECONDS: f64 = 2e-5;

pub(super) struct Timeline {
    pub frame_rate: u32,
    /// Each take's name and last tick.
    pub takes: Vec<(String, i64)>,
}

/// `morph_channels` has a list for each part.
pub(super) fn add(
    scene: &Scene,
    models: &Models,
    morph_channels: &[Vec<ObjectId>],
    conventions: Conventions,
    objects: &mut Objects,
) -> Timeline {
    let (frame_rate, mut takes) = (scene.frame_rate(), Vec::new());
    let channels_at: FxHashMap<_, _> = scene.parts.iter().map(|part| part.node).zip(morph_channels).collect();
    for clip in &scene.clips {
        let mut take = Take::new(clip, frame_rate.into(), conventions == Conventions::Unreal, objects);
        for tracks in &clip.nodes {
            let (model, order) = (models.of_nodes[tracks.node.0], models.orders[tracks.node.0]);
            if let Some(track) = &tracks.translation {
                take.add_vectors(model, TRANSLATION, "T", &take.keys(track, |&at| conventions.point(at)));
            }
            if let Some(track) = &tracks.rotation {
                let rotations = take.keys(track, |&rotation| conventions.rotation(rotation));
                take.add_vectors(model, ROTATION, "R", &order.curve(&rotations, take.frames.is_none()));
            }
            if let Some(track) = &tracks.scale {
                take.add_vectors(model, SCALING, "S", &take.keys(track, |&factors| conventions.scale(factors)));
            }
        }
        for (morph, channels) in clip.morphs.iter().filter_map(|it| Some((it, channels_at.get(&it.node)?))) {
            let Track { times, values } = take.keys(&morph.weights, Vec::clone);
            for (target, &channel) in channels.iter().enumerate() {
                let percents = values.iter().map(|weights| 100.0 * weights[target]).collect();
                take.add_curves(channel, MORPH_WEIGHT, MORPH_WEIGHT, &times, [(MORPH_WEIGHT, percents)]);
            }
        }
        takes.push((clip.name.clone(), take.end));
    }
    Timeline { frame_rate, takes }
}

struct Take<'a> {
    objects: &'a mut Objects,
    layer: ObjectId,
    frame_rate: f64,
    /// The last frame, if keys are to lie on whole frames only.
    frames: Option<usize>,
    end: i64,
}

fn ticks(seconds: f64, frame_rate: f64) -> i64 {
    let frame = (seconds * frame_rate).round() / frame_rate;
    (if (seconds - frame).abs() < ON_A_FRAME_SECONDS { frame } else { seconds } * TICKS_A_SECOND).round() as i64
}

impl<'a> Take<'a> {
    fn new(clip: &Clip, frame_rate: f64, is_on_frames: bool, objects: &'a mut Objects) -> Self {
        let frames = is_on_frames.then(|| (clip.duration * frame_rate - 0.01).ceil().max(1.0) as usize);
        let end = ticks(frames.map_or(clip.duration, |frames| frames as f64 / frame_rate), frame_rate);
        let span =
            [time("LocalStart", 0), time("LocalStop", end), time("ReferenceStart", 0), time("ReferenceStop", end)];
        let stack = objects.add("AnimationStack", "", &clip.name, [properties(span)]);
        let layer = objects.add("AnimationLayer", "", "Layer", [properties([number("Weight", 100.0)])]);
        objects.connect(layer, stack);
        Self { objects, layer, frame_rate, frames, end }
    }

    fn keys<T: Interpolate>(&self, track: &Track<T>, in_file: impl Fn(&T) -> T) -> Track<T> {
        match self.frames {
            Some(last) => {
                let times = (0..=if track.values.len() == 1 { 0 } else { last }).map(|it| it as f64 / self.frame_rate);
                times.map(|time| (time, in_file(&track.sample(time)))).collect()
            }
            None => Track { times: track.times.clone(), values: track.values.iter().map(in_file).collect() },
        }
    }

    fn add_vectors(&mut self, model: ObjectId, property: &str, name: &str, track: &Track<DVec3>) {
        let axes = [("X", 0), ("Y", 1), ("Z", 2)];
        let curves = axes.map(|(axis, index)| (axis, track.values.iter().map(|value| value[index]).collect()));
        self.add_curves(model, property, name, &track.times, curves);
    }

    fn add_curves<const N: usize>(
        &mut self,
        owner: ObjectId,
        property: &str,
        name: &str,
        times: &[f64],
        curves: [(&str, Vec<f64>); N],
    ) {
        const LINEAR: i32 = 0x104;
        /// Two 16-bit tangent weights of a third each, which the format keeps in a float's bits.
        const USUAL_WEIGHTS: f32 = f32::from_bits(0x0d05_0d05);
        let defaults = curves.iter().map(|(part, values)| number(&format!("d|{part}"), values[0]));
        let node = self.objects.add("AnimationCurveNode", "", name, [properties(defaults)]);
        self.objects.connect(node, self.layer);
        self.objects.connect_to_property(node, owner, property);
        for (part, values) in curves {
            let mut keys: Vec<_> =
                times.iter().zip(&values).map(|(&time, &value)| (ticks(time, self.frame_rate), value as f32)).collect();
            keys.dedup_by_key(|key| key.0);
            // Some importers take a clip's length from its keys.
            if keys.iter().all(|key| key.1 == keys[0].1) {
                keys = [0, self.end].map(|tick| (tick, keys[0].1)).into();
                keys.dedup();
            }
            let (count, (ticks, numbers)): (_, (Vec<_>, Vec<_>)) = (keys.len() as i32, keys.into_iter().unzip());
            let content = [
                record!("Default", values[0]),
                record!("KeyVer", 4009),
                record!("KeyTime", ticks),
                record!("KeyValueFloat", numbers),
                record!("KeyAttrFlags", vec![LINEAR]),
                record!("KeyAttrDataFloat", vec![0.0, 0.0, USUAL_WEIGHTS, 0.0]),
                record!("KeyAttrRefCount", vec![count]),
            ];
            let curve = self.objects.add("AnimationCurve", "", "", content);
            self.objects.connect_to_property(curve, node, &format!("d|{part}"));
        }
    }
}

pub(super) fn losses(scene: &Scene) -> Option<Warning> {
    let is_marked = |clip: &&Clip| {
        clip.metadata.looped == Some(true) || clip.metadata.events.as_ref().is_some_and(|events| !events.is_empty())
    };
    let names: Vec<_> = scene.clips.iter().filter(is_marked).map(|clip| clip.name.as_str()).collect();
    let message = format!(
        "FBX has no place for the loops and events of {}: set them in the engine",
        some_of(names.iter().copied())
    );
    (!names.is_empty()).then(|| Warning::new(WarningKind::Dropped, "FBX", message))
}
