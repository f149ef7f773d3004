//! What speaks for a bone in a slot, before its neighbours are known.

use super::super::names::Name;
use super::super::{Bones, PerSlot, Profile, Side, Slot};
use super::limbs::{self, Layout};
use super::tree::Tree;
use crate::scene::NodeId;

/// A profile's name outweighs a word, which outweighs a place, and a bad shape can outweigh a word.
const USERS_PROFILE: f64 = 8.0;
const PROFILE: f64 = 3.0;
const WORD: f64 = 2.0;
const ON_ITS_LINE: f64 = 0.6;
/// A profile names at most a few bones for each slot; more are copies.
const MOST_PROFILED: usize = 128;
/// The search is over all combinations in a chain.
const MOST_CANDIDATES: usize = 10;

pub(super) struct Evidence<'a> {
    bones: &'a Bones<'a>,
    pub names: &'a [Name],
    pub profile: Option<&'a Profile>,
    pub tree: Tree,
    pub layout: Option<Layout>,
    /// The bones worth trying in each of the 21 slots, with their scores.
    pub candidates: PerSlot<Vec<(NodeId, f64)>>,
    pub has_named_sides: bool,
    /// For each bone, whether the profile gives it any slot.
    in_profile: Vec<bool>,
    /// The first of those bones.
    profiled: Vec<NodeId>,
}

impl<'a> Evidence<'a> {
    pub fn gather(bones: &'a Bones, names: &'a [Name], profile: Option<&'a Profile>) -> Self {
        let in_profile =
            |name| profile.is_some_and(|profile| Slot::core().iter().any(|&slot| profile.rank(slot, name).is_some()));
        let mut evidence = Self {
            bones,
            names,
            profile,
            tree: Tree::new(bones),
            layout: None,
            candidates: PerSlot::default(),
            has_named_sides: false,
            in_profile: names.iter().map(in_profile).collect(),
            profiled: Vec::new(),
        };
        evidence.profiled = bones.ids().filter(|id| evidence.in_profile[id.0]).take(MOST_PROFILED).collect();
        evidence.layout = limbs::find(bones, &evidence.tree, |slot, bone| (evidence.name(slot, bone) / WORD).min(1.0));
        for &slot in Slot::core() {
            let line = evidence.line(slot).to_vec();
            let worth_trying = bones.ids().filter(|bone| evidence.name(slot, *bone) > 0.0 || line.contains(bone));
            let mut scored: Vec<_> = worth_trying.map(|bone| (bone, evidence.score(slot, bone))).collect();
            scored.sort_by(|a, b| b.1.total_cmp(&a.1));
            scored.truncate(MOST_CANDIDATES);
            evidence.has_named_sides |=
                slot.side().is_some() && scored.iter().any(|entry| evidence.is_named(slot, entry.0));
            evidence.candidates[slot] = scored;
        }
        evidence.has_named_sides |= evidence
            .layout
            .iter()
            .flat_map(|layout| layout.arms.iter().flatten())
            .any(|bone| names[bone.0].meaning.side.is_some());
        evidence.follow_side_words();
        evidence
    }

    /// Names such as `b12_L` say the side and nothing else.
    fn follow_side_words(&mut self) {
        let votes = |slot: Slot| {
            let sides = self.line(slot).iter().filter_map(|bone| self.names[bone.0].meaning.side);
            sides.map(|side| if Some(side) == slot.side() { 1 } else { -1 }).sum::<i32>()
        };
        let named = Slot::core().iter().any(|&slot| {
            slot.side().is_some() && self.candidates[slot].iter().any(|entry| self.is_named(slot, entry.0))
        });
        if !named
            && votes(Slot::LeftHand) + votes(Slot::RightHand) < 0
            && let Some(layout) = &mut self.layout
        {
            layout.arms.reverse();
            layout.legs.reverse();
            self.candidates = PerSlot::from_fn(|slot| self.candidates[slot.mirrored()].clone());
        }
    }

    fn rank(&self, slot: Slot, bone: NodeId) -> Option<usize> {
        let (profile, name) = (self.profile.filter(|_| self.in_profile[bone.0])?, &self.names[bone.0]);
        // Some rigs count their spine up and some down, with the same names.
        let other_end = match slot {
            Slot::Spine => Some(Slot::Chest),
            Slot::Chest => Some(Slot::Spine),
            _ => None,
        };
        let counted_backwards =
            || Some(profile.rank(other_end.filter(|&other| !profile.is_users(other, name))?, name)? + 1);
        profile.rank(slot, name).or_else(counted_backwards)
    }

    fn name(&self, slot: Slot, bone: NodeId) -> f64 {
        let name = &self.names[bone.0];
        match self.rank(slot, bone) {
            Some(rank) if self.profile.is_some_and(|profile| profile.is_users(slot, name)) => {
                USERS_PROFILE - 0.05 * rank as f64
            }
            Some(rank) => PROFILE - 0.05 * rank as f64,
            // A rig may have one more spine bone below those that its profile knows.
            None if slot == Slot::Spine
                && self.profile.is_some()
                && !self.in_profile[bone.0]
                && name.meaning.fit(slot) >= 0.7
                && name.meaning.is_plain()
                && self.line(slot).contains(&bone) =>
            {
                PROFILE
            }
            // Rigify's `spine.006` is the head, whatever the word says.
            None => WORD * self.names[bone.0].meaning.fit(slot) * if self.in_profile[bone.0] { 0.3 } else { 1.0 },
        }
    }

    pub fn is_named(&self, slot: Slot, bone: NodeId) -> bool {
        self.name(slot, bone) >= 0.5 * WORD
    }

