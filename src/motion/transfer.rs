//! Carrying a clip from one body to another through their T-poses.

use super::tracks::{mapped, product, rotation_of};
use crate::avatar::{Side, Slot};
use crate::body::{Body, Playback};
use crate::scene::{Clip, Track, arc, rounded};
use crate::{Character, Warning, WarningKind};
use glam::{DQuat, DVec3};

/// How the source's world becomes the target's.
#[derive(Clone, Copy)]
pub(super) struct Scaling {
    /// The factor along the ground.
    pub stride: f64,
    /// The factor upwards.
    pub rise: f64,
    /// The source's level that becomes y = 0.
    pub floor: f64,
}

impl Scaling {
    pub fn by_hips(from: &Body, to: &Body, floor: f64) -> Self {
        let factor = to.stature() / from.stature();
        Self { stride: factor, rise: factor, floor }
    }

    fn scale(&self, vector: DVec3) -> DVec3 {
        vector * DVec3::new(self.stride, self.rise, self.stride)
    }
}

/// The four long bones of each side, each as the slots at its ends.
pub(super) fn long_bones() -> impl Iterator<Item = (Slot, Slot)> {
    Side::BOTH.into_iter().flat_map(|side| {
        let ([_, upper_arm, lower_arm, hand], [thigh, shin, foot, _]) = (side.arm(), side.leg());
        [(upper_arm, lower_arm), (lower_arm, hand), (thigh, shin), (shin, foot)]
    })
}

/// A clip for `to` in which every slot is turned as the source's is: rotations, and the travel of `Root` and `Hips`.
pub(super) fn transfer(from: Playback, to: &Body, scaling: Scaling) -> Clip {
    let mut clip = from.clip.without_tracks();
    clip.metadata.speed_removed = clip.metadata.speed_removed.map(|speed| rounded(speed * scaling.stride, 4));
    for (slot, joint) in to.joints.set() {
        if to.is_mapped(slot) && from.body.joints[slot].is_some() && from.clip.covers(Some(slot)) {
            // A joint that the target lacks folds into its children.
            let lacking = slot.ancestors().take_while(|&above| !to.is_mapped(above));
            let folded = lacking
                .fold(aimed_rotations(from, slot), |below, above| product(&aimed_rotations(from, above), &below));
            let pointed = point_stiff_limb(from, to, slot).map(|pointing| product(&folded, &pointing));
            clip.tracks_mut(joint).rotation = Some(pointed.unwrap_or(folded));
        }
    }
    if from.clip.covers(None) {
        transfer_travel(from, to, scaling, &mut clip);
    }
    clip
}

/// Where the target's whole limb is the one bone in `slot`, the turn that points it at the source's hand or foot.
fn point_stiff_limb(from: Playback, to: &Body, slot: Slot) -> Option<Track<DQuat>> {
    let next =
        |slot: Slot| long_bones().find(|bone| bone.0 == slot).map(|bone| bone.1).filter(|&end| !to.is_mapped(end));
    let (middle, end) = (next(slot)?, next(next(slot)?)?);
    let [upper, lower] =
        [(slot, middle), (middle, end)].map(|(start, end)| from.body.rest(end) - from.body.rest(start));
    Some(mapped(&aimed_rotations(from, middle), |bend| arc(upper + lower, upper + *bend * lower, DVec3::Z)))
}

/// A clip that scales the whole body, as one from a wrongly scaled armature does, played at the body's own size.
pub(super) fn at_true_size(from: Playback) -> Option<(Clip, Warning)> {
    let [thigh, shin, foot, _] = Side::Left.leg();
    let factor = |time: f64| {
        let [a, b, c] = [thigh, shin, foot].map(|slot| from.slot(slot, time).translation);
        (a.distance(b) + b.distance(c)) / from.body.limb_length([thigh, shin, foot])
    };
    let factors: Vec<f64> = from.clip.moments(5).map(factor).collect();
    let is_steady = factors.iter().all(|factor| (factor / factors[0] - 1.0).abs() < 0.2);
    let factor = Some(factors[0]).filter(|factor| is_steady && !(0.5..2.0).contains(factor))?;
    let mut clip = transfer(from, from.body, Scaling::by_hips(from.body, from.body, 0.0));
    let places = clip.nodes.iter_mut().filter_map(|tracks| tracks.translation.as_mut());
    places.flat_map(|track| &mut track.values).for_each(|at| *at /= factor);
    let message = format!("clip {:?} plays its body at {factor:.2} times its size, which is undone", clip.name);
    Some((clip, Warning::new(WarningKind::Repaired, &from.clip.name, message)))
}

fn transfer_travel(from: Playback, to: &Body, scaling: Scaling, clip: &mut Clip) {
    if let Some(source) = from.clip.tracks_of(Character::ROOT) {
        let root = clip.tracks_mut(Character::ROOT);
        root.rotation = source.rotation.clone();
        root.translation = source.translation.as_ref().map(|track| mapped(track, |at| scaling.scale(*at)));
    }
    let (rest, to_rest) = (from.body.rest(Slot::Hips), to.rest(Slot::Hips));
    let hips = from.clip.tracks_of(from.body.joint(Slot::Hips)).and_then(|tracks| tracks.translation.as_ref());
    let moved = |at: &DVec3| to_rest + scaling.scale(*at - DVec3::Y * scaling.floor - rest);
    let scaled = mapped(hips.unwrap_or(&Track::constant(rest)), moved);
    clip.tracks_mut(to.joint(Slot::Hips)).translation = Some(scaled);
}

/// The slot's local rotation on a body whose joints only turn.
fn aimed_rotations(from: Playback, slot: Slot) -> Track<DQuat> {
    let own = from.body.joints[slot].and_then(|joint| rotation_of(from.clip, joint));
    let mut rotations = own.cloned().unwrap_or_else(|| Track::constant(DQuat::IDENTITY));
    if let Some(aim) = aim(from, slot) {
        rotations = product(&rotations, &aim);
    }
    if let Some(aim) = slot.parent().and_then(|parent| aim(from, parent)) {
        rotations = product(&mapped(&aim, |aim| aim.inverse()), &rotations);
    }
    rotations
}

/// Where a clip moves the far joint of a long bone, the turn that points the bone at it.
fn aim(from: Playback, slot: Slot) -> Option<Track<DQuat>> {
    let end = from.body.joint(long_bones().find(|bone| bone.0 == slot)?.1);
    let rest = from.body.scene.node(end).rest.translation;
    let moved = from.clip.tracks_of(end)?.translation.as_ref()?;
    let aim = mapped(moved, |at| arc(rest, *at, DVec3::Z));
    (!aim.stays_at(&DQuat::IDENTITY, 1e-5)).then_some(aim)
}
