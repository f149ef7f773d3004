//! Other names for the shared skeleton's joints, for a game that has its own.

use crate::avatar::{BoneMap, PerSlot, Side, Slot};
use crate::scene::Scene;
use crate::text::{UniqueNames, did_you_mean, fold, nearest};
use crate::yaml::{self, Yaml};
use crate::{Error, Result};
use std::borrow::Cow;

const BUILT_IN: [(&str, &str); 4] = [
    ("mixamo", include_str!("names/mixamo.yaml")),
    ("unity", include_str!("names/unity.yaml")),
    ("unreal", include_str!("names/unreal.yaml")),
    ("blender", include_str!("names/blender.yaml")),
];

/// The key in the `extras` of a renamed joint that says which slot it is.
pub(super) const SLOT_MARK: &str = "rigmap_slot";

/// What the joints are called in a written file. The default is the slots' own names.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Names {
    root: Option<String>,
    slots: PerSlot<Option<String>>,
}

impl Names {
    /// One of the sets that are built in: `mixamo`, `unity`, `unreal`, `vrm` or `blender`, in any case.
    pub fn built_in(name: &str) -> Result<Self> {
        let word = name.to_lowercase();
        if let Some((_, text)) = BUILT_IN.iter().find(|entry| entry.0 == word) {
            Self::from_yaml(&yaml::parse(text)?)
        } else if word == "vrm" {
            Ok(Self { root: Some("root".into()), slots: PerSlot::from_fn(|slot| Some(slot.vrm_name())) })
        } else {
            let near = did_you_mean(&nearest(&word, ["mixamo", "unity", "unreal", "vrm", "blender"], 1));
            let next = near.unwrap_or_else(|| "give mixamo, unity, unreal, vrm, blender or a YAML file".into());
            Err(Error::usage(format!("no set of names is called {word:?}")).next(next))
        }
    }

    pub(crate) fn from_yaml(top: &Yaml) -> Result<Self> {
        let fields = top.document(1, &["sides", "root", "slots"])?;
        let sides = fields.read("sides", Side::words)?.unwrap_or_else(|| ["Left".into(), "Right".into()]);
        let mut names = Self { root: fields.read("root", Yaml::text)?.map(Into::into), ..Self::default() };
        let mut taken = UniqueNames::for_nodes();
        taken.claim(names.root.as_deref().unwrap_or("Root"));
        for entry in fields.require("slots")?.entries()?.iter().filter(|entry| !entry.is_null()) {
            if fold(entry.key()) == "root" {
                return Err(entry.error("the root is no slot").next("move this line out of `slots:`"));
            }
            for slot in Slot::meant_by(entry)? {
                let name = entry.text()?.replace("{side}", &sides[slot.side().unwrap_or(Side::Left) as usize]);
                if name.is_empty() || taken.claim(&name) != name {
                    let next = "give each joint its own name, with {side} where it has its side";
                    return Err(entry.error(format!("{name:?} is empty, or the name of another joint")).next(next));
                }
                names.slots[slot] = Some(name);
            }
        }
        Ok(names)
    }

    /// Each slot's node by its name, in the built-in set that gives the 21 `joints` the names that they have.
    pub(super) fn joints_by_built_in_names(scene: &Scene, joints: &BoneMap) -> Option<BoneMap> {
        let sets = BUILT_IN.iter().map(|set| set.0).chain(["vrm"]).flat_map(Self::built_in);
        let nodes = |set: Self| BoneMap::from_fn(|slot| scene.find(set.slots[slot].as_deref().unwrap_or(slot.name())));
        sets.map(nodes).find(|found| Slot::core().iter().all(|&slot| found[slot] == joints[slot]))
    }

    /// The scene with these names. Any other node that has one of them gets a suffix.
    pub(crate) fn apply<'a>(&self, scene: &'a Scene, joints: &BoneMap) -> Cow<'a, Scene> {
        if *self == Self::default() {
            return Cow::Borrowed(scene);
        }
        let mut given = vec![None; scene.nodes.len()];
        given[0] = self.root.as_ref();
        joints.set().for_each(|(slot, joint)| given[joint.0] = self.slots[slot].as_ref());
        let (mut scene, mut unique) = (scene.clone(), UniqueNames::for_nodes());
        given.iter().flatten().for_each(|name| drop(unique.claim(name)));
        for (node, given) in scene.nodes.iter_mut().zip(given) {
            node.name = given.cloned().unwrap_or_else(|| unique.claim(&node.name));
        }
        for (slot, joint) in joints.set() {
            let node = &mut scene.nodes[joint.0];
            if node.name != slot.name()
                && let Some(extras) = node.extras.get_or_insert(serde_json::json!({})).as_object_mut()
            {
                extras.insert(SLOT_MARK.into(), slot.name().into());
            }
        }
        Cow::Owned(scene)
    }
}
