//! The extra slots: fingers by name or else by their fan, and eyes and jaw by name.

use super::super::{BoneMap, Bones, Side, Slot};
use super::evidence::Evidence;
use crate::scene::NodeId;
use glam::DVec3;

pub(super) fn find(
    bones: &Bones,
    evidence: &Evidence,
    controls: &[bool],
    map: &BoneMap,
) -> Vec<(Slot, NodeId, &'static str)> {
    let mut found: Vec<(Slot, NodeId, &str)> = Vec::new();
    let mut offer = |slot: Slot, bone: NodeId, reason| {
        if found.iter().all(|other| other.0 != slot && other.1 != bone) && map.set().all(|other| other.1 != bone) {
            found.push((slot, bone, reason));
        }
    };
    for (profile, &slot) in
        evidence.profile.iter().flat_map(|profile| Slot::extras().iter().map(move |slot| (profile, slot)))
    {
        let ranked = bones.ids().filter_map(|bone| Some((profile.rank(slot, &evidence.names[bone.0])?, bone)));
        ranked.min().into_iter().for_each(|(_, bone)| offer(slot, bone, "named in the profile"));
    }
    let deforms =
        |bone: &NodeId| bones.mass[bone.0] > 0.0 || !controls[bone.0] && !evidence.names[bone.0].meaning.is_helper;
    let pool: Vec<_> = bones.ids().filter(deforms).collect();
    for side in Side::BOTH {
        let Some(hand) = map[side.arm()[3]] else { continue };
        let named = [0, 1, 2, 3, 4].map(|finger| named_finger(bones, evidence, &pool, hand, side, finger));
        let (chains, reason) = match named.iter().any(|chain| !chain.is_empty()) {
            true => (named.to_vec(), "its name says so"),
            false => (fan(bones, hand, &deforms), "its place in the hand's fan of chains"),
        };
        for (finger, (slots, chain)) in side.fingers().into_iter().zip(chains).enumerate() {
            slots
                .into_iter()
                .zip(phalanges(bones, chain, finger == 0))
                .for_each(|(slot, bone)| offer(slot, bone, reason));
        }
    }
    for slot in [Slot::LeftEye, Slot::RightEye, Slot::Jaw].into_iter().filter(|_| map[Slot::Head].is_some()) {
        let fit = |bone: &NodeId| evidence.names[bone.0].meaning.fit(slot) + 0.1 * f64::from(bones.is_live(*bone));
        let best = pool.iter().rev().filter(|bone| fit(bone) >= 0.75).max_by(|a, b| fit(a).total_cmp(&fit(b)));
        best.into_iter().for_each(|&bone| offer(slot, bone, "its name says so"));
    }
    found
}

/// The finger's bones from the hand outwards, one for each place.
fn named_finger(
    bones: &Bones,
    evidence: &Evidence,
    pool: &[NodeId],
    hand: NodeId,
    side: Side,
    finger: usize,
) -> Vec<NodeId> {
    let is_it = |bone: &&NodeId| {
        let meaning = &evidence.names[bone.0].meaning;
        let on_this_hand = bones.is_ancestor(hand, **bone)
            || meaning.side == Some(side) && bones.distance(hand, **bone) < 0.2 * bones.size;
        meaning.finger == Some(finger) && on_this_hand && (finger == 0 || !meaning.in_palm)
    };
    let mut chain: Vec<_> = pool.iter().filter(is_it).copied().take(32).collect();
    if !chain.windows(2).all(|pair| bones.is_ancestor(pair[0], pair[1])) {
        chain.sort_by(|&a, &b| bones.distance(hand, a).total_cmp(&bones.distance(hand, b)));
    }
    chain.dedup_by(|later, kept| {
        let same_place = bones.distance(*later, *kept) < 1e-4 * bones.size;
        if same_place && bones.mass[later.0] > bones.mass[kept.0] {
            *kept = *later;
        }
        same_place
    });
    chain
}

/// The chains under the hand, the thumb first and then by their distance from it; none unless they look like fingers.
fn fan(bones: &Bones, hand: NodeId, deforms: &dyn Fn(&NodeId) -> bool) -> Vec<Vec<NodeId>> {
    let onward = |bone: NodeId| {
        bones.children[bone.0]
            .iter()
            .copied()
            .filter(|child| bones.usable[child.0] && deforms(child))
            .collect::<Vec<_>>()
    };
    let (mut chains, mut starts) = (Vec::new(), onward(hand));
    while let Some(start) = starts.pop() {
        let single = |&bone: &NodeId| <[NodeId; 1]>::try_from(onward(bone)).ok().map(|only| only[0]);
        let chain: Vec<_> = std::iter::successors(Some(start), single).collect();
        match onward(chain[chain.len() - 1]) {
            branches if branches.is_empty() => {
                chains.extend((chain.len() >= 2 && bones.is_live(start)).then_some(chain))
            }
            branches => starts.extend(branches),
        }
    }
    if !(2..=5).contains(&chains.len()) {
        return Vec::new();
    }
    let tip = |chain: &[NodeId]| bones.at[chain[chain.len() - 1].0] - bones.at[hand.0];
    let mean = chains.iter().map(|chain| tip(chain)).sum::<DVec3>() / chains.len() as f64;
    let thumbness = |chain: &[NodeId]| tip(chain).distance(mean) - 0.5 * tip(chain).length();
    chains.sort_by(|a, b| thumbness(b).total_cmp(&thumbness(a)));
    let away = (mean - tip(&chains[0])).reject_from_normalized(mean.normalize_or_zero());
    chains[1..].sort_by(|a, b| tip(a).dot(away).total_cmp(&tip(b).dot(away)));
    chains
}

/// Leaves out the end marker and the bone in the palm.
fn phalanges(bones: &Bones, mut chain: Vec<NodeId>, is_thumb: bool) -> Vec<NodeId> {
    if chain.len() > 3 && chain.last().is_some_and(|&last| bones.is_leaf(last) && bones.mass[last.0] == 0.0) {
        chain.pop();
    }
    if let [a, b, c, _, ..] = chain[..]
        && !is_thumb
        && bones.distance(a, b) > 1.4 * bones.distance(b, c)
    {
        chain.remove(0);
    }
    chain
}
