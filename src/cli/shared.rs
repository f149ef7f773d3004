//! The flags that several commands have.

use super::Console;
use super::export::{FormatArgs, TermArgs};
use super::optimize::OptimizeArgs;
use clap::ValueEnum;
use clap::builder::{PathBufValueParser, TypedValueParser};
use rigmap::motion::{ClipOptions, Selection};
use rigmap::{BindPose, Character, Names, Opener, Options, Scene, Slot};
use serde_json::json;
use std::path::{Path, PathBuf};

/// For every command that reads a model.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadArgs {
    /// A rig profile of your own; may be given more than once
    #[arg(long, value_name = "FILE")]
    profile: Vec<PathBuf>,
    /// Another folder to look in for textures and side files; may be given more than once
    #[arg(long, value_name = "DIR")]
    assets: Vec<PathBuf>,
}

impl ReadArgs {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.profiles, options.assets) = (self.profile.clone(), self.assets.clone());
        options
    }

    /// For a command that writes the file `output`, in whose folder an avatar may be.
    pub fn options_for(&self, output: &Path) -> Options {
        let mut options = self.options();
        options.output_folder = output.parent().map(Into::into);
        options
    }
}

/// For files whose meshes are neither written nor drawn.
pub fn untextured(options: &Options) -> Options {
    let mut options = options.clone();
    options.textures = false;
    options
}

/// For every command that writes or shows a character's meshes.
#[derive(clap::Args)]
#[command(next_help_heading = "Parts")]
pub struct PartArgs {
    /// Leave out this part, or the parts under this node; * stands for any text; may be given more than once
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Keep this part, even if it is excluded, hidden, a lower level of detail or a helper; may be given more than once
    #[arg(long, value_name = "PATTERN")]
    include: Vec<String>,
}

impl PartArgs {
    pub fn apply(&self, mut options: Options) -> Options {
        options.exclude.extend_from_slice(&self.exclude);
        options.include.extend_from_slice(&self.include);
        options
    }
}

/// For every command that writes or draws a character.
#[derive(clap::Args)]
#[command(next_help_heading = "Rigging")]
pub struct RiggingArgs {
    /// Give a humanoid mesh that has no skeleton joints and skin weights
    #[arg(long)]
    rig: bool,
    /// Move misplaced joints to where the mesh has them, with new weights near them
    #[arg(long)]
    repair: bool,
    /// Add finger bones to hands that have none
    #[arg(long)]
    fingers: bool,
    #[command(flatten)]
    face: FaceArgs,
}

impl RiggingArgs {
    pub fn apply(&self, mut options: Options) -> Options {
        options.rig |= self.rig;
        options.repair |= self.repair;
        options.fingers |= self.fingers;
        self.face.apply(options)
    }
}

/// For those commands, and for the others that show or build a character.
#[derive(clap::Args)]
#[command(next_help_heading = "Face")]
pub struct FaceArgs {
    /// Add a face that can blink, talk and show expressions
    #[arg(long)]
    pub face: bool,
    /// Make that face of your own picture, painted over that of `rigmap atlas`
    #[arg(long, value_name = "FILE.png")]
    pub atlas: Option<PathBuf>,
}

impl FaceArgs {
    pub fn apply(&self, mut options: Options) -> Options {
        options.face |= self.face;
        options.atlas = self.atlas.clone().or(options.atlas);
        options
    }
}

/// For the commands that write a character with its own clips.
#[derive(clap::Args)]
#[command(next_help_heading = "The character's own clips")]
pub struct OwnClipArgs {
    /// Keep only this clip; * stands for any text; may be given more than once
    #[arg(long, value_name = "PATTERN")]
    clip: Vec<String>,
    /// Leave this clip out; * stands for any text; may be given more than once
    #[arg(long, value_name = "PATTERN")]
    skip: Vec<String>,
}

impl OwnClipArgs {
    pub fn apply(&self, mut options: Options) -> Options {
        options.clips.extend_from_slice(&self.clip);
        options.skip.extend_from_slice(&self.skip);
        options
    }
}

