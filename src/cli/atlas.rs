//! `rigmap atlas`

use super::{Console, Outcome};
use rigmap::author::write_face_atlas;
use serde_json::json;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  rigmap atlas -o faces.png               The eyes, brows and mouths, to paint over
  rigmap auto hero.fbx --atlas faces.png  A face made of your picture";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The picture to write; one that is there is never replaced
    #[arg(short, long, value_name = "OUT.png", value_parser = super::shared::path_ending_in(&[".png"]))]
    output: PathBuf,
}

pub fn run(args: Args, console: &mut Console) -> rigmap::Result<Outcome> {
    write_face_atlas(&args.output)?;
    console.wrote(&args.output);
    console.data(&json!({ "output": args.output.to_string_lossy() }));
    Ok(Outcome::Done)
}
