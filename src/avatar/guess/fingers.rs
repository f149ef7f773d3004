//! The extra slots: fingers by name or else by their fan, and eyes and jaw by name.

use super::super::{BoneMap, Bones, Side, Slot};
use super::naming::Naming;
use crate::scene::NodeId;
use glam::DVec3;

/// Every finger starts within this share of the body's size of its wrist.
const HAND_SHARE: f64 = 0.2;
/// A last bone with less than this share of the one before it of the mesh only marks the fingertip.
const TIP_SHARE: f64 = 0.15;
/// A metacarpal starts within this share of the way from the wrist to the next joint, and a knuckle beyond it.
const PALM_SHARE: f64 = 0.55;
const MOST_BONES: usize = 32;

type Chain = Vec<NodeId>;

pub(super) fn find(bones: &Bones, naming: &Naming, map: &BoneMap) -> Vec<(Slot, NodeId, &'static str)> {
    let mut found: Vec<(Slot, NodeId, &str)> = Vec::new();
    let mut offer = |slot: Slot, bone: NodeId, reason| {
        if found.iter().all(|other| other.0 != slot && other.1 != bone) && map.set().all(|other| other.1 != bone) {
            found.push((slot, bone, reason));
        }
    };
    for (profile, &slot) in
        naming.profile.iter().flat_map(|profile| Slot::extras().iter().map(move |slot| (profile, slot)))
    {
        let ranked = bones.ids().filter_map(|bone| Some((profile.rank(slot, &naming.names[bone.0])?, bone)));
        ranked.min().into_iter().for_each(|(_, bone)| offer(slot, bone, "named in the profile"));
    }
    let deforms =
        |&bone: &NodeId| bones.mass[bone.0] > 0.0 || !naming.is_control(bone) && !naming.meaning(bone).is_helper;
    let pool: Vec<_> = bones.ids().filter(deforms).collect();
    for side in Side::BOTH {
        let Some(hand) = Hand::of(bones, naming, &pool, map, side) else { continue };
        let named = [0, 1, 2, 3, 4].map(|finger| hand.named(finger));
        for (finger, (slots, chain)) in side.fingers().into_iter().zip(hand.with_fan(named.clone())).enumerate() {
            let reason =
                if named[finger].is_empty() { "its place in the hand's fan of chains" } else { "its name says so" };
            slots
                .into_iter()
                .zip(hand.phalanges(chain, finger == 0))
                .for_each(|(slot, bone)| offer(slot, bone, reason));
        }
    }
    for slot in [Slot::LeftEye, Slot::RightEye, Slot::Jaw].into_iter().filter(|_| map[Slot::Head].is_some()) {
        let fit = |bone: &NodeId| naming.meaning(*bone).fit(slot) + 0.1 * f64::from(bones.is_live(*bone));
        let is_exact = |bone: &&NodeId| fit(bone) >= 0.75 && !naming.meaning(**bone).is_in_part;
        let best = pool.iter().rev().filter(is_exact).max_by(|a, b| fit(a).total_cmp(&fit(b)));
        best.into_iter().for_each(|&bone| offer(slot, bone, "its name says so"));
    }
    found
}

struct Hand<'a> {
    bones: &'a Bones<'a>,
    naming: &'a Naming<'a>,
    /// The bones that may be fingers, in order.
    pool: &'a [NodeId],
    side: Side,
    /// The hand's bone, or with none the forearm's.
    holder: NodeId,
    wrist: DVec3,
    /// No finger is longer.
    arm: f64,
}

impl<'a> Hand<'a> {
    fn of(bones: &'a Bones, naming: &'a Naming, pool: &'a [NodeId], map: &BoneMap, side: Side) -> Option<Self> {
        let [_, upper, lower, hand] = side.arm().map(|slot| map[slot]);
        let holder = hand.or(lower)?;
        let wrist = if hand.is_some() { bones.at[holder.0] } else { bones.at[holder.0].lerp(bones.tip(holder)?, 0.8) };
        Some(Self { bones, naming, pool, side, holder, wrist, arm: bones.at[upper.or(lower)?.0].distance(wrist) })
    }

    fn offset(&self, bone: NodeId) -> DVec3 {
        self.bones.at[bone.0] - self.wrist
    }

    fn is_near(&self, bone: NodeId) -> bool {
        self.offset(bone).length() < HAND_SHARE * self.bones.size
    }

