//! `rigmap check`

use super::console::DIM;
use super::shared::{ReadArgs, untextured};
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
    let options = untextured(&args.read.options());
    let is_watching = args.watch && args.file.is_file();
    let mut watched =
        [vec![args.file.clone(), args.file.with_extension("avatar.yaml")], options.profiles.clone()].concat();
    loop {
        let mut seen: Vec<_> = watched.iter().map(|path| stamp(path)).collect();
        let outcome = check(&args.file, &options, console, &mut watched);
        if !is_watching {
            return outcome;
        }
        // The file at fault may be one that is not there yet, which changes its folder when it comes.
        let at_fault = outcome.as_ref().err().and_then(|error| error.path()).map(Path::to_owned);
        let is_absent = outcome.as_ref().is_err_and(|error| error.line().is_none());
        let folder = args.file.parent().filter(|_| is_absent).map(|folder| folder.join("."));
        let new: Vec<_> = at_fault.into_iter().chain(folder).filter(|path| !watched.contains(path)).collect();
        watched.extend(new);
        seen.extend(watched[seen.len()..].iter().map(|path| stamp(path)));
        console.finish(outcome);
        console.styled("watching for saves; Ctrl-C stops", DIM);
        if !console.is_open() {
            return Ok(Outcome::Done);
        }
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
    Ok(show(console, &model, true))
}

pub fn show(console: &mut Console, model: &Model, with_reasons: bool) -> Outcome {
    chips::show(console, model.report(), with_reasons);
    if console.is_json() {
        console.data(&serde_json::json!({ "bones": model.bones() }));
    }
    if model.report().needs_person() { Outcome::NeedsPerson } else { Outcome::Done }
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
