//! Buffer views compressed with meshoptimizer.

use crate::formats::gltf::schema::{Meshopt, View};
use crate::{Error, Result};
use bytemuck::{cast_slice, cast_slice_mut};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

pub(super) const NAMES: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// The codec spends at least a byte on 1,024 that it gives back.
const BEST_RATIO: usize = 2048;

/// How the view is compressed, if it is.
pub(super) fn packing(view: &View) -> Result<Option<Meshopt>> {
    let packing = NAMES.iter().find_map(|name| view.extensions.get(*name)).map(Meshopt::deserialize);
    packing.transpose().map_err(|error| Error::damaged(format!("the meshopt settings are not sound: {error}")))
}

pub(super) fn decode(packing: &Meshopt, packed: &[u8]) -> Result<Vec<u8>> {
    let Meshopt { count, byte_stride: stride, .. } = *packing;
    let length = count.checked_mul(stride).filter(|length| length / BEST_RATIO <= packed.len());
    let decoded = length.and_then(|length| {
        // The filters work on wider numbers than bytes, which must be aligned.
        let mut words = vec![0u32; length.div_ceil(4)];
        unpack(packing, packed, &mut words)?;
        filter(&packing.filter, stride, &mut words)?;
        Some(cast_slice(&words)[..length].to_vec())
    });
    decoded.ok_or_else(|| Error::damaged("the meshopt data cannot be decoded"))
}

fn unpack(packing: &Meshopt, packed: &[u8], words: &mut [u32]) -> Option<()> {
    let count = packing.count;
    match (packing.mode.as_str(), packing.byte_stride) {
        ("ATTRIBUTES", stride @ 4..=256) if stride.is_multiple_of(4) => {
            vertexcodec::decode_vertex_buffer(cast_slice_mut(words), count, stride, packed).ok()
        }
        ("TRIANGLES", _) if !count.is_multiple_of(3) => None,
        ("TRIANGLES", 2) => indexcodec::decode_index_buffer::<u16>(&mut cast_slice_mut(words)[..count], packed).ok(),
        ("TRIANGLES", 4) => indexcodec::decode_index_buffer(words, packed).ok(),
        ("INDICES", 2) => indexcodec::decode_index_sequence::<u16>(&mut cast_slice_mut(words)[..count], packed).ok(),
        ("INDICES", 4) => indexcodec::decode_index_sequence(words, packed).ok(),
        _ => None,
    }
}

fn filter(name: &str, stride: usize, words: &mut [u32]) -> Option<()> {
    match (name, stride) {
        ("" | "NONE", _) => {}
        ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(words)),
        ("OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(cast_slice_mut(words)),
        ("QUATERNION", 8) => vertexfilter::decode_filter_quat(cast_slice_mut(words)),
        ("EXPONENTIAL", _) => vertexfilter::decode_filter_exp(words),
        ("COLOR", 4) => vertexfilter::decode_filter_color8(cast_slice_mut(words)),
        ("COLOR", 8) => vertexfilter::decode_filter_color16(cast_slice_mut(words)),
        _ => return None,
    }
    Some(())
}
