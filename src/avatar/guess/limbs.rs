//! Finding legs, arms, spine and head by symmetry: two pairs of like chains, with a third chain beyond the upper pair.

use super::super::{Bones, Side, Slot};
use super::tree::Tree;
use crate::scene::NodeId;
use glam::DVec3;

/// Of a joint's chains and of all pairs, only the longest can be limbs.
const MOST_CONSIDERED: usize = 12;
/// Auto-rigged limbs differ by a quarter; a cape and an arm differ by more.
const LEAST_LIKENESS: f64 = 0.6;

/// The lines of bones that the body's parts lie on. Limbs are in the order of [`Side::BOTH`].
pub(super) struct Layout {
    pub legs: [Vec<NodeId>; 2],
    pub arms: [Vec<NodeId>; 2],
    /// From where the legs join to where the arms join.
    pub spine: Vec<NodeId>,
    /// From above where the arms join to the head's end.
    pub head: Vec<NodeId>,
    /// The same, after the arms' junction where that is as high as the shoulders: Biped hangs its arms from the neck.
    pub neck: Vec<NodeId>,
}

struct Pair {
    junction: NodeId,
    paths: [Vec<NodeId>; 2],
    /// Length times likeness, as a share of the body's size.
    worth: f64,
    /// From the second path to the first, of unit length.
    across: DVec3,
    /// The middle of the two ends.
    ends: DVec3,
}

/// `fit` says how well a bone's name fits a slot, from 0 to 1.
pub(super) fn find(bones: &Bones, tree: &Tree, fit: impl Fn(Slot, NodeId) -> f64) -> Option<Layout> {
    let pairs = pairs(bones, tree);
    let named = |path: &[NodeId], slots: [Slot; 4]| {
        slots.iter().map(|&slot| path.iter().map(|&bone| fit(slot, bone)).fold(0.0, f64::max)).sum::<f64>() / 4.0
    };
    // The fit with the first path on the left, and with it on the right.
    let sided = |pair: &Pair, limb: fn(Side) -> [Slot; 4]| {
        Side::BOTH.map(|side| named(&pair.paths[0], limb(side)) + named(&pair.paths[1], limb(side.other())))
    };
    let fits: Vec<_> = pairs.iter().map(|pair| (sided(pair, Side::leg), sided(pair, Side::arm))).collect();
    let mut best: Option<(f64, Layout)> = None;
    for (legs, (leg_fit, _)) in pairs.iter().zip(&fits) {
        for (arms, (_, arm_fit)) in pairs.iter().zip(&fits) {
            let Some((score, mut layout)) = lay_out(bones, tree, legs, arms) else { continue };
            let score = score + leg_fit[0].max(leg_fit[1]) + arm_fit[0].max(arm_fit[1]);
            let crossed = legs.across.dot(arms.across) < 0.0;
            let (leg_lead, arm_lead) = (leg_fit[1] - leg_fit[0], arm_fit[1] - arm_fit[0]);
            let swap_legs = if leg_lead == 0.0 { (arm_lead > 0.0) != crossed } else { leg_lead > 0.0 };
            let swap_arms = if arm_lead == 0.0 { swap_legs != crossed } else { arm_lead > 0.0 };
            layout.legs.rotate_left(swap_legs.into());
            layout.arms.rotate_left(swap_arms.into());
            if best.as_ref().is_none_or(|best| score > best.0) {
                best = Some((score, layout));
            }
        }
    }
    best.map(|best| best.1)
}

fn pairs(bones: &Bones, tree: &Tree) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for junction in bones.ids() {
        let long = |child: &&NodeId| tree.reach[child.0] > 0.05 * bones.size;
        let starts: Vec<_> = tree.children[junction.0].iter().filter(long).take(MOST_CONSIDERED).collect();
        for (i, &&a) in starts.iter().enumerate() {
            pairs.extend(starts[..i].iter().filter_map(|&&b| pair(bones, tree, junction, [a, b])));
        }
        pairs.sort_by(|a: &Pair, b| b.worth.total_cmp(&a.worth));
        pairs.truncate(MOST_CONSIDERED);
    }
    pairs
}

/// Lengths are compared, not places, so that the pose does not matter.
fn pair(bones: &Bones, tree: &Tree, junction: NodeId, starts: [NodeId; 2]) -> Option<Pair> {
    let paths = starts.map(|start| tree.path(start));
    let segment = |path: &[NodeId], i: usize| match path.get(i) {
        Some(&bone) => bones.distance(if i == 0 { junction } else { path[i - 1] }, bone),
        None => tree.reach[path[path.len() - 1].0] * f64::from(i == path.len()),
    };
    let (mut shorter, mut longer) = (0.0, 0.0);
    for i in 0..5 {
        let [a, b] = paths.each_ref().map(|path| segment(path, i));
        (shorter, longer) = (shorter + a.min(b), longer + a.max(b));
    }
    // Twist bones may lie on one side's path and beside the other's, which leaves only the whole lengths to compare.
    let [a, b] = starts.map(|start| bones.distance(junction, start) + tree.reach[start.0]);
    let likeness = (shorter / longer).max(0.75 * (a.min(b) / a.max(b)).powi(4));
    let roots =
        |path: &[NodeId]| path.iter().take(2).map(|bone| bones.at[bone.0]).sum::<DVec3>() / path.len().min(2) as f64;
    let across = roots(&paths[0]) - roots(&paths[1]);
    let end = |path: &[NodeId]| path.last().map(|&bone| bones.tip(bone).unwrap_or(bones.at[bone.0]));
    let length = tree.reach[starts[0].0].min(tree.reach[starts[1].0]) / bones.size;
    (likeness >= LEAST_LIKENESS && across.length() > 0.01 * bones.size).then_some(())?;
    let ends = (end(&paths[0])? + end(&paths[1])?) / 2.0;
    Some(Pair { junction, worth: length * likeness.powi(2), across: across.normalize(), ends, paths })
}

