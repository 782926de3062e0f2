//! Writes a blockout's items as a GLB: scaled copies of a few shapes, named as a map from Blender would be.

use std::collections::{BTreeMap, BTreeSet};

use glam::{EulerRot, Quat, Vec3};
use serde_json::{Value, json};

use super::Item;
use super::shapes::Shape;
use crate::Problem;
use crate::map::glb;

const STEP_RISE_M: f32 = 0.2;

#[derive(Default)]
struct Scene {
    nodes: Vec<Value>,
    /// The index of the mesh for each shape and colour, and whether that glows.
    meshes: BTreeMap<(Shape, [u8; 3], bool), usize>,
}

pub(super) fn steps_in(size: Vec3) -> usize {
    (size.y / STEP_RISE_M).ceil() as usize
}

pub(super) fn write(items: &[Item]) -> Result<Vec<u8>, Problem> {
    let mut scene = Scene::default();
    for item in items {
        item.places.iter().for_each(|&place| scene.add(item, place));
    }
    let (mut binary, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    let shapes: BTreeSet<Shape> = scene.meshes.keys().map(|(shape, ..)| *shape).collect();
    for shape in &shapes {
        for vectors in shape.positions_and_normals() {
            let bytes: Vec<u8> = vectors.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes).collect();
            let bound = |pick: fn(Vec3, Vec3) -> Vec3| vectors.iter().copied().reduce(pick).map(|v| v.to_array());
            accessors.push(json!({
                "bufferView": views.len(), "componentType": 5126, "count": vectors.len(), "type": "VEC3",
                "min": bound(Vec3::min), "max": bound(Vec3::max),
            }));
            views.push(json!({"buffer": 0, "byteOffset": glb::append(&mut binary, &bytes), "byteLength": bytes.len()}));
        }
    }
    let mut meshes = vec![Value::Null; scene.meshes.len()];
    let mut materials = meshes.clone();
    for (&(shape, color, glows), &index) in &scene.meshes {
        let shape = shapes.range(..shape).count();
        let attributes = json!({"POSITION": shape * 2, "NORMAL": shape * 2 + 1});
        meshes[index] = json!({"primitives": [{"attributes": attributes, "material": index}]});
        let [red, green, blue] = color.map(linear_from_srgb);
        let surface = json!({"baseColorFactor": [red, green, blue, 1], "metallicFactor": 0, "roughnessFactor": 0.9});
        materials[index] = json!({"pbrMetallicRoughness": surface});
        if glows {
            materials[index]["emissiveFactor"] = json!([red, green, blue]);
        }
    }
    let root = json!({
        "asset": {"version": "2.0", "generator": "runhost blockout"},
        "scene": 0, "scenes": [{"nodes": (0..scene.nodes.len()).collect::<Vec<_>>()}],
        "nodes": scene.nodes, "meshes": meshes, "materials": materials, "accessors": accessors, "bufferViews": views,
    });
    glb::write(root, binary)
}

impl Scene {
    fn add(&mut self, item: &Item, place: Vec3) {
        let Item { thing, name, size, .. } = item;
        let turn = Quat::from_rotation_y(item.yaw);
        // It tips about its middle.
        let rotation = Quat::from_euler(EulerRot::YXZ, item.yaw, item.pitch, item.roll);
        let label = match (item.team, name.is_empty()) {
            (Some(team), _) => format!("{thing}-{team}"),
            (None, true) => (*thing).to_owned(),
            (None, false) => format!("{thing}-{name}"),
        };
        let mut node = |center: Vec3, scale: Vec3, shape: Option<Shape>| {
            let mut node = json!({
                "name": format!("{label}.{:03}", self.nodes.len()),
                "translation": (place + turn * center).to_array(), "rotation": rotation.to_array(), "scale": scale.to_array(),
            });
            if let Some(shape) = shape {
                let next = self.meshes.len();
                node["mesh"] = (*self.meshes.entry((shape, item.color, item.glows)).or_insert(next)).into();
            }
            self.nodes.push(node);
        };
        let middle = Vec3::Y * size.y / 2.0;
        match *thing {
            "spawn" | "marker" | "route" => node(Vec3::ZERO, Vec3::ONE, None),
            "zone" => node(middle, *size / 2.0, None),
            "ramp" => node(middle, *size, Some(Shape::Wedge)),
            "stairs" => {
                let steps = steps_in(*size) as f32;
                for step in (0..steps as usize).map(|step| step as f32) {
                    let height = size.y * (step + 1.0) / steps;
                    let center = Vec3::new(0.0, height / 2.0, size.z * (0.5 - (step + 0.5) / steps));
                    node(center, Vec3::new(size.x, height, size.z / steps), Some(Shape::Box));
                }
            }
            _ => node(middle, *size, Some(item.shape)),
        }
    }
}

fn linear_from_srgb(channel: u8) -> f32 {
    let value = f32::from(channel) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) }
}
