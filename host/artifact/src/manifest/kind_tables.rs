//! The kinds and abilities of `mission.toml`.

use std::collections::BTreeMap;

use runhost_model::kinds::{Class, Kinds, Shape, Weapon};
use runhost_model::show::STANCES;
use runhost_model::{Ability, Allowed, GamepadButton, LAYERS, Properties, Property};

use super::defaults;
use super::toml::entries;
use crate::form::{Field, Table, same_name};

const SHAPES: &[(&str, Shape)] =
    &[("box", Shape::Box), ("ball", Shape::Ball), ("cylinder", Shape::Cylinder), ("hull", Shape::Hull)];
const BUTTONS: &[(&str, GamepadButton)] = &[
    ("a", GamepadButton::A),
    ("b", GamepadButton::B),
    ("x", GamepadButton::X),
    ("y", GamepadButton::Y),
    ("leftBumper", GamepadButton::LeftBumper),
    ("rightBumper", GamepadButton::RightBumper),
    ("leftTrigger", GamepadButton::LeftTrigger),
    ("rightTrigger", GamepadButton::RightTrigger),
    ("leftStick", GamepadButton::LeftStick),
    ("rightStick", GamepadButton::RightStick),
];
/// The keys that are no letter or digit, as an author writes them and as clients are told.
pub(super) const NAMED_KEYS: &[(&str, &str)] =
    &[("Shift", "ShiftLeft"), ("Space", "Space"), ("MouseLeft", "MouseLeft"), ("MouseRight", "MouseRight")];
const USUAL_RELOAD_S: f32 = 1.5;
const USUAL_PROJECTILE_SPEED: f32 = 30.0;
const USUAL_AIMING_REACH_M: f32 = 50.0;

pub(super) fn read_kinds(root: &mut Table<'_>, model_files: &mut BTreeMap<String, String>) -> Kinds {
    let mut kinds = defaults::built_in_kinds();
    let mut model = |name: &String, table: &mut Table<'_>| {
        model_files.insert(name.clone(), table.value("model")?);
        Some(name.clone())
    };
    for (name, mut table) in entries(root, "people") {
        let person = kinds.people.entry(name.clone()).or_insert(defaults::PERSON);
        table.update("size", &mut person.size);
        table.update("health", &mut person.health);
        table.update("speed", &mut person.speed);
        table.update("jumpSpeed", &mut person.jump_speed);
        let one = table.value::<String>("weapon");
        match (one, table.get("weapons")) {
            (Some(_), Some(several)) => drop(several.complain::<()>("can't be given together with `weapon`")),
            (Some(one), None) => person.weapon = Some(one).filter(|weapon| weapon != "none"),
            (None, Some(several)) => {
                let mut names = several.list().into_iter().filter_map(|weapon| weapon.value());
                (person.weapon, person.other_weapons) = (names.next(), names.collect());
            }
            (None, None) => {}
        }
        if let Some(mut clips) = table.table("clips") {
            person.clips =
                STANCES.iter().filter_map(|&stance| Some((stance.to_owned(), clips.value(stance)?))).collect();
        }
        person.properties = read_properties(&mut table, &[Class::Person]);
        (person.model, person.color) = (model(&name, &mut table), table.value("color"));
    }
    for (name, mut table) in entries(root, "cars") {
        let car = kinds.cars.entry(name.clone()).or_insert(defaults::CAR);
        table.update("size", &mut car.size);
        table.update("health", &mut car.health);
        table.update("mass", &mut car.mass);
        table.update("topSpeed", &mut car.top_speed);
        table.update("acceleration", &mut car.acceleration);
        table.update("braking", &mut car.braking);
        table.update("steering", &mut car.steering);
        table.update("grip", &mut car.grip);
        table.update("places", &mut car.places);
        table.update("explodes", &mut car.explodes);
        car.properties = read_properties(&mut table, &[Class::Car]);
        (car.model, car.color) = (model(&name, &mut table), table.value("color"));
    }
    for (name, mut table) in entries(root, "props") {
        let prop = kinds.props.entry(name.clone()).or_insert(defaults::PROP);
        table.update("size", &mut prop.size);
        table.update("mass", &mut prop.mass);
        table.update("solid", &mut prop.solid);
        table.update("health", &mut prop.health);
        table.update("explodes", &mut prop.explodes);
        prop.shape = table.get("shape").and_then(|shape| shape.choice(SHAPES)).unwrap_or_default();
        prop.properties = read_properties(&mut table, &[Class::Prop]);
        (prop.model, prop.color) = (model(&name, &mut table), table.value("color"));
    }
    for (name, table) in entries(root, "weapons") {
        read_weapon(table, kinds.weapons.entry(name).or_insert(defaults::WEAPON));
    }
    kinds.abilities = entries(root, "abilities").map(|(name, table)| read_ability(name, table)).collect();
    kinds
}

