//! Counting decoded data against its limit.

use crate::Result;
use crate::limits::DECODED_BYTES;

/// The bytes of vertex data made so far. Instances, morph targets and wide skins multiply what a small file holds.
#[derive(Default)]
pub(super) struct Budget(usize);

impl Budget {
    pub fn spend(&mut self, items: usize, bytes_each: usize) -> Result<()> {
        self.0 = self.0.saturating_add(items.saturating_mul(bytes_each));
        DECODED_BYTES.check(self.0)
    }
}
