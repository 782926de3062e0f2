//! What a manifest may say. It is checked when it is typed, and again whenever an artifact is opened.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use runhost_model::bounds::MANIFEST_ENTRIES;
use runhost_model::kinds::MOVEMENT;
use runhost_model::scene::Mode;
use runhost_model::{Timing, bounds};

use super::{Manifest, PAWN_KIND, fit};
use crate::hint;

#[derive(Default)]
struct Findings(Vec<(String, String)>);

impl Findings {
    fn require(&mut self, holds: bool, path: &str, complaint: impl std::fmt::Display) {
        if !holds {
            self.0.push((path.to_owned(), format!("`{}` {complaint}", path.escape_debug())));
        }
    }

    fn within(&mut self, path: &str, value: f32, range: RangeInclusive<f32>) {
        self.require(range.contains(&value), path, format_args!("must be from {} to {}", range.start(), range.end()));
    }

    fn text(&mut self, path: &str, text: &str, bytes: usize) {
        let fits = text.len() <= bytes && !text.contains(char::is_control);
        self.require(fits, path, format_args!("must be one line of at most {bytes} bytes"));
    }

    fn name(&mut self, path: &str, name: &str) {
        let legal = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
        let fits = (1..=bounds::KEY_BYTES).contains(&name.len()) && name.chars().all(legal);
        self.require(fits, path, "must be named with 1 to 64 letters, digits, `-` and `_`");
    }

    fn count(&mut self, path: &str, count: usize, fewest: usize) {
        let fits = (fewest..=MANIFEST_ENTRIES).contains(&count);
        self.require(fits, path, format_args!("must have from {fewest} to {MANIFEST_ENTRIES} entries"));
    }

    fn looks(&mut self, path: &str, size: [f32; 3], sides: RangeInclusive<f32>, color: Option<&String>) {
        let complaint = format_args!("must have sides from {} to {} m", sides.start(), sides.end());
        self.require(size.iter().all(|side| sides.contains(side)), &format!("{path}.size"), complaint);
        let is_color = |color: &String| color.strip_prefix('#').and_then(crate::map::parse_color).is_some();
        self.require(color.is_none_or(is_color), &format!("{path}.color"), "must be like \"#ff8800\"");
    }
}

impl Manifest {
    /// Each problem, with the dotted path of the key that it is about.
    pub(crate) fn problems(&self) -> Vec<(String, String)> {
        let mut found = Findings::default();
        self.check_identity(&mut found);
        self.check_play(&mut found);
        self.check_kinds(&mut found);
        found.0
    }

    fn check_identity(&self, found: &mut Findings) {
        let info = &self.info;
        let legal = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        let is_id = (1..=64).contains(&info.id.len()) && info.id.chars().all(legal) && !info.id.starts_with('-');
        found.require(is_id, "id", "must be 1 to 64 of a-z, 0-9 and `-`, and not start with `-`");
        let is_version = info.version.len() <= 64 && semver::Version::parse(&info.version).is_ok();
        found.require(is_version, "version", "must be like \"1.0.0\"");
        found.text("title", &info.title, bounds::TEXT_BYTES);
        found.text("description", &info.description, 4 * bounds::TEXT_BYTES);
    }

    fn check_play(&self, found: &mut Findings) {
        let teams = &self.info.teams;
        if self.info.mode == Mode::Versus {
            found.count("teams", teams.len(), 2);
        } else {
            found.require(teams.len() == 1, "teams", "must have one entry, unless the mode is versus");
        }
        for (index, team) in teams.iter().enumerate() {
            found.text(&format!("teams.{index}.name"), &team.name, bounds::KEY_BYTES);
            found.within(&format!("teams.{index}.max"), team.max as f32, 1.0..=1024.0);
            found.within(&format!("teams.{index}.min"), team.min as f32, 1.0..=team.max.max(1) as f32);
        }
        found.within("retries", self.info.retries as f32, 0.0..=1000.0);
        found.within("round.limitS", self.round.limit_s, 0.0..=86_400.0);
        found.within("round.hasteS", self.round.haste_s, 0.0..=self.round.limit_s.max(0.0));

        for problem in Timing::default().with(&self.timing).err().unwrap_or_default() {
            found.0.push((problem.split(' ').next().unwrap_or_default().to_owned(), problem));
        }
        let timing = &self.timing;
        let platforms = [("reportForS", timing.report_for_s), ("closeAfterS", timing.close_after_s)];
        for (name, value) in platforms.into_iter().chain([("noShowS", timing.no_show_s)]) {
            found.require(value.is_none(), &format!("timing.{name}"), "is for a run to set, not for a manifest");
        }

        found.count("params", self.params.len(), 0);
        for (name, param) in &self.params {
            found.name(&format!("params.{name}"), name);
            found.text(&format!("params.{name}.description"), &param.description, 4 * bounds::TEXT_BYTES);
            let small = param.default.to_string().len() <= bounds::DATA_BYTES;
            found.require(small, &format!("params.{name}.default"), "is too large");
            if let Err(wanted) = fit(param, &param.default) {
                found.require(false, &format!("params.{name}.default"), format_args!("must be {wanted}"));
            }
        }
        found.count("maps", self.maps.len(), 1);
        self.maps.iter().for_each(|name| found.name(&format!("maps.{name}"), name));
    }

    fn check_kinds(&self, found: &mut Findings) {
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
            if let Some(weapon) = person.weapon.as_ref().filter(|&weapon| !kinds.weapons.contains_key(weapon)) {
                found.require(
                    false,
                    &path("weapon"),
                    format_args!("is no weapon; {}", hint(weapon, kinds.weapons.keys())),
                );
            }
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
        }
        for (name, prop) in &kinds.props {
            found.looks(&format!("props.{name}"), prop.size, 0.05..=50.0, prop.color.as_ref());
            if prop.mass != 0.0 {
                found.within(&format!("props.{name}.mass"), prop.mass, 0.1..=50_000.0);
            }
            found.within(&format!("props.{name}.health"), prop.health.unwrap_or(1.0), 1.0..=1e6);
        }
        for (name, weapon) in &kinds.weapons {
            found.within(&format!("weapons.{name}.damage"), weapon.damage, 0.0..=1e6);
            found.within(&format!("weapons.{name}.range"), weapon.range, 0.5..=1000.0);
            found.within(&format!("weapons.{name}.rate"), weapon.rate, 0.05..=30.0);
            found.within(&format!("weapons.{name}.spread"), weapon.spread, 0.0..=1.0);
        }
    }
}
