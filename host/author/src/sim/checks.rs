//! The `expect` steps of a scenario: what must hold of a room at one instant.

use runhost_artifact::form::{Field, Table};
use runhost_artifact::hint;
use runhost_protocol::scene::Scorer;
use runhost_protocol::widgets::WidgetContent;
use runhost_protocol::{Entity, JsonObject, Millis, SeatIndex};
use runhost_room::{Audience, Room};
use serde_json::{Value, json};

use super::expect::{differences_in, plainly};
use super::scenario::{LATEST_S, number_within};
use super::stuck::distance;
use crate::inspect::place_in_words;

const USUAL_RADIUS_M: f32 = 1.0;
/// A failure quotes the last few.
const QUOTED_LINES: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Check {
    pub seat: SeatIndex,
    /// It may come to hold in any tick of this time.
    pub within: Millis,
    /// The kind or label of what `position`, `zone` and `health` are of, if not of the seat's pawn.
    target: Option<String>,
    radius: f32,
    wanted: Wanted,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Wanted {
    position: Option<[f32; 3]>,
    zone: Option<String>,
    health: Option<Value>,
    scores: Option<JsonObject>,
    team_scores: Option<JsonObject>,
    run_scores: Option<JsonObject>,
    save: Option<Value>,
    hud: Option<JsonObject>,
    objective: Option<String>,
    notice: Option<String>,
    log: Option<String>,
}

/// What a run has said so far.
pub(super) struct Said<'a> {
    pub notices: &'a [(Audience, String)],
    pub log: &'a [(Millis, String)],
}

impl Check {
    /// `None` if the step expects nothing.
    pub(super) fn read(table: &mut Table<'_>, seat: SeatIndex) -> Option<Self> {
        let wanted = Wanted {
            position: table.value("position"),
            zone: table.value("zone"),
            health: table.get("health").as_ref().and_then(Field::json),
            scores: table.value("scores"),
            team_scores: table.value("teamScores"),
            run_scores: table.value("runScores"),
            save: table.get("save").as_ref().and_then(Field::json),
            hud: table.value("hud"),
            objective: table.value("objective"),
            notice: table.value("notice"),
            log: table.value("log"),
        };
        let check = Self {
            seat,
            within: Millis::from_secs_f64(number_within(table.get("withinS"), LATEST_S)),
            target: table.value("target"),
            radius: table.value("radius").unwrap_or(USUAL_RADIUS_M),
            wanted,
        };
        Some(check).filter(|check| check.wanted != Wanted::default())
    }

    /// A line for each thing that doesn't hold now.
    pub(super) fn unmet(&self, room: &Room, said: &Said<'_>) -> Vec<String> {
        let (seat, wanted) = (self.seat, &self.wanted);
        if seat.index() >= room.rules().seats().len() {
            return vec![format!("seat {seat} has not come")];
        }
        let mut unmet = self.unmet_by_entity(room);
        let of_team = format!("team{}.", room.rules().seats()[seat.index()].spec.team);
        let run_scores = room.scores();
        let team_scores = run_scores.iter().filter_map(|(name, value)| Some((name.strip_prefix(&of_team)?, *value)));
        let scores = [
            ("scores", Scorer::Seat, &wanted.scores, json!(room.seat_scores(seat))),
            ("teamScores", Scorer::Team, &wanted.team_scores, team_scores.collect()),
            ("runScores", Scorer::Run, &wanted.run_scores, json!(run_scores)),
        ];
        for (name, scorer, expected, mut actual) in scores {
            // As the scoreboard shows them.
            for label in room.package().manifest.info.scores.iter().filter(|label| label.of == scorer && !label.time) {
                actual[&label.name] = actual.get(&label.name).cloned().unwrap_or(0.into());
            }
            unmet.extend(expected.iter().flat_map(|expected| differences_in(name, &json!(expected), &actual)));
        }
        let save = serde_json::from_str(room.rules().seats()[seat.index()].save()).unwrap_or_default();
        unmet.extend(wanted.save.iter().flat_map(|expected| differences_in("save", expected, &save)));
        unmet.extend(wanted.hud.iter().flatten().filter_map(|(key, expected)| unmet_on_hud(room, seat, key, expected)));

        let objectives = room.hud(seat).objectives.iter().map(|objective| &objective.text);
        let notices = said.notices.iter().filter(|(audience, _)| room.is_in(*audience, seat)).map(|(_, text)| text);
        let texts: [(_, _, &mut dyn Iterator<Item = &String>); 3] = [
            (format!("seat {seat} has no objective"), &wanted.objective, &mut { objectives }),
            (format!("seat {seat} has no notice"), &wanted.notice, &mut { notices }),
            ("the log has no line".to_owned(), &wanted.log, &mut said.log.iter().map(|(_, line)| line)),
        ];
        for (lack, wanted, seen) in texts {
            let Some(wanted) = wanted else { continue };
            let seen: Vec<_> = seen.collect();
            if !seen.iter().any(|text| text.contains(wanted)) {
                unmet.push(format!(
                    "{lack} with {wanted:?}; it has {:?}",
                    &seen[seen.len().saturating_sub(QUOTED_LINES)..]
                ));
            }
        }
        unmet
    }

