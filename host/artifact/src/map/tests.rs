use base64::prelude::{BASE64_STANDARD, Engine};
use runhost_model::scene::Collider;
use serde_json::{Value, json};

use super::*;
use crate::Problem;

const YARD: &str = "# A yard
box at 0 -1 0 size 40 1 40 color #446644  # the ground
ramp at 5 0 5 size 2 1 4
stairs at -5 0 5 size 2 1 2
decor at 0 0 0 size 1 1 1
collider at 9 0 9 size 1 1 1 repeat 2 step 2 0 0 repeat 3 step 0 0 2
part door at 0 0 -9 size 2 3 0.2
zone café at 1 0 2 size 4 2 6
spawn at 0 0 0 yaw 90
spawn at 3 0 0 team 1
marker post at 1 0 1 repeat 2 step 1 0 0
route lap at 9 0 0
route lap at 7 0 0
";

fn blockout(text: &str) -> Map {
    Map::read(&blockout_to_glb("m", text.as_bytes()).unwrap(), &Limits::default()).unwrap()
}

/// A glTF with one mesh of a unit square, whose buffer is the file `square data.bin`.
fn square_gltf(nodes: Value, primitive: Value) -> Value {
    json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes, "meshes": [{"primitives": [primitive]}],
        "buffers": [{"uri": "square%20data.bin", "byteLength": 54}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 6}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 0, 1]},
            {"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"},
        ],
    })
}

fn square_data() -> Vec<u8> {
    let corners = [0f32, 0., 0., 0., 0., 1., 1., 0., 0., 1., 0., 1.];
    corners.into_iter().flat_map(f32::to_le_bytes).chain([0, 1, 2, 1, 3, 2]).collect()
}

fn indexed(nodes: Value) -> Value {
    square_gltf(nodes, json!({"attributes": {"POSITION": 0}, "indices": 1}))
}

fn read(gltf: &Value) -> Result<Map, Problem> {
    let load = |path: &str| (path == "square data.bin").then(square_data).ok_or(format!("no {path}").into());
    Map::read(&pack_gltf(gltf.to_string().as_bytes(), load)?, &Limits::default())
}

#[test]
fn a_blockout_becomes_boxes_and_named_things() {
    let map = blockout(YARD);
    let boxes = map.geometry.colliders.iter().filter(|collider| matches!(collider, Collider::Box(_))).count();
    assert_eq!((boxes, map.geometry.colliders.len(), map.geometry.hidden_nodes.len()), (12, 13, 6));
    assert_eq!(map.geometry.bounds, [[-20.0, -1.0, -20.0], [20.0, 3.0, 20.0]]);
    assert_eq!((map.geometry.parts[0].name.as_str(), map.geometry.parts[0].colliders.len()), ("door", 1));
    let zone = &map.geometry.zones[0];
    assert_eq!((zone.name.as_str(), zone.area.center, zone.area.half_size), ("café", [1.0, 1.0, 2.0], [2.0, 1.0, 3.0]));
    assert!((map.spawns_of(TeamIndex(0))[0].yaw - 90f32.to_radians()).abs() < 1e-5);
    assert_eq!(map.spawns_of(TeamIndex(1))[0].position, [3.0, 0.0, 0.0]);
    assert_eq!((map.markers["post"].len(), &map.routes["lap"]), (2, &vec![[9.0, 0.0, 0.0], [7.0, 0.0, 0.0]]));
}

#[test]
fn a_blockout_reads_the_same_however_it_was_typed() {
    let typed = YARD.replace('\n', "  \r\n").replace(" size ", "\tSIZE ").replace("0 -1 0", "0.0, \u{2212}1, 0");
    assert_eq!(blockout(&format!("\u{feff}{typed}")), blockout(YARD));
}

