//! How a model is read and converted.

use super::export_options::ExportOptions;
use super::optimize_options::OptimizeOptions;
use crate::{BindPose, Names};
use std::path::PathBuf;

/// How a model is read, mapped and converted.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// The user's own rig profiles, which come before the built-in ones.
    pub profiles: Vec<PathBuf>,
    /// More folders to look in for textures and other side files.
    pub assets: Vec<PathBuf>,
    /// An avatar to apply, whatever its `source` is. By default the model's own is looked for.
    pub avatar: Option<PathBuf>,
    /// The output folder, where the model's avatar is looked for before it is looked for beside the model.
    pub output_folder: Option<PathBuf>,
    /// Ignores the model's avatar and guesses again. [`crate::auto`] then replaces the file.
    pub remap: bool,
    /// Gives a humanoid mesh that has no skeleton the 21 slots and skin weights. A rigged model stays as it is.
    pub rig: bool,
    /// Moves the joints that a [`crate::WarningKind::FaultyRig`] names to where the mesh has them, with new weights near
    /// them. A sound rig stays as it is.
    pub repair: bool,
    /// Adds finger bones to a hand that has none, if it is modelled open, with a thumb that stands apart.
    pub fingers: bool,
    /// Adds a face that can blink, talk and show expressions, unless the avatar says `face: false`.
    #[serde(default)]
    pub face: bool,
    /// A picture of your own for that face, laid out as [`crate::author::write_face_atlas`]'s is. It implies `face`.
    pub atlas: Option<PathBuf>,
    /// The height to scale the body to, in metres. It overrides the avatar's `scale` and `height`.
    pub height: Option<f64>,
    /// The most weights that a vertex keeps; `None` keeps all. The default is 4, which three.js and Bevy read.
    pub influences: Option<usize>,
    /// The pose in which the mesh is stored.
    pub bind: BindPose,
    /// What the joints are called in a written file.
    pub names: Names,
    /// Whether textures are read, as they are by default. Turn it off for a model whose mesh is neither written nor
    /// drawn: a missing texture still gets its warning, but none is decoded or kept.
    pub textures: bool,
    /// Patterns for parts to leave out, beside the avatar's. A pattern is the name of a part or of a node above parts,
    /// or failing that a name in any case in which `*` stands for any text. One that matches nothing gets a warning.
    pub exclude: Vec<String>,
    /// Patterns for parts to keep that would be left out: by `exclude`, or as hidden parts, lower levels of detail or
    /// helpers.
    pub include: Vec<String>,
    /// Patterns for the model's own clips to keep, by the names that the output gives them; none keeps all. One that
    /// matches no clip is an error, and in a batch a warning.
    pub clips: Vec<String>,
    /// Patterns for its own clips to leave out. `*` leaves out all, even if it has none.
    pub skip: Vec<String>,
    /// How [`crate::auto`] and a batch make their outputs small. Any other caller gives it to
    /// [`crate::Character::optimize`].
    pub optimize: OptimizeOptions,
    /// The format that [`crate::auto`] and a batch write, and the program that it is for. Any other caller gives it to
    /// [`crate::Character::export`].
    pub export: ExportOptions,
    /// The patterns are for many models, and this one need not have every clip.
    pub(crate) is_for_a_set: bool,
}

impl Options {
    pub(crate) fn asks_for_a_face(&self) -> bool {
        self.face || self.atlas.is_some()
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            profiles: Vec::new(),
            assets: Vec::new(),
            avatar: None,
            output_folder: None,
            remap: false,
            rig: false,
            repair: false,
            fingers: false,
            face: false,
            atlas: None,
            height: None,
            influences: Some(4),
            bind: BindPose::default(),
            names: Names::default(),
            textures: true,
            exclude: Vec::new(),
            include: Vec::new(),
            clips: Vec::new(),
            skip: Vec::new(),
            optimize: OptimizeOptions::default(),
            export: ExportOptions::default(),
            is_for_a_set: false,
        }
    }
}
