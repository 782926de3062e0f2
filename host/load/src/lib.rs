//! Bot players over real sockets, and what they measure. Internal to runhost.
//!
//! It is a client like any other: it knows an API's URL and key, and nothing of what is behind them.
//! [Prepare](Load::prepare) a [`Load`], then [run](Load::run) it.

#![allow(clippy::disallowed_methods, reason = "this is the edge, not a room")]

mod backend;
mod hands;
mod player;
mod slot;
mod tally;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use runhost_protocol::JsonObject;
use runhost_protocol::scene::MissionInfo;
use runhost_service::BaseUrl;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};

pub use runhost_client::Transport;
pub use tally::{Percentiles, Report};

use backend::Backend;
use hands::Terrains;
use tally::Tally;

/// For every room to go live once, after which those that haven't are measured as they are.
const START_WITHIN: Duration = Duration::from_secs(120);
const LOOK_EVERY: Duration = Duration::from_millis(100);

pub struct Plan {
    pub api: BaseUrl,
    pub api_key: String,
    pub mission: String,
    pub params: JsonObject,
    pub rooms: usize,
    /// In each room.
    pub players: usize,
    pub play: Play,
    pub transport: Transport,
    pub warm_up: Duration,
    pub window: Duration,
    /// How often, on average, a player's link is cut for a moment.
    pub drop_every: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Play {
    Bots,
    Circles,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Opening,
    WarmingUp,
    Measuring,
    Leaving,
}

pub struct Progress {
    pub stage: Stage,
    /// How much of the stage is done, from 0 to 1.
    pub share: f64,
    pub connected: usize,
    pub errors: u64,
}

pub struct Load {
    plan: Plan,
    mission: MissionInfo,
    backend: Backend,
    terrains: Terrains,
    tally: Mutex<Tally>,
}

impl Load {
    /// Fails if the API can't be asked, or has no such mission for that many players.
    pub async fn prepare(plan: Plan) -> anyhow::Result<Arc<Self>> {
        let backend = Backend::new(&plan)?;
        Ok(Arc::new(Self {
            mission: backend.mission(&plan).await?,
            terrains: Terrains::default(),
            tally: Mutex::new(Tally::new(plan.rooms, plan.players)),
            backend,
            plan,
        }))
    }

    /// `interrupt` ends it early, with a report of what was measured until then.
    pub async fn run(self: Arc<Self>, interrupt: impl Future, show: impl Fn(Progress)) -> Report {
        let mut slots: JoinSet<_> = (0..self.plan.rooms).map(|room| slot::keep_playing(self.clone(), room)).collect();
        let show = |stage, share| {
            let (connected, errors) = self.tally.lock().so_far();
            show(Progress { stage, share, connected, errors });
        };
        let wait = async |stage, span: Duration| {
            let began = Instant::now();
            show(stage, 0.0);
            while began.elapsed() < span {
                sleep(LOOK_EVERY.min(span.saturating_sub(began.elapsed()))).await;
                show(stage, began.elapsed().div_duration_f64(span).min(1.0));
            }
        };
        let opening = async {
            loop {
                let started = self.tally.lock().started_rooms();
                show(Stage::Opening, started as f64 / self.plan.rooms as f64);
                if started == self.plan.rooms {
                    return;
                }
                sleep(LOOK_EVERY).await;
            }
        };
        let stages = async {
            let _ = timeout(START_WITHIN, opening).await;
            wait(Stage::WarmingUp, self.plan.warm_up).await;
            self.tally.lock().open_window();
            wait(Stage::Measuring, self.plan.window).await;
        };
        tokio::select! {
            () = stages => {}
            _ = interrupt => {}
        }
        self.tally.lock().close_window();
        self.backend.openings.close();
        loop {
            show(Stage::Leaving, 1.0 - slots.len() as f64 / self.plan.rooms as f64);
            match slots.join_next().await {
                Some(Ok(())) => {}
                Some(Err(_)) => self.tally.lock().error("LOAD_PANICKED", "see above"),
                None => return self.tally.lock().report(),
            }
        }
    }

    fn is_over(&self) -> bool {
        self.backend.openings.is_closed()
    }
}
