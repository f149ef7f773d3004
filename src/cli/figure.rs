//! `rigmap figure`

use super::console::cell;
use super::shared::{FaceArgs, GLTF_ENDINGS, ending_in, height};
use super::{Console, Outcome};
use rigmap::author::{Figure, open_cast};
use rigmap::{Error, ErrorKind, Result, refuse_overwrite};
use serde_json::json;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  rigmap figure --height 1.22 --heads-tall 3.2 -o child.glb  One figure
  rigmap figure cast.yaml -o cast                            A file for each figure of the cast
  rigmap figure cast.yaml --face -o cast                     With faces that blink, talk and show expressions";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A YAML cast, in place of --height and --heads-tall
    #[arg(conflicts_with_all = ["height", "heads_tall"])]
    cast: Option<PathBuf>,
    /// From the soles to the top of the hair
    #[arg(long, value_name = "METRES", value_parser = height, default_value = "1.75")]
    height: f64,
    /// The height over the head's, from 2 to 9
    #[arg(long, value_name = "HEADS", value_parser = heads, default_value = "5")]
    heads_tall: f64,
    /// The .glb or .gltf to write; for a cast, the folder
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    face: FaceArgs,
}

fn heads(text: &str) -> std::result::Result<f64, String> {
    text.trim().replace(',', ".").parse().map_err(|_| "give a number, like 5.4".into())
}

pub fn run(args: Args, console: &mut Console) -> Result<Outcome> {
    let (mut planned, FaceArgs { face, atlas }) = (plan(&args)?, &args.face);
    for (figure, _) in planned.iter_mut().filter(|_| *face || atlas.is_some()) {
        figure.add_face(atlas.as_deref())?;
    }
    let (mut rows, mut figures) = (Vec::new(), Vec::new());
    for (figure, path) in &planned {
        let character = figure.build()?;
        console.warn_in(path, character.warnings());
        character.write(path)?;
        let Figure { name, height, heads_tall, .. } = figure;
        let wrote = format!("wrote {}", path.display());
        rows.push(vec![cell(wrote), cell(format!("{height:.2} m")), cell(format!("{heads_tall:.1} heads tall"))]);
        figures.push(json!({
            "name": name, "output": path.to_string_lossy(), "height": height, "heads_tall": heads_tall,
            "hips_height": character.hips_height(), "triangles": character.scene().triangles(),
        }));
    }
    console.table(&rows);
    console.data(&json!({ "figures": figures }));
    Ok(Outcome::Done)
}

/// Each figure with its file.
fn plan(args: &Args) -> Result<Vec<(Figure, PathBuf)>> {
    let output = &args.output;
    let as_file = ending_in(output, GLTF_ENDINGS);
    let Some(cast) = &args.cast else {
        as_file.map_err(|next| misnamed(output, "one figure is written to a file", &next))?;
        let name = output.file_stem().unwrap_or_default().to_string_lossy();
        return Ok(vec![(Figure::new(name, args.height, args.heads_tall), output.clone())]);
    };
    let figures = open_cast(cast)?;
    if figures.len() > 1 && as_file.is_ok() {
        return Err(misnamed(output, "each figure of a cast gets its own file", "give -o a folder"));
    }
    let place = |figure: Figure| {
        let path = if as_file.is_ok() { output.clone() } else { output.join(figure.file_name()) };
        refuse_overwrite(&path, [cast])?;
        Ok((figure, path))
    };
    figures.into_iter().map(place).collect()
}

fn misnamed(output: &Path, cause: &str, next: &str) -> Error {
    Error::new(ErrorKind::Usage, cause).next(next).in_file(output)
}
