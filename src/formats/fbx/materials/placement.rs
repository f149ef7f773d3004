//! Where a texture lies on a mesh: its UV set, tiling, offset and rotation.

use super::exporter::Exporter;
use glam::{DAffine2, DVec2};
use serde_json::{Value, json};
use ufbx::Texture;

/// Axes whose cosine is below this are square to the eye.
const UNSEEN_SHEAR: f64 = 1e-3;

pub(super) fn uv_set(texture: &Texture, uv_names: &[&str]) -> usize {
    uv_names.iter().position(|name| !name.is_empty() && texture.uv_set == *name).unwrap_or(0)
}

/// From the file's UVs to the image, both with V upwards. `None` if the numbers give no mapping.
pub(super) fn texture_from_uv(texture: &Texture) -> Option<DAffine2> {
    let ufbx::Transform { translation, rotation, scale } = texture.uv_transform;
    let (offset, scale) = (DVec2::new(translation.x, translation.y), DVec2::new(scale.x, scale.y));
    let angle = 2.0 * rotation.z.atan2(rotation.w);
    let mapping = match Exporter::of(&texture.element) {
        // It writes its Mapping node's location as it is, the reciprocal of its scale, and minus its rotation in
        // radians, which ufbx has taken for degrees.
        Exporter::Blender => DAffine2::from_scale_angle_translation(scale.recip(), -angle.to_degrees(), offset),
        // Their scaling counts repeats. Maya repeats within a frame that is placed on the UVs.
        Exporter::Max | Exporter::Unity => DAffine2::from_scale_angle_translation(scale, angle, offset),
        Exporter::Maya => DAffine2::from_scale(scale) * DAffine2::from_angle_translation(angle, offset).inverse(),
        Exporter::Other => {
            let ufbx::Matrix { m00, m10, m01, m11, m03, m13, .. } = texture.uv_to_texture;
            DAffine2::from_cols_array(&[m00, m10, m01, m11, m03, m13])
        }
    };
    (mapping.is_finite() && mapping.matrix2.determinant() != 0.0).then_some(mapping)
}

/// Whether `KHR_texture_transform`, which has no shear, can hold the mapping.
pub(super) fn is_square(mapping: &DAffine2) -> bool {
    mapping.x_axis.normalize().dot(mapping.y_axis.normalize()).abs() < UNSEEN_SHEAR
}

/// `KHR_texture_transform` for the same mapping, with V downwards.
pub(super) fn texture_transform(mapping: &DAffine2) -> Value {
    let area = mapping.matrix2.determinant();
    // A mirror in U needs no half turn.
    let width = mapping.x_axis.length() * if area < 0.0 && mapping.x_axis.x < 0.0 { -1.0 } else { 1.0 };
    let top_left = mapping.transform_point2(DVec2::Y);
    json!({
        "offset": [top_left.x, 1.0 - top_left.y],
        "rotation": (mapping.x_axis / width).to_angle(),
        "scale": [width, area / width],
    })
}
