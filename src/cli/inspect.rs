//! `rigmap inspect`

use super::console::{BOLD, Cell, DIM, GREEN, PLAIN, RED, YELLOW, cell};
use super::shared::{PartArgs, ReadArgs};
use super::{Console, Outcome};
use rigmap::inspect::{Clip, FindingKind, Inspection, LeftOut, Node, Part, Space, inspect};
use rigmap::{Error, ErrorKind, Warning, WarningKind};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  rigmap inspect hero.fbx                                   Bones, parts, clips, and what is wrong with the export
  rigmap inspect moves.fbx --no-tree --channels --clip Run  What one clip keys
  rigmap inspect hero.fbx --json                            All of it, for a script";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A model (FBX, glTF, VRM or BVH), or its avatar
    file: PathBuf,
    /// List each clip's channels with their key counts
    #[arg(long)]
    channels: bool,
    /// Show only the clip of this name; may be given more than once
    #[arg(long, value_name = "NAME")]
    clip: Vec<String>,
    /// Leave the bone tree out of the text
    #[arg(long)]
    no_tree: bool,
    #[command(flatten)]
    parts: PartArgs,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: Args, console: &mut Console) -> rigmap::Result<Outcome> {
    let mut inspection = inspect(&args.file, &args.parts.apply(args.read.options()))?;
    keep_clips(&mut inspection.clips, &args.clip).map_err(|error| error.in_file(&args.file))?;
    console.data(&inspection);
    show_header(console, &inspection);
    if !args.no_tree {
        show_section(console, "Bones", &["slot", "weight", "node"], tree_rows(&inspection));
    }
    let parts = inspection.parts.iter().map(part_row).collect();
    show_section(console, "Parts", &["name", "triangles", "vertices", "follows", "morphs", "materials"], parts);
    if !inspection.left_out.is_empty() {
        let row = |part: &LeftOut| vec![cell(&part.name), cell(part.triangles), cell(part.reason)];
        show_section(console, "Left out", &["name", "triangles", "why"], inspection.left_out.iter().map(row).collect());
    }
    let clips = inspection.clips.iter().map(clip_row).collect();
    show_section(console, "Clips", &["name", "seconds", "channels", "keys"], clips);
    for clip in inspection.clips.iter().filter(|_| args.channels) {
        show_section(
            console,
            &format!("Channels of {}", clip_name(clip)),
            &["node", "property", "keys"],
            channel_rows(clip),
        );
    }
    show_findings(console, &inspection);
    let is_json = console.is_json();
    console.warn(inspection.report.warnings.iter().filter(|warning| is_json || !is_diagnosed(warning, &inspection)));
    Ok(Outcome::Done)
}

fn is_diagnosed(warning: &Warning, inspection: &Inspection) -> bool {
    inspection.findings.iter().any(|finding| match finding.kind {
        FindingKind::Size => warning.kind == WarningKind::Size,
        FindingKind::Up | FindingKind::Forward => warning.kind == WarningKind::Axes,
        _ => false,
    })
}

/// `Walk` names `Armature|Walk` too.
fn keep_clips(clips: &mut Vec<Clip>, wanted: &[String]) -> rigmap::Result<()> {
    let is_named = |clip: &Clip, name: &String| {
        clip.name.split('|').chain([&*clip.name]).any(|word| word.eq_ignore_ascii_case(name))
    };
    if let Some(unknown) = wanted.iter().find(|name| !clips.iter().any(|clip| is_named(clip, name))) {
        let error = Error::new(ErrorKind::Usage, format!("there is no clip {unknown:?}"));
        return Err(error.next("leave --clip out to see the names"));
    }
    clips.retain(|clip| wanted.is_empty() || wanted.iter().any(|name| is_named(clip, name)));
    Ok(())
}

fn show_header(console: &Console, inspection: &Inspection) {
    let Inspection { report, format, generator, declared, found, size: [width, height, depth], .. } = inspection;
    let space = |Space { metres_per_unit, up, forward, .. }: &Space| match metres_per_unit {
        Some(unit) => format!("{} m a unit, {up} up, facing {forward}", *unit as f32),
        None => "no unit".to_owned(),
    };
    let bones = inspection.nodes.iter().filter(|node| node.is_bone).count();
    let mapped = report.slots.iter().filter(|chip| chip.bone.is_some() && !chip.status.is_red()).count();
    let rig = match (report.humanoid, bones) {
        (true, _) => format!("{}, with {mapped} of {} slots filled", report.rig, report.slots.len()),
        (false, 0) => "none".to_owned(),
        (false, _) => "not a humanoid".to_owned(),
    };
    let pose = if inspection.clips.iter().any(|clip| clip.keys > 0) { ", as its first clip starts" } else { "" };
    let facts = [
        ("format", Some(format.clone())),
        ("written by", Some(generator.clone()).filter(|name| !name.is_empty())),
        ("declares", Some(space(declared))),
        ("found", (found != declared).then(|| space(found))),
        ("size", Some(format!("{height:.2} m tall, {width:.2} m wide, {depth:.2} m deep{pose}"))),
        ("rig", Some(rig)),
        ("verdict", Some(super::chips::verdict(report.verdict).0)),
        ("nodes", Some(format!("{}, of which {bones} are bones", inspection.nodes.len()))),
        ("avatar", report.avatar.as_ref().map(|path| path.display().to_string())),
    ];
    let row = |(label, fact): (&str, Option<String>)| Some(vec![cell(""), (label.to_owned(), DIM), cell(fact?)]);
    console.styled(report.source.display().to_string(), BOLD);
    console.table(&facts.into_iter().filter_map(row).collect::<Vec<_>>());
}

