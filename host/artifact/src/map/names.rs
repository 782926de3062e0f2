//! What a node's name says of it: a word, a separator, a name, and Blender's `.001` for copies.

use crate::Problem;
use runhost_model::TeamIndex;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Role<'a> {
    /// Seen and collided with.
    Plain,
    /// Only seen.
    Decor,
    /// Only collided with.
    Collider,
    Part(&'a str),
    Zone(&'a str),
    Spawn(Option<TeamIndex>),
    Marker(&'a str),
    Route(&'a str),
}

impl Role<'_> {
    /// It marks a place, and its own mesh is neither seen nor solid.
    pub fn is_sign(&self) -> bool {
        matches!(self, Self::Zone(_) | Self::Spawn(_) | Self::Marker(_) | Self::Route(_))
    }
}

/// The node's role and its number as a copy.
pub(super) fn role_of(name: &str) -> Result<(Role<'_>, u32), Problem> {
    let numbered = name.trim().rsplit_once('.').and_then(|(stem, copy)| Some((stem, copy.parse().ok()?)));
    let (stem, copy) = numbered.unwrap_or((name.trim(), 0));
    let (word, rest) = stem.split_once(['-', '_', ':']).unwrap_or((stem, ""));
    let role = match (word.to_ascii_lowercase().as_str(), rest) {
        ("decor", _) => Role::Decor,
        ("collider", _) => Role::Collider,
        ("spawn", "") => Role::Spawn(None),
        ("spawn", team) => {
            let team = team.to_ascii_lowercase().trim_start_matches("team").parse();
            Role::Spawn(Some(TeamIndex(
                team.map_err(|_| "a spawn point is named `spawn`, or with its team's number: `spawn-1`")?,
            )))
        }
        (_, "") => Role::Plain,
        ("part", name) => Role::Part(name),
        ("zone", name) => Role::Zone(name),
        ("marker", name) => Role::Marker(name),
        ("route", name) => Role::Route(name),
        _ => Role::Plain,
    };
    Ok((role, copy))
}
