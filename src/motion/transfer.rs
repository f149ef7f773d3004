//! Carrying a clip from one body to another through their T-poses.

use super::extras::{self, SPEED_REMOVED, covers};
use super::played::Played;
use super::tracks::{mapped, product, rotation_of, tracks_mut};
use crate::Character;
use crate::avatar::{Side, Slot};
use crate::scene::{Clip, Track, arc};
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
    pub fn by_hips(from: &Character, to: &Character, floor: f64) -> Self {
        let factor = to.hips_height() / from.hips_height();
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
pub(super) fn transfer(from: Played, to: &Character, scaling: Scaling) -> Clip {
    let Clip { name, duration, extras, .. } = from.clip;
    let mut clip = Clip { name: name.clone(), duration: *duration, extras: extras.clone(), ..Clip::default() };
    if let Some(speed) = extras::number(&clip, SPEED_REMOVED) {
        clip.extras.insert(SPEED_REMOVED.into(), extras::rounded(speed * scaling.stride).into());
    }
    for (slot, joint) in to.joints.set() {
        if to.is_mapped(slot) && from.body.joints[slot].is_some() && covers(from.clip, Some(slot)) {
            // A joint that the target lacks folds into its children.
            let lacking = slot.ancestors().take_while(|&above| !to.is_mapped(above));
            let folded = lacking.fold(turn(from, slot), |below, above| product(&turn(from, above), &below));
            tracks_mut(&mut clip, joint).rotation = Some(folded);
        }
    }
    if covers(from.clip, None) {
        transfer_travel(from, to, scaling, &mut clip);
    }
    clip
}

fn transfer_travel(from: Played, to: &Character, scaling: Scaling, clip: &mut Clip) {
    if let Some(source) = from.clip.tracks_of(Character::ROOT) {
        let root = tracks_mut(clip, Character::ROOT);
        root.rotation = source.rotation.clone();
        root.translation = source.translation.as_ref().map(|track| mapped(track, |at| scaling.scale(*at)));
    }
    let still = Track::constant(from.body.rest(Slot::Hips));
    let hips = from.clip.tracks_of(from.body.joint(Slot::Hips)).and_then(|tracks| tracks.translation.as_ref());
    let scaled = mapped(hips.unwrap_or(&still), |at| scaling.scale(*at - DVec3::Y * scaling.floor));
    tracks_mut(clip, to.joint(Slot::Hips)).translation = Some(scaled);
}

/// The slot's local rotation on a body whose joints only turn.
fn turn(from: Played, slot: Slot) -> Track<DQuat> {
    let own = from.body.joints[slot].and_then(|joint| rotation_of(from.clip, joint));
    let mut turn = own.cloned().unwrap_or_else(|| Track::constant(DQuat::IDENTITY));
    if let Some(aim) = aim(from, slot) {
        turn = product(&turn, &aim);
    }
    if let Some(aim) = slot.parent().and_then(|parent| aim(from, parent)) {
        turn = product(&mapped(&aim, |aim| aim.inverse()), &turn);
    }
    turn
}

/// Where a clip moves the far joint of a long bone, the turn that points the bone at it.
fn aim(from: Played, slot: Slot) -> Option<Track<DQuat>> {
    let end = from.body.joint(long_bones().find(|bone| bone.0 == slot)?.1);
    let rest = from.body.scene.node(end).rest.translation;
    let moved = from.clip.tracks_of(end)?.translation.as_ref()?;
    let aim = mapped(moved, |at| arc(rest, *at, DVec3::Z));
    (!aim.stays_at(&DQuat::IDENTITY, 1e-5)).then_some(aim)
}
