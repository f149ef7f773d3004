//! Turns what a reader found into a scene that the rest of the crate can trust.
//!
//! A broken structure, such as an index out of range, is an error. A broken number is repaired, with a warning.

mod clips;
mod geometry;

mod skins;
#[cfg(test)]
mod tests;
mod weights;
mod writable;

use super::{Mesh, NodeId, Part, Scene, Trs};
use crate::limits::{DECODED_BYTES, DEPTH, NODES};
use crate::{Error, Result, Warning, WarningKind};
use glam::{DQuat, DVec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// No model holds a larger number, and the square of this one still fits an `f32`.
const LARGEST: f64 = 1e18;

impl Scene {
    /// Readers give the nodes parent first; all else may be as raw as the file had it.
    pub(crate) fn validated(mut self, warnings: &mut Vec<Warning>) -> Result<Self> {
        self.check_tree()?;
        self.repair_nodes(warnings);
        self.check_reach()?;
        self.check_parts()?;
        let joint_maps = skins::repair(&mut self, warnings)?;
        self.repair_parts(&joint_maps, warnings)?;
        clips::repair(&mut self, warnings)?;
        let count = self.nodes.len();
        self.header.humanoid.retain(|(_, node)| node.0 < count);
        self.header.metres_per_unit = self.header.metres_per_unit.filter(|&unit| unit > 0.0 && is_sound(unit));
        self.header.upright_from_file = unit_rotation(self.header.upright_from_file).unwrap_or(DQuat::IDENTITY);
        Ok(self)
    }

    fn check_tree(&self) -> Result<()> {
        NODES.check(self.nodes.len())?;
        let mut depths: Vec<usize> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let above = node.parent.map_or(Some(0), |parent| depths.get(parent.0).copied());
            let misplaced = || Error::damaged(format!("node {:?} comes before its parent", node.name));
            depths.push(above.ok_or_else(misplaced)? + 1);
        }
        DEPTH.check(depths.into_iter().max().unwrap_or(0))
    }

    fn repair_nodes(&mut self, warnings: &mut Vec<Warning>) {
        for (index, node) in self.nodes.iter_mut().enumerate() {
            if node.name.is_empty() {
                node.name = format!("node_{index}");
            }
            let Trs { translation, rotation, scale } = node.rest;
            let (translation, rotation, scale) =
                (sound_vector(translation), unit_rotation(rotation), sound_vector(scale));
            node.rest = Trs {
                translation: translation.unwrap_or(DVec3::ZERO),
                rotation: rotation.unwrap_or(DQuat::IDENTITY),
                scale: scale.unwrap_or(DVec3::ONE),
            };
            let mut report = Report { kind: "node", name: &node.name, warnings };
            let faults =
                [("position", translation.is_none()), ("rotation", rotation.is_none()), ("scale", scale.is_none())];
            for (what, _) in faults.into_iter().filter(|fault| fault.1) {
                report.warn(WarningKind::Repaired, &format!("has a {what} with no usable number, which was reset"));
            }
        }
    }

    /// Scales multiply down the tree, and no one of them can be blamed or reset.
    fn check_reach(&self) -> Result<()> {
        let worlds = self.worlds(self.nodes.iter().map(|node| node.rest));
        let Some(far) = worlds.iter().position(|world| !world.to_cols_array().into_iter().all(is_sound)) else {
            return Ok(());
        };
        Err(Error::damaged(format!("node {:?} is absurdly large or far away", self.nodes[far].name)))
    }

    fn check_node(&self, node: NodeId, user: &str) -> Result<()> {
        let dangling = || Error::damaged(format!("{user} refers to node {}, which does not exist", node.0));
        self.nodes.get(node.0).map(drop).ok_or_else(dangling)
    }

    /// Every use of a shared mesh or skin counts towards the limit, because later steps pose or copy each.
    fn check_parts(&self) -> Result<()> {
        let (mut has_part, mut bytes) = (vec![false; self.nodes.len()], 0);
        for part in &self.parts {
            self.check_node(part.node, "a mesh")?;
            let fault = |what| Error::damaged(format!("part {:?} {what}", self.node(part.node).name));
            if std::mem::replace(&mut has_part[part.node.0], true) {
                return Err(fault("has two meshes"));
            }
            if let Some(skin) = part.skin {
                let skin = self.skins.get(skin).ok_or_else(|| fault("uses a skin that does not exist"))?;
                bytes += size_of_val(&skin.joint_from_mesh[..]);
            }
            if part.mesh.primitives.iter().any(|primitive| primitive.material >= Some(self.materials.list.len())) {
                return Err(fault("uses a material that does not exist"));
            }
            bytes += part.mesh.bytes();
            DECODED_BYTES.check(bytes)?;
        }
        Ok(())
    }

    /// Parts that share a mesh and a skin are repaired once, and go on sharing.
    fn repair_parts(&mut self, joint_maps: &[Vec<u16>], warnings: &mut Vec<Warning>) -> Result<()> {
        let mut firsts = FxHashMap::default();
        let first_of =
            |(index, part): (usize, &Part)| *firsts.entry((Arc::as_ptr(&part.mesh), part.skin)).or_insert(index);
        let firsts: Vec<_> = self.parts.iter().enumerate().map(first_of).collect();
        // With the other users gone, the first can change the mesh without copying it.
        for index in (0..firsts.len()).filter(|&index| firsts[index] != index) {
            self.parts[index].mesh = Arc::default();
        }
        for (index, first) in firsts.into_iter().enumerate() {
            if first != index {
                self.parts[index].mesh = self.parts[first].mesh.clone();
            }
            let part = &mut self.parts[index];
            let mut report = Report { kind: "part", name: &self.nodes[part.node.0].name, warnings };
            if first == index {
                let mesh: &mut Mesh = Arc::make_mut(&mut part.mesh);
                geometry::repair(mesh, &mut report)?;
                weights::repair(mesh, part.skin.map(|skin| (&self.skins[skin], &joint_maps[skin][..])), &mut report)?;
            }
            part.morph_weights.resize(part.mesh.morph_names.len(), 0.0);
            let broken = part.morph_weights.iter_mut().filter(|weight| !is_sound(**weight)).map(|w| *w = 0.0).count();
            report.repaired(broken, "morph weight", "with no usable number, now 0");
            if part.mesh.primitives.is_empty() {
                report.warn(WarningKind::Dropped, "has nothing to draw, so it was left out");
            }
        }
        self.parts.retain(|part| !part.mesh.primitives.is_empty());
        Ok(())
    }
}

