//! The verdict on a model's map.

use crate::{Chip, Error, Slot, Warning};
use serde::{Deserialize, Serialize, Serializer};
use std::path::{Path, PathBuf};

/// How a model's bones are mapped. It serialises as the JSON of `rigmap check`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The model's file.
    #[serde(serialize_with = "as_text")]
    pub source: PathBuf,
    /// The avatar file in use, if there is one.
    #[serde(serialize_with = "as_text_or_null")]
    pub avatar: Option<PathBuf>,
    /// The rig's family, such as `mixamo`, or `unknown`.
    pub rig: String,
    /// Whether it is a humanoid, by its shape or because its avatar maps it as one.
    pub humanoid: bool,
    /// Whether it can be trusted without a look.
    pub verdict: RigVerdict,
    /// How tall it is once converted, in metres; `None` for a file with nothing to measure.
    pub height: Option<f64>,
    /// The axis of the file that is up, such as `+Y`.
    pub up: String,
    /// The axis of the file that it faces.
    pub forward: String,
    /// The 21 slots, in order.
    #[serde(serialize_with = "by_slot")]
    pub slots: Vec<Chip>,
    /// The fingers, eyes and jaw that have a bone.
    #[serde(serialize_with = "by_slot")]
    pub extras: Vec<Chip>,
    /// What was lost, guessed or corrected.
    pub warnings: Vec<Warning>,
}

/// The one verdict on a rig and its map, which every command gives. In JSON it is the name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RigVerdict {
    /// The map was tried and holds, or the avatar says that a person has reviewed it.
    Green,
    /// It converts, but a guess is weak, the rig has a fault or a part is left behind. A warning says which.
    Weak,
    /// A slot is red or the body is no humanoid, so it does not convert.
    Red,
}

impl Report {
    pub(super) fn find_verdict(&self, is_reviewed: bool) -> RigVerdict {
        match self.needs_person() {
            true => RigVerdict::Red,
            false if !is_reviewed && self.warnings.iter().any(Warning::lowers_the_verdict) => RigVerdict::Weak,
            false => RigVerdict::Green,
        }
    }

    /// Whether a slot is red or the body is no humanoid. Nothing is converted then.
    pub fn needs_person(&self) -> bool {
        !self.humanoid || self.red().next().is_some()
    }

    /// The chip of a slot; `None` for an extra that has no bone.
    pub fn chip(&self, slot: Slot) -> Option<&Chip> {
        self.slots.iter().chain(&self.extras).find(|chip| chip.slot == slot)
    }

    fn red(&self) -> impl Iterator<Item = &Chip> {
        self.slots.iter().chain(&self.extras).filter(|chip| chip.status.is_red())
    }

    /// One error for each red slot, at its line of the avatar file.
    pub fn errors(&self) -> Vec<Error> {
        let error = |chip: &Chip| {
            let error = Error::rig(format!("{}: {}", chip.slot, chip.reason));
            let error = error
                .next(chip.next_step.clone().unwrap_or_default())
                .in_file(self.avatar.as_ref().unwrap_or(&self.source));
            chip.line.into_iter().fold(error, Error::at_line)
        };
        self.red().map(error).collect()
    }
}

fn by_slot<S: Serializer>(chips: &[Chip], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(chips.iter().map(|chip| (chip.slot, chip)))
}

/// A path need not be UTF-8, and JSON must be.
pub(crate) fn as_text<S: Serializer>(path: &Path, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&path.to_string_lossy())
}

pub(crate) fn as_text_or_null<S: Serializer>(path: &Option<PathBuf>, out: S) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.to_string_lossy()).serialize(out)
}
