//! A survey of a scene's nodes, for everything that judges bones by place, weight and kinship.

use super::skeletons::Skeletons;
use super::{BoneMap, Side, Slot, names};
use crate::scene::{Bind, Node, NodeId, Scene, bounds};
use glam::{DAffine3, DVec3};
use std::cell::OnceCell;

/// With fewer bones than hips, head and four limbs, plain nodes must be the skeleton.
const FEWEST_BONES: usize = 6;
/// Enough vertices to show the shape of a foot.
const SAMPLE: usize = 4000;
/// The clips that are looked at, and the moments that are taken from all of them.
const MOST_CLIPS: usize = 8;
const MOMENTS: usize = 32;
/// A bone that turns less than this is only keyed.
const STILL_DEGREES: f64 = 0.5;

pub(crate) struct Bones<'a> {
    pub scene: &'a Scene,
    /// In the bind pose, or with no skin in whatever pose the file offers.
    pub at: Vec<DVec3>,
    pub bind_from_node: Vec<DAffine3>,
    /// Whether `at` is a bind pose, so that limbs neither cross nor fold.
    pub is_bind_pose: bool,
    pub children: Vec<Vec<NodeId>>,
    /// Whether the file marks any node as a bone.
    pub has_bones: bool,
    /// The nodes that may fill a slot.
    pub usable: Vec<bool>,
    /// Each bone's share of the mesh, rigid parts that hang from it included.
    pub mass: Vec<f64>,
    /// The same with its descendants'.
    pub carried: Vec<f64>,
    /// The middle of the vertices that follow it most.
    pub centre: Vec<Option<DVec3>>,
    /// How far those vertices are from their middle, as a root mean square.
    pub radius: Vec<f64>,
    /// Some of the vertices, evenly taken, each with the bone that it follows most. Empty unless `is_weighted`.
    pub sample: Vec<(DVec3, NodeId)>,
    /// Whether the mesh is spread over the skeleton, so that a bone with no weight is telling.
    pub is_weighted: bool,
    /// The diagonal of the box around the body's own bones; never zero.
    pub size: f64,
    /// Where the file has several bodies, the top bone of each. Only the first one's bones are usable.
    pub bodies: Vec<NodeId>,
    /// For each node, its place in `bodies`.
    pub body_of: Vec<Option<usize>>,
    /// For each node of a second copy of the skeleton, the bone that it repeats.
    pub original: Vec<Option<NodeId>>,
    rest: OnceCell<Vec<DAffine3>>,
    moments: OnceCell<Vec<Vec<DAffine3>>>,
    /// The first and last place of each node's subtree in a depth-first walk.
    spans: Vec<(usize, usize)>,
}

impl<'a> Bones<'a> {
    pub fn new(scene: &'a Scene, bind: &Bind) -> Self {
        let Skeletons { bodies, body_of, original } = Skeletons::of(scene, bind);
        let mut usable = usable(scene);
        usable.iter_mut().zip(&body_of).for_each(|(usable, body)| *usable &= body.is_none_or(|body| body == 0));
        usable.iter_mut().zip(&original).for_each(|(usable, original)| *usable &= original.is_none());
        let mut owner: Vec<usize> = Vec::with_capacity(usable.len());
        for id in scene.ids() {
            let is_carried = !usable[id.0] && body_of[id.0].is_none_or(|body| body == 0);
            let holder = scene.node(id).parent.filter(|_| is_carried).map_or(id.0, |parent| owner[parent.0]);
            owner.push(original[id.0].map_or(holder, |original| original.0));
        }
        let (mut mass, mut sums) = (vec![0.0; owner.len()], vec![(DVec3::ZERO, 0.0, 0.0); owner.len()]);
        bind.mass.iter().zip(&owner).for_each(|(share, &owner)| mass[owner] += share);
        for (point, node) in bind.points() {
            let (sum, offset) = (&mut sums[owner[node.0]], point - bind.at(NodeId(owner[node.0])));
            *sum = (sum.0 + offset, sum.1 + offset.length_squared(), sum.2 + 1.0);
        }
        let mut carried = mass.clone();
        for id in scene.ids().rev() {
            if let Some(parent) = scene.node(id).parent {
                carried[parent.0] += carried[id.0];
            }
        }
        let weighted = scene.ids().filter(|id| usable[id.0] && mass[id.0] > 0.0).count();
        let is_weighted = weighted >= FEWEST_BONES - 1;
        let has_vertices = |id: NodeId| is_weighted && sums[id.0].2 > 0.0;
        let mean = |id: NodeId| has_vertices(id).then(|| sums[id.0].0 / sums[id.0].2);
        let radius = |id: NodeId| Some((sums[id.0].1 / sums[id.0].2 - mean(id)?.length_squared()).max(0.0).sqrt());
        let sample = bind.points().step_by(bind.cloud.len().div_ceil(SAMPLE).max(1));
        let sample = sample.map(|(point, node)| (point, NodeId(owner[node.0])));
        let mut bones = Self {
            sample: sample.filter(|entry| is_weighted && usable[entry.1.0]).collect(),
            radius: scene.ids().map(|id| radius(id).unwrap_or(0.0)).collect(),
            original,
            scene,
            at: scene.ids().map(|id| bind.at(id)).collect(),
            is_bind_pose: bind.has_skin(),
            children: scene.children(),
            has_bones: scene.has_bones(),
            usable,
            mass,
            carried,
            centre: scene.ids().map(|id| Some(bind.at(id) + mean(id)?)).collect(),
            is_weighted,
            size: 1.0,
            bodies,
            body_of,
            bind_from_node: bind.bind_from_node.clone(),
            rest: OnceCell::new(),
            moments: OnceCell::new(),
            spans: spans(scene),
        };
        bones.size = bones.measure();
        bones
    }

