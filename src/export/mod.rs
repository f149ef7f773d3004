//! Writing FBX and VRM, and making the choices that one program's default import needs.
//!
//! ```
//! use rigmap::export::{Engine, ExportOptions};
//! use rigmap::{Character, Options};
//!
//! let knight = Character::open("examples/characters/knight.glb", &Options::default())?;
//! let mut options = ExportOptions::default();
//! options.engine = Some(Engine::Unity);
//! let (bytes, _warnings) = knight.to_bytes(&options)?;
//! assert!(bytes.starts_with(b"Kaydara FBX Binary"));
//! # Ok::<(), rigmap::Error>(())
//! ```
//!
//! [`Character::export`] writes a file, with what belongs beside it.

mod bevy;
mod blender;
pub(crate) mod godot;
mod images;
#[cfg(test)]
mod tests;
mod unreal;
mod vrm;

pub use crate::model::export_options::{Engine, ExportOptions, Format, Permission};

use crate::avatar::BoneMap;
use crate::formats::Encoder;
use crate::optimize::OptimizeOptions;
use crate::scene::Scene;
use crate::{Character, Error, Names, Result, Warning, rig};
use std::borrow::Cow;
use std::io::{self, Write};

impl Character {
    /// The bytes of its file, and what that has no place for. Godot's import settings are not among them.
    pub fn to_bytes(&self, options: &ExportOptions) -> Result<(Vec<u8>, Vec<Warning>)> {
        let (mut bytes, mut warnings) = (Vec::new(), Vec::new());
        let scene = self.scene_for(options, &mut warnings)?;
        Encoded::new(&scene, options, &mut warnings)?.write(&mut bytes).map_err(crate::formats::too_large)?;
        Ok((bytes, warnings))
    }

    /// Its scene as it is written.
    pub(crate) fn scene_for(&self, options: &ExportOptions, warnings: &mut Vec<Warning>) -> Result<Cow<'_, Scene>> {
        let names = match options.engine {
            Some(engine @ (Engine::Unity | Engine::Unreal)) if self.names == Names::default() => {
                &Names::built_in(engine.word())?
            }
            _ => &self.names,
        };
        let mut scene = names.apply(&self.scene, &self.joints);
        match options.engine {
            Some(Engine::Blender) => warnings.extend(rig::bind_at_rest(scene.to_mut())),
            Some(Engine::Godot) => godot::mark_loops(self, scene.to_mut()),
            Some(Engine::Unreal) => unreal::rename(scene.to_mut(), &self.joints, warnings),
            _ => {}
        }
        let mut scene = adapt(scene, options, warnings)?;
        if options.resolved_format() == Format::Vrm {
            vrm::add_extensions(self, scene.to_mut(), options, warnings)?;
        }
        Ok(scene)
    }
}

impl Scene {
    /// As [`Character::scene_for`], for a scene that has kept its own skeleton.
    pub(crate) fn scene_for(&self, options: &ExportOptions, warnings: &mut Vec<Warning>) -> Result<Cow<'_, Self>> {
        if options.resolved_format() == Format::Vrm {
            return Err(Error::usage("a VRM needs the shared skeleton's T-pose").next("leave out --keep-skeleton"));
        }
        let mut scene = Cow::Borrowed(self);
        if options.engine == Some(Engine::Unreal) {
            unreal::rename(scene.to_mut(), &BoneMap::default(), warnings);
        }
        adapt(scene, options, warnings)
    }
}

/// The changes that need no slots.
fn adapt<'a>(
    mut scene: Cow<'a, Scene>,
    options: &ExportOptions,
    warnings: &mut Vec<Warning>,
) -> Result<Cow<'a, Scene>> {
    options.check()?;
    if !options.is_plain_gltf() {
        options
            .check_with(&OptimizeOptions { meshopt: scene.encoding.is_compressed(), ..OptimizeOptions::default() })?;
        images::convert(&mut scene.to_mut().materials, options, warnings);
    }
    match (options.engine, options.resolved_format()) {
        (Some(Engine::Bevy), _) => bevy::adapt(scene.to_mut(), warnings),
        (Some(Engine::Godot), _) => godot::give_morphs_uvs(scene.to_mut()),
        (engine, Format::Fbx) if engine != Some(Engine::Unreal) => blender::free_the_hips(scene.to_mut()),
        _ => {}
    }
    Ok(scene)
}

/// A scene that is checked, so that only writing it can still fail.
pub(crate) enum Encoded<'a> {
    Glb(Encoder<'a>),
    Gltf(Encoder<'a>),
    #[cfg(feature = "fbx")]
    Fbx(Vec<u8>),
}

impl<'a> Encoded<'a> {
    #[cfg_attr(
        not(feature = "fbx"),
        expect(unused_variables, clippy::ptr_arg, reason = "only FBX loses anything here")
    )]
    pub fn new(scene: &'a Scene, options: &ExportOptions, warnings: &mut Vec<Warning>) -> Result<Self> {
        match options.resolved_format() {
            Format::Glb | Format::Vrm => Encoder::new(scene).map(Self::Glb),
            Format::Gltf => Encoder::new(scene).map(Self::Gltf),
            #[cfg(feature = "fbx")]
            Format::Fbx => {
                use crate::formats::{Conventions, to_fbx};
                let is_unreal = options.engine == Some(Engine::Unreal);
                to_fbx(scene, if is_unreal { Conventions::Unreal } else { Conventions::Usual }, warnings).map(Self::Fbx)
            }
            #[cfg(not(feature = "fbx"))]
            Format::Fbx => Err(Error::needs_feature("writing FBX", "fbx")),
        }
    }

    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Glb(encoder) => encoder.write_glb(out),
            Self::Gltf(encoder) => encoder.write_gltf(out),
            #[cfg(feature = "fbx")]
            Self::Fbx(bytes) => out.write_all(&bytes),
        }
    }
}
