//! Making an output small or plain: fewer triangles, smaller textures, fewer keys and compression.
//!
//! ```
//! use rigmap::optimize::OptimizeOptions;
//! use rigmap::{Character, Options};
//!
//! let mut knight = Character::open("examples/characters/knight.glb", &Options::default())?;
//! let mut options = OptimizeOptions::default();
//! (options.triangles, options.meshopt) = (Some(1500), true);
//! let report = knight.optimize(&options)?.unwrap();
//! assert!(knight.scene().triangles() <= 1500 && knight.to_glb()?.len() == report.bytes_after);
//! # Ok::<(), rigmap::Error>(())
//! ```

mod classes;
mod matte;
mod quantize;
mod reorder;
mod simplify;
#[cfg(test)]
mod tests;
#[cfg(feature = "textures")]
mod textures;
mod unread;

pub use crate::model::optimize_options::{OptimizeOptions, OptimizeReport, TextureFormat};
#[cfg(feature = "textures")]
pub(crate) use textures::make_png;

use crate::author::around_patches;
use crate::avatar::{BoneMap, Slot};
use crate::motion::{Reducer, meshopt_for};
use crate::scene::{Probe, Scene, rounded};
use crate::{Character, Result, Warning};
use rayon::prelude::*;

impl Character {
    /// Makes it small or plain, as the last step before it is written. `None` if the options ask for nothing.
    pub fn optimize(&mut self, options: &OptimizeOptions) -> Result<Option<OptimizeReport>> {
        let Self { scene, joints, names, .. } = self;
        optimize(scene, joints, options, |scene| names.apply(scene, joints).glb_length())
    }
}

impl Scene {
    /// As [`Character::optimize`], for what [`crate::Model::keep_skeleton`] gives.
    pub fn optimize(&mut self, options: &OptimizeOptions) -> Result<Option<OptimizeReport>> {
        let mut joints = BoneMap::default();
        for (slot, bone) in self.header.humanoid.iter().filter_map(|(name, bone)| Some((Slot::from_name(name)?, bone)))
        {
            joints[slot] = Some(*bone);
        }
        optimize(self, &joints, options, Self::glb_length)
    }
}

fn optimize(
    scene: &mut Scene,
    joints: &BoneMap,
    options: &OptimizeOptions,
    length: impl Fn(&Scene) -> Result<usize>,
) -> Result<Option<OptimizeReport>> {
    options.check()?;
    if *options == OptimizeOptions::default() {
        return Ok(None);
    }
    let options = &options.resolved();
    let has_texture_options = options.textures.is_some() || options.texture_size.is_some();
    #[cfg(not(feature = "textures"))]
    if has_texture_options {
        return Err(crate::Error::needs_feature("changing textures", "textures"));
    }
    let (bytes_before, triangles_before, mut warnings) = (length(scene)?, scene.triangles(), Vec::<Warning>::new());
    if options.web {
        warnings.extend(unread::remove(scene));
    }
    if options.matte {
        matte::apply(scene);
    }
    let mut millimetres = options.triangles.filter(|&budget| triangles_before > budget).map_or(0.0, |budget| {
        around_patches(scene, joints, |scene, kept| simplify::apply(scene, joints, (budget, kept), &mut warnings))
    });
    #[cfg(feature = "textures")]
    if has_texture_options {
        textures::apply(&mut scene.materials, options, &mut warnings);
        // A glow may have turned out to have the colour's pixels.
        if options.matte {
            matte::apply(scene);
        }
    }
    if options.meshopt || options.tolerance.is_some() {
        millimetres += round_and_reduce(scene, joints, options);
    }
    if options.meshopt {
        reorder::apply(scene);
    }
    let (bytes_after, triangles_after, millimetres) = (length(scene)?, scene.triangles(), rounded(millimetres, 1));
    Ok(Some(OptimizeReport { bytes_before, bytes_after, triangles_before, triangles_after, millimetres, warnings }))
}

/// Returns what it cost, in millimetres.
fn round_and_reduce(scene: &mut Scene, joints: &BoneMap, options: &OptimizeOptions) -> f64 {
    let probe = Probe::new(scene, |_, _| 1.0, false, Probe::MANY_POSES);
    if options.meshopt {
        scene.encoding = meshopt_for(options.tolerance);
        quantize::apply(scene);
    }
    let reducer = Reducer::new(scene, joints, options.tolerance);
    scene.clips = scene.clips.par_iter().map(|clip| reducer.reduced(clip).0).collect();
    probe.cost_mm(scene)
}
