//! Keeping or leaving out one part, by a change to an avatar's patterns.

use super::patterns::PartNames;
use super::{Omission, conventions, overrule};
use crate::avatar::Avatar;
use crate::model::Options;
use crate::scene::Scene;
use serde::Serialize;
use std::collections::BTreeMap;

/// The parts of one name, which a pattern cannot tell apart.
#[derive(Default, Serialize)]
pub(crate) struct PartChoice {
    pub triangles: usize,
    pub left_out: Option<Omission>,
    /// The options name it, and they outrank the avatar.
    pub is_fixed: bool,
}

/// Every part of a scene that has them all, by name.
pub(crate) fn choices(scene: &Scene, avatar: &Avatar, options: &Options) -> BTreeMap<String, PartChoice> {
    let (names, mut reasons) = (PartNames::new(scene), conventions::omissions(scene));
    overrule(&mut reasons, &names, [&avatar.exclude, &avatar.include]);
    overrule(&mut reasons, &names, [&options.exclude, &options.include]);
    let fixed: Vec<_> = options.exclude.iter().chain(&options.include).flat_map(|it| names.find(it)).collect();
    let mut all = BTreeMap::<_, PartChoice>::new();
    for part in &scene.parts {
        let choice = all.entry(scene.node(part.node).name.clone()).or_default();
        choice.triangles += part.mesh.triangles();
        (choice.left_out, choice.is_fixed) = (reasons[part.node.0], fixed.contains(&part.node));
    }
    all
}

/// Changes as little as it can. A pattern of `include` that stands in the way gives way to the names of its other parts.
pub(crate) fn choose(scene: &Scene, avatar: &mut Avatar, name: &str, is_kept: bool) {
    let is_done = |avatar: &Avatar| {
        choices(scene, avatar, &Options::default()).get(name).is_none_or(|part| part.left_out.is_none() == is_kept)
    };
    if is_done(avatar) {
        return;
    }
    if is_kept {
        avatar.exclude.retain(|pattern| pattern != name);
    } else {
        let names = PartNames::new(scene);
        let without = |pattern: &String| {
            let mut parts: Vec<_> = names.find(pattern).into_iter().map(|id| scene.node(id).name.clone()).collect();
            parts.dedup();
            let is_in_the_way = parts.iter().any(|part| part == name);
            if is_in_the_way { parts.into_iter().filter(|part| part != name).collect() } else { vec![pattern.clone()] }
        };
        avatar.include = avatar.include.iter().flat_map(without).collect();
    }
    if !is_done(avatar) {
        if is_kept { &mut avatar.include } else { &mut avatar.exclude }.push(name.into());
    }
}
