//! `rigmap pack`

use super::console::{Cell, cell};
use super::retarget::clips::{SkeletonArgs, table};
use super::{Console, Outcome, optimize};
use rigmap::export::{ExportOptions, Format};
use rigmap::motion::{self, PackOptions, PackedClip};
use rigmap::{Error, ErrorKind};
use serde_json::json;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  rigmap pack idle.fbx walk.glb run.bvh --in-place -o moves.glb  Clips from any rigs, for all characters
  rigmap pack moves.yaml -o moves.glb                            With options and events for each clip
  rigmap pack moves.yaml --web -o moves.glb                      Compressed, for a web page
  rigmap pack moves.yaml --for godot -o moves.glb                As an animation library, with loops and events
  rigmap pack dance.fbx --vrma -o dance.vrma                     A VRM animation";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files that hold clips: models, their avatars, pose files or manifests
    #[arg(required = true, value_name = "CLIPS")]
    files: Vec<PathBuf>,
    /// The .glb, .gltf or .fbx file to write; with --vrma, a folder or one .vrma file will do too
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// How far dropping keys may turn any joint [default: 0.5]
    #[arg(long, value_name = "DEGREES")]
    tolerance: Option<f64>,
    /// Compress the pack; the engine needs a meshopt decoder
    #[arg(long)]
    meshopt: bool,
    /// --meshopt and --tolerance 0.9
    #[arg(long)]
    web: bool,
    /// Write each clip as a VRM animation: into the folder OUT, or beside the pack
    #[arg(long)]
    vrma: bool,
    #[command(flatten)]
    skeleton: SkeletonArgs,
}

pub fn run(args: Args, console: &mut Console) -> rigmap::Result<Outcome> {
    let SkeletonArgs { clips, read, .. } = &args.skeleton;
    let export = args.skeleton.export();
    let refuse = |cause: &str, next: &str| Err(Error::new(ErrorKind::Usage, cause).next(next).in_file(&args.output));
    let pack_file = match Format::of_file(&args.output) {
        Some(format) if format != Format::Vrm => Some(args.output.as_path()),
        None if args.vrma && export == ExportOptions::default() => None,
        None if args.vrma => return refuse("a VRM animation has one form", "leave out --format and --for"),
        _ => {
            return refuse(
                "a pack is a glTF or FBX file",
                "give a name that ends in .glb, .gltf or .fbx, or add --vrma",
            );
        }
    };
    let mut options = if args.web { PackOptions::web() } else { PackOptions::default() };
    options.tolerance = args.tolerance.unwrap_or(options.tolerance);
    options.meshopt |= args.meshopt;
    if options.meshopt && pack_file.is_none() {
        return refuse(
            "a VRM animation cannot be compressed",
            "leave out --web and --meshopt; --tolerance makes it smaller",
        );
    }
    options.names = args.skeleton.names()?;
    let mut reading = read.options_for(&args.output);
    if pack_file.is_none() && !args.output.extension().is_some_and(|it| it.eq_ignore_ascii_case("vrma")) {
        reading.output_folder = Some(args.output.clone());
    }
    let sources = clips.open(&args.files, &reading, console)?;
    let pack = motion::pack(&sources, &options)?;
    console.warn(&pack.warnings);
    console.warn(pack_file.map(|file| pack.character.export(file, &export)).transpose()?.iter().flatten());
    let mut animations = Vec::new();
    if args.vrma {
        let warnings;
        (animations, warnings) = pack.write_vrma(pack_file.and_then(Path::parent).unwrap_or(&args.output))?;
        console.warn(&warnings);
    }

    table(console, &["clip", "seconds", "channels", "keys", "error"], pack.clips.iter().map(row));
    optimize::show(console, pack.optimized.as_ref());
    let bytes = pack_file.and_then(|file| file.metadata().ok()).map(|facts| facts.len());
    if let Some(bytes) = bytes {
        console.line(format!("wrote {}: {} KB", args.output.display(), bytes.div_ceil(1000)));
    }
    animations.iter().for_each(|file| console.wrote(file));
    let animations: Vec<_> = animations.iter().map(|file| file.to_string_lossy()).collect();
    let output = pack_file.map(Path::to_string_lossy);
    console.data(&json!({ "output": output, "bytes": bytes, "vrma": animations, "clips": pack.clips }));
    Ok(Outcome::Done)
}

fn row(clip: &PackedClip) -> Vec<Cell> {
    let (seconds, error) = (format!("{:.2}", clip.seconds), format!("{:.2}°", clip.error));
    vec![cell(&clip.name), cell(seconds), cell(clip.channels), cell(clip.keys), cell(error)]
}
