//! Pairs of like chains that start at one joint, as two arms or two legs do.

use super::super::Bones;
use super::super::names::Name;
use super::tree::Tree;
use crate::scene::NodeId;
use glam::DVec3;

/// Of a joint's chains and of all pairs, only the longest can be limbs.
pub(super) const MOST_CONSIDERED: usize = 12;
/// Auto-rigged limbs differ by a quarter; a cape and an arm differ by more.
const LEAST_LIKENESS: f64 = 0.6;
/// A limb with twist bones all along it has fewer joints than this.
const MOST_JOINTS: usize = 32;

#[derive(Clone)]
pub(super) struct Pair {
    pub junction: NodeId,
    /// Each chain as far as the other has a twin for it, or as far as its fingers.
    pub lines: [Vec<NodeId>; 2],
    /// Where each chain ends.
    pub ends: [DVec3; 2],
    /// Whether either line ends in a fan of fingers.
    pub has_fingers: bool,
    /// Length times likeness, as a share of the body's size.
    pub worth: f64,
    /// From the second line to the first, of unit length.
    pub across: DVec3,
}

impl Pair {
    pub fn starts(&self) -> [NodeId; 2] {
        self.lines.each_ref().map(|line| line[0])
    }

    pub fn swap(&mut self) {
        self.lines.reverse();
        self.ends.reverse();
        self.across = -self.across;
    }

    pub fn middle(&self, bones: &Bones) -> DVec3 {
        bones.at[self.lines[0][0].0].midpoint(bones.at[self.lines[1][0].0])
    }

    pub fn end(&self) -> DVec3 {
        self.ends[0].midpoint(self.ends[1])
    }

    pub fn bones(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.lines.iter().flatten().copied()
    }
}

/// The best first.
pub(super) fn find(bones: &Bones, tree: &Tree, names: &[Name]) -> Vec<Pair> {
    let mut pairs: Vec<Pair> = Vec::new();
    for junction in bones.ids() {
        let long = |child: &&NodeId| tree.reach[child.0] > 0.05 * bones.size;
        let starts: Vec<_> = tree.children[junction.0].iter().filter(long).take(MOST_CONSIDERED).collect();
        let mut found = Vec::new();
        for (i, &&a) in starts.iter().enumerate() {
            found.extend(starts[..i].iter().filter_map(|&&b| pair(bones, tree, names, junction, [a, b])));
        }
        // A chain has one twin, though it may be as long as several others.
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let is_second_best = |(index, (likeness, pair)): &(usize, &(f64, Pair))| {
            let mut better = found[..*index].iter().filter(|other| other.0 > likeness + 0.05);
            better.any(|other| pair.starts().iter().any(|start| other.1.starts().contains(start)))
        };
        pairs.extend(found.iter().enumerate().filter(|entry| !is_second_best(entry)).map(|entry| entry.1.1.clone()));
        pairs.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        pairs.truncate(2 * MOST_CONSIDERED);
    }
    pairs
}

/// The pair and how alike its chains are. Lengths are compared, not places, so that the pose does not matter.
fn pair(bones: &Bones, tree: &Tree, names: &[Name], junction: NodeId, starts: [NodeId; 2]) -> Option<(f64, Pair)> {
    let steps: Vec<_> =
        std::iter::successors(Some(starts), |&step| twins_below(bones, tree, step)).take(MOST_JOINTS).collect();
    let last = steps[steps.len() - 1];
    let ends = last.map(|bone| tree.end(bones, bone));
    let (mut shorter, mut longer, mut before) = (0.0, 0.0, [bones.at[junction.0]; 2]);
    for places in steps.iter().map(|step| step.map(|bone| bones.at[bone.0])).chain([ends]) {
        let [a, b] = [0, 1].map(|side| before[side].distance(places[side]));
        (shorter, longer, before) = (shorter + a.min(b), longer + a.max(b), places);
    }
    let mut lines = [0, 1].map(|side| steps.iter().map(|step| step[side]).collect::<Vec<_>>());
    let roots =
        |line: &[NodeId]| line.iter().take(2).map(|bone| bones.at[bone.0]).sum::<DVec3>() / line.len().min(2) as f64;
    let across = roots(&lines[0]) - roots(&lines[1]);
    // A prop may lengthen one chain beyond its twin, but not several times over.
    let [a, b] = starts.map(|start| tree.reach[start.0]);
    let likeness = shorter / longer * (2.5 * a.min(b) / a.max(b)).min(1.0);
    (likeness >= LEAST_LIKENESS && across.length() > 0.01 * bones.size).then_some(())?;
    let length = (shorter - bones.distance(junction, starts[0]).min(bones.distance(junction, starts[1]))) / bones.size;
    let fans = lines.each_ref().map(|line| fan(bones, tree, names, line));
    let fan = fans[0].or(fans[1]);
    lines.iter_mut().for_each(|line| line.truncate(fan.map_or(usize::MAX, |fan| fan + 1)));
    let worth = length * likeness.powi(2);
    Some((likeness, Pair { junction, lines, ends, has_fingers: fan.is_some(), worth, across: across.normalize() }))
}

/// The two children that are most alike and lead furthest.
fn twins_below(bones: &Bones, tree: &Tree, above: [NodeId; 2]) -> Option<[NodeId; 2]> {
    let [left, right] = above.map(|bone| &tree.children[bone.0][..tree.children[bone.0].len().min(8)]);
    let worth = |twins: &[NodeId; 2]| {
        let [a, b] = [0, 1].map(|side| bones.distance(above[side], twins[side]));
        let [c, d] = twins.map(|bone| tree.reach[bone.0]);
        // A twist bone may reach as far as the next joint's bone, but it starts sooner.
        2.0 * a.min(b) + c.min(d) - (a - b).abs() - 0.05 * (c - d).abs()
    };
    let all = left.iter().flat_map(|&a| right.iter().map(move |&b| [a, b]));
    // Limbs that have parted do not meet again, as two props at the origin do.
    let is_parted = |[a, b]: [NodeId; 2]| bones.distance(a, b) > 1e-3 * bones.size;
    all.filter(|&twins| is_parted(twins) || !is_parted(above)).rev().max_by(|a, b| worth(a).total_cmp(&worth(b)))
}

/// The place on a line of the bone that splits into fingers or toes.
fn fan(bones: &Bones, tree: &Tree, names: &[Name], line: &[NodeId]) -> Option<usize> {
    let fingers = |index: usize| {
        let (bone, main) = (line[index], *line.get(index + 1)?);
        let start = |child: NodeId| bones.distance(bone, child);
        let through = |child: NodeId| start(child) + tree.reach[child.0];
        // A twist bone starts part of the way along, and stops where the next bone starts.
        let is_alike = |child: &&NodeId| {
            (0.6..1.5).contains(&(through(**child) / through(main))) && through(**child) > 1.1 * start(main)
        };
        let alike: Vec<_> = tree.children[bone.0].iter().filter(is_alike).take(8).collect();
        let is_abreast = |child: &&NodeId| start(**child) > 0.7 * start(main) && !tree.children[child.0].is_empty();
        let is_named = names[main.0].meaning.is_finger && !names[bone.0].meaning.is_finger;
        let is_fan = alike.len() >= 3 || alike.len() == 2 && alike.iter().all(is_abreast);
        (is_fan || is_named).then_some((alike.len().max(usize::from(is_named)), index))
    };
    (1..line.len()).filter_map(fingers).rev().max_by_key(|fan| fan.0).map(|fan| fan.1)
}
