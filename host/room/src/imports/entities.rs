use runhost_protocol::EntityId;
use runhost_sandbox::wit::types::{Pose, Vec3};
use runhost_sandbox::wit::{entities, orders};
use runhost_world::{Class, Entity, Order};

use super::{Answer, number, placement, seconds, shown, vector, wit_pose, wit_vector};
use crate::game::{Game, ticks_in};

pub(super) fn amount(value: f32) -> Answer<f32> {
    number("the amount", value, 0.0..=1e9)
}

fn distance(value: f32) -> Answer<f32> {
    number("the distance", value, 0.0..=1e5)
}

impl Game {
    fn spawn(&mut self, class: Class, kind: &str, pose: Pose) -> Answer<u32> {
        self.serve(self.body_price(Some(class)), &[kind], |game| {
            game.world.spawn(class, kind, placement(pose)?).map(|id| id.0)
        })
    }

    fn body_price(&self, class: Option<Class>) -> u64 {
        if class == Some(Class::Person) { self.prices.person } else { self.prices.body }
    }

    pub(super) fn entity(&self, id: u32) -> Option<&Entity> {
        self.world.get(EntityId(id))
    }

    /// For what moves an entity at a stroke, and so has to find all that it holds.
    pub(super) fn rearrange(
        &mut self,
        id: u32,
        work: impl FnOnce(&mut runhost_world::World, EntityId) -> Answer,
    ) -> Answer {
        self.rearrange_for(self.body_price(self.entity(id).map(Entity::class)), id, work)
    }

    fn rearrange_for(
        &mut self,
        price: u64,
        id: u32,
        work: impl FnOnce(&mut runhost_world::World, EntityId) -> Answer,
    ) -> Answer {
        self.serve(price + self.search_price(), &[], |game| {
            work(&mut game.world, EntityId(id))?;
            game.pawns_were_placed(EntityId(id));
            Ok(())
        })
    }

    fn order(&mut self, person: u32, order: impl FnOnce() -> Answer<Order>) -> Answer {
        self.serve(self.prices.change, &[], |game| game.world.order(EntityId(person), order()?))
    }
}

impl entities::Host for Game {
    fn spawn_person(&mut self, kind: String, pose: Pose) -> Answer<u32> {
        self.spawn(Class::Person, &kind, pose)
    }

    fn spawn_car(&mut self, kind: String, pose: Pose) -> Answer<u32> {
        self.spawn(Class::Car, &kind, pose)
    }

    fn spawn_prop(&mut self, kind: String, pose: Pose) -> Answer<u32> {
        self.spawn(Class::Prop, &kind, pose)
    }

    fn remove(&mut self, entity: u32) -> Answer {
        self.rearrange(entity, |world, id| world.remove(id))
    }

    fn kind_of(&mut self, entity: u32) -> Option<String> {
        self.entity(entity).map(|entity| entity.kind.to_string())
    }

    fn pose_of(&mut self, entity: u32) -> Option<Pose> {
        self.entity(entity).map(|entity| wit_pose(entity.placement()))
    }

    fn velocity_of(&mut self, entity: u32) -> Option<Vec3> {
        self.entity(entity).map(|entity| wit_vector(entity.velocity))
    }

    fn health_of(&mut self, entity: u32) -> Option<f32> {
        Some(self.entity(entity)?.health?.now)
    }

    fn parent_of(&mut self, entity: u32) -> Option<u32> {
        Some(self.entity(entity)?.parent?.0)
    }

    fn driver_of(&mut self, car: u32) -> Option<u32> {
        Some(self.entity(car)?.driver()?.0)
    }

    fn place(&mut self, entity: u32, pose: Pose) -> Answer {
        let heading = self.entity(entity).map(|entity| entity.placement().yaw);
        let class = self.entity(entity).map(Entity::class);
        let price = if class == Some(Class::Prop) { self.prices.placing } else { self.body_price(class) };
        self.rearrange_for(price, entity, |world, id| world.place(id, placement(pose)?))?;
        self.turn_placed_pawn(EntityId(entity), heading);
        Ok(())
    }

    fn push(&mut self, entity: u32, velocity: Vec3) -> Answer {
        self.serve(self.prices.change, &[], |game| game.world.push(EntityId(entity), vector(velocity)?))
    }

    fn damage(&mut self, entity: u32, damage: f32) -> Answer {
        self.serve(self.prices.label, &[], |game| game.world.damage(EntityId(entity), amount(damage)?, None))
    }

    fn heal(&mut self, entity: u32, health: f32) -> Answer {
        self.serve(0, &[], |game| game.world.heal(EntityId(entity), amount(health)?))
    }