/// How much like a body it is to take these pairs for legs and arms.
fn lay_out(bones: &Bones, tree: &Tree, legs: &Pair, arms: &Pair) -> Option<(f64, Layout)> {
    let (leg_line, arm_line) = (tree.line(legs.junction), tree.line(arms.junction));
    let starts = |pair: &Pair| pair.paths.each_ref().map(|path| path[0]);
    let overlaps = |pair: &Pair, line: &[NodeId], other: &Pair| {
        starts(pair).iter().any(|start| line.contains(start) || starts(other).contains(start))
    };
    if overlaps(legs, &arm_line, arms) || overlaps(arms, &leg_line, legs) {
        return None;
    }
    let middle = |pair: &Pair| starts(pair).iter().map(|start| bones.at[start.0]).sum::<DVec3>() / 2.0;
    let up = (middle(arms) - middle(legs)).try_normalize()?;
    let shared = arm_line.iter().position(|bone| leg_line.contains(bone));
    let mut spine: Vec<_> = arm_line[..shared.map_or(arm_line.len(), |i| i + 1)].iter().rev().copied().collect();
    // Where the two lines meet on the floor, the legs' own junction is the hips.
    if !spine.contains(&legs.junction) {
        spine.insert(usize::from(shared.is_some()), legs.junction);
    }
    // Biped hangs its legs from the spine, above a pelvis that is between them.
    let off_middle = |bone: NodeId| bones.at[bone.0].distance(middle(legs));
    let pelvis = tree.parent[spine[0].0]
        .filter(|&above| spine[0] == legs.junction && off_middle(above) < off_middle(legs.junction));
    spine.splice(..0, pelvis);
    let taken = |bone: &NodeId| starts(arms).contains(bone) || starts(legs).contains(bone) || leg_line.contains(bone);
    let heads = tree.children[arms.junction.0].iter().filter(|bone| !taken(bone)).take(MOST_CONSIDERED);
    let rise = |path: &[NodeId]| {
        let offsets = path
            .iter()
            .flat_map(|&bone| [Some(bones.at[bone.0]), bones.centre[bone.0]])
            .flatten()
            .map(|at| at - bones.at[arms.junction.0]);
        let height = offsets.map(|offset| offset.dot(up) - offset.dot(arms.across).abs()).fold(f64::MIN, f64::max);
        height / bones.size + 0.5 * bones.carried[path[0].0]
    };
    let head =
        heads.map(|&start| head_path(bones, tree, start, up, arms.across)).max_by(|a, b| rise(a).total_cmp(&rise(b)));
    let head = head.filter(|path| rise(path) > 0.0).unwrap_or_default();
    let weight = |pair: &Pair| starts(pair).iter().map(|start| bones.carried[start.0]).sum::<f64>().sqrt();
    let has_fingers = |pair: &Pair| f64::from(pair.paths.iter().all(|path| fork(tree, path).is_some()));
    let score = legs.worth
        + arms.worth
        + 0.3 * (weight(legs) + weight(arms))
        + 0.5 * (middle(legs) - legs.ends).normalize_or_zero().dot(up)
        + 1.0 * legs.across.dot(arms.across).abs()
        + 0.5 * f64::from(!head.is_empty())
        + 0.2 * f64::from(leg_line.len() < arm_line.len())
        + 0.2 * has_fingers(arms)
        + 0.2 * (legs.paths[0].len().min(3) + arms.paths[0].len().min(3)) as f64;
    let is_neck = spine.len() > 3 && head.len() < 3 && (bones.at[arms.junction.0] - middle(arms)).dot(up) > 0.0;
    let neck = is_neck.then_some(arms.junction).into_iter().chain(head.iter().copied()).collect();
    Some((score, Layout { legs: legs.paths.clone(), arms: arms.paths.clone(), spine, head, neck }))
}

/// Follows the bones that carry most and stay in the middle, so that it does not wander into an ear or a plait.
fn head_path(bones: &Bones, tree: &Tree, start: NodeId, up: DVec3, across: DVec3) -> Vec<NodeId> {
    let next = |&bone: &NodeId| {
        let step = |child: &NodeId| (bones.at[child.0] - bones.at[bone.0]).normalize_or(up);
        let worth =
            |child: &NodeId| step(child).dot(up) + 4.0 * bones.carried[child.0] + tree.reach[child.0] / bones.size;
        let onward = tree.children[bone.0]
            .iter()
            .filter(|child| step(child).dot(across).abs() < 0.5 && step(child).dot(up) > 0.0);
        onward.max_by(|a, b| worth(a).total_cmp(&worth(b))).copied()
    };
    std::iter::successors(Some(start), next).collect()
}

/// The joint in the outer part of a limb where it splits into fingers.
pub(super) fn fork(tree: &Tree, path: &[NodeId]) -> Option<NodeId> {
    let fingers =
        |bone: &NodeId| tree.children[bone.0].iter().filter(|child| !tree.children[child.0].is_empty()).count();
    let outer = || path.iter().skip(2).filter(|bone| tree.reach[bone.0] < 0.45 * tree.reach[path[0].0]);
    outer().find(|bone| fingers(bone) >= 2 || tree.children[bone.0].len() >= 4).copied()
}
