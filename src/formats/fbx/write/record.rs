//! FBX's tree of records, and the objects and connections that a scene is made of.

use fbxcel::low::v7400::{ArrayAttributeEncoding, AttributeValue};
use fbxcel::writer::v7400::binary::{Result, Writer};
use glam::{DAffine3, DMat4, DVec3};
use std::io::Cursor;

pub(super) struct Record {
    pub name: &'static str,
    values: Vec<AttributeValue>,
    children: Vec<Record>,
}

/// `record!("Name", value, …)`. Each value keeps its Rust type in the file, and readers mind the difference.
macro_rules! record {
    ($name:expr $(, $value:expr)*) => {
        $crate::formats::fbx::write::record::Record::new($name, vec![$($value.into()),*])
    };
}
pub(super) use record;

impl Record {
    pub fn new(name: &'static str, values: Vec<AttributeValue>) -> Self {
        Self { name, values, children: Vec::new() }
    }

    pub fn with(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn write(self, writer: &mut Writer<Cursor<Vec<u8>>>) -> Result<()> {
        /// A shorter list gains next to nothing from compression.
        const SHORT: usize = 256;
        let encoding = |length: usize| (length > SHORT).then_some(ArrayAttributeEncoding::Zlib);
        let mut out = writer.new_node(self.name)?;
        for value in self.values {
            match value {
                AttributeValue::Bool(flag) => out.append_bool(flag),
                AttributeValue::I16(number) => out.append_i16(number),
                AttributeValue::I32(number) => out.append_i32(number),
                AttributeValue::I64(number) => out.append_i64(number),
                AttributeValue::F32(number) => out.append_f32(number),
                AttributeValue::F64(number) => out.append_f64(number),
                AttributeValue::ArrBool(list) => out.append_arr_bool_from_iter(encoding(list.len()), list),
                AttributeValue::ArrI32(list) => out.append_arr_i32_from_iter(encoding(list.len()), list),
                AttributeValue::ArrI64(list) => out.append_arr_i64_from_iter(encoding(list.len()), list),
                AttributeValue::ArrF32(list) => out.append_arr_f32_from_iter(encoding(list.len()), list),
                AttributeValue::ArrF64(list) => out.append_arr_f64_from_iter(encoding(list.len()), list),
                AttributeValue::String(text) => out.append_string_direct(&text),
                AttributeValue::Binary(bytes) => out.append_binary_direct(&bytes),
            }?;
        }
        self.children.into_iter().try_for_each(|child| child.write(writer))?;
        writer.close_node()
    }
}

pub(super) fn properties(list: impl IntoIterator<Item = Record>) -> Record {
    record!("Properties70").with(list)
}

pub(super) fn integer(name: &str, value: i32) -> Record {
    record!("P", name, "int", "Integer", "", value)
}

pub(super) fn choice(name: &str, value: i32) -> Record {
    record!("P", name, "enum", "", "", value)
}

pub(super) fn double(name: &str, value: f64) -> Record {
    record!("P", name, "double", "Number", "", value)
}

pub(super) fn text(name: &str, value: &str) -> Record {
    record!("P", name, "KString", "", "", value)
}

pub(super) fn time(name: &str, ticks: i64) -> Record {
    record!("P", name, "KTime", "Time", "", ticks)
}

/// A number that a take may key.
pub(super) fn number(name: &str, value: f64) -> Record {
    record!("P", name, "Number", "", "A", value)
}

/// Three numbers that a take may key.
pub(super) fn vector(name: &str, kind: &str, value: DVec3) -> Record {
    record!("P", name, kind, "", "A", value.x, value.y, value.z)
}

pub(super) fn matrix(name: &'static str, value: DAffine3) -> Record {
    record!(name, DMat4::from(value).to_cols_array().to_vec())
}

/// A name with no control character, since one of those ends it in the file.
pub(super) fn plain(name: &str) -> String {
    name.replace(char::is_control, "_")
}

#[derive(Clone, Copy)]
pub(super) struct ObjectId(pub i64);

#[derive(Default)]
pub(super) struct Objects {
    pub list: Vec<Record>,
    pub connections: Vec<Record>,
}

impl Objects {
    pub const SCENE_ROOT: ObjectId = ObjectId(0);
    pub const DOCUMENT: ObjectId = ObjectId(1_000_000);

    /// `class` is the record's name, and `kind` tells the sorts of that class apart.
    pub fn add(
        &mut self,
        class: &'static str,
        kind: &str,
        name: &str,
        content: impl IntoIterator<Item = Record>,
    ) -> ObjectId {
        let id = Self::DOCUMENT.0 + 1 + self.list.len() as i64;
        let in_name = match kind {
            "Cluster" | "BlendShapeChannel" => "SubDeformer".into(),
            _ => class.replace("Animation", "Anim"),
        };
        self.list.push(record!(class, id, format!("{}\0\u{1}{in_name}", plain(name)), kind).with(content));
        ObjectId(id)
    }

    pub fn connect(&mut self, child: ObjectId, parent: ObjectId) {
        self.connections.push(record!("C", "OO", child.0, parent.0));
    }

    pub fn connect_to_property(&mut self, child: ObjectId, parent: ObjectId, property: &str) {
        self.connections.push(record!("C", "OP", child.0, parent.0, property));
    }
}
