//! Leaving out the vertex data that no material reads.

use crate::formats::{materials_of, texture_slots, uv_sets_needed};
use crate::scene::Scene;
use crate::{Warning, WarningKind};
use std::collections::BTreeSet;

/// A primitive with no material keeps all, since its material is yet to be made.
pub(super) fn remove(scene: &mut Scene) -> Option<Warning> {
    let reads = |material| {
        let has_normal_map = texture_slots(material).iter().any(|(name, _)| name.to_lowercase().contains("normal"));
        (uv_sets_needed(material), has_normal_map || material["extensions"]["KHR_materials_anisotropy"].is_object())
    };
    let (reads, mut removed): (Vec<_>, _) = (scene.materials.list.iter().map(reads).collect(), BTreeSet::new());
    scene.change_meshes(|_, mesh| {
        for primitive in mesh.primitives.iter_mut().filter(|primitive| primitive.material.is_some()) {
            let all = materials_of(primitive).filter_map(|material| reads.get(material));
            let (uv_sets, tangents) = all.fold((0, false), |most, own| (most.0.max(own.0), most.1 || own.1));
            removed.extend((primitive.uv_sets.len() > uv_sets).then_some("UVs"));
            removed.extend((primitive.color_sets.len() > 1).then_some("colours"));
            removed.extend((!tangents && !primitive.tangents.is_empty()).then_some("tangents"));
            primitive.uv_sets.truncate(uv_sets);
            primitive.color_sets.truncate(1);
            if !tangents {
                primitive.tangents.clear();
                primitive.targets.iter_mut().for_each(|target| target.tangents.clear());
            }
        }
    });
    let kinds = Vec::from_iter(removed).join(" and ");
    let message =
        format!("--web leaves out {kinds} that no material reads; --meshopt with the texture flags keeps them");
    (!kinds.is_empty()).then(|| Warning::new(WarningKind::Dropped, "attributes", message))
}
