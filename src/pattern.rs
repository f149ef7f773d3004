//! Names in which `*` stands for any text, as profiles, `--clip` and `exclude` have them.

use regex::{Regex, RegexBuilder};
use std::sync::OnceLock;

/// Some patterns, which match in any case.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patterns {
    plain: Vec<String>,
    starred: Vec<String>,
    /// All of `starred` in one. It is compiled on first use, since a model needs few of the profiles' patterns.
    regex: OnceLock<Option<Regex>>,
}

impl Patterns {
    pub fn new(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let lower_case = patterns.into_iter().map(|pattern| pattern.as_ref().to_lowercase());
        let (starred, plain) = lower_case.partition(|pattern| pattern.contains('*'));
        Self { plain, starred, regex: OnceLock::new() }
    }

    pub fn iter(&self) -> impl Iterator<Item = &String> {
        self.plain.iter().chain(&self.starred)
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// Whether any of them matches the whole name.
    pub fn matches(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        // Compiling is slow, so it waits for a name that has all of a pattern's text.
        let may_match = |pattern: &String| pattern.split('*').all(|text| name.contains(text));
        let is_match = || self.regex.get_or_init(|| self.compile()).iter().any(|regex| regex.is_match(&name));
        self.plain.contains(&name) || self.starred.iter().any(may_match) && is_match()
    }

    fn compile(&self) -> Option<Regex> {
        self.starred.first()?;
        let choice = |pattern: &String| pattern.split('*').map(regex::escape).collect::<Vec<_>>().join(".*");
        let choices: Vec<_> = self.starred.iter().map(choice).collect();
        // Escaped text always parses, and its size is bounded by that of a YAML file.
        RegexBuilder::new(&format!("(?s)^(?:{})$", choices.join("|"))).size_limit(usize::MAX).build().ok()
    }
}

/// The places of the names that are the pattern itself, or failing that of those that it matches.
pub(crate) fn places(pattern: &str, names: &[impl AsRef<str>]) -> Vec<usize> {
    let those = |matches: &dyn Fn(&str) -> bool| (0..names.len()).filter(|&at| matches(names[at].as_ref())).collect();
    let (exact, loose): (Vec<_>, _) = (those(&|name| name == pattern), Patterns::new([pattern]));
    if exact.is_empty() { those(&|name| loose.matches(name)) } else { exact }
}

/// The subject of the warning that a pattern under this key matches nothing.
pub(crate) fn subject(key: &str, pattern: &str) -> String {
    format!("{key}: {pattern}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_is_any_text_and_every_other_sign_is_itself() {
        let matches = |pattern: &str, name: &str| Patterns::new([pattern]).matches(name);
        assert!(matches("MCH-*", "mch-Foot") && matches("*_ik*", "foot_ik.l") && matches("a*b*c", "a-b\n-c"));
        assert!(matches("*(1)|[É]", "Walk (1)|[é]") && matches("Root", "root"));
        assert!(!matches("*_ik*", "spike") && !matches("root", "root.x") && !matches("ab*bc", "abc"));
        assert!(!matches("a.*", "ab") && !Patterns::default().matches(""));
    }
}
