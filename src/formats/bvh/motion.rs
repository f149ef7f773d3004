//! The `MOTION` section: rows of numbers, turned into a clip.

use super::hierarchy::{Channel, Property, Skeleton};
use super::words::{Words, parse_number, unexpected};
use crate::limits::{CLIP_SECONDS, KEYS};
use crate::scene::{Clip, Interpolate, NodeId, NodeTracks, Track, Trs};
use crate::text::count;
use crate::{Error, Result, Warning, WarningKind};
use glam::{DQuat, DVec3};

/// For a file whose frames last no time.
const USUAL_FRAMES_A_SECOND: f64 = 30.0;

struct Frames {
    /// Row after row.
    numbers: Vec<f64>,
    columns: usize,
    seconds_each: f64,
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
    let numbers = read_rows(words, skeleton, claimed)?;
    let Some(rows) = numbers.len().checked_div(skeleton.columns) else { return Ok(None) };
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
    let frames = Frames { numbers, columns: skeleton.columns, seconds_each: seconds_each.abs() };
    let joints = skeleton.nodes.iter().zip(&skeleton.channels).enumerate();
    let tracks = joints.map(|(id, (node, channels))| frames.tracks(NodeId(id), &node.rest, channels));
    let mut nodes: Vec<_> = tracks.collect();
    if positions_are_shifts(skeleton, &frames) {
        add_offsets(skeleton, &mut nodes);
        let message = "its joints' positions are near zero, so they are added to the offsets and do not replace them";
        warnings.push(Warning::new(WarningKind::Repaired, "OFFSET", message));
    }
    nodes.retain(|tracks| tracks.key_times().next().is_some());
    Ok(Some(Clip { duration, nodes, ..Clip::default() }))
}

/// Most tools write a joint's whole position, and MakeHuman its shift from the offset. Read the usual way, such a body
/// would shrink to a point, so each joint below a root votes with its first frame.
fn positions_are_shifts(skeleton: &Skeleton, frames: &Frames) -> bool {
    /// One or two joints may really be at their parents' places, as hips under a root are.
    const FEWEST_VOTES: usize = 3;
    let (mut shifts, mut places) = (0, 0);
    for (node, channels) in skeleton.nodes.iter().zip(&skeleton.channels).filter(|joint| joint.0.parent.is_some()) {
        let (mut from_zero, mut from_offset) = (0.0, 0.0);
        for channel in channels.iter().filter(|channel| channel.property == Property::Position) {
            let position = frames.numbers[channel.column];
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
fn read_rows(words: Words, skeleton: &Skeleton, claimed: usize) -> Result<Vec<f64>> {
    let (columns, mut numbers, mut first_odd_row) = (skeleton.columns, Vec::new(), None);
    for (line, row) in words.into_lines() {
        let before = numbers.len();
        for word in row.split_whitespace() {
            numbers.push(parse_number(word).ok_or_else(|| unexpected(word, "a number").at_line(line))?);
            check_keys(numbers.len() / columns.max(1), skeleton, line)?;
        }
        if numbers.len() - before != columns {
            first_odd_row.get_or_insert((line, numbers.len() - before));
        }
    }
    match first_odd_row {
        Some((line, found)) if numbers.len() != claimed.saturating_mul(columns) => {
            let (found, wanted) = (count(found, "number"), count(columns, "channel"));
            Err(Error::damaged(format!("this frame has {found} for {wanted}: the file is cut off or damaged"))
                .at_line(line))
        }
        _ => Ok(numbers),
    }
}

impl Frames {
    /// Positions replace the offset. The first rotation listed is the outermost.
    fn tracks(&self, node: NodeId, rest: &Trs, channels: &[Channel]) -> NodeTracks {
        let set = |mut vector: DVec3, axis: usize, number: f64| {
            vector[axis] = number;
            vector
        };
        let compose = |outer: DQuat, axis: usize, degrees: f64| {
            outer * DQuat::from_axis_angle(DVec3::AXES[axis], degrees.to_radians())
        };
        NodeTracks {
            node,
            translation: self.track(channels, Property::Position, rest.translation, set),
            rotation: self.track(channels, Property::Rotation, rest.rotation, compose),
            scale: self.track(channels, Property::Scale, rest.scale, set),
        }
    }

    fn track<T: Interpolate + Copy>(
        &self,
        channels: &[Channel],
        property: Property,
        rest: T,
        apply: impl Fn(T, usize, f64) -> T,
    ) -> Option<Track<T>> {
        let channels: Vec<_> = channels.iter().filter(|channel| channel.property == property).collect();
        channels.first()?;
        let value = |row: &[f64]| channels.iter().fold(rest, |value, it| apply(value, it.axis, row[it.column]));
        let rows = self.numbers.chunks_exact(self.columns).enumerate();
        let track: Track<T> = rows.map(|(frame, row)| (frame as f64 * self.seconds_each, value(row))).collect();
        if track.is_constant(0.0) {
            return (track.values[0].gap(&rest) > 0.0).then(|| Track::constant(track.values[0]));
        }
        Some(track)
    }
}
