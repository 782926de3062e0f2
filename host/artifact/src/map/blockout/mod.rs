//! The text blockout: a line for each box, ramp, zone or marker. `docs/maps.md` describes it.

mod scene;
mod shapes;

use glam::Vec3;
use runhost_model::bounds;
use runhost_model::bounds::BLOCKOUT_COPIES;

use super::parse_color;
use crate::Problem;
use crate::form::same_name;
use crate::text::{NotText, SMART_QUOTES, decode_text, is_name};
use crate::{Problems, hint};
use shapes::Shape;

const THINGS: &[&str] =
    &["box", "ball", "cylinder", "ramp", "stairs", "decor", "collider", "part", "zone", "spawn", "marker", "route"];

/// One line, with the places that its repeats put it in.
struct Item {
    thing: &'static str,
    name: String,
    /// The middle of its underside.
    places: Vec<Vec3>,
    size: Vec3,
    /// Radians.
    yaw: f32,
    pitch: f32,
    roll: f32,
    shape: Shape,
    color: [u8; 3],
    glows: bool,
    team: Option<u32>,
}

pub fn blockout_to_glb(file_name: &str, bytes: &[u8]) -> Result<Vec<u8>, Problems> {
    let mut problems = Problems::default();
    let mut items = Vec::new();
    let mut copies_left = BLOCKOUT_COPIES;
    let text = decode_text(bytes).map_err(|NotText(line)| format!("{file_name}:{line}: {}", NotText::ADVICE))?;
    for (index, line) in text.lines().enumerate() {
        let mut words = Words::new(line);
        if words.peek().is_none() {
            continue;
        }
        match read_item(&mut words, &mut copies_left) {
            Ok(item) => items.push(item),
            Err(why) => problems.push(format!("{file_name}:{}:{}: {why}", index + 1, words.column)),
        }
    }
    problems.or(())?;
    Ok(scene::write(&items)?)
}

fn read_item(words: &mut Words<'_>, copies_left: &mut usize) -> Result<Item, Problem> {
    let thing = words.one_of(THINGS)?;
    let is_point = matches!(thing, "spawn" | "marker" | "route");
    let keys: &[&str] = match thing {
        "spawn" => &["at", "yaw", "team", "repeat"],
        "marker" | "route" => &["at", "yaw", "repeat"],
        "zone" => &["at", "size", "yaw", "repeat"],
        "ball" | "cylinder" => &["at", "size", "yaw", "pitch", "roll", "color", "glow", "repeat"],
        "ramp" | "stairs" => &["at", "size", "yaw", "color", "glow", "repeat"],
        _ => &["at", "size", "yaw", "pitch", "roll", "shape", "color", "glow", "repeat"],
    };
    let name = if matches!(thing, "part" | "zone" | "marker" | "route") { words.name(thing)? } else { String::new() };
    let mut item = Item {
        thing,
        name,
        places: vec![Vec3::ZERO],
        size: Vec3::ONE,
        yaw: 0.0,
        pitch: 0.0,
        roll: 0.0,
        shape: Shape::named(thing).unwrap_or(Shape::Box),
        glows: false,
        color: [0x9a, 0x9f, 0xa8],
        team: None,
    };
    let (mut at, mut given) = (Vec3::ZERO, Vec::new());
    while words.peek().is_some() {
        let key = words.one_of(keys)?;
        if key != "repeat" && given.contains(&key) {
            return Err(Problem(format!("`{key}` is given twice")));
        }
        given.push(key);
        match key {
            "at" => at = words.vector(key)?,
            "size" => {
                item.size =
                    Some(words.vector(key)?).filter(|s| s.min_element() >= 0.01).ok_or("a side is at least 0.01")?
            }
            "yaw" => item.yaw = words.number(key)?.to_radians(),
            "pitch" => item.pitch = words.number(key)?.to_radians(),
            "roll" => item.roll = words.number(key)?.to_radians(),
            "shape" => item.shape = Shape::named(words.one_of(&Shape::NAMES)?).unwrap_or(item.shape),
            "glow" => item.glows = true,
            "team" => item.team = Some(words.count(key)?),
            "color" => {
                let color = words.next().and_then(|word| parse_color(word.trim_start_matches('#')));
                item.color = color.ok_or("a color is like #ff8800")?;
            }
            _ => {
                let count = words.count(key)? as usize;
                words.one_of(&["step"])?;
                let step = words.vector("step")?;
                if item.places.len().saturating_mul(count) > *copies_left {
                    return Err(Problem(format!("a blockout has at most {BLOCKOUT_COPIES} things")));
                }
                let copies = (0..count).flat_map(|n| item.places.iter().map(move |&place| place + step * n as f32));
                item.places = copies.collect();
            }
        }
    }
    if let Some(missing) = ["at", "size"].into_iter().find(|&key| !(given.contains(&key) || key == "size" && is_point))
    {
        return Err(Problem(format!("a {thing} needs `{missing}` and three numbers")));
    }
    let copies = item.places.len() * if thing == "stairs" { scene::steps_in(item.size) } else { 1 };
    *copies_left = copies_left.checked_sub(copies).ok_or(format!("a blockout has at most {BLOCKOUT_COPIES} things"))?;
    item.places.iter_mut().for_each(|place| *place += at);
    Ok(item)
}

