//! Trying each guess in the T-pose, until one holds.

use super::survey;
use crate::WarningKind;
use crate::avatar::{self, Avatar, Bones, Guess, Profile};
use crate::rig;
use crate::scene::Bind;

/// The likeliest guess, unless it fails its trial and a runner-up passes.
pub(super) fn best_guess(bones: &Bones, bind: &Bind, profiles: &[Profile]) -> Guess {
    let holds = |guess: &Guess| {
        let faults = || {
            rig::faults(
                bones,
                bind,
                &survey(bones, bind, &guess.map, guess, Some(&Avatar::default())),
                &guess.map,
                false,
            )
        };
        guess.not_humanoid.is_none()
            && guess.is_sure()
            && faults().iter().all(|fault| fault.kind != WarningKind::FaultyRig)
    };
    let (first, mut others) = avatar::guesses(bones, profiles);
    // With no runner-up the trial decides nothing, and the model is measured once, with its avatar.
    if others.len() == 0 || holds(&first) {
        return first;
    }
    others.find(holds).unwrap_or(first)
}
