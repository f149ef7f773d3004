//! The `MOTION` section: rows of numbers, turned into a clip.

use super::hierarchy::{Channel, Property, Skeleton};
use super::words::{Words, parse_number, unexpected};
use crate::limits::{CLIP_SECONDS, KEYS};
use crate::scene::{Clip, Interpolate, Keys, NodeId, NodeTracks, Track, Trs};
use crate::text::count;
use crate::{Error, Result, Warning, WarningKind};
use glam::{DQuat, DVec3};
use rayon::prelude::*;

/// For a file whose frames last no time.
const USUAL_FRAMES_A_SECOND: f64 = 30.0;

/// So many lines are read at once, on all cores.
const BLOCK_LINES: usize = 2048;

/// The rows that have been read.
struct Frames {
    count: usize,
    first: Vec<f64>,
    joints: Vec<Values>,
}

/// One joint's, with one for each row or none at all.
#[derive(Clone, Default)]
struct Values {
    positions: Vec<DVec3>,
    rotations: Vec<DQuat>,
    scales: Vec<DVec3>,
}

/// There is no clip if there is no frame.
pub(super) fn read(mut words: Words, skeleton: &Skeleton, warnings: &mut Vec<Warning>) -> Result<Option<Clip>> {
    if words.clone().next().is_none() {
        return Ok(None);
    }
    words.keyword("MOTION")?;
    words.keyword("Frames")?;
    let claimed = words.whole_number()?;
    check_keys(claimed, skeleton, words.line())?;
    if !words.accept("FrameTime") {
        words.keyword("Frame")?;
        words.keyword("Time")?;
    }
    let (mut seconds_each, time_line) = (words.number()?, words.line());
    let frames = read_rows(words, skeleton, claimed)?;
    let Some(rows) = Some(frames.count).filter(|_| skeleton.columns > 0) else { return Ok(None) };
    if rows != claimed {
        let cure = if rows < claimed { "it may be cut off" } else { "all are read" };
        let message = format!("the file claims {} and holds {rows}: {cure}", count(claimed, "frame"));
        warnings.push(Warning::new(WarningKind::Repaired, "Frames", message));
    }
    if rows == 0 {
        return Ok(None);
    }
    if seconds_each <= 0.0 && rows > 1 {
        let message = format!("the frame time is {seconds_each}, so {USUAL_FRAMES_A_SECOND} frames a second are used");
        warnings.push(Warning::new(WarningKind::Repaired, "Frame Time", message));
        seconds_each = USUAL_FRAMES_A_SECOND.recip();
    }
    let duration = (rows - 1) as f64 * seconds_each.abs();
    CLIP_SECONDS.check(duration as usize).map_err(|error| error.at_line(time_line))?;
    let times = &(0..rows).map(|frame| frame as f64 * seconds_each.abs()).collect();
    let tracks = frames.joints.into_iter().zip(&skeleton.nodes).enumerate().map(|(id, (values, node))| NodeTracks {
        node: NodeId(id),
        translation: track(times, values.positions, node.rest.translation),
        rotation: track(times, values.rotations, node.rest.rotation),
        scale: track(times, values.scales, node.rest.scale),
    });
    let mut nodes: Vec<_> = tracks.collect();
    if positions_are_shifts(skeleton, &frames.first) {
        add_offsets(skeleton, &mut nodes);
        let message = "its joints' positions are near zero, so they are added to the offsets and do not replace them";
        warnings.push(Warning::new(WarningKind::Repaired, "OFFSET", message));
    }
    nodes.retain(|tracks| tracks.key_times().next().is_some());
    Ok(Some(Clip { duration, nodes, ..Clip::default() }))
}

/// Most tools write a joint's whole position, and MakeHuman its shift from the offset. Read the usual way, such a body
/// would shrink to a point, so each joint below a root votes with its first frame.
fn positions_are_shifts(skeleton: &Skeleton, first_row: &[f64]) -> bool {
    /// One or two joints may really be at their parents' places, as hips under a root are.
    const FEWEST_VOTES: usize = 3;
    let (mut shifts, mut places) = (0, 0);
    for (node, channels) in skeleton.nodes.iter().zip(&skeleton.channels).filter(|joint| joint.0.parent.is_some()) {
        let (mut from_zero, mut from_offset) = (0.0, 0.0);
        for channel in channels.iter().filter(|channel| channel.property == Property::Position) {
            let position = first_row[channel.column];
            from_zero += position.abs();
            from_offset += (position - node.rest.translation[channel.axis]).abs();
        }
        shifts += usize::from(from_zero < from_offset);
        places += usize::from(from_zero > from_offset);
    }
    shifts >= FEWEST_VOTES && shifts > places
}

/// A root's position is its place in the world either way.
fn add_offsets(skeleton: &Skeleton, nodes: &mut [NodeTracks]) {
    for tracks in nodes {
        let (node, channels) = (&skeleton.nodes[tracks.node.0], &skeleton.channels[tracks.node.0]);
        let Some(track) = tracks.translation.as_mut().filter(|_| node.parent.is_some()) else { continue };
        let is_keyed = |axis| channels.iter().any(|it| it.property == Property::Position && it.axis == axis);
        let offset = DVec3::select([0, 1, 2].map(is_keyed).into(), node.rest.translation, DVec3::ZERO);
        track.values.iter_mut().for_each(|position| *position += offset);
    }
}

