//! What a manifest may say of its kinds, weapons and abilities.

use std::collections::BTreeSet;

use runhost_model::kinds::{Class, MOVEMENT, PropKind, Shape, Weapon};
use runhost_model::{Properties, Property, bounds};

use super::kind_tables::NAMED_KEYS;
use super::rules::Findings;
use super::{Manifest, PAWN_KIND};
use crate::hint;

impl Findings {
    fn properties(&mut self, path: &str, properties: &Properties, classes: &[Class]) {
        for (property, &value) in properties {
            let path = format!("{path}.{}", property.name());
            self.require(
                classes.iter().any(|&class| property.applies_to(class)),
                &path,
                "is for another class of thing",
            );
            if let Some(wanted) = property.wants(value) {
                self.require(false, &path, format_args!("must be {wanted}"));
            }
        }
    }
}

impl Manifest {
    pub(super) fn check_kinds(&self, found: &mut Findings) {
        let kinds = &self.kinds;
        found.require(kinds.people.contains_key(PAWN_KIND), "people", format_args!("must have `{PAWN_KIND}`"));
        let mut names = BTreeSet::new();
        let tables: [(&str, Vec<&String>); 4] = [
            ("people", kinds.people.keys().collect()),
            ("cars", kinds.cars.keys().collect()),
            ("props", kinds.props.keys().collect()),
            ("weapons", kinds.weapons.keys().collect()),
        ];
        for (table, entries) in tables {
            found.count(table, entries.len(), 0);
            for name in entries {
                let path = format!("{table}.{name}");
                found.name(&path, name);
                found.require(table == "weapons" || names.insert(name), &path, "has the name of another kind");
            }
        }
        for (name, person) in &kinds.people {
            let path = |key: &str| format!("people.{name}.{key}");
            found.looks(&format!("people.{name}"), person.size, 0.4..=6.0, person.color.as_ref());
            found.require(person.size[1] >= person.size[0] + 0.5, &path("size"), "must be 0.5 m taller than wide");
            found.within(&path("health"), person.health, 1.0..=1e6);
            found.within(&path("speed"), person.speed, 0.0..=12.0);
            found.within(&path("jumpSpeed"), person.jump_speed, 0.0..=20.0);
            found.properties(&format!("people.{name}"), &person.properties, &[Class::Person]);
            found.require(person.clips.is_empty() || person.model.is_some(), &path("clips"), "needs a `model`");
            let carried: Vec<_> = person.weapon.iter().chain(&person.other_weapons).collect();
            let key = path(if carried.len() > 1 { "weapons" } else { "weapon" });
            carried.iter().for_each(|weapon| _ = self.weapon_named(found, &key, weapon));
            let fits = carried.len() <= bounds::WEAPONS_CARRIED && BTreeSet::from_iter(&carried).len() == carried.len();
            found.require(fits, &key, format_args!("must name at most {}, each once", bounds::WEAPONS_CARRIED));
        }
        for (name, car) in &kinds.cars {
            let path = |key: &str| format!("cars.{name}.{key}");
            found.looks(&format!("cars.{name}"), car.size, 0.5..=15.0, car.color.as_ref());
            found.within(&path("health"), car.health, 1.0..=1e6);
            found.within(&path("mass"), car.mass, 50.0..=50_000.0);
            found.within(&path("topSpeed"), car.top_speed, 1.0..=80.0);
            found.within(&path("acceleration"), car.acceleration, 0.5..=30.0);
            found.within(&path("braking"), car.braking, 5.0..=40.0);
            found.within(&path("steering"), car.steering, 0.3..=1.0);
            // Or circling on a held throttle would count as going somewhere.
            let turning_radius = car.size[2] * MOVEMENT.wheelbase_share / libm::tanf(car.steering);
            found.require(turning_radius <= 10.0, &path("steering"), "must turn a car of this length within 20 m");
            found.within(&path("grip"), car.grip, 2.0..=25.0);
            found.within(&path("places"), car.places as f32, 1.0..=16.0);
            found.properties(&format!("cars.{name}"), &car.properties, &[Class::Car]);
            self.check_explosion(found, &path("explodes"), car.explodes.as_ref());
        }
        for (name, prop) in &kinds.props {
            found.looks(&format!("props.{name}"), prop.size, 0.05..=50.0, prop.color.as_ref());
            if prop.mass != 0.0 {
                found.within(&format!("props.{name}.mass"), prop.mass, 0.1..=50_000.0);
            }
            found.within(&format!("props.{name}.health"), prop.health.unwrap_or(1.0), 1.0..=1e6);
            self.check_body(found, &format!("props.{name}"), prop);
        }
        for (name, weapon) in &kinds.weapons {
            found.within(&format!("weapons.{name}.damage"), weapon.damage, 0.0..=1e6);
            found.within(&format!("weapons.{name}.range"), weapon.range, 0.5..=1000.0);
            found.within(&format!("weapons.{name}.rate"), weapon.rate, 0.05..=30.0);
            found.within(&format!("weapons.{name}.spread"), weapon.spread, 0.0..=1.0);
            self.check_weapon(found, &format!("weapons.{name}"), weapon);
        }
        self.check_abilities(found);
    }

    fn weapon_named(&self, found: &mut Findings, path: &str, name: &str) -> Option<&Weapon> {
        let weapon = self.kinds.weapons.get(name);
        if weapon.is_none() {
            found.require(false, path, format_args!("is no weapon; {}", hint(name, self.kinds.weapons.keys())));
        }
        weapon
    }

