//! `rigmap grip`

use super::console::cell;
use super::shared::{OwnClipArgs, ReadArgs, WriteArgs};
use super::{Console, Outcome, optimize};
use rigmap::Character;
use rigmap::author::Grips;
use serde_json::json;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  rigmap grip hero.glb --grips grips.yaml -o armed.glb            The hero with its props, in every clip
  rigmap grip hero.glb --grips grips.yaml -o ready.glb --sockets  Empty sockets, for the game to fill";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The character: a model or its avatar
    character: PathBuf,
    /// A YAML file of props and how each is held
    #[arg(long, value_name = "FILE")]
    grips: PathBuf,
    /// The .glb, .gltf, .fbx or .vrm file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write an empty socket in place of each prop
    #[arg(long)]
    sockets: bool,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    write: WriteArgs,
    #[command(flatten)]
    own_clips: OwnClipArgs,
}

pub fn run(args: Args, console: &mut Console) -> rigmap::Result<Outcome> {
    let options = args.own_clips.apply(args.write.apply_for(args.read.options_for(&args.output), &args.output)?);
    let grips = Grips::open(&args.grips, &options)?;
    console.warn(grips.warnings());
    let character = Character::open(&args.character, &options)?;
    let mut character = if args.sockets { grips.sockets(character) } else { grips.mount(character) };
    console.warn(character.warnings());
    let optimized = character.optimize(&options.optimize)?;
    console.warn(&character.export(&args.output, &options.export)?);
    console.table(&grips.mounts().map(|(name, mount)| vec![cell(name), cell(mount)]).collect::<Vec<_>>());
    optimize::show(console, optimized.as_ref());
    console.wrote(&args.output);
    let props: Vec<_> = grips.mounts().map(|(name, mount)| json!({ "name": name, "mount": mount })).collect();
    console.data(&json!({ "output": args.output.to_string_lossy(), "props": props }));
    Ok(Outcome::Done)
}
