//! `rigmap assign`

use super::shared::{ReadArgs, untextured};
use super::{Console, Outcome, check};
use rigmap::Slot;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  rigmap assign hero.fbx LeftHand=hand_l RightHand=hand_r  Changes two lines of hero.avatar.yaml
  rigmap assign hero.avatar.yaml Neck=                     Unsets a slot";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A model, or its avatar
    file: PathBuf,
    /// A slot and its bone; with no bone, the slot is unset
    #[arg(required = true, value_name = "SLOT=BONE", value_parser = pair)]
    bones: Vec<(Slot, Option<String>)>,
    #[command(flatten)]
    read: ReadArgs,
}

fn pair(typed: &str) -> Result<(Slot, Option<String>), String> {
    let (slot, bone) = typed.split_once('=').ok_or("write it like LeftHand=hand_l")?;
    Ok((super::shared::slot(slot)?, (!bone.is_empty()).then(|| bone.into())))
}

pub fn run(args: Args, console: &mut Console) -> rigmap::Result<Outcome> {
    let model = rigmap::assign(&args.file, &args.bones, &untextured(&args.read.options()))?;
    let outcome = check::show(console, &model, false);
    model.report().avatar.iter().for_each(|avatar| console.wrote(avatar));
    Ok(outcome)
}
