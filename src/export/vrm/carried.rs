//! A VRM source's expressions, look-at and spring bones, less what refers to a node or a material that is gone.

use crate::avatar::BoneMap;
use crate::scene::{Json, Node, NodeId, Scene, Trs, as_index, visit_objects};
use crate::text::count;
use crate::{Character, Warning, WarningKind};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

/// Keeps the items of the object's list that `stays` accepts, and returns each item's new index.
fn retain(object: &mut Json, list: &str, mut stays: impl FnMut(&mut Value) -> bool) -> Vec<Option<usize>> {
    let (mut new_indices, mut kept) = (Vec::new(), 0..);
    if let Some(Value::Array(items)) = object.get_mut(list) {
        items.retain_mut(|item| {
            new_indices.push(stays(item).then(|| kept.next()).flatten());
            new_indices.last() != Some(&None)
        });
    }
    new_indices
}

/// Renumbers a list of indices, and says whether any is left.
fn renumber(object: &mut Json, list: &str, new_indices: &[Option<usize>]) -> bool {
    let stays =
        |item: &mut Value| as_index(item).and_then(|old| *new_indices.get(old)?).map(|it| *item = it.into()).is_some();
    retain(object, list, stays).iter().any(Option::is_some)
}

/// VRM's schema has no null and no empty list.
fn tidy(json: &mut Json) {
    visit_objects(json, &mut |object| {
        object.retain(|_, it| !it.is_null() && it.as_array().is_none_or(|it| !it.is_empty()))
    });
}

fn report(lost: usize, what: &str, warnings: &mut Vec<Warning>) {
    if lost > 0 {
        let message = format!("the VRM loses {}, for want of the part or the bone concerned", count(lost, what));
        warnings.push(Warning::new(WarningKind::Dropped, what, message));
    }
}

pub(super) fn face(mut face: Json, scene: &Scene, warnings: &mut Vec<Warning>) -> Json {
    let targets: FxHashMap<_, _> = scene.parts.iter().map(|part| (part.node.0, part.mesh.morph_names.len())).collect();
    let targets_at = |item: &Value| targets.get(&as_index(&item["node"])?).copied();
    let mut lost = 0;
    visit_objects(&mut face, &mut |object| {
        retain(object, "meshAnnotations", |annotation| targets_at(annotation).is_some());
        let is_there =
            |bind: &mut Value| as_index(&bind["index"]).zip(targets_at(bind)).is_some_and(|(it, all)| it < all);
        let mut binds = retain(object, "morphTargetBinds", is_there);
        for list in ["materialColorBinds", "textureTransformBinds"] {
            binds.extend(retain(object, list, |bind| bind["material"].is_u64()));
        }
        lost += binds.iter().filter(|new| new.is_none()).count();
    });
    report(lost, "expression bind", warnings);
    if let Some(Value::Object(look_at)) = face.get_mut("lookAt") {
        look_at.shift_remove("node");
    }
    tidy(&mut face);
    face
}

/// `None` if nothing swings. The scene gains a node for the end of each chain that had none.
pub(super) fn springs(mut all: Json, scene: &mut Scene, slots: &BoneMap, warnings: &mut Vec<Warning>) -> Option<Json> {
    let colliders = retain(&mut all, "colliders", |collider| collider["node"].is_u64());
    let groups = retain(&mut all, "colliderGroups", |group| {
        group.as_object_mut().is_some_and(|group| renumber(group, "colliders", &colliders))
    });
    let mut names = scene.taken_names();
    let springs = retain(&mut all, "springs", |spring| {
        let Some(spring) = spring.as_object_mut() else { return false };
        renumber(spring, "colliderGroups", &groups);
        let mut last = None;
        let joints = retain(spring, "joints", |joint| {
            let Some(node) = as_index(&joint["node"]).map(NodeId) else { return false };
            if let Ok(tail) = serde_json::from_value::<[f64; 3]>(joint["tail"].clone()) {
                let end = || {
                    let name = names.claim(&format!("{}_end", scene.node(node).name));
                    scene.push(Node { name, parent: Some(node), rest: Trs::at(tail.into()), ..Node::default() })
                };
                return (last == Some(node)).then(end).map(|end| *joint = json!({ "node": end.0 })).is_some();
            }
            // A joint whose own node is gone has come to lie on a slot, which must not swing.
            let swings = node != Character::ROOT && slots.set().all(|(_, slot)| slot != node);
            let stays = swings && last.is_none_or(|last| scene.ancestors(node).any(|above| above == last));
            last = if stays { Some(node) } else { last };
            stays
        });
        joints.into_iter().flatten().count() >= 2
    });
    report(springs.iter().filter(|new| new.is_none()).count(), "spring", warnings);
    all.insert("specVersion".into(), "1.0".into());
    tidy(&mut all);
    Some(all).filter(|all| all.contains_key("springs") || all.contains_key("colliders"))
}
