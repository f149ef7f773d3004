//! One node's tracks in one take.

use super::bake::{CurveBaker, Precision};
use super::take::{TOLERANCE, Take, curves_of};
use crate::Result;
use crate::formats::fbx::space::{affine, quaternion, trs, vector};
use crate::scene::{NodeId, NodeTracks, Trs};
use glam::{DQuat, DVec3};
use ufbx::{AnimCurve, AnimProp, RotationOrder};

/// The properties that most nodes are moved by, in the order of [`Trs`].
const PLAIN: [&str; 3] = ["Lcl Translation", "Lcl Rotation", "Lcl Scaling"];
/// With one of these, turning or scaling a node moves it too.
const PIVOTS: [&str; 4] = ["RotationPivot", "RotationOffset", "ScalingPivot", "ScalingOffset"];
const ROTATION_PROPERTIES: [&str; 3] = ["PreRotation", "PostRotation", "RotationOrder"];

/// `size` is the body's, in the world.
pub(super) fn node_tracks(
    take: &Take,
    (id, node): (NodeId, &ufbx::Node),
    size: f64,
    baker: &mut CurveBaker,
) -> Result<Option<NodeTracks>> {
    let rest = trs(&node.local_transform);
    let [for_translation, for_rotation, for_scale] = precisions(node, &rest, size);
    let mut tracks = NodeTracks::new(id);
    if let Some([translation, rotation, scale]) = plain_props(take, node) {
        if let Some(axes) = translation.map(Axes::new) {
            tracks.translation = baker.bake(&axes.curves, &rest.translation, for_translation, |time| axes.at(time))?;
        }
        if let Some(axes) = rotation.map(Axes::new) {
            let from_euler = rotation_of(node);
            tracks.rotation =
                baker.bake(&axes.curves, &rest.rotation, for_rotation, |time| from_euler(axes.at(time)))?;
        }
        if let Some(axes) = scale.map(Axes::new) {
            tracks.scale =
                baker.bake(&axes.curves, &rest.scale, for_scale, |time| axes.at(time) * node.adjust_post_scale)?;
        }
    } else if let Some(curves) = take.curves(scale_helpers(node).chain([node]).map(|node| &node.element)) {
        let at = |time| trs(&ufbx::evaluate_transform(&take.stack.anim, node, time));
        tracks.translation = baker.bake(&curves, &rest.translation, for_translation, |time| at(time).translation)?;
        tracks.rotation = baker.bake(&curves, &rest.rotation, for_rotation, |time| at(time).rotation)?;
        tracks.scale = baker.bake(&curves, &rest.scale, for_scale, |time| at(time).scale)?;
    }
    let has_track = tracks.key_times().next().is_some();
    Ok(has_track.then_some(tracks))
}

fn precisions(node: &ufbx::Node, rest: &Trs, size: f64) -> [Precision; 3] {
    let or_one = |scale: f64| if scale > 1e-9 && scale.is_finite() { scale } else { 1.0 };
    let parent_scale = node.parent.as_ref().map_or(1.0, |parent| {
        let axes = affine(&parent.node_to_world).matrix3;
        or_one(axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length()))
    });
    [
        Precision::within(TOLERANCE * size / parent_scale),
        Precision { is_rotation: true, ..Precision::within(TOLERANCE) },
        Precision::within(TOLERANCE * or_one(rest.scale.abs().max_element())),
    ]
}

/// The helper nodes whose scale goes into this node's local transform.
fn scale_helpers(node: &ufbx::Node) -> impl Iterator<Item = &ufbx::Node> {
    let scaled_by = std::iter::successors(node.parent.as_deref(), |node| node.inherit_scale_node.as_deref());
    scaled_by.filter_map(|node| node.scale_helper.as_deref())
}

/// The node's keyed [`PLAIN`] properties, if each makes one channel by itself. That is the common case, and working it
/// out here takes a tenth of the time that ufbx's general evaluation does.
fn plain_props<'a>(take: &Take<'a>, node: &ufbx::Node) -> Option<[Option<&'a AnimProp>; 3]> {
    let mut plain = [None; 3];
    for &(layer, prop) in take.props(&node.element) {
        match PLAIN.iter().position(|name| prop.prop_name == *name) {
            Some(channel) if layer == 0 && plain[channel].is_none() => plain[channel] = Some(prop),
            None if !PIVOTS.contains(&&*prop.prop_name) && !ROTATION_PROPERTIES.contains(&&*prop.prop_name) => {}
            _ => return None,
        }
    }
    let is_tied = scale_helpers(node).next().is_some() || take.drivers(&node.element).next().is_some();
    let has_pivot = || PIVOTS.iter().any(|name| property(node, name) != DVec3::ZERO);
    (!is_tied && (plain.iter().all(Option::is_none) || !has_pivot())).then_some(plain)
}

fn property(node: &ufbx::Node, name: &str) -> DVec3 {
    let value = ufbx::find_prop(&node.element.props, name).map(|prop| prop.value_vec4);
    value.map_or(DVec3::ZERO, |value| DVec3::new(value.x, value.y, value.z))
}

/// Turns the node's Euler angles, in degrees, into its local rotation.
fn rotation_of(node: &ufbx::Node) -> impl Fn(DVec3) -> DQuat {
    let euler = |DVec3 { x, y, z }, order| quaternion(ufbx::euler_to_quat(ufbx::Vec3 { x, y, z }, order));
    let fixed = |name| euler(property(node, name), RotationOrder::Xyz);
    let (before, order, after) = match node.use_rotation_space {
        true => (fixed("PreRotation"), node.rotation_order, fixed("PostRotation").inverse()),
        false => (DQuat::IDENTITY, RotationOrder::Xyz, DQuat::IDENTITY),
    };
    move |degrees| before * euler(degrees, order) * after
}

/// The three curves of a property.
struct Axes<'a> {
    value: &'a ufbx::AnimValue,
    curves: Vec<&'a AnimCurve>,
}

impl<'a> Axes<'a> {
    fn new(prop: &'a AnimProp) -> Self {
        Self { value: &prop.anim_value, curves: curves_of(prop).collect() }
    }

    fn at(&self, time: f64) -> DVec3 {
        vector(ufbx::evaluate_anim_value_vec3(self.value, time))
    }
}
