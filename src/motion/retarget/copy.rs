//! Copying rotation keys as they are, from each source bone to the target's bone in the same slot.

use crate::avatar::Slot;
use crate::body::{Body, Playback};
use crate::motion::tracks::{mapped, rotation_of};
use crate::motion::transfer::{Scaling, transfer};
use crate::scene::{Clip, polar};
use crate::{Character, Warning, WarningKind};
use glam::DQuat;

/// Two exports of one rig differ by less than this.
const SAME_DEGREES: f64 = 5.0;

/// A clip for `to` in which the rigs' own bones have the same rotation keys.
pub(super) fn copy(from: Playback, to: &Body, scaling: Scaling) -> Clip {
    // With the joints at rest, no bone is turned to point at the next.
    let mut turns_only = from.clip.clone();
    let travels = |node| node == Character::ROOT || node == from.body.joint(Slot::Hips);
    turns_only.nodes.iter_mut().filter(|tracks| !travels(tracks.node)).for_each(|tracks| tracks.translation = None);
    let mut clip = transfer(Playback::new(from.body, &turns_only), to, scaling);
    change_axes(from.body, to, &mut clip);
    clip
}

fn change_axes(from: &Body, to: &Body, clip: &mut Clip) {
    let change = |slot: Slot| bone_axes(from, slot) * bone_axes(to, slot).inverse();
    for (slot, joint) in to.joints.set() {
        let Some(rotations) = rotation_of(clip, joint) else { continue };
        let parents = slot.ancestors().find(|&above| to.is_mapped(above)).map_or(DQuat::IDENTITY, change);
        let own = change(slot);
        clip.tracks_mut(joint).rotation = Some(mapped(rotations, |rotation| parents.inverse() * *rotation * own));
    }
}

/// How the rig's own bone in a slot is turned in the T-pose.
fn bone_axes(body: &Body, slot: Slot) -> DQuat {
    let own = body.origins.iter().find(|origin| body.slot_for(origin.joint) == Some(slot));
    own.map_or(DQuat::IDENTITY, |origin| {
        let slot_from_joint = Playback::new(body, &Clip::default()).under(body.joint(slot), origin.joint, 0.0);
        polar((slot_from_joint * origin.joint_from_bone).matrix3)
    })
}

/// How a slot was turned from the T-pose when the mesh was bound.
fn bound_turn(body: &Body, slot: Slot) -> DQuat {
    let skin = &body.scene.skins[0];
    let index = skin.joints.iter().position(|&joint| joint == body.joint(slot));
    index.map_or(DQuat::IDENTITY, |index| polar(skin.joint_from_mesh[index].matrix3))
}

/// Where the two rigs are not the same.
pub(super) fn differences(from: &Body, to: &Body) -> Vec<Warning> {
    let widest = |what: &str, rotation: fn(&Body, Slot) -> DQuat| {
        let shared = Slot::core().iter().filter(|&&slot| from.is_mapped(slot) && to.is_mapped(slot));
        let gaps = shared.map(|&slot| (slot, rotation(from, slot).angle_between(rotation(to, slot)).to_degrees()));
        let (slot, degrees) = gaps.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|gap| gap.1 > SAME_DEGREES)?;
        let message = format!(
            "the {what} of {} and {} differ, by {degrees:.0}° at {slot}; if copied keys look wrong, use --mode pose",
            from.name, to.name
        );
        Some(Warning::new(WarningKind::RigsDiffer, slot.name(), message))
    };
    // A file with no mesh has no bind pose to compare.
    let have_rests = !from.scene.parts.is_empty() && !to.scene.parts.is_empty();
    let rests = widest("rest poses", bound_turn).filter(|_| have_rests);
    widest("bone axes", bone_axes).into_iter().chain(rests).collect()
}
