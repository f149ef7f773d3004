//! Primitives compressed with Draco.

use super::accessor::{Pick, normalize};
use super::data::Data;
use super::extensions::DRACO;
use crate::formats::gltf::schema::{Accessor, Component, Index, Primitive};
use crate::limits::DECODED_BYTES;
use crate::{Error, Result};
use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute};
use serde_json::Value;

pub(super) struct Draco<'a> {
    mesh: Mesh,
    /// Draco's id for each of glTF's attribute names.
    ids: &'a Value,
}

impl<'a> Draco<'a> {
    /// `corners` is what the document promises. The stream may not be much larger.
    pub fn decode(data: &Data, primitive: &'a Primitive, corners: usize) -> Result<Option<Self>> {
        /// Room for every attribute that a real vertex has.
        const VERTEX_BYTES: usize = 256;
        let Some(extension) = primitive.extensions.get(DRACO) else { return Ok(None) };
        let (packed, _) = data.view(Index::from_json(&extension["bufferView"]))?;
        let limits = DecodeLimits::default()
            .with_max_faces(corners as u64)
            .with_max_points(2 * corners as u64)
            .with_max_decoded_bytes(corners.saturating_mul(VERTEX_BYTES).min(DECODED_BYTES.most) as u64);
        let mut mesh = Mesh::new();
        let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(packed).with_limits(limits), &mut mesh);
        decoded.map_err(|error| Error::damaged(format!("the Draco data cannot be decoded: {error}")))?;
        (0..mesh.num_attributes()).try_for_each(|id| data.spend(mesh.attribute(id).buffer().data_size(), 1))?;
        Ok(Some(Self { mesh, ids: &extension["attributes"] }))
    }

    pub fn vertices(&self) -> usize {
        self.mesh.num_points()
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|corner| corner.0).collect()
    }

    /// `None` for an attribute that is stored beside the stream, in a plain accessor.
    pub fn attribute(&self, name: &str) -> Result<Option<&PointAttribute>> {
        let Some(id) = Index::from_json(&self.ids[name]).0 else { return Ok(None) };
        let found = id.try_into().ok().and_then(|id| self.mesh.attribute_by_unique_id(id));
        found.map(Some).ok_or_else(|| Error::damaged(format!("the Draco data lacks the attribute {name:?}")))
    }

    /// Like [`super::accessor::Rows::fill`].
    pub fn fill(
        &self,
        from: &PointAttribute,
        accessor: &Accessor,
        pick: Pick,
        out: &mut [f32],
        stride: usize,
    ) -> Result<()> {
        let (width, component) = (accessor.r#type as usize, Component::from_code(accessor.component_type)?);
        let mut all = from.read_f32s(self.vertices(), width);
        if accessor.normalized && from.data_type() != DataType::Float32 {
            all.iter_mut().for_each(|number| *number = normalize(*number, component));
        }
        for place in 0..pick.len() {
            out[place * stride..][..width].copy_from_slice(&all[pick.row(place) * width..][..width]);
        }
        Ok(())
    }
}
