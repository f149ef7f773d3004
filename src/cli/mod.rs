//! The command line: one file a command, which parses, calls the library and prints.

mod addon;
mod analyze;
mod assign;
mod atlas;
mod auto;
mod batch;
mod check;
mod chips;
mod completions;
mod console;
mod convert;
mod edit;
mod export;
mod extract;
mod figure;
mod grip;
mod inspect;
mod optimize;
mod pack;
mod player;
mod pose;
mod preview;
mod retarget;
mod shared;
mod sheet;

use clap::{Parser, Subcommand};
use console::Console;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  rigmap auto hero.fbx                                  Writes hero.avatar.yaml and hero.rig.glb
  rigmap edit hero.fbx                                  Fixes red slots in the browser
  rigmap retarget walk.fbx --to hero.fbx -o walker.glb  Plays a clip on the hero

Exit codes: 0 done, 1 the rig needs a person, 2 wrong usage or a file that cannot be read or written.";

/// Puts rigged characters from any source on one shared humanoid skeleton, as glTF, FBX or VRM
#[derive(Parser)]
#[command(name = "rigmap", version, after_help = EXAMPLES, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object on standard output
    #[arg(long, global = true, display_order = 900)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Map a character's bones and put it on the shared skeleton
    Auto(auto::Args),
    /// Show the 21 slots of an avatar, and why each has its bone
    Check(check::Args),
    /// Fix an avatar in the browser, by pointing at the body
    Edit(edit::Args),
    /// Put bones in the slots of an avatar
    Assign(assign::Args),
    /// Write one model as .glb, .gltf, .fbx or .vrm
    Convert(convert::Args),
    /// Show a file's bones, parts and clips, and what is wrong with its export
    Inspect(inspect::Args),
    /// Run auto on a whole set of models, with a report
    Batch(batch::Args),
    /// Bake clips onto a character
    Retarget(retarget::Args),
    /// Write one small file of clips for all characters
    Pack(pack::Args),
    /// Write the files that play a pack in three.js
    Player(player::Args),
    /// Write the Blender add-on
    Addon(addon::Args),
    /// Write one animation-only file for each clip
    Extract(extract::Args),
    /// Measure each clip's ground speed, footsteps, loop, jump and slide
    Analyze(analyze::Args),
    /// Draw a contact sheet as a PNG
    Sheet(sheet::Args),
    /// Write an audition page that plays every clip on every character
    Preview(preview::Args),
    /// Build placeholder people from their proportions
    Figure(figure::Args),
    /// Write the picture of eyes, brows and mouths, to paint over
    Atlas(atlas::Args),
    /// Bake clips that are written as poses
    Pose(pose::Args),
    /// Mount props on a character
    Grip(grip::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

/// How a command ended, if it did not fail.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Done,
    NeedsPerson,
}

pub fn run() -> ExitCode {
    let Cli { command, json } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        Err(help) => {
            let mut console = Console::new(false);
            console.printed(help.print());
            return console.finish(Ok(Outcome::Done));
        }
    };
    let mut console = Console::new(json);
    let outcome = match command {
        Command::Auto(args) => auto::run(args, &mut console),
        Command::Check(args) => check::run(args, &mut console),
        Command::Edit(args) => edit::run(args, &mut console),
        Command::Assign(args) => assign::run(args, &mut console),
        Command::Convert(args) => convert::run(args, &mut console),
        Command::Inspect(args) => inspect::run(args, &mut console),
        Command::Batch(args) => batch::run(args, &mut console),
        Command::Retarget(args) => retarget::run(args, &mut console),
        Command::Pack(args) => pack::run(args, &mut console),
        Command::Player(args) => player::run(args, &mut console),
        Command::Addon(args) => addon::run(args, &mut console),
        Command::Extract(args) => extract::run(args, &mut console),
        Command::Analyze(args) => analyze::run(args, &mut console),
        Command::Sheet(args) => sheet::run(args, &mut console),
        Command::Preview(args) => preview::run(args, &mut console),
        Command::Figure(args) => figure::run(args, &mut console),
        Command::Atlas(args) => atlas::run(args, &mut console),
        Command::Pose(args) => pose::run(args, &mut console),
        Command::Grip(args) => grip::run(args, &mut console),
        Command::Completions(args) => completions::run(args, &mut console),
    };
    console.finish(outcome)
}
