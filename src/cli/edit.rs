//! `rigmap edit`

use super::preview::ThreeArgs;
use super::shared::{OwnClipArgs, ReadArgs, WriteArgs, open_all_clips, untextured};
use super::{Console, Outcome};
use rigmap::view::{Editor, EditorOptions};
use rigmap::{Opener, Result};
use serde_json::json;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

const EXAMPLES: &str = "\
Examples:
  rigmap edit hero.fbx                   Saves hero.avatar.yaml and hero.rig.glb, as auto would
  rigmap edit cast                       A batch's output folder, with the models that need a person first
  rigmap edit mesh.glb --rig             Fits joints to a bare mesh, for you to drag
  rigmap edit hero.fbx --clips walk.fbx  Tries each change with your own clip";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A model, an avatar, or a batch's output folder
    #[arg(value_name = "MODEL")]
    path: PathBuf,
    /// The folder to write in [default: the file's own]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Models, packs, manifests or pose files whose clips to test with [default: rigmap's own]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    clips: Vec<PathBuf>,
    #[command(flatten)]
    three: ThreeArgs,
    #[command(flatten)]
    write: WriteArgs,
    #[command(flatten)]
    own_clips: OwnClipArgs,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: Args, console: &mut Console) -> Result<Outcome> {
    let mut options = EditorOptions::default();
    options.model = args.own_clips.apply(args.write.apply(args.read.options())?);
    options.model.output_folder = args.output;
    options.clips = open_all_clips(&args.clips, &Opener::new(&untextured(&args.read.options())), console)?;
    options.three = args.three.near(&args.path);
    let editor = Editor::open(&args.path, &options)?;
    console.warn(editor.warnings());
    console.line(editor.address());
    console.line("the editor is at that address; Ctrl-C stops it");
    console.data(&json!({ "address": editor.address(), "models": editor.models() }));
    console.finish(Ok(Outcome::Done));
    if !args.no_open && open::that_detached(editor.address()).is_err() {
        console.line("no browser could be opened, so copy the address into one");
    }
    let console = Mutex::new(console);
    editor.serve(&|file| console.lock().unwrap_or_else(PoisonError::into_inner).wrote(file))?;
    Ok(Outcome::Done)
}
