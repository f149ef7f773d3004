//! Finding legs, arms, spine and head by symmetry: two pairs of like chains, with a third chain beyond the upper pair.

use super::super::names::Name;
use super::super::{Bones, Side, Slot};
use super::pairs::{MOST_CONSIDERED, Pair};
use super::scores::layout as score;
use super::tree::Tree;
use crate::scene::NodeId;
use glam::DVec3;

const MOST_LAYOUTS: usize = 4;
/// The way through a collar bone is less than this many times the straight one, and the way through a breast is more.
const COLLAR_DETOUR: f64 = 1.6;
/// A limb that the clips swing this far is in use.
const MOVING_DEGREES: f64 = 30.0;

/// The lines of bones that the body's parts lie on. Limbs are in the order of [`Side::BOTH`].
#[derive(Clone)]
pub(super) struct Layout {
    pub legs: Pair,
    pub arms: Pair,
    /// From where the legs join to where the arms join.
    pub spine: Vec<NodeId>,
    /// From above where the arms join to the head's end.
    pub head: Vec<NodeId>,
    /// The same, after the arms' junction where that is as high as the shoulders: Biped hangs its arms from the neck.
    pub neck: Vec<NodeId>,
    pub score: f64,
}

/// What speaks for a pair, as the legs and as the arms.
struct Merit {
    either: f64,
    /// How well its names fit, with the first line on the left and with it on the right.
    as_legs: [f64; 2],
    as_arms: [f64; 2],
}

/// The best first. `fit` says how well a bone's name fits a slot, from 0 to 1.
pub(super) fn find(
    bones: &Bones,
    tree: &Tree,
    names: &[Name],
    pairs: &[Pair],
    fit: impl Fn(Slot, NodeId) -> f64,
) -> Vec<Layout> {
    let merits: Vec<_> = pairs.iter().map(|pair| merit(bones, names, pair, &fit)).collect();
    let mut layouts = Vec::new();
    for (legs, leg_merit) in pairs.iter().zip(&merits) {
        for (arms, arm_merit) in pairs.iter().zip(&merits) {
            let Some(mut layout) = lay_out(bones, tree, pairs, legs, arms) else { continue };
            let (leg_fit, arm_fit) = (leg_merit.as_legs, arm_merit.as_arms);
            let middle = |pair: &Pair| pair.starts().map(|bone| bones.rest()[bone.0].translation).iter().sum::<DVec3>();
            let up = (middle(arms) - middle(legs)).normalize_or_zero();
            layout.score += leg_merit.either
                + arm_merit.either
                + score::NAMES * (leg_fit[0].max(leg_fit[1]) + arm_fit[0].max(arm_fit[1]))
                + score::UPRIGHT * up.dot(bones.scene.header.up().vector()).max(0.0);
            let crossed = legs.across.dot(arms.across) < 0.0;
            let (leg_lead, arm_lead) = (leg_fit[1] - leg_fit[0], arm_fit[1] - arm_fit[0]);
            let swap_legs = if leg_lead == 0.0 { (arm_lead > 0.0) != crossed } else { leg_lead > 0.0 };
            let swap_arms = if arm_lead == 0.0 { swap_legs != crossed } else { arm_lead > 0.0 };
            if swap_legs {
                layout.legs.swap();
            }
            if swap_arms {
                layout.arms.swap();
            }
            layouts.push(layout);
        }
    }
    layouts.sort_by(|a, b| b.score.total_cmp(&a.score));
    let least = layouts.first().map_or(0.0, |best| best.score - score::WORTH_TRYING);
    layouts
        .into_iter()
        .take_while(|layout| layout.score >= least)
        .take(MOST_LAYOUTS)
        .map(|layout| with_collars(bones, layout))
        .collect()
}

fn merit(bones: &Bones, names: &[Name], pair: &Pair, fit: impl Fn(Slot, NodeId) -> f64) -> Merit {
    let named = |line: &[NodeId], slots: [Slot; 4]| {
        slots.iter().map(|&slot| line.iter().map(|&bone| fit(slot, bone)).fold(0.0, f64::max)).sum::<f64>() / 8.0
    };
    let sided = |limb: fn(Side) -> [Slot; 4]| {
        Side::BOTH.map(|side| named(&pair.lines[0], limb(side)) + named(&pair.lines[1], limb(side.other())))
    };
    let appendages = pair.bones().filter(|bone| names[bone.0].meaning.appendage.is_some()).count();
    let swings = pair.lines[0].iter().take(3).map(|&bone| bones.swing(pair.junction, bone, pair.ends[0]));
    let either = score::LENGTH * pair.worth
        + score::MESH * pair.starts().iter().map(|start| bones.carried[start.0]).sum::<f64>().sqrt()
        + score::JOINT * pair.lines[0].len().min(3) as f64
        + score::MOVES * (swings.fold(0.0, f64::max) / MOVING_DEGREES).min(1.0)
        + score::APPENDAGE * appendages as f64 / pair.bones().count() as f64;
    Merit { either, as_legs: sided(Side::leg), as_arms: sided(Side::arm) }
}

