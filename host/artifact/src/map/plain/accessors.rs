//! Reading an accessor of any type as floats, and writing one.

use std::collections::BTreeSet;

use runhost_model::bounds::DECODED_BYTES;
use serde_json::{Value, json};

use super::{Draft, index};
use crate::Problem;
use crate::map::glb::{self, items};

const FLOAT: u64 = 5126;
pub(super) const UNSIGNED_INT: u64 = 5125;
const TYPES: [(&str, usize); 5] = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
const OUTSIDE: &str = "an accessor points outside its data";

/// Reads one number, and gives what it is a share of if it is normalised.
type Component = (usize, fn(&[u8]) -> f64, f64);

fn component(code: &Value) -> Result<Component, Problem> {
    Ok(match code.as_u64() {
        Some(5120) => (1, |bytes| (bytes[0] as i8).into(), 127.0),
        Some(5121) => (1, |bytes| bytes[0].into(), 255.0),
        Some(5122) => (2, |bytes| i16::from_le_bytes([bytes[0], bytes[1]]).into(), 32767.0),
        Some(5123) => (2, |bytes| u16::from_le_bytes([bytes[0], bytes[1]]).into(), 65535.0),
        Some(UNSIGNED_INT) => (4, |bytes| u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(), 1.0),
        Some(FLOAT) => (4, |bytes| f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(), 1.0),
        _ => return Err("an accessor has an unknown type of number".into()),
    })
}

fn width_of(accessor: &Value) -> Result<usize, Problem> {
    Ok(TYPES.iter().find(|(name, _)| accessor["type"] == *name).ok_or("an accessor has an unknown type")?.1)
}

impl Draft {
    pub(super) fn bytes_of(&self, view: usize) -> Result<&[u8], Problem> {
        let view = &self.root["bufferViews"][view];
        let (start, length) = (index(&view["byteOffset"]).unwrap_or(0), index(&view["byteLength"]).ok_or(OUTSIDE)?);
        Ok(self.binary.get(start..start.saturating_add(length)).ok_or(OUTSIDE)?)
    }

    /// `source` names a view and an offset into it; with no view, all is zero.
    fn numbers_in(&self, source: &Value, kind: &Value, width: usize, count: usize) -> Result<Vec<f64>, Problem> {
        let (size, read, _) = component(kind)?;
        if count.saturating_mul(width * size_of::<f32>()) > DECODED_BYTES {
            return Err(format!("an accessor is over the limit of {DECODED_BYTES} bytes").into());
        }
        let Some(view) = index(&source["bufferView"]) else { return Ok(vec![0.0; count * width]) };
        let bytes = self.bytes_of(view)?.get(index(&source["byteOffset"]).unwrap_or(0)..).ok_or(OUTSIDE)?;
        let stride = index(&self.root["bufferViews"][view]["byteStride"]).unwrap_or(width * size);
        let starts = (0..count * width).map(|at| (at / width).saturating_mul(stride).saturating_add(at % width * size));
        starts.map(|start| Ok(read(bytes.get(start..start.saturating_add(size)).ok_or(OUTSIDE)?))).collect()
    }

    /// All its components, one element after another.
    pub(super) fn floats(&self, accessor: &Value) -> Result<Vec<f32>, Problem> {
        let accessor = &self.root["accessors"][index(accessor).ok_or("an accessor is missing")?];
        let (width, kind, sparse) = (width_of(accessor)?, &accessor["componentType"], &accessor["sparse"]);
        let mut numbers = self.numbers_in(accessor, kind, width, index(&accessor["count"]).unwrap_or(0))?;
        if let Some(count) = index(&sparse["count"]) {
            let places = self.numbers_in(&sparse["indices"], &sparse["indices"]["componentType"], 1, count)?;
            let values = self.numbers_in(&sparse["values"], kind, width, count)?;
            for (place, value) in places.into_iter().zip(values.chunks(width)) {
                numbers.chunks_mut(width).nth(place as usize).ok_or(OUTSIDE)?.copy_from_slice(value);
            }
        }
        let whole = (accessor["normalized"] == true).then_some(component(kind)?.2);
        Ok(numbers.into_iter().map(|number| whole.map_or(number, |whole| (number / whole).max(-1.0)) as f32).collect())
    }

    pub(super) fn add_view(&mut self, bytes: &[u8]) -> usize {
        let offset = glb::append(&mut self.binary, bytes);
        self.add("bufferViews", json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()}))
    }

    /// Adds the numbers to the file, and gives an accessor for them.
    pub(super) fn accessor_for(&mut self, floats: &[f32], width: usize) -> Value {
        let bytes: Vec<u8> = floats.iter().flat_map(|float| float.to_le_bytes()).collect();
        let bound = |pick: fn(f32, f32) -> f32| -> Vec<f32> {
            (0..width).filter_map(|axis| floats.iter().copied().skip(axis).step_by(width).reduce(pick)).collect()
        };
        json!({
            "bufferView": self.add_view(&bytes),
            "componentType": FLOAT,
            "count": floats.len() / width,
            "type": TYPES.iter().find(|(_, own)| *own == width).map(|(name, _)| name),
            "min": bound(f32::min),
            "max": bound(f32::max),
        })
    }

    /// The nodes' transforms already scale a quantised mesh, so its numbers only change their type.
    pub(super) fn dequantize(&mut self) -> Result<(), Problem> {
        let primitives = items(&self.root["meshes"]).iter().flat_map(|mesh| items(&mesh["primitives"]));
        let tables =
            primitives.flat_map(|primitive| items(&primitive["targets"]).iter().chain([&primitive["attributes"]]));
        let is_float_in_plain =
            |name: &str| ["POSITION", "NORMAL", "TANGENT", "TEXCOORD"].iter().any(|start| name.starts_with(start));
        let attributes = tables.filter_map(Value::as_object).flatten().filter(|(name, _)| is_float_in_plain(name));
        let accessors: BTreeSet<usize> = attributes.filter_map(|(_, accessor)| index(accessor)).collect();
        for at in accessors {
            if self.root["accessors"][at]["componentType"] != FLOAT {
                let (floats, width) = (self.floats(&at.into())?, width_of(&self.root["accessors"][at])?);
                self.root["accessors"][at] = self.accessor_for(&floats, width);
            }
        }
        Ok(())
    }
}
