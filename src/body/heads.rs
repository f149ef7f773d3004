//! How many heads tall a body is, from its mesh.
//!
//! The head's joint will not do: riggers put it anywhere from the throat to the ears. Nor will the lowest vertex that
//! follows it, which is often in the hair or far down the neck.

use super::roles::Body;
use super::surface::Vertex;
use crate::Slot;
use glam::DVec3;

/// A vertex with this much of its weight on the head, or on bones under it, is part of the head.
const HEAD_SHARE: f64 = 0.5;
/// A face that looks at least 30° down is an underside. A throat looks forwards, and a chest up.
const LEAST_DOWNWARD: f64 = 0.5;

impl Body<'_> {
    /// The height over that of the head, from the chin to the top of its hair or hat. `None` if no mesh follows the head.
    #[cfg(any(test, feature = "batch"))]
    pub fn heads_tall(&self, height: f64) -> Option<f64> {
        self.head_span().map(|(chin, crown)| height / (crown - chin))
    }

    /// The heights of the chin and of the crown.
    ///
    /// The chin is the lowest underside of the head on the face's middle line. A head that has none starts where
    /// its weights or its joint do.
    pub fn head_span(&self) -> Option<(f64, f64)> {
        let (surface, joint) = (self.surface(), self.rest(Slot::Head));
        let higher = |crown: f64, vertex: Vertex| {
            if vertex.position().y > crown && head_share(&vertex) >= HEAD_SHARE { vertex.position().y } else { crown }
        };
        let crown = surface.vertices().fold(f64::NEG_INFINITY, higher);
        let (mut chin, mut throat) = (f64::INFINITY, joint.y);
        for (low, is_underside) in surface.triangles().filter_map(|corners| on_middle_line(corners, joint)) {
            throat = throat.min(low);
            chin = if is_underside { chin.min(low) } else { chin };
        }
        // An underside far above the joint is a nose, or a hat's brim.
        let chin = if chin < joint.y + (crown - joint.y) / 3.0 { chin } else { throat };
        (crown > chin).then_some((chin, crown))
    }
}

fn head_share(vertex: &Vertex) -> f64 {
    vertex.slot_weights().filter(|(slot, _)| *slot == Slot::Head).map(|(_, weight)| weight).sum()
}

/// The lowest height at which a triangle of the head crosses the middle in front of `joint`, and whether it looks down.
fn on_middle_line([a, b, c]: [Vertex; 3], joint: DVec3) -> Option<(f64, bool)> {
    /// The middle line is cut this far to one side, where a mirrored mesh has no seam.
    const OFF_MIDDLE_METRES: f64 = 1e-4;
    let middle = joint.x + OFF_MIDDLE_METRES;
    let crossing = |(from, to): (Vertex, Vertex)| {
        let share = ((from.position().x > middle) != (to.position().x > middle))
            .then(|| (middle - from.position().x) / (to.position().x - from.position().x))?;
        let (at, on_head) = (
            from.position().lerp(to.position(), share),
            head_share(&from) + (head_share(&to) - head_share(&from)) * share,
        );
        (on_head >= HEAD_SHARE && at.z >= joint.z).then_some(at.y)
    };
    let lowest = [(a, b), (b, c), (c, a)].into_iter().filter_map(crossing).reduce(f64::min)?;
    Some((
        lowest,
        (b.position() - a.position()).cross(c.position() - a.position()).normalize_or_zero().y <= -LEAST_DOWNWARD,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Character;
    use crate::avatar::PerSlot;
    use crate::scene::{Mesh, Part, Primitive};

    /// A body of 1.8 m whose head's joint is at 1.55 m, with these triangles on that joint.
    fn measured(triangles: &[[[f32; 3]; 3]]) -> Option<f64> {
        let places = PerSlot::from_fn(|slot| (!slot.is_extra()).then_some(DVec3::Y * 1.55));
        let mut character = Character::skeleton("test", &places);
        let indices = (0..3 * triangles.len() as u32).collect();
        let primitives = vec![Primitive { positions: triangles.concat(), indices, ..Primitive::default() }];
        let (node, mesh) = (character.joint(Slot::Head), Mesh { primitives, ..Mesh::default() }.into());
        character.scene.parts.push(Part { node, mesh, skin: None, morph_weights: Vec::new() });
        Body::of(&character).heads_tall(1.8).map(|heads| (heads * 100.0).round() / 100.0)
    }

    #[test]
    fn the_chin_is_not_the_throat_the_nose_or_a_ponytail() {
        let underside = |y: f32, z: f32| [[-0.05, y, z], [0.05, y, z], [0.0, y, z + 0.05]];
        let face_and_throat = [[-0.05, -0.11, 0.04], [0.05, -0.11, 0.04], [0.0, 0.25, 0.04]];
        let (chin, nose, ponytail) = (underside(-0.05, 0.04), underside(0.1, 0.1), underside(-0.4, -0.2));
        assert_eq!(measured(&[face_and_throat, chin, nose, ponytail]), Some(6.0));
        assert_eq!(measured(&[face_and_throat, nose, ponytail]), Some(5.0));
        assert_eq!(measured(&[]), None);
    }
}
