//! `EXT_mesh_gpu_instancing`: each instance becomes a child node.

use runhost_model::bounds::MAP_NODES;
use serde_json::{Value, json};

use super::Draft;
use crate::Problem;
use crate::map::glb::items;
use crate::map::names::role_of;

const EXTENSION: &str = "EXT_mesh_gpu_instancing";
const TRANSFORM: [(&str, &str, usize); 3] =
    [("TRANSLATION", "translation", 3), ("ROTATION", "rotation", 4), ("SCALE", "scale", 3)];

impl Draft {
    pub(super) fn expand_instances(&mut self) -> Result<(), Problem> {
        for at in 0..items(&self.root["nodes"]).len() {
            let node = &mut self.root["nodes"][at];
            let extensions = node.get_mut("extensions").and_then(Value::as_object_mut);
            let Some(instancing) = extensions.and_then(|extensions| extensions.remove(EXTENSION)) else { continue };
            // A zone or a marker is one for each instance. Any other role passes to children by itself.
            let is_sign = role_of(node["name"].as_str().unwrap_or_default())?.0.is_sign();
            let handed_on = ["mesh", "weights"].into_iter().chain(is_sign.then_some("name"));
            let model: Value = handed_on.filter_map(|key| node.as_object_mut()?.remove_entry(key)).collect();

            let mut instances = Vec::new();
            for (attribute, key, width) in TRANSFORM {
                let Some(accessor) = instancing["attributes"].get(attribute) else { continue };
                let floats = self.floats(accessor)?;
                if items(&self.root["nodes"]).len() + floats.len() / width > MAP_NODES {
                    return Err(format!("with its instances it has more than {MAP_NODES} nodes").into());
                }
                instances.resize(floats.len() / width, model.clone());
                instances
                    .iter_mut()
                    .zip(floats.chunks(width))
                    .for_each(|(instance, value)| instance[key] = json!(value));
            }
            let mut children = items(&self.root["nodes"][at]["children"]).to_vec();
            children.extend(instances.into_iter().map(|instance| Value::from(self.add("nodes", instance))));
            self.root["nodes"][at]["children"] = children.into();
        }
        Ok(())
    }
}
