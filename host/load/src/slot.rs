//! One of the load's rooms: a run after a run, with the same players.

use std::sync::Arc;
use std::time::Duration;

use runhost_protocol::api::{NewRun, RunStatus};
use runhost_protocol::scene::Mode;
use runhost_protocol::{ErrorBody, Outcome, SeatSpec, TimingOverrides};
use runhost_service::random_token;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use crate::tally::Place;
use crate::{Load, player};

const AFTER_A_FAILURE: Duration = Duration::from_secs(1);
const RESULT_WITHIN: Duration = Duration::from_secs(20);

pub(crate) async fn keep_playing(load: Arc<Load>, room: usize) {
    let tag = random_token();
    let accounts: Vec<String> = (0..load.plan.players).map(|seat| format!("load-{}-{seat}", &tag[..12])).collect();
    while !load.is_over() {
        let played = match load.mission.mode {
            Mode::Level => roam(&load, room, &accounts).await,
            Mode::Coop | Mode::Versus => play_run(&load, room, &accounts).await,
        };
        if let Err(refusal) = played {
            load.tally.lock().refused(room, &refusal);
            if !refusal.retryable {
                return;
            }
            sleep(AFTER_A_FAILURE).await;
        }
    }
}

async fn roam(load: &Arc<Load>, room: usize, accounts: &[String]) -> Result<(), ErrorBody> {
    let mut join_urls = Vec::new();
    for account in accounts {
        join_urls.push(load.backend.play_level(&load.plan.mission, account).await?.join_url);
    }
    seat_players(load, room, join_urls).await;
    Ok(())
}

async fn play_run(load: &Arc<Load>, room: usize, accounts: &[String]) -> Result<(), ErrorBody> {
    let teams = load.mission.deal_teams(accounts.len());
    let run = NewRun {
        mission: load.plan.mission.clone(),
        seats: accounts.iter().zip(teams).map(|(account, team)| SeatSpec::new(account, team)).collect(),
        params: load.plan.params.clone(),
        timing: TimingOverrides { countdown_s: Some(1.0), close_after_s: Some(0.0), ..Default::default() },
        ..Default::default()
    };
    let Some(run) = load.backend.open(&run).await? else { return Ok(()) };
    load.tally.lock().runs_opened += 1;
    seat_players(load, room, run.seats.into_iter().filter_map(|seat| seat.join_url).collect()).await;
    if let Err((name, why)) = collect_result(load, &run.id).await {
        load.tally.lock().lost(Place { room, seat: 0 }, name, &why);
        sleep(AFTER_A_FAILURE).await;
    }
    Ok(())
}

async fn seat_players(load: &Arc<Load>, room: usize, join_urls: Vec<String>) {
    let play = |(seat, url)| player::play(load.clone(), Place { room, seat }, url);
    join_urls.into_iter().enumerate().map(play).collect::<JoinSet<_>>().join_all().await;
}

/// Every run must end in a result, also one that its players left.
async fn collect_result(load: &Load, run: &str) -> Result<(), (&'static str, String)> {
    let began = Instant::now();
    while began.elapsed() < RESULT_WITHIN {
        if let Some(record) = load.backend.record(run).await.ok().filter(|record| record.status != RunStatus::Open) {
            let result = record.result.ok_or(("NO_RESULT", record.reason.unwrap_or_default()))?;
            load.tally.lock().runs_ended += 1;
            return match result.outcome {
                Outcome::Error => Err(("MISSION_ERROR", result.reason.unwrap_or_default())),
                _ => Ok(()),
            };
        }
        sleep(Duration::from_millis(250)).await;
    }
    load.backend.close(run).await;
    Err(("NO_RESULT", "the run was still open long after its players had gone, and was closed".to_owned()))
}
