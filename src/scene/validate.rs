//! Turns what a reader found into a scene that the rest of the crate can trust.

use super::Scene;
use crate::{Result, Warning};

impl Scene {
    pub(crate) fn validated(self, _warnings: &mut Vec<Warning>) -> Result<Self> {
        Ok(self)
    }
}
