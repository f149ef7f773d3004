//! What speaks for a bone in a slot, before its neighbours are known.

use super::super::words::Appendage;
use super::super::{Bones, PerSlot, Side, Slot};
use super::layout::Layout;
use super::naming::Naming;
use super::pairs::Pair;
use super::scores::bone as score;
use super::tree::Tree;
use crate::scene::NodeId;
use glam::DVec3;
use rustc_hash::FxHashMap;

/// A profile names at most a few bones for each slot; more are copies.
const MOST_PROFILED: usize = 128;
/// The search is over all combinations in a chain.
const MOST_CANDIDATES: usize = 10;
/// A limb in which no bone swings further than the first is not in use. A joint that swings as far as the second is a
/// main one, and a wrist or an ankle that swings as far as the third is in use.
const IDLE_DEGREES: f64 = 10.0;
const MAIN_JOINT_DEGREES: f64 = 40.0;
const END_JOINT_DEGREES: f64 = 3.0;
/// A bone that swings less than this never moves.
const STILL_DEGREES: f64 = 0.5;

/// A score, and the words for it in a chip's reason if it speaks for the bone.
type Cue = (f64, &'static str);

pub(super) struct Evidence<'a> {
    pub bones: &'a Bones<'a>,
    pub naming: &'a Naming<'a>,
    pub tree: &'a Tree,
    pub layout: Option<Layout>,
    /// The bones worth trying in each of the 21 slots, with their scores.
    pub candidates: PerSlot<Vec<(NodeId, f64)>>,
    /// The vertex of the head's line that is furthest from where that starts.
    pub crown: Option<DVec3>,
    /// How far the clips swing each bone of a limb that is in use, in degrees, and the furthest in that limb.
    swings: FxHashMap<NodeId, (f64, f64)>,
    /// The first of the bones that the profile names.
    profiled: Vec<NodeId>,
}

impl<'a> Evidence<'a> {
    pub fn gather(bones: &'a Bones, naming: &'a Naming, tree: &'a Tree, mut layout: Option<Layout>) -> Self {
        layout.iter_mut().for_each(|layout| follow_side_words(naming, layout));
        let swings = layout.iter().flat_map(|layout| [&layout.arms, &layout.legs]).flat_map(|pair| swings(bones, pair));
        let (swings, candidates) = (swings.collect(), PerSlot::default());
        let profiled = bones.ids().filter(|id| naming.in_profile[id.0]).take(MOST_PROFILED).collect();
        let crown = layout.as_ref().and_then(|layout| crown(bones, &layout.head));
        let mut evidence = Self { bones, naming, tree, layout, crown, candidates, swings, profiled };
        for &slot in Slot::core() {
            // Every body has hips and a head, even if its rig calls them the spine and the neck.
            let stand_in = [(Slot::Hips, Slot::Spine), (Slot::Head, Slot::Neck)].into_iter().find(|it| it.0 == slot);
            let stands_in = |bone| evidence.line(slot).is_empty() && stand_in.is_some_and(|it| naming.says(it.1, bone));
            let worth_trying = |&bone: &NodeId| {
                naming.worth(slot, bone) > 0.0 || evidence.line(slot).contains(&bone) || stands_in(bone)
            };
            let score = |bone| (bone, evidence.cues(slot, bone).iter().map(|cue| cue.0).sum::<f64>());
            let mut scored: Vec<_> = bones.ids().filter(worth_trying).map(score).collect();
            scored.sort_by(|a, b| b.1.total_cmp(&a.1));
            scored.truncate(MOST_CANDIDATES);
            evidence.candidates[slot] = scored;
        }
        evidence
    }

    /// The pair of limbs that the slot is in.
    pub fn pair(&self, slot: Slot) -> Option<&Pair> {
        let layout = self.layout.as_ref().filter(|_| slot.side().is_some())?;
        Some(if slot.is_in_arm() { &layout.arms } else { &layout.legs })
    }

    /// The line of bones that symmetry says the slot is on.
    pub fn line(&self, slot: Slot) -> &[NodeId] {
        let Some(layout) = &self.layout else { return &[] };
        match (slot, self.pair(slot).zip(slot.side())) {
            (_, Some((pair, side))) => &pair.lines[side as usize],
            (Slot::Neck, _) => &layout.neck,
            (Slot::Head, _) => &layout.head,
            _ => &layout.spine,
        }
    }

