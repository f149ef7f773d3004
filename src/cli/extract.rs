//! `rigmap extract`

use super::console::{Cell, cell};
use super::retarget::clips::{SkeletonArgs, table};
use super::shared::untextured;
use super::{Console, Outcome};
use rigmap::Opener;
use rigmap::motion::{self, ExtractOptions, ExtractedClip, Taken};
use serde_json::json;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  rigmap extract hero.fbx                             Writes Idle.glb, Walk.glb and so on beside it
  rigmap extract hero.fbx -o clips --prefix hero_     Writes clips/hero_Idle.glb and so on
  rigmap extract horse.fbx --keep-skeleton --unique   On its own bones, with a number where a name is taken";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files that hold clips: models, their avatars, pose files or manifests
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder to write in; by default the first file's
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Start each file's name with this
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    prefix: String,
    /// Replace files that exist
    #[arg(long)]
    overwrite: bool,
    /// Number a new file whose name is taken
    #[arg(long, conflicts_with = "overwrite")]
    unique: bool,
    /// Keep the source's bones: for animals, props and existing game code
    #[arg(long, conflicts_with = "names")]
    keep_skeleton: bool,
    #[command(flatten)]
    skeleton: SkeletonArgs,
}

pub fn run(args: Args, console: &mut Console) -> rigmap::Result<Outcome> {
    let SkeletonArgs { clips, read, .. } = &args.skeleton;
    let folder = args.output.as_deref().or(args.files[0].parent()).unwrap_or(Path::new(""));
    let mut reading = untextured(&read.options());
    reading.output_folder = Some(folder.into());
    reading.names = args.skeleton.names()?;
    let mut options = ExtractOptions::default();
    options.prefix.clone_from(&args.prefix);
    options.export = args.skeleton.export();
    options.taken = match (args.overwrite, args.unique) {
        (true, _) => Taken::Overwrite,
        (_, true) => Taken::Unique,
        _ => Taken::Refuse,
    };
    let done = if args.keep_skeleton {
        let opener = Opener::new(&reading);
        let models = args.files.iter().map(|file| opener.model(file)).collect::<Result<_, _>>()?;
        motion::extract_own(models, &clips.selection(), &clips.edits(), folder, &options)?
    } else {
        motion::extract(&clips.open(&args.files, &reading, console)?, folder, &options)?
    };
    console.warn(&done.warnings);
    table(console, &["clip", "seconds", "channels", "written to"], done.clips.iter().map(row));
    let entry = |clip: &ExtractedClip| {
        let output = clip.output.to_string_lossy();
        json!({ "name": clip.name, "seconds": clip.seconds, "channels": clip.channels, "output": output })
    };
    console.data(&json!({ "clips": done.clips.iter().map(entry).collect::<Vec<_>>() }));
    Ok(Outcome::Done)
}

fn row(clip: &ExtractedClip) -> Vec<Cell> {
    vec![cell(&clip.name), cell(format!("{:.2}", clip.seconds)), cell(clip.channels), cell(clip.output.display())]
}
