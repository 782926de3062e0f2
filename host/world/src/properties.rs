//! An entity's properties: its kind's, then what the mission has set for it, then what its player's abilities hold.

use std::sync::Arc;

use glam::Vec3;
use rapier3d::prelude::{CoefficientCombineRule, Group, InteractionGroups, LockedAxes, RigidBodyHandle};
use runhost_artifact::hint;
use runhost_model::{EntityId, Properties, Property};

use crate::entity::Body;
use crate::meter::cost;
use crate::{Entity, Refused, World};

/// The map's colliders are in every group. So this one, which no layer is, keeps everything colliding with them.
const MAP_GROUP: Group = Group::GROUP_32;

/// What every car and prop starts with: layer 0, ignoring none.
pub(crate) fn groups_of(layer: u32, ignores: u32) -> InteractionGroups {
    let (own, others) = (Group::from_bits_retain(1 << layer), Group::from_bits_retain(!ignores));
    InteractionGroups::all().with_memberships(own).with_filter(others | MAP_GROUP)
}

impl Entity {
    pub(crate) fn groups(&self) -> InteractionGroups {
        groups_of(self.value(Property::Layer) as u32, self.value(Property::Ignores) as u32)
    }

    pub(crate) fn collides_with(&self, other: &Self) -> bool {
        self.groups().test(other.groups())
    }
}

impl World {
    pub fn property(&self, id: EntityId, name: &str) -> Result<f32, Refused> {
        self.find_property(id, name).map(|(index, property)| self.entities[index].value(property))
    }

    pub fn set_property(&mut self, id: EntityId, name: &str, value: Option<f32>) -> Result<(), Refused> {
        let (index, property) = self.find_property(id, name)?;
        if let Some((value, wanted)) = value.and_then(|value| Some((value, property.wants(value)?))) {
            return Err(format!("`{name}` is {value}; it must be {wanted}"));
        }
        let overrides = &mut self.entities[index].extras_mut().overrides;
        // Adding 0 drops the sign of a zero.
        let before = match value {
            Some(value) => overrides.insert(property, value + 0.0),
            None => overrides.remove(&property),
        };
        if before != value {
            self.overrides_changed(index);
        }
        Ok(())
    }

    fn find_property(&self, id: EntityId, name: &str) -> Result<(usize, Property), Refused> {
        let index = self.entities.find(id)?;
        let entity = &self.entities[index];
        let applies = |property: &Property| property.applies_to(entity.class());
        let property = Property::named(name).filter(applies).ok_or_else(|| {
            let known = Property::ALL.iter().copied().filter(applies).map(Property::name);
            format!("entity {id} (`{}`) has no property {name:?}; {}", entity.kind, hint(name, known))
        })?;
        Ok((index, property))
    }

    pub(crate) fn overrides_changed(&mut self, index: usize) {
        let entity = &mut self.entities[index];
        let overrides = entity.extras.iter().flat_map(|extras| &extras.overrides);
        let public: Properties =
            overrides.filter(|(property, _)| property.is_public()).map(|(&a, &b)| (a, b)).collect();
        entity.extras_mut().public_overrides = (!public.is_empty()).then(|| Arc::new(public));
        self.refresh_properties(index);
    }

    pub(crate) fn refresh_properties(&mut self, index: usize) {
        self.nav.layout.meter.charge(cost::CONTACT);
        let entity = &mut self.entities[index];
        let held = self.kinds.abilities.iter().enumerate().filter(|(bit, _)| entity.holding >> bit & 1 == 1);
        let overrides = entity.extras.iter().flat_map(|extras| &extras.overrides);
        let mut values = self.kinds.values_of(&entity.kind);
        for (&property, &value) in overrides.chain(held.flat_map(|(_, ability)| &ability.holding)) {
            if property.applies_to(entity.class()) {
                values[property as usize] = value;
            }
        }
        if *entity.values != values {
            entity.values = Arc::new(values);
            self.apply_properties(index);
            self.body_changes(index);
            self.entities[index].handle().into_iter().for_each(|handle| self.physics.wake_up(handle, true));
        }
    }

    /// Hands the values on to whatever acts on them. What they leave as it is, it doesn't touch.
    pub(crate) fn apply_properties(&mut self, index: usize) {
        let (entity, in_use) = (&mut self.entities[index], &mut self.in_use);
        let values = *entity.values;
        let value = |property: Property| values[property as usize];
        let differs =
            |properties: &[Property]| properties.iter().any(|&property| value(property) != property.fallback());
        in_use.verbs |=
            differs(&[Property::Sprint, Property::Crouch, Property::Frozen]) || !self.kinds.abilities.is_empty();
        in_use.layers |= differs(&[Property::Layer, Property::Ignores]);
        in_use.launchers |= differs(&[Property::Launch]);
        in_use.touches |= differs(&[Property::Contacts]);
        in_use.senses |= differs(&[Property::Sight, Property::Hearing]);
        match &mut entity.body {
            Body::Person(person) => {
                (person.speed, person.jump_speed) = (value(Property::Speed), value(Property::JumpSpeed));
                (person.gravity, person.resting) = (value(Property::Gravity), false);
            }
            Body::Car(car) => car.retune(&mut self.physics, value),
            Body::Prop(prop) => {
                prop.handle.into_iter().for_each(|handle| retune_prop(&mut self.physics, handle, value))
            }
        }
        let Some(handle) = entity.handle() else { return };
        let body = &mut self.physics.bodies[handle];
        let locks = if entity.is(Property::Frozen) { LockedAxes::all() } else { LockedAxes::empty() };
        if body.is_dynamic() && body.locked_axes() != locks {
            body.set_locked_axes(locks, true);
            body.set_vels(Default::default(), true);
            entity.velocity = Vec3::ZERO;
        }
        self.physics.colliders[body.colliders()[0]].set_collision_groups(entity.groups());
    }
}

fn retune_prop(
    physics: &mut rapier3d::prelude::PhysicsWorld,
    handle: RigidBodyHandle,
    value: impl Fn(Property) -> f32,
) {
    let body = &mut physics.bodies[handle];
    body.set_gravity_scale(value(Property::Gravity), true);
    body.set_linear_damping(value(Property::Drag));
    body.set_angular_damping(value(Property::SpinDrag));
    // By default two things that touch meet half way. What an author asks for should hold against the map too.
    let (bounce, friction) = (value(Property::Bounce), value(Property::Friction));
    let rule = |ordering| match ordering {
        std::cmp::Ordering::Less => CoefficientCombineRule::Min,
        std::cmp::Ordering::Equal => CoefficientCombineRule::Average,
        std::cmp::Ordering::Greater => CoefficientCombineRule::Max,
    };
    let collider = &mut physics.colliders[body.colliders()[0]];
    collider.set_restitution(bounce);
    collider.set_restitution_combine_rule(rule(bounce.total_cmp(&Property::Bounce.fallback())));
    collider.set_friction(friction);
    collider.set_friction_combine_rule(rule(friction.total_cmp(&Property::Friction.fallback())));
}