    /// The finger's bones from the hand outwards, one for each place.
    fn named(&self, finger: usize) -> Chain {
        let bones = self.bones;
        let is_it = |&&bone: &&NodeId| {
            let meaning = self.naming.meaning(bone);
            let is_here = bones.is_ancestor(self.holder, bone) || meaning.side == Some(self.side) && self.is_near(bone);
            meaning.finger == Some(finger) && is_here
        };
        let mut chain: Vec<_> = self.pool.iter().filter(is_it).copied().take(MOST_BONES).collect();
        if !chain.windows(2).all(|pair| bones.is_ancestor(pair[0], pair[1])) {
            chain.sort_by(|&a, &b| self.offset(a).length().total_cmp(&self.offset(b).length()));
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

    /// The unbranched chains at the ends of the hand that may be fingers.
    fn chains(&self) -> Vec<Chain> {
        let bones = self.bones;
        let is_in_pool =
            |bone: &NodeId| self.pool.binary_search(bone).is_ok() && self.naming.meaning(*bone).appendage.is_none();
        let onward = |bone: NodeId| bones.children[bone.0].iter().copied().filter(is_in_pool).collect::<Vec<_>>();
        let (mut chains, mut starts) = (Vec::new(), onward(self.holder));
        while let Some(start) = starts.pop() {
            let single = |&bone: &NodeId| <[NodeId; 1]>::try_from(onward(bone)).ok().map(|only| only[0]);
            let chain: Vec<_> = std::iter::successors(Some(start), single).collect();
            let (last, meaning) = (chain[chain.len() - 1], self.naming.meaning(start));
            let is_finger = (chain.len() >= 2 || meaning.is_finger) && bones.is_live(start) && !meaning.is_helper;
            match onward(last) {
                branches if !branches.is_empty() => starts.extend(branches),
                _ if is_finger
                    && self.is_near(start)
                    && self.offset(last).length() < self.arm.max(HAND_SHARE * bones.size) =>
                {
                    chains.push(chain)
                }
                _ => {}
            }
        }
        chains
    }

    /// Fills the fingers that no name gives, with the other chains in their order across the hand.
    fn with_fan(&self, mut fingers: [Chain; 5]) -> [Chain; 5] {
        let has_names = fingers.iter().any(|chain| !chain.is_empty());
        let mut chains = self.chains();
        chains.retain(|chain| !fingers.iter().flatten().any(|bone| chain.contains(bone)));
        // Beside fingers with names, a chain that has none is more likely a prop's.
        chains.retain(|chain| {
            !has_names || chain.len() >= 2 && chain.iter().any(|&bone| self.naming.meaning(bone).may_be_finger())
        });
        let free = fingers.iter().filter(|chain| chain.is_empty()).count();
        // Motion capture's one chain for all four fingers holds only noise.
        let is_mitten = chains.len() + 5 - free <= 2 && !self.bones.is_weighted;
        if chains.is_empty() || is_mitten || chains.len() > free || !has_names && chains.len() < 2 {
            return fingers;
        }
        let tip = |chain: &Chain| chain.last().map_or(DVec3::ZERO, |&last| self.offset(last));
        let all: Vec<_> = fingers.iter().filter(|chain| !chain.is_empty()).chain(&chains).map(tip).collect();
        let mean = all.iter().sum::<DVec3>() / all.len() as f64;
        if !has_names {
            let thumbness = |chain: &Chain| tip(chain).distance(mean) - 0.5 * tip(chain).length();
            chains.sort_by(|a, b| thumbness(a).total_cmp(&thumbness(b)));
            fingers[0] = chains.pop().unwrap_or_default();
        }
        if fingers[0].is_empty() {
            return fingers;
        }
        // The knuckles keep their order in a fist, where the tips may not.
        let knuckle = |chain: &Chain| self.offset(chain[chain.len().saturating_sub(3).max(1).min(chain.len() - 1)]);
        let along = chains.iter().map(knuckle).sum::<DVec3>();
        let away =
            (along / chains.len() as f64 - knuckle(&fingers[0])).reject_from_normalized(along.normalize_or_zero());
        chains.sort_by(|a, b| knuckle(a).dot(away).total_cmp(&knuckle(b).dot(away)));
        fingers.iter_mut().filter(|finger| finger.is_empty()).zip(chains).for_each(|(finger, chain)| *finger = chain);
        fingers
    }

    /// The joints that bend the finger: neither the marker at its tip nor the bone in the palm.
    fn phalanges(&self, mut chain: Chain, is_thumb: bool) -> Chain {
        let (bones, meaning) = (self.bones, |bone: NodeId| self.naming.meaning(bone));
        if let [_, _, .., before, last] = chain[..]
            && (meaning(last).is_end || bones.is_leaf(last) && bones.mass[last.0] < TIP_SHARE * bones.mass[before.0])
        {
            chain.pop();
        }

        let is_in_palm = |chain: &Chain| match chain[..] {
            [first, second, _, _, ..] if self.offset(first).length() < PALM_SHARE * self.offset(second).length() => {
                true
            }
            [first, _, _, _, ..] if meaning(first).says_base => true,
            [first, _, ..] => meaning(first).in_palm,
            _ => false,
        };
        if !is_thumb && is_in_palm(&chain) {
            chain.remove(0);
        }
        chain
    }
}
