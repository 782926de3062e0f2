use glam::{Quat, Vec3};
use runhost_protocol::scene::OrientedBox;
use runhost_protocol::{EntityId, bounds};
use runhost_sandbox::wit::areas;
use runhost_world::Area;

use super::{Answer, ids, key, number, placement, vector};
use crate::game::Game;

fn area_of(area: areas::Area) -> Answer<Area> {
    let length = |name, value| number(name, value, 0.01..=bounds::WORLD_EXTENT_M);
    Ok(match area {
        areas::Area::Ball(ball) => {
            Area::Ball { center: vector(ball.center)?, radius: length("the radius", ball.radius)? }
        }
        areas::Area::Block(areas::Block { floor, size }) => {
            let floor = placement(floor)?;
            let half_size =
                Vec3::new(length("the width", size.x)?, length("the height", size.y)?, length("the length", size.z)?)
                    / 2.0;
            Area::Block(OrientedBox {
                center: (floor.position + Vec3::Y * half_size.y).into(),
                half_size: half_size.into(),
                rotation: Quat::from_rotation_y(floor.yaw).into(),
            })
        }
    })
}

impl areas::Host for Game {
    fn add_zone(&mut self, name: String, area: areas::Area, holder: Option<u32>) -> Answer {
        self.serve(self.prices.ray, &[&name], |game| {
            game.world.add_zone(key(&name)?, area_of(area)?, holder.map(EntityId))
        })
    }

    fn remove_zone(&mut self, name: String) -> Answer {
        self.serve(self.prices.ray, &[&name], |game| game.world.remove_zone(&name))
    }

    fn find_in(&mut self, area: areas::Area) -> Answer<Vec<u32>> {
        self.serve(self.prices.change, &[], |game| Ok(game.paid(ids(game.world.find_in(area_of(area)?)))))
    }
}