/// Those that have a field of their own have been taken from the table already.
fn read_properties(table: &mut Table<'_>, classes: &[Class]) -> Properties {
    let applies = |property: &Property| classes.iter().any(|&class| property.applies_to(class));
    let read = |property: Property| {
        if table.was_asked(property.name()) {
            return None;
        }
        let field = table.get(property.name())?;
        let value = match property.allowed() {
            Allowed::Number(_) | Allowed::Layer => field.value()?,
            Allowed::Flag => u8::from(field.value::<bool>()?).into(),
            Allowed::Layers => field.list().iter().filter_map(read_layer).fold(0, |set, layer| set | 1 << layer) as f32,
        };
        Some((property, value))
    };
    Property::ALL.iter().copied().filter(applies).filter_map(read).collect()
}

fn read_layer(field: &Field<'_>) -> Option<u32> {
    let layer = field.value()?;
    if layer < LAYERS { Some(layer) } else { field.complain(format_args!("must be from 0 to {}", LAYERS - 1)) }
}

fn read_weapon(mut table: Table<'_>, weapon: &mut Weapon) {
    table.update("damage", &mut weapon.damage);
    table.update("range", &mut weapon.range);
    table.update("rate", &mut weapon.rate);
    table.update("spread", &mut weapon.spread);
    table.update("arc", &mut weapon.arc);
    table.update("projectile", &mut weapon.projectile);
    table.update("blast", &mut weapon.blast);
    table.update("push", &mut weapon.push);
    table.update("magazine", &mut weapon.magazine);
    table.update("ammo", &mut weapon.ammo);
    table.update("noise", &mut weapon.noise);
    weapon.speed = table.value("speed").or(weapon.projectile.as_ref().map(|_| USUAL_PROJECTILE_SPEED)).unwrap_or(0.0);
    weapon.reload_s = table.value("reloadS").unwrap_or(if weapon.magazine > 0 { USUAL_RELOAD_S } else { 0.0 });
}

fn read_ability(name: String, mut table: Table<'_>) -> Ability {
    let label: String = table.value("label").unwrap_or_else(|| name.clone());
    let holding = table.table("holding").map(|mut holding| read_properties(&mut holding, &[Class::Person, Class::Car]));
    Ability {
        key: table.require("key").and_then(|key| key.value::<String>()).map(code_of).unwrap_or_default(),
        gamepad: table.get("gamepad").and_then(|button| button.choice(BUTTONS)),
        touch: table.value("touch").unwrap_or_else(|| label.clone()),
        cooldown_s: table.value("cooldownS").unwrap_or(0.0),
        reach: table.value("reach").unwrap_or(USUAL_AIMING_REACH_M),
        push: table.value("push").unwrap_or_default(),
        holding: holding.unwrap_or_default(),
        name,
        label,
    }
}

/// What it can't make sense of is left for the rules to refuse.
fn code_of(key: String) -> String {
    match key.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => format!("Key{}", key.to_uppercase()),
        [digit] if digit.is_ascii_digit() => format!("Digit{key}"),
        _ => NAMED_KEYS.iter().find(|(name, _)| same_name(&key, name)).map_or(key, |(_, code)| (*code).to_owned()),
    }
}
