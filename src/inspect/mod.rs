//! What a file holds as it was exported, and what is wrong with the export.
//!
//! ```
//! use rigmap::{Options, inspect::inspect};
//!
//! let found = inspect("examples/characters/scout.fbx", &Options::default())?;
//! assert!(found.clips[0].moves && found.findings.iter().all(|finding| !finding.is_fault));
//! # Ok::<(), rigmap::Error>(())
//! ```

mod contents;
mod diagnosis;
#[cfg(test)]
mod tests;

pub use contents::{Channel, Clip, Node, Part, Property};
pub use diagnosis::{Finding, FindingKind};

use crate::avatar::{Avatar, Size};
use crate::formats::Loaded;
use crate::model::lookup::{Paired, is_yaml};
use crate::scene::{Axis, Scene};
use crate::{Model, Options, Report, Result, Warning, WarningKind};
use glam::{DAffine3, DVec3};
use serde::Serialize;
use std::path::Path;

/// A file's contents under the file's own names. It serialises as the JSON of `rigmap inspect`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Inspection {
    /// The bone map and the warnings.
    #[serde(flatten)]
    pub report: Report,
    /// For people, such as `FBX 7.4, binary` or `VRM 1`.
    pub format: String,
    /// The program that wrote the file; empty if it does not say.
    pub generator: String,
    /// The unit and axes that the file claims.
    pub declared: Space,
    /// Those that its body has. What is no humanoid has the declared ones.
    pub found: Space,
    /// Width, height and depth in metres once converted, as the first clip starts: of the meshes, or else of the nodes.
    pub size: [f64; 3],
    /// Every node, depth first.
    pub nodes: Vec<Node>,
    /// Every mesh that is drawn.
    pub parts: Vec<Part>,
    /// Every take, empty ones too.
    pub clips: Vec<Clip>,
    /// What is wrong with the export, faults first.
    pub findings: Vec<Finding>,
}

/// A unit and two axes, in the file's own coordinates.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Space {
    /// `None` where a format has no unit.
    pub metres_per_unit: Option<f64>,
    /// Such as `+Y`.
    pub up: String,
    /// The way that a character faces, such as `+Z`.
    pub forward: String,
}

/// Reads and inspects a model, or the model of an avatar file. A model's avatar that cannot be read is a warning.
pub fn inspect(path: impl AsRef<Path>, options: &Options) -> Result<Inspection> {
    let path = path.as_ref();
    let error = match Model::open(path, options) {
        Ok(model) => return Ok(Inspection::of(&model)),
        Err(error) => error,
    };
    let is_bystander = |file: &&Path| is_yaml(file) && *file != path && options.avatar.is_none();
    let Some(avatar) = error.path().filter(is_bystander) else { return Err(error) };
    let mut inspection = Inspection::of(&Model::open(path, &Options { remap: true, ..options.clone() })?);
    let message = format!("{} is not used, and the slots are a guess: {}", avatar.display(), error.cause());
    inspection.report.warnings.push(Warning::new(WarningKind::Ignored, avatar.to_string_lossy(), message));
    Ok(inspection)
}

impl Inspection {
    /// Inspects a model that is open already.
    pub fn of(model: &Model) -> Self {
        let (scene, header, placement) = (&model.scene, &model.scene.header, model.placement());
        let space = |metres_per_unit, axes: [Axis; 2]| {
            let [up, forward] = axes.map(|axis| axis.to_string());
            Space { metres_per_unit, up, forward }
        };
        let found = unscaled(model).map_or(placement.found, |model| model.placement().found);
        let mut inspection = Self {
            report: model.report.clone(),
            format: header.format.clone(),
            generator: header.generator.clone(),
            declared: space(header.metres_per_unit, [header.up(), header.forward()]),
            found: space(Some(found.metres_per_unit), [found.up, found.forward]),
            size: measure(scene, &placement.world_from_file).to_array(),
            nodes: contents::nodes(model),
            parts: contents::parts(scene),
            clips: contents::clips(model),
            findings: Vec::new(),
        };
        inspection.findings = diagnosis::diagnose(model, &found, &inspection);
        inspection
    }
}

/// The model without the size that its user asked for, if they did: that is a wish, and no fault of the export.
fn unscaled(model: &Model) -> Option<Model> {
    if model.avatar.size == Size::Auto {
        return None;
    }
    let avatar = model.report.avatar.clone().map(|path| (path, Avatar { size: Size::Auto, ..model.avatar.clone() }));
    let paired = Paired { source: model.report.source.clone(), avatar, warnings: Vec::new() };
    let loaded = Loaded { scene: model.scene.clone(), warnings: Vec::new(), side_files: Vec::new() };
    Model::new(paired, loaded, &Options { height: None, ..model.options.clone() }).ok()
}

/// The default pose may be no pose at all, such as a BVH's zeros, so a clip comes first.
fn measure(scene: &Scene, world_from_file: &DAffine3) -> DVec3 {
    let clip = scene.clips.iter().find(|clip| !clip.nodes.is_empty());
    let pose = clip.map_or_else(|| scene.rest_pose(), |clip| scene.pose(clip, 0.0));
    let mut points = scene.vertices(&pose);
    if points.is_empty() {
        points.extend(pose.world_from_node.iter().map(|world| world.translation));
    }
    let placed = points.into_iter().map(|point| world_from_file.transform_point3(point));
    let (low, high) = placed.fold((DVec3::MAX, DVec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
    ((high - low).max(DVec3::ZERO) * 1e4).round() / 1e4
}
