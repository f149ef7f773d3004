//! Moving a prop out of a fist that is larger than its handle, so that a guard or a cup is not buried in it.

use super::frame::{Frame, Grasp};
use super::prop::Prop;
use crate::body::Region;
use glam::{DAffine3, DVec3};

/// What is this many radii of the handle from its middle is no part of it.
const HANDLE_RADII: f64 = 2.5;

/// How far to move it, towards its bulk. `place` takes the prop to the hand's joint, and `axis` is its handle's line.
pub(super) fn of(prop: &Prop, place: DAffine3, axis: DVec3, frame: &Frame, grasp: &Grasp) -> DVec3 {
    let from_handle = |point: DVec3| place.transform_point3(point) - frame.origin;
    let shape = Region::from_iter(prop.triangles.iter().map(|corners| corners.map(from_handle)));
    let bulk = from_handle(prop.bounds.0.midpoint(prop.bounds.1));
    let ways = [frame.edge, frame.axis, frame.face].into_iter().zip(grasp.reach);
    let ways = ways.flat_map(|(way, (back, on))| [(way, on), (-way, -back)]);
    let Some((way, reach)) = ways.max_by(|a, b| a.0.dot(bulk).total_cmp(&b.0.dot(bulk))) else { return DVec3::ZERO };
    // A bulk that points up the arm has nowhere to go.
    let reach = if way == -frame.edge { 0.0 } else { reach };
    let outline = shape.section(DVec3::ZERO, axis).into_iter().map(|[a, b]| a.midpoint(b).length());
    let handle = HANDLE_RADII * outline.fold(f64::INFINITY, f64::min);
    let along = |points: &mut dyn Iterator<Item = f64>| points.filter(|&it| it > 0.0).reduce(f64::min);
    let free = if way.dot(axis).abs() > 0.7 {
        let wide = shape.corners().filter(|corner| corner.reject_from_normalized(axis).length() > handle);
        along(&mut wide.map(|corner| corner.dot(way)))
    } else {
        along(&mut shape.hits(DVec3::ZERO, way).filter(|&hit| hit > handle))
    };
    // A ball or a wand has no handle to tell from the rest, and half of it shows.
    way * (reach - free.unwrap_or(bulk.dot(way))).max(0.0)
}
