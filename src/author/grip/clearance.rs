//! Moving a prop out of a fist that is larger than its handle, so that a guard or a cup is not buried in it.

use super::frame::{Frame, Grasp};
use super::prop::Prop;
use crate::body::Region;
use glam::{DAffine3, DVec3};

/// What is this many radii of the handle from its middle is no part of it.
const HANDLE_RADII: f64 = 2.5;
/// The wrist is about this many times as far from the handle as the outside of the fist is.
const WRIST_REACHES: f64 = 2.5;

/// How far to move it, towards its bulk. `place` takes the prop to the hand's joint, and `axis` is its handle's line.
/// `None` if its bulk is beside the handle and points up the arm, where it has nowhere to go.
pub(super) fn of(prop: &Prop, place: DAffine3, axis: DVec3, frame: &Frame, grasp: &Grasp) -> Option<DVec3> {
    let from_handle = |point: DVec3| place.transform_point3(point) - frame.origin;
    let shape = Region::from_iter(prop.triangles.iter().map(|corners| corners.map(from_handle)));
    let bulk = from_handle(prop.bounds.0.midpoint(prop.bounds.1));
    let ways = [frame.edge, frame.axis, frame.face].into_iter().zip(grasp.reach);
    let ways = ways.flat_map(|(way, (back, on))| [(way, on), (-way, -back)]);
    let (way, reach) = ways.max_by(|a, b| a.0.dot(bulk).total_cmp(&b.0.dot(bulk)))?;
    let outline = shape.section(DVec3::ZERO, axis).into_iter().map(|[a, b]| a.midpoint(b).length());
    let handle = HANDLE_RADII * outline.fold(f64::INFINITY, f64::min);
    let is_along_handle = way.dot(axis).abs() > 0.7;
    let free = if is_along_handle {
        let wide = shape.corners().filter(|corner| corner.reject_from_normalized(axis).length() > handle);
        wide.map(|corner| corner.dot(way)).filter(|&along| along > 0.0).reduce(f64::min)
    } else {
        shape.hits(DVec3::ZERO, way).filter(|&hit| hit > handle).reduce(f64::min)
    };
    if way == -frame.edge {
        // A bow's string is further back than the wrist.
        return (is_along_handle || free.is_none_or(|free| free > WRIST_REACHES * reach)).then_some(DVec3::ZERO);
    }
    // A ball has no handle to tell from the rest, and half of it shows. A staff shows as it is.
    let is_buried = shape.corners().all(|corner| corner.length() < grasp.reach[1].1 - grasp.reach[1].0);
    Some(way * free.or(is_buried.then(|| bulk.dot(way))).map_or(0.0, |free| (reach - free).max(0.0)))
}
