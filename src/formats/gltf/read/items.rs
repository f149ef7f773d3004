//! What the readers of all kinds of item share: their names in messages, and their extras.

use crate::scene::Json;
use crate::{Error, Warning, WarningKind};
use serde_json::Value;

/// How a message speaks of an item of the file: `mesh "Body"`, or `mesh 3` if it has no name.
pub(super) fn label(kind: &str, name: &str, index: usize) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { format!("{kind} {name:?}") }
}

/// Says in which item of the file an error arose.
pub(super) fn inside(label: &str, error: &Error) -> Error {
    let placed = Error::file(format!("in {label}, {}", error.cause()));
    error.next_step().into_iter().fold(placed, Error::next)
}

/// Meshes and clips get members added to their extras, so those can only be an object.
pub(super) fn extras_object(extras: Option<&Value>, owner: &str, warnings: &mut Vec<Warning>) -> Json {
    if extras.is_some_and(|extras| !extras.is_object()) {
        let message = format!("the extras of {owner} are not a JSON object, so they were left out");
        warnings.push(Warning::new(WarningKind::Dropped, owner, message));
    }
    extras.and_then(Value::as_object).cloned().unwrap_or_default()
}
