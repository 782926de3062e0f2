use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use runhost_artifact::hint;
use runhost_protocol::EntityId;
use runhost_protocol::scene::OrientedBox;
use runhost_sandbox::wit::level::{self, RayHit};
use runhost_sandbox::wit::types;
use runhost_world::{Placement, math};

use super::{Answer, seconds, vector, wit_pose, wit_vector};
use crate::game::Game;

/// Comparing two names.
const NAME_WORK: u64 = 5;

impl Game {
    fn zone(&mut self, name: &str) -> Answer<(usize, OrientedBox)> {
        let zones = &self.world.terrain().map().geometry.zones;
        self.fuel_owed += zones.len() as u64 * self.prices.work * NAME_WORK;
        let found = self.world.zone_named(name).and_then(|zone| Some((zone, self.world.zone_box(zone)?)));
        found.ok_or_else(|| {
            format!("map `{}` has no zone {name:?}; {}", self.map, hint(name, zones.iter().map(|zone| &zone.name)))
        })
    }

    fn on_map<'a, T>(&self, table: &'a BTreeMap<String, T>, what: &str, name: &str) -> Answer<&'a T> {
        table
            .get(name)
            .ok_or_else(|| format!("map `{}` has no {what} {name:?}; {}", self.map, hint(name, table.keys().take(256))))
    }
}

impl level::Host for Game {
    fn map_name(&mut self) -> String {
        self.map.clone()
    }

    fn switch_map(&mut self, name: String) -> Answer {
        self.serve(self.prices.change, &[&name], |game| {
            let maps = &game.package.manifest.maps;
            if !maps.contains(&name) {
                return Err(format!("the manifest has no map {name:?}; {}", hint(&name, maps)));
            }
            game.next_map = Some(name.clone());
            Ok(())
        })
    }

    fn switch_failure(&mut self) -> Option<String> {
        self.fuel_owed += self.prices.change;
        self.switch_failure.clone()
    }

    fn markers(&mut self, name: String) -> Answer<Vec<types::Pose>> {
        self.serve(self.prices.change, &[&name], |game| {
            let markers = game.on_map(&game.world.terrain().map().markers, "marker", &name)?;
            Ok(game.paid(markers.iter().map(|&marker| wit_pose(marker.into())).collect()))
        })
    }

    fn route(&mut self, name: String) -> Answer<Vec<types::Vec3>> {
        self.serve(self.prices.change, &[&name], |game| {
            let route = game.on_map(&game.world.terrain().map().routes, "route", &name)?;
            Ok(game.paid(route.iter().map(|&point| wit_vector(point.into())).collect()))
        })
    }

    fn zone_pose(&mut self, name: String) -> Answer<types::Pose> {
        self.serve(self.prices.change, &[&name], |game| {
            let (_, area) = game.zone(&name)?;
            let position = Vec3::from(area.center) - Vec3::Y * area.half_size[1];
            Ok(wit_pose(Placement { position, yaw: math::heading(Quat::from_array(area.rotation)) }))
        })
    }

    fn zone_size(&mut self, name: String) -> Answer<types::Vec3> {
        self.serve(self.prices.change, &[&name], |game| Ok(wit_vector(Vec3::from(game.zone(&name)?.1.half_size) * 2.0)))
    }

    fn in_zone(&mut self, name: String) -> Answer<Vec<u32>> {
        self.serve(self.prices.change + self.world.entities().len() as u64 * self.prices.item, &[&name], |game| {
            let (zone, _) = game.zone(&name)?;
            Ok(game
                .world
                .entities()
                .iter()
                .filter(|entity| entity.is_in_zone(zone))
                .map(|entity| entity.id.0)
                .collect())
        })
    }

    fn move_part(&mut self, name: String, offset: types::Vec3, time: f32) -> Answer {
        self.serve(self.prices.part, &[&name], |game| game.world.move_part(&name, vector(offset)?, seconds(time)?))
    }

    fn show_part(&mut self, name: String, visible: bool) -> Answer {
        self.serve(self.prices.change, &[&name], |game| game.world.show_part(&name, visible))
    }

    fn block_part(&mut self, name: String, solid: bool) -> Answer {
        self.serve(self.prices.part, &[&name], |game| game.world.block_part(&name, solid))
    }

    fn cast_ray(&mut self, start: types::Vec3, end: types::Vec3, ignore: Option<u32>) -> Answer<Option<RayHit>> {
        self.serve(self.prices.ray + self.search_price(), &[], |game| {
            let hit = game.world.cast_ray(vector(start)?, vector(end)?, ignore.map(EntityId));
            Ok(hit.map(|hit| RayHit {
                position: wit_vector(hit.position),
                normal: wit_vector(hit.normal),
                entity: hit.entity.map(|entity| entity.0),
            }))
        })
    }
}
