//! A file with its avatar: from a path to a [`Character`].

mod auto;
pub(crate) mod lookup;
mod options;
pub(crate) mod report;

pub use auto::{Auto, auto};
pub use options::Options;
pub use report::Report;

use crate::avatar::{Avatar, BoneMap, Chip, Guess, PerSlot};
use crate::scene::{Bind, Scene};
use crate::{Character, Error, Result, Warning};
use std::path::{Path, PathBuf};

/// A model file as it was read, with its bones mapped to slots by its avatar, or else by a guess.
///
/// A clone shares its meshes and images.
#[derive(Clone, Debug)]
pub struct Model {
    /// In the file's own units and axes, with every take under the file's own name for it.
    pub(crate) scene: Scene,
    pub(crate) bind: Bind,
    /// The bone of each slot that names exactly one, red slots too.
    pub(crate) map: BoneMap,
    /// For each node, whether the rig's profile calls it a control.
    pub(crate) controls: Vec<bool>,
    pub(crate) avatar: Avatar,
    pub(crate) report: Report,
    /// The model, and every place where a side file or its reference was found or looked for.
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) options: Options,
}

impl Model {
    /// Reads a model, or the model of an avatar file. A red slot is no error here: see [`Self::report`].
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        todo!()
    }

    /// Each slot's chip, and the warnings so far.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The size and axes that a conversion gives it: from the body, or for what is no humanoid as the file declares.
    pub(crate) fn placement(&self) -> Placement {
        todo!()
    }

    /// Rebuilds it on the shared skeleton. It fails with [`crate::ErrorKind::Rig`] if the report needs a person.
    pub fn convert(self) -> Result<Character> {
        todo!()
    }

    /// Fixes size and axes only, and names the clips. Every node keeps its name and its index.
    pub fn keep_skeleton(self) -> Result<(Scene, Vec<Warning>)> {
        todo!()
    }
}

/// How the file's world becomes metres, +Y up and +Z forward.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub found: crate::avatar::Found,
    pub world_from_file: glam::DAffine3,
    /// Of kinds `Size` and `Axes`: what was wrong, in plain words.
    pub warnings: Vec<Warning>,
}

impl Character {
    /// [`Model::open`], then [`Model::convert`].
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Model::open(path, options)?.convert()
    }
}
