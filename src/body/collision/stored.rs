//! Giving each converted character its [`Capsules`]. That comes after the rebuild, since it needs a [`Body`].

use super::capsules::Capsules;
use crate::body::roles::Body;
use crate::{Character, Model, Result, Warning, WarningKind};

impl Model {
    pub(crate) fn rebuild_with_capsules(self) -> Result<Character> {
        let stored = Capsules::stored(&self.scene).filter(|_| self.is_converted_as_it_is());
        let is_broken = Capsules::json_in(&self.scene).is_some() && Capsules::stored(&self.scene).is_none();
        let mut character = self.rebuild()?;
        if is_broken {
            let message =
                "`Root`'s `extras.collider` has no capsule, an unknown slot or a wrong number, so it is fitted anew";
            character.warnings.push(Warning::new(WarningKind::Repaired, Capsules::KEY, message));
        }
        if stored.is_none() {
            character.store_capsules();
        }
        Ok(character)
    }
}

impl Character {
    pub(crate) fn store_capsules(&mut self) {
        let fitted = Capsules::fitted(&Body::of(self)).and_then(|fitted| serde_json::to_value(fitted).ok());
        self.scene.nodes[Self::ROOT.0].set_extra(Capsules::KEY, fitted);
    }
}
