//! `mission.toml`, as an author types it.

use std::collections::BTreeMap;

use runhost_model::scene::{JoinInProgress, MissionInfo, Mode, ScoreLabel, Scorer, Team};
use runhost_model::{JsonObject, Param, ParamType, TimingOverrides};
use serde_json::Value;

use super::kind_tables::read_kinds;
use super::{Manifest, RoundLimit, Visibility};
use crate::Problems;
use crate::form::{self, Field, Table};

const VISIBILITIES: &[(&str, Visibility)] = &[("range", Visibility::Range), ("sight", Visibility::Sight)];

/// A manifest, and the files that go into its artifact. Paths are relative to `mission.toml`.
#[derive(Debug)]
pub struct Source {
    pub manifest: Manifest,
    /// By the map's name.
    pub map_files: BTreeMap<String, String>,
    /// By the name of the kind that has the model.
    pub model_files: BTreeMap<String, String>,
    /// By the sound's name.
    pub sound_files: BTreeMap<String, String>,
    /// Code that another toolchain built.
    pub component_file: Option<String>,
}

pub fn read_toml(bytes: &[u8]) -> Result<Source, Problems> {
    let (source, problems) = read_toml_leniently(bytes);
    source.filter(|_| problems.0.is_empty()).ok_or(problems)
}

/// Also gives what could be read despite the problems, so that the files it names can be checked too.
pub fn read_toml_leniently(bytes: &[u8]) -> (Option<Source>, Problems) {
    form::read_leniently("mission.toml", bytes, |form, mut root| {
        let info = read_info(&mut root);
        let mut round = RoundLimit::default();
        if let Some(mut table) = root.table("round") {
            table.update("limitS", &mut round.limit_s);
            table.update("hasteS", &mut round.haste_s);
        }
        let maps = root.require("maps").and_then(|maps| maps.table()).map(Table::entries).unwrap_or_default();
        let sounds = root.table("sounds").map(Table::entries).unwrap_or_default();
        let mut model_files = BTreeMap::new();
        let manifest = Manifest {
            info,
            guests: root.value("guests").unwrap_or(false),
            timing: read_timing(&mut root),
            round,
            params: entries(&mut root, "params").map(|(name, table)| (name, read_param(table))).collect(),
            maps: maps.iter().map(|(name, _)| name.clone()).collect(),
            sounds: sounds.iter().map(|(name, _)| name.clone()).collect(),
            kinds: read_kinds(&mut root, &mut model_files),
            saves: root.value("saves").unwrap_or(false),
            boards: entries(&mut root, "boards").map(|(name, table)| (name.clone(), read_board(name, table))).collect(),
            spares_teammates: root.value("friendlyFire") == Some(false),
            visibility: root.get("visibility").and_then(|field| field.choice(VISIBILITIES)).unwrap_or_default(),
            shares_zone_names: false,
            is_typescript: false,
            built_by: runhost_model::ReleaseLine::CURRENT,
        };
        let [map_files, sound_files] = [maps, sounds]
            .map(|files| files.into_iter().filter_map(|(name, file)| Some((name, file.value()?))).collect());
        manifest.problems().into_iter().for_each(|(path, message)| form.problem(&path, message));
        Source { manifest, map_files, model_files, sound_files, component_file: root.value("component") }
    })
}

/// The `timing` table of a manifest or a scenario.
pub fn read_timing(root: &mut Table<'_>) -> TimingOverrides {
    let Some(mut table) = root.table("timing") else { return TimingOverrides::default() };
    let given =
        TimingOverrides::NAMES.iter().filter_map(|&name| Some((name.to_owned(), table.value::<f64>(name)?.into())));
    serde_json::from_value(serde_json::json!(given.collect::<JsonObject>())).unwrap_or_default()
}

fn read_info(root: &mut Table<'_>) -> MissionInfo {
    const MODES: &[(&str, Mode)] = &[("coop", Mode::Coop), ("versus", Mode::Versus), ("level", Mode::Level)];
    const JOINING: &[(&str, JoinInProgress)] = &[
        ("never", JoinInProgress::Never),
        ("untilCheckpoint", JoinInProgress::UntilCheckpoint),
        ("always", JoinInProgress::Always),
    ];
    let id: String = root.require("id").and_then(|id| id.value()).unwrap_or_default();
    let teams = root.require("teams").map(|teams| teams.list()).unwrap_or_default();
    let guessed_mode = if teams.len() > 1 { Mode::Versus } else { Mode::Coop };
    MissionInfo {
        version: root.require("version").and_then(|version| version.value()).unwrap_or_default(),
        title: root.value("title").unwrap_or_else(|| id.clone()),
        description: root
            .value::<String>("description")
            .unwrap_or_default()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
        mode: root.require("mode").and_then(|mode| mode.choice(MODES)).unwrap_or(guessed_mode),
        teams: teams.iter().enumerate().map(|(index, team)| read_team(index, team)).collect(),
        join_in_progress: root.get("joinInProgress").and_then(|f| f.choice(JOINING)).unwrap_or(JoinInProgress::Never),
        retries: root.value("retries").unwrap_or(0),
        scores: root.table("scores").map(read_score_labels).unwrap_or_default(),
        id,
    }
}

/// Each is a label, or a table that has one.
fn read_score_labels(mut scores: Table<'_>) -> Vec<ScoreLabel> {
    let mut labels = Vec::new();
    for (key, of) in [("seat", Scorer::Seat), ("team", Scorer::Team), ("run", Scorer::Run)] {
        for (name, field) in scores.table(key).map(Table::entries).unwrap_or_default() {
            let (label, time) = match field.is_table().then(|| field.table()).flatten() {
                Some(mut table) => (table.require("label").and_then(|label| label.value()), table.value("time")),
                None => (field.value(), None),
            };
            labels.push(ScoreLabel { of, name, label: label.unwrap_or_default(), time: time.unwrap_or(false) });
        }
    }
    labels
}

fn read_board(name: String, mut table: Table<'_>) -> super::Board {
    const BEST: &[(&str, bool)] = &[("highest", false), ("lowest", true)];
    super::Board {
        score: table.value("score").unwrap_or(name),
        lowest_is_best: table.get("best").and_then(|best| best.choice(BEST)).unwrap_or(false),
        params: table.value("params").unwrap_or_default(),
    }
}

fn read_team(index: usize, field: &Field<'_>) -> Team {
    let mut team = Team { name: format!("Team {}", index + 1), min: 1, max: 1 };
    if let Some(mut table) = field.table() {
        table.update("name", &mut team.name);
        table.update("min", &mut team.min);
        team.max = table.require("max").and_then(|max| max.value()).unwrap_or(team.min);
    }
    team
}

fn read_param(mut table: Table<'_>) -> Param {
    const TYPES: &[(&str, ParamType)] = &[
        ("number", ParamType::Number),
        ("integer", ParamType::Integer),
        ("boolean", ParamType::Boolean),
        ("string", ParamType::String),
        ("json", ParamType::Json),
    ];
    Param {
        kind: table.require("type").and_then(|kind| kind.choice(TYPES)).unwrap_or(ParamType::Json),
        default: table.get("default").and_then(|default| default.json()).unwrap_or(Value::Null),
        min: table.value("min"),
        max: table.value("max"),
        description: table.value("description").unwrap_or_default(),
    }
}

pub(super) fn entries<'a>(
    root: &mut Table<'a>,
    key: &'static str,
) -> impl Iterator<Item = (String, Table<'a>)> + use<'a> {
    let entries = root.table(key).map(Table::entries).unwrap_or_default();
    entries.into_iter().filter_map(|(name, field)| Some((name, field.table()?)))
}
