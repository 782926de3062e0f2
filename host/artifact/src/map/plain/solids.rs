//! Makes a map's solids collide as they are drawn.

use std::collections::BTreeMap;

use glam::{Mat4, Quat, Vec3};
use runhost_model::Limits;
use serde_json::{Value, json};

use super::accessors::UNSIGNED_INT;
use super::{Draft, index, shown_nodes};
use crate::Problem;
use crate::map::glb::{items, open_packed};
use crate::map::names::{Role, role_of};
use crate::map::{Map, Misreading};
use crate::problems::without_panic;

/// The generators that drop what gives a map its meaning, and how to stop each.
const FORGETFUL: [(&str, &str); 2] = [
    ("gltfpack", "give it -kn, so that it keeps named nodes"),
    ("glTF-Transform", "give `optimize` --flatten false --join false --instance false --prune false"),
];

/// Takes a GLB that `pack_gltf` made.
pub fn prepare_map(glb: &[u8], limits: &Limits) -> Result<(Vec<u8>, Map), Problem> {
    without_panic(|| {
        let (root, binary) = open_packed(glb)?;
        let generator = root["asset"]["generator"].as_str().unwrap_or_default().to_owned();
        let mut draft = Draft { root, binary: binary.into_owned() };
        if generator.starts_with("gltfpack") {
            draft.rejoin_signs()?;
        }
        let (mut glb, mut map) = draft.read(limits)?;
        // What a shape key or an armature makes of a mesh may be a box that faces inwards.
        for misreading in [Misreading::Deformed, Misreading::InwardBox] {
            let nodes: Vec<usize> =
                map.misread.iter().filter(|(_, how)| *how == misreading).map(|(node, _)| *node).collect();
            if nodes.is_empty() {
                continue;
            }
            let transforms = draft.world_transforms();
            for node in nodes {
                let mesh = match misreading {
                    Misreading::Deformed => draft.as_drawn(node, &transforms)?,
                    Misreading::InwardBox => draft.as_no_box(node),
                };
                draft.root["nodes"][node]["mesh"] = draft.add("meshes", mesh).into();
            }
            (glb, map) = draft.read(limits)?;
        }
        match FORGETFUL.iter().find(|(name, _)| generator.starts_with(name) && map.spawns.is_empty()) {
            Some((name, advice)) => {
                Err(format!("it has no spawn point, and {name} may have dropped that; {advice}").into())
            }
            None => Ok((glb, map)),
        }
    })
}

fn floats_of<const N: usize>(value: &Value) -> Option<[f32; N]> {
    serde_json::from_value::<Vec<f32>>(value.clone()).ok()?.try_into().ok()
}

fn local_transform(node: &Value) -> Mat4 {
    let from_parts = || {
        Mat4::from_scale_rotation_translation(
            floats_of(&node["scale"]).map_or(Vec3::ONE, Vec3::from),
            floats_of(&node["rotation"]).map_or(Quat::IDENTITY, Quat::from_array),
            floats_of(&node["translation"]).map_or(Vec3::ZERO, Vec3::from),
        )
    };
    floats_of(&node["matrix"]).map_or_else(from_parts, |matrix| Mat4::from_cols_array(&matrix))
}

impl Draft {
    fn read(&self, limits: &Limits) -> Result<(Vec<u8>, Map), Problem> {
        let glb = Self { root: self.root.clone(), binary: self.binary.clone() }.write()?;
        Map::read(&glb, limits).map(|map| (glb, map))
    }

