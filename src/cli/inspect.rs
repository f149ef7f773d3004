//! `rigmap inspect`

use super::{Console, Outcome};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &mut Console) -> rigmap::Result<Outcome> {
    Err(rigmap::Error::new(rigmap::ErrorKind::Usage, "this command is not built yet"))
}
