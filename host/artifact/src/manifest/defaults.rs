//! The kinds that every mission has, and that its own start from.

use std::collections::BTreeMap;

use runhost_model::Properties;
use runhost_model::kinds::{CarKind, Kinds, PersonKind, PropKind, Shape, Weapon};

/// The kind of a seat's pawn, unless the mission sets another.
pub const PAWN_KIND: &str = "player";

pub(super) const PERSON: PersonKind = PersonKind {
    size: [0.7, 1.8, 0.7],
    health: 100.0,
    speed: 4.5,
    jump_speed: 7.0,
    weapon: None,
    model: None,
    color: None,
    other_weapons: Vec::new(),
    clips: BTreeMap::new(),
    properties: Properties::new(),
};

pub(super) const CAR: CarKind = CarKind {
    size: [1.9, 1.1, 4.2],
    health: 600.0,
    mass: 1200.0,
    top_speed: 28.0,
    acceleration: 9.0,
    braking: 16.0,
    steering: 0.6,
    grip: 13.0,
    places: 4,
    model: None,
    color: None,
    properties: Properties::new(),
    explodes: None,
};

pub(super) const PROP: PropKind = PropKind {
    size: [1.0; 3],
    mass: 25.0,
    solid: true,
    health: None,
    model: None,
    color: None,
    shape: Shape::Box,
    hull: Vec::new(),
    properties: Properties::new(),
    explodes: None,
};

pub(super) const WEAPON: Weapon = Weapon {
    damage: 20.0,
    range: 80.0,
    rate: 5.0,
    spread: 0.06,
    arc: 0.0,
    projectile: None,
    speed: 0.0,
    blast: 0.0,
    push: 0.0,
    magazine: 0,
    reload_s: 0.0,
    ammo: None,
    noise: None,
};

pub fn built_in_kinds() -> Kinds {
    let armed = |weapon: &str| Some(weapon.to_owned());
    Kinds {
        people: [
            (PAWN_KIND.to_owned(), PersonKind { speed: 5.5, weapon: armed("rifle"), ..PERSON }),
            ("enemy".to_owned(), PersonKind { health: 60.0, speed: 3.8, weapon: armed("pistol"), ..PERSON }),
            ("civilian".to_owned(), PERSON),
        ]
        .into(),
        cars: [("car".to_owned(), CAR)].into(),
        props: [
            ("crate".to_owned(), PROP),
            ("pickup".to_owned(), PropKind { size: [0.6; 3], mass: 0.0, solid: false, ..PROP }),
        ]
        .into(),
        weapons: [
            ("rifle".to_owned(), WEAPON),
            ("pistol".to_owned(), Weapon { damage: 6.0, range: 24.0, rate: 1.2, spread: 0.09, ..WEAPON }),
        ]
        .into(),
        abilities: Vec::new(),
    }
}
