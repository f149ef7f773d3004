//! `rigmap retarget`

pub mod clips;

use super::console::{Cell, cell};
use super::shared::{ReadArgs, WriteArgs};
use super::{Console, Outcome, optimize};
use clap::ValueEnum;
use clips::{ClipArgs, penetration_cells, table};
use rigmap::motion::{self, ClipReport, RetargetOptions};
use rigmap::{Model, refuse_overwrite};
use serde_json::json;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  rigmap retarget Walking.fbx --to hero.glb -o walker.glb                 A Mixamo clip on your character
  rigmap retarget moves.fbx --clip Run --in-place --to hero.glb -o a.glb  One clip, with no travel
  rigmap retarget moves.yaml --to hero.fbx --keep-skeleton -o hero.glb    A manifest's clips, on the hero's own bones";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files that hold clips: models, their avatars, pose files or manifests
    #[arg(required = true, value_name = "CLIPS")]
    files: Vec<PathBuf>,
    /// The character to play them on, or its avatar
    #[arg(long, value_name = "CHARACTER")]
    to: PathBuf,
    /// The .glb, .gltf, .fbx or .vrm file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// How the clips are carried over
    #[arg(long, value_enum, default_value = "ik", ignore_case = true)]
    mode: Mode,
    /// Keep hands together on a two-handed grip too, and not only where they touch
    #[arg(long)]
    hands: bool,
    /// Let the body go through itself and the floor; the feet are still planted
    #[arg(long)]
    no_contact: bool,
    /// Bake onto the character's own bones, names and axes
    #[arg(long, conflicts_with_all = ["names", "bind"])]
    keep_skeleton: bool,
    /// Write the skeleton and the new clips alone
    #[arg(long)]
    no_mesh: bool,
    /// Leave out the character's own clips
    #[arg(long)]
    replace_clips: bool,
    #[command(flatten)]
    clips: ClipArgs,
    #[command(flatten)]
    write: WriteArgs,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    /// Copy the rotation keys as they are, between rigs that are the same
    Copy,
    /// Transfer through both T-poses, and scale the hips
    Pose,
    /// As pose, and plant the feet, meet the floor and keep the arms out of the body
    Ik,
    /// As the player shows a pack of the clips
    Pack,
}

impl Args {
    fn options(&self) -> RetargetOptions {
        let mut options = RetargetOptions::default();
        (options.hands, options.no_mesh, options.replace_clips) = (self.hands, self.no_mesh, self.replace_clips);
        options.no_contact = self.no_contact;
        options.mode = match self.mode {
            Mode::Copy => motion::Mode::Copy,
            Mode::Pose => motion::Mode::Pose,
            Mode::Ik => motion::Mode::Ik,
            Mode::Pack => motion::Mode::Pack,
        };
        options
    }
}

pub fn run(args: Args, console: &mut Console) -> rigmap::Result<Outcome> {
    let reading = args.read.options_for(&args.output);
    let mut writing = args.write.apply_for(reading.clone(), &args.output)?;
    writing.textures = !args.no_mesh;
    writing.skip.extend(args.replace_clips.then(|| "*".into()));
    let model = Model::open(&args.to, &writing)?;
    let sources = args.clips.open(&args.files, &reading, console)?;
    let own_skeleton = args.keep_skeleton.then(|| model.clone());
    let target = model.convert()?;
    let mut baked = motion::retarget(&sources, &target, &args.options())?;
    drop(sources);
    refuse_overwrite(&args.output, baked.character.inputs())?;
    let kept = own_skeleton.map(|model| baked.keep_skeleton(model)).transpose()?;
    console.warn_in(&args.to, kept.as_ref().map_or(target.warnings(), |(_, warnings)| warnings));
    console.warn(&baked.warnings);
    let optimized;
    if let Some((mut scene, _)) = kept {
        optimized = scene.optimize(&writing.optimize)?;
        console.warn(&scene.export(&args.output, &writing.export)?);
    } else {
        optimized = baked.character.optimize(&writing.optimize)?;
        console.warn(&baked.character.export(&args.output, &writing.export)?);
    }
    table(
        console,
        &["clip", "seconds", "channels", "limb error", "foot slide", "in the source", "buried", "sunk"],
        baked.clips.iter().map(row),
    );
    optimize::show(console, optimized.as_ref());
    console.wrote(&args.output);
    console.data(&json!({ "output": args.output.to_string_lossy(), "clips": baked.clips }));
    Ok(Outcome::Done)
}

fn row(clip: &ClipReport) -> Vec<Cell> {
    let slide = |speed: Option<f64>| cell(speed.map_or("-".into(), |speed| format!("{:.1} cm/s", speed * 100.0)));
    let [buried, sunk] = penetration_cells(clip.penetration);
    vec![
        cell(&clip.name),
        cell(format!("{:.2}", clip.seconds)),
        cell(clip.channels),
        cell(format!("{:.1}°", clip.limb_error)),
        slide(clip.foot_slide),
        slide(clip.source_foot_slide),
        buried,
        sunk,
    ]
}