    /// From 0 to 1: how much like a main joint the clips swing a bone of a limb. `None` if they leave the limb alone.
    pub fn bend(&self, bone: NodeId) -> Option<f64> {
        self.swings.get(&bone).map(|(own, most)| (own / most.min(MAIN_JOINT_DEGREES)).min(1.0))
    }

    /// Everything that counts for or against the bone.
    fn cues(&self, slot: Slot, bone: NodeId) -> [Cue; 9] {
        [
            (score::need(slot), ""),
            (self.name(slot, bone), "its name says so"),
            (self.other_name(slot, bone), ""),
            self.place(slot, bone),
            self.landmark(slot, bone),
            (self.weight(slot, bone), if self.moves_vertices(bone) { "moves vertices" } else { "" }),
            self.motion(slot, bone),
            (self.end_marker(slot, bone), ""),
            (score::NO_BONE * f64::from(!self.bones.scene.node(bone).is_bone && self.bones.has_bones), ""),
        ]
    }

    pub fn explain(&self, slot: Slot, bone: NodeId) -> String {
        let [_, name, others @ ..] = self.cues(slot, bone);
        let name = match self.naming.profile.as_ref().filter(|_| self.naming.rank(slot, bone).is_some()) {
            Some(profile) => Some(format!("named in the {} profile", profile.name)),
            None => self.naming.says(slot, bone).then(|| name.1.to_owned()),
        };
        let others = others.into_iter().filter(|cue| cue.0 >= 0.0 && !cue.1.is_empty()).map(|cue| cue.1.to_owned());
        name.into_iter().chain(others).collect::<Vec<_>>().join(", ")
    }

    fn name(&self, slot: Slot, bone: NodeId) -> f64 {
        let meaning = self.naming.meaning(bone);
        // A rig may have one more spine bone below those that its profile knows.
        let is_one_more = slot == Slot::Spine
            && self.naming.profile.is_some()
            && !self.naming.in_profile[bone.0]
            && meaning.fit(slot) >= 0.7
            && meaning.is_plain()
            && self.line(slot).contains(&bone);
        if is_one_more { score::PROFILE } else { self.naming.worth(slot, bone) }
    }

    fn other_name(&self, slot: Slot, bone: NodeId) -> f64 {
        let (naming, meaning) = (self.naming, self.naming.meaning(bone));
        let fan = self.pair(slot).filter(|pair| pair.has_fingers && slot.is_in_arm()).and(self.line(slot).last());
        let is_in_fan = fan.is_some_and(|&fan| self.bones.is_ancestor(fan, bone)) && meaning.fit(slot) < 0.7;
        // A spine that goes on above the arms is the neck and the head.
        let is_neck = matches!(slot, Slot::Neck | Slot::Head)
            && meaning.fit(Slot::Spine) > 0.0
            && self.line(Slot::Head).contains(&bone);
        let is_another_part =
            naming.worth(slot, bone) == 0.0 && !is_neck && Slot::all().any(|other| naming.says(other, bone));
        // A prop may lie at the end of a limb, but it neither hangs from the limb nor is named for a side as the limb is.
        let is_a_stranger = slot.side().is_some()
            && meaning.side.is_none()
            && !meaning.is_plain()
            && self
                .line(slot)
                .first()
                .is_some_and(|&top| naming.meaning(top).side.is_some() && !self.bones.is_ancestor(top, bone));
        let appendage = meaning.appendage.filter(|&kind| kind != Appendage::AnimalLimb);
        match naming.rank(slot, bone) {
            Some(_) => 0.0,
            None if meaning.is_finger || is_a_stranger || is_in_fan || appendage.is_some() => score::NEVER_A_SLOT,
            None => score::NAMED_OTHERWISE * f64::from(meaning.is_helper || is_another_part),
        }
    }

    /// The bone's place on the slot's line. A control rig has the deform bone beside its line, where a control is.
    pub fn place_on_line(&self, slot: Slot, bone: NodeId) -> Option<usize> {
        let is_there = |&on_line: &NodeId| {
            self.naming.says(slot, bone)
                && self.naming.says(slot, on_line)
                && self.bones.distance(bone, on_line) < 1e-3 * self.bones.size
        };
        let line = self.line(slot);
        line.iter().position(|&on_line| on_line == bone).or_else(|| line.iter().position(is_there))
    }

