//! Buffer views that are compressed by `EXT_meshopt_compression`, or by its successor.

use optimesh::{indexcodec, vertexcodec, vertexfilter};
use runhost_model::bounds::DECODED_BYTES;
use serde_json::Value;

use super::index;
use crate::Problem;

const DAMAGED: &str = "its meshopt compression is damaged";
const LARGEST_VERTEX_BYTES: usize = 256;

/// Of a buffer or a view.
pub fn meshopt_of(owner: &Value) -> Option<&Value> {
    ["EXT_meshopt_compression", "KHR_meshopt_compression"].iter().find_map(|name| owner["extensions"].get(name))
}

/// `packed` starts where the compressed bytes do.
pub fn decode_meshopt(meshopt: &Value, packed: &[u8]) -> Result<Vec<u8>, Problem> {
    let [length, count, stride] = ["byteLength", "count", "byteStride"].map(|key| index(&meshopt[key]).unwrap_or(0));
    let packed = packed.get(..length).ok_or(DAMAGED)?;
    if count.saturating_mul(stride) > DECODED_BYTES {
        return Err(format!("a compressed view is over the limit of {DECODED_BYTES} bytes").into());
    }
    let decode_indices = match (meshopt["mode"].as_str(), stride) {
        (Some("ATTRIBUTES"), 4..=LARGEST_VERTEX_BYTES) if stride.is_multiple_of(4) => {
            let mut bytes = vec![0; count * stride];
            vertexcodec::decode_vertex_buffer(&mut bytes, count, stride, packed).map_err(|_| DAMAGED)?;
            return unfiltered(bytes, meshopt["filter"].as_str().unwrap_or("NONE"), stride);
        }
        (Some("TRIANGLES"), 2 | 4) if count.is_multiple_of(3) => indexcodec::decode_index_buffer::<u32>,
        (Some("INDICES"), 2 | 4) => indexcodec::decode_index_sequence::<u32>,
        _ => return Err(DAMAGED.into()),
    };
    let mut indices = vec![0; count];
    decode_indices(&mut indices, packed).map_err(|_| DAMAGED)?;
    Ok(indices.into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

fn unfiltered(bytes: Vec<u8>, filter: &str, stride: usize) -> Result<Vec<u8>, Problem> {
    macro_rules! through {
        ($filter:ident, $number:ty) => {{
            let mut numbers: Vec<$number> = bytes.as_chunks().0.iter().copied().map(<$number>::from_le_bytes).collect();
            vertexfilter::$filter(&mut numbers);
            numbers.into_iter().flat_map(<$number>::to_le_bytes).collect()
        }};
    }
    Ok(match (filter, stride) {
        ("NONE", _) => bytes,
        ("OCTAHEDRAL", 4) => through!(decode_filter_oct8, i8),
        ("OCTAHEDRAL", 8) => through!(decode_filter_oct16, i16),
        ("QUATERNION", 8) => through!(decode_filter_quat, i16),
        ("EXPONENTIAL", _) => through!(decode_filter_exp, u32),
        ("COLOR", 4) => through!(decode_filter_color8, u8),
        ("COLOR", 8) => through!(decode_filter_color16, u16),
        _ => return Err(DAMAGED.into()),
    })
}
