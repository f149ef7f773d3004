//! VRM 0's author and licence terms as VRM 1's. Where the two do not say the same, the result is the stricter.

use super::values::without_nulls;
use crate::scene::Json;
use serde_json::{Value, json};

pub(super) fn upgrade(meta: &Value) -> Json {
    let text = |key: &str| meta[key].as_str().map(str::trim).filter(|text| !text.is_empty());
    // The misspellings are the format's.
    let allows = |key: &str| meta[key] == "Allow";
    let licence = text("licenseName").unwrap_or_default();
    let mut links: Vec<String> =
        ["otherLicenseUrl", "otherPermissionUrl"].into_iter().filter_map(text).map(Into::into).collect();
    links.dedup();
    // Another document may restrict what a Creative Commons licence allows, and VRM 1 has no switch for share-alike.
    let is_one_of = |licences: &[&str]| links.is_empty() && licences.contains(&licence);
    let may_change = is_one_of(&["CC0", "CC_BY", "CC_BY_NC"]);
    let may_share = may_change || is_one_of(&["CC_BY_ND", "CC_BY_NC_ND"]);
    let needs_no_credit = is_one_of(&["CC0"]);
    // Viewers show the first as the terms, so the author's own come before the licence that they restrict.
    links.extend(creative_commons_link(licence));
    let terms = json!({
        "name": text("title"),
        "version": text("version"),
        "authors": Vec::from_iter(text("author")),
        "contactInformation": text("contactInformation"),
        "references": text("reference").map(|reference| [reference]),
        "avatarPermission": match text("allowedUserName") {
            Some("Everyone") => "everyone",
            Some("ExplicitlyLicensedPerson") => "onlySeparatelyLicensedPerson",
            _ => "onlyAuthor",
        },
        "allowExcessivelyViolentUsage": allows("violentUssageName"),
        "allowExcessivelySexualUsage": allows("sexualUssageName"),
        // VRM 0 does not say that a company may.
        "commercialUsage":
            if allows("commercialUssageName") && !licence.contains("_NC") { "personalProfit" } else { "personalNonProfit" },
        "creditNotation": if needs_no_credit { "unnecessary" } else { "required" },
        "allowRedistribution": may_share,
        "modification": if may_change { "allowModificationRedistribution" } else { "prohibited" },
        "otherLicenseUrl": links.first(),
        "thirdPartyLicenses": links.get(1..).filter(|more| !more.is_empty()).map(|more| more.join("\n")),
    });
    without_nulls(terms)
}

fn creative_commons_link(licence: &str) -> Option<String> {
    let path = match licence {
        "CC0" => "publicdomain/zero/1.0".into(),
        _ => format!("licenses/{}/4.0", licence.strip_prefix("CC_")?.to_lowercase().replace('_', "-")),
    };
    Some(format!("https://creativecommons.org/{path}/"))
}
