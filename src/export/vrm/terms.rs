//! A VRM's author and licence terms.

use crate::export::{ExportOptions, Permission};
use crate::scene::Json;
use crate::{Character, Error, Result, Warning, WarningKind};
use serde_json::{Value, json};

/// The one licence that VRM 1.0 knows. The file's switches are its settings.
const LICENCE: &str = "https://vrm.dev/licenses/1.0/";

/// A VRM source's terms stay as they are. The options give it an author only if it names none.
pub(super) fn meta(
    character: &Character,
    source: Option<&Json>,
    options: &ExportOptions,
    warnings: &mut Vec<Warning>,
) -> Result<Json> {
    let is_text = |value: &Value| value.as_str().is_some_and(|text| !text.trim().is_empty());
    let named = |list: &Value| list.as_array().into_iter().flatten().filter(|it| is_text(it)).cloned().collect();
    let mut meta = source.cloned().unwrap_or_else(|| from_options(character, options));
    let (own, given): (Vec<_>, Vec<_>) =
        (meta.get("authors").map(named).unwrap_or_default(), named(&json!(options.authors)));
    let has_unused_terms =
        !options.allow.is_empty() || options.license_url.is_some() || !own.is_empty() && !given.is_empty();
    if source.is_some() && has_unused_terms {
        let message = "the source is a VRM, so its own author and licence terms stay, and those given are not used";
        warnings.push(Warning::new(WarningKind::Ignored, "terms", message));
    }
    let authors = if own.is_empty() { given } else { own };
    if authors.is_empty() {
        return Err(Error::usage("a VRM must name its author")
            .next("add --author NAME, and --allow for what others may do with it"));
    }
    meta.insert("authors".into(), authors.into());
    for (key, default) in [("name", character.name()), ("licenseUrl", LICENCE)] {
        if !meta.get(key).is_some_and(is_text) {
            meta.insert(key.into(), default.into());
        }
    }
    Ok(meta)
}

fn from_options(character: &Character, options: &ExportOptions) -> Json {
    use Permission::*;
    let allows = |permission| options.allow.contains(&permission);
    let first_of = |choices: &[(bool, &'static str)], strictest| {
        Value::from(choices.iter().find(|choice| choice.0).map_or(strictest, |choice| choice.1))
    };
    let performers = [(allows(Everyone), "everyone"), (allows(Licensees), "onlySeparatelyLicensedPerson")];
    let commerce = [(allows(Commercial), "corporation"), (allows(PersonalProfit), "personalProfit")];
    let changes = [
        (allows(Modification) && allows(Redistribution), "allowModificationRedistribution"),
        (allows(Modification), "allowModification"),
    ];
    let copyright = character.scene.asset.get("copyright").filter(|copyright| copyright.is_string());
    let terms = [
        ("copyrightInformation", copyright.cloned().into()),
        ("avatarPermission", first_of(&performers, "onlyAuthor")),
        ("allowExcessivelyViolentUsage", allows(Violent).into()),
        ("allowExcessivelySexualUsage", allows(Sexual).into()),
        ("commercialUsage", first_of(&commerce, "personalNonProfit")),
        ("allowPoliticalOrReligiousUsage", allows(Political).into()),
        ("allowAntisocialOrHateUsage", allows(Antisocial).into()),
        ("creditNotation", first_of(&[(allows(NoCredit), "unnecessary")], "required")),
        ("allowRedistribution", allows(Redistribution).into()),
        ("modification", first_of(&changes, "prohibited")),
        ("otherLicenseUrl", options.license_url.clone().into()),
    ];
    terms.into_iter().filter(|term| !term.1.is_null()).map(|(key, value)| (key.into(), value)).collect()
}
