use runhost_protocol::{EntityId, bounds};
use runhost_sandbox::wit::bodies::{self, Quat, Touch};
use runhost_sandbox::wit::types::{Pose, Vec3};

use super::{Answer, number, placement, rotation, vector, wit_vector};
use crate::game::Game;

/// Enough to throw the heaviest prop at the top speed.
const MOST_IMPULSE: f32 = 1e7;
/// From its carrier. A client is sent the two together.
const FARTHEST_MOUNT_M: f32 = 50.0;

impl bodies::Host for Game {
    fn property_of(&mut self, entity: u32, name: String) -> Answer<f32> {
        self.serve(0, &[&name], |game| game.world.property(EntityId(entity), &name))
    }

    fn set_property(&mut self, entity: u32, name: String, value: Option<f32>) -> Answer {
        self.serve(self.prices.label, &[&name], |game| game.world.set_property(EntityId(entity), &name, value))
    }

    fn set_disguise(&mut self, person: u32, kind: Option<String>) -> Answer {
        let kind = kind.as_deref();
        self.serve(self.prices.label, kind.as_slice(), |game| game.world.set_disguise(EntityId(person), kind))
    }

    fn rotation_of(&mut self, entity: u32) -> Option<Quat> {
        let [x, y, z, w] = self.entity(entity)?.whole_rotation().to_array().map(|number| number + 0.0);
        Some(Quat { x, y, z, w })
    }

    fn set_rotation(&mut self, entity: u32, turn: Quat) -> Answer {
        self.serve(self.prices.placing * 2, &[], |game| game.world.set_rotation(EntityId(entity), rotation(turn)?))
    }

    fn spin_of(&mut self, entity: u32) -> Option<Vec3> {
        self.entity(entity).map(|entity| wit_vector(self.world.spin_of(entity)))
    }

    fn set_spin(&mut self, entity: u32, spin: Vec3) -> Answer {
        self.serve(self.prices.change, &[], |game| {
            let spin = vector(spin)?;
            number("the spin in radians a second", spin.length(), 0.0..=bounds::SPIN)?;
            game.world.set_spin(EntityId(entity), spin)
        })
    }

    fn set_velocity(&mut self, entity: u32, velocity: Vec3) -> Answer {
        self.serve(self.prices.change, &[], |game| game.world.set_velocity(EntityId(entity), vector(velocity)?))
    }

    fn apply_impulse(&mut self, entity: u32, impulse: Vec3, at: Option<Vec3>, by: Option<u32>) -> Answer {
        self.serve(self.prices.label, &[], |game| {
            let axis = |value| number("the impulse", value, -MOST_IMPULSE..=MOST_IMPULSE);
            let impulse = glam::Vec3::new(axis(impulse.x)?, axis(impulse.y)?, axis(impulse.z)?);
            game.world.apply_impulse(EntityId(entity), impulse, at.map(vector).transpose()?, by.map(EntityId))
        })
    }

    fn place_props(&mut self, props: Vec<u32>, poses: Vec<f32>) -> Answer {
        let (count, bytes) = (props.len(), (props.len() + poses.len()) * 4);
        self.serve(self.prices.bytes(bytes), &[], |game| {
            if count as u64 > game.limits.entities || poses.len() != count * 4 {
                let most = game.limits.entities;
                return Err(format!(
                    "{count} props have {} numbers; there must be 4 for each of at most {most}",
                    poses.len()
                ));
            }
            game.fuel_owed += count as u64 * game.prices.placing;
            let place = |(index, &prop): (usize, &u32)| {
                let [x, y, z, yaw] = std::array::from_fn(|column| poses[column * count + index]);
                let at = placement(Pose { position: Vec3 { x, y, z }, yaw });
                Ok((EntityId(prop), at.map_err(|why| format!("the prop at index {index}: {why}"))?))
            };
            game.world.place_props(&props.iter().enumerate().map(place).collect::<Answer<Vec<_>>>()?)
        })
    }

    fn attach_at(&mut self, prop: u32, carrier: u32, offset: Vec3, turn: Quat) -> Answer {
        self.rearrange(prop, |world, id| {
            let offset = vector(offset)?;
            number("the offset's length", offset.length(), 0.0..=FARTHEST_MOUNT_M)?;
            world.attach_at(id, EntityId(carrier), offset, rotation(turn)?)
        })
    }

    fn touches(&mut self) -> Vec<Touch> {
        let told = |touch: &runhost_world::Touch| {
            let (other, part) = self.name_touched(Some(touch.other));
            let (position, normal) = (wit_vector(touch.position), wit_vector(touch.normal));
            Touch { entity: touch.entity.0, other, part, position, normal, impulse: touch.impulse }
        };
        self.paid_with_names(self.inbox.touches.iter().map(told).collect())
    }
}
