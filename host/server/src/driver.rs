//! Gives a hosted room its mail and the time, and carries out what that asks for.
//!
//! Its turns are taken by the workers. One that takes more than its share is played on a thread of its own, at a low
//! priority, until it has calmed down.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use runhost_hosting::outbox::{Ended, Progress};
use runhost_hosting::shipment::{LONGEST_WAIT, Shipment};
use runhost_hosting::storage::{RunFiles, Write};
use runhost_hosting::{Action, Event, HostedRoom, LinkId, Machine, ReadyRoom, RequestId, Settings};
use runhost_protocol::statement::Statement;
use runhost_protocol::{ErrorCode, Millis, TICKS_PER_SECOND};
use runhost_service::new_id;

use crate::load::Debt;
use crate::mailbox::{FreezeReply, Inbox, Mail, OrderReply, Sleeper};
use crate::metering::Meter;
use crate::network::{Command, Network, RoomKey};
use crate::outlet::Outlet;
use crate::registry::{Entry, Open, Stage, no_such_room};
use crate::shipment::Consignment;
use crate::shipping::ship_snapshot;
use crate::state::State;
use crate::threads;

const CHARGE_EVERY: Duration = Duration::from_millis(250);
/// A room's share of the fuel that it may burn. On a quick machine all of it is less than its share of CPU time, but a
/// crowd of such rooms would still be the ones that fill the cores.
const FUEL_SHARE: f64 = 0.5;

pub(crate) fn launch(state: &Arc<State>, entry: &Arc<Entry>, inbox: Inbox, ready: ReadyRoom) {
    let (config, (key, network)) = (&state.config, state.place_room());
    if !network.send(Command::Add(key, entry.mailbox.clone())) {
        return state.registry.remove(entry, ErrorCode::Unavailable.because("this server is stopping"));
    }
    let (package, simulation) = (ready.room.package().clone(), ready.room.simulation());
    let run = ready.stored().map(|_| &ready.room.rules().setup().run);
    let span = tracing::info_span!(parent: None, "room", room = entry.id, run);
    let settings = Settings {
        messages_per_second: config.limits.messages_per_second,
        catch_up: config.catch_up,
        stall: config.stall,
        slow_reader: config.slow_reader,
        snapshots: state.machine.build().zip(config.snapshot_every),
    };
    let fuel = ready.room.usage().fuel_in_all;
    let find_url = ready.stored().and_then(|(destination, _)| destination.find_url.clone());
    let shipment = ready.stored().and_then(|(destination, written)| {
        state.shipments.add(&entry.id, destination, &entry.files, Shipment::new(written, config.clock.now()))
    });
    let (mission, version) = (package.manifest.info.id.clone(), package.manifest.info.version.clone());
    let statement = Statement { stint: new_id(), mission, version, run: run.cloned(), ..Statement::default() };
    let meter = Arc::new(Meter::new(statement));
    if let Some(url) = ready.statement_url.clone() {
        let means = (state.machine.client.clone(), config.clock.clone());
        state.spawn(meter.clone().keep_sending(means, url, state.unsent_statements.subscribe()));
    }
    let saves_url = ready.saves_url.clone();
    let mut driver = Driver {
        saves_url: saves_url.clone(),
        meter: meter.clone(),
        players: (0, config.clock.now()),
        shipment: shipment.clone(),
        freeze_reply: None,
        hosted: HostedRoom::new(ready, settings, config.clock.now()),
        cpu: Duration::ZERO,
        charged: Usage { at: Instant::now(), cpu: Duration::ZERO, fuel, ticks_skipped: 0 },
        state: state.clone(),
        entry: entry.clone(),
        inbox,
        key,
        network: network.clone(),
        writers: BTreeMap::new(),
        order_replies: BTreeMap::new(),
        last_request: 0,
        events: Vec::new(),
        debt: Debt::default(),
        lateness_metric: metrics::histogram!("runhost_tick_lateness_seconds"),
        span,
    };
    driver.act();
    entry.stage.send_if_modified(|stage| {
        let is_wanted = !matches!(stage, Stage::Gone(_));
        if is_wanted {
            *stage = Stage::Open(Open { network, key, package, simulation, shipment, find_url, meter, saves_url });
        }
        is_wanted
    });
    Box::new(driver).sleep_as_light();
}

struct Driver {
    hosted: HostedRoom,
    state: Arc<State>,
    entry: Arc<Entry>,
    inbox: Inbox,
    key: RoomKey,
    network: Network,
    writers: BTreeMap<LinkId, Outlet>,
    order_replies: BTreeMap<RequestId, OrderReply>,
    last_request: u64,
    freeze_reply: Option<FreezeReply>,
    /// `None` for a room that has no API.
    shipment: Option<Arc<Consignment>>,
    /// For the next turn.
    events: Vec<(Millis, Event)>,
    /// What its turns have taken so far.
    cpu: Duration,
    charged: Usage,
    meter: Arc<Meter>,
    saves_url: Option<String>,
    /// How many are connected, and until when their time is metered.
    players: (u32, Millis),
    debt: Debt,
    lateness_metric: metrics::Histogram,
    span: tracing::Span,
}

