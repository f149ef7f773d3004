//! Which face a model is to get: its avatar's, or else the one that the options ask for.

use super::Model;
use crate::avatar::face::{Atlas, Face};
use crate::{Result, Warning, WarningKind};
use std::path::Path;

impl Model {
    /// `read` is asked for the atlas, if that is a person's own.
    pub(crate) fn with_face(mut self, read: impl FnOnce(&Path) -> Result<Vec<u8>>) -> Result<Self> {
        let Self { avatar, options, report, .. } = &mut self;
        let is_asked = options.asks_for_a_face();
        if is_asked && avatar.has_no_face && !options.is_for_a_set {
            let message = "it gets no face, since its avatar says `face: false`";
            report.warnings.push(Warning::new(WarningKind::Ignored, "face", message));
        }
        let wanted = avatar.face.clone().or_else(|| (is_asked && !avatar.has_no_face).then(Face::default));
        if let Some(mut face) = wanted.filter(|_| options.textures) {
            // A set's atlas is for the models that have none of their own.
            let given = options.atlas.clone().filter(|_| !options.is_for_a_set || face.atlas.is_none());
            face.atlas = given.map(Atlas::at).or(face.atlas);
            face.read_atlas(read)?;
            self.inputs.extend(face.atlas.iter().map(|atlas| atlas.path.clone()));
            self.face = Some(face);
        }
        Ok(self)
    }

    /// Whether it gets a face that its avatar does not ask for.
    pub(crate) fn has_unsaved_face(&self) -> bool {
        self.face.is_some() && self.avatar.face.is_none() && self.report.humanoid
    }
}
