//! What is wrong with a mission's maps that no game would stumble on by itself.

use std::collections::BTreeSet;

use runhost_artifact::manifest::PAWN_KIND;
use runhost_room::{Inspector, Package, SpawnFault};

/// Each takes up to eight searches.
const MOST_MARKERS: usize = 2000;
/// Of one map, and of one sort.
const MOST_LISTED: usize = 12;
/// This near to the map, a spawn point may be on a deck that the mission puts there.
const OFFSHORE_M: f32 = 30.0;

#[derive(Default)]
pub struct Findings {
    pub problems: Vec<String>,
    /// The mission may have its own way of making these right.
    pub warnings: Vec<String>,
}

pub fn inspect(package: &Package) -> Findings {
    let mut found = Findings::default();
    for name in &package.manifest.maps {
        let terrain = match package.terrain(name) {
            Ok(terrain) => terrain,
            Err(problem) => {
                found.problems.push(problem.0);
                continue;
            }
        };
        let (map, mut inspector) =
            (terrain.map(), Inspector::new(&terrain, package.manifest.kinds.people[PAWN_KIND].size));
        let places = map.spawns.iter().map(|spawn| spawn.at.position);
        let faults: Vec<_> = places.filter_map(|at| Some((at, inspector.spawn_fault(at.into())?))).collect();
        for &(at, fault) in faults.iter().take(MOST_LISTED) {
            let (list, words) = match fault {
                SpawnFault::OffTheMap(metres) => {
                    let list = if metres > OFFSHORE_M { &mut found.problems } else { &mut found.warnings };
                    (list, format!("is {metres:.1} m off the map, beside or below it"))
                }
                SpawnFault::InABox => (&mut found.problems, "is inside a box".to_owned()),
                SpawnFault::InAShape => {
                    (&mut found.problems, "is inside a ball, a cylinder or another closed shape".to_owned())
                }
                SpawnFault::InAMesh => (&mut found.warnings, "is inside a mesh whose faces point outward".to_owned()),
                SpawnFault::NoGround => (&mut found.warnings, "has no ground under it".to_owned()),
            };
            list.push(format!("map `{name}`: the spawn point at {} {words}", place_in_words(at)));
        }
        // Nothing is reached from nowhere, and the cause has been named.
        if faults.len() == map.spawns.len() {
            continue;
        }
        let markers = map.markers.iter().flat_map(|(name, all)| all.iter().map(move |marker| (name, marker.position)));
        let mut named = BTreeSet::new();
        let is_lost = |(name, at): &(&String, [f32; 3])| {
            !inspector.reaches((*at).into()) && named.insert(name.to_owned().clone())
        };
        let markers = markers.take(MOST_MARKERS).filter(is_lost);
        let mut lost: Vec<_> = markers.map(|(name, at)| format!("marker `{name}` at {}", place_in_words(at))).collect();
        for boxes in map.geometry.zones.chunk_by(|a, b| a.name == b.name) {
            if !boxes.iter().any(|zone| inspector.reaches_zone(&zone.area)) {
                lost.push(format!("zone `{}`", boxes[0].name));
            }
        }
        if !lost.is_empty() {
            let more = if lost.len() > MOST_LISTED {
                format!(", and {} more", lost.len() - MOST_LISTED)
            } else {
                String::new()
            };
            lost.truncate(MOST_LISTED);
            let lost = lost.join(", ");
            found.warnings.push(format!(
                "map `{name}`: nobody can walk from a spawn point, without a jump or a ride, to {lost}{more}"
            ));
        }
    }
    found
}

/// As a blockout has it.
pub fn place_in_words(place: [f32; 3]) -> String {
    place.map(|metres| ((metres * 10.0).round() / 10.0 + 0.0).to_string()).join(" ")
}
