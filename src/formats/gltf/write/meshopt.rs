//! The filters and codecs of `EXT_meshopt_compression`.

use bytemuck::{cast_slice, pod_collect_to_vec};
use glam::DQuat;
use optimesh::{indexcodec, vertexcodec, vertexfilter};

pub(super) const EXTENSION: &str = "EXT_meshopt_compression";

/// What a decoder does to a view after it has unpacked it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
}

impl Filter {
    /// Empty for the default.
    pub fn name(self) -> &'static str {
        ["", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"][self as usize]
    }
}

#[derive(Clone, Copy)]
pub(super) enum Mode {
    Attributes,
    Triangles,
    Indices,
}

impl Mode {
    pub fn name(self) -> &'static str {
        ["ATTRIBUTES", "TRIANGLES", "INDICES"][self as usize]
    }
}

/// `stride` is the size of one element.
pub(super) fn compress(bytes: &[u8], mode: Mode, stride: usize) -> Vec<u8> {
    /// The later version of the vertex codec needs `KHR_meshopt_compression`, which fewer engines read.
    const VERSION: i32 = 0;
    let count = bytes.len() / stride;
    let (mut packed, length);
    if let Mode::Attributes = mode {
        packed = vec![0; vertexcodec::encode_vertex_buffer_bound(count, stride)];
        length = vertexcodec::encode_vertex_buffer_level(&mut packed, bytes, count, stride, 0, VERSION);
    } else {
        let indices: Vec<u32> = match stride {
            2 => pod_collect_to_vec::<_, u16>(bytes).into_iter().map(u32::from).collect(),
            _ => pod_collect_to_vec(bytes),
        };
        let vertices = indices.iter().max().map_or(0, |&last| last as usize + 1);
        if let Mode::Triangles = mode {
            packed = vec![0; indexcodec::encode_index_buffer_bound(count, vertices)];
            length = indexcodec::encode_index_buffer(&mut packed, &indices);
        } else {
            packed = vec![0; indexcodec::encode_index_sequence_bound(count, vertices)];
            length = indexcodec::encode_index_sequence(&mut packed, &indices);
        }
    }
    packed.truncate(length);
    packed
}

/// Floats as 24-bit integers with one exponent, if that loses nothing, and else as they are.
pub(super) fn floats(numbers: &[f32]) -> (Filter, Vec<u8>) {
    const MANTISSA_BITS: i32 = 23;
    const EXPONENT_BIAS: i32 = 127;
    let lowest_bit = |number: &f32| {
        let bits = number.abs().to_bits();
        (bits >> MANTISSA_BITS) as i32 - EXPONENT_BIAS - MANTISSA_BITS + (bits | 1 << 23).trailing_zeros() as i32
    };
    let exponent = numbers.iter().filter(|number| **number != 0.0).map(lowest_bit).min().unwrap_or(0).min(0);
    let steps_per_unit = 2f64.powi(-exponent);
    let word = |&number: &f32| {
        let steps = f64::from(number) * steps_per_unit;
        // The format allows exponents from -100 to 100.
        let fits = exponent >= -100 && steps.abs() < f64::from(1 << MANTISSA_BITS);
        fits.then_some((steps as i32 & 0xff_ffff) | exponent << 24)
    };
    match numbers.iter().map(word).collect::<Option<Vec<i32>>>() {
        Some(words) => (Filter::Exponential, cast_slice(&words).to_vec()),
        None => (Filter::None, cast_slice(numbers).to_vec()),
    }
}

/// Unit vectors, each with a fourth number, for [`Filter::Octahedral`].
pub(super) fn directions(vectors: &[[f32; 4]]) -> Vec<i8> {
    let mut levels = vec![0; 4 * vectors.len()];
    vertexfilter::encode_filter_oct8(&mut levels, 8, vectors.as_flattened());
    levels
}

/// Each vertex's joints and weights, with every joint in the place that it had last. The codec stores the change from
/// one vertex to the next, which is large where two joints swap places.
pub(super) fn in_steady_places(rows: impl Iterator<Item = ([u16; 4], [u8; 4])>) -> (Vec<[u16; 4]>, Vec<[u8; 4]>) {
    let mut owners = [0; 4];
    let arrange = |(joints, weights): ([u16; 4], [u8; 4])| {
        let (mut placed, mut new) = ([0; 4], [None; 4]);
        for (index, (joint, weight)) in joints.into_iter().zip(weights).enumerate().filter(|entry| entry.1.1 > 0) {
            match owners.iter().position(|&owner| owner == joint) {
                Some(place) => placed[place] = weight,
                None => new[index] = Some((joint, weight)),
            }
        }
        let free = owners.iter_mut().zip(&mut placed).filter(|place| *place.1 == 0);
        free.zip(new.into_iter().flatten()).for_each(|((owner, placed), entry)| (*owner, *placed) = entry);
        (std::array::from_fn(|place| if placed[place] > 0 { owners[place] } else { 0 }), placed)
    };
    rows.map(arrange).unzip()
}

/// For [`Filter::Quaternion`].
pub(super) fn rotations(numbers: &[f32], bits: u32) -> Vec<i16> {
    let mut levels = vec![0; numbers.len()];
    vertexfilter::encode_filter_quat(&mut levels, bits, numbers);
    levels
}

/// What an engine reads for a key that was stored with so many bits.
pub(crate) fn rounded_rotation(rotation: DQuat, bits: u32) -> DQuat {
    let mut levels = [0; 4];
    vertexfilter::encode_filter_quat(&mut levels, bits, &rotation.as_quat().to_array());
    vertexfilter::decode_filter_quat(&mut levels);
    DQuat::from_array(levels.map(f64::from)).normalize()
}
