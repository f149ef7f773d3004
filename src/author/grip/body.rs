//! A character's surface in the T-pose, to measure mounts on.

use crate::Character;
use crate::avatar::Slot;
use crate::scene::NodeId;
use glam::DVec3;

pub(super) struct Body<'a> {
    pub character: &'a Character,
    triangles: Vec<Triangle>,
}

#[derive(Clone, Copy)]
pub(super) struct Triangle {
    pub corners: [DVec3; 3],
    /// The one of the 21 slots that each corner follows most.
    slots: [Option<Slot>; 3],
    /// Its part bends. One that does not may be a thing that the character holds or wears.
    bends: bool,
}

/// Some of a body's triangles.
pub(super) struct Region(pub Vec<Triangle>);

impl<'a> Body<'a> {
    pub fn of(character: &'a Character) -> Self {
        let scene = &character.scene;
        let (pose, slots) = (scene.rest_pose(), slots_of_nodes(character));
        let mut triangles = Vec::new();
        for (part, morph_weights) in scene.parts.iter().zip(&pose.morph_weights) {
            let palette = scene.palette(part, &pose.world_from_node);
            let joints = part.skin.map_or(std::slice::from_ref(&part.node), |skin| &scene.skins[skin].joints);
            let first = triangles.len();
            for primitive in &part.mesh.primitives {
                let vertices = 0..primitive.positions.len();
                let places: Vec<_> =
                    vertices.map(|vertex| primitive.position(vertex, &palette, morph_weights)).collect();
                let slot_of = |vertex: u32| {
                    let heaviest = primitive.influences.of(vertex as usize).next().map_or(0, |joint| joint.0);
                    slots[joints[heaviest].0]
                };
                triangles.extend(primitive.triangles().iter().map(|corners| Triangle {
                    corners: corners.map(|vertex| places[vertex as usize]),
                    slots: corners.map(slot_of),
                    bends: false,
                }));
            }
            let own = &mut triangles[first..];
            let bends = own.iter().any(|triangle| triangle.slots != [own[0].slots[0]; 3]);
            own.iter_mut().for_each(|triangle| triangle.bends = bends);
        }
        Self { character, triangles }
    }

    /// The triangles with a corner that follows one of `slots`: the body with all that it wears.
    pub fn dressed(&self, slots: &[Slot]) -> Region {
        let follows = |triangle: &&Triangle| triangle.slots.iter().flatten().any(|slot| slots.contains(slot));
        Region(self.triangles.iter().filter(follows).copied().collect())
    }

    /// As [`Self::dressed`], less any rigid things, unless that would leave nothing.
    pub fn bare(&self, slots: &[Slot]) -> Region {
        let Region(mut triangles) = self.dressed(slots);
        if triangles.iter().any(|triangle| triangle.bends) {
            triangles.retain(|triangle| triangle.bends);
        }
        Region(triangles)
    }
}

/// For each node, the nearest of the 21 slots at or above it.
fn slots_of_nodes(character: &Character) -> Vec<Option<Slot>> {
    let mut slots = vec![None; character.scene.nodes.len()];
    Slot::core().iter().for_each(|&slot| slots[character.joint(slot).0] = Some(slot));
    for NodeId(node) in character.scene.ids() {
        slots[node] = slots[node].or(character.scene.nodes[node].parent.and_then(|parent| slots[parent.0]));
    }
    slots
}

impl Region {
    pub fn corners(&self) -> impl Iterator<Item = DVec3> + '_ {
        self.0.iter().flat_map(|triangle| triangle.corners)
    }

    /// How far from `origin` a line first and last meets the surface, backwards being negative.
    pub fn crossing(&self, origin: DVec3, direction: DVec3) -> Option<(f64, f64)> {
        let hits = self.0.iter().filter_map(|triangle| triangle.hit(origin, direction));
        hits.map(|hit| (hit, hit)).reduce(|span, hit| (span.0.min(hit.0), span.1.max(hit.1)))
    }

    /// The lines in which a plane cuts the surface.
    pub fn section(&self, origin: DVec3, normal: DVec3) -> Vec<[DVec3; 2]> {
        let cut = |&Triangle { corners: [a, b, c], .. }: &Triangle| {
            let mut ends = [(a, b), (b, c), (c, a)].into_iter().filter_map(|(from, to)| {
                let (start, end) = ((from - origin).dot(normal), (to - origin).dot(normal));
                ((start < 0.0) != (end < 0.0)).then(|| from.lerp(to, start / (start - end)))
            });
            Some([ends.next()?, ends.next()?])
        };
        self.0.iter().filter_map(cut).collect()
    }
}

impl Triangle {
    /// Möller and Trumbore's test, a little wide so that a line along a seam meets both sides of it.
    fn hit(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        const SEAM: f64 = 1e-4;
        let [a, b, c] = self.corners;
        let (first, second, from_corner) = (b - a, c - a, origin - a);
        let (across_second, across_first) = (direction.cross(second), from_corner.cross(first));
        let volume = first.dot(across_second);
        let (u, v) = (from_corner.dot(across_second) / volume, direction.dot(across_first) / volume);
        (u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM).then(|| second.dot(across_first) / volume)
    }
}
