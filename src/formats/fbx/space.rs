//! ufbx's vectors as glam's, and the unit and axes that a file declares.

use crate::scene::{Axis, Header, Scene, Trs};
use crate::{Warning, WarningKind};
use glam::{DAffine3, DMat3, DQuat, DVec3};
use std::sync::Arc;

pub(super) fn vector(v: ufbx::Vec3) -> DVec3 {
    DVec3::new(v.x, v.y, v.z)
}

pub(super) fn quaternion(q: ufbx::Quat) -> DQuat {
    DQuat::from_xyzw(q.x, q.y, q.z, q.w)
}

pub(super) fn trs(t: &ufbx::Transform) -> Trs {
    Trs { translation: vector(t.translation), rotation: quaternion(t.rotation), scale: vector(t.scale) }
}

pub(super) fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23])
}

/// Fills in the header. A scene with left-handed axes is mirrored, since no rotation could stand it upright.
pub(super) fn declare(source: &ufbx::Scene, scene: &mut Scene, warnings: &mut Vec<Warning>) {
    let (metadata, settings) = (&source.metadata, &source.settings);
    let direction = |(axis, usual)| Axis::ALL.get(axis as usize).map_or(usual, |declared| declared.vector());
    let ufbx::CoordinateAxes { right, up, front } = settings.axes;
    let [right, up, front] = [(right, DVec3::X), (up, DVec3::Y), (front, DVec3::Z)].map(direction);
    let handedness = up.cross(front).dot(right);
    if handedness < 0.0 {
        mirror(scene, DVec3::ONE - 2.0 * right.abs());
        let message = "the file's axes are left-handed, and are made right-handed as glTF's are";
        warnings.push(Warning::new(WarningKind::Axes, "FBX", message));
    }
    let file_from_upright =
        if up.cross(front) == DVec3::ZERO { DMat3::IDENTITY } else { DMat3::from_cols(up.cross(front), up, front) };
    let (version, encoding) = (metadata.version, if metadata.ascii { "ASCII" } else { "binary" });
    scene.header = Header {
        format: format!("FBX {}.{}, {encoding}", version / 1000, version % 1000 / 100),
        generator: generator(metadata),
        metres_per_unit: Some(settings.unit_meters).filter(|unit| unit.is_normal() && *unit > 0.0),
        upright_from_file: DQuat::from_mat3(&file_from_upright.transpose()),
        ..Header::default()
    };
}

fn generator(metadata: &ufbx::Metadata) -> String {
    let applications = [&metadata.latest_application, &metadata.original_application];
    match applications.into_iter().find(|application| !application.name.is_empty()) {
        Some(application) => format!("{} {}", application.name, application.version).trim_end().to_owned(),
        None => metadata.creator.to_string(),
    }
}

/// Mirrors the world and every node's own space alike, so that no scale turns negative. One of `signs` is -1.
fn mirror(scene: &mut Scene, signs: DVec3) {
    let flip = DAffine3::from_scale(signs);
    let flip_rotation = |q: &mut DQuat| *q = DQuat::from_vec4((q.xyz() * -signs).extend(q.w));
    for node in &mut scene.nodes {
        node.rest.translation *= signs;
        flip_rotation(&mut node.rest.rotation);
    }
    for tracks in scene.clips.iter_mut().flat_map(|clip| &mut clip.nodes) {
        tracks.translation.iter_mut().flat_map(|track| &mut track.values).for_each(|value| *value *= signs);
        tracks.rotation.iter_mut().flat_map(|track| &mut track.values).for_each(flip_rotation);
    }
    for joint_from_mesh in scene.skins.iter_mut().flat_map(|skin| &mut skin.joint_from_mesh) {
        *joint_from_mesh = flip * *joint_from_mesh * flip;
    }
    for part in &mut scene.parts {
        Arc::make_mut(&mut part.mesh).transform(&flip);
    }
}