/// Words the faults of one part or clip.
struct Report<'a> {
    kind: &'static str,
    name: &'a str,
    warnings: &'a mut Vec<Warning>,
}

impl Report<'_> {
    fn sentence(&self, predicate: &str) -> String {
        format!("{} {:?} {predicate}", self.kind, self.name)
    }

    fn error(&self, predicate: &str) -> Error {
        Error::damaged(self.sentence(predicate))
    }

    fn warn(&mut self, kind: WarningKind, predicate: &str) {
        self.warnings.push(Warning::new(kind, self.name, self.sentence(predicate)));
    }

    /// Warns that it `has 3 <noun>s <outcome>`, if it has any.
    fn tally(&mut self, kind: WarningKind, count: usize, noun: &str, outcome: &str) {
        if count > 0 {
            self.warn(kind, &format!("has {} {outcome}", crate::text::count(count, noun)));
        }
    }

    fn repaired(&mut self, count: usize, noun: &str, outcome: &str) {
        self.tally(WarningKind::Repaired, count, noun, outcome);
    }
}

/// Neither NaN, infinite nor absurd.
fn is_sound(number: f64) -> bool {
    number.abs() <= LARGEST
}

fn sound_vector(vector: DVec3) -> Option<DVec3> {
    vector.to_array().into_iter().all(is_sound).then_some(vector)
}

fn unit_rotation(rotation: DQuat) -> Option<DQuat> {
    let length = rotation.length();
    (length > 1e-12 && length.is_finite()).then(|| rotation / length)
}
