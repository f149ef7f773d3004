//! Bone names in two columns beside a picture, each with a line to its joint.

use super::Subject;
use super::camera::Camera;
use super::canvas::{Canvas, Color, GREY, INK, SMALL, legible, text_width};
use super::framing::CloseUp;
use super::skeleton::{Skeleton, chip_color};
use super::subject::Mark;
use crate::Status;
use crate::avatar::{BoneNames, Slot};
use crate::scene::{NodeId, Pose};
use crate::text::count;
use glam::Vec2;
use std::ops::Range;

const LINE_HEIGHT: f32 = 15.0;
const WIDEST_NAME: f32 = 260.0;
const GAP: f32 = 6.0;

pub(super) struct Label {
    /// `None` for a slot that has no bone to point at.
    node: Option<NodeId>,
    /// Empty for a bone that is in no slot.
    slot: &'static str,
    pub bone: String,
    status: Option<Status>,
    /// Whether its slot is on the body's left.
    is_left: bool,
}

impl Label {
    pub fn is_in(&self, CloseUp { centre, radius, .. }: CloseUp, pose: &Pose) -> bool {
        self.node.is_some_and(|node| pose.world_from_node[node.0].translation.distance(centre) <= radius)
    }

    fn width(&self) -> f32 {
        text_width(self.slot, SMALL) + text_width(&self.bone, SMALL) + 2.0 * GAP
    }
}

/// The most needed first: red slots, the 21 slots, and then other bones from the trunk outwards. Fingers that are in
/// order need no name, but in a close-up.
pub(super) fn of(subject: &Subject, zoom: Option<Slot>) -> Vec<Label> {
    let label = |mark: &Mark| {
        let name = mark.bone.as_deref().filter(|&bone| bone != mark.slot.name() || mark.status.is_red());
        let name = legible(name.unwrap_or_default(), SMALL, WIDEST_NAME);
        Label {
            node: subject.joints[mark.slot],
            slot: mark.slot.name(),
            bone: match mark.status {
                Status::Ok => name,
                Status::Unset => "(unset)".into(),
                Status::Missing => format!("{name} (not in mesh)"),
                Status::Invalid => format!("{name} (invalid)"),
            },
            status: Some(mark.status),
            is_left: mark.slot.name().starts_with("Left"),
        }
    };
    let is_close = zoom.is_some_and(|slot| subject.joints[slot].is_some());
    let named = subject.marks.iter().filter(|mark| is_close || !mark.slot.is_extra() || mark.status.is_red());
    let mut labels: Vec<_> = named.map(label).collect();
    labels.sort_by_key(|label| !label.status.is_some_and(Status::is_red));
    let mut others: Vec<_> = Skeleton::of(subject).nodes().filter(|&node| subject.slot_at(node).is_none()).collect();
    // The joints that a conversion adds to carry a bone's scale are no bones of the source.
    let is_added =
        |name: &str| subject.is_on_shared_skeleton && ["_stretch", "_shear"].iter().any(|end| name.ends_with(end));
    others.retain(|&node| !is_added(&subject.scene.node(node).name));
    others.sort_by_cached_key(|&node| (subject.weights[node.0] == 0.0, subject.scene.ancestors(node).count()));
    let names = BoneNames::new(&subject.scene);
    labels.extend(others.into_iter().map(|node| Label {
        node: Some(node),
        slot: "",
        bone: legible(&names.spell(node), SMALL, WIDEST_NAME),
        status: None,
        is_left: false,
    }));
    labels
}

pub(super) fn column_width(labels: &[Label]) -> u32 {
    labels.iter().map(|label| (label.width() + GAP).ceil() as u32).max().unwrap_or(0)
}

/// A label, and the pixel of its joint.
type Pointer<'a> = (&'a Label, Option<Vec2>);

/// Draws as many as fit to the left and right of the picture at `columns` and `rows`.
pub(super) fn draw(canvas: &mut Canvas, labels: &[Label], camera: &Camera, pose: &Pose, picture: [Range<f32>; 2]) {
    /// A joint this near the middle may be named on either side.
    const MIDDLE_PIXELS: f32 = 2.0;
    let [columns, rows] = picture;
    let room = (((rows.end - rows.start) / LINE_HEIGHT) as usize).saturating_sub(1);
    // What the body holds puts it off the picture's middle.
    let hips = labels.iter().find(|label| label.slot == Slot::Hips.name()).and_then(|label| label.node);
    let middle = hips
        .map_or(columns.start.midpoint(columns.end), |hips| camera.pixel(pose.world_from_node[hips.0].translation).x);
    let mut sides: [Vec<Pointer>; 2] = Default::default();
    for label in labels {
        let joint = label.node.map(|node| camera.pixel(pose.world_from_node[node.0].translation));
        let is_right = match joint {
            Some(joint) if (joint.x - middle).abs() < MIDDLE_PIXELS => sides[1].len() < sides[0].len(),
            Some(joint) => joint.x > middle,
            None => label.is_left == (camera.right.x > 0.0),
        };
        let choices = [usize::from(is_right), usize::from(!is_right)];
        if let Some(side) = choices.into_iter().find(|&side| sides[side].len() < room) {
            sides[side].push((label, joint));
        }
    }
    let left_out = labels.len() - sides[0].len() - sides[1].len();
    if left_out > 0 {
        let note = format!("{} not named", count(left_out, "more bone"));
        canvas.text(Vec2::new(columns.end + GAP, rows.end - 3.0), &note, SMALL, GREY);
    }
    let rows = rows.start + LINE_HEIGHT / 2.0..rows.end - 1.5 * LINE_HEIGHT;
    let [left, right] = sides;
    draw_column(canvas, left, columns.start, &rows, false);
    draw_column(canvas, right, columns.end, &rows, true);
}

