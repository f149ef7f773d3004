//! Unreal drops a name's namespace and ignores its case, and refuses a skeleton in which two names are then the same.

use crate::avatar::BoneMap;
use crate::scene::Scene;
use crate::text::{UniqueNames, some_of};
use crate::{Character, Warning, WarningKind};

/// The slots keep their names.
pub(super) fn rename(scene: &mut Scene, joints: &BoneMap, warnings: &mut Vec<Warning>) {
    let mut names = UniqueNames::new(|name| {
        name.rsplit(':').next().unwrap_or(name).to_lowercase().replace([' ', '.', ',', '/', '`', '%', '-'], "_")
    });
    let mut order: Vec<_> = scene.ids().collect();
    order.sort_by_cached_key(|&id| id != Character::ROOT && joints.set().all(|(_, joint)| joint != id));
    let mut renamed = Vec::new();
    for id in order {
        let name = &mut scene.nodes[id.0].name;
        let free = names.claim(name);
        renamed.extend((free != *name).then(|| std::mem::replace(name, free)));
    }
    if let Some(first) = renamed.first() {
        let names = some_of(renamed.iter().map(String::as_str));
        let message = format!("{names} got a suffix, since Unreal would take another node's name for the same");
        warnings.push(Warning::new(WarningKind::Renamed, first, message));
    }
}
