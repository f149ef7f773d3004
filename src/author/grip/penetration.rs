//! Finding the clips in which a prop goes through the trunk, the head or a thigh.

use super::prop::Prop;
use crate::body::{Body, Collider, Obstacle, Playback, SampledClip, spread};
use crate::scene::{Clip, NodeId};
use crate::{Character, Warning, WarningKind};
use glam::Vec3A;
use rayon::prelude::*;

const FRAMES_A_SECOND: f64 = 30.0;
/// As a share of the body's height. A shield that brushes a hip is less deep.
const DEEPEST: f64 = 0.02;
/// The same for how much deeper a prop may be worn.
const WORN: f64 = 0.02;
const POINTS: usize = 160;

/// One for each prop and clip. Each prop comes with its name and its socket.
pub(super) fn warnings(character: &Character, props: &[(&str, &Prop, NodeId)]) -> Vec<Warning> {
    let (body, clips) = (Body::of(character), &character.scene.clips);
    let Some(collider) = (!clips.is_empty() && !props.is_empty()).then(|| Collider::of(&body)).flatten() else {
        return Vec::new();
    };
    let mut warnings = Vec::new();
    for &(name, prop, socket) in props {
        let gauge = Gauge { body: &body, collider: &collider, socket, points: scatter(prop) };
        let worn = gauge.worn();
        warnings.par_extend(clips.par_iter().filter_map(|clip| {
            let (depth, obstacle, time) = gauge.deepest(clip, &worn).filter(|it| it.0 > DEEPEST * collider.height)?;
            let message = format!(
                "clip {:?} on {}: prop {name:?} is {:.0} cm inside the {} at {time:.2} s; give it a `turn` or a `shift` for that clip, or put it away",
                clip.name,
                character.name,
                100.0 * depth,
                ["trunk", "head", "left thigh", "right thigh"][obstacle as usize]
            );
            Some(Warning::new(WarningKind::Penetration, &clip.name, message))
        }));
    }
    warnings
}

struct Gauge<'a> {
    body: &'a Body<'a>,
    collider: &'a Collider,
    socket: NodeId,
    points: Vec<Vec3A>,
}

/// For each point, how deep it is in each obstacle.
type Depths = Vec<[f32; Obstacle::ALL.len()]>;

impl Gauge<'_> {
    /// `None` while the prop is put away.
    fn depths(&self, poses: &SampledClip, frame: usize, is_forced: bool) -> Option<Depths> {
        let (playback, time, scene) = (poses.playback, poses.times[frame], &self.body.scene);
        let chain = [self.socket].into_iter().chain(scene.ancestors(self.socket)).map(|id| playback.local(id, time));
        let locals = chain.map(|local| if is_forced { crate::scene::visible(local) } else { local });
        let world = locals.fold(glam::DAffine3::IDENTITY, |below, local| local.affine() * below).as_affine3a();
        let obstacles = (world.matrix3.determinant() != 0.0)
            .then(|| self.collider.obstacles(&self.collider.palette(poses, frame)))?;
        let depth = |point, obstacle| {
            obstacles.way_out(obstacle, world.transform_point3a(point)).map_or(0.0, |it| it.1.max(0.0))
        };
        Some(self.points.iter().map(|&point| Obstacle::ALL.map(|obstacle| depth(point, obstacle))).collect())
    }

    /// What is a little inside in the T-pose is worn that way, as a hat is on its head.
    fn worn(&self) -> Depths {
        let rest = Clip::default();
        let depths = self.depths(&SampledClip::new(Playback::new(self.body, &rest), &[0.0]), 0, true);
        depths.unwrap_or_else(|| vec![Default::default(); self.points.len()])
    }

    /// The greatest depth in metres, where it is, and when.
    fn deepest(&self, clip: &Clip, worn: &Depths) -> Option<(f64, Obstacle, f64)> {
        let times: Vec<_> = clip.moments((clip.duration * FRAMES_A_SECOND) as usize + 2).collect();
        let mut deepest: Option<(f64, Obstacle, f64)> = None;
        for poses in SampledClip::blocks(Playback::new(self.body, clip), &times) {
            for frame in poses.frames() {
                for (now, before) in self.depths(&poses, frame, false).iter().flatten().zip(worn) {
                    for obstacle in Obstacle::ALL {
                        let depth = f64::from(now[obstacle as usize])
                            - f64::from(before[obstacle as usize]).min(WORN * self.collider.height);
                        if deepest.is_none_or(|most| depth > most.0) {
                            deepest = Some((depth, obstacle, poses.times[frame]));
                        }
                    }
                }
            }
        }
        deepest
    }
}

/// Evenly over its area, since a blade has no vertex between its guard and its tip.
fn scatter(prop: &Prop) -> Vec<Vec3A> {
    let areas = prop.triangles.iter().map(|[a, b, c]| (b - a).cross(c - a).length());
    let point = |(triangle, [u, v]): (usize, [f64; 2])| {
        let [a, b, c] = prop.triangles[triangle];
        a.lerp(b.lerp(c, v), u.sqrt()).as_vec3a()
    };
    spread(areas, POINTS, 0.0).into_iter().map(point).collect()
}