    /// The nodes around a skeleton may be far from it, and so may a root that it has walked away from.
    fn measure(&self) -> f64 {
        let is_in_body = |&id: &NodeId| match self.is_weighted {
            true => self.mass[id.0] > 0.0,
            false => self.parent(id).is_some_and(|parent| self.scene.node(parent).is_bone || !self.has_bones),
        };
        let own = || self.ids().filter(|&id| self.scene.node(id).is_bone || !self.has_bones).filter(is_in_body);
        let places = own().flat_map(|id| [Some(self.at[id.0]), self.centre[id.0]]).flatten();
        bounds(places).map(|(low, high)| low.distance(high)).filter(|&size| size > 0.0).unwrap_or(1.0)
    }

    /// Every node's place in the file's world, as the nodes rest.
    pub fn rest(&self) -> &[DAffine3] {
        self.rest.get_or_init(|| self.scene.rest_pose().world_from_node)
    }

    /// Where a pose puts a point of bind space that follows the bone.
    pub fn posed(&self, pose: &[DAffine3], bone: NodeId, point: DVec3) -> DVec3 {
        (pose[bone.0] * self.bind_from_node[bone.0].inverse()).transform_point3(point)
    }

    /// Every node's place in the file's world, at some moments of the clips that move.
    pub fn moments(&self) -> &[Vec<DAffine3>] {
        self.moments.get_or_init(|| {
            let clips: Vec<_> = self.scene.clips.iter().filter(|clip| clip.moves()).collect();
            let clips: Vec<_> = clips.iter().step_by(clips.len().div_ceil(MOST_CLIPS).max(1)).collect();
            let times = clips.iter().flat_map(|clip| clip.moments(MOMENTS / clips.len()).map(move |time| (clip, time)));
            times.map(|(clip, time)| self.scene.visible_worlds(clip, time)).collect()
        })
    }

    /// Whether some clip turns it in its parent; `None` if no clip moves anything.
    pub fn turns(&self, id: NodeId) -> Option<bool> {
        let mut tracks = self.scene.clips.iter().filter_map(|clip| clip.tracks_of(id)?.rotation.as_ref());
        (!self.moments().is_empty()).then(|| tracks.any(|track| !track.is_constant(STILL_DEGREES.to_radians())))
    }

    /// The most that the clips swing a bone away from how it lies on `above` in the bind pose, in degrees. `end` is
    /// where it points. A twist about its length does not count.
    pub fn swing(&self, above: NodeId, bone: NodeId, end: DVec3) -> f64 {
        let along = self.bind_from_node[bone.0].matrix3.inverse() * (end - self.at[bone.0]);
        let bind_from_above = self.bind_from_node[above.0].matrix3;
        let swing = |pose: &Vec<DAffine3>| {
            let posed = bind_from_above * pose[above.0].matrix3.inverse() * pose[bone.0].matrix3 * along;
            posed.angle_between(end - self.at[bone.0]).to_degrees()
        };
        self.moments().iter().map(swing).fold(0.0, f64::max)
    }

