//! The flags that choose an output's format and the program that it is for.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rigmap::export::{Engine, ExportOptions, Format, Permission};

fn one_of<T: Copy + Send + Sync>(words: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    let find = |typed: String| words.iter().find(|word| word.0.eq_ignore_ascii_case(&typed)).map(|word| word.1);
    PossibleValuesParser::new(words.iter().map(|word| word.0)).try_map(move |typed| find(typed).ok_or("unknown"))
}

#[derive(clap::Args)]
#[command(next_help_heading = "Format")]
pub struct FormatArgs {
    /// The format to write, where no file name says it [default: glb, or the program's]
    #[arg(long, ignore_case = true, value_parser = one_of(Format::WORDS))]
    format: Option<Format>,
    /// Make the choices that this program's default import needs
    #[arg(long = "for", value_name = "PROGRAM", ignore_case = true, value_parser = one_of(Engine::WORDS))]
    engine: Option<Engine>,
}

impl FormatArgs {
    /// Changes the options that were typed, and no others.
    pub fn apply(&self, mut options: ExportOptions) -> ExportOptions {
        (options.format, options.engine) = (self.format.or(options.format), self.engine.or(options.engine));
        options
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "A VRM's terms, unless its source is a VRM")]
pub struct TermArgs {
    /// Who made the model; may be given more than once
    #[arg(long, value_name = "NAME")]
    author: Vec<String>,
    /// What others may do, with commas between [default: nothing]
    #[arg(long, value_name = "WHAT", value_delimiter = ',', ignore_case = true, value_parser = one_of(Permission::WORDS))]
    allow: Vec<Permission>,
    /// The address of further terms
    #[arg(long, value_name = "URL", alias = "licence-url")]
    license_url: Option<String>,
}

impl TermArgs {
    /// As [`FormatArgs::apply`]. A list that is typed replaces the set file's, so that terms can be made stricter.
    pub fn apply(&self, mut options: ExportOptions) -> ExportOptions {
        if !self.author.is_empty() {
            options.authors.clone_from(&self.author);
        }
        if !self.allow.is_empty() {
            options.allow.clone_from(&self.allow);
        }
        options.license_url = self.license_url.clone().or(options.license_url);
        options
    }
}
