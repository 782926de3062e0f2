use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Vec3;
use runhost_model::Limits;
use runhost_model::scene::Collider;
use serde_json::{Value, json};

use crate::map::{Map, Misreading, pack_gltf, prepare_map, shows_nothing};

const OUTWARD: [u8; 36] =
    [0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6];

/// A cube from 0 to 1 on every axis, with a shape key that doubles it and weights for one bone.
fn cube(indices: impl Iterator<Item = u8>, edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let corners = (0..8).flat_map(|corner| [1, 2, 4].map(|bit| f32::from(corner & bit != 0)));
    let floats = corners.chain([1.0, 0.0, 0.0, 0.0].repeat(8));
    let bytes: Vec<u8> = floats.flat_map(f32::to_le_bytes).chain([0; 32]).chain(indices).collect();
    let accessor = |offset: u32, component: u32, count: u32, shape: &str| json!({"bufferView": 0, "byteOffset": offset, "componentType": component, "count": count, "type": shape});
    let mut gltf = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}], "skins": [{"joints": [1]}],
        "nodes": [{"mesh": 0}, {"name": "bone", "translation": [0, 5, 0]}],
        "meshes": [{"weights": [0], "primitives": [{
            "attributes": {"POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 2}, "indices": 3, "targets": [{"POSITION": 0}],
        }]}],
        "accessors": [
            accessor(0, 5126, 8, "VEC3"), accessor(96, 5126, 8, "VEC4"), accessor(224, 5121, 8, "VEC4"),
            accessor(256, 5121, 36, "SCALAR"),
        ],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"byteLength": bytes.len(), "uri": format!("data:;base64,{}", BASE64_STANDARD.encode(&bytes))}],
    });
    (gltf["accessors"][0]["min"], gltf["accessors"][0]["max"]) = (json!([0, 0, 0]), json!([1, 1, 1]));
    edit(&mut gltf);
    packed(gltf.to_string().as_bytes())
}

fn packed(file: &[u8]) -> Vec<u8> {
    pack_gltf(file, |uri| Err(format!("no {uri}").into())).unwrap()
}

/// As a room reads it from the artifact.
fn built(glb: &[u8]) -> Map {
    let map = Map::read(&prepare_map(glb, &Limits::default()).unwrap().0, &Limits::default()).unwrap();
    assert_eq!(map.misread, []);
    map
}

#[test]
fn a_cube_that_faces_inward_is_built_as_a_room_and_an_older_artifacts_stays_a_box() {
    let is_box = |map: &Map| matches!(map.geometry.colliders[..], [Collider::Box(_)]);
    assert!(is_box(&built(&cube(OUTWARD.into_iter(), |_| {}))));
    assert!(is_box(&built(&cube(OUTWARD.into_iter(), |gltf| gltf["nodes"][0]["scale"] = json!([-1, 1, 1])))));
    let inward = cube(OUTWARD.into_iter().rev(), |_| {});
    assert!(matches!(built(&inward).geometry.colliders[..], [Collider::Mesh { .. }]));
    let as_released = Map::read(&inward, &Limits::default()).unwrap();
    assert!(is_box(&as_released) && as_released.misread == [(0, Misreading::InwardBox)]);
}

#[test]
fn colliders_follow_shape_keys_and_armatures() {
    let bounds = |edit: fn(&mut Value)| {
        let glb = cube(OUTWARD.into_iter(), edit);
        assert_eq!(Map::read(&glb, &Limits::default()).unwrap().geometry.bounds, [[0.0; 3], [1.0; 3]], "as released");
        built(&glb).geometry.bounds
    };
    assert_eq!(bounds(|gltf| gltf["meshes"][0]["weights"] = json!([1])), [[0.0; 3], [2.0; 3]]);
    assert_eq!(bounds(|gltf| gltf["nodes"][0]["weights"] = json!([0.5])), [[0.0; 3], [1.5; 3]]);
    assert_eq!(bounds(|gltf| gltf["nodes"][0]["skin"] = json!(0)), [[0.0, 5.0, 0.0], [1.0, 6.0, 1.0]]);
}

#[test]
fn a_model_without_a_scene_is_given_one_and_an_empty_scene_is_noticed() {
    assert!(!shows_nothing(&cube(OUTWARD.into_iter(), |gltf| drop(gltf.as_object_mut().unwrap().remove("scenes")))));
    assert!(shows_nothing(&cube(OUTWARD.into_iter(), |gltf| gltf["scenes"][0]["nodes"] = json!([1]))));
}

/// `exports/README.md` has the command that made each.
#[test]
fn what_optimisers_write_gives_the_map_that_they_were_given() {
    let plain = built(&packed(include_bytes!("exports/plain.glb")));
    let exports: [&[u8]; 4] = [
        include_bytes!("exports/gltfpack.glb"),
        include_bytes!("exports/gltfpack-meshopt.glb"),
        include_bytes!("exports/transform-meshopt.glb"),
        include_bytes!("exports/transform-instanced.glb"),
    ];
    let is_near = |a: [f32; 3], b: [f32; 3]| Vec3::from(a).distance(b.into()) < 0.02;
    for (index, export) in exports.into_iter().enumerate() {
        let (glb, map) = prepare_map(&packed(export), &Limits::default()).unwrap();
        assert_eq!((map.triangles, map.spawns.len()), (plain.triangles, plain.spawns.len()), "{index}");
        assert!((0..2).all(|end| is_near(map.geometry.bounds[end], plain.geometry.bounds[end])), "{index}");
        assert!(is_near(map.markers["post"][0].position, plain.markers["post"][0].position), "{index}");
        let [zone, expected] = [&map, &plain].map(|map| map.geometry.zones[0].area);
        assert!(is_near(zone.center, expected.center) && is_near(zone.half_size, expected.half_size), "{index}");
        assert_eq!(map.geometry.parts[0].name, "door");
        assert!(!String::from_utf8_lossy(&glb).contains("extensionsRequired"), "a page needs no decoder");
    }
}
