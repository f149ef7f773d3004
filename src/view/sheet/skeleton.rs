//! Drawing joints: over a body in their chips' colours, or as a stick figure where there is no mesh.

use super::Subject;
use super::camera::Camera;
use super::canvas::{Canvas, Color, GREEN, GREY, PAPER, RED, YELLOW};
use crate::avatar::Side;
use crate::scene::{NodeId, Pose};
use crate::{Slot, Status};
use glam::DVec3;

/// A stick figure's sides differ, so that a side view tells its limbs apart.
const LEFT: Color = [48, 112, 200];
const RIGHT: Color = [226, 122, 44];
const MIDDLE: Color = [84, 92, 108];
/// A stick figure's head and limbs, in hips heights.
const HEAD_RADIUS: f64 = 0.11;
const LIMB_WIDTH: f64 = 0.055;

pub(super) struct Skeleton<'a> {
    subject: &'a Subject,
    joints: Vec<Joint>,
}

struct Joint {
    node: NodeId,
    /// The joint that its bone is drawn from.
    parent: Option<NodeId>,
    slot: Option<Slot>,
    status: Option<Status>,
}

pub(super) fn chip_color(status: Option<Status>) -> Color {
    match status {
        None => GREY,
        Some(Status::Ok) => GREEN,
        Some(Status::Unset) => YELLOW,
        Some(Status::Missing | Status::Invalid) => RED,
    }
}

fn at(pose: &Pose, node: NodeId) -> DVec3 {
    pose.world_from_node[node.0].translation
}

impl<'a> Skeleton<'a> {
    /// Leaves out the bones that move nothing and lead to nothing that does: a full rig has hundreds of controls.
    pub fn of(subject: &'a Subject) -> Self {
        let scene = &subject.scene;
        let has_bones = scene.ids().any(|node| subject.is_joint(node));
        let is_skinned = scene.ids().any(|node| subject.is_joint(node) && subject.weights[node.0] > 0.0);
        let mut matters: Vec<_> = scene.ids().map(|node| !is_skinned || subject.weights[node.0] > 0.0).collect();
        subject.joints.set().for_each(|(_, node)| matters[node.0] = true);
        for node in scene.ids().rev() {
            if let Some(parent) = scene.node(node).parent.filter(|_| matters[node.0]) {
                matters[parent.0] = true;
            }
        }
        let is_drawn =
            |node: &NodeId| matters[node.0] && (subject.is_joint(*node) || !has_bones && !subject.has_mesh());
        let joint = |node| Joint {
            node,
            parent: scene.ancestors(node).find(is_drawn),
            slot: subject.slot_at(node),
            status: subject.status_at(node),
        };
        Self { subject, joints: scene.ids().filter(is_drawn).map(joint).collect() }
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.joints.iter().map(|joint| joint.node)
    }

    /// Points that bound all that is drawn of it.
    pub fn outline(&self, pose: &Pose) -> Vec<DVec3> {
        let mut points: Vec<_> = self.nodes().map(|node| at(pose, node)).collect();
        if let Some((centre, radius, _)) = self.head(pose) {
            points.extend([centre + radius, centre - radius]);
        }
        points
    }

    fn hips_height(&self) -> Option<f64> {
        let hips = self.subject.joints[Slot::Hips].filter(|_| self.subject.is_on_shared_skeleton)?;
        Some(self.subject.scene.node(hips).rest.translation.y)
    }

    /// The centre, the radius and the nose of a stick figure's head. Only the shared skeleton says where it faces.
    fn head(&self, pose: &Pose) -> Option<(DVec3, f64, DVec3)> {
        let radius = HEAD_RADIUS * self.hips_height().filter(|_| !self.subject.has_mesh())?;
        let world_from_head = pose.world_from_node[self.subject.joints[Slot::Head]?.0];
        let place = |up: f64, forward: f64| world_from_head.transform_point3(DVec3::new(0.0, up, forward) * radius);
        Some((place(0.7, 0.0), radius, place(0.6, 1.05)))
    }

    /// Joints that are nearer than `front` are left out.
    pub fn draw_chips(&self, canvas: &mut Canvas, camera: &Camera, pose: &Pose, size: u32, front: f64) {
        let cut = camera.cut(front);
        let pen = (size as f32 / 280.0).clamp(1.2, 3.0);
        let mut joints: Vec<_> =
            self.joints.iter().filter(|joint| camera.project(at(pose, joint.node)).z <= cut).collect();
        joints.sort_by_key(|joint| joint.status.map(|status| (status.is_red(), status == Status::Unset)));
        let is_main = |joint: &Joint| joint.slot.map_or(self.subject.marks.is_empty(), |slot| !slot.is_extra());
        let pen_of = |joint: &Joint| if is_main(joint) { pen } else { pen / 2.0 };
        for joint in &joints {
            let Some(parent) = joint.parent else { continue };
            // A bone runs from its own joint to its child's.
            let color = chip_color(joint.status.and(self.subject.status_at(parent)));
            canvas.line(camera.pixel(at(pose, parent)), camera.pixel(at(pose, joint.node)), pen_of(joint), color, 0.9);
        }
        for joint in &joints {
            let is_red = joint.status.is_some_and(Status::is_red);
            let (centre, radius) =
                (camera.pixel(at(pose, joint.node)), if is_red { 2.6 * pen } else { 1.9 * pen_of(joint) });
            canvas.disc(centre, radius + 0.8, PAPER);
            canvas.disc(centre, radius, chip_color(joint.status));
        }
    }

    pub fn draw_figure(&self, canvas: &mut Canvas, camera: &Camera, pose: &Pose) {
        let pixels = |metres: f64| (metres * camera.pixels_per_metre) as f32;
        let limb = self.hips_height().map_or(3.0, |height| pixels(LIMB_WIDTH * height).max(2.0));
        let mut strokes = Vec::new();
        let is_in_head = |joint: &&Joint| self.head(pose).is_some() && joint.parent == self.subject.joints[Slot::Head];
        for joint in self.joints.iter().filter(|joint| !is_in_head(joint)) {
            let color = match joint.slot.and_then(Slot::side) {
                Some(Side::Left) => LEFT,
                Some(Side::Right) => RIGHT,
                None => MIDDLE,
            };
            let is_limb = joint.slot.is_some_and(|slot| !slot.is_extra()) || self.hips_height().is_none();
            let from = at(pose, joint.parent.unwrap_or(joint.node));
            strokes.push((from, at(pose, joint.node), if is_limb { limb } else { limb / 3.0 }, color));
        }
        if let Some((centre, radius, nose)) = self.head(pose) {
            strokes
                .extend([(centre, centre, pixels(2.0 * radius), MIDDLE), (nose, nose, pixels(0.5 * radius), YELLOW)]);
        }
        strokes.sort_by(|a, b| (a.0 + a.1).dot(camera.back).total_cmp(&(b.0 + b.1).dot(camera.back)));
        for (from, to, width, color) in strokes {
            canvas.line(camera.pixel(from), camera.pixel(to), width, color, 1.0);
        }
    }
}
