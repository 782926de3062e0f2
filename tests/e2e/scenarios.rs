//! Each scenario gives its expected result in `sim`, and the very same through real sockets.

use std::sync::Arc;

use runhost_author::artifact_named;
use runhost_author::sim::{Action, Report, Scenario, simulate};
use runhost_protocol::token::JoinClaims;
use runhost_protocol::{Limits, Millis};
use runhost_room::{Input, Package};
use serde_json::{Value, json};

use crate::harness::*;

fn in_sim(name: &str) -> (Scenario, Report) {
    let folder = repository().join("tests/scenarios");
    let scenario =
        Scenario::read(name, &std::fs::read(folder.join(format!("{}.toml", name.replace('_', "-")))).unwrap()).unwrap();
    let mission = scenario.mission.as_ref().unwrap();
    let package = bundled().iter().find(|package| package.manifest.info.id == *mission).cloned();
    let package = package.unwrap_or_else(|| {
        Arc::new(Package::compile(artifact_named(mission, &folder).unwrap(), &Limits::default()).unwrap())
    });
    let report = simulate(&package, &scenario, &Limits::default()).unwrap();
    assert!(scenario.expect.is_some());
    assert_eq!(report.failures_of(&scenario), [""; 0]);
    (scenario, report)
}

/// The result, and what each step was refused with.
async fn on_sockets(scenario: &Scenario, ends_at: Millis) -> (Value, Vec<Value>) {
    let (host, mut roster) = (Host::start().await, scenario.seats.clone());
    let mission = scenario.mission.as_deref().filter(|name| !name.ends_with(".wasm")).unwrap_or("probe");
    let mut order = host.order(mission, 0, json!(scenario.params));
    (order["run"]["seats"], order["run"]["timing"]) = (json!(roster), json!(scenario.timing));
    host.open("room", order).await;
    let (mut players, mut refusals) = (Vec::<Client>::new(), Vec::new());
    for step in &scenario.steps {
        host.pass(step.at.since(host.clock.now()).0, &mut players).await;
        let index_of =
            |players: &[Client], seat: u32| players.iter().rposition(|player| player.welcome["seat"] == seat).unwrap();
        let mut refused = Value::Null;
        let said = match &step.action {
            Action::Connect { seat, .. } => {
                let spec = &roster[seat.index()];
                match Client::join(&host.url_with(&JoinClaims {
                    sub: spec.account.clone(),
                    team: Some(spec.team),
                    ..host.claims(seat.0)
                }))
                .await
                {
                    Ok(player) => players.push(player),
                    Err(code) => refused = code.into(),
                }
                None
            }
            Action::Give(_, Input::Drop(seat)) => {
                players.remove(index_of(&players, seat.0));
                host.until_seat(seat.0, "dropped").await;
                None
            }
            Action::Give(_, Input::AddSeat(spec)) => {
                refused = host.http.call("POST", "/rooms/room/seats", json!(spec)).await.1["code"].clone();
                roster.extend(refused.is_null().then(|| spec.clone()));
                None
            }
            Action::Give(_, Input::Leave(seat)) => Some((seat, json!({"type": "leave"}))),
            Action::Give(_, Input::Pause { seat, paused }) => Some((seat, json!({"type": "pause", "paused": paused}))),
            Action::Give(_, Input::Vote { seat, target, yes }) => {
                Some((seat, json!({"type": "vote", "target": target, "yes": yes})))
            }
            Action::Give(_, Input::Action { seat, name, json }) => {
                Some((seat, json!({"type": "action", "name": name, "value": json.parse::<Value>().unwrap()})))
            }
            Action::Give(_, Input::Play { seat, input }) => {
                let keys = input.controls;
                Some((
                    seat,
                    json!({"type": "input", "move": keys.axes(), "look": [keys.yaw(), keys.pitch()], "brake": keys.brake, "fire": keys.fire}),
                ))
            }
            other => panic!("no player can {other:?}"),
        };
        if let Some((seat, message)) = said {
            let index = index_of(&players, seat.0);
            let player = &mut players[index];
            player.messages.clear();
            player.send(message).await;
            let _ = player.sync().await;
            refused = player.last("refused")["code"].clone();
        }
        refusals.push(refused);
    }
    host.pass(ends_at.since(host.clock.now()).0, &mut players).await;
    (host.result().await, refusals)
}

async fn check(name: &str, sockets_too: bool, refused: Value) {
    let (scenario, report) = in_sim(name);
    let refusals: Vec<Value> = report.steps.iter().map(|step| step.refused.clone()).collect();
    assert_eq!(json!(refusals.iter().filter(|refusal| !refusal.is_null()).collect::<Vec<_>>()), refused);
    assert_eq!(Millis::from_secs_f64(report.closed_at - report.phases[3].at), Millis::from_secs(20));
    if sockets_too {
        let mut expected = json!(report.result);
        expected["run"] = "run".into();
        assert_eq!(on_sockets(&scenario, Millis::from_secs_f64(report.phases[3].at)).await, (expected, refusals));
    }
}

macro_rules! scenarios {
    ($sockets_too:literal: $($name:ident $refused:tt),* $(,)?) => {$(
        #[tokio::test]
        async fn $name() {
            check(stringify!($name), $sockets_too, json!($refused)).await;
        }
    )*};
}

// Each with what its steps are refused with.
scenarios!(true:
    comes_in_the_last_millisecond [],
    comes_a_millisecond_late [4403],
    drops_while_gathering [4403],
    drops_twice [4403],
    pulls_the_plug [],
    pulls_the_plug_and_comes_back [],
    forfeit [],
    both_teams_drop_together [],
    opponent_never_comes [],
    added_seat_never_comes [4403, "ALREADY_ROSTERED", "NO_OPEN_SEAT"],
    idles_between_inputs [],
    circles_in_a_car [],
    drives_into_a_wall [],
    walks_straight_on [],
    runs_over_a_teammate_and_the_witness [],
    voted_out ["NO_VOTE", 4403],
    leaves [4403],
);

// These have steps that only a scenario can take.
scenarios!(false:
    holds_out_again [], drops_and_is_out [], hurts_teammates [], kills_the_witness [], shoots_the_witness [], whistles_in_disguise []);