/// For every command that writes a character.
#[derive(clap::Args)]
#[command(next_help_heading = "Writing")]
pub struct WriteArgs {
    /// Scale the body to this height
    #[arg(long, value_name = "METRES", value_parser = height)]
    height: Option<f64>,
    /// The most skin weights that a vertex keeps [default: 4]
    #[arg(long, value_enum, ignore_case = true)]
    influences: Option<Influences>,
    /// The pose that the mesh is stored in; t-pose suits Blender, and moves vertices near bent joints [default: source]
    #[arg(long, value_enum, ignore_case = true)]
    bind: Option<Bind>,
    /// Write the joints under other names
    #[arg(long, value_name = "mixamo|unity|unreal|vrm|blender|FILE")]
    names: Option<PathBuf>,
    #[command(flatten)]
    rigging: RiggingArgs,
    #[command(flatten)]
    parts: PartArgs,
    #[command(flatten)]
    optimize: OptimizeArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    terms: TermArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Influences {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
    All,
}

#[derive(Clone, Copy, ValueEnum)]
enum Bind {
    Source,
    TPose,
}

impl WriteArgs {
    /// Changes the options that were typed, and no others.
    pub fn apply(&self, mut options: Options) -> rigmap::Result<Options> {
        options.height = self.height.or(options.height);
        options.influences = match self.influences {
            Some(Influences::Four) => Some(4),
            Some(Influences::Eight) => Some(8),
            Some(Influences::All) => None,
            None => options.influences,
        };
        options.bind = match self.bind {
            Some(Bind::Source) => BindPose::Source,
            Some(Bind::TPose) => BindPose::TPose,
            None => options.bind,
        };
        options.names = self.names.as_ref().map(Names::open).transpose()?.unwrap_or(options.names);
        self.optimize.apply(&mut options.optimize);
        options.export = self.terms.apply(self.format.apply(options.export));
        Ok(self.parts.apply(self.rigging.apply(options)))
    }

    /// As [`Self::apply`], for a command that writes this one file.
    pub fn apply_for(&self, options: Options, output: &Path) -> rigmap::Result<Options> {
        let mut options = self.apply(options)?;
        options.export = options.export.for_file(output)?;
        Ok(options)
    }
}

pub fn height(text: &str) -> Result<f64, String> {
    let metres = text.trim_end_matches('m').trim().replace(',', ".").parse().ok();
    metres
        .filter(|metres| (0.01..=50.0).contains(metres))
        .ok_or_else(|| "give metres from 0.01 to 50, like 1.75".into())
}

pub fn slot(typed: &str) -> Result<Slot, String> {
    Slot::from_name(typed).ok_or_else(|| "this is no slot; `rigmap check` lists them".into())
}

pub const GLTF_ENDINGS: &[&str] = &[".glb", ".gltf"];

pub fn path_ending_in(endings: &'static [&str]) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| ending_in(&path, endings))
}

pub fn ending_in(path: &Path, endings: &[&str]) -> Result<PathBuf, String> {
    let name = path.to_string_lossy().to_lowercase();
    let fits = endings.iter().any(|ending| name.ends_with(ending));
    fits.then(|| path.into()).ok_or_else(|| format!("give a file name that ends in {}", endings.join(" or ")))
}

/// Says that a model was written, and what is in it.
pub fn summary(console: &mut Console, path: &Path, scene: &Scene, height: Option<f64>) {
    let plural = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let clips: Vec<_> = scene.clips().map(|(name, seconds)| json!({ "name": name, "seconds": seconds })).collect();
    let tall = height.map(|metres| format!("{metres:.2} m tall, ")).unwrap_or_default();
    let (triangles, count) = (plural(scene.triangles(), "triangle"), plural(clips.len(), "clip"));
    console.line(format!("wrote {}: {tall}{triangles}, {count}", path.display()));
    console.data(
        &json!({ "output": path.to_string_lossy(), "height": height, "triangles": scene.triangles(), "clips": clips }),
    );
}

/// Every clip of the files, as it is. Their warnings are printed.
pub fn open_all_clips(
    files: &[impl AsRef<Path>],
    opener: &Opener,
    console: &mut Console,
) -> rigmap::Result<Vec<Character>> {
    let mut all = Vec::new();
    for file in files.iter().map(AsRef::as_ref) {
        let opened = opener.gather(&[file], &Selection::default(), &ClipOptions::default())?;
        console.warn_in(file, opened.iter().flat_map(Character::warnings));
        all.extend(opened);
    }
    Ok(all)
}
