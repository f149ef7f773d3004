//! Derives new rigs from every model in some folders, and counts how the guess fares on them.
//!
//! `cargo run --release --features derive --example derive -- FOLDER…`

use clap::Parser;
use rayon::prelude::*;
use rigmap::derive::{DerivedRig, Outcome, derive};
use rigmap::{Model, Options, RigVerdict, printable};
use std::path::{Path, PathBuf};

const COLUMNS: [(&str, Outcome); 5] = [
    ("right", Outcome::Right),
    ("right, weak", Outcome::RightButWeak),
    ("flagged", Outcome::Flagged),
    ("silently off", Outcome::SilentlyOff),
    ("silently wrong", Outcome::SilentlyWrong),
];

/// A model's own map is the right answer: its avatar's, or else the guess. One whose map is in doubt is passed over.
#[derive(Parser)]
struct Args {
    /// Models, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Another seed gives other rigs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// List each rig that is not right
    #[arg(long)]
    list: bool,
    /// Write each rig that is not right in this folder, for `rigmap check` and `rigmap sheet --bones`
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

struct Counted {
    is_humanoid: bool,
    naming: &'static str,
    change: &'static str,
    outcome: Outcome,
}

fn models(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        let is_model =
            |it: &std::ffi::OsStr| ["fbx", "glb", "gltf", "vrm", "bvh"].iter().any(|e| it.eq_ignore_ascii_case(e));
        return Ok(path.extension().is_some_and(is_model).then(|| path.to_owned()).into_iter().collect());
    }
    let mut found = Vec::new();
    for entry in std::fs::read_dir(path)? {
        found.extend(models(&entry?.path())?);
    }
    found.sort();
    Ok(found)
}

fn count(path: &Path, seed: u64, args: &Args) -> rigmap::Result<Vec<Counted>> {
    let mut options = Options::default();
    options.textures = false;
    let model = Model::open(path, &options)?;
    let is_humanoid = model.report().humanoid;
    if is_humanoid && model.report().verdict != RigVerdict::Green {
        eprintln!("passed over, since its own map is in doubt: {}", printable(&path.to_string_lossy()));
        return Ok(Vec::new());
    }
    let mut counted = Vec::new();
    for DerivedRig { naming, change, outcome, details, scene } in derive(&model, seed)? {
        let name = format!("{}, {naming}, {change}", path.file_name().unwrap_or_default().to_string_lossy());
        if outcome != Outcome::Right && args.list {
            println!("{outcome:?}: {}", printable(&format!("{name}: {details}")));
        }
        if let Some(folder) = args.keep.as_ref().filter(|_| outcome != Outcome::Right) {
            scene.write(folder.join(name + ".glb"))?;
        }
        counted.push(Counted { is_humanoid, naming, change, outcome });
    }
    Ok(counted)
}

fn print_row(label: &str, rigs: &[Counted], is_meant: impl Fn(&Counted) -> bool) {
    let outcomes: Vec<_> = rigs.iter().filter(|rig| is_meant(rig)).map(|rig| rig.outcome).collect();
    let cells = COLUMNS.map(|(_, wanted)| format!("{:>16}", outcomes.iter().filter(|&&it| it == wanted).count()));
    println!("{label:<16}{:>8}{}", outcomes.len(), cells.concat());
}

fn main() -> std::io::Result<()> {
    let args = Args::parse();
    let paths = args.paths.iter().map(|path| models(path)).collect::<Result<Vec<_>, _>>()?.concat();
    let each = |(index, path): (usize, &PathBuf)| {
        let seed = args.seed.wrapping_shl(32) + index as u64;
        count(path, seed, &args).inspect_err(|error| eprintln!("passed over: {error}")).unwrap_or_default()
    };
    let rigs: Vec<_> = paths.par_iter().enumerate().flat_map(each).collect();
    println!("{:<16}{:>8}{}", "", "rigs", COLUMNS.map(|column| format!("{:>16}", column.0)).concat());
    let mut labels = Vec::new();
    for label in rigs.iter().map(|rig| rig.naming).chain(rigs.iter().map(|rig| rig.change)) {
        if !labels.contains(&label) {
            labels.push(label);
            print_row(label, &rigs, |rig| rig.is_humanoid && [rig.naming, rig.change].contains(&label));
        }
    }
    print_row("all humanoids", &rigs, |rig| rig.is_humanoid);
    print_row("other bodies", &rigs, |rig| !rig.is_humanoid);
    Ok(())
}
