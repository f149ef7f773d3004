//! The JSON that a scene holds as a file had it.

use serde_json::Value;

/// A JSON object, such as glTF's `extras`.
pub(crate) type Json = serde_json::Map<String, Value>;

pub(crate) fn as_index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

/// Calls `found` on an object and on each one inside it, leaving `extras` alone.
pub(crate) fn visit_objects(object: &mut Json, found: &mut dyn FnMut(&mut Json)) {
    found(object);
    for (_, member) in object.iter_mut().filter(|member| member.0 != "extras") {
        let items = match member {
            Value::Array(items) => &mut items[..],
            one => std::slice::from_mut(one),
        };
        items.iter_mut().filter_map(Value::as_object_mut).for_each(|inner| visit_objects(inner, found));
    }
}
