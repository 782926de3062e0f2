//! Writes a blockout's items as a GLB: scaled copies of a cube and a wedge, named as a map from Blender would be.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::Item;
use crate::Problem;
use crate::map::glb;

const STEP_RISE_M: f32 = 0.2;

/// Faces as corners of the unit cube, whose bits are x, y and z; anticlockwise from outside.
const CUBE: &[&[u8]] = &[&[0, 1, 5, 4], &[2, 6, 7, 3], &[0, 2, 3, 1], &[4, 5, 7, 6], &[0, 4, 6, 2], &[1, 3, 7, 5]];
/// It rises towards -z, the way that a yaw of 0 faces.
const WEDGE: &[&[u8]] = &[&[0, 1, 5, 4], &[2, 4, 5, 3], &[0, 2, 3, 1], &[0, 4, 2], &[1, 3, 5]];

#[derive(Default)]
struct Scene {
    nodes: Vec<Value>,
    /// The index of the mesh for each shape and colour.
    meshes: BTreeMap<(usize, [u8; 3]), usize>,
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
    for shape in [CUBE, WEDGE] {
        for vectors in positions_and_normals(shape) {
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
    for (&(shape, color), &index) in &scene.meshes {
        let attributes = json!({"POSITION": shape * 2, "NORMAL": shape * 2 + 1});
        meshes[index] = json!({"primitives": [{"attributes": attributes, "material": index}]});
        let [red, green, blue] = color.map(linear_from_srgb);
        let surface = json!({"baseColorFactor": [red, green, blue, 1], "metallicFactor": 0, "roughnessFactor": 0.9});
        materials[index] = json!({"pbrMetallicRoughness": surface});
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
        let label = match (item.team, name.is_empty()) {
            (Some(team), _) => format!("{thing}-{team}"),
            (None, true) => (*thing).to_owned(),
            (None, false) => format!("{thing}-{name}"),
        };
        let mut node = |center: Vec3, scale: Vec3, shape: Option<usize>| {
            let mut node = json!({
                "name": format!("{label}.{:03}", self.nodes.len()),
                "translation": (place + turn * center).to_array(), "rotation": turn.to_array(), "scale": scale.to_array(),
            });
            if let Some(shape) = shape {
                let next = self.meshes.len();
                node["mesh"] = (*self.meshes.entry((shape, item.color)).or_insert(next)).into();
            }
            self.nodes.push(node);
        };
        let middle = Vec3::Y * size.y / 2.0;
        match *thing {
            "spawn" | "marker" | "route" => node(Vec3::ZERO, Vec3::ONE, None),
            "zone" => node(middle, *size / 2.0, None),
            "ramp" => node(middle, *size, Some(1)),
            "stairs" => {
                let steps = steps_in(*size) as f32;
                for step in (0..steps as usize).map(|step| step as f32) {
                    let height = size.y * (step + 1.0) / steps;
                    let center = Vec3::new(0.0, height / 2.0, size.z * (0.5 - (step + 0.5) / steps));
                    node(center, Vec3::new(size.x, height, size.z / steps), Some(0));
                }
            }
            _ => node(middle, *size, Some(0)),
        }
    }
}

fn positions_and_normals(faces: &[&[u8]]) -> [Vec<Vec3>; 2] {
    let corner = |bits: u8| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
    let (mut positions, mut normals) = (Vec::new(), Vec::new());
    for face in faces {
        for pair in face[1..].windows(2) {
            let [a, b, c] = [face[0], pair[0], pair[1]].map(corner);
            positions.extend([a, b, c]);
            normals.extend([(b - a).cross(c - a).normalize(); 3]);
        }
    }
    [positions, normals]
}

fn linear_from_srgb(channel: u8) -> f32 {
    let value = f32::from(channel) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) }
}