    fn place(&self, slot: Slot, bone: NodeId) -> Cue {
        let words = match slot {
            _ if slot.is_in_arm() => "on one of the two upper limbs",
            _ if slot.side().is_some() => "on one of the two lower limbs",
            Slot::Neck | Slot::Head => "on the chain above the arms",
            _ => "on the chain between the legs and the arms",
        };
        self.place_on_line(slot, bone).map_or((0.0, ""), |_| (score::ON_ITS_LINE, words))
    }

    fn landmark(&self, slot: Slot, bone: NodeId) -> Cue {
        let (line, place) = (self.line(slot), self.place_on_line(slot, bone));
        let is_profiled = self.naming.rank(slot, bone).is_some();
        // A back of one bone goes by its name.
        let is_only_spine_bone = matches!(line, [.., hips, _] if self.naming.says(Slot::Hips, *hips));
        let top_of_back = || line.iter().rposition(|bone| !self.line(Slot::Neck).contains(bone));
        let twin = place.and_then(|place| self.line(slot.mirrored()).get(place));
        match slot.on_left() {
            Slot::Spine | Slot::Chest if self.line(Slot::Head).contains(&bone) && !is_profiled => {
                (score::ABOVE_THE_ARMS, "")
            }
            Slot::Chest if place.is_some() && place == top_of_back() && !is_only_spine_bone => {
                (score::CARRIES_THE_ARMS, "carries the arms")
            }
            Slot::LeftHand if self.pair(slot).is_some_and(|pair| pair.has_fingers) && place == Some(line.len() - 1) => {
                (score::CARRIES_THE_FINGERS, "carries the fingers")
            }
            Slot::LeftUpperArm | Slot::LeftUpperLeg
                if twin.is_some_and(|&twin| self.bones.distance(bone, twin) < 0.01 * self.bones.size) =>
            {
                (score::ON_THE_MIDDLE_LINE, "")
            }
            _ => (0.0, ""),
        }
    }

    fn weight(&self, slot: Slot, bone: NodeId) -> f64 {
        match self.moves_vertices(bone) {
            _ if !self.bones.is_weighted || self.naming.is_users(slot, bone) => 0.0,
            _ if self.has_deforming_twin(slot, bone) => score::HAS_DEFORMING_TWIN,
            true => 0.0,
            false if self.bones.is_live(bone) => score::ONLY_HOLDS,
            false => score::MOVES_NOTHING,
        }
    }

    fn motion(&self, slot: Slot, bone: NodeId) -> Cue {
        if slot == Slot::Head && self.line(Slot::Neck).iter().any(|&above| self.bones.turns(above) == Some(true)) {
            return (score::STIFF_END * f64::from(self.bones.turns(bone) == Some(false)), "the clips turn it");
        }
        let Some(&(swing, _)) = self.swings.get(&bone) else { return (0.0, "") };
        let is_rival = |other: &NodeId| {
            self.naming.says(slot, *other) && self.swings.get(other).is_some_and(|it| it.0 > IDLE_DEGREES)
        };
        // In a control rig the first bone of a limb may lie still on a control that swings.
        let is_an_end = matches!(slot.on_left(), Slot::LeftHand | Slot::LeftFoot);
        let is_settled = self.naming.is_users(slot, bone) || self.naming.rank(slot, bone).is_some() && !is_an_end;
        let stiffness = match slot.on_left() {
            _ if swing < STILL_DEGREES && !is_settled && self.line(slot).iter().any(is_rival) => {
                score::STILL_BESIDE_MOVING
            }
            Slot::LeftShoulder | Slot::LeftToes => return (0.0, ""),
            Slot::LeftHand | Slot::LeftFoot => score::STIFF_END * f64::from(swing < END_JOINT_DEGREES),
            _ if self.naming.rank(slot, bone).is_some() => score::STIFF_END * f64::from(swing < END_JOINT_DEGREES),
            _ => score::STIFF_JOINT * (1.0 - self.bend(bone).unwrap_or(1.0)),
        };
        (stiffness, "the clips turn it")
    }

