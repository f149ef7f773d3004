//! All that is found out about one file.

use super::contents::{self, Clip, Node, Part};
use super::diagnosis::{self, Finding};
use crate::model::parts::LeftOut;
use crate::scene::{Axis, Scene};
use crate::{Model, Report};
use glam::{DAffine3, DVec3};
use serde::Serialize;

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
    /// Every node, depth first, but for those that hold only parts that are left out.
    pub nodes: Vec<Node>,
    /// Every mesh that is drawn.
    pub parts: Vec<Part>,
    /// The file's other meshes.
    pub left_out: Vec<LeftOut>,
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

impl Inspection {
    /// Inspects a model that is open already.
    pub fn of(model: &Model) -> Self {
        let (scene, header, placement) = (&model.scene, &model.scene.header, model.placement());
        let space = |metres_per_unit, axes: [Axis; 2]| {
            let [up, forward] = axes.map(|axis| axis.to_string());
            Space { metres_per_unit, up, forward }
        };
        // A size that the user asked for is no fault of the export.
        let found = model.found_at_own_size();
        let mut inspection = Self {
            report: model.report.clone(),
            format: header.format.clone(),
            generator: header.generator.clone(),
            declared: space(header.metres_per_unit, [header.up(), header.forward()]),
            found: space(Some(found.metres_per_unit), [found.up, found.forward]),
            size: measure(scene, &placement.world_from_file).to_array(),
            nodes: contents::nodes(model),
            parts: contents::parts(scene),
            left_out: model.left_out.clone(),
            clips: contents::clips(model),
            findings: Vec::new(),
        };
        inspection.findings = diagnosis::diagnose(model, &found, &inspection);
        inspection
    }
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
