//! `rigmap convert`

use super::shared::{OwnClipArgs, ReadArgs, WriteArgs, summary};
use super::{Console, Outcome, optimize};
use rigmap::{Model, Report, refuse_overwrite};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  rigmap convert hero.fbx -o hero.gltf                  On the shared skeleton, as text
  rigmap convert hero.fbx -o hero.glb --names mixamo    The same skeleton under Mixamo's names
  rigmap convert hero.glb -o hero.fbx --for unity       As FBX, under the names that Unity knows
  rigmap convert hero.fbx -o hero.vrm --author Ann      As VRM 1.0, under the strictest terms
  rigmap convert horse.fbx -o horse.glb --keep-skeleton  With its own bones";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An FBX, glTF, VRM or BVH file, or its avatar
    file: PathBuf,
    /// The .glb, .gltf, .fbx or .vrm file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Keep the source's bones and fix size and axes only: for props, animals and existing game code
    #[arg(long, conflicts_with_all = ["names", "bind"])]
    keep_skeleton: bool,
    #[command(flatten)]
    write: WriteArgs,
    #[command(flatten)]
    own_clips: OwnClipArgs,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: Args, console: &mut Console) -> rigmap::Result<Outcome> {
    let options = args.own_clips.apply(args.write.apply_for(args.read.options_for(&args.output), &args.output)?);
    let model = Model::open(&args.file, &options)?;
    refuse_overwrite(&args.output, model.inputs())?;
    let red = model.report().errors();
    if !red.is_empty() {
        red.iter().for_each(|error| console.error(error));
        console.warn(&model.report().warnings);
        console.data(model.report());
        return Ok(Outcome::NeedsPerson);
    }
    let Report { avatar, height, .. } = model.report().clone();
    avatar.iter().for_each(|path| console.line(format!("used {}", path.display())));
    console.data(&serde_json::json!({ "avatar": avatar.as_ref().map(|path| path.to_string_lossy()) }));
    if args.keep_skeleton {
        let (mut scene, warnings) = model.keep_skeleton()?;
        console.warn(&warnings);
        let optimized = scene.optimize(&options.optimize)?;
        console.warn(&scene.export(&args.output, &options.export)?);
        optimize::show(console, optimized.as_ref());
        summary(console, &args.output, &scene, height);
    } else {
        let mut character = model.convert()?;
        console.warn(character.warnings());
        let optimized = character.optimize(&options.optimize)?;
        console.warn(&character.export(&args.output, &options.export)?);
        optimize::show(console, optimized.as_ref());
        summary(console, &args.output, character.scene(), Some(character.height()));
    }
    Ok(Outcome::Done)
}