    /// gltfpack moves a named node's mesh to a nameless child, where that of a zone or a marker would be solid.
    fn rejoin_signs(&mut self) -> Result<(), Problem> {
        let nameless = |(_, node): &(_, &Value)| node.get("name").is_none() && node.get("mesh").is_some();
        let pairs = shown_nodes(&self.root).filter(nameless).filter_map(|((child, parent), _)| Some((child, parent?)));
        for (child, parent) in pairs.collect::<Vec<_>>() {
            let name = self.root["nodes"][parent]["name"].clone();
            match role_of(name.as_str().unwrap_or_default())?.0 {
                Role::Zone(_) => {
                    (self.root["nodes"][parent]["name"], self.root["nodes"][child]["name"]) = ("".into(), name)
                }
                role if role.is_sign() => {
                    drop(self.root["nodes"][child].as_object_mut().map(|node| node.remove("mesh")))
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn world_transforms(&self) -> BTreeMap<usize, Mat4> {
        let mut transforms = BTreeMap::new();
        for ((at, parent), node) in shown_nodes(&self.root) {
            let above: Mat4 = parent.map_or(Mat4::IDENTITY, |parent| transforms[&parent]);
            transforms.insert(at, above * local_transform(node));
        }
        transforms
    }

    fn mesh_of(&self, node: usize) -> Value {
        self.root["meshes"][index(&self.root["nodes"][node]["mesh"]).unwrap_or(usize::MAX)].clone()
    }

    /// With one more triangle, which has no area, the mesh isn't taken for a solid box and collides as its faces.
    fn as_no_box(&mut self, node: usize) -> Value {
        let mut mesh = self.mesh_of(node);
        let indices =
            json!({"bufferView": self.add_view(&[0; 12]), "componentType": UNSIGNED_INT, "count": 3, "type": "SCALAR"});
        let mut extra = mesh["primitives"][0].clone();
        extra["indices"] = self.add("accessors", indices).into();
        extra["mode"] = (gltf::json::mesh::TRIANGLES).into();
        mesh["primitives"] = items(&mesh["primitives"]).iter().cloned().chain([extra]).collect();
        mesh
    }

    /// The node's mesh with its shape keys and its armature applied. The node loses both.
    fn as_drawn(&mut self, at: usize, transforms: &BTreeMap<usize, Mat4>) -> Result<Value, Problem> {
        let mesh = self.mesh_of(at);
        let [skin, weights] = ["skin", "weights"].map(|key| self.root["nodes"][at].as_object_mut()?.remove(key));
        let weights: Vec<f32> =
            serde_json::from_value(weights.unwrap_or_else(|| mesh["weights"].clone())).unwrap_or_default();
        let joints = skin.map(|skin| self.joint_transforms(&skin, transforms, at)).transpose()?;
        let mut primitives = items(&mesh["primitives"]).to_vec();
        for primitive in &mut primitives {
            let bends = joints.as_ref().map(|joints| self.bends(&primitive["attributes"], joints)).transpose()?;
            for name in ["POSITION", "NORMAL"] {
                if primitive["attributes"].get(name).is_none() {
                    continue;
                }
                let mut vectors = self.morphed(primitive, name, &weights)?;
                for (vector, bend) in vectors.iter_mut().zip(bends.iter().flatten()) {
                    *vector = if name == "POSITION" {
                        bend.transform_point3(*vector)
                    } else {
                        bend.transform_vector3(*vector)
                    };
                }
                let finished =
                    |vector: Vec3| if name == "NORMAL" { vector.normalize_or(Vec3::Y) } else { vector }.to_array();
                let accessor = self.accessor_for(&vectors.into_iter().flat_map(finished).collect::<Vec<_>>(), 3);
                primitive["attributes"][name] = self.add("accessors", accessor).into();
            }
            primitive.as_object_mut().map(|primitive| primitive.remove("targets"));
            let is_stale = |name: &str| ["JOINTS", "WEIGHTS", "TANGENT"].iter().any(|start| name.starts_with(start));
            primitive["attributes"].as_object_mut().into_iter().for_each(|all| all.retain(|name, _| !is_stale(name)));
        }
        Ok(json!({"primitives": primitives}))
    }

    fn morphed(&self, primitive: &Value, attribute: &str, weights: &[f32]) -> Result<Vec<Vec3>, Problem> {
        let vectors =
            |accessor| Ok::<Vec<_>, Problem>(self.floats(accessor)?.chunks_exact(3).map(Vec3::from_slice).collect());
        let mut sum = vectors(&primitive["attributes"][attribute])?;
        for (target, &weight) in items(&primitive["targets"]).iter().zip(weights).filter(|(_, weight)| **weight != 0.0)
        {
            let moves = target.get(attribute).map(vectors).transpose()?.unwrap_or_default();
            sum.iter_mut().zip(moves).for_each(|(vector, moved)| *vector += moved * weight);
        }
        Ok(sum)
    }

    /// What each joint does to a vertex, in the node's own space. glTF draws a skinned mesh without its node's transform.
    fn joint_transforms(
        &self,
        skin: &Value,
        transforms: &BTreeMap<usize, Mat4>,
        node: usize,
    ) -> Result<Vec<Mat4>, Problem> {
        let skin = &self.root["skins"][index(skin).unwrap_or(usize::MAX)];
        let binds = skin.get("inverseBindMatrices").map(|binds| self.floats(binds)).transpose()?.unwrap_or_default();
        let binds = binds.chunks_exact(16).map(Mat4::from_cols_slice).chain(std::iter::repeat(Mat4::IDENTITY));
        let joint = |(joint, bind): (&Value, Mat4)| {
            let joint = index(joint).and_then(|joint| transforms.get(&joint)).ok_or("a bone is not in the scene")?;
            Ok(transforms[&node].inverse() * *joint * bind)
        };
        items(&skin["joints"]).iter().zip(binds).map(joint).collect()
    }

    /// What the armature does to each vertex.
    fn bends(&self, attributes: &Value, joints: &[Mat4]) -> Result<Vec<Mat4>, Problem> {
        let (owners, weights) = (self.floats(&attributes["JOINTS_0"])?, self.floats(&attributes["WEIGHTS_0"])?);
        let bend = |(owners, weights): (&[f32], &[f32])| {
            let total: f32 = weights.iter().sum();
            let pulls = owners
                .iter()
                .zip(weights)
                .filter_map(|(&joint, weight)| Some(*joints.get(joint as usize)? * (weight / total)));
            if total > 0.0 { pulls.sum() } else { Mat4::IDENTITY }
        };
        Ok(owners.chunks(4).zip(weights.chunks(4)).map(bend).collect())
    }
}
