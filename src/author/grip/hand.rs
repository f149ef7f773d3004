//! Where a handle lies in one hand: from the finger bones where there are any, else from the shape of the mesh.

use super::frame::Frame;
use crate::Character;
use crate::avatar::{Side, Slot};
use crate::body::{Body, Region};
use glam::{DQuat, DVec3};

/// A hand's length in hips heights, where there is no mesh to measure.
const USUAL_LENGTH: f64 = 0.19;
/// The rest of these are shares of the hand's length, from the wrist to the fingertips.
const HANDLE_ALONG: f64 = 0.5;
/// The thumb hangs below the palm and to one side, so the hand's shape is judged beyond it.
const PAST_THUMB: f64 = 0.7;
const HANDLE_RADIUS: f64 = 0.08;
const USUAL_THICKNESS: f64 = 0.16;
/// In a hand that is modelled as a fist or a ball, the handle goes through the middle and not under the palm.
const DEEPEST_HANDLE: f64 = 0.3;
/// A hand that is no bone of its own is this share of the arm, at its end.
const SHARE_OF_ARM: f64 = 0.3;

pub(super) fn frame(side: Side, body: &Body) -> Frame {
    let character = body.character;
    let slot = side.arm()[3];
    let hand = Hand::of(side, body);
    let knuckles = knuckles(side, character);
    let (edge, middle) = match knuckles[..] {
        [] => (hand.along, hand.wrist + hand.along * hand.length * HANDLE_ALONG),
        _ => {
            let reach = knuckles.iter().sum::<DVec3>() / knuckles.len() as f64 - hand.wrist;
            // One finger bone that stands for all is seldom in the middle of the hand.
            let along = reach.try_normalize().filter(|_| knuckles.len() > 1).unwrap_or(hand.along);
            (along, hand.wrist + along * reach.dot(along) * 0.9)
        }
    };
    let forward = DVec3::Z.reject_from_normalized(edge).normalize_or(DVec3::Y);
    let axis = match knuckles[..] {
        [first, .., last] => (first - last).reject_from_normalized(edge).normalize_or(forward),
        _ => hand.widest_way(forward),
    };
    let face = axis.cross(edge) * side.sign();
    let origin = hand.handle(middle, edge, axis, face) - character.rest(slot);
    Frame { joint: character.joint(slot), origin, axis, face, edge }
}

/// The first joint of each finger that has one, from the index to the little finger.
fn knuckles(side: Side, character: &Character) -> Vec<DVec3> {
    let first_joints = side.fingers().into_iter().skip(1).map(|finger| finger[0]);
    first_joints.filter(|&slot| character.is_mapped(slot)).map(|slot| character.rest(slot)).collect()
}

/// A hand's surface, and its line from the wrist to the fingertips.
struct Hand {
    region: Region,
    wrist: DVec3,
    along: DVec3,
    length: f64,
}

impl Hand {
    fn of(side: Side, body: &Body) -> Self {
        let character = body.character;
        let [_, upper, lower, hand] = side.arm();
        let outwards = DVec3::X * side.sign();
        let (own, wrist) = (body.surface().bare(&[hand]), character.rest(hand));
        if own.is_empty() {
            let usual = Self { region: own, wrist, along: outwards, length: USUAL_LENGTH * character.hips_height() };
            return Self::at_end_of(body.surface().bare(&[upper, lower]), upper, outwards, character).unwrap_or(usual);
        }
        let reach = |along: DVec3| own.corners().map(|corner| (corner - wrist).dot(along)).fold(0.0, f64::max);
        let middle = Outline::of(&own, wrist + outwards * reach(outwards) * PAST_THUMB, outwards);
        // The bone is the better guide to the hand's line, unless the mesh is well off it.
        let seen = middle.and_then(|outline| (outline.centre - wrist).try_normalize());
        let along = seen.filter(|seen| (20.0..60.0).contains(&seen.angle_between(outwards).to_degrees()));
        let along = along.unwrap_or(outwards);
        Self { wrist, along, length: reach(along), region: own }
    }

    fn at_end_of(arm: Region, upper: Slot, outwards: DVec3, character: &Character) -> Option<Self> {
        let shoulder = character.rest(upper);
        let reach = arm.corners().map(|corner| (corner - shoulder).dot(outwards)).reduce(f64::max)?;
        let wrist = shoulder + outwards * reach * (1.0 - SHARE_OF_ARM);
        Some(Self { region: arm, wrist, along: outwards, length: reach * SHARE_OF_ARM })
    }

    /// The way across a flat palm that is nearest to `forward`, or `forward` itself for a round hand.
    fn widest_way(&self, forward: DVec3) -> DVec3 {
        /// From 0 for a circle to 1 for a line. An oval 1.4 times as wide as it is thick has this, and a mitten more.
        const LEAST_FLATNESS: f64 = 0.25;
        let Some(outline) = Outline::of(&self.region, self.wrist + self.along * self.length * PAST_THUMB, self.along)
        else {
            return forward;
        };
        let up = self.along.cross(forward);
        let spread = |a: DVec3, b: DVec3| outline.spread(a, b);
        let (wide, high, slant) = (spread(forward, forward), spread(up, up), 2.0 * spread(forward, up));
        if slant.hypot(wide - high) <= LEAST_FLATNESS * (wide + high) {
            return forward;
        }
        let roll = slant.atan2(wide - high) / 2.0;
        // Near a quarter turn, nothing tells the thumb's side from the other.
        if roll.to_degrees().abs() > 70.0 { forward } else { DQuat::from_axis_angle(self.along, roll) * forward }
    }

    /// The middle of a handle that is held at `middle`.
    fn handle(&self, middle: DVec3, edge: DVec3, axis: DVec3, face: DVec3) -> DVec3 {
        let through = |point: DVec3| self.region.crossing(point, face).map(|span| (point, span));
        let centred = || Outline::of(&self.region, middle, edge).map(|outline| outline.centre);
        let off_bone = |centre: DVec3| middle + axis * (centre - middle).dot(axis);
        let usual = USUAL_THICKNESS * self.length / 2.0;
        let measured = through(middle).or_else(|| through(off_bone(centred()?)));
        let (point, (palm, back)) = measured.unwrap_or((middle, (-usual, usual)));
        let thickness = back - palm;
        let depth = (thickness + HANDLE_RADIUS * self.length).min((thickness / 2.0).max(DEEPEST_HANDLE * self.length));
        point + face * (back - depth)
    }
}

/// A cut across a hand. Each line counts by its length, so the mesh's density does not matter.
struct Outline {
    lines: Vec<[DVec3; 2]>,
    centre: DVec3,
}

impl Outline {
    fn of(region: &Region, origin: DVec3, normal: DVec3) -> Option<Self> {
        let lines = region.section(origin, normal);
        let length: f64 = lines.iter().map(|[a, b]| a.distance(*b)).sum();
        let centre = lines.iter().map(|[a, b]| a.midpoint(*b) * a.distance(*b)).sum::<DVec3>() / length;
        centre.is_finite().then_some(Self { lines, centre })
    }

    /// The second moment about the centre, along two directions.
    fn spread(&self, first: DVec3, second: DVec3) -> f64 {
        let product = |v: DVec3| v.dot(first) * v.dot(second);
        let moment =
            |&[a, b]: &[DVec3; 2]| (product(a.midpoint(b) - self.centre) + product(b - a) / 12.0) * a.distance(b);
        self.lines.iter().map(moment).sum()
    }
}
