//! The `rigmap` command.

mod cli;

fn main() -> std::process::ExitCode {
    cli::run()
}
