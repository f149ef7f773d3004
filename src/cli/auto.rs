//! `rigmap auto`

use super::shared::{OwnClipArgs, ReadArgs, WriteArgs, summary};
use super::{Console, Outcome, chips, optimize};
use serde_json::json;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  rigmap auto hero.fbx                   Writes hero.avatar.yaml and hero.rig.glb beside it
  rigmap auto hero.fbx -o out            Writes them in out/
  rigmap auto hero.glb --height 1.2      Scales the body to 1.2 m
  rigmap auto mesh.glb --rig             Gives a bare mesh joints and weights
  rigmap auto hero.glb --repair          Moves misplaced joints; --fingers adds finger bones
  rigmap auto hero.glb --face            Adds a face that can blink, talk and show expressions
  rigmap auto hero.fbx --exclude 'Axe*'  Leaves parts out, and says so in the new avatar
  rigmap auto hero.fbx --clip 'Walk*'    Keeps only these of its clips
  rigmap auto hero.glb --web             Compresses it, and shrinks its textures
  rigmap auto hero.glb --for unreal      Writes hero.rig.fbx, as that program wants it
  rigmap auto hero.fbx --remap           Replaces the avatar with a new guess";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An FBX, glTF, VRM or BVH file, or its avatar
    file: PathBuf,
    /// The folder to write in [default: the file's own]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Guess again, and replace the avatar; its edits are lost
    #[arg(long)]
    remap: bool,
    #[command(flatten)]
    write: WriteArgs,
    #[command(flatten)]
    own_clips: OwnClipArgs,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: Args, console: &mut Console) -> rigmap::Result<Outcome> {
    let mut options = args.own_clips.apply(args.write.apply(args.read.options())?);
    (options.output_folder, options.remap) = (args.output, args.remap);
    let done = rigmap::auto(&args.file, &options)?;
    chips::show(console, &done.report, false);
    let avatar = done.report.avatar.unwrap_or_default();
    let verb = if done.wrote_avatar {
        "wrote"
    } else if done.added_joints {
        "added joints to"
    } else if done.added_face {
        "added a face to"
    } else {
        "used"
    };
    console.line(format!("{verb} {}", avatar.display()));
    let Some((path, character)) = done.converted else {
        if done.report.humanoid {
            console.line(
                "nothing is converted while a slot is red: use `rigmap edit`, or edit the avatar and run this again",
            );
        }
        console.data(&json!({ "output": null }));
        return Ok(Outcome::NeedsPerson);
    };
    optimize::show(console, done.optimized.as_ref());
    summary(console, &path, character.scene(), Some(character.height()));
    Ok(Outcome::Done)
}