    /// The line of bones that symmetry says the slot is on.
    pub fn line(&self, slot: Slot) -> &[NodeId] {
        let Some(layout) = &self.layout else { return &[] };
        match (slot, slot.side()) {
            (_, Some(side)) if side.arm().contains(&slot) => &layout.arms[side as usize],
            (_, Some(side)) => &layout.legs[side as usize],
            (Slot::Neck, _) => &layout.neck,
            (Slot::Head, _) => &layout.head,
            _ => &layout.spine,
        }
    }

    fn score(&self, slot: Slot, bone: NodeId) -> f64 {
        let (bones, meaning) = (self.bones, &self.names[bone.0].meaning);
        let name = self.name(slot, bone);
        let is_else = meaning.is_helper
            || meaning.finger.is_some()
            || name == 0.0 && Slot::all().any(|other| self.is_named(other, bone));
        let is_tip = bones.is_leaf(bone) && !self.moves_vertices(bone) && !self.is_named(slot, bone);
        let weight = match (bones.is_weighted, self.moves_vertices(bone)) {
            (true, _) if name >= USERS_PROFILE - 1.0 => 0.0,
            (true, _) if self.has_deforming_twin(slot, bone) => -2.5,
            (true, true) => 0.0,
            (true, false) if bones.is_live(bone) => -0.45,
            (true, false) => -1.2,
            (false, _) => 0.0,
        };
        need(slot) + name + self.place(slot, bone) + weight
            - if is_tip { if bones.is_weighted { 1.0 } else { 0.45 } } else { 0.0 }
            - 1.2 * f64::from(is_else && self.rank(slot, bone).is_none())
            - 0.3 * f64::from(!bones.scene.node(bone).is_bone && bones.is_bind_pose)
    }

    fn place(&self, slot: Slot, bone: NodeId) -> f64 {
        let line = self.line(slot);
        // A control rig has the deform bone beside its line, at the same place as a control.
        let is_there = |on_line: &&NodeId| {
            self.is_named(slot, bone)
                && self.is_named(slot, **on_line)
                && self.bones.distance(bone, **on_line) < 1e-3 * self.bones.size
        };
        let Some(&bone) = line.iter().find(|on_line| **on_line == bone).or_else(|| line.iter().find(is_there)) else {
            return 0.0;
        };
        let is_landmark = match slot {
            Slot::Chest => {
                line.iter().rev().find(|bone| !self.line(Slot::Neck).contains(bone)) == Some(&bone)
                    && !self.is_only_spine_bone(line)
            }
            Slot::LeftHand | Slot::RightHand => limbs::fork(&self.tree, line) == Some(bone),
            _ => false,
        };
        ON_ITS_LINE + 0.7 * f64::from(is_landmark)
    }

    /// Whether the profile prefers another bone at the same place that moves vertices, as Rigify's `DEF-` is to its `ORG-`.
    fn has_deforming_twin(&self, slot: Slot, bone: NodeId) -> bool {
        let is_twin = |other: NodeId| {
            self.rank(slot, other).is_some_and(|rank| Some(rank) < self.rank(slot, bone))
                && self.moves_vertices(other)
                && self.bones.distance(bone, other) < 0.01 * self.bones.size
        };
        self.rank(slot, bone).is_some() && self.profiled.iter().copied().any(is_twin)
    }

    pub fn says_chest(&self, bone: NodeId) -> bool {
        let meaning = &self.names[bone.0].meaning;
        meaning.fit(Slot::Chest) >= meaning.fit(Slot::Spine)
    }

    /// A back of one bone goes by its name.
    fn is_only_spine_bone(&self, line: &[NodeId]) -> bool {
        matches!(line, [.., hips, _] if self.is_named(Slot::Hips, *hips))
    }

    /// Itself, or through a twist child.
    fn moves_vertices(&self, bone: NodeId) -> bool {
        let bones = self.bones;
        let is_twist = |child: &NodeId| {
            bones.mass[child.0] > 0.0 && self.names[child.0].plain.contains("twist") && !self.in_profile[child.0]
        };
        bones.is_weighted && (bones.mass[bone.0] > 0.0 || bones.children[bone.0].iter().any(is_twist))
    }

    pub fn explain(&self, slot: Slot, bone: NodeId) -> String {
        let name = match self.profile.filter(|_| self.rank(slot, bone).is_some()) {
            Some(profile) => Some(format!("named in the {} profile", profile.name)),
            None => self.is_named(slot, bone).then(|| "its name says so".to_owned()),
        };
        let line = match (slot, slot.side()) {
            (_, Some(side)) if side.arm().contains(&slot) => "on one of the two upper limbs",
            (_, Some(_)) => "on one of the two lower limbs",
            (Slot::Neck | Slot::Head, _) => "on the chain above the arms",
            _ => "on the chain between the legs and the arms",
        };
        let place = self.line(slot).contains(&bone).then(|| line.to_owned());
        let weight = self.moves_vertices(bone).then(|| "moves vertices".to_owned());
        [name, place, weight].into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

/// Where a limb has too few bones, the slots that matter most get them.
fn need(slot: Slot) -> f64 {
    let in_limb = |side: Side| {
        side.arm().into_iter().zip([0.3, 1.2, 0.8, 0.7]).chain(side.leg().into_iter().zip([1.2, 0.8, 0.7, 0.3]))
    };
    let trunk = Slot::TRUNK.into_iter().zip([2.5, 0.4, 0.3, 0.3, 1.5]);
    trunk.chain(Side::BOTH.into_iter().flat_map(in_limb)).find(|entry| entry.0 == slot).map_or(0.0, |entry| entry.1)
}
