//! What a VRM holds besides its glTF and its bone map.
//!
//! It is held as VRM 1's own JSON, whichever version it came from, so that what rigmap does not know passes through. An
//! index of a node or a material that is gone is null, and whoever writes it leaves that item out.

use super::{Image, Json, NodeId, as_index, visit_objects};
use glam::{DAffine3, DVec3};
use serde_json::Value;

#[derive(Clone, Debug, Default)]
pub(crate) struct Vrm {
    /// The author and the licence terms, less the thumbnail.
    pub meta: Json,
    pub thumbnail: Option<Image>,
    /// `expressions`, `lookAt` and `firstPerson`. `lookAt` has the head as its `node`, since it has a point in that frame.
    pub face: Json,
    /// `VRMC_springBone`. A last joint with a `tail` stands for a new node at that point of its `node`.
    pub springs: Json,
}

impl Vrm {
    /// The subject of the warning that only a VRM output keeps all this.
    pub const SUBJECT: &str = "VRM";

    /// Gives each node its new index, and its points their place in the new node's frame: `new_from_old`.
    pub fn move_nodes(&mut self, moved: impl Fn(usize) -> Option<(NodeId, DAffine3)>) {
        self.visit(&mut |item| {
            for key in ["center", "node"] {
                let Some(index) = item.get_mut(key).filter(|index| index.is_number()) else { continue };
                let new = as_index(index).and_then(&moved);
                *index = new.map(|(node, _)| node.0).into();
                if let Some((_, new_from_old)) = new.filter(|new| key == "node" && new.1 != DAffine3::IDENTITY) {
                    visit_objects(item, &mut |shape| transform(shape, &new_from_old));
                }
            }
        });
    }

    pub fn renumber_materials(&mut self, new_index: impl Fn(usize) -> Option<usize>) {
        self.visit(&mut |item| {
            if let Some(index) = item.get_mut("material").filter(|index| index.is_number()) {
                *index = as_index(index).and_then(&new_index).into();
            }
        });
    }

    /// Turns gravity with the world. Forces are in metres a second, so they grow with it.
    pub fn move_world(&mut self, new_from_old: &DAffine3) {
        let factor = super::mean_scale(new_from_old);
        visit_objects(&mut self.springs, &mut |joint| {
            change_vector(joint, "gravityDir", |direction| new_from_old.transform_vector3(direction) / factor);
            ["stiffness", "gravityPower"].into_iter().for_each(|force| scale(joint, force, factor));
        });
    }

    fn visit(&mut self, found: &mut dyn FnMut(&mut Json)) {
        [&mut self.face, &mut self.springs].into_iter().for_each(|json| visit_objects(json, found));
    }
}

fn transform(shape: &mut Json, new_from_old: &DAffine3) {
    let factor = super::mean_scale(new_from_old);
    // A point that is left out is 0, which need not be the new node's origin. A shape is met before what is in it.
    if let Some(Value::Object(capsule)) = shape.get_mut("capsule") {
        capsule.entry("tail").or_insert([0.0; 3].into());
    }
    if shape.contains_key("radius") || shape.contains_key("normal") {
        shape.entry("offset").or_insert([0.0; 3].into());
    }
    for point in ["offset", "tail", "offsetFromHeadBone"] {
        change_vector(shape, point, |at| new_from_old.transform_point3(at));
    }
    change_vector(shape, "normal", |normal| new_from_old.transform_vector3(normal) / factor);
    ["radius", "hitRadius"].into_iter().for_each(|length| scale(shape, length, factor));
}

/// As short as an `f32` is.
fn short(number: f64) -> f64 {
    super::rounded(number, 7) + 0.0
}

fn change_vector(object: &mut Json, key: &str, change: impl FnOnce(DVec3) -> DVec3) {
    if let Some(value) = object.get_mut(key)
        && let Ok(numbers) = serde_json::from_value::<[f64; 3]>(value.clone())
    {
        *value = change(numbers.into()).to_array().map(short).into();
    }
}

fn scale(object: &mut Json, key: &str, factor: f64) {
    if let Some(value) = object.get_mut(key) {
        *value = short(value.as_f64().unwrap_or(0.0) * factor).into();
    }
}