fn draw_column(canvas: &mut Canvas, mut pointers: Vec<Pointer>, edge: f32, rows: &Range<f32>, is_right: bool) {
    let wanted = |pointer: &Pointer| pointer.1.map_or(rows.start, |joint| joint.y);
    pointers.sort_by(|a, b| wanted(a).total_cmp(&wanted(b)));
    let heights = spread(&pointers.iter().map(wanted).collect::<Vec<_>>(), rows);
    let ends: Vec<_> = heights.into_iter().map(|y| Vec2::new(edge, y.floor() + 0.5)).collect();
    uncross(&mut pointers, &ends);
    for ((label, joint), end) in pointers.into_iter().zip(ends) {
        let color = chip_color(label.status);
        joint.into_iter().for_each(|joint| leader(canvas, joint, end, color));
        let gap = if label.slot.is_empty() || label.bone.is_empty() { 0.0 } else { GAP };
        let left = if is_right { edge + GAP } else { edge - label.width() + GAP - gap };
        let pen = canvas.text(Vec2::new(left, end.y + SMALL * 0.3), label.slot, SMALL, color);
        canvas.text(
            pen + Vec2::X * gap,
            &label.bone,
            SMALL,
            if label.status == Some(Status::Ok) { INK } else { color },
        );
    }
}

/// A line that leaves its joint on a slant. Straight ones to the joints of a level arm could not be told apart.
fn leader(canvas: &mut Canvas, joint: Vec2, end: Vec2, color: Color) {
    let offset = end - joint;
    let corner = Vec2::new(joint.x + offset.y.abs().min(offset.x.abs()).copysign(offset.x), end.y);
    canvas.line(joint, corner, 1.0, color, 0.55);
    canvas.line(corner, end, 1.0, color, 0.55);
}

/// The heights nearest to the rising `wanted` ones that are a line apart (pooling adjacent violators).
fn spread(wanted: &[f32], rows: &Range<f32>) -> Vec<f32> {
    // Each pool has the mean of its heights, less the lines above each, and its size.
    let mut pools: Vec<(f32, usize)> = Vec::new();
    for (index, height) in wanted.iter().enumerate() {
        let mut pool = (height - index as f32 * LINE_HEIGHT, 1);
        while let Some((mean, size)) = pools.pop_if(|last| last.0 > pool.0) {
            pool = ((mean * size as f32 + pool.0 * pool.1 as f32) / (size + pool.1) as f32, size + pool.1);
        }
        pools.push(pool);
    }
    let lowest = rows.end - wanted.len().saturating_sub(1) as f32 * LINE_HEIGHT;
    let starts = pools.into_iter().flat_map(|(mean, size)| std::iter::repeat_n(mean.min(lowest).max(rows.start), size));
    starts.enumerate().map(|(index, start)| start + index as f32 * LINE_HEIGHT).collect()
}

/// Swaps labels while that shortens their lines. Lines that cannot be shortened so do not cross.
fn uncross(pointers: &mut [Pointer], ends: &[Vec2]) {
    const PASSES: usize = 12;
    for _ in 0..PASSES {
        for (i, j) in (0..ends.len()).flat_map(|i| (0..i).map(move |j| (i, j))) {
            if let (Some(a), Some(b)) = (pointers[i].1, pointers[j].1)
                && a.distance(ends[j]) + b.distance(ends[i]) < a.distance(ends[i]) + b.distance(ends[j]) - 1e-3
            {
                pointers.swap(i, j);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crowded_labels_move_apart_and_stay_in_the_picture() {
        assert_eq!(spread(&[100.0, 100.0, 100.0, 200.0], &(0.0..300.0)), [85.0, 100.0, 115.0, 200.0]);
        assert_eq!(spread(&[0.0, 0.0, 300.0, 300.0], &(0.0..300.0)), [0.0, 15.0, 285.0, 300.0]);
    }
}