/// These pairs as the legs and the arms, scored by how much like a body that is.
fn lay_out(bones: &Bones, tree: &Tree, pairs: &[Pair], legs: &Pair, arms: &Pair) -> Option<Layout> {
    let (leg_line, arm_line) = (tree.line(legs.junction), tree.line(arms.junction));
    let overlaps = |pair: &Pair, line: &[NodeId], other: &Pair| {
        pair.starts().iter().any(|start| line.contains(start) || other.starts().contains(start))
    };
    if overlaps(legs, &arm_line, arms) || overlaps(arms, &leg_line, legs) {
        return None;
    }
    let (hips, shoulders) = (legs.middle(bones), arms.middle(bones));
    let up = (shoulders - hips).try_normalize()?;
    let shared = arm_line.iter().position(|bone| leg_line.contains(bone));
    let mut spine: Vec<_> = arm_line[..shared.map_or(arm_line.len(), |i| i + 1)].iter().rev().copied().collect();
    // Where the two lines meet on the floor, the legs' own junction is the hips.
    if !spine.contains(&legs.junction) {
        spine.insert(usize::from(shared.is_some()), legs.junction);
    }
    // Biped hangs its legs from the spine, above a pelvis that is between them.
    let off_middle = |bone: NodeId| bones.at[bone.0].distance(hips);
    let pelvis = tree.parent[spine[0].0]
        .filter(|&above| spine[0] == legs.junction && off_middle(above) < off_middle(legs.junction));
    spine.splice(..0, pelvis);
    let taken = |bone: &NodeId| arms.starts().contains(bone) || legs.starts().contains(bone) || leg_line.contains(bone);

    let rise = |path: &[NodeId]| {
        let places = path.iter().flat_map(|&bone| [Some(bones.at[bone.0]), bones.centre[bone.0]]).flatten();
        let offsets = places.map(|at| at - bones.at[arms.junction.0]);
        let height = offsets.map(|offset| offset.dot(up) - offset.dot(arms.across).abs()).fold(f64::MIN, f64::max);
        height / bones.size + 0.5 * bones.carried[path[0].0]
    };
    let head_on = |holder: &NodeId| {
        let starts = tree.children[holder.0].iter().filter(|bone| !taken(bone) && !arm_line.contains(bone));
        let paths = starts.take(MOST_CONSIDERED).map(|&start| head_path(bones, tree, start, up, arms.across));
        paths.max_by(|a, b| rise(a).total_cmp(&rise(b))).filter(|path| rise(path) > 0.0)
    };
    // The head may hang beside the bone that carries the arms.
    let head = arm_line.iter().take(2).find_map(head_on).unwrap_or_default();

    let depth = |pair: &Pair| (hips - pair.end()).dot(up).max(0.0);
    let is_rival =
        |pair: &&Pair| !pair.bones().any(|bone| arms.lines[0].contains(&bone) || arms.lines[1].contains(&bone));
    let deepest = pairs.iter().filter(is_rival).map(depth).fold(f64::MIN_POSITIVE, f64::max);
    let off_square = [legs, arms].map(|pair| up.dot(pair.across).abs()).iter().sum::<f64>();
    let score = score::LEGS_DOWN * (hips - legs.end()).normalize_or_zero().dot(up)
        + score::LEGS_LOWEST * (depth(legs) / deepest).min(1.0)
        + score::SQUARE * (legs.across.dot(arms.across).abs() - off_square)
        + score::SHORT_ARMS * (1.0 - 2.0 * arms.worth / legs.worth).max(0.0)
        + score::HEAD * f64::from(!head.is_empty())
        + score::LEGS_FIRST * f64::from(leg_line.len() < arm_line.len())
        + score::FINGERS * f64::from(arms.has_fingers);
    let is_neck = spine.len() > 3 && head.len() < 3 && (bones.at[arms.junction.0] - shoulders).dot(up) > 0.0;
    let neck = is_neck.then_some(arms.junction).into_iter().chain(head.iter().copied()).collect();
    Some(Layout { legs: legs.clone(), arms: arms.clone(), spine, head, neck, score })
}

/// In a flat rig the collar bones are beside the arms' chains: on the way from the middle to where those start.
fn with_collars(bones: &Bones, mut layout: Layout) -> Layout {
    let middle = layout.arms.middle(bones);
    let is_free = |bone: &NodeId| {
        let is_taken =
            layout.arms.bones().chain(layout.spine.iter().chain(&layout.head).copied()).any(|taken| taken == *bone);
        bones.mass[bone.0] > 0.0 && bones.carried[bone.0] == bones.mass[bone.0] && !is_taken
    };
    let collar = |start: NodeId| {
        let shoulder = bones.at[start.0];
        let detour = |bone: &NodeId| {
            let way = [middle, bones.at[bone.0], bones.centre[bone.0].unwrap_or(bones.at[bone.0]), shoulder];
            way.windows(2).map(|step| step[0].distance(step[1])).sum::<f64>() / middle.distance(shoulder)
        };
        let is_before =
            |bone: &NodeId| bones.distance(*bone, start) > 0.02 * bones.size && !bones.is_ancestor(start, *bone);
        let candidates = bones.ids().filter(|bone| detour(bone) < COLLAR_DETOUR).filter(is_before).filter(is_free);
        candidates.min_by(|a, b| detour(a).total_cmp(&detour(b)))
    };
    if let [Some(left), Some(right)] = layout.arms.starts().map(collar)
        && left != right
    {
        layout.arms.lines[0].insert(0, left);
        layout.arms.lines[1].insert(0, right);
    }
    layout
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