fn show_section(console: &Console, title: &str, headings: &[&str], mut rows: Vec<Vec<Cell>>) {
    console.line("");
    if rows.is_empty() {
        return console.table(&[vec![(title.into(), BOLD), cell("none")]]);
    }
    console.styled(title, BOLD);
    rows.insert(0, headings.iter().map(|&heading| (heading.into(), DIM)).collect());
    rows.iter_mut().for_each(|row| row.insert(0, cell("")));
    console.table(&rows);
}

/// The tree is the last column, so that a deep chain pushes nothing off the screen.
fn tree_rows(inspection: &Inspection) -> Vec<Vec<Cell>> {
    let nodes = &inspection.nodes;
    let mut last_child = vec![0; nodes.len()];
    for (index, parent) in nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.parent?))) {
        last_child[parent] = index;
    }
    let (mut rows, mut indents) = (Vec::new(), Vec::<String>::new());
    for (index, node) in nodes.iter().enumerate() {
        let (above, branch, below) = match node.parent {
            None => ("", "", ""),
            Some(parent) if last_child[parent] == index => (&*indents[parent], "└ ", "  "),
            Some(parent) => (&*indents[parent], "├ ", "│ "),
        };
        let style = if node.slots.is_empty() && node.weight == 0.0 { DIM } else { PLAIN };
        let name = (format!("{above}{branch}{}{}", node.name, tag(node)), style);
        rows.push(vec![slot_cell(inspection, node), weight_cell(node.weight), name]);
        indents.push(format!("{above}{below}"));
    }
    rows
}

fn tag(node: &Node) -> &'static str {
    match node {
        Node { is_part: true, .. } => "  (mesh)",
        Node { is_control: true, .. } => "  (control)",
        Node { is_bone: false, .. } => "  (no bone)",
        _ => "",
    }
}

fn slot_cell(inspection: &Inspection, node: &Node) -> Cell {
    let names = node.slots.iter().map(|slot| slot.name()).collect::<Vec<_>>().join(", ");
    let mut chips = node.slots.iter().filter_map(|&slot| inspection.report.chip(slot));
    if chips.any(|chip| chip.status.is_red()) { (format!("{names} [invalid]"), RED) } else { (names, GREEN) }
}

fn weight_cell(share: f64) -> Cell {
    cell(match share {
        0.0 => String::new(),
        ..0.0005 => " <0.1%".to_owned(),
        _ => format!("{:5.1}%", 100.0 * share),
    })
}

fn part_row(part: &Part) -> Vec<Cell> {
    let follows = match (&part.attached_to, part.influences) {
        (Some(bone), _) => bone.clone(),
        (None, 0) => "no bone".to_owned(),
        (None, most) => format!("skin, up to {most} a vertex"),
    };
    let Part { name, triangles, vertices, morphs, materials, .. } = part;
    vec![cell(name), cell(triangles), cell(vertices), cell(follows), cell(morphs.len()), cell(materials.join(", "))]
}

fn clip_name(clip: &Clip) -> &str {
    if clip.name.is_empty() { "(no name)" } else { &clip.name }
}

fn clip_row(clip: &Clip) -> Vec<Cell> {
    let motion = (if clip.moves { "" } else { "no motion" }.to_owned(), YELLOW);
    vec![
        cell(clip_name(clip)),
        cell(format!("{:.2}", clip.seconds)),
        cell(clip.channels.len()),
        cell(clip.keys),
        motion,
    ]
}

fn channel_rows(clip: &Clip) -> Vec<Vec<Cell>> {
    let rows = clip.channels.iter().map(|channel| {
        let motion = (if channel.moves { "" } else { "still" }.to_owned(), DIM);
        vec![cell(&channel.node), cell(channel.property), cell(channel.keys), motion]
    });
    rows.collect()
}

fn show_findings(console: &Console, inspection: &Inspection) {
    console.line("");
    console.styled("Diagnosis", BOLD);
    let mut rows = Vec::new();
    if inspection.findings.iter().all(|finding| !finding.is_fault) {
        rows.push(vec![cell(""), ("[ok]".to_owned(), GREEN), cell("no fault was found in the export")]);
    }
    for finding in &inspection.findings {
        let (word, style) = if finding.is_fault { ("[fault]", RED) } else { ("[note]", YELLOW) };
        let place = if finding.kind == FindingKind::RedSlot { "" } else { "in Blender: " };
        rows.push(vec![cell(""), (word.to_owned(), style), cell(&finding.problem)]);
        rows.push(vec![cell(""), cell(""), (format!("{place}{}", finding.cure), DIM)]);
    }
    console.table(&rows);
}