/// What a room had used at one moment.
#[derive(Clone, Copy)]
struct Usage {
    at: Instant,
    cpu: Duration,
    fuel: u64,
    ticks_skipped: u32,
}

impl Driver {
    fn sleep_as_light(self: Box<Self>) {
        let (mailbox, workers, is_due) =
            (self.entry.mailbox.clone(), self.state.workers.clone(), self.ask_to_be_woken());
        mailbox.sleep(Sleeper::Light(workers, Box::new(move || self.play_as_light())), is_due);
    }

    fn play_as_light(mut self: Box<Self>) {
        if !self.play_a_turn() {
            return self.finish();
        } else if !self.debt.is_heavy() {
            return self.sleep_as_light();
        }
        // It is handed over once there is a thread. Without one, it stays with the workers.
        let (hand_over, handed) = std::sync::mpsc::channel();
        match threads::for_missions("heavy-room").spawn(move || handed.recv().into_iter().for_each(Self::play_as_heavy))
        {
            Ok(_) => hand_over.send(self).expect("the thread waits for this"),
            Err(_) => self.sleep_as_light(),
        }
    }

    fn play_as_heavy(mut self: Box<Self>) {
        threads::lower_priority();
        self.state.load.heavy_rooms.fetch_add(1, Ordering::Relaxed);
        let mut goes_on = true;
        while goes_on && self.debt.is_heavy() {
            let is_due = self.ask_to_be_woken();
            self.entry.mailbox.sleep(Sleeper::Heavy(std::thread::current()), is_due);
            while self.entry.mailbox.is_asleep() {
                std::thread::park();
            }
            goes_on = self.play_a_turn();
        }
        self.state.load.heavy_rooms.fetch_sub(1, Ordering::Relaxed);
        if !goes_on {
            return self.finish();
        }
        // A worker that this thread started would have its low priority.
        self.state.runtime.clone().spawn(async move { self.sleep_as_light() });
    }

    /// True if it is due already.
    fn ask_to_be_woken(&self) -> bool {
        let is_due = !self.events.is_empty() || self.hosted.due() <= self.state.config.clock.now();
        if !is_due {
            self.network.post(Command::WakeAt(self.key, self.hosted.due()));
        }
        is_due
    }

    /// False once the room is finished.
    fn play_a_turn(&mut self) -> bool {
        let (_entered, cpu_before) = (self.span.clone().entered(), threads::cpu_time());
        self.inbox.wake();
        if catch_unwind(AssertUnwindSafe(|| self.take_turn())).is_err() {
            tracing::error!("a room's turn has failed; its run stays on disk for the next start");
            self.state.registry.remove(&self.entry, no_such_room());
            return false;
        }
        self.cpu += threads::cpu_time() - cpu_before;
        if self.charged.at.elapsed() >= CHARGE_EVERY || self.hosted.is_finished() {
            self.charge();
        }
        !self.hosted.is_finished()
    }

    fn finish(self) {
        self.meter.send_now(true);
        self.shipment.iter().for_each(|it| it.change(Shipment::end_unless_forsaken));
        self.network.send(Command::Remove(self.key, self.inbox));
    }

    fn take_turn(&mut self) {
        self.collect_mail();
        // What a slow reader has taken since may leave room for a state.
        self.flush();
        let now = self.state.config.clock.now();
        if now >= self.hosted.due() {
            let late = now.since(self.hosted.due());
            self.state.load.count_turn(late, self.debt.is_heavy());
            if !self.debt.is_heavy() {
                self.lateness_metric.record(late.as_secs_f64());
            }
        }
        self.hosted.turn(now, self.events.drain(..));
        self.act();
        self.flush();
        if !self.hosted.is_backlogged() {
            self.inbox.ask_for_more();
        }
        self.hosted.save_if_due(&|| self.state.config.clock.now());
        self.act();
    }

    fn collect_mail(&mut self) {
        for (at, mail) in self.inbox.mail.try_iter() {
            let event = match mail {
                Mail::Event(event) => event,
                Mail::Join(link, join, writer) => {
                    self.writers.insert(link, writer);
                    Event::Join(link, join)
                }
                Mail::Order(order, reply) => {
                    self.last_request += 1;
                    self.order_replies.insert(RequestId(self.last_request), reply);
                    Event::Order(RequestId(self.last_request), order)
                }
                Mail::Freeze(reply) => {
                    self.freeze_reply = Some(reply);
                    Event::Freeze
                }
            };
            self.events.push((at, event));
        }
    }