    fn check_explosion(&self, found: &mut Findings, path: &str, weapon: Option<&String>) {
        let weapon = weapon.and_then(|name| self.weapon_named(found, path, name));
        found.require(weapon.is_none_or(|weapon| weapon.blast > 0.0), path, "must name a weapon that has a `blast`");
    }

    fn check_body(&self, found: &mut Findings, path: &str, prop: &PropKind) {
        let key = |key: &str| format!("{path}.{key}");
        found.properties(path, &prop.properties, &[Class::Prop]);
        self.check_explosion(found, &key("explodes"), prop.explodes.as_ref());
        found.require(prop.explodes.is_none() || prop.health.is_some(), &key("explodes"), "needs a `health` to lose");
        let launches = prop.properties.get(&Property::Launch).is_some_and(|&speed| speed > 0.0);
        found.require(
            !launches || prop.solid && prop.mass == 0.0,
            &key("launch"),
            "needs a solid prop with `mass = 0`",
        );
        let [width, height, length] = prop.size;
        match prop.shape {
            Shape::Box => {}
            Shape::Ball => found.require(
                width == height && width == length,
                &key("size"),
                "must have three equal sides, for a ball",
            ),
            Shape::Cylinder => found.require(width == length, &key("size"), "must be as wide as long, for a cylinder"),
            Shape::Hull => found.require(prop.model.is_some(), &key("shape"), "needs a `model` to be the hull of"),
        }
        let is_inside = |corner: &[f32; 3]| (0..3).all(|axis| corner[axis].abs() <= prop.size[axis] / 2.0);
        let fits = prop.hull.len() <= bounds::HULL_CORNERS && prop.hull.iter().all(is_inside);
        found.require(
            fits,
            &key("hull"),
            format_args!("must be at most {} corners within its size", bounds::HULL_CORNERS),
        );
    }

    fn check_weapon(&self, found: &mut Findings, path: &str, weapon: &Weapon) {
        let key = |key: &str| format!("{path}.{key}");
        found.within(&key("arc"), weapon.arc, 0.0..=6.3);
        found.within(&key("blast"), weapon.blast, 0.0..=bounds::BLAST_RADIUS_M);
        found.within(&key("push"), weapon.push, 0.0..=100.0);
        found.within(&key("magazine"), weapon.magazine as f32, 0.0..=10_000.0);
        found.within(&key("reloadS"), weapon.reload_s, 0.0..=60.0);
        found.within(&key("ammo"), weapon.ammo.unwrap_or(0) as f32, 0.0..=1e6);
        found.within(&key("noise"), weapon.noise.unwrap_or(0.0), 0.0..=1000.0);
        found.require(weapon.magazine > 0 || weapon.ammo.is_none(), &key("ammo"), "needs a `magazine`");
        found.require(weapon.magazine > 0 || weapon.reload_s == 0.0, &key("reloadS"), "needs a `magazine`");
        found.require(weapon.arc == 0.0 || weapon.range <= 10.0, &key("range"), "must be at most 10, with an `arc`");
        let Some(name) = &weapon.projectile else {
            return found.require(weapon.speed == 0.0, &key("speed"), "needs a `projectile`");
        };
        found.within(&key("speed"), weapon.speed, 1.0..=100.0);
        found.require(weapon.arc == 0.0, &key("arc"), "can't be given together with `projectile`");
        match self.kinds.props.get(name) {
            Some(prop) => {
                let complaint = "must have a mass, or not be solid";
                found.require(!prop.solid || prop.mass > 0.0, &key("projectile"), complaint);
            }
            None => {
                let complaint = format!("is no kind of prop; {}", hint(name, self.kinds.props.keys()));
                found.require(false, &key("projectile"), complaint);
            }
        }
    }

    fn check_abilities(&self, found: &mut Findings) {
        let abilities = &self.kinds.abilities;
        found.require(
            abilities.len() <= bounds::ABILITIES,
            "abilities",
            format_args!("must be at most {}", bounds::ABILITIES),
        );
        let (mut names, mut keys, mut buttons) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for ability in abilities {
            let path = format!("abilities.{}", ability.name);
            let key = |key: &str| format!("{path}.{key}");
            found.name(&path, &ability.name);
            found.require(names.insert(&ability.name), &path, "is there twice");
            found.text(&key("label"), &ability.label, bounds::KEY_BYTES);
            found.text(&key("touch"), &ability.touch, bounds::KEY_BYTES);
            let complaint = "must be a letter other than W, A, S and D, a digit, Shift, Space, MouseLeft or MouseRight";
            found.require(is_free_key(&ability.key), &key("key"), complaint);
            found.require(keys.insert(&ability.key), &key("key"), "is another ability's too");
            found.require(
                ability.gamepad.is_none_or(|button| buttons.insert(button)),
                &key("gamepad"),
                "is another ability's too",
            );
            found.within(&key("cooldownS"), ability.cooldown_s, 0.0..=3600.0);
            found.within(&key("reach"), ability.reach, 0.0..=1000.0);
            ability.push.iter().for_each(|&speed| found.within(&key("push"), speed, -50.0..=50.0));
            found.properties(&key("holding"), &ability.holding, &[Class::Person, Class::Car]);
        }
    }
}

fn is_free_key(code: &str) -> bool {
    match (code.strip_prefix("Key").map(str::as_bytes), code.strip_prefix("Digit").map(str::as_bytes)) {
        (Some([letter]), _) => letter.is_ascii_uppercase() && !b"WASD".contains(letter),
        (_, Some([digit])) => digit.is_ascii_digit(),
        _ => NAMED_KEYS.iter().any(|(_, known)| *known == code),
    }
}