    fn end_marker(&self, slot: Slot, bone: NodeId) -> f64 {
        let is_marker = self.bones.is_leaf(bone) && !self.moves_vertices(bone) && !self.naming.says(slot, bone);
        if !is_marker {
            return 0.0;
        }
        match self.bones.turns(bone) {
            _ if self.bones.is_weighted => score::END_MARKER,
            Some(turns) => score::END_MARKER * f64::from(!turns),
            None => score::LIKELY_END_MARKER,
        }
    }

    /// Whether the profile prefers another bone at the same place that moves vertices, as Rigify's `DEF-` is to its `ORG-`.
    fn has_deforming_twin(&self, slot: Slot, bone: NodeId) -> bool {
        let rank = |bone| self.naming.rank(slot, bone);
        let is_twin = |other: NodeId| {
            rank(other).is_some_and(|other| Some(other) < rank(bone))
                && self.moves_vertices(other)
                && self.bones.distance(bone, other) < 0.01 * self.bones.size
        };
        rank(bone).is_some() && self.profiled.iter().copied().any(is_twin)
    }

    /// Itself, or through a twist child: one that is named so, or that starts where it does and lies beside its line.
    pub fn moves_vertices(&self, bone: NodeId) -> bool {
        let bones = self.bones;
        let is_twist = |child: &NodeId| {
            let is_beside =
                self.tree.children[bone.0].first() != Some(child) && bones.distance(bone, *child) < 1e-3 * bones.size;
            let is_named = self.naming.names[child.0].plain.contains("twist");
            bones.mass[child.0] > 0.0
                && !self.naming.in_profile[child.0]
                && (is_named || is_beside && self.is_in_a_limb(bone))
        };
        bones.is_weighted && (bones.mass[bone.0] > 0.0 || bones.children[bone.0].iter().any(is_twist))
    }

    fn is_in_a_limb(&self, bone: NodeId) -> bool {
        self.layout.iter().any(|layout| layout.arms.bones().chain(layout.legs.bones()).any(|limb| limb == bone))
    }
}

fn crown(bones: &Bones, line: &[NodeId]) -> Option<DVec3> {
    let base = bones.at[line.first()?.0];
    let own = bones.sample.iter().filter(|vertex| line.contains(&vertex.1)).map(|vertex| vertex.0);
    own.max_by(|a, b| a.distance_squared(base).total_cmp(&b.distance_squared(base)))
}

/// For each bone of the pair's limbs that the clips use: how far it swings, and the furthest that any there does.
fn swings(bones: &Bones, pair: &Pair) -> Vec<(NodeId, (f64, f64))> {
    let limb = |(line, end): (&Vec<NodeId>, DVec3)| {
        let swing = |index: usize| {
            let above = index.checked_sub(1).map_or(pair.junction, |above| line[above]);
            let mut onward = line[index + 1..].iter().map(|next| bones.at[next.0]);
            let next = onward.find(|at| at.distance(bones.at[line[index].0]) > 0.01 * bones.size);
            let (at, from) = (bones.at[line[index].0], bones.at[above.0]);
            // A last bone with no mesh has no end, so it is taken to go straight on.
            bones.swing(above, line[index], next.unwrap_or(if end.distance(at) > 0.0 { end } else { 2.0 * at - from }))
        };
        let swings: Vec<_> = (0..line.len()).map(swing).collect();
        let most = swings.iter().copied().fold(0.0, f64::max);
        line.iter()
            .zip(swings)
            .filter(|_| most > IDLE_DEGREES)
            .map(|(&bone, own)| (bone, (own, most)))
            .collect::<Vec<_>>()
    };
    pair.lines.iter().zip(pair.ends).flat_map(limb).collect()
}

/// Names such as `b12_L` say the side and nothing else.
fn follow_side_words(naming: &Naming, layout: &mut Layout) {
    let says_a_slot = |bone| Slot::core().iter().any(|&slot| slot.side().is_some() && naming.says(slot, bone));
    let votes = |pair: &Pair| {
        let lines = Side::BOTH.into_iter().zip(&pair.lines);
        let words = lines
            .flat_map(|(side, line)| line.iter().filter_map(move |&bone| Some(naming.meaning(bone).side? == side)));
        words.map(|agrees| if agrees { 1 } else { -1 }).sum::<i32>()
    };
    if !layout.arms.bones().chain(layout.legs.bones()).any(says_a_slot) && votes(&layout.arms) + votes(&layout.legs) < 0
    {
        layout.arms.swap();
        layout.legs.swap();
    }
}
