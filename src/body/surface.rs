//! A character's meshes in the T-pose, with the slots that move each vertex.

use super::proximity::Proximity;
use crate::avatar::Slot;
use crate::scene::{Mesh, NodeId, Primitive, Scene};
use glam::{DAffine3, DVec3};
use std::sync::{Arc, OnceLock};

/// All of a character's meshes in the T-pose, skinned and with their default morphs.
///
/// ```
/// use rigmap::{Slot, author::Figure};
///
/// let toddler = Figure::new("toddler", 0.95, 2.4).build()?;
/// let surface = toddler.surface();
/// assert!(surface.contains(toddler.rest_position(Slot::Chest).unwrap()));
/// let crown = surface.nearest([0.0, 2.0, 0.0]).unwrap();
/// assert!((crown.distance - 1.05).abs() < 0.01 && crown.slot_weights[0].0 == Slot::Head);
/// # Ok::<(), rigmap::Error>(())
/// ```
#[derive(Debug)]
pub struct Surface {
    pieces: Vec<Piece>,
    /// For each node, the one of the 21 slots that it is or hangs under.
    slots: Vec<Option<Slot>>,
    /// For each node, the weighted sum of the skinned vertices that it moves, and their weight.
    moments: OnceLock<Vec<(DVec3, f64)>>,
    /// Each triangle is labelled with its piece and its place there.
    proximity: OnceLock<Proximity<(u32, u32)>>,
}

/// A point of a [`Surface`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfacePoint {
    /// Where it is.
    pub position: [f64; 3],
    /// From the point that was asked about.
    pub distance: f64,
    /// Those of the 21 slots that move it, the heaviest first. A finger counts for its hand, and a side bone for the
    /// slot above it. The weights sum to 1, but for what follows no slot.
    pub slot_weights: Vec<(Slot, f64)>,
}

/// One primitive of one part.
#[derive(Debug)]
struct Piece {
    part: usize,
    mesh: Arc<Mesh>,
    primitive: usize,
    /// The skin's joints, or a rigid part's own node.
    nodes: Arc<[NodeId]>,
    /// For each of them, `world_from_mesh`.
    palette: Arc<[DAffine3]>,
    morph_weights: Vec<f64>,
    /// Skinned when first asked for, since the height that every conversion reports needs none of them.
    positions: OnceLock<Vec<DVec3>>,
    /// A mirror has turned the winding of its faces.
    is_mirrored: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Vertex<'a> {
    index: usize,
    piece: &'a Piece,
    slots: &'a [Option<Slot>],
}

impl Piece {
    fn positions(&self) -> &[DVec3] {
        let own = self.primitive();
        self.positions.get_or_init(|| {
            (0..own.positions.len()).map(|at| own.position(at, &self.palette, &self.morph_weights)).collect()
        })
    }

    fn primitive(&self) -> &Primitive {
        &self.mesh.primitives[self.primitive]
    }
}

impl<'a> Vertex<'a> {
    pub fn position(&self) -> DVec3 {
        self.piece.positions()[self.index]
    }

    /// The same without skinning the rest of its mesh, for a job that needs few vertices.
    pub fn position_alone(&self) -> DVec3 {
        self.piece.primitive().position(self.index, &self.piece.palette, &self.piece.morph_weights)
    }

    /// The index of its part.
    pub fn part(&self) -> usize {
        self.piece.part
    }

    pub fn is_skinned(&self) -> bool {
        self.piece.primitive().influences.width > 0
    }

    /// The nodes that move it, the heaviest first.
    pub fn weights(&self) -> impl Iterator<Item = (NodeId, f64)> + use<'a> {
        let piece = self.piece;
        self.influences().map(|(joint, weight)| (piece.nodes[joint], weight))
    }

    /// For each of its [`Self::weights`], where that node alone would put it. Blending pulls a vertex towards a joint that
    /// the T-pose has bent, and this does not.
    pub fn unblended(&self) -> impl Iterator<Item = DVec3> + use<'a> {
        let (piece, stored) = (self.piece, DVec3::from(self.piece.primitive().positions[self.index].map(f64::from)));
        self.influences().map(move |(joint, _)| piece.palette[joint].transform_point3(stored))
    }

    fn influences(&self) -> impl Iterator<Item = (usize, f64)> + use<'a> {
        self.piece.primitive().influences.of(self.index).chain((!self.is_skinned()).then_some((0, 1.0)))
    }

    /// The node that moves it most.
    pub fn node(&self) -> NodeId {
        self.weights().next().map_or(self.piece.nodes[0], |heaviest| heaviest.0)
    }

    /// The one of the 21 slots that this node follows.
    pub fn slot(&self) -> Option<Slot> {
        self.slots[self.node().0]
    }

    /// Its weights by the 21 slots. A slot may come more than once.
    pub fn slot_weights(&self) -> impl Iterator<Item = (Slot, f64)> + use<'a> {
        let slots = self.slots;
        self.weights().filter_map(|(node, weight)| Some((slots[node.0]?, weight)))
    }
}

