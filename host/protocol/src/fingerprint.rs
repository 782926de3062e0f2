//! Digests that tell a repeat from another request or result, and stay the same when a type gains a field.
//!
//! They are stored, and compared after an upgrade. So each is what release 0.1 made of the same input.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::api::NewRun;
use crate::rooms::OpenRoom;
use crate::{Digest, JsonObject, Outcome, RunResult, Scores, SeatIndex, SeatResult, SeatSpec, TeamIndex};

/// An object's fields in release 0.1.
struct Released {
    fields: &'static [&'static str],
    /// Those of its fields that hold another type of ours, or a list of one.
    inner: &'static [(&'static str, Self)],
}

const SEAT: Released = Released { fields: &["account", "team", "party", "name", "data", "bot"], inner: &[] };
/// It has always left out what isn't given.
const TIMING: Released = Released { fields: &[], inner: &[] };
const NEW_RUN: Released = Released {
    fields: &["mission", "seats", "params", "timing", "seed", "releaseLine"],
    inner: &[("seats", SEAT), ("timing", TIMING)],
};
const RUN_ORDER: Released = Released {
    fields: &["id", "seats", "params", "timing", "seed", "guest", "reportUrl", "reportToken", "journalUrl"],
    inner: NEW_RUN.inner,
};
const OPEN_ROOM: Released =
    Released { fields: &["artifactUrl", "artifactDigest", "bundled", "run"], inner: &[("run", RUN_ORDER)] };

impl Released {
    fn digest_of(&self, request: &impl Serialize) -> Digest {
        let digest = to_raw_value(request).and_then(|json| self.without_unused(&json));
        Digest::of(digest.expect("every key is a string").get().as_bytes())
    }

    /// A later field counts only in a request that uses it. So its default must be null, false or empty.
    ///
    /// It sorts our own types' fields, and leaves the caller's JSON as text, which parsed could be huge.
    fn without_unused(&self, json: &RawValue) -> serde_json::Result<Box<RawValue>> {
        if json.get().starts_with('[') {
            let items: Vec<&RawValue> = serde_json::from_str(json.get())?;
            return to_raw_value(&items.iter().map(|item| self.without_unused(item)).collect::<Result<Vec<_>, _>>()?);
        }
        let mut kept = BTreeMap::new();
        for (name, value) in serde_json::from_str::<BTreeMap<&str, &RawValue>>(json.get())? {
            let inner = self.inner.iter().find(|(own, _)| *own == name);
            // Within the caller's own JSON nothing is a default.
            let is_callers = name == "metadata" && value.get() != "null";
            if is_callers || self.fields.contains(&name) || !is_unused(&serde_json::from_str(value.get())?) {
                kept.insert(name, inner.map_or(Ok(value.to_owned()), |(_, inner)| inner.without_unused(value))?);
            }
        }
        to_raw_value(&kept)
    }
}

fn is_unused(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::Array(items) => items.is_empty(),
        Value::Object(object) => object.values().all(is_unused),
        _ => false,
    }
}

impl NewRun {
    pub fn fingerprint(&self) -> Digest {
        NEW_RUN.digest_of(self)
    }
}

pub fn seats_fingerprint(seats: &[SeatSpec]) -> Digest {
    if let [seat] = seats { SEAT.digest_of(seat) } else { SEAT.digest_of(&seats) }
}

impl OpenRoom {
    pub fn fingerprint(&self) -> Digest {
        OPEN_ROOM.digest_of(self)
    }
}

/// A result's fields in release 0.1, in their order. Never add to these: an older API drops what it doesn't know.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ReleasedResult<'a> {
    run: &'a str,
    mission: &'a str,
    version: &'a str,
    digest: Digest,
    params: &'a JsonObject,
    guest: bool,
    outcome: Outcome,
    reason: Option<&'a str>,
    winner: Option<TeamIndex>,
    duration_s: f64,
    attempts: u32,
    scores: &'a Scores,
    seats: Vec<ReleasedSeat<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ReleasedSeat<'a> {
    seat: SeatIndex,
    account: &'a str,
    team: TeamIndex,
    bot: bool,
    scores: &'a Scores,
    joined_s: Option<f64>,
    left_s: Option<f64>,
    connected_s: f64,
    idle_s: f64,
    team_damage: f64,
    worst_team_damage_share: f64,
    team_kills: u32,
    voted_out: bool,
    outside_yes_votes: u32,
    sabotage: u32,
}

impl RunResult {
    pub fn fingerprint(&self) -> Digest {
        let released = ReleasedResult {
            run: &self.run,
            mission: &self.mission,
            version: &self.version,
            digest: self.digest,
            params: &self.params,
            guest: self.guest,
            outcome: self.outcome,
            reason: self.reason.as_deref(),
            winner: self.winner,
            duration_s: self.duration_s,
            attempts: self.attempts,
            scores: &self.scores,
            seats: self.seats.iter().map(SeatResult::released).collect(),
        };
        Digest::of(&serde_json::to_vec(&released).expect("every key is a string"))
    }
}

impl SeatResult {
    fn released(&self) -> ReleasedSeat<'_> {
        ReleasedSeat {
            seat: self.seat,
            account: &self.account,
            team: self.team,
            bot: self.bot,
            scores: &self.scores,
            joined_s: self.joined_s,
            left_s: self.left_s,
            connected_s: self.connected_s,
            idle_s: self.idle_s,
            team_damage: self.team_damage,
            worst_team_damage_share: self.worst_team_damage_share,
            team_kills: self.team_kills,
            voted_out: self.voted_out,
            outside_yes_votes: self.outside_yes_votes,
            sabotage: self.sabotage,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_field_added_later_changes_a_requests_digest_only_where_it_is_used() {
        let body = json!({"mission": "m", "seats": [{"account": "a"}], "params": {"off": false}});
        let request: NewRun = serde_json::from_value(body).unwrap();
        let as_released = r#"{"mission":"m","params":{"off":false},"releaseLine":null,"seats":[{"account":"a","bot":false,"team":0}],"seed":null,"timing":{}}"#;
        assert_eq!(request.fingerprint(), Digest::of(as_released.as_bytes()));

        let mut later = json!(request);
        (later["practice"], later["placement"]) = (json!(false), json!({"labels": {}}));
        (later["seats"][0]["rating"], later["timing"]["voteS"]) = (json!(null), json!(null));
        assert_eq!(NEW_RUN.digest_of(&later), request.fingerprint());
        assert_ne!(
            NewRun { metadata: Some(json!({"a": false}).into()), ..request.clone() }.fingerprint(),
            request.fingerprint()
        );
        later["seats"][0]["rating"] = json!(0);
        assert_ne!(NEW_RUN.digest_of(&later), request.fingerprint());
    }
}