    /// The usable nodes, parents first.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + '_ {
        self.scene.ids().filter(|id| self.usable[id.0])
    }

    /// The parent, if it is usable.
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.scene.node(id).parent.filter(|parent| self.usable[parent.0])
    }

    pub fn name(&self, id: NodeId) -> &'a str {
        &self.scene.node(id).name
    }

    /// Whether it is a bone that moves a vertex or has a descendant that does, as far as weights tell.
    pub fn is_live(&self, id: NodeId) -> bool {
        self.usable[id.0] && (!self.is_weighted || self.carried[id.0] > 0.0)
    }

    pub fn is_leaf(&self, id: NodeId) -> bool {
        !self.children[id.0].iter().any(|child| self.usable[child.0])
    }

    pub fn is_ancestor(&self, above: NodeId, below: NodeId) -> bool {
        let (first, last) = self.spans[above.0];
        (first + 1..=last).contains(&self.spans[below.0].0)
    }

    pub fn distance(&self, a: NodeId, b: NodeId) -> f64 {
        self.at[a.0].distance(self.at[b.0])
    }

    /// Whether `outer` comes after `inner` along a limb that starts at `origin`. Deform bones need not parent each
    /// other, so place decides where the hierarchy does not.
    pub fn in_order(&self, origin: DVec3, (slot, inner): (Slot, NodeId), outer: NodeId) -> bool {
        let lead = (self.at[outer.0].distance(origin) - self.at[inner.0].distance(origin)) / self.size;
        // A pelvis may start above the spine's first joint, and toes may be no further from the hips than the ankle.
        let slack = if matches!(slot, Slot::Hips | Slot::LeftFoot | Slot::RightFoot) { 0.05 } else { 0.0 };
        match (self.is_ancestor(inner, outer), self.is_ancestor(outer, inner)) {
            (true, _) => true,
            (_, true) => Slot::TRUNK.contains(&slot) && lead > 0.0,
            _ => inner != outer && (lead > -slack || !self.is_bind_pose && lead > -0.1),
        }
    }

    /// The last bone of a leg that has no foot, and where it ends.
    pub fn leg_end(&self, map: &BoneMap, side: Side) -> Option<(NodeId, DVec3)> {
        let [thigh, shin, foot, _] = side.leg();
        let last = map.first([shin, thigh]).filter(|_| map[foot].is_none())?;
        Some((last, self.tip(last)?))
    }

    /// Where the bone ends: at its farthest child, or as far beyond its vertices' middle as its joint is before it.
    pub fn tip(&self, id: NodeId) -> Option<DVec3> {
        let children = self.children[id.0].iter().filter(|child| self.usable[child.0]);
        let farthest = children.max_by(|&&a, &&b| self.distance(id, a).total_cmp(&self.distance(id, b)));
        let child =
            farthest.filter(|&&child| self.distance(id, child) > 1e-3 * self.size).map(|child| self.at[child.0]);
        self.centre[id.0].filter(|_| child.is_none()).map(|centre| 2.0 * centre - self.at[id.0]).or(child)
    }
}

/// Bones and the nodes between them, or every node where the file marks too few.
fn usable(scene: &Scene) -> Vec<bool> {
    let mut usable: Vec<_> = scene.nodes.iter().map(|node| node.is_bone).collect();
    if usable.iter().filter(|&&bone| bone).count() < FEWEST_BONES {
        usable.fill(true);
        scene
            .parts
            .iter()
            .filter(|part| part.skin.is_some())
            .for_each(|part| usable[part.node.0] = scene.node(part.node).is_bone);
        return usable;
    }
    // A glTF skin may list only the joints that have weights, and an FBX root bone may be a plain node.
    let is_part = scene.part_nodes();
    for (id, node) in scene.ids().zip(&scene.nodes).filter(|(id, node)| !is_part[id.0] && !node.is_bone) {
        let is_new = |parent: &Node| parent.is_bone && !names::is_end_of_body(&parent.name);
        usable[id.0] =
            node.parent.is_some_and(|parent| is_new(scene.node(parent))) && names::is_end_of_body(&node.name);
    }
    for id in scene.ids().rev() {
        if let (true, Some(parent)) = (usable[id.0], scene.node(id).parent) {
            usable[parent.0] = true;
        }
    }
    usable
}

fn spans(scene: &Scene) -> Vec<(usize, usize)> {
    let mut sizes = vec![1; scene.nodes.len()];
    for id in scene.ids().rev() {
        if let Some(parent) = scene.node(id).parent {
            sizes[parent.0] += sizes[id.0];
        }
    }
    let (mut spans, mut next_free, mut next_top) = (Vec::new(), vec![0; sizes.len()], 0);
    for id in scene.ids() {
        let free = scene.node(id).parent.map_or(&mut next_top, |parent| &mut next_free[parent.0]);
        let first = std::mem::replace(free, *free + sizes[id.0]);
        next_free[id.0] = first + 1;
        spans.push((first, first + sizes[id.0] - 1));
    }
    spans
}
