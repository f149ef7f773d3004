//! Things worth knowing about a job that still finished.

use serde::{Deserialize, Serialize};
use std::fmt;

/// What a [`Warning`] is about. In JSON it is the name in kebab case, such as `not-humanoid`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WarningKind {
    /// The body has no humanoid's shape.
    NotHumanoid,
    /// A slot's bone is a guess that deserves a look.
    WeakGuess,
    /// The declared unit was wrong, and the size was corrected.
    Size,
    /// The declared axes were wrong, and the body was turned.
    Axes,
    /// The file has no bind pose, so the T-pose is an estimate.
    NoBindPose,
    /// The rig itself has a fault, such as a knee at the ankle.
    FaultyRig,
    /// Some vertices follow no bone.
    Unweighted,
    /// Skin weights were dropped or corrected.
    Weights,
    /// A texture or another side file was not found, or may not be read.
    MissingFile,
    /// Something in the source has no place in the output.
    Dropped,
    /// Something got another name.
    Renamed,
    /// Broken data was replaced with a sound value.
    Repaired,
    /// The output is an approximation of the source; the message says by how much.
    Approximated,
    /// A clip has no motion.
    EmptyClip,
    /// Two rigs that should be the same are not.
    RigsDiffer,
    /// An avatar or an option was not applied.
    Ignored,
    /// A measurement is outside the range that was asked for.
    OutOfRange,
    /// The output needs the network to work.
    NeedsNetwork,
    /// A part follows no bone, so it stays where it is while the body moves.
    LeftBehind,
    /// A clip still puts the body through itself or the floor; the message says by how much.
    Penetration,
}

/// One thing that was lost, guessed or corrected.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    /// The bone, slot, clip, part or file that it concerns.
    pub subject: String,
    /// A sentence for a person, which stands on its own.
    pub message: String,
}

impl Warning {
    pub(crate) fn new(kind: WarningKind, subject: impl Into<String>, message: impl Into<String>) -> Self {
        Self { kind, subject: subject.into(), message: message.into() }
    }

    /// Whether it keeps a model from being green.
    pub(crate) fn lowers_the_verdict(&self) -> bool {
        use WarningKind::{FaultyRig, LeftBehind, NotHumanoid, WeakGuess};
        matches!(self.kind, NotHumanoid | WeakGuess | FaultyRig | LeftBehind)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
