//! Trying each guess in the T-pose, until one holds.

use crate::avatar::{self, Bones, Guess, Profile};

/// The likeliest guess, unless it is in doubt and a runner-up is not.
pub(super) fn best_guess(bones: &Bones, profiles: &[Profile]) -> Guess {
    let (first, mut others) = avatar::guesses(bones, profiles);
    let holds = |guess: &Guess| guess.not_humanoid.is_none() && guess.doubts() == 0;
    if holds(&first) {
        return first;
    }
    others.find(holds).unwrap_or(first)
}
