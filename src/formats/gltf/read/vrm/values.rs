//! Reading and making the JSON of a VRM, in which any value may be missing or of another type.

use crate::scene::Json;
use serde_json::Value;

pub(super) fn items(list: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub(super) fn without_nulls(object: Value) -> Json {
    let Value::Object(mut members) = object else { return Json::new() };
    members.retain(|_, member| !member.is_null());
    members
}

/// VRM 0 leaves its own vectors in Unity's left-handed space.
pub(super) fn unity_vector(vector: &Value) -> Option<[f64; 3]> {
    let [x, y, z] = ["x", "y", "z"].map(|axis| vector[axis].as_f64().unwrap_or(0.0));
    vector.is_object().then_some([x, y, 0.0 - z])
}