impl Surface {
    pub(super) fn new(scene: &Scene, slots: Vec<Option<Slot>>) -> Self {
        let (pose, mut pieces) = (scene.rest_pose(), Vec::new());
        for (index, (part, morph_weights)) in scene.parts.iter().zip(&pose.morph_weights).enumerate() {
            let palette: Arc<[_]> = scene.palette(part, &pose.world_from_node).into();
            let nodes: Arc<[_]> =
                part.skin.map_or(std::slice::from_ref(&part.node), |it| &scene.skins[it].joints).into();
            let is_mirrored = part.skin.is_none() && palette[0].matrix3.determinant() < 0.0;
            for primitive in 0..part.mesh.primitives.len() {
                let (morph_weights, positions) = (morph_weights.clone(), OnceLock::new());
                let (mesh, nodes, palette) = (part.mesh.clone(), nodes.clone(), palette.clone());
                pieces.push(Piece {
                    part: index,
                    mesh,
                    primitive,
                    nodes,
                    palette,
                    morph_weights,
                    positions,
                    is_mirrored,
                });
            }
        }
        Self { pieces, slots, moments: OnceLock::new(), proximity: OnceLock::new() }
    }

    fn vertex<'a>(&'a self, piece: &'a Piece, index: usize) -> Vertex<'a> {
        Vertex { index, piece, slots: &self.slots }
    }

    fn triangle<'a>(&'a self, piece: &'a Piece, index: usize) -> [Vertex<'a>; 3] {
        let [a, b, c] = piece.primitive().triangles()[index];
        (if piece.is_mirrored { [a, c, b] } else { [a, b, c] }).map(|corner| self.vertex(piece, corner as usize))
    }

    pub(crate) fn vertices(&self) -> impl Iterator<Item = Vertex<'_>> {
        self.pieces
            .iter()
            .flat_map(move |piece| (0..piece.primitive().positions.len()).map(move |at| self.vertex(piece, at)))
    }

    /// Part by part. Seen from outside, the corners run anticlockwise.
    pub(crate) fn triangles(&self) -> impl Iterator<Item = [Vertex<'_>; 3]> {
        let count = |piece: &Piece| piece.primitive().triangles().len();
        self.pieces.iter().flat_map(move |piece| (0..count(piece)).map(move |index| self.triangle(piece, index)))
    }

    /// Whether any part has a skin.
    pub(crate) fn is_skinned(&self) -> bool {
        self.pieces.iter().any(|piece| piece.primitive().influences.width > 0)
    }

    /// The weighted mean of the skinned vertices that these nodes move, if they move any.
    pub(crate) fn centre(&self, nodes: impl IntoIterator<Item = NodeId>) -> Option<DVec3> {
        let moments = self.moments.get_or_init(|| {
            let mut moments = vec![(DVec3::ZERO, 0.0); self.slots.len()];
            for vertex in self.vertices().filter(Vertex::is_skinned) {
                for ((node, weight), position) in vertex.weights().zip(vertex.unblended()) {
                    moments[node.0].0 += position * weight;
                    moments[node.0].1 += weight;
                }
            }
            moments
        });
        let own = nodes.into_iter().map(|node| moments[node.0]);
        let (sum, weight) = own.fold((DVec3::ZERO, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        (weight > 0.0).then(|| sum / weight)
    }

    fn proximity(&self) -> &Proximity<(u32, u32)> {
        self.proximity.get_or_init(|| {
            let labelled = self.pieces.iter().zip(0..).flat_map(|(piece, label)| {
                let corners = move |index| self.triangle(piece, index).map(|corner| corner.position().as_vec3());
                (0..piece.primitive().triangles().len()).map(move |index| (corners(index), (label, index as u32)))
            });
            Proximity::new(labelled.collect())
        })
    }

    /// Its nearest point to `point`; `None` if it has no triangle, or `point` is not finite.
    pub fn nearest(&self, point: [f64; 3]) -> Option<SurfacePoint> {
        let from = Some(DVec3::from(point)).filter(|from| from.is_finite())?;
        let ((piece, index), shares) = self.proximity().nearest(from)?;
        let corners = self.triangle(&self.pieces[piece as usize], index as usize).into_iter().zip(shares);
        let position: DVec3 = corners.clone().map(|(corner, share)| corner.position() * share).sum();
        let mut slot_weights: Vec<(Slot, f64)> = Vec::new();
        for (corner, share) in corners.filter(|(_, share)| *share > 0.0) {
            for (slot, weight) in corner.slot_weights() {
                match slot_weights.iter_mut().find(|known| known.0 == slot) {
                    Some(known) => known.1 += weight * share,
                    None => slot_weights.push((slot, weight * share)),
                }
            }
        }
        slot_weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        Some(SurfacePoint { position: position.to_array(), distance: position.distance(from), slot_weights })
    }

    /// Whether the point is inside it. The meshes may have holes, overlap each other, or be inside out.
    pub fn contains(&self, point: [f64; 3]) -> bool {
        self.proximity().winding_number(point.into()).abs() > 0.5
    }
}
