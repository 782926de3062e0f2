//! Rewrites what exporters and optimisers write as plain glTF, when a mission is built.
//!
//! An artifact's maps are read as they always were, by every release and simulation. So whatever that reading would
//! get wrong is put right here, in the file.

mod accessors;
mod instances;
mod meshopt;
mod solids;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

pub(super) use meshopt::{decode_meshopt, meshopt_of};
pub use solids::prepare_map;

use super::glb::{self, UNDONE, items};
use crate::Problem;

/// A glTF with one buffer. Its JSON is a stranger's, and indexing it may panic.
pub(super) struct Draft {
    pub root: Value,
    pub binary: Vec<u8>,
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64().map(|index| index as usize)
}

/// Each node of the scene that is shown, once, with its parent's index.
pub(super) fn shown_nodes(root: &Value) -> impl Iterator<Item = ((usize, Option<usize>), &Value)> {
    let scene = &root["scenes"][index(&root["scene"]).unwrap_or(0)];
    let mut stack: Vec<_> = items(&scene["nodes"]).iter().filter_map(index).map(|node| (node, None)).collect();
    let mut seen = BTreeSet::new();
    std::iter::from_fn(move || {
        let (at, parent) = std::iter::from_fn(|| stack.pop()).find(|(at, _)| seen.insert(*at))?;
        let node = &root["nodes"][at];
        stack.extend(items(&node["children"]).iter().filter_map(index).map(|child| (child, Some(at))));
        Some(((at, parent), node))
    })
}

impl Draft {
    pub fn made_plain(mut self) -> Result<Self, Problem> {
        self.add_scene_if_absent();
        let is_undone = |name: &Value| UNDONE.iter().any(|(extension, _)| name == extension);
        if !["extensionsUsed", "extensionsRequired"].iter().any(|list| items(&self.root[list]).iter().any(is_undone)) {
            return Ok(self);
        }
        self.dequantize()?;
        self.expand_instances()?;
        for list in ["extensionsUsed", "extensionsRequired"] {
            let left: Vec<Value> = items(&self.root[list]).iter().filter(|name| !is_undone(name)).cloned().collect();
            self.root.as_object_mut().map(|root| root.remove(list));
            if !left.is_empty() {
                self.root[list] = left.into();
            }
        }
        self.drop_unused_bytes()?;
        Ok(self)
    }

    pub fn write(self) -> Result<Vec<u8>, Problem> {
        glb::write(self.root, self.binary)
    }

    /// Appends to one of the file's lists, and gives the index.
    fn add(&mut self, list: &str, item: Value) -> usize {
        let count = items(&self.root[list]).len();
        match self.root[list].as_array_mut() {
            Some(all) => all.push(item),
            None => self.root[list] = json!([item]),
        }
        count
    }

    /// glTF allows a file that is only a library of nodes, and clients show only a scene.
    fn add_scene_if_absent(&mut self) {
        let nodes = items(&self.root["nodes"]);
        let children: BTreeSet<usize> =
            nodes.iter().flat_map(|node| items(&node["children"])).filter_map(index).collect();
        let roots: Vec<usize> = (0..nodes.len()).filter(|node| !children.contains(node)).collect();
        if items(&self.root["scenes"]).is_empty() && !roots.is_empty() {
            self.root["scene"] = self.add("scenes", json!({"nodes": roots})).into();
        }
    }

    /// The compressed and the quantised bytes would otherwise be sent to every player too.
    fn drop_unused_bytes(&mut self) -> Result<(), Problem> {
        let (mut binary, mut views, mut new_indexes) = (Vec::new(), Vec::new(), BTreeMap::new());
        let places = ["/bufferView", "/sparse/indices/bufferView", "/sparse/values/bufferView"];
        for list in ["accessors", "images"] {
            for (user, place) in (0..items(&self.root[list]).len()).flat_map(|user| places.map(|place| (user, place))) {
                let pointer = format!("/{list}/{user}{place}");
                let Some(old) = self.root.pointer(&pointer).and_then(index) else { continue };
                let new = *new_indexes.entry(old).or_insert(views.len());
                if new == views.len() {
                    let mut view = self.root["bufferViews"][old].clone();
                    view["byteOffset"] = glb::append(&mut binary, self.bytes_of(old)?).into();
                    views.push(view);
                }
                self.root.pointer_mut(&pointer).into_iter().for_each(|view| *view = new.into());
            }
        }
        (self.root["bufferViews"], self.binary) = (views.into(), binary);
        Ok(())
    }
}
