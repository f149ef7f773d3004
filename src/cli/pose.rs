//! `rigmap pose`

use super::console::cell;
use super::shared::{GLTF_ENDINGS, path_ending_in};
use super::{Console, Outcome};
use rigmap::author::open_poses;
use serde_json::json;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  rigmap pose poses.yaml -o poses.glb                   One file that plays on every character
  rigmap retarget poses.yaml --to hero.fbx -o hero.glb  A pose file is accepted wherever a clip is";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A YAML file of poses and clips
    #[arg(value_name = "POSES")]
    file: PathBuf,
    /// The .glb or .gltf to write
    #[arg(short, long, value_name = "OUT", value_parser = path_ending_in(GLTF_ENDINGS))]
    output: PathBuf,
}

pub fn run(args: Args, console: &mut Console) -> rigmap::Result<Outcome> {
    let Args { file, output } = args;
    let baked = open_poses(file)?;
    console.warn(baked.warnings());
    baked.write(&output)?;
    let clips = || baked.scene().clips();
    console
        .table(&clips().map(|(name, seconds)| vec![cell(name), cell(format!("{seconds:.2} s"))]).collect::<Vec<_>>());
    console.wrote(&output);
    let clips: Vec<_> = clips().map(|(name, duration)| json!({ "name": name, "duration": duration })).collect();
    console.data(&json!({ "output": output.to_string_lossy(), "clips": clips }));
    Ok(Outcome::Done)
}
