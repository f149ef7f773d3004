//! New rigs made from one whose map is known, to measure the guess on rigs that it was not tuned on.
//!
//! `examples/derive.rs` runs this on a folder. It is a tool for work on rigmap, and no part of the stable API.

mod changes;
mod draft;

use crate::formats::Decoded;
use crate::model::Companions;
use crate::scene::NodeId;
use crate::{Error, Model, Options, Result, RigVerdict, Scene, Slot};
use changes::{CHANGES, NAMINGS};
use draft::Draft;
use fastrand::Rng;

/// Two bones this close, as a share of the body's size, are one joint made twice.
const SAME_JOINT: f64 = 0.01;

/// How the guess fared on one rig.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Each of the 21 slots has the right joint, or a body that is no humanoid is refused.
    Right,
    /// As `Right`, but the verdict is weak.
    RightButWeak,
    /// It is wrong, and the verdict is not green.
    Flagged,
    /// It is green, and a spine, neck, shoulder or toe slot differs, or a bone that moves no vertex has lost its slot.
    SilentlyOff,
    /// It is green, and the hips, the head or a limb is wrong, or it is no humanoid.
    SilentlyWrong,
}

/// One derived rig.
pub struct DerivedRig {
    /// What became of the names.
    pub naming: &'static str,
    /// What became of the bones.
    pub change: &'static str,
    /// How the guess fared.
    pub outcome: Outcome,
    /// Each slot that is wrong, and what the guess said of itself.
    pub details: String,
    /// The rig, with its mesh as points.
    pub scene: Scene,
}

/// One rig for each naming and each change that applies. The model's own map is taken to be right.
pub fn derive(model: &Model, seed: u64) -> Result<Vec<DerivedRig>> {
    let (source, mut rng, mut rigs) = (Draft::of(model), Rng::with_seed(seed), Vec::new());
    for ((naming, rename), (change, apply)) in NAMINGS.into_iter().flat_map(|naming| CHANGES.map(|it| (naming, it))) {
        let mut draft = source.clone();
        if apply(&mut draft, &mut rng).and_then(|()| rename(&mut draft, &mut rng)).is_none() {
            continue;
        }
        let (scene, bones) = draft.scene();
        let decoded = Decoded { scene: scene.validated(&mut Vec::new())?, warnings: Vec::new() };
        let no_reference = |_: &_| Err(Error::usage("a derived rig has no reference"));
        let guessed = Model::new(decoded, Companions::of("derived".as_ref()), &Options::default(), no_reference)?;
        let right = |slot| draft.find(slot).and_then(|bone| bones.iter().position(|&it| it == bone)).map(NodeId);
        let (outcome, details) = judge(&guessed, right);
        rigs.push(DerivedRig { naming, change, outcome, details, scene: guessed.scene });
    }
    Ok(rigs)
}

fn judge(guessed: &Model, right: impl Fn(Slot) -> Option<NodeId>) -> (Outcome, String) {
    let at = |bone: NodeId| guessed.bind.at(bone);
    let size = right(Slot::Hips).map_or(0.0, |hips| {
        2.0 * Slot::core().iter().filter_map(|&slot| Some(at(right(slot)?).distance(at(hips)))).fold(0.0, f64::max)
    });
    let is_wrong = |&slot: &Slot| match (guessed.map[slot], right(slot)) {
        (Some(is), Some(right)) => at(is).distance(at(right)) > SAME_JOINT * size,
        (is, right) => is != right,
    };
    let wrong: Vec<_> = Slot::core().iter().copied().filter(is_wrong).collect();
    let is_idle = |bone: NodeId| !guessed.bind.cloud.is_empty() && guessed.bind.mass[bone.0] == 0.0;
    let is_minor = |&slot: &Slot| !slot.is_main() || guessed.map[slot].is_none() && right(slot).is_some_and(is_idle);
    let outcome = match (wrong.is_empty(), guessed.report.verdict) {
        (true, RigVerdict::Weak) => Outcome::RightButWeak,
        (true, _) => Outcome::Right,
        (false, RigVerdict::Green) if wrong.iter().all(is_minor) => Outcome::SilentlyOff,
        (false, RigVerdict::Green) => Outcome::SilentlyWrong,
        (false, _) => Outcome::Flagged,
    };
    let name = |bone: Option<NodeId>| bone.map_or("none", |bone| &guessed.scene.node(bone).name);
    let slots =
        wrong.iter().map(|&slot| format!("{slot} is {:?}, not {:?}", name(guessed.map[slot]), name(right(slot))));
    let said = guessed.report.warnings.iter().filter(|warning| warning.lowers_the_verdict());
    (outcome, said.map(|warning| warning.message.clone()).chain(slots).collect::<Vec<_>>().join("; "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rigs_derived_from_the_samples_are_mostly_right_and_never_plainly_wrong_in_silence() {
        let samples: [&[u8]; 2] = [
            include_bytes!("../../examples/characters/toddler.glb"),
            include_bytes!("../../examples/characters/knight.glb"),
        ];
        let open = |bytes| Model::from_bytes("sample.glb", bytes, &mut (), &Options::default()).unwrap();
        let rigs: Vec<_> = samples.into_iter().flat_map(|bytes| derive(&open(bytes), 1).unwrap()).collect();
        for rig in &rigs {
            assert_ne!(rig.outcome, Outcome::SilentlyWrong, "{}, {}: {}", rig.naming, rig.change, rig.details);
        }
        let right = rigs.iter().filter(|rig| matches!(rig.outcome, Outcome::Right | Outcome::RightButWeak)).count();
        assert!(rigs.len() >= 50 && right * 10 >= rigs.len() * 9, "{right} of {} are right", rigs.len());
    }
}
