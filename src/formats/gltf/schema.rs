//! glTF's JSON, as it is both read and written. Nothing here is checked: any field may be absent or out of range.

use crate::scene::Json;
use crate::{Error, Result};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// Declares JSON objects whose fields are left out when they hold their default, and may be `null` when read.
macro_rules! objects {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object")]
        pub(super) struct $name {$(
            $(#[$attribute])*
            #[serde(skip_serializing_if = "is_default", deserialize_with = "null_as_default")]
            pub $field: $type,
        )*}
    )*};
}

objects! {
    Document {
        asset: Json,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Index,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        materials: Vec<Value>,
        textures: Vec<Value>,
        samplers: Vec<Value>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        extensions: Json,
        extras: Option<Value>,
    }
    Scene { name: String, nodes: Vec<usize>, extensions: Json, extras: Option<Value> }
    Node {
        name: String,
        children: Vec<usize>,
        matrix: Option<Box<[Number; 16]>>,
        translation: Option<[Number; 3]>,
        rotation: Option<[Number; 4]>,
        scale: Option<[Number; 3]>,
        mesh: Index,
        skin: Index,
        camera: Index,
        weights: Vec<Number>,
        extensions: Json,
        extras: Option<Value>,
    }
    Mesh { name: String, primitives: Vec<Primitive>, weights: Vec<Number>, extensions: Json, extras: Option<Value> }
    Primitive {
        attributes: Json,
        indices: Index,
        material: Index,
        mode: Option<u32>,
        targets: Vec<Json>,
        extensions: Json,
        extras: Option<Value>,
    }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Index, extensions: Json }
    Animation { name: String, channels: Vec<Channel>, samplers: Vec<Sampler>, extensions: Json, extras: Option<Value> }
    Channel { sampler: Index, target: ChannelTarget }
    ChannelTarget { node: Index, path: Property, extensions: Option<Box<Json>> }
    Sampler { input: Index, output: Index, interpolation: Interpolation }
    Image { name: Option<String>, uri: Option<String>, mime_type: String, buffer_view: Index, extras: Option<Value> }
    Accessor {
        buffer_view: Index,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: Shape,
        min: Vec<Option<f32>>,
        max: Vec<Option<f32>>,
        sparse: Option<Box<Sparse>>,
    }
    Sparse { count: usize, indices: SparseList, values: SparseList }
    SparseList { buffer_view: Index, byte_offset: usize, component_type: u32 }
    View {
        buffer: Index,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        target: u32,
        extensions: Json,
    }
    Meshopt {
        buffer: Index,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: String,
    }
    Buffer { byte_length: usize, uri: Option<String>, extensions: Json }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn null_as_default<'de, T: Default + Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

/// A place in one of the document's lists, if any. Old Unity exporters write -1 for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(super) struct Index(pub Option<usize>);

impl From<usize> for Index {
    fn from(index: usize) -> Self {
        Self(Some(index))
    }
}

impl<'de> Deserialize<'de> for Index {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match f64::deserialize(from)? {
            -1.0 => Ok(Self(None)),
            index if index >= 0.0 && index.fract() == 0.0 => Ok(Self(Some(index as usize))),
            other => Err(serde::de::Error::custom(format!("{other} is no index"))),
        }
    }
}

impl Index {
    /// Reads an index from free-form JSON, where anything else counts as none.
    pub fn from_json(value: &Value) -> Self {
        Self::deserialize(value).unwrap_or_default()
    }

    /// The item that this points to; `what` is its kind, for the error.
    pub fn of<'a, T>(self, list: &'a [T], what: &str) -> Result<&'a T> {
        self.within(list.len(), what).map(|index| &list[index])
    }

    pub fn within(self, length: usize, what: &str) -> Result<usize> {
        match self.0 {
            Some(index) if index < length => Ok(index),
            Some(index) => Err(Error::damaged(format!("{what} {index} is used, and the file has only {length}"))),
            None => Err(Error::damaged(format!("no {what} is given"))),
        }
    }
}

/// Read in full and written with the digits of an `f32`, which is all that an engine keeps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Number(pub f64);

impl<'de> Deserialize<'de> for Number {
    /// JavaScript writes NaN as `null`.
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Option::deserialize(from).map(|number| Self(number.unwrap_or(f64::NAN)))
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let short = self.0 as f32;
        if short == f32::from(short as i16) { to.serialize_i16(short as i16) } else { to.serialize_f32(short) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Interpolation {
    #[default]
    Linear,
    Step,
    CubicSpline,
}

/// An accessor's `type`. Its value is the numbers in one element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Shape {
    Scalar = 1,
    Vec2 = 2,
    Vec3 = 3,
    Vec4 = 4,
    Mat4 = 16,
    #[default]
    #[serde(other)]
    Other = 0,
}

/// An accessor's `componentType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Component {
    I8 = 5120,
    U8 = 5121,
    I16 = 5122,
    U16 = 5123,
    U32 = 5125,
    F32 = 5126,
}

impl Component {
    pub fn from_code(code: u32) -> Result<Self> {
        let all = [Self::I8, Self::U8, Self::I16, Self::U16, Self::U32, Self::F32];
        let found = all.into_iter().find(|component| *component as u32 == code);
        found.ok_or_else(|| Error::damaged(format!("{code} is no component type")))
    }

    /// The integer that stands for 1 in a normalised accessor.
    pub fn full_scale(self) -> f32 {
        match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32767.0,
            Self::U16 => 65535.0,
            Self::U32 => u32::MAX as f32,
            Self::F32 => 1.0,
        }
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

impl Document {
    pub fn is_generated_by_rigmap(&self) -> bool {
        self.asset.get("generator").and_then(Value::as_str).is_some_and(|name| name.starts_with("rigmap "))
    }
}
