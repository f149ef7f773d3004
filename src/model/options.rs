//! How a model is read and converted.

use crate::{BindPose, Names};
use std::path::PathBuf;

/// How a model is read, mapped and converted.
#[derive(Clone, Debug)]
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
}

impl Default for Options {
    fn default() -> Self {
        Self {
            profiles: Vec::new(),
            assets: Vec::new(),
            avatar: None,
            output_folder: None,
            remap: false,
            height: None,
            influences: Some(4),
            bind: BindPose::default(),
            names: Names::default(),
            textures: true,
        }
    }
}
