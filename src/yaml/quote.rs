//! Writing a name so that it stays text.

/// The text as a YAML scalar that any parser reads back as that text.
pub(crate) fn quote(text: &str) -> String {
    let word = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"].contains(&text.to_lowercase().as_str());
    let starts_well = text.starts_with(|c: char| c.is_alphabetic() || c == '_') || text.starts_with("../");
    let harmless = text.chars().all(|c| c.is_alphanumeric() || "_-.:|/ ()".contains(c));
    if starts_well && harmless && !word && !text.contains(": ") && !text.ends_with([' ', ':']) {
        return text.to_owned();
    }
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control()
            || matches!(c, '\u{a0}' | '\u{2028}'..='\u{202e}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') =>
        {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// `key: [a, b]`, on one line.
pub(crate) fn list_entry(key: &str, texts: &[String]) -> String {
    // Some parsers take any colon between brackets for a key's.
    let item = |text: &String| match quote(text) {
        plain if plain == *text && plain.contains(':') => format!("\"{plain}\""),
        quoted => quoted,
    };
    format!("{key}: [{}]", texts.iter().map(item).collect::<Vec<_>>().join(", "))
}
