//! An avatar as the page sees it: a flat list of settings, so that two people's changes clash only where they meet.
//!
//! The keys are `size`, `up`, `forward`, `rest`, `legs` and `reviewed`, and `slots.`, `offsets.` and `joints.` before a
//! slot, and `parts.` before a part's name. Null is what an avatar means by saying nothing, and for a part that it is kept.

use crate::avatar::{Avatar, Rest, Size};
use crate::model::parts::choice::{choices, choose};
use crate::{Error, Options, Result, Scene, Slot};
use glam::DVec3;
use serde_json::{Map, Value, from_value, json};

pub(super) type Settings = Map<String, Value>;

const RESTS: [(&str, Rest); 2] = [("bind", Rest::Bind), ("nodes", Rest::Nodes)];

/// `scene` has all its parts.
pub(super) fn of(avatar: &Avatar, scene: &Scene) -> Settings {
    let size = match avatar.size {
        Size::Auto => Value::Null,
        Size::MetresPerUnit(scale) => json!({ "scale": scale }),
        Size::HeightMetres(height) => json!({ "height": height }),
    };
    let whole = [
        ("size", size),
        ("up", json!(avatar.up.map(|axis| axis.to_string()))),
        ("forward", json!(avatar.forward.map(|axis| axis.to_string()))),
        ("rest", json!(RESTS.iter().find(|rest| rest.1 == avatar.rest).map(|rest| rest.0))),
        ("legs", json!(avatar.has_bent_legs.map(|is_bent| if is_bent { "bent" } else { "straight" }))),
        ("reviewed", json!(avatar.is_reviewed.then_some(true))),
    ];
    let of_slot = |slot: Slot| {
        let [offset, joint] =
            [avatar.offsets[slot], avatar.joints[slot].at].map(|it| json!(it.map(|it| it.to_array())));
        [("slots", json!(avatar.slots[slot].bone)), ("offsets", offset), ("joints", joint)]
            .map(|(section, value)| (format!("{section}.{slot}"), value))
    };
    let parts = choices(scene, avatar, &Options::default()).into_iter();
    let parts = parts.map(|(name, part)| (format!("parts.{name}"), json!(part.left_out.map(|_| false))));
    let all = whole.into_iter().map(|(key, value)| (key.into(), value)).chain(Slot::all().flat_map(of_slot));
    all.chain(parts).filter(|(_, value)| !value.is_null()).collect()
}

pub(super) fn applied(mut avatar: Avatar, edits: &Settings, scene: &Scene) -> Result<Avatar> {
    for (key, value) in edits {
        let refused = || Error::usage(format!("{key} cannot be {value}")).next("undo that change");
        apply(&mut avatar, key, value, scene).ok_or_else(refused)?;
    }
    Ok(avatar)
}

fn apply(avatar: &mut Avatar, key: &str, value: &Value, scene: &Scene) -> Option<()> {
    let text = || from_value::<Option<String>>(value.clone()).ok();
    let axis = || text()?.map(|word| word.parse()).transpose().ok();
    let vector = || Some(from_value::<Option<[f64; 3]>>(value.clone()).ok()?.map(DVec3::from));
    match key.split_once('.').unwrap_or((key, "")) {
        ("size", "") => {
            let scale = value["scale"].as_f64().map(Size::MetresPerUnit);
            let given = scale.or(value["height"].as_f64().map(Size::HeightMetres));
            avatar.size = given.or(value.is_null().then_some(Size::Auto))?;
        }
        ("up", "") => avatar.up = axis()?,
        ("forward", "") => avatar.forward = axis()?,
        ("rest", "") => avatar.rest = RESTS.iter().find(|rest| value == rest.0).map_or(Rest::Auto, |rest| rest.1),
        ("legs", "") => avatar.has_bent_legs = text()?.map(|word| word == "bent"),
        ("reviewed", "") => avatar.is_reviewed = value == true,
        ("slots", slot) => avatar.slots[Slot::from_name(slot)?].bone = text()?,
        ("offsets", slot) => avatar.offsets[Slot::from_name(slot)?] = vector()?,
        ("joints", slot) => avatar.joints[Slot::from_name(slot)?].at = vector()?,
        ("parts", name) => choose(scene, avatar, name, value.as_bool().unwrap_or(true)),
        _ => return None,
    }
    Some(())
}
