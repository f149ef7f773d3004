//! `rigmap completions`

use super::{Cli, Console, Outcome};
use clap::CommandFactory;
use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  rigmap completions bash > ~/.local/share/bash-completion/completions/rigmap
  rigmap completions zsh > ~/.zfunc/_rigmap
  rigmap completions fish > ~/.config/fish/completions/rigmap.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: Args, console: &mut Console) -> rigmap::Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "rigmap", &mut script);
    let script = String::from_utf8_lossy(&script);
    console.data(&serde_json::json!({ "script": script }));
    if !console.is_json() {
        console.printed(std::io::Write::write_all(&mut std::io::stdout(), script.as_bytes()));
    }
    Ok(Outcome::Done)
}