    fn unmet_by_entity(&self, room: &Room) -> Vec<String> {
        let Wanted { position, zone, health, .. } = &self.wanted;
        if position.is_none() && zone.is_none() && health.is_none() {
            return Vec::new();
        }
        let who = self.target.as_ref().map_or_else(|| format!("seat {}'s pawn", self.seat), |name| format!("{name:?}"));
        let is_meant = |entity: &&Entity| match &self.target {
            Some(name) => *entity.traits.kind == **name || entity.traits.label.as_deref() == Some(name),
            None => entity.traits.seat == Some(self.seat),
        };
        let unmet_by = |entity: &Entity| {
            let mut unmet = Vec::new();
            let distance = position.map(|place| distance(place, entity.position));
            if let Some((place, distance)) = position.zip(distance).filter(|(_, distance)| *distance > self.radius) {
                let [is, wanted] = [entity.position, place].map(place_in_words);
                unmet.push(format!("{who} is at {is}, which is {distance:.1} m from {wanted}"));
            }
            let zones = room.zones_of(entity.id);
            if let Some(zone) = zone.as_ref().filter(|zone| !zones.contains(&zone.as_str())) {
                unmet.push(format!(
                    "{who} is not in zone {zone:?}; it is at {}, in {zones:?}",
                    place_in_words(entity.position)
                ));
            }
            let name = format!("the health of {who}");
            unmet.extend(health.iter().flat_map(|health| differences_in(&name, health, &json!(entity.traits.health))));
            unmet
        };
        // Of several with one name, any will do.
        let nearest_miss = room.frame().entities.iter().filter(is_meant).map(unmet_by).min_by_key(Vec::len);
        nearest_miss.unwrap_or_else(|| vec![format!("{who} is not in the world")])
    }
}

/// A number is compared, a text is looked for, and `true` and `false` say whether the key is shown at all.
fn unmet_on_hud(room: &Room, seat: SeatIndex, key: &str, expected: &Value) -> Option<String> {
    let hud = room.hud(seat);
    let objectives = hud.objectives.iter().filter(|one| one.key == key).map(|one| json!(one.text));
    let markers = hud.markers.iter().filter(|one| one.key == key).map(|one| json!(one.label));
    let widgets = room.widgets(seat).iter().filter(|one| one.key == key).map(|one| value_of(&one.content));
    let shown: Vec<Value> = widgets.chain(objectives).chain(markers).collect();
    let fits = |actual: &Value| match (expected.as_str(), actual.as_str()) {
        (Some(expected), Some(actual)) => actual.contains(expected),
        _ => differences_in(key, expected, actual).is_empty(),
    };
    let keys = room.widgets(seat).iter().map(|one| &one.key);
    let keys = keys.chain(hud.objectives.iter().map(|one| &one.key)).chain(hud.markers.iter().map(|one| &one.key));
    let holds = expected.as_bool().map_or_else(|| shown.iter().any(fits), |is_shown| is_shown != shown.is_empty());
    let has = shown.first().map_or_else(|| format!("nothing under that key; {}", hint(key, keys)), plainly);
    (!holds).then(|| format!("hud.{key}: expected {expected}, and seat {seat} has {has}"))
}

/// The ids that a seat can choose now, by their widgets' keys.
pub(super) fn offers(room: &Room, seat: SeatIndex) -> String {
    let widgets = room.rules().seats().get(seat.index()).map_or(&[][..], |_| room.widgets(seat));
    let offers = widgets.iter().filter_map(|widget| {
        let ids: Vec<_> = widget.content.items().iter().filter(|item| item.enabled).map(|item| &item.id).collect();
        (!ids.is_empty()).then(|| format!("{ids:?} under {:?}", widget.key))
    });
    match offers.collect::<Vec<_>>().join(", and ") {
        offers if offers.is_empty() => "it has nothing to choose from yet, or any more".to_owned(),
        offers => format!("it is offered the ids {offers}"),
    }
}

fn value_of(widget: &WidgetContent) -> Value {
    let labels = widget.items().iter().map(|item| item.label.as_str());
    let words: Vec<&str> = match widget {
        // By way of its digits, so that 0.35 is not 0.3499999940395355.
        WidgetContent::Bar { share, .. } => return share.to_string().parse::<f64>().unwrap_or_default().into(),
        WidgetContent::Counter { value, .. } => return json!(value),
        WidgetContent::Table { title, rows, .. } => {
            [title].into_iter().chain(rows.iter().flatten()).map(String::as_str).collect()
        }
        WidgetContent::Slots { .. } => labels.collect(),
        WidgetContent::Dialogue { text, .. } | WidgetContent::Menu { title: text, .. } => {
            [text.as_str()].into_iter().chain(labels).collect()
        }
    };
    words.join(" | ").into()
}
