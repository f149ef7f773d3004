//! `rigmap pack`

use super::console::{Cell, cell};
use super::retarget::clips::{SkeletonArgs, table};
use super::shared::{GLTF_ENDINGS, ending_in};
use super::{Console, Outcome, optimize};
use rigmap::motion::{self, PackOptions, PackedClip};
use rigmap::{Error, ErrorKind};
use serde_json::json;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  rigmap pack idle.fbx walk.glb run.bvh --in-place -o moves.glb  Clips from any rigs, for all characters
  rigmap pack moves.yaml -o moves.glb                            With options and events for each clip
  rigmap pack moves.yaml --web -o moves.glb                      Compressed, for a web page
  rigmap pack dance.fbx --vrma -o dance.vrma                     A VRM animation";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files that hold clips: models, their avatars, pose files or manifests
    #[arg(required = true, value_name = "CLIPS")]
    files: Vec<PathBuf>,
    /// The .glb or .gltf file to write; with --vrma, a folder or one .vrma file will do too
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
    let pack_file = match ending_in(&args.output, GLTF_ENDINGS) {
        Ok(_) => Some(args.output.as_path()),
        Err(_) if args.vrma => None,
        Err(next) => {
            let error = Error::new(ErrorKind::Usage, "a pack is a glTF file").next(next + ", or add --vrma");
            return Err(error.in_file(&args.output));
        }
    };
    let mut options = if args.web { PackOptions::web() } else { PackOptions::default() };
    options.tolerance = args.tolerance.unwrap_or(options.tolerance);
    options.meshopt |= args.meshopt;
    if options.meshopt && pack_file.is_none() {
        let error = Error::new(ErrorKind::Usage, "a VRM animation cannot be compressed");
        return Err(error.next("leave out --web and --meshopt; --tolerance makes it smaller").in_file(&args.output));
    }
    options.names = args.skeleton.names()?;
    let mut reading = read.options_for(&args.output);
    if pack_file.is_none() && !args.output.extension().is_some_and(|it| it.eq_ignore_ascii_case("vrma")) {
        reading.output_folder = Some(args.output.clone());
    }
    let sources = clips.open(&args.files, &reading, console)?;
    let pack = motion::pack(&sources, &options)?;
    console.warn(&pack.warnings);
    pack_file.map(|file| pack.write(file)).transpose()?;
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
