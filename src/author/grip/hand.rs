//! Where a handle lies in one hand: from the finger bones where there are any, else from the shape of the mesh.

use super::frame::{Curl, Frame, Grasp};
use crate::Character;
use crate::avatar::{Side, Slot};
use crate::body::{Body, Region, Role, Vertex};
use crate::rig::is_curl;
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

/// Where an open hand is cut to follow its fingers: the knuckles, two more joints, and near the tips.
const FINGER_CUTS: [f64; 4] = [0.5, 0.665, 0.83, 0.95];
/// Fingers that are thicker than this are a fist or a ball already.
const THICKEST_FINGERS: f64 = 0.45;
/// No fist goes further from its handle.
const FURTHEST_REACH: f64 = 0.9;
/// At each joint. A mitten bends least, and the handle sinks into it.
const CURL_DEGREES: (f64, f64) = (48.0, 65.0);

pub(super) fn frame(side: Side, closes: bool, body: &Body) -> Frame {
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
    let (mut handle, inside) = hand.handle(middle, edge, axis, face);
    let open = (closes && knuckles.is_empty() && character.is_mapped(slot)).then(|| hand.curl(axis, face)).flatten();
    let curled = open.filter(|_| hand.is_bendable(slot, body));
    let mut round_handle = (HANDLE_RADIUS + USUAL_THICKNESS) * hand.length;
    if let Some((_, centre, radius)) = curled {
        (handle, round_handle) = (centre + axis * (handle - centre).dot(axis), radius);
    }
    let across = hand.region.crossing(inside, axis).unwrap_or_default();
    let reach = match (hand.region.crossing(handle, edge), hand.region.crossing(handle, face)) {
        _ if curled.is_some() || closes && !knuckles.is_empty() => {
            Some([(-round_handle, round_handle), across, (-round_handle, round_handle)])
        }
        (Some(along), Some(through)) if through.0 < 0.0 && through.1 > 0.0 => {
            Some([along, hand.region.crossing(handle, axis).unwrap_or(across), through])
        }
        _ => None,
    };
    // A hand that is no bone of its own has the whole arm behind it.
    let most = FURTHEST_REACH * hand.length;
    let grasp = reach.map(|reach| Grasp { reach: reach.map(|(back, on)| (back.max(-most), on.min(most))) });
    let (curl, stays_open) = (curled.map(|curled| curled.0), open.is_some() && curled.is_none());
    Frame {
        joint: character.joint(slot),
        origin: handle - character.rest(slot),
        axis,
        face,
        edge,
        grasp,
        curl,
        stays_open,
    }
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

    /// Whether most of its fingers' skin follows its own bone, or the bones that an earlier grip gave it.
    fn is_bendable(&self, slot: Slot, body: &Body) -> bool {
        let is_finger = |it: &Vertex| {
            it.slot() == Some(slot)
                && body.role(it.node()) != Role::Mount
                && (it.position() - self.wrist).dot(self.along) > FINGER_CUTS[1] * self.length
        };
        let is_own = |it: &Vertex| {
            it.is_skinned() && (body.slot_for(it.node()) == Some(slot) || is_curl(body.scene.node(it.node())))
        };
        body.surface().vertices().filter(is_finger).map(|it| if is_own(&it) { 1 } else { -1 }).sum::<i64>() > 0
    }

    /// How its fingers close, the middle of the ring that they make, and that ring's outer radius. `None` for a fist.
    fn curl(&self, axis: DVec3, face: DVec3) -> Option<(Curl, DVec3, f64)> {
        let cut = |share: f64| {
            let outline = Outline::of(&self.region, self.wrist + self.along * self.length * share, self.along)?;
            // The thumb is on the other half.
            let ends = outline.lines.iter().flatten().filter(|end| (**end - outline.centre).dot(axis) <= 0.0);
            let depths = ends.map(|end| (*end - outline.centre).dot(face));
            let (palm, back) = depths.map(|depth| (depth, depth)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
            let on_line = outline.centre - axis * (outline.centre - self.wrist).dot(axis);
            Some((on_line + face * palm.midpoint(back), back - palm))
        };
        let [Some(first), Some(second), Some(third), Some(tips)] = FINGER_CUTS.map(cut) else { return None };
        let thickness = Some(second.1.min(third.1)).filter(|&it| it < THICKEST_FINGERS * self.length)?;
        let bone = (FINGER_CUTS[1] - FINGER_CUTS[0]) * self.length;
        let radius =
            (thickness / 2.0 + HANDLE_RADIUS * self.length).min(bone / 2.0 / (CURL_DEGREES.0 / 2.0).to_radians().sin());
        let step = (2.0 * (bone / 2.0 / radius).min(1.0).asin()).min(CURL_DEGREES.1.to_radians());
        // A relaxed hand is bent part of the way already.
        let (points, mut added) = ([first.0, second.0, third.0, tips.0], 0.0);
        let degrees = [0, 1, 2].map(|joint| {
            let bone = points[joint + 1] - points[joint];
            let more =
                (step * (joint + 1) as f64 - (-bone.dot(face)).atan2(bone.dot(self.along)) - added).clamp(0.0, step);
            added += more;
            more.to_degrees()
        });
        let centre = first.0 - (face * (step / 2.0).cos() + self.along * (step / 2.0).sin()) * radius;
        let joints = [0, 1, 2].map(|joint| points[joint] - self.wrist);
        Some((Curl { joints, degrees, along: self.along, back: face }, centre, radius + thickness / 2.0))
    }

    /// The middle of a handle that is held at `middle`, and the middle of the hand's flesh there.
    fn handle(&self, middle: DVec3, edge: DVec3, axis: DVec3, face: DVec3) -> (DVec3, DVec3) {
        let through = |point: DVec3| self.region.crossing(point, face).map(|span| (point, span));
        let centred = || Outline::of(&self.region, middle, edge).map(|outline| outline.centre);
        let off_bone = |centre: DVec3| middle + axis * (centre - middle).dot(axis);
        let usual = USUAL_THICKNESS * self.length / 2.0;
        let measured = through(middle).or_else(|| through(off_bone(centred()?)));
        let (point, (palm, back)) = measured.unwrap_or((middle, (-usual, usual)));
        let thickness = back - palm;
        let depth = (thickness + HANDLE_RADIUS * self.length).min((thickness / 2.0).max(DEEPEST_HANDLE * self.length));
        (point + face * (back - depth), point + face * palm.midpoint(back))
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
