//! A survey of a scene's nodes, for everything that judges bones by place, weight and kinship.

use super::Slot;
use crate::scene::{Bind, NodeId, Scene};
use glam::DVec3;
use std::cell::OnceCell;

/// With fewer bones than hips, head and four limbs, plain nodes must be the skeleton.
const FEWEST_BONES: usize = 6;

pub(crate) struct Bones<'a> {
    pub scene: &'a Scene,
    /// In the bind pose, or with no skin in whatever pose the file offers.
    pub at: Vec<DVec3>,
    /// Whether `at` is a bind pose, so that limbs neither cross nor fold.
    pub is_bind_pose: bool,
    pub children: Vec<Vec<NodeId>>,
    /// The nodes that may fill a slot.
    pub usable: Vec<bool>,
    /// Each bone's share of the mesh, rigid parts that hang from it included.
    pub mass: Vec<f64>,
    /// The same with its descendants'.
    pub carried: Vec<f64>,
    /// The middle of the vertices that follow it most.
    pub centre: Vec<Option<DVec3>>,
    /// Whether the mesh is spread over the skeleton, so that a bone with no weight is telling.
    pub is_weighted: bool,
    /// The diagonal of the box around the usable bones; never zero.
    pub size: f64,
    /// Where the file has several bodies, the top bone of each. Only the first one's bones are usable.
    pub bodies: Vec<NodeId>,
    /// For each node, its place in `bodies`.
    pub body_of: Vec<Option<usize>>,
    /// For each node, whether it is bound with a negative scale.
    pub is_mirrored: Vec<bool>,
    moments: OnceCell<Vec<Vec<DVec3>>>,
    /// The first and last place of each node's subtree in a depth-first walk.
    spans: Vec<(usize, usize)>,
}

impl<'a> Bones<'a> {
    pub fn new(scene: &'a Scene, bind: &Bind) -> Self {
        let (bodies, body_of) = super::skeletons::find(scene, bind);
        let mut usable = usable(scene);
        usable.iter_mut().zip(&body_of).for_each(|(usable, body)| *usable &= body.is_none_or(|body| body == 0));
        let mut owner: Vec<usize> = Vec::with_capacity(usable.len());
        for id in scene.ids() {
            owner.push(
                scene
                    .node(id)
                    .parent
                    .filter(|_| !usable[id.0] && body_of[id.0].is_none_or(|body| body == 0))
                    .map_or(id.0, |parent| owner[parent.0]),
            );
        }
        let (mut mass, mut sums) = (vec![0.0; owner.len()], vec![(DVec3::ZERO, 0.0); owner.len()]);
        bind.mass.iter().zip(&owner).for_each(|(share, &owner)| mass[owner] += share);
        for (point, node) in bind.points() {
            let sum = &mut sums[owner[node.0]];
            *sum = (sum.0 + point, sum.1 + 1.0);
        }
        let mut carried = mass.clone();
        for id in scene.ids().rev() {
            if let Some(parent) = scene.node(id).parent {
                carried[parent.0] += carried[id.0];
            }
        }
        let weighted = scene.ids().filter(|id| usable[id.0] && mass[id.0] > 0.0).count();
        let is_weighted = weighted >= FEWEST_BONES - 1;
        let mut bones = Self {
            scene,
            at: Vec::new(),
            is_bind_pose: bind.has_skin(),
            children: scene.children(),
            usable,
            mass,
            carried,
            centre: sums.into_iter().map(|(sum, count)| (count > 0.0 && is_weighted).then(|| sum / count)).collect(),
            is_weighted,
            size: 1.0,
            bodies,
            body_of,
            is_mirrored: bind.bind_from_node.iter().map(|bone| bone.matrix3.determinant() < 0.0).collect(),
            moments: OnceCell::new(),
            spans: spans(scene),
        };
        bones.pose(scene.ids().map(|id| bind.at(id)).collect());
        bones
    }

    fn pose(&mut self, at: Vec<DVec3>) {
        self.at = at;
        let live = || self.ids().filter(|&id| self.is_live(id)).map(|id| self.at[id.0]);
        let size =
            live().reduce(DVec3::max).unwrap_or_default().distance(live().reduce(DVec3::min).unwrap_or_default());
        self.size = if size > 0.0 { size } else { 1.0 };
    }

    /// Where every node is at some moments of the clips that move.
    pub fn moments(&self) -> &[Vec<DVec3>] {
        self.moments.get_or_init(|| {
            let clips: Vec<_> = self.scene.clips.iter().filter(|clip| clip.moves()).take(8).collect();
            let poses = clips
                .iter()
                .flat_map(|clip| clip.moments((24 / clips.len()).max(6)).map(|time| self.scene.pose(clip, time)));
            poses.map(|pose| pose.world_from_node.iter().map(|world| world.translation).collect()).collect()
        })
    }

    /// How much a run of joints bends in the clips: the change in its span, as a share of its length.
    pub fn bend(&self, run: &[NodeId]) -> f64 {
        let straightness = |at: &Vec<DVec3>| {
            let length: f64 = run.windows(2).map(|pair| at[pair[0].0].distance(at[pair[1].0])).sum();
            Some(at[run.first()?.0].distance(at[run.last()?.0]) / length).filter(|share| share.is_finite())
        };
        let shares = self.moments().iter().filter_map(straightness);
        let (least, most) = shares.fold((1f64, 0f64), |span, share| (span.0.min(share), span.1.max(share)));
        (most - least).max(0.0)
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
