//! Bodies with `legs: bent`, whose stance a clip adds to.

use super::tracks::{mapped, rotation_of};
use crate::avatar::{Side, Slot};
use crate::body::Body;
use crate::rig::legs::{self, Bends};
use crate::scene::Clip;
use glam::DQuat;

/// The share of the hips' height that is left when the legs have these bends.
fn height_share(body: &Body, bends: Bends) -> f64 {
    let [thigh, shin, foot, _] = Side::Left.leg().map(|slot| body.rest(slot));
    let lost = |length: f64, degrees: f64| length * (1.0 - degrees.to_radians().cos());
    let drop = lost(thigh.distance(shin), bends[0]) + lost(shin.distance(foot), bends[0] + bends[1]);
    (1.0 - drop / body.hips_height()).max(0.1)
}

/// Takes the source's stance out of a clip that was transferred to `to`, and puts the target's in.
pub(super) fn exchange(from: &Body, to: &Body, clip: &mut Clip) {
    let [old, new] = [from, to].map(|body| legs::stored(&body.scene).unwrap_or_default());
    if old == new {
        return;
    }
    for (slot, degrees) in
        Side::BOTH.into_iter().flat_map(|side| side.leg().into_iter().zip([0, 1, 2].map(|i| new[i] - old[i])))
    {
        let (joint, bend) = (to.joint(slot), DQuat::from_rotation_x(degrees.to_radians()));
        if let Some(track) = rotation_of(clip, joint) {
            clip.tracks_mut(joint).rotation = Some(mapped(track, |rotation| bend * *rotation));
        }
    }
    let hips = clip.nodes.iter_mut().filter(|tracks| tracks.node == to.joint(Slot::Hips));
    let factor = height_share(to, new) / height_share(from, old);
    for at in hips.filter_map(|tracks| tracks.translation.as_mut()).flat_map(|track| &mut track.values) {
        // A body that is higher than it stands is in the air, as high above the floor as before.
        at.y += at.y.clamp(0.0, to.hips_height() * height_share(from, old)) * (factor - 1.0);
    }
}