fn check_keys(frames: usize, skeleton: &Skeleton, line: usize) -> Result<()> {
    KEYS.check(frames.saturating_mul(skeleton.keys_a_frame)).map_err(|error| error.at_line(line))
}

/// A row is a line, unless the numbers come to just what the file claims: some tools wrap long lines.
fn read_rows(words: Words, skeleton: &Skeleton, claimed: usize) -> Result<Frames> {
    let (columns, mut numbers, mut total, mut first_odd_row) = (skeleton.columns, Vec::new(), 0, None);
    let mut frames = Frames { count: 0, first: Vec::new(), joints: vec![Values::default(); skeleton.nodes.len()] };
    let mut lines = words.into_lines().peekable();
    while lines.peek().is_some() {
        let block: Vec<_> = lines.by_ref().take(BLOCK_LINES).collect();
        let rows: Vec<_> = block
            .par_iter()
            .with_min_len(BLOCK_LINES / 16)
            .map(|&(line, row)| read_line(row, line, skeleton))
            .collect();
        for (&(line, _), row) in block.iter().zip(rows) {
            let row = row?;
            total += row.len();
            check_keys(total / columns.max(1), skeleton, line)?;
            if row.len() != columns {
                first_odd_row.get_or_insert((line, row.len()));
            }
            numbers.extend(row);
        }
        let whole = numbers.len().checked_div(columns).unwrap_or(0) * columns;
        frames.add(numbers.drain(..whole).as_slice(), skeleton, claimed);
    }
    match first_odd_row {
        Some((line, found)) if total != claimed.saturating_mul(columns) => {
            let (found, wanted) = (count(found, "number"), count(columns, "channel"));
            Err(Error::damaged(format!("this frame has {found} for {wanted}: the file is cut off or damaged"))
                .at_line(line))
        }
        _ => Ok(frames),
    }
}

fn read_line(row: &str, line: usize, skeleton: &Skeleton) -> Result<Vec<f64>> {
    let mut numbers = Vec::with_capacity(skeleton.columns.min(row.len()));
    for word in row.split_whitespace() {
        numbers.push(parse_number(word).ok_or_else(|| unexpected(word, "a number").at_line(line))?);
        if numbers.len() > skeleton.columns {
            check_keys(numbers.len() / skeleton.columns.max(1), skeleton, line)?;
        }
    }
    Ok(numbers)
}

impl Frames {
    /// `numbers` are whole rows, and `claimed` rows are expected in all.
    fn add(&mut self, numbers: &[f64], skeleton: &Skeleton, claimed: usize) {
        if numbers.is_empty() {
            return;
        } else if self.count == 0 {
            self.first = numbers[..skeleton.columns].to_vec();
        }
        let rows = Rows { numbers, columns: skeleton.columns, expected: claimed.saturating_sub(self.count) };
        let joints = self.joints.par_iter_mut().zip(&skeleton.nodes).zip(&skeleton.channels);
        joints.for_each(|((values, node), channels)| rows.add_to(values, &node.rest, channels));
        self.count += numbers.len() / skeleton.columns;
    }
}

struct Rows<'a> {
    numbers: &'a [f64],
    columns: usize,
    /// How many rows there should be from these on.
    expected: usize,
}

impl Rows<'_> {
    /// Positions replace the offset. The first rotation listed is the outermost.
    fn add_to(&self, values: &mut Values, rest: &Trs, channels: &[Channel]) {
        let set = |mut vector: DVec3, axis: usize, number: f64| {
            vector[axis] = number;
            vector
        };
        let compose = |outer: DQuat, axis: usize, degrees: f64| {
            outer * DQuat::from_axis_angle(DVec3::AXES[axis], degrees.to_radians())
        };
        let of = |property: Property| channels.iter().filter(|it| it.property == property).collect::<Vec<_>>();
        self.extend(&mut values.positions, &of(Property::Position), rest.translation, set);
        self.extend(&mut values.rotations, &of(Property::Rotation), rest.rotation, compose);
        self.extend(&mut values.scales, &of(Property::Scale), rest.scale, set);
    }

    fn extend<T: Copy>(&self, values: &mut Vec<T>, channels: &[&Channel], rest: T, apply: impl Fn(T, usize, f64) -> T) {
        if !channels.is_empty() {
            values.reserve_exact(self.expected);
            let value = |row: &[f64]| channels.iter().fold(rest, |value, it| apply(value, it.axis, row[it.column]));
            values.extend(self.numbers.chunks_exact(self.columns).map(value));
        }
    }
}

/// `None` for a channel that is never away from `rest`.
fn track<T: Interpolate + Copy>(times: &Keys<f64>, values: Vec<T>, rest: T) -> Option<Track<T>> {
    let first = *values.first()?;
    let track = Track { times: times.clone(), values: values.into() };
    if track.is_constant(0.0) { (first.gap(&rest) > 0.0).then(|| Track::constant(first)) } else { Some(track) }
}
