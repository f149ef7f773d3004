//! `rigmap player`

use super::{Console, Outcome};
use rigmap::view::write_player;
use serde_json::json;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  rigmap player -o game/src/rigmap              Then: import { Character } from './rigmap/player.js'
  rigmap player -o game/src/rigmap --overwrite  After an upgrade of rigmap";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder to write in
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Replace files that are there and differ
    #[arg(long)]
    overwrite: bool,
}

pub fn run(args: Args, console: &mut Console) -> rigmap::Result<Outcome> {
    let files = write_player(&args.output, args.overwrite)?;
    files.iter().for_each(|file| console.wrote(file));
    console.data(&json!({ "files": files.iter().map(|file| file.to_string_lossy()).collect::<Vec<_>>() }));
    Ok(Outcome::Done)
}