    fn set_full_health(&mut self, entity: u32, health: f32) -> Answer {
        self.serve(0, &[], |game| game.world.set_full_health(EntityId(entity), number("health", health, 1.0..=1e6)?))
    }

    fn set_side(&mut self, entity: u32, side: entities::Side) -> Answer {
        self.serve(0, &[], |game| game.world.set_side(EntityId(entity), game.side(side)?))
    }

    fn set_weapon(&mut self, person: u32, weapon: Option<String>) -> Answer {
        let weapon = weapon.as_deref();
        self.serve(self.prices.change, weapon.as_slice(), |game| game.world.set_weapon(EntityId(person), weapon))
    }

    fn set_label(&mut self, entity: u32, label: Option<String>) -> Answer {
        let label = label.as_deref();
        self.serve(self.prices.label, label.as_slice(), |game| {
            game.world.set_label(EntityId(entity), label.map(shown).as_deref())
        })
    }

    fn set_usable(&mut self, entity: u32, prompt: Option<String>) -> Answer {
        let prompt = prompt.as_deref();
        self.serve(self.prices.label, prompt.as_slice(), |game| {
            game.world.set_prompt(EntityId(entity), prompt.map(shown).as_deref())
        })
    }

    fn set_pickup(&mut self, prop: u32, pickup: bool) -> Answer {
        self.serve(0, &[], |game| game.world.set_pickup(EntityId(prop), pickup))
    }

    fn attach(&mut self, prop: u32, carrier: u32) -> Answer {
        self.rearrange(prop, |world, id| world.attach(id, EntityId(carrier)))
    }

    fn detach(&mut self, prop: u32) -> Answer {
        self.rearrange(prop, |world, id| world.detach(id))
    }

    fn board(&mut self, person: u32, car: u32, drive: bool) -> Answer {
        self.rearrange(person, |world, id| world.board(id, EntityId(car), drive))
    }

    fn alight(&mut self, person: u32) -> Answer {
        self.rearrange(person, |world, id| world.alight(id))
    }

    fn lock_car(&mut self, car: u32, locked: bool) -> Answer {
        self.serve(0, &[], |game| game.world.lock_car(EntityId(car), locked))
    }
}

impl orders::Host for Game {
    fn go_to(&mut self, person: u32, place: Vec3) -> Answer {
        self.order(person, || Ok(Order::GoTo(vector(place)?)))
    }

    fn follow(&mut self, person: u32, target: u32) -> Answer {
        self.order(person, || Ok(Order::Follow(EntityId(target))))
    }

    fn guard(&mut self, person: u32, place: Vec3, radius: f32) -> Answer {
        self.order(person, || Ok(Order::Guard { post: vector(place)?, radius: distance(radius)? }))
    }

    fn attack(&mut self, person: u32, target: u32) -> Answer {
        self.order(person, || Ok(Order::Attack(EntityId(target))))
    }

    fn hunt(&mut self, person: u32) -> Answer {
        self.order(person, || Ok(Order::Hunt))
    }

    fn flee(&mut self, person: u32, threat: u32, far: f32) -> Answer {
        self.order(person, || Ok(Order::Flee { threat: EntityId(threat), distance: distance(far)? }))
    }

    fn get_in(&mut self, person: u32, car: u32, drive: bool) -> Answer {
        self.order(person, || Ok(Order::GetIn { car: EntityId(car), drive }))
    }

    fn drive_to(&mut self, person: u32, place: Vec3, speed: f32) -> Answer {
        self.order(person, || {
            Ok(Order::DriveTo { place: vector(place)?, speed: number("the speed", speed, 0.1..=1000.0)? })
        })
    }

    fn stop(&mut self, person: u32) -> Answer {
        self.order(person, || Ok(Order::Stand))
    }

    fn patrol(&mut self, person: u32, places: Vec<Vec3>, pause: f32, looped: bool) -> Answer {
        self.serve(self.prices.change + places.len() as u64 * self.prices.item, &[], |game| {
            let places = places.into_iter().map(vector).collect::<Answer<_>>()?;
            game.world.patrol(EntityId(person), places, ticks_in(seconds(pause)?), looped)
        })
    }

    fn face(&mut self, person: u32, place: Vec3) -> Answer {
        self.order(person, || Ok(Order::Face(vector(place)?)))
    }

    fn set_pace(&mut self, person: u32, speed: Option<f32>) -> Answer {
        self.serve(0, &[], |game| {
            game.world
                .set_pace(EntityId(person), speed.map(|speed| number("the speed", speed, 0.1..=1000.0)).transpose()?)
        })
    }

    fn path_length(&mut self, kind: String, start: Vec3, end: Vec3) -> Answer<Option<f32>> {
        self.serve(self.prices.ray, &[&kind], |game| game.world.path_length(&kind, vector(start)?, vector(end)?))
    }
}