#[test]
fn every_mistake_in_a_blockout_is_named_with_its_place() {
    let text = "bax at 0 0 0\nbox at 0 0 1,5 size 1 1 1\nbox at 0 0 0\nzone at 0 0 0\nbox at 0 0 NaN\n\
                spawn at 0 0 0 repeat 999 step 1 0 0 repeat 999 step 0 0 1\nmarker “a” at 0 0 0";
    insta::assert_snapshot!(blockout_to_glb("m.blockout", text.as_bytes()).unwrap_err(), @r#"
    m.blockout:1:1: unknown word "bax"; did you mean `box`?
    m.blockout:2:12: "1,5" is no number: write 1.5, and spaces between numbers
    m.blockout:3:12: a box needs `size` and three numbers
    m.blockout:4:6: a zone starts with its name: letters, digits, `-` and `_`
    m.blockout:5:12: "NaN" is out of range
    m.blockout:6:58: a blockout has at most 50000 things
    m.blockout:7:8: a marker's name goes without quotes, smart or plain
    "#);
}

#[test]
fn nested_mirrored_and_instanced_meshes_land_where_they_are_shown() {
    let map = read(&indexed(json!([
        {"translation": [10, 0, 0], "scale": [-2, 1, 2], "children": [1, 2, 3]},
        {"mesh": 0},
        {"mesh": 0, "translation": [0, 3, 0], "name": "Collider.001"},
        {"name": "decor_trees", "children": [4]},
        {"mesh": 0, "translation": [0, 9, 0]},
    ])))
    .unwrap();
    assert_eq!((map.geometry.bounds, &map.geometry.hidden_nodes), ([[8.0, 0.0, 0.0], [10.0, 3.0, 2.0]], &vec![2]));
    let Collider::Mesh { vertices, triangles } = &map.geometry.colliders[0] else { panic!("a square is no box") };
    let [a, b, c] = triangles[0].map(|index| glam::Vec3::from(vertices[index as usize]));
    assert!((b - a).cross(c - a).y > 0.0, "a mirrored floor still faces up");
}

#[test]
fn strips_and_embedded_buffers_give_the_same_map() {
    let expected = read(&indexed(json!([{"mesh": 0}]))).unwrap();
    let mut strip = square_gltf(json!([{"mesh": 0}]), json!({"attributes": {"POSITION": 0}, "mode": 5}));
    strip["buffers"][0]["uri"] =
        format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(square_data())).into();
    assert_eq!(read(&strip), Ok(expected));
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let with = |pointer: &str, value: Value| {
        let mut gltf = indexed(json!([{"mesh": 0, "children": [], "scale": [1, 1, 1]}]));
        gltf["extensionsUsed"] = json!([]);
        *gltf.pointer_mut(pointer).unwrap() = value;
        read(&gltf).unwrap_err()
    };
    assert!(with("/extensionsUsed", json!(["KHR_draco_mesh_compression"])).0.contains("Draco"));
    assert!(with("/buffers/0/uri", json!("https://example.com/a.bin")).0.contains("only files beside it"));
    assert!(with("/nodes/0/children", json!([0])).0.contains("twice"));
    assert!(with("/nodes/0/scale", json!([1e9, 1, 1])).0.contains("beyond"));
    assert!(with("/accessors/0/count", json!(3)).0.contains("outside its data"));
    assert!(with("/accessors/1/count", json!(4_000_000_000u32)).0.contains("over the limit"));
}

#[test]
fn the_triangle_limit_holds_at_its_edge() {
    let glb = blockout_to_glb("m", b"box at 0 0 0 size 1 1 1 repeat 2 step 2 0 0").unwrap();
    let read = |map_triangles| Map::read(&glb, &Limits { map_triangles, ..Limits::default() });
    assert!(read(24).is_ok());
    assert!(read(23).unwrap_err().0.contains("limit of 23 triangles"));
}

#[test]
fn a_name_means_something_only_when_it_is_written_as_one() {
    let named = |name: &str| read(&indexed(json!([{"mesh": 0, "children": [1]}, {"mesh": 0, "name": name}])));
    assert_eq!(named("Route 66").unwrap().geometry.colliders.len(), 2);
    assert_eq!(named("Spawn_team1.002").unwrap().spawns[0].team, Some(TeamIndex(1)));
    assert!(named("spawn-red").unwrap_err().0.contains("its team's number"));
}

#[test]
fn a_hull_is_where_the_model_is_shown_and_a_flat_model_has_none() {
    let wedge = blockout_to_glb("m", b"ramp at 7 3 7 size 2 1 4\nspawn at 0 0 0").unwrap();
    let hull = hull_of(&wedge, [1.0, 2.0, 2.0], &Limits::default()).unwrap();
    let (low, high): (Vec<_>, Vec<_>) = hull.iter().partition(|corner| corner[1] == -1.0);
    assert_eq!((low.len(), high.len()), (4, 2));
    assert!(hull.iter().all(|[x, _, z]| (x.abs(), z.abs()) == (0.5, 1.0)) && high.iter().all(|&&[_, y, _]| y == -0.5));

    let square = pack_gltf(indexed(json!([{"mesh": 0}])).to_string().as_bytes(), |_| Ok(square_data())).unwrap();
    assert!(hull_of(&square, [1.0; 3], &Limits::default()).unwrap_err().0.contains("it is flat"));
}

#[test]
fn a_blockout_has_balls_and_cylinders_and_zones_of_one_name() {
    for thing in ["ball", "cylinder"] {
        let map = blockout(&format!("{thing} at 0 1 0 size 4 2 4"));
        let [Collider::Mesh { vertices, .. }] = &map.geometry.colliders[..] else { panic!("a {thing} is one mesh") };
        assert!(vertices.iter().all(|[x, _, z]| x * x + z * z < 4.001));
        assert_eq!(map.geometry.bounds.map(|corner| corner.map(f32::round)), [[-2.0, 1.0, -2.0], [2.0, 3.0, 2.0]]);
    }
    let map = blockout(
        "box at 0 0 0 size 1 1 1\nzone lava at 0 0 0 size 1 1 1 repeat 2 step 5 0 0\nzone lava at 0 0 9 size 1 1 1",
    );
    assert!(map.geometry.zones.len() == 3 && map.shares_zone_names());
}