/// The words of a line, up to its comment.
struct Words<'a> {
    line: &'a str,
    rest: &'a str,
    after_color: bool,
    /// Of the last word that was taken.
    column: usize,
}

impl<'a> Words<'a> {
    fn new(line: &'a str) -> Self {
        Self { line, rest: line.trim_start(), after_color: false, column: 1 }
    }

    fn peek(&self) -> Option<&'a str> {
        self.rest.split_whitespace().next().filter(|word| self.after_color || !word.starts_with('#'))
    }

    fn next(&mut self) -> Option<&'a str> {
        self.column = self.line[..self.line.len() - self.rest.len()].chars().count() + 1;
        let word = self.peek()?;
        self.rest = self.rest[word.len()..].trim_start();
        self.after_color = same_name(word, "color");
        Some(word)
    }

    fn one_of(&mut self, known: &[&'static str]) -> Result<&'static str, Problem> {
        let word = self.next().ok_or_else(|| format!("`{}` is missing", known[0]))?;
        let found = known.iter().find(|name| same_name(word, name)).copied();
        found.ok_or_else(|| format!("unknown word {word:?}; {}", hint(word, known))).map_err(Problem)
    }

    fn name(&mut self, thing: &str) -> Result<String, Problem> {
        let legal = |name: &&str| *name != "at" && is_name(name);
        let word = self.next();
        if word.is_some_and(|word| word.starts_with(|c| c == '"' || c == '\'' || SMART_QUOTES.contains(c))) {
            return Err(format!("a {thing}'s name goes without quotes, smart or plain").into());
        }
        let name = word.filter(legal).map(str::to_owned);
        name.ok_or_else(|| format!("a {thing} starts with its name: letters, digits, `-` and `_`")).map_err(Problem)
    }

    fn number(&mut self, key: &str) -> Result<f32, Problem> {
        let word = self.next().ok_or_else(|| {
            format!(
                "`{key}` is short of a number{}",
                if ["at", "size", "step"].contains(&key) { "; it takes three" } else { "" }
            )
        })?;
        // Word processors turn a minus into U+2212 or U+2013, and people put commas between numbers.
        let number = word.trim_end_matches(',').replace(['\u{2212}', '\u{2013}'], "-").parse::<f32>();
        match number {
            Ok(number) if number.abs() <= 2.0 * bounds::WORLD_EXTENT_M => Ok(number),
            Ok(_) => Err(Problem(format!("{word:?} is out of range"))),
            Err(_) if word.contains(',') => {
                Err(Problem(format!("{word:?} is no number: write 1.5, and spaces between numbers")))
            }
            Err(_) => Err(Problem(format!("`{key}` wants a number, not {word:?}"))),
        }
    }

    fn count(&mut self, key: &str) -> Result<u32, Problem> {
        let number = Some(self.number(key)?).filter(|number| *number >= 0.0 && number.fract() == 0.0);
        number
            .map(|number| number as u32)
            .ok_or_else(|| format!("`{key}` wants a whole number that isn't negative"))
            .map_err(Problem)
    }

    fn vector(&mut self, key: &str) -> Result<Vec3, Problem> {
        Ok(Vec3::new(self.number(key)?, self.number(key)?, self.number(key)?))
    }
}
