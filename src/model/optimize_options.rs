//! What is asked of an output that is to be small or plain, and what that cost.

use crate::{Error, Result, Warning};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// How an output is made small or plain. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OptimizeOptions {
    /// The most triangles in all parts together.
    pub triangles: Option<usize>,
    /// The most texels along a texture's longer side.
    pub texture_size: Option<u32>,
    /// The format of every texture. By default each keeps its own.
    pub textures: Option<TextureFormat>,
    /// Quantises meshes and clips, and compresses them with `EXT_meshopt_compression`.
    pub meshopt: bool,
    /// How far dropping keys may turn a joint in the world, in degrees from 0 to 10. By default no key is dropped.
    pub tolerance: Option<f64>,
    /// Makes every material an ordinary lit surface.
    pub matte: bool,
    /// Turns `meshopt` on. What is not set becomes WebP, 1,024 texels and a tolerance of 0.1°.
    pub web: bool,
}

/// A format that textures are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TextureFormat {
    /// With no loss.
    Png,
    /// A texture that has alpha is a PNG all the same.
    Jpeg,
    /// Lossy, with exact alpha. It needs `EXT_texture_webp`.
    Webp,
}

/// What making an output small has saved and cost.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OptimizeReport {
    /// Its length as a `.glb` without these options.
    pub bytes_before: usize,
    /// Its length as a `.glb` with them.
    pub bytes_after: usize,
    /// How many triangles it had.
    pub triangles_before: usize,
    /// How many it has.
    pub triangles_after: usize,
    /// The furthest that its surface or a joint has moved, among some points in some poses of its clips.
    pub millimetres: f64,
    /// What could not be done, or was left out.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
}

impl OptimizeOptions {
    pub(crate) const TOLERANCES: RangeInclusive<f64> = 0.0..=10.0;

    pub(crate) fn check(&self) -> Result<()> {
        if self.triangles == Some(0) {
            return Err(Error::usage("a budget of 0 triangles leaves nothing").next("give a number like 4000"));
        } else if self.texture_size == Some(0) {
            return Err(Error::usage("a texture cannot be 0 texels wide").next("give a size like 1024"));
        }
        match self.tolerance.filter(|degrees| !Self::TOLERANCES.contains(degrees)) {
            Some(degrees) => {
                Err(Error::usage(format!("a tolerance of {degrees} is out of range")).next("give degrees from 0 to 10"))
            }
            None => Ok(()),
        }
    }

    /// With what `web` stands for.
    pub(crate) fn resolved(&self) -> Self {
        Self {
            texture_size: self.texture_size.or(self.web.then_some(1024)),
            textures: self.textures.or(self.web.then_some(TextureFormat::Webp)),
            meshopt: self.meshopt || self.web,
            tolerance: self.tolerance.or(self.web.then_some(0.1)),
            ..self.clone()
        }
    }
}
