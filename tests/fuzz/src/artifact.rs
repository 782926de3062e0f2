//! An artifact, or one of the things in it: a manifest as JSON or TOML, or a GLB. Its first bytes say which.
//!
//! A mutation seldom keeps the lengths of nested sections right, so the parts are also fed in alone.

use std::sync::Arc;

use bytes::Bytes;
use runhost_artifact::manifest::{built_in_kinds, read_toml};
use runhost_artifact::map::{blockout_to_glb, check_model, pack_gltf, prepare_map};
use runhost_artifact::{Artifact, Manifest, Map, assemble};
use runhost_protocol::{Limits, SeatSpec, Simulation, TeamIndex};
use runhost_world::{Class, MeshBudget, Order, Setup, Terrain, World};
use wasm_encoder::{Component, CustomSection};

const MANIFEST: &str = include_str!("../../missions/probe/mission.toml");

pub fn run(input: &[u8]) -> bool {
    match input {
        [b'\0', ..] => whole(input),
        [b'g', b'l', b'T', b'F', ..] => glb(input),
        [b'G', gltf @ ..] => pack_gltf(gltf, |_| Err("no file".into()))
            .and_then(|packed| prepare_map(&packed, &Limits::default()))
            .is_ok_and(|(prepared, _)| glb(&prepared)),
        [b'{', ..] => {
            let mut component = Component::new();
            component.section(&CustomSection { name: "runhost.manifest".into(), data: input.into() });
            for name in ["runhost.map.flat", "runhost.map.busy"] {
                component.section(&CustomSection { name: name.into(), data: [].as_slice().into() });
            }
            whole(&component.finish())
        }
        _ => read_toml(input).is_ok_and(|source| manifest(&source.manifest)),
    }
}

fn whole(file: &[u8]) -> bool {
    let Ok(artifact) = Artifact::read(Bytes::copy_from_slice(file), &Limits::default()) else { return false };
    let _ = artifact.check(&Limits::default());
    manifest(&artifact.manifest)
}

fn manifest(manifest: &Manifest) -> bool {
    let roster: Vec<_> = manifest.info.deal_teams(2).into_iter().map(|team| SeatSpec::new("a", team)).collect();
    let _ = manifest.settings(Some(&roster), &Default::default(), &Default::default(), &Limits::default());
    true
}

/// A map that is taken must also carry a person who looks for a path, a car and a prop.
fn glb(file: &[u8]) -> bool {
    let _ = check_model(file);
    let Ok(mut terrain) = Map::read(file, &Limits::default()).and_then(Terrain::new) else { return false };
    let at = terrain.map().spawns_of(TeamIndex(0)).first().copied().unwrap_or_default();
    terrain.make_meshes(&built_in_kinds(), &mut MeshBudget::default());
    let far_corner = terrain.map().geometry.bounds[1].into();
    let setup = Setup {
        simulation: Simulation::NEWEST,
        seed: 1,
        most_entities: 8,
        waits_for_good: false,
        halt: Default::default(),
    };
    let mut world = World::new(Arc::new(terrain), Arc::new(built_in_kinds()), setup);
    world.live = true;
    for (class, kind) in [(Class::Person, "civilian"), (Class::Car, "car"), (Class::Prop, "crate")] {
        let id = world.spawn(class, kind, at.into()).expect("the kinds are built in");
        let _ = world.order(id, Order::GoTo(far_corner));
    }
    (0..4).all(|_| world.step().is_ok())
}

pub fn seeds() -> Vec<Vec<u8>> {
    let map = blockout_to_glb("seed", crate::blockout::SEED.as_bytes()).expect("the seed is a blockout");
    let manifest = read_toml(MANIFEST.as_bytes()).expect("the probe's manifest is right").manifest;
    let maps = manifest.maps.iter().map(|name| (name.clone(), map.clone().into())).collect();
    let mut json = serde_json::json!(manifest);
    json["format"] = 1.into();
    let gltf = r#"G{"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0,2]}],
        "nodes":[{"name":"ground","mesh":0,"scale":[9,1,9],"children":[1]},{"name":"spawn","translation":[0,1,0]},
                 {"name":"part-door","mesh":0,"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,5,0,0,1]}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1,"mode":4}]}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,0,1]},
                     {"bufferView":1,"byteOffset":0,"componentType":5121,"count":3,"type":"SCALAR"}],
        "bufferViews":[{"buffer":0,"byteLength":36,"byteStride":12},{"buffer":0,"byteOffset":36,"byteLength":3}],
        "buffers":[{"byteLength":39,"uri":"data:;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAAAAEC"}]}"#;
    vec![
        assemble(Component::new().finish(), &manifest, &runhost_artifact::Files { maps, ..Default::default() }),
        json.to_string().into(),
        MANIFEST.into(),
        gltf.into(),
        map,
    ]
}
