//! How many heads tall a body is, from its mesh.
//!
//! The head's joint will not do: riggers put it anywhere from the throat to the ears. Nor will the lowest vertex that
//! follows it, which is often in the hair or far down the neck.

use crate::scene::{NodeId, Part, Primitive, Scene};
use crate::{Character, Slot};
use glam::{DAffine3, DVec3};

/// A vertex with this much of its weight on the head, or on bones under it, is part of the head.
const HEAD_SHARE: f64 = 0.5;
/// A face that looks at least 30° down is an underside. A throat looks forwards, and a chest up.
const LEAST_DOWNWARD: f64 = 0.5;

/// A vertex in the T-pose.
#[derive(Clone, Copy, Default)]
struct Point {
    at: DVec3,
    head_share: f64,
}

/// The height over that of the head, from the chin to the top of its hair or hat. `None` if no mesh follows the head.
///
/// The chin is the lowest underside of the head on the face's middle line. A head that has none starts where
/// its weights or its joint do.
pub(super) fn heads_tall(character: &Character, height: f64) -> Option<f64> {
    let (scene, joint) = (&character.scene, character.rest(Slot::Head));
    let (is_head, pose) = (under_head(character), scene.rest_pose());
    let (mut crown, mut chin, mut throat) = (f64::NEG_INFINITY, f64::INFINITY, joint.y);
    for part in &scene.parts {
        let follows_head = joints_of(scene, part).iter().map(|node| is_head[node.0]).collect::<Vec<_>>();
        let palette = scene.palette(part, &pose.world_from_node);
        for primitive in part.mesh.primitives.iter().filter(|_| follows_head.contains(&true)) {
            let points = points(primitive, &palette, &follows_head);
            let of_head = points.iter().filter(|point| point.head_share >= HEAD_SHARE);
            crown = of_head.map(|point| point.at.y).fold(crown, f64::max);
            let corners = primitive.triangles().iter().map(|triangle| triangle.map(|vertex| points[vertex as usize]));
            for (low, is_underside) in corners.filter_map(|corners| on_middle_line(corners, joint)) {
                throat = throat.min(low);
                chin = if is_underside { chin.min(low) } else { chin };
            }
        }
    }
    // An underside far above the joint is a nose, or a hat's brim.
    let chin = if chin < joint.y + (crown - joint.y) / 3.0 { chin } else { throat };
    (crown > chin).then(|| height / (crown - chin))
}

/// For each node, whether it is the head or hangs from it.
fn under_head(character: &Character) -> Vec<bool> {
    let (scene, head) = (&character.scene, character.joint(Slot::Head));
    let mut is_head = vec![false; scene.nodes.len()];
    for id in scene.ids() {
        is_head[id.0] = id == head || scene.node(id).parent.is_some_and(|parent| is_head[parent.0]);
    }
    is_head
}

fn joints_of<'a>(scene: &'a Scene, part: &'a Part) -> &'a [NodeId] {
    part.skin.map_or(std::slice::from_ref(&part.node), |skin| &scene.skins[skin].joints)
}

fn points(primitive: &Primitive, palette: &[DAffine3], follows_head: &[bool]) -> Vec<Point> {
    let point = |vertex| {
        let on_head = primitive.influences.of(vertex).filter(|influence| follows_head[influence.0]);
        let head_share = if primitive.influences.width == 0 { 1.0 } else { on_head.map(|influence| influence.1).sum() };
        Point { at: primitive.position(vertex, palette, &[]), head_share }
    };
    (0..primitive.positions.len()).map(point).collect()
}

/// The lowest height at which a triangle of the head crosses the middle in front of `joint`, and whether it looks down.
fn on_middle_line([a, b, c]: [Point; 3], joint: DVec3) -> Option<(f64, bool)> {
    /// The middle line is cut this far to one side, where a mirrored mesh has no seam.
    const OFF_MIDDLE_METRES: f64 = 1e-4;
    let middle = joint.x + OFF_MIDDLE_METRES;
    let crossing = |(from, to): (Point, Point)| {
        let share =
            ((from.at.x > middle) != (to.at.x > middle)).then(|| (middle - from.at.x) / (to.at.x - from.at.x))?;
        let (at, head_share) =
            (from.at.lerp(to.at, share), from.head_share + (to.head_share - from.head_share) * share);
        (head_share >= HEAD_SHARE && at.z >= joint.z).then_some(at.y)
    };
    let lowest = [(a, b), (b, c), (c, a)].into_iter().filter_map(crossing).reduce(f64::min)?;
    Some((lowest, (b.at - a.at).cross(c.at - a.at).normalize_or_zero().y <= -LEAST_DOWNWARD))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::avatar::PerSlot;
    use crate::scene::Mesh;

    /// A body of 1.8 m whose head's joint is at 1.55 m, with these triangles on that joint.
    fn measured(triangles: &[[[f32; 3]; 3]]) -> Option<f64> {
        let places = PerSlot::from_fn(|slot| (!slot.is_extra()).then_some(DVec3::Y * 1.55));
        let mut character = Character::skeleton("test", &places);
        let indices = (0..3 * triangles.len() as u32).collect();
        let primitives = vec![Primitive { positions: triangles.concat(), indices, ..Primitive::default() }];
        let (node, mesh) = (character.joint(Slot::Head), Mesh { primitives, ..Mesh::default() }.into());
        character.scene.parts.push(Part { node, mesh, skin: None, morph_weights: Vec::new() });
        heads_tall(&character, 1.8).map(|heads| (heads * 100.0).round() / 100.0)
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
