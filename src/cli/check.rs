//! `rigmap check`

use super::console::DIM;
use super::shared::ReadArgs;
use super::{Console, Outcome, chips};
use rigmap::{Model, Options};
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const EXAMPLES: &str = "\
Examples:
  rigmap check hero.avatar.yaml          Shows each slot, and why it has its bone
  rigmap check hero.avatar.yaml --watch  Shows them again on each save
  rigmap check hero.fbx                  The model's avatar, or what auto would guess";

/// Polling sees a save however the editor makes it, on any file system.
const POLL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An avatar, or a model
    #[arg(value_name = "AVATAR")]
    file: PathBuf,
    /// Check again whenever the avatar or its model is saved, until Ctrl-C
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: Args, console: &mut Console) -> rigmap::Result<Outcome> {
    let options = args.read.options();
    let mut watched =
        [vec![args.file.clone(), args.file.with_extension("avatar.yaml")], options.profiles.clone()].concat();
    loop {
        let mut seen: Vec<_> = watched.iter().map(|path| stamp(path)).collect();
        let outcome = check(&args.file, &options, console, &mut watched);
        if !args.watch || (outcome.is_err() && seen[0].is_none() && watched.len() == 2 + options.profiles.len()) {
            return outcome;
        }
        seen.extend(watched[seen.len()..].iter().map(|path| stamp(path)));
        console.finish(outcome);
        console.styled("watching for saves; Ctrl-C stops", DIM);
        wait_for_save(&watched, &seen);
        if !console.is_json() && std::io::stdout().is_terminal() {
            let _ = write!(anstream::stdout(), "\x1b[2J\x1b[H");
        }
    }
}

fn check(file: &Path, options: &Options, console: &mut Console, watched: &mut Vec<PathBuf>) -> rigmap::Result<Outcome> {
    let model = Model::open(file, options)?;
    let new: Vec<_> = model.inputs().into_iter().filter(|path| !watched.contains(path)).collect();
    watched.extend(new);
    chips::show(console, model.report(), true);
    Ok(if model.report().needs_person() { Outcome::NeedsPerson } else { Outcome::Done })
}

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let facts = std::fs::metadata(path).ok()?;
    Some((facts.modified().ok()?, facts.len()))
}

/// Returns once the files have changed and then kept still, since an editor may empty a file before it fills it.
fn wait_for_save(paths: &[PathBuf], seen: &[Stamp]) {
    let mut last = seen.to_vec();
    loop {
        std::thread::sleep(POLL);
        let now: Vec<_> = paths.iter().map(|path| stamp(path)).collect();
        if now != seen && now == last {
            return;
        }
        last = now;
    }
}