    fn act(&mut self) {
        while let Some(action) = self.hosted.poll_action() {
            match action {
                Action::Send(link, frame) => {
                    if let Some(writer) = self.writers.get_mut(&link) {
                        writer.queue(frame);
                    }
                }
                Action::CloseLink(link, closing) => {
                    self.network.post(Command::Forget(link));
                    if let Some((writer, closing)) = self.writers.remove(&link).zip(closing) {
                        self.state.runtime.spawn(writer.close(closing));
                    }
                }
                Action::Write(files, write) => self.write(files, write),
                Action::Frozen(answer) => _ = self.freeze_reply.take().map(|reply| reply.send(answer)),
                Action::AnswerOrder(request, answer) => {
                    let _ = self.order_replies.remove(&request).map(|reply| reply.send(answer));
                }
                Action::Save(account, write) => {
                    let sending = self.saves_url.clone().and_then(|url| self.state.saves.write(url, account, write));
                    sending.into_iter().for_each(|sending| self.state.spawn(sending));
                }
                Action::Log(line) => self.meter.statement().log.push(line),
                Action::LevelFailed(cause) => self.meter.statement().failure = Some(cause),
                Action::Report(ended) => {
                    self.charge();
                    self.meter.send_now(false);
                    self.report(*ended);
                }
                Action::Status(status) => {
                    self.meter_players(status.room.players);
                    self.shipment.iter().for_each(|shipment| shipment.set_movable(status.movable_from));
                    *self.entry.shown.lock() = *status;
                }
                Action::Closed => self.state.registry.remove(&self.entry, no_such_room()),
            }
        }
    }

    fn teller(&self) -> impl Fn(Event) + Clone + use<> {
        let (mailbox, clock) = (self.entry.mailbox.clone(), self.state.config.clock.clone());
        move |event| mailbox.send(clock.now(), event)
    }

    fn write(&self, files: RunFiles, write: Write) {
        let (tell, shipment, state) = (self.teller(), self.shipment.clone(), self.state.clone());
        self.state.machine.queue_disk_job(move |disk| {
            let written = files.write(disk, &write);
            let Some(shipment) = shipment else { return tell(Event::Written(written)) };
            if let Write::Snapshot(snapshot) = &write {
                state.spawn(ship_snapshot(
                    state.clone(),
                    shipment.clone(),
                    snapshot.file().clone(),
                    snapshot.journal.size,
                ));
            }
            match shipment.note_write(&write, written.is_ok(), state.machine.now()) {
                Some(size) => drop(state.runtime.spawn(async move {
                    shipment.wait_for(size).await;
                    tell(Event::Written(written));
                })),
                None => tell(Event::Written(written)),
            }
        });
    }

    /// A result that is only on this disk could be undone by a failover. So while the API answers, it hears first.
    fn report(&self, ended: Ended) {
        let (tell, runtime) = (self.teller(), self.state.runtime.clone());
        let api_answers = self.shipment.as_ref().is_some_and(|shipment| shipment.change(Shipment::end));
        let is_stored = AtomicBool::new(false);
        self.state.reports.start(ended, move |progress| {
            if progress == Progress::Safe && api_answers {
                is_stored.store(true, Ordering::Relaxed);
                let tell = tell.clone();
                return drop(runtime.spawn(async move {
                    tokio::time::sleep(LONGEST_WAIT.into()).await;
                    tell(Event::Report(progress));
                }));
            } else if progress == Progress::Settled && is_stored.load(Ordering::Relaxed) {
                tell(Event::Report(Progress::Safe));
            }
            tell(Event::Report(progress));
        });
    }

    fn flush(&mut self) {
        for (&link, writer) in self.writers.iter_mut().filter(|(_, writer)| writer.has_unsent()) {
            if let Err(ending) = writer.flush() {
                self.events.push((self.state.config.clock.now(), ending.of(link)));
            }
            self.hosted.set_congested(link, writer.has_unsent());
        }
    }

    fn meter_players(&mut self, from_now_on: u32) {
        let now = self.state.config.clock.now();
        let (players, since) = std::mem::replace(&mut self.players, (from_now_on, now));
        self.meter.statement().player_ms += u64::from(players) * now.since(since).0;
    }

    fn charge(&mut self) {
        self.meter_players(self.players.0);
        let (fuel, ticks_skipped) = (self.hosted.room().usage().fuel_in_all, self.hosted.ticks_skipped());
        let after = Usage { at: Instant::now(), cpu: self.cpu, fuel, ticks_skipped };
        let before = std::mem::replace(&mut self.charged, after);
        let (config, fuel) = (&self.state.config, after.fuel - before.fuel);
        metrics::counter!("runhost_mission_fuel_total").increment(fuel);
        let mut statement = self.meter.statement();
        (statement.cpu_us, statement.fuel) = (self.cpu.as_micros() as u64, statement.fuel + fuel);
        drop(statement);
        let Some(cpu_share) = config.heavy_room else { return };
        let fuel_share = config.limits.fuel_per_tick as f64 * f64::from(TICKS_PER_SECOND) * FUEL_SHARE;
        let taken = (after.cpu - before.cpu).div_duration_f64(cpu_share).max(fuel as f64 / fuel_share);
        // Skipped time earns nothing, or on a crowded core no room could ever get to be over its share.
        let skipped = f64::from(after.ticks_skipped - before.ticks_skipped) / f64::from(TICKS_PER_SECOND);
        self.debt.add(taken, ((after.at - before.at).as_secs_f64() - skipped).max(0.0));
    }
}
