//! `rigmap addon`

use super::shared::path_ending_in;
use super::{Console, Outcome};
use serde_json::json;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  rigmap addon -o rigmap.zip  Then, in Blender 4.2 or later: Preferences > Get Extensions > Install from Disk";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The .zip to write
    #[arg(short, long, value_name = "OUT", default_value = "rigmap.zip", value_parser = path_ending_in(&[".zip"]))]
    output: PathBuf,
}

pub fn run(args: Args, console: &mut Console) -> rigmap::Result<Outcome> {
    // Blender started from an icon does not have the shell's PATH.
    let program = std::env::current_exe().unwrap_or_else(|_| "rigmap".into());
    rigmap::view::write_blender_addon(&args.output, &program)?;
    console.wrote(&args.output);
    console.data(&json!({ "output": args.output.to_string_lossy() }));
    Ok(Outcome::Done)
}
